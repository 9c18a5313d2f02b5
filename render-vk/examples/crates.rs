//! Stacks of crates under the default sky, with a HUD.
//!
//! `crates PICTURE.png [fast]` saves the picture, and prints how long a frame takes.
//! `crates` circles the scene in a window, and prints any validation messages when it is closed.

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use glam::{Mat4, Quat, Vec2, Vec3};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};
use wirework_assets::Mesh;
use wirework_render_vk::{
    Align, Camera, Canvas, Color, Frame, Instance, Material, Options, Pattern, Quality, Rect, Renderer,
    TextStyle,
};

const SIZE: [u32; 2] = [1280, 720];
const TIMED_FRAMES: u32 = 20;

fn main() -> Result<(), Box<dyn Error>> {
    let Some(path) = std::env::args().nth(1) else {
        return Ok(EventLoop::new()?.run_app(&mut Viewer(None))?);
    };
    let quality = std::env::args().any(|word| word == "fast").then_some(Quality::Fast);
    let mut renderer = Renderer::offscreen(SIZE, Options { quality, ..Options::default() })?;
    let (instances, mut canvas) = (level(&mut renderer)?, Canvas::new());
    hud(&mut canvas, SIZE);
    let frame =
        Frame { camera: camera(0.4), instances: &instances, overlay: Some(&canvas), ..Frame::default() };
    renderer.capture(&frame)?.save_png(path)?;

    let mut times = Vec::new();
    for _ in 0..TIMED_FRAMES {
        let start = Instant::now();
        renderer.capture(&frame)?;
        times.push(start.elapsed());
    }
    times.sort();
    let (best, median) = (times[0], times[times.len() / 2]);
    println!(
        "{}: {} instances, best {best:.1?}, median {median:.1?}",
        renderer.device_name(),
        instances.len()
    );
    Ok(())
}

fn camera(angle: f32) -> Camera {
    Camera::looking_at(Quat::from_rotation_y(angle) * Vec3::new(0.0, 6.0, 20.0), Vec3::Y * 3.6)
}

fn level(renderer: &mut Renderer) -> Result<Vec<Instance>, Box<dyn Error>> {
    let (cube, sphere) = (renderer.add_mesh(&Mesh::cube())?, renderer.add_mesh(&Mesh::sphere())?);
    let capsule = renderer.add_mesh(&Mesh::capsule(0.4, 1.8))?;
    let paint = |rgb, pattern| Material { color: Color::hex(rgb), pattern, ..Material::default() };
    let mut instances = Vec::new();
    let mut add = |mesh, size: Vec3, turn: Quat, at: Vec3, material| {
        let transform = Mat4::from_scale_rotation_translation(size, turn, at);
        instances.push(Instance { mesh, transform, material, seed: instances.len() as u32 });
    };
    let (upright, wood) = (Quat::IDENTITY, paint(0xb8874f, Pattern::Crate));
    add(cube, Vec3::new(600.0, 1.0, 600.0), upright, Vec3::Y * -0.5, paint(0x8c9478, Pattern::Grid));
    add(
        cube,
        Vec3::new(5.0, 2.0, 0.5),
        upright,
        Vec3::new(-10.0, 1.0, 4.0),
        paint(0xa85a42, Pattern::Bricks),
    );
    for (x, z, height, base) in
        [(0.0, -1.0, 1.5, 7), (-10.0, -4.0, 2.5, 5), (10.0, -3.0, 1.0, 6), (-4.0, -16.0, 4.0, 6)]
    {
        let stand = Vec3::new(base as f32 + 1.0, height, base as f32 + 1.0);
        add(cube, stand, upright, Vec3::new(x, height / 2.0, z), paint(0xa8a39a, Pattern::Stone));
        for (layer, side) in (1..=base).rev().enumerate() {
            for at in 0..side * side {
                let across =
                    (Vec2::new((at % side) as f32, (at / side) as f32) - (side - 1) as f32 / 2.0) * 1.04;
                let place = Vec3::new(x + across.x, height + layer as f32 + 0.5, z + across.y);
                add(
                    cube,
                    Vec3::ONE,
                    Quat::from_rotation_y((at as f32 * 7.3 + place.y).sin() * 0.03),
                    place,
                    wood,
                );
            }
        }
    }
    for (x, z, turn) in [(5.5, 6.0, 0.4), (7.0, 8.0, 1.0), (-2.5, 7.0, 0.9), (6.2, 10.5, 0.1)] {
        add(cube, Vec3::ONE, Quat::from_rotation_y(turn), Vec3::new(x, 0.5, z), wood);
    }
    let glossy = |rgb, metallic| Material { roughness: 0.25, metallic, ..paint(rgb, Pattern::Plain) };
    add(sphere, Vec3::splat(0.45), upright, Vec3::new(6.0, 5.6, 8.0), glossy(0xd8382c, 0.0));
    add(sphere, Vec3::splat(0.45), upright, Vec3::new(-2.0, 5.5, 6.0), glossy(0xd8382c, 0.0));
    add(sphere, Vec3::splat(0.7), upright, Vec3::new(2.0, 0.7, 8.0), glossy(0xe8e8e8, 1.0));
    add(capsule, Vec3::ONE, upright, Vec3::new(-0.5, 0.9, 8.5), glossy(0x2f7de0, 0.0));
    Ok(instances)
}

