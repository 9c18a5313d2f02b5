//! Triangles on the device.

use std::ops::Range;

use ash::vk::BufferUsageFlags as Usage;
use wirework_assets::Simpler;

use super::Uploads;
use crate::Result;
use crate::bounds::Bounds;
use crate::gpu::{Buffer, Commands, Layouts};

/// The most levels of detail that are kept, counting the full one.
pub(crate) const LEVELS: usize = 5;

pub(crate) struct GpuMesh {
    vertices: Buffer,
    indices: Buffer,
    /// Each one's indices and its [error](Simpler::error), from the full one on.
    pub(crate) levels: Vec<(Range<u32>, f32)>,
    pub(crate) bounds: Bounds,
    pub(crate) bevel: f32,
}

impl GpuMesh {
    /// It has no bevel.
    pub(crate) fn new(
        layouts: &Layouts,
        uploads: &mut Uploads,
        vertices: &[u8],
        (full, simpler): (&[u32], &[Simpler]),
        bounds: Bounds,
    ) -> Result<GpuMesh> {
        let (mut indices, mut levels) = (full.to_vec(), vec![(0..full.len() as u32, 0.0)]);
        for level in simpler.iter().take(LEVELS - 1) {
            levels.push((indices.len() as u32..(indices.len() + level.indices.len()) as u32, level.error));
            indices.extend(&level.indices);
        }
        uploads.all_or_none(|uploads| {
            let vertices = uploads.buffer(layouts, vertices, Usage::VERTEX_BUFFER)?;
            let indices = uploads.buffer(layouts, bytemuck::cast_slice(&indices), Usage::INDEX_BUFFER)?;
            Ok(GpuMesh { vertices, indices, levels, bounds, bevel: 0.0 })
        })
    }

    pub(crate) fn draw(&self, commands: &Commands, level: usize, instances: Range<u32>) {
        commands.vertices(1, &self.vertices);
        commands.indices(&self.indices);
        commands.draw(self.levels[level].0.clone(), instances);
    }
}
