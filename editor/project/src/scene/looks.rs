//! Edits of a level's sky, and of entities' materials.

use wirework_ecs::{Component, ComponentId, Entity, Text, Value, Vec3};
use wirework_sim::{Material, Shape, Sky, Widget, WidgetKind};

use super::writer::{UNKNOWN, Writer};
use super::{NewEntity, Scene};
use crate::staged::Staged;
use crate::textures::with_textures;
use crate::toml_text::{same, written_field};
use crate::{Edit, FileKind, Project, Refusal, short_name};

impl Scene {
    /// Gives each of some entities the whole of a component. A field that this changes loses its formula. `verb` starts the label.
    pub fn set_component<T: Component>(
        &self,
        verb: &str,
        entities: &[Entity],
        new: impl Fn(Entity) -> T,
    ) -> Result<Edit, Refusal> {
        let files = self.rewritten(entities, |entity, part, _| {
            let Some((id, values)) = self.values_of(new(entity)) else { return Ok(()) };
            let old = part.components.entry(id).or_insert_with(|| self.defaults(id)).clone();
            for (field, value) in values.iter().enumerate() {
                if part.components[&id][field] != *value && (old[field] != *value || old[0] != values[0]) {
                    self.put(part, id, field, value)?;
                }
            }
            Ok(())
        })?;
        Ok(self.edit(files, verb, entities))
    }

    /// Changes the sky that counts, which is added if there is none.
    pub fn change_sky(&self, change: impl Fn(&Sky) -> Sky) -> Result<Edit, Refusal> {
        match Sky::of(&self.world) {
            Some((entity, sky)) => self.set_component("Change", &[entity], |_| change(sky)),
            None => self.add(&NewEntity::Sky(change(&Sky::default()).into()), Vec3::ZERO, None),
        }
    }

    /// An entity's Material; or if it has none, one that looks as its Shape does.
    pub fn material(&self, entity: Entity) -> Material {
        let of_shape = |&Shape { color, metallic, roughness, glow, .. }| Material {
            color,
            metallic,
            roughness,
            glow,
            ..Material::default()
        };
        self.world
            .get::<Material>(entity)
            .cloned()
            .or_else(|| self.world.get::<Shape>(entity).map(of_shape))
            .unwrap_or_default()
    }

    /// Whether an entity has a surface that a Material could cover.
    pub fn has_surface(&self, entity: Entity) -> bool {
        Material::can_cover(&self.world, entity)
    }

    /// Covers some entities with a shared material, or with a picture and the others of its set. A Sky takes a picture as its panorama,
    /// and a widget that is an image shows it.
    pub fn cover(&self, entities: &[Entity], file: &str) -> Result<Edit, Refusal> {
        if let (&[entity], FileKind::Picture) = (entities, FileKind::of(file))
            && let Some(sky) = self.world.get::<Sky>(entity)
        {
            return self
                .set_component("Change", entities, |_| sky.with_picture(file, self.draft().names.looks()));
        }
        if let (&[entity], FileKind::Picture) = (entities, FileKind::of(file))
            && let Some(image) = self.world.get::<Widget>(entity).filter(|it| it.kind == WidgetKind::Image)
        {
            return self
                .set_component("Change", entities, |_| Widget { picture: file.into(), ..image.clone() });
        }
        if let Some(&bare) = entities.iter().find(|&&it| !self.has_surface(it)) {
            return Err(Refusal(format!("`{}` has no Shape or Model to put that on.", self.name(bare))));
        }
        let (verb, looks) = (format!("Put {} on", short_name(file)), self.draft().names.looks());
        if FileKind::of(file) == FileKind::Picture {
            let covered = |entity| {
                with_textures(
                    self.material(entity),
                    file,
                    looks.pictures(),
                    self.world.get::<Shape>(entity).is_some(),
                )
            };
            return self.set_component(&verb, entities, covered);
        }
        let id = self.material_id();
        let files = self.rewritten(entities, |_, part, _| {
            part.components.entry(id).or_insert_with(|| self.defaults(id));
            self.put(part, id, 0, &Value::Text(file.into()))
        })?;
        Ok(self.edit(files, &verb, entities))
    }

    /// What a field of an entity would be without a value of its own, a prefab apart.
    pub fn usual_field(&self, entity: Entity, component: ComponentId, field: usize) -> Value {
        let file =
            self.world.get::<Material>(entity).filter(|_| field > 0 && component == self.material_id());
        let shared = file.and_then(|it| self.draft().names.looks().material(&it.file));
        shared
            .map_or(&self.world.registry().info(component).fields[field].default, |values| &values[field])
            .clone()
    }

    /// Whether an entity's Material differs from its shared file.
    pub fn overrides_material(&self, entity: Entity) -> bool {
        let (id, part) = (self.material_id(), self.part(entity));
        let own = part.components.get(&id).into_iter().flatten().enumerate().skip(1);
        own.into_iter().any(|(field, value)| {
            !part.formulas.contains_key(&(id, field)) && !same(value, &self.usual_field(entity, id, field))
        })
    }

    /// Keeps an entity's Material in a new file, which it then takes its values from.
    pub fn share_material(&self, project: &Project, entity: Entity, name: &str) -> Result<Edit, Refusal> {
        let (file, mut files) = (project.new_file_name(FileKind::Material, name)?, self.files.clone());
        files.write(&file, Some(String::new()));
        self.store_material(files, entity, file.into(), "Share the material of")
    }

    /// Gives a shared file the values that an entity has of its own, so that all who use the file have them.
    pub fn apply_material(&self, entity: Entity) -> Result<Edit, Refusal> {
        let file = self.material(entity).file;
        let verb = format!("Apply to material {} from", short_name(&file));
        self.store_material(self.files.clone(), entity, file, &verb)
    }

    fn store_material(
        &self,
        mut files: Staged,
        entity: Entity,
        file: Text,
        verb: &str,
    ) -> Result<Edit, Refusal> {
        let (id, mut new, file_value) =
            (self.material_id(), self.part(entity).clone(), Value::Text(file.clone()));
        let (fields, stored) = (
            &self.world.registry().info(id).fields,
            files.shared_material(id, &file_value).unwrap_or_default(),
        );
        let values = new
            .components
            .get_mut(&id)
            .ok_or_else(|| Refusal(format!("`{}` has no Material.", self.name(entity))))?;
        values[0] = file_value;
        files.change(&file, |toml, _| {
            for (index, (field, value)) in fields.iter().zip(&*values).enumerate().skip(1) {
                match value {
                    _ if same(value, &stored[index]) || new.formulas.contains_key(&(id, index)) => {}
                    _ if *value == field.default => toml.remove(&[&field.name]),
                    _ => toml.set(&[&field.name], &written_field(value, &field.ty, &|_| String::new())),
                }
            }
            Ok(())
        })?;
        let mut old = new.clone();
        old.components.entry(id).and_modify(|values| values[0] = UNKNOWN);
        files.reload();
        files.change(&self.file, |toml, files| {
            Writer::new(toml, files, &self.blueprint.parts).entity(
                &old,
                &new,
                files.inherited(&new).as_ref(),
            );
            Ok(())
        })?;
        Ok(self.edit(files, verb, &[entity]))
    }

    fn material_id(&self) -> ComponentId {
        self.world.registry().id::<Material>().expect("every engine has materials")
    }
}
