//! Runs a session in real time: its gamepads, its sounds, and where things are between its ticks.

use wirework_audio::Output;
use wirework_ecs::{Entity, Transform};
use wirework_sim::{Cue, CueKind, DeviceEvent, Session};

use crate::Error;
use crate::interpolation::Interpolation;
use crate::pads::Pads;
use crate::sounds::{Sounds, listener};

/// What it takes, besides a window, to play one session live. Pass the same session to every call.
pub struct Playback {
    pads: Pads,
    speakers: Option<(Output, Sounds)>,
    interpolation: Interpolation,
    /// How far the present frame lies past the last tick, from 0 to 1.
    fraction: f32,
    quit: bool,
}

impl Playback {
    /// It is silent until [`open_speakers`](Self::open_speakers) succeeds.
    pub fn new(session: &Session) -> Playback {
        let mut interpolation = Interpolation::default();
        interpolation.after_tick(session.simulation().world());
        Playback { pads: Pads::open(), speakers: None, interpolation, fraction: 1.0, quit: false }
    }

    /// Plays the game's sounds on the default device from now on.
    pub fn open_speakers(&mut self) -> Result<(), Error> {
        self.speakers = Some((Output::open()?, Sounds::new()));
        Ok(())
    }

    /// Calls `emit` with all that the gamepads have done since the last call.
    pub fn poll_pads(&mut self, emit: impl FnMut(DeviceEvent)) {
        self.pads.poll(emit);
    }

    /// Lets a frame's `seconds` pass, and runs the ticks that fall due, up to `last_tick`. `observe` sees every cue.
    pub fn advance(
        &mut self,
        session: &mut Session,
        seconds: f64,
        last_tick: u64,
        observe: &mut dyn FnMut(&Cue),
    ) {
        self.fraction = session.advance(seconds, last_tick, |session| self.after_tick(session, observe));
        let viewpoint = session.viewpoint(|entity| self.place(session, entity));
        if let Some((speakers, _)) = &mut self.speakers {
            speakers.set_listener(listener(viewpoint));
        }
    }

    /// Runs exactly one tick, and shows things where it left them.
    pub fn step(&mut self, session: &mut Session, observe: &mut dyn FnMut(&Cue)) {
        session.tick();
        self.after_tick(session, observe);
        self.fraction = 1.0;
    }

    fn after_tick(&mut self, session: &mut Session, observe: &mut dyn FnMut(&Cue)) {
        for cue in session.take_cues() {
            observe(&cue);
            match (&cue.kind, &mut self.speakers) {
                (CueKind::Restarted, _) => self.interpolation = Interpolation::default(),
                (CueKind::Quit, _) => self.quit = true,
                (_, Some((speakers, sounds))) if let Some((sound, play)) = sounds.of(&cue) => {
                    speakers.play(sound, play)
                }
                _ => {}
            }
        }
        self.interpolation.after_tick(session.simulation().world());
    }

    /// Whether a graph has asked to quit.
    pub fn has_quit(&self) -> bool {
        self.quit
    }

    /// Where in the world a living entity is at this frame.
    pub fn place(&self, session: &Session, entity: Entity) -> Option<Transform> {
        self.interpolation.place(session.simulation().world(), entity, self.fraction)
    }
}
