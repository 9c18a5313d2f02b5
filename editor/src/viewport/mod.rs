//! The 3D view of a level or a prefab, in which its entities are selected and placed.

mod brush;
mod cameras;
pub(crate) mod chrome;
mod compass;
mod diagrams;
mod drops;
mod flat;
mod gesture;
mod gizmo;
mod grid;
mod guides;
mod lens;
mod menu;
mod notes;
mod onlooker;
mod orbit;
mod outlines;
mod sight;
mod steering;
mod things;
mod toolbar;

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Vec2, Vec3};
use imgui::{Key, MouseCursor, Ui};
use wirework_ecs::Entity;
use wirework_player::{Preview, Scenery};
use wirework_project::{Place, Scene, short_name};
use wirework_render_vk::{self as render, Camera, Canvas, Frame, Quality, Rect, Renderer};
use wirework_sim::{Effects, Particles, Terrain};

use self::drops::Landing;
use self::flat::Flat;
use self::gesture::{Gesture, Kind, Outcome, Target};
use self::gizmo::Snap;
use self::guides::Guides;
use self::lens::Lens;
use self::menu::Menu;
pub(crate) use self::onlooker::Onlooker;
use self::sight::{Sight, Survey};
use self::steering::Steering;
use self::toolbar::Tools;
use crate::keyboard::{self, Shortcut};
use crate::landmark::landmark_at;
use crate::paint;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{button, empty_state, labelled, tooltip};

/// The renderer outlives a game's viewport, and keeps the picture of a revision; so no two viewports share one.
static NEXT_REVISION: AtomicU64 = AtomicU64::new(0);

/// Particles go on by at most this many seconds between two pictures.
const LONGEST_STEP: f32 = 0.2;

#[derive(Default)]
pub(crate) struct Viewport {
    tools: Tools,
    steering: Steering,
    survey: Survey,
    guides: Guides,
    flat: Flat,
    gesture: Option<Gesture>,
    menu: Menu,
    /// Where the picture was when it was last shown.
    area: Option<Rect>,
    is_shown: bool,
    /// What to do about the selection once it is next shown.
    wish: Option<Wish>,
    scenery: Scenery,
    /// What the renderer was last given, and the revision that stands for that.
    drawn: Option<Drawn>,
    revision: Option<u64>,
    /// The seconds that its particles have run for, which they do while any is selected; and those of the last step.
    time: f64,
    elapsed: f32,
}

/// All that a picture depends on.
#[derive(PartialEq)]
struct Drawn {
    /// The survey's.
    changes: u64,
    /// That of a clip which an entity is shown at.
    moment: Option<(Entity, String, f32)>,
    time: f64,
    camera: Camera,
    quality: Quality,
}

#[derive(Clone, Copy, PartialEq)]
enum Wish {
    Frame,
    /// Frame it only if it is out of view.
    See,
}

impl Viewport {
    /// Comes first in each step, as `show` is called only while the panel can be seen.
    pub(crate) fn begin_step(&mut self, scene: Option<&mut Scene>) {
        if !std::mem::take(&mut self.is_shown) && self.gesture.take().is_some() {
            scene.into_iter().for_each(Scene::end_preview);
        }
    }

    /// Brings the selection into view: always if `closely`, and otherwise only if it is out of view.
    pub(crate) fn reveal(&mut self, closely: bool) {
        self.wish = Some(if closely { Wish::Frame } else { Wish::See });
    }

    /// A free place on the ground that the view looks at, to stand something new on.
    pub(crate) fn ground(&self, scene: &Scene) -> Vec3 {
        let area = self.area.filter(|_| self.survey.is_of(scene));
        area.map_or(self.steering.orbit.pivot.with_y(0.0), |area| {
            sight(scene, &self.survey, &self.steering, area).free_ground()
        })
    }

