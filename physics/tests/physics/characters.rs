//! Walking: slopes, stairs, walls, platforms, crouching and pushing.

use std::ops::{Deref, DerefMut};

use fastrand::Rng;
use glam::{Quat, Vec3};
use wirework_physics::{
    BodyDef, BodyId, CharacterSettings, CharacterView, ContactKind, Motion, Pose, Shape, Stride,
};

use crate::scene::*;

/// The height of its middle above its feet.
pub(crate) const MIDDLE: f32 = 0.9;

#[derive(Clone)]
pub(crate) struct Walker {
    pub scene: Scene,
    pub id: BodyId,
}

impl Walker {
    pub(crate) fn new(mut scene: Scene, feet: Vec3, settings: CharacterSettings) -> Self {
        let id = scene.put(person(feet));
        scene.set_character(id, &settings).unwrap();
        Self { scene, id }
    }

    pub(crate) fn on(scene: Scene, feet: Vec3) -> Self {
        Self::new(scene, feet, CharacterSettings::default())
    }

    pub(crate) fn step(&mut self, velocity: Vec3) {
        self.scene.walk(self.id, Stride { velocity, facing: velocity }).unwrap();
        self.scene.tick();
    }

    /// It must be on the ground after every step.
    #[track_caller]
    pub(crate) fn stroll(&mut self, velocity: Vec3, steps: usize) {
        for step in 0..steps {
            self.step(velocity);
            assert!(self.view().ground.is_some(), "in the air after step {step}, at {}", self.feet());
        }
        self.scene.validate().unwrap();
    }

    pub(crate) fn view(&self) -> CharacterView {
        self.scene.character(self.id).unwrap()
    }

    pub(crate) fn feet(&self) -> Vec3 {
        self.scene.get(self.id).pose().position - Vec3::Y * MIDDLE
    }
}

impl Deref for Walker {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}

impl DerefMut for Walker {
    fn deref_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }
}

fn person(feet: Vec3) -> BodyDef {
    let shape = Shape::Capsule { radius: 0.4, half_height: 0.5 };
    BodyDef {
        shape,
        pose: Pose::at(feet + Vec3::Y * MIDDLE),
        mass: Some(80.0),
        gravity_scale: 2.0,
        ..BodyDef::default()
    }
}

/// A block from `x` on, whose top is at `top`.
pub(crate) fn ledge(x: f32, top: f32) -> BodyDef {
    slab(Vec3::new(20.0, 2.0, 20.0), Vec3::new(x + 20.0, top - 2.0, 0.0))
}

/// On a floor that rises towards +X.
fn on_slope(degrees: f32) -> Walker {
    let feet = Vec3::Y * 0.4 * (degrees.to_radians().cos().recip() - 1.0);
    Walker::on(Scene::sleepless().with(tilted(floor(), degrees)), feet)
}

#[test]
fn it_stands_still_on_a_slope_under_its_limit_and_slides_on_one_above() {
    for degrees in [0.0, 20.0, 45.0] {
        let mut walker = on_slope(degrees);
        let start = walker.feet();
        walker.stroll(Vec3::ZERO, 600);
        assert_near(walker.feet().distance(start), 0.0, 0.002);
    }
    let mut walker = on_slope(50.0);
    (0..60).for_each(|_| walker.step(Vec3::X * 5.0));
    assert!(walker.view().ground.is_none() && walker.feet().y < -3.0, "{}", walker.feet());
}

#[test]
fn it_is_as_fast_up_down_and_across_a_slope_as_on_the_level() {
    for way in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::new(0.6, 0.0, 0.8)] {
        let mut walker = on_slope(40.0);
        walker.stroll(way * 5.0, 30);
        let start = walker.feet();
        walker.stroll(way * 5.0, 60);
        assert_agrees(walker.feet().distance(start), 5.0);
        assert_near((walker.feet() - start).with_y(0.0).normalize().dot(way), 1.0, 1e-3);
        assert_eq!(walker.history([0, 1]), [ContactKind::Began]);
    }
}

#[test]
fn it_stays_on_the_ground_over_crests_and_down_fast_descents() {
    for ground in grounds(60, 2.0, |x, _| 1.8 * ((x / 2.0 + 100.0) % 4.0 - 2.0).abs()) {
        for speed in [2.0, 8.0, 20.0] {
            let mut walker =
                Walker::on(Scene::sleepless().with(fixed(ground.clone())), Vec3::new(-52.0, 0.15, 0.3));
            walker.run(20);
            walker.stroll(Vec3::X * speed, 300);
            assert!(walker.feet().x > -52.0 + 5.0 * speed * 0.68, "{}", walker.feet());
        }
    }
}

