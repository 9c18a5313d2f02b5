//! The stick and the buttons of a touch screen, which follow from the controls graph. They press what it names, so it needs no
//! nodes for them.

use wirework_ecs::Vec2;
use wirework_screens::{Area, Pen};

use super::words::Words;
use crate::controls::{Binding, Bindings, Button, DeviceEvent, MouseButton, Side};

/// In pixels of a window 720 high: the radius of the stick, of a button and of the one that pauses; and how far a tap may stray.
const STICK: f32 = 78.0;
const BUTTON: f32 = 46.0;
const PAUSE: f32 = 28.0;
const TAP: f32 = 14.0;
/// Where the buttons are, from the bottom right corner, the handiest first.
const PLACES: [[f32; 2]; 8] = [
    [-95.0, -95.0],
    [-205.0, -75.0],
    [-75.0, -205.0],
    [-180.0, -180.0],
    [-310.0, -70.0],
    [-70.0, -310.0],
    [-285.0, -175.0],
    [-175.0, -285.0],
];
/// The share of the window's width in which a thumb takes the stick.
const STICK_SIDE: f32 = 0.4;

/// What a finger is doing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It works a page.
    Page,
    Pause,
    Button(Button),
    Stick,
    /// It turns the view or moves the pointer.
    Look,
}

#[derive(Clone, Copy)]
pub(super) struct Finger {
    pub id: u64,
    pub role: Role,
    /// In pixels.
    pub from: Vec2,
    pub at: Vec2,
    pub has_strayed: bool,
}

/// Where things are for the thumbs, in one window.
pub(super) struct Thumbs<'a> {
    bindings: &'a Bindings,
    window: Area,
    scale: f32,
    /// Whether the view follows a finger, with the pointer in its middle.
    captures_pointer: bool,
}

