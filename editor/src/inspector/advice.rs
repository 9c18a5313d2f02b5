//! What some components have after their fields: the next thing to do with them.

use imgui::Ui;
use wirework_ecs::{Entity, List};
use wirework_project::{Project, Scene};
use wirework_sim::{Lands, Scatter, Screen, Speaker, Terrain, Widget, WidgetKind};

use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::Icon;
use crate::widgets::{button, hint, labelled, tooltip};

pub(super) fn show_advice(
    ui: &Ui,
    project: &Project,
    scene: &Scene,
    entity: Entity,
    component: &str,
    requests: &mut Vec<Request>,
) {
    let world = scene.world();
    let words = match component {
        "Screen" if world.get::<Screen>(entity).is_some_and(|it| !it.open && it.action.is_empty()) => {
            "It starts closed. An Action opens it, or a button of another screen, or `open_screen` in a graph."
        }
        "Widget" if Screen::holding(world, entity).is_none() && !scene.is_prefab() => {
            "It is on no screen, so it is never shown. Drag it on to one in the Hierarchy."
        }
        "Widget"
            if world.get::<Widget>(entity).is_some_and(|it| it.kind == WidgetKind::Row)
                && world.children(entity).is_empty() =>
        {
            "What you add while it is selected goes into it, side by side."
        }
        "Speaker" if let Some(speaker) = world.get::<Speaker>(entity).filter(|it| !it.sound.is_empty()) => {
            if button(ui, "inspector/Speaker/edit", &labelled(Icon::AudioWaveform, "Open the sound")) {
                requests.push(Request::EditSound(Some(project.file_of_sound(&speaker.sound))));
            }
            return tooltip(ui, "Shows it in the sound maker", "");
        }
        "Terrain" if let Some(terrain) = world.get::<Terrain>(entity).filter(|it| !it.strokes.is_empty()) => {
            let label = labelled(Icon::Eraser, &format!("Clear all brush work ({})", terrain.strokes.len()));
            if button(ui, "inspector/Terrain/clear", &label) {
                requests.push(scene.set_strokes(entity, List::new(), "Clear the brush work of").into());
            }
            return;
        }
        "Terrain" => {
            "The brush in the viewport's bar sculpts and paints it. A level's floor shows through where it is lower, so delete that."
        }
        "Scatter" if let Some(missing) = shortfall(scene, entity) => {
            hint(
                ui,
                &format!(
                    "{missing} of them find no room. Lower the spacing or the clumping, or allow steeper ground."
                ),
            );
            return landmark(ui, "inspector/Scatter/advice");
        }
        _ => return,
    };
    hint(ui, words);
    landmark(ui, format_args!("inspector/{component}/advice"));
}

/// How many fewer a Scatter has placed than it asks for, if any.
fn shortfall(scene: &Scene, entity: Entity) -> Option<i32> {
    let lands = Lands::of(scene.world(), &scene.draft().names);
    Some(
        scene.world().get::<Scatter>(entity)?.count
            - lands.thicket(entity, &lands.plots())?.plants.len() as i32,
    )
    .filter(|&it| it > 0)
}
