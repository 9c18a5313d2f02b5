//! Draws what the debugger shows: breakpoints, the next step, counts, values, pulses and heat.

use glam::Vec2;
use lucide_icons::Icon;
use wirework_graph::model::NodeId;
use wirework_render_vk::{Color, Rect};

use super::{Painter, mix};
use crate::area::Area;
use crate::card::{Card, Socket};
use crate::hit::Hit;
use crate::lettering::{Label, Weight};
use crate::live::{DOT, Dot};
use crate::port::{Piece, Port};
use crate::style::{self, CORNER, GAP, PIN_RADIUS};
use crate::wire::Wire;

const CHIP_TEXT: f32 = 11.0;
const CHIP_HEIGHT: f32 = 14.0;
/// How many characters of a value a chip has: the most that there is room for. All of it is in its pin's tooltip.
const VALUE_LENGTHS: [usize; 5] = [26, 14, 8, 5, 3];
/// Between the beads of a pulse, and how far they go in a second.
const BEAD_GAP: f32 = 22.0;
const BEAD_SPEED: f32 = 66.0;

/// `1234567` as `1.2M`.
fn brief(count: u64) -> String {
    match count {
        ..10_000 => count.to_string(),
        10_000..1_000_000 => format!("{}k", count / 1000),
        _ => format!("{:.1}M", count as f64 / 1e6),
    }
}

