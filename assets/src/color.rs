//! Colours, and their conversion to and from sRGB.

use glam::Vec3;

/// A colour in linear light, with an opacity that is not multiplied in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    /// Red, green and blue in linear light, 0 to 1.
    pub rgb: Vec3,
    /// Opacity, 0 to 1.
    pub alpha: f32,
}

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::linear(0.0, 0.0, 0.0);
    /// Opaque white.
    pub const WHITE: Self = Self::linear(1.0, 1.0, 1.0);

    /// An opaque colour from linear-light values.
    pub const fn linear(red: f32, green: f32, blue: f32) -> Self {
        Self { rgb: Vec3::new(red, green, blue), alpha: 1.0 }
    }

    /// An opaque colour from sRGB values, 0 to 1, as a colour picker shows them.
    pub fn srgb(red: f32, green: f32, blue: f32) -> Self {
        Self::linear(decode(red), decode(green), decode(blue))
    }

    /// An opaque colour from sRGB `0xRRGGBB`.
    pub fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self::from_srgb8([red, green, blue, 255])
    }

    /// A colour from sRGB bytes and an opacity byte.
    pub fn from_srgb8(rgba: [u8; 4]) -> Self {
        let [red, green, blue, alpha] = rgba.map(|byte| f32::from(byte) / 255.0);
        Self::srgb(red, green, blue).with_alpha(alpha)
    }

    /// The same colour with another opacity.
    pub const fn with_alpha(self, alpha: f32) -> Self {
        Self { alpha, ..self }
    }

    /// The nearest sRGB bytes and opacity byte.
    pub fn to_srgb8(self) -> [u8; 4] {
        [encode(self.rgb.x), encode(self.rgb.y), encode(self.rgb.z), self.alpha].map(to_byte)
    }
}

/// The nearest byte to a fraction, saturating outside 0 to 1.
pub(crate) fn to_byte(fraction: f32) -> u8 {
    (fraction * 255.0 + 0.5) as u8
}

fn decode(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

fn encode(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_the_trip_through_linear_light() {
        for byte in 0..=255 {
            assert_eq!(Color::from_srgb8([byte; 4]).to_srgb8(), [byte; 4]);
        }
    }

    #[test]
    fn half_the_light_is_188_and_too_much_saturates() {
        assert_eq!(Color::linear(0.5, 7.0, -1.0).to_srgb8(), [188, 255, 0, 255]);
    }
}
