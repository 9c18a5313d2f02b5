//! Trails, beams, rings and marks.

use wirework_ecs::{Color, Entity, Quat, Text, Transform, Vec3, component};
use wirework_graph::{Optional, nodes};

use super::{Light, ParticleShape, Particles, PictureName};
use crate::Simulation;
use crate::cue::CueKind;
use crate::engine::Engine;
use crate::features::shapes::pose_of;
use crate::features::vehicles::{Vehicle, wheel_pose};

/// A tyre begins to mark the road at this many times its best slip, and is at its blackest at the second.
const SKIDDING: [f32; 2] = [1.2, 3.0];

component! {
    /// Leaves a ribbon along the way that its entity has come.
    pub struct Trail {
        /// Whether it does.
        on: bool = true,
        /// In metres. It narrows to nothing.
        width: f32 = 0.3 => range(0.0, 100.0),
        /// How many seconds each part of it lasts.
        life: f32 = 0.5 => range(0.01, 60.0),
        /// Its colour and opacity at the entity.
        color: Color = Color::WHITE,
        /// Those at its far end.
        end_color: Color = Color { a: 0.0, ..Color::WHITE },
        /// With 0 it is lit as smoke is. With more it adds that much light.
        glow: f32 = 1.0 => range(0.0, 100.0),
    }
}

component! {
    /// A straight beam of light from its entity. It is only seen, and stops at nothing.
    pub struct Beam {
        /// Whether it shines.
        on: bool = true,
        /// What it ends at. With none, it goes along its entity's front.
        to: Entity = Entity::NONE,
        /// How many metres it then goes.
        length: f32 = 10.0 => range(0.0, 100_000.0),
        /// In metres.
        width: f32 = 0.12 => range(0.0, 100.0),
        /// Its colour and opacity.
        color: Color = Color::rgb(1.0, 0.2, 0.15),
        /// How much light it adds.
        glow: f32 = 5.0 => range(0.0, 100.0),
    }
}

component! {
    /// Lays a picture on whatever is within a box, from its entity's top: a stain, a sign, a scorch mark.
    pub struct Decal {
        /// The box's width, height and depth in metres, before the entity's scale. The picture covers its X and Z.
        size: Vec3 = Vec3::new(1.0, 0.4, 1.0) => range(0.001, 10_000.0),
        /// What it shows.
        shape: ParticleShape = ParticleShape::Splat,
        /// A picture in `assets` to show instead.
        picture: Text = Text::default() => asset(PictureName::KIND),
        /// It multiplies its colour and its opacity.
        color: Color = Color::WHITE,
        /// 0 is a mirror, and 1 is chalk.
        roughness: f32 = 0.9 => range(0.0, 1.0),
        /// The light that it gives off. At 1 it is as bright as in full sun.
        glow: f32 = 0.0 => range(0.0, 100.0),
    }
}

/// Something that a graph asks to be shown, and that is no part of the game's state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each field is the node's input of that name")]
pub enum Flourish {
    /// One burst, from a place in the world.
    Burst(Particles, Transform),
    /// What `flash_light` asks for.
    Flash { at: Vec3, light: Light, seconds: f32 },
    /// What `flash_beam` asks for.
    Beam { ends: [Vec3; 2], beam: Beam, seconds: f32 },
    /// What `ripple` asks for.
    Ring { at: Vec3, normal: Vec3, radius: f32, color: Color, seconds: f32 },
    /// What `leave_decal` asks for. Its `place` is in the space of the entity that it is `on`, or of the world.
    Decal { decal: Decal, place: Transform, on: Option<Entity>, seconds: f32 },
    /// A probe is to look round again.
    Capture(Entity),
}

/// Where a tyre is marking the ground.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Skid {
    /// Its vehicle, and its place among that one's wheels.
    pub wheel: (Entity, usize),
    /// The middle of its tread on the ground.
    pub point: Vec3,
    /// The vehicle's up.
    pub up: Vec3,
    /// In metres.
    pub width: f32,
    /// How black the mark is, from 0 to 1.
    pub strength: f32,
}

impl Simulation {
    /// Hands `take` each tyre that marked the ground in the last tick.
    pub fn skids(&self, mut take: impl FnMut(Skid)) {
        let (world, bodies) = (self.world(), &self.stage.bodies);
        for (entity, vehicle) in world.query::<(Entity, &Vehicle)>().filter(|it| it.1.skid_marks) {
            let Some((id, place)) = bodies.id(entity).zip(world.world_transform(entity)) else { continue };
            for (index, (found, state)) in
                bodies.wheels(entity).iter().zip(bodies.physics.wheels(id)).enumerate()
            {
                let (strength, up) = (
                    ((state.slip - SKIDDING[0]) / (SKIDDING[1] - SKIDDING[0])).min(1.0),
                    place.rotation * Vec3::Y,
                );
                if strength > 0.0 && state.load > 0.0 {
                    let point = wheel_pose(&found.wheel, state, pose_of(place), vehicle.forward()).position
                        - up * found.wheel.radius;
                    take(Skid { wheel: (entity, index), point, up, width: found.wheel.width, strength });
                }
            }
        }
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Trail>();
    engine.register::<Beam>();
    engine.register::<Decal>();
    let library = &mut engine.nodes;
    nodes! { library, "Looks", call;
        /// Shows a beam of light between two points of the world, which fades.
        #[also = "laser tracer ray bolt"]
        Step flash_beam(from: Vec3, to: Vec3; color: Color = Color::rgb(1.0, 0.8, 0.4), width: f32 = 0.08, seconds: f32 = 0.15) {
            let beam = Beam { color, width, ..Beam::default() };
            call.host.cue(call.owner(), CueKind::Flourish(Flourish::Beam { ends: [from, to], beam, seconds }.into()))?
        }
        /// Shows a ring of light that spreads from a point of the world, and fades. It lies across the `normal`.
        #[also = "ring shockwave pulse"]
        Step ripple(at: Vec3; radius: f32 = 2.0, color: Color = Color::WHITE, seconds: f32 = 0.5, normal: Vec3 = Vec3::Y) {
            call.host.cue(call.owner(), CueKind::Flourish(Flourish::Ring { at, normal, radius, color, seconds }.into()))?
        }
        /// Leaves a mark on the surfaces round a point that face along the `normal`. It moves with the entity that it is `on`, and
        /// goes with it. Only the last 256 stay, and none is saved.
        #[also = "spawn_decal_at_location bullet_hole scorch stain splat"]
        #[example = "leave_decal(position_of(self), size: 2)"]
        Step leave_decal(at: Vec3; normal: Vec3 = Vec3::Y, size: f32 = 0.5, color: Color = Color { a: 0.85, ..Color::rgb(0.08, 0.07, 0.06) },
            shape: ParticleShape = ParticleShape::Splat, picture: Optional<PictureName>, on: Optional<Entity>, seconds: f32 = 30.0)
        {
            let place = Transform { rotation: Quat::from_rotation_arc(Vec3::Y, normal.normalize_or(Vec3::Y)), ..Transform::at(at) };
            let on = on.0.filter(|&it| call.host.world.contains(it));
            let place = on.map(|it| call.host.placement(it)).transpose()?.map_or(place, |outer| place.relative_to(Transform { scale: Vec3::ONE, ..outer }));
            let picture = picture.0.map(|it| it.0).unwrap_or_default();
            let decal = Decal { size: Vec3::new(size, (size / 2.0).min(0.5), size), shape, picture, color, ..Decal::default() };
            call.host.cue(call.owner(), CueKind::Flourish(Flourish::Decal { decal, place, on, seconds }.into()))?
        }
    }
}
