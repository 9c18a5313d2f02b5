//! New entities.

use std::collections::{HashMap, HashSet};

use wirework_ecs::{
    Color, Component, ComponentId, Entity, Reflect, Text, Transform, Type, Value, Vec3, World,
};
use wirework_graph::{Interface, choose, from_angles};
use wirework_sim::{
    Animator, Attachment, Blueprint, Body, BuildingKind, Camera, Character, Collider, ColliderKind, Copied,
    Decal, Effects, Hidden, Label, Levelling, Light, LightKind, Model, ModelPart, Motion, Part,
    ParticlePreset, Particles, Probe, Senses, Shape, ShapeKind, Shown, Sky, Speaker, Vehicle,
};

use super::writer::{UNKNOWN, Writer, table_of};
use super::{Scene, entity_at, index_of};
use crate::staged::stem;
use crate::toml_text::{join, quoted};
use crate::{Edit, Refusal, short_name};

/// Something that can be added to a level or a prefab.
#[derive(Clone, Debug, PartialEq)]
pub enum NewEntity {
    /// A solid that stands still or, as a child, only its looks.
    Shape(ShapeKind),
    /// Only a place, to hang other entities or graphs on.
    Empty,
    /// A person who can walk.
    Character,
    /// A person with Senses and health, who stands guard.
    Guard,
    /// A model. Unless it is a child, a car is a vehicle, and one with no clips is a solid that stands still.
    Model(String),
    /// What stands for a part of its parent's model.
    Part(String),
    /// The same, which takes that part away.
    HiddenPart(String),
    /// Terrain, water or plants.
    Land(super::NewLand),
    /// A building, on level ground.
    Building(BuildingKind),
    /// A glowing sheet that carries the player to another level.
    Portal,
    /// The built-in car.
    Car,
    /// A camera that looks at the point given.
    Camera,
    /// Words that hang in the world.
    Sign,
    /// What plays the sound of this name from where it is.
    Speaker(String),
    /// An unseen box that reports what enters it.
    Trigger,
    /// A lamp. A spot shines down.
    Light(LightKind),
    /// A probe for a room.
    Probe,
    /// An emitter. A fire has a light.
    Particles(ParticlePreset),
    /// A mark on the ground.
    Decal,
    /// The level's sky, with its effects.
    Sky(Box<Sky>),
    /// A copy of the prefab in this file.
    Prefab(String),
}

/// Hands out names that no entity of a scene has.
pub(super) struct Namer<'a> {
    scene: &'a Scene,
    /// Those handed out. A prefab whose root is a copy shares the names of that one's children, so in a prefab the
    /// names in any such prefab are taken too.
    taken: HashSet<String>,
    next: HashMap<String, u32>,
}

