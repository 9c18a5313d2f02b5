// The light from all round. The sky, each probe and each reflected panorama has a row of the atlas. A row has five tiles for
// ever rougher mirrors, each half the size of the last, and then one for matt surfaces. gather.wgsl fills them.

@group(0) @binding(7) var surroundings: texture_2d<f32>;
@group(0) @binding(8) var surroundings_sampler: sampler;

const ROWS = 16.0;
const MATT_TILE = 5.0;
// A smoother surface would shrink the sun's highlight to less than a pixel.
const LEAST_ROUGHNESS = 0.08;

// The outer texels of a tile lie on the octahedron's edges, so that it has no seam. Its last row and column are spare, which
// puts a texel on each axis: without one, the light on a wall would be that on a wall that leans.
fn in_tile(row: f32, tile: f32, uv: vec2f) -> vec3f {
    let shrunk = exp2(-tile);
    let side = max(shrunk, 0.0625);
    let at = vec2f(2.0 - 2.0 * shrunk, row) + uv * side + (0.5 - 2.0 * uv) / ROW_TEXELS;
    return textureSampleLevel(surroundings, surroundings_sampler, at / vec2f(2.0, ROWS), 0.0).rgb;
}

// How bright they make a white, matt surface.
fn matt_light(row: f32, normal: vec3f) -> vec3f {
    return in_tile(row, MATT_TILE, unfolded(normal));
}

fn mirrored_light(row: f32, direction: vec3f, roughness: f32) -> vec3f {
    let tile = (roughness - LEAST_ROUGHNESS) * (4.0 / (1.0 - LEAST_ROUGHNESS));
    let uv = unfolded(direction);
    if !HDR {
        return in_tile(row, round(tile), uv);
    }
    let finer = min(floor(tile), 3.0);
    return mix(in_tile(row, finer, uv), in_tile(row, finer + 1.0, uv), tile - finer);
}

// A face is tried this many metres out along its normal, so that a box the size of a room has its walls' insides and not
// their outsides. The sky takes over within as much again.
const PROBE_MARGIN = 0.3;

struct Ambience {
    matt: vec3f,
    mirrored: vec3f,
}

// That of the sky, or of the smallest probe that a point is in.
fn ambience(offset: vec3f, face: vec3f, normal: vec3f, mirror: vec3f, roughness: f32) -> Ambience {
    var sum = Ambience(vec3f(0.0), vec3f(0.0));
    var left = 1.0;
    if has(PROBES) {
        for (var index = 0u; index < view.probe_count; index++) {
            let probe = view.probes[index];
            let outside = abs(vec4f(offset + face * PROBE_MARGIN, 1.0) * probe.axes) - probe.half;
            let share = left * saturate(1.0 - max(outside.x, max(outside.y, outside.z)) / PROBE_MARGIN);
            if share > 0.0 {
                // The mirror shows the point of the box that it faces, as that is seen from the middle.
                let inside = clamp(vec4f(offset, 1.0) * probe.axes, -probe.half, probe.half);
                let way = vec4f(mirror, 0.0) * probe.axes;
                let to_walls = (probe.half - sign(way) * inside) / max(abs(way), vec3f(1e-6));
                let met = (probe.axes * (inside + way * min(to_walls.x, min(to_walls.y, to_walls.z)))).xyz;
                sum.matt += matt_light(probe.row, normal) * (share * probe.strength);
                sum.mirrored += mirrored_light(probe.row, mix(unit(met), mirror, roughness), roughness) * (share * probe.strength);
                left -= share;
            }
        }
    }
    return Ambience(sum.matt + matt_light(0.0, normal) * left, sum.mirrored + mirrored_light(0.0, mirror, roughness) * left);
}

