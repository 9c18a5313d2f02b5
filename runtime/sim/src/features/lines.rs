//! Lines that graphs draw in the world, to show what they are thinking.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Color, Vec3};
use wirework_graph::{Refusal, nodes};

use crate::engine::Engine;
use crate::stage::Stage;

/// How many lines there may be at once.
const MAX_LINES: usize = 10_000;

/// What `draw_line` has drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DebugLine {
    /// Where it starts and ends.
    pub ends: [Vec3; 2],
    /// Its colour.
    pub color: Color,
    /// The first tick in which it is gone.
    pub(crate) until: u64,
}

impl DebugLine {
    /// One that is no part of the game.
    pub(crate) fn new(ends: [Vec3; 2], color: Color) -> DebugLine {
        DebugLine { ends, color, until: 0 }
    }
}

impl Stage {
    fn draw(&mut self, ends: [Vec3; 2], color: Color, seconds: f32) -> Result<(), Refusal> {
        if self.play.lines.len() >= MAX_LINES {
            return Err(Refusal(format!("there are already {MAX_LINES} lines; draw them for fewer seconds")));
        }
        self.play.lines.push(DebugLine { ends, color, until: self.play.tick_after(seconds) });
        Ok(())
    }
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Messages", call;
        /// Draws a line between two points of the world, for this tick or for some seconds.
        #[also = "draw_debug_line debug_line draw_ray gizmo"]
        #[example = "draw_line(position_of(self), to_world(self, vec3(0, 0, -2)), color: \"#ff4040\")"]
        Step draw_line(from: Vec3, to: Vec3; color: Color = Color::rgb(1.0, 1.0, 0.0), seconds: f32 = 0.0) {
            call.host.draw([from, to], color, seconds)?
        }
        /// Marks a point of the world with three lines, for this tick or for some seconds.
        #[also = "draw_debug_point debug_point cross marker"]
        Step draw_point(at: Vec3; size: f32 = 0.5, color: Color = Color::rgb(1.0, 1.0, 0.0), seconds: f32 = 0.0) {
            for arm in Vec3::AXES.map(|axis| axis * size / 2.0) {
                call.host.draw([at - arm, at + arm], color, seconds)?;
            }
        }
    }
}