    /// `level` is where to go back to from a prefab, and `language` is the code of the one that screens are shown in.
    pub(crate) fn show(
        &mut self,
        ui: &Ui,
        scene: Option<&mut Scene>,
        selection: &[String],
        level: Option<&str>,
        language: &str,
        requests: &mut Vec<Request>,
    ) {
        let Some(scene) = scene.filter(|scene| scene.is_readable()) else { return show_nothing(ui) };
        let fill =
            if scene.is_prefab() { theme::mix(theme::PANEL, theme::ACCENT, 0.16) } else { theme::PANEL };
        let has_terrain =
            matches!(scene.find_all(selection)[..], [only] if scene.world().get::<Terrain>(only).is_some());
        let mut area = chrome::bar(ui, fill, || {
            if scene.is_prefab() {
                show_way_back(ui, level, requests);
            }
            if self.tools.show(ui, has_terrain) {
                self.wish = Some(Wish::Frame);
            }
            cameras::show_camera_tools(ui, scene, &self.survey, &mut self.steering, requests);
            self.flat.show_tools(ui, scene, selection, language, requests);
        });
        if let Some(rest) = area.filter(|_| self.tools.brushes.is_on) {
            ui.set_cursor_screen_pos(rest.min.to_array());
            area = chrome::bar(ui, fill, || self.tools.brushes.show(ui));
        }
        let Some(area) = area else { return };
        (self.area, self.is_shown, self.elapsed) = (Some(area), true, ui.io().delta_time);
        if !self.survey.is_of(scene) {
            self.gesture.iter_mut().for_each(Gesture::forget_entities);
        }
        self.survey.update(scene, selection);
        self.steering.update(ui, scene, &self.survey, (area.max.x - area.min.x) / (area.max.y - area.min.y));
        self.lay_out_flat(scene, area, language);

        chrome::picture(ui, area);
        let hovered = ui.is_item_hovered();
        let seen = sight(scene, &self.survey, &self.steering, area);
        self.guides.place_icons(seen);
        let landing = Landing::find(
            ui,
            seen,
            &self.guides.icons,
            self.tools.snap(ui).map_or(10.0 * Snap::FINE.metres, |snap| snap.metres),
        );
        landing.iter().for_each(|landing| landing.take_drop(ui, seen, requests));
        let target = self.take_mouse(ui, scene, area, hovered, requests);
        self.survey.update(scene, selection);
        self.take_keys(ui, scene, area, hovered, requests);
        self.lay_out_flat(scene, area, language);
        crate::internals::clipped(ui, area, || self.annotate(ui, scene, area, target, landing.as_ref()));
    }

    fn lay_out_flat(&mut self, scene: &Scene, area: Rect, language: &str) {
        self.flat.update(
            scene,
            &mut self.survey,
            Lens { camera: self.steering.orbit.camera(), area },
            language,
        );
    }

    /// Returns what the pointer is over, while it is doing nothing.
    fn take_mouse(
        &mut self,
        ui: &Ui,
        scene: &mut Scene,
        area: Rect,
        hovered: bool,
        requests: &mut Vec<Request>,
    ) -> Option<Target> {
        let (seen, io) = (sight(scene, &self.survey, &self.steering, area), ui.io());
        let Some(gesture) = &mut self.gesture else {
            let gizmo = self.tools.gizmo_mode().and_then(|mode| self.survey.gizmo(mode, self.tools.local));
            let target = hovered.then(|| Target::at(ui, seen, gizmo, &self.guides.icons))?;
            self.gesture = Gesture::begin(ui, seen, &self.tools, target);
            if io.mouse_wheel != 0.0 {
                self.steering.zoom(seen, io.mouse_pos.into(), io.mouse_wheel);
            }
            return Some(target);
        };
        match gesture.step(ui, seen, &self.tools, &mut self.steering) {
            Outcome::Nothing => {}
            Outcome::Preview(places) => {
                places.into_iter().for_each(|(entity, place)| scene.preview_transform(entity, place))
            }
            Outcome::Brushed(entity, strokes) => scene.preview_strokes(entity, &strokes),
            Outcome::Cancelled => scene.end_preview(),
            Outcome::Done(request) => {
                requests.extend(request);
                self.gesture = None;
                scene.end_preview();
            }
            Outcome::Menu => {
                self.menu.open(ui, seen, &self.guides.icons, requests);
                self.gesture = None;
            }
        }
        None
    }

