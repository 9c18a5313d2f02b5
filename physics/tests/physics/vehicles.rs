//! Driving: against the settings, and against what a driver expects.

use glam::{Quat, Vec3};
use wirework_physics::{
    BodyDef, BodyId, Drive, Motion, Pedals, Pose, Settings, Shape, VehicleSettings, VehicleView, Wheel,
};

use crate::scene::*;

/// How high its middle stands.
const RIDE: f32 = 0.63;
const HUNDRED: f32 = 100.0 / 3.6;
const FLAT_OUT: Pedals = Pedals { throttle: 1.0, steering: 0.0, brake: 0.0, handbrake: false };
const BRAKE: Pedals = Pedals { throttle: 0.0, brake: 1.0, ..FLAT_OUT };

#[derive(Clone)]
struct Car {
    scene: Scene,
    id: BodyId,
}

fn plain(friction: f32) -> BodyDef {
    BodyDef { friction, ..slab(Vec3::new(4000.0, 0.5, 4000.0), Vec3::Y * -0.5) }
}

fn road() -> Scene {
    Scene::sleepless().with(plain(0.6))
}

impl Car {
    /// It faces -Z, and `pose` is that of the ground under it.
    fn new(mut scene: Scene, pose: Pose, settings: VehicleSettings) -> Self {
        let wheel = |(x, z): (f32, f32)| Wheel { position: Vec3::new(x, -0.3, z), radius: 0.33, width: 0.24 };
        let wheels = [(-0.8, -1.3), (0.8, -1.3), (-0.8, 1.3), (0.8, 1.3)].map(wheel).into();
        let (shape, pose) =
            (Shape::Box { half_extents: Vec3::new(0.9, 0.35, 2.0) }, pose.place(Pose::at(Vec3::Y * RIDE)));
        let id = scene.put(BodyDef { shape, pose, mass: Some(1500.0), friction: 0.2, ..BodyDef::default() });
        scene.set_vehicle(id, &VehicleSettings { wheels, ..settings }).unwrap();
        Self { scene, id }
    }

    fn on(scene: Scene) -> Self {
        Self::new(scene, Pose::default(), VehicleSettings::default())
    }

    fn at_speed(scene: Scene, speed: f32, settings: VehicleSettings) -> Self {
        let mut car = Self::new(scene, Pose::default(), settings);
        car.scene.set_velocity(car.id, Vec3::NEG_Z * speed).unwrap();
        car.drive(Pedals::default(), 1);
        car
    }

    fn drive(&mut self, pedals: Pedals, steps: usize) {
        for _ in 0..steps {
            self.scene.drive(self.id, pedals).unwrap();
            self.scene.tick();
        }
    }

    /// Returns the seconds that it took.
    fn until(&mut self, pedals: Pedals, is_done: impl Fn(&Self) -> bool) -> f32 {
        let steps = (1..6000).find(|_| {
            self.drive(pedals, 1);
            is_done(self)
        });
        self.scene.validate().unwrap();
        steps.expect("it never got there") as f32 * DT
    }

    fn cruise(&mut self, speed: f32, steering: f32, steps: usize) {
        (0..steps).for_each(|_| {
            self.drive(
                Pedals { throttle: (speed - self.view().speed).clamp(0.01, 1.0), steering, ..FLAT_OUT },
                1,
            )
        });
    }

    fn view(&self) -> VehicleView {
        self.scene.vehicle(self.id).unwrap()
    }

    fn position(&self) -> Vec3 {
        self.scene.position(self.id)
    }

    fn axis(&self, own: Vec3) -> Vec3 {
        self.scene.get(self.id).pose().rotation * own
    }

    /// How far it points from the way that it goes, in degrees.
    fn drift(&self) -> f32 {
        self.axis(Vec3::NEG_Z).angle_between(self.scene.get(self.id).velocity()).to_degrees()
    }

    fn turning_radius(&self) -> f32 {
        self.scene.get(self.id).velocity().length() / self.scene.get(self.id).angular_velocity().y.abs()
    }
}

