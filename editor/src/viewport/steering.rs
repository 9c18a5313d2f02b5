//! The mouse and keys that move the editor's camera, which each level and prefab has its own of.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use imgui::{Key, Ui};
use wirework_ecs::Entity;
use wirework_project::Scene;

use super::orbit::{Glide, Orbit};
use super::sight::{Sight, Survey};
use crate::{paint, theme};

/// Radians for each pixel that the pointer moves, before scaling.
const SWING: f32 = 0.007;
const LOOK: f32 = 0.004;
/// In metres a second: at first, and the least and most that the wheel can make it.
const FLIGHT: (f32, f32, f32) = (8.0, 0.25, 500.0);
/// How many times as fast Shift flies.
const HURRY: f32 = 3.5;
/// The most time that one step moves the camera for, in seconds.
const LONGEST_STEP: f32 = 0.15;
/// The least that a level's first view takes in, and the most, as a radius in metres.
const FIRST_VIEW: (f32, f32) = (4.5, 150.0);
const FLIGHT_KEYS: [(Key, Vec3); 6] = [
    (Key::W, Vec3::NEG_Z),
    (Key::S, Vec3::Z),
    (Key::A, Vec3::NEG_X),
    (Key::D, Vec3::X),
    (Key::Q, Vec3::NEG_Y),
    (Key::E, Vec3::Y),
];

pub(super) struct Steering {
    pub orbit: Orbit,
    /// In metres a second.
    pub speed: f32,
    glide: Option<Glide>,
    /// The file that `orbit` is for, and the views of the others.
    file: Option<String>,
    kept: HashMap<String, Orbit>,
}

impl Default for Steering {
    fn default() -> Steering {
        Steering { orbit: Orbit::default(), speed: FLIGHT.0, glide: None, file: None, kept: HashMap::new() }
    }
}

impl From<Orbit> for Steering {
    fn from(orbit: Orbit) -> Steering {
        Steering { orbit, ..Steering::default() }
    }
}

impl Steering {
    /// Takes up the scene's view, and moves a glide on.
    pub(super) fn update(&mut self, ui: &Ui, scene: &Scene, survey: &Survey, aspect: f32) {
        if self.file.as_deref() != Some(scene.file()) {
            self.kept.extend(self.file.replace(scene.file().to_owned()).map(|file| (file, self.orbit)));
            self.glide = None;
            self.orbit = self
                .kept
                .remove(scene.file())
                .unwrap_or_else(|| overview(Orbit::default(), scene, survey, aspect));
        }
        if let Some(glide) = &mut self.glide {
            if !glide.advance(&mut self.orbit, ui.io().delta_time.min(LONGEST_STEP)) {
                self.glide = None;
            }
            paint::again();
        }
    }

    pub(super) fn glide_to(&mut self, view: Orbit) {
        self.glide = Some(Glide::new(self.orbit, view));
        paint::again();
    }

    /// Glides to a view of some entities, or with none, of the whole scene.
    pub(super) fn frame(&mut self, sight: Sight<'_>, entities: &[Entity]) {
        let aspect = sight.lens.size().x / sight.lens.size().y;
        self.glide_to(match sight.survey.things.ball(sight.scene.world(), entities) {
            // Some of what is around a thing shows where it is.
            Some((centre, radius)) => self.orbit.framing(centre, radius * 1.3, aspect),
            None => overview(self.orbit, sight.scene, sight.survey, aspect),
        });
    }

    /// The view, for the user to change. That ends a glide.
    fn taken(&mut self) -> &mut Orbit {
        self.glide = None;
        &mut self.orbit
    }

    pub(super) fn swing(&mut self, pixels: Vec2) {
        self.taken().swing(pixels * SWING / theme::scale());
    }

    /// `metres` is how far the pointer has dragged the world, right and down.
    pub(super) fn pan(&mut self, metres: Vec2) {
        self.taken().shift(Vec3::new(-metres.x, metres.y, 0.0));
    }

    pub(super) fn zoom(&mut self, sight: Sight<'_>, pixel: Vec2, notches: f32) {
        let ray = sight.lens.ray(pixel);
        self.taken().zoom(notches, ray, sight.surface_at(pixel).map(|point| point.distance(ray.origin)));
    }

    /// Looks around, and flies by the keys. Returns whether one of them is held.
    pub(super) fn fly(&mut self, ui: &Ui, pixels: Vec2) -> bool {
        let io = ui.io();
        self.speed = (self.speed * 1.25_f32.powf(io.mouse_wheel)).clamp(FLIGHT.1, FLIGHT.2);
        // The time that has passed before a key went down is not its own.
        let held =
            FLIGHT_KEYS.iter().filter(|&&(key, _)| ui.is_key_down(key) && !ui.is_key_pressed_no_repeat(key));
        let way = held.map(|&(_, way)| way).sum::<Vec3>().normalize_or_zero();
        let metres =
            way * self.speed * if io.key_shift { HURRY } else { 1.0 } * io.delta_time.min(LONGEST_STEP);
        let orbit = self.taken();
        if pixels != Vec2::ZERO {
            orbit.look(pixels * LOOK / theme::scale());
        }
        orbit.shift(metres.with_y(0.0));
        orbit.pivot.y += metres.y;
        let flying = FLIGHT_KEYS.iter().any(|&(key, _)| ui.is_key_down(key));
        if flying {
            paint::again();
        }
        flying
    }
}

/// A view of all that a scene is about.
fn overview(from: Orbit, scene: &Scene, survey: &Survey, aspect: f32) -> Orbit {
    let (centre, radius) = survey.things.heart(scene.world()).unwrap_or((Vec3::ZERO, FIRST_VIEW.0));
    let radius =
        if scene.is_prefab() { radius * 1.5 } else { (radius * 0.75).clamp(FIRST_VIEW.0, FIRST_VIEW.1) };
    from.framing(centre, radius, aspect)
}
