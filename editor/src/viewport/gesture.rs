//! What the mouse is doing in the viewport, from the press of a button to its release.

use std::collections::BTreeSet;

use glam::Vec2;
use imgui::{Key, MouseButton, Ui};
use wirework_ecs::{Entity, List, Text, Transform};
use wirework_project::Scene;
use wirework_render_vk::Rect;

use super::brush::Brushing;
use super::compass;
use super::gizmo::{Drag, Gizmo, Handle, Held, Mode};
use super::sight::Sight;
use super::steering::Steering;
use super::toolbar::Tools;
use crate::keyboard;
use crate::request::Request;

/// What the pointer is over.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    /// A knob of the compass, and the side that it looks from.
    Side(glam::Vec3),
    Handle(Gizmo, Handle),
    /// An entity as a click would select it.
    Entity(Entity),
    Nothing,
}

pub(super) struct Gesture {
    button: MouseButton,
    start: Vec2,
    last: Vec2,
    /// Whether it has become more than a click.
    pub moved: bool,
    double: bool,
    target: Target,
    pub kind: Kind,
}

pub(super) enum Kind {
    Swing,
    /// By this many metres for each pixel.
    Pan(f32),
    Fly,
    Marquee,
    Transform(Box<Drag>, Vec<Held>),
    Brush(Box<Brushing>),
    /// It was cancelled, and waits for the button's release.
    Spent,
}

/// What a step of a gesture comes to.
pub(super) enum Outcome {
    /// It goes on.
    Nothing,
    /// It goes on, with these entities at these places in the world.
    Preview(Vec<(Entity, Transform)>),
    /// It goes on, with this brush work on a terrain.
    Brushed(Entity, List<Text>),
    /// It goes on, but what it has previewed is to be dropped.
    Cancelled,
    Done(Option<Request>),
    /// It was a click of the right button.
    Menu,
}

impl Gesture {
    /// The gesture that a button has just begun, if one has.
    pub(super) fn begin(ui: &Ui, sight: Sight<'_>, tools: &Tools, target: Target) -> Option<Gesture> {
        let buttons = [MouseButton::Left, MouseButton::Right, MouseButton::Middle];
        let button = buttons.into_iter().find(|&button| ui.is_mouse_clicked(button))?;
        let start = Vec2::from(ui.io().mouse_pos);
        let pans = tools.mode.is_none() || ui.is_key_down(Key::Space);
        let kind = match (button, target) {
            (MouseButton::Right, _) => Kind::Fly,
            (MouseButton::Left, _)
                if !ui.is_key_down(Key::Space)
                    && !matches!(target, Target::Side(_))
                    && let Some(brushing) = tools.brushes.begin(sight, start, ui.io().key_shift) =>
            {
                Kind::Brush(brushing.into())
            }
            (MouseButton::Left, Target::Handle(gizmo, handle)) if !pans => {
                let held =
                    sight.survey.movable.iter().filter_map(|&entity| Held::of(sight.scene.world(), entity));
                Kind::Transform(Box::new(Drag::begin(gizmo, handle, sight.lens, start)), held.collect())
            }
            (MouseButton::Left, _) if is_adding(ui) => Kind::Marquee,
            (MouseButton::Left, _) if !pans => Kind::Swing,
            _ => Kind::Pan(sight.lens.pixel_size(sight.point_at(start))),
        };
        let double = ui.is_mouse_double_clicked(button);
        Some(Gesture { button, start, last: start, moved: false, double, target, kind })
    }

    pub(super) fn marquee(&self) -> Option<Rect> {
        let rect = Rect { min: self.start.min(self.last), max: self.start.max(self.last) };
        (self.moved && matches!(self.kind, Kind::Marquee)).then_some(rect)
    }

    pub(super) fn drag(&self) -> Option<&Drag> {
        if let Kind::Transform(drag, _) = &self.kind { Some(drag) } else { None }
    }

    pub(super) fn brushing(&self) -> Option<&Brushing> {
        if let Kind::Brush(brushing) = &self.kind { Some(brushing) } else { None }
    }

    /// Its entities are no longer those of the scene.
    pub(super) fn forget_entities(&mut self) {
        self.target = Target::Nothing;
        if matches!(self.kind, Kind::Transform(..) | Kind::Brush(_)) {
            self.kind = Kind::Spent;
        }
    }

