// The backdrop: sky, sun, moon, stars, clouds, and the land beyond the level; or a panorama. The stages named `round` draw
// the same in every direction, without what is too small and bright to be gathered.

@group(1) @binding(0) var sky_texture: texture_2d<f32>;
@group(1) @binding(1) var sky_sampler: sampler;
@group(2) @binding(0) var cloud_texture: texture_2d<f32>;
@group(2) @binding(1) var cloud_sampler: sampler;

// `Heavens` in passes/sky.rs.
struct Heavens {
    sun: vec3f,
    clouds: f32,
    sun_disc: vec3f,
    stars: f32,
    moon: vec3f,
    moon_disc: f32,
    cloud_light: vec3f,
    // A panorama's turn in radians, a factor on its light, and its layout.
    turn: f32,
    cloud_shade: vec3f,
    strength: f32,
    land: vec3f,
    layout_: u32,
    drift: vec2f,
}

var<immediate> heavens: Heavens;

// In radians: three times life, at which they read as discs.
const SUN_RADIUS = 0.014;
const MOON_RADIUS = 0.026;

// The table of sky/table.rs: round from the sun across, and up from the horizon down.
fn clear_sky(direction: vec3f) -> vec3f {
    let level = direction.xz * inverseSqrt(max(dot(direction.xz, direction.xz), 1e-12));
    let at = sqrt(saturate(vec2f(0.5 - 0.5 * dot(level, view.sunward), direction.y)));
    return textureSampleLevel(sky_texture, sky_sampler, at + (0.5 - at) / vec2f(textureDimensions(sky_texture)), 0.0).rgb;
}

// Colour and opacity.
fn clouds(direction: vec3f) -> vec4f {
    let field = textureSample(cloud_texture, cloud_sampler, direction.xz * 0.24 / (abs(direction.y) + 0.13) + heavens.drift);
    let depth = field.r - (1.0 - heavens.clouds);
    let sunny_side = dot(0.5 - field.gb, view.sun.xz);
    let lit = saturate(0.95 + 2.2 * sunny_side - 1.1 * depth);
    // Thin cloud near the sun is lit from behind.
    let near_sun = saturate(dot(direction, view.sun));
    let lining = fifth(near_sun * near_sun) * saturate(1.0 - 2.5 * depth) * 0.7;
    let color = mix(heavens.cloud_shade, heavens.cloud_light, lit * (1.0 + lining));
    return vec4f(color, smoothstep(0.0, 0.24, depth) * smoothstep(0.01, 0.16, direction.y) * 0.96);
}

fn fifth(x: f32) -> f32 {
    return x * x * x * x * x;
}

fn sun(direction: vec3f) -> vec3f {
    let from_sun = distance(direction, heavens.sun);
    let disc = 1.0 - smoothstep(0.85 * SUN_RADIUS, 1.15 * SUN_RADIUS, from_sun);
    return heavens.sun_disc * (30.0 * disc + 0.7 * exp(-from_sun * 35.0) + 0.12 * exp(-from_sun * 7.0));
}

// Each star is a smooth dot a pixel or two wide, whatever the picture's size, so that none flickers as the view turns.
fn stars(direction: vec3f) -> vec3f {
    let pixel = max(length(dpdx(direction)), 0.0007);
    let cell = floor(direction * 48.0);
    var bits = bitcast<vec3u>(vec3i(cell)) * 1664525u + 1013904223u;
    bits += bits.yzx * bits.zxy;
    bits ^= bits >> vec3u(16u);
    bits += bits.yzx * bits.zxy;
    let random = vec3f(bits >> vec3u(8u)) / 16777216.0;
    let star = normalize(cell + 0.3 + 0.4 * random);
    let apart = distance(direction, star) / pixel;
    let luck = fract(random.x * 917.0);
    let brightness = fifth(luck * luck * luck) * min(0.0012 / pixel, 1.3) * f32(all(floor(star * 48.0) == cell));
    return mix(vec3f(0.7, 0.8, 1.0), vec3f(1.0, 0.85, 0.7), random.y) * (brightness * exp(-apart * apart * 1.1));
}

