//! Where a player is on a page, and what a gesture there means.

use glam::Vec2;

use crate::layout::Grip;
use crate::{Area, Id, Laid, Spot};

/// How far a press may stray, in pixels, before it scrolls the page instead.
const SLOP: f32 = 12.0;
/// The share of a page's height that one notch of a wheel scrolls.
const NOTCH: f32 = 0.15;

/// What a player does, with whatever device. Points are in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// An arrow key or its like, as one step right or down.
    Step(Vec2),
    /// Enter, or its like.
    Accept,
    /// The pointer or a finger has moved here.
    Point(Vec2),
    /// It has gone down here.
    Press(Vec2),
    /// It has come up here.
    Release(Vec2),
    /// The wheel has turned by some notches, towards the top.
    Scroll(f32),
}

/// What a [`Gesture`] has asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    /// Only the focus has moved.
    Moved,
    /// An item is pressed.
    Pressed(Id),
    /// One is to go a step forwards, or with -1 back.
    Nudged(Id, i8),
    /// A slider is to stand at a share of its way.
    Slid(Id, f32),
    /// The cross is pressed.
    Back,
}

#[derive(Clone, Copy, Debug)]
enum Hold {
    Cross,
    /// With the item under it, where it went down, and how far the page was scrolled.
    Page(Option<Id>, Vec2, f32),
}

/// What one page remembers for as long as it is up.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    pub(crate) focus: Option<Id>,
    pub(crate) hover: Option<Id>,
    pub(crate) scroll: f32,
    hold: Option<Hold>,
}

impl Laid {
    fn spot(&self, id: Option<Id>) -> Option<&Spot> {
        self.spots.iter().find(|spot| spot.takes_focus && Some(spot.id) == id)
    }

    /// The innermost item at a point.
    pub fn spot_at(&self, point: Vec2) -> Option<&Spot> {
        self.spots.iter().rfind(|spot| spot.area.contains(point)).filter(|_| self.window.contains(point))
    }

    /// The nearest item that lies in some direction from another. Past the top or the bottom it goes round.
    fn neighbour(&self, from: &Spot, way: Vec2) -> Option<&Spot> {
        let others = || self.spots.iter().filter(|spot| spot.takes_focus && spot.id != from.id);
        let along = |spot: &Spot| (spot.area.middle() - from.area.middle()).dot(way);
        let aside = |spot: &Spot| (spot.area.middle() - from.area.middle()).perp_dot(way).abs();
        let is_beyond =
            |spot: &&Spot| along(spot) > (spot.area.size() + from.area.size()).dot(way.abs()) / 2.0 - 1.0;
        // The next line comes first, however far aside its items are; and no step sideways leaves a line.
        let cost = |spot: &&Spot| (along(spot).round() as i64, aside(spot) as i64);
        let in_line = |spot: &&Spot| way.x == 0.0 || aside(spot) < from.area.size().y / 2.0;
        let round = || others().filter(|spot| way.x == 0.0 && along(spot) < -1.0).min_by_key(cost);
        others().filter(is_beyond).filter(in_line).min_by_key(cost).or_else(round)
    }
}

impl Cursor {
    /// Gives an item the focus, and scrolls to it.
    pub fn show(&mut self, id: Id, laid: &Laid) {
        let Some(Spot { area, .. }) = laid.spot(Some(id)) else { return };
        let is_first = laid.spots.iter().find(|it| it.takes_focus).is_some_and(|it| it.id == id);
        let [now, most] = laid.scroll;
        let (least, enough) = (now + area.max.y - laid.window.max.y, now + area.min.y - laid.window.min.y);
        (self.focus, self.hover) = (Some(id), None);
        self.scroll = if is_first { 0.0 } else { now }.max(least).min(enough).clamp(0.0, most);
    }

    /// Scrolls a part of the page as near to its middle as that can come.
    pub fn centre(&mut self, area: Area, laid: &Laid) {
        self.scroll_to(laid.scroll[0] + area.middle().y - laid.window.middle().y, laid);
    }

    /// Whether a press on the page has yet to be released.
    pub fn is_held(&self) -> bool {
        self.hold.is_some()
    }

