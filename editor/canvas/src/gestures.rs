//! Turns the mouse into selections and commands.

use std::collections::BTreeSet;

use glam::Vec2;
use wirework_graph::model::NodeId;
use wirework_render_vk::Rect;

use crate::area::Area;
use crate::camera::Camera;
use crate::commands::{Command, Refusal};
use crate::hit::Hit;
use crate::layout::Frame;
use crate::paint::minimap;
use crate::port::{End, Piece, Port, Selection, Slot, cards_in};
use crate::sheet::Sheet;
use crate::style::{GRID, HEADER};

/// How far the pointer moves before a press is a drag, in pixels of the view.
const SLACK: f32 = 4.0;
const ZOOM_PER_NOTCH: f32 = 1.2;
/// A drag within this many pixels of the view's edge scrolls it, at up to `EDGE_SPEED` pixels a second.
const EDGE: f32 = 20.0;
const EDGE_SPEED: f32 = 700.0;

/// The mouse during one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mouse {
    /// The pointer, in the view.
    pub at: Vec2,
    /// Whether it is over the view, with nothing in the way.
    pub is_over: bool,
    /// Whether the left, right and middle buttons are down.
    pub down: [bool; 3],
    /// Whether the left button has just gone down a second time.
    pub double: bool,
    /// Notches of the wheel, away from the user.
    pub wheel: f32,
    /// Shift or Ctrl: a click adds to the selection.
    pub adds: bool,
    /// Alt: a click cuts wires, and a drag does not snap.
    pub alt: bool,
    /// Space: the left button pans.
    pub pans: bool,
    /// The frame's length.
    pub seconds: f32,
}

/// What the user has asked for.
#[derive(Clone, Debug)]
pub enum Intent {
    /// A command.
    Run(Command),
    /// The search for a node to put at a point of the sheet, perhaps on the end of a wire.
    Search(Vec2, Option<Port>),
    /// The editor of an input's value.
    Edit(Slot),
    /// Whatever a double click on a card or a frame edits.
    Open(Piece),
    /// The menu of something at a point of the sheet.
    Menu(Hit, Vec2),
    /// A card to select and bring into view, on whichever level it is.
    Show(NodeId),
    /// A breakpoint on a card, or no longer.
    Break(NodeId),
    /// Something that cannot be done.
    Refused(Refusal),
}

#[derive(Clone, Debug)]
pub(crate) enum Drag {
    /// A button is down, and the pointer has not yet moved.
    Pressed(usize, Hit),
    Pan,
    Minimap,
    /// What was selected before the box.
    Box(Selection),
    Move {
        carried: Selection,
        by: Vec2,
        onto: Option<End>,
    },
    Resize(usize),
    /// `lifted` is the input that the wire's end was taken from. `over` is where it would go, and whether it can.
    Wire {
        from: Port,
        lifted: Option<Slot>,
        over: Option<(Port, Result<(), Refusal>)>,
        fitting: BTreeSet<Port>,
    },
}

/// What the mouse is doing to a sheet.
#[derive(Clone, Debug, Default)]
pub struct Gestures {
    /// What is selected.
    pub selection: Selection,
    /// What the pointer is over, while nothing is being dragged.
    pub hover: Hit,
    /// A wire that hangs from a port to a point, while a node is being chosen for it.
    pub dangling: Option<(Port, Vec2)>,
    pub(crate) drag: Option<Drag>,
    /// On the sheet: the pointer, and where the button went down.
    pub(crate) pointer: Vec2,
    pub(crate) start: Vec2,
    last: Mouse,
}

impl Gestures {
    /// The pointer, on the sheet.
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// Whether a button is being held.
    pub fn is_busy(&self) -> bool {
        self.drag.is_some()
    }

    /// Gives up a drag.
    pub fn cancel(&mut self) {
        (self.drag, self.hover) = (None, Hit::Blank);
    }

    /// Why the wire that is being dragged cannot go where it is.
    pub fn objection(&self) -> Option<&Refusal> {
        if let Some(Drag::Wire { over: Some((_, Err(refusal))), .. }) = &self.drag {
            Some(refusal)
        } else {
            None
        }
    }

