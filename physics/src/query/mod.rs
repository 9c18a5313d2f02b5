//! Asking what is where. An answer never depends on the order in which the tree offers bodies: a tie goes to the lower slot.

mod casts;
mod feeler;
mod nearness;
mod sliding;
mod underlay;

use glam::Vec3;

pub(crate) use self::feeler::Feeler;
pub use self::sliding::Slide;
pub(crate) use self::underlay::Underlay;
use crate::{BodyId, BodyView, World};

/// Which bodies a query sees.
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    /// A bit for each layer.
    pub layers: u32,
    /// Whether it sees triggers.
    pub triggers: bool,
    /// Has the last word. It is asked about bodies in no stated order.
    pub accepts: Option<&'a dyn Fn(BodyView<'_>) -> bool>,
}

impl<'a> Filter<'a> {
    /// Every body but triggers.
    pub const SOLID: Self = Self { layers: u32::MAX, triggers: false, accepts: None };

    /// Those of them that `accepts` does.
    pub fn only(accepts: &'a dyn Fn(BodyView<'_>) -> bool) -> Self {
        Self { accepts: Some(accepts), ..Self::SOLID }
    }

    #[inline]
    fn sees(&self, world: &World, slot: u32) -> bool {
        let body = &world.bodies[slot];
        (self.triggers || !body.trigger)
            && self.layers >> body.layer & 1 == 1
            && self.accepts.is_none_or(|accepts| accepts(world.bodies.view(slot)))
    }
}

/// A place on a body that a query has found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body.
    pub body: BodyId,
    /// Its user value.
    pub user: u64,
    /// That of the part. A body that is no compound is its own part.
    pub part: u64,
    /// On its surface, or where the query starts if that is inside it.
    pub point: Vec3,
    /// Out of the surface. For a ray that starts inside, it is back along the ray.
    pub normal: Vec3,
    /// How far the query went, in metres.
    pub distance: f32,
}

/// A [`Hit`] before it is known to be the one.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub slot: u32,
    part: u16,
    pub point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
}

/// The nearest so far, within a reach.
struct Nearest {
    reach: f32,
    found: Option<Found>,
}

impl Nearest {
    #[inline]
    fn offer(&mut self, new: Found) {
        if (new.distance, new.slot) < (self.reach, self.found.map_or(u32::MAX, |old| old.slot)) {
            *self = Self { reach: new.distance, found: Some(new) };
        }
    }
}

impl World {
    #[inline]
    fn hit(&self, Found { slot, part, point, normal, distance }: Found) -> Hit {
        let body = &self.bodies[slot];
        Hit { body: self.bodies.id(slot), user: body.user, part: body.user_of(part), point, normal, distance }
    }
}
