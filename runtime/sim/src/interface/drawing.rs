//! Lays out all that lies over the world, in play and in an editor's preview.

use std::sync::Arc;

use wirework_assets::Typesetter;
use wirework_ecs::{Entity, Vec2, World};
use wirework_screens::{Area, Cursor, Laid, Mark, Pen, Style};

use super::sheet::{Deed, Makings, Place, Sheet};
use super::shell::{Facts, Menu};
use super::touch::{Finger, Thumbs};
use super::words::Own;
use super::words::Words;
use super::{Device, Interface, Preferences, Sight};
use crate::features::hud::Anchor;
use crate::features::menus::Theme;
use crate::features::ruling::ruling_or_usual;
use crate::features::screens::Screen;
use crate::game::Names;
use crate::languages::Language;
use crate::stage::Stage;

/// For how many ticks a game says that more players can join.
const INVITATION: u64 = 1200;

/// What lies over the world.
#[derive(Default)]
#[non_exhaustive]
pub struct Overlay {
    /// In order.
    pub marks: Vec<Mark>,
    /// The file of the font that their text is set in, unless that is the built-in one.
    pub font: Option<Arc<[u8]>>,
    /// Where each label, screen and widget is, from the back to the front.
    pub entities: Vec<(Entity, Area)>,
}

impl Overlay {
    /// Chooses the font, and gives the style.
    fn dress(
        &mut self,
        typesetter: &mut Typesetter,
        world: &World,
        names: &Names,
        language: &Language,
    ) -> (Theme, Style) {
        let theme: Theme = ruling_or_usual(world);
        self.font =
            [&language.font, &theme.font].into_iter().find_map(|it| names.media.file(it)?.clone().ok());
        typesetter.use_font(self.font.as_ref());
        let style = theme.style(language.book.is_right_to_left());
        (theme, style)
    }

    fn add_sheet(&mut self, sheet: &Sheet, cursor: &Cursor, mut pen: Pen<'_>) -> Laid {
        let laid = pen.page(&sheet.page, cursor);
        self.marks.extend(pen.finish());
        if let Place::Screen(screen) = sheet.place {
            let widget = |spot: &wirework_screens::Spot| {
                if let Deed::Widget(entity) = sheet.deed(Some(spot.id)) {
                    Some((*entity, spot.area))
                } else {
                    None
                }
            };
            self.entities
                .extend([(screen, laid.frame)].into_iter().chain(laid.spots.iter().filter_map(widget)));
        }
        laid
    }
}

impl Interface {
    fn draw_sheets(
        &self,
        stage: &Stage,
        typesetter: &mut Typesetter,
        window: Area,
        overlay: &mut Overlay,
    ) -> Vec<(Sheet, Laid)> {
        let (style, fresh) = (
            overlay.dress(typesetter, &stage.world, &stage.game.names, self.language(&stage.game.names)).1,
            Cursor::default(),
        );
        let draw = |sheet: Sheet| {
            let cursor = self.cursors.iter().find(|it| it.0 == sheet.place).map_or(&fresh, |it| &it.1);
            let laid = overlay.add_sheet(
                &sheet,
                cursor,
                Pen::new(typesetter, style, self.area_of(stage, sheet.player, window)),
            );
            (sheet, laid)
        };
        self.sheets(stage).into_iter().map(draw).collect()
    }

    /// Takes the pages as they lie in the window that gestures come from. A game with none costs no typesetter.
    pub(super) fn lay_out(&mut self, stage: &Stage) -> Vec<(Sheet, Laid)> {
        self.laid.take().unwrap_or_else(|| {
            if self.typesetter.is_none() && self.sheets(stage).is_empty() {
                return Vec::new();
            }
            let mut typesetter = self.typesetter.take().unwrap_or_default();
            let laid = self.draw_sheets(stage, &mut typesetter, Area::of(self.size), &mut Overlay::default());
            self.typesetter = Some(typesetter);
            laid
        })
    }

