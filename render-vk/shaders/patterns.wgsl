// The built-in patterns of meshes.

// Its colour texture holds what `texture::Surface` says.
@fragment
fn patterned(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let random = fract(point.face.z * vec4f(1.0, 13.0, 97.0, 613.0));
    let flip = select(vec2f(1.0), vec2f(-1.0), random.xy < vec2f(0.5));
    let stretched = (point.uvs.zw - 0.5) * flip + 0.5;
    // Only along the courses, so that they stay level from one face and one instance to the next.
    let tiled = point.uvs.zw * point.face.xy * finish.repeats * flip + vec2f(random.z, 0.0);
    let texel = textureSample(color_texture, color_sampler, select(tiled, stretched, finish.repeats == 0.0));

    let variation = 1.0 + (random.w - 0.5) * 0.26 + (texel.a - 0.5) * (random.z - 0.5) * 0.7;
    let brightness = texel.r * 1.5 * variation;
    // Light that comes out of a dark grain or a joint has bounced more, and is richer in hue.
    let hue = point.color.rgb / max(peak(point.color.rgb), 1e-4);
    var texels = only(vec4f(brightness * mix(vec3f(1.0), hue, (1.0 - brightness) * 0.45), 1.0));
    texels.lean = along_face(point, (texel.gb * 2.0 - 1.0) * flip);
    return paint(point, is_front, texels);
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
fn grid(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let world = point.offset + view.camera;
    let facing = abs(point.normal);
    let upright = select(world.xy, world.zy, facing.x > facing.z);
    let at = select(upright, world.xz, facing.y >= max(facing.x, facing.z));
    let blur = fwidth(at) + 0.012;
    let ink = 0.22 * lines(at, blur, 0.03) + 0.2 * lines(at * 0.2, blur * 0.2, 0.012);
    return paint(point, is_front, only(vec4f(vec3f(1.0 - ink), 1.0)));
}