    fn take_keys(&mut self, ui: &Ui, scene: &Scene, area: Rect, hovered: bool, requests: &mut Vec<Request>) {
        let seen = sight(scene, &self.survey, &self.steering, area);
        if hovered || keyboard::focused(ui) {
            self.tools.take_keys(ui, self.survey.selected_plot().is_some());
            self.wish = Shortcut::key(Key::F).pressed(ui).then_some(Wish::Frame).or(self.wish);
        }
        if keyboard::focused(ui) && Shortcut::key(Key::Escape).pressed(ui) {
            requests.push(Request::Select(Vec::new()));
        }
        if keyboard::focused(ui) {
            crate::hierarchy::reorder_by_keys(ui, scene, &self.survey.selected, requests);
        }
        if let Some(command) = keyboard::command(ui) {
            crate::hierarchy::carry_out(ui, command, scene, &self.survey.selected, requests);
        }
        if self.menu.show(ui, seen, requests) {
            self.wish = Some(Wish::Frame);
        }
        let is_out_of_view = || {
            let ball = self.survey.things.ball(scene.world(), &self.survey.family);
            ball.is_some_and(|(centre, radius)| !seen.lens.sees(centre, radius))
        };
        if self.wish.take().is_some_and(|wish| wish == Wish::Frame || is_out_of_view()) {
            self.steering.frame(seen, &self.survey.family);
        }
    }

    fn annotate(
        &mut self,
        ui: &Ui,
        scene: &Scene,
        area: Rect,
        target: Option<Target>,
        landing: Option<&Landing>,
    ) {
        let (seen, gesture) = (sight(scene, &self.survey, &self.steering, area), self.gesture.as_ref());
        let brushing = gesture.and_then(Gesture::brushing);
        let has_ring =
            (target.is_some() || brushing.is_some()) && self.tools.brushes.paint_ring(ui, seen, brushing);
        let target = target.filter(|it| !has_ring || matches!(it, Target::Side(_)));
        let (hovered, handle) = match target {
            Some(Target::Entity(entity)) => (Some(entity).filter(|&entity| seen.stands_out(entity)), None),
            Some(Target::Handle(_, handle)) => (None, Some(handle)),
            _ => (landing.and_then(Landing::entity), None),
        };
        self.guides.update(seen, &self.steering.orbit, &self.tools, hovered);
        notes::icons(ui, seen, &self.guides.icons, hovered);
        notes::landmarks(seen);
        self.flat.outline(ui, seen, hovered);
        let drag = gesture.and_then(Gesture::drag);
        let resting = || self.survey.gizmo(self.tools.gizmo_mode()?, self.tools.local);
        if let Some(shown) = drag.map(|drag| drag.shown()).or_else(resting) {
            gizmo::paint(ui, &shown, &seen.lens, handle, drag);
        }
        if !self.survey.is_covered {
            compass::paint(ui, &seen.lens, target.map(|_| Vec2::from(ui.io().mouse_pos)));
        }
        gesture.and_then(Gesture::marquee).into_iter().for_each(|rect| notes::marquee(ui, rect));
        match landing {
            Some(landing) => landing.paint(ui, seen),
            None if self.survey.is_covered => {}
            None => notes::hints(ui, area, &self.tools, gesture.filter(|it| it.moved), self.steering.speed),
        }
        if let Some(words) = drag.filter(|_| gesture.is_some_and(|it| it.moved)).map(|drag| drag.read_out()) {
            landmark_at(chrome::tag(ui, area, &words, ""), format_args!("viewport/read-out/{words}"));
        }
        target.into_iter().for_each(|target| notes::name_target(ui, seen, target));
        let would_pan = target.is_some() && (self.tools.mode.is_none() || ui.is_key_down(Key::Space));
        if would_pan || gesture.is_some_and(|gesture| matches!(gesture.kind, Kind::Pan(_))) {
            ui.set_mouse_cursor(Some(MouseCursor::ResizeAll));
        }
    }

