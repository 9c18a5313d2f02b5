//! Random calls, made to a world and to the model alike.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use wirework_ecs::*;

use crate::fixture::*;
use crate::model::Model;

#[derive(Clone, Copy, Debug)]
enum Kind {
    Spawn,
    SpawnCrowd,
    Despawn,
    Insert,
    Remove,
    InsertValues,
    RemoveId,
    GetMut,
    QueryMut,
    SetField,
    SetBits,
    SetParent,
    Commands,
    TakeRemoved,
    Mark,
    Restore,
    Clone,
}

/// A call, with numbers from which it takes the arguments that it needs.
#[derive(Clone, Copy, Debug)]
struct Call {
    kind: Kind,
    entities: [Index; 2],
    component: Index,
    field: Index,
    seed: u8,
}

fn calls() -> impl Strategy<Value = Vec<Call>> {
    use Kind::*;
    let often =
        [Spawn, Despawn, Insert, Remove, InsertValues, RemoveId, GetMut, SetField, SetBits, SetParent, Mark];
    let seldom = [SpawnCrowd, QueryMut, Commands, TakeRemoved, Restore, Clone];
    let kind = prop::sample::select([&often[..], &often, &often, &[SetParent; 4], &seldom].concat());
    let call = (kind, any::<([Index; 2], Index, Index, u8)>()).prop_map(
        |(kind, (entities, component, field, seed))| Call { kind, entities, component, field, seed },
    );
    prop::collection::vec(call, 0..150)
}

/// A world, the model, and what it takes to compare them.
struct Trial {
    world: World,
    model: Model,
    mark: Stamp,
    /// Every text is this one, so that its count shows a leak or a double drop.
    text: Arc<str>,
    /// Whether to go on, when told to, with a restored or cloned world.
    copies: bool,
}

impl Trial {
    fn new(copies: bool) -> Self {
        let mut world = world();
        registry().iter().for_each(|(component, _)| world.watch_removals(component));
        Self { world, model: Model::default(), mark: Stamp::default(), text: "counted".into(), copies }
    }

    fn value(&self, ty: &Type, seed: u8) -> Value {
        let number = f32::from(seed);
        match ty {
            Type::Bool => Value::Bool(seed % 2 == 1),
            Type::Int => Value::Int(-i32::from(seed)),
            Type::Float => Value::Float(number),
            Type::Vec2 => Value::Vec2(Vec2::new(number, 2.0)),
            Type::Vec3 => Value::Vec3(Vec3::new(number, 2.0, 3.0)),
            Type::Rotation => Value::Rotation(Quat::from_rotation_y(number)),
            Type::Color => Value::Color(Color { r: 0.1, g: 0.2, b: 0.3, a: number }),
            Type::Text | Type::Asset(_) => Value::Text(self.text.clone().into()),
            Type::Entity => Value::Entity(Entity::new(seed.into(), 7)),
            Type::Enum(ty) => Value::Enum(u32::from(seed) % ty.variants.len() as u32),
            Type::List(item) => Value::List(Arc::new((0..seed % 3).map(|n| self.value(item, n)).collect())),
            Type::Map(types) => {
                Value::map((0..seed % 3).map(|n| (self.value(&types[0], n), self.value(&types[1], n))))
            }
            Type::Record(ty) => {
                Value::Record(Arc::new(ty.fields.iter().map(|(_, ty)| self.value(ty, seed)).collect()))
            }
        }
    }

    /// Mostly a recent entity, so that calls meet even in a crowd. It may be dead.
    fn entity(&self, index: Index, seed: u8) -> Entity {
        let handles = &self.model.handles;
        let among =
            if seed.is_multiple_of(3) { handles } else { &handles[handles.len().saturating_sub(8)..] };
        if among.is_empty() { Entity::NONE } else { *index.get(among) }
    }

    /// A bundle, noted in the model as inserted.
    fn bundle(&mut self, entity: Entity, seed: u8) -> (Label, Transform) {
        let (label, transform) = (label(self.text.clone()), Transform::at(Vec3::splat(seed.into())));
        self.model.insert(entity, id(&self.world, "Label"), label_values(&label));
        let values =
            vec![transform.position.to_value(), transform.rotation.to_value(), transform.scale.to_value()];
        self.model.insert(entity, ComponentId::TRANSFORM, values);
        (label, transform)
    }

