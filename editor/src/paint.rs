//! From imgui's draw lists to a canvas, with places in their order at which panels paint for themselves.
//!
//! A frame is shown first and painted afterwards, and when input is waiting it is not painted at all. So a panel
//! works out what to paint in its `show`, calls [`mark`], and paints when `Workspace::paint` calls it.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::time::Duration;

use glam::Vec2;
use imgui::{DrawCmd, DrawData, Ui};
use wirework_render_vk::{Canvas, CanvasVertex, Rect, Result, TextureId};

/// Who paints at a mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    /// What lies over the scene: gizmos, outlines and the HUD.
    Viewport,
    /// A graph's tab, by a number that `Graphs` chooses.
    Graph(usize),
    /// The picture of a template.
    Template(usize),
    /// A small one, by a number that `Thumbnails` chooses.
    Thumbnail(usize),
    /// A line of text that imgui cannot show, by its place among those of the frame.
    Shaped(usize),
}

/// A mark is an image whose texture's number says whose it is. The font's number is 0.
impl Layer {
    const KINDS: usize = 6;

    fn texture(self) -> imgui::TextureId {
        imgui::TextureId::new(match self {
            Layer::Viewport => 1,
            Layer::Graph(number) => 2 + number * Layer::KINDS,
            Layer::Template(number) => 3 + number * Layer::KINDS,
            Layer::Thumbnail(number) => 4 + number * Layer::KINDS,
            Layer::Shaped(number) => 5 + number * Layer::KINDS,
        })
    }

    fn of(texture: imgui::TextureId) -> Option<Layer> {
        let number = texture.id() / Layer::KINDS;
        [
            None,
            Some(Layer::Viewport),
            Some(Layer::Graph(number)),
            Some(Layer::Template(number)),
            Some(Layer::Thumbnail(number)),
            Some(Layer::Shaped(number)),
        ][texture.id() % Layer::KINDS]
    }
}

thread_local! {
    static AGAIN: Cell<Option<Duration>> = const { Cell::new(None) };
}

/// Has `layer` painted over what this window has drawn so far, and under what it draws next, clipped to `rect`.
pub(crate) fn mark(ui: &Ui, layer: Layer, rect: Rect) {
    let (list, min, max) = (ui.get_window_draw_list(), rect.min.to_array(), rect.max.to_array());
    list.with_clip_rect_intersect(min, max, || list.add_image(layer.texture(), min, max).build());
}

/// Asks for another frame after this one. The editor draws only after input, so whatever moves calls this.
pub(crate) fn again() {
    again_in(0.0);
}

/// Asks for another frame no later than this. Ask again in each frame until then.
pub(crate) fn again_in(seconds: f32) {
    let wait = Duration::from_secs_f32(seconds.max(0.0));
    AGAIN.set(Some(AGAIN.get().map_or(wait, |asked| asked.min(wait))));
}

/// The shortest wait that has been asked for since this was last called.
pub(crate) fn take_again() -> Option<Duration> {
    AGAIN.take()
}

/// Room that is used again each frame.
#[derive(Default)]
pub(crate) struct Converter {
    vertices: Vec<CanvasVertex>,
    indices: Vec<u32>,
}

impl Converter {
    /// Adds a frame to the canvas. At each mark, `painter` is given it with the mark's clip set.
    pub(crate) fn convert(
        &mut self,
        frame: &DrawData,
        font: TextureId,
        canvas: &mut Canvas,
        mut painter: impl FnMut(Layer, &mut Canvas),
    ) -> Result<()> {
        // With no lists, imgui's array of them is a null pointer, which must not be made a slice.
        if frame.draw_lists_count() == 0 {
            return Ok(());
        }
        for list in frame.draw_lists() {
            for command in list.commands() {
                let DrawCmd::Elements { count: count @ 1.., cmd_params: command } = command else { continue };
                let [left, top, right, bottom] = command.clip_rect;
                let clip = Rect { min: Vec2::new(left, top), max: Vec2::new(right, bottom) };
                canvas.set_clip(Some(clip));
                if let Some(layer) = Layer::of(command.texture_id) {
                    painter(layer, canvas);
                    continue;
                }
                let used = self.widen(&list.idx_buffer()[command.idx_offset..][..count]);
                self.vertices.clear();
                self.vertices.extend(list.vtx_buffer()[command.vtx_offset..][used].iter().map(|vertex| {
                    CanvasVertex { position: vertex.pos.into(), uv: vertex.uv.into(), color: vertex.col }
                }));
                canvas.triangles(&self.vertices, &self.indices, font)?;
            }
        }
        Ok(())
    }

    /// Takes a command's indices, counted from the first vertex that it uses, and returns the stretch that it uses: only
    /// that much of the list's vertices is copied.
    fn widen(&mut self, indices: &[u16]) -> RangeInclusive<usize> {
        let (mut previous, mut laps) = (0, 0);
        self.indices.clear();
        self.indices.extend(indices.iter().map(|&index| {
            // imgui lets the indices of one very long text wrap round.
            laps += u32::from((std::mem::replace(&mut previous, index), index) == (u16::MAX, 0));
            laps << u16::BITS | u32::from(index)
        }));
        let (first, last) =
            self.indices.iter().fold((u32::MAX, 0), |(first, last), &at| (at.min(first), at.max(last)));
        self.indices.iter_mut().for_each(|index| *index -= first);
        first as usize..=last as usize
    }
}
