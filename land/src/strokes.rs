//! Brush work, and the line of text that each stroke is kept as.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use glam::{FloatExt, Vec2};
use wirework_ecs::reflect_enum;

use crate::cover::GroundLayer;
use crate::ground::Ground;
use crate::noise::{bumps, ramp};

reflect_enum! {
    /// What a stroke does to the ground. The last nine paint it.
    pub enum Brush {
        /// Raises it by some metres.
        Raise = "raise",
        /// Lowers it by some metres.
        Lower = "lower",
        /// Evens it out, by a share.
        Smooth = "smooth",
        /// Brings it to a height.
        Flatten = "flatten",
        /// Rubs a share of its paint off.
        Erase = "erase",
        /// Grass.
        Grass = "grass",
        /// Darker grass.
        DarkGrass = "dark_grass",
        /// Grass with flowers in it.
        Flowers = "flowers",
        /// Bare earth.
        Dirt = "dirt",
        /// A trodden way.
        Path = "path",
        /// Wet earth.
        Mud = "mud",
        /// Rock.
        Rock = "rock",
        /// Sand.
        Sand = "sand",
        /// Snow.
        Snow = "snow",
    }
}

impl Brush {
    /// What it paints, if it does: the layer that has its name.
    pub fn layer(self) -> Option<GroundLayer> {
        GroundLayer::ALL.iter().copied().find(|it| it.name() == self.name())
    }
}

/// One stroke of a brush. As text it is `raise 8 1.5: -10 3, 12 4.5`: the brush, its radius, its amount, and its points.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    /// What it does.
    pub brush: Brush,
    /// How far from its line it reaches. It does most in the middle.
    pub radius: f32,
    /// The metres, the share or the height.
    pub amount: f32,
    /// Its line. Going over a place twice in one stroke does no more than going once.
    pub points: Vec<Vec2>,
}

impl fmt::Display for Stroke {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |it: f32| (it * 100.0).round() / 100.0 + 0.0;
        let points: Vec<String> =
            self.points.iter().map(|it| format!("{} {}", short(it.x), short(it.y))).collect();
        write!(
            out,
            "{} {} {}: {}",
            self.brush.name(),
            short(self.radius),
            short(self.amount),
            points.join(", ")
        )
    }
}

impl FromStr for Stroke {
    type Err = String;

    fn from_str(text: &str) -> Result<Stroke, String> {
        let pair = |text: &str, wanted: &str| {
            let number = |it: &str| it.parse().ok().filter(|it: &f32| it.abs() <= Stroke::FARTHEST);
            let numbers: Option<Vec<f32>> = text.split_whitespace().map(number).collect();
            let pair = numbers.and_then(|it| <[f32; 2]>::try_from(it).ok());
            pair.ok_or_else(|| {
                format!("`{}` is not {wanted}: two numbers, neither past {}", text.trim(), Stroke::FARTHEST)
            })
        };
        let (head, points) = text.split_once(':').ok_or("it has no `:` before its points")?;
        let (name, numbers) = head.trim().split_once(char::is_whitespace).unwrap_or((head.trim(), ""));
        let names = || Brush::ALL.iter().map(|it| it.name()).collect::<Vec<_>>().join(", ");
        let brush = Brush::ALL.iter().copied().find(|it| it.name().eq_ignore_ascii_case(name));
        let brush = brush.ok_or_else(|| format!("there is no brush `{name}`; they are {}", names()))?;
        let [radius, amount] = pair(numbers, "a radius and an amount")?;
        let points: Vec<Vec2> = points
            .split(',')
            .map(|it| pair(it, "a point's X and Z").map(Vec2::from))
            .collect::<Result<_, _>>()?;
        match radius > 0.0 {
            true => Ok(Stroke { brush, radius, amount, points }),
            false => Err("its radius has to be more than 0".to_owned()),
        }
    }
}

type Block = [Range<usize>; 2];

impl Stroke {
    /// No number in one is larger.
    pub const FARTHEST: f32 = 50_000.0;

    fn legs(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let dab = self.points.first().filter(|_| self.points.len() == 1).map(|&it| [it; 2]);
        self.points.array_windows().copied().chain(dab)
    }

