//! The debugger, which the editor and `wirework debug` share.
//!
//! A [`Debugger`] plays a [`Session`] and keeps its inputs, the edits made to it, and keyframes. All else about the past
//! is found by running again from a keyframe. A tick runs as in any play, batches and all, unless there is something to
//! look out for in it.
//!
//! ```
//! use wirework_sim::debug::{Debugger, Motion, Vantage};
//! use wirework_sim::{Driver, Engine, Game, Session, Source, Start};
//!
//! let source = Source::memory("example", [
//!     ("game.toml", "format = 1\nname = 'Example'\nstart = 'main'\nvariables = { ticks = 0 }"),
//!     ("levels/main.toml", "graphs = ['graphs/count.wire']"),
//!     ("graphs/count.wire", "on tick { game.ticks += 1 }"),
//! ]);
//! let game = Game::load(Engine::new().into(), &source).game.unwrap();
//! let mut debugger = Debugger::new(Session::new(game, &Start::default(), Driver::Devices)?);
//! debugger.go(Motion::Ticks(60));
//! while debugger.halt().is_none() {
//!     debugger.work();
//! }
//! debugger.back(1);
//! assert_eq!(debugger.evaluate("game.ticks", Vantage::Here)?, "59");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod activity;
mod breakpoints;
mod editing;
mod guide;
mod history;
mod looking;
mod lookout;
mod moment;
mod overview;
mod profile;
mod running;
mod saving;
mod search;
mod ticking;
mod trace;

use std::sync::Arc;

use wirework_ecs::{Entity, Text};
pub use wirework_graph::debug::{Awaited, Listed, Shared, Verb};

pub use self::activity::{Liveness, Tally};
use self::breakpoints::Armed;
pub use self::breakpoints::{Bookmark, Breakpoint};
use self::guide::{Guide, Inspected};
use self::history::History;
pub use self::looking::{Call, Group, Reading, Vantage, Wait};
use self::lookout::Lookout;
pub use self::moment::{Moment, Spot};
pub use self::overview::Dealing;
pub use self::profile::{Profile, Ranked, TickTimes};
use self::running::Goal;
pub use self::running::{Halt, Motion};
pub use self::search::{Change, Writer};
use self::trace::Trace;
pub use self::trace::{Entry, EntryKind};
use crate::{Cue, DeviceEvent, Game, Session};

/// What a debugger is to keep an eye on, beside its breakpoints. While there is anything, no handler is batched.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Watching {
    /// The graphs whose pins' values are kept.
    pub files: Vec<Text>,
    /// The only entity whose runs are counted and shown, if there is one.
    pub entity: Option<Entity>,
    /// Whether the trace is kept.
    pub traces: bool,
    /// Whether the profile has each node's time.
    pub times_nodes: bool,
}

/// One of the two machines of a session.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Game,
    Controls,
}

/// A play that can be stopped anywhere, looked into, changed and wound back.
pub struct Debugger {
    session: Session,
    history: History,
    /// The game as it was last edited.
    latest: Arc<Game>,
    at: Moment,
    /// What it is doing, or why it stands still.
    state: Result<Goal, Halt>,
    /// By side.
    guides: [Guide; 2],
    lookouts: [Lookout; 2],
    breakpoints: Vec<Armed>,
    watching: Watching,
    trace: Trace,
    profile: Profile,
    /// Whether the tick under way is run past the lookout.
    is_watched: bool,
    /// Whether the controls graph has had the scenario's events for the next new tick, and whether it has had a frame.
    is_fed: bool,
    has_frames: bool,
    /// How many ticks have ever been finished.
    finished: u64,
    /// The ticks, whole and in part, that time has earned and that have not been run.
    owed: f64,
}

impl Debugger {
    /// Takes over a session that has not yet ticked. It stands at the beginning.
    pub fn new(mut session: Session) -> Debugger {
        session.controls.is_held = true;
        let linked = [session.simulation.machine.linked(), session.controls.machine.linked()];
        Debugger {
            history: History::new(&session.simulation),
            latest: session.simulation.game().clone(),
            at: Moment::default(),
            state: Err(Halt::Beginning),
            guides: linked.map(Guide::new),
            lookouts: linked.map(Lookout::new),
            breakpoints: Vec::new(),
            watching: Watching::default(),
            trace: Trace::default(),
            profile: Profile::default(),
            is_watched: false,
            is_fed: false,
            has_frames: false,
            finished: 0,
            owed: 0.0,
            session,
        }
    }

    /// The play, as it is at the present moment.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The present moment.
    pub fn moment(&self) -> Moment {
        self.at
    }