    /// Lists the scene's instances, if they have changed.
    pub(crate) fn prepare(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        preview: Option<Preview<'_>>,
    ) -> render::Result<()> {
        // An edit after this step's `show` has left the survey behind, and another step will follow.
        if !self.is_shown || !self.survey.is_of(scene) {
            return Ok(());
        }
        self.flat.prepare(renderer, scene)?;
        let (world, orbit) = (scene.world(), &self.steering.orbit);
        let is_lively = |&entity: &Entity| world.get::<Particles>(entity).is_some_and(|it| it.on);
        if self.survey.family.iter().any(is_lively) {
            self.time += f64::from(self.elapsed.min(LONGEST_STEP));
            paint::again_in(1.0 / 30.0);
        }
        let now = Drawn {
            changes: self.survey.changes,
            moment: preview.map(|it| (it.entity, it.clip.to_owned(), it.time)),
            time: self.time,
            camera: orbit.camera(),
            quality: renderer.quality(),
        };
        if self.drawn.as_ref() == Some(&now) && renderer.is_settled() {
            return Ok(());
        }
        let is_focused = Effects::of(world).is_some_and(|it| it.1.depth_of_field);
        if is_focused
            || self
                .drawn
                .as_ref()
                .is_none_or(|it| (it.changes, &it.moment, it.time) != (now.changes, &now.moment, now.time))
        {
            let place = |entity| self.survey.things.get(entity).map(|thing| thing.place);
            self.scenery.gather(
                renderer,
                (world, &scene.draft().names),
                &place,
                preview,
                (self.time, orbit.distance),
            )?;
        }
        (self.drawn, self.revision) = (Some(now), Some(NEXT_REVISION.fetch_add(1, Ordering::Relaxed)));
        Ok(())
    }

    pub(crate) fn forget_renderer(&mut self) {
        (self.scenery, self.drawn) = (Scenery::default(), None);
        self.flat.forget_renderer();
    }

    /// Paints the screen, the menu or the HUD that is being previewed.
    pub(crate) fn paint(&self, canvas: &mut Canvas) {
        if self.is_shown {
            self.flat.paint(canvas);
        }
    }

    /// What the renderer is to draw at the viewport's mark, if it is in view.
    pub(crate) fn frame(&self) -> Option<Frame<'_>> {
        self.is_shown.then(|| Frame {
            revision: self.revision,
            lines: &self.guides.lines,
            viewport: self.area,
            ..self.scenery.frame(self.steering.orbit.camera())
        })
    }
}

fn sight<'a>(scene: &'a Scene, survey: &'a Survey, steering: &Steering, area: Rect) -> Sight<'a> {
    Sight {
        scene,
        survey,
        lens: Lens { camera: steering.orbit.camera(), area },
        distance: steering.orbit.distance,
    }
}

fn show_nothing(ui: &Ui) {
    let (corner, size) = (Vec2::from(ui.cursor_screen_pos()), Vec2::from(ui.content_region_avail()));
    ui.get_window_draw_list()
        .add_rect(corner.to_array(), (corner + size).to_array(), theme::PANEL)
        .filled(true)
        .build();
    ui.dummy([0.0, (size.y / 2.0 - px(80.0)).max(0.0)]);
    let words = "There is no level to show.\nAdd one in the Levels panel, or see in the Console why its file cannot be read.";
    empty_state(ui, Icon::Map, words);
}

fn show_way_back(ui: &Ui, level: Option<&str>, requests: &mut Vec<Request>) {
    let Some(level) = level else { return };
    if button(ui, "viewport/back", &labelled(Icon::ArrowLeft, &format!("Back to {}", short_name(level)))) {
        requests.push(Request::Reveal(Place::File(level.to_owned())));
    }
    tooltip(ui, "This is a prefab on its own. What you change here changes every copy of it", "");
    toolbar::divider(ui);
}
