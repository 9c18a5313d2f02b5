//! A node's card: its size, and where everything is on it.

use glam::Vec2;
use lucide_icons::Icon;
use wirework_ecs::{Color, Type, Value};
use wirework_graph::model::{Flow, Item, Kind, Literal, NodeId, Source, pin};
use wirework_graph::{Fallback, PinType, Severity, show};
use wirework_render_vk::Rect;

use crate::area::Area;
use crate::commands::is_made_up;
use crate::lettering::{Label, Paragraph, Weight, highlight};
use crate::phrase::Phrase;
use crate::port::{Port, Slot};
use crate::sheet::Sheet;
use crate::style::{self, GRID, HEADER, LINE, MARGIN, ROW, Shape, Tone, type_color};

/// The widest line of a formula, and of a comment.
const FORMULA_WIDTH: f32 = 210.0;
/// Longer formulas and comments are cut short on the card.
const MOST_LINES: usize = 6;
/// Between a field's edge and its text.
const INSET: Vec2 = Vec2::new(6.0, 1.5);
/// A card with more inputs than this leaves out those that can stay empty and are.
const MOST_INPUTS: usize = 14;
const ICON_ROOM: f32 = 20.0;
/// How far from a loop's left side its body leaves, at the bottom.
const BODY_EXIT: f32 = 20.0;

/// What is drawn for one node, with the formulas that are written on it. Its parts are placed from its corner.
#[derive(Clone, Debug)]
pub struct Card {
    /// Where it is on the sheet.
    pub rect: Rect,
    /// Its pins.
    pub sockets: Vec<Socket>,
    /// The worst thing that is wrong with it.
    pub problem: Option<Problem>,
    /// Where to click for the inputs that it leaves out, or to leave them out again, if it has many.
    pub fold: Option<Rect>,
    pub(crate) header: f32,
    pub(crate) tone: Tone,
    pub(crate) labels: Vec<Label>,
    /// Whether no event leads to it.
    pub(crate) is_loose: bool,
}

/// A pin of a card.
#[derive(Clone, Debug)]
pub struct Socket {
    /// What it is.
    pub port: Port,
    /// Its middle.
    pub at: Vec2,
    /// Its type, if it has one and that is known.
    pub ty: Option<PinType>,
    /// Where its value is written, if it is an input without a wire.
    pub field: Option<Field>,
    /// The way that a wire leaves it.
    pub(crate) facing: Vec2,
    pub(crate) shape: Shape,
    pub(crate) color: u32,
    pub(crate) is_wired: bool,
}

/// Where an input's value is written.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its place.
    pub rect: Rect,
    /// Its value, if that is a plain yes or no.
    pub check: Option<bool>,
    /// Its value, if that is a plain colour.
    pub swatch: Option<Color>,
    /// Whether it must be filled, and is not.
    pub is_missing: bool,
}

/// An error or a warning about a card.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Which of the two.
    pub severity: Severity,
    /// The cause.
    pub message: String,
    /// The suggested fix.
    pub help: String,
    /// The node at fault, which may be written on the card.
    pub node: NodeId,
}

impl Card {
    /// The pin that is this port.
    pub fn socket(&self, port: &Port) -> Option<&Socket> {
        self.sockets.iter().find(|socket| socket.port == *port)
    }
}

struct Row {
    socket: Socket,
    label: Paragraph,
    value: Paragraph,
}

impl Row {
    fn new(socket: Socket, label: &str) -> Row {
        Row { socket, label: Paragraph::of(Label::plain(label, style::LABEL)), value: Paragraph::default() }
    }
}

