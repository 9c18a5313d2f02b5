//! Shared materials, and what is wrong with the pictures that a game uses.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};

use toml::de::DeValue;
use wirework_assets::Source;
use wirework_assets::model::Import;
use wirework_ecs::{ComponentId, Entity, Text, Value, World};
use wirework_graph::{Environment, choose};
use xxhash_rust::xxh3::Xxh3;

use super::components::{formula_in, read_component};
use super::document::{Document, Node, Problems};
use super::values::Values;
use crate::features::looks::{
    Blending, Looks, Material, MaterialName, ParticlePreset, Particles, Sky, SkyKind,
};
use crate::features::spawning::Part;
use crate::problem::Problem;

/// A file that cannot be read gives the defaults, so that what names it has no error of its own.
pub(super) fn read_materials(
    files: &[Text],
    documents: &[Option<Document<'_>>],
    environment: &Environment,
) -> BTreeMap<Text, Vec<Value>> {
    let id = environment.registry().id::<Material>().expect("every engine has materials");
    let read = |(file, document): (&Text, &Option<Document<'_>>)| {
        let mut part = Part::default();
        if let Some(document) = document {
            for (key, node) in &document.root {
                if key.get_ref() == "file" {
                    document.error::<()>(
                        key.span(),
                        "a material cannot be made from another",
                        "remove this line",
                    );
                } else if formula_in(node).is_some() {
                    document.error::<()>(
                        node.span(),
                        "a shared material cannot have a formula",
                        "give it to the entity's own `Material`",
                    );
                }
            }
            let (values, whole) = (
                Values { document, environment, entities: &BTreeMap::new() },
                DeValue::Table(document.root.clone()),
            );
            read_component(values, id, &Node::new(0..0, whole), &mut part);
        }
        let mut values =
            part.components.remove(&id).unwrap_or_else(|| environment.registry().info(id).defaults());
        values[0] = Value::Text(file.clone());
        (file.clone(), values)
    };
    files.iter().zip(documents).map(read).collect()
}

/// It comes before a component is read. A Material that names another file than its prefab's starts from that file alone.
pub(super) fn start_from_file(
    environment: &Environment,
    looks: &Looks,
    (id, node): (ComponentId, &Node<'_>),
    part: &mut Part,
) {
    let typed = node.get_ref().get("file").filter(|_| environment.registry().id::<Material>() == Some(id));
    let Some(typed) = typed.and_then(|it| it.get_ref().as_str()) else { return };
    let files = environment.assets(MaterialName::KIND);
    let shared =
        choose(typed, files).filter(|_| !typed.is_empty()).and_then(|index| looks.material(&files[index]));
    let values = shared.map_or_else(|| environment.registry().info(id).defaults(), <[Value]>::to_vec);
    if part.components.get(&id).is_none_or(|own| own[0] != values[0]) {
        part.components.insert(id, values);
        part.formulas.retain(|field, _| field.0 != id);
    }
}

/// Imports the pictures that are among some texts, and says what is wrong with them. It gives a hash of them all, unless one is
/// not ready.
pub(super) fn check_pictures(
    source: &Source,
    looks: &Looks,
    texts: &BTreeSet<Text>,
    problems: &Problems,
) -> Option<u64> {
    let (mut hasher, mut are_ready) = (Xxh3::new(), true);
    for (name, import) in texts.iter().filter_map(|name| Some((name, looks.import(name)?))) {
        match import {
            Import::Done(imported) => imported.digest.hash(&mut hasher),
            Import::Failed(cause) => {
                let message = format!("this picture cannot be imported: {cause}");
                problems.add(Problem::in_file(source.path(name), message, "save it again, or use another"));
            }
            Import::Pending => are_ready = false,
        }
    }
    are_ready.then(|| hasher.finish())
}

/// What will not look as an entity's components say, and what to do about it.
pub(super) fn misfit(world: &World, looks: &Looks, entity: Entity) -> Option<(String, &'static str)> {
    let (sky, material) =
        (world.get::<Sky>(entity).filter(|it| it.kind == SkyKind::Picture), world.get::<Material>(entity));
    if sky.is_some_and(|it| it.picture.is_empty()) {
        return Some((
            "this Sky has no `picture`".to_owned(),
            "choose a panorama from `assets`, or another `kind`",
        ));
    } else if material.is_some() && !Material::can_cover(world, entity) {
        return Some((
            "this Material does nothing, as its entity has no Shape or Model".to_owned(),
            "put it on the entity that has one",
        ));
    }
    let has_own_numbers = |it: &Particles| {
        let &Particles { on, preset, amount, scale, tint, .. } = it;
        preset != ParticlePreset::Custom
            && *it != Particles { on, preset, amount, scale, tint, ..Particles::default() }
    };
    for (is_so, message, help) in [
        (
            world
                .get::<Sky>(entity)
                .is_some_and(|it| it.kind == SkyKind::Atmosphere && !it.picture.is_empty()),
            "this Sky does not show its `picture`",
            "set its `kind` to `picture`, or remove that",
        ),
        (
            material.is_some_and(|it| it.blending == Blending::Opaque && it.opacity < 1.0),
            "this Material is opaque, whatever its `opacity`",
            "set its `blending` to `alpha`",
        ),
        (
            world.get(entity).is_some_and(has_own_numbers),
            "these Particles are a preset, which takes only an `amount`, a `scale` and a `tint`",
            "set their `preset` to `custom`, or remove the other fields",
        ),
    ] {
        if is_so {
            return Some((message.to_owned(), help));
        }
    }
    let mut panoramas = sky.map(|it| &it.picture).into_iter().chain(material.map(|it| &it.reflection));
    let (name, [width, height]) = panoramas
        .find_map(|name| Some((name, looks.picture(name).filter(|it| it.layout().is_none())?.size)))?;
    let help = "use one that is twice as wide as high, a cross of 4 by 3 faces, or a strip of 6";
    Some((format!("`{name}` is {width}x{height} pixels, which is no panorama's shape"), help))
}
