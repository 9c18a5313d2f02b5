//! Named layers, and which of them pass through each other.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use wirework_ecs::Text;
use wirework_physics::LAYERS;

use crate::features::asset;

asset! {
    /// One of the layers in `game.toml`.
    LayerName = "layer"
}

/// A game's layers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layers {
    names: Vec<Text>,
    /// The pairs that pass through each other, the lower number first.
    apart: BTreeSet<[u8; 2]>,
}

impl Default for Layers {
    fn default() -> Layers {
        Layers { names: vec![Layers::DEFAULT.into()], apart: BTreeSet::new() }
    }
}

impl Layers {
    /// The one that every game has.
    pub const DEFAULT: &str = "default";
    /// How many a game can have, with `default`.
    pub const MOST: usize = LAYERS;

    /// `default`, and then the game's own in order.
    pub fn names(&self) -> &[Text] {
        &self.names
    }

    /// Whether the bodies of two layers collide as a level begins.
    pub fn collide(&self, a: &str, b: &str) -> bool {
        !self.apart.contains(&self.pair(a, b))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| **known == *name)
    }

    /// Returns false if there is no room for it.
    pub(crate) fn add(&mut self, name: &str) -> bool {
        if !self.has(name) && self.names.len() < LAYERS {
            self.names.push(name.into());
        }
        self.has(name)
    }

    pub(crate) fn part(&mut self, a: &str, b: &str) {
        self.apart.insert(self.pair(a, b));
    }

    /// That of `default`, for a name that is no layer's.
    pub(super) fn number(&self, name: &str) -> u8 {
        self.names.iter().take(LAYERS).position(|known| **known == *name).unwrap_or(0) as u8
    }

    pub(super) fn pair(&self, a: &str, b: &str) -> [u8; 2] {
        let [a, b] = [a, b].map(|name| self.number(name));
        [a.min(b), a.max(b)]
    }

    pub(super) fn apart(&self) -> impl Iterator<Item = [u8; 2]> {
        self.apart.iter().copied()
    }
}