impl<'a> Namer<'a> {
    pub(super) fn new(scene: &'a Scene) -> Namer<'a> {
        let prefabs =
            scene.draft().prefabs.iter().flat_map(|found| &found.blueprint).filter(|_| scene.is_prefab());
        let variants =
            prefabs.filter(|prefab| prefab.parts.first().is_some_and(|root| root.copied.is_some()));
        let taken =
            variants.flat_map(|prefab| &prefab.parts).flat_map(|part| &part.keys).map(ToString::to_string);
        Namer { scene, taken: taken.collect(), next: HashMap::new() }
    }

    /// `wish`, or else `wish_2`, `wish_3` and so on.
    pub(super) fn name(&mut self, wish: &str) -> String {
        let mut name = wish.to_owned();
        while self.scene.find(&name).is_some() || !self.taken.insert(name.clone()) {
            let number =
                self.next.entry(stem(wish).to_owned()).and_modify(|number| *number += 1).or_insert(2);
            name = format!("{}_{number}", stem(wish));
        }
        name
    }
}

impl NewEntity {
    /// One of each kind of shape, with its name.
    pub fn shapes() -> Vec<(String, NewEntity)> {
        let Type::Enum(kinds) = ShapeKind::ty() else { return Vec::new() };
        let shape = |(name, index): (&Text, u32)| {
            Some((name.to_string(), NewEntity::Shape(ShapeKind::from_value(&Value::Enum(index))?)))
        };
        kinds.variants.iter().zip(0..).filter_map(shape).collect()
    }
}

impl Scene {
    /// Adds an entity that stands on the point `ground` of the world. In a prefab it hangs on the root, unless it
    /// is given another parent.
    pub fn add(&self, what: &NewEntity, ground: Vec3, parent: Option<Entity>) -> Result<Edit, Refusal> {
        let (mut part, mut place) = (Part::default(), Transform::at(ground));
        let (mut prefab, given) = (None, parent);
        let parent = given.or(self.roots.first().copied().filter(|_| self.is_prefab()));
        let solid = |part: &mut Part, shape: Shape, trigger: bool| {
            let height = shape.extent(Vec3::ONE).y / 2.0;
            self.give(part, shape);
            if trigger || parent.is_none() {
                self.give(part, Body { motion: Motion::Static, trigger, ..Body::default() });
            }
            height
        };
        let wish = match what {
            &NewEntity::Shape(kind) => {
                let name =
                    NewEntity::shapes().into_iter().find(|(_, shape)| shape == what).map(|(name, _)| name);
                let size = match kind {
                    ShapeKind::Capsule => Vec3::new(0.8, 1.8, 0.8),
                    ShapeKind::Ramp => Vec3::new(2.0, 1.0, 3.0),
                    ShapeKind::Plane => Vec3::new(4.0, 0.02, 4.0),
                    ShapeKind::Mesh => Vec3::new(2.0, 0.8, 2.0),
                    ShapeKind::HeightField => Vec3::new(12.0, 2.0, 12.0),
                    _ => Vec3::ONE,
                };
                place.position.y += solid(&mut part, Shape { kind, size, ..Shape::default() }, false);
                name.unwrap_or_default()
            }
            NewEntity::Trigger => {
                let shape = Shape { size: Vec3::splat(2.0), visible: false, ..Shape::default() };
                place.position.y += solid(&mut part, shape, true);
                "trigger".to_owned()
            }
            NewEntity::Character => {
                place.position.y += 0.9;
                self.give(&mut part, Model { fits: true, ..Model::default() });
                self.give(
                    &mut part,
                    Collider {
                        kind: ColliderKind::Capsule,
                        size: Vec3::new(0.8, 1.8, 0.8),
                        ..Collider::default()
                    },
                );
                self.give(&mut part, Character::default());
                self.give(&mut part, Animator::default());
                "character".to_owned()
            }
            NewEntity::Guard => {
                self.give(&mut part, Model { color: Color::rgb(1.0, 0.4, 0.33), ..Model::default() });
                self.give(&mut part, Character::default());
                self.give(&mut part, Animator::default());
                self.give(&mut part, Senses::default());
                self.attach_behaviours(&mut part, &["guard", "health"]);
                "guard".to_owned()
            }
            &NewEntity::Land(what) => return self.add_land(what, ground, given),
            &NewEntity::Building(kind) => {
                // Its door is towards where the editor's camera starts.
                place.rotation = from_angles(Vec3::Y * 180.0);
                self.give(&mut part, super::land::building(kind));
                self.give(&mut part, Levelling::default());
                kind.name().to_owned()
            }
            NewEntity::Portal => {
                let (size, color) = (Vec3::new(1.8, 2.8, 0.3), Color::rgb(0.35, 0.65, 1.0));
                place.position.y +=
                    solid(&mut part, Shape { size, color, glow: 1.5, ..Shape::default() }, true);
                self.attach_behaviours(&mut part, &["portal"]);
                "portal".to_owned()
            }
            NewEntity::Car => return self.add(&NewEntity::Model("models/car".to_owned()), ground, given),
            NewEntity::Model(file) => {
                let rig = self
                    .models()
                    .get(file)
                    .ok_or_else(|| Refusal(format!("{file} has not been imported.")))?;
                if !rig.model().splats.is_empty() {
                    return self.add_capture(file, place, parent);
                }
                place.position.y -= rig.bounds()[0].y;
                self.give(&mut part, Model { file: file.as_str().into(), ..Model::default() });
                if !rig.clips().is_empty() {
                    self.give(&mut part, Animator::default());
                }
                if parent.is_none() && rig.is_car() {
                    self.give(&mut part, Vehicle::default());
                } else if parent.is_none() && rig.clips().is_empty() && rig.model().triangles() > 0 {
                    self.give(&mut part, Body { motion: Motion::Static, ..Body::default() });
                }
                short_name(file).to_owned()
            }
            NewEntity::Part(name) | NewEntity::HiddenPart(name) => {
                if matches!(what, NewEntity::HiddenPart(_)) {
                    self.give(&mut part, Hidden {});
                }
                place = given.map_or(Transform::IDENTITY, |parent| self.world_transform(parent));
                self.give(&mut part, ModelPart { part: name.as_str().into(), ..ModelPart::default() });
                name.replace(|c: char| c == '/' || c.is_control(), "_")
            }
            &NewEntity::Light(kind) => {
                let is_spot = kind == LightKind::Spot;
                place.position.y += if is_spot { 4.0 } else { 2.0 };
                place.rotation = from_angles(Vec3::X * if is_spot { -90.0 } else { 0.0 });
                self.give(
                    &mut part,
                    Light {
                        kind,
                        brightness: if is_spot { 30.0 } else { Light::default().brightness },
                        ..Light::default()
                    },
                );
                if is_spot { "spot" } else { "light" }.to_owned()
            }
            NewEntity::Probe => {
                place.position.y += Probe::default().size.y / 2.0;
                self.give(&mut part, Probe::default());
                "probe".to_owned()
            }
            &NewEntity::Particles(preset) => {
                self.give(&mut part, Particles { preset, ..Particles::default() });
                if preset == ParticlePreset::Fire {
                    let (offset, color) = (Vec3::Y * 0.6, Color::rgb(1.0, 0.67, 0.33));
                    self.give(
                        &mut part,
                        Light { offset, color, brightness: 3.0, flicker: 0.3, ..Light::default() },
                    );
                }
                wirework_graph::show(&preset.to_value(), &ParticlePreset::ty(), &|_| String::new())
                    .replace('"', "")
            }
            NewEntity::Decal => {
                self.give(&mut part, Decal { color: Color::rgb(0.6, 0.1, 0.1), ..Decal::default() });
                "decal".to_owned()
            }
            NewEntity::Sky(sky) => {
                place = given.map_or(Transform::IDENTITY, |parent| self.world_transform(parent));
                self.give(&mut part, Sky::clone(sky));
                if Effects::of(&self.world).is_none() {
                    self.give(&mut part, Effects::default());
                }
                "sky".to_owned()
            }
            NewEntity::Empty => "empty".to_owned(),
            NewEntity::Camera => {
                place.position += Vec3::new(0.0, 3.0, 7.0);
                place.rotation = from_angles(Vec3::new(-20.0, 0.0, 0.0));
                self.give(&mut part, Camera::default());
                "camera".to_owned()
            }
            NewEntity::Sign => {
                self.give(&mut part, Label { text: "Text".into(), in_world: true, ..Label::default() });
                "sign".to_owned()
            }
            NewEntity::Speaker(sound) => {
                place.position.y += if given.is_none() { 0.5 } else { 0.0 };
                self.give(&mut part, Speaker { sound: sound.as_str().into(), ..Speaker::default() });
                "speaker".to_owned()
            }
            NewEntity::Prefab(file) => {
                let (index, blueprint) = self.placeable(file)?;
                // Only its place is written, so the copy's own numbering of the prefab's parts does not matter.
                part = Copied { prefab: index, part: 0, root: 0, rest: 0 }.inherit(blueprint);
                let height = self.height_in(&blueprint.to_world(self.world.registry().clone()), entity_at(0));
                place = Transform { position: ground + Vec3::Y * height, ..self.local(&part) };
                prefab = Some(&self.files.draft.prefabs[index].file);
                short_name(file).rsplit('/').next().unwrap_or_default().to_owned()
            }
        };
        let name = Namer::new(self).name(&wish);
        let base = prefab.map(|_| part.clone());
        let mut old = base.clone().unwrap_or_default();
        old.components.extend(base.as_ref().map(|_| (ComponentId::TRANSFORM, vec![UNKNOWN; 3])));
        (part.keys, part.parent) = (vec![name.as_str().into()], parent.map(index_of));
        let outer = parent.map_or(Transform::IDENTITY, |parent| self.world_transform(parent));
        self.put_transform(&mut part, place.relative_to(outer))?;
        let mut files = self.files.clone();
        files.change_near(&self.file, self.last().as_slice(), |toml, files| {
            toml.open(&table_of(&[&name]));
            prefab.inspect(|file| toml.set(&join(&table_of(&[&name]), &["prefab"]), &quoted(file)));
            Writer::new(toml, files, &self.blueprint.parts).entity(&old, &part, base.as_ref());
            Ok(())
        })?;
        let files = if prefab.is_some() && self.is_prefab() { files.checked(&self.files)? } else { files };
        Ok(self.edit_named(files, "Add", vec![name]))
    }