#[test]
fn dropped_it_settles_where_its_wheels_were_put_and_sleeps() {
    let mut car = Car::new(Scene::on_floor(), Pose::at(Vec3::Y), VehicleSettings::default());
    car.scene.run(180);
    assert!(car.scene.get(car.id).is_asleep());
    assert_near(car.position().distance(Vec3::Y * RIDE), 0.0, 0.01);
    for wheel in car.scene.wheels(car.id) {
        assert_near(wheel.raised, 0.0, 0.01);
        assert_near(wheel.load, 1500.0 * G / 4.0, 150.0);
    }
    let floor = car.scene.bodies().next().unwrap().id();
    car.scene.remove(floor).unwrap();
    car.scene.run(30);
    assert!(car.position().y < 0.0);
}

#[test]
fn two_seconds_of_throttle_take_it_straight_on() {
    for drive in [Drive::Front, Drive::Rear, Drive::All] {
        let mut car = Car::new(road(), Pose::default(), VehicleSettings { drive, ..Default::default() });
        car.drive(FLAT_OUT, 120);
        assert!(car.position().z < -7.0 && car.position().x.abs() < 0.01, "{drive:?}: {}", car.position());
    }
}

#[test]
fn it_reaches_the_figures_that_it_is_set_to() {
    for (top_speed, time_to_100, stopping_time, drive, gears) in [
        (50.0, 6.0, 3.0, Drive::All, 5),
        (80.0, 3.5, 2.7, Drive::All, 7),
        (45.0, 9.0, 4.0, Drive::Front, 5),
        (60.0, 5.5, 3.0, Drive::Rear, 6),
        (33.0, 20.0, 6.0, Drive::Rear, 1),
    ] {
        let settings =
            VehicleSettings { top_speed, time_to_100, stopping_time, drive, gears, ..Default::default() };
        let mut car = Car::new(road(), Pose::at(Vec3::Z * 3900.0), settings);
        assert_near(car.until(FLAT_OUT, |car| car.view().speed >= HUNDRED), time_to_100, 0.1 * time_to_100);
        assert_near(
            car.clone().until(BRAKE, |car| car.view().speed < 0.05),
            stopping_time,
            0.1 * stopping_time,
        );
        car.drive(FLAT_OUT, 3000);
        assert_near(car.view().speed, top_speed, 0.03 * top_speed);
        assert!(car.view().gear == gears as i32 && car.view().revs > 0.85);
    }
}

#[test]
fn holding_back_brakes_and_then_reverses() {
    let mut car = Car::at_speed(road(), 15.0, VehicleSettings::default());
    let back = Pedals { throttle: -1.0, ..FLAT_OUT };
    assert!(car.until(back, |car| car.view().speed < 0.0) < 2.0);
    car.drive(back, 600);
    assert!(car.view().gear == -1 && (car.view().speed + 10.0).abs() < 0.5, "{:?}", car.view());
}

#[test]
fn its_braking_distance_follows_the_grip_of_its_tyres_and_of_the_ground() {
    let distance = |grip: f32, friction: f32| {
        let mut car = Car::at_speed(
            Scene::sleepless().with(plain(friction)),
            20.0,
            VehicleSettings { grip, ..Default::default() },
        );
        car.until(BRAKE, |car| car.view().speed < 0.05);
        -car.position().z
    };
    let half = distance(0.5, 0.6);
    assert_near(half, 20.0 * 20.0 / (2.0 * 0.6 * G), 0.1 * half);
    assert_near(distance(0.25, 0.6), 2.0 * half, 0.15 * half);
    assert_agrees(distance(1.0, 0.15), half);
}

#[test]
fn without_abs_its_wheels_lock_and_it_cannot_steer() {
    let swerve = |abs: bool| {
        let mut car = Car::at_speed(road(), 20.0, VehicleSettings { abs, grip: 0.5, ..Default::default() });
        car.drive(BRAKE, 15);
        car.drive(Pedals { steering: 1.0, ..BRAKE }, 90);
        (car.position().x, car.scene.wheels(car.id).filter(|wheel| wheel.speed == 0.0).count())
    };
    let [with, without] = [true, false].map(swerve);
    assert!(with.0 > 2.0 && with.1 == 0 && without.0.abs() < 0.3 && without.1 == 4, "{with:?} {without:?}");
}

