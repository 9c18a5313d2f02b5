//! Draws the gizmo.

use glam::Vec2;
use imgui::{DrawListMut, Ui};

use super::{Drag, Figure, Gizmo, Handle, Mode};
use crate::landmark::landmark_at;
use crate::theme::{self, Rgba, px};
use crate::viewport::lens::{Lens, around};

/// Under every stroke, so that it shows against any scene.
const EDGE: Rgba = theme::faded(theme::APP, 0.55);
const LIT: Rgba = theme::hex(0xffe066);

/// While there is a `drag`, only its handle is shown.
pub(in crate::viewport) fn paint(
    ui: &Ui,
    gizmo: &Gizmo,
    lens: &Lens,
    hovered: Option<Handle>,
    drag: Option<&Drag>,
) {
    let list = ui.get_window_draw_list();
    if let Some(drag) = drag {
        trail(&list, drag, lens);
    }
    for (handle, figure) in gizmo.figures(lens) {
        if drag.is_some_and(|drag| drag.handle != handle) {
            continue;
        }
        let color = match handle {
            _ if hovered == Some(handle) || drag.is_some() => LIT,
            Handle::Axis(axis) | Handle::Plane(axis) => theme::AXES[axis],
            Handle::Free => theme::TEXT,
        };
        landmark_at(around(figure.grip(), 2.0), format_args!("viewport/gizmo/{}", handle.name()));
        match figure {
            Figure::Arrow(from, to) => arrow(&list, from, to, gizmo.mode, color),
            Figure::Square(corners) => {
                fill(&list, &corners, theme::faded(color, 0.45));
                stroke(&list, &[corners[0], corners[1], corners[2], corners[3], corners[0]], 1.0, color);
            }
            Figure::Dot(centre, radius) => {
                // A ring, so that a small thing shows through it.
                list.add_circle(centre.to_array(), radius, EDGE).thickness(px(2.5)).build();
                list.add_circle(centre.to_array(), radius, color).thickness(px(1.25)).build();
            }
            Figure::Curve(points) => {
                let width = if handle == Handle::Free { 1.5 } else { 3.0 };
                stroke(&list, &points, width + 2.0, EDGE);
                stroke(&list, &points, width, color);
            }
        }
    }
}

/// Where a move came from, or the angle that a turn has swept.
fn trail(list: &DrawListMut<'_>, drag: &Drag, lens: &Lens) {
    let origin = drag.gizmo.origin;
    let Some(centre) = lens.project(origin) else { return };
    if let Some(swept) = drag.swept() {
        let rim: Vec<_> = swept.into_iter().filter_map(|offset| lens.project(origin + offset)).collect();
        for end in [rim.first(), rim.last()].into_iter().flatten() {
            stroke(list, &[centre, *end], 1.5, LIT);
        }
        let inner: Vec<_> = rim.iter().map(|&at| centre.lerp(at, 0.55)).collect();
        stroke(list, &inner, 5.0, theme::faded(LIT, 0.6));
    } else if let Some(now) = lens.project(drag.shown().origin) {
        stroke(list, &[centre, now], 1.5, theme::faded(LIT, 0.8));
        list.add_circle(centre.to_array(), px(3.0), LIT).filled(true).build();
    }
}

fn arrow(list: &DrawListMut<'_>, from: Vec2, to: Vec2, mode: Mode, color: Rgba) {
    let way = (to - from).normalize_or(Vec2::X);
    for (grown, color) in [(1.0, EDGE), (0.0, color)] {
        let at = |along: f32, across: f32| to + (way * along + way.perp() * across) * theme::scale();
        stroke(list, &[from, at(-8.0, 0.0)], 3.0 + 2.0 * grown, color);
        let (back, side) = (-11.0 - grown, 5.5 + grown);
        match mode {
            Mode::Scale => {
                fill(list, &[at(grown, side), at(back, side), at(back, -side), at(grown, -side)], color)
            }
            _ => {
                fill(list, &[at(5.0 + 2.5 * grown, 0.0), at(back, side + 1.0), at(back, -side - 1.0)], color)
            }
        }
    }
}

fn stroke(list: &DrawListMut<'_>, points: &[Vec2], width: f32, color: Rgba) {
    list.add_polyline(points.iter().map(Vec2::to_array).collect(), color)
        .thickness(width * theme::scale())
        .build();
}

fn fill(list: &DrawListMut<'_>, corners: &[Vec2], color: Rgba) {
    let mut points: Vec<_> = corners.iter().map(Vec2::to_array).collect();
    // imgui smooths the edges of only a clockwise polygon.
    if (corners[1] - corners[0]).perp_dot(corners[2] - corners[1]) < 0.0 {
        points.reverse();
    }
    list.add_polyline(points, color).filled(true).build();
}