fn moon_and_stars(direction: vec3f) -> vec3f {
    let from_moon = distance(direction, heavens.moon);
    let disc = 1.0 - smoothstep(0.94 * MOON_RADIUS, 1.06 * MOON_RADIUS, from_moon);
    let apart = direction - heavens.moon;
    let seas = textureSampleLevel(cloud_texture, cloud_sampler, (apart.xz + apart.yy * vec2f(1.0, -1.0)) * 5.0, 1.0).r;
    let face = disc * (0.55 + 1.1 * seas) + 0.06 * exp(-from_moon * 11.0);
    return vec3f(0.82, 0.9, 1.0) * (face * heavens.moon_disc) + stars(direction) * (heavens.stars * (1.0 - disc) * saturate(direction.y * 5.0));
}

fn direction_at(pixel: Pixel) -> vec3f {
    let clip = pixel.uv * 2.0 - 1.0;
    return normalize(view.forward + (clip.x * view.right + clip.y * view.down) * select(1.0, 0.0, view.parallel > 0.0));
}

// The sky meets the haze, in which the farthest things end, and is seen through all the fog that there is.
fn behind_air(color: vec3f, direction: vec3f) -> vec3f {
    let is_hazy = view.haze_density > 0.0 || view.draw_distance < 1e9;
    let hazed = mix(color, haze_color(direction), f32(is_hazy) * exp(-abs(direction.y) * 28.0));
    return mix(hazed, haze_color(direction) * view.fog_tint, fog(direction * 2000.0, 2000.0));
}

fn open_sky(direction: vec3f, bodies: vec3f) -> vec4f {
    let cloud = clouds(direction);
    let sky = behind_air(mix(clear_sky(direction), cloud.rgb, cloud.a), direction);
    let through = (1.0 - cloud.a) * (1.0 - cloud.a) * saturate(direction.y * 90.0) * (1.0 - fog(direction * 2000.0, 2000.0));
    // The land is a plain at height 0, so that a floor's edge meets it under the same air.
    let air = veil(direction * (max(view.camera.y, 1.0) / max(-direction.y, 1e-4)), direction);
    return store(select(sky + bodies * through, heavens.land * air.a + air.rgb, direction.y < 0.0), 0.0);
}

@fragment
fn day(pixel: Pixel) -> @location(0) vec4f {
    let direction = direction_at(pixel);
    return open_sky(direction, sun(direction));
}

@fragment
fn night(pixel: Pixel) -> @location(0) vec4f {
    let direction = direction_at(pixel);
    return open_sky(direction, sun(direction) + moon_and_stars(direction));
}

fn pictured(direction: vec3f) -> vec3f {
    let turn = vec2f(cos(heavens.turn), sin(heavens.turn));
    let own = vec3f(dot(direction.xz, vec2f(turn.x, -turn.y)), direction.y, dot(direction.xz, turn.yx));
    let uv = in_panorama(own, heavens.layout_, vec2f(textureDimensions(sky_texture)));
    return textureSampleLevel(sky_texture, sky_sampler, uv, 0.0).rgb * heavens.strength;
}

@fragment
fn panorama(pixel: Pixel) -> @location(0) vec4f {
    let direction = direction_at(pixel);
    return store(behind_air(pictured(direction), direction), 0.0);
}

@fragment
fn round_sky(pixel: Pixel) -> @location(0) vec4f {
    let direction = folded(pixel.uv);
    let cloud = clouds(direction);
    return vec4f(mix(heavens.land, mix(clear_sky(direction), cloud.rgb, cloud.a), smoothstep(-0.06, 0.0, direction.y)), 1.0);
}

// A panorama has many times the texels, and its sun may be only a few of them.
@fragment
fn round_panorama(pixel: Pixel) -> @location(0) vec4f {
    let texel = dpdx(pixel.uv.x);
    var sum = vec3f(0.0);
    for (var tap = 0; tap < 25; tap++) {
        sum += pictured(folded(pixel.uv + (vec2f(f32(tap % 5), f32(tap / 5)) - 2.0) * (texel / 5.0)));
    }
    return vec4f(min(sum / 25.0, vec3f(60000.0)), 1.0);
}
