//! Plays a game twice, side by side. One goes through a snapshot's bytes before every tick, and has to keep the other's hash.

use wirework_sim::{DeviceEvent, Key, Session, Simulation, Snapshot};

use crate::fixture::{self, said};

pub(crate) struct Twins {
    plain: Session,
    restored: Session,
}

impl Twins {
    pub(crate) fn new(files: &[(&str, &str)]) -> Twins {
        Twins { plain: fixture::session(files), restored: fixture::session(files) }
    }

    /// A level with these entities and one graph.
    pub(crate) fn level(entities: &str, graph: &str) -> Twins {
        Twins { plain: fixture::level(entities, graph), restored: fixture::level(entities, graph) }
    }

    /// What is logged, and what faults.
    #[track_caller]
    pub(crate) fn run(&mut self, ticks: u32) -> Vec<String> {
        for _ in 0..ticks {
            let simulation = self.restored.simulation_mut();
            let snapshot = Snapshot::from_bytes(&simulation.snapshot().unwrap().to_bytes()).unwrap();
            *simulation = Simulation::restore(simulation.game().clone(), snapshot).unwrap();
            self.plain.tick();
            self.restored.tick();
            self.restored.take_cues();
            assert_eq!(
                self.simulation().hash(),
                self.restored.simulation().hash(),
                "in tick {}",
                self.simulation().ticks()
            );
        }
        said(&mut self.plain)
    }

    /// Runs ticks in which nothing is to be logged or to fault.
    #[track_caller]
    pub(crate) fn pass(&mut self, ticks: u32) {
        assert_eq!(self.run(ticks), [""; 0]);
    }

    pub(crate) fn key(&mut self, key: Key, is_down: bool) {
        for session in [&mut self.plain, &mut self.restored] {
            session.device_event(DeviceEvent::Key(key, is_down));
        }
    }

    pub(crate) fn tap(&mut self, key: Key) {
        self.key(key, true);
        self.key(key, false);
    }

    pub(crate) fn simulation(&self) -> &Simulation {
        self.plain.simulation()
    }

    #[track_caller]
    pub(crate) fn value(&mut self, expression: &str) -> String {
        let found = fixture::value(&mut self.plain, expression);
        assert_eq!(fixture::value(&mut self.restored, expression), found);
        found
    }

    #[track_caller]
    pub(crate) fn near(&mut self, expression: &str, wanted: f32, tolerance: f32) {
        fixture::assert_near(&mut self.plain, expression, wanted, tolerance);
    }

    /// Holds an entity to within a millimetre of a point of the world.
    #[track_caller]
    pub(crate) fn is_at(&mut self, name: &str, [x, y, z]: [f32; 3]) {
        let position = format!("position_of(find(\"{name}\"))");
        let is_near = self.value(&format!("distance({position}, vec3({x}, {y}, {z})) < 0.001"));
        assert!(is_near == "true", "`{name}` is at {}, not ({x}, {y}, {z})", self.value(&position));
    }
}

/// The causes of faults, without their places.
pub(crate) fn causes(said: Vec<String>) -> Vec<String> {
    said.into_iter()
        .map(|line| line.split_once("`: ").map_or(line.clone(), |(_, cause)| cause.to_owned()))
        .collect()
}
