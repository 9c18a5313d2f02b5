// Models, with a fragment stage for each amount of texturing, since a software driver pays for all that a stage might do.

@group(2) @binding(4) var finish_texture: texture_2d<f32>;
@group(2) @binding(5) var finish_sampler: sampler;
@group(2) @binding(6) var normal_texture: texture_2d<f32>;
@group(2) @binding(7) var normal_sampler: sampler;
@group(2) @binding(8) var occlusion_texture: texture_2d<f32>;
@group(2) @binding(9) var occlusion_sampler: sampler;
@group(2) @binding(10) var emissive_texture: texture_2d<f32>;
@group(2) @binding(11) var emissive_sampler: sampler;

struct Point {
    @builtin(position) position: vec4f,
    @location(0) offset: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    // Metallic, roughness, glow, and how much of the piece shows.
    @location(5) @interpolate(flat) finish: vec4f,
}

@vertex
fn vertex(corner: Corner, piece: Piece) -> Point {
    let it = deform(corner, piece);
    let color = mix(vec4f(1.0), corner.color, piece.finish.w) * finish.color * vec4f(piece.color.rgb, 1.0);
    let numbers = vec4f(piece.finish.xyz * vec3f(finish.metallic, finish.roughness, 1.0), piece.color.a);
    let clip = view.clip_from_offset * vec4f(it.offset * piece.nearness.xyz, 1.0);
    return Point(clip, it.offset, it.normal, it.tangent, corner.uvs, color, numbers);
}

// What the textures give at a point.
struct Texels {
    color: vec4f,
    // Roughness, metallic and occlusion.
    finish: vec3f,
    normal: vec3f,
    emissive: vec3f,
}

fn only(color: vec4f) -> Texels {
    return Texels(color, vec3f(1.0), vec3f(0.0, 0.0, 1.0), vec3f(1.0));
}

fn texels_at(uvs: vec4f) -> Texels {
    let numbers = textureSample(finish_texture, finish_sampler, laid(uvs, 1u)).gb;
    let lean = textureSample(normal_texture, normal_sampler, laid(uvs, 2u)).xyz * 2.0 - 1.0;
    return Texels(
        textureSample(color_texture, color_sampler, laid(uvs, 0u)),
        vec3f(numbers, textureSample(occlusion_texture, occlusion_sampler, laid(uvs, 3u)).r),
        vec3f(lean.xy * finish.bumps, max(lean.z, 0.01)),
        textureSample(emissive_texture, emissive_sampler, laid(uvs, 4u)).rgb,
    );
}

fn paint(point: Point, is_front: bool, texels: Texels) -> vec4f {
    let color = saturate(point.color * texels.color);
    var light = store(color.rgb / view.exposure, 0.0);
    if finish.unlit == 0.0 && dot(point.normal, point.normal) > 1e-6 {
        let side = select(-1.0, 1.0, is_front);
        let face = normalize(point.normal);
        let tangent = unit(point.tangent.xyz - face * dot(face, point.tangent.xyz));
        let normal = normalize(mat3x3f(tangent, cross(face, tangent) * point.tangent.w, face) * texels.normal);
        light = shade(Surface(
            point.offset,
            face * side,
            normal * side,
            color.rgb,
            saturate(point.finish.x * texels.finish.y),
            clamp(point.finish.y * texels.finish.x, 0.08, 1.0),
            finish.emissive * texels.emissive + color.rgb * point.finish.z,
            mix(1.0, texels.finish.z, finish.occlusion),
        ));
    }
    let opacity = mix(1.0, color.a, finish.blends) * point.finish.w;
    return vec4f(light.rgb, select(light.a, opacity, finish.blends > 0.0 || point.finish.w < 1.0));
}

@fragment
fn plain(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return paint(point, is_front, only(vec4f(1.0)));
}

@fragment
fn colored(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return paint(point, is_front, only(textureSample(color_texture, color_sampler, laid(point.uvs, 0u))));
}

@fragment
fn mapped(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return paint(point, is_front, texels_at(point.uvs));
}

@fragment
fn cut(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let texels = texels_at(point.uvs);
    if point.color.a * texels.color.a < finish.cutoff {
        discard;
    }
    return paint(point, is_front, texels);
}
