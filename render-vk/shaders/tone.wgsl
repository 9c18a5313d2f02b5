// Maps light to what a display can show.

// Colours whose strongest channel is below this pass unchanged.
const KNEE = 0.72;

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

