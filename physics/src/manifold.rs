//! The points at which two bodies touch, in a form that stays good while they move a little.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Pose;
use crate::lanes::Row;
use crate::narrow_phase::{MAX_MANIFOLDS, Patch};

pub(crate) const MAX_POINTS: usize = 4;
/// The gap of an unused point, in metres: so wide that it never pushes.
const UNUSED: f32 = 1e9;
/// A point this many metres farther off than the nearest has no say in where friction acts.
const FRICTION_DEPTH: f32 = 0.01;

/// Up to four points on a plane, fixed to both bodies at its centre. The solver reads it as five rows.
#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Manifold {
    /// From A to B, in A's frame.
    pub normal: Vec3,
    pub friction: f32,
    /// The plane's x axis, in A's frame. Its y axis is `normal × tangent`.
    pub tangent: Vec3,
    pub bounce: f32,
    /// The centre in A's frame.
    pub anchor_a: Vec3,
    /// How many points are in use.
    pub count: u32,
    /// The centre in B's frame.
    pub anchor_b: Vec3,
    /// The torque that resists rolling, for each newton of load and metre of radius.
    pub rolling: f32,
    /// The points, on the plane.
    pub x: [f32; MAX_POINTS],
    pub y: [f32; MAX_POINTS],
    /// The distance between the surfaces at each point when it was found; negative where they overlap.
    pub gaps: [f32; MAX_POINTS],
    /// The normal in B's frame, which shows how far B has tilted since.
    pub normal_b: Vec3,
    /// Which part of each body it is between.
    pub parts: [u16; 2],
    /// The impulses of the last substep, from which the next starts: at each point, along the plane (in the
    /// world's frame), and about the normal.
    pub impulses: [f32; MAX_POINTS],
    pub slide_impulse: Vec3,
    pub twist_impulse: f32,
}

impl Manifold {
    pub(crate) const EMPTY: Self = Self { gaps: [UNUSED; MAX_POINTS], ..bytemuck::must_cast([0u32; 40]) };

    #[inline(always)]
    pub(crate) fn rows(&self) -> &[Row; 5] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub(crate) fn set_impulses(&mut self, row: Row) {
        bytemuck::cast_mut::<_, [Row; 5]>(self)[4] = row;
    }

    /// Point `i`'s offset from the centre, in A's frame.
    #[inline]
    pub(crate) fn offset(&self, i: usize) -> Vec3 {
        self.tangent * self.x[i] + self.normal.cross(self.tangent) * self.y[i]
    }

    /// What it hands on to the manifold that takes its place.
    #[inline(always)]
    pub(crate) fn load(&self) -> Load {
        let across = self.normal.cross(self.tangent);
        Load {
            normals: [self.normal, self.normal_b],
            points: std::array::from_fn(|i| self.anchor_a + self.tangent * self.x[i] + across * self.y[i]),
            impulses: self.impulses,
            slide_impulse: self.slide_impulse,
            twist_impulse: self.twist_impulse,
        }
    }

    /// Takes the points of `patch`, found with B at `relative`, with no impulses.
    #[inline(always)]
    pub(crate) fn refresh(&mut self, patch: &Patch, relative: Pose, parts: [u16; 2]) {
        let (points, nearest) = (patch.points(), patch.nearest());
        let (sum, total) = points.iter().fold((Vec3::ZERO, 0.0), |(sum, total), point| {
            let weight = (FRICTION_DEPTH - (point.gap - nearest)).max(0.0);
            (sum + point.position * weight, total + weight)
        });
        let (centre, back, normal) = (sum / total, relative.rotation.conjugate(), patch.normal);
        let tangent = normal.any_orthonormal_vector();
        self.clear();
        (self.normal, self.tangent, self.normal_b) = (normal, tangent, back * normal);
        (self.anchor_a, self.anchor_b) = (centre, back * (centre - relative.position));
        (self.count, self.parts) = (points.len() as u32, parts);
        let across = normal.cross(tangent);
        for (i, point) in points.iter().take(MAX_POINTS).enumerate() {
            let offset = point.position - centre;
            (self.x[i], self.y[i], self.gaps[i]) = (offset.dot(tangent), offset.dot(across), point.gap);
        }
    }

    /// The cosine of the angle to an old one. A rolling body turns the normal in its own frame, but not in the other's.
    #[inline]
    pub(crate) fn likeness(&self, old: &Load) -> f32 {
        self.normal.dot(old.normals[0]).max(self.normal_b.dot(old.normals[1]))
    }

    /// Gives each old impulse to the nearest new point. Unlike matching by feature, this keeps the whole
    /// load when the corners of two flush boxes trade places.
    #[inline(always)]
    pub(crate) fn inherit(&mut self, old: &Load, patch: &Patch) {
        /// The cosine of the angle beyond which old impulses push the wrong way.
        const SAME_SIDE: f32 = 0.9;
        if self.likeness(old) < SAME_SIDE {
            return;
        }
        for (&position, &impulse) in
            old.points.iter().zip(&old.impulses).filter(|(_, impulse)| **impulse > 0.0)
        {
            self.impulses[patch.best_point(|point| -point.position.distance_squared(position))] += impulse;
        }
        self.slide_impulse += old.slide_impulse;
        self.twist_impulse += old.twist_impulse;
    }

    /// Leaves only what the two materials decide.
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        (self.normal, self.tangent, self.normal_b, self.anchor_a, self.anchor_b) = Default::default();
        (self.count, self.parts, self.x, self.y, self.impulses, self.slide_impulse, self.twist_impulse) =
            Default::default();
        self.gaps = [UNUSED; MAX_POINTS];
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.count as usize <= MAX_POINTS && self.rows().as_flattened().iter().all(|value| value.is_finite())
    }
}

/// A manifold's impulses, and where they were.
#[derive(Clone, Copy)]
pub(crate) struct Load {
    normals: [Vec3; 2],
    points: [Vec3; MAX_POINTS],
    impulses: [f32; MAX_POINTS],
    slide_impulse: Vec3,
    twist_impulse: f32,
}

/// Those of one contact. Only a shape with many pieces has more than the first.
pub(crate) struct Manifolds<'a> {
    pub first: &'a mut Manifold,
    pub more: &'a mut Vec<Manifold>,
}

impl Manifolds<'_> {
    pub(crate) fn get(&mut self, nth: usize) -> &mut Manifold {
        nth.checked_sub(1).map_or(self.first, |index| &mut self.more[index])
    }

    /// Leaves `count` empty ones, and returns the loads of those that there were.
    pub(crate) fn replace(&mut self, count: usize) -> [Option<Load>; MAX_MANIFOLDS] {
        let mut all = std::iter::once(&*self.first).chain(self.more.iter()).filter(|it| it.count > 0);
        let old = std::array::from_fn(|_| all.next().map(Manifold::load));
        self.first.clear();
        self.more.clear();
        if count > 1 {
            self.more.reserve_exact(MAX_MANIFOLDS - 1);
            self.more.resize(count - 1, *self.first);
        }
        old
    }
}
