//! The screen, the menu or the HUD that the selection is part of, drawn over the scene as a player would see it.

use glam::Vec2;
use imgui::Ui;
use wirework_assets::Typesetter;
use wirework_ecs::{Entity, World};
use wirework_player::{Hud, area};
use wirework_project::Scene;
use wirework_render_vk::{self as render, Canvas, Rect, Renderer};
use wirework_sim::{Label, Mark, Menus, Overlay, Preview, Previewed, Screen, Theme, Viewpoint, Widget};

use super::lens::Lens;
use super::sight::{Sight, Survey};
use super::{chrome, toolbar};
use crate::landmark::{self, landmark_at};
use crate::languages::language_picker;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{icon_toggle, picker, tooltip};

/// What a level's Menus and its Theme can be seen in.
const PAGES: [&str; 3] = ["Title screen", "Pause menu", "HUD"];

/// What the selection asks to be shown.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Hud,
    /// A screen, or a widget that is on one.
    Screen(Entity),
    /// One of the `PAGES`.
    Menus,
}

impl Subject {
    fn of(world: &World, entity: Entity) -> Option<Subject> {
        let is_on_screen = world.get::<Screen>(entity).is_some() || world.get::<Widget>(entity).is_some();
        let has_menus = world.get::<Menus>(entity).is_some() || world.get::<Theme>(entity).is_some();
        let screen = Screen::holding(world, entity).filter(|_| is_on_screen).map(|_| Subject::Screen(entity));
        screen.or(has_menus.then_some(Subject::Menus)).or(world.get::<Label>(entity).map(|_| Subject::Hud))
    }
}

/// All that the layout depends on.
#[derive(PartialEq)]
struct Key {
    lens: Lens,
    survey: u64,
    language: String,
    page: usize,
}

#[derive(Default)]
pub(super) struct Flat {
    is_hidden: bool,
    /// Its place among the `PAGES`.
    page: usize,
    laid: Option<(Key, Overlay)>,
    /// These are made when they are first needed.
    typesetter: Option<Typesetter>,
    hud: Option<Hud>,
}

impl Flat {
    /// Its part of the bar, while the selection has anything to show.
    pub(super) fn show_tools(
        &mut self,
        ui: &Ui,
        scene: &Scene,
        selection: &[String],
        language: &str,
        requests: &mut Vec<Request>,
    ) {
        let last = selection.last().and_then(|name| scene.find(name));
        let Some(subject) = last.and_then(|last| Subject::of(scene.world(), last)) else { return };
        toolbar::divider(ui);
        let tip = "Show the selected screen, menu or label as a player sees it";
        self.is_hidden ^= icon_toggle(ui, "viewport/preview", Icon::AppWindow, !self.is_hidden, tip, "");
        let _greyed = ui.begin_disabled(self.is_hidden);
        if subject == Subject::Menus {
            ui.same_line();
            ui.set_next_item_width(px(118.0));
            let picked = picker(ui, "viewport/page", PAGES[self.page], || PAGES.map(String::from).into());
            tooltip(ui, "What to see it in", "");
            self.page = PAGES.iter().position(|page| Some(*page) == picked.as_deref()).unwrap_or(self.page);
        }
        let languages = scene.draft().names.languages();
        if languages.len() > 1 {
            ui.same_line();
            ui.set_next_item_width((ui.content_region_avail()[0] - px(6.0)).clamp(px(40.0), px(140.0)));
            requests
                .extend(language_picker(ui, "viewport/language", languages, language).map(Request::ShowIn));
            tooltip(ui, "The language that previews and plays are in", "");
        }
    }

