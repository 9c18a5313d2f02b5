//! A camera of the editor's own in a game that stands still, and picking entities through it.

use glam::{EulerRot, Vec2};
use imgui::{MouseButton, Ui};
use wirework_ecs::Entity;
use wirework_render_vk::{Camera, Rect};
use wirework_sim::Simulation;

use super::lens::Lens;
use super::orbit::Orbit;
use super::steering::Steering;
use super::things::Things;
use crate::paint;

/// How far ahead it orbits when it looks at nothing, in metres.
const FAR_PIVOT: f32 = 12.0;

#[derive(Default)]
pub(crate) struct Onlooker {
    /// `None` until the user moves it from where the game's camera is.
    steering: Option<Steering>,
    has_dragged: bool,
}

impl Onlooker {
    /// Goes back to the game's camera.
    pub(crate) fn reset(&mut self) {
        self.steering = None;
    }

    pub(crate) fn has_moved(&self) -> bool {
        self.steering.is_some()
    }

    pub(crate) fn camera(&self, games: Camera) -> Camera {
        self.steering
            .as_ref()
            .map_or(games, |it| Camera { vertical_fov: games.vertical_fov, ..it.orbit.camera() })
    }

    /// Takes the mouse over the picture, which is the last widget. Returns the entity that was clicked, or none for the sky.
    pub(crate) fn steer(
        &mut self,
        ui: &Ui,
        games: Camera,
        area: Rect,
        simulation: &Simulation,
    ) -> Option<Entity> {
        let (world, models) = (simulation.world(), simulation.game().names().models());
        let (io, lens) = (ui.io(), Lens { camera: self.camera(games), area });
        let cast = |pixel: Vec2| Things::of(world, models).cast(world, models, lens.ray(pixel));
        let buttons = [MouseButton::Left, MouseButton::Right, MouseButton::Middle];
        let dragging = buttons.into_iter().find(|&it| ui.is_item_active() && ui.is_mouse_dragging(it));
        let flies = ui.is_item_active() && ui.is_mouse_down(MouseButton::Right);
        let wheel = if ui.is_item_hovered() { io.mouse_wheel } else { 0.0 };
        self.has_dragged = (self.has_dragged || dragging.is_some()) && !ui.is_item_activated();
        if dragging.is_none() && !flies && wheel == 0.0 {
            let is_click =
                ui.is_item_deactivated() && ui.is_mouse_released(MouseButton::Left) && !self.has_dragged;
            return is_click.then(|| cast(io.mouse_pos.into()).map_or(Entity::NONE, |hit| hit.entity));
        }
        let steering = self.steering.get_or_insert_with(|| {
            let (yaw, pitch, _) = games.rotation.to_euler(EulerRot::YXZ);
            let distance =
                cast(area.min.midpoint(area.max)).map_or(FAR_PIVOT, |hit| hit.distance.min(10.0 * FAR_PIVOT));
            Steering::from(Orbit { pivot: games.position + lens.forward() * distance, yaw, pitch, distance })
        });
        let moved = Vec2::from(io.mouse_delta);
        match dragging {
            _ if flies => _ = steering.fly(ui, moved),
            Some(MouseButton::Left) => steering.swing(moved),
            Some(_) => steering.pan(moved * lens.pixel_size(steering.orbit.pivot)),
            None => {
                let pixel = io.mouse_pos.into();
                steering.orbit.zoom(wheel, lens.ray(pixel), cast(pixel).map(|hit| hit.distance));
            }
        }
        paint::again();
        None
    }

    /// Where a point of the world is in the picture.
    pub(crate) fn project(&self, games: Camera, area: Rect, point: glam::Vec3) -> Option<Vec2> {
        Lens { camera: self.camera(games), area }.project(point)
    }
}
