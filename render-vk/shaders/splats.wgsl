// Gaussian splats. Each is an ellipsoid, which is flattened to an ellipse on the screen.

// `Splat` in the assets' model/splat.rs.
struct Splat {
    position: vec3f,
    color: u32,
    rotation: vec2u,
    size: vec2u,
}

// `Constants` in passes/splats.rs.
struct Cloud {
    // From its space to offsets from the camera, by rows.
    place: mat3x4f,
    tint: vec4f,
    half_size: vec2f,
}

@group(1) @binding(0) var<storage> splats: array<Splat>;
var<immediate> cloud: Cloud;

struct Point {
    @builtin(position) position: vec4f,
    // In standard deviations from its middle.
    @location(0) @interpolate(linear) place: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
}

// In square pixels. Splats are trained with this much blur, which also keeps thin ones from falling between pixels.
const BLUR = 0.3;
// What is at least this opaque stops particles and lines, and is focused on.
const FIRM = 0.4;

// The corner of a quad that holds all of a splat that is more opaque than `faintest`.
fn corner(index: u32, splat: Splat, opacity: f32, faintest: f32) -> Point {
    let middle = view.clip_from_offset * vec4f(vec4f(splat.position, 1.0) * cloud.place, 1.0);
    let centre = middle.xy / middle.w;
    if opacity <= faintest || middle.w < view.near || any(abs(centre) > vec2f(2.0)) {
        return Point(vec4f(0.0, 0.0, -1.0, 1.0), vec2f(0.0), vec4f(0.0));
    }
    let turn = vec4f(unpack2x16snorm(splat.rotation.x), unpack2x16snorm(splat.rotation.y));
    let size = exp2(vec3f(vec3u(splat.size.x & 0xffffu, splat.size.x >> 16u, splat.size.y & 0xffffu)) / 1024.0 - 32.0);
    // The covariance on the screen: along X, between the two, and along Y.
    var spread = vec3f(BLUR, 0.0, BLUR);
    for (var axis = 0; axis < 3; axis++) {
        let own = select(vec3f(0.0), size, vec3i(0, 1, 2) == vec3i(axis));
        let turned = own + 2.0 * cross(turn.xyz, cross(turn.xyz, own) + turn.w * own);
        let moved = view.clip_from_offset * vec4f(vec4f(turned, 0.0) * cloud.place, 0.0);
        let pixels = (moved.xy - clamp(centre, vec2f(-1.3), vec2f(1.3)) * moved.w) / middle.w * cloud.half_size;
        spread += pixels.xxy * pixels.xyy;
    }
    let lean = vec2f(spread.x - spread.z, 2.0 * spread.y) / 2.0;
    let variances = max((spread.x + spread.z) / 2.0 + vec2f(1.0, -1.0) * length(lean), vec2f(BLUR));
    let angle = select(0.5 * atan2(lean.y, lean.x), 0.0, length(lean) < 1e-6);
    let along = vec2f(cos(angle), sin(angle));
    let signs = vec2f((vec2u(0x32u, 0x2cu) >> vec2u(index)) & vec2u(1u)) * 2.0 - 1.0;
    let place = signs * min(sqrt(2.0 * log(opacity / faintest)), 3.0);
    let reach = place * min(sqrt(variances), vec2f(cloud.half_size.y));
    let shift = (along * reach.x + vec2f(-along.y, along.x) * reach.y) / cloud.half_size;
    return Point(vec4f(centre + shift, middle.z / middle.w, 1.0), place, vec4f(0.0));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) which: u32) -> Point {
    let splat = splats[which];
    let given = unpack4x8unorm(splat.color);
    var point = corner(index, splat, given.a * cloud.tint.a, 1.0 / 255.0);
    let shown = select(pow((given.rgb + 0.055) / 1.055, vec3f(2.4)), given.rgb / 12.92, given.rgb < vec3f(0.04045)) * cloud.tint.rgb;
    // It is a photograph already, so it is given what `tone_map` takes from its shadows.
    let least = min(shown.r, min(shown.g, shown.b));
    let light = shown + (sqrt(least * (least + 0.12)) - least) / 2.0;
    let offset = vec4f(splat.position, 1.0) * cloud.place;
    let air = veil(offset, ray_to(offset));
    point.color = vec4f(store(light / view.exposure * air.a + air.rgb, 0.0).rgb, given.a * cloud.tint.a);
    return point;
}

// For the depth alone.
@vertex
fn core(@builtin(vertex_index) index: u32, @location(0) which: u32) -> Point {
    let splat = splats[which];
    return corner(index, splat, unpack4x8unorm(splat.color).a * cloud.tint.a, FIRM);
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    return vec4f(point.color.rgb, 1.0) * (point.color.a * exp(-0.5 * dot(point.place, point.place)));
}
