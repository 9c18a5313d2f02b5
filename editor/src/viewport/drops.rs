//! Files that are dragged on to the scene.

use glam::{Vec2, Vec3};
use imgui::{ItemHoveredFlags, Ui};
use wirework_ecs::Entity;
use wirework_project::{FileKind, Holder, NewEntity, Place, name_in_fields, short_name};

use super::chrome;
use super::sight::Sight;
use crate::dragged::{self, Dragged};
use crate::hierarchy::edit_and_select;
use crate::request::Request;
use crate::theme::{self, px};

/// A panorama or a sound that is dropped further off than this many metres is meant for the sky.
const FAR: f32 = 100.0;

/// What dropping a file would do.
pub(super) enum Landing {
    /// Stand a copy of a prefab, or a model, on this point.
    Copy(String, Vec3),
    /// Attach a graph to this entity, or else to the level.
    Graph(String, Option<Entity>),
    Level(String),
    /// Put a material or a picture on this entity.
    Cover(String, Entity),
    /// Make a picture the sky.
    Sky(String),
    /// Give a sound to this entity.
    Sound(String, Entity),
    /// Stand a speaker on this point.
    Speaker(String, Vec3),
    /// Make a sound the level's music or ambience.
    Background(String),
    Font(String),
}

impl Landing {
    /// What is being dragged over the last widget, which must be the picture. `grid` is a step to snap to.
    pub(super) fn find(ui: &Ui, sight: Sight<'_>, icons: &[(Entity, Vec2)], grid: f32) -> Option<Landing> {
        let is_over = ui.is_item_hovered_with_flags(ItemHoveredFlags::ALLOW_WHEN_BLOCKED_BY_ACTIVE_ITEM);
        let Dragged::File(file) = dragged::dragged().filter(|_| is_over)? else { return None };
        let (pixel, scene) = (Vec2::from(ui.io().mouse_pos), sight.scene);
        match FileKind::of(&file) {
            FileKind::Prefab | FileKind::Model => {
                let point = sight.point_at(pixel);
                Some(Landing::Copy(file, ((point / grid).round() * grid).with_y(point.y)))
            }
            FileKind::Graph => {
                let root = || scene.roots().first().copied().filter(|_| scene.is_prefab());
                Some(Landing::Graph(
                    file,
                    sight.entity_at(icons, pixel).map(|it| sight.meant(it, false)).or_else(root),
                ))
            }
            FileKind::Level => Some(Landing::Level(file)),
            FileKind::Material => Some(Landing::Cover(file, sight.entity_at(&[], pixel)?)),
            FileKind::Picture => {
                // A floor that is lost in the haze looks like sky, and nobody means an HDR panorama for a floor.
                let panorama = scene.draft().names.looks().picture(&file).filter(|it| it.layout().is_some());
                let is_sky = panorama.is_some_and(|it| {
                    it.is_light || sight.point_at(pixel).distance(sight.lens.camera.position) > FAR
                });
                match sight.entity_at(&[], pixel).filter(|_| !is_sky) {
                    Some(entity) => Some(Landing::Cover(file, entity)),
                    None => (!scene.is_prefab()).then_some(Landing::Sky(file)),
                }
            }
            kind if kind.is_sound() => {
                let point =
                    sight.surface_at(pixel).filter(|it| it.distance(sight.lens.camera.position) <= FAR);
                Some(match (sight.entity_at(icons, pixel).filter(|&it| sight.stands_out(it)), point) {
                    (Some(entity), _) => Landing::Sound(file, sight.meant(entity, false)),
                    (None, None) if !scene.is_prefab() => Landing::Background(file),
                    (None, point) => Landing::Speaker(file, point.unwrap_or_else(|| sight.point_at(pixel))),
                })
            }
            FileKind::Font => Some(Landing::Font(file)).filter(|_| !scene.is_prefab()),
            _ => None,
        }
    }

    pub(super) fn entity(&self) -> Option<Entity> {
        match *self {
            Landing::Graph(_, entity) => entity,
            Landing::Cover(_, entity) | Landing::Sound(_, entity) => Some(entity),
            _ => None,
        }
    }

    /// Does it, if the button has been released over the last widget.
    pub(super) fn take_drop(&self, ui: &Ui, sight: Sight<'_>, requests: &mut Vec<Request>) {
        if dragged::drop_target(ui, |_| true).is_none() {
            return;
        }
        let scene = sight.scene;
        match self {
            Landing::Copy(file, point) if FileKind::of(file) == FileKind::Model => {
                requests.push(Request::PlaceModel(file.clone(), Some(*point)))
            }
            Landing::Copy(file, point) => {
                edit_and_select(scene.add(&NewEntity::Prefab(file.clone()), *point, None), requests);
            }
            Landing::Graph(file, Some(entity)) => {
                edit_and_select(Holder::Entities(scene, &[*entity]).attach(file), requests);
            }
            Landing::Graph(file, None) => requests.push(Holder::Level(scene).attach(file).into()),
            Landing::Cover(file, entity) => edit_and_select(scene.cover(&[*entity], file), requests),
            Landing::Sky(file) => {
                edit_and_select(
                    scene.change_sky(|sky| sky.with_picture(file, scene.draft().names.looks())),
                    requests,
                );
            }
            Landing::Sound(file, entity) => edit_and_select(scene.give_sound(&[*entity], file), requests),
            Landing::Speaker(file, point) => {
                let speaker = NewEntity::Speaker(name_in_fields(file).to_owned());
                edit_and_select(scene.add(&speaker, (*point * 100.0).round() / 100.0, None), requests);
            }
            Landing::Background(file) => edit_and_select(scene.set_background(file), requests),
            Landing::Font(file) => edit_and_select(scene.set_font(file), requests),
            Landing::Level(file) => requests.push(Request::Reveal(Place::File(file.clone()))),
        }
    }

    pub(super) fn paint(&self, ui: &Ui, sight: Sight<'_>) {
        if let Landing::Copy(_, point) | Landing::Speaker(_, point) = self {
            let ring =
                (0..=32).map(|step| Vec2::from_angle(step as f32 * std::f32::consts::TAU / 32.0) / 2.0);
            let ring = ring.filter_map(|out| sight.lens.project(*point + Vec3::new(out.x, 0.0, out.y)));
            let points = ring.map(|pixel| pixel.to_array()).collect();
            ui.get_window_draw_list().add_polyline(points, theme::SELECTION).thickness(px(2.5)).build();
        }
        let words = match self {
            Landing::Copy(file, _) => format!("to place a copy of {} here", short_name(file)),
            Landing::Speaker(file, _) => format!("to play {} from here", short_name(file)),
            Landing::Sound(file, entity) => {
                format!("to play {} from {}", short_name(file), sight.scene.name(*entity))
            }
            Landing::Background(file) => {
                let role = if sight.scene.is_ambience(file) { "ambience" } else { "music" };
                format!("to make {} the level's {role}", short_name(file))
            }
            Landing::Font(file) => format!("to set the level's screens and labels in {}", short_name(file)),
            Landing::Graph(file, entity) => {
                let holder = entity.map_or("the level", |entity| sight.scene.name(entity));
                format!("to attach {} to {holder}", short_name(file))
            }
            Landing::Cover(file, entity) => {
                format!("to put {} on {}", short_name(file), sight.scene.name(*entity))
            }
            Landing::Sky(file) => format!("to make {} the sky", short_name(file)),
            Landing::Level(file) => format!("to open {}", short_name(file)),
        };
        chrome::hints(ui, sight.lens.area, &[("Let go", &words)]);
    }
}
