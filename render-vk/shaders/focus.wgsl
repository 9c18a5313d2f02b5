// Depth of field: `blur` gathers a disc at half size, and `lay` puts that over what is out of focus.

@group(1) @binding(0) var depth_buffer: Depth;
@group(2) @binding(0) var picture: texture_2d<f32>;
@group(2) @binding(1) var picture_sampler: sampler;

struct Lens {
    distance: f32,
    // The metres on each side of that which are sharp.
    range: f32,
    // The radius of the widest blur, as a share of the picture's height.
    widest: f32,
    // What is held has a depth of no more than this many metres, and all that is so near stays sharp.
    held: f32,
}

var<immediate> lens: Lens;

const TAPS = 32.0;

fn ahead_under(uv: vec2f) -> f32 {
    let size = vec2f(textureDimensions(depth_buffer));
    return ahead_at(textureLoad(depth_buffer, vec2i(clamp(uv * size, vec2f(0.0), size - 1.0)), 0));
}

// As a share of the widest.
fn blur_at(ahead: f32) -> f32 {
    return saturate(1.5 * (abs(ahead - lens.distance) - lens.range) / scale_at(ahead)) * f32(scale_at(ahead) > lens.held);
}

// Its opacity is how much nearer, blurred things spill over the point.
@fragment
fn blur(pixel: Pixel) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(picture));
    let ahead = ahead_under(pixel.uv);
    let own = blur_at(ahead);
    var sum = min(textureSampleLevel(picture, picture_sampler, pixel.uv, 0.0).rgb, vec3f(8.0));
    var spill = 0.0;
    for (var tap = 1.0; tap < TAPS; tap += 1.0) {
        let away = sqrt(tap / TAPS);
        let uv = pixel.uv + vec2f(cos(tap * 2.3999632) * size.y / size.x, sin(tap * 2.3999632)) * (away * lens.widest);
        let other = ahead_under(uv);
        // What is behind cannot spill over what is sharper.
        let reach = select(blur_at(other), min(blur_at(other), own), other > ahead);
        let share = saturate((reach - away) * 8.0 + 0.5) * saturate(reach * 8.0);
        sum += mix(sum / tap, min(textureSampleLevel(picture, picture_sampler, uv, 0.0).rgb, vec3f(8.0)), share);
        spill += share * saturate((reach - own) * 4.0);
    }
    return vec4f(sum / TAPS, saturate(spill * (4.0 / TAPS)));
}

@fragment
fn lay(pixel: Pixel) -> @location(0) vec4f {
    let blurred = textureSample(picture, picture_sampler, pixel.uv);
    let ahead = ahead_under(pixel.uv);
    let pixels = blur_at(ahead) * lens.widest * f32(textureDimensions(depth_buffer).y);
    return vec4f(blurred.rgb, 1.0) * (max(smoothstep(0.3, 1.8, pixels), blurred.a) * f32(scale_at(ahead) > lens.held));
}
