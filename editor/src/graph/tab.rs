//! One graph's tab: its toolbar, its board and its text.

use std::sync::Arc;

use glam::Vec2;
use imgui::Ui;
use wirework_canvas::{Camera, Command, Gestures, Piece, Port, Selection, Sheet, Vocabulary, cards_in};
use wirework_graph::model::NodeId;
use wirework_project::{Place, Project};
use wirework_render_vk::{Canvas, Rect};

use super::document::Document;
use super::entry::{Ask, Entry};
use super::menus::Menu;
use super::search::Search;
use crate::debug::Overlay;
use crate::files::TextTab;
use crate::landmark::landmark;
use crate::paint;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{button, empty_state, icon_button, icon_toggle, labelled, tooltip};

/// The share of the tab's width that the text takes at first, and the least and most that it can be dragged to.
const TEXT_SHARE: f32 = 0.55;
const TEXT_SHARES: [f32; 2] = [0.2, 0.85];
/// The width of the divider between the board and the text, before scaling.
const DIVIDER: f32 = 6.0;

/// What is open over the board.
pub(super) enum Popup {
    Search(Search),
    Entry(Entry),
    Menu(Menu),
}

/// What a part of a tab wants done.
pub(super) enum Wish {
    Run(Command),
    Open(Popup),
    Ask(Ask),
    Request(Request),
    /// The inside of a state, or the top of the graph.
    Look(Option<NodeId>),
    /// A card, on whichever level it is.
    Show(NodeId),
}

pub(super) struct Tab {
    pub document: Document,
    /// What to select and bring into view, once the sheet is there.
    pub sought: Option<Place>,
    /// Whether that is only to be brought into view.
    pub is_following: bool,
    /// Whether a game is being played.
    pub is_live: bool,
    pub is_closed: bool,
    /// `None` until the board has a size and a sheet.
    pub camera: Option<Camera>,
    pub gestures: Gestures,
    pub popup: Option<Popup>,
    /// The board, on the screen.
    pub view: Rect,
    text: Option<TextTab>,
    text_share: f32,
}

