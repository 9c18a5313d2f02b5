//! Characters: their component, their events and their nodes.

mod character;
mod figure;

use wirework_ecs::{Entity, Type, Value, Vec3};
use wirework_graph::{Environment, EventId, Machine, Optional, Recipient, Refusal, nodes};
use wirework_physics::{BodyId, CharacterView, MAX_SPEED, Stride};

pub use self::character::Character;
pub(crate) use self::figure::Figure;
pub use self::figure::Wobble;
use super::bodies::{self, entity_of};
use super::vehicles::Vehicle;
use crate::engine::{Engine, add_news};
use crate::stage::Stage;

#[derive(Clone)]
pub(crate) struct CharacterEvents {
    jumped: EventId,
    landed: EventId,
}

impl CharacterEvents {
    pub(crate) fn declare(environment: &mut Environment) -> CharacterEvents {
        let jumped = "A character has jumped. `extra` counts its jumps in the air, and is 0 from the ground. It and the level hear this.";
        let landed = "A character has come down on the `ground`, at a `speed` in metres a second. It and the level hear this.";
        let who = ("who", Type::Entity);
        CharacterEvents {
            jumped: add_news(environment, "jumped", jumped, &[who.clone(), ("extra", Type::Int)]),
            landed: add_news(
                environment,
                "landed",
                landed,
                &[who, ("ground", Type::Entity), ("speed", Type::Float)],
            ),
        }
    }
}

/// Moves each figure on by a step of the physics, and queues what its character did in it.
pub(super) fn after_step(stage: &mut Stage, machine: &mut Machine, dt: f32) {
    let (events, mut movers) = (&stage.game.wires.characters, std::mem::take(&mut stage.bodies.movers));
    for (&entity, figure) in &mut movers {
        let Some((character, view)) = stage.world.get::<Character>(entity).zip(stage.character_view(entity))
        else {
            continue;
        };
        figure.follow(character, stage.world.get::<Wobble>(entity), &view, dt);
        let mut tell = |event: EventId, values: &[Value]| {
            machine.post(event, Recipient::Entity(entity), [&[Value::Entity(entity)], values].concat());
        };
        if let Some(extra) = view.jumped {
            tell(events.jumped, &[Value::Int(extra as i32)]);
        }
        if let Some((speed, ground)) = view.landed.zip(view.ground) {
            tell(events.landed, &[Value::Entity(entity_of(ground.user)), Value::Float(speed)]);
        }
    }
    stage.bodies.movers = movers;
}

impl Stage {
    pub(crate) fn character_view(&self, entity: Entity) -> Option<CharacterView> {
        self.bodies.physics.character(self.bodies.id(entity)?)
    }

    /// An entity's character, or `None` while it is hidden or its Body is not dynamic.
    fn character(&mut self, entity: Entity) -> Result<Option<(BodyId, CharacterView)>, Refusal> {
        self.world.get::<Character>(entity).ok_or_else(|| self.lacks(entity, "Character"))?;
        bodies::sync(self);
        Ok(self.bodies.id(entity).zip(self.character_view(entity)))
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Character>();
    engine.register::<Wobble>();
    let library = &mut engine.nodes;
    nodes! { library, "Characters", call;
        /// Has a character walk in a direction for this tick; call it every tick to go on. A direction shorter than 1 is a
        /// slower walk. It turns to face the way that it goes, or else `facing`; with a `facing` of zero it does not turn.
        #[also = "move run add_movement_input move_character locomotion"]
        #[example = "walk(self, vec3(0, 0, -1))"]
        Step walk(character: Entity, direction: Vec3; sprint: bool = false, facing: Optional<Vec3>) {
            if let Some(((id, view), own)) = call.host.character(character)?.zip(call.host.world.get::<Character>(character)) {
                let pace = if view.heights[1] < view.heights[0] { own.crouch_speed } else if sprint { own.sprint } else { 1.0 };
                let velocity = direction.with_y(0.0).clamp_length_max(1.0) * (own.speed * pace).min(MAX_SPEED);
                call.host.bodies.physics.walk(id, Stride { velocity, facing: facing.0.unwrap_or(direction) })?;
            }
        }
        /// Has a character jump, if it is on the ground, has only just left it, is about to land, or has an extra jump left.
        #[also = "leap hop double_jump"]
        Step jump(character: Entity) {
            if let Some((id, _)) = call.host.character(character)? {
                call.host.bodies.physics.jump(id)?;
            }
        }
        /// Makes the jump that a character is rising in a lower one, as when the button is let go.
        #[also = "stop_jumping short_hop variable_jump"]
        Step end_jump(character: Entity) {
            if let Some((id, _)) = call.host.character(character)? {
                call.host.bodies.physics.end_jump(id)?;
            }
        }
        /// Throws a character at a velocity in metres a second, and takes its control away for some `seconds`. With 0 seconds it
        /// is a spring or a launch pad.
        #[also = "launch_character stun bounce launch stagger"]
        #[example = "knock_back(self, vec3(0, 5, 6))"]
        Step knock_back(character: Entity, velocity: Vec3; seconds: f32 = 0.4) {
            if let Some((id, _)) = call.host.character(character)? {
                call.host.bodies.physics.knock_back(id, velocity, seconds)?;
            }
        }
        /// Whether a character stands on something, or a vehicle has a wheel on it.
        #[also = "is_on_floor is_grounded grounded is_falling"]
        Pure is_on_ground(entity: Entity) -> bool {
            match call.host.world.get::<Vehicle>(entity) {
                Some(_) => call.host.vehicle(entity)?.is_some_and(|(_, view)| view.wheels_down > 0),
                None => call.host.character(entity)?.is_some_and(|(_, view)| view.ground.is_some()),
            }
        }
        /// What a character stands on, or none; the normal of that surface; and its own velocity over it.
        #[also = "get_floor_normal floor movement_base platform"]
        Pure footing(character: Entity) => (ground: Entity, normal: Vec3, velocity: Vec3) {
            let view = call.host.character(character)?.map(|(_, view)| view);
            let (ground, normal) = view.and_then(|it| it.ground).map_or((Entity::NONE, Vec3::Y), |it| (entity_of(it.user), it.normal));
            (ground, normal, view.map_or(Vec3::ZERO, |it| it.own_velocity))
        }
        /// Whether a character is down: because its `crouching` is on, or because it has no room to stand.
        #[also = "is_crouching duck"]
        Pure is_crouched(character: Entity) -> bool {
            call.host.character(character)?.is_some_and(|(_, view)| view.heights[1] < view.heights[0])
        }
    }
}
