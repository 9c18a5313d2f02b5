//! The clips of the selected entity's model: seeing them in the viewport, cutting them, marking them and borrowing more.

use imgui::Ui;
use wirework_ecs::{Text, Type, Value};
use wirework_player::Preview;
use wirework_project::{Project, Scene, short_name};
use wirework_sim::{Clip, ClipSettings, ModelSettings, Shown};

use super::Naming;
use super::model::offer;
use crate::landmark::landmark;
use crate::paint;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{
    button, icon_button, labelled, list_row_beside, picker, property, section, text_field, tooltip,
};

/// The clip that is being looked at.
#[derive(Default)]
pub(super) struct ClipPlayer {
    /// By name. With none, the entity stands as the level has it.
    clip: String,
    entity: String,
    time: f32,
    is_playing: bool,
}

/// A model's settings, as the rows change them.
struct Changes<'a> {
    project: &'a Project,
    model: &'a str,
    requests: &'a mut Vec<Request>,
}

impl Changes<'_> {
    fn make(&mut self, verb: &str, change: impl FnOnce(&mut ModelSettings)) {
        self.requests.push(self.project.change_model(self.model, verb, change).into());
    }

    /// The clip is given settings if it has none.
    fn on_clip(&mut self, verb: &str, name: &Text, change: impl FnOnce(&mut ClipSettings)) {
        self.make(verb, |settings| {
            let at = settings.clips.iter().position(|it| it.name.eq_ignore_ascii_case(name));
            let mut own = at.map(|at| settings.clips[at].clone()).unwrap_or_default();
            own.name = at.map_or_else(|| name.clone(), |_| own.name);
            change(&mut own);
            match at {
                Some(at) => settings.clips[at] = own,
                None => settings.clips.push(own),
            }
        });
    }
}

impl ClipPlayer {
    pub(super) fn follow(&mut self, selection: &[String]) {
        if selection != [self.entity.as_str()] {
            *self = ClipPlayer {
                entity: selection.first().cloned().unwrap_or_default(),
                ..ClipPlayer::default()
            };
        }
    }

