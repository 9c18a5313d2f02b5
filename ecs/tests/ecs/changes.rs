//! Change stamps and removal logs.

use wirework_ecs::*;

use crate::fixture::*;

fn crowd() -> (World, Vec<Entity>) {
    let mut world = world();
    let entities = (0..200).map(|points| world.spawn((health(points), Transform::IDENTITY))).collect();
    (world, entities)
}

fn changed(world: &World, since: Stamp) -> Vec<i32> {
    world.changed::<Health>(since).map(|(_, health)| health.points).collect()
}

#[test]
fn one_write_changes_one_block_of_one_column() {
    let (mut world, entities) = crowd();
    let mark = world.stamp();
    world.get_mut::<Health>(entities[70]);
    assert_eq!(changed(&world, mark), Vec::from_iter(64..128));
    assert_eq!(world.changed::<Transform>(mark).count(), 0);
}

#[test]
fn reads_and_refused_writes_change_nothing() {
    let (mut world, entities) = crowd();
    let (mark, points) = (world.stamp(), field(&world, "Health.points"));
    world.query_mut::<(&Health, &mut Transform)>().count();
    world.query_mut::<(&mut Health, With<Frozen>)>().count();
    world.field(entities[0], points).unwrap();
    world.set_field(entities[0], points, &Value::Bool(true)).unwrap_err();
    assert_eq!(changed(&world, mark), [0; 0]);
}

#[test]
fn each_mark_sees_what_came_after_it() {
    let (mut world, entities) = crowd();
    let first = world.stamp();
    world.get_mut::<Health>(entities[0]);
    let second = world.stamp();
    world.get_mut::<Health>(entities[199]);
    let counts = [Stamp::default(), first, second, world.stamp()].map(|since| changed(&world, since).len());
    assert_eq!(counts, [200, 64 + 8, 8, 0]);
}

#[test]
fn a_write_is_not_lost_when_its_row_moves_to_a_quiet_block() {
    let (mut world, entities) = crowd();
    let mark = world.stamp();
    world.get_mut::<Health>(entities[199]);
    world.despawn(entities[0]);
    assert!(changed(&world, mark).contains(&199));
}

#[test]
fn removals_are_logged_in_order_from_when_they_are_watched() {
    let (mut world, entities) = crowd();
    let health = id(&world, "Health");
    world.despawn(entities[0]);
    world.watch_removals(health);
    world.remove::<Health>(entities[5]);
    world.watch_removals(health);
    world.remove::<Transform>(entities[6]);
    world.despawn(entities[5]);
    world.despawn(entities[2]);
    assert_eq!(world.take_removed(health), [entities[5], entities[2]]);
    assert_eq!(world.take_removed(health), []);
    assert_eq!(world.take_removed(ComponentId::TRANSFORM), []);
}
