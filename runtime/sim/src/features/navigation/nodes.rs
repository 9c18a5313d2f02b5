//! The nodes that send a character somewhere, and wait.

use glam::Vec3Swizzles;
use wirework_ecs::{Entity, Vec3};
use wirework_graph::{Call, Library, Optional, Refusal, nodes};
use wirework_physics::Stride;

use super::trip::{Errand, Progress};
use crate::features::bodies;
use crate::features::characters::Character;
use crate::stage::Stage;

/// A point of the world, or an entity wherever it is.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Point(Vec3),
    Entity(Entity),
}

impl Target {
    /// Where it stands, the entity or none, and its radius. One that is destroyed while a node waits is nowhere.
    fn place(self, call: &mut Call<'_, Stage>) -> Result<Option<(Vec3, Entity, f32)>, Refusal> {
        match self {
            Target::Point(point) => Ok(Some((point, Entity::NONE, 0.0))),
            Target::Entity(entity) => {
                let frame =
                    if call.is_first() { Some(call.host.frame_of(entity)?) } else { call.host.frame(entity) };
                Ok(frame.map(|it| (it.feet, entity, it.radius)))
            }
        }
    }
}

/// Whether a node's character is still there to walk. As the node begins, it must be.
fn is_there(call: &mut Call<'_, Stage>, walker: Entity) -> Result<bool, Refusal> {
    let is_there = call.host.world.get::<Character>(walker).is_some();
    if call.is_first() {
        bodies::sync(call.host);
        return if is_there { Ok(true) } else { Err(call.host.lacks(walker, "Character")) };
    }
    Ok(is_there)
}

/// Asks for one more tick of walking. `None` if the walker or its target is gone.
fn travel(
    call: &mut Call<'_, Stage>,
    (walker, to): (Entity, Target),
    (within, pace, facing): (f32, f32, Entity),
) -> Result<Option<Progress>, Refusal> {
    let (true, Some((goal, sought, radius))) = (is_there(call, walker)?, to.place(call)?) else {
        return Ok(None);
    };
    // Between two solids, it is the gap that counts.
    let radii = if radius > 0.0 { radius + call.host.frame(walker).map_or(0.0, |it| it.radius) } else { 0.0 };
    let (errand, is_new) = (
        Errand { goal, sought, within: within.max(0.05) + radii, pace: pace.max(0.0), facing },
        call.is_first(),
    );
    Ok(Some(call.host.play.trips.ask(walker, errand, is_new)))
}

fn walk_to(
    call: &mut Call<'_, Stage>,
    who: (Entity, Target),
    how: (f32, f32, Entity),
) -> Result<bool, Refusal> {
    let progress = travel(call, who, how)?;
    if progress == Some(Progress::Going) {
        call.go_on()?;
    }
    Ok(progress == Some(Progress::Arrived))
}

fn flee(
    call: &mut Call<'_, Stage>,
    (walker, from): (Entity, Target),
    distance: f32,
    pace: f32,
) -> Result<bool, Refusal> {
    /// It thinks again after so many ticks, if what it flees from has come nearer to its refuge than it is.
    const TICKS: u64 = 20;
    let (true, Some((threat, ..))) = (is_there(call, walker)?, from.place(call)?) else { return Ok(true) };
    let here = call.host.frame_of(walker)?.feet;
    if here.distance(threat) >= distance {
        return Ok(true);
    }
    let is_thinking = (call.machine.now() + u64::from(walker.index())).is_multiple_of(TICKS);
    let trip =
        call.host.play.trips.of(walker).filter(|it| !call.is_first() && it.progress == Progress::Going);
    let kept =
        trip.map(|it| it.errand.goal).filter(|it| !is_thinking || it.distance(threat) > it.distance(here));
    let Some(goal) = kept.or_else(|| call.host.refuge(walker, threat, distance)) else { return Ok(false) };
    let errand =
        Errand { goal, sought: Entity::NONE, within: 0.5, pace: pace.max(0.0), facing: Entity::NONE };
    call.host.play.trips.ask(walker, errand, kept.is_none());
    call.go_on().map(|()| false)
}

fn turn_to_face(call: &mut Call<'_, Stage>, walker: Entity, to: Target) -> Result<(), Refusal> {
    /// The cosine of an angle that is near enough; and the seconds after which one that cannot turn is left.
    const FACING: f32 = 0.997;
    const LONGEST: f32 = 5.0;
    let (true, Some((point, ..))) = (is_there(call, walker)?, to.place(call)?) else { return Ok(()) };
    let (own, id) = (call.host.placement(walker)?, call.host.bodies.id(walker));
    let (facing, ahead) = (point - own.position, own.rotation * Vec3::NEG_Z);
    let is_turned = facing.xz().try_normalize().is_none_or(|it| it.dot(ahead.xz()) > FACING);
    if let Some(id) = id.filter(|&id| !is_turned && call.host.bodies.physics.character(id).is_some()) {
        call.host.bodies.physics.walk(id, Stride { velocity: Vec3::ZERO, facing })?;
        call.progress(LONGEST)?;
    }
    Ok(())
}

pub(super) fn install(library: &mut Library<Stage>) {
    macro_rules! to_each {
        ($($ty:ty => $target:expr;)+) => {$(
            nodes! { library, "Finding the way", call;
                /// Has a character find its way to a point or an entity, and waits until it is `within` some metres of that, or can get no
                /// nearer. `pace` is a factor on its speed. It faces the way that it goes, or else the entity that it is `facing`.
                #[also = "go_to move_to ai_move_to navigate pathfind set_destination chase run_to"]
                #[example = "walk_to(self, vec3(4, 0, -6))"]
                Lasting walk_to(character: Entity, to: $ty; within: f32 = 0.3, pace: f32 = 1.0, facing: Optional<Entity>) => (arrived: bool) {
                    (walk_to(call, (character, $target(to)), (within, pace, facing.0.unwrap_or_default()))?,)
                }
                /// Has a character run from a point or an entity, and waits until it is at some `distance` from that, or is cornered.
                #[also = "run_away escape retreat evade"]
                #[example = "flee(self, find_player())"]
                Lasting flee(character: Entity, from: $ty; distance: f32 = 12.0, pace: f32 = 1.0) => (escaped: bool) {
                    (flee(call, (character, $target(from)), distance, pace)?,)
                }
                /// Has a character turn, at its `turn_speed`, and waits until it faces a point or an entity.
                #[also = "look_at rotate_to_face focus"]
                #[example = "turn_to_face(self, find_player())"]
                Lasting turn_to_face(character: Entity, to: $ty) { turn_to_face(call, character, $target(to))? }
            }
        )+};
    }
    to_each! {
        Vec3 => Target::Point;
        Entity => Target::Entity;
    }
    nodes! { library, "Finding the way", call;
        /// Has a character go after an entity, and stay at some `distance` from it. It waits for as long as that exists, so put it in a
        /// state or a `race`.
        #[also = "chase pursue escort pet companion"]
        #[example = "follow(self, find_player())"]
        Lasting follow(character: Entity, leader: Entity; distance: f32 = 1.5, pace: f32 = 1.0) {
            if travel(call, (character, Target::Entity(leader)), (distance, pace, Entity::NONE))?.is_some() {
                call.go_on()?;
            }
        }
    }
}
