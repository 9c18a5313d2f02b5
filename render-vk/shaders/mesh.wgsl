// A mesh's vertex, placed.

const IS_MESH = true;
// As a vertex's `uv_size` names them.
const AXES = vec3f(-1.0, -2.0, -3.0);

struct Vertex {
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    @location(3) tangent: vec3f,
    @location(4) uv: vec2f,
    @location(5) uv_size: vec2f,
}

@vertex
fn vertex(@location(0) slot: u32, vertex: Vertex) -> Point {
    let rows = rows_of(slot);
    let axes = mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz);
    let tangent = vertex.tangent * axes;
    let bitangent = cross(vertex.tangent, vertex.normal) * axes;
    // Crossing two directions in the surface gives its normal under any scale.
    let handedness = select(1.0, -1.0, determinant(axes) < 0.0);
    let normal = normalize(cross(bitangent, tangent)) * handedness;
    let squares = axes[0] * axes[0] + axes[1] * axes[1] + axes[2] * axes[2];
    let along_axes = squares * mat2x3f(vec3f(AXES == vec3f(vertex.uv_size.x)), vec3f(AXES == vec3f(vertex.uv_size.y)));
    let size = max(vertex.uv_size, vec2f(0.0)) * vec2f(length(tangent), length(bitangent)) + sqrt(along_axes);
    let uvs = vec4f(vertex.uv * mix(vec2f(1.0), size, finish.by_size), vertex.uv);
    let instance = instances[slot];
    let offset = vec4f(vertex.position, 1.0) * rows;
    return dressed(instance, offset, normal, vec4f(normalize(tangent), handedness), uvs, vec4f(1.0), vec3f(size, instance.finish.w));
}

@vertex
fn caster(@location(0) slot: u32, @location(1) position: vec3f) -> @builtin(position) vec4f {
    return batch.clip_from_offset * vec4f(vec4f(position, 1.0) * rows_of(slot), 1.0);
}