    pub(super) fn preview(&self, scene: &Scene) -> Option<Preview<'_>> {
        Some(Preview {
            entity: scene.find(&self.entity).filter(|_| !self.clip.is_empty())?,
            clip: &self.clip,
            time: self.time,
        })
    }

    pub(super) fn show(
        &mut self,
        ui: &Ui,
        project: &Project,
        scene: &Scene,
        shown: &Shown<'_>,
        requests: &mut Vec<Request>,
    ) {
        let (rig, model) = (&shown.rig, &*shown.model.file);
        let Some(settings) = project
            .models()
            .settings(model)
            .filter(|_| !rig.clips().is_empty() || !rig.model().skins.is_empty())
        else {
            return;
        };
        ui.dummy([0.0, 0.0]);
        if !section(ui, "inspector/clips", Icon::Film, "Clips") {
            return self.clip.clear();
        }
        let mut changes = Changes { project, model, requests };
        property(
            ui,
            "Preview",
            "Plays a clip in the viewport, where it can be cut and marked. The game is not changed by looking.",
        );
        let names = || [String::new()].into_iter().chain(rig.names_of("clip")).collect();
        if let Some(clip) = picker(ui, "inspector/clips/preview", &self.clip, names) {
            (self.clip, self.time, self.is_playing) = (clip, 0.0, true);
        }
        if let Some(clip) = rig.clip(&self.clip) {
            self.timeline(ui, clip);
            let own = settings.clips.iter().find(|it| it.name.eq_ignore_ascii_case(&clip.name));
            own.into_iter().for_each(|own| self.cut(ui, shown, clip, own, scene, &mut changes));
            self.marks(ui, clip, own, &mut changes);
            ui.same_line();
            if button(ui, "inspector/clips/cut", &labelled(Icon::Scissors, "Cut a clip")) {
                let name = Text::from(
                    (2..)
                        .map(|it| format!("{}_{it}", clip.name))
                        .find(|it| rig.clip(it).is_none())
                        .unwrap_or_default(),
                );
                let from = Some(self.time).filter(|&it| !self.is_playing && it > 0.0 && it < clip.duration);
                changes
                    .on_clip("Cut a clip of", &name, |it| (it.of, it.from) = (Some(clip.name.clone()), from));
                (self.clip, self.time) = (name.to_string(), 0.0);
            }
            tooltip(ui, "Makes a new clip of a part of this one, from where it is paused", "");
        }
        for lender in &settings.clips_from {
            list_row_beside(
                ui,
                &format!("inspector/clips/from/{lender}"),
                (Icon::Rabbit, theme::DIM),
                short_name(lender),
                "lends its clips",
                false,
                1,
            );
            ui.same_line_with_spacing(0.0, 0.0);
            if icon_button(
                ui,
                &format!("inspector/clips/from/{lender}/remove"),
                Icon::X,
                "Stop borrowing its clips",
                "",
            ) {
                changes.make("Stop borrowing clips for", |it| it.clips_from.retain(|it| it != lender));
            }
        }
        let has_clips = |it: &Text| {
            project.models().get(it).is_some_and(|rig| rig.model().clips.iter().any(|it| !it.is_empty()))
        };
        let may_lend = |it: &&Text| ***it != *model && !settings.clips_from.contains(it) && has_clips(it);
        let lenders = || project.models().names().filter(may_lend).map(ToString::to_string).collect();
        let tip =
            "Gives it the clips of another file. Between two people, they are fitted to its own skeleton";
        if let Some(lender) =
            offer(ui, "inspector/clips/borrow", (Icon::Plus, "Clips from another model…"), tip, lenders)
        {
            changes.make("Borrow clips for", |it| it.clips_from.push(lender.into()));
        }
    }

    fn timeline(&mut self, ui: &Ui, clip: &Clip) {
        let (icon, tip) =
            if self.is_playing { (Icon::Pause, "Pause the clip") } else { (Icon::Play, "Play the clip") };
        self.is_playing ^= icon_button(ui, "inspector/clips/play", icon, tip, "");
        ui.same_line();
        ui.set_next_item_width(-f32::MIN_POSITIVE);
        let shown = format!("%.2f of {:.2} s", clip.duration);
        self.is_playing &=
            !ui.slider_config("##time", 0.0, clip.duration).display_format(shown).build(&mut self.time);
        landmark(ui, "inspector/clips/time");
        let ([left, _], [right, bottom]) = (ui.item_rect_min(), ui.item_rect_max());
        for (_, time) in &clip.marks {
            let x = left + px(6.0) + (right - left - px(12.0)) * time / clip.duration.max(1e-6);
            ui.get_window_draw_list()
                .add_circle([x, bottom - px(3.0)], px(2.5), theme::SELECTION)
                .filled(true)
                .build();
        }
        if self.is_playing && clip.duration > 0.0 {
            self.time = (self.time + ui.io().delta_time) % clip.duration;
            paint::again();
        }
    }

    /// The rows of a clip that is cut from another.
    fn cut(
        &mut self,
        ui: &Ui,
        shown: &Shown<'_>,
        clip: &Clip,
        own: &ClipSettings,
        scene: &Scene,
        changes: &mut Changes<'_>,
    ) {
        let Some(whole) = own.of.as_ref().and_then(|it| shown.rig.clip(it)) else { return };
        property(ui, "Name", "What graphs and the Animator call it.");
        ui.set_next_item_width(ui.calc_item_width() - ui.frame_height());
        match text_field(ui, "inspector/clips/name", &own.name, "Name").as_deref().map(str::trim) {
            Some(name) if name.is_empty() || shown.rig.clip(name).is_some_and(|it| it.name != clip.name) => {
                changes.requests.push(Request::Notice(
                    "A clip needs a name that no other clip of its model has.".to_owned(),
                ))
            }
            Some(name) => {
                changes.on_clip("Rename a clip of", &own.name, |it| it.name = name.into());
                name.clone_into(&mut self.clip);
            }
            None => {}
        }
        ui.same_line_with_spacing(0.0, 0.0);
        if icon_button(ui, "inspector/clips/remove", Icon::Trash2, "Remove this clip", "") {
            changes.make("Remove a clip of", |it| it.clips.retain(|it| it.name != own.name));
            self.clip = whole.name.to_string();
        }
        let (from, to) = (own.from.unwrap_or(0.0), own.to.unwrap_or(whole.duration));
        for (label, value) in [("From", from), ("To", to)] {
            property(
                ui,
                label,
                &format!("In seconds from the start of `{}`, which lasts {:.2}.", whole.name, whole.duration),
            );
            let name = format!("inspector/clips/{}", label.to_lowercase());
            if let Some(Value::Float(time)) =
                Naming::of(scene.draft(), None).finished(ui, &name, &Type::Float, &Value::Float(value))
            {
                changes.on_clip("Cut a clip of", &own.name, |it| match label {
                    "From" => it.from = Some(time.min(to - 0.01).max(0.0)),
                    _ => it.to = Some(time.min(whole.duration).max(from + 0.01)),
                });
            }
        }
    }

    fn marks(&self, ui: &Ui, clip: &Clip, own: Option<&ClipSettings>, changes: &mut Changes<'_>) {
        for (index, (mark, time)) in own.iter().flat_map(|it| &it.marks).enumerate() {
            property(
                ui,
                &format!("At {time:.2} s"),
                "The event `clip_mark` gives this name when the clip comes to that moment.",
            );
            ui.set_next_item_width(ui.calc_item_width() - ui.frame_height());
            if let Some(name) = text_field(ui, &format!("inspector/clips/mark/{index}"), mark, "Name")
                .filter(|it| !it.trim().is_empty())
            {
                changes.on_clip("Name a mark of", &clip.name, |it| it.marks[index].0 = name.trim().into());
            }
            ui.same_line_with_spacing(0.0, 0.0);
            if icon_button(
                ui,
                &format!("inspector/clips/mark/{index}/remove"),
                Icon::X,
                "Remove this mark",
                "",
            ) {
                changes.on_clip("Remove a mark of", &clip.name, |it| drop(it.marks.remove(index)));
            }
        }
        if button(ui, "inspector/clips/mark", &labelled(Icon::Flag, "Mark")) {
            changes.on_clip("Mark a clip of", &clip.name, |it| {
                it.marks.push(("mark".into(), self.time.min(clip.duration - 0.001).max(0.0)))
            });
        }
        tooltip(ui, "Marks this moment, so that graphs hear `clip_mark` when the clip comes to it", "");
    }
}
