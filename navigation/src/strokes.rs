//! A mesh as lines.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::SIDES;
use crate::area::Area;
use crate::mesh::Map;

/// How many metres apart hatching is, along X.
const HATCH: f32 = 0.7;

/// What a line of a drawn mesh is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    /// The limit of where the walker's middle can be.
    Edge,
    /// One of the diagonals that fill it.
    Hatch,
    /// From a ledge to where the walker lands.
    Drop,
}

impl Map<'_> {
    /// Hands `draw` the lines of all that is within about some metres of a point.
    pub fn trace(&mut self, (point, reach): (Vec3, f32), draw: &mut dyn FnMut(Stroke, [Vec3; 2])) {
        for tile in self.tiles_round(point.xz(), reach) {
            for at in self.tile(tile) {
                let links = self.links(at);
                let (links, area @ &Area { low, high, .. }) =
                    (&self.mesh.measured.links[links], self.area(at));
                let mut line = |stroke: Stroke, ends: [Vec2; 2]| draw(stroke, ends.map(|it| area.floor(it)));
                for (side, way) in SIDES.iter().enumerate() {
                    let axis = usize::from(way[1] == 0);
                    let gaps = links.iter().filter(|it| it.side == Some(side as u8));
                    let mut gaps: Vec<[f32; 2]> = gaps.map(|it| it.ends.map(|end| end[axis])).collect();
                    let mut from = low[axis];
                    while from < high[axis] - 1e-3 {
                        let next = (0..gaps.len()).min_by(|&a, &b| gaps[a][0].total_cmp(&gaps[b][0]));
                        let [to, beyond] = next.map_or([high[axis]; 2], |it| gaps.swap_remove(it));
                        if to > from + 1e-3 {
                            line(Stroke::Edge, [from, to].map(|along| area.on_side(side, along)));
                        }
                        from = from.max(beyond);
                    }
                }
                for nth in
                    (low.element_sum() / HATCH).ceil() as i32..(high.element_sum() / HATCH).ceil() as i32
                {
                    let sum = nth as f32 * HATCH;
                    let ends = [low.x.max(sum - high.y), high.x.min(sum - low.y)];
                    line(Stroke::Hatch, ends.map(|x| Vec2::new(x, sum - x)));
                }
                for link in links.iter().filter(|it| it.side.is_none()) {
                    draw(Stroke::Drop, [area.floor(link.ends[0]), self.area(link.to).floor(link.ends[1])]);
                }
            }
        }
    }
}
