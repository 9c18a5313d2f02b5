//! Typed queries.

use wirework_ecs::*;

use crate::fixture::*;

fn populated() -> World {
    let mut world = world();
    world.spawn(health(1));
    world.spawn((health(2), Frozen {}));
    world.spawn(label("no health"));
    world.spawn((label("both"), health(3)));
    world.spawn(health(4));
    world
}

#[test]
fn entities_come_by_archetype_and_then_by_row() {
    assert!(populated().query::<&Health>().map(|health| health.points).eq([1, 4, 2, 3]));
}

#[test]
fn filters_choose_entities() {
    let world = populated();
    assert!(world.query::<(&Health, With<Frozen>)>().map(|(health, ())| health.points).eq([2]));
    assert!(
        world
            .query::<(&Health, Without<Frozen>, Without<Label>)>()
            .map(|(health, ..)| health.points)
            .eq([1, 4])
    );
}

#[test]
fn an_option_visits_entities_without_the_component() {
    let mut world = populated();
    for (label, health) in world.query_mut::<(&mut Label, Option<&Health>)>() {
        label.text = format!("{:?}", health.map(|health| health.points)).into();
    }
    assert!(world.query::<&Label>().map(|label| label.text.as_str()).eq(["None", "Some(3)"]));
}

#[test]
fn a_fold_and_the_length_carry_on_from_a_begun_iterator() {
    let world = populated();
    let mut query = world.query::<&Health>();
    assert_eq!((query.len(), query.next()), (4, Some(&health(1))));
    assert_eq!(query.len(), 3);
    assert_eq!(query.fold(0, |digits, health| digits * 10 + health.points), 423);
}

#[test]
fn no_entity_has_an_unregistered_component() {
    let mut world = World::new(Registry::new().into());
    let entity = world.spawn(Transform::IDENTITY);
    assert_eq!(world.query_mut::<&mut Health>().count() + world.query::<With<Health>>().count(), 0);
    assert!(world.query::<(Entity, Option<&Health>, Without<Health>)>().eq([(entity, None, ())]));
    assert_eq!(world.remove::<Health>(entity), None);
}

#[test]
fn a_component_can_be_read_twice_or_written_beside_a_filter() {
    let mut world = populated();
    assert_eq!(world.query_mut::<(&Health, &Health)>().count(), 4);
    assert_eq!(world.query_mut::<(&mut Health, With<Health>)>().count(), 4);
}

#[test]
#[should_panic = "cannot write `Health`"]
fn writing_and_reading_one_component_is_refused() {
    world().query_mut::<(&Health, (Entity, Option<&mut Health>))>();
}

#[test]
#[should_panic = "cannot write `Health`"]
fn writing_one_component_twice_is_refused() {
    world().query_mut::<(&mut Health, &mut Health)>();
}

#[test]
fn a_fold_and_a_plain_loop_give_the_same_bits() {
    let mut folded = world();
    // An odd count leaves rows over after any width of vector.
    for n in 1..=101 {
        let scale = Vec3::new(0.1, 0.7, 1.3) / n as f32;
        folded.spawn((Transform { scale, ..Transform::at(Vec3::splat(0.3)) }, health(n)));
    }
    let (before, mut looped) = (folded.hash(), folded.clone());
    let step = |(transform, health): (&mut Transform, &Health)| {
        transform.position += transform.scale.normalize() * health.points as f32;
    };
    folded.query_mut::<(&mut Transform, &Health)>().for_each(step);
    for item in looped.query_mut::<(&mut Transform, &Health)>() {
        step(item);
    }
    assert_eq!(folded.hash(), looped.hash());
    assert_ne!(folded.hash(), before);
}
