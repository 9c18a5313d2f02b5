// Pictures that are laid on whatever the resolved scene has within a box, and lit as that is.

@group(1) @binding(0) var depth_buffer: Depth;
@group(2) @binding(0) var picture: texture_2d<f32>;
@group(2) @binding(1) var picture_sampler: sampler;

// `DecalData` in sprites.rs. Its axes reach to the box's sides; their last numbers are its roughness and its glow.
struct Decal {
    @location(0) centre: vec4f,
    @location(1) right: vec4f,
    @location(2) down: vec4f,
    @location(3) out: vec4f,
    @location(4) color: vec4f,
    @location(5) uvs: vec4f,
}

struct Point {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) centre: vec4f,
    @location(1) @interpolate(flat) right: vec4f,
    @location(2) @interpolate(flat) down: vec4f,
    @location(3) @interpolate(flat) out: vec4f,
    @location(4) @interpolate(flat) color: vec4f,
    @location(5) @interpolate(flat) uvs: vec4f,
}

// Only the far faces of the box are drawn, which cover it once even from inside.
@vertex
fn vertex(@builtin(vertex_index) index: u32, decal: Decal) -> Point {
    var axes = array(decal.right.xyz, decal.down.xyz, decal.out.xyz);
    let face = index / 6u;
    let outwards = axes[face % 3u] * select(1.0, -1.0, face > 2u);
    let corner = vec2f((vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u)) * 2.0 - 1.0;
    let middle = decal.centre.xyz + outwards;
    let offset = middle + (axes[(face + 1u) % 3u] * corner.x + axes[(face + 2u) % 3u] * corner.y) * f32(dot(ray_to(middle), outwards) > 0.0);
    return Point(view.clip_from_offset * vec4f(offset, 1.0), decal.centre, decal.right, decal.down, decal.out, decal.color, decal.uvs);
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(depth_buffer));
    let ahead = ahead_at(textureLoad(depth_buffer, vec2i(point.position.xy), 0));
    // Where the first of four samples lies in its pixel.
    let clip = (point.position.xy - select(vec2f(0.0), vec2f(0.125, 0.375), HDR)) / size * 2.0 - 1.0;
    let offset = view.forward * ahead + (view.right * clip.x + view.down * clip.y) * scale_at(ahead);
    let normal = unit(cross(dpdy(offset), dpdx(offset)));
    let axes = mat3x3f(point.right.xyz, point.down.xyz, point.out.xyz);
    let within = (offset - point.centre.xyz) * axes / vec3f(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
    let span = point.uvs.zw - point.uvs.xy;
    let texels = span.x * f32(textureDimensions(picture).x) * scale_at(ahead) * length(view.down) / (size.y * length(axes[0]));
    let color = point.color * textureSampleLevel(picture, picture_sampler, point.uvs.xy + span * (within.xy * 0.5 + 0.5), log2(texels));
    let opacity = color.a * saturate(4.0 - 4.0 * abs(within.z)) * saturate(dot(normal, unit(axes[2])) * 4.0 - 1.0);
    if opacity <= 0.002 || max(abs(within.x), abs(within.y)) > 1.0 {
        discard;
    }
    let ray = ray_to(offset);
    let roughness = clamp(point.right.w, LEAST_ROUGHNESS, 1.0);
    let light = shade(Surface(offset, normal, normal, color.rgb, 0.0, roughness, color.rgb * point.down.w, 1.0, vec2f(0.0)), ray);
    let air = veil(offset, ray);
    return vec4f(store(light.rgb * air.a + air.rgb, 0.0).rgb, 1.0) * opacity;
}
