//! A scene as the viewport sees it in one step: what is where, what is selected, and what a pixel points at.

use glam::{Quat, Vec2, Vec3};
use wirework_ecs::Entity;
use wirework_project::Scene;
use wirework_render_vk::Rect;
use wirework_sim::{Lands, Plot};

use super::gizmo::{Gizmo, Mode};
use super::lens::{Lens, Ray, contains};
use super::things::{Hit, Look, Things};
use crate::theme::px;

/// The radius of an icon, in pixels before scaling.
pub(super) const ICON: f32 = 13.0;
/// How far apart the places that are tried for something new are, in metres.
const ELBOW_ROOM: f32 = 1.5;
/// Without a surface there, the ground counts as under the pointer up to this many times the pivot's distance.
const GROUND_REACH: f32 = 8.0;

/// What is worked out from a scene and its selection, and kept until one of them changes.
#[derive(Default)]
pub(super) struct Survey {
    pub things: Things,
    /// The terrains, which are met by their own rays.
    plots: Vec<Plot>,
    /// Counts the changes of `things`.
    pub changes: u64,
    pub selected: Vec<Entity>,
    /// Those of them that have a place, and no selected ancestor to carry them.
    pub movable: Vec<Entity>,
    /// They and all below them, in order.
    pub family: Vec<Entity>,
    /// Where the labels, screens and widgets are that lie over the scene, from the back to the front.
    pub flat: Vec<(Entity, Rect)>,
    /// Whether those are all that is being worked on, so that icons and the compass would be in the way.
    pub is_covered: bool,
    /// The middle of the movable ones.
    pivot: Vec3,
    /// Counts the changes of anything here.
    pub version: u64,
    scene: Option<(String, u64)>,
    names: Vec<String>,
}

impl Survey {
    /// Whether this is of the same file and text, so that its entities are the scene's.
    pub(super) fn is_of(&self, scene: &Scene) -> bool {
        self.scene
            .as_ref()
            .is_some_and(|(file, revision)| file == scene.file() && *revision == scene.revision())
    }

    pub(super) fn update(&mut self, scene: &Scene, selection: &[String]) {
        let is_new = !self.is_of(scene);
        if is_new {
            (self.things, self.scene) = (
                Things::of(scene.world(), scene.models()),
                Some((scene.file().to_owned(), scene.revision())),
            );
        }
        let changed = is_new || self.things.catch_up(scene.world(), scene.models());
        if changed {
            self.plots = Lands::of(scene.world(), &scene.draft().names).plots();
        }
        let reselected = is_new || self.names != selection;
        if reselected {
            (self.names, self.selected) = (selection.to_vec(), scene.find_all(selection));
            self.movable = scene.topmost(&self.selected);
            self.movable
                .retain(|&entity| self.things.get(entity).is_some_and(|thing| thing.look != Look::Nowhere));
            self.family = scene.with_descendants(&self.selected);
        }
        if changed || reselected {
            let places = self.movable.iter().filter_map(|&entity| self.things.get(entity));
            self.pivot =
                places.map(|thing| thing.place.position).sum::<Vec3>() / self.movable.len().max(1) as f32;
            self.changes += u64::from(changed);
            self.version += 1;
        }
    }

    /// The terrain that is all that is selected, if one is.
    pub(super) fn selected_plot(&self) -> Option<&Plot> {
        self.plots.iter().find(|it| self.selected == [it.entity])
    }

    /// With `local`, and always to scale, its axes are those of the entity that was selected last.
    pub(super) fn gizmo(&self, mode: Mode, local: bool) -> Option<Gizmo> {
        let last = self.things.get(*self.movable.last()?)?;
        let axes = if local || mode == Mode::Scale { last.place.rotation } else { Quat::IDENTITY };
        Some(Gizmo { mode, origin: self.pivot, axes })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub scene: &'a Scene,
    pub survey: &'a Survey,
    pub lens: Lens,
    /// From the eye to the camera's pivot, in metres.
    pub distance: f32,
}

impl Sight<'_> {
    /// The entity whose icon, card or surface is at a pixel. `icons` are those in view, from far to near.
    pub(super) fn entity_at(&self, icons: &[(Entity, Vec2)], pixel: Vec2) -> Option<Entity> {
        let icon = icons.iter().rfind(|(_, at)| at.distance(pixel) <= px(ICON)).map(|&(entity, _)| entity);
        let card =
            || self.survey.flat.iter().rfind(|(_, rect)| contains(*rect, pixel)).map(|&(entity, _)| entity);
        icon.or_else(card).or_else(|| Some(self.cast(self.lens.ray(pixel))?.entity))
    }

