//! A model on its own, against a plain backdrop.

use glam::{Affine3, Mat3, Quat, Vec2, Vec3, Vec3Swizzles};
use wirework_assets::model::Pose;
use wirework_assets::{Color, Image};
use wirework_render_vk::{Camera, Frame, Look, Models, Options, Renderer, Sky};
use wirework_sim::Rig;

use crate::Error;

/// Towards the eye, for a model that faces +Z.
const EYE: Vec3 = Vec3::new(0.5, 0.32, 1.0);
const FIELD_OF_VIEW: f32 = 0.5;
/// A model is brought to a radius between these, in metres, which the sun's shadows suit.
const RADII: [f32; 2] = [0.8, 3.0];
/// How much of the picture it fills.
const FILLED: f32 = 0.9;

/// Draws models one by one, with no window.
pub struct Studio {
    renderer: Renderer,
}

impl Studio {
    /// For pictures of `size` pixels.
    pub fn new(size: [u32; 2]) -> Result<Studio, Error> {
        Ok(Studio { renderer: Renderer::offscreen(size, Options::default())? })
    }

    /// A model in a pose, filling the picture, from in front and a little to its left and above.
    pub fn draw(&mut self, rig: &Rig, pose: &Pose) -> Result<Image, Error> {
        let (model, turn) =
            (rig.model(), Quat::from_rotation_y(rig.front().map_or(0.0, |it| -it.x.atan2(it.z))));
        let [low, high] = pose.bounds(model, model.drawn()).unwrap_or([Vec3::NEG_ONE, Vec3::ONE]);
        let radius = rig.base().transform_vector3(high - low).length().max(1e-12) / 2.0;
        let mut place = rig.base();
        place.matrix3 = Mat3::from_quat(turn) * place.matrix3 * (radius.clamp(RADII[0], RADII[1]) / radius);
        place.translation = -place.transform_vector3(low.midpoint(high));

        let mut camera = Camera { vertical_fov: FIELD_OF_VIEW, ..Camera::looking_at(EYE, Vec3::ZERO) };
        let [width, height] = self.renderer.size().map(|side| side as f32);
        let slope = (FIELD_OF_VIEW / 2.0).tan() * FILLED;
        // Each side of the picture is a plane that just touches it, and the eye is where those meet.
        let (slopes, mut reach) = (Vec2::new(width / height, 1.0) * slope, [Vec2::MIN; 2]);
        let to_view = Affine3::from_quat(camera.rotation.conjugate()) * place;
        for drawn in model.drawn() {
            pose.points(model, drawn, &mut |points| {
                for seen in points.iter().map(|&point| to_view.transform_point3(point)) {
                    reach = [
                        reach[0].max(slopes * seen.z + seen.xy()),
                        reach[1].max(slopes * seen.z - seen.xy()),
                    ];
                }
            });
        }
        let back = ((reach[0] + reach[1]) / (2.0 * slopes)).max_element().max(0.5);
        camera.position = camera.rotation * ((reach[0] - reach[1]) / 2.0).extend(back);

        let (id, mut models) = (self.renderer.add_model(model)?, Models::default());
        models.add(id, model, pose, |_, _| Some(Look::at(place)));
        models.add_lights(model, pose, place);
        let picture = self.renderer.capture(&Frame {
            camera,
            sky: backdrop(),
            models: Some(&models),
            ..Frame::default()
        });
        self.renderer.remove_model(id)?;
        Ok(picture?)
    }
}

/// Grey, so that it tints nothing.
fn backdrop() -> Sky {
    let grey = |level: f32| Color::linear(level, level, level * 1.06);
    Sky {
        sun_direction: Vec3::new(-0.35, 0.75, 0.7),
        sun_color: Color::linear(1.0, 0.97, 0.92),
        sun_strength: 1.3,
        zenith: grey(0.62),
        horizon: grey(0.3),
        ground: grey(0.13),
        haze_distance: f32::INFINITY,
        clouds: 0.0,
        exposure: 1.0,
    }
}
