//! Turns a world's models into posed pieces for the renderer.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use wirework_assets::model::{self, Pose};
use wirework_ecs::{Entity, Transform, World};
use wirework_render_vk::{self as render, Lamp, Look, ModelId, Renderer, Scene, SurfaceId};
use wirework_sim::{
    Animator, Character, Held, Hidden, Limp, Material, ModelPart, PartSurface, Poser, Shown, Simulation,
    Vehicle, Viewpoint,
};

use super::fading::Fading;
use super::surfaces::Surfaces;
use super::things::{Aspect, detail_of, key};
use super::{Moment, linear};

/// What is held is drawn shrunk towards the eye, so that it looks the same but lies within this many metres, which is nearer than a
/// wall can come.
const HELD_WITHIN: f32 = 0.25;

/// Where the poses of models come from.
#[derive(Clone, Copy)]
pub(crate) enum Posing<'a> {
    /// A game, a share of the way through its last tick, as it is seen from a viewpoint.
    Played(&'a Simulation, f32, Option<Viewpoint>),
    Still(Option<Preview<'a>>),
}

/// A moment of a clip, for an entity in a world that is not being played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preview<'a> {
    /// What has the Model.
    pub entity: Entity,
    /// The clip's name.
    pub clip: &'a str,
    /// In seconds from its start.
    pub time: f32,
}

#[derive(Default)]
pub(crate) struct Figures {
    /// By address, which cannot be used again while it is pointed to from here.
    stored: BTreeMap<usize, (Weak<model::Model>, ModelId)>,
    poser: Poser,
}

impl Figures {
    /// What the renderer knows a model as. It is given it if it has not been.
    pub(super) fn store(
        &mut self,
        renderer: &mut Renderer,
        model: &Arc<model::Model>,
    ) -> render::Result<ModelId> {
        Ok(match self.stored.entry(Arc::as_ptr(model).addr()) {
            Entry::Occupied(entry) => entry.get().1,
            Entry::Vacant(entry) => entry.insert((Arc::downgrade(model), renderer.add_model(model)?)).1,
        })
    }

    /// Puts a model that is at a place in a scene, adds its lamps, and adds what keeps its surfaces on the device. It says whether
    /// the model may look otherwise in the next frame, though nothing is written to its entity.
    pub(super) fn set(
        &mut self,
        renderer: &mut Renderer,
        moment: &Moment<'_>,
        (shown, own): (Shown<'_>, Transform),
        (surfaces, fading): (&mut Surfaces, &mut Fading),
        (scene, lamps, held): (&mut Scene, &mut Vec<Lamp>, &mut Vec<Rc<SurfaceId>>),
    ) -> render::Result<bool> {
        let (&Moment { world, place, posing, .. }, entity, model) = (moment, shown.entity, shown.rig.model());
        let id = self.store(renderer, model)?;
        let mut material_of = |entity: Entity| {
            let found = world
                .get::<Material>(entity)
                .map(|it| surfaces.of(renderer, moment.names.looks(), it))
                .transpose()?;
            render::Result::Ok(found.map(|(material, surface)| {
                held.push(surface);
                material
            }))
        };
        let (frame, detail) = (shown.frame_at(own), detail_of(world, entity));
        let mut whole = Look {
            tint: linear(shown.model.color),
            material: material_of(entity)?,
            detail,
            ..Look::at(frame)
        };
        match moment.holder(entity) {
            Some((eye, held)) => {
                let (position, rotation) =
                    (eye.position + eye.rotation * held.seen_from(&eye), eye.rotation * held.rotation);
                whole.place = shown.frame_at(Transform { position, rotation, ..own });
                let [low, high] = shown.bounds().map(|corner| (corner * own.scale).abs());
                let reach = (held.seen_from(&eye).length() + low.max(high).length()).max(1.0);
                (whole.detail.casts_shadow, whole.nearness) = (false, HELD_WITHIN / reach);
            }
            None => whole.opacity = fading.opacity_of_model(world, &shown, own),
        }
        let mut parts = Vec::new();
        for (entity, part) in shown.parts(world) {
            let material = material_of(entity)?;
            let look = place(entity).filter(|_| !Hidden::covers(world, entity)).map(|at| {
                // A part is where its entity is from the model's.
                let look = with_surface(
                    Look { place: whole.place * frame.inverse() * shown.frame_at(at), ..whole },
                    part,
                );
                Look { material: material.or(look.material), ..look }
            });
            parts.push((&part.part, look));
        }
        let pose = pose(&mut self.poser, world, &shown, place, posing);
        scene.set_model(renderer, key(entity, Aspect::Model), (id, model, pose), |node, primitive| {
            parts
                .iter()
                .rfind(|part| shown.rig.is_in_part(part.0, (node, primitive)))
                .map_or(Some(whole), |part| part.1)
        })?;
        scene.set_splats(renderer, key(entity, Aspect::Model), id, whole)?;
        lamps.extend(Lamp::of_model(model, pose, whole.place));
        let is_moved = |it: Entity| {
            world.get::<Character>(it).is_some()
                || world.get::<Vehicle>(it).is_some()
                || world.get::<Limp>(it).is_some()
        };
        Ok(whole.opacity < 1.0
            || !(parts.is_empty() && model.lights.is_empty() && shown.rig.clips().is_empty())
            || world.get::<Animator>(entity).is_some()
            || world.get::<Held>(entity).is_some()
            || std::iter::successors(Some(entity), |&it| world.parent(it)).any(is_moved))
    }

    /// One that is hidden or gone stays on the device for as long as its game has it, as it may come back.
    pub(super) fn sweep(&mut self, renderer: &mut Renderer) -> render::Result<()> {
        let mut forgotten = self.stored.extract_if(.., |_, (model, _)| model.strong_count() == 0);
        forgotten.try_for_each(|(_, (_, id))| renderer.remove_model(id))
    }
}

fn pose<'a>(
    poser: &'a mut Poser,
    world: &World,
    shown: &'a Shown<'_>,
    place: &dyn Fn(Entity) -> Option<Transform>,
    posing: Posing<'_>,
) -> &'a Pose {
    match posing {
        Posing::Played(simulation, share, _) => simulation.pose(shown, share, place, poser),
        Posing::Still(Some(preview))
            if preview.entity == shown.entity
                && let Some(clip) = shown.rig.clip(preview.clip) =>
        {
            poser.of_clip(&shown.rig, clip, preview.time)
        }
        Posing::Still(_) => poser.still(world, shown),
    }
}

fn with_surface(
    look: Look,
    &ModelPart { surface, color, metallic, roughness, glow, .. }: &ModelPart,
) -> Look {
    let color = linear(color);
    match surface {
        PartSurface::Tinted => {
            Look { tint: render::Color { rgb: look.tint.rgb * color.rgb, ..look.tint }, ..look }
        }
        PartSurface::Plain => Look {
            material: Some(render::Material { color, metallic, roughness, glow, ..Default::default() }),
            ..look
        },
    }
}
