//! The sky, the effects, the lamps and the probes, as the renderer has them.

use glam::{Vec2, Vec3};
use wirework_ecs::{Entity, Transform};
use wirework_render_vk::{self as render, Backdrop, Bloom, Focus, Fog, Grade, Lamp, Occlusion};
use wirework_sim::{Effects, Light, LightKind, Looks, Probe, Sky, SkyKind};

use super::linear;

/// How far a wind of 1 takes the clouds in a second, as a share of their repeat.
const DRIFT: Vec2 = Vec2::new(0.0011, 0.0004);
/// How often in a second the grain is new.
const GRAIN_RATE: f64 = 24.0;

/// 0, and whatever is no distance, is none.
pub(super) fn limit(metres: f32) -> f32 {
    if metres > 0.0 { metres } else { f32::INFINITY }
}

/// A graph can write any number, so one that the renderer would refuse gives the sky that a level with none has.
pub(crate) fn sky(it: &Sky, looks: &Looks, time: f64) -> render::Sky {
    let (usual, scaled) = (render::Sky::default(), |color| render::Color {
        rgb: linear(color).rgb * it.brightness,
        alpha: 1.0,
    });
    let sky = render::Sky {
        backdrop: match (it.kind, looks.picture(&it.picture).filter(|_| it.kind == SkyKind::Picture)) {
            (SkyKind::Atmosphere, _) => Backdrop::Atmosphere,
            (_, Some(picture)) => {
                Backdrop::Panorama { picture, turn: it.bearing.to_radians(), strength: it.brightness }
            }
            (_, None) => Backdrop::Colors { zenith: scaled(it.zenith), horizon: scaled(it.horizon) },
        },
        sun_direction: it.sun(),
        sun_color: linear(it.sun_color),
        sun_strength: usual.sun_strength * it.sunlight.max(0.0),
        ground: linear(it.ground),
        clouds: it.clouds,
        drift: (DRIFT.as_dvec2() * time * f64::from(it.wind)).fract().as_vec2(),
        wind: DRIFT.normalize() * it.wind.clamp(0.0, 6.0),
        time: time.rem_euclid(render::Sky::ROUND.into()) as f32,
        haze_distance: limit(it.haze),
        fog: it.fog.then(|| Fog {
            distance: it.fog_distance,
            height: it.fog_height,
            thickness: it.fog_thickness,
            color: linear(it.fog_color),
        }),
        draw_distance: limit(it.draw_distance),
        exposure: it.exposure.max(0.0),
    };
    if sky.fault().is_some() { usual } else { sky }
}

/// Its focus is at its own distance.
pub(crate) fn effects(it: &Effects, time: f64) -> render::Effects {
    let warmth = Vec3::ONE + Vec3::new(0.28, 0.02, -0.38) * it.warmth;
    render::Effects {
        bloom: it.bloom.then_some(Bloom {
            threshold: it.bloom_from,
            strength: it.bloom_strength,
            spread: it.bloom_spread,
        }),
        occlusion: it
            .occlusion
            .then_some(Occlusion { radius: it.occlusion_reach, strength: it.occlusion_strength }),
        focus: it.depth_of_field.then_some(Focus {
            distance: it.focus_distance,
            range: it.focus_range,
            blur: it.blur,
        }),
        grade: it.grade.then(|| Grade {
            contrast: it.contrast,
            saturation: it.saturation,
            tint: linear(it.tint).rgb * warmth,
        }),
        vignette: it.vignette_strength * f32::from(it.vignette),
        grain: it.grain_strength * f32::from(it.grain),
        grain_seed: if it.grain { (time * GRAIN_RATE) as u32 } else { 0 },
        casting_lamps: it.lamp_shadows.max(0) as u32,
    }
}

/// `seed` keeps two flames from wavering in step.
pub(crate) fn lamp(it: &Light, place: Transform, seed: u32, time: f64) -> Lamp {
    let wave = |rate: f64| ((time + f64::from(seed) * 7.31) * rate).sin() as f32;
    let waver =
        if it.flicker > 0.0 { 0.5 + 0.25 * wave(11.3) + 0.15 * wave(23.9) + 0.1 * wave(4.7) } else { 0.0 };
    let half = it.angle.clamp(0.1, 179.0).to_radians() / 2.0;
    Lamp {
        position: place.transform_point(it.offset),
        direction: place.rotation * Vec3::NEG_Z,
        color: linear(it.color).rgb * it.brightness * (1.0 - it.flicker.min(1.0) * waver),
        range: Some(it.range),
        cone: (it.kind == LightKind::Spot)
            .then(|| [half * (1.0 - it.softness.clamp(0.0, 1.0)), half].map(f32::cos)),
        casts_shadows: it.shadows,
    }
}

pub(super) fn probe(it: &Probe, entity: Entity, place: Transform, revision: u64) -> render::Probe {
    let Transform { position, rotation, scale } = place;
    render::Probe {
        id: entity.index().into(),
        position,
        rotation,
        size: it.size * scale,
        strength: it.strength,
        revision,
    }
}
