//! Components of every form, and a world that holds them.

use std::sync::Arc;

use wirework_ecs::*;

reflect_enum! {
    /// How it feels.
    pub(crate) enum Mood {
        Calm = "calm",
        Wary = "wary",
        Angry = "angry",
    }
}

component! {
    /// Hit points,
    /// over two lines.
    ///
    /// And a second paragraph.
    pub(crate) struct Health {
        /// What is left.
        points: i32 = 3 => range(0.0, 10.0).keyed_by("nothing"),
    }
}

component! {
    /// It has padding, and counted references.
    pub(crate) struct Label {
        shown: bool = true,
        text: Text = "unnamed".into(),
        mood: Mood = Mood::Wary,
        sounds: List<Text> = List::new() => asset("sound"),
    }
}

component! {
    pub(crate) struct Frozen {}
}

pub(crate) fn health(points: i32) -> Health {
    Health { points }
}

pub(crate) fn label(text: impl Into<Text>) -> Label {
    Label { text: text.into(), ..Label::default() }
}

/// The fields of `Loot`, a component declared in data.
pub(crate) fn loot_fields() -> Vec<FieldInfo> {
    let fields = vec![("name".into(), Type::Text), ("rare".into(), Type::Bool), ("mood".into(), Mood::ty())];
    let item = Type::Record(Arc::new(RecordType { name: "Item".into(), fields }));
    let types = [
        ("open", Type::Bool),
        ("best", item.clone()),
        ("weight", Type::Float),
        ("cell", Type::Vec2),
        ("tint", Type::Color),
        ("owner", Type::Entity),
        ("items", Type::list(item)),
        ("locked", Type::Bool),
        ("prices", Type::map(Type::Int, Type::Float)),
    ];
    types.into_iter().map(|(name, ty)| FieldInfo::new(name, ty.clone(), ty.default_value())).collect()
}

pub(crate) fn registry() -> Arc<Registry> {
    let mut registry = Registry::new();
    registry.register::<Label>().unwrap();
    registry.declare("Loot", "What it drops.", loot_fields()).unwrap();
    registry.register::<Health>().unwrap();
    registry.register::<Frozen>().unwrap();
    registry.into()
}

pub(crate) fn world() -> World {
    World::new(registry())
}

pub(crate) fn id(world: &World, component: &str) -> ComponentId {
    world.registry().find(component).unwrap()
}

/// The field at a path such as `Health.points`.
pub(crate) fn field(world: &World, path: &str) -> FieldId {
    let (component, name) = path.split_once('.').unwrap();
    world.registry().field(id(world, component), name).unwrap()
}

pub(crate) fn defaults(world: &World, component: ComponentId) -> Vec<Value> {
    world.registry().info(component).fields.iter().map(|field| field.default.clone()).collect()
}

/// A copy made through a snapshot's bytes.
pub(crate) fn restored(world: &World) -> World {
    let bytes = postcard::to_stdvec(&world.snapshot()).unwrap();
    World::restore(world.registry().clone(), &postcard::from_bytes(&bytes).unwrap()).unwrap()
}
