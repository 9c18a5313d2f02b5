//! Ragdolls. Each limb is an entity with a Collider, a Body and a Joint, so snapshots, saves and the physics' own drawing
//! need nothing more. The skeleton follows the limbs, and the limp entity follows the hips.

use serde::{Deserialize, Serialize};
use wirework_assets::model::Pose;
use wirework_ecs::{Entity, List, Quat, Text, Transform, Vec3};
use wirework_graph::Refusal;
use wirework_physics::{BodyView, Filter, MAX_SPEED};

use super::limbs::{Bend, LimbShape};
use super::posing::Places;
use super::takes::{ClipMode, Order};
use super::{Animator, Limp, Poser};
use crate::features::bodies::{self, Body, Collider, ColliderKind, entity_of};
use crate::features::characters::Character;
use crate::features::hiding::Hidden;
use crate::features::joints::{Joint, JointKind};
use crate::features::models::{Purpose, Shown};
use crate::features::names::Name;
use crate::stage::Stage;

/// How far a knee or an elbow folds, in degrees.
const FOLD: f32 = 135.0;
/// A joint resists with this share of the torque that its limb's weight has, so that a ragdoll comes to rest.
const STIFFNESS: f32 = 0.12;
/// The seconds in which the pose that it lay in gives way to a clip of getting up, and to its idle if it has none.
const RISING: [f32; 2] = [0.35, 0.8];
/// In rad/s, of a character that tumbles.
const TOPPLE: f32 = 3.0;

#[derive(Clone, Serialize, Deserialize)]
struct Limb {
    entity: Entity,
    /// Where it lay, once it is gone.
    lay: Transform,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Ragdoll {
    /// The entity that is limp: the model's, or one above it.
    owner: Entity,
    /// One for each of the rig's shapes.
    limbs: Vec<Limb>,
    /// While it gets up: how much of its lying pose is left, before the last tick and after it, and the seconds in which all goes.
    rising: Option<([f32; 2], f32)>,
}

/// What turns a capsule's Y to lie along its limb at rest.
fn lying(shape: &LimbShape) -> Quat {
    Quat::from_rotation_arc(Vec3::Y, shape.axis)
}

impl Ragdoll {
    /// Says whether it is over.
    pub(super) fn fade(&mut self, dt: f32) -> bool {
        self.rising.as_mut().is_some_and(|(left, seconds)| {
            *left = [left[1], (left[1] - dt / *seconds).max(0.0)];
            left[0] == 0.0
        })
    }

    /// Lays it over the pose of a model whose entity is at a place.
    pub(super) fn apply(
        &self,
        shown: &Shown<'_>,
        place: Transform,
        (share, places): (f32, Places<'_>),
        pose: &mut Pose,
        limp: &mut Pose,
    ) {
        let (Some(body), model, shapes) = (&shown.rig.body, shown.rig.model(), shown.rig.limb_shapes())
        else {
            return;
        };
        let (frame, of) = (shown.frame_at(place), |limb: &Limb| places(limb.entity).unwrap_or(limb.lay));
        let inward = frame.to_scale_rotation_translation().1.conjugate();
        let change =
            |(shape, limb): (&LimbShape, &Limb)| inward * of(limb).rotation * lying(shape).conjugate();
        let Some(hips) = shapes.iter().zip(&self.limbs).next() else { return };
        let at = frame.inverse().transform_point3(of(hips.1).position)
            + change(hips) * (body.members[0].root - hips.0.middle);
        limp.clone_from(&shown.rig.rest);
        body.arrange(model, limp, at, |member| {
            shapes.iter().zip(&self.limbs).find(|it| it.0.member == member).map(change)
        });
        let left = self.rising.map_or(1.0, |([from, to], _)| from + (to - from) * share);
        pose.blend(model, limp, left * left * (3.0 - 2.0 * left), 0..model.nodes.len());
        pose.settle(model);
    }
}

/// A limb where a pose has it in the world.
struct Placed {
    place: Transform,
    /// Where it hangs on the limb above.
    root: Vec3,
    /// The way that it would fold, if it were straight.
    front: Vec3,
    length: f32,
    radius: f32,
}

impl Placed {
    fn overlaps(&self, other: &Placed) -> bool {
        let points = |it: &Placed| {
            [-1.0, -0.5, 0.0, 0.5, 1.0]
                .map(|at| it.place.transform_point(Vec3::Y * at * (it.length / 2.0 - it.radius)))
        };
        points(self)
            .iter()
            .any(|own| points(other).iter().any(|it| own.distance(*it) < 1.1 * (self.radius + other.radius)))
    }

