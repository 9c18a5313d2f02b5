//! What a drag of the gizmo does to each entity.

use glam::{Quat, Vec3};
use wirework_ecs::{Entity, Transform, World};
use wirework_sim::{Shape, ShapeKind};

use super::Gizmo;

/// The steps that a drag goes in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::viewport) struct Snap {
    pub metres: f32,
    pub degrees: f32,
    pub factor: f32,
}

impl Snap {
    pub(in crate::viewport) const USUAL: Snap = Snap { metres: 0.5, degrees: 15.0, factor: 0.25 };
    /// Without snapping: too fine to notice, and enough to keep a level's numbers short.
    pub(in crate::viewport) const FINE: Snap = Snap { metres: 0.001, degrees: 0.1, factor: 0.01 };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::viewport) enum Change {
    /// In metres along the gizmo's axes.
    Move(Vec3),
    /// About a unit axis of the world, in degrees.
    Turn(Vec3, f32),
    /// By factors along the gizmo's axes.
    Scale(Vec3),
}

/// An entity as it was when a drag began.
#[derive(Clone, Copy)]
pub(in crate::viewport) struct Held {
    pub entity: Entity,
    /// In the world.
    pub place: Transform,
    kind: Option<ShapeKind>,
}

impl Held {
    pub(in crate::viewport) fn of(world: &World, entity: Entity) -> Option<Held> {
        Some(Held {
            entity,
            place: world.world_transform(entity)?,
            kind: world.get::<Shape>(entity).map(|shape| shape.kind),
        })
    }

    /// A round shape is as wide as its widest axis, so to shrink at all it must shrink along each.
    fn kept_round(&self, factors: Vec3) -> Vec3 {
        let farther = |a: f32, b: f32| if (a - 1.0).abs() >= (b - 1.0).abs() { a } else { b };
        let width = farther(factors.x, factors.z);
        match self.kind {
            Some(ShapeKind::Sphere) => Vec3::splat(farther(width, factors.y)),
            Some(ShapeKind::Capsule | ShapeKind::Cylinder | ShapeKind::Cone) => {
                Vec3::new(width, factors.y, width)
            }
            _ => factors,
        }
    }
}

impl Change {
    /// The entity's new place in the world. What the change does not touch keeps its very bits.
    pub(in crate::viewport) fn apply(self, gizmo: &Gizmo, held: &Held) -> Transform {
        let (mut placed, back) = (held.place, gizmo.axes.conjugate());
        let arm = placed.position - gizmo.origin;
        let shift = match self {
            Change::Move(way) => gizmo.axes * way,
            Change::Turn(_, 0.0) | Change::Scale(Vec3::ONE) => Vec3::ZERO,
            Change::Turn(axis, degrees) => {
                let turn = Quat::from_axis_angle(axis, degrees.to_radians());
                placed.rotation = (turn * placed.rotation).normalize();
                turn * arm - arm
            }
            Change::Scale(factors) => {
                // An entity cannot be sheared, so each of its axes takes the stretch of the direction it lies in.
                let own = Vec3::AXES.map(|axis| (factors * (back * placed.rotation * axis)).length());
                placed.scale *= held.kept_round((Vec3::from_array(own) * 1e4).round() / 1e4);
                gizmo.axes * ((factors - 1.0) * (back * arm))
            }
        };
        Transform { position: placed.position + shift, ..placed }
    }

    /// What the read-out says, along the axes that are one in `mask`.
    pub(super) fn describe(self, mask: Vec3) -> String {
        let number =
            |value: f32| format!("{:.3}", value + 0.0).trim_end_matches('0').trim_end_matches('.').to_owned();
        let parts = |values: Vec3, [before, after]: [&str; 2]| {
            let axes = (0..3).filter(|&axis| mask[axis] > 0.0);
            let parts = axes
                .map(|axis| format!("{}  {before}{}{after}", ["X", "Y", "Z"][axis], number(values[axis])));
            parts.collect::<Vec<_>>().join("     ")
        };
        match self {
            Change::Move(way) => parts(way, ["", " m"]),
            Change::Turn(_, degrees) => format!("{}°", number(degrees)),
            Change::Scale(factors) if mask == Vec3::ONE => format!("× {}", number(factors.x)),
            Change::Scale(factors) => parts(factors, ["× ", ""]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Mode;
    use super::*;

    const GIZMO: Gizmo = Gizmo { mode: Mode::Move, origin: Vec3::X, axes: Quat::IDENTITY };

    fn held(parent: Transform, kind: Option<ShapeKind>) -> Held {
        let local = Transform {
            rotation: Quat::from_rotation_y(90_f32.to_radians()),
            ..Transform::at(Vec3::X * 3.0)
        };
        Held { entity: Entity::NONE, place: local.then(parent), kind }
    }

    #[test]
    fn things_move_and_turn_about_the_gizmo_and_no_change_changes_nothing() {
        let parent =
            Transform { position: Vec3::Y, rotation: Quat::from_rotation_z(0.7), scale: Vec3::splat(2.0) };
        let held = held(parent, None);
        let (before, after) = (held.place, |change: Change| change.apply(&GIZMO, &held));
        assert!(after(Change::Move(Vec3::X)).position.abs_diff_eq(before.position + Vec3::X, 1e-5));

        let (turned, quarter) =
            (after(Change::Turn(Vec3::Y, 90.0)), Quat::from_rotation_y(90_f32.to_radians()));
        assert!(turned.position.abs_diff_eq(Vec3::X + quarter * (before.position - Vec3::X), 1e-5));
        assert!(turned.rotation.abs_diff_eq(quarter * before.rotation, 1e-5));

        for nothing in [Change::Move(Vec3::ZERO), Change::Turn(Vec3::Y, 0.0), Change::Scale(Vec3::ONE)] {
            assert_eq!(nothing.apply(&GIZMO, &held), held.place);
        }
    }

    #[test]
    fn scaling_spreads_things_out_stretches_the_axis_that_lies_that_way_and_keeps_round_things_round() {
        let scaled =
            |kind| Change::Scale(Vec3::new(0.5, 1.0, 1.0)).apply(&GIZMO, &held(Transform::IDENTITY, kind));
        assert_eq!((scaled(None).position, scaled(None).scale), (Vec3::X * 2.0, Vec3::new(1.0, 1.0, 0.5)));
        assert_eq!(scaled(Some(ShapeKind::Cone)).scale, Vec3::new(0.5, 1.0, 0.5));
        assert_eq!(scaled(Some(ShapeKind::Sphere)).scale, Vec3::splat(0.5));
    }
}
