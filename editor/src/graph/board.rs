//! The part of a tab on which the sheet is drawn: the mouse, the keys, and what is said over it.

use glam::Vec2;
use imgui::{ButtonFlags, Key, MouseButton, MouseCursor, Ui};
use wirework_canvas::{
    Area, Camera, Command, Hit, Intent, Missing, Mouse, Piece, Port, Sheet, Slot, cards_in,
};
use wirework_graph::Severity;
use wirework_graph::model::{Flow, Kind, NodeId};
use wirework_project::{Project, Symbol, Table};
use wirework_render_vk::Rect;

use super::entry::Ask;
use super::menus::Menu;
use super::search::Search;
use super::tab::{Popup, Tab, Wish};
use crate::keyboard::{self, Command as Edit, Shortcut};
use crate::landmark::{self, landmark, landmark_at};
use crate::paint::{self, Layer};
use crate::request::Request;
use crate::theme::{self, Font, Icon, Rgba, px};
use crate::widgets::{labelled, marked, primary_button, wrapped};

/// How long the pointer rests on a card before it is explained, in seconds.
const EXPLAIN_AFTER: f64 = 0.6;

thread_local! {
    /// What the pointer is resting on, and since when.
    static RESTING: std::cell::RefCell<(Hit, f64)> = const { std::cell::RefCell::new((Hit::Blank, 0.0)) };
}

impl Tab {
    pub(super) fn board(&mut self, ui: &Ui, number: usize, project: &Project, wishes: &mut Vec<Wish>) {
        let Some(sheet) = &self.document.sheet else { return };
        let size = self.view.size() / theme::scale();
        // A tab that is still being docked does not have its size.
        if self.camera.is_none() && ui.is_window_appearing() {
            return paint::again();
        }
        let camera = self.camera.get_or_insert_with(|| {
            let mut camera = Camera::new(size);
            camera.open_on(sheet.bounds());
            camera
        });
        camera.size = size;
        self.seek();
        crate::internals::clipped(ui, self.view, || paint::mark(ui, Layer::Graph(number), self.view));
        ui.set_cursor_screen_pos(self.view.min.to_array());
        let buttons = ButtonFlags::MOUSE_BUTTON_LEFT
            | ButtonFlags::MOUSE_BUTTON_RIGHT
            | ButtonFlags::MOUSE_BUTTON_MIDDLE;
        ui.invisible_button_flags("board", self.view.size().to_array(), buttons);
        landmark(ui, "graph/board");
        self.mouse(ui, wishes);
        self.take_drop(ui, wishes);
        self.keys(ui, wishes);
        self.notes(ui, project, wishes);
        self.popups(ui, wishes);
        self.landmarks();
    }

    /// Where a point of the sheet is on the screen.
    pub(super) fn on_screen(&self, point: Vec2) -> Vec2 {
        self.view.min + self.camera.map_or(point, |camera| camera.to_view(point)) * theme::scale()
    }

