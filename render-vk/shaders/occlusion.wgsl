// Estimates from the depth buffer how much of the sky is hidden from each pixel by what is near it.
// Each pixel of a 4 by 4 tile looks in different directions, and resolve.wgsl averages them.

@group(1) @binding(0) var depth_buffer: texture_depth_multisampled_2d;

struct Settings {
    // In metres.
    radius: f32,
    strength: f32,
}

var<immediate> settings: Settings;

// As a share of the view's height. It keeps the taps close together for what is right at the camera.
const WIDEST = 0.15;
const TAPS = 12;
// The turn from one tap to the next: the golden angle.
const TURN = mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
// Brings the foot of a wall, where only some of the taps meet it, to about two thirds.
const STRENGTH = 7.5;

// The point shown at a pixel, in metres along the camera's right, down and forward.
fn point_at(at: vec2i, size: vec2i) -> vec3f {
    let inside = clamp(at, vec2i(0), size - 1);
    let ahead = ahead_at(textureLoad(depth_buffer, inside, 0));
    // Sample 0 lies here in its pixel.
    let clip = (vec2f(inside) + vec2f(0.375, 0.125)) / vec2f(size) * 2.0 - 1.0;
    return vec3f(clip * vec2f(length(view.right), length(view.down)) * scale_at(ahead), ahead);
}

// A step along the surface, taken to whichever neighbour is more likely to be on it.
fn along(at: vec2i, size: vec2i, step: vec2i, centre: vec3f) -> vec3f {
    let after = point_at(at + step, size) - centre;
    let before = centre - point_at(at - step, size);
    let at_edge = any(at + step >= size);
    return select(after, before, at_edge || (abs(before.z) < abs(after.z) && all(at >= step)));
}

// The share that is hidden, and the distance ahead.
@fragment
fn fragment(pixel: Pixel) -> @location(0) vec2f {
    let size = vec2i(textureDimensions(depth_buffer));
    let at = vec2i(pixel.position.xy);
    let centre = point_at(at, size);
    let across = cross(along(at, size, vec2i(0, 1), centre), along(at, size, vec2i(1, 0), centre));
    let normal = across / max(length(across), 1e-20);

    let reach = min(settings.radius / (2.0 * scale_at(centre.z) * length(view.down)), WIDEST) * f32(size.y);
    let order = f32((at.x & 3) + 4 * (at.y & 3));
    var direction = vec2f(cos(order * 2.7488936), sin(order * 2.7488936));
    var hidden = 0.0;
    for (var tap = 0; tap < TAPS; tap++) {
        let share = (f32(tap) + fract(order * 0.3125 + 0.03)) / f32(TAPS);
        let away = direction * (1.0 + reach * share * (0.3 + 0.7 * share));
        let other = point_at(at + vec2i(round(away)), size) - centre;
        let apart = dot(other, other) + 1e-6;
        hidden += saturate(dot(other, normal) * inverseSqrt(apart) - 0.05) * saturate(1.0 - apart / (settings.radius * settings.radius));
        direction = TURN * direction;
    }
    return vec2f(1.0 - exp(-hidden * (settings.strength * STRENGTH / f32(TAPS))), centre.z);
}
