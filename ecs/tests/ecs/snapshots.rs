//! Snapshot, restore and hash.

use serde::{Deserialize, Serialize};
use wirework_ecs::*;

use crate::fixture::*;

/// A world with something in each part of a snapshot. Entity 0 is dead, and 2 and 3 are children of 1.
fn busy(mut world: World) -> World {
    world.watch_removals(id(&world, "Health"));
    let dead = world.spawn(health(1));
    let parent = world.spawn((Transform::at(Vec3::Y), label("päron")));
    let loot = id(&world, "Loot");
    let mut values = defaults(&world, loot);
    values[6] = Value::List(vec![values[1].clone(); 2].into());
    for points in [2, 3] {
        let child = world.spawn((health(points), Frozen {}));
        world.insert_values(child, loot, &values).unwrap();
        world.set_parent(child, Some(parent)).unwrap();
    }
    world.despawn(dead);
    world
}

/// The fixture's components in another order, with `loot` as the fields of `Loot`.
fn shuffled(loot: Vec<FieldInfo>) -> World {
    let mut registry = Registry::new();
    registry.declare("Extra", "", vec![]).unwrap();
    registry.register::<Frozen>().unwrap();
    registry.register::<Health>().unwrap();
    registry.declare("Loot", "", loot).unwrap();
    registry.register::<Label>().unwrap();
    World::new(registry.into())
}

#[test]
fn an_empty_archetype_keeps_its_place_in_the_order() {
    let mut world = restored(&busy(world()));
    world.spawn(health(9));
    assert!(world.query::<&Health>().map(|health| health.points).eq([9, 2, 3]));
}

#[test]
fn watches_and_their_entries_survive() {
    let mut world = restored(&busy(world()));
    world.despawn(Entity::new(3, 1));
    assert_eq!(world.take_removed(id(&world, "Health")), [Entity::new(0, 1), Entity::new(3, 1)]);
}

#[test]
fn components_are_matched_by_name_and_must_be_unchanged() {
    let world = busy(world());
    let restore =
        |other: World| World::restore(other.registry().clone(), &world.snapshot()).map(|world| world.hash());
    assert_eq!(restore(shuffled(loot_fields())), Ok(world.hash()));
    let mut retyped = loot_fields();
    retyped[2] = FieldInfo::new("weight", Type::Int, Value::Int(0));
    assert_eq!(restore(shuffled(retyped)), Err(RestoreError::ChangedComponent("Loot".into())));
    assert_eq!(
        restore(World::new(Registry::new().into())),
        Err(RestoreError::UnknownComponent("Health".into()))
    );
}

#[test]
fn the_hash_ignores_storage_order_registration_order_and_stamps() {
    let expected = busy(world());
    let mut world = busy(shuffled(loot_fields()));
    world.stamp();
    world.insert(Entity::new(2, 1), Transform::IDENTITY);
    world.remove::<Transform>(Entity::new(2, 1));
    assert!(world.query::<Entity>().ne(expected.query::<Entity>()));
    assert_eq!(world.hash(), expected.hash());
}

#[test]
fn the_hash_sees_every_kind_of_difference() {
    const PARENT: Entity = Entity::new(1, 1);
    const CHILD: Entity = Entity::new(2, 1);
    fn despawn_two(world: &mut World, order: [usize; 2]) {
        let pair = [world.spawn(()), world.spawn(())];
        order.into_iter().for_each(|index| _ = world.despawn(pair[index]));
    }
    let changes: [fn(&mut World); 11] = [
        |_| {},
        |world| world.get_mut::<Transform>(PARENT).unwrap().scale.z = 1.0_f32.next_up(),
        |world| world.get_mut::<Label>(PARENT).unwrap().text = "parön".into(),
        |world| world.get_mut::<Label>(PARENT).unwrap().sounds.push(Text::default()),
        |world| world.set_field(CHILD, field(world, "Loot.locked"), &Value::Bool(true)).unwrap(),
        |world| _ = world.remove::<Frozen>(CHILD),
        |world| world.set_parent(CHILD, None).unwrap(),
        |world| world.set_parent(CHILD, None).and(world.set_parent(CHILD, Some(PARENT))).unwrap(),
        |world| _ = world.spawn(()),
        |world| despawn_two(world, [0, 1]),
        |world| despawn_two(world, [1, 0]),
    ];
    let hashes = changes.map(|change| {
        let mut world = busy(world());
        change(&mut world);
        world.hash()
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), changes.len());
}