    fn joint(&self, bend: Bend, above: &Placed) -> Joint {
        let (anchor, limited) = (self.place.inverse_transform_point(self.root), true);
        match bend {
            Bend::Ball(swing, twist) => Joint {
                kind: JointKind::Ball,
                anchor,
                swing,
                limited,
                min: -twist,
                max: twist,
                ..Joint::default()
            },
            Bend::Hinge { is_forward } => {
                let [upper, lower] = [above, self].map(|it| it.place.rotation * Vec3::Y);
                let (bent, usual) = (
                    upper.angle_between(lower).to_degrees(),
                    upper.cross(above.front) * if is_forward { 1.0 } else { -1.0 },
                );
                let axis = self.place.rotation.conjugate()
                    * if bent > 10.0 { upper.cross(lower) } else { usual }.normalize_or(Vec3::X);
                Joint {
                    kind: JointKind::Hinge,
                    anchor,
                    axis,
                    limited,
                    min: -bent,
                    max: (FOLD - bent).max(0.0),
                    ..Joint::default()
                }
            }
        }
    }
}

impl Stage {
    /// The entity of the model, if an entity is limp as a ragdoll.
    pub(super) fn ragdoll_of(&self, owner: Entity) -> Option<Entity> {
        let is_its = |ragdoll: &Ragdoll| ragdoll.owner == owner && ragdoll.rising.is_none();
        let entity = Shown::within(&self.world, &self.game.names.models, owner)?.entity;
        self.play.animations.playing.get(&entity)?.ragdoll.as_ref().is_some_and(is_its).then_some(entity)
    }

    /// The entity whose ragdoll a limb is of.
    pub(crate) fn owner_of_limb(&self, limb: Entity) -> Option<Entity> {
        let mut all = self.play.animations.playing.values().filter_map(|it| it.ragdoll.as_ref());
        all.find(|it| it.limbs.iter().any(|it| it.entity == limb)).map(|it| it.owner)
    }

    fn placed_limbs(&self, shown: &Shown<'_>) -> Option<Vec<Placed>> {
        let (body, frame, mut poser) =
            (shown.rig.body.as_ref()?, shown.frame_at(self.drawn(shown.entity)?), Poser::default());
        let (pose, (scale, turn, _)) =
            (self.pose(shown, 1.0, &|it| self.drawn(it), &mut poser), frame.to_scale_rotation_translation());
        let placed = |shape: &LimbShape| {
            let member = &body.members[shape.member];
            let (change, root) = (member.change(shown.rig.model(), pose), pose.position(member.node));
            let position = frame.transform_point3(root + change * (shape.middle - member.root));
            let place = Transform {
                position,
                rotation: (turn * change * lying(shape)).normalize(),
                scale: Vec3::ONE,
            };
            let [length, radius] = [shape.length, shape.radius].map(|it| it * scale.y.abs());
            (position + place.rotation.xyz()).is_finite().then_some(Placed {
                place,
                root: frame.transform_point3(root),
                front: turn * change * body.front,
                length,
                radius,
            })
        };
        shown.rig.limb_shapes().iter().map(placed).collect()
    }

    /// Makes an entity limp, if it is not, and adds to its velocity.
    pub(super) fn go_limp(&mut self, owner: Entity, fling: Vec3) -> Result<(), Refusal> {
        bodies::sync(self);
        let velocity = self
            .bodies
            .id(owner)
            .and_then(|id| self.bodies.physics.body(id))
            .map_or(Vec3::ZERO, |it| it.velocity());
        let was_limp = self.world.get::<Limp>(owner).is_some();
        let model = self.ragdoll_of(owner).map_or_else(|| self.make_limbs(owner), |it| Ok(Some(it)))?;
        self.world.insert(owner, Limp {});
        bodies::sync(self);
        let ragdoll = model.and_then(|it| self.play.animations.playing.get(&it)?.ragdoll.as_ref());
        let (flung, added): (Vec<Entity>, _) = match ragdoll {
            Some(ragdoll) => (ragdoll.limbs.iter().map(|it| it.entity).collect(), velocity + fling),
            None => (vec![owner], fling),
        };
        for id in flung.into_iter().filter_map(|it| self.bodies.id(it)).collect::<Vec<_>>() {
            let Some((now, turn)) =
                self.bodies.physics.body(id).map(|it| (it.velocity(), it.pose().rotation))
            else {
                continue;
            };
            // One that is not dynamic stays as it is.
            _ = self.bodies.physics.set_velocity(id, (now + added).clamp_length_max(MAX_SPEED));
            if model.is_none() && !was_limp {
                _ = self
                    .bodies
                    .physics
                    .set_angular_velocity(id, Vec3::Y.cross(fling).normalize_or(turn * Vec3::X) * TOPPLE);
            }
        }
        Ok(())
    }

