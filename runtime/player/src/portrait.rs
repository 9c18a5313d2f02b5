//! A model or a material on its own, against a plain backdrop; and a sky.

use glam::{Affine3, Mat3, Mat4, Quat, Vec2, Vec3, Vec3Swizzles};
use wirework_assets::model::Pose;
use wirework_assets::{Color, Image, Mesh};
use wirework_render_vk::{
    self as render, Backdrop, Camera, Frame, Instance, Lamp, Look, Options, Renderer, Scene, Sky,
};
use wirework_sim::{Looks, Material, Rig};

use crate::Error;
use crate::scenery::lighting;
use crate::scenery::surfaces::Surfaces;

/// Towards the eye, for a model that faces +Z.
const EYE: Vec3 = Vec3::new(0.5, 0.32, 1.0);
const FIELD_OF_VIEW: f32 = 0.5;
/// A model is brought to a radius between these, in metres, which the sun's shadows suit.
const RADII: [f32; 2] = [0.8, 3.0];
/// How much of the picture it fills.
const FILLED: f32 = 0.9;

/// Draws models, materials and skies one by one, with no window.
pub struct Studio {
    renderer: Renderer,
    surfaces: Surfaces,
}

impl Studio {
    /// For pictures of `size` pixels.
    pub fn new(size: [u32; 2]) -> Result<Studio, Error> {
        Ok(Studio { renderer: Renderer::offscreen(size, Options::default())?, surfaces: Surfaces::default() })
    }

    /// A model in a pose, filling the picture, from in front and a little to its left and above.
    pub fn draw(&mut self, rig: &Rig, pose: &Pose) -> Result<Image, Error> {
        let (model, turn) =
            (rig.model(), Quat::from_rotation_y(rig.front().map_or(0.0, |it| -it.x.atan2(it.z))));
        let [low, high] = pose.whole_bounds(model).unwrap_or([Vec3::NEG_ONE, Vec3::ONE]);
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
        let mut include = |points: &[Vec3]| {
            for seen in points.iter().map(|&point| to_view.transform_point3(point)) {
                reach =
                    [reach[0].max(slopes * seen.z + seen.xy()), reach[1].max(slopes * seen.z - seen.xy())];
            }
        };
        model.drawn().for_each(|drawn| pose.points(model, drawn, &mut include));
        include(&Vec::from_iter(model.splats.iter().map(|it| it.position.clamp(low, high))));
        let back = ((reach[0] + reach[1]) / (2.0 * slopes)).max_element().max(0.5);
        camera.position = camera.rotation * ((reach[0] - reach[1]) / 2.0).extend(back);

        let (id, mut scene) = (self.renderer.add_model(model)?, Scene::default());
        scene.set_model(&self.renderer, 0, (id, model, pose), |_, _| Some(Look::at(place)))?;
        scene.set_splats(&self.renderer, 0, id, Look::at(place))?;
        let lamps: Vec<Lamp> = Lamp::of_model(model, pose, place).collect();
        let picture = self.renderer.capture(&Frame {
            camera,
            sky: backdrop(),
            scene: Some(&scene),
            lamps: &lamps,
            effects: lighting::effects(&wirework_sim::Effects::default(), 0.0),
            ..Frame::default()
        });
        self.renderer.remove_model(id)?;
        Ok(picture?)
    }

    /// A material on a box of 1 m, and on a ball in front of that.
    pub fn draw_material(&mut self, material: &Material, looks: &Looks) -> Result<Image, Error> {
        // A whole repeat is shown, however large that is.
        let shrink =
            if material.by_size { material.tiling.abs().max_element().clamp(1e-3, 1.0) } else { 1.0 };
        let material = Material { tiling: material.tiling / shrink, ..material.clone() };
        let (material, _held) = self.surfaces.of(&mut self.renderer, looks, &material)?;
        self.surfaces.sweep(&mut self.renderer)?;
        let ball = Mat4::from_translation(Vec3::new(0.62, -0.17, 0.82)) * Mat4::from_scale(Vec3::splat(0.33));
        let camera = Camera {
            vertical_fov: FIELD_OF_VIEW,
            ..Camera::looking_at(Vec3::new(1.2, 1.4, 3.5), Vec3::new(0.17, -0.08, 0.15))
        };
        self.draw_meshes(
            camera,
            backdrop(),
            [(Mesh::cube(), Mat4::IDENTITY, material), (Mesh::sphere(), ball, material)],
        )
    }

    /// A sky, with its sun to one side, over a white ball on a floor.
    pub fn draw_sky(&mut self, sky: &wirework_sim::Sky, looks: &Looks) -> Result<Image, Error> {
        let (sky, grey) = (lighting::sky(sky, looks, 0.0), render::Material::default());
        let ahead = Quat::from_rotation_y(0.45)
            * (sky.sun_direction * sky.sun_direction.y.signum()).with_y(0.0).normalize_or(Vec3::X);
        let camera =
            Camera { vertical_fov: 1.2, ..Camera::looking_at(Vec3::Y * 1.2 - ahead * 4.5, Vec3::Y * 2.6) };
        let (floor, ball) =
            (Mat4::from_scale(Vec3::new(2000.0, 0.01, 2000.0)), Mat4::from_translation(Vec3::Y));
        let white = render::Material { color: Color::linear(0.8, 0.8, 0.8), roughness: 0.3, ..grey };
        self.draw_meshes(
            camera,
            sky,
            [
                (Mesh::cube(), floor, render::Material { color: Color::hex(0x8a9078), ..grey }),
                (Mesh::sphere(), ball, white),
            ],
        )
    }

    fn draw_meshes(
        &mut self,
        camera: Camera,
        sky: Sky,
        meshes: [(Mesh, Mat4, render::Material); 2],
    ) -> Result<Image, Error> {
        let (mut instances, mut scene) = (Vec::new(), Scene::default());
        for (mesh, transform, material) in meshes {
            instances.push(Instance {
                mesh: self.renderer.add_mesh(&mesh)?,
                transform,
                material,
                seed: 0,
                detail: Default::default(),
            });
        }
        scene.set(&self.renderer, 0, &instances)?;
        let picture = self.renderer.capture(&Frame { camera, sky, scene: Some(&scene), ..Frame::default() });
        instances.iter().try_for_each(|it| self.renderer.remove_mesh(it.mesh))?;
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
        backdrop: Backdrop::Colors { zenith: grey(0.62), horizon: grey(0.3) },
        ground: grey(0.13),
        haze_distance: f32::INFINITY,
        clouds: 0.0,
        ..Sky::default()
    }
}
