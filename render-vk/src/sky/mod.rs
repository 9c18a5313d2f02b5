//! The sky, and the light that it sheds. `air` scatters sunlight, `table` holds the result, and `daylight` is all that follows
//! from that.

mod air;
mod daylight;
mod table;

use glam::{Vec2, Vec3, Vec3Swizzles};
use wirework_assets::Color;
use wirework_assets::model::SharedPicture;

pub(crate) use self::daylight::Daylight;

/// Shadows reach no further than this many metres.
const FARTHEST_SHADOWS: f32 = 2000.0;

/// The backdrop, the air, and the light of the sun. The default is a clear afternoon.
#[derive(Clone, Debug, PartialEq)]
pub struct Sky {
    /// What is seen, and lights things from all round.
    pub backdrop: Backdrop,
    /// Towards the sun, of any length.
    pub sun_direction: Vec3,
    /// It multiplies the sunlight's colour.
    pub sun_color: Color,
    /// How bright a white, matt surface that faces a high sun is made by it. 1 is nearly paper white.
    pub sun_strength: f32,
    /// The colour of the land beyond the level, which also bounces light up at it. A panorama has its own.
    pub ground: Color,
    /// Cloud cover, from 0 to 1. In an atmosphere, heavy cloud hides the sun. A panorama has none.
    pub clouds: f32,
    /// How far the clouds have drifted. They repeat at 1.
    pub drift: Vec2,
    /// The wind that plants [sway](crate::Detail::sway) in, along X and Z. A breeze is 1.
    pub wind: Vec2,
    /// The seconds that they and water have moved for. They repeat at [`Sky::ROUND`].
    pub time: f32,
    /// The distance in metres at which haze has taken two thirds of a colour; infinity for none. From high up it is further.
    pub haze_distance: f32,
    /// Fog that lies low.
    pub fog: Option<Fog>,
    /// Nothing further than this many metres is drawn, and haze closes in before that; infinity for no limit.
    pub draw_distance: f32,
    /// Multiplies all light before tone mapping.
    pub exposure: f32,
}

/// What is behind everything.
#[derive(Clone, Debug, PartialEq)]
pub enum Backdrop {
    /// The Earth's air, which takes its colours from the sun and reddens that. At night it has stars, and the moon's light takes
    /// the sun's place.
    Atmosphere,
    /// A plain fade.
    Colors {
        /// Overhead.
        zenith: Color,
        /// At the horizon.
        horizon: Color,
    },
    /// A picture of all that is round a point. One with no [layout](wirework_assets::model::Layout) is wrapped round as a sphere.
    Panorama {
        /// The picture. Its middle lies along -Z.
        picture: SharedPicture,
        /// How far it is turned from there, to the left, in radians.
        turn: f32,
        /// A factor on its light.
        strength: f32,
    },
}

/// Fog that thins with height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// The distance in metres at which it has taken two thirds of a colour, at its `height`.
    pub distance: f32,
    /// Where in the world that is.
    pub height: f32,
    /// The metres up from there at which it is a third as thick.
    pub thickness: f32,
    /// It multiplies the horizon's colour.
    pub color: Color,
}

impl Default for Fog {
    fn default() -> Fog {
        Fog { distance: 30.0, height: 0.0, thickness: 3.0, color: Color::WHITE }
    }
}

impl Default for Sky {
    fn default() -> Self {
        Self {
            backdrop: Backdrop::Atmosphere,
            sun_direction: Vec3::new(-0.7, 0.55, 0.45),
            sun_color: Color::WHITE,
            sun_strength: 1.7,
            ground: Color::linear(0.22, 0.24, 0.2),
            clouds: 0.45,
            drift: Vec2::ZERO,
            wind: Vec2::ZERO,
            time: 0.0,
            haze_distance: 200.0,
            fog: None,
            draw_distance: f32::INFINITY,
            exposure: 1.0,
        }
    }
}

impl Sky {
    /// After this many seconds, plants and water are as they began.
    pub const ROUND: f32 = 600.0;

    /// Haze lies low, so that what is seen from above is clear.
    pub(crate) fn haze_distance_from(&self, height: f32) -> f32 {
        /// For each metre of height.
        const CLEAR: f32 = 8.0;
        self.haze_distance.max(CLEAR * height)
    }

    /// How far shadows must reach from a height: to where haze has taken 97% of them. It grows in steps, as each change moves
    /// every shadow's texels.
    pub(crate) fn sight_from(&self, height: f32) -> f32 {
        let steps = (self.haze_distance_from(height) / self.haze_distance).log2().ceil().max(0.0);
        (1.65 * self.haze_distance * steps.exp2()).min(self.draw_distance).clamp(10.0, FARTHEST_SHADOWS)
    }

    pub(crate) fn panorama(&self) -> Option<&SharedPicture> {
        if let Backdrop::Panorama { picture, .. } = &self.backdrop { Some(picture) } else { None }
    }

    pub(crate) fn sun(&self) -> Vec3 {
        self.sun_direction.normalize_or(Vec3::Y)
    }

    /// It is full, and well up by the time that the sun has set.
    pub(crate) fn moon(&self) -> Vec3 {
        (Vec3::Y * 0.3 - self.sun()).normalize()
    }

    pub(crate) fn sunward(&self) -> Vec2 {
        self.sun_direction.xz().normalize_or(Vec2::X)
    }

    /// Whether it sheds the light that another does, but for a sun that is within some radians.
    pub(crate) fn is_like(&self, other: &Sky, radians: f32) -> bool {
        let light = |it: &Sky| (it.sun_color, it.sun_strength, it.ground, it.clouds);
        self.backdrop == other.backdrop
            && light(self) == light(other)
            && self.sun().distance(other.sun()) <= radians
    }

    /// Why it cannot be drawn, if it cannot.
    pub fn fault(&self) -> Option<&'static str> {
        let own = match self.backdrop {
            Backdrop::Atmosphere => Vec3::ZERO,
            Backdrop::Colors { zenith, horizon } => zenith.rgb + horizon.rgb,
            Backdrop::Panorama { turn, strength, .. } => Vec3::splat(turn + strength),
        };
        let fog = self.fog.map_or(Vec3::ZERO, |it| it.color.rgb + it.height + it.thickness + it.distance);
        let numbers = self.sun_strength
            + self.clouds
            + self.exposure
            + (self.drift + self.wind).element_sum()
            + self.time;
        if !(own + fog + self.sun_direction + self.sun_color.rgb + self.ground.rgb + numbers).is_finite() {
            Some("the sky holds a number that is not finite")
        } else if !(self.haze_distance > 0.0 && self.draw_distance > 0.0) {
            Some("the sky's distances must be above 0")
        } else {
            None
        }
    }
}
