//! Keeps the renderer's scene the same as a world's terrain, water and scattered plants.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::Affine3;
use wirework_assets::model::{Model, Pose, Primitive};
use wirework_ecs::{Entity, Transform, Vec3, World};
use wirework_land::{Chunk, Plant};
use wirework_render_vk::{self as render, Color, Look, ModelId, Pattern, Renderer, Scene};
use wirework_sim::{Lands, Plot, Scatter, Terrain, Water};

use super::figures::Figures;
use super::things::{Aspect, detail_of, key};
use super::{Moment, linear};

/// All that an entity's instances are made from: a key, how they look, and what else its kind has.
#[derive(PartialEq)]
struct Stamp(u64, Look, Rest);

#[derive(PartialEq)]
enum Rest {
    /// Its [`coloring`].
    Ground(u64),
    Water,
    /// The model, and their variety.
    Plants(ModelId, f32),
}

struct Drawn {
    stamp: Stamp,
    /// What is on the device for it alone, each by its key.
    meshes: Vec<(u64, ModelId)>,
}

#[derive(Default)]
pub(super) struct Landscape {
    drawn: BTreeMap<Entity, Drawn>,
    /// Meshes that are on the device for a level to come, each by its key.
    stock: BTreeMap<u64, ModelId>,
    /// How many meshes it has made for the level that is being shown.
    pub made: u64,
}

/// One frame's work.
struct Visit<'a> {
    renderer: &'a mut Renderer,
    scene: &'a mut Scene,
    moment: &'a Moment<'a>,
    /// What was drawn in the last frame, and has not been come to.
    old: BTreeMap<Entity, Drawn>,
    now: &'a mut Landscape,
    has_changed: bool,
}

/// A hash of all that a terrain's colours come from, beside its ground.
fn coloring(plot: &Plot, terrain: &Terrain) -> u64 {
    let (mut hasher, zones) =
        (DefaultHasher::new(), Vec3::new(plot.zones.sand, plot.zones.snow, plot.zones.rock));
    terrain.palette().iter().chain([&zones]).for_each(|it| it.to_array().map(f32::to_bits).hash(&mut hasher));
    hasher.finish()
}

/// Each of a terrain's chunks, with the key of its mesh.
fn chunks(plot: &Plot, terrain: &Terrain) -> Vec<(u64, Chunk)> {
    let coloring = coloring(plot, terrain);
    plot.land.ground.chunks().into_iter().map(|it| (it.key ^ coloring, it)).collect()
}

fn model_of(primitive: Primitive) -> Arc<Model> {
    Arc::new(Model { primitives: vec![primitive], ..Model::default() })
}

/// Those of all a world's ground and water, each with its key.
pub(super) fn meshes_of(world: &World, lands: Lands<'_>) -> Vec<(u64, Arc<Model>)> {
    let (plots, mut all) = (lands.plots(), Vec::new());
    for (plot, terrain) in plots.iter().filter_map(|it| Some((it, world.get::<Terrain>(it.entity)?))) {
        let mesh =
            |(key, chunk)| (key, model_of(plot.land.ground.mesh(&chunk, &plot.zones, &terrain.palette())));
        all.extend(chunks(plot, terrain).into_iter().map(mesh));
    }
    let waters = world.query::<(Entity, &Water)>().filter_map(|it| lands.surface(it.0, &plots));
    all.extend(waters.filter_map(|(key, make)| Some((key, model_of(make()?)))));
    all
}

impl Landscape {
    /// Has one of [a world's meshes](meshes_of) on the device before it is needed.
    pub(super) fn stock(
        &mut self,
        renderer: &mut Renderer,
        key: u64,
        mesh: &Arc<Model>,
    ) -> render::Result<()> {
        let old = self.stock.insert(key, renderer.add_model(mesh)?);
        old.map_or(Ok(()), |it| renderer.remove_model(it))
    }

