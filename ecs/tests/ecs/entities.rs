//! Spawning, despawning, inserting and removing.

use std::sync::Arc;

use wirework_ecs::*;

use crate::fixture::*;

#[test]
fn a_stale_handle_does_not_reach_the_next_entity_in_its_slot() {
    let mut world = world();
    let old = world.spawn(health(1));
    assert!(world.despawn(old));
    let new = world.spawn(health(2));
    assert_eq!(new.index(), old.index());
    assert_eq!(world.get::<Health>(old), None);
    assert!(!world.insert(old, health(9)) && !world.despawn(old));
    assert_eq!(world.get(new), Some(&health(2)));
}

#[test]
fn none_and_made_up_handles_are_dead() {
    let mut world = world();
    let entity = world.spawn(());
    assert!(!world.contains(Entity::NONE) && !world.contains(Entity::new(u32::MAX, 1)));
    world.despawn(entity);
    assert!(!world.contains(Entity::new(entity.index(), entity.generation() + 1)));
    assert_eq!((Entity::default(), Entity::NONE.to_bits()), (Entity::NONE, Bits::default()));
}

#[test]
fn each_way_of_losing_a_component_drops_it_once() {
    let text: Arc<str> = "counted".into();
    let held = || Arc::strong_count(&text) - 1;
    let mut world = world();
    let entities: Vec<_> = (0..5).map(|_| world.spawn(label(text.clone()))).collect();
    world.insert(entities[4], Frozen {});
    assert_eq!(held(), 5);
    world.despawn(entities[0]);
    world.insert(entities[1], label("other"));
    world.remove_id(entities[2], id(&world, "Label"));
    assert_eq!(held(), 2);
    assert_eq!(world.remove::<Label>(entities[3]).unwrap().text, "counted");
    let clone = world.clone();
    assert_eq!(held(), 2);
    drop((world, clone));
    assert_eq!(held(), 0);
}

#[test]
fn the_last_of_a_repeated_component_counts() {
    let text: Arc<str> = "first".into();
    let mut world = world();
    let entity = world.spawn((label(text.clone()), health(1), label("second")));
    assert_eq!(world.get(entity), Some(&label("second")));
    assert_eq!(Arc::strong_count(&text), 1);
}

#[test]
fn a_component_keeps_the_alignment_that_it_asks_for() {
    component! {
        #[repr(align(128))]
        struct Wide { value: i32 = 0 }
    }
    let mut registry = Registry::new();
    registry.register::<Wide>().unwrap();
    let mut world = World::new(registry.into());
    (0..100).for_each(|value| _ = world.spawn(Wide { value }));
    assert!(world.query::<&Wide>().map(|wide| wide.value).eq(0..100));
    assert!(world.query::<&Wide>().all(|wide| std::ptr::from_ref(wide).addr() % 128 == 0));
}

#[test]
#[should_panic = "component `Health` is not in this world's registry"]
fn spawning_an_unregistered_component_names_it() {
    World::new(Registry::new().into()).spawn(health(1));
}

#[test]
fn commands_wait_and_then_run_in_order() {
    let mut world = world();
    let [weak, strong] = [0, 5].map(|points| world.spawn(health(points)));
    let mut commands = Commands::new();
    for (entity, &Health { points }) in world.query::<(Entity, &Health)>() {
        if points == 0 {
            commands.despawn(entity);
            commands.spawn(label("ghost"));
        }
        commands.insert(entity, Frozen {});
    }
    assert!(world.contains(weak));
    world.apply(&mut commands);
    assert!(commands.is_empty() && !world.contains(weak));
    assert_eq!(world.entities_with(id(&world, "Frozen")).collect::<Vec<_>>(), [strong]);
    assert_eq!(world.query::<&Label>().collect::<Vec<_>>(), [&label("ghost")]);
}

#[test]
fn a_clone_goes_its_own_way_on_another_thread() {
    let mut world = world();
    let entity = world.spawn(label("here"));
    let clone = std::thread::scope(|scope| {
        let change = || {
            let mut clone = world.clone();
            clone.get_mut::<Label>(entity).unwrap().text = "there".into();
            clone
        };
        scope.spawn(change).join().unwrap()
    });
    assert_eq!((world.get(entity), clone.get(entity)), (Some(&label("here")), Some(&label("there"))));
}