impl Sheet {
    /// A card at the sheet's origin.
    pub(crate) fn build_card(&self, id: NodeId) -> Card {
        if self.is_state(id) {
            return self.state_card(id);
        }
        let (node, face) = (&self.graph[id], self.face(id));
        let is_loose = matches!(self.index.section(id).map(|section| section.item), Some(Item::Loose(_)));
        let title = self.card_title(id, face.title);
        let header = title.size.y + HEADER - LINE;
        let (mut in_header, right) = self.right_side(id);
        let left = self.left_side(id);
        in_header.extend(self.is_step(id).then(|| self.socket(Port::Entry(id), None)));

        let widest = |widths: &mut dyn Iterator<Item = f32>| widths.fold(0.0, f32::max);
        let label_width = widest(&mut left.iter().map(|row| row.label.size.x));
        let field_left = MARGIN + if label_width > 0.0 { label_width + 8.0 } else { 0.0 };
        let field_width =
            widest(&mut left.iter().filter_map(|row| Some(row.socket.field.as_ref()?.rect.max.x)));
        let right_width = widest(&mut right.iter().map(|row| row.label.size.x + 10.0));
        let notes = self.card_notes(id);
        let width = (MARGIN + ICON_ROOM + title.size.x + MARGIN)
            .max(field_left + field_width + right_width + if right.is_empty() { 8.0 } else { MARGIN })
            .max(Paragraph::new(&notes, FORMULA_WIDTH - 20.0, MOST_LINES).size.x + 2.0 * MARGIN)
            .max(if node.kind.is_loop() { 112.0 } else { 0.0 });
        let width = (width / GRID).ceil() * GRID;

        let icon = Label::new(char::from(face.icon), Weight::Icons, 14.0, 0xffffff);
        let mut labels = vec![Label { at: Vec2::new(MARGIN, HEADER / 2.0), ..icon }];
        labels.extend(title.placed(Vec2::new(MARGIN + ICON_ROOM, (HEADER - LINE) / 2.0)));
        let beside = |socket: Socket, y: f32| Socket {
            at: Vec2::new(if socket.port.gives() { width } else { 0.0 }, y),
            ..socket
        };
        let mut sockets: Vec<Socket> =
            in_header.into_iter().map(|socket| beside(socket, HEADER / 2.0)).collect();
        let mut bottom = header;
        for rows in [left, right] {
            let mut top = header + 4.0;
            for Row { mut socket, label, value } in rows {
                let (text_top, height) = (top + (ROW - LINE) / 2.0, ROW + (value.size.y - LINE).max(0.0));
                let label_left = if socket.port.gives() { width - MARGIN - label.size.x } else { MARGIN };
                labels.extend(label.placed(Vec2::new(label_left, text_top)));
                if let Some(field) = &mut socket.field {
                    field.rect = field.rect.moved(Vec2::new(field_left, text_top - INSET.y));
                    if field.check.is_none() {
                        field.rect.max.x = field_left + field_width;
                    }
                    let indent = if field.check.is_some() {
                        3.0
                    } else {
                        INSET.x + field.swatch.map_or(0.0, |_| ICON_ROOM)
                    };
                    labels.extend(value.placed(Vec2::new(field_left + indent, text_top)));
                }
                sockets.push(beside(socket, top + ROW / 2.0));
                top += height;
                bottom = bottom.max(top + 4.0);
            }
        }
        let fold = Some(self.spare_inputs(id).len()).filter(|&spare| spare > 0).map(|spare| {
            let (icon, words) = match self.layout.expanded.contains(&id) {
                true => (Icon::ChevronUp, "fewer".to_owned()),
                false => (Icon::ChevronDown, format!("{spare} more")),
            };
            let (row, middle) =
                (Rect::at(Vec2::new(0.0, bottom - 4.0), Vec2::new(width, ROW)), bottom + ROW / 2.0 - 4.0);
            labels.push(Label {
                at: Vec2::new(MARGIN, middle),
                ..Label::new(char::from(icon), Weight::Icons, 13.0, style::LABEL)
            });
            labels.push(Label {
                at: Vec2::new(MARGIN + ICON_ROOM, middle),
                ..Label::plain(words, style::LABEL)
            });
            bottom += ROW;
            row
        });
        if !notes.is_empty() {
            let notes = Paragraph::new(&notes, width - 2.0 * MARGIN + 1.0, MOST_LINES);
            let top = if bottom == header { bottom + 6.0 } else { bottom - 2.0 };
            bottom = top + notes.size.y + 6.0;
            labels.extend(notes.placed(Vec2::new(MARGIN, top)));
        }
        if node.kind.is_loop() {
            let label =
                Label::new(self.exit_label(id, Flow::Body), Weight::Plain, style::SMALL_TEXT, style::LABEL);
            bottom += if bottom == header { ROW } else { LINE };
            labels.push(Label { at: Vec2::new(BODY_EXIT + 11.0, bottom - 12.0), ..label });
            sockets.push(Socket {
                at: Vec2::new(BODY_EXIT, bottom),
                facing: Vec2::Y,
                ..self.socket(Port::Exit(id, Flow::Body), None)
            });
        }
        let rect = Rect::at(Vec2::ZERO, Vec2::new(width, bottom.ceil()));
        Card {
            rect,
            sockets,
            problem: None,
            fold,
            header,
            tone: if self.is_formula(id) { Tone::Formula } else { face.tone },
            labels,
            is_loose,
        }
    }

    fn card_title(&self, id: NodeId, title: String) -> Paragraph {
        let bold = |text: String, color| Label::new(text, Weight::Bold, style::TEXT, color);
        let is_linked = || self.index.readers(id).iter().any(|slot| self.is_link(slot));
        let name = self.graph[id]
            .name
            .as_ref()
            .filter(|name| !self.is_step(id) && (!is_made_up(name) || is_linked()));
        let mut runs = Vec::from_iter(name.map(|name| bold(format!("{name} = "), 0xffffff)));
        match self.is_formula(id).then(|| self.node_phrase(id)) {
            Some(phrase) => runs.extend(self.colored(&phrase.text, false, &phrase)),
            None if name.is_some() => runs.push(Label::plain(title, 0xffffff)),
            None => runs.push(bold(title, 0xffffff)),
        }
        Paragraph::new(&runs, FORMULA_WIDTH + 30.0, MOST_LINES)
    }