#[test]
fn it_walks_up_and_down_ten_stairs_at_any_speed_and_angle() {
    let blocks = || {
        (1..=10).fold(Scene::on_floor(), |scene, stair| {
            scene.with(ledge(0.7 + 0.3 * stair as f32, 0.3 * stair as f32))
        })
    };
    let corner =
        |stair: usize, z: f32| Vec3::new(1.0 + 0.3 * (stair / 2) as f32, 0.3 * stair.div_ceil(2) as f32, z);
    let quads = (0..20).flat_map(|it| {
        let far = |z: f32| if it == 19 { corner(20, z).with_x(40.0) } else { corner(it + 1, z) };
        [[corner(it, -20.0), corner(it, 20.0), far(20.0)], [corner(it, -20.0), far(20.0), far(-20.0)]]
    });
    for scene in [blocks(), Scene::on_floor().with(fixed(soup(quads)))] {
        for velocity in [Vec3::X * 0.5, Vec3::X * 5.0, Vec3::X * 9.0, Vec3::new(2.0, 0.0, 4.0)] {
            let (mut walker, steps) =
                (Walker::on(scene.clone(), Vec3::ZERO), (5.5 / velocity.x / DT) as usize);
            walker.stroll(velocity, steps);
            assert_near(walker.feet().y, 3.0, 0.01);
            assert!(walker.feet().x > 4.3, "{velocity}: {}", walker.feet());
            walker.stroll(-velocity, steps + 20);
            assert_near(walker.feet().y, 0.0, 0.01);
        }
    }
}

#[test]
fn a_step_above_its_limit_stops_it_and_so_do_a_steep_bank_and_a_low_ceiling() {
    let end = |scene: Scene| {
        let mut walker = Walker::on(scene, Vec3::NEG_X);
        walker.stroll(Vec3::X * 6.0, 90);
        walker.feet()
    };
    assert_near(end(Scene::on_floor().with(ledge(1.0, 0.45))).y, 0.45, 0.002);
    let ceiling = slab(Vec3::new(10.0, 0.1, 10.0), Vec3::Y * 2.0);
    for scene in [
        Scene::on_floor().with(ledge(1.0, 0.47)),
        Scene::on_floor().with(ledge(1.0, 0.7)),
        Scene::on_floor().with(tilted(floor(), 50.0)),
        Scene::on_floor().with(tilted(floor(), 80.0)),
        Scene::on_floor().with(ledge(1.0, 0.3)).with(ceiling),
    ] {
        let end = end(scene);
        assert!(end.x < 0.75 && end.y < 0.11, "{end}");
    }
}

#[test]
fn it_gains_no_speed_along_a_wall() {
    let (mut walker, wish) =
        (Walker::on(Scene::on_floor().with(ledge(1.0, 3.0)), Vec3::ZERO), Vec3::new(3.0, 0.0, 4.0));
    walker.stroll(wish, 40);
    let start = walker.feet();
    walker.stroll(wish, 60);
    assert_agrees(walker.feet().z - start.z, 4.0);
    assert_near(walker.feet().x, 0.6, 0.003);
    assert_eq!(walker.history([1, 2]), [ContactKind::Began]);
}

fn platform(path: impl Fn(f32) -> Pose, feet: Vec3, steps: usize, mut check: impl FnMut(&Walker, Pose)) {
    let mut scene = Scene::new(Default::default());
    let deck =
        scene.put(BodyDef { motion: Motion::Kinematic, ..slab(Vec3::new(5.0, 0.25, 5.0), Vec3::ZERO) });
    let mut walker = Walker::on(scene, feet + Vec3::Y * 0.25);
    walker.stroll(Vec3::ZERO, 60);
    assert!(walker.get(walker.id).is_asleep());
    for step in 1..=steps {
        let pose = path(step as f32 * DT);
        walker.move_to(deck, pose).unwrap();
        walker.stroll(Vec3::ZERO, 1);
        check(&walker, pose);
    }
}

