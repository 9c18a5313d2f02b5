//! The settings of the menus that every game has, the look of all screens, and what a tick does for those menus.

use wirework_ecs::{Color, Text, Value, component, reflect_enum};
use wirework_graph::Machine;

use super::asset;
use super::hud::Anchor;
use super::levels::Change;
use super::looks::PictureName;
use crate::engine::Engine;
use crate::stage::Stage;

/// The slot that the menus save in, which is also that of `save_game`.
pub(crate) const SLOT: &str = "save";

/// What the pause menu then says. A failure takes its place.
pub(crate) const SAVED: &str = "Saved";

asset! {
    /// A font file in `assets`.
    FontName = "font"
}

component! {
    /// Sets up the title, pause, win and lose screens. The level's first counts, and a level with none has these defaults.
    pub struct Menus {
        /// Whether the game opens with a title screen, if it starts in this level.
        title: bool = true,
        /// A line under the game's name.
        subtitle: Text = Text::default() => only_if("title"),
        /// A picture in `assets` to show in place of the name.
        logo: Text = Text::default() => asset(PictureName::KIND).only_if("title"),
        /// Whether Esc and a gamepad's Start open the pause menu. One that the controls graph uses never does.
        pause: bool = true,
        /// Whether `win` and `lose` show their message and play their sound, with a way to play again.
        endings: bool = true,
        /// Whether the pause menu can save and load, and the title can continue.
        saves: bool = false,
        /// Whether the title and the pause menu of a game for several have Play online.
        online: bool = true,
        /// The address and port of a relay of yours, which that screen then starts with.
        relay: Text = Text::default() => only_if("online"),
    }
}

reflect_enum! {
    /// What a crosshair is made of.
    #[expect(missing_docs, reason = "each variant is its own name")]
    pub enum CrosshairShape {
        RingAndDot = "ring_and_dot", Ring = "ring", Dot = "dot", Cross = "cross", CrossAndDot = "cross_and_dot",
    }
}

component! {
    /// How every screen, menu and label looks. The level's first counts.
    pub struct Theme {
        /// A font in `assets`. Letters that it lacks come from the built-in one, or the system's.
        font: Text = Text::default() => asset(FontName::KIND),
        /// A factor on the size of everything.
        scale: f32 = 1.0 => range(0.5, 2.0),
        /// The colour of words.
        ink: Color = Color::WHITE,
        /// That of titles, bars and whatever has the focus.
        accent: Color = Color::rgb(1.0, 0.83, 0.37),
        /// That of what is behind words, with its opacity.
        plate: Color = Color { a: 0.98, ..Color::rgb(0.063, 0.086, 0.122) },
        /// That of the line round a plate.
        border: Color = Color { a: 0.04, ..Color::WHITE },
        /// How round a plate's corners are, in pixels of a window 720 high.
        corners: f32 = 12.0 => range(0.0, 40.0),
        /// What a Camera's `crosshair` looks like.
        crosshair: CrosshairShape = CrosshairShape::RingAndDot,
        /// From its middle to its edge.
        crosshair_size: f32 = 15.0 => range(2.0, 200.0),
        /// That of its lines.
        crosshair_thickness: f32 = 2.5 => range(0.5, 20.0),
        /// Its colour and opacity.
        crosshair_color: Color = Color::WHITE,
    }
}

impl Stage {
    /// Notes the game's variables as a level starts.
    pub(super) fn note_variables(&mut self, machine: &Machine) {
        let environment = &self.game.names.environment;
        let variables = environment.globals().iter().filter(|it| it.writable);
        self.play.variables_at_start = variables
            .filter_map(|it| Some((it.path.clone(), machine.global(environment.global(&it.path)?.0))))
            .collect();
    }

    pub(crate) fn save_from_menu(&mut self) {
        if self.save_in(SLOT.into()).is_ok() {
            self.show_message(SAVED.into(), 1.5, Anchor::Top, 0);
        }
    }

    /// Has the level start again at the end of this tick, with the variables that it started with.
    pub(crate) fn retry_level(&mut self) {
        self.play.change = Some(Change::Retry);
    }

    /// A save may have brought them from another version of the game.
    pub(super) fn restore_variables(&self, machine: &mut Machine) {
        let fitting = |(path, value): &(Text, Value)| {
            let (id, _) = self
                .game
                .names
                .environment
                .global(path)
                .filter(|(_, it)| it.writable && it.ty.admits(value))?;
            Some((id, value.clone()))
        };
        self.play
            .variables_at_start
            .iter()
            .filter_map(fitting)
            .for_each(|(id, value)| machine.set_global(id, value));
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Menus>();
    engine.register::<Theme>();
}
