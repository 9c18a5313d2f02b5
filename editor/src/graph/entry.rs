//! The popup in which a value, a formula, a name or a comment is typed, picked or pressed.

use glam::Vec2;
use imgui::Ui;
use wirework_canvas::{Command, Completion, Frame, Port, Refusal, Selection, Sheet, Slot, type_color};
use wirework_ecs::{Color, Type};
use wirework_graph::model::{Kind, NodeId};
use wirework_graph::{PinType, is_name};

use super::line::{Line, Row, popup, rows};
use super::tab::{Tab, Wish};
use crate::keyboard;
use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::{self, Font, Icon, px};
use crate::widgets::{button, labelled, marked};

const ROWS: usize = 7;

/// What is being asked for.
#[derive(Clone)]
pub(super) enum Ask {
    Fill(Slot),
    Retype(NodeId),
    Name(NodeId),
    Comment(NodeId),
    /// The graph's description.
    About,
    /// A frame's.
    Title(usize),
    /// The name of a new action, which goes here.
    Action(Vec2),
    /// The name of a new state, or of a new function, which goes here and is wired to this.
    State(Vec2, Option<Port>),
    Head(Vec2, Option<Port>),
    /// The name of the function that these cards become.
    Function(Selection),
}

pub(super) struct Entry {
    ask: Ask,
    wanted: Option<PinType>,
    line: Line,
    completion: Completion,
    lit: Option<usize>,
    /// Whether the next key that is pressed is the answer.
    listens: bool,
    opened: bool,
}

impl Entry {
    pub(super) fn new(sheet: &Sheet, ask: Ask) -> Entry {
        let (text, wanted, completion) = match &ask {
            Ask::Fill(slot) => (sheet.typed(slot), sheet.wanted(slot), sheet.complete_input(slot, "")),
            Ask::Retype(id) => (sheet.retypable(*id).unwrap_or_default(), None, Completion::default()),
            Ask::Name(id) => {
                (sheet.graph()[*id].name.clone().unwrap_or_default(), None, Completion::default())
            }
            Ask::Comment(id) => (sheet.comment(*id).replace('\n', " "), None, Completion::default()),
            Ask::Title(index) => (sheet.frames()[*index].title.clone(), None, Completion::default()),
            Ask::About => (sheet.about().replace('\n', " "), None, Completion::default()),
            Ask::Action(_) | Ask::State(..) | Ask::Head(..) | Ask::Function(_) => Default::default(),
        };
        let listens = matches!(&wanted, Some(PinType::Is(Type::Enum(choices))) if *choices.name == *"Key");
        let lit = completion.suggestions.iter().position(|found| found.text == text);
        Entry { ask, wanted, line: Line::new(text), completion, lit, listens, opened: false }
    }

    fn corner(&self, sheet: &Sheet) -> Option<Vec2> {
        match &self.ask {
            Ask::Fill(slot) => sheet
                .field(slot)
                .map(|(rect, _)| rect.min)
                .or_else(|| Some(sheet.cards().get(&sheet.card_of(slot.0)?)?.rect.min))
                .or_else(|| {
                    sheet
                        .arrow_labels()
                        .find(|&(go, _)| sheet.guard(go).as_ref() == Some(slot))
                        .map(|(_, label)| label.min)
                }),
            Ask::Retype(id) | Ask::Name(id) | Ask::Comment(id) => Some(sheet.cards().get(id)?.rect.min),
            Ask::Title(index) => Some(sheet.frames().get(*index)?.rect.min + 8.0),
            Ask::About => Some(sheet.bounds().min),
            Ask::Action(at) | Ask::State(at, _) | Ask::Head(at, _) => Some(*at),
            Ask::Function(selection) => Some(sheet.bounds_of(selection)?.min),
        }
    }