    fn mouse(&mut self, ui: &Ui, wishes: &mut Vec<Wish>) {
        let (Some(sheet), Some(camera), io) = (&self.document.sheet, &mut self.camera, ui.io()) else {
            return;
        };
        let is_over = ui.is_item_hovered();
        // imgui puts a pointer that has left the window infinitely far away.
        let pointer = Vec2::from(io.mouse_pos).clamp(self.view.min - 1e4, self.view.max + 1e4);
        let mouse = Mouse {
            at: (pointer - self.view.min) / theme::scale(),
            is_over,
            down: [MouseButton::Left, MouseButton::Right, MouseButton::Middle]
                .map(|button| ui.is_mouse_down(button)),
            double: ui.is_mouse_double_clicked(MouseButton::Left),
            wheel: io.mouse_wheel,
            adds: io.key_shift || io.key_ctrl,
            alt: io.key_alt,
            pans: ui.is_key_down(Key::Space),
            seconds: io.delta_time,
        };
        // The glide goes first, so that one which this frame starts is not charged with the wait before it.
        camera.advance(io.delta_time);
        let before = camera.to_view(Vec2::ZERO);
        let intent = self.gestures.update(sheet, camera, mouse);
        if camera.advance(0.0) || camera.to_view(Vec2::ZERO) != before {
            paint::again();
        }
        match self.gestures.hover {
            Hit::Field(..) | Hit::Port(..) => ui.set_mouse_cursor(Some(MouseCursor::Hand)),
            Hit::Corner(_) => ui.set_mouse_cursor(Some(MouseCursor::ResizeNWSE)),
            _ => {}
        }
        let Some(intent) = intent.filter(|_| self.document.error.is_none()) else { return };
        wishes.extend(match intent {
            Intent::Run(command) => Some(Wish::Run(command)),
            Intent::Search(at, from) => Some(Wish::Open(Popup::Search(Search::new(sheet, at, from)))),
            Intent::Edit(slot) => Some(edit(sheet, slot)),
            Intent::Open(piece) => self.open(&piece),
            Intent::Menu(hit, at) => Some(Wish::Open(Popup::Menu(Menu::of(hit, at)))),
            Intent::Refused(refusal) => Some(Wish::Request(Request::Notice(refusal.0))),
        });
    }

    /// What a double click, or F2, does to a piece.
    pub(super) fn open(&self, piece: &Piece) -> Option<Wish> {
        let sheet = self.document.editable()?;
        Some(match *piece {
            Piece::Frame(index) => Wish::Ask(Ask::Title(index)),
            Piece::Bend(..) => Wish::Run(Command::Delete([piece.clone()].into())),
            Piece::Card(id) if sheet.graph()[id].kind.declares().is_some() => {
                Wish::Request(Request::Rename(self.symbol(id)?))
            }
            Piece::Card(id) if sheet.retypable(id).is_some() => Wish::Ask(Ask::Retype(id)),
            Piece::Card(id) if sheet.can_name(id) => Wish::Ask(Ask::Name(id)),
            Piece::Card(id) => Wish::Ask(Ask::Comment(id)),
        })
    }

    /// The variable, action or event of the game's own that a card declares, listens to, sets or reads.
    pub(super) fn symbol(&self, id: NodeId) -> Option<Symbol> {
        let sheet = self.document.sheet.as_ref()?;
        let environment = &sheet.vocabulary().environment;
        let own = |name: &str| Symbol::GraphVariable(self.document.file.clone(), name.to_owned());
        match &sheet.graph()[id].kind {
            Kind::Variable { name, .. } => Some(own(name)),
            Kind::Action(name) => Some(Symbol::Action(name.clone())),
            Kind::Event { name, .. } if let Some((_, action)) = name.split_once(' ') => {
                Some(Symbol::Action(action.to_owned()))
            }
            Kind::Event { name, .. } => {
                environment.event(name)?.1.sendable.then(|| Symbol::Event(name.clone()))
            }
            Kind::Call(_) => sheet.sent_event(id).map(|event| Symbol::Event(event.name.to_string())),
            _ => match sheet.retypable(id)?.split('.').collect::<Vec<_>>()[..] {
                ["game", name, ..] if environment.global(&format!("game.{name}")).is_some() => {
                    Some(Symbol::GameVariable(name.to_owned()))
                }
                ["input", name, ..] if environment.global(&format!("input.{name}")).is_some() => {
                    Some(Symbol::Action(name.to_owned()))
                }
                [name, ..] => sheet
                    .graph()
                    .nodes()
                    .any(|(_, node)| node.kind.declares() == Some(name))
                    .then(|| own(name)),
                [] => None,
            },
        }
    }

