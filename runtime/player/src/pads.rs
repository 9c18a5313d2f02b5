//! Gamepads, from gilrs's events to the game's, and back as rumble.

use std::collections::BTreeMap;

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder};
use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};
use wirework_ecs::Vec2;
use wirework_sim::{DeviceEvent, PadButton, Side};

/// What a pad did, without the platform's codes, which a test cannot make.
#[derive(Clone, Copy)]
enum Change {
    Pressed(Button, bool),
    Pulled(Button, f32),
    Moved(Axis, f32),
    Unplugged,
}

pub(crate) struct Pads {
    /// `None` where the system has no way to reach pads.
    gilrs: Option<Gilrs>,
    /// By each pad's number.
    sticks: BTreeMap<u32, [Vec2; 2]>,
    /// Those that are shaking. An effect stops as it is dropped.
    effects: BTreeMap<u32, Effect>,
}

impl Pads {
    pub(crate) fn open() -> Pads {
        // Dead zones are the controls graph's to choose, so gilrs's own filters are off.
        Pads {
            gilrs: GilrsBuilder::new().with_default_filters(false).build().ok(),
            sticks: BTreeMap::new(),
            effects: BTreeMap::new(),
        }
    }

    /// Calls `emit` with all that has happened since the last call, and to which pad. One that is plugged in just begins to speak.
    pub(crate) fn poll(&mut self, mut emit: impl FnMut(u32, DeviceEvent)) {
        use gilrs::ev::filter::{Filter, axis_dpad_to_button};

        let Some(gilrs) = &mut self.gilrs else { return };
        while let Some(event) = gilrs.next_event().filter_ev(&axis_dpad_to_button, gilrs) {
            let change = match event.event {
                EventType::ButtonPressed(button, _) => Change::Pressed(button, true),
                EventType::ButtonReleased(button, _) => Change::Pressed(button, false),
                EventType::ButtonChanged(button, value, _) => Change::Pulled(button, value),
                EventType::AxisChanged(axis, value, _) => Change::Moved(axis, value),
                EventType::Disconnected => Change::Unplugged,
                _ => continue,
            };
            let pad = usize::from(event.id) as u32;
            translate(change, self.sticks.entry(pad).or_default())
                .into_iter()
                .for_each(|event| emit(pad, event));
        }
    }

    /// Has each pad that can shake do so as hard as `strength` says, from 0 to 1. One that refuses is only still.
    pub(crate) fn shake(&mut self, strength: impl Fn(u32) -> f32) {
        let Some(gilrs) = &mut self.gilrs else { return };
        let able =
            gilrs.gamepads().filter(|it| it.1.is_ff_supported()).map(|it| (it.0, usize::from(it.0) as u32));
        let wanted: Vec<_> = able.map(|(id, pad)| (id, pad, strength(pad))).filter(|it| it.2 > 0.0).collect();
        self.effects.retain(|pad, _| wanted.iter().any(|it| it.1 == *pad));
        for (id, pad, strength) in wanted {
            if let Some(effect) = self.effects.get(&pad) {
                _ = effect.set_gain(strength);
                continue;
            }
            let mut builder = EffectBuilder::new();
            for kind in
                [BaseEffectType::Strong { magnitude: u16::MAX }, BaseEffectType::Weak { magnitude: u16::MAX }]
            {
                builder.add_effect(BaseEffect { kind, ..BaseEffect::default() });
            }
            let started = builder
                .gamepads(&[id])
                .gain(strength)
                .finish(gilrs)
                .and_then(|effect| effect.play().map(|()| effect));
            self.effects.extend(started.map(|effect| (pad, effect)));
        }
    }
}

fn translate(change: Change, sticks: &mut [Vec2; 2]) -> Option<DeviceEvent> {
    match change {
        Change::Pressed(button, down) => {
            pad_button(button).map(|button| DeviceEvent::PadButton(button, down))
        }
        Change::Pulled(Button::LeftTrigger2, value) => Some(DeviceEvent::PadTrigger(Side::Left, value)),
        Change::Pulled(Button::RightTrigger2, value) => Some(DeviceEvent::PadTrigger(Side::Right, value)),
        Change::Pulled(..) => None,
        Change::Moved(axis, value) => {
            let (side, part) = match axis {
                Axis::LeftStickX => (Side::Left, 0),
                Axis::LeftStickY => (Side::Left, 1),
                Axis::RightStickX => (Side::Right, 0),
                Axis::RightStickY => (Side::Right, 1),
                _ => return None,
            };
            sticks[side as usize][part] = value;
            Some(DeviceEvent::PadStick(side, sticks[side as usize]))
        }
        Change::Unplugged => {
            *sticks = [Vec2::ZERO; 2];
            Some(DeviceEvent::PadLost)
        }
    }
}

fn pad_button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::Start => PadButton::Start,
        Button::Select => PadButton::Select,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_join_into_sticks_and_triggers_are_not_bumpers() {
        let mut sticks = [Vec2::ZERO; 2];
        let changes = [
            Change::Moved(Axis::RightStickX, 0.5),
            Change::Moved(Axis::RightStickY, -1.0),
            Change::Pulled(Button::RightTrigger2, 0.75),
            Change::Pressed(Button::RightTrigger2, true),
            Change::Pressed(Button::RightTrigger, true),
            Change::Unplugged,
            Change::Moved(Axis::RightStickY, 0.25),
        ];
        let events: Vec<_> =
            changes.into_iter().filter_map(|change| translate(change, &mut sticks)).collect();
        let stick = |x, y| DeviceEvent::PadStick(Side::Right, Vec2::new(x, y));
        let (trigger, bumper) = (
            DeviceEvent::PadTrigger(Side::Right, 0.75),
            DeviceEvent::PadButton(PadButton::RightBumper, true),
        );
        assert_eq!(
            events,
            [stick(0.5, 0.0), stick(0.5, -1.0), trigger, bumper, DeviceEvent::PadLost, stick(0.0, 0.25)]
        );
    }
}