    /// Gives the model's entity, unless that is no person.
    fn make_limbs(&mut self, owner: Entity) -> Result<Option<Entity>, Refusal> {
        let game = self.game.clone();
        let shown = Shown::within(&self.world, &game.names.models, owner);
        let Some((entity, rig, placed)) =
            shown.and_then(|it| Some((it.entity, it.rig.clone(), self.placed_limbs(&it)?)))
        else {
            return Ok(None);
        };
        let whole = self.world.get::<Body>(owner).cloned().unwrap_or_default();
        let entities =
            placed.iter().map(|it| self.add_entity(it.place)).collect::<Result<Vec<Entity>, Refusal>>()?;
        for ((own, shape), &limb) in placed.iter().zip(rig.limb_shapes()).zip(&entities) {
            let mut passes_through = List::new();
            placed
                .iter()
                .zip(&entities)
                .filter(|it| *it.1 != limb && own.overlaps(it.0))
                .for_each(|it| passes_through.push(*it.1));
            let (mass, layer) = (
                shape.mass * if whole.mass > 0.0 { whole.mass } else { Character::MASS },
                whole.layer.clone(),
            );
            let size = Vec3::splat(2.0 * own.radius).with_y(own.length);
            let name =
                rig.body.as_ref().and_then(|it| it.members[shape.member].bone.name()).unwrap_or_default();
            self.world.insert(limb, Name { text: name.into() });
            self.world.insert(limb, Collider { kind: ColliderKind::Capsule, size, ..Collider::default() });
            self.world.insert(
                limb,
                Body {
                    mass,
                    layer,
                    passes_through,
                    friction: 0.8,
                    rolling_resistance: 0.2,
                    spin_drag: 1.0,
                    ..Body::default()
                },
            );
            if let Some(parent) = shape.parent {
                let friction = STIFFNESS * mass * 9.81 * own.length / 2.0;
                self.world.insert(
                    limb,
                    Joint { to: entities[parent], friction, ..own.joint(shape.bend, &placed[parent]) },
                );
            }
        }
        let limbs =
            entities.into_iter().zip(placed).map(|(entity, it)| Limb { entity, lay: it.place }).collect();
        let playing = self.animate(entity);
        playing.ragdoll = Some(Ragdoll { owner, limbs, rising: None });
        playing.takes.stop(None, Some(0.0));
        Ok(Some(entity))
    }

    /// Ends an entity's limpness at once, as when it is put somewhere else.
    pub(crate) fn forget_limpness(&mut self, owner: Entity) {
        self.world.remove::<Limp>(owner);
        let ragdoll =
            self.ragdoll_of(owner).and_then(|it| self.play.animations.playing.get_mut(&it)?.ragdoll.take());
        ragdoll.into_iter().flat_map(|it| it.limbs).for_each(|limb| _ = self.world.despawn(limb.entity));
    }

