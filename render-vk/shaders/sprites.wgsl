// Particles, trails and marks, over the resolved scene. They read its depth, so that they fade where they meet a surface.

@group(1) @binding(0) var depth_buffer: Depth;
@group(2) @binding(0) var picture: texture_2d<f32>;
@group(2) @binding(1) var picture_sampler: sampler;

// `SpriteData` in sprites.rs. The last numbers of its corners are its softness, its lift, how much it hides what is behind, and
// 1 if it is lit.
struct Sprite {
    @location(0) first: vec4f,
    @location(1) second: vec4f,
    @location(2) third: vec4f,
    @location(3) fourth: vec4f,
    @location(4) start_color: vec4f,
    @location(5) end_color: vec4f,
    @location(6) uvs: vec4f,
}

struct Point {
    @builtin(position) position: vec4f,
    // Its texture coordinates, its metres ahead, and its softness.
    @location(0) place: vec4f,
    @location(1) color: vec4f,
    @location(2) air: vec4f,
    // The height of its part of the picture.
    @location(3) span: f32,
}

// What smoke and dust are lit by: light from any side comes through them.
fn scattered_light(offset: vec3f) -> vec3f {
    let up = vec3f(0.0, 1.0, 0.0);
    var light = ambience(offset, vec3f(0.0), up, up, 1.0).matt + view.sunlight * (0.45 * sunlit(offset, view.sun));
    let cluster = cluster_of(offset);
    for (var word = 0u; word < view.lamp_words; word++) {
        for (var mask = lamps_in(cluster, word); mask != 0u; mask &= mask - 1u) {
            light += min(lamp_ray(lamps.all[word * 32u + firstTrailingBit(mask)], offset, vec3f(0.0)).light * 0.45, vec3f(2.0));
        }
    }
    return light;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, sprite: Sprite) -> Point {
    // The bits say which of two triangles' six corners are at the end, and which are on the lower side.
    let at_end = ((0x32u >> index) & 1u) == 1u;
    let is_lower = ((0x2cu >> index) & 1u) == 1u;
    let offset = select(select(sprite.first, sprite.second, is_lower), select(sprite.third, sprite.fourth, is_lower), at_end).xyz;
    var color = select(sprite.start_color, sprite.end_color, at_end);
    if sprite.fourth.w > 0.0 {
        color *= vec4f(scattered_light(offset), 1.0);
    }
    let air = veil(offset, ray_to(offset));
    let uv = select(sprite.uvs.xy, sprite.uvs.zw, vec2(at_end, is_lower));
    let ahead = dot(offset, view.forward);
    let place = vec4f(uv, ahead - sprite.second.w * (1.0 + 0.4 * abs(ahead)), sprite.first.w);
    return Point(view.clip_from_offset * vec4f(offset, 1.0), place, color * vec4f(air.aaa, 1.0), vec4f(air.rgb, 1.0) * sprite.third.w, abs(sprite.uvs.w - sprite.uvs.y));
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    // Its part is never shrunk to under 16 texels, where its neighbours on the sheet would run into it.
    let size = vec2f(textureDimensions(picture));
    let texels = min(max(length(dpdx(point.place.xy) * size), length(dpdy(point.place.xy) * size)), point.span * size.y / 16.0);
    let color = point.color * textureSampleLevel(picture, picture_sampler, point.place.xy, log2(max(texels, 0.25)));
    let behind = ahead_at(textureLoad(depth_buffer, vec2i(point.position.xy), 0)) - point.place.z;
    let opacity = color.a * saturate(min(behind, scale_at(point.place.z)) / point.place.w);
    if HDR || point.air.a > 0.0 {
        return vec4f(store(color.rgb + point.air.rgb, 0.0).rgb, point.air.a) * opacity;
    }
    // Roots of light do not add up. Laying it over by its own brightness comes near, and keeps its hue.
    let glow = store(color.rgb * opacity, 0.0).rgb;
    return vec4f(glow * peak(glow), peak(glow) * peak(glow) * 0.8);
}
