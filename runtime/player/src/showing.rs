//! A game in one part of a window: each player's view of its world, and the HUD over them.

use wirework_ecs::Vec3;
use wirework_render_vk::{self as render, Camera, Canvas, Color, Frame, Rect, Renderer, TextureId};
use wirework_sim::{Area, DebugLine, Session, Simulation, View};

use crate::hud::{Hud, area, rect};
use crate::{Between, Scenery, camera};

/// Each view has scenery of its own, as what is hidden or see-through differs between them.
#[derive(Default)]
struct Pane {
    scenery: Scenery,
    picture: Option<TextureId>,
}

/// What shows a session. It adds meshes and textures to a renderer as they are needed, so use it with only one.
#[derive(Default)]
pub struct Showing {
    scenery: Scenery,
    /// Those of the views after the first, which are drawn aside.
    panes: Vec<Pane>,
    views: Vec<View>,
    window: Area,
    onlooker: Option<Camera>,
    hud: Hud,
    /// What is drawn over the game as lines.
    pub diagrams: Diagrams,
}

/// What can be drawn over a game as lines.
#[derive(Clone, Copy, Default)]
pub struct Diagrams {
    /// Bodies, contacts and joints.
    pub physics: bool,
    /// Where walkers can go and are going, and what watchers see.
    pub enemies: bool,
}

impl Diagrams {
    fn lines(self, simulation: &Simulation, eye: Vec3) -> Vec<DebugLine> {
        let physics = self.physics.then(|| simulation.physics_lines(eye));
        physics.into_iter().chain(self.enemies.then(|| simulation.enemy_lines(eye))).flatten().collect()
    }
}

impl Showing {
    /// Catches up with a game that is to be shown in part of the picture. An `onlooker` sees it in place of its players.
    pub fn prepare(
        &mut self,
        renderer: &mut Renderer,
        session: &Session,
        between: Between<'_>,
        window: Rect,
        onlooker: Option<Camera>,
    ) -> render::Result<()> {
        let simulation = session.simulation();
        (self.window, self.onlooker) = (area(window), onlooker);
        self.views = session.views(self.window, between.share, between.place);
        let first = self.views[0].player;
        self.views.retain(|view| {
            view.player == first || onlooker.is_none() && view.area.size().min_element() >= 1.0
        });
        self.panes.resize_with(self.panes.len().max(self.views.len() - 1), Pane::default);
        for (pane, &View { area, viewpoint, .. }) in self.panes.iter_mut().zip(&self.views[1..]) {
            pane.scenery.gather_game(
                renderer,
                simulation,
                between,
                Some(viewpoint),
                &self.diagrams.lines(simulation, viewpoint.position),
            )?;
            pane.picture = Some(renderer.draw_aside(
                &pane.scenery.frame(camera(viewpoint)),
                area.size().as_uvec2().into(),
                pane.picture,
            )?);
        }
        let own = self.views[0].viewpoint;
        let diagrams = self.diagrams.lines(simulation, onlooker.map_or(own.position, |it| it.position));
        self.scenery.gather_game(
            renderer,
            simulation,
            between,
            onlooker.is_none().then_some(own),
            &diagrams,
        )?;
        let views = if onlooker.is_none() { &self.views[..] } else { &[] };
        self.hud.prepare(renderer, simulation.game().names().looks(), |typesetter| {
            session.overlay(typesetter, self.window, views, between.place)
        })
    }

    /// Adds to a canvas all that is not in the [`frame`](Showing::frame).
    pub fn paint(&self, canvas: &mut Canvas) {
        for (pane, view) in self.panes.iter().zip(self.views.iter().skip(1)) {
            pane.picture.into_iter().for_each(|picture| canvas.image(rect(view.area), picture, Color::WHITE));
        }
        for view in self.views.iter().filter(|_| self.views.len() > 1) {
            canvas.rect_outline(rect(view.area), 0.0, 1.5, Color::BLACK);
        }
        self.hud.paint(canvas);
        canvas.set_clip(None);
    }

    /// The first view, once it has been prepared.
    pub fn frame(&self) -> Option<Frame<'_>> {
        let View { area, viewpoint, .. } = *self.views.first()?;
        let (area, camera) =
            self.onlooker.map_or((area, camera(viewpoint)), |onlooker| (self.window, onlooker));
        Some(Frame { viewport: Some(rect(area)), ..self.scenery.frame(camera) })
    }
}
