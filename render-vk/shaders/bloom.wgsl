// Takes what is bright, halves it again and again, and lays each size back over the one before.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

struct Bloom {
    threshold: f32,
    // How much a smaller size counts against the next larger.
    spread: f32,
}

var<immediate> bloom: Bloom;

// One of four taps that are `reach` from the middle each way.
fn corner(uv: vec2f, reach: vec2f, tap: i32) -> vec3f {
    return textureSampleLevel(picture, picture_sampler, uv + (vec2f(f32(tap & 1), f32(tap >> 1u)) * 2.0 - 1.0) * reach, 0.0).rgb;
}

fn around(uv: vec2f, texels: f32) -> vec3f {
    let reach = texels / vec2f(textureDimensions(picture));
    return (corner(uv, reach, 0) + corner(uv, reach, 1) + corner(uv, reach, 2) + corner(uv, reach, 3)) / 4.0;
}

@fragment
fn take(pixel: Pixel) -> @location(0) vec4f {
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 4; tap++) {
        let light = stored_light(corner(pixel.uv, 1.0 / vec2f(textureDimensions(picture)), tap));
        let over = max(peak(light) - bloom.threshold, 0.0);
        // It comes on gently; and one glinting pixel counts for less, or it would flash as it came and went.
        sum += vec4f(light * (over * over / ((over + 0.5) * peak(light) + 1e-6)), 1.0) / (1.0 + over * 0.1);
    }
    return vec4f(min(sum.rgb / sum.a, vec3f(24.0)), 1.0);
}

@fragment
fn halve(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(mix(around(pixel.uv, 1.25), textureSampleLevel(picture, picture_sampler, pixel.uv, 0.0).rgb, 0.3), 1.0);
}

@fragment
fn double(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(around(pixel.uv, 0.6), 1.0) * bloom.spread;
}
