//! A game as a whole picture: its scenery under its HUD.

use wirework_assets::Image;
use wirework_ecs::{Entity, Transform};
use wirework_render_vk::{self as render, Canvas, Frame, Options, Rect, Renderer};
use wirework_sim::{Session, Viewpoint};

use crate::diagnostics::Diagnostics;
use crate::{Error, Scenery, camera, draw_hud};

/// Draws a game as it stands, with no window.
pub fn screenshot(session: &Session, size: [u32; 2]) -> Result<Image, Error> {
    let mut picture = Picture::new(Renderer::offscreen(size, Options::default())?);
    picture.render(
        session,
        session.viewpoint(),
        (|entity| session.simulation().drawn(entity), 1.0),
        Renderer::capture,
    )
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

    /// Describes the frame, with each entity's place and the share of the last tick that is shown, and hands it to `output`.
    pub(crate) fn render<T>(
        &mut self,
        session: &Session,
        viewpoint: Viewpoint,
        between: (impl Fn(Entity) -> Option<Transform>, f32),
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