    fn card_notes(&self, id: NodeId) -> Vec<Label> {
        let small = |text: String, color| Label::new(text, Weight::Plain, style::SMALL_TEXT, color);
        let comment = Some(self.comment(id)).filter(|comment| !comment.is_empty());
        let remark =
            self.remark(id).map(|note| format!("{note}{}", if comment.is_some() { "\n" } else { "" }));
        remark
            .map(|note| small(note, style::DIM))
            .into_iter()
            .chain(comment.map(|text| small(text, style::COMMENT)))
            .collect()
    }

    fn colored(&self, text: &str, is_text: bool, phrase: &Phrase) -> Vec<Label> {
        highlight(text, is_text, |word| {
            let feed = phrase.feeds.iter().find(|feed| feed.name.split('.').next() == Some(word))?;
            Some(type_color(self.output_type(feed.source.0, &feed.source.1).map(PinType::Is).as_ref()))
        })
    }

    pub(crate) fn socket(&self, port: Port, ty: Option<PinType>) -> Socket {
        let is_wired = match &port {
            Port::Entry(id) => !self.index.before(*id).is_empty(),
            Port::Exit(id, flow) => self.graph[*id].flow(*flow).is_some(),
            Port::Input(slot) => self.source(slot).is_some_and(|(from, _)| self.is_card(from)),
            Port::Output(id, pin) => {
                self.index.readers(*id).iter().any(|slot| self.source(slot) == Some((*id, pin)))
            }
        };
        let (shape, color) = if port.is_flow() {
            (Shape::Arrow, style::FLOW)
        } else if !port.gives() && !is_wired && matches!(self.graph[port.node()].kind, Kind::Function { .. })
        {
            (Shape::Hidden, style::FLOW)
        } else {
            (Shape::of(ty.as_ref()), type_color(ty.as_ref()))
        };
        let facing = if port.gives() { Vec2::X } else { Vec2::NEG_X };
        Socket { port, at: Vec2::ZERO, ty, field: None, facing, shape, color, is_wired }
    }

    /// The outputs that are in the header, and those that have rows.
    fn right_side(&self, id: NodeId) -> (Vec<Socket>, Vec<Row>) {
        let (node, mut in_header, mut rows) = (&self.graph[id], Vec::new(), Vec::new());
        let in_flow = self.is_step(id) || node.kind.starts_flow();
        for flow in node.kind.flows().into_iter().filter(|_| in_flow) {
            let socket = self.socket(Port::Exit(id, flow), None);
            match (&node.kind, flow) {
                (Kind::If, _) | (_, Flow::Branch(_)) => {
                    rows.push(Row::new(socket, &self.exit_label(id, flow)))
                }
                (_, Flow::Next) => in_header.push(socket),
                (_, Flow::Body) => {}
            }
        }
        for (output, ty) in self.outputs(id) {
            let name = self.output_name(id, &output).filter(|name| !name.contains('.'));
            let label = match &ty {
                _ if node.kind == Kind::Let => String::new(),
                Some(ty) if matches!(node.kind, Kind::Function { .. } | Kind::Local(_)) => ty.to_string(),
                Some(ty) if name.is_none() && output == pin::RESULT => ty.to_string(),
                _ => name.unwrap_or(output.clone()),
            };
            let alone = !in_flow && output == pin::RESULT;
            let socket = self.socket(Port::Output(id, output), ty.map(PinType::Is));
            if alone { in_header.push(socket) } else { rows.push(Row::new(socket, &label)) }
        }
        (in_header, rows)
    }

