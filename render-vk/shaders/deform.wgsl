// A model's vertex, morphed, skinned and placed; and its material.

struct Finish {
    color: vec4f,
    emissive: vec3f,
    // Less opacity than this is cut out.
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    bumps: f32,
    occlusion: f32,
    // 1 if its opacity blends, and 1 if it is unlit.
    blends: f32,
    unlit: f32,
    // For each texture: its transform's two axes; and its offset, with 1 if it takes the second coordinates.
    @align(16) layings: array<vec4f, 10>,
}

@group(2) @binding(0) var<uniform> finish: Finish;
// Six numbers for each corner of each morph target of the model.
@group(2) @binding(1) var<storage, read> deltas: array<f32>;
@group(2) @binding(2) var color_texture: texture_2d<f32>;
@group(2) @binding(3) var color_sampler: sampler;
// Three rows for each joint; and for each morph target that counts, its place and its weight.
@group(3) @binding(0) var<storage, read> poses: array<vec4f>;

struct Batch {
    // Only for shadows.
    clip_from_offset: mat4x4f,
    // Where the primitive's deltas start, and how many corners it has.
    first_delta: u32,
    corners: u32,
}

var<immediate> batch: Batch;

struct Corner {
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    @location(5) joints: vec4u,
    @location(6) weights: vec4f,
}

struct Piece {
    @location(7) row_x: vec4f,
    @location(8) row_y: vec4f,
    @location(9) row_z: vec4f,
    // Its tint, and how much of it shows.
    @location(10) color: vec4f,
    // Factors on metallic and roughness, its glow, and how much the corners' colours count.
    @location(11) finish: vec4f,
    // Among the poses: where its joints start and end, and where its morph targets do.
    @location(12) posing: vec4u,
    // A factor on its distance, for the depth test alone.
    @location(13) nearness: vec4f,
}

struct Deformed {
    offset: vec3f,
    normal: vec3f,
    tangent: vec4f,
}

fn joint(first: u32, index: u32) -> mat3x4f {
    let at = first + 3u * index;
    return mat3x4f(poses[at], poses[at + 1u], poses[at + 2u]);
}

fn moved(it: Deformed, rows: mat3x4f) -> Deformed {
    let x = rows[0].xyz;
    let y = rows[1].xyz;
    let z = rows[2].xyz;
    let handedness = select(1.0, -1.0, dot(x, cross(y, z)) < 0.0);
    let normal = it.normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * handedness;
    let tangent = it.tangent.xyz * mat3x3f(x, y, z);
    return Deformed(vec4f(it.offset, 1.0) * rows, unit(normal), vec4f(unit(tangent), it.tangent.w * handedness));
}

// What has no length keeps none.
fn unit(direction: vec3f) -> vec3f {
    return direction * inverseSqrt(max(dot(direction, direction), 1e-36));
}

fn deform(corner: Corner, piece: Piece) -> Deformed {
    var it = Deformed(corner.position, corner.normal, corner.tangent);
    for (var place = piece.posing.z; place < piece.posing.w; place++) {
        let morph = poses[place];
        let at = 6u * (batch.first_delta + u32(morph.x) * batch.corners + corner.index);
        it.offset += morph.y * vec3f(deltas[at], deltas[at + 1u], deltas[at + 2u]);
        it.normal += morph.y * vec3f(deltas[at + 3u], deltas[at + 4u], deltas[at + 5u]);
    }
    let first = piece.posing.x;
    if first < piece.posing.y {
        let near = joint(first, corner.joints.x) * corner.weights.x + joint(first, corner.joints.y) * corner.weights.y;
        it = moved(it, near + joint(first, corner.joints.z) * corner.weights.z + joint(first, corner.joints.w) * corner.weights.w);
    }
    return moved(it, mat3x4f(piece.row_x, piece.row_y, piece.row_z));
}

// Where the texture of a slot is read.
fn laid(uvs: vec4f, slot: u32) -> vec2f {
    let axes = finish.layings[2u * slot];
    let rest = finish.layings[2u * slot + 1u];
    let uv = select(uvs.xy, uvs.zw, rest.z > 0.0);
    return axes.xy * uv.x + axes.zw * uv.y + rest.xy;
}

