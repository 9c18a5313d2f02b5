//! The keyboard, the mouse and the touch screen, from the window's events to the game's.

use winit::event::{MouseButton as Button, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::window::{CursorGrabMode, Window};
use wirework_ecs::Vec2;
use wirework_render_vk::Rect;
use wirework_sim::{DeviceEvent, Key, MouseButton};

/// How many pixels of a touchpad's scrolling count as one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

/// Tells a game what the keyboard and the mouse do.
#[derive(Default)]
pub struct Desk {
    /// In pixels, while it is over the window.
    cursor: Option<Vec2>,
    is_captured: bool,
    /// The player has taken the pointer back, until the next click on the game.
    is_freed: bool,
}

impl Desk {
    /// Hides and holds the pointer while a game wants that and the player allows it, or lets it go.
    pub fn capture(&mut self, window: &Window, is_wanted: bool) {
        // Once the game has let go of it by itself, as for a menu, it may take it again.
        self.is_freed &= is_wanted;
        let captures = is_wanted && !self.is_freed;
        if captures != self.is_captured {
            // Each system has one of the two. A window that is not yet on screen has neither, so it is asked again.
            let modes: &[CursorGrabMode] = if captures {
                &[CursorGrabMode::Locked, CursorGrabMode::Confined]
            } else {
                &[CursorGrabMode::None]
            };
            self.is_captured = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok()) && captures;
            window.set_cursor_visible(!self.is_captured);
        }
    }

    /// Forgets that the player has taken the pointer back, as for a new play.
    pub fn allow_capture(&mut self) {
        self.is_freed = false;
    }

    /// Whether the pointer is held.
    pub fn is_captured(&self) -> bool {
        self.is_captured
    }

    /// Calls `emit` with what a movement of the mouse itself means, which matters only while the pointer is held.
    pub fn translate_motion(&self, event: &winit::event::DeviceEvent, mut emit: impl FnMut(DeviceEvent)) {
        if let winit::event::DeviceEvent::MouseMotion { delta: (right, down) } = *event
            && self.is_captured
        {
            emit(DeviceEvent::MouseMoved(Vec2::new(right as f32, -down as f32)));
            emit(DeviceEvent::PointerAt(Vec2::splat(0.5)));
        }
    }

    /// Calls `emit` with what the event means to a game that is shown in `area` of the window.
    pub fn translate(&mut self, event: &WindowEvent, area: Rect, mut emit: impl FnMut(DeviceEvent)) {
        let is_over_game = self.cursor.is_some_and(|at| at.cmpge(area.min).all() && at.cmplt(area.max).all());
        match *event {
            WindowEvent::CursorMoved { .. } if self.is_captured => self.cursor = None,
            // A key that is already down when the window gains the focus was meant for another window.
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => {
                let is_down = event.state.is_pressed();
                self.is_freed |= self.is_captured && is_down && event.physical_key == KeyCode::Escape;
                if let PhysicalKey::Code(code) = event.physical_key
                    && let Some(key) = key(code).filter(|_| !event.repeat)
                {
                    let label = event.key_without_modifiers().to_text().and_then(|it| it.parse().ok());
                    label
                        .filter(|_| is_down)
                        .into_iter()
                        .for_each(|label| emit(DeviceEvent::KeyLabel(key, label)));
                    emit(DeviceEvent::Key(key, is_down));
                }
                let typed = event.text.as_deref().filter(|_| is_down).unwrap_or_default();
                typed
                    .chars()
                    .filter(|it| !it.is_control())
                    .for_each(|letter| emit(DeviceEvent::Text(letter)));
            }
            WindowEvent::Touch(Touch { id, phase, location, .. }) => {
                let at = (Vec2::new(location.x as f32, location.y as f32) - area.min) / (area.max - area.min);
                emit(DeviceEvent::Touch(
                    id,
                    matches!(phase, TouchPhase::Started | TouchPhase::Moved).then_some(at),
                ));
            }
            WindowEvent::MouseInput { state, button, .. } if let Some(button) = mouse_button(button) => {
                self.is_freed &= !(state.is_pressed() && is_over_game);
                emit(DeviceEvent::MouseButton(button, state.is_pressed()));
            }
            WindowEvent::CursorMoved { position, .. } => {
                let at = Vec2::new(position.x as f32, position.y as f32);
                if let Some(from) = self.cursor.replace(at).filter(|_| !self.is_freed) {
                    emit(DeviceEvent::MouseMoved((at - from) * Vec2::new(1.0, -1.0)));
                }
                emit(DeviceEvent::PointerAt((at - area.min) / (area.max - area.min)));
            }
            WindowEvent::CursorLeft { .. } => self.cursor = None,
            WindowEvent::MouseWheel { delta, .. } => emit(DeviceEvent::Wheel(match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
            })),
            WindowEvent::Focused(false) => {
                self.is_freed |= self.is_captured;
                emit(DeviceEvent::FocusLost);
            }
            _ => {}
        }
    }
}

