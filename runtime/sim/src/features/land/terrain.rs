//! Ground from settings and strokes, levelled under what stands on it.

use std::sync::{Arc, OnceLock};

use glam::Vec3Swizzles;
use wirework_assets::model::Import;
use wirework_ecs::{Color, Entity, List, Text, Transform, Vec2, Vec3, component};
use wirework_land::{Form, Ground, GroundLayer, Landform, Pad, Palette, Stroke, Zones};
use wirework_physics::{self as physics, HeightField};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::memory::{Memory, chained};
use super::{Building, Lands};
use crate::features::bodies::{Body, Motion};
use crate::features::hierarchy::upwards;
use crate::features::looks::PictureName;
use crate::features::models::Shown;
use crate::features::shapes::Shape;
use crate::features::sort_by_key;

/// How many strokes one can have, and how many corners they may have to look at between them.
pub(super) const MOST_STROKES: usize = 20_000;
const MOST_WORK: f32 = 2e9;
/// In metres: levelled ground is this far under what stands on it, so that the two do not flicker.
const SUNK: f32 = 0.02;

static MADE: Memory<Land> = Memory::new(64);

component! {
    /// Land that is made from these settings, and is solid. Its middle is at its entity, whose scale it ignores.
    pub struct Terrain {
        /// Its shape.
        kind: Landform = Landform::Hills,
        /// Black is a height of 0, and white is `height`.
        picture: Text = Text::default() => asset(PictureName::KIND).only_if("kind=picture"),
        /// The metres along each side.
        size: f32 = 200.0 => range(1.0, 20_000.0),
        /// About how many metres high it rises.
        height: f32 = 20.0 => range(0.0, 10_000.0),
        /// 0 is smooth, and 1 is rugged.
        roughness: f32 = 0.5 => range(0.0, 1.0),
        /// Each number gives other land of the same kind.
        seed: i32 = 1,
        /// The cells along each side. A multiple of 16 is drawn more simply from far off.
        cells: i32 = 256 => range(2.0, 2048.0),
        /// It is sand below this height.
        sand_below: f32 = -1000.0,
        /// It is snow above this height.
        snow_above: f32 = 1000.0,
        /// It is rock where it is steeper than this many degrees.
        rock_from: f32 = 38.0 => range(0.0, 90.0),
        /// The colour of this layer.
        grass: Color = Color::rgb(0.42, 0.55, 0.26),
        /// The colour of this layer.
        dark_grass: Color = Color::rgb(0.24, 0.4, 0.18),
        /// The colour of this layer.
        flowers: Color = Color::rgb(0.62, 0.64, 0.3),
        /// The colour of this layer.
        dirt: Color = Color::rgb(0.48, 0.38, 0.26),
        /// The colour of this layer.
        mud: Color = Color::rgb(0.31, 0.24, 0.16),
        /// The colour of this layer.
        path: Color = Color::rgb(0.68, 0.58, 0.42),
        /// The colour of this layer.
        rock: Color = Color::rgb(0.52, 0.5, 0.48),
        /// The colour of this layer.
        sand: Color = Color::rgb(0.82, 0.75, 0.56),
        /// The colour of this layer.
        snow: Color = Color::rgb(0.94, 0.95, 0.98),
        /// What brushes have done to it, in order. Each is like "raise 8 1.5: -10 3, 12 4.5": a brush, its radius, its amount, and the X and Z of its points.
        strokes: List<Text> = List::new(),
    }
}

component! {
    /// Makes a Terrain level under its entity, at the bottom of that entity's Building, Shape or Model. It does nothing on a body that moves.
    pub struct Levelling {
        /// How many metres past its Building, Shape or Model the ground is level. With none, that is from its position.
        margin: f32 = 1.0 => range(0.0, 1000.0),
        /// Over how many more metres the ground eases back to its own shape.
        ease: f32 = 6.0 => range(0.0, 1000.0),
    }
}

impl Terrain {
    fn sides(&self) -> (f32, usize) {
        (self.size.clamp(1.0, 20_000.0), self.cells.clamp(2, 2048) as usize)
    }

    /// Where it is not grass.
    pub fn zones(&self) -> Zones {
        Zones { sand: self.sand_below, snow: self.snow_above, rock: libm::cosf(self.rock_from.to_radians()) }
    }

