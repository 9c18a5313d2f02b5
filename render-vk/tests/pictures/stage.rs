//! The scene builder that the tests share.

use std::f32::consts::{PI, TAU};

use glam::{Mat4, Quat, Vec3};
use wirework_assets::model::{Picture, SharedPicture};
use wirework_assets::{Image, Mesh};
use wirework_render_vk::{
    Backdrop, Camera, Canvas, Color, Decal, Detail, Effects, Frame, Instance, Lamp, Line, Material, MeshId,
    Options, Probe, Quality, Rect, Renderer, Result, Scene, Sky, Sprite, Surface, Validation,
};

/// The scene's key for the stage's instances. Others are the tests' own.
const INSTANCES: u32 = 0;
pub(crate) const SIZE: [u32; 2] = [192, 128];
pub(crate) const QUALITIES: [Quality; 2] = [Quality::Low, Quality::High];

pub(crate) struct Stage {
    pub(crate) renderer: Renderer,
    pub(crate) camera: Camera,
    pub(crate) sky: Sky,
    pub(crate) instances: Vec<Instance>,
    pub(crate) scene: Scene,
    pub(crate) effects: Effects,
    pub(crate) lamps: Vec<Lamp>,
    pub(crate) probes: Vec<Probe>,
    pub(crate) sprites: Vec<Sprite>,
    pub(crate) decals: Vec<Decal>,
    pub(crate) pictures: Vec<SharedPicture>,
    pub(crate) revision: Option<u64>,
    pub(crate) lines: Vec<Line>,
    pub(crate) viewport: Option<Rect>,
    pub(crate) canvas: Canvas,
    pub(crate) cube: MeshId,
    pub(crate) sphere: MeshId,
    /// Last, so that it also hears the renderer being destroyed.
    _silence: Silence,
}

/// Fails the test if the validation layer has said anything.
struct Silence(Validation);

impl Drop for Silence {
    fn drop(&mut self) {
        let messages = self.0.take_messages();
        assert!(messages.is_empty() || std::thread::panicking(), "{messages:#?}");
    }
}

impl Stage {
    /// An empty scene with no clouds, seen from 5 m along +Z.
    pub(crate) fn new(quality: Quality) -> Self {
        let options = Options { validate: true, quality: Some(quality), ..Options::default() };
        let mut renderer = Renderer::offscreen(SIZE, options).unwrap_or_else(|error| panic!("{error}"));
        Self {
            camera: Camera::looking_at(Vec3::Z * 5.0, Vec3::ZERO),
            sky: Sky { clouds: 0.0, ..Sky::default() },
            instances: Vec::new(),
            scene: Scene::default(),
            effects: Effects::default(),
            lamps: Vec::new(),
            probes: Vec::new(),
            sprites: Vec::new(),
            decals: Vec::new(),
            pictures: Vec::new(),
            revision: None,
            lines: Vec::new(),
            viewport: None,
            canvas: Canvas::new(),
            cube: renderer.add_mesh(&Mesh::cube()).unwrap(),
            sphere: renderer.add_mesh(&Mesh::sphere()).unwrap(),
            _silence: Silence(renderer.validation().unwrap()),
            renderer,
        }
    }

    pub(crate) fn add(&mut self, mesh: MeshId, at: Vec3, scale: Vec3, material: Material) -> &mut Instance {
        let transform = Mat4::from_scale_rotation_translation(scale, Quat::IDENTITY, at);
        self.instances.push_mut(Instance { mesh, transform, material, seed: 0, detail: Detail::default() })
    }

    pub(crate) fn add_box(&mut self, at: Vec3, size: Vec3, material: Material) -> &mut Instance {
        self.add(self.cube, at, size, material)
    }

    /// A floor whose top is at height 0.
    pub(crate) fn add_floor(&mut self, material: Material) {
        self.add_box(Vec3::Y * -0.5, Vec3::new(2000.0, 1.0, 2000.0), material);
    }

    /// A wall that fills the view, whose front is at Z = 0.
    pub(crate) fn add_wall(&mut self, material: Material) {
        self.add_box(Vec3::Z * -0.5, Vec3::new(200.0, 200.0, 1.0), material);
    }

    /// A white, matt material with a surface.
    pub(crate) fn material(&mut self, surface: Surface) -> Material {
        Material { surface: Some(self.renderer.add_surface(&surface).unwrap()), ..matt(0xffffff) }
    }

    pub(crate) fn with_frame<T>(
        &mut self,
        act: impl FnOnce(&mut Renderer, &Frame<'_>) -> Result<T>,
    ) -> Result<T> {
        let Self { camera, effects, revision, viewport, .. } = *self;
        self.scene.set(&self.renderer, INSTANCES, &self.instances)?;
        let frame = Frame {
            camera,
            sky: self.sky.clone(),
            effects,
            scene: Some(&self.scene),
            lamps: &self.lamps,
            probes: &self.probes,
            decals: &self.decals,
            sprites: &self.sprites,
            pictures: &self.pictures,
            revision,
            viewport,
            lines: &self.lines,
            overlay: Some(&self.canvas),
        };
        act(&mut self.renderer, &frame)
    }

    pub(crate) fn draw(&mut self) {
        self.with_frame(Renderer::draw).unwrap();
    }

    pub(crate) fn shoot(&mut self) -> Shot {
        Shot { image: self.with_frame(Renderer::capture).unwrap(), camera: self.camera }
    }
}

pub(crate) struct Shot {
    pub(crate) image: Image,
    camera: Camera,
}

impl Shot {
    pub(crate) fn pixel(&self, x: u32, y: u32) -> [i32; 3] {
        let [red, green, blue, alpha] = self.image.pixel(x, y);
        assert_eq!(alpha, 255);
        [red, green, blue].map(i32::from)
    }

