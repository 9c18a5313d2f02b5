// Adds the bloom, maps light to what a display can show, and grades that.

@group(1) @binding(0) var scene: texture_2d<f32>;
@group(2) @binding(0) var glow: texture_2d<f32>;
@group(2) @binding(1) var glow_sampler: sampler;

// `Film` in passes/lens.rs.
struct Film {
    tint: vec3f,
    bloom: f32,
    contrast: f32,
    saturation: f32,
    vignette: f32,
    grain: f32,
    seed: u32,
}

var<immediate> film: Film;

const LUMINANCE = vec3f(0.2126, 0.7152, 0.0722);

// From -0.5 to 0.5.
fn speck(at: vec2u) -> f32 {
    var bits = (at.x * 0x9e3779b1u) ^ (at.y * 0x85ebca77u) ^ (film.seed * 0xc2b2ae3du);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    return f32(((bits ^ (bits >> 13u)) * 0x297a2d39u) >> 8u) / 16777216.0 - 0.5;
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4f {
    let stored = textureLoad(scene, vec2i(pixel.position.xy), 0).rgb;
    let halo = textureSampleLevel(glow, glow_sampler, pixel.uv, 0.0).rgb * film.bloom;
    var shown = 1.0 - (1.0 - stored * stored) / (1.0 + halo);
    if HDR {
        shown = tone_map(stored + halo);
    }
    // The root of light is about as even to the eye as sRGB is.
    var root = sqrt(max(shown * film.tint, vec3f(0.0)));
    root = saturate(mix(vec3f(sqrt(dot(root * root, LUMINANCE))), root, film.saturation));
    root = mix(root, root * root * (3.0 - 2.0 * root), film.contrast);
    let out = (pixel.uv - 0.5) * 1.42;
    root *= 1.0 - film.vignette * smoothstep(0.08, 1.1, dot(out, out));
    // Without grain it is still under one step of sRGB, which hides banding in the sky.
    root = saturate(root + speck(vec2u(pixel.position.xy)) * (0.004 + film.grain * 0.2 * sqrt(peak(root))));
    return vec4f(select(root, root * root, HDR), 1.0);
}
