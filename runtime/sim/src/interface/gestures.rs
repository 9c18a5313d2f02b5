//! Works the pages with what devices do, and passes the rest on to the controls graph.

use wirework_ecs::Vec2;
use wirework_screens::{Answer, Area, Cursor, Gesture, Laid};

use super::sheet::{Deed, Place, Sheet};
use super::touch::{Finger, Role, Thumbs};
use super::{Device, Field, Interface};
use crate::choice::Choice;
use crate::controls::{Button, DeviceEvent, Key, MouseButton, PadButton, Side};
use crate::features::screens::{Widget, WidgetKind};
use crate::stage::Stage;

/// In seconds: how long a held button takes to count again, at first and from then on.
const REPEATS: [f32; 2] = [0.4, 0.1];
/// How far a stick is pushed to count as a step, and how far back it has to come.
const STICK_STEP: [f32; 2] = [0.6, 0.35];
/// How far the mouse has to move at once to count as the device in use, in pixels. A knock on the table is less.
const MOUSE_STIR: f32 = 4.0;

/// What a key or a button means on a page.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Gesture(Gesture),
    Back,
    Erase,
    /// The keyboard on the screen is done with.
    Done,
    /// The answer of a dialogue at this place.
    Number(usize),
}

/// `named` is what the controls graph calls the button, which differs once the player has changed it.
fn meaning(
    button: Button,
    named: Button,
    place: &Place,
    is_in_field: bool,
    is_shortcut: bool,
) -> Option<Meaning> {
    use {self::Key as K, Button::*, PadButton as P};
    let (is_dialogue, step) =
        (matches!(place, Place::Dialogue(..)), |x, y| Some(Meaning::Gesture(Gesture::Step(Vec2::new(x, y)))));
    match button {
        Key(K::Up) | Pad(P::Up) => step(0.0, -1.0),
        Key(K::Down) | Pad(P::Down) => step(0.0, 1.0),
        Key(K::Left) | Pad(P::Left) => step(-1.0, 0.0),
        Key(K::Right) | Pad(P::Right) => step(1.0, 0.0),
        Key(K::Enter | K::NumpadEnter) | Pad(P::South) => Some(Meaning::Gesture(Gesture::Accept)),
        Key(K::Escape) | Pad(P::East) => Some(Meaning::Back),
        Pad(P::Start) if matches!(place, Place::Menu(_)) => Some(Meaning::Back),
        Pad(P::Start) if *place == Place::Keyboard => Some(Meaning::Done),
        Key(K::Backspace) | Pad(P::West) if is_in_field => Some(Meaning::Erase),
        // The screen that ends a game leaves the rest to the game, which goes on behind it.
        _ if is_in_field || is_shortcut || *place == Place::Ending => None,
        _ if is_dialogue && matches!(named, Key(K::E) | Pad(P::West)) => {
            Some(Meaning::Gesture(Gesture::Accept))
        }
        Key(K::W) => step(0.0, -1.0),
        Key(K::S) => step(0.0, 1.0),
        Key(K::A) => step(-1.0, 0.0),
        Key(K::D) => step(1.0, 0.0),
        Key(K::Space) => Some(Meaning::Gesture(Gesture::Accept)),
        Key(key) if is_dialogue => key.name().parse::<usize>().ok()?.checked_sub(1).map(Meaning::Number),
        _ => None,
    }
}

impl Interface {
    /// Takes in what one player's device has done, and gives what that player's controls graph is to get of it.
    pub(crate) fn take(
        &mut self,
        event: DeviceEvent,
        player: u8,
        stage: &Stage,
        captures_pointer: bool,
    ) -> Vec<DeviceEvent> {
        self.note_device(event, player);
        let passed = match event {
            DeviceEvent::Touch(id, at) => {
                self.touch(id, at.filter(|it| it.is_finite()), player, stage, captures_pointer)
            }
            DeviceEvent::Wheel(notches) if notches.is_finite() && notches != 0.0 => {
                self.wheel(notches, player, stage)
            }
            DeviceEvent::FocusLost => {
                let thumbs = Thumbs::new(&stage.game.names.bindings, Area::of(self.size), captures_pointer);
                let lift = |finger: Finger| thumbs.follow(&mut Finger { has_strayed: true, ..finger }, None);
                let lifted: Vec<DeviceEvent> = self.fingers.drain(..).flat_map(lift).collect();
                lifted.into_iter().chain(self.sort(event, player, stage)).collect()
            }
            _ => self.sort(event, player, stage).into_iter().collect(),
        };
        let (is_modal, window) = (self.is_modal(stage, player), Area::of(self.size));
        let (area, mut all) = (self.area_of(stage, player, window), Vec::new());
        for event in passed {
            match event {
                DeviceEvent::MouseMoved(_) if is_modal => {}
                DeviceEvent::PointerAt(_) if captures_pointer && area != window => {
                    all.push(DeviceEvent::PointerAt(Vec2::splat(0.5)))
                }
                DeviceEvent::PointerAt(at) if area != window => {
                    all.push(DeviceEvent::PointerAt((at * self.size - area.min) / area.size()))
                }
                _ => all.push(event),
            }
            if event == DeviceEvent::MouseButton(MouseButton::Left, true) && !is_modal {
                self.choose(player, Choice::Click);
            }
        }
        all
    }

