//! A character in the air.

use glam::Vec3;
use wirework_physics::{BodyDef, CharacterSettings, Motion};

use crate::characters::{Walker, ledge};
use crate::scene::*;

impl Walker {
    fn press(&mut self) {
        self.scene.jump(self.id).unwrap();
    }

    /// The highest that its feet get before it lands.
    fn apex(&mut self) -> f32 {
        let mut highest = f32::MIN;
        for _ in 0..600 {
            self.tick();
            highest = highest.max(self.feet().y);
            if self.view().landed.is_some() {
                break;
            }
        }
        highest
    }
}

#[test]
fn a_jump_is_as_high_as_it_is_set_at_any_length_of_step() {
    for (jump_height, rate) in [(1.3, 60.0), (1.3, 30.0), (1.3, 240.0), (4.0, 60.0)] {
        let mut walker = Walker::new(
            Scene::on_floor(),
            Vec3::ZERO,
            CharacterSettings { jump_height, ..Default::default() },
        );
        walker.press();
        let heights = (0..rate as usize).map(|_| {
            walker.world.step(1.0 / rate);
            walker.feet().y
        });
        assert_near(heights.fold(0.0, f32::max), jump_height, 0.005);
    }
}

#[test]
fn it_lands_once_at_the_speed_of_its_fall_and_does_not_slide_down_a_slope() {
    let mut walker = Walker::on(Scene::sleepless().with(tilted(floor(), 35.0)), Vec3::Y * 5.09);
    walker.apex();
    assert_near(walker.view().landed.unwrap(), (2.0 * 2.0 * G * 5.0).sqrt(), 0.4);
    walker.stroll(Vec3::ZERO, 60);
    assert_near(walker.feet().x, 0.0, 0.12);
}

#[test]
fn letting_go_early_makes_a_lower_jump() {
    let height = |held: usize| {
        let mut walker = Walker::on(Scene::on_floor(), Vec3::ZERO);
        walker.press();
        walker.run(held);
        walker.scene.end_jump(walker.id).unwrap();
        walker.apex()
    };
    assert!((0.3..0.5).contains(&height(1)) && (0.8..1.1).contains(&height(8)) && height(22) > 1.29);
}

#[test]
fn it_can_jump_a_moment_after_an_edge_and_no_later() {
    let jumps = |late: usize| {
        let mut walker = Walker::on(Scene::sleepless().with(ledge(0.0, 0.0)), Vec3::X);
        walker.stroll(Vec3::ZERO, 1);
        while walker.view().ground.is_some() {
            walker.step(Vec3::NEG_X * 5.0);
        }
        assert!(walker.feet().y > -0.15);
        walker.run(late);
        walker.press();
        walker.tick();
        walker.view().jumped.is_some()
    };
    assert_eq!([0, 6, 9].map(jumps), [true, true, false]);
}

#[test]
fn a_jump_is_kept_for_a_moment_before_landing_and_no_longer() {
    let jumps = |height: f32| {
        let mut walker = Walker::on(Scene::on_floor(), Vec3::Y * 3.0);
        while walker.feet().y > height {
            walker.tick();
        }
        walker.press();
        (0..40).any(|_| {
            walker.tick();
            walker.view().jumped.is_some()
        })
    };
    assert_eq!([0.8, 2.0].map(jumps), [true, false]);
}

#[test]
fn extra_jumps_run_out_and_come_back_on_landing() {
    let mut walker = Walker::new(
        Scene::on_floor(),
        Vec3::ZERO,
        CharacterSettings { extra_jumps: 1, ..Default::default() },
    );
    for _ in 0..2 {
        let jumps = [0; 3].map(|_| {
            walker.press();
            walker.tick();
            let jumped = walker.view().jumped;
            walker.run(21);
            jumped
        });
        assert_eq!(jumps, [Some(0), Some(1), None]);
        walker.run(60);
    }
}

#[test]
fn air_control_is_a_share_of_its_acceleration() {
    let mut walker = Walker::new(
        Scene::on_floor(),
        Vec3::Y * 50.0,
        CharacterSettings { air_control: 0.1, fastest_fall: 8.0, ..Default::default() },
    );
    (0..60).for_each(|_| walker.step(Vec3::X * 10.0));
    assert_near(walker.get(walker.id).velocity().distance(Vec3::new(4.0, -8.0, 0.0)), 0.0, 0.02);
}

#[test]
fn a_jump_on_a_moving_platform_comes_down_where_it_began() {
    let mut scene = Scene::sleepless();
    let deck =
        scene.put(BodyDef { motion: Motion::Kinematic, velocity: Vec3::new(6.0, 1.0, 0.0), ..floor() });
    let mut walker = Walker::on(scene, Vec3::ZERO);
    walker.run(30);
    let before = walker.feet() - walker.position(deck);
    walker.press();
    walker.apex();
    walker.stroll(Vec3::ZERO, 10);
    assert_near((walker.feet() - walker.position(deck)).distance(before), 0.0, 0.01);
}

#[test]
fn a_knock_throws_it_and_takes_its_control_away_for_a_time() {
    let mut walker = Walker::on(Scene::on_floor(), Vec3::ZERO);
    walker.run(60);
    walker.scene.knock_back(walker.id, Vec3::new(-6.0, 4.0, 0.0), 0.4).unwrap();
    walker.press();
    (0..22).for_each(|_| walker.step(Vec3::X * 5.0));
    assert_agrees(walker.feet().x, -2.2);
    (0..60).for_each(|_| walker.step(Vec3::X * 5.0));
    assert_agrees(walker.view().own_velocity.x, 5.0);
}
