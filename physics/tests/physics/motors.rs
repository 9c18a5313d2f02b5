//! Limits, motors, springs and friction, on every joint that has a position.

use glam::{Quat, Vec3};
use wirework_physics::{
    BodyDef, BodyId, JointDef, JointId, JointKind, JointSettings, Motion, Motor, Pose, Settings, Shape,
};

use crate::joints::period;
use crate::scene::*;

/// A crate on a joint with the world, whose position starts at `zero`.
struct Rig {
    scene: Scene,
    body: BodyId,
    joint: JointId,
    kind: JointKind,
    zero: f32,
    /// The mass, or the moment of inertia, that the joint moves.
    inertia: f32,
}

impl Rig {
    fn all() -> [Self; 4] {
        [JointKind::Hinge, JointKind::Slider, JointKind::Ball { swing: Some(0.5) }, JointKind::Distance].map(
            |kind| {
                let mut scene = Scene::new(Settings { gravity: Vec3::ZERO, sleeping: true });
                let body = scene.put(cube(0.0, 0.0, 0.0));
                // The hinge is at the crate's edge, as on a door.
                let (own, other, inertia) = match kind {
                    JointKind::Hinge => (Vec3::Y * 0.5, Vec3::Y * 0.5, 1000.0 / 6.0 + 250.0),
                    JointKind::Distance => (Vec3::ZERO, Vec3::X * -20.0, 1000.0),
                    JointKind::Slider => (Vec3::ZERO, Vec3::ZERO, 1000.0),
                    _ => (Vec3::ZERO, Vec3::ZERO, 1000.0 / 6.0),
                };
                let settings = JointSettings { frames: [own, other].map(Pose::at), ..joint(kind) };
                let joint = scene.add_joint(&JointDef { body, other: None, settings }).unwrap();
                Self { scene, body, joint, kind, zero: own.distance(other), inertia }
            },
        )
    }

    fn set(&mut self, change: impl FnOnce(&mut JointSettings)) {
        self.scene.change(self.joint, change);
    }

    fn position(&self) -> f32 {
        self.scene.joint(self.joint).unwrap().position - self.zero
    }

    fn speed(&self) -> f32 {
        self.scene.joint(self.joint).unwrap().speed
    }

    /// Pushes it forwards for some steps, and returns the farthest that it gets either way.
    fn push(&mut self, force: f32, steps: usize) -> f32 {
        (0..steps).fold(0.0, |farthest, _| {
            match self.kind {
                JointKind::Slider | JointKind::Distance => {
                    self.scene.apply_force(self.body, Vec3::X * force, None)
                }
                _ => self.scene.apply_torque(self.body, Vec3::X * force),
            }
            .unwrap();
            self.scene.run(1);
            farthest.max(self.position().abs())
        })
    }
}

#[test]
fn a_limit_stops_a_hard_push_dead_and_lets_go() {
    for mut rig in Rig::all() {
        let zero = rig.zero;
        rig.set(|it| it.limits = Some([zero - 0.4, zero + 0.9]));
        assert!(rig.push(100.0 * rig.inertia, 40) < 0.902, "{:?}", rig.kind);
        assert_near(rig.position(), 0.9, 0.001);
        rig.push(-rig.inertia, 30);
        assert_agrees(rig.speed(), -0.5);
        rig.push(-100.0 * rig.inertia, 40);
        assert_near(rig.position(), -0.4, 0.001);
        rig.scene.run(60);
        assert!(rig.scene.get(rig.body).is_asleep());
    }
}

#[test]
fn a_motor_speeds_up_by_its_strength_to_its_speed_and_gives_way_to_more() {
    for mut rig in Rig::all() {
        let strength = 2.0 * rig.inertia;
        rig.set(|it| it.motor = Motor::Speed { speed: 1.5, strength });
        rig.scene.run(30);
        assert_agrees(rig.speed(), 1.0);
        rig.push(-0.5 * strength, 45);
        assert_agrees(rig.speed(), 1.5);
        rig.push(-1.5 * strength, 30);
        assert_agrees(rig.speed(), 1.0);
    }
}

#[test]
fn a_motor_of_any_strength_stops_at_a_limit_and_leaves_it_at_its_speed() {
    for strength in [1e4, 1e12] {
        for mut rig in Rig::all() {
            let zero = rig.zero;
            rig.set(|it| {
                (it.limits, it.motor) =
                    (Some([zero - 1.0, zero + 0.5]), Motor::Speed { speed: 1.0, strength })
            });
            assert!(rig.push(0.0, 120) < 0.501 && rig.scene.get(rig.body).is_asleep(), "{:?}", rig.kind);
            assert_near(rig.position(), 0.5, 0.001);
            rig.set(|it| it.motor = Motor::Speed { speed: -0.5, strength });
            rig.scene.run(60);
            assert_near(rig.position(), 0.0, 0.02);
        }
    }
}

#[test]
fn a_motor_goes_to_its_target_holds_it_and_sleeps_but_never_on_the_way() {
    for mut rig in Rig::all() {
        let (position, strength) = (rig.zero - 0.1, 50.0 * rig.inertia);
        rig.set(|it| it.motor = Motor::Target { position, speed: 0.02, strength });
        rig.scene.run(150);
        assert_agrees(rig.position(), -0.05);
        rig.scene.run(240);
        assert!(rig.scene.get(rig.body).is_asleep());
        rig.push(0.9 * strength, 30);
        assert_near(rig.position(), -0.1, 0.001);
    }
}

