//! A clear sky's light by direction, which `clear_sky` in `sky.wgsl` looks up.

use glam::{Vec3, Vec4};
use wirework_assets::model::Picture;

/// Round from the sun, and up from the horizon. Both are finest at their start.
const SIZE: [u32; 2] = [24, 32];

/// Each entry's direction, for a sun that is towards +X, and its light.
pub(super) struct Table(Vec<(Vec3, Vec3)>);

impl Table {
    pub(super) fn of(light: impl Fn(Vec3) -> Vec3) -> Table {
        let entry = |at: u32| {
            let [round, up] = [(at % SIZE[0], SIZE[0]), (at / SIZE[0], SIZE[1])]
                .map(|(at, of)| (at as f32 / (of - 1) as f32).powi(2));
            let (cosine, level) = (1.0 - 2.0 * round, (1.0 - up * up).sqrt());
            let direction = Vec3::new(cosine * level, up, (1.0 - cosine * cosine).sqrt() * level);
            (direction, light(direction))
        };
        Table((0..SIZE[0] * SIZE[1]).map(entry).collect())
    }

    pub(super) fn change(&mut self, change: impl Fn(Vec3, Vec3) -> Vec3) {
        self.0.iter_mut().for_each(|(direction, light)| *light = change(*direction, *light));
    }

    /// About how bright it makes a white, matt floor.
    pub(super) fn on_floor(&self) -> Vec3 {
        let sum: Vec4 =
            self.0.iter().map(|(direction, light)| light.extend(1.0) * direction.y.powf(1.5)).sum();
        sum.truncate() / sum.w
    }

    /// Just over the horizon: at the side away from the sun, and near the sun.
    pub(super) fn horizon(&self) -> [Vec3; 2] {
        [SIZE[0] * 3 / 4, 2].map(|round| self.0[(3 * SIZE[0] + round) as usize].1)
    }

    pub(super) fn picture(&self) -> Picture {
        Picture::of_light(SIZE, self.0.iter().map(|it| it.1))
    }
}