    fn spawn(&mut self, seed: u8) {
        let expected = self.model.spawn();
        let spawned = match seed % 3 {
            0 => self.world.spawn(()),
            1 => {
                self.model.insert(expected, id(&self.world, "Health"), vec![Value::Int(seed.into())]);
                self.model.insert(expected, id(&self.world, "Frozen"), vec![]);
                self.world.spawn((health(seed.into()), Frozen {}))
            }
            _ => {
                let bundle = self.bundle(expected, seed);
                self.world.spawn(bundle)
            }
        };
        assert_eq!(spawned, expected);
    }

    fn commands(&mut self, [first, second]: [Entity; 2], seed: u8) {
        let mut commands = Commands::new();
        let spawned = self.model.spawn();
        commands.spawn(self.bundle(spawned, seed));
        commands.remove::<Transform>(first);
        self.model.remove(first, ComponentId::TRANSFORM);
        commands.despawn(second);
        self.model.despawn(second);
        commands.insert(first, self.bundle(first, seed));
        self.world.apply(&mut commands);
    }

    fn write_field(&mut self, call: Call, entity: Entity, component: ComponentId) {
        let registry = self.world.registry().clone();
        let fields: Vec<_> = registry.fields(component).collect();
        if fields.is_empty() {
            return;
        }
        let index = call.field.index(fields.len());
        let (field, value) = (fields[index].0, self.value(&fields[index].1.ty, call.seed));
        let result = match (call.kind, value.to_bits()) {
            (Kind::SetBits, Some(bits)) => self.world.set_field_bits(entity, field, bits),
            _ => self.world.set_field(entity, field, &value),
        };
        assert_eq!(result, self.model.set(entity, component, index, value));
    }

    fn make(&mut self, call: Call) {
        let (seed, registry) = (call.seed, self.world.registry().clone());
        let [entity, other] = call.entities.map(|index| self.entity(index, seed));
        let (component, info) = registry.iter().nth(call.component.index(registry.iter().len())).unwrap();
        let [health_id, label_id] = ["Health", "Label"].map(|name| id(&self.world, name));
        match call.kind {
            Kind::Spawn => self.spawn(seed),
            // Enough to span blocks of stamps, and to make columns grow.
            Kind::SpawnCrowd => (0..70).for_each(|_| self.spawn(seed)),
            Kind::Despawn => assert_eq!(self.world.despawn(entity), self.model.despawn(entity)),
            Kind::Insert => {
                let bundle = self.bundle(entity, seed);
                assert_eq!(self.world.insert(entity, bundle), self.model.alive.contains_key(&entity));
            }
            Kind::Remove => {
                let removed = self.world.remove::<Label>(entity);
                assert_eq!(removed.as_ref().map(label_values), self.model.remove(entity, label_id));
            }
            Kind::InsertValues => {
                let values: Vec<_> = info.fields.iter().map(|field| self.value(&field.ty, seed)).collect();
                let inserted = self.world.insert_values(entity, component, &values).is_ok();
                assert_eq!(inserted, self.model.insert(entity, component, values));
            }
            Kind::RemoveId => {
                assert_eq!(
                    self.world.remove_id(entity, component),
                    self.model.remove(entity, component).is_some()
                );
            }
            Kind::GetMut => {
                let written = self.world.get_mut::<Label>(entity).map(|label| label.mood = Mood::Angry);
                assert_eq!(written, self.model.set(entity, label_id, 2, Mood::Angry.to_value()).ok());
            }
            Kind::QueryMut => {
                self.world
                    .query_mut::<Option<&mut Health>>()
                    .flatten()
                    .for_each(|health| health.points = seed.into());
                for entity in self.model.with(health_id) {
                    self.model.insert(entity, health_id, vec![Value::Int(seed.into())]);
                }
            }
            Kind::SetField | Kind::SetBits => self.write_field(call, entity, component),
            Kind::SetParent => {
                let parent = (seed % 5 != 0).then_some(other);
                assert_eq!(self.world.set_parent(entity, parent), self.model.set_parent(entity, parent));
            }
            Kind::Commands => self.commands([entity, other], seed),
            Kind::TakeRemoved => self.check_removed(component),
            Kind::Mark => {
                self.check_changes();
                self.mark = self.world.stamp();
                self.model.written.clear();
                self.model.moved.clear();
            }
            Kind::Restore if self.copies => {
                (self.world, self.mark) = (restored(&self.world), Stamp::default())
            }
            Kind::Clone if self.copies => self.world = self.world.clone(),
            Kind::Restore | Kind::Clone => {}
        }
    }

    fn check_removed(&mut self, component: ComponentId) {
        assert_eq!(
            self.world.take_removed(component),
            self.model.removed.remove(&component).unwrap_or_default()
        );
    }