/// Situation 6.
#[test]
fn idle_on_a_lift_for_a_minute_it_neither_bounces_nor_sinks() {
    // It turns back at once, at 6 m/s, and rests at the bottom.
    let height = |time: f32| (12.0 - 6.0 * (time % 5.0 - 2.0).abs()).max(0.0);
    platform(
        |time| Pose::at(Vec3::Y * height(time)),
        Vec3::ZERO,
        3600,
        |walker, deck| {
            assert_near(walker.feet().y - deck.position.y, 0.25, 0.002);
            assert_eq!(walker.view().landed, None);
        },
    );
}

#[test]
fn it_rides_a_platform_that_slides_and_turns_and_turns_with_it() {
    let path = |time: f32| Pose {
        position: Vec3::X * 4.0 * time.sin(),
        rotation: Quat::from_rotation_y(1.5 * time),
    };
    platform(path, Vec3::X * 4.0, 1200, |walker, deck| {
        let aboard = deck.relative(walker.get(walker.id).pose());
        assert_near(aboard.position.distance(Vec3::new(4.0, 0.25 + MIDDLE, 0.0)), 0.0, 0.01);
        assert_near(aboard.rotation.angle_between(Quat::IDENTITY), 0.0, 0.01);
    });
}

#[test]
fn it_gets_out_of_what_it_starts_in() {
    let mut walker = Walker::on(Scene::on_floor().with(ledge(0.1, 3.0)), Vec3::Y * -0.6);
    walker.run(60);
    assert_near(walker.feet().distance(Vec3::X * -0.3), 0.0, 0.1);
    walker.stroll(Vec3::NEG_X * 5.0, 30);
    assert!(walker.feet().x < -2.0);
}

#[test]
fn wedged_between_two_cliffs_it_can_walk_along_and_jump_out() {
    let mut walker = Walker::on(
        Scene::sleepless().with(tilted(floor(), 65.0)).with(tilted(floor(), -55.0)),
        Vec3::new(0.2, 3.0, 0.0),
    );
    walker.run(90);
    let bottom = walker.feet();
    walker.stroll(Vec3::ZERO, 30);
    walker.stroll(Vec3::Z * 4.0, 60);
    assert!(walker.feet().z > 3.5 && (walker.feet().y - bottom.y).abs() < 0.01, "{}", walker.feet());
    walker.scene.jump(walker.id).unwrap();
    walker.run(20);
    assert!(walker.feet().y > bottom.y + 1.2);
}

#[test]
fn it_stays_crouched_under_a_beam() {
    let beam = slab(Vec3::new(1.0, 0.2, 5.0), Vec3::new(3.0, 1.4, 0.0));
    let mut walker = Walker::on(Scene::on_floor().with(beam), Vec3::ZERO);
    let crouch = |walker: &mut Walker, crouching: bool| {
        walker.scene.set_character(walker.id, &CharacterSettings { crouching, ..Default::default() }).unwrap()
    };
    walker.stroll(Vec3::X * 3.0, 60);
    assert!(walker.feet().x < 1.7);
    crouch(&mut walker, true);
    walker.stroll(Vec3::X * 3.0, 30);
    crouch(&mut walker, false);
    walker.stroll(Vec3::ZERO, 90);
    assert_near(walker.view().heights[1], 1.08, 1e-3);
    assert_near(walker.feet().y, 0.0, 0.002);

    // One that is put there, as when a game is loaded, ducks at once.
    let mut late = Walker::on(walker.scene.clone(), walker.feet() + Vec3::Z * 2.0);
    late.stroll(Vec3::ZERO, 10);
    assert!(late.view().heights[1] < 1.1 && late.feet().distance(walker.feet() + Vec3::Z * 2.0) < 0.01);

    walker.stroll(Vec3::X * 3.0, 60);
    assert_near(walker.view().heights[1], 1.8, 1e-3);
}

#[test]
fn it_pushes_a_light_crate_and_not_a_heavy_one() {
    let pushed = |mass: f32, push_strength: f32| {
        let mut scene = Scene::on_floor();
        let load = scene.put(BodyDef { mass: Some(mass), ..cube(2.0, 0.5, 0.0) });
        let mut walker =
            Walker::new(scene, Vec3::ZERO, CharacterSettings { push_strength, ..Default::default() });
        (0..120).for_each(|_| walker.step(Vec3::X * 3.0));
        assert!(walker.feet().y < 0.02);
        walker.position(load).x - 2.0
    };
    assert!(pushed(30.0, 1.0) > 3.0);
    assert!(pushed(400.0, 1.0) < 0.05);
    assert!(pushed(400.0, 4.0) > 0.5);
    assert!(pushed(5.0, 0.0) < 0.02);
}

