//! Animation. A tick moves on what is `playing` on each model: its `gait`, the `takes` that graphs have started, where
//! it is `reaching` with its feet and its head, and its `ragdoll`. A pose is a pure function of that, so the tick works
//! one out only where play reads a bone, and presentation works out the rest, between ticks.

mod component;
mod gait;
mod limbs;
mod nodes;
mod playing;
mod posing;
mod ragdoll;
mod reaching;
mod sockets;
mod takes;

use wirework_ecs::{Entity, Type};
use wirework_graph::{Environment, EventId, Machine};

pub use self::component::{Animator, Limp, Socket};
pub(crate) use self::limbs::LimbShapes;
pub(crate) use self::nodes::CLIP_NODES;
pub(crate) use self::playing::Animations;
pub use self::posing::Poser;
use super::models::Shown;
use crate::engine::{Engine, add_news};
use crate::simulation::DT;
use crate::stage::Stage;

#[derive(Clone)]
pub(crate) struct ClipEvents {
    mark: EventId,
    ended: EventId,
}

impl ClipEvents {
    pub(crate) fn declare(environment: &mut Environment) -> ClipEvents {
        environment.add_event_synonyms("clip_mark", "notify animation_event footstep");
        environment.add_event_synonyms("clip_ended", "animation_finished montage_ended");
        let (who, clip) = (("who", Type::Entity), ("clip", Type::Text));
        let mark = "A clip has come to a marked moment, such as `step` or `hit`. Its model's entity and the level hear this.";
        let ended =
            "A clip that does not loop has played to its end. Its model's entity and the level hear this.";
        ClipEvents {
            mark: add_news(
                environment,
                "clip_mark",
                mark,
                &[who.clone(), clip.clone(), ("mark", Type::Text)],
            ),
            ended: add_news(environment, "clip_ended", ended, &[who, clip]),
        }
    }
}

/// Moves every animation on by this tick, and with root motion, its entity.
pub(crate) fn advance(stage: &mut Stage, machine: &mut Machine) {
    ragdoll::follow_limpness(stage);
    let (game, dt) = (stage.game.clone(), DT * machine.pace());
    let mut animations = std::mem::take(&mut stage.play.animations);
    for (entity, _) in stage.world.query::<(Entity, &Animator)>() {
        animations.playing.entry(entity).or_default();
    }
    let mut carried = Vec::new();
    animations.playing.retain(|&entity, playing| {
        let Some(shown) = Shown::of(&stage.world, &game.names.models, entity) else {
            return playing.ragdoll.is_some();
        };
        let Some(animator) = stage.world.get::<Animator>(entity) else { return playing.ragdoll.is_some() };
        carried.extend(playing.advance(stage, (&shown, animator), machine, dt).map(|by| (entity, by)));
        true
    });
    stage.play.animations = animations;
    carried.into_iter().for_each(|(entity, by)| stage.carry(entity, by, dt));
}

/// After the physics: ragdolls lead their entities, feet find the ground, and sockets go to their bones.
pub(crate) fn settle(stage: &mut Stage, machine: &mut Machine) {
    if !stage.play.animations.playing.is_empty() {
        ragdoll::lead_owners(stage);
        reaching::probe(stage, DT * machine.pace());
    }
    sockets::place_all(stage);
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Animator>();
    engine.register::<Socket>();
    engine.register::<Limp>();
    nodes::install(&mut engine.nodes);
}
