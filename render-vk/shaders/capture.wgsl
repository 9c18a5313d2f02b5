// Unfolds a probe's six views, which lie side by side. Where they show nothing, it has the sky.

@group(1) @binding(0) var scene: Scene;
@group(2) @binding(0) var depth_buffer: Depth;

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let side = f32(textureDimensions(scene).y);
    let texel = dpdx(pixel.uv.x);
    var sum = vec3f(0.0);
    for (var tap = 0; tap < 4; tap++) {
        let uv = pixel.uv + (vec2f(f32(tap & 1), f32(tap >> 1u)) - 0.5) * (0.5 * texel);
        let on = on_cube(folded(uv));
        let at = vec2i((on.xy + vec2f(on.w, 0.0)) * side);
        sum += select(in_tile(0.0, 0.0, uv), stored_light(textureLoad(scene, at, 0).rgb), textureLoad(depth_buffer, at, 0) > 0.0);
    }
    return vec4f(sum / 4.0, 1.0);
}
