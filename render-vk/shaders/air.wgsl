// What lies between the eye and a surface: haze, and fog that thins with height.

// The colour of the air towards the horizon.
fn haze_color(direction: vec3f) -> vec3f {
    let sunward = 0.5 + 0.5 * dot(direction.xz, view.sunward);
    let squared = sunward * sunward;
    return mix(view.haze_away, view.haze_sunward, squared * squared * squared);
}

// The share of a colour that haze has taken. The power keeps what is near clear. It is all, where drawing ends.
fn haze(distance: f32) -> f32 {
    let depth = distance * view.haze_density;
    return max(1.0 - exp(-depth * depth * sqrt(depth)), saturate(distance / view.draw_distance * 4.0 - 3.0));
}

// The share that fog has taken, on the way to a point.
fn fog(offset: vec3f, distance: f32) -> f32 {
    let rise = offset.y * view.fog_thinning;
    let ends = exp(min(-vec2f(view.fog_height, view.fog_height + rise), vec2f(3.0)));
    let mean = select((ends.x - ends.y) / rise, ends.x, abs(rise) < 0.01);
    return 1.0 - exp(-view.fog_density * distance * max(mean, min(ends.x, ends.y)));
}

// The light that the air adds in front of a point, and the share of that point's own which is left.
fn veil(offset: vec3f, ray: vec3f) -> vec4f {
    let distance = length(offset);
    let color = haze_color(ray);
    let hazed = haze(distance);
    if has(FOG) {
        let fogged = fog(offset, distance);
        return vec4f(color * mix(vec3f(hazed), view.fog_tint, fogged), (1.0 - hazed) * (1.0 - fogged));
    }
    return vec4f(color * hazed, 1.0 - hazed);
}

