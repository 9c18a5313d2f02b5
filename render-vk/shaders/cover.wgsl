// One triangle that covers the viewport.

struct Pixel {
    @builtin(position) position: vec4f,
    // From 0 to 1 across the viewport.
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Pixel {
    let uv = vec2f(f32(index & 2u), f32(index & 1u) * 2.0);
    return Pixel(vec4f(uv * 2.0 - 1.0, 0.0, 1.0), uv);
}

