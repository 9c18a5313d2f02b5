//! The sizes, colours and icons of a sheet. Sizes are in pixels at a zoom of 1.

use lucide_icons::Icon;
use wirework_assets::capitalized;
use wirework_ecs::Type;
use wirework_graph::PinType;

pub(crate) const TEXT: f32 = 13.0;
pub(crate) const SMALL_TEXT: f32 = 12.0;
pub(crate) const LINE: f32 = 17.0;
pub(crate) const HEADER: f32 = 28.0;
pub(crate) const ROW: f32 = 24.0;
/// Between a card's side and what is written on it.
pub(crate) const MARGIN: f32 = 14.0;
pub(crate) const CORNER: f32 = 7.0;
pub(crate) const PIN_RADIUS: f32 = 5.0;
/// What cards snap to.
pub(crate) const GRID: f32 = 8.0;
/// Between a card and the next along a wire.
pub(crate) const GAP: f32 = 40.0;
/// Between a card and one below it.
pub(crate) const LEADING: f32 = 14.0;
/// Between one handler and another.
pub(crate) const SECTION_GAP: f32 = 48.0;
pub(crate) const FRAME_TITLE: f32 = 30.0;

/// What is behind a sheet, as `0xRRGGBB` in sRGB.
pub const BACKGROUND: u32 = 0x16181e;
pub(crate) const GRID_LINE: u32 = 0x1c1f26;
pub(crate) const CARD: u32 = 0x262a33;
pub(crate) const BORDER: u32 = 0x3b414f;
pub(crate) const FIELD: u32 = 0x191c22;
pub(crate) const FIELD_HOVER: u32 = 0x353b49;
pub(crate) const INK: u32 = 0xe4e7ee;
pub(crate) const LABEL: u32 = 0xb4bac8;
pub(crate) const DIM: u32 = 0x7f8798;
pub(crate) const FLOW: u32 = 0xdfe3ec;
pub(crate) const TRANSITION: u32 = 0x7cc4d8;
pub(crate) const ACCENT: u32 = 0x5b9cff;
pub(crate) const SELECTED: u32 = 0xffb347;
pub(crate) const ERROR: u32 = 0xff6b6b;
pub(crate) const WARNING: u32 = 0xf2c14e;
pub(crate) const BREAKPOINT: u32 = 0xf0483e;
/// The step that is about to run, what is going on, and what is slow.
pub(crate) const NEXT: u32 = 0xffe45c;
pub(crate) const LIVE: u32 = 0x5fe3a1;
pub(crate) const HEAT: u32 = 0xff7a3c;
pub(crate) const COMMENT: u32 = 0x9db39a;

/// What kind of job a card does, which colours its header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Event,
    Function,
    State,
    Branch,
    Step,
    Store,
    Value,
    Formula,
    Variable,
}

impl Tone {
    pub(crate) fn color(self) -> u32 {
        match self {
            Tone::Event => 0xa23f4b,
            Tone::Function => 0x94437f,
            Tone::State => 0x256d82,
            Tone::Branch => 0x4f586c,
            Tone::Step => 0x2f5fa6,
            Tone::Store => 0x6a4ba8,
            Tone::Value => 0x2b6a55,
            Tone::Formula => 0x223f38,
            Tone::Variable => 0x7a5a2a,
        }
    }
}

/// The colour of pins and wires of a type, as `0xRRGGBB` in sRGB; grey if the type is open or unknown.
pub fn type_color(ty: Option<&PinType>) -> u32 {
    match ty {
        Some(PinType::Is(ty)) => color_of(ty),
        Some(PinType::Entities) => color_of(&Type::Entity),
        Some(PinType::Event | PinType::State) => color_of(&Type::Asset("event".into())),
        _ => 0xa3aab9,
    }
}

pub(crate) fn color_of(ty: &Type) -> u32 {
    match ty {
        Type::Bool => 0xf2777f,
        Type::Int => 0x4fd6c4,
        Type::Float => 0x9be06a,
        Type::Vec2 => 0xf0a15a,
        Type::Vec3 => 0xf5d35b,
        Type::Rotation => 0xb3a4ff,
        Type::Color => 0xffb8a8,
        Type::Text => 0xf29bdc,
        Type::Entity => 0x62b5ff,
        Type::Asset(_) | Type::Enum(_) | Type::Record(_) => 0xd0a6f5,
        Type::List(item) => color_of(item),
        Type::Map(entry) => color_of(&entry[1]),
    }
}

/// A pin's outline, which tells types apart without their colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Arrow,
    Circle,
    Square,
    Diamond,
    Hexagon,
    Triangle,
    Bars,
    /// For a value that is only ever typed.
    Hidden,
}

impl Shape {
    pub(crate) fn of(ty: Option<&PinType>) -> Shape {
        match ty {
            Some(PinType::Is(Type::Bool)) => Shape::Square,
            Some(PinType::Is(Type::Vec2 | Type::Vec3 | Type::Rotation | Type::Color)) => Shape::Diamond,
            Some(PinType::Is(Type::Entity) | PinType::Entities) => Shape::Hexagon,
            Some(
                PinType::Is(Type::Text | Type::Asset(_) | Type::Enum(_)) | PinType::Event | PinType::State,
            ) => Shape::Triangle,
            Some(
                PinType::Is(Type::List(_) | Type::Map(_))
                | PinType::AnyList
                | PinType::AnyMap
                | PinType::Keys,
            ) => Shape::Bars,
            _ => Shape::Circle,
        }
    }
}

pub(crate) fn category_icon(category: &str) -> Icon {
    match category {
        "Events" => Icon::Zap,
        "Flow" => Icon::Split,
        "Entities" => Icon::Box,
        "Components" => Icon::Puzzle,
        "Variables" => Icon::Variable,
        "Chance" => Icon::Dices,
        "Messages" => Icon::MessageSquare,
        "Sound" => Icon::Volume2,
        "Game" => Icon::Trophy,
        "Saving" => Icon::Save,
        "Physics" => Icon::Atom,
        "Queries" => Icon::ScanSearch,
        "Joints" => Icon::Link,
        "Characters" => Icon::PersonStanding,
        "Vehicles" => Icon::Car,
        "Camera" => Icon::Video,
        "Vectors" => Icon::Move3d,
        "Rotations" => Icon::Rotate3d,
        "Colours" => Icon::Palette,
        "Text" => Icon::Type,
        "Functions" => Icon::SquareFunction,
        "Other graphs" => Icon::Share2,
        "States" => Icon::Workflow,
        "Time" => Icon::Timer,
        "Maps" => Icon::Table2,
        "Records" => Icon::Braces,
        "Lists" => Icon::List,
        "Devices" | "Input" => Icon::Gamepad2,
        "Modifiers" => Icon::SlidersHorizontal,
        "View" | "Senses" => Icon::Eye,
        "Finding the way" => Icon::Footprints,
        "Land" => Icon::Mountain,
        "Combat" => Icon::Swords,
        "Animation" => Icon::Film,
        "Looks" => Icon::Sparkles,
        "Dialogue" => Icon::MessagesSquare,
        "Screens" => Icon::AppWindow,
        "Players" => Icon::Users,
        "Places" => Icon::MapPin,
        _ => Icon::Sigma,
    }
}

/// `play_sound` as `Play sound`.
pub(crate) fn titled(name: &str) -> String {
    capitalized(&name.replace('_', " "))
}
