//! Which of the window's events are meant for the game that is playing.

use winit::event::WindowEvent;
use winit::window::Window;
use wirework_player::Desk;
use wirework_render_vk::Rect;
use wirework_sim::{DeviceEvent, Key};

use super::Playing;

/// How the picture that has the keyboard and the mouse was last shown.
#[derive(Clone, Copy)]
pub(super) struct Shown {
    pub area: Rect,
    pub hovered: bool,
    pub focused: bool,
}

#[derive(Default)]
pub(super) struct Input {
    pub desk: Desk,
    /// Whether the last Esc went to the game, to close a screen or free the pointer, and so does not stop it.
    pub has_taken_escape: bool,
}

impl Input {
    /// Gives a game the keys while it has the focus, and clicks on its picture while it plays.
    pub(super) fn window_event(&mut self, event: &WindowEvent, game: &mut Playing, shown: Shown) {
        let (is_playing, is_captured) = (game.is_playing(), self.desk.is_captured());
        self.desk.translate(event, shown.area, |event| {
            let is_meant = match event {
                DeviceEvent::MouseButton(_, true) | DeviceEvent::Wheel(_) => {
                    (shown.hovered || is_captured) && is_playing
                }
                DeviceEvent::PointerAt(_) => (shown.hovered || shown.focused) && is_playing,
                // Otherwise the view would jump by all that the mouse did during a pause.
                DeviceEvent::MouseMoved(_) => shown.focused && is_playing,
                DeviceEvent::Key(Key::Escape, true) => {
                    let is_in_menu = game.session().needs_pointer() && is_playing;
                    self.has_taken_escape = is_in_menu || is_captured;
                    is_in_menu && shown.focused
                }
                DeviceEvent::Key(_, true) | DeviceEvent::Text(_) => shown.focused,
                DeviceEvent::Touch(_, Some(at)) => {
                    at.min_element() >= 0.0 && at.max_element() <= 1.0 && is_playing
                }
                _ => true,
            };
            if is_meant {
                game.device_event(event);
            }
        });
    }

    /// Holds the pointer if there is a game with the keyboard whose camera asks. Returns whether it does.
    pub(super) fn capture(&mut self, window: &Window, focused: Option<&Playing>) -> bool {
        self.desk
            .capture(window, focused.is_some_and(|it| it.is_playing() && it.session().captures_pointer()));
        self.desk.is_captured()
    }
}
