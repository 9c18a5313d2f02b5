//! Paints what a session, or an editor's preview, has laid out over the world.

use std::collections::BTreeMap;
use std::sync::Weak;

use wirework_assets::model::Model;
use wirework_assets::{Image, Typesetter};
use wirework_ecs::{Entity, Vec2};
use wirework_render_vk::{self as render, Canvas, Color, Rect, Renderer, TextStyle, TextureId};
use wirework_sim::{Area, Looks, Mark, Overlay};

pub(crate) fn rect(Area { min, max }: Area) -> Rect {
    Rect { min, max }
}

/// A rectangle of the renderer's as a session has it.
pub fn area(Rect { min, max }: Rect) -> Area {
    Area { min, max }
}

/// A picture on the device, with its size and the import that it came from.
struct Stored(TextureId, Vec2, Weak<Model>);

/// What paints labels, screens and menus. It adds textures to a renderer as they are needed, so use it with only one.
#[derive(Default)]
pub struct Hud {
    typesetter: Typesetter,
    overlay: Overlay,
    pictures: BTreeMap<String, Stored>,
}

impl Hud {
    /// Has `lay_out` say what is to be painted, and makes its pictures ready.
    pub fn prepare(
        &mut self,
        renderer: &mut Renderer,
        looks: &Looks,
        lay_out: impl FnOnce(&mut Typesetter) -> Overlay,
    ) -> render::Result<()> {
        self.overlay = lay_out(&mut self.typesetter);
        for mark in &self.overlay.marks {
            let Mark::Picture { name, .. } = mark else { continue };
            let Some(picture) = looks.picture(name).filter(|it| !it.is_light) else { continue };
            if self.pictures.get(name).is_none_or(|it| !it.2.ptr_eq(&picture.owner()))
                && let Ok(image) = Image::new(picture.size, picture.pixels.clone())
            {
                let stored = Stored(
                    renderer.add_texture(&image)?,
                    Vec2::from(picture.size.map(|side| side as f32)),
                    picture.owner(),
                );
                self.pictures
                    .insert(name.clone(), stored)
                    .map(|old| renderer.remove_texture(old.0))
                    .transpose()?;
            }
        }
        Ok(())
    }

    /// Where each label, screen and widget was put, from the back to the front.
    pub fn entities(&self) -> &[(Entity, Area)] {
        &self.overlay.entities
    }

    /// Adds that to a canvas.
    pub fn paint(&self, canvas: &mut Canvas) {
        canvas.use_font(self.overlay.font.as_ref());
        for mark in &self.overlay.marks {
            match *mark {
                Mark::Plate { area, radius, outline: None, color } => canvas.rect(rect(area), radius, color),
                Mark::Plate { area, radius, outline: Some(width), color } => {
                    canvas.rect_outline(rect(area), radius, width, color)
                }
                Mark::Line { ends: [from, to], width, color } => canvas.line(from, to, width, color),
                Mark::Polygon(ref corners, color) => canvas.polygon(corners, color),
                Mark::Text { ref text, at, layout, color, has_shadow } => {
                    let shadow = has_shadow.then(|| Color::hex(0x10161f).with_alpha(0.7 * color.alpha));
                    canvas.text(
                        text,
                        at,
                        &TextStyle {
                            size: layout.size,
                            color,
                            align: layout.align,
                            wrap: layout.wrap,
                            shadow,
                        },
                    );
                }
                Mark::Picture { ref name, area, tint } => {
                    if let Some(&Stored(texture, size, _)) = self.pictures.get(name) {
                        canvas.image(
                            rect(Area::around(area.middle(), size * (area.size() / size).min_element())),
                            texture,
                            tint,
                        );
                    }
                }
                Mark::Clip(area) => canvas.set_clip(Some(rect(area))),
            }
        }
        canvas.use_font(None);
    }
}
