//! The mesh that water is drawn as.

use glam::{Vec2, Vec3};
use wirework_assets::model::{Corner, Primitive};

/// Its cells are about this many metres wide, and there are at most this many along a side.
const CELL: f32 = 1.0;
const MOST_CELLS: f32 = 255.0;

/// A level sheet of a size about the origin, without what is well inside the land, unless it all is. A corner's first coordinates are
/// its X and Z, and its second begin with the `depth` there.
pub fn water_surface(size: Vec2, depth: impl Fn(Vec2) -> f32) -> Option<Primitive> {
    let cells = (size / CELL).clamp(Vec2::ONE, Vec2::splat(MOST_CELLS)).as_uvec2();
    let corner = |(x, z): (u32, u32)| {
        let at = (Vec2::new(x as f32, z as f32) / cells.as_vec2() - 0.5) * size;
        Corner { normal: Vec3::Y, uvs: [at, Vec2::X * depth(at)], ..Corner::at(Vec3::new(at.x, 0.0, at.y)) }
    };
    let grid = |more: u32| (0..cells.y + more).flat_map(move |z| (0..cells.x + more).map(move |x| (x, z)));
    let (corners, pitch): (Vec<Corner>, u32) = (grid(1).map(corner).collect(), cells.x + 1);
    let squares = grid(0)
        .map(|(x, z)| z * pitch + x)
        .map(|it| [it, it + pitch, it + 1, it + pitch + 1, it + 1, it + pitch]);
    let indices: Vec<u32> =
        squares.filter(|it| it.iter().any(|&it| corners[it as usize].uvs[1].x > -0.5)).flatten().collect();
    (!indices.is_empty()).then(|| Primitive { corners, indices, ..Primitive::default() })
}
