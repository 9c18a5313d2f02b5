//! Does what the items of a page stand for.

use wirework_ecs::Entity;
use wirework_screens::Answer;

use super::sheet::{Deed, Sheet};
use super::shell::Menu;
use super::{Device, Field, Interface, Typing};
use crate::choice::{Choice, Named, Use};
use crate::cue::CueKind;
use crate::features::screens::{Widget, WidgetKind};
use crate::input::Command;
use crate::stage::Stage;

/// In how many steps keys move a slider that has none of its own.
const SLIDER_STEPS: f32 = 20.0;

impl Interface {
    pub(super) fn answer(&mut self, answer: Answer, sheet: &Sheet, player: u8, stage: &Stage) {
        let deed = match answer {
            Answer::Moved => return self.cues.push(CueKind::MenuSound { volume: 0.25, pitch: 1.5 }),
            Answer::Back => &sheet.back,
            Answer::Pressed(id) | Answer::Nudged(id, _) | Answer::Slid(id, _) => sheet.deed(Some(id)),
        };
        self.carry_out(deed, Some(answer), player, stage);
    }

    pub(super) fn carry_out(&mut self, deed: &Deed, answer: Option<Answer>, player: u8, stage: &Stage) {
        let (nudge, slid) = match answer {
            Some(Answer::Nudged(_, way)) => (way, None),
            Some(Answer::Slid(_, share)) => (0, Some(share)),
            _ => (1, None),
        };
        if slid.is_none() {
            self.cues.push(CueKind::MenuSound {
                volume: 0.6,
                pitch: if answer == Some(Answer::Back) { 0.8 } else { 1.0 },
            });
        }
        match *deed {
            Deed::Nothing => {}
            Deed::Choose(ref choice) => self.choose(player, choice.clone()),
            Deed::Leave(ref choice) => {
                self.menus.clear();
                self.choose(player, choice.clone());
            }
            Deed::Widget(entity) if let Some(widget) = stage.world.get::<Widget>(entity) => match widget.kind
            {
                WidgetKind::Slider => {
                    let span = widget.most - widget.least;
                    let step = if widget.step > 0.0 { widget.step } else { span / SLIDER_STEPS };
                    let value = slid
                        .map_or(widget.value + step * f32::from(nudge), |share| widget.least + share * span);
                    self.use_widget(entity, Use::Set(widget.fitted(value)), player, stage);
                }
                WidgetKind::Field if self.device(player) != Device::Desk => {
                    self.typing =
                        Some(Typing { field: Field::Widget(entity), has_capitals: widget.typed.is_empty() })
                }
                // A click only gives it the focus.
                WidgetKind::Field if self.is_clicking => {}
                _ => self.use_widget(entity, Use::Press, player, stage),
            },
            Deed::Widget(_) => {}
            Deed::Pick(entity, place) => self.use_widget(entity, Use::Pick(place), player, stage),
            Deed::Fill(nth) if self.device(player) != Device::Desk => {
                self.typing = Some(Typing { field: Field::Lobby(nth), has_capitals: false })
            }
            Deed::Fill(nth) if !self.is_clicking && (nth == 0 || !self.lobby.typed[0].is_empty()) => {
                self.lobby.run(super::lobby::Errand::Join, stage.game.about.seats)
            }
            Deed::Fill(_) => {}
            Deed::Run(errand) => self.lobby.run(errand, stage.game.about.seats),
            Deed::Open(Menu::Lobby) => self.open_lobby(stage),
            Deed::Open(menu) => self.open(menu),
            Deed::Back => _ = self.menus.pop(),
            Deed::Dismiss => self.ending = None,
            Deed::Quit => {
                self.commands.push(Command::Close);
                self.is_quitting = true;
            }
            Deed::Set(setting) => self.change(setting, nudge, slid, stage),
            Deed::Rebind(button) => self.rebinding = Some(button),
            Deed::ResetButtons { on_pad } => self.preferences.reset_buttons(on_pad),
            Deed::Type(letter) => {
                self.type_in(letter, player, stage);
                self.typing.iter_mut().for_each(|it| it.has_capitals = false);
            }
            Deed::Shift => self.typing.iter_mut().for_each(|it| it.has_capitals ^= true),
            Deed::Typed { enters } => {
                if let Some(Typing { field: Field::Widget(field), .. }) =
                    self.typing.take().filter(|_| enters)
                {
                    self.use_widget(field, Use::Press, player, stage);
                }
            }
        }
        self.laid = None;
    }

    pub(super) fn use_widget(&mut self, entity: Entity, how: Use, player: u8, stage: &Stage) {
        self.choose(player, Choice::Use(Named::of(&stage.world, entity), how));
    }
}
