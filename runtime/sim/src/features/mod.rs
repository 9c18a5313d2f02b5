//! What games are made of. Each module holds one feature's components, systems and nodes.

pub(crate) mod animation;
pub(crate) mod attaching;
pub(crate) mod bodies;
pub(crate) mod by_name;
pub(crate) mod camera;
pub(crate) mod characters;
pub(crate) mod checkpoints;
pub(crate) mod combat;
pub(crate) mod diagrams;
pub(crate) mod dialogue;
mod easing;
pub(crate) mod finding;
mod frame;
pub(crate) mod hiding;
pub(crate) mod hierarchy;
pub(crate) mod hud;
pub(crate) mod joints;
pub(crate) mod land;
pub(crate) mod levels;
pub(crate) mod lines;
pub(crate) mod looks;
pub(crate) mod menus;
pub(crate) mod models;
pub(crate) mod names;
pub(crate) mod navigation;
mod online;
pub(crate) mod origins;
pub(crate) mod outcome;
pub(crate) mod players;
pub(crate) mod pointing;
pub(crate) mod portals;
mod posing;
pub(crate) mod records;
pub(crate) mod ruling;
pub(crate) mod saving;
pub(crate) mod screens;
pub(crate) mod senses;
pub(crate) mod shapes;
mod sorting;
pub(crate) mod sounds;
pub(crate) mod spawning;
pub(crate) mod tweens;
pub(crate) mod vehicles;
pub(crate) mod window;

use self::sorting::sort_by_key;
use crate::engine::Engine;

pub(crate) fn install(engine: &mut Engine) {
    names::install(engine);
    finding::install(engine);
    spawning::install(engine);
    attaching::install(engine);
    hierarchy::install(engine);
    tweens::install(engine);
    shapes::install(engine);
    models::install(engine);
    land::install(engine);
    bodies::install(engine);
    joints::install(engine);
    characters::install(engine);
    vehicles::install(engine);
    navigation::install(engine);
    senses::install(engine);
    combat::install(engine);
    animation::install(engine);
    camera::install(engine);
    looks::install(engine);
    hud::install(engine);
    screens::install(engine);
    menus::install(engine);
    dialogue::install(engine);
    players::install(engine);
    online::install(engine);
    pointing::install(engine);
    hiding::install(engine);
    lines::install(engine);
    sounds::install(engine);
    outcome::install(engine);
    levels::install(engine);
    portals::install(engine);
    by_name::install(engine);
    window::install(engine);
    saving::install(engine);
    checkpoints::install(engine);
    records::install(engine);
}

/// Declares the Rust type of an input that names an asset, so that the checker can check the name.
macro_rules! asset {
    ($(#[$doc:meta])* $name:ident = $kind:literal) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub(crate) struct $name(pub wirework_ecs::Text);

        impl $name {
            pub(crate) const KIND: &str = $kind;
        }

        impl wirework_ecs::Reflect for $name {
            fn ty() -> wirework_ecs::Type {
                wirework_ecs::Type::Asset(Self::KIND.into())
            }

            fn to_value(&self) -> wirework_ecs::Value {
                self.0.to_value()
            }

            fn from_value(value: &wirework_ecs::Value) -> Option<Self> {
                wirework_ecs::Text::from_value(value).map(Self)
            }
        }
    };
}
use asset;
