//! What is drawn flat over the scene: icons, the selection's box, and words that say what the mouse would do.

use glam::Vec2;
use imgui::Ui;
use wirework_ecs::Entity;
use wirework_project::short_name;
use wirework_render_vk::Rect;
use wirework_sim::Camera;
use wirework_sim::Joint;

use super::gesture::{Gesture, Kind, Target};
use super::guides::TRIGGER;
use super::lens::{around, contains};
use super::sight::{ICON, Sight};
use super::things::Look;
use super::toolbar::Tools;
use super::{chrome, compass};
use crate::landmark::{self, landmark_at};
use crate::theme::{self, Icon, px};

/// A larger scene names only its selection, or writing the landmarks would be most of a frame.
const MOST_LANDMARKS: usize = 200;

pub(super) fn icons(ui: &Ui, sight: Sight<'_>, icons: &[(Entity, Vec2)], hovered: Option<Entity>) {
    let list = ui.get_window_draw_list();
    for (thing, at) in
        icons.iter().filter_map(|&(entity, at)| Some((sight.survey.things.get(entity)?, at.round())))
    {
        let (icon, color) = match (thing.look, thing.trigger) {
            (Look::Camera, _) => (Icon::Video, theme::TEXT),
            (Look::Unseen, Some(true)) => (Icon::SquareDashed, TRIGGER),
            (Look::Unseen, _) => (Icon::EyeOff, theme::TEXT),
            _ if sight.scene.world().get::<Joint>(thing.entity).is_some() => (Icon::Link, theme::TEXT),
            _ => (
                crate::hierarchy::looks_icon(sight.scene.world(), thing.entity).unwrap_or(Icon::Locate),
                theme::TEXT,
            ),
        };
        let is_selected = sight.survey.family.binary_search(&thing.entity).is_ok();
        let (color, glyph) = (if is_selected { theme::SELECTION } else { color }, icon.unicode().to_string());
        list.add_circle(at.to_array(), px(ICON), chrome::PLATE).filled(true).build();
        if is_selected || hovered == Some(thing.entity) {
            list.add_circle(at.to_array(), px(ICON), color).thickness(1.5 * theme::scale()).build();
        }
        list.add_text((at - Vec2::from(ui.calc_text_size(&glyph)) / 2.0).round().to_array(), color, glyph);
    }
}

/// Names the pixel at the middle of each entity that is in view.
pub(super) fn landmarks(sight: Sight<'_>) {
    if !landmark::recording() {
        return;
    }
    let (scene, survey) = (sight.scene, sight.survey);
    let all = if scene.entities().len() <= MOST_LANDMARKS {
        scene.entities().collect()
    } else {
        survey.selected.clone()
    };
    let things = all.into_iter().take(MOST_LANDMARKS).filter_map(|entity| survey.things.get(entity));
    for thing in things.filter(|thing| thing.look != Look::Nowhere) {
        let pixel = sight.lens.project(survey.things.seen_at(scene.world(), thing));
        if let Some(pixel) = pixel.filter(|&pixel| contains(sight.lens.area, pixel)) {
            landmark_at(around(pixel, 2.0), format_args!("viewport/entity/{}", scene.name(thing.entity)));
        }
    }
    for &entity in survey.selected.iter().take(MOST_LANDMARKS) {
        landmark_at(sight.lens.area, format_args!("viewport/selected/{}", scene.name(entity)));
    }
}

pub(super) fn marquee(ui: &Ui, rect: Rect) {
    let (list, min, max) = (ui.get_window_draw_list(), rect.min.to_array(), rect.max.to_array());
    list.add_rect(min, max, theme::faded(theme::ACCENT, 0.18)).filled(true).build();
    list.add_rect(min, max, theme::ACCENT).build();
}

pub(super) fn name_target(ui: &Ui, sight: Sight<'_>, target: Target) {
    match target {
        Target::Side(side) => drop(chrome::tag(ui, sight.lens.area, &compass::describe(side), "")),
        Target::Entity(entity) if sight.stands_out(entity) => {
            let (scene, name) = (sight.scene, sight.scene.name(entity));
            let followed =
                scene.world().get::<Camera>(entity).and_then(|camera| sight.survey.things.get(camera.follow));
            let detail = match (followed, scene.copy_of(entity)) {
                (Some(followed), _) => format!("follows {}", scene.name(followed.entity)),
                (None, Some((root, prefab))) if root == entity => format!("a copy of {}", short_name(prefab)),
                _ => String::new(),
            };
            landmark_at(
                chrome::tag(ui, sight.lens.area, name, &detail),
                format_args!("viewport/hover/{name}"),
            );
        }
        _ => {}
    }
}

/// `speed` is that of flight, in metres a second.
pub(super) fn hints(ui: &Ui, area: Rect, tools: &Tools, gesture: Option<&Gesture>, speed: f32) {
    match gesture.map(|gesture| &gesture.kind) {
        Some(Kind::Fly) => {
            let speed = format!("speed, {speed:.1} m/s");
            chrome::hints(
                ui,
                area,
                &[("WASD", "fly"), ("Q E", "down, up"), ("Shift", "faster"), ("Wheel", &speed)],
            );
        }
        Some(Kind::Transform(..)) => {
            chrome::hints(
                ui,
                area,
                &[("Ctrl", if tools.snaps() { "no snapping" } else { "snap" }), ("Esc", "cancel")],
            );
        }
        _ if tools.brushes.is_on => {
            let controls = [
                ("Drag", "brush"),
                ("Shift", "the opposite"),
                ("[ ]", "size"),
                ("Right-drag + WASD", "fly"),
                ("Middle-drag", "pan"),
                ("B", "done"),
            ];
            chrome::hints(ui, area, &controls);
        }
        _ => {
            let controls = [
                ("Drag", if tools.mode.is_some() { "orbit" } else { "pan" }),
                ("Middle-drag", "pan"),
                ("Right-drag + WASD", "fly"),
                ("Wheel", "zoom"),
                ("Shift-drag", "select many"),
                ("F", "frame"),
                ("Double-click", "go there"),
            ];
            chrome::hints(ui, area, &controls);
        }
    }
}