    /// Returns whether it is still open. A click elsewhere keeps what was typed, as it does in any field.
    pub(super) fn show(&mut self, ui: &Ui, tab: &Tab, wishes: &mut Vec<Wish>) -> bool {
        let Some((sheet, corner)) =
            tab.document.sheet.as_ref().and_then(|sheet| Some((sheet, self.corner(sheet)?)))
        else {
            return false;
        };
        let is_color = self.wanted == Some(PinType::Is(Type::Color));
        let rows = if self.listens { 0 } else { self.completion.suggestions.len().min(ROWS) };
        let height = ui.frame_height() * (rows + 3) as f32 + if is_color { px(190.0) } else { 0.0 };
        let width = (ui.calc_text_size(&self.line.text)[0] + px(60.0)).clamp(px(280.0), px(760.0));
        let at =
            tab.on_screen(corner).clamp(tab.view.min + px(16.0), tab.view.max.max(tab.view.min + px(16.0)))
                - Vec2::new(px(10.0), px(11.0));
        let Some(_popup) = popup(ui, "entry", &mut self.opened, at, [width, height]) else {
            wishes.extend(self.line.is_touched.then(|| {
                self.answer(sheet).map_or_else(|refusal| Wish::Request(Request::Notice(refusal.0)), Wish::Run)
            }));
            return false;
        };
        let (is_done, is_cancelled) =
            if self.listens { (self.listen(ui), false) } else { self.typing(ui, sheet, is_color) };
        if let Some(command) = self.other_device(ui, sheet) {
            ui.close_current_popup();
            wishes.push(Wish::Run(command));
            return false;
        }
        let answer = self.answer(sheet);
        if !self.listens {
            let _small = theme::font(ui, Font::Small);
            let (color, words) = match &answer {
                Err(refusal) if self.line.is_touched => (theme::WARNING, refusal.0.as_str()),
                _ => (theme::DIM, self.advice(sheet)),
            };
            marked(ui, color, words, ui.content_region_avail()[0]);
        }
        let is_over = is_cancelled || (is_done && (answer.is_ok() || !self.line.is_touched));
        if is_over {
            ui.close_current_popup();
            wishes.extend(answer.ok().filter(|_| !is_cancelled && self.line.is_touched).map(Wish::Run));
        }
        !is_over
    }

    fn listen(&mut self, ui: &Ui) -> bool {
        keyboard::claim(ui);
        let strong = theme::font(ui, Font::Strong);
        ui.text_colored(theme::ACCENT, labelled(Icon::Keyboard, "Press a key…"));
        landmark(ui, "entry/listening");
        strong.pop();
        self.listens = !button(ui, "entry/list", "Choose from a list instead");
        let key = keyboard::struck_key();
        if let Some(key) = key {
            (self.line.text, self.line.is_touched) = (key.name().to_owned(), true);
        }
        key.is_some()
    }

    /// Offers to turn a Key card that is listening into a button of the mouse or a gamepad.
    fn other_device(&self, ui: &Ui, sheet: &Sheet) -> Option<Command> {
        const BUTTONS: [(&str, &str, &str); 3] = [
            ("entry/left", "Left click", "mouse_button(\"left\")"),
            ("entry/right", "Right click", "mouse_button(\"right\")"),
            ("entry/pad", "Gamepad", "pad_button(\"south\")"),
        ];
        let Ask::Fill(Slot(id, _)) = self.ask else { return None };
        let is_key = matches!(&sheet.graph()[id].kind, Kind::Call(name) if name == "key");
        let mut chosen = None;
        for (nth, (name, label, formula)) in
            BUTTONS.into_iter().enumerate().filter(|_| self.listens && is_key)
        {
            if nth > 0 {
                ui.same_line_with_spacing(0.0, px(4.0));
            }
            chosen = chosen.or(button(ui, name, label).then(|| Command::Retype(id, formula.to_owned())));
        }
        chosen
    }

    /// Returns whether the answer has been given, and whether the popup has been dismissed.
    fn typing(&mut self, ui: &Ui, sheet: &Sheet, is_color: bool) -> (bool, bool) {
        let suggested = self
            .completion
            .suggestions
            .get(self.lit.unwrap_or(0))
            .map(|found| (self.completion.from, found.text.as_str()));
        let typed = self.line.show(ui, "entry/field", "", suggested);
        if typed.changed && !typed.cancelled {
            self.suggest(sheet);
        }
        let (count, suggestions) = (self.completion.suggestions.len(), &self.completion.suggestions);
        if typed.moved != 0 && count > 0 {
            self.lit = Some(self.lit.map_or(0, |lit| lit.saturating_add_signed(typed.moved)).min(count - 1));
        }
        let types: Vec<String> = suggestions
            .iter()
            .map(|found| found.ty.as_ref().map(Type::to_string).unwrap_or_default())
            .collect();
        let row = |index: usize| {
            let color = theme::hex(type_color(suggestions[index].ty.clone().map(PinType::Is).as_ref()));
            Row {
                icon: None,
                label: &suggestions[index].text,
                detail: (&types[index], theme::mix(color, theme::PANEL, 0.25)),
            }
        };
        // The pointer lights rows too, but only the keys choose what Enter takes.
        let (mut shown, scroll) = (self.lit, typed.changed || typed.moved != 0 || ui.is_window_appearing());
        let clicked = (count > 0)
            .then(|| rows(ui, "entry", [count, count.min(ROWS)], &mut shown, scroll, row))
            .flatten();
        if is_color {
            self.pick_color(ui);
        }
        match clicked.or(self.lit.filter(|_| typed.entered)) {
            Some(row) => {
                let is_partial = self.completion.suggestions[row].is_partial;
                self.line.accept(&self.completion, row);
                self.suggest(sheet);
                (!is_partial && self.answer(sheet).is_ok(), false)
            }
            None => (typed.entered, typed.cancelled),
        }
    }

