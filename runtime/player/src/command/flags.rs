//! The flags that say how a game is played.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::BoolishValueParser;
use clap::{ArgGroup, Args};
use wirework_net::Weather;
use wirework_render_vk::Quality;
use wirework_sim::{Meeting, Wish};

/// How a game is played, and for how long.
#[derive(Args, Default)]
pub struct Play {
    /// Stop after this many ticks, of which there are 60 a second [default: the scenario's or replay's length]
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Start in this level
    #[arg(long, value_name = "NAME", conflicts_with = "replay")]
    pub level: Option<String>,
    /// What random numbers come from [default: 0]
    #[arg(long, value_name = "N", conflicts_with = "replay")]
    pub seed: Option<u64>,
    /// Take the input from a scenario, and check its expectations
    #[arg(long, value_name = "FILE", conflicts_with = "replay")]
    pub scenario: Option<PathBuf>,
    /// Take the input from a recording
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Show the game in this language, such as fr [default: the player's choice, or else in a window the system's]
    #[arg(long, value_name = "CODE")]
    pub language: Option<String>,
    /// Begin on the title screen, or not [default: on in a window, unless the level or the length is given]
    #[arg(long, value_name = "on|off", conflicts_with_all = ["scenario", "replay"], value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub title: Option<bool>,
}

// Not a doc comment, which clap would show as the program's description.
#[derive(Args, Default)]
#[group(skip)]
#[command(group(ArgGroup::new("length").args(["ticks", "scenario", "replay"]).multiple(true)))]
#[expect(missing_docs, reason = "see above")]
pub struct Run {
    /// Use no display, GPU or sound, and run as fast as possible
    #[arg(long, requires = "length")]
    pub headless: bool,
    #[command(flatten)]
    pub play: Play,
    /// Save the input, for --replay
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Save the game's sound as a WAV file
    #[arg(long, value_name = "FILE", requires = "headless")]
    pub sound: Option<PathBuf>,
    /// Keep saved games and settings in this folder [default: the game's own in your data folder; with --headless,
    /// --scenario or --replay, saved games are not kept]
    #[arg(long, value_name = "DIR")]
    pub saves: Option<PathBuf>,
    /// Fill the screen, now and from now on. F11 changes over
    #[arg(long, conflicts_with = "headless")]
    pub fullscreen: bool,
    /// Play in a window, now and from now on
    #[arg(long, conflicts_with_all = ["headless", "fullscreen"])]
    pub windowed: bool,
    /// Wait for the screen's refresh, or not, now and from now on [default: on]
    #[arg(long, value_name = "on|off", conflicts_with = "headless", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub vsync: Option<bool>,
    /// How much work is spent on each picture, now and from now on [default: what suits the computer]
    #[arg(long, value_name = "auto|low|medium|high", conflicts_with = "headless", value_parser = wish)]
    pub quality: Option<QualityWish>,
    /// The most threads that the simulation may use. The result never depends on this [default: one a core, up to 4]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    #[command(flatten, next_help_heading = "Online")]
    pub online: Online,
}

// Not a doc comment, for the same reason.
#[derive(Args, Default)]
#[group(skip)]
#[command(group(ArgGroup::new("meeting").args(["host", "join"]).conflicts_with_all(["replay", "sound", "title"])))]
#[expect(missing_docs, reason = "see above")]
pub struct Online {
    /// Let others join, on this UDP port, or on an address and a port. With 0, any that is free
    #[arg(long, value_name = "PORT")]
    pub host: Option<String>,
    /// Start once this many are there, counting the host. More can join later [default: 2]
    #[arg(long, value_name = "N", requires = "host", conflicts_with = "join", value_parser = clap::value_parser!(u8).range(1..))]
    pub players: Option<u8>,
    /// Join the game at an address and a port, or with --relay, in the room of a code
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["record", "level", "seed"])]
    pub join: Option<String>,
    /// Meet at the `wirework relay` that has this address and port
    #[arg(long, value_name = "ADDRESS", requires = "meeting")]
    pub relay: Option<String>,
    /// What the host and every guest have to give
    #[arg(long, value_name = "TEXT", requires = "meeting")]
    pub password: Option<String>,
    /// Add this many milliseconds, give or take a quarter, to this machine's round trips
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u16).range(..=2000))]
    pub lag: Option<u16>,
    /// Lose this share of this machine's packets, each way
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(..=90))]
    pub loss: Option<u8>,
}

impl Online {
    pub(super) fn wish(&self) -> Option<Wish> {
        let text = |it: &Option<String>| it.as_deref().unwrap_or_default().into();
        let at = |address: &String| Meeting {
            address: address.as_str().into(),
            relay: text(&self.relay),
            password: text(&self.password),
        };
        let hosting = self.host.as_ref().map(|it| Wish::Host(at(it), self.players.unwrap_or(2)));
        hosting.or(self.join.as_ref().map(|it| Wish::Join(at(it))))
    }

    pub(super) fn weather(&self) -> Weather {
        Weather {
            lag: Duration::from_millis(self.lag.unwrap_or(0).into()),
            loss: f32::from(self.loss.unwrap_or(0)) / 100.0,
        }
    }
}

/// A quality, or with `None` the one that suits the computer.
pub type QualityWish = Option<Quality>;

pub(crate) fn wish(name: &str) -> Result<QualityWish, &'static str> {
    let is_auto = name.trim().eq_ignore_ascii_case("auto");
    if is_auto { Ok(None) } else { Quality::named(name).map(Some).ok_or("write auto, low, medium or high") }
}
