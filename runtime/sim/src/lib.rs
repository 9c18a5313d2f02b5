//! A Wirework game without devices: its files, components, systems and nodes.
//!
//! [`Game::load`] reads and checks a game. A [`Simulation`] is one play of it: a tick takes an [`Input`] and
//! leaves state and [`Cue`]s, and is a pure function. A [`Session`] feeds a simulation from device events, a
//! [`Scenario`] or a [`Replay`], and keeps its saved games in a [`Storage`]. A [`Pack`] is a game as it is shipped.
//!
//! ```
//! use wirework_sim::{Engine, Game, Input, Simulation, Source, Start};
//!
//! let source = Source::memory("example", [
//!     ("game.toml", "format = 1\nname = 'Example'\nstart = 'main'\nvariables = { ticks = 0 }"),
//!     ("levels/main.toml", "graphs = ['graphs/count.wire']"),
//!     ("graphs/count.wire", "on tick { game.ticks += 1 }"),
//! ]);
//! let game = Game::load(Engine::new().into(), &source).game.unwrap();
//! let mut simulation = Simulation::new(game, &Start::default())?;
//! for _ in 0..60 {
//!     simulation.tick(&Input::default());
//! }
//! assert_eq!(simulation.evaluate("game.ticks")?.to_string(), "60");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod behaviours;
mod choice;
mod controls;
mod cue;
pub mod debug;
mod derived;
mod draft;
mod engine;
mod features;
mod files;
mod game;
mod input;
mod interface;
mod languages;
mod online;
mod pack;
mod problem;
mod reload;
mod replay;
mod save;
mod scenario;
mod schema;
mod sealed;
mod session;
mod simulation;
mod snapshot;
mod stage;
mod storage;
mod watchdog;

pub use wirework_assets::Source;
pub use wirework_graph::{Batching, Progress, TICKS_PER_SECOND};
pub use wirework_land::{
    Brush, BuildingKind, DoorSide, Glazing, GroundLayer, Landform, Roof, Stroke, Walling,
};
pub use wirework_physics::{Lanes, Threads};
pub use wirework_screens::{Area, Mark, Phrase};

pub use crate::behaviours::Behaviour;
pub use crate::choice::{Choice, Named, Use};
pub use crate::controls::{DeviceEvent, Key, MouseButton, PadButton, Side};
pub use crate::cue::{Cue, CueKind};
pub use crate::draft::{BlueprintFile, Draft, GraphFile, Parameter, TableFile};
pub use crate::engine::Engine;
pub use crate::features::animation::{Animator, Limp, Poser, Socket};
pub use crate::features::bodies::{Body, Collider, ColliderKind, Layers, LockedAxes, Motion};
pub use crate::features::camera::{Camera, CameraKind, Viewpoint};
pub use crate::features::characters::{Character, Wobble};
pub use crate::features::diagrams::Tableau;
pub use crate::features::hiding::Hidden;
pub use crate::features::hud::{Anchor, Label, Meter};
pub use crate::features::joints::{Joint, JointKind, Motor};
pub use crate::features::land::{
    Building, KeepsOff, Land, Lands, Levelling, Plot, Scatter, Terrain, Thicket, Water,
};
pub use crate::features::lines::DebugLine;
pub use crate::features::looks::{
    Beam, Blending, Decal, Detail, Edges, Effects, Flourish, FocusOn, Light, LightKind, Looks, MadeTexture,
    Material, ParticlePreset, ParticleShape, Particles, Probe, Skid, Sky, SkyKind, SkyPreset, Trail,
};
pub use crate::features::menus::{CrosshairShape, Menus, Theme};
pub use crate::features::models::{
    Clip, ClipSettings, Held, Model, ModelFront, ModelPart, ModelSettings, Models, PartRole, PartSurface,
    Rig, Shown,
};
pub use crate::features::names::{Groups, Name};
pub use crate::features::outcome::Outcome;
pub use crate::features::players::{Audience, MAX_PLAYERS, Player};
pub use crate::features::portals::Preload;
pub use crate::features::screens::{Alignment, ButtonDoes, Screen, Widget, WidgetKind};
pub use crate::features::senses::Senses;
pub use crate::features::shapes::{Pattern, Sculpture, Shape, ShapeKind};
pub use crate::features::sounds::{
    Bus, Hush, Media, Room, SoundKind, SoundSettings, Soundscape, Speaker, Wave,
};
pub use crate::features::spawning::{Attachment, Blueprint, Copied, Part};
pub use crate::features::vehicles::{DrivenWheels, FrontSide, Noise, Vehicle};
pub use crate::features::window::Quality;
pub use crate::files::{Reformatted, crossing, open_folder, reformat};
pub use crate::game::{About, Game, Loaded, Names};
pub use crate::input::{Command, Input, PlayerInput};
pub use crate::interface::{Overlay, Preferences, Preview, Previewed, Sight, WindowState};
pub use crate::languages::{KNOWN_LANGUAGES, Language, PlayerText, is_language_code};
pub use crate::online::{
    Link, LinkEvent, MOST_GUESSED, Meeting, Network, PretendNetwork, Standing, USUAL_PORT, Wish,
};
pub use crate::pack::Pack;
pub use crate::problem::{Place, Problem};
pub use crate::replay::Replay;
pub use crate::scenario::Scenario;
pub use crate::session::{Driver, LONGEST_FRAME, Session, View};
pub use crate::simulation::{Evaluated, Simulation, Start};
pub use crate::snapshot::Snapshot;
pub use crate::stage::Stage;
pub use crate::storage::Storage;
pub use crate::watchdog::Census;

/// Why a game cannot be started, restored, replayed or asked something.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);