    /// The first drawn surface along a ray.
    fn cast(&self, ray: Ray) -> Option<Hit> {
        let land =
            |it: &Plot| Some(Hit { entity: it.entity, distance: it.cast_ray(ray.origin, ray.direction)? });
        let thing = self.survey.things.cast(self.scene.world(), self.scene.models(), ray);
        self.survey
            .plots
            .iter()
            .filter_map(land)
            .chain(thing)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Whether an entity is small enough on the screen to be worth pointing out. The ground is under every pixel.
    pub(super) fn stands_out(&self, entity: Entity) -> bool {
        self.survey.things.get(entity).is_some_and(|thing| {
            thing.look != Look::Solid
                || thing.radius < 1.5 * thing.place.position.distance(self.lens.camera.position)
        })
    }

    /// The copy that an entity came with, or else itself.
    pub(super) fn whole(&self, entity: Entity) -> Entity {
        self.scene.copy_of(entity).map_or(entity, |(root, _)| root)
    }

    /// What a click on an entity means. A copy is taken whole, until it or a part of it is selected; and when
    /// `adding` to the selection, until a part is.
    pub(super) fn meant(&self, entity: Entity, adding: bool) -> Entity {
        let copy = self.whole(entity);
        let opens = |&selected: &Entity| self.whole(selected) == copy && !(adding && selected == copy);
        if copy != entity && self.survey.selected.iter().any(opens) { entity } else { copy }
    }

    /// The point of a surface that is at a pixel.
    pub(super) fn surface_at(&self, pixel: Vec2) -> Option<Vec3> {
        let ray = self.lens.ray(pixel);
        self.cast(ray).map(|hit| ray.at(hit.distance))
    }

    /// The same; or else the ground there; or else, in the sky, a point as far away as the pivot.
    pub(super) fn point_at(&self, pixel: Vec2) -> Vec3 {
        let ray = self.lens.ray(pixel);
        let is_near = |point: &Vec3| point.distance(ray.origin) < GROUND_REACH * self.distance;
        let ground = || ray.on_plane(Vec3::ZERO, Vec3::Y).map(|point| point.with_y(0.0));
        self.surface_at(pixel).or_else(ground).filter(is_near).unwrap_or(ray.at(self.distance))
    }

    /// A place to stand something new: on the ground in the middle of the view, or the nearest that is free.
    pub(super) fn free_ground(&self) -> Vec3 {
        let (things, lens) = (&self.survey.things, self.lens);
        let middle = self.point_at(lens.area.min.midpoint(lens.area.max));
        let right = lens.camera.rotation * Vec3::X * ELBOW_ROOM;
        let rows = [0.0, 1.0, -1.0, 2.0].into_iter().map(|row| middle + right.cross(Vec3::Y) * row);
        let places = rows.flat_map(|row| [0.0, 1.0, -1.0, 2.0, -2.0].map(|column| row + right * column));
        let mut landings = places.map(|place| {
            let origin = ((place * 2.0).round() / 2.0).with_y(place.y + 1.0);
            let hit = self.cast(Ray { origin, direction: Vec3::NEG_Y });
            (origin.with_y(hit.map_or(0.0, |hit| origin.y - hit.distance)), hit.map(|hit| hit.entity))
        });
        let is_free = |&(point, floor): &(Vec3, Option<Entity>)| {
            things.iter().filter(|thing| matches!(thing.look, Look::Solid | Look::Unseen)).all(|thing| {
                // Of models, only a level's fixed pieces are floors.
                let is_small =
                    thing.radius < ELBOW_ROOM || thing.bounds.is_some() && thing.trigger != Some(false);
                let is_near = thing.place.position.distance(point + Vec3::Y * 0.5) < thing.radius + 0.5;
                if Some(thing.entity) == floor {
                    !is_small
                } else {
                    !(is_near && thing.radius < 4.0 * ELBOW_ROOM)
                }
            })
        };
        landings.find(is_free).map_or(middle, |(point, _)| point)
    }
}
