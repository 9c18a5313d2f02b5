// A model's vertex, morphed, skinned and placed.

const IS_MESH = false;

// Six numbers for each corner of each morph target of the model.
@group(1) @binding(0) var<storage, read> deltas: array<f32>;
// First, where each pose starts. A pose has three rows for each joint; and for each morph target that counts, its place and
// its weight.
@group(0) @binding(3) var<storage, read> poses: array<vec4f>;

struct Corner {
    @builtin(vertex_index) index: u32,
    @location(0) slot: u32,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    @location(3) tangent: vec4f,
    @location(4) uvs: vec4f,
    @location(5) color: vec4f,
    @location(6) joints: vec4u,
    @location(7) weights: vec4f,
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

// How far the wind moves a point of a plant. Gusts cross the land, and each plant nods in its own time.
fn bent(rows: mat3x4f, point: vec3f) -> vec3f {
    let foot = vec2f(rows[0].w, rows[2].w);
    let turns = view.time * vec2f(0.17, 0.55) - vec2f(dot(foot, vec2f(0.023, 0.009)), dot(foot, vec2f(0.31, 0.43)));
    let waves = sin(6.2831853 * fract(turns));
    let way = view.wind * (0.55 + 0.45 * waves.x) + vec2f(-view.wind.y, view.wind.x) * (0.3 * waves.y);
    return vec3f(way.x, 0.0, way.y) * (batch.sway * max(point.y - rows[1].w, 0.0));
}

fn deform(corner: Corner) -> Deformed {
    var it = Deformed(corner.position, corner.normal, corner.tangent);
    let posing = instances[corner.slot].posing + u32(poses[instances[corner.slot].pose].x);
    for (var place = posing.z; place < posing.w; place++) {
        let morph = poses[place];
        let at = 6u * (batch.first_delta + u32(morph.x) * batch.corners + corner.index);
        it.offset += morph.y * vec3f(deltas[at], deltas[at + 1u], deltas[at + 2u]);
        it.normal += morph.y * vec3f(deltas[at + 3u], deltas[at + 4u], deltas[at + 5u]);
    }
    let first = posing.x;
    if first < posing.y {
        let near = joint(first, corner.joints.x) * corner.weights.x + joint(first, corner.joints.y) * corner.weights.y;
        it = moved(it, near + joint(first, corner.joints.z) * corner.weights.z + joint(first, corner.joints.w) * corner.weights.w);
    }
    it = moved(it, rows_of(corner.slot));
    if batch.sway > 0.0 {
        it.offset += bent(instances[corner.slot].rows, it.offset + view.camera);
    }
    return it;
}

@vertex
fn vertex(corner: Corner) -> Point {
    let it = deform(corner);
    let instance = instances[corner.slot];
    return dressed(instance, it.offset, it.normal, it.tangent, corner.uvs, mix(vec4f(1.0), corner.color, instance.finish.w), vec3f(0.0));
}

@vertex
fn caster(corner: Corner) -> @builtin(position) vec4f {
    return batch.clip_from_offset * vec4f(deform(corner).offset, 1.0);
}

