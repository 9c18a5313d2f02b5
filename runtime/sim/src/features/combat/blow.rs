//! One hit: whom an attack can hurt, and what the victim is told.

use wirework_ecs::{Entity, Reflect, Text, Type, Value, Vec3, reflect_enum};
use wirework_graph::{Call, Environment, EventId, Optional, Recipient, Refusal};

use super::aiming::AimBy;
use crate::engine::add_news;
use crate::features::bodies::BodySide;
use crate::features::hierarchy::upwards;
use crate::features::names::{GroupName, Groups};
use crate::stage::Stage;

reflect_enum! {
    /// How something is attacked.
    pub enum AttackKind {
        /// A shot that hits at once.
        Shot = "shot",
        /// Something that flies there.
        Projectile = "projectile",
        /// A blow at arm's length.
        Melee = "melee",
        /// An explosion.
        Blast = "blast",
    }
}

pub(crate) fn declare_struck(environment: &mut Environment) -> EventId {
    [AttackKind::ty(), AimBy::ty(), BodySide::ty()].into_iter().for_each(|it| environment.add_choices(it));
    environment.add_event_synonyms("struck", "shot attacked point_damage take_damage");
    let description = "An attack has hit an entity: `by` whom, with what `weapon`, `from` where, and at which `point` and `side`. Its `health` takes the \
        `amount`. It and the level hear this.";
    let [who, by] = ["who", "by"].map(|name| (name, Type::Entity));
    let [from, point] = ["from", "point"].map(|name| (name, Type::Vec3));
    let outputs = [
        who,
        by,
        ("weapon", Type::Text),
        ("kind", AttackKind::ty()),
        ("amount", Type::Int),
        from,
        point,
        ("side", BodySide::ty()),
    ];
    add_news(environment, "struck", description, &outputs)
}

/// What all the hits of one attack share.
pub(super) struct Attack {
    pub by: Entity,
    pub weapon: Text,
    pub kind: AttackKind,
    pub from: Vec3,
    pub hurts: Optional<GroupName>,
    pub only: Entity,
}

/// What one body takes.
#[derive(Clone, Copy)]
pub(super) struct Blow {
    pub body: Entity,
    pub point: Vec3,
    pub amount: i32,
    /// In kilogram metres a second.
    pub push: Vec3,
}

impl Stage {
    /// Whose a body is: a ragdoll's limb is its person's.
    pub(super) fn victim(&self, body: Entity) -> Entity {
        self.owner_of_limb(body).unwrap_or(body)
    }

    /// Whether a body is an attacker's own, or that of what carries it.
    pub(super) fn is_own(&self, attacker: Entity, body: Entity) -> bool {
        upwards(&self.world, body).any(|it| it == attacker)
            || upwards(&self.world, attacker).any(|it| it == body)
    }
}

impl Attack {
    pub(super) fn can_hurt(&self, stage: &Stage, body: Entity) -> bool {
        let victim = stage.victim(body);
        let is_in = |group: &GroupName| {
            group.0.is_empty() || stage.world.get::<Groups>(victim).is_some_and(|it| it.has(group))
        };
        [Entity::NONE, victim].contains(&self.only) && self.hurts.0.as_ref().is_none_or(is_in)
    }

    /// Pushes each body, and tells each victim once, of all that it has taken. Returns the victims, in order.
    pub(super) fn land(&self, call: &mut Call<'_, Stage>, blows: &[Blow]) -> Result<Vec<Entity>, Refusal> {
        let (stage, mut struck) = (&mut *call.host, Vec::<Blow>::new());
        for &blow in blows {
            if let Some(id) = stage.bodies.id(blow.body).filter(|_| blow.push != Vec3::ZERO) {
                stage.bodies.physics.apply_impulse(id, blow.push, Some(blow.point))?;
            }
            let body = stage.victim(blow.body);
            match struck.iter_mut().find(|it| it.body == body) {
                Some(earlier) if body == blow.body => {
                    earlier.amount = earlier.amount.saturating_add(blow.amount)
                }
                Some(_) => {}
                None => struck.push(Blow { body, ..blow }),
            }
        }
        for &Blow { body, point, amount, .. } in &struck {
            let (inwards, turn) =
                ((point - self.from).normalize_or(Vec3::NEG_Y), stage.placement(body)?.rotation);
            let values = vec![
                Value::Entity(body),
                Value::Entity(self.by),
                self.weapon.to_value(),
                self.kind.to_value(),
                Value::Int(amount),
                Value::Vec3(self.from),
                Value::Vec3(point),
                BodySide::of(inwards, turn.conjugate() * inwards).to_value(),
            ];
            call.machine.post(stage.game.wires.struck, Recipient::Entity(body), values);
        }
        call.spend(blows.len() * (20 + struck.len()))?;
        Ok(struck.iter().map(|it| it.body).collect())
    }
}
