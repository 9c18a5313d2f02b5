//! Lamps, and the probes that light rooms.

use wirework_ecs::{Color, Entity, Vec3, component, reflect_enum};
use wirework_graph::nodes;

use super::Flourish;
use crate::cue::CueKind;
use crate::engine::Engine;

reflect_enum! {
    /// Which way a light shines.
    pub enum LightKind {
        /// All round.
        Point = "point",
        /// In a cone, along its entity's front, which is -Z.
        Spot = "spot",
    }
}

component! {
    /// A lamp. A Shape that it is inside lets its light out.
    pub struct Light {
        /// Whether it shines.
        on: bool = true,
        /// Which way it shines.
        kind: LightKind = LightKind::Point,
        /// Where it is, from its entity.
        offset: Vec3 = Vec3::ZERO,
        /// Its colour.
        color: Color = Color::rgb(1.0, 0.9, 0.76),
        /// How bright it makes a white wall a metre away, where full sun is about 1. At twice as far it is a quarter of that.
        brightness: f32 = 8.0 => range(0.0, 100_000.0),
        /// Beyond this many metres it gives no light, and costs nothing.
        range: f32 = 12.0 => range(0.01, 1000.0),
        /// How many degrees wide its cone is.
        angle: f32 = 60.0 => range(1.0, 179.0).only_if("kind=spot"),
        /// The share of that over which it fades.
        softness: f32 = 0.4 => range(0.0, 1.0).only_if("kind=spot"),
        /// Whether it casts shadows while it is among the nearest that do.
        shadows: bool = true,
        /// How much it wavers, as a flame does.
        flicker: f32 = 0.0 => range(0.0, 1.0),
    }
}

component! {
    /// A box, such as a room, in which things are lit by and mirror what is seen from its middle, in place of the sky. Where two
    /// overlap, the smaller counts.
    pub struct Probe {
        /// Its width, height and depth in metres, before the entity's scale. Make it as large as the room's inside.
        size: Vec3 = Vec3::new(8.0, 3.0, 8.0) => range(0.1, 10_000.0),
        /// A factor on its light.
        strength: f32 = 1.0 => range(0.0, 10.0),
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Light>();
    engine.register::<Probe>();
    let library = &mut engine.nodes;
    nodes! { library, "Looks", call;
        /// Lights up what is round a point for a moment.
        #[also = "muzzle_flash lightning point_light"]
        Step flash_light(at: Vec3; color: Color = Color::rgb(1.0, 0.8, 0.5), brightness: f32 = 40.0, range: f32 = 10.0, seconds: f32 = 0.2) {
            let light = Light { color, brightness, range, shadows: false, ..Light::default() };
            call.host.cue(call.owner(), CueKind::Flourish(Flourish::Flash { at, light, seconds }.into()))?
        }
        /// Has a Probe look round again, after walls or furniture have moved. It does so by itself when its light changes.
        #[also = "reflection_capture recapture update_probe"]
        Step capture_probe(probe: Entity) {
            call.host.world.get::<Probe>(probe).ok_or_else(|| call.host.lacks(probe, "Probe"))?;
            call.host.cue(call.owner(), CueKind::Flourish(Flourish::Capture(probe).into()))?
        }
    }
}