    /// Splats keep their own origin, which is that of their collider: a model beside them that is called so, alone or after their name.
    fn add_capture(&self, file: &str, place: Transform, parent: Option<Entity>) -> Result<Edit, Refusal> {
        let stem = |name: &str| name.rsplit_once('.').map_or(name, |it| it.0).to_lowercase();
        let (own, folder) = (stem(file), file[..file.rfind('/').map_or(0, |it| it + 1)].to_lowercase());
        let stems = ["_", "-", ".", " "]
            .map(|it| format!("{own}{it}collider"))
            .into_iter()
            .chain([folder + "collider"]);
        let collider =
            stems.filter_map(|wanted| self.models().names().find(|it| stem(it) == wanted)).map(|file| {
                let mut part = Part::default();
                self.give(&mut part, Model { file: file.clone(), visible: false, ..Model::default() });
                self.give(&mut part, Body { motion: Motion::Static, ..Body::default() });
                ("collider".to_owned(), part)
            });
        let (mut part, outer) =
            (Part::default(), parent.map_or(Transform::IDENTITY, |it| self.world_transform(it)));
        self.give(&mut part, Model { file: file.into(), ..Model::default() });
        self.put_transform(&mut part, place.relative_to(outer))?;
        self.add_parts(
            [(short_name(file).to_owned(), part)].into_iter().chain(collider.take(1)).collect(),
            parent,
            None,
        )
    }

