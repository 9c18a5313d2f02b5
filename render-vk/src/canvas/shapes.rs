//! Smooth-edged shapes. Each is a rounded rectangle, whose edge fades out over one pixel.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;
use wirework_assets::{Color, GlyphAtlas};

use super::{Canvas, CanvasVertex};
use crate::Rect;

/// How far a corner's chords may stray from its arc, in pixels.
const CHORD_ERROR: f32 = 0.05;
/// Enough to keep within that up to a radius of 600 pixels.
const MAX_CHORDS: u32 = 64;

#[derive(Clone, Copy)]
struct Shape {
    centre: Vec2,
    half_size: Vec2,
    radius: f32,
    /// The unit direction of its width.
    axis: Vec2,
}

impl Shape {
    fn rect(rect: Rect, radius: f32) -> Self {
        Self {
            centre: (rect.min + rect.max) / 2.0,
            half_size: (rect.max - rect.min) / 2.0,
            radius,
            axis: Vec2::X,
        }
    }

    fn circle(centre: Vec2, radius: f32) -> Self {
        Self { centre, half_size: Vec2::splat(radius), radius, axis: Vec2::X }
    }

    /// Points around the shape, `outset` pixels outside its edge. Each of a corner's `chords` turns by `turn`.
    fn contour(self, outset: f32, chords: u32, turn: Vec2) -> impl Iterator<Item = Vec2> {
        let half_size = (self.half_size + outset).max(Vec2::ZERO);
        let radius = (self.radius + outset).max(0.0).min(half_size.min_element());
        [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().flat_map(move |first| {
            let pivot = (first + first.perp()) * (half_size - radius);
            std::iter::successors(Some(first), move |outwards| Some(turn.rotate(*outwards)))
                .take(chords as usize + 1)
                .map(move |outwards| self.centre + self.axis.rotate(pivot + outwards * radius))
        })
    }
}

impl Canvas {
    /// Fills a rectangle, whose corners are rounded to `radius`.
    pub fn rect(&mut self, rect: Rect, radius: f32, color: Color) {
        self.shape(Shape::rect(rect, radius), None, color);
    }

    /// Draws a border of `width` just inside a rounded rectangle.
    pub fn rect_outline(&mut self, rect: Rect, radius: f32, width: f32, color: Color) {
        self.shape(Shape::rect(rect, radius), Some(width), color);
    }

    /// Fills a circle.
    pub fn circle(&mut self, centre: Vec2, radius: f32, color: Color) {
        self.shape(Shape::circle(centre, radius), None, color);
    }

    /// Draws a band of `width` just inside a circle.
    pub fn ring(&mut self, centre: Vec2, radius: f32, width: f32, color: Color) {
        self.shape(Shape::circle(centre, radius), Some(width), color);
    }

    /// Draws a line with round ends.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let (centre, axis) = (from.midpoint(to), (to - from).normalize_or(Vec2::X));
        let half_size = Vec2::new(from.distance(to) + width, width) / 2.0;
        self.shape(Shape { centre, half_size, radius: width / 2.0, axis }, None, color);
    }

    fn shape(&mut self, shape: Shape, border: Option<f32>, color: Color) {
        let thickness = (shape.half_size.min_element() * 2.0).min(border.unwrap_or(f32::MAX));
        if !(shape.centre + shape.half_size).is_finite() || thickness <= 0.0 {
            return;
        }
        // What is thinner than a pixel is drawn a pixel thick, and fainter.
        let shape = Shape { half_size: shape.half_size.max(Vec2::splat(0.5)), ..shape };
        let solid = color.with_alpha(color.alpha * thickness.min(1.0)).to_srgb8();
        let clear = [solid[0], solid[1], solid[2], 0];
        let border = border.filter(|&width| width < shape.half_size.min_element());
        let width = border.unwrap_or(0.0).max(1.0);
        let contours = [(0.5, clear), (-0.5, solid), (0.5 - width, solid), (-0.5 - width, clear)];
        let contours = &contours[..if border.is_some() { 4 } else { 2 }];

        let radius = shape.radius.min(shape.half_size.min_element());
        let chords = ((FRAC_PI_2 * (radius / (8.0 * CHORD_ERROR)).sqrt()).ceil() as u32).clamp(1, MAX_CHORDS);
        let (points, turn) = (4 * (chords + 1), Vec2::from_angle(FRAC_PI_2 / chords as f32));
        let vertices = contours.iter().flat_map(|&(outset, color)| {
            shape.contour(outset, chords, turn).map(move |position| CanvasVertex {
                position,
                uv: GlyphAtlas::SOLID,
                color,
            })
        });
        let bands = (0..(contours.len() as u32 - 1) * points).flat_map(|here| {
            let next = here - here % points + (here + 1) % points;
            [here, next, here + points, next, next + points, here + points]
        });
        let inside =
            (points + 2..2 * points).filter(|_| border.is_none()).flat_map(|at| [points, at - 1, at]);
        self.add(vertices, bands.chain(inside), None);
    }
}