#[test]
fn without_traction_control_its_wheels_spin_on_ice() {
    let slip = |traction_control: bool| {
        let settings = VehicleSettings { traction_control, drive: Drive::Rear, ..Default::default() };
        let mut car = Car::new(Scene::sleepless().with(plain(0.05)), Pose::default(), settings);
        car.drive(FLAT_OUT, 90);
        car.view().slip
    };
    assert_eq!([true, false].map(slip), [0.0, 1.0]);
}

#[test]
fn it_turns_equally_both_ways_and_leans_outwards() {
    let [left, right] = [-0.4, 0.4].map(|steering| {
        let mut car = Car::at_speed(road(), 15.0, VehicleSettings::default());
        car.cruise(15.0, steering, 240);
        car
    });
    assert!(right.position().x > 15.0);
    assert_near(left.position().distance(right.position() * Vec3::new(-1.0, 1.0, 1.0)), 0.0, 0.1);
    let lean = right.axis(Vec3::X).y.asin().to_degrees();
    assert!((0.7..5.0).contains(&lean), "{lean}");
    assert_near(left.axis(Vec3::X).y, -right.axis(Vec3::X).y, 0.001);
}

#[test]
fn flatness_lessens_its_lean() {
    let lean = |flatness: f32| {
        let mut car = Car::at_speed(road(), 15.0, VehicleSettings { flatness, ..Default::default() });
        car.cruise(15.0, 0.4, 180);
        car.axis(Vec3::X).y
    };
    assert!(lean(0.0) > 3.0 * lean(1.0));
}

#[test]
fn it_dips_under_braking_and_squats_as_it_pulls_away() {
    let pitch = |pedals: Pedals| {
        let mut car = Car::at_speed(road(), 12.0, VehicleSettings::default());
        car.drive(pedals, 40);
        car.axis(Vec3::NEG_Z).y.asin().to_degrees()
    };
    assert!(pitch(BRAKE) < -0.7 && pitch(FLAT_OUT) > 0.3, "{} {}", pitch(BRAKE), pitch(FLAT_OUT));
}

#[test]
fn under_power_front_drive_runs_wide_and_rear_drive_swings_its_tail() {
    let powered = |drive: Drive, traction_control: bool| {
        let mut car = Car::at_speed(
            road(),
            12.0,
            VehicleSettings { drive, traction_control, time_to_100: 4.0, ..Default::default() },
        );
        car.cruise(12.0, 0.6, 90);
        let before = car.turning_radius();
        car.drive(Pedals { steering: 0.6, ..FLAT_OUT }, 45);
        let slips: Vec<f32> = car.scene.wheels(car.id).map(|wheel| wheel.slip).collect();
        (car.turning_radius() / before, (slips[0] + slips[1]) / (slips[2] + slips[3]), car.drift())
    };
    let (wider, front_over_rear, drift) = powered(Drive::Front, true);
    assert!(wider > 1.1 && front_over_rear > 1.5 && drift < 4.0, "{wider} {front_over_rear} {drift}");
    let [front, rear] = [Drive::Front, Drive::Rear].map(|drive| powered(drive, false));
    assert!(front.0 > 1.5 && front.2 < 4.0 && rear.0 < 1.0 && rear.2 > 10.0, "{front:?} {rear:?}");
}

#[test]
fn the_handbrake_swings_its_tail_and_nothing_else_does() {
    let drift = |pedals: Pedals, speed: f32| {
        let mut car = Car::at_speed(road(), speed, VehicleSettings::default());
        (0..60).fold(0.0_f32, |most, _| {
            car.drive(Pedals { steering: 1.0, ..pedals }, 1);
            most.max(car.drift())
        })
    };
    assert!(drift(Pedals { handbrake: true, ..Pedals::default() }, 20.0) > 35.0);
    for (pedals, speed) in [(FLAT_OUT, 20.0), (FLAT_OUT, 48.0), (Pedals::default(), 40.0), (BRAKE, 35.0)] {
        assert!(drift(pedals, speed) < 14.0, "{pedals:?} at {speed}: {}", drift(pedals, speed));
    }
}

