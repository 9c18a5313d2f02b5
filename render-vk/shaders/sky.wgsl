// The backdrop: sky, sun, clouds, and the land beyond the level.

@group(2) @binding(0) var cloud_texture: texture_2d<f32>;
@group(2) @binding(1) var cloud_sampler: sampler;

// The sun's angular radius in radians: three times life, at which it reads as a disc.
const SUN_RADIUS = 0.014;

// Colour and opacity.
fn clouds(direction: vec3f) -> vec4f {
    let field = textureSample(cloud_texture, cloud_sampler, direction.xz * 0.24 / (abs(direction.y) + 0.13));
    let depth = field.r - (1.0 - view.clouds);
    let sunny_side = dot(0.5 - field.gb, view.sun.xz);
    let lit = saturate(0.95 + 2.2 * sunny_side - 1.1 * depth);
    let color = mix(mix(view.horizon, view.zenith, 0.25) * 0.85, view.cloud_light, lit);
    let opacity = smoothstep(0.0, 0.24, depth) * smoothstep(0.01, 0.16, direction.y);
    return vec4f(color, opacity * 0.94);
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let clip = pixel.uv * 2.0 - 1.0;
    let direction = normalize(view.forward + (clip.x * view.right + clip.y * view.down) * select(1.0, 0.0, view.parallel > 0.0));
    let from_sun = distance(direction, view.sun);
    let disc = 1.0 - smoothstep(0.85 * SUN_RADIUS, 1.15 * SUN_RADIUS, from_sun);
    let halo = exp(-from_sun * 7.0) * saturate(peak(view.sunlight)) * saturate(direction.y * 8.0);
    let sun = view.sunlight * (30.0 * disc + 0.8 * exp(-from_sun * 35.0)) * saturate(direction.y * 60.0);
    let cloud = clouds(direction);
    let sky = mix(mix(clear_sky(direction), view.cloud_light * 0.8, halo) + sun, cloud.rgb, cloud.a);

    // The land is a plain at height 0, so that a floor's edge meets it under the same haze.
    let to_land = max(view.camera.y, 1.0) / max(-direction.y, 1e-6);
    let land = mix(view.ambient_down, sky, haze(to_land));
    return store(select(sky, land, direction.y < 0.0), 0.0);
}
