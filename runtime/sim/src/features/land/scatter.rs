//! Many copies of a model, spread over the ground.

use std::sync::Arc;

use glam::Vec3Swizzles;
use wirework_ecs::{Color, Entity, Text, Vec2, Vec3, component, reflect_enum};
use wirework_land::{GroundLayer, Plant, Sowing};
use wirework_physics::{self as physics, Compound, Part, Pose};

use super::memory::{Memory, chained, chained_place};
use super::{Lands, Plot, Water};
use crate::features::models::{MODEL, Rig};

const MOST: i32 = 500_000;
/// As many as a body can have parts.
const MOST_SOLID: i32 = 16_384;
/// In metres: how far they keep above water, and from what is levelled; and how much of a model's foot it is solid by.
const BANK: f32 = 0.25;
const CLEARING: f32 = 0.5;
const FOOT: f32 = 0.6;

static SOWN: Memory<Thicket> = Memory::new(64);

reflect_enum! {
    /// The ground that nothing of a Scatter stands on.
    pub enum KeepsOff {
        /// All but grass, dark grass and flowers.
        BareGround = "bare_ground",
        /// What is painted as a path.
        Paths = "paths",
        /// None.
        Nothing = "nothing",
    }
}

component! {
    /// Many copies of a model round its entity, each standing on the Terrain there. They are no entities, and keep off what has Levelling.
    pub struct Scatter {
        /// What each is.
        model: Text = "models/tree".into() => asset(MODEL),
        /// How many. There are fewer if they find no room.
        count: i32 = 200 => range(0.0, MOST as f32),
        /// The metres along X and Z that they are spread over. Its entity's scale is ignored.
        area: Vec2 = Vec2::new(100.0, 100.0) => range(0.1, 50_000.0),
        /// Each number gives another arrangement.
        seed: i32 = 1,
        /// The fewest metres between two.
        spacing: f32 = 2.5 => range(0.0, 1000.0),
        /// 0 spreads them evenly, and 1 keeps them to patches.
        clumping: f32 = 0.5 => range(0.0, 1.0),
        /// About how many metres across a patch is.
        patch: f32 = 40.0 => range(0.5, 10_000.0),
        /// They keep off slopes of more than this many degrees.
        steepest: f32 = 32.0 => range(0.0, 90.0),
        /// What else they keep off.
        keeps_off: KeepsOff = KeepsOff::BareGround,
        /// Whether they may stand in Water.
        in_water: bool = false,
        /// The least factor on their size.
        smallest: f32 = 0.8 => range(0.01, 100.0),
        /// The greatest.
        largest: f32 = 1.4 => range(0.01, 100.0),
        /// 0 stands them upright, and 1 square to the ground.
        lean: f32 = 0.0 => range(0.0, 1.0),
        /// It tints them.
        color: Color = Color::rgb(1.0, 1.0, 1.0),
        /// How much their colours differ.
        variety: f32 = 0.4 => range(0.0, 1.0),
        /// How many metres they bend for each of their height, in a Sky's wind of 1.
        sway: f32 = 0.02 => range(0.0, 1.0),
        /// Whether each is a post as wide as its foot, which nothing goes through.
        solid: bool = false,
    }
}

impl Scatter {
    fn most(&self) -> i32 {
        if self.solid { MOST_SOLID } else { MOST }
    }

    pub(super) fn fault(&self) -> Option<String> {
        (self.count > self.most()).then(|| {
            format!("this Scatter stops at {}, which is the most that a solid one can have", self.most())
        })
    }

    fn sowing(&self) -> Sowing {
        Sowing {
            area: self.area.clamp(Vec2::splat(0.1), Vec2::splat(50_000.0)),
            count: self.count.clamp(0, self.most()) as u32,
            seed: self.seed as u32,
            spacing: self.spacing.max(0.0),
            clumping: self.clumping.clamp(0.0, 1.0),
            patch: self.patch.max(0.5),
            sizes: [self.smallest, self.largest].map(|it| it.clamp(0.01, 100.0)),
            lean: self.lean.clamp(0.0, 1.0),
        }
    }
}

