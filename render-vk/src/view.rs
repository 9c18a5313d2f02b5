//! The numbers that all the scene's shaders share.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use wirework_assets::model::Light;

use crate::cascades::{CASCADES, Cascades, REACH};
use crate::{Camera, Models, Sky};

const LAMPS: usize = 16;

/// `View` in `view.wgsl`, where a `vec3f` and the `f32` after it, if any, fill one `Vec4`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct ViewUniform {
    clip_from_offset: Mat4,
    right_and_parallel: Vec4,
    down: Vec4,
    forward_and_near: Vec4,
    camera_and_haze_density: Vec4,
    sun_and_exposure: Vec4,
    sunlight_and_shadow_reach: Vec4,
    zenith: Vec4,
    horizon: Vec4,
    cloud_light_and_clouds: Vec4,
    ambient: [Vec4; 3],
    shadow_right_and_depth_scale: Vec4,
    shadow_down_and_depth_bias: Vec4,
    cascades: [Vec4; CASCADES],
    lamp_count: [u32; 4],
    lamps: [[Vec4; 3]; LAMPS],
}

/// Those that reach nearest to the eye, as `Lamp` in `view.wgsl`.
fn lamps(models: &Models, eye: Vec3) -> [[Vec4; 3]; LAMPS] {
    let (mut nearest, mut lamps): (Vec<_>, _) = (models.lights.iter().collect(), [[Vec4::ZERO; 3]; LAMPS]);
    let gap = |(light, position, _): &(Light, Vec3, Vec3)| {
        light.range.map_or(f32::MIN, |range| position.distance(eye) - range)
    };
    nearest.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
    for (lamp, (light, position, direction)) in lamps.iter_mut().zip(nearest) {
        let scale = light.cone.map_or(0.0, |[inner, outer]| (inner - outer).max(0.001).recip());
        let bias = light.cone.map_or(1.0, |[_, outer]| -outer * scale);
        *lamp = [
            (position - eye).extend(light.range.map_or(0.0, |it| it.max(0.001))),
            light.color.extend(scale),
            direction.extend(bias),
        ];
    }
    lamps
}

impl ViewUniform {
    pub(crate) fn new(camera: &Camera, aspect: f32, sky: &Sky, cascades: &Cascades, models: &Models) -> Self {
        let pad = |vector: Vec3| vector.extend(0.0);
        let (rotation, spread, ambient) = (camera.rotation.normalize(), camera.spread(aspect), sky.ambient());
        let (depth_scale, depth_bias) = cascades.depth_mapping();
        Self {
            clip_from_offset: camera.clip_from_offset(aspect),
            right_and_parallel: (rotation * Vec3::X * spread.x).extend(camera.parallel.unwrap_or(0.0)),
            down: pad(rotation * Vec3::NEG_Y * spread.y),
            forward_and_near: (rotation * Vec3::NEG_Z).extend(camera.near),
            camera_and_haze_density: camera
                .position
                .extend(sky.haze_distance_from(camera.position.y).recip()),
            sun_and_exposure: sky.sun().extend(sky.exposure),
            sunlight_and_shadow_reach: sky.sunlight().extend(REACH[CASCADES - 1]),
            zenith: pad(sky.zenith.rgb),
            horizon: pad(sky.horizon.rgb),
            cloud_light_and_clouds: sky.cloud_light().extend(sky.clouds.clamp(0.0, 1.0)),
            ambient: [ambient.up, ambient.side, ambient.down].map(pad),
            shadow_right_and_depth_scale: cascades.axes[0].extend(depth_scale),
            shadow_down_and_depth_bias: cascades.axes[1].extend(depth_bias),
            cascades: cascades.squares.map(|it| Vec4::new(it.centre.x, it.centre.y, it.half_side, it.texel)),
            lamp_count: [models.lights.len().min(LAMPS) as u32, 0, 0, 0],
            lamps: lamps(models, camera.position),
        }
    }
}