    fn bounds(&self) -> [Vec2; 2] {
        self.points.iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], &it| {
            [low.min(it - self.radius), high.max(it + self.radius)]
        })
    }

    /// About how many corners it has to look at, on ground of some metres and cells along a side.
    pub fn work(&self, size: f32, cells: usize) -> f32 {
        let corners =
            |span: Vec2| (span.min(Vec2::splat(size)) * (cells as f32 / size) + 1.0).element_product();
        let [low, high] = self.bounds();
        self.legs().map(|[a, b]| corners((a - b).abs() + 2.0 * self.radius)).sum::<f32>()
            + corners(high - low)
    }
}

fn corners([columns, rows]: &Block) -> impl Iterator<Item = [usize; 2]> {
    rows.clone().flat_map(move |z| columns.clone().map(move |x| [x, z]))
}

impl Ground {
    /// Does a stroke.
    pub fn brush(&mut self, stroke: &Stroke) {
        let (&Stroke { brush, radius, amount, .. }, [low, high]) = (stroke, stroke.bounds());
        let block @ [columns, rows] = &self.corners_within(low, high);
        let (mut nearest, share) = (vec![f32::MAX; columns.len() * rows.len()], amount.clamp(0.0, 1.0));
        for [from, to] in stroke.legs() {
            let (way, inverse) = (to - from, from.distance_squared(to).max(1e-9).recip());
            for corner @ [x, z] in corners(&self.corners_within(from.min(to) - radius, from.max(to) + radius))
            {
                let (offset, least) = (
                    self.place(corner) - from,
                    &mut nearest[(z - rows.start) * columns.len() + x - columns.start],
                );
                *least =
                    least.min(offset.distance_squared(way * (offset.dot(way) * inverse).clamp(0.0, 1.0)));
            }
        }
        let layer = brush.layer();
        let blurred = if brush == Brush::Smooth {
            self.blurred(block, (radius / 3.0 / self.cell()) as usize + 1)
        } else {
            Vec::new()
        };
        for ((nth, corner), squared) in
            corners(block).enumerate().zip(nearest).filter(|it| it.1 < radius * radius)
        {
            let (index, out) = (self.index(corner), squared.sqrt() / radius);
            let (height, soft, firm) = (self.heights[index], ramp(1.0, 0.0, out), ramp(1.0, 0.45, out));
            match brush {
                Brush::Raise => self.heights[index] += amount * soft,
                Brush::Lower => self.heights[index] -= amount * soft,
                Brush::Smooth => self.heights[index] = height.lerp(blurred[nth], share * firm),
                Brush::Flatten => self.heights[index] = height.lerp(amount, firm),
                _ => {
                    let ragged = 0.2 * bumps(self.place(corner) / 1.9, 3) * (1.0 - out);
                    self.coats[index].paint(layer, share * ramp(1.0, 0.55, out + ragged));
                }
            }
        }
    }

    /// The heights of a block, each as the mean of those within some cells of it.
    fn blurred(&self, [columns, rows]: &Block, reach: usize) -> Vec<f32> {
        let window = |at: usize| at.saturating_sub(reach)..(at + reach + 1).min(self.cells() + 1);
        let [wide, high] = [columns, rows].map(|it| window(it.start).start..window(it.end).end);
        // Each is the sum of all that are before it both ways.
        let (mut sums, pitch) = (vec![0.0_f64; (wide.len() + 1) * (high.len() + 1)], wide.len() + 1);
        let at = |x: usize, z: usize| (z - high.start) * pitch + x - wide.start;
        for [x, z] in corners(&[wide.clone(), high.clone()]) {
            sums[at(x + 1, z + 1)] =
                f64::from(self.heights[self.index([x, z])]) + sums[at(x, z + 1)] + sums[at(x + 1, z)]
                    - sums[at(x, z)];
        }
        let mean = |[x, z]: [Range<usize>; 2]| {
            let sum = sums[at(x.end, z.end)] - sums[at(x.start, z.end)] - sums[at(x.end, z.start)]
                + sums[at(x.start, z.start)];
            (sum / (x.len() * z.len()) as f64) as f32
        };
        corners(&[columns.clone(), rows.clone()]).map(|it| mean(it.map(window))).collect()
    }
}
