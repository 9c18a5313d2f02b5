//! The numbers that all the scene's shaders share.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use crate::cascades::{CASCADES, Cascades, REACH};
use crate::{Camera, Sky};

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
}

impl ViewUniform {
    pub(crate) fn new(camera: &Camera, aspect: f32, sky: &Sky, cascades: &Cascades) -> Self {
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
        }
    }
}
