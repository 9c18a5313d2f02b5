// Looks a direction up in a picture of all that is round a point. `layout_` is a `Layout`.

fn in_panorama(direction: vec3f, layout_: u32, size: vec2f) -> vec2f {
    if layout_ == 0u {
        return vec2f(0.5 + atan2(direction.x, -direction.z) / (2.0 * PI), acos(clamp(direction.y, -1.0, 1.0)) / PI);
    }
    // A cubemap is left-handed. Its +Z, the middle of a cross, is put ahead, so that nothing in it is mirrored.
    let own = direction * vec3f(1.0, 1.0, -1.0);
    let reach = abs(own);
    var on = vec3f(own.x * sign(own.z), -own.y, reach.z);
    var face = 4u + u32(own.z < 0.0);
    if reach.x >= max(reach.y, reach.z) {
        on = vec3f(-own.z * sign(own.x), -own.y, reach.x);
        face = u32(own.x < 0.0);
    } else if reach.y >= reach.z {
        on = vec3f(own.x, own.z * sign(own.y), reach.y);
        face = 2u + u32(own.y < 0.0);
    }
    let in_cross = vec2f(f32((0x311102u >> (4u * face)) & 15u), f32((0x112011u >> (4u * face)) & 15u));
    let cells = select(vec2f(6.0, 1.0), vec2f(4.0, 3.0), layout_ == 1u);
    let half_texel = 0.5 * cells / size;
    let within = clamp(on.xy / on.z * 0.5 + 0.5, half_texel, 1.0 - half_texel);
    return (select(vec2f(f32(face), 0.0), in_cross, layout_ == 1u) + within) / cells;
}