    fn keys(&mut self, ui: &Ui, wishes: &mut Vec<Wish>) {
        if let Some(command) = keyboard::command(ui).filter(|_| !self.gestures.is_busy()) {
            wishes.extend(self.edit_command(ui, command));
        }
        if !keyboard::focused(ui) {
            return;
        }
        let pressed = |key| Shortcut::key(key).pressed(ui);
        match () {
            _ if pressed(Key::Escape) && self.gestures.is_busy() => self.gestures.cancel(),
            _ if self.gestures.is_busy() => {}
            _ if pressed(Key::Escape) => self.gestures.selection.clear(),
            _ if pressed(Key::F) => self.fit(),
            _ if pressed(Key::Tab) => wishes.extend(self.search_in_free_room()),
            _ if pressed(Key::T) => wishes.push(Wish::Run(Command::Tidy(self.gestures.selection.clone()))),
            _ if pressed(Key::C) => wishes.extend(self.new_frame()),
            _ if pressed(Key::Backspace) => wishes.extend(self.edit_command(ui, Edit::Delete)),
            _ => {
                let arrows = [
                    (Key::LeftArrow, Vec2::NEG_X),
                    (Key::RightArrow, Vec2::X),
                    (Key::UpArrow, Vec2::NEG_Y),
                    (Key::DownArrow, Vec2::Y),
                ];
                let nudge =
                    arrows.into_iter().find(|&(key, _)| pressed(key) && !self.gestures.selection.is_empty());
                wishes.extend(nudge.map(|(_, way)| {
                    Wish::Run(Command::Move {
                        selection: self.gestures.selection.clone(),
                        by: way * 8.0,
                        onto: None,
                    })
                }));
            }
        }
    }

    pub(super) fn edit_command(&mut self, ui: &Ui, command: Edit) -> Option<Wish> {
        let (sheet, selection) = (self.document.editable()?, self.gestures.selection.clone());
        match command {
            Edit::SelectAll => self.gestures.selection = sheet.pieces_where(|_| true),
            Edit::Paste => {
                let (text, at) = (ui.clipboard_text()?, self.spot(self.camera.as_ref()?));
                return Some(Wish::Run(Command::Insert { text, at, from: None }));
            }
            _ if selection.is_empty() => {}
            Edit::Copy => ui.set_clipboard_text(sheet.copy(&selection)),
            Edit::Cut => {
                ui.set_clipboard_text(sheet.copy(&selection));
                return Some(Wish::Run(Command::Delete(selection)));
            }
            Edit::Delete => return Some(Wish::Run(Command::Delete(selection))),
            Edit::Duplicate => return Some(Wish::Run(Command::Duplicate(selection))),
            Edit::Rename => return self.open(selection.first()?),
        }
        None
    }

    /// Tooltips, and the line at the foot of the board.
    fn notes(&self, ui: &Ui, project: &Project, wishes: &mut Vec<Wish>) {
        let Some(sheet) = &self.document.sheet else { return };
        if let Some(refusal) = self.gestures.objection() {
            explain(ui, None, &[(theme::ERROR, &refusal.0)]);
        } else if self.popup.is_none() {
            self.explain_hover(ui, sheet);
        }
        if let Some(error) = &self.document.error {
            self.banner(
                ui,
                theme::ERROR,
                &format!("Line {} of the text cannot be read. The nodes wait until it can.", error.span.line),
                &[],
            );
        } else if let Some(missing) = sheet.missing(&self.gestures.selection) {
            wishes.extend(self.offer_to_declare(ui, project, missing));
        } else if let Some(complaint) = sheet.complaint() {
            self.banner(ui, theme::WARNING, &format!("In the layout file, {complaint}."), &[]);
        } else if sheet.cards().len() < 2 && self.popup.is_none() {
            let advice = match sheet.cards().is_empty() {
                _ if sheet.vocabulary().environment.has_actions() => {
                    "Right-click the board, and add an Action."
                }
                true => "Right-click the board, and choose an event to start from.",
                false => "Drag a wire from an event's white arrow, and let go, to add its first step.",
            };
            self.banner(ui, theme::DIM, advice, &[]);
        }
    }

