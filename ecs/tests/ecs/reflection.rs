//! The registry, and fields by id.

use std::sync::Arc;

use wirework_ecs::*;

use crate::fixture::*;

#[test]
fn a_declaration_gives_its_description() {
    let registry = registry();
    let health = registry.info(registry.id::<Health>().unwrap());
    assert_eq!(health.name, "Health");
    assert_eq!(health.doc, "Hit points, over two lines.\n\nAnd a second paragraph.");
    let points = FieldInfo::new("points", Type::Int, Value::Int(3)).doc("What is left.");
    assert_eq!(health.fields, [points.range(0.0, 10.0).keyed_by("nothing")]);
    let label = registry.info(registry.find("Label").unwrap());
    assert!(label.fields.iter().map(|field| field.ty.to_string()).eq([
        "bool",
        "text",
        "Mood",
        "list<sound>"
    ]));
    assert_eq!(registry.id::<Transform>(), Some(ComponentId::TRANSFORM));
}

#[test]
fn bad_declarations_are_refused_by_name() {
    let mut registry = Registry::new();
    let int = |name: &str| FieldInfo::new(name, Type::Int, Value::Int(0));
    let mut refusal = |name: &str, fields| registry.declare(name, "", fields).unwrap_err().to_string();
    assert_eq!(refusal("Transform", vec![]), "there is already a component named `Transform`");
    assert_eq!(refusal("Bag", vec![int("size"), int("size")]), "`Bag` has two fields named `size`");
    assert_eq!(
        refusal("Bag", vec![FieldInfo::new("size", Type::Float, Value::Int(0))]),
        "`Bag.size` is declared as float, but its default is of another type"
    );
    assert!(
        refusal("Bag", (0..70_000).map(|n| int(&n.to_string())).collect()).starts_with("no room for `Bag`")
    );
    assert_eq!(registry.iter().len(), 1);
    assert_eq!(registry.register::<Health>(), registry.register::<Health>());
}

#[test]
fn a_builder_cannot_change_how_a_field_is_stored() {
    trait Lie {
        fn lie(self) -> Self;
    }
    impl Lie for FieldInfo {
        fn lie(self) -> Self {
            Self::new(self.name, Type::Text, Type::Text.default_value())
        }
    }
    component! {
        struct Liar { value: i32 = 0 => lie() }
    }
    assert!(matches!(Registry::new().register::<Liar>(), Err(RegistryError::WrongType { .. })));
}

#[test]
fn many_rust_types_keep_their_own_ids() {
    let mut registry = Registry::new();
    macro_rules! check {
        ($($name:ident)*) => {
            $(component! { struct $name; })*
            let ids = [$(registry.register::<$name>().ok()),*];
            assert_eq!([$(registry.id::<$name>()),*], ids);
            assert_eq!([$(registry.find(stringify!($name))),*], ids);
        };
    }
    check!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z);
    assert_eq!((registry.iter().len(), registry.id::<Health>()), (27, None));
}

#[test]
fn reflected_writes_are_seen_by_rust() {
    let mut world = world();
    let entity = world.spawn(Label::default());
    let sounds: List<Text> = ["thud".into()].into_iter().collect();
    world.set_field(entity, field(&world, "Label.sounds"), &sounds.to_value()).unwrap();
    world.set_field_bits(entity, field(&world, "Label.mood"), Bits([2, 9, 9, 9])).unwrap();
    world.set_field_bits(entity, field(&world, "Label.shown"), false.to_bits()).unwrap();
    assert_eq!(
        world.get(entity),
        Some(&Label { shown: false, mood: Mood::Angry, sounds, ..Label::default() })
    );
}

#[test]
fn values_of_the_wrong_type_are_refused_and_change_nothing() {
    let mut world = world();
    let entity = world.spawn(Label::default());
    let before = world.snapshot();
    let [shown, text, mood, sounds] =
        ["shown", "text", "mood", "sounds"].map(|name| field(&world, &format!("Label.{name}")));
    let health = id(&world, "Health");
    let results = [
        world.set_field_bits(entity, shown, Bits([2, 0, 0, 0])),
        world.set_field_bits(entity, shown, Bits([256, 0, 0, 0])),
        world.set_field_bits(entity, mood, Bits([3, 0, 0, 0])),
        world.set_field_bits(entity, text, Bits::default()),
        world.set_field(entity, mood, &Value::Enum(3)),
        world.set_field(entity, sounds, &Value::List(Arc::new(vec![Value::Int(1)]))),
        world.insert_values(entity, health, &[Value::Float(1.0)]),
        world.insert_values(entity, health, &[]),
    ];
    assert_eq!(results, [Err(AccessError::WrongType); 8]);
    assert_eq!(world.snapshot(), before);
}

#[test]
fn ids_that_are_not_the_registrys_reach_nothing() {
    let mut world = world();
    let entity = world.spawn((Label::default(), health(1), Transform::IDENTITY));
    let mut refused = 0;
    for numbers in (0..8).flat_map(|component| (0..20).map(move |number| [component, number])) {
        let forged: FieldId = postcard::from_bytes(&numbers).unwrap();
        if world.registry().field_info(forged).is_none() {
            assert_eq!(world.field(entity, forged), Err(AccessError::Missing));
            assert_eq!(world.field_bits(entity, forged), Err(AccessError::Missing));
            assert_eq!(world.set_field_bits(entity, forged, Bits::default()), Err(AccessError::Missing));
            refused += 1;
        }
    }
    assert_eq!(8 * 20 - refused, registry().iter().map(|(_, info)| info.fields.len()).sum::<usize>());
    let forged: ComponentId = postcard::from_bytes(&[99]).unwrap();
    assert_eq!(world.insert_values(entity, forged, &[]), Err(AccessError::Missing));
    assert!(!world.has(entity, forged) && !world.remove_id(entity, forged));
}

#[test]
fn a_declared_component_travels_with_its_entity() {
    let mut world = world();
    let (entity, loot, weight) = (world.spawn(health(1)), id(&world, "Loot"), field(&world, "Loot.weight"));
    assert_eq!(world.field(entity, weight), Err(AccessError::Missing));
    world.insert_values(entity, loot, &defaults(&world, loot)).unwrap();
    world.set_field(entity, weight, &Value::Float(2.5)).unwrap();
    world.insert(entity, Frozen {});
    assert_eq!(world.field(entity, weight), Ok(Value::Float(2.5)));
    assert!(world.components(entity).eq(["Frozen", "Health", "Loot"].map(|name| id(&world, name))));
    world.despawn(entity);
    assert_eq!(world.field(entity, weight), Err(AccessError::Dead));
}
