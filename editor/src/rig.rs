//! The editor with no window, worked by a program as a user would work it: for tests and benchmarks.

use std::time::Duration;

use glam::Vec2;
use imgui::{Key, MouseButton};
use wirework_assets::Image;
use wirework_project::Project;
use wirework_render_vk::{Options, Rect, Renderer};

use crate::editor::{Editor, Setup};
use crate::window::{MOMENT, STEPS_AFTER_MOVE, STEPS_AFTER_PRESS};
use crate::{Error, keyboard};

/// Long enough that two clicks are not a double click.
const BREATH: Duration = Duration::from_millis(500);
const FRAME: Duration = Duration::from_micros(16_667);
/// Enough for every panel's tab to find its place.
const STEPS_TO_START: usize = 8;

/// An editor that is given input directly, and draws only when asked. One exists at a time: making another waits.
///
/// Widgets are found by their landmarks, and a method panics if the one that it is given is not in view.
pub struct Rig {
    editor: Editor,
    size: [u32; 2],
    renderer: Option<Renderer>,
}

impl Rig {
    /// Opens a game, or with `None` the chooser, on a screen of `size` physical pixels.
    pub fn new(setup: Setup, project: Option<Project>, size: [u32; 2], scale: f32) -> Rig {
        let mut rig = Rig { editor: Editor::new(setup, project), size, renderer: None };
        rig.editor.records_landmarks = true;
        rig.resize(size, scale);
        rig
    }

    /// Opens a game at 1280 by 720, with no templates, and remembers nothing afterwards.
    pub fn editing(project: Project) -> Rig {
        let (engine, templates) = (project.engine().clone(), Default::default());
        let setup = Setup {
            engine,
            templates,
            config_folder: None,
            state_folder: Default::default(),
            saves_folder: |_| None,
        };
        Rig::new(setup, Some(project), [1280, 720], 1.0)
    }

    /// Changes the screen's size and scale.
    pub fn resize(&mut self, size: [u32; 2], scale: f32) {
        self.size = size;
        self.editor.resize(size, scale);
        self.steps(STEPS_TO_START);
    }

    /// The open game.
    pub fn project(&self) -> &Project {
        &self.editor.workspace.as_ref().expect("a game is open").project
    }

    /// What the window's title would be.
    pub fn title(&self) -> String {
        self.editor.title()
    }

    /// Whether the editor would have closed its window.
    pub fn has_quit(&self) -> bool {
        self.editor.has_quit()
    }

    /// Everything in view that has a name.
    pub fn landmarks(&self) -> &[(String, Rect)] {
        &self.editor.landmarks
    }

    /// Whether something with this name is in view.
    pub fn sees(&self, landmark: &str) -> bool {
        self.landmarks().iter().any(|(name, _)| name == landmark)
    }

    /// Where a landmark is.
    #[track_caller]
    pub fn rect(&self, landmark: &str) -> Rect {
        let Some(&(_, rect)) = self.landmarks().iter().rfind(|(name, _)| name == landmark) else {
            let names: Vec<&String> = self.landmarks().iter().map(|(name, _)| name).collect();
            panic!("`{landmark}` is not in view; these are: {names:?}");
        };
        rect
    }

    /// The middle of a landmark.
    #[track_caller]
    pub fn at(&self, landmark: &str) -> Vec2 {
        let rect = self.rect(landmark);
        rect.min.midpoint(rect.max).floor()
    }

