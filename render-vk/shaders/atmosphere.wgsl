// The sky's colours, shared by the backdrop, reflections and haze.

// The colour of the air towards the horizon, which is warmer on the sun's side.
fn haze_color(direction: vec3f) -> vec3f {
    let sunward = saturate(dot(direction, view.sun));
    let squared = sunward * sunward;
    return view.horizon + view.sunlight * (0.16 * squared * squared);
}

// The share of a colour that haze has taken. The power keeps what is near clear.
fn haze(distance: f32) -> f32 {
    let depth = distance * view.haze_density;
    return 1.0 - exp(-depth * depth * sqrt(depth));
}

// The sky without its clouds. `Sky::radiance` integrates the same curve.
fn clear_sky(direction: vec3f) -> vec3f {
    let low = 1.0 - saturate(direction.y);
    let cubed = low * low * low;
    return mix(view.zenith, haze_color(direction), cubed * cubed);
}

// The sky's light on a white, matt surface.
fn ambient(normal: vec3f) -> vec3f {
    let slope = (view.ambient_up - view.ambient_down) * 0.5;
    let bend = (view.ambient_up + view.ambient_down) * 0.5 - view.ambient_side;
    return view.ambient_side + (slope + bend * normal.y) * normal.y;
}

