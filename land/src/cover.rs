//! What the ground is covered with: by its height and slope, and by paint.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use wirework_ecs::reflect_enum;

use crate::ground::Ground;
use crate::noise::{bumps, ramp};

reflect_enum! {
    /// What ground is covered with.
    pub enum GroundLayer {
        /// Grass, where there is nothing else.
        Grass = "grass",
        /// Darker grass, as under trees.
        DarkGrass = "dark_grass",
        /// Grass with flowers in it.
        Flowers = "flowers",
        /// Bare earth.
        Dirt = "dirt",
        /// A trodden way.
        Path = "path",
        /// Wet earth.
        Mud = "mud",
        /// Rock, where it is steep.
        Rock = "rock",
        /// Sand, where it is low.
        Sand = "sand",
        /// Snow, where it is high.
        Snow = "snow",
    }
}

pub(crate) const LAYERS: usize = GroundLayer::ALL.len();

/// The linear colour of each layer.
pub type Palette = [Vec3; LAYERS];

/// Where unpainted ground is not grass.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Zones {
    /// The height below which it is sand.
    pub sand: f32,
    /// That above which it is snow.
    pub snow: f32,
    /// The cosine of the slope past which it is rock.
    pub rock: f32,
}

/// The last two paints on a corner, the lower first: each one's layer, and how much it hides out of 255.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Coat([[u8; 2]; 2]);

impl Coat {
    /// Paints a share of a layer over it, or with none, rubs that much off.
    pub(crate) fn paint(&mut self, layer: Option<GroundLayer>, share: f32) {
        let ([under, over], byte) = (&mut self.0, |it: f32| (it + 0.5) as u8);
        match layer.map(|it| it as u8) {
            _ if byte(share * 255.0) == 0 => {}
            None => [under, over].into_iter().for_each(|it| it[1] = byte(f32::from(it[1]) * (1.0 - share))),
            Some(layer) if layer == over[0] => over[1] += byte(f32::from(255 - over[1]) * share),
            Some(layer) => {
                // Of the two that were there, the one that showed more stays.
                if u32::from(over[1]) * 255 >= u32::from(under[1]) * u32::from(255 - over[1]) {
                    *under = *over;
                }
                *over = [layer, byte(share * 255.0)];
            }
        }
    }
}

impl Ground {
    /// How much of each layer shows at a corner that has a normal. They add up to 1.
    #[inline]
    pub(crate) fn cover(&self, corner: [usize; 2], normal: Vec3, zones: &Zones) -> [f32; LAYERS] {
        let (index, place, mut shares) = (self.index(corner), self.place(corner), [0.0; LAYERS]);
        let (height, patches, ragged) = (self.heights[index], bumps(place / 23.0, 1), bumps(place / 3.7, 2));
        let mut lay = |layer: usize, share: f32| {
            if share > 0.0 {
                shares.iter_mut().for_each(|it| *it *= 1.0 - share);
                shares[layer] += share;
            }
        };
        lay(GroundLayer::Grass as usize, 1.0);
        lay(GroundLayer::DarkGrass as usize, 0.48 * ramp(-0.3, 0.7, patches + 0.3 * ragged));
        lay(GroundLayer::Sand as usize, ramp(0.2, -0.2, height - zones.sand + 0.25 * ragged));
        let steepness = zones.rock - normal.y + 0.035 * ragged;
        lay(GroundLayer::Dirt as usize, 0.4 * ramp(-0.08, -0.01, steepness));
        lay(GroundLayer::Rock as usize, ramp(-0.025, 0.025, steepness));
        // Snow does not lie on a cliff.
        lay(
            GroundLayer::Snow as usize,
            ramp(-0.8, 0.8, height - zones.snow + 3.0 * patches + 1.5 * ragged) * ramp(0.55, 0.7, normal.y),
        );
        for [layer, share] in self.coats[index].0 {
            lay(layer.into(), f32::from(share) / 255.0);
        }
        shares
    }

    /// The layer that shows most at the corner which is nearest to a point, unless that is off its edge.
    pub fn layer_at(&self, point: Vec2, zones: &Zones) -> Option<GroundLayer> {
        let (cell, within) = self.locate(point)?;
        let corner = [0, 1].map(|axis| cell[axis] + usize::from(within[axis] > 0.5));
        let shares = self.cover(corner, self.normal(corner), zones);
        GroundLayer::ALL.iter().copied().max_by(|&a, &b| shares[a as usize].total_cmp(&shares[b as usize]))
    }
}