impl Painter<'_> {
    /// How brightly a flow wire pulses. Of several wires into one step, only the one that was taken does.
    pub(super) fn glow(&self, wire: &Wire) -> f32 {
        let ([from, to], sheet) = (wire.cards, self.sheet);
        let is_taken =
            |came: NodeId| came == from || sheet.index.before(to).iter().all(|&(it, _)| it != came);
        let runs =
            sheet.live.runs.get(&to).filter(|it| wire.ports[0].is_flow() && it.from.is_none_or(is_taken));
        runs.map_or(0.0, |runs| runs.glow)
    }

    /// Puts beads along the curve that was last drawn.
    pub(super) fn beads(&mut self, glow: f32) {
        let (gap, color) = (BEAD_GAP * self.zoom, Color::hex(style::LIVE).with_alpha(glow));
        let mut ahead = (self.sheet.live.clock * BEAD_SPEED * self.zoom) % gap;
        for &[from, to] in self.points.array_windows().filter(|_| self.fine) {
            let length = from.distance(to);
            while ahead < length {
                self.canvas.circle(from.lerp(to, ahead / length), 3.6 * self.zoom, color);
                ahead += gap;
            }
            ahead -= length;
        }
    }

    /// Whether the step that is next is a card, or is inside it.
    fn holds_next(&self, id: NodeId) -> bool {
        let sheet = self.sheet;
        let next = sheet.live.next.filter(|&next| sheet.graph.get(next).is_some());
        next.is_some_and(|next| {
            next == id || sheet.is_state(id) && sheet.path_to(sheet.level_of(next)).contains(&id)
        })
    }

    /// What lies behind a card.
    pub(super) fn halo(&mut self, id: NodeId, rect: Rect) {
        let live = &self.sheet.live;
        let (color, strength, width) = match () {
            _ if self.holds_next(id) => (style::NEXT, 1.0, 5.0),
            _ if live.callers.contains(&id) => (style::NEXT, 0.45, 4.0),
            _ if let Some(&(share, _)) = live.heat.get(&id) => (style::HEAT, share.sqrt(), 3.0 + 7.0 * share),
            _ if self.sheet.is_state(id) && live.present.contains_key(&id) => (style::LIVE, 1.0, 4.0),
            _ => return,
        };
        let width = (width * self.zoom).max(2.0 * self.scale).round();
        self.canvas.rect(
            self.rect(rect).grown(width),
            CORNER * self.zoom + width,
            mix(style::BACKGROUND, color, strength),
        );
    }

    /// A small plate whose right middle is at a point, if `leftwards`, and else its left middle. Gives its width.
    fn chip(&mut self, at: Vec2, leftwards: bool, icon: Option<Icon>, text: String, color: u32) -> f32 {
        let label = Label::new(text, Weight::Plain, CHIP_TEXT, color);
        let indent = if icon.is_some() { 16.0 } else { 4.0 };
        let size = Vec2::new(indent + label.width() + 4.0, CHIP_HEIGHT);
        let left = at - Vec2::X * if leftwards { size.x } else { 0.0 };
        let (plate, radius) = (self.rect(Rect::at(left - Vec2::Y * size.y / 2.0, size)), 4.0 * self.zoom);
        self.canvas.rect(plate.grown(self.scale.round()), radius, mix(style::BACKGROUND, color, 0.4));
        self.canvas.rect(plate, radius, mix(style::BACKGROUND, color, 0.1));
        icon.into_iter().for_each(|it| {
            self.label(&Label::new(char::from(it), Weight::Icons, 10.0, color), left + Vec2::X * 4.0)
        });
        self.label(&label, left + Vec2::X * indent);
        size.x
    }

    /// What lies over a card.
    pub(super) fn marks(&mut self, id: NodeId, card: &Card) {
        let (rect, sheet) = (card.rect.moved(self.offset(Piece::Card(id))), self.sheet);
        if !rect.grown(4.0 * GAP).overlaps(self.seen) {
            return;
        }
        self.dot(id, rect.min);
        if !self.fine {
            return;
        }
        let live = &sheet.live;
        let present = live.present.get(&id).map(|count| match sheet.is_state(id) {
            true => (
                Some(Icon::Play),
                if *count == 1 { "active".to_owned() } else { format!("{count} active") },
                style::LIVE,
            ),
            false => (Some(Icon::Hourglass), count.to_string(), style::TRANSITION),
        });
        let runs = live.runs.get(&id).map(|it| {
            (None, format!("×{}", brief(it.count)), if it.glow > 0.0 { style::LIVE } else { style::LABEL })
        });
        let heat = live.heat.get(&id).map(|(_, words)| (Some(Icon::Flame), words.clone(), style::HEAT));
        let mut at = Vec2::new(rect.max.x - 6.0, rect.min.y - 4.0);
        for (icon, text, color) in [runs, present, heat].into_iter().flatten() {
            at.x -= self.chip(at, true, icon, text, color) + 5.0;
        }
        for socket in card.sockets.iter().filter(|_| !live.values.is_empty()) {
            let Some((value, is_fresh)) = sheet.value_on(&socket.port) else { continue };
            let Some((text, at, leftwards)) = self.place_value(card, socket, value) else { continue };
            let color = match is_fresh {
                true if live.next == Some(id) && socket.field.is_some() => style::NEXT,
                true => style::LIVE,
                false => style::LABEL,
            };
            self.chip(rect.min + at, leftwards, None, text, color);
        }
    }

    /// A pin's value, cut short if it must be, with a place for it on no card, and whether it goes leftwards from there.
    fn place_value(&self, card: &Card, socket: &Socket, value: &str) -> Option<(String, Vec2, bool)> {
        let right = Vec2::new(card.rect.max.x - card.rect.min.x + 4.0, socket.at.y);
        let has_output = card.sockets.iter().any(|it| it.at.x > socket.at.x && it.at.y >= socket.at.y);
        let places = match (&socket.port, &socket.field) {
            (Port::Input(_), Some(_)) => {
                [Some(("", socket.at - Vec2::X * 9.0, true)), (!has_output).then_some(("= ", right, false))]
            }
            (Port::Output(..), _) => [Some(("", socket.at + Vec2::new(5.0, -11.0), false)), None],
            _ => return None,
        };
        let cut = |most: usize| {
            let text: String = value.chars().take(most).collect();
            if text.len() < value.len() { text + "…" } else { text }
        };
        let is_free = |(text, at, leftwards): &(String, Vec2, bool)| {
            let size = Vec2::new(Label::new(&**text, Weight::Plain, CHIP_TEXT, 0).width() + 4.0, CHIP_HEIGHT);
            let corner = card.rect.min + *at - size * Vec2::new(f32::from(*leftwards), 0.5);
            let is_cut_off = *leftwards && corner.x < self.seen.min.x + 2.0 * PIN_RADIUS;
            !is_cut_off && !self.sheet.cards.values().any(|other| other.rect.overlaps(Rect::at(corner, size)))
        };
        let tries = VALUE_LENGTHS.into_iter().flat_map(|most| {
            places
                .into_iter()
                .flatten()
                .map(move |(sign, at, leftwards)| (format!("{sign}{}", cut(most)), at, leftwards))
        });
        tries.into_iter().find(is_free)
    }

    fn dot(&mut self, id: NodeId, corner: Vec2) {
        let is_aimed_at = self.gestures.hover == Hit::Dot(id);
        let is_offered = is_aimed_at
            || self.fine && self.gestures.hover.card() == Some(id) && self.sheet.takes_breakpoint(id);
        let (at, radius) = (self.point(corner + DOT.0), (DOT.1 * self.zoom).max(3.5 * self.scale));
        let (rim, middle) = match self.sheet.live.dots.get(&id) {
            Some(Dot::Plain | Dot::Conditional) => (style::BREAKPOINT, style::BREAKPOINT),
            Some(Dot::Off) => (style::LABEL, style::FIELD),
            None if is_aimed_at => (style::BREAKPOINT, style::FIELD),
            None if is_offered => (style::DIM, style::FIELD),
            None => return,
        };
        self.canvas.circle(at, radius + 1.5 * self.scale, Color::hex(style::BACKGROUND));
        self.canvas.circle(at, radius, Color::hex(rim));
        self.canvas.circle(at, 0.72 * radius, Color::hex(middle));
        if self.sheet.live.dots.get(&id) == Some(&Dot::Conditional) {
            let mark = Label::new("?", Weight::Bold, CHIP_TEXT, 0xffffff);
            self.label(&mark, corner + DOT.0 - Vec2::X * mark.width() / 2.0);
        }
    }
}
