//! Moving, turning and scaling entities over time.
//!
//! The `_by` nodes add each tick's share to whatever the entity has by then, so several at once add up. While nothing
//! else has touched it they work from where it began, so that rounding does not pile up.

use wirework_ecs::{Entity, Plain, Quat, Transform, Vec3, reflect_enum};
use wirework_graph::{Call, Easing, Optional, Refusal, from_angles, nodes};

use crate::engine::Engine;
use crate::stage::Stage;

reflect_enum! {
    /// Whose X, Y and Z are meant.
    pub enum Axes {
        /// The world's.
        World = "world",
        /// The entity's own, as it is turned now.
        Own = "own",
    }
}

/// The point that stays still.
struct Pivot {
    /// In the entity's own space.
    point: Vec3,
    /// An entity whose position it is instead.
    around: Optional<Entity>,
}

impl Pivot {
    const MIDDLE: Pivot = Pivot { point: Vec3::ZERO, around: Optional(None) };
}

/// One tick of a tween.
struct Moment<T> {
    own: Transform,
    /// The space that `own` is in.
    outer: Transform,
    /// What the tween began with.
    first: T,
    /// How much of the change was made by the last tick, and is by this one.
    done: [f32; 2],
}

/// Gives the entity the Transform that `change` makes of each moment. It ends early if the entity is destroyed.
fn tween<T: Plain>(
    call: &mut Call<'_, Stage>,
    (entity, seconds, easing, pivot): (Entity, f32, Easing, Pivot),
    first: impl Fn(Transform) -> T,
    change: impl Fn(Moment<T>) -> Transform,
) -> Result<(), Refusal> {
    let is_alive = call.host.world.contains(entity);
    if call.at_first(1, is_alive)? && !is_alive {
        return Ok(());
    }
    let (own, outer) = call.host.frames(entity)?;
    let still = match pivot.around.0 {
        Some(other) => own.then(outer).inverse_transform_point(call.host.placement(other)?.position),
        None => pivot.point,
    };
    let (first, done) = (call.at_first(0, first(own))?, call.progress(seconds)?.map(|it| easing.at(it)));
    let mut changed = change(Moment { own, outer, first, done });
    changed.position += own.rotation * (own.scale * still) - changed.rotation * (changed.scale * still);
    call.host.set_transform(entity, changed)
}

/// What lies a fraction of the way, and at the end is exactly `to`.
fn blend(from: Vec3, to: Vec3, fraction: f32) -> Vec3 {
    if fraction == 1.0 { to } else { from + (to - from) * fraction }
}

fn move_by(Moment { own, outer, first, done }: Moment<Vec3>, offset: Vec3, axes: Axes) -> Transform {
    let offset = if axes == Axes::Own { outer.rotation * own.rotation * offset } else { offset };
    let offset = Transform { position: Vec3::ZERO, ..outer }.inverse_transform_point(offset);
    let [before, now] = done.map(|done| first + offset * done);
    Transform { position: now + (own.position - before), ..own }
}

fn turn_by(Moment { own, outer, first, done }: Moment<Quat>, degrees: Vec3, axes: Axes) -> Transform {
    let turned = |from: Quat, by: Quat| match axes {
        Axes::Own => (from * by).normalize(),
        Axes::World => (outer.rotation.conjugate() * by * outer.rotation * from).normalize(),
    };
    let [before, now] = done.map(|done| from_angles(degrees * done));
    let rotation = match axes {
        _ if own.rotation == turned(first, before) => turned(first, now),
        Axes::Own => turned(own.rotation, before.conjugate() * now),
        Axes::World => turned(own.rotation, now * before.conjugate()),
    };
    Transform { rotation, ..own }
}

