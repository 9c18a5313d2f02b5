// What every shader of the scene knows; `ViewUniform` in view.rs fills it. Positions are offsets
// from the camera, along the world's axes.
struct View {
    clip_from_offset: mat4x4f,
    // The camera's axes, scaled so that `forward + x * right + y * down` is the ray through clip (x, y).
    right: vec3f,
    // The distance that gives an orthographic view its size, or 0 in perspective.
    parallel: f32,
    down: vec3f,
    draw_distance: f32,
    forward: vec3f,
    near: f32,
    camera: vec3f,
    haze_density: f32,
    // The sun, or at night the moon.
    sun: vec3f,
    exposure: f32,
    sunlight: vec3f,
    // How far ahead the last cascade is sure to reach.
    shadow_reach: f32,
    // The horizon's colours, away from the true sun and under it.
    haze_away: vec3f,
    fog_density: f32,
    haze_sunward: vec3f,
    // The height of the camera above the fog's floor, in thicknesses of it.
    fog_height: f32,
    fog_tint: vec3f,
    fog_thinning: f32,
    // The level direction of the true sun.
    sunward: vec2f,
    // How many words of each cluster's mask are in use.
    lamp_words: u32,
    probe_count: u32,
    // The shadow map's axes. Its depth is `dot(offset, sun) * depth_scale + depth_bias`.
    shadow_right: vec3f,
    depth_scale: f32,
    shadow_down: vec3f,
    depth_bias: f32,
    // The wind along X and Z; and the seconds, which come round in 600.
    wind: vec2f,
    time: f32,
    // Each cascade's centre along those axes, half its side, and the side of its texels.
    cascades: array<vec4f, 4>,
    // From the smallest to the largest.
    probes: array<Probe, 8>,
}

struct Probe {
    // Each gives a point's metres from its middle, along one of its axes.
    axes: mat3x4f,
    half: vec3f,
    strength: f32,
    // Its row of the surroundings.
    row: f32,
}

// How far an orthographic camera sees, as in camera.rs.
const PARALLEL_RANGE = vec2f(-500.0, 3500.0);

@group(0) @binding(0) var<uniform> view: View;

// What has no length keeps none.
fn unit(direction: vec3f) -> vec3f {
    return direction * inverseSqrt(max(dot(direction, direction), 1e-36));
}

// The way from the eye to a point.
fn ray_to(offset: vec3f) -> vec3f {
    return select(unit(offset), view.forward, view.parallel > 0.0);
}

// The metres ahead that a depth stands for.
fn ahead_at(depth: f32) -> f32 {
    return select(min(view.near / max(depth, 1e-9), 10000.0), mix(PARALLEL_RANGE.y, PARALLEL_RANGE.x, depth), view.parallel > 0.0);
}

// The distance by which things that are so far ahead are sized.
fn scale_at(ahead: f32) -> f32 {
    return select(ahead, view.parallel, view.parallel > 0.0);
}