    /// Takes one frame of the mouse.
    pub fn update(&mut self, sheet: &Sheet, camera: &mut Camera, mouse: Mouse) -> Option<Intent> {
        let last = std::mem::replace(&mut self.last, mouse);
        if mouse.is_over && mouse.wheel != 0.0 {
            camera.zoom_by(ZOOM_PER_NOTCH.powf(mouse.wheel), mouse.at);
        }
        if matches!(self.drag, Some(Drag::Box(_) | Drag::Move { .. } | Drag::Wire { .. } | Drag::Resize(_))) {
            let past = (EDGE - mouse.at).max(Vec2::ZERO) - (mouse.at - camera.size + EDGE).max(Vec2::ZERO);
            camera.pan((past / EDGE).clamp(Vec2::NEG_ONE, Vec2::ONE) * EDGE_SPEED * mouse.seconds.min(0.05));
        }
        self.pointer = camera.to_sheet(mouse.at);
        let in_map = minimap(sheet, camera).is_some_and(|(map, _)| map.holds(mouse.at));
        let hit = if mouse.is_over && !in_map { sheet.hit(self.pointer, camera.zoom()) } else { Hit::Blank };
        self.hover = if self.drag.is_none() { hit.clone() } else { Hit::Blank };
        let Some(mut drag) = self.drag.take() else {
            let button = (0..3).find(|&button| mouse.is_over && mouse.down[button] && !last.down[button])?;
            self.start = self.pointer;
            if button == 0
                && mouse.double
                && !in_map
                && let Some(intent) = self.double_click(&hit)
            {
                return Some(intent);
            }
            self.drag = Some(if button == 0 && in_map { Drag::Minimap } else { Drag::Pressed(button, hit) });
            return None;
        };
        if let Drag::Pressed(button, pressed) = &drag
            && self.pointer.distance(self.start) * camera.zoom() > SLACK
        {
            drag = self.begin(sheet, *button, pressed, &mouse);
        }
        self.carry_on(sheet, camera, &mut drag, &hit, &mouse);
        if mouse.down.contains(&true) {
            self.drag = Some(drag);
            return None;
        }
        self.release(sheet, drag, &hit, &mouse)
    }

    fn double_click(&self, hit: &Hit) -> Option<Intent> {
        match hit {
            Hit::Blank => Some(Intent::Search(self.pointer, None)),
            Hit::Wire(end) => Some(Intent::Run(Command::Bend(end.clone(), self.pointer))),
            Hit::Piece(piece) => Some(Intent::Open(piece.clone())),
            _ => None,
        }
    }

    fn begin(&mut self, sheet: &Sheet, button: usize, pressed: &Hit, mouse: &Mouse) -> Drag {
        let wire = |from: Port, lifted| {
            let ports = sheet.cards.values().flat_map(|card| &card.sockets).map(|socket| &socket.port);
            let fitting = ports.filter(|port| sheet.can_fit(&from, port).is_ok()).cloned().collect();
            Drag::Wire { from, lifted, over: None, fitting }
        };
        let piece = match pressed {
            _ if button > 0 || mouse.pans => return Drag::Pan,
            Hit::Blank | Hit::Wire(_) | Hit::Batching(_) | Hit::Piece(Piece::Arrow(_)) => {
                return Drag::Box(if mouse.adds { self.selection.clone() } else { Selection::new() });
            }
            Hit::Corner(index) => return Drag::Resize(*index),
            Hit::Port(_, Port::Input(slot))
                if let Some((from, output)) =
                    sheet.source(slot).filter(|&(from, _)| sheet.is_card(from) && !sheet.is_link(slot)) =>
            {
                return wire(Port::Output(from, output.to_owned()), Some(slot.clone()));
            }
            Hit::Port(_, port) => return wire(port.clone(), None),
            Hit::Field(card, _) | Hit::Dot(card) | Hit::Fold(card) => Piece::Card(*card),
            Hit::Piece(piece) => piece.clone(),
        };
        if !self.selection.contains(&piece) && !mouse.adds {
            self.selection.clear();
        }
        self.selection.insert(piece);
        Drag::Move { carried: sheet.carried(&self.selection), by: Vec2::ZERO, onto: None }
    }

    fn carry_on(&mut self, sheet: &Sheet, camera: &mut Camera, drag: &mut Drag, hit: &Hit, mouse: &Mouse) {
        match drag {
            Drag::Pressed(..) | Drag::Resize(_) => {}
            Drag::Pan => camera.pan(mouse.at - camera.to_view(self.start)),
            Drag::Minimap => {
                if let Some((map, scale)) = minimap(sheet, camera) {
                    let target =
                        sheet.bounds().centre() + (mouse.at.clamp(map.min, map.max) - map.centre()) / scale;
                    camera.pan(camera.size / 2.0 - camera.to_view(target));
                }
            }
            Drag::Box(before) => {
                let area = self.marquee();
                // A frame is taken only whole, so that a box can be drawn inside it.
                let whole = sheet.pieces_where(|rect| area.holds(rect.min) && area.holds(rect.max));
                self.selection = sheet.pieces_where(|rect| rect.overlaps(area));
                self.selection.retain(|piece| !matches!(piece, Piece::Frame(_)) || whole.contains(piece));
                self.selection.extend(before.iter().cloned());
            }
            Drag::Move { by, onto, .. } => {
                let free = self.pointer - self.start;
                *by = if mouse.alt { free.round() } else { (free / GRID).round() * GRID };
                let alone = cards_in(&self.selection).next().filter(|_| self.selection.len() == 1);
                *onto = alone.and_then(|id| {
                    let rect = sheet.cards[&id].rect.moved(*by);
                    let header = Vec2::new(rect.centre().x, rect.min.y + HEADER / 2.0);
                    let near = sheet
                        .wires_near(self.pointer, HEADER / 2.0)
                        .chain(sheet.wires_near(header, HEADER / 2.0));
                    near.into_iter().find(|end| sheet.splice(id, end).is_some()).cloned()
                });
            }
            Drag::Wire { from, over, .. } => {
                let target = match hit {
                    Hit::Port(_, port) => Some(port.clone()).filter(|port| port != from),
                    Hit::Field(_, slot) if !from.is_flow() => Some(Port::Input(slot.clone())),
                    _ => hit
                        .card()
                        .filter(|&card| Some(card) != sheet.card_of(from.node()))
                        .and_then(|card| sheet.mate(card, from)),
                };
                if target.as_ref() != over.as_ref().map(|(port, _)| port) {
                    *over = target.map(|port| (port.clone(), sheet.can_connect(from, &port)));
                }
            }
        }
    }

