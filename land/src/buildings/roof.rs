//! What is over the top storey's ceiling.

use glam::{Vec2, Vec2Swizzles, Vec3};

use super::layout::Layout;
use super::mason::Mason;
use super::stuffs::Stuff;
use super::walls::Wall;
use super::{BuildingKind, Roof};

/// In metres: how far a roof reaches past the walls, and how thick it is.
const EAVES: f32 = 0.45;
const THICK: f32 = 0.16;

pub(super) fn cover(layout: &Layout<'_>, mason: &mut Mason) {
    mason.part("roof");
    match layout.plan.roof {
        Roof::Gable | Roof::Hip => slopes(layout, mason),
        Roof::Flat => parapet(layout, mason),
        Roof::None => {}
    }
}

fn slopes(layout: &Layout<'_>, mason: &mut Mason) {
    let (plan, top, is_along_x) =
        (layout.plan, layout.floor(layout.plan.storeys), layout.outer.x >= layout.outer.y);
    // Along the ridge, and across it.
    let half = if is_along_x { layout.outer } else { layout.outer.yx() };
    let point = |along: f32, height: f32, across: f32| match is_along_x {
        true => Vec3::new(along, top + height, across),
        false => Vec3::new(across, top + height, along),
    };
    let (reach, sign) = (half + EAVES, |end: usize| [-1.0, 1.0][end]);
    let stuff = |normal: Vec3| if normal.y > 0.05 { Stuff::Tiles } else { Stuff::Trim };
    let rise = plan.pitch * if plan.roof == Roof::Hip { reach.y } else { half.y };
    if plan.roof == Roof::Hip {
        mason
            .block(|_| Stuff::Trim, |[a, b, c]| point(sign(a) * reach.x, [0.0, THICK][b], sign(c) * reach.y));
        let halves = [reach, Vec2::X * (reach.x - reach.y)];
        mason.block(stuff, |[a, b, c]| {
            point(sign(a) * halves[b].x, THICK + [0.0, rise][b], sign(c) * halves[b].y)
        });
    } else {
        mason.block(
            |_| Stuff::Walls,
            |[a, b, c]| point(sign(a) * half.x, [0.0, rise][b], sign(c) * [half.y, 0.0][b]),
        );
        for side in [-1.0, 1.0] {
            let heights = [rise, -plan.pitch * EAVES];
            mason.block(stuff, |[a, b, c]| {
                point(sign(a) * reach.x, heights[c] + [0.0, THICK][b], side * [0.0, reach.y][c])
            });
        }
    }
    if plan.kind == BuildingKind::House {
        let (along, across) = (0.55 * (half.x - half.y * f32::from(plan.roof == Roof::Hip)), 0.3 * half.y);
        mason.part("chimney");
        for (stuff, half, heights) in
            [(Stuff::Walls, 0.35, [0.0, rise + 0.7]), (Stuff::Trim, 0.42, [rise + 0.7, rise + 0.82])]
        {
            mason.block(
                |_| stuff,
                |[a, b, c]| point(along + sign(a) * half, heights[b], across + sign(c) * half),
            );
        }
    }
}

fn parapet(layout: &Layout<'_>, mason: &mut Mason) {
    for (side, (_, _, wall)) in Wall::round(layout, layout.floor(layout.plan.storeys)).into_iter().enumerate()
    {
        let ([from, to], stuffs) = (wall.ends, [Stuff::Walls; 2]);
        wall.piece(mason, stuffs, wall.ends, [0.0, 0.9]);
        if layout.plan.kind == BuildingKind::Tower {
            // The walls that have the corners begin and end with a tooth, and the others with a gap.
            let count = ((to - from) / 1.6).round() * 2.0 + 1.0;
            for nth in (u32::from(side >= 2)..count as u32).step_by(2) {
                wall.piece(
                    mason,
                    stuffs,
                    [nth, nth + 1].map(|it| from + (to - from) * it as f32 / count),
                    [0.9, 1.55],
                );
            }
        }
    }
}
