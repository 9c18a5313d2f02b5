//! A game's pictures and shared materials. Each picture is imported when it is first asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use wirework_assets::model::{AssetKind, Import, Imported, Importer, Model, SharedPicture};
use wirework_ecs::{Text, Value};

/// The pictures in a game's `assets`, and the files in its `materials`.
#[derive(Default)]
pub struct Looks {
    pictures: BTreeMap<Text, OnceLock<Import>>,
    importer: Option<Arc<dyn Importer>>,
    pub(crate) materials: BTreeMap<Text, Vec<Value>>,
}

/// Each picture of a shipped game, as its digest and a model that has only that.
#[derive(Serialize, Deserialize)]
pub(crate) struct PackedPictures(Vec<(Text, u64, Model)>);

impl Looks {
    /// It has no materials yet.
    pub(crate) fn new(importer: Option<Arc<dyn Importer>>) -> Looks {
        let pictures = importer
            .iter()
            .flat_map(|it| it.names(AssetKind::Picture))
            .map(|name| (name.into(), OnceLock::new()))
            .collect();
        Looks { pictures, importer, materials: BTreeMap::new() }
    }

    /// The names of the pictures, in order.
    pub fn pictures(&self) -> impl Iterator<Item = &Text> {
        self.pictures.keys()
    }

    /// How a picture's import stood when it was first asked for.
    pub fn import(&self, name: &str) -> Option<&Import> {
        Some(self.pictures.get(name)?.get_or_init(|| match &self.importer {
            Some(importer) => importer.import(name, Model::LARGEST_TEXTURE),
            None => Import::Failed("it is not there".to_owned()),
        }))
    }

    fn imported(&self, name: &str) -> Option<&Arc<Model>> {
        if let Import::Done(imported) = self.import(name)? { Some(&imported.model) } else { None }
    }

    /// A picture, if it has been imported.
    pub fn picture(&self, name: &str) -> Option<SharedPicture> {
        SharedPicture::within(self.imported(name)?, 0)
    }

    /// The names of the materials' files, in order.
    pub fn materials(&self) -> impl Iterator<Item = &Text> {
        self.materials.keys()
    }

    /// The value of each field of the [`Material`](super::Material) that has a `file` and gives nothing else.
    pub fn material(&self, file: &str) -> Option<&[Value]> {
        self.materials.get(file).map(Vec::as_slice)
    }

    /// The pictures that are among some texts.
    pub(crate) fn pack(&self, texts: &BTreeSet<Text>) -> PackedPictures {
        PackedPictures(
            texts
                .iter()
                .filter_map(|name| match self.import(name)? {
                    Import::Done(it) => Some((name.clone(), it.digest, Model::clone(&it.model).packed())),
                    _ => None,
                })
                .collect(),
        )
    }
}

impl PackedPictures {
    /// `None` if one is damaged.
    pub(crate) fn open(self, materials: BTreeMap<Text, Vec<Value>>) -> Option<Looks> {
        let open = |(name, digest, model): (Text, u64, Model)| {
            Some((
                name,
                Import::Done(
                    Imported { model: model.unpacked()?.into(), digest, ..Imported::default() }.into(),
                )
                .into(),
            ))
        };
        Some(Looks {
            pictures: self.0.into_iter().map(open).collect::<Option<_>>()?,
            importer: None,
            materials,
        })
    }
}
