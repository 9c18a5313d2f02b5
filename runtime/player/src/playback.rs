//! Runs a session in real time: its gamepads, its sounds, and where things are between its ticks.

use std::num::NonZeroUsize;
use std::sync::Arc;

use wirework_audio::Mixer;
use wirework_ecs::{Entity, Transform};
use wirework_sim::debug::Debugger;
use wirework_sim::{Cue, CueKind, DeviceEvent, Hush, Session, Viewpoint};

use crate::interpolation::Interpolation;
use crate::pads::Pads;
use crate::rumble::Rumble;
use crate::sounds::Sounds;
use crate::{Error, Flourishes};

/// What it takes, besides a window, to play one session live. Pass the same session to every call.
pub struct Playback {
    pads: Pads,
    rumble: Rumble,
    speakers: Option<Sounds>,
    interpolation: Interpolation,
    flourishes: Flourishes,
    /// Whether that has seen each tick up to the present.
    is_following: bool,
    /// How far the present frame lies past the last tick, from 0 to 1.
    fraction: f32,
    quit: bool,
    /// The tick that it has last seen, and the session's count of corrections.
    seen: [u64; 2],
    /// Cues of particles that came between ticks, as they do online.
    early: Vec<Cue>,
}

impl Playback {
    /// It is silent until [`open_speakers`](Self::open_speakers).
    pub fn new(session: &Session) -> Playback {
        let mut interpolation = Interpolation::default();
        interpolation.after_tick(session.simulation());
        Playback {
            pads: Pads::open(),
            rumble: Rumble::default(),
            speakers: None,
            interpolation,
            flourishes: Flourishes::default(),
            is_following: true,
            fraction: 1.0,
            quit: false,
            seen: [session.simulation().ticks(), session.corrections()],
            early: Vec::new(),
        }
    }

    /// Plays the game's sounds on the default device from now on. An error says why there is none for now.
    pub fn open_speakers(&mut self) -> Result<(), Error> {
        let (mixer, failure) = Mixer::on_device();
        self.speakers = Some(Sounds::new(mixer));
        failure.map_or(Ok(()), |error| Err(error.into()))
    }

    /// Calls `emit` with all that the gamepads have done since the last call, each with its number.
    pub fn poll_pads(&mut self, emit: impl FnMut(u32, DeviceEvent)) {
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
        let after_tick = |session: &mut Session| {
            let now = [session.simulation().ticks(), session.corrections()];
            match std::mem::replace(&mut self.seen, now) {
                [tick, corrections] if corrections == now[1] && tick != now[0] => {
                    self.after_tick(session.take_cues(), session, observe)
                }
                [_, corrections] => self.between_ticks(corrections != now[1], session, observe),
            }
        };
        let fraction = session.advance(seconds, last_tick, after_tick);
        self.show(session, fraction, seconds as f32, session.hush());
    }

    /// Lets a frame's `seconds` pass for a debugger, and has it do what falls due for as long as `has_time` says.
    pub fn advance_debugger(
        &mut self,
        debugger: &mut Debugger,
        seconds: f64,
        has_time: &dyn Fn() -> bool,
        observe: &mut dyn FnMut(&Cue),
    ) {
        debugger.pass_time(seconds);
        while debugger.is_due() && (debugger.is_playing() || has_time()) {
            let (before, game) = (debugger.moment(), debugger.session().simulation().game().clone());
            // After a stop, a journey or an edit, it is not the world that was being followed.
            if !std::mem::replace(&mut self.is_following, debugger.is_playing()) {
                self.start_following(debugger.session());
            }
            debugger.work();
            self.is_following &=
                debugger.is_playing() && Arc::ptr_eq(&game, debugger.session().simulation().game());
            if debugger.moment() != before {
                self.after_tick(debugger.take_cues(), debugger.session(), observe);
            }
        }
        self.is_following &= debugger.is_playing();
        let hush = if debugger.is_playing() { debugger.session().hush() } else { Hush::Everything };
        self.show(debugger.session(), debugger.fraction(), seconds as f32, hush);
    }

    fn start_following(&mut self, session: &Session) {
        self.interpolation = Interpolation::default();
        self.interpolation.after_tick(session.simulation());
    }

    fn show(&mut self, session: &Session, fraction: f32, seconds: f32, hush: Hush) {
        self.fraction = fraction;
        if let Some(mut sounds) = self.speakers.take() {
            sounds.follow(session, (self.share(), &|entity| self.place(session, entity)), seconds, hush);
            self.speakers = Some(sounds);
        }
        let is_felt = session.preferences().rumble && hush != Hush::Everything;
        self.pads.shake(|pad| self.rumble.strength(|player| is_felt && session.is_using_pad(player, pad)));
        self.rumble.pass_time(seconds);
    }

    fn after_tick(&mut self, mut cues: Vec<Cue>, session: &Session, observe: &mut dyn FnMut(&Cue)) {
        self.hear(&cues, session, observe);
        cues.append(&mut self.early);
        self.flourishes.after_tick(session.simulation(), &cues);
        if self.is_following {
            self.interpolation.after_tick(session.simulation());
        }
    }

    fn between_ticks(&mut self, is_corrected: bool, session: &mut Session, observe: &mut dyn FnMut(&Cue)) {
        let cues = session.take_cues();
        self.hear(&cues, session, observe);
        if is_corrected || cues.iter().any(|it| it.kind == CueKind::Restarted) {
            self.interpolation.after_correction(session.simulation());
        }
        self.early.extend(
            cues.into_iter().filter(|it| matches!(it.kind, CueKind::Flourish(_) | CueKind::Restarted)),
        );
    }

    fn hear(&mut self, cues: &[Cue], session: &Session, observe: &mut dyn FnMut(&Cue)) {
        for cue in cues {
            observe(cue);
            self.rumble.hear(cue);
            self.speakers.iter_mut().for_each(|it| it.hear(cue, session));
            match cue.kind {
                CueKind::Restarted => self.interpolation = Interpolation::default(),
                CueKind::Quit => self.quit = true,
                _ => {}
            }
        }
    }

    /// Whether a graph has asked to quit.
    pub fn has_quit(&self) -> bool {
        self.quit
    }

    /// Where in the world a living entity is at this frame.
    pub fn place(&self, session: &Session, entity: Entity) -> Option<Transform> {
        let world = session.simulation().world();
        if self.is_following {
            self.interpolation.place(world, entity, self.fraction)
        } else {
            session.simulation().drawn(entity)
        }
    }

    /// Where the player looks from at this frame.
    pub fn viewpoint(&self, session: &Session) -> Viewpoint {
        session.viewpoint_between(self.share(), |entity| self.place(session, entity))
    }

    /// What the ticks have left to show.
    pub fn flourishes(&self) -> &Flourishes {
        &self.flourishes
    }

    /// How far this frame is from the last tick but one to the last.
    pub fn share(&self) -> f32 {
        if self.is_following { self.fraction } else { 1.0 }
    }
}

/// How many threads a game's physics is shared among, unless its player says.
pub fn usual_threads() -> NonZeroUsize {
    /// The rest are left to drawing, sound and the system.
    const MOST: NonZeroUsize = NonZeroUsize::new(4).unwrap();
    std::thread::available_parallelism().map_or(NonZeroUsize::MIN, |cores| cores.min(MOST))
}
