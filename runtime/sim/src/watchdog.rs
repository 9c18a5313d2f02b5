//! What is in a game, and what in it looks wrong. Looking changes nothing.

use wirework_ecs::Vec3;
use wirework_graph::Host;
use wirework_physics::{Filter, Motion, WORLD_LIMIT};

use crate::features::bodies::entity_of;
use crate::simulation::Simulation;

/// How far a body may be inside a wall, in metres. The solver lets a hard landing go a few centimetres in.
const DEEPEST: f32 = 0.1;
/// How far below the lowest static body another has surely left the level, in metres.
const ABYSS: f32 = 20.0;

/// How much a game has of each kind of thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// Entities.
    pub entities: usize,
    /// Bodies.
    pub bodies: usize,
    /// The dynamic bodies that are not asleep.
    pub awake: usize,
    /// Graphs that are running.
    pub graphs: usize,
    /// Runs that wait.
    pub waiting: usize,
}

impl Simulation {
    /// Counts what it has.
    pub fn census(&self) -> Census {
        let ((graphs, waiting), bodies) = (self.machine.census(), || self.stage.bodies.physics.bodies());
        let awake = bodies().filter(|it| it.motion() == Motion::Dynamic && !it.is_asleep()).count();
        Census { entities: self.world().len(), bodies: bodies().count(), awake, graphs, waiting }
    }

    /// A sentence for each dynamic body that is inside a static one or under the floor, and for an `eye` that is inside
    /// a static one.
    pub fn watchdog(&self, eye: Vec3) -> impl Iterator<Item = String> {
        let physics = &self.stage.bodies.physics;
        let name = move |user: u64| self.stage.name_of(entity_of(user));
        let cast = move |from, way, reach| {
            physics.cast_ray(from, way, reach, Filter::only(&|it| it.motion() == Motion::Static))
        };
        let place = |at: Vec3| format!("({:.1}, {:.1}, {:.1})", at.x, at.y, at.z);

        let camera = cast(eye, Vec3::Y, 0.0)
            .map(|hit| format!("the camera is inside `{}` at {}", name(hit.user), place(eye)));
        let inside = physics.sunk(DEEPEST).map(move |(body, wall, depth)| {
            format!(
                "`{}` is {depth:.2} m inside `{}` at {}",
                name(body.user()),
                name(wall.user()),
                place(body.pose().position)
            )
        });
        let statics = physics.bodies().filter(|it| it.motion() == Motion::Static);
        let lowest = statics.map(|it| it.pose().position.y).reduce(f32::min);
        let under = physics.bodies().filter(|it| it.motion() == Motion::Dynamic).filter_map(move |body| {
            let (at, reach) = (body.pose().position, 2.0 * WORLD_LIMIT);
            let what = match cast(at, Vec3::NEG_Y, reach).is_none().then(|| cast(at, Vec3::Y, reach))? {
                Some(floor) => format!("is {:.2} m under `{}`", floor.distance, name(floor.user)),
                None if at.y < lowest? - ABYSS => "has fallen out of the level".to_owned(),
                None => return None,
            };
            Some(format!("`{}` {what} at {}", name(body.user()), place(at)))
        });
        camera.into_iter().chain(inside).chain(under)
    }
}
