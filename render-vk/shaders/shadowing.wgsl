// Looks a point up in the sun's four cascades, which are the quarters of one map.

@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

// The share of a cascade's width that is looked up, so that the filter stays inside it.
// `USED_SHARE` in cascades.rs is the same.
const USED_SHARE = 0.98;

// The share of the sun that reaches a point on a face with this normal.
fn sunlit(offset: vec3f, normal: vec3f) -> f32 {
    let point = vec2f(dot(offset, view.shadow_right), dot(offset, view.shadow_down));

    // The finest cascade that holds the point.
    var cascade = view.cascades[3];
    var middle = vec2f(0.75);

    for (var index = 2; index >= 0; index--) {
        let finer = view.cascades[index];
        let apart = abs(point - finer.xy);
        let holds = max(apart.x, apart.y) < finer.z * USED_SHARE;
        cascade = select(cascade, finer, holds);
        middle = select(middle, vec2f(f32(index & 1), f32(index >> 1u)) * 0.5 + 0.25, holds);
    }

    // Each tap is compared with the face's own plane at that tap, so a wide filter needs no more
    // bias than a narrow one: just enough, along the normal, to clear one tap's four texels.
    let texel = cascade.w;
    let tilt = vec2f(dot(normal, view.shadow_right), dot(normal, view.shadow_down));
    let facing = dot(normal, view.sun);
    let lift = texel * (0.25 + 1.1 * (abs(tilt.x) + abs(tilt.y)));
    let depth = (dot(offset, view.sun) + facing * lift) * view.depth_scale + view.depth_bias;
    let depth_step = -tilt / max(facing, 0.02) * (texel * view.depth_scale);
    let uv_per_metre = 0.25 / cascade.z;
    let uv = middle + (point + tilt * lift - cascade.xy) * uv_per_metre;

    var lit = 0.0;
    for (var tap = 0; tap < SHADOW_TAPS * SHADOW_TAPS; tap++) {
        let away = vec2f(f32(tap % SHADOW_TAPS), f32(tap / SHADOW_TAPS)) - f32(SHADOW_TAPS - 1) * 0.5;
        let plane = max(depth + dot(away, depth_step), 0.0);
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + away * (texel * uv_per_metre), plane);
    }
    let faded = saturate((dot(offset, view.forward) / view.shadow_reach - 0.8) * 5.0);
    return mix(lit / f32(SHADOW_TAPS * SHADOW_TAPS), 1.0, faded);
}

