//! The numbers that all the scene's shaders share.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::cascades::{CASCADES, Cascades};
use crate::probes::{PROBES, ProbeData};
use crate::sky::Daylight;
use crate::{Camera, Sky};

/// `View` in `view.wgsl`, where a `vec3f` and the `f32` after it, if any, fill one `Vec4`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct ViewUniform {
    clip_from_offset: Mat4,
    right_and_parallel: Vec4,
    down_and_draw_distance: Vec4,
    forward_and_near: Vec4,
    camera_and_haze_density: Vec4,
    sun_and_exposure: Vec4,
    sunlight_and_shadow_reach: Vec4,
    haze_away_and_fog_density: Vec4,
    haze_sunward_and_fog_height: Vec4,
    fog_tint_and_thinning: Vec4,
    sunward: Vec2,
    pub(crate) lamp_words: u32,
    probe_count: u32,
    shadow_right_and_depth_scale: Vec4,
    shadow_down_and_depth_bias: Vec4,
    wind_and_time: Vec4,
    cascades: [Vec4; CASCADES],
    probes: [ProbeData; PROBES],
}

impl ViewUniform {
    /// It has no lamps.
    pub(crate) fn new(
        camera: &Camera,
        aspect: f32,
        (sky, daylight): (&Sky, &Daylight),
        cascades: &Cascades,
        probes: &[ProbeData],
    ) -> Self {
        let (rotation, spread, fog) =
            (camera.rotation.normalize(), camera.spread(aspect), sky.fog.unwrap_or_default());
        let ((depth_scale, depth_bias), thinning) =
            (cascades.depth_mapping(), fog.thickness.max(0.01).recip());
        Self {
            clip_from_offset: camera.clip_from_offset(aspect),
            right_and_parallel: (rotation * Vec3::X * spread.x).extend(camera.parallel.unwrap_or(0.0)),
            down_and_draw_distance: (rotation * Vec3::NEG_Y * spread.y).extend(sky.draw_distance.min(1e12)),
            forward_and_near: (rotation * Vec3::NEG_Z).extend(camera.near),
            camera_and_haze_density: camera
                .position
                .extend(sky.haze_distance_from(camera.position.y).recip()),
            sun_and_exposure: cascades.axes[2].extend(sky.exposure),
            sunlight_and_shadow_reach: daylight.direct.extend(cascades.reaches[CASCADES - 1]),
            haze_away_and_fog_density: daylight.horizon[0]
                .extend(sky.fog.map_or(0.0, |it| it.distance.max(0.01).recip())),
            haze_sunward_and_fog_height: daylight.horizon[1]
                .extend((camera.position.y - fog.height) * thinning),
            fog_tint_and_thinning: fog.color.rgb.extend(thinning),
            sunward: sky.sunward(),
            lamp_words: 0,
            probe_count: probes.len() as u32,
            shadow_right_and_depth_scale: cascades.axes[0].extend(depth_scale),
            shadow_down_and_depth_bias: cascades.axes[1].extend(depth_bias),
            wind_and_time: sky.wind.extend(sky.time).extend(0.0),
            cascades: cascades.squares.map(|it| Vec4::new(it.centre.x, it.centre.y, it.half_side, it.texel)),
            probes: std::array::from_fn(|index| probes.get(index).copied().unwrap_or_default()),
        }
    }
}