    /// The colours of its layers.
    pub fn palette(&self) -> Palette {
        let linear = |it: Color| wirework_assets::Color::srgb(it.r, it.g, it.b).rgb;
        std::array::from_fn(|layer| match GroundLayer::ALL[layer] {
            GroundLayer::Grass => linear(self.grass),
            GroundLayer::DarkGrass => linear(self.dark_grass),
            GroundLayer::Flowers => linear(self.flowers),
            GroundLayer::Dirt => linear(self.dirt),
            GroundLayer::Path => linear(self.path),
            GroundLayer::Mud => linear(self.mud),
            GroundLayer::Rock => linear(self.rock),
            GroundLayer::Sand => linear(self.sand),
            GroundLayer::Snow => linear(self.snow),
        })
    }

    /// Each stroke, or why it is left out.
    fn read_strokes(&self) -> impl Iterator<Item = Result<Stroke, String>> {
        let ((size, cells), mut work) = (self.sides(), 0.0);
        self.strokes.iter().zip(1..).map(move |(text, nth)| {
            let stroke: Stroke = text.parse().map_err(|cause| format!("its stroke {nth} cannot be read: {cause}"))?;
            work += stroke.work(size, cells);
            match work <= MOST_WORK && nth <= MOST_STROKES {
                true => Ok(stroke),
                false => Err(format!("from its stroke {nth} on there is too much to do: {MOST_STROKES} strokes are the most, over two billion cells in all")),
            }
        })
    }

    pub(super) fn fault(&self) -> Option<(String, &'static str)> {
        let lacks_picture = self.kind == Landform::Picture && self.picture.is_empty();
        let cause = self
            .read_strokes()
            .find_map(Result::err)
            .map(|it| (it, "correct that line of its `strokes`, or remove it"))
            .or(lacks_picture.then(|| ("it has no `picture`".to_owned(), "choose one, or another `kind`")));
        cause.map(|(it, help)| (format!("this Terrain is not all made: {it}"), help))
    }
}

/// Ground as it has been made.
pub struct Land {
    /// Its heights and paint.
    pub ground: Ground,
    /// A hash of all that it was made from.
    pub key: u64,
    solid: OnceLock<Result<physics::Shape, physics::Error>>,
}

impl Land {
    fn keep(key: u64, ground: Ground) -> Arc<Land> {
        MADE.keep(key, 12 * ground.heights().len(), Land { ground, key, solid: OnceLock::new() })
    }

    pub(crate) fn solid(&self) -> Result<physics::Shape, physics::Error> {
        let (ground, scale) = (&self.ground, Vec3::splat(self.ground.cell()).with_y(1.0));
        let make = || {
            Ok(physics::Shape::HeightField(
                HeightField::new(ground.cells() + 1, ground.heights().to_vec())?.scaled(scale),
            ))
        };
        self.solid.get_or_init(make).clone()
    }
}

/// A terrain in its place.
#[derive(Clone)]
pub struct Plot {
    /// What has the Terrain.
    pub entity: Entity,
    /// Where that is.
    pub place: Transform,
    /// What it has made.
    pub land: Arc<Land>,
    /// Where that is not grass.
    pub zones: Zones,
}

impl Plot {
    /// A point of the world, from its middle and along its axes.
    #[inline]
    pub fn within(&self, point: Vec3) -> Vec3 {
        self.place.rotation.conjugate() * (point - self.place.position)
    }

    /// The point of its surface that is under or over a point of the world, and the normal there.
    #[inline]
    pub fn surface_at(&self, point: Vec3) -> Option<(Vec3, Vec3)> {
        let own = self.within(point);
        let (height, normal) = self.land.ground.surface_at(own.xz())?;
        Some((self.place.position + self.place.rotation * own.with_y(height), self.place.rotation * normal))
    }

    /// What shows most there.
    pub fn layer_at(&self, point: Vec3) -> Option<GroundLayer> {
        self.land.ground.layer_at(self.within(point).xz(), &self.zones)
    }

    /// How far along the unit `direction` a ray first meets it.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        self.land.ground.cast_ray(self.within(origin), self.place.rotation.conjugate() * direction)
    }

    /// The highest surface of some at a point, with its normal and whose it is.
    #[inline]
    pub fn highest(plots: &[Plot], point: Vec3) -> Option<(Vec3, Vec3, &Plot)> {
        let surfaces = plots.iter().filter_map(|plot| plot.surface_at(point).map(|it| (it.0, it.1, plot)));
        surfaces.max_by(|a, b| a.0.y.total_cmp(&b.0.y).then(a.2.land.key.cmp(&b.2.land.key)))
    }
}

