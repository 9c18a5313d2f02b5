//! What is done to the picture of a scene.

use glam::Vec3;

/// Each is off where it is `None` or 0. By default only ambient occlusion and lamps' shadows are on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effects {
    /// What is bright glows into the air round it.
    pub bloom: Option<Bloom>,
    /// Corners and contacts are shaded. Only the highest quality has it.
    pub occlusion: Option<Occlusion>,
    /// What is nearer or farther than a distance is blurred.
    pub focus: Option<Focus>,
    /// Colours are changed.
    pub grade: Option<Grade>,
    /// How dark the corners are, from 0 to 1.
    pub vignette: f32,
    /// How much film grain there is, from 0 to 1.
    pub grain: f32,
    /// With each new number the grain is new.
    pub grain_seed: u32,
    /// How many of the nearest lamps cast shadows, if the quality allows as many.
    pub casting_lamps: u32,
}

/// The glow round what is bright.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bloom {
    /// The light past which things glow. 1 is white.
    pub threshold: f32,
    /// A factor on the glow.
    pub strength: f32,
    /// How far it reaches, from 0 to 1.
    pub spread: f32,
}

/// The shading of corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occlusion {
    /// How many metres from a corner it reaches.
    pub radius: f32,
    /// A factor on its darkness.
    pub strength: f32,
}

/// A lens's depth of field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    /// How many metres ahead it is sharpest.
    pub distance: f32,
    /// The metres on each side of that which are sharp.
    pub range: f32,
    /// How wide the blur gets, from 0 to 1.
    pub blur: f32,
}

/// A change to all colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    /// From -1 to 1.
    pub contrast: f32,
    /// From -1, which is black and white, to 1.
    pub saturation: f32,
    /// It multiplies them.
    pub tint: Vec3,
}

impl Default for Effects {
    fn default() -> Effects {
        Effects {
            bloom: None,
            occlusion: Some(Occlusion { radius: 1.5, strength: 1.0 }),
            focus: None,
            grade: None,
            vignette: 0.0,
            grain: 0.0,
            grain_seed: 0,
            casting_lamps: 4,
        }
    }
}

/// Unlike `clamp`, this turns NaN into `low`.
pub(crate) fn within(value: f32, low: f32, high: f32) -> f32 {
    value.max(low).min(high)
}