#[test]
fn it_lands_a_jump_on_its_wheels_and_drives_on() {
    let ramp = BodyDef {
        pose: Pose::at(Vec3::new(0.0, 1.0, -14.0)),
        ..fixed(Shape::Ramp { half_extents: Vec3::new(3.0, 1.0, 4.0) })
    };
    let mut car = Car::at_speed(road().with(ramp), 25.0, VehicleSettings::default());
    car.until(FLAT_OUT, |car| car.position().z < -20.0);
    assert!(car.until(FLAT_OUT, |car| car.view().wheels_down > 0) > 1.0);
    car.drive(FLAT_OUT, 60);
    assert!(
        car.view().wheels_down == 4 && car.view().speed > 23.0 && car.axis(Vec3::Y).y > 0.999,
        "{:?}",
        car.view()
    );
    assert_near(car.position().x, 0.0, 0.3);
}

#[test]
fn it_climbs_a_kerb_slowly_and_is_not_thrown_by_one_at_speed() {
    for speed in [1.7, 30.0] {
        let kerb = slab(Vec3::new(10.0, 0.15, 100.0), Vec3::Z * -104.0);
        let mut car = Car::at_speed(road().with(kerb), speed, VehicleSettings::default());
        for _ in 0..240 {
            car.cruise(speed + 0.1, 0.0, 1);
            assert!(
                car.position().y < RIDE + 0.35 && car.view().speed > 0.9 * speed,
                "{speed}: {}",
                car.position()
            );
        }
        assert_near(car.position().y, RIDE + 0.15, 0.02);
    }
}

/// Situation 8.
#[test]
fn braked_sideways_on_a_slope_it_stays_put() {
    for (pedals, turn) in [(BRAKE, 0.0), (Pedals::default(), 0.0), (Pedals::default(), 1.0)] {
        let rotation = Quat::from_rotation_z(15_f32.to_radians()) * Quat::from_rotation_y(turn);
        let mut car = Car::new(
            Scene::sleepless().with(tilted(floor(), 15.0)),
            Pose { position: Vec3::ZERO, rotation },
            Default::default(),
        );
        let start = car.position();
        car.drive(pedals, 1800);
        assert_near(car.position().distance(start), 0.0, 0.01);
    }
}

/// Situation 9.
#[test]
fn a_wheel_does_not_drop_into_a_gap() {
    let deck = |z: f32| slab(Vec3::new(5.0, 0.5, 5.0), Vec3::new(0.0, -0.5, z));
    let mut car = Car::on(Scene::sleepless().with(deck(3.0)).with(deck(-7.05)));
    while car.position().z > -5.0 {
        car.cruise(0.5, 0.0, 1);
        assert!(car.view().wheels_down == 4 && car.scene.wheels(car.id).all(|wheel| wheel.raised > -0.01));
        assert_near(car.position().y, RIDE, 0.003);
    }
}

#[test]
fn it_rides_a_moving_platform() {
    let mut scene = Scene::new(Settings::default());
    let deck =
        scene.put(BodyDef { motion: Motion::Kinematic, ..slab(Vec3::new(6.0, 0.5, 6.0), Vec3::Y * -0.5) });
    let mut car = Car::new(scene, Pose::at(Vec3::X * 2.0), VehicleSettings::default());
    car.scene.run(90);
    assert!(car.scene.get(car.id).is_asleep());
    for step in 1..=600 {
        let along = 1.0 - (step as f32 * DT).cos();
        let pose = Pose {
            position: Vec3::new(3.0 * along, along - 0.5, -2.0 * along),
            rotation: Quat::from_rotation_y(0.5 * along),
        };
        car.scene.move_to(deck, pose).unwrap();
        car.scene.run(1);
        assert_near(
            pose.relative(Pose::at(car.position())).position.distance(Vec3::new(2.0, RIDE + 0.5, 0.0)),
            0.0,
            0.05,
        );
    }
}

