// Lights a metallic-roughness surface with the sun, its surroundings and lamps.

struct Surface {
    offset: vec3f,
    // The face's own normal, and the one bent by its relief.
    face: vec3f,
    normal: vec3f,
    albedo: vec3f,
    metallic: f32,
    roughness: f32,
    emitted: vec3f,
    // The share of the light from all round that reaches it.
    openness: f32,
    // The row of a panorama that it mirrors in place of its surroundings, or 0; and how much of that shows head on.
    reflection: vec2f,
}

// The share of direct light that a nearby thing is taken to block. In truth it is none, but
// without it a sunlit crate seems to hover.
const DIRECT_OCCLUSION = 0.55;

// GGX with Hammon's fit of height-correlated Smith visibility, times pi as the diffuse term is.
fn highlight(n_h: f32, n_l: f32, n_v: f32, roughness: f32) -> f32 {
    let alpha = roughness * roughness;
    let spread = n_h * n_h * (alpha * alpha - 1.0) + 1.0;
    return 0.5 * alpha * alpha / (spread * spread * mix(2.0 * n_l * n_v, n_l + n_v, alpha) + 1e-9);
}

fn fifth(x: f32) -> f32 {
    let squared = x * x;
    return squared * squared * x;
}

// The integral of `highlight` over all light, and the same weighted by Fresnel's fifth power: least-squares fits, in the
// powers 0, 1, 2 and 5 of `1 - n_v` down a column, and 0 to 3 of the roughness across.
const SENT_BACK = mat4x4f(
    0.9062, 0.0066, 0.6461, -0.5817, 1.0704, -0.4425, -5.4486, 2.1869,
    -2.837, 0.0727, 9.6888, -0.6012, 1.1612, 0.573, -4.7071, -0.8437,
);
const SENT_BACK_GRAZING = mat4x4f(
    0.0026, -0.0258, 0.0041, 1.2737, 0.0342, -0.7078, 2.2872, -5.8068,
    -0.1004, 1.9221, -5.5822, 8.8311, 0.0649, -1.2103, 3.3513, -4.3092,
);

// How a surface shares out the light that it sends towards the eye. A white one sends back all that it gets.
struct Response {
    head_on: vec3f,
    // The share that is mirrored, and the factor on a highlight that makes up for light which bounced more than once.
    mirrored: vec3f,
    gain: vec3f,
    diffuse: vec3f,
    n_v: f32,
}

fn respond(surface: Surface, ray: vec3f) -> Response {
    let n_v = max(-dot(surface.normal, ray), 1e-3);
    let x = 1.0 - n_v;
    let r = surface.roughness;
    let slants = vec4f(1.0, x, x * x, fifth(x));
    let roughs = vec4f(1.0, r, r * r, r * r * r);
    let whole = min(dot(slants, SENT_BACK * roughs), 1.0);
    let grazing = clamp(dot(slants, SENT_BACK_GRAZING * roughs), 0.0, whole);
    let lost = 1.0 / whole - 1.0;
    let paint = mix(0.04, 1.0, surface.reflection.y);
    let of_paint = mix(grazing, whole, paint) * (1.0 + paint * lost);
    let of_metal = mix(vec3f(grazing), vec3f(whole), surface.albedo) * (1.0 + surface.albedo * lost);
    let head_on = mix(vec3f(paint), surface.albedo, surface.metallic);
    let mirrored = mix(vec3f(of_paint), of_metal, surface.metallic);
    let once = mix(vec3f(grazing), vec3f(whole), head_on);
    return Response(head_on, mirrored, mirrored / max(once, vec3f(1e-4)), surface.albedo * ((1.0 - surface.metallic) * (1.0 - of_paint)), n_v);
}

// What a surface sends back along a ray, of a unit of light that comes from a direction.
fn scattered(surface: Surface, response: Response, ray: vec3f, toward: vec3f) -> vec3f {
    let n_l = saturate(dot(surface.normal, toward));
    let halfway = normalize(toward - ray + 1e-6);
    let fresnel = mix(response.head_on, vec3f(1.0), fifth(1.0 - saturate(dot(halfway, toward))));
    let gloss = fresnel * response.gain * highlight(saturate(dot(surface.normal, halfway)), n_l, response.n_v, surface.roughness);
    // Relief cannot catch light that the face as a whole is turned from.
    return (response.diffuse + gloss) * (n_l * saturate(dot(surface.face, toward) * 32.0));
}

// The light that leaves a surface towards the eye, and the brightest channel of the part that nearby things could block.
fn shade(surface: Surface, ray: vec3f) -> vec4f {
    let response = respond(surface, ray);
    var direct = scattered(surface, response, ray, view.sun) * view.sunlight * sunlit(surface.offset, surface.face);
    let alpha = surface.roughness * surface.roughness;
    let mirror = mix(reflect(ray, surface.normal), surface.normal, alpha * alpha * 0.9);
    var around = ambience(surface.offset, surface.face, surface.normal, mirror, surface.roughness);
    if EXTRAS {
        let cluster = cluster_of(surface.offset);
        for (var word = 0u; word < view.lamp_words; word++) {
            for (var mask = lamps_in(cluster, word); mask != 0u; mask &= mask - 1u) {
                let lamp = lamp_ray(lamps.all[word * 32u + firstTrailingBit(mask)], surface.offset, surface.face);
                direct += scattered(surface, response, ray, lamp.toward) * lamp.light;
            }
        }
        if surface.reflection.x > 0.0 {
            around.mirrored = mirrored_light(surface.reflection.x, mirror, surface.roughness);
        }
    }
    let indirect = (response.diffuse * around.matt + response.mirrored * around.mirrored) * surface.openness;
    return vec4f(direct + indirect + surface.emitted, peak(indirect + direct * DIRECT_OCCLUSION));
}

