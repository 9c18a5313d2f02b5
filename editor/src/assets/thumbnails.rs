//! Small pictures of models, which a thread of their own draws.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;

use imgui::Ui;
use wirework_assets::model::Pose;
use wirework_assets::{Color, Image};
use wirework_player::Studio;
use wirework_render_vk::{self as render, Canvas, Rect, Renderer, TextureId};
use wirework_sim::Rig;

use crate::paint::{self, Layer};

/// In pixels, which is enough for a dense display.
const SIDE: u32 = 128;

struct Thumbnail {
    model: String,
    /// What its picture is of, or is about to be.
    rig: Weak<Rig>,
    texture: Option<TextureId>,
    rect: Rect,
}

struct Painter {
    orders: Sender<Arc<Rig>>,
    pictures: Receiver<Option<Image>>,
    thread: JoinHandle<()>,
}

#[derive(Default)]
pub(crate) struct Thumbnails {
    all: Vec<Thumbnail>,
    /// The one to draw next: the first that was shown out of date.
    wanted: Option<(usize, Arc<Rig>)>,
    /// The one that is being drawn.
    ordered: Option<usize>,
    painter: Option<Painter>,
}

impl Thumbnails {
    /// Shows a model's picture, once there is one.
    pub(super) fn show(&mut self, ui: &Ui, model: &str, rig: &Arc<Rig>, rect: Rect) {
        let index = self.all.iter().position(|it| it.model == model).unwrap_or_else(|| {
            self.all.push(Thumbnail { model: model.to_owned(), rig: Weak::new(), texture: None, rect });
            self.all.len() - 1
        });
        self.all[index].rect = rect;
        if self.all[index].rig.as_ptr() != Arc::as_ptr(rig) {
            self.wanted.get_or_insert((index, rig.clone()));
        }
        if self.wanted.is_some() || self.ordered.is_some() {
            paint::again_in(0.05);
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
        if let Some((index, rig)) = self.wanted.take().filter(|_| self.ordered.is_none()) {
            self.all[index].rig = Arc::downgrade(&rig);
            self.ordered =
                self.painter.get_or_insert_with(Painter::start).orders.send(rig).ok().map(|()| index);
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
        let ((orders, ordered), (drawn, pictures)) = (channel::<Arc<Rig>>(), channel());
        let thread = std::thread::spawn(move || {
            // With no picture a tile keeps its icon, and the viewport reports whatever ails the renderer.
            let (mut studio, mut pose) = (Studio::new([SIDE; 2]).ok(), Pose::default());
            for rig in ordered {
                rig.pose(rig.clip("idle"), 0.0, &mut pose);
                _ = drawn.send(studio.as_mut().and_then(|it| it.draw(&rig, &pose).ok()));
            }
        });
        Painter { orders, pictures, thread }
    }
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
