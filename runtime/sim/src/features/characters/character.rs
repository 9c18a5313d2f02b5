//! The component that makes an entity walk.

use wirework_ecs::component;
use wirework_physics::CharacterSettings;

component! {
    /// Makes an entity walk, jump and crouch, as an upright capsule round its Shape, its Model or its Colliders. It needs no Body; one
    /// that it has must be dynamic, and gives it its layer and its mass, which is otherwise 80 kg.
    pub struct Character {
        /// How fast it walks, in metres a second.
        speed: f32 = 5.0 => range(0.0, 200.0),
        /// A factor on that while it sprints.
        sprint: f32 = 1.7 => range(0.0, 5.0),
        /// How quickly it gets going, in metres a second each second.
        acceleration: f32 = 40.0 => range(0.0, 10_000.0),
        /// How quickly it stops, likewise.
        braking: f32 = 50.0 => range(0.0, 10_000.0),
        /// The share of its acceleration that it has in the air.
        air_control: f32 = 0.4 => range(0.0, 1.0),
        /// How quickly it faces a new way, in degrees a second.
        turn_speed: f32 = 720.0 => range(0.0, 100_000.0),
        /// How high it jumps, in metres.
        jump_height: f32 = 1.3 => range(0.0, 1000.0),
        /// How many more jumps it has in the air: 1 is a double jump.
        extra_jumps: i32 = 0 => range(0.0, 1000.0),
        /// The share of its upward speed that it keeps when a jump is ended early. With 1, all jumps are as high.
        early_release: f32 = 0.5 => range(0.0, 1.0),
        /// For how many seconds after walking off an edge it can still jump.
        grace_after_edge: f32 = 0.12 => range(0.0, 10.0),
        /// How many seconds before landing a jump can be asked for.
        grace_before_landing: f32 = 0.12 => range(0.0, 10.0),
        /// A factor on gravity. Jumps feel floaty at 1; with 0 and a hover height, it flies.
        gravity_scale: f32 = 2.0 => range(0.0, 100.0),
        /// In metres a second.
        fastest_fall: f32 = 50.0 => range(0.0, 1000.0),
        /// The steepest slope that it can stand on, in degrees.
        steepest_slope: f32 = 46.0 => range(0.0, 85.0),
        /// The highest ledge that it walks onto without a jump, in metres.
        step_height: f32 = 0.45 => range(0.0, 100.0),
        /// The furthest that it drops from a ledge when it finds its own way, in metres.
        highest_drop: f32 = 3.0 => range(0.0, 1000.0),
        /// Whether it is drawn gliding up and down steps.
        smooths_steps: bool = true,
        /// Whether it wants to crouch. It stands up only where there is room.
        crouching: bool = false,
        /// Its height when it crouches, as a share.
        crouch_height: f32 = 0.6 => range(0.0, 1.0),
        /// A factor on its speed when it crouches.
        crouch_speed: f32 = 0.5 => range(0.0, 5.0),
        /// The most that it pushes with, as a factor on its weight. With 0 it pushes nothing.
        push_strength: f32 = 1.0 => range(0.0, 1000.0),
        /// How many metres above the ground it floats.
        hover_height: f32 = 0.0 => range(0.0, 1000.0),
        /// How much it is drawn leaning with the ground: 0 for people, and 1 for animals and boards.
        tilt: f32 = 0.0 => range(0.0, 1.0),
    }
}

impl Character {
    /// In kilograms, unless its Body says.
    pub(crate) const MASS: f32 = 80.0;

    pub(crate) fn settings(&self) -> CharacterSettings {
        CharacterSettings {
            acceleration: self.acceleration,
            braking: self.braking,
            air_control: self.air_control,
            turn_speed: self.turn_speed.to_radians(),
            steepest_slope: self.steepest_slope.to_radians(),
            step_height: self.step_height,
            jump_height: self.jump_height,
            extra_jumps: self.extra_jumps.max(0) as u32,
            grace_after_edge: self.grace_after_edge,
            grace_before_landing: self.grace_before_landing,
            early_release: self.early_release,
            fastest_fall: self.fastest_fall,
            crouch_height: self.crouch_height,
            crouching: self.crouching,
            push_strength: self.push_strength,
            hover_height: self.hover_height,
        }
    }
}
