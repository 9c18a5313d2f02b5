//! Builds a level or a prefab once while it is read, to report now what would go wrong in play. What a user passes
//! through on the way to a shape or a joint, one field at a time, is only a warning, so that the editor goes on showing it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use wirework_ecs::{ComponentId, Entity, Reflect, Transform, Value, Vec3, World};
use wirework_physics as physics;

use super::document::Document;
use super::graphs::Graphs;
use super::misfits::{misfit, shapeless};
use super::models::unknown_name;
use crate::features::bodies::{Bodies, Body, Collider, Motion};
use crate::features::characters::Character;
use crate::features::hiding::Hidden;
use crate::features::hierarchy::{MAX_DEPTH, upwards};
use crate::features::joints::{Joint, Motor};
use crate::features::land::{Building, Lands, Levelling, Scatter, Terrain, Water};
use crate::features::looks::{Looks, Material, Particles, Sky};
use crate::features::models::{Model, ModelPart, Models, Shown};
use crate::features::names::Name;
use crate::features::screens::{Screen, Widget};
use crate::features::shapes::Shape;
use crate::features::spawning::{Blueprint, MAX_ENTITIES};
use crate::features::vehicles::Vehicle;

/// Where a part of a blueprint comes from.
#[derive(Clone)]
pub(super) struct Origin {
    /// The key of the entity that it is, or that placed it.
    pub span: Range<usize>,
    /// Whether it is from a prefab, whose own file has had the warnings.
    pub placed: bool,
    /// Whether it is as an earlier reading left it, which has tried it.
    pub kept: bool,
}

pub(super) struct Trial<'a> {
    pub document: &'a Document<'a>,
    pub graphs: &'a Graphs,
    pub models: &'a Arc<Models>,
    pub looks: &'a Looks,
    pub blueprint: &'a Blueprint,
    /// By part.
    pub origins: &'a [Origin],
    pub is_level: bool,
}

