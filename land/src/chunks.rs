//! The meshes that ground is drawn as.
//!
//! Each level of detail keeps every corner along its chunk's border, so neighbours meet exactly whatever their levels.

use glam::{FloatExt, Vec2, Vec3};
use wirework_assets::Simpler;
use wirework_assets::model::{Corner, Primitive};
use xxhash_rust::xxh3::Xxh3;

use crate::cover::{GroundLayer, Palette, Zones};
use crate::ground::Ground;

/// How many cells each simpler level takes as one.
const STEPS: [usize; 4] = [2, 4, 8, 16];
/// A level counts as straying by at least this share of its cells' width, since it blurs paint even where the ground is flat.
const BLUR: f32 = 0.05;

/// A part of some ground, which is one mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chunk {
    /// Its first corner, and its cells along X and Z.
    first: [usize; 2],
    cells: [usize; 2],
    /// A hash of all that it is made from but the colours. While that stays the same, so does its mesh.
    pub key: u64,
}

impl Ground {
    /// Its parts, in rows.
    pub fn chunks(&self) -> Vec<Chunk> {
        let (cells, side) = (self.cells(), if self.cells() > 512 { 128 } else { 64 });
        let chunk = |first: [usize; 2]| {
            let (mut hasher, own) = (
                Xxh3::with_seed(u64::from(self.size().to_bits()) << 32 | cells as u64),
                first.map(|it| side.min(cells - it)),
            );
            hasher.update(bytemuck::cast_slice(&first.map(|it| it as u32)));
            // The corners next to it tilt its normals.
            let [columns, rows] = [0, 1]
                .map(|axis| first[axis].saturating_sub(1)..(first[axis] + own[axis] + 2).min(cells + 1));
            for row in rows.map(|z| self.index([columns.start, z])..self.index([columns.end, z])) {
                hasher.update(bytemuck::cast_slice(&self.heights[row.clone()]));
                hasher.update(bytemuck::cast_slice(&self.coats[row]));
            }
            Chunk { first, cells: own, key: hasher.digest() }
        };
        (0..cells)
            .step_by(side)
            .flat_map(|z| (0..cells).step_by(side).map(move |x| [x, z]))
            .map(chunk)
            .collect()
    }

    /// A chunk's triangles, which are those that [`Ground::surface_at`] gives. A corner's first coordinates are its X and Z. Its second
    /// are its shares of rock and of earth, and its opacity is its share of sand and snow; the rest is grass.
    pub fn mesh(&self, chunk: &Chunk, zones: &Zones, palette: &Palette) -> Primitive {
        let corner = |within: [usize; 2]| {
            let at = [0, 1].map(|axis| chunk.first[axis] + within[axis]);
            let (place, normal) = (self.place(at), self.normal(at));
            let shares = self.cover(at, normal, zones);
            let color: Vec3 = palette.iter().zip(shares).map(|(&color, share)| color * share).sum();
            let share = |layers: &[GroundLayer]| layers.iter().map(|&it| shares[it as usize]).sum::<f32>();
            let grains = Vec2::new(
                share(&[GroundLayer::Rock]),
                share(&[GroundLayer::Dirt, GroundLayer::Path, GroundLayer::Mud]),
            );
            Corner {
                normal,
                uvs: [place, grains],
                color: color
                    .extend(share(&[GroundLayer::Sand, GroundLayer::Snow]))
                    .to_array()
                    .map(|it| (it * 65_535.0) as u16),
                ..Corner::at(Vec3::new(place.x, self.heights[self.index(at)], place.y))
            }
        };
        let [wide, deep] = chunk.cells;
        let mut corners = Vec::with_capacity((wide + 1) * (deep + 1));
        (0..=deep).for_each(|z| corners.extend((0..=wide).map(|x| corner([x, z]))));
        let grow = |[low, high]: [Vec3; 2], it: &Corner| [low.min(it.position), high.max(it.position)];
        let ([low, high], mut error) = (corners.iter().fold([Vec3::MAX, Vec3::MIN], grow), 0.0_f32);
        let simpler = STEPS.into_iter().take_while(|step| wide % step == 0 && deep % step == 0).map(|step| {
            error = error.max(chunk.stray(&corners, step)).max(BLUR * step as f32 * self.cell());
            Simpler { indices: chunk.indices(step), error: error / low.distance(high) }
        });
        Primitive { indices: chunk.indices(1), simpler: simpler.collect(), corners, ..Primitive::default() }
    }
}

impl Chunk {
    fn index(&self, x: usize, z: usize) -> u32 {
        (z * (self.cells[0] + 1) + x) as u32
    }

    /// With `step` cells taken as one. Those on its border are fans, which reach each corner along that.
    fn indices(&self, step: usize) -> Vec<u32> {
        let ([wide, deep], mut all) =
            (self.cells, Vec::with_capacity(6 * self.cells[0] * self.cells[1] / (step * step)));
        for (x, z) in (0..deep).step_by(step).flat_map(|z| (0..wide).step_by(step).map(move |x| (x, z))) {
            let [low, south, high, east] =
                [(x, z), (x, z + step), (x + step, z + step), (x + step, z)].map(|(x, z)| self.index(x, z));
            let sides = [
                (low, south, x == 0),
                (south, high, z + step == deep),
                (high, east, x + step == wide),
                (east, low, z == 0),
            ];
            if step == 1 || sides.iter().all(|it| !it.2) {
                all.extend([low, south, east, high, east, south]);
                continue;
            }
            for (from, to, is_border) in sides {
                let parts = if is_border { step as u32 } else { 1 };
                let point = |nth: u32| (from * (parts - nth) + to * nth) / parts;
                all.extend((0..parts).flat_map(|nth| [low.midpoint(high), point(nth), point(nth + 1)]));
            }
        }
        all
    }

    /// About the most by which that level is above or below a corner.
    fn stray(&self, corners: &[Corner], step: usize) -> f32 {
        let (height, half) = (|x: usize, z: usize| corners[self.index(x, z) as usize].position.y, step / 2);
        let stray = |(x, z): (usize, usize)| {
            let (west, north, share) =
                (x - x % step, z - z % step, |it: usize| (it % step) as f32 / step as f32);
            let row = |z: usize| height(west, z).lerp(height(west + step, z), share(x));
            (row(north).lerp(row(north + step), share(z)) - height(x, z)).abs()
        };
        let middles = (0..self.cells[1])
            .step_by(half)
            .flat_map(|z| (0..self.cells[0]).step_by(half).map(move |x| (x, z)));
        middles.map(stray).fold(0.0, f32::max)
    }
}
