//! Floors, and the stairs between them.

use glam::Vec3;

use super::Roof;
use super::layout::{Flight, Layout, SLAB};
use super::mason::Mason;
use super::stuffs::Stuff;

/// In metres: how high a rail is, how thick, and how far apart its posts are at most.
const RAIL: f32 = 0.95;
const BAR: f32 = 0.06;
const POSTS: f32 = 0.45;

pub(super) fn lay(layout: &Layout<'_>, mason: &mut Mason) {
    let Layout { plan, outer, .. } = *layout;
    mason.part("floor_1");
    let stuff = |normal: Vec3| if normal.y > 0.5 { Stuff::Boards } else { Stuff::Walls };
    mason.block(stuff, |[x, y, z]| Vec3::new([-outer.x, outer.x][x], [0.0, SLAB][y], [-outer.y, outer.y][z]));
    for storey in 1..plan.storeys + u32::from(plan.roof != Roof::None) {
        mason.part(&if storey < plan.storeys { format!("floor_{}", storey + 1) } else { "roof".to_owned() });
        slab(layout, mason, storey);
        if let Some(flight) = layout.flight_to(storey) {
            mason.part(&format!("stairs_{storey}"));
            stairs(mason, flight, [layout.floor(storey - 1), layout.floor(storey)]);
        }
    }
}

/// It has a well over the stairs that come up to it.
fn slab(layout: &Layout<'_>, mason: &mut Mason, storey: u32) {
    let (inner, top) = (layout.inner, layout.floor(storey));
    let stuff = |normal: Vec3| if normal.y > 0.5 { Stuff::Boards } else { Stuff::Lining };
    let mut piece = |x: [f32; 2], z: [f32; 2]| {
        mason.block(stuff, |[a, b, c]| Vec3::new(x[a], [top - SLAB, top][b], z[c]))
    };
    let Some(Flight { ends: [start, end], sides: [open, wall], .. }) = layout.flight_to(storey) else {
        return piece([-inner.x, inner.x], [-inner.y, inner.y]);
    };
    piece([-inner.x, inner.x], [-wall, open]);
    piece([-inner.x * wall.signum(), start], [open, wall]);
    piece([end, inner.x * wall.signum()], [open, wall]);
}

/// Its last step is the floor above, where a rail guards the well.
fn stairs(
    mason: &mut Mason,
    Flight { ends: [start, end], sides: [open, wall], steps }: Flight,
    [low, high]: [f32; 2],
) {
    let edge = |step: u32| start + (end - start) * step as f32 / (steps - 1) as f32;
    for step in 0..steps - 1 {
        let (x, top) = ([edge(step), edge(step + 1)], low + (high - low) * (step + 1) as f32 / steps as f32);
        mason.cuboid(Stuff::Boards, [x, [low, top], [open, wall]]);
    }
    let (back, side) = ([start - BAR * wall.signum(), start], [open - BAR * wall.signum(), open]);
    let (posts, bar) = ([high, high + RAIL - BAR], [high + RAIL - BAR, high + RAIL]);
    mason.cuboid(Stuff::Trim, [[back[0], end], bar, side]);
    mason.cuboid(Stuff::Trim, [back, bar, [open, wall]]);
    let spread = |from: f32, to: f32| {
        let count = ((to - from).abs() / POSTS).ceil();
        (0..=count as u32)
            .map(move |nth| from + (to - from) * nth as f32 / count)
            .map(move |it| [it - BAR * wall.signum(), it])
    };
    spread(start, end).for_each(|x| mason.cuboid(Stuff::Trim, [x, posts, side]));
    spread(open, wall).skip(1).for_each(|z| mason.cuboid(Stuff::Trim, [back, posts, z]));
}
