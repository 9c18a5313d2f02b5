//! Walls, with their openings and what is in those.

use glam::Vec3;

use super::layout::{DOORWAY, Layout, Opening, PARTITION, SLAB};
use super::mason::Mason;
use super::stuffs::Stuff;
use super::{BuildingKind, DoorSide, Glazing};

/// In metres: how wide a frame is, and how far it stands out of its wall and into its opening.
const FRAME: f32 = 0.09;
const PROUD: f32 = 0.025;

/// One storey of a straight wall.
#[derive(Clone, Copy)]
pub(super) struct Wall {
    along: Vec3,
    out: Vec3,
    /// How far along `out` its inner and its outer face are.
    faces: [f32; 2],
    pub ends: [f32; 2],
    floor: f32,
}

impl Wall {
    /// Each outer one on a floor of some height, with its side and its name. The front and the back have the corners.
    pub(super) fn round(
        &Layout { outer, inner, .. }: &Layout<'_>,
        floor: f32,
    ) -> [(DoorSide, &'static str, Wall); 4] {
        let across =
            |out| Wall { along: Vec3::X, out, faces: [inner.y, outer.y], ends: [-outer.x, outer.x], floor };
        let deep =
            |out| Wall { along: Vec3::Z, out, faces: [inner.x, outer.x], ends: [-inner.y, inner.y], floor };
        [
            (DoorSide::Front, "wall_front", across(Vec3::NEG_Z)),
            (DoorSide::Back, "wall_back", across(Vec3::Z)),
            (DoorSide::Left, "wall_left", deep(Vec3::NEG_X)),
            (DoorSide::Right, "wall_right", deep(Vec3::X)),
        ]
    }

    fn point(&self, along: f32, height: f32, out: f32) -> Vec3 {
        self.along * along + Vec3::Y * (self.floor + height) + self.out * out
    }

    /// A part of it, as the stuffs of its inner face and of the rest.
    pub(super) fn piece(
        &self,
        mason: &mut Mason,
        [inside, rest]: [Stuff; 2],
        along: [f32; 2],
        heights: [f32; 2],
    ) {
        let stuff = |normal: Vec3| if normal.dot(self.out) < -0.5 { inside } else { rest };
        mason.block(stuff, |[a, b, c]| self.point(along[a], heights[b], self.faces[c]));
    }

    fn build(&self, mason: &mut Mason, stuffs: [Stuff; 2], height: f32, openings: &[Opening]) {
        let mut from = self.ends[0];
        for &Opening { along, heights: [sill, lintel] } in openings {
            self.piece(mason, stuffs, [from, along[0]], [0.0, height]);
            self.piece(mason, stuffs, along, [0.0, sill]);
            self.piece(mason, stuffs, along, [lintel, height]);
            from = along[1];
        }
        self.piece(mason, stuffs, [from, self.ends[1]], [0.0, height]);
        mason.part("frames");
        openings.iter().for_each(|it| self.frame(mason, it));
    }

    fn frame(&self, mason: &mut Mason, opening: &Opening) {
        let Opening { along: [left, right], heights: [sill, lintel] } = *opening;
        let (wide, trim) =
            (Wall { faces: [self.faces[0] - PROUD, self.faces[1] + PROUD], ..*self }, [Stuff::Trim; 2]);
        let (foot, whole) =
            (if opening.is_door() { 0.0 } else { sill + PROUD }, [left - FRAME, right + FRAME]);
        wide.piece(mason, trim, [left - FRAME, left + PROUD], [foot, lintel - PROUD]);
        wide.piece(mason, trim, [right - PROUD, right + FRAME], [foot, lintel - PROUD]);
        wide.piece(mason, trim, whole, [lintel - PROUD, lintel + FRAME]);
        wide.piece(mason, trim, whole, [(sill - FRAME).max(0.0), foot]);
    }

    /// A pane, with bars across it if it is wide.
    fn glaze(&self, mason: &mut Mason, &Opening { along, heights }: &Opening) {
        let about = |middle: f32, half: f32| [middle - half, middle + half];
        let sheet = |half: f32| Wall { faces: about(self.faces[0].midpoint(self.faces[1]), half), ..*self };
        mason.part("windows");
        sheet(0.005).piece(mason, [Stuff::Glass; 2], along, heights);
        if along[1] - along[0] > 0.6 {
            sheet(0.02).piece(mason, [Stuff::Trim; 2], about(along[0].midpoint(along[1]), 0.02), heights);
            sheet(0.015).piece(
                mason,
                [Stuff::Trim; 2],
                along,
                about(heights[0] * 0.4 + heights[1] * 0.6, 0.02),
            );
        }
    }

    /// In stripes, over all its openings.
    fn awning(&self, mason: &mut Mason) {
        let ([from, to], low) = (self.ends, DOORWAY.y + 0.02);
        let stripes = ((to - from) / 1.2).round() * 2.0 + 1.0;
        mason.part("awning");
        for nth in 0..stripes as u32 {
            let edge = |end: usize| from + (to - from) * (nth + end as u32) as f32 / stripes;
            let stuff = if nth.is_multiple_of(2) { Stuff::Trim } else { Stuff::Lining };
            mason.block(
                |_| stuff,
                |[a, b, c]| {
                    self.point(edge(a), low + [[0.5, 0.0], [0.54, 0.12]][b][c], self.faces[1] + [0.0, 1.2][c])
                },
            );
        }
    }
}

pub(super) fn raise(layout: &Layout<'_>, mason: &mut Mason) {
    let plan = layout.plan;
    for storey in 0..plan.storeys {
        for (side, name, wall) in Wall::round(layout, layout.floor(storey)) {
            let openings = layout.openings(side, storey);
            mason.part(name);
            wall.build(mason, [Stuff::Lining, Stuff::Walls], plan.storey_height, &openings);
            let windows = openings.iter().filter(|it| plan.windows == Glazing::Glass && !it.is_door());
            windows.for_each(|it| wall.glaze(mason, it));
            if (plan.kind, plan.door, storey) == (BuildingKind::Shop, side, 0) {
                wall.awning(mason);
            }
        }
        divide(layout, mason, storey);
    }
}

/// Each wall between rooms has a doorway in its middle, and stops at the stairs.
fn divide(layout: &Layout<'_>, mason: &mut Mason, storey: u32) {
    let mut ends = [-layout.inner.y, layout.inner.y];
    for [open, wall] in
        [layout.flight(storey), layout.flight_to(storey)].into_iter().flatten().map(|it| it.sides)
    {
        ends[usize::from(wall > 0.0)] = open;
    }
    for [x, _] in layout.rooms().skip(1).filter(|_| ends[1] - ends[0] > DOORWAY.x + 2.0 * FRAME) {
        let faces = [x - PARTITION / 2.0, x + PARTITION / 2.0];
        let wall = Wall { along: Vec3::Z, out: Vec3::X, faces, ends, floor: layout.floor(storey) };
        let doorway = Opening::doorway(ends[0].midpoint(ends[1]), DOORWAY.x);
        mason.part("inner_walls");
        wall.build(mason, [Stuff::Lining; 2], layout.plan.storey_height - SLAB, &[doorway]);
    }
}
