//! Where each of many plants or stones stands.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{FloatExt, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::noise::{layers, ramp, scramble};

/// How many places are tried for each that is wanted, at most.
const TRIES: u32 = 12;
const NONE: u32 = u32::MAX;

/// How things are spread over a rectangle about the origin.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Sowing {
    /// Its sides.
    pub area: Vec2,
    /// How many are wanted. There are fewer if they find no room.
    pub count: u32,
    /// Each gives another arrangement.
    pub seed: u32,
    /// The nearest that two can be.
    pub spacing: f32,
    /// From 0, evenly spread, to 1, only in patches.
    pub clumping: f32,
    /// How many metres across a patch is.
    pub patch: f32,
    /// The least and the greatest factor on their size.
    pub sizes: [f32; 2],
    /// From 0, upright, to 1, square to the ground.
    pub lean: f32,
}

/// One of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plant {
    /// Its foot.
    pub position: Vec3,
    /// How it is turned, and leans.
    pub rotation: Quat,
    /// A factor on its size.
    pub size: f32,
    /// Two numbers from -1 to 1, by which its colour can differ from the others'.
    pub shade: Vec2,
}

impl Sowing {
    /// `site` gives the height and the normal of the ground at a point, if one may stand there. The places that are tried do not depend
    /// on it, so a change to the ground moves few but those that stood on it.
    pub fn sow(&self, site: impl Fn(Vec2) -> Option<(f32, Vec3)>) -> Vec<Plant> {
        let cell = self
            .spacing
            .max((self.area.element_product() / self.count.max(1) as f32).sqrt())
            .max(self.area.max_element() / 1000.0);
        // It has an empty cell all round.
        let pitch = (self.area.x / cell) as usize + 3;
        let (mut firsts, mut nexts) = (vec![NONE; pitch * ((self.area.y / cell) as usize + 3)], Vec::new());
        let mut plants: Vec<Plant> = Vec::new();
        for attempt in 0..self.count * TRIES {
            let random = |nth: u32| (scramble(attempt, nth, self.seed) >> 8) as f32 / (1 << 24) as f32;
            let corner = Vec2::new(random(0), random(1)) * self.area;
            let (at, home) = (
                corner - self.area / 2.0,
                ((corner.y / cell) as usize + 1) * pitch + (corner.x / cell) as usize + 1,
            );
            let patches = || layers(at / self.patch, self.seed, (2, 0.4), |it| it);
            let is_crowded = || {
                let near =
                    [home - pitch, home, home + pitch].into_iter().flat_map(|it| &firsts[it - 1..=it + 1]);
                let some = |it: u32| (it != NONE).then_some(it as usize);
                let mut others =
                    near.flat_map(|&first| std::iter::successors(some(first), |&it| some(nexts[it])));
                others.any(|it| plants[it].position.xz().distance_squared(at) < self.spacing * self.spacing)
            };
            if self.clumping > 0.0
                && random(2) > 1.0.lerp(ramp(-0.02, 0.22, patches()), self.clumping * (2.0 - self.clumping))
                || self.spacing > 0.0 && is_crowded()
            {
                continue;
            }
            let Some((height, normal)) = site(at) else { continue };
            nexts.push(std::mem::replace(&mut firsts[home], plants.len() as u32));
            plants.push(Plant {
                position: Vec3::new(at.x, height, at.y),
                rotation: Quat::from_rotation_arc(Vec3::Y, Vec3::Y.lerp(normal, self.lean).normalize())
                    * Quat::from_rotation_y(TAU * random(3)),
                size: self.sizes[0].lerp(self.sizes[1], random(4)),
                shade: Vec2::new(random(5), random(6)) * 2.0 - 1.0,
            });
            if plants.len() == self.count as usize {
                break;
            }
        }
        plants
    }
}
