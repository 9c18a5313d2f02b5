// Two ways to lay all directions out flat.

const PI = 3.14159265;

fn signs(of_: vec2f) -> vec2f {
    return select(vec2f(-1.0), vec2f(1.0), of_ >= vec2f(0.0));
}

// On an octahedron that is unfolded into the unit square, with up in the middle.
fn unfolded(direction: vec3f) -> vec2f {
    let on = direction.xz / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    return select((1.0 - abs(on.yx)) * signs(on), on, direction.y >= 0.0) * 0.5 + 0.5;
}

fn folded(uv: vec2f) -> vec3f {
    let on = uv * 2.0 - 1.0;
    let up = 1.0 - abs(on.x) - abs(on.y);
    let level = select((1.0 - abs(on.yx)) * signs(on), on, up >= 0.0);
    return normalize(vec3f(level.x, up, level.y));
}

// As in cube.rs.
const CUBE_NEAR = 0.05;
const CUBE_USED = 0.96;

// On the six views that cube.rs makes: the place from 0 to 1 in one of them, how far ahead in it, and which it is.
fn on_cube(offset: vec3f) -> vec4f {
    let size = abs(offset);
    let is_x = size.x >= max(size.y, size.z);
    let is_y = size.y >= size.z;
    let own = select(select(offset, offset.zxy, is_y), offset.yzx, is_x);
    let face = select(select(4.0, 2.0, is_y), 0.0, is_x) + f32(own.z < 0.0);
    return vec4f(vec2f(own.x / abs(own.z), own.y / own.z) * (0.5 * CUBE_USED) + 0.5, abs(own.z), face);
}

