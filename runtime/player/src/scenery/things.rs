//! Keeps the renderer's scene the same as a world's shapes, models, ropes and springs.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use glam::Affine3;
use wirework_ecs::{Entity, Mat4, Quat, Transform, Vec3};
use wirework_render_vk::{self as render, Instance, Lamp, MeshId, Renderer, Scene, SurfaceId};
use wirework_sim::{Detail, Hidden, Joint, JointKind, Material, ModelPart, Rig, Shape, ShapeKind, Shown};

use super::fading::Fading;
use super::figures::{Figures, Posing};
use super::landscape::Landscape;
use super::lighting::limit;
use super::news::News;
use super::preloading::Preloading;
use super::solids::Solids;
use super::surfaces::{Surfaces, of_shape};
use super::{Moment, cords};

/// What of an entity a key of the scene stands for.
#[derive(Clone, Copy)]
pub(super) enum Aspect {
    Shape,
    Model,
    Cord,
    Land,
}

const ASPECTS: u32 = 4;

pub(super) fn key(entity: Entity, aspect: Aspect) -> u32 {
    entity.index() * ASPECTS + aspect as u32
}

/// What is known of an entity that has been read.
#[derive(Clone, Copy)]
struct Record {
    entity: Entity,
    /// The last frame in which it was dealt with.
    frame: u64,
    /// If a new place is all that it needs when it moves: its scale, and the one that its mesh has for that.
    scales: Option<[Vec3; 2]>,
    /// Whether it has anything to draw.
    is_thing: bool,
}

type Holdings = (Option<Rc<MeshId>>, Vec<Rc<SurfaceId>>, Option<Arc<Rig>>);

#[derive(Default)]
pub(super) struct Things {
    pub scene: Scene,
    /// Those of models.
    pub lamps: Vec<Lamp>,
    /// How many frames have had any change.
    pub changes: u64,
    news: News,
    frame: u64,
    /// By entity index; and what keeps each one's mesh, surfaces and model on the device.
    records: Vec<Record>,
    held: Vec<Holdings>,
    /// Those that are read in every frame, as they are posed or see-through.
    lively: BTreeSet<Entity>,
    cords: Vec<Entity>,
    solids: Solids,
    surfaces: Surfaces,
    figures: Figures,
    fading: Fading,
    pub landscape: Landscape,
    pub preloading: Preloading,
}

pub(super) fn detail_of(world: &wirework_ecs::World, entity: Entity) -> render::Detail {
    Detail::of(world, entity).map_or_else(render::Detail::default, |it| render::Detail {
        draw_distance: limit(it.draw_distance),
        fineness: it.fineness,
        casts_shadow: it.casts_shadow,
        sway: 0.0,
    })
}

impl Things {
    pub(super) fn catch_up(&mut self, renderer: &mut Renderer, moment: &Moment<'_>) -> render::Result<()> {
        let (world, mut news) = (moment.world, std::mem::take(&mut self.news));
        news.catch_up(world, moment.names, moment.simulation());
        (self.frame, self.changes) =
            (self.frame + 1, self.changes + u64::from(!news.changed.is_empty() || !news.moved.is_empty()));
        // When everything is new, a level has begun.
        if news.changed.len() >= world.len() {
            renderer.hurry();
        }
        self.lamps.clear();
        news.changed.extend(std::mem::take(&mut self.lively));
        match moment.posing {
            Posing::Played(simulation, _, viewpoint) => self.fading.begin(viewpoint, simulation.ticks()),
            Posing::Still(preview) => news.changed.extend(preview.map(|it| it.entity)),
        }
        self.fading.add_subject(world, &mut news.changed);
        let in_the_way = self.fading.line_of_sight().into_iter().flat_map(|ends| self.scene.keys_along(ends));
        news.changed.extend(in_the_way.map(|key| self.records[(key / ASPECTS) as usize].entity));
        for entity in news.changed.drain(..) {
            self.read(renderer, moment, entity)?;
        }
        for &entity in &news.moved {
            if !self.follow(moment, entity) {
                self.read(renderer, moment, entity)?;
            }
        }
        self.news = news;
        self.read_cords(renderer, moment)?;
        self.changes +=
            u64::from(self.landscape.catch_up(renderer, &mut self.scene, &mut self.figures, moment)?);
        if let Some(simulation) = moment.simulation() {
            self.preloading.catch_up(
                renderer,
                simulation,
                (&mut self.landscape, &mut self.figures, &mut self.surfaces),
            )?;
        }
        self.solids.sweep(renderer)?;
        self.surfaces.sweep(renderer)?;
        self.figures.sweep(renderer)
    }

    /// Gives an entity its new place, and says whether that was all that it needed.
    #[inline]
    fn follow(&mut self, moment: &Moment<'_>, entity: Entity) -> bool {
        let Some(record) = self.records.get_mut(entity.index() as usize).filter(|it| it.entity == entity)
        else {
            return false;
        };
        if record.frame == self.frame || !record.is_thing {
            return true;
        }
        // A new parent may be hidden.
        let Some([own, scale]) = record.scales.filter(|_| moment.world.parent(entity).is_none()) else {
            return false;
        };
        let has_moved = (moment.place)(entity).filter(|it| it.scale == own).is_some_and(|it| {
            self.scene.move_to(
                key(entity, Aspect::Shape),
                &Affine3::from_scale_rotation_translation(scale, it.rotation, it.position),
            )
        });
        record.frame = if has_moved { self.frame } else { record.frame };
        has_moved
    }

