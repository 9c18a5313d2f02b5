//! Random scenes under random edits: valid throughout, and the same at any width, on any threads and after any restore.

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::Vec3;
use wirework_physics::{BodyDef, BodyId, ContactKind, Lanes, Locks, Motion, Passing, Pose, Threads};

use crate::scene::*;

#[derive(Clone)]
struct Playground {
    scene: Scene,
    rng: Rng,
    ids: Vec<BodyId>,
}

impl Playground {
    fn new(seed: u64) -> Self {
        let [hills, _] = grounds(12, 1.0, |x, z| 0.3 + 0.3 * (x * z).sin());
        let mut this =
            Self { scene: Scene::on_floor().with(fixed(hills)), rng: Rng::with_seed(seed), ids: Vec::new() };
        (0..60).for_each(|_| this.add());
        // Flush boxes, where zeros and ties abound, and a raft with more contacts than there are colours.
        this.scene.put(BodyDef {
            motion: Motion::Dynamic,
            ..slab(Vec3::new(5.0, 0.5, 5.0), Vec3::new(30.0, 0.5, 0.0))
        });
        (0..64).for_each(|i| _ = this.scene.put(cube(26.5 + (i % 8) as f32, 1.5, (i / 8) as f32 - 3.5)));
        this
    }

    fn define(&mut self) -> BodyDef {
        let rng = &mut self.rng;
        BodyDef {
            shape: random_body(rng),
            motion: [Motion::Static, Motion::Kinematic].get(rng.usize(0..12)).copied().unwrap_or_default(),
            pose: random_pose(rng, 2.5),
            velocity: random_vector(rng, 3.0),
            angular_velocity: random_vector(rng, 3.0),
            density: 50.0 + 2000.0 * rng.f32(),
            friction: rng.f32(),
            bounce: (2.0 * rng.f32() - 1.2).max(0.0),
            angular_damping: 3.0 * rng.f32(),
            rolling_resistance: (rng.f32() - 0.8).max(0.0),
            locks: Locks {
                movement: [0; 3].map(|_| rng.u8(0..60) == 0),
                turning: [0; 3].map(|_| rng.u8(0..10) == 0),
            },
            passing: Passing { layer: rng.u8(0..3), ..Passing::default() },
            trigger: rng.u8(0..10) == 0,
            ..BodyDef::default()
        }
    }

    fn add(&mut self) {
        let def = self.define();
        self.ids.push(self.scene.put(def));
    }

    fn edit_and_step(&mut self) {
        let (index, def) = (self.rng.usize(0..self.ids.len()), self.define());
        let (id, scene) = (self.ids[index], &mut self.scene);
        match self.rng.u8(0..24) {
            0 => self.add(),
            1 => scene.remove(self.ids.swap_remove(index)).unwrap(),
            2 => scene.teleport(id, def.pose).unwrap(),
            3 => {
                let user = scene.get(id).user();
                scene.shapes[user as usize] = def.shape.clone();
                scene.redefine(id, &BodyDef { user, ..def }).unwrap();
            }
            4 => scene.set_velocity(id, def.velocity * 10.0).unwrap(),
            5 => scene.apply_impulse(id, def.velocity * 100.0, Some(def.pose.position)).unwrap(),
            6..12 if scene.get(id).motion() == Motion::Kinematic => {
                let pose = scene.get(id).pose();
                scene.move_to(id, Pose { position: pose.position + def.velocity * DT, ..pose }).unwrap();
            }
            12 | 13 => {
                let (other, at) =
                    (Some(self.ids[index / 2]).filter(|&other| other != id), scene.get(id).pose());
                let breaking_force = self.rng.bool().then_some(50_000.0);
                scene.join(
                    id,
                    other,
                    at,
                    wirework_physics::JointSettings {
                        breaking_force,
                        ..crate::endurance::random_joint(&mut self.rng)
                    },
                );
            }
            14 => scene.set_layers_meet(def.passing.layer, 2, self.rng.bool()).unwrap(),
            15 => scene.apply_force(id, def.velocity * 5000.0, Some(def.pose.position)).unwrap(),
            _ => {}
        }
        self.scene.validate().unwrap();
        self.scene.run(1);
    }
}

#[test]
fn every_lane_width_gives_the_same_hash() {
    for seed in 0..3 {
        let mut runs: Vec<_> =
            Lanes::available().into_iter().map(|lanes| (lanes, Playground::new(seed))).collect();
        for step in 0..200 {
            let mut hashes = BTreeSet::new();
            for (lanes, run) in &mut runs {
                run.scene.set_lanes(*lanes);
                run.edit_and_step();
                assert_eq!(run.scene.lanes(), *lanes);
                hashes.insert(run.scene.hash());
                assert_eq!(hashes.len(), 1, "{lanes:?} differs at step {step} of seed {seed}");
            }
        }
    }
}

#[test]
fn every_number_of_threads_gives_the_same_hash() {
    let mut start = Playground::new(3);
    for i in 0..900 {
        let mut def = BodyDef { trigger: false, ..start.define() };
        def.pose.position =
            Vec3::new((i % 15) as f32 - 7.0, 1.0 + (i / 225) as f32, (i / 15 % 15) as f32 - 7.0) * 1.2;
        start.scene.put(if i % 4 == 0 { def } else { BodyDef { pose: def.pose, ..BodyDef::default() } });
    }
    let mut runs = [1, 2, 3, 8].map(|count| {
        let mut run = start.clone();
        run.scene.set_threads(Threads::new(count.try_into().unwrap()));
        run
    });
    for step in 0..50 {
        runs.iter_mut().for_each(Playground::edit_and_step);
        assert_eq!(runs.each_ref().map(|run| run.scene.hash()), [runs[0].scene.hash(); 4], "step {step}");
    }
    assert_eq!(runs.map(|run| run.scene.threads().have_started()), [false, true, true, true]);
}

#[test]
fn restoring_or_cloning_at_every_step_changes_nothing() {
    let mut straight = Playground::new(7);
    let (mut restored, mut cloned) = (straight.clone(), straight.clone());
    let mut hashes = BTreeSet::new();
    for _ in 0..400 {
        restored.scene.go_through_bytes();
        cloned.scene.world = cloned.scene.world.clone();
        [&mut straight, &mut restored, &mut cloned].into_iter().for_each(Playground::edit_and_step);
        assert_eq!([restored.scene.hash(), cloned.scene.hash()], [straight.scene.hash(); 2]);
        assert!(hashes.insert(straight.scene.hash()));
    }
}

#[test]
fn events_are_sorted_and_alternate_under_any_edits() {
    for seed in 10..18 {
        let (mut playground, mut touching) = (Playground::new(seed), BTreeSet::new());
        for _ in 0..400 {
            playground.edit_and_step();
            assert!(playground.scene.events().is_sorted_by_key(|event| event.bodies));
            for event in playground.scene.events() {
                let pair = (event.bodies, event.users, event.trigger);
                assert!(if event.kind == ContactKind::Began {
                    touching.insert(pair)
                } else {
                    touching.remove(&pair)
                });
                assert!(event.point.is_finite() && event.normal.is_finite() && event.speed >= 0.0);
            }
        }
        let exists = |id: &BodyId| playground.scene.body(*id).is_some();
        assert!(!touching.is_empty() && touching.iter().all(|(bodies, ..)| bodies.iter().all(exists)));
    }
}
