//! An example for every node: its own, or else one that is made from its signature.

use wirework_ecs::Type;
use wirework_graph::{Declaration, Fallback, PinType};

/// What the examples take for granted.
pub(super) const GIVEN: &str = "The examples stand in a handler of a graph that has the variables `numbers: list<int>` and \
    `prices: map<text, int>` and the state `idle`, in a game that has the variable `score`, the event `alarm`, the level `main`, the prefab `coin`, \
    the entity `player` and the group `guards`.";

/// On one line.
pub(super) fn of(node: &Declaration) -> String {
    if !node.example.is_empty() {
        return node.example.replace("{\n  ", "{ ").replace("\n}", " }").replace('\n', "; ");
    }
    let needed = node.inputs.iter().enumerate().filter(|(_, pin)| pin.fallback == Fallback::Required);
    let inputs = needed.enumerate().map(|(nth, (place, pin))| {
        let value = sample(&pin.ty, pin.is_changed, nth);
        if nth == place && place < node.unnamed { value } else { format!("{}: {value}", pin.name) }
    });
    let call = format!("{}({})", node.name, inputs.collect::<Vec<_>>().join(", "));
    match (&node.outputs[..], node.role.is_step()) {
        ([_, ..], true) => format!("let it = {call}"),
        ([first, _, ..], false) => format!("{call}.{}", first.name),
        _ => call,
    }
}

/// The values of a call differ, by their order.
fn sample(ty: &PinType, is_changed: bool, nth: usize) -> String {
    let one_of = |samples: &[&str]| samples[nth % samples.len()].to_owned();
    one_of(match ty {
        PinType::Is(Type::List(_)) if is_changed => &["numbers"],
        PinType::Is(Type::List(item)) => {
            return format!(
                "[{}, {}]",
                sample(&PinType::Is((**item).clone()), false, 0),
                sample(&PinType::Is((**item).clone()), false, 1)
            );
        }
        PinType::Is(Type::Enum(choices)) => return format!("\"{}\"", choices.variants[0]),
        PinType::Is(Type::Asset(kind)) => match kind.as_str() {
            "prefab" => &["\"prefabs/coin.toml\""],
            "sound" => &["\"impact\""],
            "name" => &["\"player\""],
            "group" => &["\"guards\""],
            "layer" => &["\"default\""],
            "variable" => &["\"score\""],
            "graph" => &["\"health\""],
            "component" => &["\"Label\""],
            _ => &["\"main\""],
        },
        PinType::Is(Type::Bool) => &["true", "false"],
        PinType::Is(Type::Int) | PinType::Item => &["1", "2", "3"],
        PinType::Is(Type::Float) => &["0.5", "1.0", "2.5", "10.0", "20.0"],
        PinType::Is(Type::Vec2) => &["vec2(1, 0)", "vec2(3, 4)"],
        PinType::Is(Type::Vec3) => &["vec3(0, 1, 0)", "vec3(3, 0, 4)"],
        PinType::Is(Type::Rotation) => &["rotation(yaw: 90)", "rotation(pitch: 45)"],
        PinType::Is(Type::Color) => &["\"#ff8800\"", "\"#0088ff\""],
        PinType::Is(Type::Entity) | PinType::Entities => &["self", "find(\"player\")"],
        PinType::Is(Type::Text) | PinType::Shown => &["\"Hello there\"", "\"there\"", "\"you\""],
        PinType::Key => &["\"sword\""],
        PinType::AnyList | PinType::Keys => &["numbers"],
        PinType::AnyMap => &["prices"],
        PinType::Event => &["alarm"],
        PinType::State => &["idle"],
        PinType::Is(Type::Record(_) | Type::Map(_)) => &["_"],
    })
}
