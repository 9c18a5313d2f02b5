//! The screens that every game has: its title, pause menu and settings, and those that end it.

use wirework_assets::Color;
use wirework_ecs::Vec2;
use wirework_screens::{Item, Kind, Page, Side};

use super::lobby::Errand;
use super::sheet::{Deed, Makings, Place, Sheet};
use super::words::Own;
use super::{Interface, Preferences};
use crate::choice::Choice;
use crate::controls::Button;
use crate::cue::CueKind;
use crate::features::menus::Menus;
use crate::features::outcome::Outcome;
use crate::features::ruling::ruling_or_usual;
use crate::features::window::Quality;
use crate::stage::Stage;

pub(super) const DIMS: f32 = 0.6;
/// How many presses take a volume from one end to the other.
const STEPS: f32 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Menu {
    Title,
    /// With the player who has opened it.
    Pause(u8),
    AskRestart,
    Lobby,
    /// For the others, online.
    Waiting,
    Settings,
    Sound,
    Picture,
    Controls,
    Buttons {
        on_pad: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Setting {
    Volume(usize),
    Mute,
    Language,
    Fullscreen,
    Vsync,
    Quality,
    LookSpeed,
    InvertLook,
    Rumble,
}

/// What the menus are told of their game.
#[derive(Clone, Copy)]
pub(super) struct Facts<'a> {
    pub name: &'a str,
    pub has_save: bool,
    pub seats: u8,
}

/// How a game's window is set, for its settings screen to show.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is what the node of that name sets")]
pub struct WindowState {
    pub fullscreen: bool,
    pub vsync: bool,
    pub quality: Quality,
}

impl Preferences {
    fn volumes(&mut self) -> [&mut f32; 4] {
        [&mut self.volume, &mut self.music, &mut self.effects, &mut self.ambience]
    }
}

fn percent(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

impl Interface {
    pub(super) fn menu(&self, menu: Menu, makings: Makings<'_>, facts: Facts<'_>) -> Sheet {
        let (words, menus) = (makings.words, ruling_or_usual::<Menus>(makings.world));
        let (title, width) = match menu {
            Menu::Title => return self.title(makings, facts, &menus),
            Menu::Lobby => return self.lobby(makings),
            Menu::Waiting => return self.waiting(makings),
            Menu::Pause(_) => (if self.own.is_some() { Own::Menu } else { Own::Paused }, 360.0),
            Menu::AskRestart => (Own::AskRestart, 520.0),
            Menu::Settings => (Own::Settings, 440.0),
            Menu::Sound => (Own::Sound, 520.0),
            Menu::Picture => (Own::Picture, 520.0),
            Menu::Controls => (Own::Controls, 520.0),
            Menu::Buttons { on_pad } => (if on_pad { Own::Gamepad } else { Own::Keyboard }, 620.0),
        };
        let page = Page {
            title: words.own(title),
            title_side: Side::Middle,
            width: Some(width),
            dims: DIMS,
            has_cross: true,
            ..Page::default()
        };
        let mut sheet = Sheet { back: Deed::Back, ..Sheet::new(Place::Menu(menu), page) };
        if let (Menu::Pause(_), Some(place)) = (menu, self.reached_at(words)) {
            sheet.add(Kind::Text, place, Deed::Nothing).side = Side::Middle;
        }
        // Online, what concerns the whole game is the host's to choose.
        let (own, rules) = (&self.preferences, self.first() == 1);
        let button = |text, deed| (Kind::Button, text, deed);
        let toggle = |text, is_on, setting| (Kind::Toggle(is_on), text, Deed::Set(setting));
        let items: Vec<Option<(Kind, Own, Deed)>> = match menu {
            Menu::Pause(player) => vec![
                Some(button(Own::Resume, Deed::Back)),
                (rules && menus.saves).then(|| button(Own::Save, Deed::Leave(Choice::Save))),
                (rules && menus.saves && facts.has_save)
                    .then(|| button(Own::Load, Deed::Leave(Choice::Load))),
                Some(button(Own::Settings, Deed::Open(Menu::Settings))),
                (rules && makings.names.levels.len() > 1)
                    .then(|| button(Own::RestartLevel, Deed::Leave(Choice::RestartLevel))),
                rules.then(|| button(Own::RestartGame, Deed::Open(Menu::AskRestart))),
                match self.own {
                    Some(1) => Some(button(Own::StopHosting, Deed::Run(Errand::Leave))),
                    Some(_) => Some(button(Own::Leave, Deed::Run(Errand::Leave))),
                    None if player > 1 => Some(button(Own::Leave, Deed::Leave(Choice::Leave))),
                    None => (menus.online && facts.seats > 1)
                        .then(|| button(Own::Online, Deed::Open(Menu::Lobby))),
                },
                Some(button(Own::Quit, Deed::Quit)),
            ],
            Menu::AskRestart => {
                vec![Some(button(Own::No, Deed::Back)), Some(button(Own::Yes, Deed::Leave(Choice::Restart)))]
            }
            Menu::Settings => {
                let (languages, name) =
                    (&makings.names.languages, self.language(makings.names).name.to_string());
                vec![
                    Some(button(Own::Sound, Deed::Open(Menu::Sound))),
                    self.window.map(|_| button(Own::Picture, Deed::Open(Menu::Picture))),
                    Some(button(Own::Controls, Deed::Open(Menu::Controls))),
                    (languages.len() > 1).then_some((
                        Kind::Choice(name),
                        Own::Language,
                        Deed::Set(Setting::Language),
                    )),
                ]
            }
            Menu::Sound => {
                let volumes = [
                    (Own::Volume, own.volume),
                    (Own::Music, own.music),
                    (Own::Effects, own.effects),
                    (Own::Ambience, own.ambience),
                ];
                let slider = |(nth, (text, share))| {
                    Some((
                        Kind::Slider { share, shown: percent(share) },
                        text,
                        Deed::Set(Setting::Volume(nth)),
                    ))
                };
                volumes
                    .into_iter()
                    .enumerate()
                    .map(slider)
                    .chain([Some(toggle(Own::Mute, own.mute, Setting::Mute))])
                    .collect()
            }
            Menu::Picture => {
                let quality = |it: WindowState| {
                    words.own([Own::Auto, Own::Low, Own::Medium, Own::High][it.quality as usize])
                };
                vec![
                    self.window.map(|it| toggle(Own::Fullscreen, it.fullscreen, Setting::Fullscreen)),
                    self.window.map(|it| toggle(Own::Vsync, it.vsync, Setting::Vsync)),
                    self.window
                        .map(|it| (Kind::Choice(quality(it)), Own::Quality, Deed::Set(Setting::Quality))),
                ]
            }
            Menu::Controls => {
                let [least, most] = Preferences::LOOK_SPEEDS;
                let speed = Kind::Slider {
                    share: (own.look_speed - least) / (most - least),
                    shown: percent(own.look_speed),
                };
                let buttons = |text, on_pad| {
                    (!words.bindings.rows(on_pad).is_empty())
                        .then(|| button(text, Deed::Open(Menu::Buttons { on_pad })))
                };
                vec![
                    buttons(Own::Keyboard, false),
                    buttons(Own::Gamepad, true),
                    Some((speed, Own::LookSpeed, Deed::Set(Setting::LookSpeed))),
                    Some(toggle(Own::InvertLook, own.invert_look, Setting::InvertLook)),
                    Some(toggle(Own::Rumble, own.rumble, Setting::Rumble)),
                ]
            }
            Menu::Buttons { on_pad } => {
                self.buttons(on_pad, makings, &mut sheet);
                vec![Some(button(Own::Reset, Deed::ResetButtons { on_pad }))]
            }
            Menu::Title | Menu::Lobby | Menu::Waiting => Vec::new(),
        };
        let back =
            (!matches!(menu, Menu::Pause(_) | Menu::AskRestart)).then(|| button(Own::Back, Deed::Back));
        for (kind, text, deed) in items.into_iter().chain([back]).flatten() {
            sheet.add(kind, words.own(text), deed);
        }
        sheet
    }

    fn title(
        &self,
        Makings { words, .. }: Makings<'_>,
        Facts { name, has_save, seats }: Facts<'_>,
        menus: &Menus,
    ) -> Sheet {
        let page = Page {
            width: Some(900.0),
            has_plate: false,
            dims: DIMS,
            title_size: 72.0,
            title_side: Side::Middle,
            ..Page::default()
        };
        let mut sheet = Sheet::new(Place::Menu(Menu::Title), page);
        if menus.logo.is_empty() {
            sheet.page.title = words.name(name);
        } else {
            sheet.add(
                Kind::Image { picture: menus.logo.to_string(), height: 220.0 },
                String::new(),
                Deed::Nothing,
            );
        }
        let subtitle = sheet.add(Kind::Text, words.say(&menus.subtitle), Deed::Nothing);
        (subtitle.side, subtitle.size) = (Side::Middle, 24.0);
        sheet.add(Kind::Space(24.0), String::new(), Deed::Nothing);
        let goes_on = (menus.saves && has_save).then_some((Own::Continue, Deed::Leave(Choice::Load)));
        let online = (menus.online && seats > 1).then_some((Own::Online, Deed::Open(Menu::Lobby)));
        for (text, deed) in goes_on
            .into_iter()
            .chain([(Own::Play, Deed::Back)])
            .chain(online)
            .chain([(Own::Settings, Deed::Open(Menu::Settings)), (Own::Quit, Deed::Quit)])
        {
            let [before, after] =
                [(); 2].map(|()| sheet.item(Kind::Space(0.0), String::new(), Deed::Nothing));
            let button = Item { size: 23.0, ..sheet.item(Kind::Button, words.own(text), deed) };
            sheet.add_grid(3, vec![before, button, after]);
        }
        sheet
    }

    fn buttons(&self, on_pad: bool, Makings { words, .. }: Makings<'_>, sheet: &mut Sheet) {
        let rows = words.bindings.rows(on_pad);
        let columns = rows.iter().map(|row| row.1.len()).max().unwrap_or(0) + 1;
        for (label, buttons) in rows {
            let mut cells = vec![sheet.item(Kind::Text, words.name(&label), Deed::Nothing)];
            cells.extend(buttons.into_iter().map(|button: Button| {
                let (text, tooltip) = match self.rebinding == Some(button) {
                    true => (words.own(Own::PressOne), words.own(Own::CancelHint)),
                    false => (words.name(&self.preferences.label(button)), String::new()),
                };
                Item { size: 17.0, tooltip, ..sheet.item(Kind::Button, text, Deed::Rebind(button)) }
            }));
            sheet.add_grid(columns, cells);
        }
    }

    /// Its buttons are greyed at first, or a player who was still jumping would press one unread.
    pub(super) fn ending(&self, Makings { words, .. }: Makings<'_>, stage: &Stage) -> Sheet {
        let (ending, is_ready) = (&stage.play.ending, self.ending_is_ready());
        let (message, has_won) = (words.say(&ending.message), ending.outcome == Outcome::Won);
        let (title, rest) = message.split_once('\n').unwrap_or((&message, ""));
        let page = Page {
            title: Some(title.to_owned())
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| words.own(if has_won { Own::Won } else { Own::Lost })),
            title_size: 52.0,
            title_color: (!has_won).then(|| Color::hex(0xff8f7a)),
            title_side: Side::Middle,
            place: Vec2::new(0.5, 0.3),
            width: Some(640.0),
            takes_focus: is_ready,
            ..Page::default()
        };
        let mut sheet = Sheet { is_modal: false, back: Deed::Dismiss, ..Sheet::new(Place::Ending, page) };
        sheet.add(Kind::Text, rest.to_owned(), Deed::Nothing).side = Side::Middle;
        sheet.add(Kind::Space(4.0), String::new(), Deed::Nothing);
        let next = (has_won && stage.next_level().is_some())
            .then_some((Own::NextLevel, Deed::Leave(Choice::NextLevel)));
        let again = (!has_won && stage.play.level != stage.play.first_level)
            .then_some((Own::RestartLevel, Deed::Leave(Choice::RestartLevel)));
        let rest = [
            (Own::PlayAgain, Deed::Leave(Choice::Restart)),
            (Own::KeepPlaying, Deed::Dismiss),
            (Own::Quit, Deed::Quit),
        ];
        let button = |(text, deed)| Item {
            is_enabled: is_ready,
            size: 18.0,
            ..sheet.item(Kind::Button, words.own(text), deed)
        };
        let is_offered = |it: &(Own, Deed)| self.first() == 1 || !matches!(it.1, Deed::Leave(_));
        let buttons: Vec<Item> =
            next.into_iter().chain(again).chain(rest).filter(is_offered).map(button).collect();
        sheet.add_grid(buttons.len(), buttons);
        sheet
    }

    /// Presses, nudges or slides a setting.
    pub(super) fn change(&mut self, setting: Setting, nudge: i8, slid: Option<f32>, stage: &Stage) {
        let share = |now: f32| {
            (slid.unwrap_or(now + f32::from(nudge) / STEPS).clamp(0.0, 1.0) * STEPS).round() / STEPS
        };
        let next = |now: usize, count: usize| (now + count).wrapping_add_signed(nudge.into()) % count;
        let (own, [least, most], languages) =
            (&mut self.preferences, Preferences::LOOK_SPEEDS, &stage.game.names.languages);
        match (setting, self.window) {
            (Setting::Volume(nth), _) => *own.volumes()[nth] = share(*own.volumes()[nth]),
            (Setting::LookSpeed, _) => {
                let speed = slid
                    .map_or(own.look_speed + 0.1 * f32::from(nudge), |share| least + share * (most - least));
                own.look_speed = (speed.clamp(least, most) * 10.0).round() / 10.0;
            }
            (Setting::Mute, _) => own.mute ^= true,
            (Setting::InvertLook, _) => own.invert_look ^= true,
            (Setting::Rumble, _) => own.rumble ^= true,
            (Setting::Language, _) => {
                let code =
                    languages[next(self.language_place(&stage.game.names), languages.len())].code.to_string();
                (self.preferences.language, self.chosen_language) = (code, None);
            }
            (Setting::Fullscreen, _) => self.cues.push(CueKind::Fullscreen(None)),
            (Setting::Vsync, _) => self.cues.push(CueKind::Vsync(None)),
            (Setting::Quality, window) => self.cues.extend(
                window
                    .map(|it| CueKind::Quality(Quality::ALL[next(it.quality as usize, Quality::ALL.len())])),
            ),
        }
    }
}
