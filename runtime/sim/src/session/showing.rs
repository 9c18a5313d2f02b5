//! What whoever presents a session asks of it.

use wirework_assets::Typesetter;
use wirework_ecs::{Entity, Transform, Vec2};
use wirework_screens::{Area, Mark, Phrasebook};

use super::Session;
use crate::controls::Controls;
use crate::features::camera::Viewpoint;
use crate::features::sounds::Hush;
use crate::interface::{Overlay, Preferences, Sight, WindowState};
use crate::languages::Language;

/// One player's view of the world, or that of several who share a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The first of those.
    pub player: u8,
    /// Its part of the window. Those of one window are all of a size.
    pub area: Area,
    /// Where it looks from.
    pub viewpoint: Viewpoint,
}

impl Session {
    fn controls(&self, player: u8) -> &Controls {
        self.guests
            .get(usize::from(player).wrapping_sub(2))
            .filter(|_| self.interface.own.is_none())
            .unwrap_or(&self.controls)
    }

    /// Where the first player looks from, as the last tick left things.
    pub fn viewpoint(&self) -> Viewpoint {
        self.viewpoint_between(1.0, |entity| self.simulation.drawn(entity))
    }

    /// The same at a frame that lies a fraction of the way through that tick. `place` says where each entity is being drawn.
    pub fn viewpoint_between(&self, fraction: f32, place: impl Fn(Entity) -> Option<Transform>) -> Viewpoint {
        self.viewpoint_of(1, fraction, &place)
    }

    fn viewpoint_of(
        &self,
        player: u8,
        fraction: f32,
        place: &dyn Fn(Entity) -> Option<Transform>,
    ) -> Viewpoint {
        self.controls(player).viewpoint(&self.simulation.stage, fraction, place)
    }

    /// Every view in a window at such a frame. There is one, unless the screen is split.
    pub fn views(
        &self,
        window: Area,
        fraction: f32,
        place: &dyn Fn(Entity) -> Option<Transform>,
    ) -> Vec<View> {
        let stage = &self.simulation.stage;
        let view = |player| View {
            player,
            area: self.interface.area_of(stage, player, window),
            viewpoint: self.viewpoint_of(player, fraction, place),
        };
        self.interface
            .players(stage)
            .filter(|&it| self.interface.own.is_some() || stage.viewer(it) == it)
            .map(view)
            .collect()
    }

    /// Lays out the HUD, the screens and the menus over those views.
    pub fn overlay(
        &self,
        typesetter: &mut Typesetter,
        window: Area,
        views: &[View],
        place: &dyn Fn(Entity) -> Option<Transform>,
    ) -> Overlay {
        let sight = |&View { player, area, viewpoint }: &View| {
            (player, self.controls(player).pointer(), Sight { area, viewpoint, place })
        };
        self.interface.draw(
            &self.simulation.stage,
            typesetter,
            window,
            &views.iter().map(sight).collect::<Vec<_>>(),
        )
    }

    /// Every text that is in the window, as a player reads it.
    pub fn shown_texts(&self) -> Vec<String> {
        let (window, place) = (Area::of(self.interface.size), &|entity| self.simulation.drawn(entity));
        let marks =
            self.overlay(&mut Typesetter::default(), window, &self.views(window, 1.0, place), place).marks;
        let text = |mark| {
            if let Mark::Text { text, .. } = mark { Some(Phrasebook::unmarked(&text)) } else { None }
        };
        marks.into_iter().filter_map(text).collect()
    }

    /// Where the first player would press what has some words, as [`DeviceEvent::PointerAt`](crate::DeviceEvent) has it.
    pub fn place_of(&mut self, words: &str) -> Option<Vec2> {
        self.interface.size = self.size;
        self.interface.find(
            words,
            self.interface.first(),
            &self.simulation.stage,
            self.controls.captures_pointer(),
        )
    }

    /// The first player's pointer, from (0, 0) at the top left of that player's view to (1, 1).
    pub fn pointer(&self) -> Vec2 {
        self.controls.pointer()
    }

    /// The player who has the mouse.
    pub(super) fn mouse_player(&self) -> u8 {
        self.interface.own.or(self.seating.player(None)).unwrap_or(1)
    }

    /// Whether the pointer is to be hidden and held: the camera asks for that, and there is nothing to point at.
    pub fn captures_pointer(&self) -> bool {
        self.viewpoint_of(self.mouse_player(), 1.0, &|entity| self.simulation.drawn(entity)).captures_pointer
            && !self.needs_pointer()
            && !self.is_scripted()
    }

    /// Whether a menu, a dialogue or a screen is up that takes all input, so that the pointer has to be seen.
    pub fn needs_pointer(&self) -> bool {
        self.interface.is_modal(&self.simulation.stage, self.mouse_player())
            || self.interface.shows_ending(&self.simulation.stage)
    }

    /// How much of its sound stands still.
    pub fn hush(&self) -> Hush {
        match self.interface.hush() {
            Hush::Nothing if self.simulation.machine.is_paused() => Hush::Everything,
            Hush::Nothing
                if self.simulation.stage.play.is_interrupted
                    || self.simulation.stage.has_pausing_screen() =>
            {
                Hush::World
            }
            hush => hush,
        }
    }

    /// What the player has set in the menus.
    pub fn preferences(&self) -> &Preferences {
        &self.interface.preferences
    }

    /// The language that it is shown in.
    pub fn language(&self) -> &Language {
        self.interface.language(&self.simulation.game().names)
    }

    /// Shows it in the language that is nearest to a code, until the player chooses another.
    pub fn set_language(&mut self, code: Option<String>) {
        self.interface.chosen_language = code;
    }

    /// Gives the codes of the system's languages, the best liked first. They count until the player has chosen.
    pub fn set_system_languages(&mut self, codes: Vec<String>) {
        self.interface.system_languages = codes;
    }

    /// Says how its window is set. Until it is told, its settings have no page for that.
    pub fn set_window(&mut self, window: WindowState) {
        self.interface.window = Some(window);
    }
}
