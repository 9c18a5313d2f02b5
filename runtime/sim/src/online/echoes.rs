//! Keeps a tick that is run again from being heard again.
//!
//! A corrected tick may give its cues in another order, or a tick or two from where they were guessed. So each that was played in
//! the ticks that are taken back stands for the next one like it, until it is too old to be taken for that.

use std::mem::{Discriminant, discriminant};

use wirework_ecs::{Entity, Text};

use super::MOST_GUESSED;
use crate::cue::{Cue, CueKind};

struct Played {
    tick: u64,
    source: Entity,
    kind: (Discriminant<CueKind>, Text),
    /// Whether its tick has been taken back, and nothing has matched it since.
    is_spare: bool,
}

#[derive(Default)]
pub(crate) struct Echoes(Vec<Played>);

impl CueKind {
    /// Whether it cannot be taken back, and so waits for its tick to be settled.
    pub(crate) fn is_grave(&self) -> bool {
        self.is_for_the_machine()
            || matches!(self, CueKind::Log(_) | CueKind::Notice(_) | CueKind::Fault { .. })
    }

    /// Whether it is only for the machine of the player whose entity gave it.
    pub(crate) fn is_for_the_machine(&self) -> bool {
        use CueKind::{Fullscreen, Quality, Quit, Vsync};
        self.is_for_the_menus() || matches!(self, Quit | Fullscreen(_) | Vsync(_) | Quality(_))
    }

    /// Whether it is acted on within a session, and not presented.
    pub(crate) fn is_for_the_menus(&self) -> bool {
        matches!(self, CueKind::Settings | CueKind::Online(_))
    }
}

impl Echoes {
    /// Takes back the ticks after one.
    pub(crate) fn rewind(&mut self, to: u64) {
        self.0.iter_mut().for_each(|it| it.is_spare |= it.tick > to);
    }

    /// Forgets what is too old to matter, once a tick is settled.
    pub(crate) fn settle(&mut self, tick: u64) {
        self.0.retain(|it| it.tick + if it.is_spare { MOST_GUESSED } else { 0 } > tick);
    }

    /// Whether a cue is to be played.
    pub(crate) fn admits(&mut self, &Cue { tick, source, ref kind, .. }: &Cue) -> bool {
        let name = if let CueKind::Sound { name, .. } | CueKind::StopSound { name, .. } = kind {
            name.clone()
        } else {
            Text::default()
        };
        let new = Played { tick, source, kind: (discriminant(kind), name), is_spare: false };
        let alike = self
            .0
            .iter_mut()
            .filter(|it| it.is_spare && it.kind == new.kind && it.tick.abs_diff(tick) <= MOST_GUESSED);
        match alike.min_by_key(|it| (it.source != source, it.tick.abs_diff(tick))) {
            Some(old) => *old = new,
            None => {
                self.0.push(new);
                return true;
            }
        }
        false
    }
}
