//! All that stands between a player's devices and the game, outside the tick and the snapshot: menus, the focus and the pointer on a
//! game's screens, the touch screen's controls, the language and the player's settings. It needs no window, so scenarios work it too.
//!
//! It holds no picture of the screens. They are made from the game's state as `sheet`s whenever they are drawn or used, by `screens` and
//! `shell`. `gestures` works them, and what `deeds` makes of that reaches a tick as a [`Choice`].

mod deeds;
mod drawing;
mod finding;
mod gestures;
mod hud;
mod lobby;
mod preferences;
mod screens;
mod sheet;
mod shell;
mod touch;
mod words;

use wirework_assets::Typesetter;
use wirework_ecs::{Entity, Text, Vec2};
use wirework_screens::{Area, Cursor, Laid};

pub use self::drawing::{Overlay, Preview, Previewed};
pub use self::hud::Sight;
use self::lobby::Lobby;
pub use self::preferences::Preferences;
use self::sheet::{Makings, Place, Sheet};
pub use self::shell::WindowState;
use self::shell::{Facts, Menu};
use self::touch::Finger;
use self::words::Words;
pub(crate) use self::words::own_words;
use crate::choice::Choice;
use crate::controls::{Button, Key, PadButton};
use crate::cue::CueKind;
use crate::features::camera::Camera;
use crate::features::menus::{Menus, SLOT};
use crate::features::outcome::Outcome;
use crate::features::players::{Audience, MAX_PLAYERS};
use crate::features::ruling::ruling_or_usual;
use crate::features::screens::{Screen, Widget};
use crate::features::sounds::Hush;
use crate::game::Names;
use crate::input::Command;
use crate::languages::Language;
use crate::stage::Stage;

/// The window that scenarios are played in, in pixels.
pub(crate) const SCENARIO_WINDOW: Vec2 = Vec2::new(1280.0, 720.0);
/// How many ticks the screen that ends a game is up before it can be used.
const ENDING_GRACE: u32 = 50;

/// The kind of device that a player last used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Device {
    /// The keyboard and the mouse.
    #[default]
    Desk,
    /// A gamepad.
    Pad,
    /// The screen.
    Touch,
}

/// What one player is doing.
#[derive(Default)]
struct Hand {
    device: Device,
    /// In pixels.
    pointer: Vec2,
    /// The button that is held on a page, and the seconds until it counts again.
    repeat: Option<(Button, f32)>,
    /// The way that the left stick counts as pushed.
    stick: Option<PadButton>,
    /// The part of a notch that the wheel has turned.
    wheel: f32,
}

/// What can be typed in: a widget, or one of the lobby's.
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Widget(Entity),
    Lobby(usize),
}

/// A field that is being typed in with the keyboard on the screen.
#[derive(Clone, Copy)]
struct Typing {
    field: Field,
    has_capitals: bool,
}

#[derive(Default)]
pub(crate) struct Interface {
    pub preferences: Preferences,
    /// A language's code that overrules the player's settings, and those of the system's languages.
    pub chosen_language: Option<String>,
    pub system_languages: Vec<String>,
    pub window: Option<WindowState>,
    /// In a game that is online, the one player who is at this machine.
    pub own: Option<u8>,
    pub lobby: Lobby,
    /// In pixels.
    pub size: Vec2,
    /// From the back to the front.
    menus: Vec<Menu>,
    /// For how many ticks the game has been over, unless the player has put that screen away.
    ending: Option<u32>,
    rebinding: Option<Button>,
    typing: Option<Typing>,
    cursors: Vec<(Place, Cursor)>,
    hands: [Hand; MAX_PLAYERS as usize],
    fingers: Vec<Finger>,
    /// The pages as they were last laid out for a gesture, until anything changes.
    laid: Option<Vec<(Sheet, Laid)>>,
    typesetter: Option<Typesetter>,
    /// Whether the gesture in hand is the pointer's.
    is_clicking: bool,
    /// Whether the player has asked to quit, which takes a last tick.
    is_quitting: bool,
    commands: Vec<Command>,
    pub cues: Vec<CueKind>,
}

