// Draws models into one cascade of the shadow map.

struct Point {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) opacity: f32,
}

@vertex
fn vertex(corner: Corner, piece: Piece) -> Point {
    let clip = batch.clip_from_offset * vec4f(deform(corner, piece).offset, 1.0);
    return Point(clip, laid(corner.uvs, 0u), corner.color.a * finish.color.a);
}

@fragment
fn cut(point: Point) {
    if textureSample(color_texture, color_sampler, point.uv).a * point.opacity < finish.cutoff {
        discard;
    }
}
