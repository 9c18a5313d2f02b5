//! Paths and polygons, and the cheapest rectangle.

use glam::Vec2;
use wirework_assets::{Color, GlyphAtlas};

use super::{Canvas, CanvasVertex};
use crate::Rect;

impl Canvas {
    /// Fills a rectangle with hard edges, in two triangles.
    pub fn block(&mut self, rect: Rect, color: Color) {
        self.quad(rect, Rect { min: GlyphAtlas::SOLID, max: GlyphAtlas::SOLID }, None, color.to_srgb8());
    }

    /// Draws a smooth-edged line through points, which should turn gently from one to the next.
    pub fn path(&mut self, points: &[Vec2], width: f32, color: Color) {
        let solid = color.with_alpha(color.alpha * width.min(1.0)).to_srgb8();
        let clear = [solid[0], solid[1], solid[2], 0];
        let core = (width - 1.0).max(0.0) / 2.0;
        let section = [(-core - 1.0, clear), (-core, solid), (core, solid), (core + 1.0, clear)];
        let last = points.len().saturating_sub(1);
        let vertices = points.iter().enumerate().flat_map(|(index, &point)| {
            let across =
                (points[last.min(index + 1)] - points[index.saturating_sub(1)]).normalize_or_zero().perp();
            section.map(|(offset, color)| plain(point + across * offset, color))
        });
        // A line of a pixel or less is all edge.
        let bands: &[u32] = if core > 0.0 { &[0, 1, 2] } else { &[0, 2] };
        let indices = (0..last as u32)
            .flat_map(|step| bands.iter().map(move |band| 4 * step + band))
            .flat_map(|here| [here, here + 1, here + 4, here + 1, here + 5, here + 4]);
        self.add(vertices, indices, None);
    }

    /// Fills a smooth-edged convex polygon, whose corners go clockwise on the screen.
    pub fn polygon(&mut self, corners: &[Vec2], color: Color) {
        let (solid, count) = (color.to_srgb8(), corners.len());
        let outwards =
            |edge: usize| (corners[edge % count] - corners[(edge + 1) % count]).normalize_or_zero().perp();
        let vertices = corners.iter().enumerate().flat_map(|(index, &corner)| {
            let (before, after) = (outwards(index + count - 1), outwards(index));
            let mitre = (before + after) / (1.0 + before.dot(after)).max(0.25) / 2.0;
            [plain(corner - mitre, solid), plain(corner + mitre, [solid[0], solid[1], solid[2], 0])]
        });
        let count = count as u32;
        let inside = (2..count).flat_map(|corner| [0, 2 * corner - 2, 2 * corner]);
        let rim = (0..count).map(|corner| (2 * corner, 2 * ((corner + 1) % count)));
        self.add(vertices, inside.chain(rim.flat_map(|(a, b)| [a, a + 1, b, b, a + 1, b + 1])), None);
    }
}

fn plain(position: Vec2, color: [u8; 4]) -> CanvasVertex {
    CanvasVertex { position, uv: GlyphAtlas::SOLID, color }
}