    pub(crate) fn note_device(&mut self, event: DeviceEvent, player: u8) {
        self.hand(player).device = match (event, Button::of(event)) {
            (DeviceEvent::Touch(..), _) => Device::Touch,
            (DeviceEvent::PadStick(_, at), _) if at.length() > STICK_STEP[1] => Device::Pad,
            (DeviceEvent::MouseMoved(by), _) if by.length() > MOUSE_STIR => Device::Desk,
            (_, Some((button, by))) if by >= 0.5 => {
                if button.is_on_pad() {
                    Device::Pad
                } else {
                    Device::Desk
                }
            }
            _ => return,
        };
    }

    /// Gives the event, as the controls graph names it, unless a page takes it. No page takes a release, so nothing sticks.
    fn sort(&mut self, event: DeviceEvent, player: u8, stage: &Stage) -> Option<DeviceEvent> {
        match event {
            DeviceEvent::KeyLabel(key, label) => self.preferences.note_label(key, label),
            DeviceEvent::Text(letter) => self.type_in(Some(letter), player, stage),
            DeviceEvent::PointerAt(at) if at.is_finite() => {
                self.hand(player).pointer = at * self.size;
                self.point(Gesture::Point(at * self.size), player, stage);
            }
            DeviceEvent::PadStick(Side::Left, at) => self.steer(at, player, stage),
            DeviceEvent::FocusLost | DeviceEvent::PadLost => {
                (self.hand(player).repeat, self.hand(player).stick) = (None, None);
                self.point(Gesture::Release(Vec2::NEG_ONE), player, stage);
            }
            _ => {}
        }
        let Some((button, by)) = Button::of(event) else { return Some(event) };
        let at = self.hand(player).pointer;
        if by < 0.5 {
            self.hand(player).repeat.take_if(|it| it.0 == button);
            if button == Button::Mouse(MouseButton::Left) {
                self.point(Gesture::Release(at), player, stage);
            }
        } else if self.press(button, at, player, stage) {
            return None;
        }
        Some(self.preferences.named_by(button).event(by))
    }

    /// Says whether a page, or the pause menu, has taken it.
    fn press(&mut self, button: Button, at: Vec2, player: u8, stage: &Stage) -> bool {
        if let Some(named) = self.rebinding {
            self.rebind(named, button);
        } else if button == Button::Mouse(MouseButton::Left) {
            return self.point(Gesture::Press(at), player, stage);
        } else if let Button::Mouse(_) = button {
            return self.point(Gesture::Point(at), player, stage);
        } else if !self.key(button, REPEATS[0], player, stage) {
            let pauses = self.pauses_on(stage, button);
            if pauses {
                self.pause(stage, player);
            }
            return pauses;
        }
        true
    }

    fn rebind(&mut self, named: Button, pressed: Button) {
        let gives_up = [Button::Key(Key::Escape), Button::Pad(PadButton::Start)].contains(&pressed)
            || named.is_on_pad() != pressed.is_on_pad();
        if !gives_up {
            self.preferences.bind(named, pressed);
        }
        (self.rebinding, self.laid) = (None, None);
    }

    fn wheel(&mut self, notches: f32, player: u8, stage: &Stage) -> Vec<DeviceEvent> {
        let button = Button::Mouse(if notches > 0.0 { MouseButton::WheelUp } else { MouseButton::WheelDown });
        if let Some(named) = self.rebinding {
            self.rebind(named, button);
            return Vec::new();
        } else if self.point(Gesture::Scroll(notches), player, stage) {
            return Vec::new();
        }
        // A touchpad turns it by small parts of a notch, which add up.
        let hand = self.hand(player);
        hand.wheel = notches + if hand.wheel * notches > 0.0 { hand.wheel } else { 0.0 };
        let taps = (hand.wheel.abs() as usize).min(8);
        hand.wheel = hand.wheel.fract();
        let tap = [1.0, 0.0].map(|by| self.preferences.named_by(button).event(by));
        [DeviceEvent::Wheel(notches)].into_iter().chain(std::iter::repeat_n(tap, taps).flatten()).collect()
    }