    /// Takes a gesture on the page as it was laid out with this cursor.
    pub fn respond(&mut self, gesture: Gesture, laid: &Laid) -> Option<Answer> {
        let focused = laid.spot(self.focus).or(laid.spot(laid.focus));
        match gesture {
            Gesture::Step(way) => self.step(way, focused, laid),
            Gesture::Accept => focused.filter(|it| it.is_enabled).and_then(|spot| match spot.grip {
                Grip::Press => Some(Answer::Pressed(spot.id)),
                Grip::Nudge(_) => Some(Answer::Nudged(spot.id, 1)),
                Grip::Slide(_) => None,
            }),
            Gesture::Scroll(notches) => {
                self.scroll_to(laid.scroll[0] - notches * NOTCH * laid.window.size().y, laid)
            }
            Gesture::Point(at) => self.point(at, laid),
            Gesture::Press(at) => {
                self.hold = None;
                self.point(at, laid);
                self.hold = match laid.cross {
                    Some(cross) if cross.contains(at) => Some(Hold::Cross),
                    _ => laid.frame.contains(at).then_some(Hold::Page(self.hover, at, laid.scroll[0])),
                };
                self.point(at, laid)
            }
            Gesture::Release(at) => match self.hold.take()? {
                Hold::Cross => laid.cross.filter(|it| it.contains(at)).map(|_| Answer::Back),
                Hold::Page(id, ..) => {
                    let spot = laid.spot(id).filter(|it| it.is_enabled && it.area.contains(at))?;
                    match spot.grip {
                        Grip::Press => Some(Answer::Pressed(spot.id)),
                        Grip::Nudge(back) => {
                            Some(Answer::Nudged(spot.id, if back.contains(at) { -1 } else { 1 }))
                        }
                        Grip::Slide(_) => None,
                    }
                }
            },
        }
    }

    fn scroll_to(&mut self, scroll: f32, laid: &Laid) -> Option<Answer> {
        self.scroll = scroll.clamp(0.0, laid.scroll[1]);
        None
    }

    fn step(&mut self, way: Vec2, focused: Option<&Spot>, laid: &Laid) -> Option<Answer> {
        if let Some(spot) = focused.filter(|it| way.x != 0.0 && it.grip != Grip::Press && it.is_enabled) {
            return Some(Answer::Nudged(spot.id, if (way.x > 0.0) != laid.is_mirrored { 1 } else { -1 }));
        }
        // Long words between two items, or a page of nothing else, are scrolled through and not leapt over.
        let [now, most] = laid.scroll;
        let (next, stride) = (focused.and_then(|it| laid.neighbour(it, way)), laid.window.size().y / 3.0);
        let is_near = |spot: &&Spot| {
            let beyond = (spot.area.middle() - laid.window.middle()).dot(way);
            (spot.area.middle() - focused.unwrap_or(spot).area.middle()).dot(way) > 0.0
                && beyond < 2.5 * stride
        };
        let has_more = way.y > 0.0 && now < most || way.y < 0.0 && now > 0.0;
        match next.filter(|it| !has_more || is_near(it)) {
            Some(spot) => self.show(spot.id, laid),
            None => return self.scroll_to(now + way.y * stride, laid),
        }
        Some(Answer::Moved)
    }

    fn point(&mut self, at: Vec2, laid: &Laid) -> Option<Answer> {
        match self.hold {
            Some(Hold::Page(id, from, _))
                if let Some(&Spot { id, grip: Grip::Slide([start, end]), is_enabled: true, .. }) =
                    laid.spot(id)
                    && (start.min(end) - SLOP..start.max(end) + SLOP).contains(&from.x) =>
            {
                Some(Answer::Slid(id, ((at.x - start) / (end - start)).clamp(0.0, 1.0)))
            }
            Some(Hold::Page(id, from, scroll))
                if laid.scroll[1] > 0.0 && (id.is_none() || (at.y - from.y).abs() > SLOP) =>
            {
                self.hold = Some(Hold::Page(None, from, scroll));
                self.scroll_to(scroll + from.y - at.y, laid)
            }
            Some(_) => None,
            None => {
                let spot = laid.spot_at(at);
                self.hover = spot.map(|it| it.id);
                let id = spot.filter(|it| it.takes_focus)?.id;
                (self.focus.replace(id).or(laid.focus) != Some(id)).then_some(Answer::Moved)
            }
        }
    }

    /// Takes the focus off the page, as when the pointer leaves one that keys do not work.
    pub fn blur(&mut self) {
        (self.focus, self.hover) = (None, None);
    }
}