fn hud(canvas: &mut Canvas, size: [u32; 2]) {
    let middle = Vec2::new(size[0] as f32, size[1] as f32) / 2.0;
    canvas.clear();
    canvas.rect(Rect::new(24.0, 24.0, 190.0, 84.0), 14.0, Color::hex(0x10151f).with_alpha(0.85));
    canvas.text(
        "SCORE",
        Vec2::new(42.0, 34.0),
        &TextStyle { size: 14.0, color: Color::hex(0xffc857), ..TextStyle::default() },
    );
    canvas.text("128 / 377", Vec2::new(42.0, 54.0), &TextStyle { size: 34.0, ..TextStyle::default() });
    canvas.ring(middle, 13.0, 2.0, Color::WHITE);
    canvas.circle(middle, 2.0, Color::WHITE);
    let hint = TextStyle {
        align: Align::Center,
        shadow: Some(Color::BLACK.with_alpha(0.8)),
        ..TextStyle::default()
    };
    canvas.text("Click to throw · Cliquez pour démolir", Vec2::new(middle.x, middle.y * 2.0 - 50.0), &hint);
}

struct Viewer(Option<Shown>);

struct Shown {
    window: Arc<Window>,
    renderer: Renderer,
    instances: Vec<Instance>,
    canvas: Canvas,
    start: Instant,
}

impl ApplicationHandler for Viewer {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let attributes = Window::default_attributes()
            .with_title("Crates")
            .with_inner_size(PhysicalSize::<u32>::from(SIZE));
        let window = Arc::new(events.create_window(attributes).expect("a window"));
        let mut renderer =
            Renderer::for_window(window.clone(), window.inner_size().into(), Options::default())
                .unwrap_or_else(|error| panic!("{error}"));
        let instances = level(&mut renderer).expect("the level's meshes");
        self.0 = Some(Shown { window, renderer, instances, canvas: Canvas::new(), start: Instant::now() });
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(Shown { window, renderer, instances, canvas, start }) = &mut self.0 else { return };
        match event {
            WindowEvent::Resized(size) => renderer.resize(size.into()),
            WindowEvent::RedrawRequested => {
                hud(canvas, renderer.size());
                let camera = camera(start.elapsed().as_secs_f32() * 0.2);
                let frame = Frame { camera, instances, overlay: Some(canvas), ..Frame::default() };
                renderer.draw(&frame).unwrap_or_else(|error| panic!("{error}"));
                window.request_redraw();
            }
            WindowEvent::CloseRequested => {
                let validation = renderer.validation();
                self.0 = None;
                validation
                    .iter()
                    .flat_map(|log| log.take_messages())
                    .for_each(|message| eprintln!("{message}"));
                events.exit();
            }
            _ => {}
        }
    }
}
