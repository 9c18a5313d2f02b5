//! What graphs hear of bodies that meet, stay together and part.

use wirework_ecs::{Entity, Reflect, Type, Value, Vec3, reflect_enum};
use wirework_graph::{Environment, EventId, Machine, Recipient};
use wirework_physics::ContactKind;

use super::entity_of;
use super::saved::Meeting;
use crate::engine::add_event;
use crate::stage::Stage;

reflect_enum! {
    /// Where on a body something has hit it.
    pub enum BodySide {
        /// From above, however the body is turned.
        Top = "top",
        /// From below, likewise.
        Bottom = "bottom",
        /// On its own -Z.
        Front = "front",
        /// On its own +Z.
        Back = "back",
        /// On its own -X.
        Left = "left",
        /// On its own +X.
        Right = "right",
    }
}

impl BodySide {
    /// `normal` points into the body; `local` is that in its own space.
    pub(crate) fn of(normal: Vec3, local: Vec3) -> BodySide {
        match (normal.y * normal.y > 0.5, local.z.abs() >= local.x.abs()) {
            (true, _) => [BodySide::Top, BodySide::Bottom][usize::from(normal.y > 0.0)],
            (false, true) => [BodySide::Back, BodySide::Front][usize::from(local.z > 0.0)],
            (false, false) => [BodySide::Right, BodySide::Left][usize::from(local.x > 0.0)],
        }
    }
}

/// The events that both entities of a contact get. Each is that of a solid pair, and that of a trigger.
#[derive(Clone)]
pub(crate) struct ContactEvents {
    began: [EventId; 2],
    stayed: [EventId; 2],
    ended: [EventId; 2],
}

impl ContactEvents {
    pub(crate) fn all(&self) -> [EventId; 6] {
        [self.began[0], self.began[1], self.stayed[0], self.stayed[1], self.ended[0], self.ended[1]]
    }

    pub(crate) fn declare(environment: &mut Environment) -> ContactEvents {
        let [other, part, other_part] = ["other", "part", "other_part"].map(|name| (name, Type::Entity));
        let at =
            [("point", Type::Vec3), ("normal", Type::Vec3), ("speed", Type::Float), ("side", BodySide::ty())];
        let hit: Vec<_> = [other.clone()].into_iter().chain(at).chain([part.clone(), other_part]).collect();
        let mut add =
            |name, description, outputs: &[(&str, Type)]| add_event(environment, name, description, outputs);
        let (alone, with_part) = ([other.clone()], [other, part]);
        ContactEvents {
            began: [
                add(
                    "hit",
                    "This body began to touch another. `normal` points out of the other, and `speed` is how fast they met. `side` is where on \
                     this one, and `part` is the child whose Collider it was, or else this entity.",
                    &hit,
                ),
                add(
                    "trigger_enter",
                    "A body entered this trigger, or this body entered a trigger. `part` is as in `hit`.",
                    &with_part,
                ),
            ],
            stayed: [
                add("hit_stay", "In each tick, for each body that this one is touching.", &alone),
                add(
                    "trigger_stay",
                    "In each tick, for each body that is in this trigger, or each trigger that this body is in.",
                    &alone,
                ),
            ],
            ended: [
                add(
                    "separate",
                    "This body no longer touches another, which may have been destroyed.",
                    &with_part,
                ),
                add(
                    "trigger_exit",
                    "A body left this trigger or was destroyed in it, or this body left a trigger.",
                    &with_part,
                ),
            ],
        }
    }
}

/// Queues the events of the last step's contacts, in the order of their pairs, for each body and for its part. After a
/// load, what touched before and still does is no news, and what no longer does has parted.
pub(super) fn post_changes(stage: &mut Stage, machine: &mut Machine) {
    let (events, mut remembered) = (&stage.game.wires.contacts, std::mem::take(&mut stage.bodies.remembered));
    for contact in stage.bodies.physics.events() {
        if !remembered.is_empty() && remembered.remove(&Meeting::new(contact.users, contact.trigger)) {
            continue;
        }
        let event = if contact.kind == ContactKind::Began { events.began } else { events.ended }
            [usize::from(contact.trigger)];
        let (bodies, parts) = (contact.users.map(entity_of), contact.parts.map(entity_of));
        for (own, other, normal) in [(0, 1, -contact.normal), (1, 0, contact.normal)] {
            for hearer in
                [bodies[own]].into_iter().chain(Some(parts[own]).filter(|&part| part != bodies[own]))
            {
                if !machine.listens(hearer, event) {
                    continue;
                }
                let mut values = vec![Value::Entity(bodies[other])];
                if event == events.began[0] {
                    let turn = stage.world.world_transform(bodies[own]).unwrap_or_default().rotation;
                    let side = BodySide::of(normal, turn.conjugate() * normal).to_value();
                    values.extend([
                        Value::Vec3(contact.point),
                        Value::Vec3(normal),
                        Value::Float(contact.speed),
                        side,
                    ]);
                    values.extend([parts[own], parts[other]].map(Value::Entity));
                } else {
                    values.push(Value::Entity(parts[own]));
                }
                machine.post(event, Recipient::Entity(hearer), values);
            }
        }
    }
    for Meeting([first, second], is_trigger) in remembered {
        for (own, other) in [(first, second), (second, first)] {
            machine.post(
                events.ended[usize::from(is_trigger)],
                Recipient::Entity(own),
                vec![Value::Entity(other), Value::Entity(own)],
            );
        }
    }
}

/// Queues an event for each thing that a listening body touches. The rest cost nothing.
pub(super) fn post_stays(stage: &Stage, machine: &mut Machine) {
    let bodies = &stage.bodies;
    let is_trigger = |entity: Entity| {
        bodies.id(entity).and_then(|id| bodies.physics.body(id)).is_some_and(|it| it.is_trigger())
    };
    for (event, of_triggers) in stage.game.wires.contacts.stayed.into_iter().zip([false, true]) {
        for own in machine.listeners(event) {
            let touched =
                bodies.id(own).into_iter().flat_map(|id| bodies.physics.touching(id)).map(entity_of);
            let mut others: Vec<Entity> =
                touched.filter(|&other| (is_trigger(own) || is_trigger(other)) == of_triggers).collect();
            others.sort_unstable();
            others
                .into_iter()
                .for_each(|other| machine.post(event, Recipient::Entity(own), vec![Value::Entity(other)]));
        }
    }
}
