//! Choices made once, when a renderer starts.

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
    /// For software drivers: no MSAA, and coarser shadows.
    Fast,
    /// 4x MSAA and fine, soft shadows.
    Full,
}

impl Quality {
    pub(crate) fn samples(self) -> u32 {
        self.pick(1, 4)
    }

    pub(crate) fn pick<T>(self, fast: T, full: T) -> T {
        match self {
            Self::Fast => fast,
            Self::Full => full,
        }
    }
}
