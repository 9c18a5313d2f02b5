// Instanced meshes, with one fragment stage for each kind of pattern.

@group(2) @binding(0) var pattern_texture: texture_2d<f32>;
@group(2) @binding(1) var pattern_sampler: sampler;

struct Batch {
    // In metres; 0 for none.
    bevel: f32,
    // The pattern's repeats in a metre; 0 to stretch it over each face.
    repeats: f32,
}

var<immediate> batch: Batch;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec3f,
    @location(3) uv: vec2f,
    @location(4) uv_size: vec2f,
}

struct Instance {
    @location(5) row_x: vec4f,
    @location(6) row_y: vec4f,
    @location(7) row_z: vec4f,
    @location(8) color: vec3f,
    // Metallic, roughness, glow, and a random number from 0 to 1.
    @location(9) finish: vec4f,
}

struct Point {
    @builtin(position) position: vec4f,
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec3f,
    @location(3) uv: vec2f,
    // Metres in a unit of uv, and -1 if the instance is mirrored.
    @location(4) @interpolate(flat) size: vec3f,
    @location(5) @interpolate(flat) color: vec3f,
    @location(6) @interpolate(flat) finish: vec4f,
}

@vertex
fn vertex(vertex: Vertex, instance: Instance) -> Point {
    let x = instance.row_x.xyz;
    let y = instance.row_y.xyz;
    let z = instance.row_z.xyz;
    let offset = vec4f(vertex.position, 1.0) * mat3x4f(instance.row_x, instance.row_y, instance.row_z);
    let tangent = vertex.tangent * mat3x3f(x, y, z);
    let bitangent = cross(vertex.tangent, vertex.normal) * mat3x3f(x, y, z);
    // Crossing two directions in the surface gives its normal under any scale.
    let handedness = select(1.0, -1.0, dot(x, cross(y, z)) < 0.0);
    let normal = normalize(cross(bitangent, tangent)) * handedness;
    let size = vec3f(vertex.uv_size * vec2f(length(tangent), length(bitangent)), handedness);
    let clip = view.clip_from_offset * vec4f(offset, 1.0);
    return Point(clip, offset, normal, normalize(tangent), vertex.uv, size, instance.color, instance.finish);
}

// How the normal leans along u and v on a rounded edge, averaged over the pixel so that it cannot shimmer.
fn bevel(point: Point) -> vec2f {
    let size = point.size.xy;
    let width = min(vec2f(batch.bevel), size * 0.1);
    let reach = max(width + 0.5 * fwidth(point.uv) * size, vec2f(1e-6));
    let inset = max(min(point.uv, 1.0 - point.uv), vec2f(0.0)) * size;
    return sign(point.uv - 0.5) * saturate(1.0 - inset / reach) * width / reach * 1.2;
}

fn surface(point: Point, albedo: vec3f, relief: vec2f) -> Surface {
    let face = normalize(point.normal);
    let lean = relief + bevel(point);
    let normal = normalize(face + point.tangent * lean.x + cross(point.tangent, face) * (lean.y * point.size.z));
    return Surface(point.offset, face, normal, albedo, point.finish.x, point.finish.y, albedo * point.finish.z, 1.0);
}

@fragment
fn plain(point: Point) -> @location(0) vec4f {
    return shade(surface(point, point.color, vec2f(0.0)));
}

@fragment
fn textured(point: Point) -> @location(0) vec4f {
    let random = fract(point.finish.w * vec4f(1.0, 13.0, 97.0, 613.0));
    let flip = select(vec2f(1.0), vec2f(-1.0), random.xy < vec2f(0.5));
    let stretched = (point.uv - 0.5) * flip + 0.5;
    // Only along the courses, so that they stay level from one face and one instance to the next.
    let tiled = point.uv * point.size.xy * batch.repeats * flip + vec2f(random.z, 0.0);
    let texel = textureSample(pattern_texture, pattern_sampler, select(tiled, stretched, batch.repeats == 0.0));

    let variation = 1.0 + (random.w - 0.5) * 0.26 + (texel.a - 0.5) * (random.z - 0.5) * 0.7;
    let brightness = texel.r * 1.5 * variation;
    // Light that comes out of a dark grain or a joint has bounced more, and is richer in hue.
    let hue = point.color / max(max(point.color.r, point.color.g), max(point.color.b, 1e-4));
    let albedo = point.color * brightness * mix(vec3f(1.0), hue, (1.0 - brightness) * 0.45);
    return shade(surface(point, saturate(albedo), (texel.gb * 2.0 - 1.0) * flip));
}

// The share of a pixel `blur` wide that is covered by lines of `width` at each whole number.
fn lines(at: vec2f, blur: vec2f, width: f32) -> f32 {
    let low = at + (width - blur) * 0.5;
    let high = low + blur;
    let exact = ((floor(high) - floor(low)) * width + min(fract(high), vec2f(width)) - min(fract(low), vec2f(width))) / blur;
    // Lines that are closer than a few pixels would beat against them, so they fade to their mean.
    let cover = mix(exact, vec2f(width), saturate(blur * 4.0 - 0.6));
    return cover.x + cover.y - cover.x * cover.y;
}

@fragment
fn grid(point: Point) -> @location(0) vec4f {
    let world = point.offset + view.camera;
    let facing = abs(point.normal);
    let upright = select(world.xy, world.zy, facing.x > facing.z);
    let at = select(upright, world.xz, facing.y >= max(facing.x, facing.z));
    let blur = fwidth(at) + 0.012;
    let ink = 0.22 * lines(at, blur, 0.03) + 0.2 * lines(at * 0.2, blur * 0.2, 0.012);
    return shade(surface(point, point.color * (1.0 - ink), vec2f(0.0)));
}
