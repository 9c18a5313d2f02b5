//! Meshes and routes as lines.

use wirework_ecs::{Color, Entity, Vec3};

use super::Build;
use crate::features::lines::DebugLine;
use crate::simulation::Simulation;

const MESH: Color = Color { a: 0.7, ..Color::rgb(0.2, 0.75, 1.0) };
const DROP: Color = Color::rgb(1.0, 0.6, 0.2);
const ROUTE: Color = Color::rgb(0.45, 1.0, 0.45);
/// In metres: how far round the eye a mesh is drawn, how far above the floor, and how far inside each area.
const REACH: f32 = 40.0;
const LIFT: Vec3 = Vec3::new(0.0, 0.04, 0.0);
const INSET: f32 = 0.02;

impl Simulation {
    /// That of one walker, or else of the first that is on its way, or the first that is not a player, or else a person's.
    fn shown_build(&self, walker: Entity) -> Build {
        let (stage, players) = (&self.stage, self.stage.players());
        let others = stage.bodies.movers.keys().copied().filter(|it| !players.contains(it));
        let mut all =
            std::iter::once(walker).chain(stage.play.trips.0.iter().map(|it| it.walker)).chain(others);
        all.find_map(|it| stage.build(it)).unwrap_or_else(|| stage.usual_build())
    }

    /// Measures now what [`navigation_lines`](Simulation::navigation_lines) would otherwise measure each time. It changes nothing of the state.
    pub fn prepare_navigation_lines(&mut self, near: Vec3, walker: Entity) {
        let build = self.shown_build(walker);
        self.stage.bodies.ask_map(build, |map| map.prepare(near, REACH.min(150.0 * build.0.radius)));
    }

    /// Lines that show every route, and round a point, the mesh of a walker. For none, it chooses one.
    pub fn navigation_lines(&self, near: Vec3, walker: Entity) -> Vec<DebugLine> {
        let (build, mut lines, mut drops) = (self.shown_build(walker), Vec::new(), Vec::new());
        let mut area = |corners: [Vec3; 4]| {
            let middle = corners[0].midpoint(corners[2]);
            let corners = corners.map(|it| it + (middle - it).signum().with_y(0.0) * INSET + LIFT);
            lines.extend((0..4).map(|side| DebugLine::new([corners[side], corners[(side + 1) % 4]], MESH)));
        };
        let mut drop = |[from, to]: [Vec3; 2]| {
            let brink = from.lerp(to.with_y(from.y), 0.7);
            drops.extend(
                [[from, brink], [brink, to]].map(|ends| DebugLine::new(ends.map(|it| it + LIFT), DROP)),
            );
        };
        let reach = REACH.min(150.0 * build.0.radius);
        self.stage.bodies.peek_at_map(build, &mut |map| map.outline((near, reach), &mut area, &mut drop));
        lines.append(&mut drops);
        for trip in &self.stage.play.trips.0 {
            let Some(mut before) = self.stage.frame(trip.walker).map(|it| it.feet) else { continue };
            for &(corner, _) in trip.corners.iter().rev() {
                let ends = [std::mem::replace(&mut before, corner), corner].map(|it| it + 3.0 * LIFT);
                lines.extend([ends, [corner, corner + 10.0 * LIFT]].map(|ends| DebugLine::new(ends, ROUTE)));
            }
        }
        lines
    }
}
