// Resolves the scene's samples, and maps its light to what a display can show.

@group(1) @binding(0) var scene: Scene;

struct Settings {
    // The viewport's top left pixel.
    origin: vec2f,
    exposure: f32,
}

var<immediate> settings: Settings;

// Colours whose strongest channel is below this pass unchanged.
const KNEE = 0.72;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(f32(index & 2u), f32(index & 1u) * 2.0) * 2.0 - 1.0, 0.0, 1.0);
}

fn peak(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// After Khronos's PBR Neutral: all three channels are compressed alike, which keeps hue and
// saturation, and only what is far too bright turns white.
fn tone_map(light: vec3f) -> vec3f {
    // Takes off most of the 4% that every surface reflects, which would grey the shadows.
    let least = min(light.r, min(light.g, light.b));
    let color = light - 0.03 * least / (least + 0.03);
    let before = max(peak(color), KNEE);
    let after = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (before + 1.0 - 2.0 * KNEE);
    return mix(vec3f(after), color * (after / before), 1.0 / (1.0 + 0.12 * (before - after)));
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy - settings.origin);
    // Bright samples count for less, or one of them would whiten a whole edge pixel.
    var sum = vec4f(0.0);
    for (var index = 0; index < SAMPLES; index++) {
        let light = max(textureLoad(scene, pixel, index).rgb * settings.exposure, vec3f(0.0));
        sum += vec4f(light, 1.0) / (1.0 + peak(light));
    }
    let color = tone_map(sum.rgb / sum.a);
    // Under one step of sRGB, which hides banding in the sky.
    let noise = fract(dot(position.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(color + sqrt(max(color, vec3f(0.0))) * (noise * 0.008), 1.0);
}
