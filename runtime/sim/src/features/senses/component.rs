//! What an entity notices, and what it knows.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Text, Vec3, component};

use crate::features::names::GroupName;

component! {
    /// Has an entity look along its front and listen, and tells its graphs with `saw`, `lost_sight`, `heard` and `forgot`. It keeps
    /// track of one entity at a time, and never sees through anything solid.
    pub struct Senses {
        /// Whether it notices anything.
        on: bool = true,
        /// The group that it looks for. With none, it looks for the players.
        looks_for: Text = Text::default() => asset(GroupName::KIND),
        /// How far it sees in good light, in metres.
        range: f32 = 15.0 => range(0.0, 10_000.0),
        /// How many degrees wide its view is.
        angle: f32 = 120.0 => range(0.0, 360.0),
        /// Within this many metres it notices at once, whichever way it faces and however dark it is.
        close: f32 = 1.5 => range(0.0, 10_000.0),
        /// How many seconds it takes to notice someone at the limit of its sight. Nearer, it is up to four times as quick.
        notice_seconds: f32 = 0.5 => range(0.0, 1000.0),
        /// The share of its range that it has for someone who stands in the dark.
        in_dark: f32 = 0.3 => range(0.0, 1.0),
        /// The share that it has for someone who crouches.
        if_crouched: f32 = 0.6 => range(0.0, 1.0),
        /// A factor on how far it hears. With 0 it is deaf.
        hearing: f32 = 1.0 => range(0.0, 100.0),
        /// Within how many metres it hears those that it looks for run, at over 4 metres a second.
        hears_running: f32 = 8.0 => range(0.0, 10_000.0),
        /// Within how many it hears them walk. One who crouches makes no sound.
        hears_walking: f32 = 0.0 => range(0.0, 10_000.0),
        /// For how many seconds it remembers where it last saw or heard something.
        memory: f32 = 8.0 => range(0.0, 100_000.0),
    }
}

/// What one entity knows.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Mind {
    pub watcher: Entity,
    /// Whom it sees or remembers, or none after a noise that nobody made.
    pub who: Entity,
    pub sees: bool,
    /// Where that was, and how many seconds ago, unless it has forgotten.
    pub at: Vec3,
    pub age: Option<f32>,
    /// From 0 to 1, at which it sees.
    pub awareness: f32,
    /// The seconds until it can hear another footstep, and another alert.
    pub lulls: [f32; 2],
}

/// In order of watcher. One that knows nothing has none.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Minds(pub(super) Vec<Mind>);

impl Minds {
    pub(super) fn of(&self, watcher: Entity) -> Mind {
        let place = self.0.binary_search_by_key(&watcher, |it| it.watcher);
        place.map_or(Mind { watcher, ..Mind::default() }, |place| self.0[place])
    }

    pub(super) fn set(&mut self, mind: Mind) {
        let is_blank = mind.age.is_none() && mind.awareness == 0.0;
        match self.0.binary_search_by_key(&mind.watcher, |it| it.watcher) {
            Ok(place) if is_blank => _ = self.0.remove(place),
            Ok(place) => self.0[place] = mind,
            Err(place) if !is_blank => self.0.insert(place, mind),
            Err(_) => {}
        }
    }
}

impl Mind {
    /// Whether an alert would tell it nothing.
    pub(super) fn has_been_called(&self) -> bool {
        self.sees || self.lulls[1] > 0.0
    }

    /// Takes in where something is, unless it has someone in sight.
    pub(super) fn note(&mut self, who: Entity, at: Vec3) {
        if !self.sees {
            (self.at, self.age) = (at, Some(0.0));
            self.who = if who == Entity::NONE { self.who } else { who };
        }
    }
}
