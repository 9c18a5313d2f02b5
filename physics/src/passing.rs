//! What passes through what. It is enough for either of two bodies to say so.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, check_count, ensure};
use crate::slot_set::bits;

/// How many layers there are.
pub const LAYERS: usize = 32;

/// Which others a body passes through. A trigger does not notice them. By default there are none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Passing {
    /// From 0 to 31. See [`World::set_layers_meet`](crate::World::set_layers_meet).
    pub layer: u8,
    /// The caller's numbers for the groups that it is in.
    pub groups: Arc<[u64]>,
    /// The groups whose members it passes through.
    pub through_groups: Arc<[u64]>,
    /// The user values of further bodies that it passes through.
    pub through_users: Arc<[u64]>,
}

impl Passing {
    pub(crate) fn check(&self) -> Result<(), Error> {
        check_count("layer", self.layer.into(), 0..=LAYERS - 1)
    }

    pub(crate) fn is_picky(&self) -> bool {
        !(self.through_groups.is_empty() && self.through_users.is_empty())
    }

    /// Whether its lists name another body.
    pub fn avoids(&self, other: &Self, user: u64) -> bool {
        self.through_users.contains(&user)
            || self.through_groups.iter().any(|group| other.groups.contains(group))
    }
}

/// For each layer, a bit for each that it passes through.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Layers([u32; LAYERS]);

impl Layers {
    /// A bit for each layer that one meets.
    #[inline]
    pub(crate) fn met_by(&self, layer: u8) -> u32 {
        !self.0[usize::from(layer) % LAYERS]
    }

    #[inline]
    pub(crate) fn meet(&self, a: u8, b: u8) -> bool {
        self.met_by(a) >> (usize::from(b) % LAYERS) & 1 == 1
    }

    pub(crate) fn set(&mut self, a: u8, b: u8, meet: bool) {
        for (row, column) in [(a, b), (b, a)] {
            let row = &mut self.0[usize::from(row)];
            *row = *row & !(1 << column) | u32::from(!meet) << column;
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let is_mutual = |a: u8| bits(self.0[usize::from(a)].into()).all(|b| !self.meet(b as u8, a));
        ensure((0..LAYERS as u8).all(is_mutual), "a layer passes through one that meets it")
    }
}
