// Looks a point up in the sun's four cascades, which are the quarters of one map.

@group(0) @binding(4) var shadow_map: texture_depth_2d;
@group(0) @binding(6) var shadow_sampler: sampler_comparison;

// As in cascades.rs: the share of a cascade's width that is looked up, so that the filter stays inside it; and that past
// which it gives way to the next.
const USED_SHARE = 0.98;
const SOLE_SHARE = 0.88;

// `point` and `tilt` are a place and a normal along the map's axes and towards the sun.
fn in_cascade(cascade: vec4f, index: u32, point: vec3f, tilt: vec3f) -> f32 {
    // Each tap is compared with the face's own plane at that tap, so a wide filter needs no more
    // bias than a narrow one: just enough, along the normal, to clear one tap's four texels.
    let texel = cascade.w;
    let lifted = point + tilt * (texel * (0.25 + 1.1 * (abs(tilt.x) + abs(tilt.y))));
    let depth = lifted.z * view.depth_scale + view.depth_bias;
    let depth_step = -tilt.xy / max(tilt.z, 0.02) * (texel * view.depth_scale);
    let uv_per_metre = 0.25 / cascade.z;
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 0.5 + 0.25 + (lifted.xy - cascade.xy) * uv_per_metre;

    var lit = 0.0;
    for (var tap = 0; tap < SHADOW_TAPS * SHADOW_TAPS; tap++) {
        let away = vec2f(f32(tap % SHADOW_TAPS), f32(tap / SHADOW_TAPS)) - f32(SHADOW_TAPS - 1) * 0.5;
        let plane = max(depth + dot(away, depth_step), 0.0);
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + away * (texel * uv_per_metre), plane);
    }
    return lit / f32(SHADOW_TAPS * SHADOW_TAPS);
}

// How far a point is from a cascade's middle, as a share of the way to its edge.
fn outwards(cascade: vec4f, point: vec3f) -> f32 {
    let apart = abs(point.xy - cascade.xy);
    return max(apart.x, apart.y) / cascade.z;
}

// The share of the sun that reaches a point on a face with this normal.
fn sunlit(offset: vec3f, normal: vec3f) -> f32 {
    let axes = mat3x3f(view.shadow_right, view.shadow_down, view.sun);
    let point = offset * axes;
    let tilt = normal * axes;

    // The finest cascade that holds the point.
    var cascade = view.cascades[3];
    var finest = 3u;
    for (var index = 2; index >= 0; index--) {
        let holds = outwards(view.cascades[index], point) < USED_SHARE;
        cascade = select(cascade, view.cascades[index], holds);
        finest = select(finest, u32(index), holds);
    }
    var lit = in_cascade(cascade, finest, point, tilt);
    let leaving = saturate((outwards(cascade, point) - SOLE_SHARE) / (USED_SHARE - SOLE_SHARE));
    if HDR {
        if leaving > 0.0 && finest < 3u {
            lit = mix(lit, in_cascade(view.cascades[finest + 1u], finest + 1u, point, tilt), leaving);
        }
    }
    let faded = saturate((dot(offset, view.forward) / view.shadow_reach - 0.9) * 10.0);
    return mix(lit, 1.0, max(faded, select(0.0, leaving, finest == 3u)));
}

