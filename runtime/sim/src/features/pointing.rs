//! What is under the pointer: hovering over entities, and clicking them.

use wirework_ecs::{Entity, Type, Value, Vec3};
use wirework_graph::{Environment, EventId, Machine, Optional, Recipient, nodes};
use wirework_physics::{BodyView, Filter, Hit};

use super::bodies::{self, Body, entity_of};
use super::camera::{Camera, CameraKind};
use super::hierarchy::upwards;
use super::players::meant;
use crate::engine::{Engine, add_news};
use crate::stage::Stage;

/// How far the pointer reaches, in metres.
const REACH: f32 = 1000.0;

#[derive(Clone)]
pub(crate) struct PointerEvents {
    entered: EventId,
    left: EventId,
    clicked: EventId,
}

impl PointerEvents {
    pub(crate) fn declare(environment: &mut Environment) -> PointerEvents {
        let outputs = [("what", Type::Entity), ("player", Type::Int), ("point", Type::Vec3)];
        environment.add_event_synonyms("pointer_entered", "hover mouse_entered mouse_over");
        environment.add_event_synonyms("pointer_left", "unhover mouse_exited");
        let mut add = |name, what: &str, count| {
            add_news(
                environment,
                name,
                &format!("{what} It, those above it and the level hear this."),
                &outputs[..count],
            )
        };
        PointerEvents {
            entered: add("pointer_entered", "The pointer has come over an entity with a body.", 2),
            left: add("pointer_left", "The pointer has left an entity with a body.", 2),
            clicked: add("clicked", "An entity with a body has been clicked or tapped.", 3),
        }
    }
}

impl Stage {
    /// A trigger counts only if its graphs care, and the body that the player looks out of does not.
    fn pointed_at(&self, player: u8, machine: &Machine) -> Option<Hit> {
        let (input, events) = (&self.play.seat(player).input, &self.game.wires.pointer);
        let head = Camera::active(&self.world, player).filter(|it| it.1.kind == CameraKind::FirstPerson);
        let accepts = |body: BodyView<'_>| {
            let entity = entity_of(body.user());
            let cares =
                || [events.entered, events.clicked].into_iter().any(|event| machine.listens(entity, event));
            head.is_none_or(|(camera, it)| it.follow != entity && self.world.parent(camera) != Some(entity))
                && (self.world.get::<Body>(entity).is_none_or(|it| !it.trigger) || cares())
        };
        let filter = Filter { triggers: true, ..Filter::only(&accepts) };
        (!input.is_on_screen)
            .then(|| self.bodies.physics.cast_ray(input.aim_from, input.aim_direction, REACH, filter))?
    }

    fn tell_pointed(
        &self,
        event: EventId,
        what: Entity,
        player: u8,
        point: Option<Vec3>,
        machine: &mut Machine,
    ) {
        if self.world.contains(what) {
            let values =
                [Value::Entity(what), Value::Int(player.into())].into_iter().chain(point.map(Value::Vec3));
            machine.post(event, Recipient::Entities(upwards(&self.world, what).collect()), values.collect());
        }
    }
}

/// Queues `pointer_left` and `pointer_entered`. No ray is cast for a game that has no use for them.
pub(crate) fn hover(stage: &mut Stage, machine: &mut Machine) {
    let PointerEvents { entered, left, .. } = stage.game.wires.pointer;
    if machine.pace() == 0.0 || [entered, left].into_iter().all(|event| machine.listeners(event).is_empty()) {
        return;
    }
    for player in stage.play.players() {
        let now = stage.pointed_at(player, machine).map_or(Entity::NONE, |hit| entity_of(hit.user));
        let before = std::mem::replace(&mut stage.play.seats[usize::from(player) - 1].pointed, now);
        if before != now {
            stage.tell_pointed(left, before, player, None, machine);
            stage.tell_pointed(entered, now, player, None, machine);
        }
    }
}

pub(crate) fn click(player: u8, stage: &Stage, machine: &mut Machine) {
    if let Some(hit) = stage.pointed_at(player, machine) {
        stage.tell_pointed(
            stage.game.wires.pointer.clicked,
            entity_of(hit.user),
            player,
            Some(hit.point),
            machine,
        );
    }
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Queries", call;
        /// The body under a player's pointer, and the point on it. There is none while the pointer is on a screen.
        #[also = "get_hit_result_under_cursor mouse_pick hovered mouse_position"]
        Pure pointed_at(; player: Optional<i32>) => (hit: bool, entity: Entity, point: Vec3, normal: Vec3) {
            bodies::sync(call.host);
            let hit = call.host.pointed_at(meant(call, player)?, call.machine);
            hit.map_or((false, Entity::NONE, Vec3::ZERO, Vec3::Y), |hit| (true, entity_of(hit.user), hit.point, hit.normal))
        }
    }
}
