//! Meshes and routes as lines.

use wirework_ecs::{Color, Entity, Vec3};
use wirework_navigation::Stroke;

use super::{ASTRAY, Build, Trips};
use crate::features::bodies::Bodies;
use crate::features::frame::Setting;
use crate::features::lines::DebugLine;

const MESH: Color = Color::rgb(0.1, 0.65, 1.0);
const DROP: Color = Color { a: 0.7, ..Color::rgb(1.0, 0.6, 0.2) };
const ROUTE: Color = Color::rgb(0.45, 1.0, 0.45);
/// Of the rest of a way that cannot be walked.
const CUT_OFF: Color = Color::rgb(1.0, 0.25, 0.2);
/// In metres: how far round the eye a mesh is drawn, and how far above the floor.
const REACH: f32 = 40.0;
const LIFT: Vec3 = Vec3::new(0.0, 0.04, 0.0);

fn trace_route(mut before: Vec3, corners: impl Iterator<Item = Vec3>, lines: &mut Vec<DebugLine>) {
    for corner in corners {
        let ends = [std::mem::replace(&mut before, corner), corner].map(|it| it + 3.0 * LIFT);
        lines.extend([ends, [corner, corner + 10.0 * LIFT]].map(|ends| DebugLine::new(ends, ROUTE)));
    }
}

fn reach((walker, _): Build) -> f32 {
    REACH.min(150.0 * walker.radius)
}

impl Setting<'_> {
    /// That of the first of some entities that is a character, or else a person's.
    pub(crate) fn first_build(self, mut among: impl Iterator<Item = Entity>) -> Build {
        among.find_map(|it| self.build(it)).unwrap_or_else(|| self.usual_build())
    }

    /// A mesh round a point.
    pub(crate) fn trace_mesh(self, build: Build, near: Vec3, lines: &mut Vec<DebugLine>) {
        let mut draw = |stroke: Stroke, ends: [Vec3; 2]| {
            let [from, to] = ends.map(|it| it + LIFT);
            match stroke {
                Stroke::Edge => lines.push(DebugLine::new([from, to], MESH)),
                Stroke::Hatch => lines.push(DebugLine::new([from, to], Color { a: 0.2, ..MESH })),
                // A tick over the edge says enough, and lines down to the ground would fence every wall.
                Stroke::Drop => {
                    let brink = from.lerp(to.with_y(from.y), 0.7);
                    lines.extend(
                        [[from, brink], [brink, brink.move_towards(to, 0.3)]]
                            .map(|ends| DebugLine::new(ends, DROP)),
                    );
                }
            }
        };
        self.bodies.peek_at_map(build, &mut |map| map.trace((near, reach(build)), &mut draw));
    }

    /// What is left of each walker's route.
    pub(crate) fn trace_trips(self, trips: &Trips, lines: &mut Vec<DebugLine>) {
        for (trip, frame) in trips.0.iter().filter_map(|it| Some((it, self.frame(it.walker)?))) {
            trace_route(frame.feet, trip.corners.iter().rev().map(|it| it.0), lines);
        }
    }
}

impl Bodies {
    /// Measures once what `trace_mesh` would otherwise measure each time.
    pub(crate) fn prepare_mesh(&mut self, build: Build, near: Vec3) {
        self.ask_map(build, |map| map.prepare(near, reach(build)));
    }

    /// The way from each of some points to the next.
    pub(crate) fn trace_way(&mut self, build: Build, points: &[Vec3], lines: &mut Vec<DebugLine>) {
        for leg in points.windows(2) {
            let found = self.ask_map(build, |map| {
                map.locate(leg[0], ASTRAY).map(|from| (from.point, map.route(from, leg[1])))
            });
            let Some((from, route)) = found else { continue };
            trace_route(from, route.corners.iter().map(|it| it.point), lines);
            let end = route.corners.last().filter(|_| !route.is_whole);
            lines.extend(end.map(|it| DebugLine::new([it.point + 3.0 * LIFT, leg[1] + 3.0 * LIFT], CUT_OFF)));
        }
    }
}

impl Trips {
    pub(crate) fn walkers(&self) -> impl Iterator<Item = Entity> {
        self.0.iter().map(|it| it.walker)
    }
}
