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

// The integral of `highlight` over all light, and the mean in it of Fresnel's fifth power. They are fits, with the terms that
// `respond` gives down a column and the powers 0 to 3 of the roughness across, and are within 1.4% to 87 degrees from head on.
const SENT_BACK = mat4x4f(
    0.9978, 0.0951, -1.8915, 1.6931, -0.1897, -0.0028, 2.8341, -1.6849,
    3.6387, -0.9066, -12.1607, 7.6126, -5.0207, 1.3187, 13.708, -9.0937,
);
const GRAZING_SHARE = mat4x4f(
    -0.0036, -0.0326, 0.9755, 0.295, -0.0258, 0.737, 0.5653, -5.4382,
    0.0527, -0.8245, -7.8859, 13.8755, -0.0024, -0.0022, 7.0171, -9.2757,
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
    let slant = fifth(x);
    // It nears 1 as the view sinks below the slopes of the roughness, where the integral changes fastest.
    let sunk = r * r / (n_v + r * r);
    let roughs = vec4f(1.0, r, r * r, r * r * r);
    let whole = min(dot(vec4f(1.0, slant, sunk, sunk * sunk), SENT_BACK * roughs), 1.0);
    let grazing = whole * saturate(dot(vec4f(1.0, x * x, slant, slant * sunk), GRAZING_SHARE * roughs));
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
    if has(LAMPS) {
        let cluster = cluster_of(surface.offset);
        var word = 0u;
        var mask = lamps_in(cluster, word);
        // One loop, as two nested ones take lavapipe three times as long.
        while mask != 0u || word + 1u < view.lamp_words {
            if mask == 0u {
                word++;
                mask = lamps_in(cluster, word);
            } else {
                let lamp = lamp_ray(lamps.all[word * 32u + firstTrailingBit(mask)], surface.offset, surface.face);
                direct += scattered(surface, response, ray, lamp.toward) * lamp.light;
                mask &= mask - 1u;
            }
        }
    }
    if has(MIRRORS) && surface.reflection.x > 0.0 {
        around.mirrored = mirrored_light(surface.reflection.x, mirror, surface.roughness);
    }
    let indirect = (response.diffuse * around.matt + response.mirrored * around.mirrored) * surface.openness;
    return vec4f(direct + indirect + surface.emitted, peak(indirect + direct * DIRECT_OCCLUSION));
}

