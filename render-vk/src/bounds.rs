//! Boxes, and the volumes that they are tried against.

use glam::{Affine3, Mat4, Vec3, Vec4};

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bounds {
    pub(crate) centre: Vec3,
    pub(crate) half: Vec3,
}

impl Bounds {
    pub(crate) fn between((low, high): (Vec3, Vec3)) -> Bounds {
        Bounds { centre: (low + high) / 2.0, half: (high - low) / 2.0 }
    }

    #[inline]
    pub(crate) fn moved(self, place: &Affine3) -> Bounds {
        Bounds { centre: place.transform_point3(self.centre), half: place.matrix3.abs() * self.half }
    }

    #[inline]
    pub(crate) fn holds(self, other: Bounds) -> bool {
        ((other.centre - self.centre).abs() + other.half).cmple(self.half).all()
    }

    pub(crate) fn with(self, other: Bounds) -> Bounds {
        let low = (self.centre - self.half).min(other.centre - other.half);
        Bounds::between((low, (self.centre + self.half).max(other.centre + other.half)))
    }

    /// To its nearest point.
    #[inline]
    pub(crate) fn distance(self, point: Vec3) -> f32 {
        ((point - self.centre).abs() - self.half).max(Vec3::ZERO).length()
    }

    /// Whether a line between two points passes through it.
    pub(crate) fn is_crossed_by(self, [from, to]: [Vec3; 2]) -> bool {
        let (way, apart) = ((to - from).map(|it| if it == 0.0 { 1e-20 } else { it }), self.centre - from);
        let (first, second) = ((apart - self.half) / way, (apart + self.half) / way);
        first.min(second).max_element().max(0.0) <= first.max(second).min_element().min(1.0)
    }
}

/// How much of a box is in a volume.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Overlap {
    None,
    Some,
    All,
}

/// What lies within four planes, whose unit normals point in.
#[derive(Clone, Copy)]
pub(crate) struct Volume([Vec4; 4]);

impl Volume {
    /// What a projection of offsets from `eye` puts within a `share` of its width and its height.
    pub(crate) fn of(clip: Mat4, eye: Vec3, share: f32) -> Volume {
        let ([x, y], w) = ([0, 1].map(|row| clip.row(row)), clip.row(3) * share);
        Volume([w + x, w - x, w + y, w - y].map(|plane| {
            let normal = plane.truncate();
            normal.extend(plane.w - normal.dot(eye)) / normal.length()
        }))
    }

    #[inline]
    pub(crate) fn overlap(&self, Bounds { centre, half }: Bounds) -> Overlap {
        let mut overlap = Overlap::All;
        for plane in &self.0 {
            let (inside, reach) = (plane.truncate().dot(centre) + plane.w, plane.truncate().abs().dot(half));
            if inside < -reach {
                return Overlap::None;
            } else if inside < reach {
                overlap = Overlap::Some;
            }
        }
        overlap
    }

    pub(crate) fn touches_ball(&self, centre: Vec3, radius: f32) -> bool {
        self.0.iter().all(|plane| plane.dot(centre.extend(1.0)) > -radius)
    }
}
