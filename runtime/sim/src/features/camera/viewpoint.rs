//! The view at one moment.

use wirework_ecs::{Entity, Quat, Vec2, Vec3};

/// The view at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// Where the eye is.
    pub position: Vec3,
    /// It looks along this rotation's -Z.
    pub rotation: Quat,
    /// The angle from the bottom of the picture to its top, in degrees.
    pub field_of_view: f32,
    /// If it is orthographic: the distance at which that angle gives the picture's height.
    pub parallel: Option<f32>,
    /// The entity that it goes with, or none.
    pub subject: Entity,
    /// Whether it looks out of that entity, which is then not drawn.
    pub is_inside: bool,
    /// The point of that entity which has to be seen, through whatever is in the way.
    pub sees_through_to: Option<Vec3>,
    /// Whether the pointer is to be hidden and held.
    pub captures_pointer: bool,
    /// Whether the pointer is drawn as a crosshair.
    pub crosshair: bool,
    /// How far it is down the sights, from 0 to 1.
    pub aiming: f32,
    /// How many degrees recoil has it off its aim.
    pub kick: f32,
}

impl Viewpoint {
    /// One that goes with no entity, as an editor's does.
    pub fn free(position: Vec3, rotation: Quat, field_of_view: f32) -> Viewpoint {
        Viewpoint {
            position,
            rotation,
            field_of_view,
            parallel: None,
            subject: Entity::NONE,
            is_inside: false,
            sees_through_to: None,
            captures_pointer: false,
            crosshair: false,
            aiming: 0.0,
            kick: 0.0,
        }
    }

    /// How far the picture reaches right and down, one metre ahead.
    fn spread(&self, aspect: f32) -> Vec2 {
        Vec2::new(aspect, -1.0) * libm::tanf(self.field_of_view.to_radians() / 2.0)
    }

    /// Where the line through a point of the picture starts, and its direction.
    pub(crate) fn through(&self, pointer: Vec2, aspect: f32) -> [Vec3; 2] {
        let aside = (pointer * 2.0 - 1.0) * self.spread(aspect);
        match self.parallel {
            Some(distance) => {
                [self.position + self.rotation * (aside * distance).extend(0.0), self.rotation * Vec3::NEG_Z]
            }
            None => [self.position, (self.rotation * aside.extend(-1.0)).normalize()],
        }
    }

    /// The inverse of [`Viewpoint::through`].
    pub(crate) fn pointer_at(&self, [from, direction]: [Vec3; 2], aspect: f32) -> Vec2 {
        let [from, ahead] = [from - self.position, direction].map(|it| self.rotation.inverse() * it);
        let aside = self.parallel.map_or(ahead.truncate() / -ahead.z, |distance| from.truncate() / distance);
        (aside / self.spread(aspect) + 1.0) / 2.0
    }

    /// Where in the picture a point of the world is, unless it is behind the eye.
    pub(crate) fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let is_ahead = (point - self.position).dot(self.rotation * Vec3::NEG_Z) > 0.0;
        is_ahead.then(|| self.pointer_at([point, point - self.position], aspect))
    }

    /// This view, a share of the way here from another.
    pub(super) fn blended_from(self, other: &Viewpoint, share: f32) -> Viewpoint {
        Viewpoint {
            position: other.position.lerp(self.position, share),
            rotation: other.rotation.slerp(self.rotation, share),
            field_of_view: other.field_of_view + (self.field_of_view - other.field_of_view) * share,
            parallel: if share < 0.5 { other.parallel } else { self.parallel },
            is_inside: self.is_inside && share > 0.8
                || other.is_inside && other.subject == self.subject && share < 0.2,
            ..self
        }
    }
}
