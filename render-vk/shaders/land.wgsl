// The patterns of ground and of water. Their corners are as `Pattern` says.

// Its texture has the grains of grass, rock, earth and sand, each about 1/2.
@fragment
fn ground(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let at = point.uvs.xy;
    // From far off its repeats would show as stripes.
    let near = mix(textureSample(color_texture, color_sampler, at / 3.1), vec4f(0.5), smoothstep(12.0, 70.0, length(point.offset)));
    // A second, larger and turned, hides the repeats.
    let far = textureSample(color_texture, color_sampler, vec2f(at.x + at.y * 0.4, at.y - at.x * 0.4) / 29.0);
    let world = point.offset + view.camera;
    let facing = point.normal.xz * point.normal.xz + 1e-4;
    let sides = vec2f(textureSample(color_texture, color_sampler, world.zy / 13.0).g, textureSample(color_texture, color_sampler, world.xy / 13.0).g);
    let cliff = mix(far.g, dot(sides, facing) / (facing.x + facing.y), smoothstep(0.1, 0.35, facing.x + facing.y));
    let grains = vec4f(near.r * 0.6 + far.r * 0.4, cliff * 0.7 + near.g * 0.3, near.b * 0.75 + far.r * 0.25, near.a * 0.7 + far.a * 0.3);
    let others = vec3f(point.uvs.zw, point.color.a);
    let grain = dot(grains, vec4f(1.0 - others.x - others.y - others.z, others));
    var texels = only(vec4f(vec3f(2.0 * grain), 1.0));
    // What is bright is taken to be turned a little from the rest, so that it catches a low sun.
    texels.lean = vec3f(near.b - 0.5, 0.0, near.g - 0.5) * 0.35 + vec3f(0.0, (cliff - 0.5) * 1.6 * others.x, 0.0);
    return paint(point, is_front, texels);
}

// Its texture has the slopes of ripples in red and green, and foam in blue. Its metallic is how strong they are, and its glow how clear it is.
@fragment
fn water(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let at = point.uvs.xy;
    let first = textureSample(color_texture, color_sampler, at / 7.0 + view.time * vec2f(0.02, 0.015));
    let second = textureSample(color_texture, color_sampler, vec2f(at.y, -at.x) / 19.0 + view.time * vec2f(-0.01, 0.005));
    let slope = (vec2f(first.r - second.g, first.g + second.r) - vec2f(0.0, 1.0)) * point.finish.x * 2.5;
    let depth = max(point.uvs.z, 0.0);
    let foam = smoothstep(0.0, 0.25, first.b + second.b - 0.72 - depth * 2.4) * smoothstep(0.0, 0.03, depth) * 0.6;
    let slant = abs(dot(ray_to(point.offset), point.normal));
    let murk = 1.0 - exp(-depth / (point.finish.z * (0.25 + 0.75 * slant)));
    let mirrored = fifth(1.0 - slant) * smoothstep(0.0, 0.12, depth);
    var wet = point;
    wet.color = vec4f(mix(point.color.rgb * (1.9 - murk), vec3f(0.85), foam), max(max(murk, mirrored), foam));
    wet.finish = vec4f(0.0, mix(point.finish.y, 0.8, foam), 0.0, 1.0);
    var texels = only(vec4f(1.0));
    texels.lean = vec3f(slope.x, 0.0, slope.y);
    return paint(wet, is_front, texels);
}