    /// The colour where a point in the world appears.
    pub(crate) fn at(&self, point: Vec3) -> [i32; 3] {
        let pixel = self.camera.project(point, self.image.size()).expect("the point is in front");
        assert!(pixel.min_element() >= 0.0, "{point} is out of view");
        self.pixel(pixel.x as u32, pixel.y as u32)
    }

    /// The light that comes from a point in the world.
    pub(crate) fn light(&self, point: Vec3) -> Vec3 {
        light_of(self.at(point))
    }

    /// The colour in a direction from the camera.
    pub(crate) fn towards(&self, direction: Vec3) -> [i32; 3] {
        self.at(self.camera.position + direction)
    }

    /// How many pixels differ from another shot's by more than `tolerance`.
    pub(crate) fn changes(&self, other: &Shot, tolerance: i32) -> usize {
        self.pixels().zip(other.pixels()).filter(|&(a, b)| gap(a, b) > tolerance).count()
    }

    pub(crate) fn pixels(&self) -> impl Iterator<Item = [i32; 3]> {
        let [width, height] = self.image.size();
        (0..width * height).map(move |at| self.pixel(at % width, at / width))
    }
}

pub(crate) fn matt(rgb: u32) -> Material {
    Material { color: Color::hex(rgb), roughness: 1.0, ..Material::default() }
}

/// It gives off this light.
pub(crate) fn glowing(light: Vec3) -> Material {
    let (glow, Vec3 { x, y, z }) = (light.max_element(), light / light.max_element());
    Material { color: Color::linear(x, y, z), glow, ..matt(0) }
}

pub(crate) fn mirror() -> Material {
    Material { metallic: 1.0, roughness: 0.0, ..matt(0xffffff) }
}

/// A point light with no shadows.
pub(crate) fn lamp(position: Vec3, color: Vec3, range: f32) -> Lamp {
    Lamp { position, direction: Vec3::NEG_Z, color, range: Some(range), cone: None, casts_shadows: false }
}

pub(crate) fn picture(size: [u32; 2], pixel: impl FnMut(u32, u32) -> [u8; 4]) -> SharedPicture {
    Picture::from(Image::from_fn(size, pixel)).into()
}

/// Red and green, over blue and white.
pub(crate) fn quarters() -> SharedPicture {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    picture([16; 2], |x, y| colors[(y / 8 * 2 + x / 8) as usize])
}

/// An equirectangular picture of the light from each direction.
pub(crate) fn panorama(light: impl Fn(Vec3) -> Vec3) -> SharedPicture {
    let direction = |at: u32| {
        let (round, down) = (((at % 128) as f32 + 0.5) / 128.0 - 0.5, ((at / 128) as f32 + 0.5) / 64.0);
        Quat::from_rotation_y(-round * TAU) * Quat::from_rotation_x(-down * PI) * Vec3::Y
    };
    Picture::of_light([128, 64], (0..128 * 64).map(direction).map(light)).into()
}

/// No sun or haze, and only a picture's light.
pub(crate) fn pictured_sky(picture: SharedPicture) -> Sky {
    Sky { backdrop: Backdrop::Panorama { picture, turn: 0.0, strength: 1.0 }, ..even_sky(0.0) }
}

/// No sun or haze, and the same light from every direction.
pub(crate) fn even_sky(light: f32) -> Sky {
    let grey = Color::linear(light, light, light);
    let (haze_distance, ground) = (f32::INFINITY, Color::WHITE);
    Sky {
        sun_strength: 0.0,
        backdrop: Backdrop::Colors { zenith: grey, horizon: grey },
        ground,
        haze_distance,
        clouds: 0.0,
        ..Sky::default()
    }
}

/// Undoes sRGB and the toe of the tone map. It is exact for light up to 0.74, past which the map compresses.
pub(crate) fn light_of(pixel: [i32; 3]) -> Vec3 {
    let [red, green, blue] = pixel.map(|it| it as u8);
    let shown = Color::from_srgb8([red, green, blue, 255]).rgb;
    let least = shown.min_element();
    shown + ((least * least + 0.12 * least).sqrt() - least) / 2.0
}

/// The initial of the nearest pure colour, with K for black.
pub(crate) fn hue(pixel: [i32; 3]) -> char {
    let least = (pixel.into_iter().max().unwrap() * 2 / 3).max(60);
    let [red, green, blue] = pixel.map(|it| usize::from(it > least));
    b"KRGYBMCW"[red + 2 * green + 4 * blue].into()
}

/// The largest difference in any channel.
pub(crate) fn gap(a: [i32; 3], b: [i32; 3]) -> i32 {
    (0..3).map(|channel| (a[channel] - b[channel]).abs()).max().unwrap()
}

/// The largest value less the smallest.
pub(crate) fn spread(values: impl IntoIterator<Item = i32>) -> i32 {
    let values: Vec<_> = values.into_iter().collect();
    values.iter().max().unwrap() - values.iter().min().unwrap()
}

#[track_caller]
pub(crate) fn assert_near(found: [i32; 3], expected: [i32; 3], tolerance: i32) {
    assert!(gap(found, expected) <= tolerance, "{found:?} is not within {tolerance} of {expected:?}");
}

/// Each channel must be within a share of the brightest that is expected, or one step of a dark pixel.
#[track_caller]
pub(crate) fn assert_light(found: Vec3, expected: Vec3, share: f32) {
    let tolerance = expected.max_element() * share + 0.004;
    assert!(found.abs_diff_eq(expected, tolerance), "{found} is not within {tolerance} of {expected}");
}