    /// Takes a ragdoll's limbs away, turns its owner as it lies, and starts it getting up. It gives the number of that take.
    pub(super) fn raise(&mut self, entity: Entity) -> Option<i32> {
        let mut ragdoll = self.play.animations.playing.get_mut(&entity)?.ragdoll.take()?;
        for limb in &mut ragdoll.limbs {
            limb.lay = self.world.world_transform(limb.entity).unwrap_or(limb.lay);
            self.world.despawn(limb.entity);
        }
        let (game, owner) = (self.game.clone(), ragdoll.owner);
        let (shown, animator) =
            (Shown::of(&self.world, &game.names.models, entity)?, self.world.get::<Animator>(entity)?);
        let (front, hips) = (shown.rig.body.as_ref()?.front, ragdoll.limbs.first()?.lay.rotation);
        let (faces, is_on_back) = (hips * front, (hips * front).y > 0.0);
        // From its back it rises towards its feet, and from its front towards its head.
        let wanted = faces - hips * Vec3::Y * faces.y.signum();
        let now = shown.frame_at(self.world.world_transform(entity)?).transform_vector3(front);
        let turn = Quat::from_rotation_y(libm::atan2f(wanted.x, wanted.z) - libm::atan2f(now.x, now.z));
        let from_front =
            shown.rig.clips.chosen(&animator.get_up_front, Purpose::GetUpFront, 0).filter(|_| !is_on_back);
        let clip = from_front.or(shown.rig.clips.chosen(&animator.get_up, Purpose::GetUp, 0)).cloned();
        let fade = animator.fade;
        self.put(owner, None, Some((turn * self.world.world_transform(owner)?.rotation).normalize())).ok()?;

        let rising = RISING[usize::from(clip.is_none())];
        ragdoll.rising = Some(([1.0; 2], rising));
        self.animate(entity).ragdoll = Some(ragdoll);
        bodies::sync(self);
        // A body that is no character has no control to lose.
        _ = self.bodies.id(owner).map(|id| {
            self.bodies.physics.knock_back(id, Vec3::ZERO, clip.as_ref().map_or(rising, |it| it.duration))
        });
        let clip = clip?;
        let number = self.start_take(
            entity,
            Order { clip: clip.name.clone(), bone: Text::default(), mode: ClipMode::Once, speed: 1.0, fade },
            &clip,
        );
        self.animate(entity).takes.get(number)?.weight = [1.0; 2];
        Some(number)
    }

    /// Where a ragdoll's owner would stand to get up: under the hips, and not below the ground.
    fn standing_place(&self, entity: Entity, ragdoll: &Ragdoll) -> Option<Vec3> {
        let shown = Shown::of(&self.world, &self.game.names.models, entity)?;
        let (place, origin) =
            (self.world.world_transform(entity)?, self.world.world_transform(ragdoll.owner)?.position);
        let floor = place.transform_point(Vec3::Y * shown.bounds()[0].y).y;
        let height =
            shown.frame_at(place).transform_point3(shown.rig.limb_shapes().first()?.middle).y - floor;
        let hips = self.world.world_transform(ragdoll.limbs.first()?.entity)?.position;
        let is_other =
            |it: BodyView<'_>| ragdoll.limbs.iter().all(|limb| limb.entity != entity_of(it.user()));
        let ground = self.bodies.physics.cast_ray(hips, Vec3::NEG_Y, height, Filter::only(&is_other));
        Some(hips + Vec3::Y * (origin.y - floor - ground.map_or(height, |it| it.distance)))
    }

    /// Each ragdoll that has its limbs, by its model's entity.
    fn lying_ragdolls(&self) -> impl Iterator<Item = (Entity, &Ragdoll)> {
        let all = self.play.animations.playing.iter();
        all.filter_map(|(&entity, it)| Some((entity, it.ragdoll.as_ref().filter(|it| it.rising.is_none())?)))
    }
}

/// Makes and ends ragdolls, as `Limp` comes and goes by any means.
pub(super) fn follow_limpness(stage: &mut Stage) {
    let is_limp =
        |owner: Entity| stage.world.get::<Limp>(owner).is_some() && !Hidden::covers(&stage.world, owner);
    let is_over =
        |(entity, it): &(Entity, &Ragdoll)| !is_limp(it.owner) || stage.ragdoll_of(it.owner) != Some(*entity);
    let over: Vec<Entity> = stage.lying_ragdolls().filter(is_over).map(|it| it.0).collect();
    let is_person = |it: Entity| {
        Shown::within(&stage.world, &stage.game.names.models, it).is_some_and(|it| it.rig.is_humanoid())
    };
    let limp = stage.world.query::<(Entity, &Limp)>().map(|it| it.0);
    let mut new: Vec<Entity> =
        limp.filter(|&it| is_limp(it) && stage.ragdoll_of(it).is_none() && is_person(it)).collect();
    new.sort_unstable();
    over.into_iter().for_each(|entity| _ = stage.raise(entity));
    // Past the limit of entities, it stays as it stands.
    new.into_iter().for_each(|owner| _ = stage.make_limbs(owner));
}

pub(super) fn lead_owners(stage: &mut Stage) {
    let places =
        stage.lying_ragdolls().filter_map(|(entity, it)| Some((it.owner, stage.standing_place(entity, it)?)));
    for (owner, position) in places.collect::<Vec<_>>() {
        if stage.world.world_transform(owner).is_some_and(|it| !it.position.abs_diff_eq(position, 1e-4)) {
            _ = stage.put(owner, Some(position), None);
        }
    }
}