    pub(crate) fn marquee(&self) -> Rect {
        Rect { min: self.start.min(self.pointer), max: self.start.max(self.pointer) }
    }

    fn release(&mut self, sheet: &Sheet, drag: Drag, hit: &Hit, mouse: &Mouse) -> Option<Intent> {
        let command = match drag {
            Drag::Pressed(_, Hit::Batching(head)) => return sheet.obstacle(head).map(Intent::Show),
            Drag::Pressed(0 | 1, Hit::Dot(id)) => return Some(Intent::Break(id)),
            Drag::Pressed(0, Hit::Fold(id)) => Command::Fold(id),
            Drag::Pressed(0, pressed) => return self.click(pressed, mouse),
            Drag::Pressed(1, Hit::Blank) => return Some(Intent::Search(self.pointer, None)),
            Drag::Pressed(1, pressed) => {
                let piece = if let Hit::Piece(piece) = &pressed {
                    Some(piece.clone())
                } else {
                    pressed.card().map(Piece::Card)
                };
                if let Some(piece) = piece.filter(|piece| !self.selection.contains(piece)) {
                    self.selection = [piece].into();
                }
                return Some(Intent::Menu(pressed, self.pointer));
            }
            Drag::Pressed(..) | Drag::Pan | Drag::Minimap | Drag::Box(_) => return None,
            Drag::Move { by: Vec2::ZERO, onto: None, .. } => return None,
            Drag::Move { by, onto, .. } => Command::Move { selection: self.selection.clone(), by, onto },
            Drag::Resize(index) => {
                let frame = sheet.frames()[index].clone();
                Command::Frame(Some(index), Frame { rect: Rect { max: self.pointer, ..frame.rect }, ..frame })
            }
            Drag::Wire { over: Some((_, Err(refusal))), .. } => return Some(Intent::Refused(refusal)),
            Drag::Wire { lifted: Some(slot), over: Some((to, _)), .. } if to == Port::Input(slot.clone()) => {
                return None;
            }
            Drag::Wire { lifted: Some(slot), over: Some((to, _)), .. } => Command::Rewire(slot, to),
            Drag::Wire { lifted: Some(slot), .. } => Command::Cut(Port::Input(slot)),
            Drag::Wire { from, over: Some((to, _)), .. } => Command::Connect(from, to),
            Drag::Wire { from, .. } => {
                return match hit.card() {
                    None => mouse.is_over.then_some(Intent::Search(self.pointer, Some(from))),
                    Some(card) if Some(card) == sheet.card_of(from.node()) => None,
                    Some(_) if sheet.is_state(from.node()) => {
                        Some(Intent::Refused(Refusal("A transition leads to another state.".to_owned())))
                    }
                    Some(card) => Some(Intent::Refused(Refusal(format!(
                        "{} has no free pin that fits this wire.",
                        sheet.title(card)
                    )))),
                };
            }
        };
        Some(Intent::Run(command))
    }

    fn click(&mut self, hit: Hit, mouse: &Mouse) -> Option<Intent> {
        let piece = match hit {
            Hit::Port(_, port) if mouse.alt => return Some(Intent::Run(Command::Cut(port))),
            Hit::Wire(end) if mouse.alt => return Some(Intent::Run(Command::Cut(end.port()))),
            Hit::Field(_, slot) if !mouse.adds => return Some(Intent::Edit(slot)),
            Hit::Piece(piece) => Some(piece),
            hit => hit.card().map(Piece::Card),
        };
        if !mouse.adds {
            self.selection.clear();
        }
        if let Some(piece) = piece.filter(|piece| !self.selection.remove(piece)) {
            self.selection.insert(piece);
        }
        None
    }
}