    /// `sights` has each player who has a part of the window, with that player's pointer.
    pub(crate) fn draw(
        &self,
        stage: &Stage,
        typesetter: &mut Typesetter,
        window: Area,
        sights: &[(u8, Vec2, Sight<'_>)],
    ) -> Overlay {
        let (names, mut overlay, is_split) = (&stage.game.names, Overlay::default(), sights.len() > 1);
        let (theme, style) = overlay.dress(typesetter, &stage.world, names, self.language(names));
        let captures_pointer = sights.first().is_some_and(|it| it.2.viewpoint.captures_pointer);
        let thumbs = (self.device(self.first()) == Device::Touch && !self.is_modal(stage, self.first()))
            .then(|| Thumbs::new(&names.bindings, window, captures_pointer));
        let invites = stage.play.players().count() < stage.game.about.players.into()
            && self.own.is_none()
            && stage.play.tick < INVITATION
            && self.menus.is_empty();
        let whole = is_split.then_some((0, Vec2::ZERO, None));
        let parts = whole
            .into_iter()
            .chain(sights.iter().map(|&(player, pointer, sight)| (player, pointer, Some(sight))));
        // What is everyone's comes first, and each player's own labels make way for it.
        let mut taken: Vec<Area> = thumbs.iter().flat_map(|it| it.areas(self.can_pause(stage))).collect();
        for (player, pointer, sight) in parts.filter(|_| self.menus.first() != Some(&Menu::Title)) {
            let is_shown = |whose: u8| {
                let shares_view = || whose > 0 && player > 0 && stage.viewer(whose) == player;
                self.own.map_or_else(
                    || !is_split || whose == player || shares_view(),
                    |own| [0, own].contains(&whose),
                )
            };
            let (mut pen, is_free) = (
                Pen::new(typesetter, style, sight.map_or(window, |it| it.area)),
                !self.is_modal(stage, player),
            );
            let is_talking = stage.play.dialogue.is_up_for(player);
            taken.iter().for_each(|&area| pen.keep_clear(area));
            self.with_makings(stage, player, |makings| {
                overlay.entities.extend(
                    sight.map(|it| makings.draw_signs(&mut pen, it, Some(stage))).unwrap_or_default(),
                );
                overlay.entities.extend(makings.draw_labels(&mut pen, &|whose, anchor| {
                    is_shown(whose) && !(is_talking && anchor == Anchor::Bottom)
                }));
                let news = || self.lobby.news(makings.words).filter(|_| self.menus.is_empty());
                if let Some(line) =
                    invites.then(|| makings.words.own(Own::Join)).or_else(news).filter(|_| is_shown(0))
                {
                    taken.extend(makings.draw_invitation(&mut pen, line));
                }
                if self.menus.is_empty() {
                    makings.draw_notices(&mut pen, &stage.play, &is_shown, is_free);
                }
            });
            if player == 0 {
                taken.extend(overlay.entities.iter().map(|it| it.1));
            }
            if let Some(Sight { area, .. }) =
                sight.filter(|it| it.viewpoint.crosshair && is_free && !self.shows_ending(stage))
            {
                pen.crosshair(area.min + pointer * area.size(), theme.crosshair());
            }
            overlay.marks.extend(pen.finish());
        }
        if let Some(thumbs) = thumbs {
            let mut pen = Pen::new(typesetter, style, window);
            // A scenario's fingers are in a window of its own size.
            let moved = |it: &Finger| Finger {
                from: it.from * window.size() / self.size,
                at: it.at * window.size() / self.size,
                ..*it
            };
            let fingers: Vec<Finger> = self.fingers.iter().map(moved).collect();
            self.with_makings(stage, self.first(), |makings| {
                thumbs.draw(&mut pen, &fingers, makings.words, self.can_pause(stage))
            });
            overlay.marks.extend(pen.finish());
        }
        self.draw_sheets(stage, typesetter, window, &mut overlay);
        overlay
    }
}

/// What a [`Preview`] shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Previewed<'a> {
    /// The labels, the crosshair, and the screens that are up and leave the view free.
    Hud,
    /// A screen over those, whether or not it is open; or the one that a widget is on, scrolled to that.
    Screen(Entity),
    /// The title screen of a game that has this name.
    Title(&'a str),
    /// The pause menu.
    Pause,
}

/// A level's labels and screens as they stand, with no game running.
pub struct Preview<'a> {
    /// Its entities.
    pub world: &'a World,
    /// Its game's.
    pub names: &'a Names,
    /// The code of the language to show it in.
    pub language: &'a str,
    /// What to show.
    pub page: Previewed<'a>,
}

impl Preview<'_> {
    /// Lays it out in a part of a window, with the labels in the world if it is given a `sight`.
    pub fn draw(&self, typesetter: &mut Typesetter, area: Area, sight: Option<Sight<'_>>) -> Overlay {
        let Preview { world, names, .. } = *self;
        let language = names.language(self.language).unwrap_or(&names.languages[0]);
        let (preferences, mut overlay) = (Preferences::default(), Overlay::default());
        let (theme, style) = overlay.dress(typesetter, world, names, language);
        let words = Words {
            book: &language.book,
            typed: &[],
            bindings: &names.bindings,
            preferences: &preferences,
            device: Device::Desk,
        };
        let (makings, mut pen) = (Makings { world, names, words }, Pen::new(typesetter, style, area));
        let menu = |menu: Menu, name: &str| {
            Some(Interface::new().menu(menu, makings, Facts { name, has_save: true, seats: 1 }))
        };
        let own =
            if let Previewed::Screen(entity) = self.page { Screen::holding(world, entity) } else { None };
        let front = match self.page {
            Previewed::Hud => None,
            Previewed::Screen(_) => own.and_then(|screen| makings.screen(screen)),
            Previewed::Title(name) => menu(Menu::Title, name),
            Previewed::Pause => menu(Menu::Pause(1), ""),
        };
        if !matches!(self.page, Previewed::Title(_)) {
            overlay
                .entities
                .extend(sight.map(|it| makings.draw_signs(&mut pen, it, None)).unwrap_or_default());
            overlay.entities.extend(makings.draw_labels(&mut pen, &|_, _| true));
        }
        if front.is_none() && crate::Camera::active(world, 1).is_some_and(|it| it.1.crosshair) {
            pen.crosshair(area.middle(), theme.crosshair());
        }
        overlay.marks.extend(pen.finish());
        let up = crate::features::screens::Screens::default().stacked(world).into_iter();
        let is_behind = |&screen: &Entity| {
            matches!(self.page, Previewed::Hud | Previewed::Screen(_))
                && own != Some(screen)
                && world.get::<Screen>(screen).is_some_and(|it| !it.modal)
        };
        for sheet in up.filter(is_behind).filter_map(|it| makings.screen(it)) {
            overlay.add_sheet(&sheet, &Cursor::default(), Pen::new(typesetter, style, area));
        }
        if let Some(sheet) = front {
            let (mut cursor, mut trial) = (Cursor::default(), Overlay::default());
            let laid = trial.add_sheet(&sheet, &cursor, Pen::new(typesetter, style, area));
            let widget = trial.entities.iter().skip(1).find(|it| self.page == Previewed::Screen(it.0));
            widget.inspect(|it| cursor.centre(it.1, &laid));
            overlay.add_sheet(&sheet, &cursor, Pen::new(typesetter, style, area));
        }
        overlay
    }
}