#[test]
fn a_spring_on_any_joint_has_its_frequency_and_yields_by_hookes_law() {
    for mut rig in Rig::all() {
        let (position, joint) = (rig.zero + 0.2, rig.joint);
        rig.set(|it| it.motor = Motor::Spring { position, frequency: 2.0, damping_ratio: 0.0 });
        assert_agrees(
            period(&mut rig.scene, 120, |scene| scene.joint(joint).unwrap().position - position),
            0.5,
        );
        rig.set(|it| it.motor = Motor::Spring { position, frequency: 2.0, damping_ratio: 1.0 });
        rig.push(0.5 * rig.inertia * (2.0 * std::f32::consts::TAU).powi(2), 90);
        assert_agrees(rig.position(), 0.7);
    }
}

#[test]
fn friction_holds_up_to_its_force_and_then_takes_that_off() {
    for mut rig in Rig::all() {
        let friction = rig.inertia;
        rig.set(|it| it.friction = friction);
        assert!(rig.push(0.98 * friction, 30) < 0.001, "{:?}", rig.kind);
        rig.push(3.0 * friction, 30);
        assert_agrees(rig.speed(), 1.0);
        rig.scene.run(120);
        assert_agrees(rig.position(), 0.75);
    }
}

#[test]
fn a_ball_joint_swings_no_wider_than_its_cone_whichever_way_it_is_thrown() {
    let mut rng = fastrand::Rng::with_seed(1);
    for swing in [0.0, 0.2, 1.0, 2.0] {
        let mut scene = Scene::sleepless();
        let limb = scene.put(capsule(0.0, -1.0, 0.0));
        scene.join(
            limb,
            None,
            frame(Vec3::ZERO, Vec3::NEG_Y),
            JointSettings { limits: Some([-0.3, 0.3]), ..joint(JointKind::Ball { swing: Some(swing) }) },
        );
        let mut widest = 0.0_f32;
        for step in 0..400 {
            if step % 40 == 0 {
                scene.set_velocity(limb, random_vector(&mut rng, 10.0)).unwrap();
            }
            scene.tick();
            widest = widest.max(scene.position(limb).angle_between(Vec3::NEG_Y));
        }
        assert_near(widest, swing, 0.01);
    }
}

#[test]
fn a_hinge_counts_its_turns_at_any_speed() {
    let [mut rig, ..] = Rig::all();
    rig.set(|it| {
        (it.frames, it.motor) = ([Pose::default(); 2], Motor::Speed { speed: 200.0, strength: 1e9 })
    });
    rig.scene.run(60);
    assert_near(rig.position(), 200.0, 0.1);
    assert!(
        (rig.scene.get(rig.body).pose().rotation * Vec3::Y).distance(Quat::from_rotation_x(200.0) * Vec3::Y)
            < 0.1
    );
}

#[test]
fn a_motor_lifts_a_load_through_a_light_arm() {
    let mut scene = Scene::sleepless();
    let arm = scene.put(BodyDef {
        motion: Motion::Dynamic,
        mass: Some(1.0),
        ..slab(Vec3::new(1.0, 0.05, 0.05), Vec3::X)
    });
    let load = scene.put(cube(2.0, -2.0, 0.0));
    let motor = Motor::Target { position: 0.5, speed: 0.5, strength: 1e5 };
    let hinge =
        scene.join(arm, None, frame(Vec3::ZERO, Vec3::Z), JointSettings { motor, ..joint(JointKind::Hinge) });
    scene.rope(load, Some(arm), Vec3::X, 2.0);
    scene.run(120);
    assert_near(scene.joint(hinge).unwrap().position, 0.5, 0.01);
    assert_near(scene.position(load).y, 2.0 * 0.5_f32.sin() - 2.0, 0.06);
}

#[test]
fn a_cart_on_driven_wheels_goes_straight_at_their_speed() {
    let mut scene = Scene::on_floor();
    let cart =
        scene.put(BodyDef { motion: Motion::Dynamic, ..slab(Vec3::new(1.0, 0.15, 0.5), Vec3::Y * 0.5) });
    for (x, z) in [(-0.8, -0.7), (-0.8, 0.7), (0.8, -0.7), (0.8, 0.7)] {
        let pose = Pose {
            position: Vec3::new(x, 0.4, z),
            rotation: Quat::from_rotation_x(std::f32::consts::FRAC_PI_2),
        };
        let wheel = scene.put(BodyDef {
            shape: Shape::Cylinder { radius: 0.4, half_height: 0.1 },
            pose,
            density: 300.0,
            ..BodyDef::default()
        });
        let motor = Motor::Speed { speed: -20.0, strength: 300.0 };
        scene.join(
            wheel,
            Some(cart),
            frame(pose.position, Vec3::Z),
            JointSettings { motor, ..joint(JointKind::Hinge) },
        );
    }
    scene.run(300);
    assert_agrees(scene.get(cart).velocity().x, 8.0);
    assert_near(scene.position(cart).y, 0.5, 0.005);
    assert_near(scene.position(cart).z, 0.0, 0.3);
}

#[test]
fn a_ball_joint_with_a_limited_twist_is_not_thrown_over_its_pole_and_gains_no_energy() {
    for nth in 0..20 {
        let mut scene = Scene::new(Settings { gravity: Vec3::ZERO, sleeping: false });
        let spin = Vec3::new(0.1 * nth as f32, 0.0, 12.0);
        let body = scene.put(BodyDef { angular_velocity: spin, ..cube(0.0, 0.0, 0.0) });
        scene.join(body, None, Pose::default(), JointSettings { limits: Some([-0.3, 0.3]), ..joint(BALL) });
        let energy = scene.energy();
        for _ in 0..120 {
            scene.tick();
            let swing = (scene.get(body).pose().rotation * Vec3::X).angle_between(Vec3::X);
            assert!(swing.to_degrees() < 151.0 && scene.energy() < 1.001 * energy, "{nth}: {swing}");
        }
    }
}