#[test]
fn a_heavy_ball_and_a_moving_wall_push_it() {
    let mut walker = Walker::on(
        Scene::on_floor().with(BodyDef { velocity: Vec3::X * 8.0, ..ball(1.0, -3.0, 1.0, 0.0) }),
        Vec3::ZERO,
    );
    walker.run(60);
    assert!(walker.feet().x > 3.0);

    let wall = BodyDef {
        motion: Motion::Kinematic,
        velocity: Vec3::X * 2.0,
        ..slab(Vec3::new(0.1, 2.0, 2.0), Vec3::new(-0.5, 2.0, 0.0))
    };
    let mut walker = Walker::on(Scene::on_floor().with(wall), Vec3::ZERO);
    walker.stroll(Vec3::NEG_X, 60);
    assert_near(walker.feet().x, 2.0, 0.02);
}

#[test]
fn its_weight_tips_a_seesaw() {
    let mut scene = Scene::on_floor();
    let plank = scene.put(BodyDef {
        motion: Motion::Dynamic,
        mass: Some(30.0),
        ..slab(Vec3::new(3.0, 0.05, 1.0), Vec3::Y * 0.6)
    });
    scene.join(plank, None, frame(Vec3::Y * 0.6, Vec3::Z), joint(wirework_physics::JointKind::Hinge));
    let mut walker = Walker::on(scene, Vec3::new(2.0, 0.65, 0.0));
    walker.stroll(Vec3::ZERO, 120);
    assert!(walker.feet().y < 0.3 && (walker.feet().x - 2.0).abs() < 0.3, "{}", walker.feet());
}

#[test]
fn it_hovers_over_hills() {
    let [hills, _] = grounds(60, 1.0, |x, _| (x / 3.0).sin());
    let settings = CharacterSettings { hover_height: 1.5, ..Default::default() };
    let mut walker = Walker::new(Scene::sleepless().with(fixed(hills)), Vec3::new(-20.0, 2.0, 0.0), settings);
    walker.run(90);
    for _ in 0..400 {
        walker.stroll(Vec3::X * 5.0, 1);
        assert_near(walker.feet().y - (walker.feet().x / 3.0).sin(), 1.5, 0.35);
    }
}

#[test]
fn a_crowd_among_clutter_stays_sound_and_goes_on_alike_from_a_copy() {
    let (mut rng, mut scene) = (Rng::with_seed(8), Scene::on_floor());
    for index in 0..40 {
        let pose = Pose { position: random_vector(&mut rng, 6.0).with_y(0.3), ..random_pose(&mut rng, 0.0) };
        let motion = if index % 3 == 0 { Motion::Dynamic } else { Motion::Static };
        scene.put(BodyDef {
            shape: random_body(&mut rng),
            pose,
            motion,
            density: 100.0,
            ..BodyDef::default()
        });
    }
    let crowd: Vec<BodyId> =
        (0..12).map(|_| scene.put(person(random_vector(&mut rng, 5.0).with_y(2.0)))).collect();
    crowd.iter().for_each(|&id| scene.set_character(id, &CharacterSettings::default()).unwrap());
    let play = |scene: &mut Scene, mut rng: Rng| {
        for _ in 0..20 {
            let wishes: Vec<Vec3> =
                crowd.iter().map(|&id| random_vector(&mut rng, 6.0) - scene.position(id) * 0.5).collect();
            scene.jump(crowd[rng.usize(..crowd.len())]).unwrap();
            for _ in 0..30 {
                crowd.iter().zip(&wishes).for_each(|(&id, &velocity)| {
                    scene.walk(id, Stride { velocity, facing: velocity }).unwrap()
                });
                scene.run(1);
                for &id in &crowd {
                    let (position, velocity) = (scene.position(id), scene.get(id).velocity());
                    assert!(
                        (0.5..8.0).contains(&position.y) && velocity.length() < 20.0,
                        "{position} {velocity}"
                    );
                }
            }
        }
    };
    play(&mut scene, rng.fork());
    let mut copy = scene.clone();
    copy.go_through_bytes();
    [&mut scene, &mut copy].into_iter().for_each(|it| play(it, rng.clone()));
    assert_eq!(scene.hash(), copy.hash());
}
