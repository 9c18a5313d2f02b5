//! What is done to the whole picture, and how much is spent on one entity.

use wirework_ecs::{Color, Entity, Vec3, World, component, reflect_enum};
use wirework_physics::{BodyView, Filter};

use super::ruling;
use crate::engine::Engine;
use crate::features::bodies::entity_of;
use crate::features::hierarchy::upwards;
use crate::{Simulation, Viewpoint};

/// With nothing in the middle of the view, a lens is focused this many metres away.
const FARTHEST_FOCUS: f32 = 300.0;

reflect_enum! {
    /// What a lens is focused on.
    pub enum FocusOn {
        /// What the camera follows; or if it follows nothing, or looks out of that, what is in the middle.
        Subject = "subject",
        /// The body that is in the middle of the view.
        Middle = "middle",
        /// Whatever is at the `focus_distance`.
        Distance = "distance",
    }
}

component! {
    /// What is done to the level's picture. A level with none has these defaults; of several, the first that is not hidden counts.
    pub struct Effects {
        /// Whether what is bright glows into the air round it.
        bloom: bool = true,
        /// The brightness past which it does. 1 is white.
        bloom_from: f32 = 1.1 => range(0.0, 10.0).only_if("bloom"),
        /// How strong the glow is.
        bloom_strength: f32 = 0.45 => range(0.0, 4.0).only_if("bloom"),
        /// How far it reaches.
        bloom_spread: f32 = 0.6 => range(0.0, 1.0).only_if("bloom"),
        /// Whether corners, and the places where things meet, are shaded. Only the high quality has it.
        occlusion: bool = true,
        /// How dark they are.
        occlusion_strength: f32 = 1.0 => range(0.0, 4.0).only_if("occlusion"),
        /// How many metres from a corner that reaches.
        occlusion_reach: f32 = 1.5 => range(0.05, 10.0).only_if("occlusion"),
        /// Whether what is nearer or farther than the focus is blurred. What is Held never is.
        depth_of_field: bool = false,
        /// What it is focused on. It moves there smoothly.
        focus: FocusOn = FocusOn::Subject => only_if("depth_of_field"),
        /// In metres.
        focus_distance: f32 = 8.0 => range(0.1, 10_000.0).only_if("depth_of_field").only_if("focus=distance"),
        /// The metres on each side of the focus that are sharp.
        focus_range: f32 = 2.0 => range(0.0, 10_000.0).only_if("depth_of_field"),
        /// How wide the blur gets.
        blur: f32 = 0.5 => range(0.0, 1.0).only_if("depth_of_field"),
        /// Whether colours are graded.
        grade: bool = false,
        /// Below 0 it is flatter, and above it harder.
        contrast: f32 = 0.0 => range(-1.0, 1.0).only_if("grade"),
        /// -1 is black and white.
        saturation: f32 = 0.0 => range(-1.0, 1.0).only_if("grade"),
        /// Below 0 it is bluer, and above it more amber.
        warmth: f32 = 0.0 => range(-1.0, 1.0).only_if("grade"),
        /// It multiplies every colour.
        tint: Color = Color::WHITE => only_if("grade"),
        /// Whether the corners of the picture are darker.
        vignette: bool = false,
        /// By how much.
        vignette_strength: f32 = 0.35 => range(0.0, 1.0).only_if("vignette"),
        /// Whether it has the moving grain of film.
        grain: bool = false,
        /// How much.
        grain_strength: f32 = 0.3 => range(0.0, 1.0).only_if("grain"),
        /// How many of the nearest Lights with `shadows` cast them. The medium quality allows 4, and the low one 2.
        lamp_shadows: i32 = 4 => range(0.0, 8.0),
    }
}

component! {
    /// How much is spent on drawing an entity, and all below it that have none of their own. It changes nothing else.
    pub struct Detail {
        /// From further than this many metres it is not drawn. With 0 there is no limit.
        draw_distance: f32 = 0.0 => range(0.0, 100_000.0),
        /// A factor on the distances at which simpler shapes take its place.
        fineness: f32 = 1.0 => range(0.01, 100.0),
        /// Whether it has a shadow.
        casts_shadow: bool = true,
    }
}

impl Effects {
    /// The one that counts in a world, with its entity.
    pub fn of(world: &World) -> Option<(Entity, &Effects)> {
        ruling(world)
    }
}

impl Detail {
    /// The one that counts for an entity.
    pub fn of(world: &World, entity: Entity) -> Option<&Detail> {
        upwards(world, entity).find_map(|it| world.get(it))
    }
}

impl Simulation {
    /// How many metres ahead of a view the first body in its middle is, other than its subject.
    pub fn distance_ahead(&self, view: &Viewpoint) -> f32 {
        let accepts =
            |body: BodyView<'_>| upwards(self.world(), entity_of(body.user())).all(|it| it != view.subject);
        let hit = self.stage.bodies.physics.cast_ray(
            view.position,
            view.rotation * Vec3::NEG_Z,
            FARTHEST_FOCUS,
            Filter::only(&accepts),
        );
        hit.map_or(FARTHEST_FOCUS, |hit| hit.distance)
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Effects>();
    engine.register::<Detail>();
}
