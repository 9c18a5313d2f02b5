//! The components that show a model.

use wirework_ecs::{Color, Quat, Text, Vec3, component, reflect_enum};

use crate::Viewpoint;

use super::{MODEL, PART};

reflect_enum! {
    /// The side of a model that is turned to its entity's front.
    pub enum ModelFront {
        /// That of a person or a car; +Z for anything else that is Held or on a Character; and otherwise it is left as it was made.
        Auto = "auto",
        /// Its -Z, which leaves it as it was made.
        MinusZ = "minus_z",
        /// Its +Z, which is the front in glTF.
        PlusZ = "plus_z",
        /// Its -X.
        MinusX = "minus_x",
        /// Its +X.
        PlusX = "plus_x",
    }
}

reflect_enum! {
    /// What a part of a model is to the physics.
    pub enum PartRole {
        /// It is in the model's body.
        Body = "body",
        /// It is not solid.
        LeftOut = "left_out",
        /// It is in that body as a box round itself.
        OwnCollider = "own_collider",
        /// A box round it is a trigger, whose events its own entity hears.
        Trigger = "trigger",
    }
}

reflect_enum! {
    /// What a part's colour does.
    pub enum PartSurface {
        /// It multiplies the part's own material.
        Tinted = "tinted",
        /// It takes the place of that, with its textures.
        Plain = "plain",
    }
}

component! {
    /// Draws a model. With a Body and no Shape it also collides: as its triangles, or if that is dynamic, as their hull.
    pub struct Model {
        /// A file in `assets`, or one of the built-in models.
        file: Text = "models/person".into() => asset(MODEL),
        /// It multiplies all of the model's colours.
        color: Color = Color::WHITE,
        /// Whether it is made as tall as the entity's Collider or Shape, and stands where that does.
        fits: bool = false,
        /// A factor on its size, which leaves the entity's Shape and Collider as they are.
        scale: f32 = 1.0 => range(0.000_001, 1_000_000.0),
        /// How far it is moved from the entity.
        offset: Vec3 = Vec3::ZERO,
        /// Which of its sides faces forward.
        front: ModelFront = ModelFront::Auto,
        /// Whether it is drawn. It collides either way.
        visible: bool = true,
    }
}

component! {
    /// Makes an entity stand for a part of the Model above it. Hiding the entity hides the part, and its Transform moves it.
    pub struct ModelPart {
        /// The name of a node, with all that is below it; or of a material, wherever that is.
        part: Text = Text::default() => asset(PART),
        /// What it is to the physics.
        role: PartRole = PartRole::Body,
        /// What its colour does.
        surface: PartSurface = PartSurface::Tinted,
        /// Its colour.
        color: Color = Color::WHITE,
        /// 0 for paint, wood or stone; 1 for bare metal.
        metallic: f32 = 0.0 => range(0.0, 1.0).only_if("surface=plain"),
        /// 0 is a mirror, and 1 is chalk.
        roughness: f32 = 0.7 => range(0.0, 1.0).only_if("surface=plain"),
        /// The light that it gives off. At 1 it is as bright as in full sun.
        glow: f32 = 0.0 => range(0.0, 100.0).only_if("surface=plain"),
    }
}

component! {
    /// Draws its entity's Model in front of the eye, and never in a wall: always, or with a parent, while the player looks out of that.
    /// Its Light shines from the eye.
    pub struct Held {
        /// Where it is from the eye, which looks along -Z.
        position: Vec3 = Vec3::new(0.22, -0.24, -0.45),
        /// How it is turned from the eye.
        rotation: Quat = Quat::IDENTITY,
        /// Where it is while the camera is `aiming`.
        aim_position: Vec3 = Vec3::new(0.0, -0.17, -0.42),
        /// How many metres it is thrown back for each degree of recoil.
        kick: f32 = 0.03 => range(0.0, 1.0),
    }
}

impl Held {
    /// Where it is from an eye just now.
    pub fn seen_from(&self, eye: &Viewpoint) -> Vec3 {
        self.position.lerp(self.aim_position, eye.aiming) + Vec3::Z * self.kick * eye.kick.min(5.0)
    }
}
