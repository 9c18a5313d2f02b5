//! The controls graph, which turns devices into named actions and turns the view.
//!
//! It runs outside the tick and outside the snapshot: its actions after every device event, so that even
//! the shortest tap is seen, and its `frame` handlers once a frame, so that looking around is drawn at once.

mod bindings;
mod buttons;
mod devices;
mod nodes;

use std::collections::VecDeque;
use std::sync::Arc;

use wirework_ecs::{Entity, Registry, Text, Transform, Type, Value, Vec2};
use wirework_graph::debug::Watcher;
use wirework_graph::{
    Environment, EventId, InstanceId, Linked, Machine, Progress, Recipient, Variable, VariableKind,
};

pub(crate) use self::bindings::{Binding, Bindings};
pub(crate) use self::buttons::Button;
pub use self::buttons::{Key, MouseButton, PadButton, Side};
pub use self::devices::DeviceEvent;
pub(crate) use self::devices::Devices;
pub(crate) use self::nodes::library;
use crate::cue::CueKind;
use crate::engine::add_event;
use crate::features::camera::{Look, Rig, Viewpoint};
use crate::game::Game;
use crate::input::{PlayerInput, as_input, is_down};
use crate::stage::Stage;

/// How many presses and releases of one action wait for ticks to take them. It is even, so that dropping
/// the oldest two keeps them alternating.
const MAX_LATCHED: usize = 16;

/// What the controls graph can see, and its event `frame`.
pub(crate) fn environment() -> (Environment, EventId) {
    let mut environment = Environment::new(Arc::new(Registry::new()));
    environment.allow_actions();
    let description = "Once for each picture drawn, with its length, the pixels that the mouse moved (right and up) and the notches that its wheel turned.";
    let frame = add_event(
        &mut environment,
        "frame",
        description,
        &[("seconds", Type::Float), ("mouse", Type::Vec2), ("wheel", Type::Float)],
    );
    (environment, frame)
}

/// The actions among a controls graph's variables, each with its place there.
pub(crate) fn actions(variables: &[Variable]) -> impl Iterator<Item = (usize, (Text, Type))> {
    let actions = variables.iter().enumerate().filter(|(_, variable)| variable.kind == VariableKind::Action);
    actions.map(|(index, action)| (index, (action.name.clone(), action.ty.clone())))
}

/// A game's compiled controls graph.
pub(crate) struct ControlsGraph {
    pub linked: Arc<Linked>,
    pub frame: EventId,
}

/// One action, between the devices and the ticks.
struct Latch {
    variable: usize,
    now: Vec2,
    /// Its value at each press and release that no tick has taken yet.
    changes: VecDeque<Vec2>,
}

/// What makes the controls graph run.
enum Stimulus {
    Device(DeviceEvent),
    /// A frame of so many seconds.
    Frame(f32),
}

/// One player's running controls graph.
pub(crate) struct Controls {
    pub game: Arc<Game>,
    player: u8,
    pub machine: Machine,
    instance: InstanceId,
    pub devices: Devices,
    latches: Vec<Latch>,
    /// Whether stimuli wait for [`Controls::work`], as a debugger has them do.
    pub is_held: bool,
    waiting: VecDeque<Stimulus>,
    is_running: bool,
    rig: Rig,
    /// That of a past moment that is being shown.
    past_rig: Option<Rig>,
    /// The look and the pointer of a past moment that is being shown, in place of the devices' own.
    recalled: Option<(Look, Vec2)>,
}

fn latches(game: &Game) -> Vec<Latch> {
    let latch = |(variable, _)| Latch { variable, now: Vec2::ZERO, changes: VecDeque::new() };
    actions(game.controls.linked.programs()[0].variables()).map(latch).collect()
}

fn degrees(view: [i16; 2]) -> Vec2 {
    Vec2::from(view.map(f32::from)) / PlayerInput::PER_DEGREE
}

impl Controls {
    pub(crate) fn new(game: Arc<Game>, player: u8) -> Controls {
        let (mut machine, latches) = (Machine::new(game.controls.linked.clone(), 0), latches(&game));
        let instance = machine.attach(0, Entity::NONE, &[]).expect("an empty machine has room for a graph");
        let (is_held, waiting, is_running, past_rig, recalled) = Default::default();
        Controls {
            game,
            machine,
            instance,
            devices: Devices::new(),
            latches,
            is_held,
            waiting,
            is_running,
            player,
            rig: Rig::of(player),
            past_rig,
            recalled,
        }
    }

    /// Goes on with an edited game's controls, and the devices as they are.
    pub(crate) fn adopt(&mut self, game: &Arc<Game>) {
        self.work(None);
        (self.machine, self.latches) = (self.machine.migrate(&game.controls.linked).0, latches(game));
        self.game = game.clone();
        self.machine.refresh_actions(self.instance);
        self.is_running = true;
        self.work(None);
    }

    pub(crate) fn handle(&mut self, event: DeviceEvent) {
        self.stimulate(Stimulus::Device(event));
    }

    pub(crate) fn frame(&mut self, seconds: f32) {
        self.stimulate(Stimulus::Frame(seconds));
    }

    fn stimulate(&mut self, stimulus: Stimulus) {
        self.waiting.push_back(stimulus);
        if !self.is_held {
            self.work(None);
        }
    }

    pub(crate) fn has_work(&self) -> bool {
        self.is_running || !self.waiting.is_empty()
    }

