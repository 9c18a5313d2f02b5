//! How a renderer is set up, and what each quality spends.

use ash::vk::Format;

/// How a renderer is set up.
#[derive(Clone, Debug)]
pub struct Options {
    /// Runs the Vulkan validation layer, synchronization checks included, and fails if it is not
    /// installed. The environment variable `WIREWORK_VALIDATE=1` also switches it on.
    pub validate: bool,
    /// With `None`, a window gets the one that suits its device, and an offscreen picture the highest.
    pub quality: Option<Quality>,
    /// Whether a window waits for the display's refresh.
    pub vsync: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { validate: false, quality: None, vsync: true }
    }
}

impl Options {
    pub(crate) fn wants_validation(&self) -> bool {
        self.validate || std::env::var_os("WIREWORK_VALIDATE").is_some_and(|value| value == "1")
    }
}

/// How much work is spent on each pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    /// For software drivers: the scene is drawn with at most 360,000 pixels and stretched, with coarse shadows and no MSAA or
    /// ambient occlusion. The overlay stays sharp.
    Low,
    /// For integrated GPUs: at most 1920 by 1080 pixels, 4x MSAA, and no ambient occlusion.
    Medium,
    /// Everything, at full size.
    High,
}

/// What a quality spends.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pixels: f32,
    pub(crate) samples: u32,
    /// The scene's. The lowest quality tone maps as it shades, which spares a software driver a slow format.
    pub(crate) format: Format,
    /// The sides of a cascade, of a view from a lamp, and of a row of the surroundings, which is as `build.rs` has it.
    pub(crate) cascade: u32,
    pub(crate) lamp: u32,
    pub(crate) row: u32,
    /// The most lamps that cast shadows.
    pub(crate) casting_lamps: u32,
    /// By how many pixels a simpler mesh may stray.
    pub(crate) error: f32,
    /// By how many radians the sun may move before the sky's light is worked out again.
    pub(crate) sun_step: f32,
    /// The frames between one probe's being caught again and the next.
    pub(crate) probe_rest: u32,
}

impl Quality {
    /// From the lowest.
    pub const ALL: [Quality; 3] = [Quality::Low, Quality::Medium, Quality::High];

    /// As a user writes it.
    pub fn name(self) -> &'static str {
        ["low", "medium", "high"][self as usize]
    }

    /// That of a name, in any letter case.
    pub fn named(name: &str) -> Option<Quality> {
        Quality::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim()))
    }

    pub(crate) fn budget(self) -> Budget {
        let high = Budget {
            pixels: f32::MAX,
            samples: 4,
            format: Format::R16G16B16A16_SFLOAT,
            cascade: 2048,
            lamp: 512,
            row: 256,
            casting_lamps: 8,
            error: 0.6,
            sun_step: 0.002,
            probe_rest: 6,
        };
        match self {
            Quality::High => high,
            Quality::Medium => Budget {
                pixels: 1920.0 * 1080.0,
                cascade: 1280,
                lamp: 320,
                casting_lamps: 4,
                error: 1.0,
                ..high
            },
            // 800 by 450 is about what a software driver on two cores can shade fifteen times a second.
            Quality::Low => Budget {
                pixels: 800.0 * 450.0,
                samples: 1,
                format: Format::R8G8B8A8_UNORM,
                cascade: 768,
                lamp: 160,
                row: 128,
                casting_lamps: 2,
                error: 0.8,
                sun_step: 0.01,
                probe_rest: 12,
            },
        }
    }

    /// The size at which the scene is drawn, for a viewport of `size`.
    pub(crate) fn scene_size(self, size: [u32; 2]) -> [u32; 2] {
        let scale = (self.budget().pixels / (size[0] as f32 * size[1] as f32)).sqrt().min(1.0);
        size.map(|side| (side as f32 * scale).ceil() as u32)
    }
}