impl Tab {
    pub(super) fn new(file: &str) -> Tab {
        let (document, view) = (Document::new(file), Rect::new(0.0, 0.0, 0.0, 0.0));
        Tab {
            document,
            sought: None,
            is_following: false,
            is_live: false,
            is_closed: false,
            camera: None,
            gestures: Gestures::default(),
            popup: None,
            view,
            text: None,
            text_share: TEXT_SHARE,
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &Ui,
        number: usize,
        project: &Project,
        (words, overlay): (Arc<Vocabulary>, Overlay<'_>),
        requests: &mut Vec<Request>,
    ) {
        let was_broken = self.document.error.is_some();
        let replaced = self.document.sync(project, words);
        self.carry_selection(replaced);
        if self.document.error.is_some() && !was_broken {
            self.text.get_or_insert_with(|| TextTab::new(&self.document.file));
        }
        let mut wishes = Vec::new();
        self.mark_live(project, overlay);
        self.toolbar(ui, overlay, &mut wishes);
        let (corner, room) =
            (Vec2::from(ui.cursor_screen_pos()), Vec2::from(ui.window_pos()) + Vec2::from(ui.window_size()));
        let whole = Rect { min: corner.with_x(ui.window_pos()[0]), max: room };
        let width = whole.max.x - whole.min.x;
        let text_width = if self.text.is_some() { (width * self.text_share).round() } else { 0.0 };
        self.view = Rect { max: (whole.max - Vec2::X * text_width).max(whole.min + 1.0), ..whole };
        if self.document.sheet.is_some() {
            self.board(ui, number, project, &mut wishes);
        } else {
            ui.child_window("unread").size([self.view.max.x - corner.x, 0.0]).build(|| {
                empty_state(
                    ui,
                    Icon::FileWarning,
                    "This graph's text cannot be read.\nMend it, and its nodes appear here.",
                );
            });
        }
        if self.text.is_some() {
            self.divider(ui, whole);
        }
        self.show_text(ui, text_width, project, requests);
        self.grant(wishes, project, requests);
    }

    /// Nodes are new whenever the text is read again, so what was selected is found by its keys.
    fn carry_selection(&mut self, replaced: Option<Sheet>) {
        let (Some(old), Some(new)) = (replaced, &self.document.sheet) else { return };
        let selection = cards_in(&self.gestures.selection)
            .filter_map(|id| new.card_of(new.node(old.key(id)?)?))
            .filter(|id| new.cards().contains_key(id));
        self.gestures.selection = selection.map(Piece::Card).collect();
        self.gestures.cancel();
        self.popup = None;
    }

    fn divider(&mut self, ui: &Ui, whole: Rect) {
        let (min, size) = (whole.min.with_x(self.view.max.x), whole.max - whole.min);
        ui.set_cursor_screen_pos(min.to_array());
        ui.invisible_button("divider", [px(DIVIDER), size.y.max(1.0)]);
        landmark(ui, "graph/divider");
        if ui.is_item_hovered() || ui.is_item_active() {
            ui.set_mouse_cursor(Some(imgui::MouseCursor::ResizeEW));
            let max = [min.x + px(2.0), whole.max.y];
            ui.get_window_draw_list().add_rect(min.to_array(), max, theme::ACCENT).filled(true).build();
        }
        if ui.is_item_active() && ui.io().mouse_delta[0] != 0.0 {
            let share = (whole.max.x - ui.io().mouse_pos[0] + px(DIVIDER / 2.0)) / size.x.max(1.0);
            self.text_share = share.clamp(TEXT_SHARES[0], TEXT_SHARES[1]);
            paint::again();
        }
    }

    fn show_text(&mut self, ui: &Ui, width: f32, project: &Project, requests: &mut Vec<Request>) {
        let (Some(text), mut typed) = (&mut self.text, Vec::new()) else { return };
        ui.set_cursor_screen_pos([self.view.max.x + px(DIVIDER), self.view.min.y]);
        ui.child_window("text")
            .size([width - px(DIVIDER + 4.0), 0.0])
            .build(|| text.show_inside(ui, project, &mut typed));
        for mut request in typed {
            if let Request::Edit(edit) = &mut request {
                let replaced = self.document.typed(project, edit);
                self.carry_selection(replaced);
            }
            requests.push(request);
        }
    }

    /// Selects what was asked for, and brings it into view.
    pub(super) fn seek(&mut self) {
        let (Some(sheet), Some(_)) = (&self.document.sheet, &self.camera) else { return };
        let found: Selection = match self.sought.take() {
            Some(Place::Line(_, line)) => {
                self.text.iter_mut().for_each(|text| text.go_to(line));
                sheet.cards_on_line(line)
            }
            Some(Place::Nodes(_, keys)) => {
                // A node that an undo has taken away leaves its handler to show.
                let find = |key: &str| sheet.card_of(sheet.node(key)?).map(Piece::Card);
                let nodes: Selection = keys.iter().filter_map(|key| find(key)).collect();
                if nodes.is_empty() {
                    keys.iter()
                        .filter_map(|key| key.rmatch_indices('/').find_map(|(end, _)| find(&key[..end])))
                        .collect()
                } else {
                    nodes
                }
            }
            _ => return,
        };
        self.show_cards(found);
        if std::mem::take(&mut self.is_following) {
            self.gestures.selection.clear();
        }
    }

    fn toolbar(&mut self, ui: &Ui, overlay: Overlay<'_>, wishes: &mut Vec<Wish>) {
        let selection = self.gestures.selection.clone();
        let disabled = ui.begin_disabled(self.document.editable().is_none() || self.document.is_built_in);
        if button(ui, "graph/add", &labelled(Icon::Plus, "Add node")) {
            wishes.extend(self.search_in_free_room());
        }
        tooltip(
            ui,
            "Search for a node, or type a step such as game.score += 1. Right-clicking the board does the same.",
            "Tab",
        );
        ui.same_line();
        if icon_button(
            ui,
            "graph/tidy",
            Icon::WandSparkles,
            if selection.is_empty() { "Tidy the whole graph" } else { "Tidy the selection" },
            "T",
        ) {
            wishes.push(Wish::Run(Command::Tidy(selection.clone())));
        }
        ui.same_line();
        if icon_button(ui, "graph/frame", Icon::SquareDashed, "Put a titled frame round the selection", "C") {
            wishes.extend(self.new_frame());
        }
        disabled.end();
        ui.same_line();
        if icon_button(ui, "graph/fit", Icon::Scan, "Bring the selection, or everything, into view", "F") {
            self.fit();
        }
        if let Some(camera) = &mut self.camera {
            ui.same_line();
            let _plain = ui.push_style_color(imgui::StyleColor::Button, theme::CLEAR);
            if button(ui, "graph/zoom", &format!("{:.0}%", camera.zoom() * 100.0)) {
                camera.zoom_by(1.0 / camera.zoom(), camera.size / 2.0);
            }
            tooltip(
                ui,
                "Back to 100%. The wheel zooms, and a drag with the right or middle button pans.",
                "",
            );
        }
        self.trail(ui, wishes);
        self.entity_picker(ui, overlay, wishes);
        if self.document.is_built_in {
            return;
        }
        ui.same_line_with_pos(ui.window_content_region_max()[0] - ui.frame_height());
        if icon_toggle(
            ui,
            "graph/text",
            Icon::Code,
            self.text.is_some(),
            "Show the graph's text beside it",
            "",
        ) {
            self.text = self.text.is_none().then(|| TextTab::new(&self.document.file));
            self.sought = self.document.sheet.as_ref().map(|sheet| {
                let keys =
                    cards_in(&self.gestures.selection).filter_map(|id| sheet.key(id).map(str::to_owned));
                Place::Nodes(self.document.file.clone(), keys.collect())
            });
        }
    }

    pub(super) fn fit(&mut self) {
        if let (Some(sheet), Some(camera)) = (&self.document.sheet, &mut self.camera) {
            camera.fit(sheet.bounds_of(&self.gestures.selection).unwrap_or(sheet.bounds()), 1.0);
        }
    }

    pub(super) fn new_frame(&self) -> Option<Wish> {
        let (sheet, camera) = (self.document.editable()?, self.camera.as_ref()?);
        let frame = sheet.frame_around(&self.gestures.selection, self.spot(camera), "Comment");
        Some(Wish::Run(Command::Frame(None, frame)))
    }

    /// The pointer on the sheet if it is in view, and else the middle of the view.
    pub(super) fn spot(&self, camera: &Camera) -> Vec2 {
        use wirework_canvas::Area;
        Some(self.gestures.pointer())
            .filter(|&pointer| camera.seen().holds(pointer))
            .unwrap_or(camera.seen().centre())
    }

    /// With a step selected, the new node follows it.
    pub(super) fn search_in_free_room(&self) -> Option<Wish> {
        let (sheet, camera) = (self.document.editable()?, self.camera.as_ref()?);
        let alone = cards_in(&self.gestures.selection).next().filter(|_| self.gestures.selection.len() == 1);
        let exit = alone.and_then(|id| {
            sheet.cards()[&id]
                .sockets
                .iter()
                .map(|socket| &socket.port)
                .find(|port| matches!(port, Port::Exit(..)))
        });
        let (at, from) = match exit.and_then(|exit| Some((sheet.place_of(exit)?.0, exit))) {
            Some((at, exit)) => (at + Vec2::X * 40.0, Some(exit.clone())),
            None if sheet.cards().is_empty() => (camera.to_sheet(Vec2::new(40.0, 64.0)), None),
            None => (self.spot(camera), None),
        };
        Some(Wish::Open(Popup::Search(Search::new(sheet, at, from))))
    }

    pub(super) fn grant(&mut self, wishes: Vec<Wish>, project: &Project, requests: &mut Vec<Request>) {
        for wish in wishes {
            paint::again();
            match wish {
                Wish::Open(Popup::Search(_)) | Wish::Ask(_)
                    if let Err(refusal) = self.document.check_changeable() =>
                {
                    requests.push(Request::Notice(refusal.0))
                }
                Wish::Look(level) => self.look_into(level),
                Wish::Show(id) => self.show_cards([Piece::Card(id)].into()),
                Wish::Run(command) => self.run(command, project, requests),
                Wish::Open(popup) => self.popup = Some(popup),
                Wish::Ask(ask) => {
                    self.popup = self.document.editable().map(|sheet| Popup::Entry(Entry::new(sheet, ask)))
                }
                Wish::Request(request) => requests.push(request),
            }
        }
    }

    fn run(&mut self, command: Command, project: &Project, requests: &mut Vec<Request>) {
        let (inserts, deletes) = (
            matches!(command, Command::Insert { .. } | Command::Declare(_) | Command::Connect(..)),
            matches!(command, Command::Delete(_)),
        );
        let (titles, rearranges) = (
            matches!(command, Command::Frame(None, _)),
            matches!(&command, Command::Tidy(all) if all.is_empty()),
        );
        let level = self.document.sheet.as_ref().map(Sheet::level);
        let (edit, made) = match self.document.run(project, command) {
            Ok(done) => done,
            Err(refusal) => return requests.push(Request::Notice(refusal.0)),
        };
        requests.push(Request::Edit(edit));
        let (Some(sheet), Some(camera)) = (&self.document.sheet, &mut self.camera) else { return };
        self.gestures.cancel();
        if level != Some(sheet.level()) {
            camera.open_on(sheet);
        }
        // With room under it for a problem, and for what is said at the foot of the board.
        let with_foot = |bounds: Rect| Rect { max: bounds.max + Vec2::Y * 56.0, ..bounds };
        sheet.bounds_of(&made).into_iter().for_each(|bounds| camera.reveal(with_foot(bounds)));
        let next = match made.first() {
            Some(&Piece::Frame(index)) if titles => Some(Ask::Title(index)),
            _ => sheet.first_blank(&made).filter(|_| inserts).map(Ask::Fill),
        };
        self.popup = next.map(|ask| Popup::Entry(Entry::new(sheet, ask)));
        if deletes || !made.is_empty() {
            self.gestures.selection = made;
        }
        self.gestures.selection.retain(|piece| sheet.bounds_of(&[piece.clone()].into()).is_some());
        if rearranges {
            self.fit();
        }
    }

    pub(super) fn paint(&self, canvas: &mut Canvas) {
        if let (Some(sheet), Some(camera)) = (&self.document.sheet, &self.camera) {
            wirework_canvas::paint(canvas, sheet, camera, &self.gestures, self.view.min, theme::scale());
        }
    }
}
