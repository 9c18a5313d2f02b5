// Draws meshes into one cascade of the shadow map.

struct Cascade {
    clip_from_offset: mat4x4f,
}

var<immediate> cascade: Cascade;

@vertex
fn vertex(
    @location(0) position: vec3f,
    @location(1) row_x: vec4f,
    @location(2) row_y: vec4f,
    @location(3) row_z: vec4f,
) -> @builtin(position) vec4f {
    return cascade.clip_from_offset * vec4f(vec4f(position, 1.0) * mat3x4f(row_x, row_y, row_z), 1.0);
}
