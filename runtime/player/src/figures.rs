//! Turns a world's models into posed pieces for the renderer.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Arc, Weak};

use wirework_assets::model::{self, Pose};
use wirework_ecs::{Entity, Transform, World};
use wirework_render_vk::{self as render, Look, Material, ModelId, Renderer};
use wirework_sim::{
    Held, Hidden, Model, ModelPart, Models, PartSurface, Poser, Shown, Simulation, Viewpoint,
};

use crate::fading::Fading;
use crate::scenery::linear;

/// What is held in first person hides, and is hidden, as if it were this share as far away: nearer than a wall can come.
const HELD_NEARNESS: f32 = 0.3;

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
    pub gathered: render::Models,
    /// By address, which cannot be used again while it is pointed to from here.
    stored: BTreeMap<usize, (Weak<model::Model>, ModelId)>,
    poser: Poser,
}

impl Figures {
    pub(crate) fn gather(
        &mut self,
        renderer: &mut Renderer,
        (world, models): (&World, &Models),
        place: &dyn Fn(Entity) -> Option<Transform>,
        posing: Posing<'_>,
        fading: &mut Fading,
    ) -> render::Result<()> {
        self.gathered.clear();
        for (entity, _) in world
            .query::<(Entity, &Model)>()
            .filter(|(it, model)| model.visible && !Hidden::covers(world, *it))
        {
            let (Some(shown), Some(own)) = (Shown::of(world, models, entity), place(entity)) else {
                continue;
            };
            let (model, is_inside) = (shown.rig.model(), fading.is_inside(world, entity));
            let id = match self.stored.entry(Arc::as_ptr(model).addr()) {
                Entry::Occupied(entry) => entry.get().1,
                Entry::Vacant(entry) => entry.insert((Arc::downgrade(model), renderer.add_model(model)?)).1,
            };
            let whole = match (posing, world.get::<Held>(entity)) {
                (Posing::Played(.., Some(eye)), Some(held))
                    if is_inside || world.parent(entity).is_none() =>
                {
                    let (position, rotation) =
                        (eye.position + eye.rotation * held.position, eye.rotation * held.rotation);
                    Look {
                        casts_shadow: false,
                        nearness: HELD_NEARNESS,
                        ..Look::at(shown.frame_at(Transform { position, rotation, ..own }))
                    }
                }
                _ => Look {
                    opacity: fading.opacity_of_model(world, &shown, own),
                    ..Look::at(shown.frame_at(own))
                },
            };
            let whole = Look { tint: linear(shown.model.color), ..whole };
            // A part is where its entity is from the model's.
            let from_own = whole.place * shown.frame_at(own).inverse();
            let look = |(entity, part): (Entity, &ModelPart)| {
                let place =
                    from_own * shown.frame_at(place(entity).filter(|_| !Hidden::covers(world, entity))?);
                Some(with_surface(Look { place, ..whole }, part))
            };
            let parts: Vec<_> = shown.parts(world).into_iter().map(|it| (&it.1.part, look(it))).collect();
            let pose = pose(&mut self.poser, world, &shown, place, posing);
            self.gathered.add(id, model, pose, |node, primitive| {
                parts
                    .iter()
                    .rfind(|part| shown.rig.is_in_part(part.0, (node, primitive)))
                    .map_or(Some(whole), |part| part.1)
            });
            self.gathered.add_lights(model, pose, whole.place);
        }
        // One that is hidden or gone stays on the device for as long as its game has it, as it may come back.
        let mut forgotten = self.stored.extract_if(.., |_, (model, _)| model.strong_count() == 0);
        forgotten.try_for_each(|(_, (_, id))| renderer.remove_model(id))
    }
}

fn pose<'a>(
    poser: &'a mut Poser,
    world: &World,
    shown: &Shown<'a>,
    place: &dyn Fn(Entity) -> Option<Transform>,
    posing: Posing<'_>,
) -> &'a Pose {
    match posing {
        Posing::Played(simulation, share, _) => simulation.pose(shown, share, place, poser),
        Posing::Still(Some(preview))
            if preview.entity == shown.entity
                && let Some(clip) = shown.rig.clip(preview.clip) =>
        {
            poser.of_clip(shown.rig, clip, preview.time)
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
            material: Some(Material { color, metallic, roughness, glow, ..Material::default() }),
            ..look
        },
    }
}
