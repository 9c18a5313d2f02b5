//! What a Sky, a Material and Particles have besides their fields: previews, presets and shared files.

use glam::Vec2;
use imgui::{StyleVar, Ui};
use wirework_ecs::{ComponentId, Entity, Reflect, Type, Value, Vec3};
use wirework_project::{NewEntity, Scene, short_name};
use wirework_render_vk::Rect;
use wirework_sim::{MadeTexture, Material, ParticlePreset, Particles, Sky, SkyPreset};

use super::model::offer;
use super::title;
use crate::assets::{Subject, Thumbnails};
use crate::hierarchy::edit_and_select;
use crate::landmark::landmark;
use crate::prompt::Question;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{button, elided, labelled, tooltip};

/// The side of a material's preview, before scaling.
const PREVIEW: f32 = 104.0;
/// The fields of a Shape that a Material takes the place of.
pub(super) const SHAPE_LOOKS: [&str; 5] = ["color", "metallic", "roughness", "glow", "pattern"];

pub(super) struct Looks<'a> {
    pub ui: &'a Ui,
    pub scene: &'a Scene,
    pub thumbnails: &'a mut Thumbnails,
    pub requests: &'a mut Vec<Request>,
}

impl Looks<'_> {
    /// What comes before the fields of a component of some entities.
    pub(super) fn show_for(&mut self, component: ComponentId, entities: &[Entity]) {
        let (world, Some(&last)) = (self.scene.world(), entities.last()) else { return };
        match world.registry().info(component).name.as_str() {
            "Sky" if let Some(sky) = world.get::<Sky>(last) => {
                if let Some(preset) = self.skies(sky) {
                    self.requests.push(
                        self.scene.set_component("Change", &[last], |_| sky.with_preset(preset)).into(),
                    );
                }
            }
            "Material" => self.material(entities, last),
            "Particles"
                if let Some(particles) =
                    world.get::<Particles>(last).filter(|it| it.preset != ParticlePreset::Custom) =>
            {
                if button(
                    self.ui,
                    "inspector/Particles/customise",
                    &labelled(Icon::SlidersHorizontal, "Customise"),
                ) {
                    self.requests.push(
                        self.scene
                            .set_component("Customise", &[last], |_| particles.layers().remove(0))
                            .into(),
                    );
                }
                tooltip(self.ui, "Turns the chief part of this preset into settings that you can change", "");
            }
            _ => {}
        }
    }

    /// The level's sky, which need not have an entity yet.
    pub(super) fn show_for_level(&mut self) {
        let found = Sky::of(self.scene.world());
        if let Some(preset) = self.skies(found.map_or(&Sky::default(), |it| it.1)) {
            self.requests.push(self.scene.change_sky(|sky| sky.with_preset(preset)).into());
        }
        if button(
            self.ui,
            "inspector/sky/edit",
            &labelled(Icon::SlidersHorizontal, "Time of day, fog and effects"),
        ) {
            match found {
                Some((entity, _)) => {
                    self.requests.push(Request::Select(vec![self.scene.name(entity).to_owned()]))
                }
                None => edit_and_select(
                    self.scene.add(&NewEntity::Sky(Box::default()), Vec3::ZERO, None),
                    self.requests,
                ),
            }
        }
    }

    fn skies(&mut self, sky: &Sky) -> Option<SkyPreset> {
        self.gallery("sky", 4, |preset: SkyPreset| {
            Some((Subject::Sky(Sky::default().with_preset(preset).into()), sky.with_preset(preset) == *sky))
        })
    }

    fn material(&mut self, entities: &[Entity], last: Entity) {
        let (ui, scene, material) = (self.ui, self.scene, self.scene.material(last));
        let [left, top] = ui.cursor_screen_pos();
        ui.dummy([px(PREVIEW); 2]);
        let rect = Rect::new(left, top, px(PREVIEW), px(PREVIEW));
        self.thumbnails.show(
            ui,
            "inspector/material",
            Subject::Material(material.clone().into()),
            &scene.draft().names,
            rect,
        );
        ui.same_line();
        ui.group(|| {
            self.sources(entities);
            self.sharing(entities, last, &material);
        });
        let swatch = |texture: MadeTexture| {
            let subject = Subject::Material(Material::default().with_texture(texture).into());
            (texture != MadeTexture::Pictures).then_some((subject, texture == material.texture))
        };
        if let Some(texture) = self.gallery("texture", 7, swatch) {
            self.requests.push(
                scene
                    .set_component("Change the texture of", entities, |it| {
                        scene.material(it).with_texture(texture)
                    })
                    .into(),
            );
        }
    }

    fn sources(&mut self, entities: &[Entity]) {
        let (ui, names) = (self.ui, &self.scene.draft().names);
        const IMPORT: &str = "Import pictures…";
        let pictures =
            || names.looks().pictures().map(ToString::to_string).chain([IMPORT.to_owned()]).collect();
        let tip =
            "Choose one picture. The others of its set, such as its normal map, are found by their names";
        match offer(ui, "inspector/Material/textures", (Icon::Image, "Load textures…"), tip, pictures) {
            Some(chosen) if chosen == IMPORT => self.requests.push(Request::ChooseAssets),
            Some(picture) => self.requests.push(self.scene.cover(entities, &picture).into()),
            None => {}
        }
        let all = || {
            let rigs = names.models().names().filter_map(|name| Some((name, names.models().get(name)?)));
            rigs.flat_map(|(model, rig)| {
                let named = rig.model().materials.iter().enumerate();
                named.map(move |(index, it)| {
                    (
                        format!("{model}: {} {}", index + 1, it.name),
                        Request::TakeMaterial(model.to_string(), index),
                    )
                })
            })
        };
        let tip = "Takes a material from a model, and copies its pictures to `assets/textures`";
        if let Some(chosen) =
            offer(ui, "inspector/Material/from model", (Icon::Rabbit, "From a model…"), tip, || {
                all().map(|it| it.0).collect()
            })
        {
            self.requests.extend(all().find(|it| it.0 == chosen).map(|it| it.1));
        }
    }

    fn sharing(&mut self, entities: &[Entity], last: Entity, material: &Material) {
        let (ui, scene) = (self.ui, self.scene);
        if material.file.is_empty() {
            if button(ui, "inspector/Material/share", &labelled(Icon::Share2, "Share…")) {
                self.requests.push(Request::Ask(Question::Material(scene.name(last).to_owned())));
            }
            return tooltip(ui, "Keeps it in a file, which other entities can use", "");
        }
        let greyed = ui.begin_disabled(!scene.overrides_material(last));
        if button(ui, "inspector/Material/apply", &labelled(Icon::Upload, "Apply to all")) {
            self.requests.push(scene.apply_material(last).into());
        }
        greyed.end();
        tooltip(
            ui,
            &format!(
                "What you change here is this entity's alone. This gives it to all that use {}",
                short_name(&material.file)
            ),
            "",
        );
        if button(ui, "inspector/Material/unlink", &labelled(Icon::Unlink, "Make its own")) {
            let unlinked = |entity| Material { file: Default::default(), ..scene.material(entity) };
            self.requests.push(scene.set_component("Unlink the material of", entities, unlinked).into());
        }
        tooltip(ui, "It keeps its look, and no longer follows the file", "");
    }

    /// A picture for each choice of an enum that `shown` gives one for, with whether it is the one in use. Gives the one clicked.
    fn gallery<T: Reflect + Copy>(
        &mut self,
        name: &str,
        columns: usize,
        shown: impl Fn(T) -> Option<(Subject, bool)>,
    ) -> Option<T> {
        let (ui, gap, Type::Enum(choices)) = (self.ui, px(3.0), T::ty()) else { return None };
        let side =
            ((ui.content_region_avail()[0] + gap) / columns as f32 - gap).floor().clamp(1.0, px(PREVIEW));
        let (_close, has_words) = (ui.push_style_var(StyleVar::ItemSpacing([gap; 2])), side > px(56.0));
        let choices = choices.variants.iter().zip(0..).filter_map(|(word, index)| {
            let choice = T::from_value(&Value::Enum(index))?;
            Some((word, choice, shown(choice)?))
        });
        let mut clicked = None;
        for (place, (word, choice, (subject, is_chosen))) in choices.enumerate() {
            (place % columns > 0).then(|| ui.same_line());
            let (name, min) = (format!("inspector/{name}/{word}"), Vec2::from(ui.cursor_screen_pos()));
            if ui.invisible_button(&name, [side, side + if has_words { px(18.0) } else { 0.0 }]) {
                clicked = Some(choice);
            }
            landmark(ui, &name);
            if ui.is_item_visible() {
                self.thumbnails.show(
                    ui,
                    &name,
                    subject,
                    &self.scene.draft().names,
                    Rect { min, max: min + side },
                );
            }
            tooltip(ui, &title(word), "");
            let list = ui.get_window_draw_list();
            if let Some(color) =
                is_chosen.then_some(theme::ACCENT).or(ui.is_item_hovered().then_some(theme::TEXT))
            {
                list.add_rect((min + 1.0).to_array(), (min + side - 1.0).to_array(), color)
                    .thickness(px(2.0))
                    .build();
            }
            if has_words {
                let words = title(word.split('_').next().unwrap_or_default());
                let words = elided(ui, &words, side);
                let left = min.x + ((side - ui.calc_text_size(&words)[0]) / 2.0).round();
                list.add_text(
                    [left, min.y + side + px(1.0)],
                    if is_chosen { theme::TEXT } else { theme::DIM },
                    words,
                );
            }
        }
        clicked
    }
}
