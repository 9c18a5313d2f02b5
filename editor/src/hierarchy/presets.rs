//! The parts of the Add menu that offer screens, their widgets, the HUD and sound.

use imgui::Ui;
use wirework_ecs::Entity;
use wirework_project::{NewEntity, Placeless, Scene};
use wirework_sim::{Meter, Screen, Soundscape, Speaker, Theme, WidgetKind};

use super::submenu;
use crate::inspector::{component_icon, title};
use crate::theme::Icon;
use crate::widgets::{menu_item, tooltip};

/// What has been picked from the Add menu.
pub(super) enum Preset {
    Placed(NewEntity),
    Placeless(Placeless),
}

/// Each with its icon, and what it is for.
fn widget_looks(kind: WidgetKind) -> (Icon, &'static str) {
    match kind {
        WidgetKind::Text => (Icon::Type, "Words"),
        WidgetKind::Image => (Icon::Image, "A picture from Assets"),
        WidgetKind::Button => {
            (Icon::SquareMousePointer, "It closes its screen, opens another, or tells a graph")
        }
        WidgetKind::Toggle => (Icon::ToggleRight, "On or off"),
        WidgetKind::Slider => (Icon::SlidersHorizontal, "A number that the player slides"),
        WidgetKind::Field => (Icon::TextCursorInput, "A line that the player types"),
        WidgetKind::Bar => (Icon::BatteryMedium, "A number as a bar"),
        WidgetKind::Hearts => (Icon::Heart, "A number as hearts"),
        WidgetKind::List => (Icon::List, "Items as lines, to pick from"),
        WidgetKind::Grid => (Icon::LayoutGrid, "Items as tiles, to pick from"),
        WidgetKind::Row => (Icon::Columns3, "It holds other widgets side by side"),
        WidgetKind::Space => (Icon::UnfoldVertical, "A gap"),
    }
}

pub(super) fn widget_icon(kind: WidgetKind) -> Icon {
    widget_looks(kind).0
}

pub(super) fn meter_icon(meter: Meter) -> Icon {
    match meter {
        Meter::None => Icon::Type,
        Meter::Bar => Icon::BatteryMedium,
        Meter::Hearts => Icon::Heart,
    }
}

pub(super) struct Presets<'a> {
    pub ui: &'a Ui,
    pub scene: &'a Scene,
    pub taken: Option<Preset>,
}

impl Presets<'_> {
    fn offer(&mut self, name: &str, (icon, label): (Icon, &str), tip: &str, what: Preset) {
        if menu_item(self.ui, &format!("add/{name}"), icon, label, "") {
            self.taken = Some(what);
        }
        tooltip(self.ui, tip, "");
    }

    fn placeless(&mut self, name: &str, icon: Icon, tip: &str, what: Placeless) {
        self.offer(name, (icon, &title(name)), tip, Preset::Placeless(what));
    }

    /// `near` is the entity that a widget would go in or after.
    pub(super) fn submenus(&mut self, near: Option<Entity>) {
        let ui = self.ui;
        if let Some(_menu) = submenu(ui, "add/screens", component_icon("Screen"), "Screens") {
            let tip = "A card to put widgets on: a menu, a shop, a note. An action or a graph opens it";
            self.placeless("screen", component_icon("Screen"), tip, Placeless::Screen);
            let tip =
                "A screen with a grid of items. It shows the game's first list of texts, if there is one";
            self.placeless("inventory", Icon::Backpack, tip, Placeless::Inventory);
            let tip = "The title screen, the pause menu, and those that end the game";
            self.placeless("menus", component_icon("Menus"), tip, Placeless::Menus);
            let tip = "The font and the colours of every screen, menu and label";
            self.placeless("theme", component_icon("Theme"), tip, Placeless::Theme(Theme::default()));
            ui.separator();
            self.widgets(near);
        }
        if let Some(_menu) = submenu(ui, "add/hud", Icon::Heart, "HUD") {
            self.placeless("label", Icon::Type, "Words that keep to the window", Placeless::Label);
            self.gauge("number", Icon::Hash, Meter::None, "A number, such as a score");
            self.gauge("bar", Icon::BatteryMedium, Meter::Bar, "A number as a bar, such as fuel");
            self.gauge("hearts", Icon::Heart, Meter::Hearts, "A number as hearts, such as lives");
            let (looks, tip) = (
                (Icon::Signpost, "Label in the world"),
                "Words that hang over a place, or over their parent",
            );
            self.offer("sign", looks, tip, Preset::Placed(NewEntity::Sign));
        }
        if let Some(_menu) = submenu(ui, "add/sound", component_icon("Speaker"), "Sound") {
            let speaker = Preset::Placed(NewEntity::Speaker(Speaker::default().sound.to_string()));
            let tip = "It plays a sound from where it is: a fire, a radio, a machine";
            self.offer("speaker", (component_icon("Speaker"), "Speaker"), tip, speaker);
            let (tip, what) =
                ("The level's music, ambience and echo", Placeless::Soundscape(Soundscape::default()));
            self.placeless("soundscape", component_icon("Soundscape"), tip, what);
        }
    }

    pub(super) fn widgets(&mut self, near: Option<Entity>) {
        let has_screen = near.and_then(|near| Screen::holding(self.scene.world(), near)).is_some();
        let _greyed = self.ui.begin_disabled(!has_screen);
        for &kind in WidgetKind::ALL {
            let ((icon, tip), what) = (widget_looks(kind), Preset::Placeless(Placeless::Widget(kind)));
            let tip = if has_screen { tip } else { "First select the screen that it is to go on" };
            self.offer(&format!("widget/{}", kind.name()), (icon, &title(kind.name())), tip, what);
        }
    }

    /// It asks which of the game's numbers to show.
    fn gauge(&mut self, name: &str, icon: Icon, meter: Meter, tip: &str) {
        let scene = self.scene;
        let Some(_menu) = submenu(self.ui, &format!("add/{name}"), icon, &title(name)) else { return };
        self.ui.text_disabled(if scene.numbers().next().is_some() {
            tip
        } else {
            "Add a number to the Game panel's Variables, and it is listed here"
        });
        for (variable, _) in scene.numbers() {
            let what = Preset::Placeless(Placeless::Gauge(meter, Some(variable.to_owned())));
            self.offer(
                &format!("{name}/{variable}"),
                (Icon::Variable, variable),
                &format!("It follows `game.{variable}`"),
                what,
            );
        }
        let what = Preset::Placeless(Placeless::Gauge(meter, None));
        self.offer(
            &format!("{name}/"),
            (icon, "No variable"),
            "A formula or a graph gives it its number",
            what,
        );
    }
}