impl Lands<'_> {
    /// Every terrain that is not hidden.
    pub fn plots(self) -> Vec<Plot> {
        self.all::<Terrain>().filter_map(|it| self.plot(it.0)).collect()
    }

    /// An entity's terrain, if it has one.
    pub fn plot(self, entity: Entity) -> Option<Plot> {
        let (terrain, place) = (self.world.get::<Terrain>(entity)?, self.place(entity));
        let (keys, mut pads) = (self.keys(terrain), self.pads(place));
        pads.retain(|it| it.middle.abs().max_element() < terrain.size / 2.0 + it.half.length() + it.ease);
        let key =
            pads.iter().fold(keys[keys.len() - 1], |key, it| chained(key, bytemuck::cast_slice(&[*it])));
        let land = MADE.recall(key).unwrap_or_else(|| match self.brushed(terrain, &keys) {
            land if pads.is_empty() => land,
            land => {
                let mut ground = land.ground.clone();
                ground.level(&pads);
                Land::keep(key, ground)
            }
        });
        Some(Plot { entity, place, land, zones: terrain.zones() })
    }

    /// How high the middle of a terrain with these settings is, above its entity.
    pub fn middle_of(self, terrain: &Terrain) -> f32 {
        self.brushed(terrain, &self.keys(terrain)).ground.surface_at(Vec2::ZERO).map_or(0.0, |it| it.0)
    }

    /// A hash of its settings, and then of those with each further stroke.
    fn keys(self, terrain: &Terrain) -> Vec<u64> {
        let picture = match self.looks.import(&terrain.picture).filter(|_| terrain.kind == Landform::Picture)
        {
            Some(Import::Done(imported)) => imported.digest,
            _ => 0,
        };
        let whole = [terrain.kind as u64, terrain.seed as u64, terrain.cells as u64, picture];
        let mut key = chained(
            xxh3_64_with_seed(bytemuck::cast_slice(&whole), 0),
            &[terrain.size, terrain.height, terrain.roughness],
        );
        let mut keys = vec![key];
        for text in terrain.strokes.iter() {
            key = xxh3_64_with_seed(text.as_bytes(), key);
            keys.push(key);
        }
        keys
    }

    /// It goes on from the most strokes that it remembers, and keeps the ground before the last, as that is the one that is being drawn.
    fn brushed(self, terrain: &Terrain, keys: &[u64]) -> Arc<Land> {
        let known = (0..keys.len()).rev().find_map(|done| Some((done, MADE.recall(keys[done])?)));
        let (mut done, mut land) = known.unwrap_or_else(|| {
            let (&Terrain { kind, height, roughness, seed, .. }, (size, cells)) = (terrain, terrain.sides());
            let (picture, height) = (self.looks.picture(&terrain.picture), height.clamp(0.0, 10_000.0));
            let form = Form {
                kind,
                size,
                cells,
                height,
                roughness: roughness.clamp(0.0, 1.0),
                seed: seed as u32,
                picture: picture.as_deref(),
            };
            (0, Land::keep(keys[0], form.make()))
        });
        let mut strokes = terrain.read_strokes().skip(done);
        for until in [keys.len().saturating_sub(2), keys.len() - 1] {
            if done < until {
                let mut ground = land.ground.clone();
                strokes.by_ref().take(until - done).flatten().for_each(|it| ground.brush(&it));
                (done, land) = (until, Land::keep(keys[until], ground));
            }
        }
        land
    }

    /// What is levelled, as seen from a place, in an order that owes nothing to that of the entities.
    pub(super) fn pads(self, from: Transform) -> Vec<Pad> {
        let moves = |entity| self.world.get::<Body>(entity).is_some_and(|it| it.motion != Motion::Static);
        let pad = |(entity, it): (Entity, &Levelling)| {
            let place = self.world.world_transform(entity)?.relative_to(from);
            let of_shape = self
                .world
                .get::<Shape>(entity)
                .map(|it| [-1.0, 1.0].map(|side| it.reach(place.scale) * side));
            let of_model =
                || Some(Shown::of(self.world, self.models, entity)?.bounds().map(|it| it * place.scale));
            let of_building =
                self.world.get::<Building>(entity).map(|it| it.footing().map(|it| it * place.scale));
            let [low, high] = of_building.or(of_shape).or_else(of_model).unwrap_or_default();
            let foot = place.position + place.rotation * low.midpoint(high).with_y(low.y.min(high.y));
            let (axis, half) = (
                (place.rotation * Vec3::X).xz().normalize_or(Vec2::X),
                (high - low).xz().abs() / 2.0 + it.margin.max(0.0),
            );
            Some(Pad { middle: foot.xz(), axis, half, height: foot.y - SUNK, ease: it.ease.max(0.0) })
        };
        let mut pads: Vec<Pad> =
            self.all().filter(|it| !upwards(self.world, it.0).any(moves)).filter_map(pad).collect();
        sort_by_key(&mut pads, |it| chained(0, bytemuck::cast_slice(&[*it])));
        pads
    }
}
