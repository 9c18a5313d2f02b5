//! From what devices do to each player's input.

use wirework_ecs::Vec2;
use wirework_screens::Area;

use super::Session;
use super::seating::Gear;
use crate::choice::Choice;
use crate::controls::{Button, Controls, DeviceEvent};
use crate::input::{Command, PlayerInput};
use crate::interface::{Device, SCENARIO_WINDOW};

/// One player's, borrowed apart from the rest of the session.
fn own_controls<'a>(first: &'a mut Controls, guests: &'a mut [Controls], player: u8) -> &'a mut Controls {
    guests.get_mut(usize::from(player).wrapping_sub(2)).unwrap_or(first)
}

impl Session {
    /// Passes on what a device did. A press waits until a tick has taken it. What a gamepad did counts as that of the pad numbered 0.
    pub fn device_event(&mut self, event: DeviceEvent) {
        self.pad_event(0, event);
    }

    /// The same, for one of several gamepads.
    pub fn pad_event(&mut self, pad: u32, event: DeviceEvent) {
        if !self.is_scripted() {
            self.interface.size = self.size;
            self.route(pad, event);
        }
    }

    /// Opens the pause menu, unless a scenario or a replay is playing.
    pub fn open_pause_menu(&mut self) {
        if !self.is_scripted() {
            self.interface.pause(&self.simulation.stage, self.interface.first());
        }
    }

    /// The same when the player has gone to another window, but not online, where a menu stops nothing.
    pub fn interrupt(&mut self) {
        if self.interface.own.is_none() {
            self.open_pause_menu();
        }
    }

    /// Whether a gamepad is the device that a player is using, or with 0 that any is.
    pub fn is_using_pad(&self, player: u8, pad: u32) -> bool {
        match (self.local_players(), self.interface.first()) {
            (1, own) => {
                [0, own].contains(&player)
                    && self.interface.device(own) == Device::Pad
                    && self.last_pad == pad
            }
            _ => self.seating.player(Some(pad)).is_some_and(|own| [0, own].contains(&player)),
        }
    }

    /// How many can play at this machine.
    fn local_players(&self) -> u8 {
        if self.interface.own.is_some() { 1 } else { self.simulation.game().about.players }
    }

    pub(super) fn route(&mut self, pad: u32, event: DeviceEvent) {
        let (gear, is_press) =
            (event.is_of_pad().then_some(pad), Button::of(event).is_some_and(|it| it.1 >= 0.5));
        if event.is_of_pad()
            && (is_press || matches!(event, DeviceEvent::PadStick(_, at) if at.length() > 0.5))
        {
            self.last_pad = pad;
        }
        let Some(player) = self.player_for(gear, event, is_press || matches!(event, DeviceEvent::Touch(..)))
        else {
            return;
        };
        let (was_rebinding, captures_pointer) =
            (self.interface.is_rebinding(), self.controls_of(player).captures_pointer());
        let events = self.interface.take(event, player, &self.simulation.stage, captures_pointer);
        events.into_iter().for_each(|event| self.controls_of(player).handle(event));
        if was_rebinding && !self.interface.is_rebinding() {
            // What is held would be let go as another button.
            self.let_go();
        }
        if event == DeviceEvent::PadLost && self.seating.player(gear).is_some() {
            self.seating.unseat(player);
        }
    }

    /// The press by which a player joins does nothing else.
    fn player_for(&mut self, gear: Gear, event: DeviceEvent, is_press: bool) -> Option<u8> {
        let (play, most) = (&self.simulation.stage.play, self.local_players());
        if most == 1 {
            return Some(self.interface.first());
        } else if let Some(player) = self.seating.player(gear) {
            return Some(player);
        } else if !is_press {
            return (self.seating.gear(1).is_none() || self.interface.is_in_menu()).then_some(1);
        }
        // A menu is everyone's, and nobody joins by working it.
        let is_visitor = self.interface.is_in_menu() && self.seating.gear(1).is_some();
        let player = if is_visitor { 1 } else { self.seating.seat(gear, play.players(), most)? };
        if play.players().any(|it| it == player) {
            return Some(player);
        }
        self.interface.note_device(event, player);
        self.interface.choose(player, Choice::Join);
        None
    }

