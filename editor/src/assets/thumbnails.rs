//! Small pictures of models, materials, skies and images, which a thread of their own draws.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use glam::{Vec2, Vec3};
use imgui::Ui;
use wirework_assets::model::{Picture, Pose, SharedPicture};
use wirework_assets::{Color, Image};
use wirework_player::Studio;
use wirework_render_vk::{self as render, Canvas, Rect, Renderer, TextureId};
use wirework_sim::{Material, Names, Rig, Sky};

use crate::paint::{self, Layer};
use crate::theme;

/// In pixels, which is enough for a dense display.
const SIDE: u32 = 128;

/// What a thumbnail shows.
#[derive(Clone)]
pub(crate) enum Subject {
    Model(Arc<Rig>),
    Picture(SharedPicture),
    Material(Box<Material>),
    Sky(Box<Sky>),
}

/// A subject, and which picture each name in it stood for.
struct Likeness(Subject, Vec<Option<(usize, usize)>>);

impl Likeness {
    fn of(subject: Subject, names: &Names) -> Likeness {
        let pictures = match &subject {
            Subject::Material(it) => it.pictures().to_vec(),
            Subject::Sky(it) => vec![&it.picture],
            Subject::Model(_) | Subject::Picture(_) => Vec::new(),
        };
        let keys = pictures.iter().map(|name| names.looks().picture(name).map(|it| it.key())).collect();
        Likeness(subject, keys)
    }

    fn is(&self, other: &Likeness) -> bool {
        self.1 == other.1
            && match (&self.0, &other.0) {
                (Subject::Model(one), Subject::Model(other)) => Arc::ptr_eq(one, other),
                (Subject::Picture(one), Subject::Picture(other)) => one.key() == other.key(),
                (Subject::Material(one), Subject::Material(other)) => one == other,
                (Subject::Sky(one), Subject::Sky(other)) => one == other,
                _ => false,
            }
    }
}

struct Thumbnail {
    name: String,
    /// What its picture is of, or is about to be.
    likeness: Option<Likeness>,
    texture: Option<TextureId>,
    rect: Rect,
}

struct Painter {
    orders: Sender<(Subject, Names)>,
    pictures: Receiver<Option<Image>>,
    thread: JoinHandle<()>,
}

#[derive(Default)]
pub(crate) struct Thumbnails {
    all: Vec<Thumbnail>,
    /// The one to draw next: the first that was shown out of date.
    wanted: Option<(usize, Likeness, Names)>,
    /// The one that is being drawn.
    ordered: Option<usize>,
    painter: Option<Painter>,
}

impl Thumbnails {
    /// Shows a picture, once there is one. Until then, it shows the last of this `name`, which one place alone may use.
    pub(crate) fn show(&mut self, ui: &Ui, name: &str, subject: Subject, names: &Names, rect: Rect) {
        let index = self.all.iter().position(|it| it.name == name).unwrap_or_else(|| {
            self.all.push(Thumbnail { name: name.to_owned(), likeness: None, texture: None, rect });
            self.all.len() - 1
        });
        let likeness = Likeness::of(subject, names);
        self.all[index].rect = rect;
        if self.wanted.is_none() && !self.all[index].likeness.as_ref().is_some_and(|it| it.is(&likeness)) {
            self.wanted = Some((index, likeness, names.clone()));
        }
        if self.wanted.is_some() || self.ordered.is_some() {
            paint::again_in(0.05);
        }
        if self.all[index].texture.is_none() {
            let (min, max) = (rect.min.to_array(), rect.max.to_array());
            ui.get_window_draw_list().add_rect(min, max, theme::faded(theme::APP, 0.6)).filled(true).build();
        }
        paint::mark(ui, Layer::Thumbnail(index), rect);
    }

    pub(crate) fn prepare(&mut self, renderer: &mut Renderer) -> render::Result<()> {
        if let Some((picture, index)) =
            self.painter.as_ref().and_then(|it| it.pictures.try_recv().ok()).zip(self.ordered)
        {
            let new = picture.map(|it| renderer.add_texture(&it)).transpose()?;
            std::mem::replace(&mut self.all[index].texture, new)
                .into_iter()
                .try_for_each(|old| renderer.remove_texture(old))?;
            self.ordered = None;
        }
        if let Some((index, likeness, names)) = self.wanted.take().filter(|_| self.ordered.is_none()) {
            let order = (self.all[index].likeness.insert(likeness).0.clone(), names);
            self.ordered =
                self.painter.get_or_insert_with(Painter::start).orders.send(order).ok().map(|()| index);
        }
        Ok(())
    }

    pub(crate) fn paint(&self, index: usize, canvas: &mut Canvas) {
        if let Some(&Thumbnail { texture: Some(texture), rect, .. }) = self.all.get(index) {
            canvas.image(rect, texture, Color::WHITE);
        }
    }
}

impl Painter {
    fn start() -> Painter {
        let ((orders, ordered), (drawn, pictures)) = (channel::<(Subject, Names)>(), channel());
        let thread = std::thread::spawn(move || {
            // With no picture a tile keeps its icon, and the viewport reports whatever ails the renderer.
            let mut studio = Studio::new([SIDE; 2]).ok();
            for (subject, names) in ordered {
                _ = drawn.send(studio.as_mut().and_then(|studio| draw(studio, &subject, &names)));
            }
        });
        Painter { orders, pictures, thread }
    }
}

fn draw(studio: &mut Studio, subject: &Subject, names: &Names) -> Option<Image> {
    match subject {
        Subject::Model(rig) => {
            let mut pose = Pose::default();
            rig.pose(rig.clip("idle"), 0.0, &mut pose);
            studio.draw(rig, &pose).ok()
        }
        Subject::Picture(picture) => shrunk(picture),
        Subject::Material(material) => studio.draw_material(material, names.looks()).ok(),
        Subject::Sky(sky) => studio.draw_sky(sky, names.looks()).ok(),
    }
}

/// The square in a picture's middle.
fn shrunk(picture: &Picture) -> Option<Image> {
    let size = Vec2::from(picture.size.map(|side| side as f32));
    let pixel = |index: u32| {
        let sample = |sample: u32| {
            let within =
                Vec2::new((index % SIDE * 3 + sample % 3) as f32, (index / SIDE * 3 + sample / 3) as f32)
                    / (3 * SIDE) as f32;
            let at = (size / 2.0 + (within - 0.5) * size.min_element()).as_uvec2();
            picture.light_at(at.x, at.y)
        };
        let light = (0..9).map(sample).sum::<Vec3>() / 9.0;
        Color::linear(light.x, light.y, light.z).to_srgb8()
    };
    Image::new([SIDE; 2], (0..SIDE * SIDE).flat_map(pixel).collect()).ok()
}

/// A graphics driver may not be at work when its process ends.
impl Drop for Thumbnails {
    fn drop(&mut self) {
        if let Some(Painter { orders, thread, .. }) = self.painter.take() {
            drop(orders);
            _ = thread.join();
        }
    }
}
