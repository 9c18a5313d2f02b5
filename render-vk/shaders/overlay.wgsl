// Textured 2D triangles, blended in linear light.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

struct Scales {
    clip_per_pixel: vec2f,
    // The glyph atlas grows, so it is addressed in texels.
    uv_scale: vec2f,
}

var<immediate> scales: Scales;

struct Point {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn vertex(@location(0) position: vec2f, @location(1) uv: vec2f, @location(2) srgb: vec4f) -> Point {
    let linear = select(pow((srgb.rgb + 0.055) / 1.055, vec3f(2.4)), srgb.rgb / 12.92, srgb.rgb <= vec3f(0.04045));
    let clip = vec4f(position * scales.clip_per_pixel - 1.0, 0.0, 1.0);
    return Point(clip, uv * scales.uv_scale, vec4f(linear, srgb.a));
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    let color = point.color * textureSample(picture, picture_sampler, point.uv);
    return vec4f(color.rgb * color.a, color.a);
}