impl Interface {
    pub(crate) fn new() -> Interface {
        Interface { size: SCENARIO_WINDOW, ending: Some(0), ..Interface::default() }
    }

    fn language_place(&self, names: &Names) -> usize {
        let wishes =
            self.chosen_language.iter().chain([&self.preferences.language]).chain(&self.system_languages);
        wishes.filter_map(|code| Language::nearest(&names.languages, code)).next().unwrap_or(0)
    }

    pub(crate) fn language<'a>(&self, names: &'a Names) -> &'a Language {
        &names.languages[self.language_place(names)]
    }

    /// The player whose the menus are.
    pub(crate) fn first(&self) -> u8 {
        self.own.unwrap_or(1)
    }

    /// Those who are at this machine.
    pub(crate) fn players(&self, stage: &Stage) -> impl Iterator<Item = u8> + use<> {
        let (own, most) = (self.own, stage.game.about.players);
        own.into_iter().chain(stage.play.players().filter(move |&it| own.is_none() && it <= most))
    }

    /// The part of a window in which a player sees the world, or with 0 all of it.
    pub(crate) fn area_of(&self, stage: &Stage, player: u8, window: Area) -> Area {
        if self.own.is_some() || stage.game.about.players == 1 {
            window
        } else {
            stage.area_of(player, window)
        }
    }

    fn hand(&mut self, player: u8) -> &mut Hand {
        &mut self.hands[usize::from(player.max(1)) - 1]
    }

    pub(crate) fn device(&self, player: u8) -> Device {
        self.hands[usize::from(player.clamp(1, MAX_PLAYERS)) - 1].device
    }

    /// Hands `make` what one player's pages are made from.
    fn with_makings<T>(&self, stage: &Stage, player: u8, make: impl FnOnce(Makings<'_>) -> T) -> T {
        let (names, typed) = (&stage.game.names, stage.play.screens.typed.iter().map(|it| it.1.as_str()));
        let typed: Vec<&str> = typed.filter(|it| !it.is_empty()).collect();
        let words = Words {
            book: &self.language(names).book,
            typed: &typed,
            bindings: &names.bindings,
            preferences: &self.preferences,
            device: self.device(player),
        };
        make(Makings { world: &stage.world, names, words })
    }

    /// Every page that is up, from the back to the front. A menu hides all the others.
    fn sheets(&self, stage: &Stage) -> Vec<Sheet> {
        let keyboard = self
            .typing
            .and_then(|it| self.with_makings(stage, self.first(), |makings| self.keyboard(it, makings)));
        if let Some(&menu) = self.menus.last() {
            let facts = Facts {
                name: &stage.game.name,
                has_save: stage.play.shelf.slots.contains(SLOT),
                seats: stage.game.about.seats,
            };
            let sheet = || self.with_makings(stage, self.first(), |makings| self.menu(menu, makings, facts));
            return vec![keyboard.filter(|_| menu == Menu::Lobby).unwrap_or_else(sheet)];
        }
        let owner = |entity| Audience::of(&stage.world, entity);
        let screens = stage
            .play
            .screens
            .stacked(&stage.world)
            .into_iter()
            .filter(|&it| {
                !matches!(self.typing, Some(Typing { field: Field::Widget(field), .. }) if Screen::holding(&stage.world, field) == Some(it))
            })
            .filter_map(|it| self.with_makings(stage, owner(it), |makings| makings.screen(it)));
        let (modal, others): (Vec<Sheet>, Vec<Sheet>) = screens.partition(|it| it.is_modal);
        let dialogues = (0..=stage.game.about.seats).filter_map(|player| {
            self.with_makings(stage, player, |it| it.dialogue(&stage.play.dialogue, player))
        });
        let ending = self
            .shows_ending(stage)
            .then(|| self.with_makings(stage, self.first(), |makings| self.ending(makings, stage)));
        let all = others.into_iter().chain(ending).chain(dialogues).chain(modal).chain(keyboard);
        all.filter(|it| self.own.is_none_or(|own| it.is_for(own))).collect()
    }

    fn keyboard(&self, Typing { field, has_capitals }: Typing, makings: Makings<'_>) -> Option<Sheet> {
        let (player, label, typed) = match field {
            Field::Widget(entity) => {
                let widget = makings
                    .world
                    .get::<Widget>(entity)
                    .filter(|_| Widget::is_usable(makings.world, entity))?;
                (
                    Audience::of(makings.world, entity),
                    makings.words.say(&widget.text),
                    widget.typed.to_string(),
                )
            }
            Field::Lobby(nth) => (0, makings.words.own(lobby::LABELS[nth]), self.lobby.shown(nth)),
        };
        Some(Sheet { player, ..makings.keyboard(label, typed, has_capitals) })
    }

    pub(crate) fn shows_ending(&self, stage: &Stage) -> bool {
        stage.play.ending.outcome != Outcome::Playing
            && self.ending.is_some()
            && ruling_or_usual::<Menus>(&stage.world).endings
    }

    fn ending_is_ready(&self) -> bool {
        self.ending.is_some_and(|ticks| ticks >= ENDING_GRACE)
    }

    /// The screen in front of those that take a player's input.
    fn modal_screen(stage: &Stage, player: u8) -> Option<Entity> {
        let world = &stage.world;
        let is_modal = |&it: &Entity| {
            world.get::<Screen>(it).is_some_and(|it| it.modal)
                && [0, player].contains(&Audience::of(world, it))
        };
        stage.play.screens.stacked(world).into_iter().rfind(is_modal)
    }

    /// Whether a page takes all of a player's input.
    pub(crate) fn is_modal(&self, stage: &Stage, player: u8) -> bool {
        !self.menus.is_empty()
            || stage.play.dialogue.is_up_for(player)
            || Interface::modal_screen(stage, player).is_some()
    }

    /// Whether the game gets an action meanwhile: only if the screen in front, or a button on it, is worked by it.
    pub(crate) fn lets_through(&self, stage: &Stage, player: u8, action: &Text) -> bool {
        let (world, screen) =
            (&stage.world, Interface::modal_screen(stage, player).filter(|_| self.menus.is_empty()));
        screen.and_then(|it| world.get::<Screen>(it)).is_some_and(|it| it.action == *action)
            || screen.is_some()
                && world
                    .query::<(Entity, &Widget)>()
                    .any(|(entity, it)| it.action == *action && Screen::holding(world, entity) == screen)
    }

    /// Whether the game's controls leave a button to the pause menu.
    fn pauses_on(&self, stage: &Stage, button: Button) -> bool {
        [Button::Key(Key::Escape), Button::Pad(PadButton::Start)].contains(&button)
            && !stage.game.names.bindings.uses(self.preferences.named_by(button))
            && self.can_pause(stage)
    }

    fn can_pause(&self, stage: &Stage) -> bool {
        self.menus.is_empty() && ruling_or_usual::<Menus>(&stage.world).pause
    }

    pub(crate) fn pause(&mut self, stage: &Stage, player: u8) {
        if self.can_pause(stage) {
            self.open(Menu::Pause(player));
        }
    }

    pub(crate) fn open_title(&mut self, stage: &Stage) {
        if ruling_or_usual::<Menus>(&stage.world).title {
            self.open(Menu::Title);
        }
    }

    fn open(&mut self, menu: Menu) {
        self.menus.push(menu);
        self.laid = None;
    }

    pub(crate) fn is_in_menu(&self) -> bool {
        !self.menus.is_empty()
    }

    pub(crate) fn is_rebinding(&self) -> bool {
        self.rebinding.is_some()
    }

    pub(crate) fn hush(&self) -> Hush {
        match self.menus.first() {
            None => Hush::Nothing,
            Some(_) if self.own.is_some() && self.menus.last() != Some(&Menu::Waiting) => Hush::Nothing,
            // The music is what its volume is set by.
            Some(Menu::Pause(_)) if self.menus.last() != Some(&Menu::Sound) => Hush::Everything,
            Some(_) => Hush::World,
        }
    }

    pub(crate) fn choose(&mut self, player: u8, choice: Choice) {
        self.commands.push(Command::Choice { player, choice });
    }

    /// What the next tick is to be told.
    pub(crate) fn take_commands(&mut self, stage: &Stage) -> Vec<Command> {
        let is_up = !self.menus.is_empty();
        let choice = (is_up != stage.play.is_interrupted).then_some(if is_up {
            Choice::Pause
        } else {
            Choice::Resume
        });
        choice
            .map(|choice| Command::Choice { player: 1, choice })
            .into_iter()
            .chain(self.commands.drain(..))
            .collect()
    }

    /// Follows a tick. Only one that was played, and not run again, opens anything.
    pub(crate) fn follow(&mut self, stage: &Stage, is_live: bool) {
        self.laid = None;
        self.ending = if stage.play.ending.outcome == Outcome::Playing {
            Some(0)
        } else {
            self.ending.map(|it| it.saturating_add(1))
        };
        self.typing
            .take_if(|it| matches!(it.field, Field::Widget(it) if !Widget::is_usable(&stage.world, it)));
        let is_up = |place: &Place| match place {
            Place::Menu(menu) => self.menus.contains(menu),
            Place::Screen(screen) => Screen::is_up(&stage.world, *screen),
            Place::Ending => self.ending != Some(0),
            Place::Dialogue(..) => {
                !stage.play.dialogue.answers.is_empty() || !stage.play.dialogue.lines.is_empty()
            }
            Place::Keyboard => self.typing.is_some(),
        };
        self.cursors.retain(|it| is_up(&it.0));
        if self.is_quitting && self.commands.is_empty() {
            self.is_quitting = false;
            self.cues.push(CueKind::Quit);
        }
        let cues = stage.cues.iter().rev().take_while(|cue| is_live && cue.tick == stage.play.tick);
        cues.for_each(|cue| self.hear(&cue.kind));
    }

    /// Does what a tick asks of the menus.
    pub(crate) fn hear(&mut self, cue: &CueKind) {
        match cue {
            CueKind::Settings if self.menus.is_empty() => self.open(Menu::Settings),
            CueKind::Online(wish) => self.lobby.wishes.push((**wish).clone()),
            _ => {}
        }
    }

    /// What has been chosen, in a game that no menu pauses.
    pub(crate) fn take_choices(&mut self) -> impl Iterator<Item = Command> {
        self.commands.extract_if(.., |it| *it != Command::Close)
    }

    /// Whether the player has asked to quit such a game.
    pub(crate) fn take_quitting(&mut self) -> bool {
        let is_quitting = std::mem::take(&mut self.is_quitting);
        if is_quitting {
            self.commands.clear();
            self.cues.push(CueKind::Quit);
        }
        is_quitting
    }

    /// Whether nothing is being dragged, so that the player's settings are worth writing.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.cursors.iter().all(|it| !it.1.is_held()) && self.hands.iter().all(|it| it.repeat.is_none())
    }
}

impl Stage {
    /// The first player who looks through the same camera as another.
    pub(crate) fn viewer(&self, player: u8) -> u8 {
        let camera = |player| Camera::active(&self.world, player).map(|it| it.0);
        self.play.players().find(|&other| other == player || camera(other) == camera(player)).unwrap_or(1)
    }

    /// Two players are side by side, and more have a quarter each.
    fn area_of(&self, player: u8, window: Area) -> Area {
        let viewers = || self.play.players().filter(|&it| self.viewer(it) == it);
        let Some(nth) = viewers().position(|it| player > 0 && it == self.viewer(player)) else {
            return window;
        };
        let size = (window.size()
            / [Vec2::ONE, Vec2::new(2.0, 1.0), Vec2::splat(2.0)][viewers().count().min(3) - 1])
            .floor();
        Area::at(window.min + size * Vec2::new((nth % 2) as f32, (nth / 2) as f32), size)
    }
}