    fn left_side(&self, id: NodeId) -> Vec<Row> {
        let socket = |slot: &Slot| {
            // What an operator wants is only how it would read a typed number.
            let is_operand = matches!(self.graph[slot.0].kind, Kind::Binary(operator) if operator.symbol() != operator.name());
            let open = |ty: &PinType| {
                (is_operand
                    || matches!(
                        ty,
                        PinType::Shown | PinType::AnyList | PinType::AnyMap | PinType::Item | PinType::Key
                    ))
                    && self.source(slot).is_some()
            };
            let ty =
                self.wanted(slot).filter(|ty| !open(ty)).or_else(|| self.given_type(slot).map(PinType::Is));
            self.socket(Port::Input(slot.clone()), ty)
        };
        if self.is_formula(id) {
            let feeds = self.node_phrase(id).feeds.into_iter().filter(|feed| !feed.is_link);
            let wired = feeds.map(|feed| {
                let ty = self.given_type(&feed.slots[0]).map(PinType::Is);
                Row::new(self.socket(Port::Input(feed.slots[0].clone()), ty), &feed.name)
            });
            return wired.chain(self.blanks(id).iter().map(|slot| Row::new(socket(slot), "_"))).collect();
        }
        let row = |slot: Slot| {
            let (socket, label) = (socket(&slot), self.input_label(id, &slot));
            let has_field = !socket.is_wired || self.is_link(&slot);
            let mut row = Row::new(socket, if label.is_empty() && !has_field { &slot.1 } else { &label });
            if has_field {
                let (field, value) = self.build_field(&slot, row.socket.ty.as_ref());
                (row.socket.field, row.value) = (Some(field), value);
            }
            row
        };
        let left_out = if self.layout.expanded.contains(&id) { Vec::new() } else { self.spare_inputs(id) };
        self.rows(id).into_iter().filter(|slot| !left_out.contains(&slot.1)).map(row).collect()
    }

    fn spare_inputs(&self, id: NodeId) -> Vec<String> {
        let mut inputs = self.inputs(id);
        let has_many = inputs.len() > MOST_INPUTS && self.is_step(id);
        inputs.retain(|pin| {
            has_many
                && !matches!(pin.fallback, Fallback::Required)
                && self.graph[id].input(&pin.name).is_none()
        });
        inputs.into_iter().map(|pin| pin.name).collect()
    }

    /// A field at the origin, and what is written in it.
    fn build_field(&self, slot: &Slot, ty: Option<&PinType>) -> (Field, Paragraph) {
        let input = self.graph[slot.0].input(&slot.1).map(|input| &input.source);
        let fallback =
            || self.inputs(slot.0).into_iter().find(|pin| pin.name == slot.1).map(|pin| pin.fallback);
        let mut field =
            Field { rect: Rect::new(0.0, 0.0, 0.0, 0.0), check: None, swatch: None, is_missing: false };
        let runs = match (input, input.is_none().then(fallback).flatten(), ty) {
            (Some(&Source::Literal(Literal::Bool(on))), ..)
            | (None, Some(Fallback::Value(Value::Bool(on))), _) => {
                field.check = Some(on);
                Vec::from_iter(
                    on.then(|| Label::new(char::from(Icon::Check), Weight::Icons, 14.0, style::INK)),
                )
            }
            (None, Some(Fallback::Value(value)), Some(PinType::Is(ty))) => {
                vec![Label::plain(show(&value, ty, &|_| String::new()), style::DIM)]
            }
            (None, Some(Fallback::Required), _) => {
                field.is_missing = true;
                let what = ty.map_or("value".to_owned(), PinType::to_string);
                vec![Label::plain(
                    if self.is_changed(slot) { "variable or field" } else { &what },
                    style::DIM,
                )]
            }
            (None, ..) if matches!(self.graph[slot.0].kind, Kind::Function { .. }) => {
                vec![Label::plain("no default", style::DIM)]
            }
            (None, _, ty) => {
                vec![Label::plain(if ty == Some(&PinType::Entities) { "everyone" } else { "–" }, style::DIM)]
            }
            (Some(source), ..) => {
                let typed = self.typed(slot);
                let spelt =
                    matches!(source, Source::Literal(Literal::Text(_))) && !typed.starts_with(['"', '=']);
                field.swatch =
                    Color::from_hex(&typed).filter(|_| spelt && ty == Some(&PinType::Is(Type::Color)));
                match typed.strip_prefix('=').filter(|_| self.takes_words(slot)) {
                    Some(formula) => self.colored(formula, false, &self.input_phrase(slot)),
                    None if spelt && !self.takes_words(slot) => vec![Label::plain(typed, type_color(ty))],
                    None if self.takes_words(slot) => {
                        self.colored(&broken_at_escapes(&typed), true, &self.input_phrase(slot))
                    }
                    None => self.colored(&typed, false, &self.input_phrase(slot)),
                }
            }
        };
        let value = Paragraph::new(&runs, FORMULA_WIDTH, MOST_LINES);
        let size = value.size + 2.0 * INSET + Vec2::X * field.swatch.map_or(0.0, |_| ICON_ROOM);
        field.rect.max =
            if field.check.is_some() { Vec2::splat(size.y) } else { size.max(Vec2::new(44.0, 0.0)) };
        (field, value)
    }
}

/// Words with a line break for each `\n`.
fn broken_at_escapes(words: &str) -> String {
    words.split("\\\\").map(|part| part.replace("\\n", "\n")).collect::<Vec<_>>().join("\\\\")
}
