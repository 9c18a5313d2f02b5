//! Layers, and passing through bodies and groups.

use glam::Vec3;
use wirework_physics::ContactKind::{Began, Ended};
use wirework_physics::{BodyDef, Filter, Passing, Settings};

use crate::scene::*;

fn on(layer: u8) -> Passing {
    Passing { layer, ..Passing::default() }
}

#[test]
fn any_two_layers_can_be_parted_and_the_rest_still_meet() {
    for (a, b) in [(0, 31), (5, 5), (31, 30)] {
        let mut scene = Scene::new(Settings::default()).with(BodyDef { passing: on(a), ..floor() });
        scene.set_layers_meet(b, a, false).unwrap();
        let ids: Vec<_> = (0..32)
            .map(|layer| scene.put(BodyDef { passing: on(layer), ..cube(2.0 * f32::from(layer), 0.5, 0.0) }))
            .collect();
        scene.run(40);
        assert!((0..32).all(|layer| (scene.position(ids[usize::from(layer)]).y < 0.0) == (layer == b)));
        assert_eq!(scene.layers_met_by(a), !(1 << b));
    }
}

#[test]
fn a_change_of_any_filter_drops_a_sleeper_and_changing_it_back_catches_it() {
    let (member, ghost) =
        (Passing { groups: [4, 7].into(), ..on(1) }, |through_groups: &[u64], through_users: &[u64]| {
            Passing { through_groups: through_groups.into(), through_users: through_users.into(), ..on(2) }
        });
    for way in 0..4 {
        let mut scene = Scene::new(Settings::default());
        let ground = scene.put(BodyDef { passing: member.clone(), ..floor() });
        let id = scene.put(BodyDef { passing: ghost(&[5], &[9]), ..cube(0.0, 0.5, 0.0) });
        let set = |scene: &mut Scene, passes: bool| match (way, passes) {
            (0, _) => scene.set_layers_meet(1, 2, !passes),
            (1, true) => scene.set_passing(id, &ghost(&[7], &[])),
            (2, true) => scene.set_passing(id, &ghost(&[], &[0])),
            (3, true) => scene.set_passing(ground, &Passing { groups: [5].into(), ..on(1) }),
            (3, false) => scene.set_passing(ground, &member),
            _ => scene.set_passing(id, &on(2)),
        };
        scene.run(60);
        assert!(scene.get(id).is_asleep() && !scene.pass_through(id, ground));
        set(&mut scene, true).unwrap();
        scene.run(12);
        assert!(scene.position(id).y < 0.35 && scene.pass_through(ground, id));
        set(&mut scene, false).unwrap();
        scene.run(90);
        assert_near(scene.position(id).y, 0.5, 0.002);
        assert_eq!(scene.history([0, 1]), [Began, Ended, Began]);
    }
}

#[test]
fn a_trigger_is_not_set_off_by_what_it_passes_through() {
    let zone = BodyDef {
        trigger: true,
        passing: Passing { through_users: [1].into(), ..on(0) },
        ..slab(Vec3::splat(3.0), Vec3::ZERO)
    };
    let mut scene = Scene::weightless().with(zone).with(cube(-1.0, 0.0, 0.0)).with(cube(1.0, 0.0, 0.0));
    scene.run(2);
    assert_eq!([scene.history([0, 1]), scene.history([0, 2])], [vec![], vec![Began]]);
}

#[test]
fn a_query_sees_the_layers_and_triggers_that_it_asks_for() {
    let mut scene = Scene::weightless().with(BodyDef { trigger: true, ..cube(2.0, 0.0, 0.0) });
    (1..3).for_each(|layer| {
        _ = scene.put(BodyDef { passing: on(layer), ..cube(2.0 + 2.0 * f32::from(layer), 0.0, 0.0) })
    });
    let seen = |filter| {
        scene
            .cast_ray_through(Vec3::ZERO, Vec3::X, 99.0, filter)
            .iter()
            .map(|hit| hit.user)
            .collect::<Vec<_>>()
    };
    assert_eq!(seen(Filter::SOLID), [1, 2]);
    assert_eq!(seen(Filter { triggers: true, layers: 0b101, accepts: None }), [0, 2]);
}