/// Replays record hashes, so the byte order, the build and the machine must not show in one.
#[test]
fn the_hash_is_of_the_documented_bytes() {
    let mut world = world();
    world.spawn(health(0x0102_0304));
    let xxh3 = xxhash_rust::xxh3::xxh3_64;
    let fingerprint = xxh3(b"\x06\0\0\0Health\x06\0\0\0points\x03\0\0\0int").to_le_bytes();
    let [free, generation, components, children] = [0_u32, 1, 1, 0].map(u32::to_le_bytes);
    assert_eq!(
        world.hash(),
        xxh3(&[&free[..], &generation, &components, &fingerprint, &[4, 3, 2, 1], &children].concat())
    );
}

/// A snapshot as postcard sees it, open to damage.
#[derive(Serialize, Deserialize)]
struct Parts {
    components: Vec<(String, u64)>,
    generations: Vec<u32>,
    free: Vec<u32>,
    tables: Vec<(Vec<u16>, Vec<u32>, Vec<u8>)>,
    families: Vec<(u32, Vec<u32>)>,
    removals: Vec<(u16, Vec<Entity>)>,
}

fn damaged(damage: fn(&mut Parts)) -> Result<World, RestoreError> {
    let mut parts: Parts =
        postcard::from_bytes(&postcard::to_stdvec(&busy(world()).snapshot()).unwrap()).unwrap();
    damage(&mut parts);
    World::restore(registry(), &postcard::from_bytes(&postcard::to_stdvec(&parts).unwrap()).unwrap())
}

#[test]
fn each_kind_of_damage_is_named() {
    let check = |cause: &str, damage| {
        let error = damaged(damage).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    };
    check("unlisted", |parts| parts.tables[1].0[0] = 99);
    check("repeated", |parts| parts.tables.push((vec![], vec![], vec![])));
    check("generation 0", |parts| parts.generations[1] = 0);
    check("two rows", |parts| parts.tables[0].1.push(1));
    check("no slot", |parts| parts.tables[0].1.push(99));
    check("free list", |parts| parts.free.push(0));
    check("free list", |parts| parts.free[0] = 1);
    check("free list", |parts| parts.free.clear());
    check("do not fit", |parts| parts.tables[2].2[0] = 2);
    check("do not fit", |parts| parts.tables[2].2[5] = 0xff);
    check("do not fit", |parts| parts.tables[2].2.push(0));
    check("do not fit", |parts| _ = parts.tables[2].2.pop());
    check("is dead", |parts| parts.families[0].1.push(0));
    check("two parents", |parts| parts.families[0].1.push(2));
    check("own ancestor", |parts| parts.families.push((2, vec![1])));
    check("two removal logs", |parts| parts.removals.push(parts.removals[0].clone()));
}

#[test]
fn a_generation_wraps_without_becoming_none() {
    let mut world = damaged(|parts| parts.generations[0] = u32::MAX).unwrap();
    let last = world.spawn(());
    world.despawn(last);
    assert_eq!((last, world.spawn(())), (Entity::new(0, u32::MAX), Entity::new(0, 1)));
}

#[test]
fn any_one_bad_byte_gives_an_error_or_a_sound_world() {
    let (registry, bytes) = (registry(), postcard::to_stdvec(&busy(world()).snapshot()).unwrap());
    let (mut refused, mut accepted) = (0, 0);
    for (at, byte) in (0..bytes.len()).flat_map(|at| (0..=u8::MAX).map(move |byte| (at, byte))) {
        let mut bytes = bytes.clone();
        bytes[at] = byte;
        let Ok(snapshot) = postcard::from_bytes(&bytes) else { continue };
        let Ok(mut world) = World::restore(registry.clone(), &snapshot) else {
            refused += 1;
            continue;
        };
        accepted += 1;
        assert_eq!(restored(&world).hash(), world.hash());
        world.spawn(Label::default());
        world.query::<Entity>().collect::<Vec<_>>().into_iter().for_each(|entity| _ = world.despawn(entity));
        assert!(world.is_empty());
    }
    assert!(refused > bytes.len() && accepted > bytes.len());
}
