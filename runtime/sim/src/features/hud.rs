//! Words on the screen, and in the log.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Color, Text, Vec2, component, reflect_enum};
use wirework_graph::{Optional, Shown, nodes};

use super::players::meant;
use crate::cue::CueKind;
use crate::engine::Engine;
use crate::stage::Stage;

reflect_enum! {
    /// A corner, the middle of an edge, or the middle of the window.
    #[expect(missing_docs, reason = "each variant is its own name")]
    pub enum Anchor {
        TopLeft = "top_left", Top = "top", TopRight = "top_right",
        Left = "left", Center = "center", Right = "right",
        BottomLeft = "bottom_left", Bottom = "bottom", BottomRight = "bottom_right",
    }
}

impl Anchor {
    /// Where it is, from (0, 0) at the top left to (1, 1).
    pub fn fraction(self) -> Vec2 {
        Vec2::new((self as u8 % 3).into(), (self as u8 / 3).into()) / 2.0
    }
}

reflect_enum! {
    /// How a label shows its `value`.
    pub enum Meter {
        /// It does not.
        None = "none",
        /// As a bar, such as fuel.
        Bar = "bar",
        /// As hearts, such as lives.
        Hearts = "hearts",
    }
}

component! {
    /// Words, a bar or hearts on the screen, or over its entity. Its sizes are in pixels of a window 720 high, and grow with the window.
    pub struct Label {
        /// What it says, such as `="{game.score}"`. One with no words and no meter is not drawn.
        text: Text = Text::default(),
        /// A smaller line above the text, such as what a number counts.
        caption: Text = Text::default(),
        /// How it shows its `value`, under its words.
        meter: Meter = Meter::None,
        /// The number that that shows, such as `=game.lives`.
        value: f32 = 0.0 => only_if("meter=bar|hearts"),
        /// The number at which it is full.
        most: f32 = 3.0 => only_if("meter=bar|hearts"),
        /// Whether it hangs over its entity in the world, in place of keeping to the window.
        in_world: bool = false,
        /// How many metres above that entity's middle it then is.
        height: f32 = 1.3 => only_if("in_world"),
        /// From farther than this many metres it is not seen.
        range: f32 = 25.0 => range(0.0, 100_000.0).only_if("in_world"),
        /// Whether it is seen through whatever is solid.
        through_walls: bool = false => only_if("in_world"),
        /// The part of the window that it keeps to.
        anchor: Anchor = Anchor::TopLeft,
        /// How far it is moved from there, right and down. Labels with no offset stack up, and do not overlap.
        offset: Vec2 = Vec2::ZERO,
        /// The height of its letters.
        size: f32 = 24.0 => range(4.0, 400.0),
        /// The colour of its meter, or else of its letters. White stands for the Theme's.
        color: Color = Color::WHITE,
        /// Whether its words are in capitals.
        capitals: bool = false,
        /// Whether it has a plate behind it, and not a shadow.
        plate: bool = true,
        /// Whether it is drawn.
        visible: bool = true,
    }
}

/// What `show_message` shows.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Message {
    pub text: Text,
    pub anchor: Anchor,
    /// Whom it is for, or 0 for all.
    pub player: u8,
    /// The first tick in which it is gone.
    pub until: u64,
}

impl Stage {
    pub(super) fn show_message(&mut self, text: Text, seconds: f32, anchor: Anchor, player: u8) {
        let message = Message { text, anchor, player, until: self.play.tick_after(seconds) };
        self.play.messages.retain(|it| player != 0 && it.player != player);
        self.play.messages.push(message);
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Label>();
    let library = &mut engine.nodes;
    nodes! { library, "Messages", call;
        /// Shows the player a line of text for a while, in place of any before it.
        #[also = "toast notify"]
        #[shows = "text"]
        Step show_message(text: Shown; seconds: f32 = 3.0, at: Anchor = Anchor::Top, player: Optional<i32>) {
            let player = meant(call, player)?;
            call.host.show_message(text.0, seconds, at, player)
        }
        /// Tells the player what can be done here, low on the screen and for this tick only. In any text, `[jump]` shows as the button
        /// of that action, on the device in use.
        #[also = "hint tooltip"]
        #[shows = "text"]
        Step show_prompt(text: Shown; player: Optional<i32>) {
            let player = meant(call, player)?;
            call.host.play.prompts.retain(|it| it.0 != player);
            call.host.play.prompts.push((player, text.0))
        }
        /// Writes a value in the editor's Console, or on the terminal.
        #[also = "print println echo debug string"]
        Step log(value: Shown) { call.host.cue(call.owner(), CueKind::Log(value.0))? }
    }
}
