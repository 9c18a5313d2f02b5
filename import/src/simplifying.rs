//! Levels of detail.

use meshopt::{SimplifyOptions, VertexDataAdapter};
use wirework_assets::Simpler;
use wirework_assets::model::{Corner, Primitive};

/// With fewer triangles than this, a draw of its own costs more than a simpler level saves.
const FEWEST: usize = 96;
const LEVELS: usize = 4;
/// Each level aims at this share of the last one's triangles, and is worth keeping if it comes under the second.
const SHARES: [f32; 2] = [0.35, 0.7];
/// The most that a level may stray from the last, as a share of the primitive's longest side.
const WORST: f32 = 0.1;

/// Gives a primitive that has been checked its simpler levels. Their open edges stay where they are, so that no crack opens
/// between it and its neighbours.
pub(crate) fn add_levels(primitive: &mut Primitive) {
    let Ok(corners) =
        VertexDataAdapter::new(bytemuck::cast_slice(&primitive.corners), size_of::<Corner>(), 0)
    else {
        return;
    };
    let (mut levels, options): (Vec<Simpler>, _) = (Vec::new(), SimplifyOptions::LockBorder);
    while levels.len() < LEVELS {
        let (last, before) = levels
            .last()
            .map_or((primitive.triangles().as_flattened(), 0.0), |it| (&it.indices[..], it.error));
        if last.len() < 3 * FEWEST {
            break;
        }
        let ([aim, most], mut error) = (SHARES.map(|share| (last.len() as f32 * share) as usize), 0.0);
        let indices = meshopt::simplify(last, &corners, aim, WORST, options, Some(&mut error));
        if !(1..most).contains(&indices.len()) {
            break;
        }
        // Even a level of the same shape may shade differently, so none is taken to be perfect.
        levels.push(Simpler { indices, error: before + error.max(0.002) });
    }
    primitive.simpler = levels;
}
