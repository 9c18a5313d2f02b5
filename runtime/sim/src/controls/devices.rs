//! The state of one player's keyboard, mouse and gamepad.

use std::sync::Arc;

use wirework_ecs::{Registry, Text, Vec2, World};
use wirework_graph::Host;

use super::buttons::{Key, MouseButton, PadButton, Side};
use crate::features::camera::Look;

/// Something that a device did. A window, a scenario and a test all speak in these.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum DeviceEvent {
    /// A key went down, or up.
    Key(Key, bool),
    /// A mouse button went down, or up.
    MouseButton(MouseButton, bool),
    /// The pointer is here, from (0, 0) at the window's top left to (1, 1).
    PointerAt(Vec2),
    /// The mouse moved by this many pixels, right and up.
    MouseMoved(Vec2),
    /// The wheel turned by this many notches, away from the player.
    Wheel(f32),
    /// A gamepad's button went down, or up.
    PadButton(PadButton, bool),
    /// A stick is here, from -1 to 1, right and up.
    PadStick(Side, Vec2),
    /// A trigger is pulled this far, from 0 to 1.
    PadTrigger(Side, f32),
    /// The keyboard has typed a character.
    Text(char),
    /// A key has this printed on it, on this player's keyboard.
    KeyLabel(Key, char),
    /// A finger, by any number that tells it from the others, is on the screen here, as the pointer would be; or has left it.
    Touch(u64, Option<Vec2>),
    /// The window lost the keyboard and mouse, so whatever was held is let go.
    FocusLost,
    /// The gamepad was unplugged, so whatever was held is let go.
    PadLost,
}

impl DeviceEvent {
    pub(crate) fn is_of_pad(self) -> bool {
        matches!(self, Self::PadButton(..) | Self::PadStick(..) | Self::PadTrigger(..) | Self::PadLost)
    }
}

#[derive(Default)]
pub(super) struct Pad {
    pub buttons: Vec<PadButton>,
    pub sticks: [Vec2; 2],
    pub triggers: [f32; 2],
}

/// What the controls graph's nodes read and turn.
pub(crate) struct Devices {
    pub(super) keys: Vec<Key>,
    pub(super) mouse_buttons: Vec<MouseButton>,
    pub(super) pad: Pad,
    pub(super) pointer: Vec2,
    pub(super) look: Look,
    /// The player's factor on each turn of the view.
    pub(crate) turning: Vec2,
    /// The seconds that frames have added up to.
    pub(super) clock: f64,
    pub(super) log: Vec<Text>,
    mouse: Vec2,
    wheel: f32,
    /// The controls graph sees no entities.
    nothing: World,
}

impl Devices {
    pub(super) fn new() -> Devices {
        let (keys, mouse_buttons, pad, look, clock, log, mouse, wheel) = Default::default();
        let nothing = World::new(Arc::new(Registry::new()));
        Devices {
            keys,
            mouse_buttons,
            pad,
            pointer: Vec2::splat(0.5),
            look,
            turning: Vec2::ONE,
            clock,
            log,
            mouse,
            wheel,
            nothing,
        }
    }

    pub(super) fn apply(&mut self, event: DeviceEvent) {
        match event {
            DeviceEvent::Key(key, down) => hold(&mut self.keys, key, down),
            DeviceEvent::MouseButton(button, down) => hold(&mut self.mouse_buttons, button, down),
            DeviceEvent::PadButton(button, down) => hold(&mut self.pad.buttons, button, down),
            DeviceEvent::PointerAt(at) if at.is_finite() => self.pointer = at.clamp(Vec2::ZERO, Vec2::ONE),
            DeviceEvent::MouseMoved(by) if by.is_finite() => self.mouse += by,
            DeviceEvent::Wheel(by) if by.is_finite() => self.wheel += by,
            DeviceEvent::PadStick(side, at) if at.is_finite() => {
                self.pad.sticks[side as usize] = at.clamp_length_max(1.0)
            }
            DeviceEvent::PadTrigger(side, by) if by.is_finite() => {
                self.pad.triggers[side as usize] = by.clamp(0.0, 1.0)
            }
            DeviceEvent::FocusLost => (self.keys, self.mouse_buttons) = Default::default(),
            DeviceEvent::PadLost => self.pad = Pad::default(),
            _ => {}
        }
    }

    /// How far the mouse and its wheel moved in this frame.
    pub(super) fn end_frame(&mut self, seconds: f32) -> (Vec2, f32) {
        self.clock += f64::from(seconds);
        self.look.pass_time(seconds);
        (std::mem::take(&mut self.mouse), std::mem::take(&mut self.wheel))
    }
}

fn hold<T: PartialEq>(held: &mut Vec<T>, button: T, down: bool) {
    held.retain(|other| *other != button);
    held.extend(down.then_some(button));
}

impl Host for Devices {
    fn world(&self) -> &World {
        &self.nothing
    }

    fn world_mut(&mut self) -> &mut World {
        &mut self.nothing
    }
}
