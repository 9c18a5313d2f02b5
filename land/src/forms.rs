//! The shapes that land has before anything is done to it.

use glam::Vec2;
use wirework_assets::model::Picture;
use wirework_ecs::reflect_enum;

use crate::ground::Ground;
use crate::noise::{bumps, layers, ramp};

reflect_enum! {
    /// A kind of land.
    pub enum Landform {
        /// Nearly level, with its middle at a height of 0.
        Field = "field",
        /// Rolling hills, with their middle at a height of 0.
        Hills = "hills",
        /// A valley along Z. Its middle is on a meadow at 0, beside the bed of a river that is 3.3 m lower.
        Valley = "valley",
        /// One peak.
        Mountain = "mountain",
        /// Many, along X.
        Range = "range",
        /// A ring of cliffs round a floor at 0.
        Crater = "crater",
        /// Land above 0, with the bed of a sea all round it.
        Island = "island",
        /// A level top, with cliffs round it.
        Plateau = "plateau",
        /// As high as a picture is bright. The top of that is towards -Z.
        Picture = "picture",
    }
}

/// What ground is made from.
#[derive(Clone, Copy, Debug)]
pub struct Form<'a> {
    /// Its shape.
    pub kind: Landform,
    /// Along each side: the metres, and the cells, of which there are at least 2.
    pub size: f32,
    /// See `size`.
    pub cells: usize,
    /// About how high its highest point is.
    pub height: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// Each gives other land of the same kind.
    pub seed: u32,
    /// For that kind. Without one, it is level.
    pub picture: Option<&'a Picture>,
}

impl Form<'_> {
    /// Its ground. More cells give the same shape in more detail.
    pub fn make(&self) -> Ground {
        let (side, zero) = (self.cells + 1, self.hills(Vec2::ZERO));
        let share = |index: usize| 2.0 * index as f32 / self.cells as f32 - 1.0;
        let heights =
            (0..side * side).map(|it| self.height_at(Vec2::new(share(it % side), share(it / side)), zero));
        Ground::new(self.size, self.cells, heights.collect())
    }

    /// They are about as wide whatever its size.
    fn hills(&self, at: Vec2) -> f32 {
        0.8 * layers(
            at * (self.size / 150.0).clamp(0.7, 12.0),
            self.seed,
            (5, 0.2 + 0.3 * self.roughness),
            |it| it,
        )
    }

    fn octaves(&self) -> (u32, f32) {
        (6, 0.28 + 0.28 * self.roughness)
    }

    /// From about -0.5 to 0.5.
    fn rolling(&self, at: Vec2, count: f32) -> f32 {
        layers(at * count, self.seed, self.octaves(), |it| it)
    }

    /// From about 0.2 to 1, with crests.
    fn ridges(&self, at: Vec2, count: f32) -> f32 {
        let crest = |it: f32| 1.06 - (it * it + 0.004).sqrt();
        layers(at * count, self.seed ^ 0x55, self.octaves(), |it| crest(it) * crest(it))
    }

    /// `at` goes from -1 to 1. `zero` is how the hills roll in the middle.
    fn height_at(&self, at: Vec2, zero: f32) -> f32 {
        let wander = |at: Vec2, by: f32| by * bumps(at + 40.5, self.seed ^ 0xaa);
        let out = || at.length() * (1.0 + wander(at * 1.9, 0.2));
        self.height
            * match self.kind {
                Landform::Field => 0.15 * (self.hills(at) - zero),
                Landform::Hills => self.hills(at) - zero,
                Landform::Valley => {
                    let course = |along: f32| wander(Vec2::new(0.3, along * 1.7), 0.24);
                    return self.valley(at, course(at.y) - course(0.0) - 0.1);
                }
                Landform::Mountain => {
                    let cone = (1.0 - out()).max(0.0);
                    cone * (0.4 + 0.6 * cone) * (0.45 + 0.8 * self.ridges(at, 2.4))
                        + 0.04 * self.rolling(at, 4.0)
                }
                Landform::Range => {
                    let (band, ridges) =
                        (ramp(0.95, 0.0, (at.y + wander(at * 1.3, 0.25)).abs()), self.ridges(at, 1.3));
                    band * (0.15 + ridges) + 0.04 * self.rolling(at, 4.0)
                }
                Landform::Crater => {
                    let rim = ramp(0.3, 0.6, out()).min(ramp(1.05, 0.52, out()));
                    rim * rim * (0.55 + 0.6 * self.ridges(at, 3.0)) + 0.03 * self.rolling(at, 5.0)
                }
                Landform::Island => {
                    let (land, rolling) = (ramp(0.8, 0.0, out()), self.rolling(at, 2.6));
                    land * land * (0.75 + 1.1 * rolling) + 0.12 * (land + 0.4 * rolling)
                        - 0.2 * ramp(0.55, 0.98, out())
                }
                Landform::Plateau => {
                    let edge = out() + 0.16 * self.rolling(at, 4.0);
                    0.72 * ramp(0.58, 0.47, edge) + 0.28 * ramp(0.9, 0.5, edge) + 0.05 * self.rolling(at, 3.0)
                }
                Landform::Picture => self.picture.map_or(0.0, |it| brightness(it, at * 0.5 + 0.5)),
            }
    }

    fn valley(&self, at: Vec2, river: f32) -> f32 {
        /// In metres, from the meadow.
        const BED: f32 = -3.3;
        let (off, rolling) = ((at.x - river).abs(), self.rolling(at, 3.2));
        let sides = ramp(0.16, 1.05, off + 0.2 * rolling) * (0.4 + 0.8 * self.ridges(at, 1.6))
            + 0.1 * (rolling + 0.35).max(0.0);
        BED * ramp(0.07, 0.012, off + 0.02 * rolling) + self.height * sides * ramp(0.12, 0.4, off)
    }
}

/// From 0 to 1, by a B-spline through the pixels, which hides the steps between their 256 levels.
fn brightness(picture: &Picture, at: Vec2) -> f32 {
    let ([wide, high], pixels) = (picture.size, picture.pixels.as_chunks::<4>().0);
    let taps = |share: f32, count: u32| {
        let place = share * (count - 1) as f32;
        let (first, t) = (place as u32, place - place as u32 as f32);
        let side = |t: f32| [t * t * t / 6.0, (4.0 + t * t * (3.0 * t - 6.0)) / 6.0];
        let ([last, near], [before, next]) = (side(t), side(1.0 - t));
        (0..)
            .zip([before, near, next, last])
            .map(move |(step, weight)| ((first + step).saturating_sub(1).min(count - 1), weight))
    };
    let value = |x: u32, y: u32| match picture.is_light {
        true => picture.light_at(x, y).y.min(1.0),
        false => f32::from(pixels[(y * wide + x) as usize][1]) / 255.0,
    };
    taps(at.y, high)
        .map(|(y, down)| down * taps(at.x, wide).map(|(x, across)| across * value(x, y)).sum::<f32>())
        .sum()
}