fn scale_by(Moment { own, first, done, .. }: Moment<Vec3>, factor: Vec3) -> Transform {
    let [before, now] = done.map(|done| blend(Vec3::ONE, factor, done));
    let is_untouched = own.scale.cmpeq(first * before) | before.cmpeq(Vec3::ZERO);
    Transform { scale: Vec3::select(is_untouched, first * now, own.scale * now / before), ..own }
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Places", call;
        /// Moves an entity by some metres over some time, and waits until it has. Two at once add up.
        #[also = "translate slide shift add_actor_world_offset tween"]
        #[example = "move_by(self, vec3(0, 3, 0), seconds: 2)"]
        Lasting move_by(entity: Entity, offset: Vec3; seconds: f32 = 1.0, easing: Easing = Easing::Smooth, axes: Axes = Axes::World) {
            tween(call, (entity, seconds, easing, Pivot::MIDDLE), |own| own.position, |moment| move_by(moment, offset, axes))?
        }
        /// Moves an entity to a point of the world over some time, and waits until it has. What arrives there is its
        /// `pivot`, a point of its own space.
        #[also = "slide glide move_component_to tween"]
        Lasting move_to(entity: Entity, position: Vec3; seconds: f32 = 1.0, easing: Easing = Easing::Smooth, pivot: Vec3 = Vec3::ZERO) {
            tween(call, (entity, seconds, easing, Pivot::MIDDLE), |own| own.position, |Moment { own, outer, first, done }| {
                let to = outer.inverse_transform_point(position) - own.rotation * (own.scale * pivot);
                Transform { position: blend(first, to, done[1]), ..own }
            })?
        }
        /// Turns an entity by some degrees over some time, and waits until it has. 360 is a whole turn, and two at once add
        /// up. It turns about its `pivot`, a point of its own space, or else `around` another entity.
        #[also = "rotate swing orbit add_actor_local_rotation tween"]
        #[example = "turn_by(self, yaw: 90, pivot: vec3(-0.5, 0, 0))"]
        Lasting turn_by(entity: Entity; yaw: f32 = 0.0, pitch: f32 = 0.0, roll: f32 = 0.0, seconds: f32 = 1.0,
            easing: Easing = Easing::Smooth, pivot: Vec3 = Vec3::ZERO, around: Optional<Entity>, axes: Axes = Axes::Own)
        {
            let pivot = Pivot { point: pivot, around };
            tween(call, (entity, seconds, easing, pivot), |own| own.rotation, |moment| turn_by(moment, Vec3::new(pitch, yaw, roll), axes))?
        }
        /// Turns an entity the shortest way to a rotation in the world over some time, and waits until it has. It turns
        /// about its `pivot`, a point of its own space, or else `around` another entity.
        #[also = "rotate_to tween"]
        #[example = "turn_to(self, rotation(yaw: 180))"]
        Lasting turn_to(entity: Entity, rotation: Quat; seconds: f32 = 1.0, easing: Easing = Easing::Smooth, pivot: Vec3 = Vec3::ZERO, around: Optional<Entity>) {
            let pivot = Pivot { point: pivot, around };
            tween(call, (entity, seconds, easing, pivot), |own| own.rotation, |Moment { own, outer, first, done }| {
                let to = outer.rotation.conjugate() * rotation;
                Transform { rotation: if done[1] == 1.0 { to } else { first.slerp(to, done[1]).normalize() }, ..own }
            })?
        }
    }
    macro_rules! scalings {
        ($($ty:ty),+) => {$(
            nodes! { library, "Places", call;
                /// Multiplies an entity's scale over some time, and waits until it has. It grows from its `pivot`, a point of its
                /// own space, or else from the entity that it is `around`.
                #[also = "grow shrink resize tween"]
                #[example = "scale_by(self, 2, pivot: vec3(0, -0.5, 0))"]
                Lasting scale_by(entity: Entity, factor: $ty; seconds: f32 = 1.0, easing: Easing = Easing::Smooth, pivot: Vec3 = Vec3::ZERO, around: Optional<Entity>) {
                    let pivot = Pivot { point: pivot, around };
                    tween(call, (entity, seconds, easing, pivot), |own| own.scale, |moment| scale_by(moment, Vec3::ONE * factor))?
                }
                /// Changes an entity's scale over some time, and waits until it has. 1 is as it was made. It grows from its
                /// `pivot`, a point of its own space, or else from the entity that it is `around`.
                #[also = "grow shrink resize set_actor_scale tween"]
                Lasting scale_to(entity: Entity, scale: $ty; seconds: f32 = 1.0, easing: Easing = Easing::Smooth, pivot: Vec3 = Vec3::ZERO, around: Optional<Entity>) {
                    let pivot = Pivot { point: pivot, around };
                    tween(call, (entity, seconds, easing, pivot), |own| own.scale, |Moment { own, first, done, .. }| {
                        Transform { scale: blend(first, Vec3::ONE * scale, done[1]), ..own }
                    })?
                }
            }
        )+};
    }
    scalings!(f32, Vec3);
}
