// Fills one row of the surroundings from an unfolded picture of them. Each texel gathers light over the lobe of its tile, from
// mipmaps that are as coarse as its taps are far apart.

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var source_sampler: sampler;

@fragment
fn gather(pixel: Pixel) -> @location(0) vec4f {
    let at = pixel.uv * vec2f(2.0, 1.0);
    let tile = min(floor(1.0 - log2(2.0 - at.x)), MATT_TILE);
    let side = max(exp2(-tile), 0.0625);
    let uv = (at - vec2f(2.0 - 2.0 * exp2(-tile), 0.0) - 0.5 / ROW_TEXELS) / (side - 2.0 / ROW_TEXELS);
    if at.y > side {
        return vec4f(0.0);
    }
    let normal = folded(saturate(uv));
    if tile == 0.0 {
        return textureSampleLevel(source, source_sampler, unfolded(normal), 0.0);
    }
    let right = normalize(cross(select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.999), normal));
    let axes = mat3x3f(right, cross(normal, right), normal);
    let roughness = mix(LEAST_ROUGHNESS, 1.0, tile / 4.0);
    let squared = pow(roughness, 4.0);
    let taps = 16.0 * exp2(min(tile, 4.0));
    var sum = vec4f(0.0);
    for (var tap = 0.5; tap < taps; tap += 1.0) {
        let share = tap / taps;
        // The squared cosine of the halfway vector, by GGX.
        let halfway = (1.0 - share) / (1.0 + (squared - 1.0) * share);
        let spread = halfway * (squared - 1.0) + 1.0;
        let is_matt = tile == MATT_TILE;
        let up = select(2.0 * halfway - 1.0, sqrt(1.0 - share), is_matt);
        let density = select(squared / (4.0 * spread * spread), up, is_matt);
        let direction = axes * vec3f(vec2f(cos(tap * 2.3999632), sin(tap * 2.3999632)) * sqrt(max(1.0 - up * up, 0.0)), up);
        let level = 0.5 * log2(ROW_TEXELS * ROW_TEXELS / (4.0 * taps * density)) + 0.5;
        let light = textureSampleLevel(source, source_sampler, unfolded(direction), level).rgb;
        sum += vec4f(light, 1.0) * select(max(up, 0.0), 1.0, is_matt);
    }
    return sum / sum.a;
}

@fragment
fn darken(pixel: Pixel) -> @location(0) vec4f {
    return vec4f(0.0);
}