    pub(super) fn clear_stock(
        &mut self,
        renderer: &mut Renderer,
        is_wanted: impl Fn(u64) -> bool,
    ) -> render::Result<()> {
        self.stock.extract_if(.., |&key, _| !is_wanted(key)).try_for_each(|it| renderer.remove_model(it.1))
    }

    /// Says whether anything has changed.
    pub(super) fn catch_up(
        &mut self,
        renderer: &mut Renderer,
        scene: &mut Scene,
        figures: &mut Figures,
        moment: &Moment<'_>,
    ) -> render::Result<bool> {
        let (lands, old) = (Lands::of(moment.world, moment.names), std::mem::take(&mut self.drawn));
        let (plots, mut visit) =
            (lands.plots(), Visit { renderer, scene, moment, old, now: self, has_changed: false });
        for (entity, terrain, place) in moment.shown::<Terrain>() {
            plots
                .iter()
                .filter(|it| it.entity == entity)
                .try_for_each(|it| visit.ground(it, terrain, place))?;
        }
        for (entity, water, place) in
            moment.shown::<Water>().filter(|it| moment.world.get::<Terrain>(it.0).is_none())
        {
            lands.surface(entity, &plots).map(|it| visit.water(entity, water, place, it)).transpose()?;
        }
        let is_only = |entity| {
            moment.world.get::<Terrain>(entity).is_none() && moment.world.get::<Water>(entity).is_none()
        };
        for (entity, scatter, place) in moment.shown::<Scatter>().filter(|it| is_only(it.0)) {
            visit.plants((entity, scatter, place), (lands, &plots), figures)?;
        }
        let has_changed = visit.has_changed || !visit.old.is_empty();
        for (entity, Drawn { meshes, .. }) in visit.old {
            // Another may have its index by now.
            if !visit.now.drawn.keys().any(|it| it.index() == entity.index()) {
                visit.scene.remove(key(entity, Aspect::Land));
            }
            meshes.into_iter().try_for_each(|it| visit.renderer.remove_model(it.1))?;
        }
        Ok(has_changed)
    }
}

