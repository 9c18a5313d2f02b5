//! Giving entities components and graphs in play, and taking them away.

use wirework_ecs::{ComponentId, Entity, List, Text, Value};
use wirework_graph::{InstanceId, Machine, Refusal, VariableKind, nodes};

use super::asset;
use crate::engine::Engine;
use crate::game::Game;
use crate::stage::Stage;

asset! {
    /// A component, built in or the game's own.
    ComponentName = "component"
}

asset! {
    /// A graph, as other graphs call it.
    GraphName = "graph"
}

impl Game {
    /// Those of some named values that are parameters of a program, each by its place among its variables.
    pub(super) fn arguments(
        &self,
        program: usize,
        values: &[(Text, Value)],
    ) -> impl Iterator<Item = (usize, Value)> {
        let variables = self.linked.programs()[program].variables();
        values.iter().filter_map(move |(name, value)| {
            let place = variables
                .iter()
                .position(|it| it.kind == VariableKind::Parameter && it.name == *name && it.ty.admits(value));
            Some((place?, value.clone()))
        })
    }
}

impl Stage {
    pub(super) fn program_of(&self, graph: &GraphName) -> Result<usize, Refusal> {
        let graphs = self.game.names.environment.graphs();
        let found = graphs.iter().position(|it| it.name == graph.0 && !it.name.is_empty());
        found.ok_or_else(|| Refusal("no graph has been chosen".to_owned()))
    }

    fn component(&self, name: &ComponentName) -> Result<ComponentId, Refusal> {
        self.world.registry().find(&name.0).ok_or_else(|| Refusal("no component has been chosen".to_owned()))
    }
}

fn instances(machine: &Machine, entity: Entity, program: usize) -> impl Iterator<Item = InstanceId> {
    let own = machine.instances_on(entity).filter(move |&(on, _)| on == program && entity != Entity::NONE);
    own.map(|(_, instance)| instance)
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Entities", call;
        /// Gives an entity a component, whose fields are further inputs. Those that are left out have their defaults, or
        /// if it has the component already, stay as they are.
        #[also = "insert attach"]
        #[example = "add_component(self, \"Label\", text: \"Hello\")"]
        #[parameters = "component"]
        Step add_component(entity: Entity, component: ComponentName) {
            call.host.check_alive(entity)?;
            let (id, given, world) = (call.host.component(&component)?, call.parameters()?, &mut call.host.world);
            let values: Vec<Value> = world.registry().fields(id).map(|(field, info)| {
                let given = given.iter().find(|(name, _)| *name == info.name).map(|(_, value)| value.clone());
                given.or_else(|| world.field(entity, field).ok()).unwrap_or_else(|| info.default.clone())
            }).collect();
            world.insert_values(entity, id, &values)?;
        }
        /// Every entity that has a component.
        #[also = "get_all_actors_of_class find_objects_of_type query"]
        #[example = "log(all_with(\"Vehicle\"))"]
        Pure all_with(component: ComponentName) -> List<Entity> {
            call.spend(call.host.world.len())?;
            let (id, world) = (call.host.component(&component)?, &call.host.world);
            let mut all: Vec<Entity> = world.query::<Entity>().filter(|&entity| world.has(entity, id)).collect();
            all.sort_unstable();
            all.into_iter().collect()
        }
        /// Takes a component from an entity, if it has it.
        #[also = "destroy_component"]
        Step remove_component(entity: Entity, component: ComponentName) {
            call.host.check_alive(entity)?;
            let id = call.host.component(&component)?;
            if id == ComponentId::TRANSFORM {
                return Err(Refusal("every entity has a `Transform`; to take one out of the way, `hide` it".to_owned()));
            }
            call.host.world.remove_id(entity, id);
        }
        /// Whether an entity has a component.
        #[also = "get_component get_component_by_class"]
        #[reads = ""]
        Pure has_component(entity: Entity, component: ComponentName) -> bool {
            call.host.world.has(entity, call.host.component(&component)?)
        }
        /// Runs a graph on an entity, beside those that it has. Its parameters are further inputs. It starts after the
        /// steps that are already queued.
        #[also = "add_behaviour add_behavior set_script attach"]
        #[example = "add_graph(self, \"rotator\", spin: vec3(0, 180, 0))"]
        #[parameters = "graph"]
        Step add_graph(entity: Entity, graph: GraphName) {
            call.host.check_alive(entity)?;
            let program = call.host.program_of(&graph)?;
            let given: Vec<_> = call.host.game.arguments(program, &call.parameters()?).collect();
            call.machine.attach(program, entity, &given)?;
        }
        /// Ends a graph on an entity, with all that it waits for, once what is already queued has run.
        #[also = "remove_behaviour remove_behavior remove_script detach"]
        Step remove_graph(entity: Entity, graph: GraphName) {
            call.host.check_alive(entity)?;
            let ended: Vec<_> = instances(call.machine, entity, call.host.program_of(&graph)?).collect();
            ended.into_iter().try_for_each(|instance| call.machine.detach(instance))?;
        }
        /// Whether an entity has a graph.
        #[also = "has_behaviour has_behavior has_script cast is_class"]
        #[example = "if has_graph(self, \"health\") {\n  log(self.health.points)\n}"]
        #[reads = ""]
        Pure has_graph(entity: Entity, graph: GraphName) -> bool {
            instances(call.machine, entity, call.host.program_of(&graph)?).next().is_some()
        }
    }
}
