//! All of a world's archetypes, and the ways between them.

use std::any::TypeId;
use std::collections::BTreeMap;

use crate::archetype::Archetype;
use crate::bundle::{Bundle, Plan};
use crate::{ComponentId, Registry};

/// The archetype with no components.
pub(crate) const EMPTY: u32 = 0;

/// Archetypes in the order in which they were first needed, which is the order of iteration. None is removed.
pub(crate) struct Archetypes {
    pub(crate) list: Vec<Archetype>,
    by_components: BTreeMap<Vec<ComponentId>, u32>,
}

impl Archetypes {
    pub(crate) fn new(registry: &Registry) -> Self {
        let mut archetypes = Self { list: Vec::new(), by_components: BTreeMap::new() };
        archetypes.with(registry, Vec::new());
        archetypes
    }

    pub(crate) fn duplicate(&self, registry: &Registry) -> Self {
        let list = self.list.iter().map(|archetype| archetype.duplicate(registry)).collect();
        Self { list, by_components: self.by_components.clone() }
    }

    /// Finds or makes the archetype of these components, which may be in any order and may repeat.
    pub(crate) fn with(&mut self, registry: &Registry, mut components: Vec<ComponentId>) -> u32 {
        components.sort_unstable_by_key(|&component| &registry.info(component).name);
        components.dedup();
        *self.by_components.entry(components).or_insert_with_key(|components| {
            self.list.push(Archetype::new(registry, components));
            (self.list.len() - 1) as u32
        })
    }

    /// The archetype that `source` becomes on gaining `component` if it lacks it, or losing it if it has it.
    #[inline]
    pub(crate) fn neighbour(&mut self, registry: &Registry, source: u32, component: ComponentId) -> u32 {
        match self.list[source as usize].neighbour(component) {
            Some(known) => known,
            None => self.find_neighbour(registry, source, component),
        }
    }

    #[cold]
    fn find_neighbour(&mut self, registry: &Registry, source: u32, component: ComponentId) -> u32 {
        let archetype = &self.list[source as usize];
        let mut components: Vec<_> = archetype.components().filter(|&other| other != component).collect();
        if !archetype.has(component) {
            components.push(component);
        }
        let target = self.with(registry, components);
        self.list[source as usize].set_neighbour(component, target);
        target
    }

    /// What inserting a `B` does to an entity in `source`.
    #[inline(always)]
    pub(crate) fn plan<B: Bundle>(&mut self, registry: &Registry, source: u32) -> Plan {
        match self.list[source as usize].plans.get(TypeId::of::<B>()) {
            Some(&known) => known,
            None => self.make_plan(registry, source, TypeId::of::<B>(), B::components),
        }
    }

    #[cold]
    fn make_plan(
        &mut self,
        registry: &Registry,
        source: u32,
        bundle: TypeId,
        components: fn(&Registry) -> Vec<ComponentId>,
    ) -> Plan {
        let added = components(registry);
        let all = self.list[source as usize].components().chain(added.iter().copied()).collect();
        let target = self.with(registry, all);
        let plan = Plan::new(&added, &self.list[source as usize], &self.list[target as usize], target);
        self.list[source as usize].plans.insert(bundle, plan);
        plan
    }
}