#[test]
fn it_pushes_crates_and_presses_on_what_it_drives_over() {
    let mut scene = Scene::on_floor();
    let load = scene.put(BodyDef { mass: Some(200.0), ..cube(0.0, 0.5, -4.0) });
    let plank = scene.put(BodyDef {
        motion: Motion::Dynamic,
        mass: Some(8.0),
        ..slab(Vec3::new(1.5, 0.02, 0.3), Vec3::new(0.0, 0.02, -2.2))
    });
    let mut car = Car::on(scene);
    car.cruise(4.0, 0.0, 240);
    assert!(car.scene.position(load).z < -12.0 && car.view().speed > 3.0);
    assert!(
        car.scene.position(plank).y < 0.03 && car.scene.position(plank).z.abs() < 6.0,
        "{}",
        car.scene.position(plank)
    );
}

#[test]
fn it_rights_itself_from_its_side_and_its_roof_unless_that_is_off() {
    for (degrees, rights_itself) in [(90_f32, true), (-90.0, true), (180.0, true), (180.0, false)] {
        let pose = Pose { position: Vec3::Y * 1.2, rotation: Quat::from_rotation_z(degrees.to_radians()) };
        let mut car = Car::new(
            Scene::on_floor(),
            pose,
            VehicleSettings { rights_itself, air_levelling: 0.0, ..Default::default() },
        );
        car.scene.run(60);
        assert!(car.axis(Vec3::Y).y < 0.1);
        car.scene.run(200);
        assert_eq!(car.view().wheels_down == 4 && car.axis(Vec3::Y).y > 0.99, rights_itself, "{degrees}");
    }
}

#[test]
fn it_rights_itself_while_it_still_slides() {
    let pose = Pose { position: Vec3::Y, rotation: Quat::from_rotation_z(std::f32::consts::PI) };
    let mut car = Car::new(road(), pose, Default::default());
    car.scene.set_velocity(car.id, Vec3::NEG_Z * 30.0).unwrap();
    let seconds = car.until(Pedals::default(), |it| it.view().wheels_down == 4 && it.axis(Vec3::Y).y > 0.99);
    assert!(seconds < 3.0 && car.view().speed > 15.0, "{seconds} {:?}", car.view());
}

#[test]
fn it_levels_itself_in_the_air() {
    let tilt = |air_levelling: f32| {
        let pose = Pose { position: Vec3::Y * 50.0, rotation: Quat::from_rotation_x(0.8) };
        let mut car = Car::new(road(), pose, VehicleSettings { air_levelling, ..Default::default() });
        car.scene.run(90);
        car.axis(Vec3::Y).angle_between(Vec3::Y)
    };
    assert!(tilt(0.0) > 0.79 && tilt(0.5) < 0.1);
}

#[test]
fn wild_driving_over_hills_stays_sound_and_goes_on_alike_from_a_copy() {
    let [_, hills] =
        grounds(100, 6.0, |x, z| 2.0 * (x / 9.0).sin() * (z / 7.0).sin() + (x * x + z * z) / 900.0);
    let settings =
        VehicleSettings { drive: Drive::Rear, abs: false, traction_control: false, ..Default::default() };
    let (mut rng, mut car) = (
        fastrand::Rng::with_seed(3),
        Car::new(Scene::new(Settings::default()).with(fixed(hills)), Pose::at(Vec3::Y), settings),
    );
    let play = |car: &mut Car, mut rng: fastrand::Rng| {
        for _ in 0..100 {
            let [throttle, steering, luck] = random_vector(&mut rng, 1.0).to_array();
            car.drive(
                Pedals { throttle: (throttle + 0.7).min(1.0), steering, brake: 0.0, handbrake: luck > 0.8 },
                30,
            );
            car.scene.validate().unwrap();
            assert!(car.position().y > -2.0 && car.scene.get(car.id).velocity().length() < 50.0);
        }
    };
    play(&mut car, rng.fork());
    let mut copy = car.clone();
    copy.scene.go_through_bytes();
    [&mut car, &mut copy].into_iter().for_each(|it| play(it, rng.clone()));
    assert_eq!(car.scene.hash(), copy.scene.hash());
}
