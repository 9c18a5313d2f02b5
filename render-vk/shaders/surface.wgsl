// What meshes and models share: their instances, their material, and what a vertex hands on.

// `InstanceData` in scene/mod.rs.
struct Instance {
    // The top three rows of its transform.
    rows: mat3x4f,
    // Its tint, and how much of it shows.
    color: vec4f,
    // Factors on metallic, roughness and glow; and a mesh's random number, or how much a model's corners' colours count.
    finish: vec4f,
    // What is done to its texture coordinates.
    axes: vec4f,
    shift: vec2f,
    // A factor on its distance, for the depth test alone.
    nearness: f32,
    pose: u32,
    // Within that pose: where its joints start and end, and where its morph targets do.
    posing: vec4u,
}

@group(0) @binding(2) var<storage, read> instances: array<Instance>;

// `Finish` in resources/surfaces.rs.
struct Finish {
    color: vec4f,
    emissive: vec3f,
    // Less opacity than this is cut out.
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    // 1 if what it gives off is also multiplied by its colour.
    glows_in_color: f32,
    bumps: vec2f,
    reflection: vec2f,
    // 1 if its own opacity counts; a factor on that; and 1 if it hides what is behind, or 0 if it only adds to it.
    blends: f32,
    share: f32,
    covers: f32,
    unlit: f32,
    // 1 if its textures are laid by metres, and 1 if its normals follow the corners' tangents.
    by_size: f32,
    has_tangents: f32,
    // A pattern's repeats in a metre; 0 to stretch it over each face.
    repeats: f32,
    // For each texture: its transform's two axes; and its offset, with 1 if it takes the second coordinates.
    @align(16) layings: array<vec4f, 14>,
}

@group(2) @binding(0) var<uniform> finish: Finish;

struct Batch {
    clip_from_offset: mat4x4f,
    // Where a primitive's deltas start, and how many corners it has.
    first_delta: u32,
    corners: u32,
    // A mesh's, in metres; 0 for none.
    bevel: f32,
    // How far a model bends in the wind, for each metre of its height.
    sway: f32,
}

var<immediate> batch: Batch;

struct Point {
    @builtin(position) position: vec4f,
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    // On a mesh, the second coordinates go from 0 to 1 across each face.
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    // Metallic, roughness, glow, and how much of it shows.
    @location(5) @interpolate(flat) finish: vec4f,
    // A mesh's metres across the face, and its random number.
    @location(6) @interpolate(flat) face: vec3f,
}

// The instance's transform, less the camera's position.
fn rows_of(slot: u32) -> mat3x4f {
    let rows = instances[slot].rows;
    let last = vec4f(0.0, 0.0, 0.0, 1.0);
    return mat3x4f(rows[0] - last * view.camera.x, rows[1] - last * view.camera.y, rows[2] - last * view.camera.z);
}

// Has the instance's own colours, numbers and laying applied to a point.
fn dressed(instance: Instance, offset: vec3f, normal: vec3f, tangent: vec4f, uvs: vec4f, color: vec4f, face: vec3f) -> Point {
    let uv = instance.axes.xy * uvs.x + instance.axes.zw * uvs.y + instance.shift;
    let numbers = vec4f(instance.finish.xyz * vec3f(finish.metallic, finish.roughness, 1.0), instance.color.a);
    let clip = batch.clip_from_offset * vec4f(offset * instance.nearness, 1.0);
    return Point(clip, offset, normal, tangent, vec4f(uv, uvs.zw), color * finish.color * vec4f(instance.color.rgb, 1.0), numbers, face);
}

