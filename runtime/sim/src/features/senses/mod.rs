//! Seeing and hearing: the component, its events and its nodes.

mod component;
mod drawing;
mod hearing;
mod sight;
mod watching;

use wirework_ecs::{Entity, Reflect, Type, Value, Vec3};
use wirework_graph::{Environment, EventId, Optional, Recipient, Refusal, nodes};

use self::component::Mind;
pub(crate) use self::component::Minds;
pub use self::component::Senses;
pub(crate) use self::hearing::{Din, NoiseKind};
pub(crate) use self::watching::watch;
use super::bodies;
use crate::engine::{Engine, add_news};
use crate::stage::Stage;

/// What a line of sight counts as, in steps.
const COST: usize = 20;

#[derive(Clone)]
pub(crate) struct SenseEvents {
    saw: EventId,
    lost_sight: EventId,
    forgot: EventId,
    heard: EventId,
}

impl SenseEvents {
    pub(crate) fn declare(environment: &mut Environment) -> SenseEvents {
        environment.add_choices(NoiseKind::ty());
        environment.add_event_synonyms("saw", "see seen spotted noticed perception on_see_pawn");
        environment.add_event_synonyms("heard", "hear noise sound on_hear_noise");
        let of_someone = [("watcher", Type::Entity), ("who", Type::Entity)];
        let of_noise =
            [of_someone[0].clone(), ("at", Type::Vec3), ("kind", NoiseKind::ty()), ("by", Type::Entity)];
        let mut add = |name, what: &str, outputs: &[(&str, Type)]| {
            add_news(
                environment,
                name,
                &format!("An entity with Senses {what}. It and the level hear this."),
                outputs,
            )
        };
        SenseEvents {
            saw: add("saw", "has noticed someone that it looks for", &of_someone),
            lost_sight: add("lost_sight", "no longer sees them", &of_someone),
            forgot: add(
                "forgot",
                "has neither seen nor heard anything for as long as its `memory`",
                &of_someone,
            ),
            heard: add(
                "heard",
                "has heard something. `at` is the place to look, and `by` is who made it, or none",
                &of_noise,
            ),
        }
    }
}

impl Stage {
    fn senses(&self, watcher: Entity) -> Result<(&Senses, Mind), Refusal> {
        let senses = self.world.get::<Senses>(watcher).ok_or_else(|| self.lacks(watcher, "Senses"))?;
        Ok((senses, self.play.minds.of(watcher)))
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Senses>();
    let library = &mut engine.nodes;
    nodes! { library, "Senses", call;
        /// What an entity with Senses knows: whether it `sees` someone, or `remembers` anything; `who`; where it last saw or heard them, at what
        /// `distance`, and how many `seconds` ago; and its `awareness`, which climbs from 0 to 1 as it notices someone.
        #[also = "last_known_position last_seen memory blackboard target suspicion detection"]
        #[example = "sensed(self).at"]
        Pure sensed(watcher: Entity) => (sees: bool, remembers: bool, who: Entity, at: Vec3, distance: f32, seconds: f32, awareness: f32) {
            let Mind { who, sees, at, age, awareness, .. } = call.host.senses(watcher)?.1;
            let is_there = call.host.world.contains(who);
            let here = call.host.placement(watcher)?.position;
            let at = if age.is_some() { at } else { here };
            (sees && is_there, age.is_some(), if is_there { who } else { Entity::NONE }, at, at.distance(here), age.unwrap_or(0.0), awareness)
        }
        /// Whether an entity is in the view of one with Senses just now, whether or not that looks for it or has noticed it.
        #[also = "in_sight is_visible_to line_of_sight"]
        #[example = "can_see(self, find_player())"]
        Pure can_see(watcher: Entity, other: Entity) -> bool {
            call.spend(COST)?;
            bodies::sync(call.host);
            let (stage, (senses, mind)) = (&*call.host, call.host.senses(watcher)?);
            let both = stage.watcher(watcher, senses).zip(stage.quarry(other));
            both.is_some_and(|(watcher, mut it)| stage.glimpse(&watcher, &mut it, mind.sees && mind.who == other).is_some())
        }
        /// Whether nothing that blocks sight is between one entity's eyes and another's middle. Neither needs Senses.
        #[also = "line_of_sight_to is_exposed clear_shot"]
        #[example = "has_line_of_sight(self, find_player())"]
        Pure has_line_of_sight(from: Entity, to: Entity) -> bool {
            call.spend(COST)?;
            bodies::sync(call.host);
            call.host.is_open_between([call.host.frame_of(from)?.eyes, call.host.frame_of(to)?.middle()], [from, to])
        }
        /// How well lit an entity is to Senses, from 0 to 1, by the time of day and by lamps.
        #[also = "light_level visibility is_in_shadow darkness light_gem"]
        Pure light_on(entity: Entity) -> f32 {
            call.spend(5 * COST)?;
            bodies::sync(call.host);
            call.host.light_at(call.host.frame_of(entity)?.middle(), entity)
        }
        /// Makes a noise that Senses hear within some metres, and half as far for each wall between. It plays no sound. Those who hear it
        /// are told of the place that it is `about`, or else of where it was. It is made `by` this graph's entity, unless another is given.
        #[also = "report_noise_event distract alert call alarm shout"]
        #[example = "make_noise(position_of(self), range: 20)"]
        Step make_noise(at: Vec3; range: f32 = 15.0, kind: NoiseKind = NoiseKind::Noise, about: Optional<Vec3>, by: Optional<Entity>) {
            call.host.settle();
            let din = Din { from: at, range, kind, by: by.0.unwrap_or(call.owner()), about: about.0.unwrap_or(at) };
            let listeners = call.host.make_noise(din, call.machine);
            call.spend(COST * listeners)?;
        }
        /// Has an entity with Senses know of a place, and of `who` is there, as if it had heard them. What it has in sight comes first.
        #[also = "tell set_last_known_position investigate"]
        Step remember(watcher: Entity, at: Vec3; who: Optional<Entity>) {
            let mut mind = call.host.senses(watcher)?.1;
            mind.note(who.0.unwrap_or_default(), at);
            call.host.play.minds.set(mind);
        }
        /// Has an entity with Senses know nothing. It loses sight of whoever it sees, and notices them afresh if they are still in view.
        #[also = "clear_memory reset_perception calm_down"]
        Step forget(watcher: Entity) {
            if let Mind { sees: true, who, .. } = call.host.senses(watcher)?.1 {
                let values = [watcher, who].map(Value::Entity).into();
                call.machine.post(call.host.game.wires.senses.lost_sight, Recipient::Entity(watcher), values);
            }
            call.host.play.minds.set(Mind { watcher, ..Mind::default() });
        }
    }
}
