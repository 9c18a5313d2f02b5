// Darkens the scene's corners, and resolves its samples.

@group(1) @binding(0) var scene: texture_multisampled_2d<f32>;
@group(2) @binding(0) var occlusion: texture_2d<f32>;

// Averages one whole tile of the occlusion pass's pattern, leaving out what is at another depth.
fn smooth_occlusion(at: vec2i, size: vec2i) -> f32 {
    let depth = textureLoad(occlusion, at, 0).g;
    var sum = vec2f(0.0);
    for (var tap = 0; tap < 16; tap++) {
        let other = textureLoad(occlusion, clamp(at + vec2i(tap & 3, tap >> 2u) - 2, vec2i(0), size - 1), 0);
        sum += vec2f(other.r, 1.0) * saturate(2.0 - abs(other.g - depth) / (0.015 * abs(depth) + 1e-6));
    }
    return sum.x / sum.y;
}

fn resolved(at: vec2i, blocked: f32) -> vec4f {
    // Bright samples count for less, or one of them would whiten a whole edge pixel.
    var sum = vec4f(0.0);
    for (var index = 0; index < 4; index++) {
        let stored = max(textureLoad(scene, at, index), vec4f(0.0));
        // Some of what is blocked comes back, tinted by the surfaces that it bounced between.
        let bounced = 0.2 * stored.rgb / (peak(stored.rgb) + 1e-4);
        let light = stored.rgb * (1.0 - blocked * stored.a * (1.0 - bounced));
        sum += vec4f(light, 1.0) / (1.0 + peak(light));
    }
    return sum / sum.a;
}

@fragment
fn plain(pixel: Pixel) -> @location(0) vec4f {
    return resolved(vec2i(pixel.position.xy), 0.0);
}

@fragment
fn occluded(pixel: Pixel) -> @location(0) vec4f {
    let at = vec2i(pixel.position.xy);
    return resolved(at, smooth_occlusion(at, vec2i(textureDimensions(scene))));
}