    fn offer_to_declare(&self, ui: &Ui, project: &Project, missing: Missing) -> Option<Wish> {
        let ask = |words: String, choices: &[&str]| self.banner(ui, theme::TEXT, &words, choices);
        Some(match missing {
            Missing::GameVariable(name, ty) => {
                ask(format!("The game has no variable called {name}."), &[&format!("Create it, as {ty}")])?;
                Wish::Request(project.declare(&Table::Variables, &name, &ty).into())
            }
            Missing::Event(name) => {
                ask(format!("The game has no event called {name}."), &["Create it"])?;
                Wish::Request(project.add_table(&Table::Event(name)).into())
            }
            Missing::Variable(name, ty) => {
                let choice = ask(
                    format!("Nothing here is called {name}."),
                    &["Create a variable", "Create a parameter"],
                )?;
                Wish::Run(Command::Declare(wirework_canvas::declaration(choice == 1, &name, &ty)))
            }
        })
    }

    /// A line of words at the foot of the board. Returns which of its buttons was pressed.
    fn banner(&self, ui: &Ui, color: Rgba, words: &str, buttons: &[&str]) -> Option<usize> {
        let (pad, row) = (px(8.0), ui.frame_height());
        let buttons_width: f32 =
            buttons.iter().map(|label| ui.calc_text_size(label)[0].max(px(56.0)) + px(32.0)).sum();
        let lines = wrapped(ui, words, (self.view.size().x - buttons_width - 6.0 * pad).max(px(120.0)));
        let text = Vec2::from(ui.calc_text_size(lines.join("\n")));
        let size = Vec2::new(text.x + buttons_width + 3.0 * pad, text.y.max(row) + 2.0 * pad);
        let plate = Rect::at(Vec2::new(self.view.min.x + pad, self.view.max.y - pad - size.y), size);
        landmark_at(plate, "graph/banner");
        ui.set_cursor_screen_pos(plate.min.to_array());
        let _ground = ui.push_style_color(imgui::StyleColor::ChildBg, theme::RAISED);
        let _banner = ui.child_window("banner").size(size.to_array()).scroll_bar(false).begin()?;
        ui.set_cursor_pos([1.5 * pad, ((size.y - text.y) / 2.0).round()]);
        ui.text_colored(color, lines.join("\n"));
        let (mut left, mut pressed) = (text.x + 2.5 * pad, None);
        for (index, label) in buttons.iter().enumerate() {
            ui.set_cursor_pos([left, ((size.y - row) / 2.0).round()]);
            pressed = pressed.or(primary_button(ui, &format!("graph/fix/{index}"), label).then_some(index));
            left += ui.item_rect_size()[0] + pad;
        }
        pressed
    }

    fn explain_hover(&self, ui: &Ui, sheet: &Sheet) {
        let hover = &self.gestures.hover;
        let Some((id, card)) = hover.card().and_then(|id| Some((id, sheet.cards().get(&id)?))) else {
            return;
        };
        let rested = RESTING.with_borrow_mut(|(on, since)| {
            if on != hover {
                (*on, *since) = (hover.clone(), ui.time());
            }
            ui.time() - *since
        });
        if rested < EXPLAIN_AFTER {
            return paint::again_in((EXPLAIN_AFTER - rested) as f32);
        }
        let type_of = |port: &Port| {
            card.socket(port)
                .and_then(|socket| socket.ty.as_ref())
                .map_or("any value".to_owned(), ToString::to_string)
        };
        match hover {
            Hit::Port(_, port) if port.is_flow() => explain(
                ui,
                None,
                &[
                    (theme::TEXT, "The flow: what happens next."),
                    (theme::DIM, "Drag to wire it. Alt+click cuts."),
                ],
            ),
            Hit::Port(_, port) => explain(
                ui,
                None,
                &[(theme::TEXT, &type_of(port)), (theme::DIM, "Drag to wire it. Alt+click cuts.")],
            ),
            Hit::Field(_, slot) => explain(
                ui,
                None,
                &[
                    (theme::TEXT, &type_of(&Port::Input(slot.clone()))),
                    (theme::DIM, "Click to type a value or a formula."),
                ],
            ),
            _ => {
                let mut lines = vec![(theme::DIM, sheet.description(id))];
                if let Some(problem) = &card.problem {
                    lines.extend([
                        (
                            if problem.severity == Severity::Error { theme::ERROR } else { theme::WARNING },
                            problem.message.as_str(),
                        ),
                        (theme::TEXT, &problem.help),
                    ]);
                }
                explain(ui, Some(&sheet.title(id)), &lines);
            }
        }
    }