    /// How many ticks have their input recorded. Before the last of them, the game replays rather than listens.
    pub fn recorded(&self) -> u64 {
        self.history.inputs.ticks()
    }

    /// Whether the next tick's input is a recorded one.
    pub fn is_in_past(&self) -> bool {
        self.at.tick_under_way() < self.recorded()
    }

    /// Whether it is that, or a scenario's or a replay's, and so not the devices'.
    pub fn is_scripted(&self) -> bool {
        self.is_in_past() || self.session.is_scripted()
    }

    /// Why it stands still, unless it is going somewhere.
    pub fn halt(&self) -> Option<&Halt> {
        self.state.as_ref().err()
    }

    /// As [`Session::set_size`].
    pub fn set_size(&mut self, size: wirework_ecs::Vec2) {
        self.session.set_size(size);
    }

    /// As [`Session::open_pause_menu`].
    pub fn open_pause_menu(&mut self) {
        self.session.open_pause_menu();
    }

    /// As [`Session::set_language`].
    pub fn set_language(&mut self, code: Option<String>) {
        self.session.set_language(code);
    }

    /// As [`Session::device_event`]. In the past, nothing new is pressed or turned.
    pub fn device_event(&mut self, event: DeviceEvent) {
        self.pad_event(0, event);
    }

    /// The same for [`Session::pad_event`].
    pub fn pad_event(&mut self, pad: u32, event: DeviceEvent) {
        use DeviceEvent as E;
        let is_new = matches!(
            event,
            E::Key(_, true)
                | E::MouseButton(_, true)
                | E::PadButton(_, true)
                | E::MouseMoved(_)
                | E::Wheel(_)
                | E::Text(_)
                | E::Touch(_, Some(_))
        );
        if !(is_new && self.is_in_past()) {
            self.session.pad_event(pad, event);
        }
        if self.halt().is_some() && self.side() == Side::Game {
            self.session.controls.work(None);
        }
    }

    /// The cues of what has run forwards since this was last called. Going back gives none.
    pub fn take_cues(&mut self) -> Vec<Cue> {
        self.session.take_cues()
    }

    /// Chooses what to keep an eye on. If the game stands still, its last seconds are run again to find what was missed.
    pub fn watch(&mut self, watching: Watching) {
        /// How far back that looks, in ticks.
        const LOOKED_BACK: u64 = 120;
        let before = std::mem::replace(&mut self.watching, watching);
        if before == self.watching {
            return;
        }
        self.brief_lookouts();
        let now = &self.watching;
        let wants_more = now.files.iter().any(|file| !before.files.contains(file))
            || now.entity != before.entity
            || now.traces && !before.traces;
        if wants_more && self.halt().is_some() && self.side() == Side::Game {
            self.run_again(LOOKED_BACK);
        }
    }

    /// The side whose run is suspended, or else the game.
    fn side(&self) -> Side {
        if self.session.controls.machine.follow().is_some() { Side::Controls } else { Side::Game }
    }

    fn inspected(&self, side: Side) -> &dyn Inspected {
        match side {
            Side::Game => &self.session.simulation,
            Side::Controls => &self.session.controls,
        }
    }

    fn parts(&mut self, side: Side) -> (&mut dyn Inspected, &mut Guide, &mut Lookout) {
        let inspected: &mut dyn Inspected = match side {
            Side::Game => &mut self.session.simulation,
            Side::Controls => &mut self.session.controls,
        };
        (inspected, &mut self.guides[side as usize], &mut self.lookouts[side as usize])
    }

    fn lookout(&mut self) -> &mut Lookout {
        &mut self.lookouts[Side::Game as usize]
    }

    /// Follows a machine to other programs, after an edit or a journey across one.
    fn follow_programs(&mut self) {
        let mut has_changed = false;
        for side in [Side::Game, Side::Controls] {
            let (inspected, guide, lookout) = self.parts(side);
            let linked = inspected.machine().linked();
            if !Arc::ptr_eq(linked, &guide.linked) {
                (*guide, has_changed) = (Guide::new(linked), true);
                lookout.follow(linked);
            }
        }
        if has_changed {
            self.brief_lookouts();
        }
    }

    /// Tells the lookouts of the breakpoints, and of what is watched.
    fn brief_lookouts(&mut self) {
        for (guide, lookout) in self.guides.iter_mut().zip(&mut self.lookouts) {
            guide.place(&self.breakpoints);
            lookout.brief(guide.stops.iter().map(|&(node, _)| node), &self.watching);
        }
    }
}
