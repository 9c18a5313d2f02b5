//! Sparks, smoke and fire.

use wirework_ecs::{Color, Entity, List, Quat, Text, Transform, Vec3, component, reflect_enum};
use wirework_graph::nodes;

use super::{Flourish, PictureName};
use crate::cue::CueKind;
use crate::engine::Engine;

reflect_enum! {
    /// A ready-made kind of particles.
    pub enum ParticlePreset {
        /// Bright streaks that fly and fall.
        Sparks = "sparks",
        /// Grey puffs that rise and spread.
        Smoke = "smoke",
        /// A low, pale cloud.
        Dust = "dust",
        /// Flames and embers, under a little smoke.
        Fire = "fire",
        /// A flash, a fireball, sparks and smoke, all at once.
        Explosion = "explosion",
        /// Twinkling stars.
        Glitter = "glitter",
        /// None of those: its own fields say.
        Custom = "custom",
    }
}

reflect_enum! {
    /// What a particle or a decal shows, unless it has a picture.
    pub enum ParticleShape {
        /// A dot that is brightest in its middle.
        Glow = "glow",
        /// A puff of smoke.
        Puff = "puff",
        /// A ragged tongue of flame.
        Flame = "flame",
        /// A thin ring.
        Ring = "ring",
        /// A square.
        Square = "square",
        /// A star with four points.
        Star = "star",
        /// A blot.
        Splat = "splat",
    }
}

const OWN: &str = "preset=custom";

component! {
    /// Gives off particles along its entity's up. They are only seen: they touch nothing, and a tick cannot read them.
    pub struct Particles {
        /// Whether it does. Those that are out live on when it stops.
        on: bool = true,
        /// What they are.
        preset: ParticlePreset = ParticlePreset::Sparks,
        /// A factor on how many there are.
        amount: f32 = 1.0 => range(0.0, 100.0),
        /// A factor on their sizes and speeds, and on the area that they start in.
        scale: f32 = 1.0 => range(0.0, 100.0),
        /// It multiplies their colours.
        tint: Color = Color::WHITE,
        /// How many it gives off in a second. With 0 it gives one burst, each time that it comes on.
        rate: f32 = 30.0 => range(0.0, 10_000.0).only_if(OWN),
        /// How many are in a burst.
        count: i32 = 30 => range(0.0, 10_000.0).only_if(OWN),
        /// How many seconds each lasts.
        life: f32 = 1.5 => range(0.01, 60.0).only_if(OWN),
        /// How fast each sets out, in metres a second.
        speed: f32 = 4.0 => range(0.0, 1000.0).only_if(OWN),
        /// By up to how many degrees from the way up. 180 is all round.
        spread: f32 = 20.0 => range(0.0, 180.0).only_if(OWN),
        /// The size of the box that they start in.
        area: Vec3 = Vec3::ZERO => only_if(OWN),
        /// How fast they fall, in metres a second each second. Below 0 they rise.
        gravity: f32 = 5.0 => range(-100.0, 100.0).only_if(OWN),
        /// How quickly the air slows them.
        drag: f32 = 0.0 => range(0.0, 50.0).only_if(OWN),
        /// How much their lives, speeds and sizes differ.
        variation: f32 = 0.3 => range(0.0, 1.0).only_if(OWN),
        /// Their sizes in metres, spread evenly from birth to death.
        sizes: List<f32> = [0.2, 0.3].into_iter().collect() => only_if(OWN),
        /// Their colours and opacities, likewise.
        colors: List<Color> = [Color::WHITE, Color { a: 0.0, ..Color::WHITE }].into_iter().collect() => only_if(OWN),
        /// With 0 they are lit as smoke is. With more they add that much light, as fire does.
        glow: f32 = 2.0 => range(0.0, 100.0).only_if(OWN),
        /// Up to how many degrees a second they turn, either way. With any, each starts at an angle of its own.
        spin: f32 = 0.0 => range(0.0, 3600.0).only_if(OWN),
        /// With more than 0, each is drawn out along the way that it has come in this many seconds.
        stretch: f32 = 0.0 => range(0.0, 1.0).only_if(OWN),
        /// What each shows.
        shape: ParticleShape = ParticleShape::Glow => only_if(OWN),
        /// A picture in `assets` to show instead.
        picture: Text = Text::default() => asset(PictureName::KIND).only_if(OWN),
        /// How many frames across that has, if it is a flipbook. Each particle plays it once.
        columns: i32 = 1 => range(1.0, 64.0).only_if(OWN),
        /// How many frames down.
        rows: i32 = 1 => range(1.0, 64.0).only_if(OWN),
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Particles>();
    let library = &mut engine.nodes;
    nodes! { library, "Looks", call;
        /// Throws out particles from a point of the world, once. `amount` and `scale` are factors, and `tint` multiplies their colours.
        #[also = "particles spawn_emitter_at_location explosion sparks smoke dust fire effect vfx"]
        #[example = "burst(\"sparks\", position_of(self), tint: \"#80c0ff\")"]
        Step burst(preset: ParticlePreset, at: Vec3; direction: Vec3 = Vec3::Y, amount: f32 = 1.0, scale: f32 = 1.0, tint: Color = Color::WHITE) {
            let place = Transform { rotation: Quat::from_rotation_arc(Vec3::Y, direction.normalize_or(Vec3::Y)), ..Transform::at(at) };
            let particles = Particles { preset, amount, scale, tint, ..Particles::default() };
            call.host.cue(call.owner(), CueKind::Flourish(Flourish::Burst(particles, place).into()))?
        }
        /// Has an entity's Particles give one burst, whether they are on or not.
        #[also = "emit particles one_shot"]
        Step burst_from(entity: Entity) {
            let particles = call.host.world.get::<Particles>(entity).ok_or_else(|| call.host.lacks(entity, "Particles"))?.clone();
            let place = call.host.placement(entity)?;
            call.host.cue(call.owner(), CueKind::Flourish(Flourish::Burst(particles, place).into()))?
        }
    }
}
