// Smooth lines of even width over the finished scene, which its surfaces hide. `Depth` is the variant's.

@group(1) @binding(0) var depth_buffer: Depth;

struct Area {
    // The viewport's, in pixels.
    size: vec2f,
    // A line's depth may be this share behind a surface's and still show, so that one drawn on it does.
    slack: f32,
}

var<immediate> area: Area;

struct Line {
    // Each end's pixel and depth, and then the width and the opacity where it is hidden.
    @location(0) start_and_width: vec4f,
    @location(1) end_and_hidden: vec4f,
    @location(2) start_color: vec4f,
    @location(3) end_color: vec4f,
}

struct Point {
    @builtin(position) position: vec4f,
    // From 0 to 1 across the viewport, then the depth, then the pixels from the line's middle.
    @location(0) @interpolate(linear) place: vec4f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat) width_and_hidden: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, given: Line) -> Point {
    // The bits say which of two triangles' six corners are at the far end, and which are on the left.
    let far = ((0x32u >> index) & 1u) == 1u;
    let side = select(-1.0, 1.0, ((0x2cu >> index) & 1u) == 1u) * (given.start_and_width.w * 0.5 + 0.5);
    let along = given.end_and_hidden.xy - given.start_and_width.xy;
    let end = select(given.start_and_width.xyz, given.end_and_hidden.xyz, far);
    let share = (end.xy + vec2f(-along.y, along.x) / max(length(along), 1e-6) * side) / area.size;
    // Dividing by the depth has the colour change evenly in space, not on the screen.
    let position = vec4f(share * 2.0 - 1.0, 0.0, 1.0) / end.z;
    let color = select(given.start_color, given.end_color, far);
    return Point(position, vec4f(share, end.z, side), color, vec2f(given.start_and_width.w, given.end_and_hidden.w));
}

fn depth_near(at: vec2f, offset: vec2f) -> f32 {
    let size = vec2f(textureDimensions(depth_buffer));
    return textureLoad(depth_buffer, vec2i(clamp(at * size + offset, vec2f(0.0), size - 1.0)), 0);
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    // The farthest of what is around, as a slanting surface is nearer than the line on one side of it.
    let reach = point.width_and_hidden.x * 0.5 + 1.0;
    let farthest = min(
        min(depth_near(point.place.xy, vec2f(reach, reach)), depth_near(point.place.xy, vec2f(-reach, reach))),
        min(depth_near(point.place.xy, vec2f(reach, -reach)), depth_near(point.place.xy, vec2f(-reach, -reach))),
    );
    let shown = select(point.width_and_hidden.y, 1.0, point.place.z * (1.0 + area.slack) >= farthest);
    let opacity = point.color.a * shown * saturate(point.width_and_hidden.x * 0.5 + 0.5 - abs(point.place.w));
    return vec4f(point.color.rgb * opacity, opacity);
}
