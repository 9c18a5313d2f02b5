//! The component that makes an entity solid.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, List, Text, World, component, reflect_enum};
use wirework_physics::{self as physics, BodyDef, Locks, Passing};
use xxhash_rust::xxh3::xxh3_64;

use super::layers::{LayerName, Layers};
use super::user_of;
use crate::features::hierarchy::upwards;
use crate::features::names::GroupName;

reflect_enum! {
    /// What moves a body.
    pub enum Motion {
        /// Gravity, contacts and impulses.
        Dynamic = "dynamic",
        /// Graphs, by setting its Transform. It pushes what is in its way, and nothing pushes it.
        Kinematic = "kinematic",
        /// Nothing.
        Static = "static",
    }
}

reflect_enum! {
    /// Some of the world's axes.
    pub enum LockedAxes {
        /// None of them.
        None = "none",
        /// X.
        X = "x",
        /// Y.
        Y = "y",
        /// X and Y.
        Xy = "xy",
        /// Z.
        Z = "z",
        /// X and Z.
        Xz = "xz",
        /// Y and Z.
        Yz = "yz",
        /// All three.
        Xyz = "xyz",
    }
}

component! {
    /// Makes an entity solid, as its Shape, its Model or its Colliders. Setting a dynamic body's Transform teleports it; a kinematic one slides
    /// there during the tick.
    #[derive(Serialize, Deserialize)]
    pub struct Body {
        /// What moves it.
        motion: Motion = Motion::Dynamic,
        /// Its mass for each cubic metre, in kilograms: water is 1000.
        density: f32 = 1000.0 => range(0.001, 10_000_000.0).only_if("motion=dynamic"),
        /// Its mass in kilograms, in place of what its density gives. 0 leaves it to that.
        mass: f32 = 0.0 => range(0.0, 1e12).only_if("motion=dynamic"),
        /// How well it grips: ice is near 0, and rubber near 1.
        friction: f32 = 0.6 => range(0.0, 1000.0),
        /// The share of its speed that it keeps in a bounce.
        bounce: f32 = 0.0 => range(0.0, 1.0),
        /// How soon round things stop rolling, on it or if it is one: a tyre on a road is 0.015, and a ball on sand 0.3.
        rolling_resistance: f32 = 0.0 => range(0.0, 1.0),
        /// How quickly it slows by itself, for each second.
        drag: f32 = 0.0 => range(0.0, 1000.0).only_if("motion=dynamic"),
        /// How quickly its spin slows by itself, for each second.
        spin_drag: f32 = 0.0 => range(0.0, 1000.0).only_if("motion=dynamic"),
        /// A factor on gravity.
        gravity_scale: f32 = 1.0 => range(-1000.0, 1000.0).only_if("motion=dynamic"),
        /// Whether nothing ever turns it, as for a character.
        upright: bool = false => only_if("motion=dynamic"),
        /// The axes that it cannot move along: `z` keeps it to a plane.
        locked_movement: LockedAxes = LockedAxes::None => only_if("motion=dynamic"),
        /// The axes that it cannot turn about: `xz` lets it only face other ways.
        locked_turning: LockedAxes = LockedAxes::None => only_if("motion=dynamic"),
        /// Whether things pass through it, with `trigger_enter` and `trigger_exit` events.
        trigger: bool = false,
        /// Whether walkers find their way round it and over it. Clear this on a door that opens for them.
        blocks_paths: bool = true,
        /// Whether Senses cannot see through it, and hear less. Clear this on glass and railings.
        blocks_sight: bool = true,
        /// Its layer. The game's settings say which layers pass through each other.
        layer: Text = Layers::DEFAULT.into() => asset(LayerName::KIND),
        /// Entities that it passes through. A trigger does not notice them.
        passes_through: List<Entity> = List::new(),
        /// Groups whose members it passes through.
        passes_groups: List<Text> = List::new() => asset(GroupName::KIND),
    }
}

impl LockedAxes {
    fn each(self) -> [bool; 3] {
        [1, 2, 4].map(|bit| self as u8 & bit != 0)
    }
}

impl Body {
    /// The entity whose body an entity is, or belongs to: the nearest at or above it that has one.
    pub fn holder(world: &World, entity: Entity) -> Option<Entity> {
        upwards(world, entity).find(|&above| world.get::<Body>(above).is_some())
    }

    /// Whether two differ only in what passes through them.
    pub(super) fn is_built_like(&self, other: &Body) -> bool {
        let Body { layer, passes_through, passes_groups, blocks_paths, blocks_sight, .. } = other.clone();
        Body { layer, passes_through, passes_groups, blocks_paths, blocks_sight, ..self.clone() } == *other
    }

    pub(super) fn passing(&self, groups: &List<Text>, layers: &Layers) -> Passing {
        let numbered = |names: &List<Text>| names.iter().map(|name| xxh3_64(name.as_bytes())).collect();
        Passing {
            layer: layers.number(&self.layer),
            groups: numbered(groups),
            through_groups: numbered(&self.passes_groups),
            through_users: self.passes_through.iter().map(user_of).collect(),
        }
    }

    /// With no shape, place or name yet.
    pub(super) fn def(&self) -> BodyDef {
        let turning = if self.upright { LockedAxes::Xyz } else { self.locked_turning };
        BodyDef {
            motion: match self.motion {
                Motion::Dynamic => physics::Motion::Dynamic,
                Motion::Kinematic => physics::Motion::Kinematic,
                Motion::Static => physics::Motion::Static,
            },
            density: self.density,
            mass: (self.mass != 0.0).then_some(self.mass),
            friction: self.friction,
            bounce: self.bounce,
            rolling_resistance: self.rolling_resistance,
            linear_damping: self.drag,
            angular_damping: self.spin_drag,
            gravity_scale: self.gravity_scale,
            locks: Locks { movement: self.locked_movement.each(), turning: turning.each() },
            trigger: self.trigger,
            ..BodyDef::default()
        }
    }
}
