// What the scene's target holds for one sample. `occludable` is the share of its light that
// things nearby could block.
fn store(light: vec3f, occludable: f32) -> vec4f {
    // Within what a 16-bit float holds.
    let exposed = clamp(light * view.exposure, vec3f(0.0), vec3f(1000.0));
    if HDR {
        return vec4f(exposed, occludable);
    }
    // The square root spends 8 bits about as well as sRGB does, and is quicker.
    return vec4f(sqrt(max(tone_map(exposed), vec3f(0.0))), 1.0);
}

// The exposed light that was stored. Eight bits keep only a rough idea of what is past white.
fn stored_light(stored: vec3f) -> vec3f {
    if HDR {
        return max(stored, vec3f(0.0));
    }
    let shown = stored * stored;
    let after = clamp(peak(shown), KNEE, 0.978);
    return shown * (((1.0 - KNEE) * (1.0 - KNEE) / (1.0 - after) + 2.0 * KNEE - 1.0) / after);
}

