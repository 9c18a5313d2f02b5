//! Makes see-through whatever hides the camera's subject.

use std::collections::BTreeMap;

use wirework_ecs::{Entity, Transform, Vec3, World};
use wirework_sim::{Shape, ShapeKind, Viewpoint};

/// The opacity of what is in the way, and how much that changes in a tick.
const FAINTEST: f32 = 0.25;
const RATE: f32 = 0.09;

/// The opacity of each shape that has not all of it.
#[derive(Default)]
pub(crate) struct Fading {
    /// Each with whether it has been asked about in this frame.
    opacities: BTreeMap<Entity, (f32, bool)>,
    viewpoint: Option<Viewpoint>,
    tick: Option<u64>,
    /// How much an opacity can change in this frame.
    change: f32,
}

impl Fading {
    /// Begins a frame that is drawn after a tick, or with no viewpoint, one in which nothing fades.
    pub(crate) fn begin(&mut self, viewpoint: Option<Viewpoint>, tick: u64) {
        self.change = self.tick.replace(tick).map_or(1.0, |before| before.abs_diff(tick) as f32 * RATE);
        self.viewpoint = viewpoint;
        self.opacities.retain(|_, (opacity, is_drawn)| std::mem::take(is_drawn) && *opacity < 1.0);
    }

    pub(crate) fn opacity(&mut self, world: &World, entity: Entity, shape: &Shape, place: Transform) -> f32 {
        let Some(viewpoint) = &self.viewpoint else { return 1.0 };
        let is_subject = || {
            std::iter::successors(Some(entity), |&child| world.parent(child))
                .any(|it| it == viewpoint.subject)
        };
        if viewpoint.is_inside && is_subject() {
            return 0.0;
        }
        let wanted = if hides(viewpoint, shape, place) && !is_subject() { FAINTEST } else { 1.0 };
        if wanted == 1.0 && !self.opacities.contains_key(&entity) {
            return 1.0;
        }
        let (opacity, is_drawn) = self.opacities.entry(entity).or_insert((1.0, true));
        (*opacity, *is_drawn) = (wanted.clamp(*opacity - self.change, *opacity + self.change), true);
        *opacity
    }
}

/// Whether a shape is between the eye and the point that has to be seen, and is not round that point.
fn hides(viewpoint: &Viewpoint, shape: &Shape, place: Transform) -> bool {
    let Some(target) = viewpoint.sees_through_to else { return false };
    let (way, length) = match viewpoint.parallel {
        Some(distance) => (viewpoint.rotation * Vec3::Z, 2.0 * distance),
        None => (viewpoint.position - target).normalize_and_length(),
    };
    let nearest = target + way * (place.position - target).dot(way).min(length).max(0.0);
    // The camera keeps out of the ground.
    shape.kind != ShapeKind::HeightField
        && nearest.distance(place.position) <= shape.reach(place.scale).length()
        && shape.cast_ray(place, target, way).is_some_and(|(distance, _)| distance > 0.0 && distance < length)
}
