//! Colours as users write them.

use serde::{Deserialize, Serialize};

/// An sRGB-encoded colour with straight alpha, each channel nominally from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity, which is linear.
    pub a: f32,
}

impl Color {
    /// Opaque white, the default.
    pub const WHITE: Self = Self::rgb(1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0.0, 0.0, 0.0);

    /// An opaque colour.
    pub const fn rgb(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b, a: 1.0 }
    }

    /// Reads `#rgb`, `#rrggbb` or `#rrggbbaa`, in either case.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digits: Vec<u32> =
            text.strip_prefix('#')?.chars().map(|c| c.to_digit(16)).collect::<Option<_>>()?;
        let channel = |high: u32, low: u32| (high * 16 + low) as f32 / 255.0;
        let pair = |i: usize| channel(digits[2 * i], digits[2 * i + 1]);
        match digits[..] {
            [r, g, b] => Some(Self::rgb(channel(r, r), channel(g, g), channel(b, b))),
            _ if digits.len() == 6 => Some(Self::rgb(pair(0), pair(1), pair(2))),
            _ if digits.len() == 8 => Some(Self { r: pair(0), g: pair(1), b: pair(2), a: pair(3) }),
            _ => None,
        }
    }

    /// The nearest `#rrggbb`, or `#rrggbbaa` unless that is opaque.
    pub fn to_hex(self) -> String {
        let [r, g, b, a] = [self.r, self.g, self.b, self.a].map(|channel| (channel * 255.0).round() as u8);
        match a {
            u8::MAX => format!("#{r:02x}{g:02x}{b:02x}"),
            _ => format!("#{r:02x}{g:02x}{b:02x}{a:02x}"),
        }
    }

    /// Linear red, green and blue, and alpha, for lighting and blending.
    pub fn to_linear(self) -> [f32; 4] {
        let decode = |c: f32| if c <= 0.04045 { c / 12.92 } else { libm::powf((c + 0.055) / 1.055, 2.4) };
        [decode(self.r), decode(self.g), decode(self.b), self.a]
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}
