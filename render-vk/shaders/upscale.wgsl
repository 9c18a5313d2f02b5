// Stretches a scene that is already tone mapped over the viewport.

@group(1) @binding(0) var scene: texture_2d<f32>;
@group(1) @binding(1) var scene_sampler: sampler;

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let root = textureSample(scene, scene_sampler, pixel.uv).rgb;
    return vec4f(root * root, 1.0);
}