impl<'a> Thumbs<'a> {
    pub(super) fn new(bindings: &'a Bindings, window: Area, captures_pointer: bool) -> Thumbs<'a> {
        Thumbs { bindings, window, scale: Pen::scale_in(window), captures_pointer }
    }

    fn has_stick(&self) -> bool {
        self.bindings.0.iter().any(Binding::is_of_stick)
    }

    /// One for each action that neither the stick nor a tap on the world gives.
    pub(super) fn buttons(&self) -> impl Iterator<Item = (&'a Binding, Vec2)> {
        let is_given = |it: &Binding| {
            it.is_of_stick()
                || matches!(it.button, Button::Stick(_))
                || !self.captures_pointer && it.button == Button::Mouse(MouseButton::Left)
        };
        let mut all: Vec<&Binding> = Vec::new();
        for binding in self
            .bindings
            .0
            .iter()
            .filter(|it| !it.action.is_empty() && !self.bindings.of_action(&it.action).any(is_given))
        {
            all.extend(all.iter().all(|it| it.label() != binding.label()).then_some(binding));
        }
        let (corner, scale) = (self.window.max, self.scale);
        all.into_iter().zip(PLACES.map(|place| corner + Vec2::from(place) * scale))
    }

    pub(super) fn pause(&self) -> Vec2 {
        Vec2::new(self.window.max.x, self.window.min.y) + Vec2::new(-1.0, 1.0) * (PAUSE + 16.0) * self.scale
    }

    fn resting_stick(&self) -> Vec2 {
        Vec2::new(self.window.min.x, self.window.max.y) + Vec2::new(1.0, -1.0) * (STICK + 50.0) * self.scale
    }

    pub(super) fn role_at(&self, at: Vec2, can_pause: bool) -> Role {
        let is_near = |middle: Vec2, radius: f32| middle.distance(at) < 1.15 * radius * self.scale;
        match self.buttons().find(|it| is_near(it.1, BUTTON)) {
            Some((binding, _)) => Role::Button(binding.button),
            None if can_pause && is_near(self.pause(), PAUSE) => Role::Pause,
            None if self.has_stick() && at.x < STICK_SIDE * self.window.size().x => Role::Stick,
            None => Role::Look,
        }
    }

    fn pushed(&self, finger: &Finger) -> Vec2 {
        ((finger.at - finger.from) / (STICK * self.scale)).clamp_length_max(1.0)
    }

    /// What the controls graph gets as a finger goes down, moves `to` a point, or with `None` is lifted.
    pub(super) fn follow(&self, finger: &mut Finger, to: Option<Vec2>) -> Vec<DeviceEvent> {
        let (before, had_strayed) = (finger.at, finger.has_strayed);
        finger.at = to.unwrap_or(before);
        finger.has_strayed |= finger.at.distance(finger.from) > TAP * self.scale;
        let pointer = DeviceEvent::PointerAt(if self.captures_pointer {
            Vec2::splat(0.5)
        } else {
            finger.at / self.window.size()
        });
        // A graph that looks around while the right button is down, and has no other use for it.
        let drags = self
            .bindings
            .0
            .iter()
            .any(|it| it.action.is_empty() && it.button == Button::Mouse(MouseButton::Right));
        let drag = (drags && had_strayed != (finger.has_strayed && to.is_some()))
            .then_some(DeviceEvent::MouseButton(MouseButton::Right, to.is_some()));
        let mut events = match finger.role {
            Role::Button(button) => return vec![button.event(to.is_some().into())],
            Role::Stick => self.push(to.map_or(Vec2::ZERO, |_| self.pushed(finger) * Vec2::new(1.0, -1.0))),
            Role::Look => {
                [pointer, DeviceEvent::MouseMoved((finger.at - before) * Vec2::new(1.0, -1.0) / self.scale)]
                    .into_iter()
                    .chain(drag)
                    .collect()
            }
            Role::Page | Role::Pause => return Vec::new(),
        };
        if to.is_none() && !finger.has_strayed && !self.captures_pointer {
            events.push(pointer);
            events.extend([true, false].map(|down| DeviceEvent::MouseButton(MouseButton::Left, down)));
        }
        events
    }

    /// A graph that has no use for a gamepad's stick gets its keys pressed.
    fn push(&self, by: Vec2) -> Vec<DeviceEvent> {
        if self.bindings.uses(Button::Stick(Side::Left)) {
            return vec![DeviceEvent::PadStick(Side::Left, by)];
        }
        let ways = [("up", by.y), ("down", -by.y), ("left", -by.x), ("right", by.x)];
        let press = |(way, by): (&str, f32)| {
            Some(self.bindings.0.iter().find(|it| it.way == way)?.button.event(by + 0.15))
        };
        ways.into_iter().filter_map(press).collect()
    }

    /// What the HUD keeps clear of.
    pub(super) fn areas(&self, can_pause: bool) -> impl Iterator<Item = Area> {
        let others = [(self.resting_stick(), STICK, self.has_stick()), (self.pause(), PAUSE, can_pause)];
        let all = self.buttons().map(|it| (it.1, BUTTON, true)).chain(others).filter(|it| it.2);
        all.map(|(middle, radius, _)| Area::around(middle, Vec2::splat(2.0 * radius * self.scale)))
    }

    pub(super) fn draw(&self, pen: &mut Pen<'_>, fingers: &[Finger], words: Words<'_>, can_pause: bool) {
        if self.has_stick() {
            let thumb = fingers.iter().find(|it| it.role == Role::Stick);
            pen.thumb_stick(
                thumb.map_or(self.resting_stick(), |it| it.from),
                STICK * self.scale,
                thumb.map_or(Vec2::ZERO, |it| self.pushed(it)),
            );
        }
        for (binding, at) in self.buttons() {
            let is_down = fingers.iter().any(|it| it.role == Role::Button(binding.button));
            pen.thumb_button(at, BUTTON * self.scale, &words.name(&binding.label()), is_down);
        }
        if can_pause {
            pen.thumb_button(self.pause(), PAUSE * self.scale, "II", false);
        }
    }
}