    pub(crate) fn controls_of(&mut self, player: u8) -> &mut Controls {
        own_controls(&mut self.controls, &mut self.guests, self.interface.own.map_or(player, |_| 1))
    }

    pub(crate) fn all_controls(&mut self) -> impl Iterator<Item = &mut Controls> {
        [&mut self.controls].into_iter().chain(&mut self.guests)
    }

    pub(super) fn let_go(&mut self) {
        for controls in self.all_controls() {
            [DeviceEvent::FocusLost, DeviceEvent::PadLost]
                .into_iter()
                .for_each(|event| controls.handle(event));
        }
    }

    /// Lets a frame's time pass for the menus, and for the controls of each player who is in none.
    pub(crate) fn frame(&mut self, seconds: f32) {
        self.interface.frame(seconds, &self.simulation.stage);
        for player in self.interface.players(&self.simulation.stage) {
            if !self.interface.is_modal(&self.simulation.stage, player) {
                self.controls_of(player).devices.turning = self.interface.preferences.turning();
                self.controls_of(player).frame(seconds);
            }
        }
    }

    /// The width over the height of the part of the window that a player sees the world in.
    fn aspect(&self, player: u8, window: Vec2) -> f32 {
        let size =
            self.interface.area_of(&self.simulation.stage, player, Area::of(window)).size().max(Vec2::ONE);
        size.x / size.y
    }

    /// Shows each view and pointer as some recorded players had them, and the rest as the devices have them.
    pub(crate) fn recall(&mut self, players: &[PlayerInput]) {
        for player in 1..=self.simulation.game().about.players {
            let (aspect, Session { controls, guests, simulation, .. }) =
                (self.aspect(player, self.size), &mut *self);
            let controls = own_controls(controls, guests, player);
            controls.recall(players.get(usize::from(player) - 1), &simulation.stage, aspect);
        }
    }

    /// One player's part of the next input.
    pub(super) fn input_of(&mut self, player: u8) -> PlayerInput {
        self.interface.size = if self.is_scripted() { SCENARIO_WINDOW } else { self.size };
        let (aspect, Session { controls, guests, simulation, interface, .. }) =
            (self.aspect(player, self.interface.size), self);
        let (controls, stage) =
            (own_controls(controls, guests, interface.own.map_or(player, |_| 1)), &simulation.stage);
        let mut input = controls.take_input(stage, aspect);
        input.is_on_screen = interface.covers_pointer(player, stage);
        if interface.is_modal(stage, player) {
            let barred = stage
                .game
                .actions()
                .zip(&mut input.actions)
                .filter(|it| !interface.lets_through(stage, player, it.0));
            barred.for_each(|(_, value)| *value = Vec2::ZERO);
        }
        input
    }

    /// Each player's part of the next tick's input, and what they have chosen.
    pub(super) fn take_players(&mut self) -> (Vec<PlayerInput>, Vec<Command>) {
        let mut players: Vec<PlayerInput> = Vec::new();
        for player in 1..=self.simulation.stage.play.players().last().unwrap_or(1).min(self.local_players()) {
            let (mut input, stage) = (self.input_of(player), &self.simulation.stage);
            // Those who share a camera have its view.
            input.view =
                players.get(usize::from(stage.viewer(player)) - 1).map_or(input.view, |first| first.view);
            players.push(input);
        }
        let commands = self.interface.take_commands(&self.simulation.stage);
        for command in &commands {
            if let &Command::Choice { player: player @ 2.., choice: Choice::Leave } = command {
                self.seating.unseat(player);
            }
        }
        (players, commands)
    }
}
