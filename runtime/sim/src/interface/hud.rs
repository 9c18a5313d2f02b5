//! Labels, messages, prompts and the crosshair.

use wirework_ecs::{Entity, Transform, Vec2, Vec3};
use wirework_physics::{BodyView, Filter};
use wirework_screens::{Area, Card, Crosshair, Gauge, Pen};

use super::sheet::{Makings, own_color};
use crate::features::bodies::entity_of;
use crate::features::camera::Viewpoint;
use crate::features::hiding::Hidden;
use crate::features::hierarchy::upwards;
use crate::features::hud::{Anchor, Label, Meter};
use crate::features::menus::{CrosshairShape, Theme};
use crate::features::players::Player;
use crate::stage::{Play, Stage};

/// How the world is seen in one part of the window.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    /// That part.
    pub area: Area,
    /// From where.
    pub viewpoint: Viewpoint,
    /// Where each entity is being drawn.
    pub place: &'a dyn Fn(Entity) -> Option<Transform>,
}

impl Stage {
    /// Whether something solid lies between the eye and an entity, or anything above that.
    fn hides(&self, entity: Entity, point: Vec3, eye: Viewpoint) -> bool {
        let accepts = |body: BodyView<'_>| {
            let other = entity_of(body.user());
            other != eye.subject && upwards(&self.world, entity).all(|above| above != other)
        };
        let (way, distance) = (point - eye.position).normalize_and_length();
        self.bodies.physics.cast_ray(eye.position, way, distance, Filter::only(&accepts)).is_some()
    }
}

fn is_same(one: &str, other: &str) -> bool {
    one.trim_start_matches('\u{200f}') == other.trim_start_matches('\u{200f}')
}

impl Makings<'_> {
    /// Those that are shown, in order.
    fn labels(&self, in_world: bool) -> Vec<(Entity, &Label)> {
        let mut all: Vec<_> = self
            .world
            .query::<(Entity, &Label)>()
            .filter(|(_, it)| it.visible && it.in_world == in_world)
            .collect();
        all.retain(|&(entity, _)| !Hidden::covers(self.world, entity));
        all.sort_by_key(|&(entity, _)| entity);
        all
    }

    fn card(&self, label: &Label) -> Card {
        let cased = |text: String| if label.capitals { text.to_uppercase() } else { text };
        // A touch screen's button says that much itself.
        let (cap, text) = Some(self.words.say_with_cap(&label.text))
            .filter(|it| !is_same(&it.0, &it.1))
            .unwrap_or_default();
        Card {
            caption: cased(self.words.say(&label.caption)),
            text: cased(text),
            cap,
            gauge: match label.meter {
                Meter::None => None,
                Meter::Bar => Some(Gauge::Bar(if label.most > 0.0 { label.value / label.most } else { 0.0 })),
                Meter::Hearts => Some(Gauge::Hearts(label.value, label.most.ceil() as u32)),
            },
            size: label.size.clamp(1.0, 400.0),
            color: own_color(label.color),
            has_plate: label.plate,
            anchor: label.anchor.fraction(),
            above: None,
            offset: label.offset,
        }
    }

    /// Draws the labels that keep to the window, which `is_shown` picks by their player and anchor, and says where each is.
    pub(super) fn draw_labels(
        &self,
        pen: &mut Pen<'_>,
        is_shown: &dyn Fn(u8, Anchor) -> bool,
    ) -> Vec<(Entity, Area)> {
        let own =
            self.labels(false).into_iter().filter(|it| is_shown(Player::of(self.world, it.0), it.1.anchor));
        own.filter_map(|(entity, label)| Some((entity, pen.card(&self.card(label))?))).collect()
    }

    /// Likewise for those in the world, the farthest first. With no `stage`, nothing hides them.
    pub(super) fn draw_signs(
        &self,
        pen: &mut Pen<'_>,
        Sight { area, viewpoint, place }: Sight<'_>,
        stage: Option<&Stage>,
    ) -> Vec<(Entity, Area)> {
        let sign = |(entity, label): (Entity, &Label)| {
            let point = place(entity)?.position + Vec3::Y * label.height;
            let distance = point.distance(viewpoint.position);
            let at = viewpoint
                .project(point, area.size().x / area.size().y)
                .filter(|it| (*it - 0.5).abs().max_element() < 0.7)?;
            let is_own_head =
                viewpoint.is_inside && upwards(self.world, entity).any(|it| it == viewpoint.subject);
            let is_hidden =
                || !label.through_walls && stage.is_some_and(|it| it.hides(entity, point, viewpoint));
            (distance <= label.range && !is_own_head && !is_hidden()).then(|| {
                (distance, entity, Card { above: Some(area.min + at * area.size()), ..self.card(label) })
            })
        };
        let mut signs: Vec<_> = self.labels(true).into_iter().filter_map(sign).collect();
        signs.sort_by(|a, b| b.0.total_cmp(&a.0));
        signs.into_iter().filter_map(|(_, entity, card)| Some((entity, pen.card(&card)?))).collect()
    }

    /// Draws a line about who can join, or has.
    pub(super) fn draw_invitation(&self, pen: &mut Pen<'_>, text: String) -> Option<Area> {
        let anchor = Anchor::Top.fraction();
        pen.card(&Card { text, anchor, size: 16.0, has_plate: true, ..Card::default() })
    }

    pub(super) fn draw_notices(
        &self,
        pen: &mut Pen<'_>,
        play: &Play,
        is_shown: &dyn Fn(u8) -> bool,
        has_prompts: bool,
    ) {
        let card = |text: &str, size, anchor: Anchor, offset| {
            let (cap, text) = self.words.say_with_cap(text);
            Card { cap, text, size, anchor: anchor.fraction(), offset, has_plate: true, ..Card::default() }
        };
        for message in play.messages.iter().filter(|it| is_shown(it.player) && play.tick < it.until) {
            pen.card(&card(&message.text, 22.0, message.anchor, Vec2::ZERO));
        }
        if let Some((_, prompt)) = play.prompts.iter().rfind(|it| has_prompts && is_shown(it.0)) {
            pen.card(&card(prompt, 24.0, Anchor::Bottom, Vec2::new(0.0, -110.0)));
        }
    }
}

impl Theme {
    pub(super) fn crosshair(&self) -> Crosshair {
        use CrosshairShape::*;
        Crosshair {
            has_dot: matches!(self.crosshair, RingAndDot | Dot | CrossAndDot),
            has_ring: matches!(self.crosshair, RingAndDot | Ring),
            has_arms: matches!(self.crosshair, Cross | CrossAndDot),
            radius: self.crosshair_size,
            thickness: self.crosshair_thickness,
            color: own_color(self.crosshair_color).unwrap_or(wirework_assets::Color::WHITE),
        }
    }
}
