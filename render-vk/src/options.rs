//! Choices made once, when a renderer starts.

/// 800 by 450: about what a software driver on two cores can shade twenty times a second.
const FAST_PIXELS: f32 = 360_000.0;

/// How a renderer is set up.
#[derive(Clone, Debug)]
pub struct Options {
    /// Runs the Vulkan validation layer, synchronization checks included, and fails if it is not
    /// installed. The environment variable `WIREWORK_VALIDATE=1` also switches it on.
    pub validate: bool,
    /// `None` is [`Quality::Fast`] for a window on a software driver, and [`Quality::Full`] otherwise.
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
    /// For software drivers: the scene is drawn with at most 360,000 pixels and stretched, with
    /// coarser shadows and no MSAA or contact shading. The overlay stays sharp.
    Fast,
    /// 4x MSAA, fine and soft shadows, and contact shading.
    Full,
}

impl Quality {
    /// The size at which the scene is drawn, for a viewport of `size`.
    pub(crate) fn scene_size(self, size: [u32; 2]) -> [u32; 2] {
        let scale = (FAST_PIXELS / (size[0] as f32 * size[1] as f32)).sqrt().min(1.0);
        self.pick(size.map(|side| (side as f32 * scale).ceil() as u32), size)
    }

    pub(crate) fn pick<T>(self, fast: T, full: T) -> T {
        match self {
            Self::Fast => fast,
            Self::Full => full,
        }
    }
}