    /// Lays it out if anything has changed, and tells the survey where its entities are.
    pub(super) fn update(&mut self, scene: &Scene, survey: &mut Survey, lens: Lens, language: &str) {
        let (world, draft) = (scene.world(), scene.draft());
        let subject =
            survey.selected.last().and_then(|&last| Subject::of(world, last)).filter(|_| !self.is_hidden);
        let Some(subject) = subject else {
            (self.laid, survey.flat, survey.is_covered) = (None, Vec::new(), false);
            return;
        };
        let key = Key { lens, survey: survey.version, language: language.to_owned(), page: self.page };
        if self.laid.as_ref().is_some_and(|laid| laid.0 == key) {
            return;
        }
        let page = match subject {
            Subject::Hud => Previewed::Hud,
            Subject::Screen(entity) => Previewed::Screen(entity),
            Subject::Menus => [
                Previewed::Title(draft.name.as_deref().unwrap_or_default()),
                Previewed::Pause,
                Previewed::Hud,
            ][self.page],
        };
        let (camera, area) = (lens.camera, area(lens.area));
        let viewpoint = Viewpoint::free(camera.position, camera.rotation, camera.vertical_fov.to_degrees());
        let sight = wirework_sim::Sight { area, viewpoint, place: &|entity| world.world_transform(entity) };
        let overlay = Preview { world, names: &draft.names, language, page }.draw(
            self.typesetter.get_or_insert_default(),
            area,
            Some(sight),
        );
        // A widget comes after its screen, beyond whose edge it is scrolled out of sight.
        let mut frame = lens.area;
        let in_sight = |&(entity, area): &(Entity, wirework_sim::Area)| {
            if world.get::<Screen>(entity).is_some() {
                frame = Rect { min: area.min, max: area.max };
            }
            let rect = Rect { min: area.min.max(frame.min), max: area.max.min(frame.max) };
            rect.min.cmple(rect.max).all().then_some((entity, rect))
        };
        survey.flat = overlay.entities.iter().filter_map(in_sight).collect();
        survey.is_covered = page != Previewed::Hud || survey.movable.is_empty();
        self.laid = Some((key, overlay));
    }

    /// Outlines what is selected and what is `hovered`. Its landmarks are `viewport/flat/ENTITY` and `viewport/text/WORDS`.
    pub(super) fn outline(
        &self,
        ui: &Ui,
        Sight { scene, survey, lens, .. }: Sight<'_>,
        hovered: Option<Entity>,
    ) {
        let Some((_, overlay)) = &self.laid else { return };
        let rect_of = |entity: Entity| survey.flat.iter().find(|it| it.0 == entity).map(|it| it.1);
        // Orange would be taken for the ring round the widget that has the player's focus.
        let selected = survey.selected.iter().map(|&entity| (entity, theme::ACCENT, 2.0));
        for (entity, color, width) in hovered.map(|it| (it, theme::TEXT, 1.0)).into_iter().chain(selected) {
            let Some(Rect { min, max }) = rect_of(entity) else { continue };
            let (list, [min, max]) =
                (ui.get_window_draw_list(), [min - px(3.0), max + px(3.0)].map(|it| it.round().to_array()));
            for (color, width) in [(theme::APP, width + 2.0), (color, width)] {
                list.add_rect(min, max, color).thickness(px(width)).rounding(px(4.0)).build();
            }
        }
        let is_unseen = |&&last: &&Entity| {
            Subject::of(scene.world(), last) != Some(Subject::Menus) && rect_of(last).is_none()
        };
        if let Some(&last) = survey.selected.last().filter(|_| survey.is_covered).filter(is_unseen) {
            chrome::hints(ui, lens.area, &[(scene.name(last), "is hidden, or has nothing to show")]);
            landmark_at(lens.area, "viewport/unseen");
        }
        if landmark::recording() {
            for &(entity, rect) in survey.flat.iter().rev() {
                landmark_at(rect, format_args!("viewport/flat/{}", scene.name(entity)));
            }
            for mark in &overlay.marks {
                if let Mark::Text { text, at, .. } = mark {
                    landmark_at(
                        Rect { min: *at, max: *at + Vec2::ONE },
                        format_args!("viewport/text/{text}"),
                    );
                }
            }
        }
    }

    pub(super) fn prepare(&mut self, renderer: &mut Renderer, scene: &Scene) -> render::Result<()> {
        let Some((_, overlay)) = &self.laid else { return Ok(()) };
        let mut copy = Overlay::default();
        (copy.marks, copy.font) = (overlay.marks.clone(), overlay.font.clone());
        self.hud.get_or_insert_default().prepare(renderer, scene.draft().names.looks(), |_| copy)
    }

    pub(super) fn forget_renderer(&mut self) {
        self.hud = None;
    }

    pub(super) fn paint(&self, canvas: &mut Canvas) {
        self.hud.iter().filter(|_| self.laid.is_some()).for_each(|hud| hud.paint(canvas));
    }
}