    fn suggest(&mut self, sheet: &Sheet) {
        let typed = self.line.before_cursor();
        self.completion = match &self.ask {
            Ask::Fill(slot) => sheet.complete_input(slot, typed),
            Ask::Retype(id) => sheet.complete(Some(*id), typed),
            _ => Completion::default(),
        };
        // Where only one of a list will do, Enter takes the nearest.
        let is_choice = matches!(self.wanted, Some(PinType::Is(Type::Enum(_) | Type::Asset(_))));
        self.lit = (is_choice && !typed.is_empty() && !self.completion.suggestions.is_empty()).then_some(0);
    }

    fn pick_color(&mut self, ui: &Ui) {
        let Color { r, g, b, a } = Color::from_hex(self.line.text.trim()).unwrap_or_default();
        let mut rgb = [r, g, b];
        ui.set_next_item_width(px(210.0));
        if ui
            .color_picker3_config("##colour", &mut rgb)
            .inputs(false)
            .side_preview(false)
            .small_preview(false)
            .label(false)
            .build()
        {
            self.line.text = Color { a, ..Color::rgb(rgb[0], rgb[1], rgb[2]) }.to_hex();
            (self.line.cursor, self.line.is_touched) = (self.line.text.len(), true);
        }
        landmark(ui, "entry/colour");
    }

    fn answer(&self, sheet: &Sheet) -> Result<Command, Refusal> {
        let text = self.line.text.clone();
        Ok(match &self.ask {
            Ask::Fill(slot) => sheet.can_fill(slot, &text).map(|()| Command::Fill(slot.clone(), text))?,
            Ask::Retype(id) => sheet.can_retype(&text).map(|()| Command::Retype(*id, text))?,
            Ask::Name(id) => Command::Name(*id, text),
            Ask::Comment(id) => Command::Comment(*id, text),
            Ask::About => Command::Describe(text),
            Ask::Title(index) => {
                Command::Frame(Some(*index), Frame { title: text, ..sheet.frames()[*index].clone() })
            }
            Ask::Action(at) => Command::Insert { text: new_action(sheet, &text)?, at: *at, from: None },
            Ask::State(at, from) => Command::Insert {
                text: format!("state {} {{}}", new_name(sheet, &text)?),
                at: *at,
                from: from.clone(),
            },
            Ask::Head(at, from) => Command::Insert {
                text: format!("fn {}() {{}}", new_name(sheet, &text)?),
                at: *at,
                from: from.clone(),
            },
            Ask::Function(selection) => Command::MakeFunction(selection.clone(), new_name(sheet, &text)?),
        })
    }

    fn advice(&self, sheet: &Sheet) -> &'static str {
        match (&self.ask, &self.wanted) {
            (Ask::Fill(slot), _) if sheet.takes_words(slot) => {
                "Words, with any {formula} among them. Or = and a formula."
            }
            (Ask::Fill(_), Some(PinType::Is(Type::Vec2 | Type::Vec3))) => {
                "Numbers with commas between, or a formula."
            }
            (Ask::Fill(_), Some(PinType::Is(Type::Color))) => "Enter keeps it. A formula will do too.",
            (Ask::Fill(slot), _) if sheet.field(slot).is_none() => {
                "The condition on which the state changes. Tab completes."
            }
            (Ask::Fill(_), _) => "A value or a formula. Tab completes.",
            (Ask::Retype(_), _) => "Tab completes.",
            (Ask::Name(_), _) => "A name by which formulas can read this result.",
            (Ask::Comment(_), _) => "A comment, which is kept in the graph's text.",
            (Ask::About, _) => "What this graph does. The Inspector shows it wherever the graph is used.",
            (Ask::Title(_), _) => "The frame's title.",
            (Ask::Action(_), _) => "The new action's name, such as jump.",
            (Ask::State(..), _) => "The new state's name, such as chasing.",
            (Ask::Head(..) | Ask::Function(_), _) => "The new function's name.",
        }
    }
}

/// A name as a user would type it, with `_` for its spaces.
pub(super) fn tidied_name(typed: &str) -> String {
    typed.split_whitespace().collect::<Vec<_>>().join("_")
}

/// The same, if it is free in the graph.
pub(super) fn new_name(sheet: &Sheet, typed: &str) -> Result<String, Refusal> {
    let name = tidied_name(typed);
    if !is_name(&name) {
        Err(Refusal("A name has letters, digits and _, starts with a letter, and is not a word of the language such as `if`.".to_owned()))
    } else if sheet.unused_name(&name) != name {
        Err(Refusal(format!("`{name}` already means something in this graph.")))
    } else {
        Ok(name)
    }
}

/// The text of an action whose key is yet to be pressed.
pub(super) fn new_action(sheet: &Sheet, typed: &str) -> Result<String, Refusal> {
    Ok(format!("action {} = key()", new_name(sheet, typed)?))
}