    fn check_changed<T: Component>(&self) {
        let component = self.world.registry().id::<T>().unwrap();
        let changed: BTreeSet<_> = self.world.changed::<T>(self.mark).map(|(entity, _)| entity).collect();
        for entity in self.model.with(component) {
            let written = self.model.written.contains(&(entity, component)) || self.mark == Stamp::default();
            assert!(!written || changed.contains(&entity), "a write to {} of {entity} was missed", T::NAME);
        }
    }

    fn check_changes(&self) {
        self.check_changed::<Transform>();
        self.check_changed::<Label>();
        self.check_changed::<Health>();
        self.check_changed::<Frozen>();
        let mut moved = vec![Entity::NONE];
        self.world.moved(self.mark, &mut moved);
        assert!(moved.is_sorted_by(|a, b| a.index() < b.index()));
        let placed = self.model.with(ComponentId::TRANSFORM);
        assert!(moved.iter().all(|entity| placed.contains(entity)));
        for entity in placed.iter().filter(|entity| self.model.moved.contains(entity)) {
            assert!(moved.contains(entity), "the move of {entity} was missed");
        }
        let (health, mut healthy) = (self.world.registry().id::<Health>().unwrap(), Vec::new());
        self.world.moved_with(health, self.mark, &mut healthy);
        moved.retain(|&entity| self.world.has(entity, health));
        assert_eq!(healthy, moved);
    }

    fn check_entity(&self, entity: Entity) {
        let (world, record) = (&self.world, self.model.alive.get(&entity));
        assert_eq!(world.contains(entity), record.is_some());
        assert_eq!(world.parent(entity), record.and_then(|record| record.parent));
        assert_eq!(world.children(entity), record.map_or(&[][..], |record| &record.children));
        assert_eq!(world.components(entity).count(), record.map_or(0, |record| record.components.len()));
        for (component, _) in world.registry().iter() {
            let values = self.model.values(entity, component);
            assert_eq!(world.has(entity, component), values.is_ok());
            for (index, (field, _)) in world.registry().fields(component).enumerate() {
                let value = values.map(|values| values[index].clone());
                let bits = value.clone().and_then(|value| value.to_bits().ok_or(AccessError::WrongType));
                assert_eq!((world.field(entity, field), world.field_bits(entity, field)), (value, bits));
            }
        }
        let label = self.model.values(entity, id(world, "Label")).ok();
        assert_eq!(world.get::<Label>(entity).map(label_values).as_ref(), label);
    }

    fn check(&self) {
        assert_eq!(self.world.len(), self.model.alive.len());
        self.model.handles.iter().for_each(|&entity| self.check_entity(entity));
        for (component, _) in self.world.registry().iter() {
            let mut found: Vec<_> = self.world.entities_with(component).collect();
            found.sort();
            assert_eq!(found, self.model.with(component));
        }
        let query = self.world.query::<(Entity, &Label, Without<Frozen>)>();
        let mut found: Vec<_> = query.map(|(entity, label, ())| (entity, label_values(label))).collect();
        found.sort_by_key(|&(entity, _)| entity);
        let [label, frozen] = ["Label", "Frozen"].map(|name| id(&self.world, name));
        let thawed = self.model.alive.iter().filter(|(_, record)| !record.components.contains_key(&frozen));
        let expected =
            thawed.filter_map(|(&entity, record)| Some((entity, record.components.get(&label)?.clone())));
        assert_eq!(found, expected.collect::<Vec<_>>());
        self.check_changes();
    }
}

fn label_values(label: &Label) -> Vec<Value> {
    vec![label.shown.to_value(), label.text.to_value(), label.mood.to_value(), label.sounds.to_value()]
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 256,
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(1),
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_world_matches_the_model_and_leaks_nothing(calls in calls()) {
        let mut trial = Trial::new(true);
        for some in calls.chunks(10) {
            some.iter().for_each(|&call| trial.make(call));
            trial.check();
        }
        registry().iter().for_each(|(component, _)| trial.check_removed(component));
        let text = trial.text.clone();
        drop(trial);
        prop_assert_eq!(Arc::strong_count(&text), 1);
    }

    #[test]
    fn restoring_or_cloning_changes_nothing_that_follows(calls in calls()) {
        let [mut plain, mut copied] = [false, true].map(Trial::new);
        for call in calls {
            plain.make(call);
            copied.make(call);
        }
        prop_assert!(plain.world.query::<Entity>().eq(copied.world.query::<Entity>()));
        prop_assert_eq!(plain.world.snapshot(), copied.world.snapshot());
        prop_assert_eq!(plain.world.hash(), copied.world.hash());
    }
}