impl Trial<'_> {
    /// Makes an entity of each part that may be somewhere new, and of its parents. The rest get none.
    fn build(&self, world: &mut World) -> Vec<Entity> {
        let parts = &self.blueprint.parts;
        let parents = |index: usize| std::iter::successors(Some(index), |&child| parts[child].parent);
        let registry = world.registry();
        let tried = [
            Some(ComponentId::TRANSFORM),
            registry.id::<Name>(),
            registry.id::<Shape>(),
            registry.id::<Model>(),
            registry.id::<ModelPart>(),
            registry.id::<Body>(),
            registry.id::<Collider>(),
            registry.id::<Character>(),
            registry.id::<Vehicle>(),
            registry.id::<Material>(),
            registry.id::<Sky>(),
            registry.id::<Particles>(),
            registry.id::<Terrain>(),
            registry.id::<Levelling>(),
            registry.id::<Building>(),
            registry.id::<Water>(),
            registry.id::<Scatter>(),
        ];
        let mut entities = vec![Entity::NONE; parts.len()];
        // A vehicle is judged by all its wheels together, and everything by the ground that it is on.
        let vehicle = registry.id::<Vehicle>();
        let has_ground =
            registry.id::<Terrain>().is_some_and(|id| parts.iter().any(|it| it.components.contains_key(&id)));
        let is_new = |part: usize| {
            has_ground
                || !self.origins[part].kept
                || vehicle.is_some_and(|id| parts[part].components.contains_key(&id))
        };
        let moved = (0..parts.len()).filter(|&index| parents(index).any(is_new));
        for index in moved.flat_map(parents) {
            if entities[index] == Entity::NONE {
                entities[index] = world.spawn((Transform::IDENTITY,));
                for (&id, values) in
                    parts[index].components.iter().filter(|(id, _)| tried.contains(&Some(**id)))
                {
                    world.insert_values(entities[index], id, values).expect("it was read with this registry");
                }
            }
        }
        for (part, &entity) in parts.iter().zip(&entities).filter(|(_, entity)| **entity != Entity::NONE) {
            world.set_parent(entity, part.parent.map(|parent| entities[parent])).expect("there is no circle");
        }
        entities
    }

    /// `holder` gives the part whose body a part belongs to.
    fn check_joint(
        &self,
        world: &mut World,
        (id, values): (ComponentId, &[Value]),
        index: usize,
        holder: &dyn Fn(usize) -> Option<usize>,
    ) -> Option<()> {
        let (probe, Origin { span, placed, .. }) =
            (world.spawn((Transform::IDENTITY,)), self.origins[index].clone());
        world.insert_values(probe, id, values).expect("it was read with this registry");
        let (joint, own) = (world.get::<Joint>(probe)?, holder(index));
        let is_derived = self.blueprint.parts[index].formulas.keys().any(|(component, _)| *component == id);
        let body = world.registry().id::<Body>()?;
        let is_fixed = |part: usize| {
            self.blueprint.parts[part]
                .components
                .get(&body)
                .is_some_and(|it| it[0] != Motion::Dynamic.to_value())
        };
        let (message, help) = match () {
            _ if own.is_some() && joint.to != Entity::NONE && holder(joint.to.index() as usize) == own => (
                "this joint holds a body to itself",
                "make its `to` another body, or leave that out to hold it to the world",
            ),
            _ if is_derived => return None,
            _ if joint.limited && joint.min > joint.max => {
                ("this joint's `min` is above its `max`", "swap the two")
            }
            _ if joint.axis == Vec3::ZERO => {
                ("this joint's `axis` has no direction", "give it one, such as [0, 1, 0]")
            }
            _ if !joint.limited && (joint.min, joint.max) != (Joint::default().min, Joint::default().max) => {
                ("this joint's `min` and `max` have no effect", "turn `limited` on, or reset them")
            }
            _ if joint.motor != Motor::Off && !joint.can_have(joint.motor) => {
                ("a joint of this kind cannot have that `motor`", "turn it off")
            }
            _ if !placed
                && own.is_some_and(is_fixed)
                && (joint.to == Entity::NONE || holder(joint.to.index() as usize).is_none_or(is_fixed)) =>
            {
                (
                    "this joint does nothing, as it holds no dynamic body",
                    "make the Body's `motion` dynamic, unless a graph will",
                )
            }
            _ if own.is_none() && !placed => (
                "this joint holds nothing, as neither its entity nor any above it has a `Body`",
                "give it one: `Body = {}`",
            ),
            _ => return None,
        };
        self.document.warn(span, message, help);
        Some(())
    }

    pub(super) fn run(&self, mut world: World) -> Option<()> {
        let Trial { document, blueprint, origins, .. } = *self;
        let parents =
            |index: usize| std::iter::successors(Some(index), |&child| blueprint.parts[child].parent);
        if let Some(index) =
            (0..origins.len()).find(|&index| parents(index).nth(origins.len().min(MAX_DEPTH)).is_some())
        {
            let message =
                format!("this entity's parents go round in a circle, or are more than {MAX_DEPTH} deep");
            return document.error(origins[index].span.clone(), message, "remove one `parent`");
        }
        if origins.len() > MAX_ENTITIES {
            return document.error(
                0..0,
                format!("this is more than {MAX_ENTITIES} entities"),
                "use fewer entities",
            );
        }
        let mut bodies =
            Bodies::with(&mut world, Vec3::ZERO, Default::default(), self.models.clone(), Default::default());
        let (entities, body) = (self.build(&mut world), world.registry().id::<Body>()?);
        let refused: BTreeMap<Entity, _> =
            bodies.sync(&mut world).into_iter().map(|(entity, _, error)| (entity, error)).collect();
        let (collider, joint) = (world.registry().id::<Collider>()?, world.registry().id::<Joint>()?);
        let solid = [Some(body), world.registry().id::<Character>(), world.registry().id::<Vehicle>()];
        let (model, model_part) = (world.registry().id::<Model>()?, world.registry().id::<ModelPart>()?);
        let (screen, widget) = (world.registry().id::<Screen>()?, world.registry().id::<Widget>()?);
        let plots = Lands { world: &world, models: self.models, looks: self.looks }.plots();
        let hidden = world.registry().id::<Hidden>()?;
        let holder = |index: usize| {
            parents(index).find(|&above| {
                solid.iter().flatten().any(|id| blueprint.parts[above].components.contains_key(id))
            })
        };
        let has = |index: &usize, component| blueprint.parts[*index].components.contains_key(&component);
        let with_colliders: BTreeSet<usize> =
            (0..origins.len()).filter(|index| has(index, collider)).filter_map(holder).collect();
        for (index, ((entity, part), Origin { span, placed, .. })) in
            entities.into_iter().zip(&blueprint.parts).zip(origins).enumerate()
        {
            let span = span.clone();
            if let Some(values) = part.components.get(&joint) {
                self.check_joint(&mut world, (joint, values), index, &holder);
            }
            let building = upwards(&world, entity)
                .find(|&it| it != entity && Shown::is_on(&world, it))
                .and_then(|it| world.get::<Building>(it));
            if let Some((message, help)) =
                unknown_name(world.registry(), self.models, (blueprint, index), building)
            {
                document.warn(span.clone(), message, help);
            }
            if let Some((message, help)) = super::looks::misfit(&world, self.looks, entity) {
                document.warn(span.clone(), message, help);
            }
            if self.is_level && has(&index, widget) && parents(index).all(|above| !has(&above, screen)) {
                let help = "make its `parent` an entity that has a `Screen`";
                document.warn(span.clone(), "this Widget is on no screen, so it is never shown", help);
            }
            let lands = Lands { world: &world, models: self.models, looks: self.looks };
            if let Some((message, help)) = lands.fault(entity) {
                document.warn(span.clone(), message, help);
            } else if world
                .get::<Body>(entity)
                .is_some_and(|it| it.motion == Motion::Dynamic && it.gravity_scale > 0.0)
                && parents(index).all(|above| !has(&above, hidden))
                && let Some(metres) = lands.burial(entity, &plots)
            {
                let message =
                    format!("this entity starts {metres:.1} m under the terrain, so it may fall for ever");
                document.warn(span.clone(), message, format!("add {metres:.1} to the Y of its position"));
            }
            let is_land = Lands::is_on(&world, entity) || world.get::<Building>(entity).is_some();
            let is_modelled = has(&index, model) || has(&index, model_part) || is_land;
            match (world.get::<Body>(entity), refused.get(&entity)) {
                _ if let Some(fault) =
                    world.get::<Shape>(entity).and_then(|shape| shape.sculpture()?.fault()) =>
                {
                    document.warn(
                        span,
                        format!("this entity's Shape cannot be made: {fault}"),
                        "check its points, faces and heights",
                    );
                }
                (Some(_), _)
                    if world.get::<Shape>(entity).is_none()
                        && !is_modelled
                        && !with_colliders.contains(&index) =>
                {
                    let (message, help) = shapeless(&world, entity);
                    document.warn(span, message, help);
                }
                (_, Some(physics::Error::Unfit(_)))
                    if world
                        .get::<Model>(entity)
                        .and_then(|it| self.models.get(&it.file))
                        .is_some_and(|it| !it.model().splats.is_empty()) =>
                {
                    document.warn(
                        span,
                        "splats are not solid",
                        "put the Body on a child that has a Collider, or an unseen Model",
                    );
                }
                (_, Some(error @ physics::Error::Unfit(_))) => {
                    document.warn(
                        span,
                        format!("this entity will not be solid: {error}"),
                        "change its Body's motion, or what it collides as",
                    );
                }
                (_, Some(error)) => {
                    document.error::<()>(
                        span,
                        format!("this entity cannot be a body: {error}"),
                        "check its size, scale, position and density",
                    );
                }
                _ if *placed => {}
                (Some(body), _)
                    if let Some((message, help)) = misfit(&world, (&bodies, self.models), entity, body) =>
                {
                    document.warn(span, message, help)
                }
                (Some(Body { trigger: true, motion: Motion::Dynamic, gravity_scale, .. }), _)
                    if *gravity_scale != 0.0 =>
                {
                    let help = "give its Body `motion = \"static\"`, or `\"kinematic\"` if a graph moves it";
                    document.warn(span, "this trigger is dynamic, so it will fall through everything", help);
                }
                _ if !(has(&index, model_part)
                    || is_land
                    || holder(index) == Some(index)
                    || has(&index, collider) && holder(index).is_some())
                    && part.graphs.iter().all(|graph| !self.graphs.builders.contains(&graph.program))
                    && let Some(graph) =
                        part.graphs.iter().find(|graph| self.graphs.awaits_contact(graph.program)) =>
                {
                    let message = format!(
                        "`{}` listens for contacts, but this entity has no `Body`",
                        self.graphs.names[graph.program]
                    );
                    document.warn(
                        span,
                        message,
                        "give it one, such as `Body = { motion = \"static\", trigger = true }`",
                    );
                }
                _ => {}
            }
        }
        Some(())
    }
}