impl Visit<'_> {
    fn look(&self, entity: Entity, place: Transform, material: Option<render::Material>) -> Look {
        let place = Affine3::from_rotation_translation(place.rotation, place.position);
        Look { material, detail: detail_of(self.moment.world, entity), ..Look::at(place) }
    }

    /// Says whether an entity is as it was, and if so keeps it.
    fn keeps(&mut self, entity: Entity, stamp: &Stamp) -> bool {
        let is_same = self.old.get(&entity).is_some_and(|it| it.stamp == *stamp);
        self.now.drawn.extend(is_same.then(|| self.old.remove_entry(&entity)).flatten());
        self.has_changed |= !is_same;
        is_same
    }

    /// Has an entity be some meshes, each by its key. Only those that it did not have are made.
    fn set_meshes(
        &mut self,
        entity: Entity,
        stamp: Stamp,
        keys: &[u64],
        make: &mut dyn FnMut(usize) -> Option<Primitive>,
    ) -> render::Result<()> {
        let old = self.old.remove(&entity);
        let (mut spare, mut meshes) = (old.map_or(Vec::new(), |it| it.meshes), Vec::new());
        for (nth, &key) in keys.iter().enumerate() {
            if let Some(place) = spare.iter().position(|it| it.0 == key) {
                meshes.push(spare.swap_remove(place));
            } else if let Some(stocked) = self.now.stock.remove_entry(&key) {
                meshes.push(stocked);
            } else if let Some(primitive) = make(nth) {
                self.now.made += 1;
                meshes.push((key, self.renderer.add_model(&model_of(primitive))?));
            }
        }
        self.scene.set_primitives(
            self.renderer,
            key(entity, Aspect::Land),
            &mut meshes.iter().map(|it| (it.1, 0, stamp.1)),
        )?;
        self.now.drawn.insert(entity, Drawn { stamp, meshes });
        spare.into_iter().try_for_each(|it| self.renderer.remove_model(it.1))
    }

    fn ground(&mut self, plot: &Plot, terrain: &Terrain, place: Transform) -> render::Result<()> {
        let material = render::Material {
            color: Color::WHITE,
            roughness: 0.95,
            pattern: Pattern::Ground,
            ..Default::default()
        };
        let (ground, palette) = (&plot.land.ground, terrain.palette());
        let stamp = Stamp(
            plot.land.key,
            self.look(plot.entity, place, Some(material)),
            Rest::Ground(coloring(plot, terrain)),
        );
        if self.keeps(plot.entity, &stamp) {
            return Ok(());
        }
        let chunks = chunks(plot, terrain);
        let keys: Vec<u64> = chunks.iter().map(|it| it.0).collect();
        self.set_meshes(plot.entity, stamp, &keys, &mut |nth| {
            Some(ground.mesh(&chunks[nth].1, &plot.zones, &palette))
        })
    }

    fn water(
        &mut self,
        entity: Entity,
        water: &Water,
        place: Transform,
        (key, make): (u64, impl FnOnce() -> Option<Primitive>),
    ) -> render::Result<()> {
        let (color, metallic, glow) = (linear(water.color), water.ripples / 5.0, water.clarity.max(0.01));
        let material = render::Material {
            color,
            metallic,
            roughness: 0.06,
            glow,
            pattern: Pattern::Water,
            opacity: 0.99,
            ..Default::default()
        };
        let (mut look, mut make) = (self.look(entity, place, Some(material)), Some(make));
        look.detail.casts_shadow = false;
        match Stamp(key, look, Rest::Water) {
            stamp if self.keeps(entity, &stamp) => Ok(()),
            stamp => self.set_meshes(entity, stamp, &[key], &mut |_| make.take()?()),
        }
    }

    fn plants(
        &mut self,
        (entity, scatter, place): (Entity, &Scatter, Transform),
        (lands, plots): (Lands<'_>, &[Plot]),
        figures: &mut Figures,
    ) -> render::Result<()> {
        let Some((rig, thicket)) =
            self.moment.names.models().get(&scatter.model).zip(lands.thicket(entity, plots))
        else {
            return Ok(());
        };
        let (id, mut look) = (figures.store(self.renderer, rig.model())?, self.look(entity, place, None));
        (look.tint, look.detail.sway) = (linear(scatter.color), scatter.sway);
        let stamp = Stamp(thicket.key, look, Rest::Plants(id, scatter.variety));
        if self.keeps(entity, &stamp) {
            return Ok(());
        }
        let (model, mut pose) = (rig.model(), Pose::default());
        rig.pose(None, 0.0, &mut pose);
        let copies = |(node, primitive): (usize, usize)| {
            let own = rig.base() * pose.places[node];
            model.nodes[node].placings().iter().map(move |&copy| (primitive, own * copy))
        };
        let parts: Vec<(usize, Affine3)> = model.drawn().flat_map(copies).collect();
        let pieces = |it: &Plant| {
            let place = look.place
                * Affine3::from_scale_rotation_translation(Vec3::splat(it.size), it.rotation, it.position);
            // Some are darker, and some more blue or more yellow. A tint cannot brighten.
            let dimming = 0.3 * (1.0 + it.shade.x)
                + Vec3::new(
                    (-it.shade.y).max(0.0) * 0.4,
                    it.shade.y.max(0.0) * 0.25,
                    it.shade.y.max(0.0) * 0.4,
                );
            let tint = Color { rgb: look.tint.rgb * (1.0 - dimming * scatter.variety), ..look.tint };
            parts
                .iter()
                .map(move |&(primitive, own)| (id, primitive, Look { place: place * own, tint, ..look }))
        };
        self.scene.set_primitives(
            self.renderer,
            key(entity, Aspect::Land),
            &mut thicket.plants.iter().flat_map(pieces),
        )?;
        self.now.drawn.insert(entity, Drawn { stamp, meshes: Vec::new() });
        Ok(())
    }
}
