// What every shader of the scene knows; `ViewUniform` in view.rs fills it. Positions are offsets
// from the camera, along the world's axes.
struct View {
    clip_from_offset: mat4x4f,
    // The camera's axes, scaled so that `forward + x * right + y * down` is the ray through clip (x, y).
    right: vec3f,
    // The distance that gives an orthographic view its size, or 0 in perspective.
    parallel: f32,
    down: vec3f,
    forward: vec3f,
    near: f32,
    camera: vec3f,
    haze_density: f32,
    sun: vec3f,
    exposure: f32,
    sunlight: vec3f,
    // How far ahead the last cascade is sure to reach.
    shadow_reach: f32,
    zenith: vec3f,
    horizon: vec3f,
    cloud_light: vec3f,
    clouds: f32,
    // How bright a white, matt surface is in the shade, by the way it faces.
    ambient_up: vec3f,
    ambient_side: vec3f,
    ambient_down: vec3f,
    // The shadow map's axes. Its depth is `dot(offset, sun) * depth_scale + depth_bias`.
    shadow_right: vec3f,
    depth_scale: f32,
    shadow_down: vec3f,
    depth_bias: f32,
    // Each cascade's centre along those axes, half its side, and the side of its texels.
    cascades: array<vec4f, 4>,
    lamp_count: u32,
    lamps: array<Lamp, 16>,
}

struct Lamp {
    offset: vec3f,
    // 0 for one that is as far off as the sun.
    range: f32,
    color: vec3f,
    // It is as strong as `cone_scale * cosine + cone_bias` at an angle from its direction.
    cone_scale: f32,
    direction: vec3f,
    cone_bias: f32,
}

// How far an orthographic camera sees, as in frame.rs.
const PARALLEL_RANGE = vec2f(-500.0, 3500.0);

@group(0) @binding(0) var<uniform> view: View;

