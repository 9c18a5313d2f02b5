//! The sky, and the light that it sheds.

use glam::{Vec3, Vec4};
use wirework_assets::Color;

/// The sky and the sun: both the backdrop and the only light. The default is a clear afternoon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky {
    /// Towards the sun, of any length.
    pub sun_direction: Vec3,
    /// The sunlight's colour.
    pub sun_color: Color,
    /// How bright a white, matt surface that faces the sun is made by it. 1 is nearly paper white.
    pub sun_strength: f32,
    /// The sky's colour overhead.
    pub zenith: Color,
    /// The sky's colour at the horizon, which is also that of the haze.
    pub horizon: Color,
    /// The colour of the land beyond the level, which also bounces light up at it.
    pub ground: Color,
    /// The distance in metres at which haze has taken two thirds of a colour; infinity for none. From high up it is further.
    pub haze_distance: f32,
    /// Cloud cover, from 0 to 1.
    pub clouds: f32,
    /// Multiplies all light before tone mapping.
    pub exposure: f32,
}

impl Default for Sky {
    fn default() -> Self {
        Self {
            sun_direction: Vec3::new(-0.7, 0.55, 0.45),
            sun_color: Color::linear(1.0, 0.87, 0.7),
            sun_strength: 1.65,
            zenith: Color::linear(0.075, 0.26, 0.64),
            horizon: Color::linear(0.62, 0.77, 0.88),
            ground: Color::linear(0.22, 0.24, 0.2),
            haze_distance: 160.0,
            clouds: 0.45,
            exposure: 1.0,
        }
    }
}

/// The share of the sky that clouds hide when `clouds` is 1, once their gaps and soft edges count.
const CLOUD_OPACITY: f32 = 0.8;

impl Sky {
    /// Haze lies low, so that what is seen from above is clear.
    pub(crate) fn haze_distance_from(&self, height: f32) -> f32 {
        /// For each metre of height.
        const CLEAR: f32 = 8.0;
        self.haze_distance.max(CLEAR * height)
    }

    pub(crate) fn sun(&self) -> Vec3 {
        self.sun_direction.normalize_or(Vec3::Y)
    }

    /// The sun's light, which fades as it sets.
    pub(crate) fn sunlight(&self) -> Vec3 {
        self.sun_color.rgb * self.sun_strength * (self.sun().y * 20.0 + 1.0).clamp(0.0, 1.0)
    }

    /// The colour of a sunlit cloud.
    pub(crate) fn cloud_light(&self) -> Vec3 {
        self.horizon.rgb * 0.8 + self.sunlight() * 0.5
    }

    /// The light from above the horizon at the height `up`, as the shaders draw it, with its clouds
    /// spread evenly.
    fn radiance(&self, up: f32) -> Vec3 {
        let clear = self.zenith.rgb.lerp(self.horizon.rgb, (1.0 - up).powi(6));
        clear.lerp(
            self.cloud_light(),
            self.clouds.clamp(0.0, 1.0).powi(2) * CLOUD_OPACITY * (up * 6.0).min(1.0),
        )
    }

    /// Integrates the sky over the hemisphere of a matt surface that faces up, sideways or down.
    pub(crate) fn ambient(&self) -> Ambient {
        const STEPS: usize = 32;
        let heights = (0..STEPS).map(|step| (step as f32 + 0.5) / STEPS as f32);
        let gather = |weight: fn(f32) -> f32| {
            let sum: Vec4 = heights.clone().map(|up| self.radiance(up).extend(1.0) * weight(up)).sum();
            sum.truncate() / sum.w
        };
        let up = gather(|up| up);
        let down = self.ground.rgb * (up + self.sunlight() * self.sun().y.max(0.0));
        Ambient { up, side: (gather(|up| (1.0 - up * up).sqrt()) + down) / 2.0, down }
    }

    pub(crate) fn fault(&self) -> Option<&'static str> {
        let light = self.ambient().side * self.exposure + self.sun_direction;
        if !light.is_finite() {
            Some("the sky holds a number that is not finite")
        } else {
            (self.haze_distance.is_nan() || self.haze_distance <= 0.0)
                .then_some("the sky's haze distance must be above 0")
        }
    }
}

/// How bright a white, matt surface is in the shade, by the way it faces.
pub(crate) struct Ambient {
    pub(crate) up: Vec3,
    pub(crate) side: Vec3,
    pub(crate) down: Vec3,
}
