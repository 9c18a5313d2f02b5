//! The part of a tab on which the sheet is drawn: the mouse, the keys and the popups.

use glam::Vec2;
use imgui::{ButtonFlags, Key, MouseButton, MouseCursor, Ui};
use wirework_canvas::{Area, Camera, Command, Hit, Intent, Mouse, Piece, Port, Sheet, Slot, cards_in};
use wirework_graph::model::{Flow, Kind, NodeId};
use wirework_project::{Place, Project, Symbol};
use wirework_render_vk::Rect;

use super::entry::Ask;
use super::menus::Menu;
use super::search::Search;
use super::tab::{Popup, Tab, Wish};
use crate::keyboard::{self, Command as Edit, Shortcut};
use crate::landmark::{self, landmark, landmark_at};
use crate::paint::{self, Layer};
use crate::request::Request;
use crate::theme;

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
            camera.open_on(sheet);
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
            Hit::Field(..) | Hit::Port(..) | Hit::Dot(_) | Hit::Fold(_) => {
                ui.set_mouse_cursor(Some(MouseCursor::Hand))
            }
            Hit::Batching(head) if sheet.obstacle(head).is_some() => {
                ui.set_mouse_cursor(Some(MouseCursor::Hand))
            }
            Hit::Corner(_) => ui.set_mouse_cursor(Some(MouseCursor::ResizeNWSE)),
            _ => {}
        }
        let Some(intent) = intent.filter(|_| self.document.error.is_none()) else { return };
        wishes.extend(match intent {
            Intent::Run(command) => Some(Wish::Run(command)),
            Intent::Search(at, from) => Some(Wish::Open(Popup::Search(Search::new(sheet, at, from)))),
            Intent::Edit(slot) => Some(edit(sheet, slot)),
            Intent::Open(piece) => self.enter(&piece).or_else(|| self.open(&piece)),
            Intent::Break(id) => self.toggle_breakpoint(id),
            Intent::Show(id) => Some(Wish::Show(id)),
            Intent::Menu(hit, at) => Some(Wish::Open(Popup::Menu(Menu::of(hit, at)))),
            Intent::Refused(refusal) => Some(Wish::Request(Request::Notice(refusal.0))),
        });
    }

    /// Where a double click on a state or a function's call leads.
    fn enter(&self, piece: &Piece) -> Option<Wish> {
        let (sheet, &Piece::Card(id)) = (self.document.sheet.as_ref()?, piece) else { return None };
        match &sheet.graph()[id].kind {
            Kind::State(_) => Some(Wish::Look(Some(id))),
            Kind::Go(name) => sheet
                .graph()
                .states()
                .find(|(state, _)| state == name)
                .map(|(_, state)| Wish::Look(Some(state))),
            Kind::Call(name) if let Some((Some(graph), function)) = sheet.function(name) => {
                let key = format!("fn {}", function.declaration.name);
                Some(Wish::Request(Request::Reveal(Place::Nodes(graph.path.to_string(), vec![key]))))
            }
            _ => sheet.callee(id).map(Wish::Show),
        }
    }

    /// What F2, or a double click that leads nowhere, does to a piece.
    pub(super) fn open(&self, piece: &Piece) -> Option<Wish> {
        let sheet = self.document.editable()?;
        Some(match *piece {
            Piece::Frame(index) => Wish::Ask(Ask::Title(index)),
            Piece::Bend(..) => Wish::Run(Command::Delete([piece.clone()].into())),
            Piece::Arrow(go) => sheet.guard(go).map_or(Wish::Show(go), |slot| Wish::Ask(Ask::Fill(slot))),
            Piece::Card(id)
                if sheet.graph()[id].kind.is_root() && sheet.graph()[id].kind.manner().is_none() =>
            {
                Wish::Request(Request::Rename(self.symbol(id)?))
            }
            Piece::Card(id) if sheet.retypable(id).is_some() => Wish::Ask(Ask::Retype(id)),
            Piece::Card(id) if sheet.can_name(id) => Wish::Ask(Ask::Name(id)),
            Piece::Card(id) => Wish::Ask(Ask::Comment(id)),
        })
    }

    /// What a card declares, listens to, calls, sets or reads, if that is the game's own.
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
            Kind::State(name) | Kind::Go(name) => {
                Some(Symbol::State(self.document.file.clone(), name.clone()))
            }
            Kind::Function { name, .. } | Kind::Call(name)
                if let Some((graph, function)) = sheet.function(name) =>
            {
                let file = graph.map_or(self.document.file.clone(), |graph| graph.path.to_string());
                Some(Symbol::Function(file, function.declaration.name.to_string()))
            }
            Kind::Call(_) => sheet
                .named_event(id)
                .filter(|event| event.sendable)
                .map(|event| Symbol::Event(event.name.to_string())),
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
            _ if pressed(Key::Escape) && self.gestures.selection.is_empty() => wishes.extend(self.way_out()),
            _ if pressed(Key::Escape) => self.gestures.selection.clear(),
            _ if pressed(Key::F9) => {
                wishes.extend(cards_in(&self.gestures.selection).filter_map(|id| self.toggle_breakpoint(id)))
            }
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
    /// Its pins and fields are `node/KEY` and then `/in`, `/out`, `/body`, `/pin/NAME`, `/field/NAME`; a live value
    /// follows its pin's, after `=`.
    fn landmarks(&self) {
        let (Some(sheet), true) = (&self.document.sheet, landmark::recording()) else { return };
        let on_screen = |rect: Rect| Rect { min: self.on_screen(rect.min), max: self.on_screen(rect.max) };
        for (&id, card) in sheet.cards().iter().filter(|(_, card)| on_screen(card.rect).overlaps(self.view)) {
            let (key, corner) = (sheet.key(id).unwrap_or_default(), card.rect.min);
            landmark_at(
                on_screen(Rect::at(corner, card.rect.size().with_y(28.0))),
                format_args!("card/{key}"),
            );
            if let Some(row) = card.fold {
                landmark_at(on_screen(row.moved(corner)), format_args!("node/{key}/more"));
            }
            if let Some(problem) = &card.problem {
                landmark_at(on_screen(card.rect), format_args!("problem/{key}/{}", problem.message));
            }
            for socket in &card.sockets {
                let name = match &socket.port {
                    Port::Entry(_) => "in".to_owned(),
                    Port::Exit(_, Flow::Branch(index)) => format!("branch {}", index + 1),
                    Port::Exit(_, flow) => if *flow == Flow::Body { "body" } else { "out" }.to_owned(),
                    Port::Input(Slot(_, pin)) | Port::Output(_, pin) => format!("pin/{pin}"),
                };
                landmark_at(
                    on_screen(Rect::at(corner + socket.at, Vec2::ZERO).grown(4.0)),
                    format_args!("node/{key}/{name}"),
                );
                if let Some((value, _)) = sheet.value_on(&socket.port) {
                    landmark_at(on_screen(card.rect), format_args!("node/{key}/{name}={value}"));
                }
                if let (Some(field), Port::Input(Slot(_, pin))) = (&socket.field, &socket.port) {
                    landmark_at(on_screen(field.rect.moved(corner)), format_args!("node/{key}/field/{pin}"));
                }
            }
        }
        let live = sheet.live();
        for (id, place) in sheet.dot_places().filter(|(_, place)| on_screen(*place).overlaps(self.view)) {
            let marks = [
                Some("dot".to_owned()),
                live.dots.get(&id).map(|_| "breakpoint".to_owned()),
                live.next.filter(|&next| next == id).map(|_| "next".to_owned()),
                live.runs.get(&id).map(|runs| format!("runs={}", runs.count)),
                live.present.get(&id).map(|count| format!("present={count}")),
                live.heat.get(&id).map(|_| "hot".to_owned()),
            ];
            for mark in marks.into_iter().flatten() {
                landmark_at(
                    on_screen(place),
                    format_args!("node/{}/{mark}", sheet.key(id).unwrap_or_default()),
                );
            }
        }
        for (go, label) in sheet.arrow_labels() {
            landmark_at(on_screen(label), format_args!("arrow/{}", sheet.key(go).unwrap_or_default()));
        }
        for (head, mark) in sheet.batching_marks() {
            landmark_at(on_screen(mark), format_args!("batching/{}", sheet.key(head).unwrap_or_default()));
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