    /// The game's own copy of a behaviour comes before it.
    fn attach_behaviours(&self, part: &mut Part, names: &[&str]) {
        let named =
            |&name: &&str| self.draft().graphs.iter().position(|it| Interface::name_of(&it.file) == name);
        part.graphs
            .extend(names.iter().filter_map(named).map(|program| Attachment { program, given: Vec::new() }));
    }

    pub(super) fn give<T: Component>(&self, part: &mut Part, component: T) {
        part.components.extend(self.values_of(component));
    }

    pub(super) fn values_of<T: Component>(&self, component: T) -> Option<(ComponentId, Vec<Value>)> {
        let mut world = World::new(self.world.registry().clone());
        let (entity, id) = (world.spawn((component,)), self.world.registry().id::<T>()?);
        Some((
            id,
            self.world
                .registry()
                .fields(id)
                .filter_map(|(field, _)| world.field(entity, field).ok())
                .collect(),
        ))
    }

    fn placeable(&self, typed: &str) -> Result<(usize, &Blueprint), Refusal> {
        let prefabs = &self.files.draft.prefabs;
        let files: Vec<_> = prefabs.iter().map(|prefab| prefab.file.clone()).collect();
        let index = choose(typed, &files).ok_or_else(|| Refusal(format!("{typed} is not a prefab.")))?;
        let prefab = &prefabs[index];
        match prefab.blueprint.as_deref().filter(|blueprint| !blueprint.parts.is_empty()) {
            _ if *prefab.file == *self.file => {
                Err(Refusal("A prefab cannot be placed in itself.".to_owned()))
            }
            Some(blueprint) => Ok((index, blueprint)),
            None => Err(Refusal(format!("{typed} has an error. The console says what to mend."))),
        }
    }

    /// How far an entity of a world is above the lowest point of the shapes and models that are it or below it.
    pub(crate) fn height_in(&self, world: &World, root: Entity) -> f32 {
        let is_below =
            |entity: Entity| std::iter::successors(Some(entity), |&it| world.parent(it)).any(|it| it == root);
        let bottoms =
            world.query::<(Entity, &Transform)>().filter(|it| is_below(it.0)).filter_map(|(entity, _)| {
                let place = world.world_transform(entity)?;
                let up = place.rotation.inverse() * Vec3::Y;
                let of_shape = world.get::<Shape>(entity).map(|shape| {
                    place.position.y
                        - if shape.kind == ShapeKind::Sphere { Vec3::Y } else { up }
                            .abs()
                            .dot(shape.reach(place.scale))
                });
                let of_model =
                    Shown::of(world, self.models(), entity).map(|it| it.bounds()).map(|[low, high]| {
                        place.transform_point(low.midpoint(high)).y
                            - up.abs().dot((high - low) / 2.0 * place.scale.abs())
                    });
                of_shape.into_iter().chain(of_model).reduce(f32::min)
            });
        let root = world.world_transform(root).unwrap_or_default();
        bottoms.reduce(f32::min).map_or(0.0, |bottom| root.position.y - bottom)
    }
}
