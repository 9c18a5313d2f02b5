//! A game as a whole picture: its scenery under its HUD.

use wirework_assets::Image;
use wirework_render_vk::{self as render, Canvas, Frame, Options, Quality, Rect, Renderer};
use wirework_sim::{Session, Viewpoint};

use crate::diagnostics::Diagnostics;
use crate::{Between, Error, Flourishes, Scenery, camera, draw_hud};

/// Draws a game as it stands, with what its ticks have left to show, and with no window.
pub fn screenshot(
    session: &Session,
    flourishes: &Flourishes,
    size: [u32; 2],
    quality: Option<Quality>,
) -> Result<Image, Error> {
    let mut picture = Picture::new(Renderer::offscreen(size, Options { quality, ..Options::default() })?);
    let between = Between { place: &|entity| session.simulation().drawn(entity), share: 1.0, flourishes };
    picture.render(session, session.viewpoint(), between, Renderer::capture)
}

pub(crate) struct Picture {
    pub renderer: Renderer,
    scenery: Scenery,
    hud: Canvas,
    pub diagnostics: Diagnostics,
    pub shows_physics: bool,
}

impl Picture {
    pub(crate) fn new(renderer: Renderer) -> Picture {
        Picture {
            renderer,
            scenery: Scenery::default(),
            hud: Canvas::new(),
            diagnostics: Diagnostics::default(),
            shows_physics: false,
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
        viewpoint: Viewpoint,
        between: Between<'_>,
        output: impl FnOnce(&mut Renderer, &Frame<'_>) -> render::Result<T>,
    ) -> Result<T, Error> {
        let area = self.area();
        let physics_from = self.shows_physics.then_some(viewpoint.position);
        self.scenery.gather_game(
            &mut self.renderer,
            session.simulation(),
            between,
            Some(viewpoint),
            physics_from,
        )?;
        self.hud.clear();
        draw_hud(&mut self.hud, session, viewpoint.crosshair, area);
        self.renderer.time_passes(self.diagnostics.is_shown);
        if self.diagnostics.is_shown {
            self.diagnostics.draw(
                &mut self.hud,
                area,
                session.simulation(),
                viewpoint,
                &self.renderer.statistics(),
            );
        }
        let frame = Frame { overlay: Some(&self.hud), ..self.scenery.frame(camera(viewpoint)) };
        let result = output(&mut self.renderer, &frame)?;
        match self.renderer.validation().map(|validation| validation.take_messages()) {
            Some(messages) if !messages.is_empty() => Err(Error::Validation(messages)),
            _ => Ok(result),
        }
    }
}
