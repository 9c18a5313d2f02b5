//! A screen is an entity, and what is on it are the entities below it.

use wirework_ecs::{Color, Entity, List, Text, World, component, reflect_enum};

use crate::features::asset;
use crate::features::hiding::Hidden;
use crate::features::hierarchy::upwards;
use crate::features::hud::Anchor;
use crate::features::looks::PictureName;

asset! {
    /// An action of the controls graph.
    ActionName = "action"
}

asset! {
    /// A file in `tables`.
    TableName = "table"
}

component! {
    /// A card that the player can read and use: a menu, a bag, a shop, a note. The entities below it that have a `Widget` are on it,
    /// from the top. Its sizes are in pixels of a window 720 high.
    pub struct Screen {
        /// Whether it is up.
        open: bool = false,
        /// What it is called, at its top.
        title: Text = Text::default(),
        /// An action that opens and closes it.
        action: Text = Text::default() => asset(ActionName::KIND),
        /// The part of the window that it keeps to.
        anchor: Anchor = Anchor::Center,
        /// Its width. With 0, it fills the window.
        width: f32 = 440.0 => range(0.0, 4000.0),
        /// Whether it takes all of the player's input. Otherwise only the pointer works it, and play goes on.
        modal: bool = true,
        /// Whether game time stands still while it is up.
        pauses: bool = true => only_if("modal"),
        /// How much it darkens what is behind it.
        dims: f32 = 0.55 => range(0.0, 1.0).only_if("modal"),
        /// Whether it has a cross that closes it, as Esc and a gamepad's east button then do.
        closable: bool = true,
        /// Whether it has a plate behind it.
        plate: bool = true,
    }
}

reflect_enum! {
    /// What a widget is.
    pub enum WidgetKind {
        /// Words.
        Text = "text",
        /// A picture.
        Image = "image",
        /// It sends `button_clicked`.
        Button = "button",
        /// On or off. It sends `toggle_changed`.
        Toggle = "toggle",
        /// A number that the player slides. It sends `slider_moved`.
        Slider = "slider",
        /// A line that the player types. It sends `text_typed`, and on Enter `text_entered`.
        Field = "field",
        /// A number as a bar.
        Bar = "bar",
        /// A number as hearts.
        Hearts = "hearts",
        /// Its items as lines. It sends `item_picked`.
        List = "list",
        /// Its items as tiles. It sends `item_picked`.
        Grid = "grid",
        /// The widgets below it, side by side.
        Row = "row",
        /// A gap.
        Space = "space",
    }
}

reflect_enum! {
    /// What a button does by itself, beside sending its event.
    pub enum ButtonDoes {
        /// No more.
        Nothing = "nothing",
        /// It closes its screen.
        Close = "close",
        /// It opens another over its own.
        Open = "open",
        /// It closes its own, and opens another.
        Switch = "switch",
        /// It opens the settings that every game has.
        Settings = "settings",
        /// It starts the level again, with the variables that it started with.
        RestartLevel = "restart_level",
        /// It starts the game again.
        Restart = "restart",
        /// It closes the game.
        Quit = "quit",
    }
}

reflect_enum! {
    /// Where words lie. They start on the right in a language that is read from there.
    #[expect(missing_docs, reason = "each variant is its own name")]
    pub enum Alignment { Start = "start", Center = "center", End = "end" }
}

component! {
    /// One thing on the `Screen` that is above it. Its events reach its own graphs, those above it, and the level's.
    pub struct Widget {
        /// What it is.
        kind: WidgetKind = WidgetKind::Text,
        /// What it says. For a list or a grid, that is shown while it is empty.
        text: Text = Text::default() => only_if("kind=text|button|toggle|slider|field|bar|hearts|list|grid"),
        /// A picture in `assets`.
        picture: Text = Text::default() => asset(PictureName::KIND).only_if("kind=image"),
        /// How high it is.
        height: f32 = 120.0 => range(0.0, 4000.0).only_if("kind=image|space"),
        /// What it does by itself.
        does: ButtonDoes = ButtonDoes::Nothing => only_if("kind=button"),
        /// The screen that it opens.
        opens: Entity = Entity::NONE => only_if("kind=button").only_if("does=open|switch"),
        /// An action that presses it while its screen is up.
        action: Text = Text::default() => asset(ActionName::KIND).only_if("kind=button"),
        /// Whether it is on.
        on: bool = false => only_if("kind=toggle"),
        /// Its number.
        value: f32 = 0.0 => only_if("kind=slider|bar|hearts"),
        /// The least that that can be.
        least: f32 = 0.0 => only_if("kind=slider"),
        /// The most, at which it is full.
        most: f32 = 10.0 => only_if("kind=slider|bar|hearts"),
        /// What it moves by. With 0, it slides freely.
        step: f32 = 1.0 => range(0.0, 1e9).only_if("kind=slider"),
        /// What has been typed.
        typed: Text = Text::default() => only_if("kind=field"),
        /// How many characters that can have.
        longest: i32 = 24 => range(1.0, 1000.0).only_if("kind=field"),
        /// What it lists, such as `=game.bag`.
        items: List<Text> = List::new() => only_if("kind=list|grid"),
        /// A table with a row named for each item. Its columns `label`, `picture`, `tooltip` and `price` are shown, if it has them.
        table: Text = Text::default() => asset(TableName::KIND).only_if("kind=list|grid"),
        /// Items whose `price` is above this cannot be picked.
        budget: f32 = 1_000_000.0 => only_if("kind=list|grid"),
        /// Whether items that are the same are shown once, with their count.
        stacks: bool = true => only_if("kind=list|grid"),
        /// How many tiles are side by side.
        columns: i32 = 4 => range(1.0, 32.0).only_if("kind=grid"),
        /// It has at least this many cells, some of them empty.
        slots: i32 = 0 => range(0.0, 1000.0).only_if("kind=grid"),
        /// What is shown by the screen while it has the pointer or the focus.
        tooltip: Text = Text::default(),
        /// Whether it can be used. One that cannot is greyed.
        enabled: bool = true,
        /// Whether it is there at all.
        visible: bool = true,
        /// The height of its letters.
        size: f32 = 20.0 => range(4.0, 400.0),
        /// Its colour. White stands for the Theme's.
        color: Color = Color::WHITE,
        /// Where its words lie.
        align: Alignment = Alignment::Start => only_if("kind=text"),
    }
}

impl Screen {
    /// The screen that an entity is, or is on.
    pub fn holding(world: &World, entity: Entity) -> Option<Entity> {
        upwards(world, entity).find(|&above| world.get::<Screen>(above).is_some())
    }

    /// Whether an entity is a screen that is up.
    pub(crate) fn is_up(world: &World, entity: Entity) -> bool {
        world.get::<Screen>(entity).is_some_and(|it| it.open) && !Hidden::covers(world, entity)
    }
}

impl Widget {
    /// Whether the player can see and use an entity's widget.
    pub(crate) fn is_usable(world: &World, entity: Entity) -> bool {
        Screen::holding(world, entity).is_some_and(|screen| Screen::is_up(world, screen))
            && !Hidden::covers(world, entity)
            && upwards(world, entity)
                .filter_map(|above| world.get::<Widget>(above))
                .all(|it| it.enabled && it.visible)
    }

    /// A slider's number, on its steps and within its ends.
    pub(crate) fn fitted(&self, value: f32) -> f32 {
        let stepped = if self.step > 0.0 {
            self.least + ((value - self.least) / self.step).round() * self.step
        } else {
            value
        };
        stepped.min(self.most).max(self.least)
    }
}
