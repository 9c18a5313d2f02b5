// Surfaces, with a fragment stage for each amount of texturing, since a software driver pays for all that a stage might do.

@group(2) @binding(1) var color_texture: texture_2d<f32>;
@group(2) @binding(2) var color_sampler: sampler;
@group(2) @binding(3) var roughness_texture: texture_2d<f32>;
@group(2) @binding(4) var roughness_sampler: sampler;
@group(2) @binding(5) var metallic_texture: texture_2d<f32>;
@group(2) @binding(6) var metallic_sampler: sampler;
@group(2) @binding(7) var normal_texture: texture_2d<f32>;
@group(2) @binding(8) var normal_sampler: sampler;
@group(2) @binding(9) var occlusion_texture: texture_2d<f32>;
@group(2) @binding(10) var occlusion_sampler: sampler;
@group(2) @binding(11) var emissive_texture: texture_2d<f32>;
@group(2) @binding(12) var emissive_sampler: sampler;
@group(2) @binding(13) var opacity_texture: texture_2d<f32>;
@group(2) @binding(14) var opacity_sampler: sampler;

// Where the texture of a slot is read.
fn laid(uvs: vec4f, slot: u32) -> vec2f {
    let axes = finish.layings[2u * slot];
    let rest = finish.layings[2u * slot + 1u];
    let uv = select(uvs.xy, uvs.zw, rest.z > 0.0);
    return axes.xy * uv.x + axes.zw * uv.y + rest.xy;
}

// What the textures give at a point.
struct Texels {
    color: vec4f,
    // Roughness, metallic and occlusion.
    finish: vec3f,
    // How the normal leans in the world.
    lean: vec3f,
    emissive: vec3f,
}

fn only(color: vec4f) -> Texels {
    return Texels(color, vec3f(1.0), vec3f(0.0), vec3f(1.0));
}

// The directions in the surface in which a normal map's red and green lean.
fn tangents(point: Point) -> mat2x3f {
    let face = unit(point.normal);
    let tangent = unit(point.tangent.xyz - face * dot(face, point.tangent.xyz));
    return mat2x3f(tangent, cross(face, tangent) * point.tangent.w);
}

// The same, from how its coordinates change across the screen, which holds however it is laid and whatever on.
fn derived_tangents(point: Point, uv: vec2f) -> mat2x3f {
    let across = cross(dpdy(point.offset), point.normal);
    let down = cross(point.normal, dpdx(point.offset));
    let growth = mat2x3f(across, down) * sign(dot(dpdx(point.offset), across));
    return mat2x3f(unit(growth * vec2f(dpdx(uv.x), dpdy(uv.x))), -unit(growth * vec2f(dpdx(uv.y), dpdy(uv.y))));
}

fn color_at(uvs: vec4f) -> vec4f {
    let opacity = textureSample(opacity_texture, opacity_sampler, laid(uvs, 6u));
    return textureSample(color_texture, color_sampler, laid(uvs, 0u)) * vec4f(1.0, 1.0, 1.0, opacity.g * opacity.a);
}

// With a colour and a roughness, and the normal map.
fn with_bumps(point: Point, color: vec4f, roughness: f32) -> Texels {
    let uv = laid(point.uvs, 3u);
    let normal = textureSample(normal_texture, normal_sampler, uv).xyz * 2.0 - 1.0;
    let slope = normal.xy * finish.bumps / max(normal.z, 0.01);
    // Bumps too small to see have been averaged into a shorter normal. They roughen it, and would otherwise sparkle.
    let blur = saturate(0.99 - length(normal)) * abs(finish.bumps.x);
    let lean = mix(derived_tangents(point, uv) * slope, tangents(point) * slope, finish.has_tangents);
    return Texels(color, vec3f(sqrt(roughness * roughness + blur), 1.0, 1.0), lean, vec3f(1.0));
}

fn texels_at(point: Point) -> Texels {
    let uvs = point.uvs;
    var texels = with_bumps(point, color_at(uvs), textureSample(roughness_texture, roughness_sampler, laid(uvs, 1u)).g);
    texels.finish.y = textureSample(metallic_texture, metallic_sampler, laid(uvs, 2u)).b;
    texels.finish.z = textureSample(occlusion_texture, occlusion_sampler, laid(uvs, 4u)).r;
    texels.emissive = textureSample(emissive_texture, emissive_sampler, laid(uvs, 5u)).rgb;
    return texels;
}

// How the normal leans along u and v on a rounded edge, averaged over the pixel so that it cannot shimmer.
fn bevel(point: Point) -> vec2f {
    let uv = point.uvs.zw;
    let size = point.face.xy;
    let width = min(vec2f(batch.bevel), size * 0.1);
    let reach = max(width + 0.5 * fwidth(uv) * size, vec2f(1e-6));
    let inset = max(min(uv, 1.0 - uv), vec2f(0.0)) * size;
    return sign(uv - 0.5) * saturate(1.0 - inset / reach) * width / reach * 1.2;
}

// A lean along a mesh's u and v, in the world.
fn along_face(point: Point, lean: vec2f) -> vec3f {
    return point.tangent.xyz * lean.x + cross(point.tangent.xyz, point.normal) * (lean.y * point.tangent.w);
}

fn paint(point: Point, is_front: bool, texels: Texels) -> vec4f {
    var lean = texels.lean;
    if IS_MESH {
        lean += along_face(point, bevel(point));
    }
    let color = saturate(point.color * texels.color);
    let ray = ray_to(point.offset);
    let emitted = finish.emissive * texels.emissive * mix(vec3f(1.0), color.rgb, finish.glows_in_color) * point.finish.z;
    var light = vec4f(color.rgb / view.exposure + emitted, 0.0);
    if finish.unlit == 0.0 && dot(point.normal, point.normal) > 1e-6 {
        let side = select(-1.0, 1.0, is_front);
        let face = normalize(point.normal);
        light = shade(Surface(
            point.offset,
            face * side,
            normalize(face + lean) * side,
            color.rgb,
            saturate(point.finish.x * texels.finish.y),
            clamp(point.finish.y * texels.finish.x, LEAST_ROUGHNESS, 1.0),
            emitted,
            mix(1.0, texels.finish.z, finish.occlusion),
            finish.reflection,
        ), ray);
    }
    let air = veil(point.offset, ray);
    let seen = light.rgb * air.a + air.rgb * finish.covers;
    let stored = store(seen, saturate(light.a * air.a / (peak(seen) + 1e-6)));
    let opacity = mix(1.0, color.a, finish.blends) * finish.share * point.finish.w;
    return select(stored, vec4f(stored.rgb, finish.covers) * opacity, finish.blends > 0.0 || point.finish.w < 1.0);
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
fn bumpy(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return paint(point, is_front, with_bumps(point, textureSample(color_texture, color_sampler, laid(point.uvs, 0u)), 1.0));
}

@fragment
fn mapped(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return paint(point, is_front, texels_at(point));
}

@fragment
fn cut(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let texels = texels_at(point);
    let painted = paint(point, is_front, texels);
    if point.color.a * texels.color.a < finish.cutoff {
        discard;
    }
    return painted;
}

@fragment
fn cut_shadow(point: Point) {
    if point.color.a * color_at(point.uvs).a < finish.cutoff {
        discard;
    }
}