/// What a Scatter has made.
pub struct Thicket {
    /// Each, from its entity.
    pub plants: Vec<Plant>,
    /// A hash of all that they were placed by.
    pub key: u64,
}

impl Thicket {
    /// A post for each.
    pub(crate) fn solid(
        &self,
        (middle, radius, height): (Vec3, f32, f32),
    ) -> Result<physics::Shape, physics::Error> {
        let post = |it: &Plant| Part {
            pose: Pose { position: it.position + it.rotation * middle * it.size, rotation: it.rotation },
            ..Part::new(physics::Shape::Cylinder {
                radius: radius * it.size,
                half_height: height / 2.0 * it.size,
            })
        };
        Compound::new(self.plants.iter().map(post)).map(physics::Shape::Compound)
    }
}

impl Rig {
    /// The middle, the radius and the height of a post that is as wide as its foot.
    pub(crate) fn post(&self) -> (Vec3, f32, f32) {
        let (model, [bottom, top], mut pose) = (self.model(), self.bounds(), Default::default());
        self.pose(None, 0.0, &mut pose);
        let corners = model.drawn().flat_map(|(node, primitive)| {
            let place = self.base() * pose.places[node];
            model.primitives[primitive].corners.iter().map(move |it| place.transform_point3(it.position))
        });
        let foot = corners.filter(|it| it.y <= bottom.y + FOOT);
        let [low, high] = foot.fold([top, bottom], |[low, high], it| [low.min(it), high.max(it)]);
        (
            low.midpoint(high).with_y(bottom.y.midpoint(top.y)),
            ((high - low).xz().min_element() / 2.0).max(0.02),
            (top.y - bottom.y).max(0.04),
        )
    }
}

impl Lands<'_> {
    /// What an entity's Scatter makes on some terrains. Where there are none, the ground is level with the entity.
    pub fn thicket(self, entity: Entity, plots: &[Plot]) -> Option<Arc<Thicket>> {
        let (scatter, place) = (self.world.get::<Scatter>(entity)?, self.place(entity));
        let (sowing, pads) = (scatter.sowing(), self.pads(place));
        let waters: Vec<_> = self
            .all::<Water>()
            .filter(|_| !scatter.in_water)
            .map(|(entity, it)| (it, self.place(entity)))
            .collect();
        let of_plots = plots
            .iter()
            .map(|it| chained(chained_place(it.land.key, it.place), bytemuck::cast_slice(&[it.zones])));
        let of_waters =
            waters.iter().map(|(it, place)| chained(chained_place(0, *place), &it.extent().to_array()));
        let around =
            chained(of_plots.chain(of_waters).fold(0, u64::wrapping_add), bytemuck::cast_slice(&pads));
        let own = chained(chained_place(around, place), bytemuck::cast_slice(&[sowing]));
        let key = chained(own, &[scatter.steepest, scatter.keeps_off as u32 as f32]);
        let flattest = libm::cosf(scatter.steepest.to_radians()) - 1e-6;
        let grows_on = |plot: &Plot, point: Vec3| match scatter.keeps_off {
            KeepsOff::Nothing => true,
            KeepsOff::Paths => plot.layer_at(point) != Some(GroundLayer::Path),
            KeepsOff::BareGround => matches!(
                plot.layer_at(point),
                Some(GroundLayer::Grass | GroundLayer::DarkGrass | GroundLayer::Flowers)
            ),
        };
        let site = |at: Vec2| {
            let point = place.transform_point(Vec3::new(at.x, 0.0, at.y));
            let (foot, normal, plot) = match plots {
                [] => (point, Vec3::Y, None),
                _ => Plot::highest(plots, point).map(|it| (it.0, it.1, Some(it.2)))?,
            };
            let is_free = normal.y >= flattest
                && waters.iter().all(|(it, place)| !it.covers(place, foot, BANK))
                && pads.iter().all(|it| it.distance(at) > CLEARING)
                && plot.is_none_or(|it| grows_on(it, foot));
            is_free.then(|| (foot.y - point.y, place.rotation.conjugate() * normal))
        };
        Some(SOWN.recall(key).unwrap_or_else(|| {
            let plants = sowing.sow(site);
            SOWN.keep(key, size_of_val(&plants[..]), Thicket { plants, key })
        }))
    }
}
