//! The components of animation.

use wirework_ecs::{Entity, Quat, Text, Vec3, component};

use crate::features::models::{BONE, CLIP};

component! {
    /// Plays its entity's Model's clips, and picks them by how it moves. A clip that is not chosen is found by its name.
    pub struct Animator {
        /// What it plays when it stands still.
        idle: Text = Text::default() => asset(CLIP),
        /// What it plays when it goes slowly.
        walk: Text = Text::default() => asset(CLIP).only_if("automatic"),
        /// What it plays when it goes fast.
        run: Text = Text::default() => asset(CLIP).only_if("automatic"),
        /// What it plays once on leaving the ground.
        jump: Text = Text::default() => asset(CLIP).only_if("automatic"),
        /// What it plays on the way down.
        fall: Text = Text::default() => asset(CLIP).only_if("automatic"),
        /// Whether it picks clips by how it moves. Otherwise it plays only `idle`, if that is chosen, and what graphs ask for.
        automatic: bool = true,
        /// Whether its legs bend so that each foot is on the ground under it.
        feet_on_ground: bool = false,
        /// What its head turns towards.
        looks_at: Entity = Entity::NONE,
        /// Whether a clip that goes somewhere takes the entity with it. Otherwise the model goes, and comes back.
        root_motion: bool = true,
        /// The seconds in which one clip gives way to another.
        fade: f32 = 0.15 => range(0.0, 60.0),
        /// A factor on the speed of all its clips.
        speed: f32 = 1.0 => range(0.0, 100.0),
        /// Whether walking and running play as fast as it moves, so that its feet do not slide.
        matches_speed: bool = true => only_if("automatic"),
        /// The metres a second that its walk was made for. With 0, that is measured from its feet.
        walk_speed: f32 = 0.0 => range(0.0, 1000.0).only_if("automatic"),
        /// The same for its run.
        run_speed: f32 = 0.0 => range(0.0, 1000.0).only_if("automatic"),
        /// What it plays when it crouches. With none, it is squashed.
        crouch: Text = Text::default() => asset(CLIP).only_if("automatic"),
        /// What it plays when it goes crouching.
        crouch_walk: Text = Text::default() => asset(CLIP).only_if("automatic"),
        /// For walking backwards. With none, its walk is reversed.
        walk_back: Text = Text::default() => asset(CLIP).only_if("automatic"),
        /// For walking to its left.
        walk_left: Text = Text::default() => asset(CLIP).only_if("automatic"),
        /// For walking to its right.
        walk_right: Text = Text::default() => asset(CLIP).only_if("automatic"),
        /// For running backwards.
        run_back: Text = Text::default() => asset(CLIP).only_if("automatic"),
        /// For running to its left.
        run_left: Text = Text::default() => asset(CLIP).only_if("automatic"),
        /// For running to its right.
        run_right: Text = Text::default() => asset(CLIP).only_if("automatic"),
        /// How it rises from its back, after being limp.
        get_up: Text = Text::default() => asset(CLIP),
        /// How it rises from its front.
        get_up_front: Text = Text::default() => asset(CLIP),
    }
}

component! {
    /// Keeps an entity on a bone of its parent's Model, by setting its position and rotation in each tick.
    pub struct Socket {
        /// A bone of a person, such as `right_hand` or `head`, or the name of any node.
        bone: Text = "right_hand".into() => asset(BONE),
        /// Where it is from the bone, along the parent's axes as they are when the model is at rest.
        offset: Vec3 = Vec3::ZERO,
        /// How it is then turned.
        rotation: Quat = Quat::IDENTITY,
    }
}

component! {
    /// Makes an entity limp: a person's Model becomes a ragdoll, and any other Character tumbles. `go_limp` adds it, and
    /// `get_up` removes it.
    pub struct Limp;
}
