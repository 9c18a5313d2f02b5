//! A game as a whole picture: its scenery under its HUD.

use wirework_assets::Image;
use wirework_render_vk::{self as render, Canvas, Frame, Options, Quality, Rect, Renderer};
use wirework_sim::Session;

use crate::diagnostics::Diagnostics;
use crate::{Between, Error, Flourishes, Showing};

/// Draws a game as it stands, with what its ticks have left to show, and with no window.
pub fn screenshot(
    session: &Session,
    flourishes: &Flourishes,
    size: [u32; 2],
    quality: Option<Quality>,
) -> Result<Image, Error> {
    let mut picture = Picture::new(Renderer::offscreen(size, Options { quality, ..Options::default() })?);
    let between = Between { place: &|entity| session.simulation().drawn(entity), share: 1.0, flourishes };
    picture.render(session, between, Renderer::capture)
}

pub(crate) struct Picture {
    pub renderer: Renderer,
    pub showing: Showing,
    canvas: Canvas,
    pub diagnostics: Diagnostics,
}

impl Picture {
    pub(crate) fn new(renderer: Renderer) -> Picture {
        Picture {
            renderer,
            showing: Showing::default(),
            canvas: Canvas::new(),
            diagnostics: Diagnostics::default(),
        }
    }

    /// All of the picture.
    pub(crate) fn area(&self) -> Rect {
        let [width, height] = self.renderer.size().map(|side| side.max(1) as f32);
        Rect::new(0.0, 0.0, width, height)
    }

    /// Describes the frame, and hands it to `output`.
    pub(crate) fn render<T>(
        &mut self,
        session: &Session,
        between: Between<'_>,
        output: impl FnOnce(&mut Renderer, &Frame<'_>) -> render::Result<T>,
    ) -> Result<T, Error> {
        let area = self.area();
        self.showing.prepare(&mut self.renderer, session, between, area, None)?;
        self.canvas.clear();
        self.showing.paint(&mut self.canvas);
        self.renderer.time_passes(self.diagnostics.is_shown);
        if self.diagnostics.is_shown {
            self.diagnostics.draw(
                &mut self.canvas,
                area,
                session.simulation(),
                session.viewpoint(),
                &self.renderer.statistics(),
            );
        }
        let frame = Frame { overlay: Some(&self.canvas), ..self.showing.frame().unwrap_or_default() };
        let result = output(&mut self.renderer, &frame)?;
        match self.renderer.validation().map(|validation| validation.take_messages()) {
            Some(messages) if !messages.is_empty() => Err(Error::Validation(messages)),
            _ => Ok(result),
        }
    }
}
