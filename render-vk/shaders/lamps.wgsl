// The lamps that reach a point. The view is cut into 32 columns, 32 rows and 32 slices, each with a bit for every lamp that
// touches it; a cluster's lamps are those that its column, row and slice all have. lamps.rs fills them.

struct Lamp {
    offset: vec3f,
    // 0 for one that is as far off as the sun.
    range: f32,
    color: vec3f,
    // It is as strong as `cone_scale * cosine + cone_bias` at an angle from its direction.
    cone_scale: f32,
    direction: vec3f,
    cone_bias: f32,
    // Its row of the lamps' shadow map, and how dark its shadows are.
    row: f32,
    shadow: f32,
}

const CELLS = 32u;
const MASK_WORDS = 16u;

struct Lamps {
    masks: array<u32, 1536>,
    all: array<Lamp>,
}

@group(0) @binding(1) var<storage, read> lamps: Lamps;
@group(0) @binding(5) var lamp_shadows: texture_depth_2d;

// Where the masks of a point's column, row and slice start.
fn cluster_of(offset: vec3f) -> vec3u {
    let clip = view.clip_from_offset * vec4f(offset, 1.0);
    let slice = log2(max(dot(offset, view.forward) * 2.0, 1.0)) * 3.2;
    let cell = vec3f((clip.xy / max(clip.w, 1e-6) + 1.0) * f32(CELLS / 2u), slice);
    return (vec3u(clamp(cell, vec3f(0.0), vec3f(f32(CELLS - 1u)))) + vec3u(0u, CELLS, 2u * CELLS)) * MASK_WORDS;
}

fn lamps_in(cluster: vec3u, word: u32) -> u32 {
    return lamps.masks[cluster.x + word] & lamps.masks[cluster.y + word] & lamps.masks[cluster.z + word];
}

fn lamp_reaches(lamp: Lamp, offset: vec3f, face: vec3f) -> f32 {
    let size = vec2f(textureDimensions(lamp_shadows));
    let side = size.x / 6.0;
    let apart = offset - lamp.offset;
    let at = on_cube(apart + face * (length(apart) * (2.5 + f32(SHADOW_TAPS)) / side));
    let uv = (at.xy + vec2f(at.w, lamp.row)) * side;
    let taps = SHADOW_TAPS - 1;
    var lit = 0.0;
    for (var tap = 0; tap < taps * taps; tap++) {
        let away = vec2f(f32(tap % taps), f32(tap / taps)) - f32(taps - 1) * 0.5;
        lit += textureSampleCompareLevel(lamp_shadows, shadow_sampler, (uv + away) / size, CUBE_NEAR / at.z * 1.002);
    }
    return mix(1.0, lit / f32(taps * taps), lamp.shadow);
}

struct Ray {
    toward: vec3f,
    light: vec3f,
}

fn lamp_ray(lamp: Lamp, offset: vec3f, face: vec3f) -> Ray {
    let apart = lamp.offset - offset;
    let square = max(dot(apart, apart), 1e-6);
    let near = square / max(lamp.range * lamp.range, 1e-6);
    let toward = select(-lamp.direction, apart * inverseSqrt(square), lamp.range > 0.0);
    let window = saturate(1.0 - near * near);
    // No lamp is a point, so none is brighter than at a hand's length.
    let left = select(1.0, window * window / max(square, 0.04), lamp.range > 0.0);
    let cone = saturate(lamp.cone_bias - lamp.cone_scale * dot(toward, lamp.direction));
    var strength = left * cone * cone;
    if lamp.shadow * strength > 0.0 {
        strength *= lamp_reaches(lamp, offset, face);
    }
    return Ray(toward, lamp.color * strength);
}