#[test]
fn a_finger_is_placed_in_the_games_part_of_the_window() {
    let mut events = Vec::new();
    for phase in [TouchPhase::Started, TouchPhase::Cancelled] {
        let touch = Touch {
            device_id: winit::event::DeviceId::dummy(),
            phase,
            location: (150.0, 125.0).into(),
            force: None,
            id: 7,
        };
        Desk::default().translate(
            &WindowEvent::Touch(touch),
            Rect::new(100.0, 100.0, 200.0, 50.0),
            |event| events.push(event),
        );
    }
    assert_eq!(events, [DeviceEvent::Touch(7, Some(Vec2::new(0.25, 0.5))), DeviceEvent::Touch(7, None)]);
}

fn mouse_button(button: Button) -> Option<MouseButton> {
    match button {
        Button::Left => Some(MouseButton::Left),
        Button::Right => Some(MouseButton::Right),
        Button::Middle => Some(MouseButton::Middle),
        Button::Back => Some(MouseButton::Back),
        Button::Forward => Some(MouseButton::Forward),
        Button::Other(_) => None,
    }
}

/// The keys that both sides call the same, and then the others.
macro_rules! keys {
    ($($same:ident)+; $($theirs:ident => $ours:ident),+) => {
        fn key(code: KeyCode) -> Option<Key> {
            match code {
                $(KeyCode::$same => Some(Key::$same),)+
                $(KeyCode::$theirs => Some(Key::$ours),)+
                _ => None,
            }
        }

        #[test]
        fn every_key_that_a_graph_can_name_is_on_the_keyboard() {
            let mapped = [$(KeyCode::$same,)+ $(KeyCode::$theirs),+].map(key);
            assert_eq!(Key::ALL.iter().find(|&&ours| !mapped.contains(&Some(ours))), None);
        }
    };
}

keys! {
    Space Enter Escape Tab Backspace CapsLock Insert Delete Home End PageUp PageDown Minus Equal
    Backslash Semicolon Quote Backquote Comma Period Slash Digit0 Digit1 Digit2 Digit3 Digit4 Digit5
    Digit6 Digit7 Digit8 Digit9 F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Numpad0 Numpad1 Numpad2 Numpad3
    Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide
    NumpadDecimal NumpadEnter;
    KeyA => A, KeyB => B, KeyC => C, KeyD => D, KeyE => E, KeyF => F, KeyG => G, KeyH => H, KeyI => I,
    KeyJ => J, KeyK => K, KeyL => L, KeyM => M, KeyN => N, KeyO => O, KeyP => P, KeyQ => Q, KeyR => R,
    KeyS => S, KeyT => T, KeyU => U, KeyV => V, KeyW => W, KeyX => X, KeyY => Y, KeyZ => Z,
    ArrowUp => Up, ArrowDown => Down, ArrowLeft => Left, ArrowRight => Right, ShiftLeft => LeftShift,
    ShiftRight => RightShift, ControlLeft => LeftCtrl, ControlRight => RightCtrl, AltLeft => LeftAlt,
    AltRight => RightAlt, BracketLeft => LeftBracket, BracketRight => RightBracket
}