    pub(super) fn step(
        &mut self,
        ui: &Ui,
        sight: Sight<'_>,
        tools: &Tools,
        steering: &mut Steering,
    ) -> Outcome {
        // Its keys are not shortcuts.
        keyboard::claim(ui);
        let pixel = if ui.is_current_mouse_pos_valid() { ui.io().mouse_pos.into() } else { self.last };
        self.moved |= pixel.distance(self.start) >= ui.io().mouse_drag_threshold;
        let pixels = if self.moved { pixel - std::mem::replace(&mut self.last, pixel) } else { Vec2::ZERO };
        let released = !ui.is_mouse_down(self.button);
        let cancels = ui.is_key_pressed(Key::Escape) || ui.is_mouse_clicked(MouseButton::Right);
        match &mut self.kind {
            Kind::Marquee | Kind::Transform(..) | Kind::Brush(_) if cancels => {
                self.kind = Kind::Spent;
                return Outcome::Cancelled;
            }
            Kind::Transform(drag, held) if self.moved => {
                let before = drag.change;
                drag.follow(pixel, tools.snap(ui));
                let places =
                    || held.iter().map(|held| (held.entity, drag.change.apply(&drag.gizmo, held))).collect();
                return match released {
                    true => Outcome::Done(transform(sight.scene, drag.gizmo.mode, held, places())),
                    false if drag.change != before => Outcome::Preview(places()),
                    false => Outcome::Nothing,
                };
            }
            Kind::Brush(brushing) => {
                return match brushing.follow(sight, pixel) {
                    _ if released => Outcome::Done(Some(brushing.finish(sight.scene))),
                    Some((entity, strokes)) => Outcome::Brushed(entity, strokes),
                    None => Outcome::Nothing,
                };
            }
            Kind::Swing if self.moved => steering.swing(pixels),
            Kind::Pan(metres) if self.moved => steering.pan(pixels * *metres),
            Kind::Fly => self.moved |= steering.fly(ui, pixels),
            _ => {}
        }
        match (released, self.marquee(), self.button) {
            (false, ..) => Outcome::Nothing,
            (_, Some(rect), _) => Outcome::Done(Some(select_within(sight, rect))),
            _ if self.moved || matches!(self.kind, Kind::Spent) => Outcome::Done(None),
            (.., MouseButton::Left) => Outcome::Done(self.click(ui, sight, steering)),
            (.., MouseButton::Right) => Outcome::Menu,
            _ => Outcome::Done(None),
        }
    }

    fn click(&self, ui: &Ui, sight: Sight<'_>, steering: &mut Steering) -> Option<Request> {
        let mut selected = if is_adding(ui) { sight.survey.selected.clone() } else { Vec::new() };
        let entity = match self.target {
            Target::Side(side) => {
                steering.glide_to(steering.orbit.seen_from(side));
                return None;
            }
            _ if self.double && !is_adding(ui) && !sight.survey.is_covered => {
                steering.glide_to(steering.orbit.approaching(sight.point_at(self.start)));
                return None;
            }
            Target::Entity(entity) => Some(entity),
            // A handle that is only clicked does not hide what is under it.
            Target::Handle(..) => {
                let under = sight.entity_at(&[], self.start).filter(|&under| sight.stands_out(under));
                Some(sight.meant(under?, is_adding(ui)))
            }
            Target::Nothing => None,
        };
        match selected.iter().position(|&other| Some(other) == entity) {
            Some(index) => drop(selected.remove(index)),
            None => selected.extend(entity),
        }
        Some(select(sight.scene, selected))
    }
}

impl Target {
    pub(super) fn at(ui: &Ui, sight: Sight<'_>, gizmo: Option<Gizmo>, icons: &[(Entity, Vec2)]) -> Target {
        let pixel = Vec2::from(ui.io().mouse_pos);
        let handle = |gizmo: Gizmo| {
            Some(Target::Handle(gizmo, super::gizmo::handle_at(&gizmo.figures(&sight.lens), pixel)?))
        };
        let entity = || Some(Target::Entity(sight.meant(sight.entity_at(icons, pixel)?, is_adding(ui))));
        let side =
            compass::side_at(&sight.lens, pixel).filter(|_| !sight.survey.is_covered).map(Target::Side);
        side.or_else(|| gizmo.and_then(handle)).or_else(entity).unwrap_or(Target::Nothing)
    }
}

fn is_adding(ui: &Ui) -> bool {
    ui.io().key_shift || ui.io().key_ctrl || ui.io().key_super
}

pub(super) fn select(scene: &Scene, entities: impl IntoIterator<Item = Entity>) -> Request {
    Request::Select(entities.into_iter().map(|entity| scene.name(entity).to_owned()).collect())
}

fn select_within(sight: Sight<'_>, rect: Rect) -> Request {
    let within =
        sight.survey.things.within(sight.scene.world(), &sight.lens, rect).map(|entity| sight.whole(entity));
    let mut known = BTreeSet::new();
    select(
        sight.scene,
        sight.survey.selected.iter().copied().chain(within).filter(|&entity| known.insert(entity)),
    )
}

/// A drag that has come back to where it began is no edit.
fn transform(scene: &Scene, mode: Mode, held: &[Held], places: Vec<(Entity, Transform)>) -> Option<Request> {
    let verb = match mode {
        Mode::Move => "Move",
        Mode::Rotate => "Rotate",
        Mode::Scale => "Scale",
    };
    let changed = held.iter().zip(&places).any(|(held, (_, place))| held.place != *place);
    changed.then(|| scene.set_transforms(verb, &places).into())
}
