//! Makes see-through whatever hides the camera's subject.

use std::collections::BTreeMap;

use wirework_ecs::{Entity, Transform, Vec3, World};
use wirework_sim::{Building, Shape, ShapeKind, Shown, Viewpoint};

/// The opacity of what is in the way, and how much that changes in a tick.
const FAINTEST: f32 = 0.25;
const RATE: f32 = 0.09;
/// A subject's own model is in the way when the eye is within this share of its height of it.
const CROWDED: f32 = 0.3;

/// The opacity of each shape and model that has not all of it.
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

    /// The ends of the line along which something may be in the way.
    pub(crate) fn line_of_sight(&self) -> Option<[Vec3; 2]> {
        let (target, way, length) = sight(self.viewpoint.as_ref()?)?;
        Some([target, target + way * length])
    }

    /// Adds all that the eye looks out of.
    pub(crate) fn add_subject(&self, world: &World, entities: &mut Vec<Entity>) {
        let mut next = entities.len();
        entities.extend(
            self.viewpoint.filter(|it| it.is_inside && world.contains(it.subject)).map(|it| it.subject),
        );
        while let Some(&parent) = entities.get(next) {
            entities.extend(world.children(parent));
            next += 1;
        }
    }

    /// Whether the eye looks out of an entity, or of one above it.
    pub(crate) fn is_inside(&self, world: &World, entity: Entity) -> bool {
        self.viewpoint.is_some_and(|it| it.is_inside && is_subject(&it, world, entity))
    }

    pub(crate) fn opacity_of_shape(
        &mut self,
        world: &World,
        entity: Entity,
        shape: &Shape,
        place: Transform,
    ) -> f32 {
        // The camera keeps out of the ground.
        let cast = |from, way| {
            Some(shape.cast_ray(place, from, way).filter(|_| shape.kind != ShapeKind::HeightField)?.0)
        };
        self.opacity(world, entity, |eye| {
            !is_subject(eye, world, entity) && hides(eye, (place.position, shape.reach(place.scale)), cast)
        })
    }

    pub(crate) fn opacity_of_model(&mut self, world: &World, shown: &Shown<'_>, place: Transform) -> f32 {
        let is_own = self.viewpoint.is_some_and(|it| is_subject(&it, world, shown.entity));
        self.opacity(world, shown.entity, |eye| {
            let [low, high] = shown.bounds();
            let ball = (place.transform_point(low.midpoint(high)), (high - low) / 2.0 * place.scale);
            let own = place.inverse_transform_point(eye.position);
            let is_indoors = world.get::<Building>(shown.entity).is_some() && own.clamp(low, high) == own;
            match is_own {
                true => {
                    eye.sees_through_to.is_some()
                        && own.distance(own.clamp(low, high)) < CROWDED * (high - low).y
                }
                false => !is_indoors && hides(eye, ball, |from, way| shown.cast_ray(place, from, way)),
            }
        })
    }

    fn opacity(&mut self, world: &World, entity: Entity, hides: impl FnOnce(&Viewpoint) -> bool) -> f32 {
        let Some(viewpoint) = &self.viewpoint else { return 1.0 };
        if self.is_inside(world, entity) {
            return 0.0;
        }
        let wanted = if hides(viewpoint) { FAINTEST } else { 1.0 };
        if wanted == 1.0 && !self.opacities.contains_key(&entity) {
            return 1.0;
        }
        let (opacity, is_drawn) = self.opacities.entry(entity).or_insert((1.0, true));
        (*opacity, *is_drawn) = (wanted.clamp(*opacity - self.change, *opacity + self.change), true);
        *opacity
    }
}

pub(super) fn is_subject(viewpoint: &Viewpoint, world: &World, entity: Entity) -> bool {
    std::iter::successors(Some(entity), |&child| world.parent(child)).any(|it| it == viewpoint.subject)
}

/// The point that has to be seen, and the way and the distance from it to the eye.
fn sight(viewpoint: &Viewpoint) -> Option<(Vec3, Vec3, f32)> {
    let target = viewpoint.sees_through_to?;
    let (way, length) = match viewpoint.parallel {
        Some(distance) => (viewpoint.rotation * Vec3::Z, 2.0 * distance),
        None => (viewpoint.position - target).normalize_and_length(),
    };
    Some((target, way, length))
}

/// Whether something is between the eye and the point that has to be seen, and is not round that point. It has a `middle`
/// and a `reach` from that, and `cast` says how far a ray goes before it meets it.
fn hides(
    viewpoint: &Viewpoint,
    (middle, reach): (Vec3, Vec3),
    cast: impl FnOnce(Vec3, Vec3) -> Option<f32>,
) -> bool {
    let Some((target, way, length)) = sight(viewpoint) else { return false };
    let nearest = target + way * (middle - target).dot(way).min(length).max(0.0);
    nearest.distance(middle) <= reach.length()
        && cast(target, way).is_some_and(|distance| distance > 0.0 && distance < length)
}
