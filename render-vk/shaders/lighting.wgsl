// Lights a metallic-roughness surface with the sun, the sky and lamps.

struct Surface {
    offset: vec3f,
    // The face's own normal, and the one bent by its relief.
    face: vec3f,
    normal: vec3f,
    albedo: vec3f,
    metallic: f32,
    roughness: f32,
    emitted: vec3f,
    // The share of the sky's light that reaches it.
    openness: f32,
}

// The share of direct sunlight that a nearby thing is taken to block. In truth it is none, but
// without it a sunlit crate seems to hover.
const SUN_OCCLUSION = 0.7;

// GGX with Hammon's fit of height-correlated Smith visibility, times pi as the diffuse term is.
fn highlight(n_h: f32, n_l: f32, n_v: f32, roughness: f32) -> f32 {
    let alpha = roughness * roughness;
    let spread = n_h * n_h * (alpha * alpha - 1.0) + 1.0;
    return 0.5 * alpha * alpha / (spread * spread * mix(2.0 * n_l * n_v, n_l + n_v, alpha) + 1e-9);
}

// The sky in a mirror, which blurs towards its diffuse light as the mirror roughens.
fn reflection(direction: vec3f, roughness: f32) -> vec3f {
    let alpha = roughness * roughness;
    let sky = mix(clear_sky(direction), view.cloud_light, view.clouds * view.clouds * 0.8 * saturate(direction.y * 6.0));
    let sharp = mix(view.ambient_down, sky, saturate(0.5 + direction.y / (0.1 + 3.0 * alpha)));
    return mix(sharp, ambient(direction), saturate(alpha * 1.6));
}

fn fifth(x: f32) -> f32 {
    let squared = x * x;
    return squared * squared * x;
}

// What a surface sends back along a ray, of a unit of light that comes from a direction.
fn scattered(surface: Surface, ray: vec3f, toward: vec3f) -> vec3f {
    let n_l = saturate(dot(surface.normal, toward));
    let halfway = normalize(toward - ray + 1e-6);
    let head_on = mix(vec3f(0.04), surface.albedo, surface.metallic);
    let fresnel = mix(head_on, vec3f(1.0), fifth(1.0 - saturate(dot(halfway, toward))));
    let n_v = max(-dot(surface.normal, ray), 1e-3);
    let gloss = fresnel * highlight(saturate(dot(surface.normal, halfway)), n_l, n_v, surface.roughness);
    return (surface.albedo * (1.0 - surface.metallic) * (1.0 - fresnel) + gloss) * n_l;
}

fn lamplight(surface: Surface, ray: vec3f) -> vec3f {
    var light = vec3f(0.0);
    for (var index = 0u; index < view.lamp_count; index++) {
        let lamp = view.lamps[index];
        let apart = lamp.offset - surface.offset;
        let square = max(dot(apart, apart), 1e-4);
        let near = square / max(lamp.range * lamp.range, 1e-6);
        let toward = select(-lamp.direction, apart * inverseSqrt(square), lamp.range > 0.0);
        let left = select(1.0, saturate(1.0 - near * near) / square, lamp.range > 0.0);
        let cone = saturate(lamp.cone_bias - lamp.cone_scale * dot(toward, lamp.direction));
        light += scattered(surface, ray, toward) * lamp.color * (left * cone * cone);
    }
    return light;
}

fn shade(surface: Surface) -> vec4f {
    let distance = length(surface.offset);
    let ray = select(surface.offset / distance, view.forward, view.parallel > 0.0);
    let normal = surface.normal;
    let roughness = surface.roughness;
    let n_v = max(-dot(normal, ray), 1e-3);
    let diffuse = surface.albedo * (1.0 - surface.metallic);
    let head_on = mix(vec3f(0.04), surface.albedo, surface.metallic);

    // Relief cannot catch light that the face as a whole is turned from.
    let exposed = saturate(dot(surface.face, view.sun) * 16.0) * sunlit(surface.offset, surface.face);
    let direct = scattered(surface, ray, view.sun) * view.sunlight * exposed + lamplight(surface, ray);

    // A rough surface gains less reflectance at a grazing angle than a smooth one.
    let smoothness = 1.0 - roughness;
    let mirrored = mix(head_on, max(vec3f(smoothness * smoothness * smoothness), head_on), fifth(1.0 - n_v));
    let indirect = mix(diffuse * ambient(normal), reflection(reflect(ray, normal), roughness), mirrored) * surface.openness;

    let hazed = haze(distance);
    let color = mix(direct + indirect + surface.emitted, haze_color(ray), hazed);
    let occludable = peak(indirect + direct * SUN_OCCLUSION) * (1.0 - hazed) / (peak(color) + 1e-6);
    return store(color, saturate(occludable));
}

