//! The screens on which a game is hosted or joined, and on which its players wait for one another.

use wirework_assets::Color;
use wirework_screens::{Kind, Page, Side};

use super::Interface;
use super::sheet::{Deed, Makings, Place, Sheet};
use super::shell::{DIMS, Menu};
use super::words::Own;
use crate::features::menus::Menus;
use crate::features::ruling::ruling_or_usual;
use crate::online::{Meeting, Standing, USUAL_PORT, Wish};
use crate::stage::Stage;

/// Those of its fields, in order.
pub(super) const LABELS: [Own; 3] = [Own::Address, Own::Password, Own::Relay];
/// In letters.
const LONGEST: usize = 100;
/// For how many ticks news is shown.
const FRESH: u64 = 240;

#[derive(Default)]
pub(crate) struct Lobby {
    pub(super) typed: [String; 3],
    standing: Option<Standing>,
    /// The tick at which the game went on, with this machine in it.
    began: u64,
    /// Why the last play with others ended or never began.
    pub trouble: Option<String>,
    /// What the session is yet to do.
    pub wishes: Vec<Wish>,
}

/// What a button of the lobby does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Errand {
    Host,
    Join,
    Start,
    Leave,
}

impl Lobby {
    /// Has it start with a meeting that a flag or a node has asked to join.
    pub(crate) fn remember(&mut self, Meeting { address, password, relay }: &Meeting) {
        self.typed = [address, password, relay].map(|it| it.to_string());
    }

    /// Which player this is, as the game begins; and later who has come or gone.
    pub(super) fn news(&self, words: super::Words<'_>) -> Option<String> {
        match self.standing.as_ref()? {
            it if it.waiting.is_none() && it.settled < self.began + FRESH => {
                Some(format!("{} {}", words.own(Own::You), it.player))
            }
            it => it.news.as_ref().filter(|news| it.settled < news.1 + FRESH).map(|it| sentence(&it.0)),
        }
    }

    /// What is seen of a field. Of the password, that is only its length.
    pub(super) fn shown(&self, field: usize) -> String {
        match LABELS[field] {
            Own::Password => "•".repeat(self.typed[field].chars().count()),
            _ => self.typed[field].clone(),
        }
    }

    pub(super) fn type_in(&mut self, field: usize, letter: Option<char>) {
        match letter {
            Some(letter) => {
                let fits = !letter.is_control() && self.typed[field].chars().count() < LONGEST;
                self.typed[field].extend(fits.then_some(letter));
            }
            None => _ = self.typed[field].pop(),
        }
    }

    /// An address with no port has the usual one, and a host whose address is only a number listens on that.
    pub(super) fn run(&mut self, errand: Errand, seats: u8) {
        let [address, password, relay] = self.typed.each_ref().map(|it| it.trim());
        let at = |address: &str| Meeting {
            address: address.into(),
            relay: relay.into(),
            password: password.into(),
        };
        self.wishes.push(match errand {
            Errand::Host => Wish::Host(at(&address.parse().unwrap_or(USUAL_PORT).to_string()), seats),
            Errand::Join if address.is_empty() => {
                return self.trouble = Some("type the host's address, or its room's code".to_owned());
            }
            Errand::Join if relay.is_empty() && !address.contains(':') => {
                Wish::Join(at(&format!("{address}:{USUAL_PORT}")))
            }
            Errand::Join => Wish::Join(at(address)),
            Errand::Start => Wish::Host(Meeting::default(), 1),
            Errand::Leave => Wish::Leave,
        });
    }
}

fn sentence(words: &str) -> String {
    words.chars().take(1).flat_map(char::to_uppercase).chain(words.chars().skip(1)).collect()
}

fn page(title: String) -> Page {
    Page { title, title_side: Side::Middle, width: Some(640.0), dims: DIMS, ..Page::default() }
}

impl Interface {
    pub(crate) fn open_lobby(&mut self, stage: &Stage) {
        if self.lobby.typed[2].is_empty() {
            self.lobby.typed[2] = ruling_or_usual::<Menus>(&stage.world).relay.to_string();
        }
        if self.menus.last() != Some(&Menu::Lobby) {
            self.open(Menu::Lobby);
        }
    }