    /// Runs the graph for each stimulus that waits, unless the watcher holds it up.
    pub(crate) fn work(&mut self, mut watcher: Option<&mut dyn Watcher<Devices>>) -> Progress {
        while self.is_running || self.begin() {
            let nodes = &self.game.names.engine.control_nodes;
            match &mut watcher {
                None => self.machine.run(nodes, &mut self.devices),
                Some(watcher) => {
                    if self.machine.run_watched(nodes, &mut self.devices, *watcher) == Progress::Suspended {
                        return Progress::Suspended;
                    }
                }
            }
            self.is_running = false;
            self.latch();
        }
        Progress::Done
    }

    /// Queues the runs for the next stimulus, if there is one.
    fn begin(&mut self) -> bool {
        match self.waiting.pop_front() {
            None => return false,
            Some(Stimulus::Device(event)) => self.devices.apply(event),
            Some(Stimulus::Frame(seconds)) => {
                let (mouse, wheel) = self.devices.end_frame(seconds);
                self.machine.begin_tick();
                let values = vec![Value::Float(seconds), Value::Vec2(mouse), Value::Float(wheel)];
                self.machine.post(self.game.controls.frame, Recipient::Everyone, values);
            }
        }
        self.machine.refresh_actions(self.instance);
        self.is_running = true;
        true
    }

    fn latch(&mut self) {
        for latch in &mut self.latches {
            let now = self.machine.variable(self.instance, latch.variable).map_or(Vec2::ZERO, as_input);
            if is_down(std::mem::replace(&mut latch.now, now)) != is_down(now) {
                if latch.changes.len() == MAX_LATCHED {
                    latch.changes.drain(..2);
                }
                latch.changes.push_back(now);
            }
        }
    }

    /// The next tick's input. Each tick takes one change of each action, so a tap lasts at least a tick.
    pub(crate) fn take_input(&mut self, stage: &Stage, aspect: f32) -> PlayerInput {
        let take = |latch: &mut Latch| {
            latch.changes.pop_front().filter(|_| !latch.changes.is_empty()).unwrap_or(latch.now)
        };
        let (viewpoint, view) = self.rig.aim(stage, &self.devices.look);
        let [aim_from, aim_direction] = viewpoint.through(self.devices.pointer, aspect);
        PlayerInput {
            actions: self.latches.iter_mut().map(take).collect(),
            view: (view * PlayerInput::PER_DEGREE).round().as_i16vec2().into(),
            aim_from,
            aim_direction,
            is_on_screen: false,
        }
    }

    /// Shows the view and the pointer as a recorded player had them, or with `None` as the devices have them.
    pub(crate) fn recall(&mut self, player: Option<&PlayerInput>, stage: &Stage, aspect: f32) {
        self.recalled = player.map(|player| {
            let look = self.shown_rig().look_for(
                stage,
                self.devices.look,
                degrees(player.view),
                Some(player.aim_from),
            );
            (
                look,
                self.shown_rig()
                    .aim(stage, &look)
                    .0
                    .pointer_at([player.aim_from, player.aim_direction], aspect),
            )
        });
    }

    /// Turns the view to the angles that an input has.
    pub(crate) fn look(&mut self, view: [i16; 2], stage: &Stage) {
        (self.devices.look, self.recalled) =
            (self.rig.look_for(stage, self.devices.look, degrees(view), None), None);
    }

    /// Moves the camera on by the tick that has just ended. One that is only run again leaves the camera of the present as it
    /// is, or going back would change what is aimed at next.
    pub(crate) fn follow(&mut self, stage: &Stage, pace: f32, is_live: bool) {
        if is_live || self.rig.tick().is_none_or(|last| last + 1 == stage.play.tick) {
            self.rig.follow(stage, pace, &mut self.devices.look);
            self.past_rig = None;
        } else {
            let mut look = self.shown_look();
            self.past_rig.get_or_insert_with(|| Rig::of(self.player)).follow(stage, pace, &mut look);
        }
    }

    /// Has the camera begin afresh, as in a new level.
    pub(crate) fn forget_view(&mut self) {
        (self.rig, self.devices.look) = (Rig::of(self.player), Look::default());
    }

    fn shown_rig(&self) -> &Rig {
        self.past_rig.as_ref().unwrap_or(&self.rig)
    }

    /// Has the devices go on from the view and the pointer that are shown.
    pub(crate) fn keep_recalled(&mut self) {
        if let Some((look, pointer)) = self.recalled.take() {
            self.devices.look = look;
            self.devices.apply(DeviceEvent::PointerAt(pointer));
        }
    }

    pub(crate) fn take_cues(&mut self) -> impl Iterator<Item = CueKind> {
        let faults = self.machine.take_faults().into_iter().map(|fault| CueKind::of_fault(&fault, None));
        self.devices.log.drain(..).map(CueKind::Log).chain(faults)
    }

    fn shown_look(&self) -> Look {
        self.recalled.map_or(self.devices.look, |(look, _)| look)
    }

    pub(crate) fn viewpoint(
        &self,
        stage: &Stage,
        fraction: f32,
        place: &dyn Fn(Entity) -> Option<Transform>,
    ) -> Viewpoint {
        let mut viewpoint = self.shown_rig().viewpoint(stage, &self.shown_look(), fraction, place);
        viewpoint.captures_pointer &= self.recalled.is_none() && self.devices.look.captures_pointer();
        viewpoint
    }

    /// Whether the camera has the mouse turn the view.
    pub(crate) fn captures_pointer(&self) -> bool {
        self.devices.look.captures_pointer()
    }

    pub(crate) fn pointer(&self) -> Vec2 {
        self.recalled.map_or(self.devices.pointer, |(_, pointer)| pointer)
    }
}
