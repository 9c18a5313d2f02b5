//! The commands and their flags.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use wirework_player::Quality;
use wirework_player::command::{Play, Run};
use wirework_ship::Target;

use crate::templates;

/// The longest side of a screenshot, in pixels.
const MAX_SIDE: u32 = 8192;

/// A 3D game engine whose games are wired as node graphs. With no command, it opens the editor.
#[derive(Parser)]
#[command(name = "wirework", version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Open a game in the editor
    Edit {
        /// The game's folder, or a zip of it to unpack [default: choose one, or make one from a template]
        game: Option<PathBuf>,
    },
    /// Make a new game from a template
    New {
        /// The folder to make, which also names the game
        game: PathBuf,
        /// What to start from
        #[arg(long, value_name = "NAME", default_value = "empty", ignore_case = true, value_parser = PossibleValuesParser::new(templates::names()))]
        template: String,
    },
    /// List the templates
    Templates,
    /// Play a game
    Run {
        /// The game's folder
        game: PathBuf,
        #[command(flatten)]
        flags: Run,
    },
    /// Report every error in a game's files, without running it
    Check {
        /// The game's folder
        game: PathBuf,
        /// Print the result as one JSON value
        #[arg(long)]
        json: bool,
    },
    /// Put a game's graphs in canonical form
    Fmt {
        /// The game's folder
        game: PathBuf,
        /// Change nothing, and fail if anything would change
        #[arg(long)]
        check: bool,
    },
    /// Run a game's scenarios, with no window
    Test {
        /// The game's folder
        game: PathBuf,
    },
    /// Count the texts that a player can see, and what is left to translate
    Texts {
        /// The game's folder
        game: PathBuf,
        /// Print those that are left in one language, such as fr, as its file in `languages` takes them
        #[arg(long, value_name = "CODE")]
        language: Option<String>,
    },
    /// Step through a game, forwards and backwards, by commands from standard input
    Debug {
        /// The game's folder
        game: PathBuf,
        #[command(flatten)]
        play: Play,
    },
    /// Draw a game, a model or a graph to a PNG file, with no window
    Screenshot(Screenshot),
    /// Time the drawing of a game, pass by pass, with no window
    Bench(Bench),
    /// Import one model, image or sound, and describe it
    Inspect {
        /// The file, or a built-in model such as models/person
        file: PathBuf,
        /// Print the result as one JSON value
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        moment: Moment,
    },
    /// Make a game into one executable, with its licence notices and a zip of both
    Ship {
        /// The game's folder
        game: PathBuf,
        /// The folder to put them in
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        /// The system that it is to run on [default: this one]
        #[arg(long, value_name = "SYSTEM", ignore_case = true, value_parser = PossibleValuesParser::new(Target::ALL.map(Target::name)).map(target))]
        target: Option<Target>,
        /// The player to make it from [default: the one beside this program]
        #[arg(long, value_name = "FILE")]
        player: Option<PathBuf>,
    },
    /// Connect players who cannot reach each other, by a room's code. It runs until it is stopped
    Relay {
        /// The UDP port to listen on, or an address and a port
        #[arg(long, default_value = "28412")]
        port: String,
    },
    /// Put a game's source in one zip, which the editor opens
    Export {
        /// The game's folder
        game: PathBuf,
        /// The file to write
        #[arg(short, long, value_name = "ZIP")]
        output: PathBuf,
    },
    /// Describe every node, event and component
    Nodes {
        /// Show only those whose name, category or synonyms have this word
        word: Option<String>,
        /// Print them as one JSON value
        #[arg(long)]
        json: bool,
        /// Print them as a page of Markdown
        #[arg(long, conflicts_with = "json")]
        markdown: bool,
    },
}

#[derive(Args)]
pub(crate) struct Screenshot {
    /// The game's folder, a model or a .wire file
    pub path: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "PNG", value_parser = PathBufValueParser::new().try_map(png))]
    pub output: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// How much work is spent on a game's picture [default: high]
    #[arg(long, value_name = "low|medium|high", value_parser = quality)]
    pub quality: Option<Quality>,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub moment: Moment,
}

#[derive(Args)]
#[command(mut_arg("ticks", |it| it.help("Play this many ticks first, of which there are 60 a second [default: 60]")))]
pub(crate) struct Bench {
    /// The game's folder
    pub game: PathBuf,
    /// The size of its frames in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
    pub size: [u32; 2],
    /// How much work is spent on each [default: high]
    #[arg(long, value_name = "low|medium|high", value_parser = quality)]
    pub quality: Option<Quality>,
    /// How many to time, one for each tick
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub frames: u32,
    /// Print the result as one JSON value
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub play: Play,
}

fn quality(name: &str) -> Result<Quality, &'static str> {
    Quality::named(name).ok_or("write low, medium or high")
}

#[derive(Args)]
pub(crate) struct Moment {
    /// Pose a model by this clip [default: with --time, its first]
    #[arg(long, value_name = "NAME")]
    pub clip: Option<String>,
    /// Pose it as it is at this time on its file's timeline [default: the clip's start]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = seconds)]
    pub time: Option<f32>,
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.trim().parse().ok().filter(|it: &f32| it.is_finite()).ok_or("write a number of seconds, such as 0.5")
}

fn target(name: String) -> Target {
    Target::ALL.into_iter().find(|target| target.name().eq_ignore_ascii_case(&name)).unwrap_or(Target::HOST)
}

fn png(path: PathBuf) -> Result<PathBuf, &'static str> {
    let other = path.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("png"));
    if other { Err("the picture is a PNG file, so end its name with .png") } else { Ok(path) }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("write a width and a height from 1 to {MAX_SIDE}, such as 1920x1080"))
}