    /// Has the screen for waiting up while the game waits, and no other menu as it goes on.
    pub(crate) fn follow_standing(&mut self, standing: Option<&Standing>) {
        let (was, own) = (self.menus.last() == Some(&Menu::Waiting), standing.map(|it| it.player.max(1)));
        match (standing.map(|it| it.waiting.is_some()), was) {
            (Some(true), false) => self.open(Menu::Waiting),
            (None, true) => _ = self.menus.pop(),
            (Some(false), true) => {
                self.menus.clear();
                self.lobby.began = standing.map_or(0, |it| it.settled);
            }
            (None, false) if self.own.is_some() => self.menus.clear(),
            _ => {}
        }
        if own != self.own {
            let (from, to) = (self.first(), own.unwrap_or(1));
            self.hands.swap(usize::from(from) - 1, usize::from(to) - 1);
        }
        self.laid.take_if(|_| was);
        (self.own, self.lobby.standing) = (own, standing.cloned());
    }

    pub(super) fn lobby(&self, Makings { words, .. }: Makings<'_>) -> Sheet {
        let mut sheet = Sheet {
            back: Deed::Back,
            ..Sheet::new(Place::Menu(Menu::Lobby), Page { has_cross: true, ..page(words.own(Own::Online)) })
        };
        let hints = [Own::AddressHint, Own::PasswordHint, Own::RelayHint];
        for (nth, (label, hint)) in std::iter::zip(LABELS, hints).enumerate() {
            sheet.add(Kind::Field(self.lobby.shown(nth)), words.own(label), Deed::Fill(nth)).tooltip =
                words.own(hint);
        }
        if let Some(trouble) = &self.lobby.trouble {
            let item = sheet.add(Kind::Text, sentence(trouble), Deed::Nothing);
            (item.color, item.side) = (Some(Color::hex(0xff8f7a)), Side::Middle);
        }
        let buttons = [
            (Own::Host, Deed::Run(Errand::Host)),
            (Own::JoinGame, Deed::Run(Errand::Join)),
            (Own::Back, Deed::Back),
        ];
        let buttons = buttons.map(|(text, deed)| sheet.item(Kind::Button, words.own(text), deed));
        sheet.add_grid(3, buttons.into());
        sheet
    }

    pub(super) fn waiting(&self, Makings { words, .. }: Makings<'_>) -> Sheet {
        let Standing { player, reached_at, waiting, .. } = self.lobby.standing.clone().unwrap_or_default();
        let counts = waiting.filter(|it| it[1] > 0);
        let title = words.own(if counts.is_some() { Own::Waiting } else { Own::Connecting });
        let mut sheet =
            Sheet { back: Deed::Run(Errand::Leave), ..Sheet::new(Place::Menu(Menu::Waiting), page(title)) };
        let lines = [
            (counts.map(|[here, wanted]| format!("{here} / {wanted}")), 44.0),
            (self.reached_at(words), 24.0),
            (self.lobby.news(words), 18.0),
            (counts.filter(|_| player > 1).map(|_| words.own(Own::HostStarts)), 18.0),
        ];
        for (text, size) in lines.into_iter().filter_map(|it| Some((it.0?, it.1))) {
            let item = sheet.add(Kind::Text, text, Deed::Nothing);
            (item.side, item.size) = (Side::Middle, size);
        }
        let start = (player == 1 && !reached_at.is_empty()).then_some((Own::Start, Errand::Start));
        let buttons = start.into_iter().chain([(Own::Cancel, Errand::Leave)]);
        let buttons: Vec<_> =
            buttons.map(|(text, it)| sheet.item(Kind::Button, words.own(text), Deed::Run(it))).collect();
        sheet.add_grid(buttons.len(), buttons);
        sheet
    }

    /// For a host: what to tell those who are to join.
    pub(super) fn reached_at(&self, words: super::Words<'_>) -> Option<String> {
        let (kind, name) = self.lobby.standing.as_ref()?.reached_at.split_once(' ')?;
        [("room", Own::Room), ("address", Own::Address)]
            .into_iter()
            .find(|it| it.0 == kind)
            .map(|it| format!("{} {name}", words.own(it.1)))
    }
}