    fn popups(&mut self, ui: &Ui, wishes: &mut Vec<Wish>) {
        let Some(mut popup) = self.popup.take().filter(|_| self.document.editable().is_some()) else {
            self.gestures.dangling = None;
            return;
        };
        let is_open = match &mut popup {
            Popup::Search(search) => search.show(ui, self, wishes),
            Popup::Entry(entry) => entry.show(ui, self, wishes),
            Popup::Menu(menu) => menu.show(ui, self, wishes),
        };
        self.popup = is_open.then_some(popup);
        self.gestures.dangling =
            if let Some(Popup::Search(search)) = &self.popup { search.wire() } else { None };
        if !is_open {
            paint::again();
        }
    }

    /// A card's header is `card/KEY`, and its problem `problem/KEY/MESSAGE`.
    /// Its pins and fields are `node/KEY` and then `/in`, `/out`, `/body`, `/pin/NAME`, `/field/NAME`.
    fn landmarks(&self) {
        let (Some(sheet), true) = (&self.document.sheet, landmark::recording()) else { return };
        let on_screen = |rect: Rect| Rect { min: self.on_screen(rect.min), max: self.on_screen(rect.max) };
        for (&id, card) in sheet.cards().iter().filter(|(_, card)| on_screen(card.rect).overlaps(self.view)) {
            let (key, corner) = (sheet.key(id).unwrap_or_default(), card.rect.min);
            landmark_at(
                on_screen(Rect::at(corner, card.rect.size().with_y(28.0))),
                format_args!("card/{key}"),
            );
            if let Some(problem) = &card.problem {
                landmark_at(on_screen(card.rect), format_args!("problem/{key}/{}", problem.message));
            }
            for socket in &card.sockets {
                let name = match &socket.port {
                    Port::Entry(_) => "in".to_owned(),
                    Port::Exit(_, flow) => if *flow == Flow::Body { "body" } else { "out" }.to_owned(),
                    Port::Input(Slot(_, pin)) | Port::Output(_, pin) => format!("pin/{pin}"),
                };
                landmark_at(
                    on_screen(Rect::at(corner + socket.at, Vec2::ZERO).grown(4.0)),
                    format_args!("node/{key}/{name}"),
                );
                if let (Some(field), Port::Input(Slot(_, pin))) = (&socket.field, &socket.port) {
                    landmark_at(on_screen(field.rect.moved(corner)), format_args!("node/{key}/field/{pin}"));
                }
            }
        }
        for id in cards_in(&self.gestures.selection) {
            landmark_at(self.view, format_args!("selected/{}", sheet.key(id).unwrap_or_default()));
        }
    }
}

/// A yes or no is switched at once; anything else is asked for.
fn edit(sheet: &Sheet, slot: Slot) -> Wish {
    match sheet.field(&slot).and_then(|(_, field)| field.check) {
        Some(on) => Wish::Run(Command::Fill(slot, (!on).to_string())),
        None => Wish::Ask(Ask::Fill(slot)),
    }
}

fn explain(ui: &Ui, title: Option<&str>, lines: &[(Rgba, &str)]) {
    ui.tooltip(|| {
        if let Some(title) = title {
            let _strong = theme::font(ui, Font::Strong);
            ui.text(wrapped(ui, title, px(320.0)).join("\n"));
        }
        for &(color, line) in lines.iter().filter(|(_, line)| !line.is_empty()) {
            let line =
                if color == theme::ERROR { labelled(Icon::CircleAlert, line) } else { line.to_owned() };
            marked(ui, color, &line, px(320.0));
        }
    });
}
