// Stretches the finished scene over the viewport.

@group(1) @binding(0) var scene: texture_2d<f32>;
@group(1) @binding(1) var scene_sampler: sampler;

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let stored = textureSample(scene, scene_sampler, pixel.uv).rgb;
    return vec4f(select(stored * stored, stored, HDR), 1.0);
}