    fn read(&mut self, renderer: &mut Renderer, moment: &Moment<'_>, entity: Entity) -> render::Result<()> {
        let (world, index, gone) = (
            moment.world,
            entity.index() as usize,
            Record { entity: Entity::NONE, frame: 0, scales: None, is_thing: false },
        );
        if self.records.len() <= index {
            self.records.resize(index + 1, gone);
            self.held.resize_with(index + 1, Default::default);
        }
        let (old, is_alive) = (self.records[index], world.contains(entity));
        // Another may have its index by now.
        if if is_alive { old.entity == entity && old.frame == self.frame } else { old.entity != entity } {
            return Ok(());
        }
        let (shape, shown) = (
            world.get::<Shape>(entity).filter(|it| it.visible),
            Shown::of(world, moment.names.models(), entity).filter(|it| it.model.visible),
        );
        let is_thing = shape.is_some() || shown.is_some();
        let place = Some(entity).filter(|&it| is_thing && !Hidden::covers(world, it)).and_then(moment.place);
        let (mut record, mut held) = (
            if is_alive { Record { entity, frame: self.frame, scales: None, is_thing } } else { gone },
            (None, Vec::new(), shown.as_ref().map(|it| it.rig.clone())),
        );
        let mut instance = None;
        if let Some((shape, place)) = shape.zip(place)
            && let Some((mesh, scale)) = self.solids.of(renderer, shape, place.scale)?
        {
            let own = world
                .get::<Material>(entity)
                .map(|it| self.surfaces.of(renderer, moment.names.looks(), it))
                .transpose()?;
            let (mut material, opacity) = (
                own.as_ref().map_or_else(|| of_shape(shape), |it| it.0),
                self.fading.opacity_of_shape(world, entity, shape, place),
            );
            material.opacity *= opacity;
            self.lively.extend((opacity < 1.0).then_some(entity));
            let transform = Mat4::from_scale_rotation_translation(scale, place.rotation, place.position);
            instance = Some(Instance {
                mesh: *mesh,
                transform,
                material,
                seed: entity.index(),
                detail: detail_of(world, entity),
            });
            record.scales =
                Some([place.scale, scale]).filter(|_| shown.is_none() && world.parent(entity).is_none());
            (held.0, held.1) = (Some(mesh), own.into_iter().map(|it| it.1).collect());
        }
        self.scene.set(renderer, key(entity, Aspect::Shape), instance.as_slice())?;
        match shown.zip(place) {
            Some(model) => {
                let into = (&mut self.scene, &mut self.lamps, &mut held.1);
                let is_lively = self.figures.set(
                    renderer,
                    moment,
                    model,
                    (&mut self.surfaces, &mut self.fading),
                    into,
                )?;
                self.lively.extend(is_lively.then_some(entity));
            }
            None => self.scene.remove(key(entity, Aspect::Model)),
        }
        (self.records[index], self.held[index]) = (record, held);
        match world.get::<ModelPart>(entity).and_then(|_| Shown::above(world, moment.names.models(), entity))
        {
            Some(whole) => self.read(renderer, moment, whole.entity),
            None => Ok(()),
        }
    }

    fn read_cords(&mut self, renderer: &mut Renderer, moment: &Moment<'_>) -> render::Result<()> {
        let (world, before) = (moment.world, std::mem::take(&mut self.cords));
        for (entity, joint) in
            world.query::<(Entity, &Joint)>().filter(|(_, it)| it.spans() && !it.broken && it.thickness > 0.0)
        {
            let is_shown = ![entity, joint.to].into_iter().any(|end| Hidden::covers(world, end));
            let Some([near, far]) = joint.ends(entity, moment.place).filter(|_| is_shown) else { continue };
            let ends = [near, moment.simulation().and_then(|it| it.fixed_end_of(entity)).unwrap_or(far)];
            let (points, roughness) = match joint.kind {
                JointKind::Spring => (cords::spring(ends, joint.thickness), 0.4),
                _ => (cords::rope(ends, joint.length), 0.9),
            };
            let looks =
                Shape { kind: ShapeKind::Cylinder, color: joint.color, roughness, ..Shape::default() };
            let Some((mesh, _)) = self.solids.of(renderer, &looks, Vec3::ONE)? else { continue };
            let (material, detail) = (of_shape(&looks), detail_of(world, entity));
            let pieces = points.array_windows().filter_map(|&[from, to]| {
                // The overlap fills the outside of each bend.
                let scale = Vec3::splat(joint.thickness).with_y(from.distance(to) + joint.thickness / 3.0);
                let place = Transform {
                    position: from.midpoint(to),
                    rotation: Quat::from_rotation_arc(Vec3::Y, (to - from).try_normalize()?),
                    scale,
                };
                Some(Instance { mesh: *mesh, transform: place.matrix(), material, seed: 0, detail })
            });
            self.scene.set(renderer, key(entity, Aspect::Cord), &pieces.collect::<Vec<_>>())?;
            self.cords.push(entity);
        }
        self.cords.sort_unstable_by_key(|it| it.index());
        let gone = before
            .into_iter()
            .filter(|old| self.cords.binary_search_by_key(&old.index(), |it| it.index()).is_err());
        gone.for_each(|entity| self.scene.remove(key(entity, Aspect::Cord)));
        Ok(())
    }
}