    /// Lets time pass, a frame at a time.
    pub fn wait(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.editor.step(FRAME, |_| {}));
    }

    /// Shows a frame, and then more for as long as the editor asks for one at once, as a window with no input does.
    /// Returns how many that was, up to `most`.
    pub fn settle(&mut self, most: usize) -> usize {
        crate::paint::take_again();
        let is_last = |_: &usize| {
            self.steps(1);
            crate::paint::take_again() != Some(Duration::ZERO)
        };
        (1..most).find(is_last).unwrap_or(most)
    }

    fn steps(&mut self, count: usize) {
        (0..count).for_each(|_| self.editor.step(MOMENT, |_| {}));
    }

    /// Moves the pointer.
    pub fn move_to(&mut self, point: Vec2) {
        self.put_pointer(point);
        self.steps(STEPS_AFTER_MOVE);
    }

    /// Moves the pointer, for the next frame to see.
    pub fn put_pointer(&mut self, point: Vec2) {
        self.editor.context().io_mut().add_mouse_pos_event(point.to_array());
    }

    /// Presses or releases a button of the mouse.
    pub fn button(&mut self, button: MouseButton, down: bool) {
        self.editor.context().io_mut().add_mouse_button_event(button, down);
        self.steps(STEPS_AFTER_PRESS);
    }

    /// Turns the wheel; away from the user is positive.
    pub fn scroll(&mut self, notches: f32) {
        self.editor.context().io_mut().add_mouse_wheel_event([0.0, notches]);
        self.steps(STEPS_AFTER_MOVE);
    }

    /// Clicks a button of the mouse at a point, `times` in quick succession.
    pub fn click_at(&mut self, point: Vec2, button: MouseButton, times: usize) {
        self.editor.step(BREATH, |_| {});
        self.move_to(point);
        [true, false].repeat(times).into_iter().for_each(|down| self.button(button, down));
    }

    /// Clicks a landmark.
    #[track_caller]
    pub fn click(&mut self, landmark: &str) {
        self.click_at(self.at(landmark), MouseButton::Left, 1);
    }

    /// Double-clicks a landmark.
    #[track_caller]
    pub fn double_click(&mut self, landmark: &str) {
        self.click_at(self.at(landmark), MouseButton::Left, 2);
    }

    /// Right-clicks a landmark.
    #[track_caller]
    pub fn right_click(&mut self, landmark: &str) {
        self.click_at(self.at(landmark), MouseButton::Right, 1);
    }

    /// Drags with the left button.
    pub fn drag(&mut self, from: Vec2, to: Vec2) {
        self.click_at(from, MouseButton::Left, 0);
        self.button(MouseButton::Left, true);
        self.move_to(from.midpoint(to).floor());
        self.move_to(to);
        self.button(MouseButton::Left, false);
    }

    /// Presses or releases a key.
    pub fn key(&mut self, key: Key, down: bool) {
        self.editor.context().io_mut().add_key_event(key, down);
        self.steps(STEPS_AFTER_PRESS);
    }

    /// Presses keys in order, such as `[Key::ModCtrl, Key::S]`, and releases them.
    pub fn press(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.key(key, true));
        keys.iter().rev().for_each(|&key| self.key(key, false));
    }

    /// Strikes the key in a place, as a field that waits for a key hears it.
    pub fn strike(&mut self, key: wirework_sim::Key) {
        keyboard::set_struck_key(Some(key));
        self.steps(STEPS_AFTER_PRESS);
    }

    /// Drops a file or a folder on the window.
    pub fn drop_file(&mut self, path: &std::path::Path) {
        let event = winit::event::WindowEvent::DroppedFile(path.to_owned());
        self.editor.workspace.iter_mut().for_each(|workspace| workspace.window_event(&event));
        self.steps(STEPS_AFTER_MOVE);
    }

    /// Types text.
    pub fn type_text(&mut self, text: &str) {
        for letter in text.chars() {
            self.editor.context().io_mut().add_input_character(letter);
            self.steps(STEPS_AFTER_MOVE);
        }
    }

    /// Clicks a field, types over what it holds, and presses Enter.
    #[track_caller]
    pub fn fill(&mut self, landmark: &str, text: &str) {
        self.click(landmark);
        self.press(&[Key::ModCtrl, Key::A]);
        self.type_text(text);
        self.press(&[Key::Enter]);
    }

    /// Does all that the processor does for one frame, up to where the renderer would take over, and returns how
    /// many instances the frame has. As in a window, it records no landmarks: the earlier ones stay.
    pub fn build_frame(&mut self) -> Result<usize, Error> {
        let landmarks = std::mem::take(&mut self.editor.landmarks);
        self.editor.records_landmarks = false;
        self.wait(1);
        (self.editor.records_landmarks, self.editor.landmarks) = (true, landmarks);
        let renderer = renderer(&mut self.renderer, self.size)?;
        Ok(self.editor.draw(renderer, |_, frame| Ok(frame.scene.map_or(0, |scene| scene.instances())))?)
    }

    /// Draws the editor as it stands.
    pub fn capture(&mut self) -> Result<Image, Error> {
        self.steps(1);
        Ok(self.editor.draw(renderer(&mut self.renderer, self.size)?, Renderer::capture)?)
    }
}

fn renderer(kept: &mut Option<Renderer>, size: [u32; 2]) -> Result<&mut Renderer, Error> {
    let renderer = match kept {
        Some(renderer) => renderer,
        None => kept.insert(Renderer::offscreen(size, Options::default())?),
    };
    renderer.resize(size);
    Ok(renderer)
}
