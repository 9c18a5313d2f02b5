//! Parents, children and world transforms.

use std::f32::consts::FRAC_PI_2;

use wirework_ecs::*;

use crate::fixture::*;

fn child_of(world: &mut World, parent: Entity, bundle: impl Bundle) -> Entity {
    let child = world.spawn(bundle);
    world.set_parent(child, Some(parent)).unwrap();
    child
}

fn moved(world: &World, since: Stamp) -> Vec<Entity> {
    let mut out = Vec::new();
    world.moved(since, &mut out);
    out
}

fn turned(scale: Vec3) -> Transform {
    Transform { position: Vec3::new(10.0, 0.0, 0.0), rotation: Quat::from_rotation_y(FRAC_PI_2), scale }
}

#[test]
fn a_child_is_scaled_turned_and_moved_by_ancestors_that_have_transforms() {
    let mut world = world();
    let root = world.spawn(turned(Vec3::splat(2.0)));
    let folder = child_of(&mut world, root, ());
    let leaf = child_of(&mut world, folder, Transform::at(Vec3::X));
    let placed = world.world_transform(leaf).unwrap();
    assert!(placed.position.abs_diff_eq(Vec3::new(10.0, 0.0, -2.0), 1e-5), "{placed:?}");
    let product = turned(Vec3::splat(2.0)).matrix() * Transform::at(Vec3::X).matrix();
    assert!(placed.matrix().abs_diff_eq(product, 1e-5));
    assert_eq!(world.world_transform(folder), None);
}

#[test]
fn a_world_transform_that_is_set_reads_back_under_uneven_scales() {
    let mut world = world();
    let root = world.spawn(turned(Vec3::new(1.0, 2.0, 4.0)));
    let middle = child_of(&mut world, root, turned(Vec3::new(3.0, 1.0, 0.5)));
    let leaf = child_of(&mut world, middle, ());
    let wanted = Transform {
        position: Vec3::new(1.0, 2.0, 3.0),
        rotation: Quat::from_rotation_x(1.0),
        scale: Vec3::ONE,
    };
    assert!(world.set_world_transform(leaf, wanted));
    assert!(world.world_transform(leaf).unwrap().matrix().abs_diff_eq(wanted.matrix(), 1e-4));
}

#[test]
fn a_flattened_parent_gives_no_infinities() {
    let local = Transform::at(Vec3::ONE)
        .relative_to(Transform { scale: Vec3::new(2.0, 0.0, 1.0), ..Transform::IDENTITY });
    assert_eq!((local.position, local.scale), (Vec3::new(0.5, 0.0, 1.0), Vec3::new(0.5, 0.0, 1.0)));
}

#[test]
fn cycles_and_dead_parents_are_refused() {
    let mut world = world();
    let root = world.spawn(());
    let middle = child_of(&mut world, root, ());
    let leaf = child_of(&mut world, middle, ());
    assert_eq!(world.set_parent(root, Some(leaf)), Err(HierarchyError::Cycle));
    assert_eq!(world.set_parent(leaf, Some(leaf)), Err(HierarchyError::Cycle));
    assert_eq!(world.set_parent(leaf, Some(Entity::NONE)), Err(HierarchyError::Dead));
    assert_eq!((world.parent(root), world.parent(leaf)), (None, Some(middle)));
}

#[test]
fn despawning_takes_the_descendants_and_keeps_the_siblings_in_order() {
    let mut world = world();
    let root = world.spawn(());
    let children = [(); 4].map(|()| child_of(&mut world, root, ()));
    let grandchild = child_of(&mut world, children[1], ());
    world.despawn(children[1]);
    assert!(!world.contains(grandchild));
    assert_eq!(world.children(root), [children[0], children[2], children[3]]);
}

#[test]
fn a_very_deep_chain_needs_no_stack() {
    let mut world = world();
    let root = world.spawn(Transform::at(Vec3::X));
    let leaf = (1..100_000).fold(root, |parent, _| child_of(&mut world, parent, Transform::at(Vec3::X)));
    let mut world = restored(&world);
    assert_eq!(world.world_transform(leaf).unwrap().position.x, 100_000.0);
    assert_eq!(moved(&world, Stamp::default()).len(), 100_000);
    world.despawn(root);
    assert!(world.is_empty());
}

#[test]
fn descendants_move_with_an_ancestor_and_bystanders_do_not() {
    let mut world = world();
    // Each is in an archetype of its own, so none shares a block with another.
    let leaf = world.spawn((Transform::IDENTITY, Frozen {}));
    let bystander = world.spawn((Transform::IDENTITY, health(1)));
    let root = world.spawn(Transform::IDENTITY);
    let folder = child_of(&mut world, root, ());
    world.set_parent(leaf, Some(folder)).unwrap();

    let mark = world.stamp();
    assert_eq!(moved(&world, mark), []);
    world.get_mut::<Transform>(root).unwrap().position.y = 1.0;
    assert_eq!(moved(&world, mark), [leaf, root]);

    let mark = world.stamp();
    world.set_parent(folder, Some(bystander)).unwrap();
    assert_eq!(moved(&world, mark), [leaf]);

    let mark = world.stamp();
    world.remove::<Transform>(bystander);
    assert_eq!(moved(&world, mark), [leaf]);
}
