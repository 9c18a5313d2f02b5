//! What games are made of. Each module holds one feature's components, systems and nodes.

pub(crate) mod bodies;
pub(crate) mod camera;
pub(crate) mod hud;
pub(crate) mod names;
pub(crate) mod outcome;
pub(crate) mod shapes;
pub(crate) mod sounds;
pub(crate) mod spawning;

use crate::engine::Engine;

pub(crate) fn install(engine: &mut Engine) {
    names::install(engine);
    spawning::install(engine);
    shapes::install(engine);
    bodies::install(engine);
    camera::install(engine);
    hud::install(engine);
    sounds::install(engine);
    outcome::install(engine);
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
                wirework_ecs::Type::Asset($kind.into())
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