    /// The left stick steps as the D-pad does.
    fn steer(&mut self, at: Vec2, player: u8, stage: &Stage) {
        let (hand, ways) = (
            self.hand(player),
            [
                (PadButton::Up, at.y),
                (PadButton::Down, -at.y),
                (PadButton::Left, -at.x),
                (PadButton::Right, at.x),
            ],
        );
        if hand.stick.is_some_and(|held| ways.iter().any(|it| it.0 == held && it.1 > STICK_STEP[1])) {
            return;
        }
        let (before, now) = (hand.stick, ways.into_iter().find(|it| it.1 > STICK_STEP[0]).map(|it| it.0));
        hand.stick = now;
        hand.repeat.take_if(|it| Some(it.0) == before.map(Button::Pad));
        if let Some(way) = now.filter(|_| self.rebinding.is_none()) {
            self.key(Button::Pad(way), REPEATS[0], player, stage);
        }
    }

    /// Lets a frame's time pass, in which held buttons count again.
    pub(crate) fn frame(&mut self, seconds: f32, stage: &Stage) {
        for player in self.players(stage) {
            let Some((button, left)) = self.hand(player).repeat.take() else { continue };
            if left > seconds {
                self.hand(player).repeat = Some((button, left - seconds));
            } else {
                self.key(button, REPEATS[1], player, stage);
            }
        }
    }

    pub(super) fn cursor(&mut self, place: &Place) -> &mut Cursor {
        let found = self.cursors.iter().position(|it| it.0 == *place).unwrap_or_else(|| {
            self.cursors.retain(|it| !matches!((&it.0, place), (Place::Dialogue(one, _), Place::Dialogue(other, _)) if one == other));
            self.cursors.push((place.clone(), Cursor::default()));
            self.cursors.len() - 1
        });
        &mut self.cursors[found].1
    }

    /// The field that has the focus on the page that takes a player's keys, or that the keyboard on the screen is for.
    fn field(&self, page: Option<&(Sheet, Laid)>, stage: &Stage) -> Option<Field> {
        match page? {
            (Sheet { place: Place::Keyboard, .. }, _) => self.typing.map(|it| it.field),
            (sheet, laid) if let &Deed::Widget(entity) = sheet.deed(laid.focus) => Some(entity)
                .filter(|&it| stage.world.get::<Widget>(it).is_some_and(|it| it.kind == WidgetKind::Field))
                .map(Field::Widget),
            (sheet, laid) if let &Deed::Fill(nth) = sheet.deed(laid.focus) => Some(Field::Lobby(nth)),
            _ => None,
        }
    }

    fn keyed(all: &[(Sheet, Laid)], player: u8) -> Option<&(Sheet, Laid)> {
        all.iter().rfind(|(sheet, _)| sheet.is_for(player) && sheet.page.takes_focus)
    }

    pub(super) fn type_in(&mut self, letter: Option<char>, player: u8, stage: &Stage) {
        self.laid = None;
        let all = self.lay_out(stage);
        match self.field(Interface::keyed(&all, player), stage) {
            Some(Field::Widget(field)) => {
                self.use_widget(field, letter.map_or(crate::Use::Erase, crate::Use::Type), player, stage)
            }
            Some(Field::Lobby(nth)) => self.lobby.type_in(nth, letter),
            None => {}
        }
    }

    /// Says whether a page has taken a key or a gamepad's button. One that steps counts again after some seconds.
    fn key(&mut self, button: Button, again: f32, player: u8, stage: &Stage) -> bool {
        self.laid = None;
        let all = self.lay_out(stage);
        let Some(page @ (sheet, laid)) = Interface::keyed(&all, player) else { return false };
        let is_in_field = self.field(Some(page), stage).is_some();
        let named = self.preferences.named_by(button);
        let mut bindings =
            stage.game.names.bindings.0.iter().filter(|it| it.button == named && !it.action.is_empty());
        let is_shortcut = matches!(sheet.place, Place::Screen(_))
            && bindings.any(|it| self.lets_through(stage, player, &it.action));
        let meaning = meaning(button, named, &sheet.place, is_in_field, is_shortcut);
        match meaning {
            Some(Meaning::Back) if sheet.back == Deed::Nothing => {
                return matches!(sheet.place, Place::Menu(_));
            }
            Some(Meaning::Back) => self.answer(Answer::Back, sheet, player, stage),
            Some(Meaning::Done) => self.carry_out(&Deed::Typed { enters: true }, None, player, stage),
            Some(Meaning::Erase) => self.type_in(None, player, stage),
            Some(Meaning::Gesture(gesture)) => self.gesture(gesture, page, player, stage),
            Some(Meaning::Number(nth)) => {
                let answers = laid
                    .spots
                    .iter()
                    .filter(|it| matches!(sheet.deed(Some(it.id)), Deed::Choose(Choice::Answer(_))));
                answers
                    .skip(nth)
                    .take(1)
                    .for_each(|spot| self.answer(Answer::Pressed(spot.id), sheet, player, stage));
            }
            None => return is_in_field && !button.is_on_pad(),
        }
        if matches!(meaning, Some(Meaning::Erase | Meaning::Gesture(Gesture::Step(_)))) {
            self.hand(player).repeat = Some((button, again));
        }
        true
    }

