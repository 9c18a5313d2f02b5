//! Finds what has some words in the window, so that a scenario can press it as a player would.

use wirework_ecs::Vec2;
use wirework_screens::{Area, Kind, Phrasebook};

use super::Interface;
use super::touch::Thumbs;
use crate::stage::Stage;

impl Interface {
    /// Where in the window a player would press what has some words, as the pointer has it. It is scrolled to, if it has to be.
    pub(crate) fn find(
        &mut self,
        words: &str,
        player: u8,
        stage: &Stage,
        captures_pointer: bool,
    ) -> Option<Vec2> {
        let plain = Phrasebook::unmarked;
        let wanted = [words.to_owned(), self.with_makings(stage, player, |it| plain(&it.words.say(words)))];
        let is_wanted = |text: &str| {
            wanted.iter().any(|it| {
                plain(text)
                    .strip_suffix(it)
                    .is_some_and(|before| before.is_empty() || before.ends_with(".  "))
            })
        };
        for is_scrolled in [false, true] {
            let all = self.lay_out(stage);
            for (sheet, laid) in all.iter().rev().filter(|it| it.0.is_for(player)) {
                let items = sheet.page.all_items();
                // Words that are only a label stand for what is beside them.
                let item = items
                    .iter()
                    .skip_while(|it| !is_wanted(&it.text))
                    .find(|it| !matches!(it.kind, Kind::Text | Kind::Grid { .. }));
                match item.and_then(|item| laid.spots.iter().find(|it| it.id == item.id)) {
                    _ if words == "×" => return laid.cross.map(|it| it.middle() / self.size),
                    Some(spot) if is_scrolled || laid.window.contains(spot.area.middle()) => {
                        let towards_end =
                            if self.language(&stage.game.names).book.is_right_to_left() { 0.2 } else { 0.8 };
                        return Some(
                            (spot.area.min + spot.area.size() * Vec2::new(towards_end, 0.5)) / self.size,
                        );
                    }
                    Some(spot) => self.cursor(&sheet.place).show(spot.id, laid),
                    None => {}
                }
                if sheet.is_modal {
                    break;
                }
            }
        }
        let thumbs = Thumbs::new(&stage.game.names.bindings, Area::of(self.size), captures_pointer);
        let button = thumbs
            .buttons()
            .find(|it| it.0.label() == words)
            .map(|it| it.1)
            .or((words == "II").then(|| thumbs.pause()));
        button.filter(|_| !self.is_modal(stage, player)).map(|it| it / self.size)
    }
}