    fn gesture(&mut self, gesture: Gesture, (sheet, laid): &(Sheet, Laid), player: u8, stage: &Stage) {
        self.is_clicking = matches!(gesture, Gesture::Release(_));
        if let Some(answer) = self.cursor(&sheet.place).respond(gesture, laid) {
            self.answer(answer, sheet, player, stage);
        }
    }

    /// Says whether the pointer is on a page, or on nothing behind one that takes all input.
    fn point(&mut self, gesture: Gesture, player: u8, stage: &Stage) -> bool {
        let all = self.lay_out(stage);
        let at = if let Gesture::Point(at) | Gesture::Press(at) | Gesture::Release(at) = gesture {
            at
        } else {
            self.hand(player).pointer
        };
        let is_held = |place: &Place| self.cursors.iter().any(|it| it.0 == *place && it.1.is_held());
        let page = all.iter().rfind(|(sheet, laid)| {
            sheet.is_for(player) && (sheet.is_modal || laid.frame.contains(at) || is_held(&sheet.place))
        });
        for (sheet, _) in all
            .iter()
            .filter(|it| !it.0.page.takes_focus && page.is_none_or(|page| page.0.place != it.0.place))
        {
            self.cursor(&sheet.place).blur();
        }
        match page {
            // A line of dialogue is gone on from by a click anywhere.
            Some((sheet, _))
                if matches!(gesture, Gesture::Press(_))
                    && sheet.deeds.contains(&Deed::Choose(Choice::Continue)) =>
            {
                self.carry_out(&Deed::Choose(Choice::Continue), None, player, stage)
            }
            Some(page) if self.rebinding.is_none() => self.gesture(gesture, page, player, stage),
            _ => {}
        }
        let is_taken = page.is_some();
        // The pointer moves many times in a frame, and changes only the focus.
        self.laid = matches!(gesture, Gesture::Point(_)).then_some(all);
        is_taken
    }

    /// Whether a player's pointer is on a page, and so not in the world.
    pub(crate) fn covers_pointer(&mut self, player: u8, stage: &Stage) -> bool {
        if self.is_modal(stage, player) {
            return true;
        }
        let (all, at) = (self.lay_out(stage), self.hand(player).pointer);
        self.laid.insert(all).iter().any(|(sheet, laid)| sheet.is_for(player) && laid.frame.contains(at))
    }

    fn touch(
        &mut self,
        id: u64,
        at: Option<Vec2>,
        player: u8,
        stage: &Stage,
        captures_pointer: bool,
    ) -> Vec<DeviceEvent> {
        let (thumbs, at) = (
            Thumbs::new(&stage.game.names.bindings, Area::of(self.size), captures_pointer),
            at.map(|it| it * self.size),
        );
        let known = self.fingers.iter().position(|it| it.id == id).map(|place| self.fingers.remove(place));
        let mut finger = match (known, at) {
            (Some(finger), _) => finger,
            (None, Some(at)) => {
                self.hand(player).pointer = at;
                let is_on_page =
                    self.rebinding.take().is_some() || self.point(Gesture::Press(at), player, stage);
                let role = if is_on_page { Role::Page } else { thumbs.role_at(at, self.can_pause(stage)) };
                Finger { id, role, from: at, at, has_strayed: false }
            }
            (None, None) => return Vec::new(),
        };
        let events = thumbs.follow(&mut finger, at);
        match (finger.role, at) {
            (Role::Page, Some(at)) if known.is_some() => _ = self.point(Gesture::Point(at), player, stage),
            (Role::Page, None) => _ = self.point(Gesture::Release(finger.at), player, stage),
            (Role::Pause, None) => self.pause(stage, player),
            _ => {}
        }
        self.fingers.extend(at.map(|_| finger));
        events
    }
}
