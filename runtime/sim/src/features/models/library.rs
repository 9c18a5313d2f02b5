//! The models that a game can show. Each is imported when it is first asked for, which is while the game is read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use wirework_assets::built_in::MODELS;
use wirework_assets::model::{self, Import, Imported, Importer};
use wirework_ecs::Text;

use super::rig::distinct;
use super::{ModelSettings, Rig};

/// How the name of a built-in model begins.
pub(super) const BUILT_IN: &str = "models/";

/// The models that a game can show: those in its `assets`, and the built-in ones.
#[derive(Default)]
pub struct Models {
    entries: BTreeMap<Text, Entry>,
    importer: Option<Arc<dyn Importer>>,
}

#[derive(Default)]
struct Entry {
    settings: Arc<ModelSettings>,
    import: OnceLock<Import>,
    rig: OnceLock<Option<Arc<Rig>>>,
    /// What an earlier reading of the game made, which serves again if nothing has changed.
    earlier: Option<Arc<Rig>>,
}

/// Each model of a shipped game, with its digest and itself unless it is built in.
#[derive(Serialize, Deserialize)]
pub(crate) struct PackedModels(Vec<PackedModel>);

type PackedModel = (Text, Arc<ModelSettings>, Option<(u64, model::Model)>);

fn built_in(name: &str) -> Option<Arc<Imported>> {
    static MADE: [OnceLock<Arc<Imported>>; MODELS.len()] = [const { OnceLock::new() }; MODELS.len()];
    let place = MODELS.iter().position(|it| name.strip_prefix(BUILT_IN) == Some(it.0))?;
    let make = || Arc::new(Imported { model: MODELS[place].1().into(), ..Imported::default() });
    Some(MADE[place].get_or_init(make).clone())
}

impl Models {
    /// The names that a game's models have: those of its files, and then the built-in ones.
    pub(crate) fn names_with(importer: Option<&Arc<dyn Importer>>) -> Vec<Text> {
        let own = importer.iter().flat_map(|it| it.names(wirework_assets::model::AssetKind::Model));
        own.chain(MODELS.iter().map(|it| [BUILT_IN, it.0].concat())).map(Text::from).collect()
    }

    pub(crate) fn new(
        importer: Option<Arc<dyn Importer>>,
        settings: impl IntoIterator<Item = (Text, ModelSettings)>,
        earlier: Option<&Models>,
    ) -> Models {
        let entry = |(name, settings): (Text, ModelSettings)| {
            let old = earlier.and_then(|it| it.entries.get(&name));
            let earlier = old.and_then(|it| it.rig.get().cloned().flatten().or_else(|| it.earlier.clone()));
            (name, Entry { settings: settings.into(), earlier, ..Entry::default() })
        };
        Models { entries: settings.into_iter().map(entry).collect(), importer }
    }

    /// The engine's own, outside any game.
    pub fn built_in() -> Models {
        Models::new(
            None,
            Models::names_with(None).into_iter().map(|name| (name, ModelSettings::default())),
            None,
        )
    }

    /// One model with no settings, outside any game.
    pub fn only(name: &str, imported: Imported) -> Models {
        let entry = Entry { import: Import::Done(imported.into()).into(), ..Entry::default() };
        Models { entries: [(name.into(), entry)].into(), importer: None }
    }

    /// Whether a name is that of one of the engine's own.
    pub fn is_built_in(name: &str) -> bool {
        MODELS.iter().any(|it| name.strip_prefix(BUILT_IN) == Some(it.0))
    }

    /// In order.
    pub fn names(&self) -> impl Iterator<Item = &Text> {
        self.entries.keys()
    }

    /// What imports the game's files.
    pub fn importer(&self) -> Option<&Arc<dyn Importer>> {
        self.importer.as_ref()
    }

    /// What the file beside a model says.
    pub fn settings(&self, name: &str) -> Option<&ModelSettings> {
        Some(&self.entries.get(name)?.settings)
    }

    /// How a model's import stood when it was first asked for.
    pub fn import(&self, name: &str) -> Option<&Import> {
        let entry = self.entries.get(name)?;
        Some(entry.import.get_or_init(|| match (built_in(name), &self.importer) {
            (Some(imported), _) => Import::Done(imported),
            (None, Some(importer)) => importer.import(name, entry.settings.largest_texture),
            (None, None) => Import::Failed("it is not there".to_owned()),
        }))
    }

    fn imported(&self, name: &str) -> Option<Arc<Imported>> {
        if let Import::Done(imported) = self.import(name)? { Some(imported.clone()) } else { None }
    }

    /// A model as its settings make it, if it has been imported.
    pub fn get(&self, name: &str) -> Option<&Arc<Rig>> {
        let Entry { settings, rig, earlier, .. } = self.entries.get(name)?;
        let make = || {
            let lenders = settings.clips_from.iter().filter_map(|it| Some((it.clone(), self.imported(it)?)));
            let (own, lenders): (_, Vec<_>) = (self.imported(name)?, lenders.collect());
            let kept = earlier.clone().filter(|it| it.is_made_of(&own, settings, &lenders));
            Some(kept.unwrap_or_else(|| Arc::new(Rig::new(own, settings.clone(), lenders))))
        };
        rig.get_or_init(make).as_ref()
    }

    /// The [names of a kind](Rig::names_of) in all the models that have been used so far.
    pub fn names_within(&self, kind: &str) -> Vec<String> {
        distinct(
            self.entries.values().filter_map(|it| it.rig.get()?.as_ref()).flat_map(|it| it.names_of(kind)),
        )
    }

    /// Those among some texts, with the ones that lend them clips.
    pub(crate) fn among<'a>(&'a self, texts: &BTreeSet<Text>) -> BTreeSet<&'a Text> {
        let named = self.entries.iter().filter(|(name, _)| texts.contains(*name));
        named.flat_map(|(name, entry)| entry.settings.clips_from.iter().chain([name])).collect()
    }

    /// A model that has been used, and would collide otherwise or not at all in `later`.
    pub(crate) fn first_changed(&self, later: &Models) -> Option<&Text> {
        let used = self.entries.iter().filter_map(|(name, entry)| Some((name, entry.rig.get()?.as_ref()?)));
        used.filter(|(name, rig)| later.get(name).is_none_or(|it| !it.has_the_shape_of(rig)))
            .map(|it| it.0)
            .next()
    }

    /// One that only lends its clips goes without its textures.
    pub(crate) fn pack(&self, texts: &BTreeSet<Text>) -> PackedModels {
        let packed = |name: &Text| {
            let own = self.imported(name).filter(|_| !Models::is_built_in(name)).map(|it| {
                let mut model = model::Model::clone(&it.model);
                if !texts.contains(name) {
                    model.materials.iter_mut().for_each(|it| it.textures = [None; 5]);
                    model.pictures.clear();
                }
                (it.digest, model.packed())
            });
            (name.clone(), self.entries[name].settings.clone(), own)
        };
        PackedModels(self.among(texts).into_iter().map(packed).collect())
    }
}

impl PackedModels {
    /// `None` if one is damaged.
    pub(crate) fn open(self) -> Option<Models> {
        let mut models = Models::built_in();
        for (name, settings, own) in self.0 {
            (settings.scale.is_normal() && settings.rotation.is_normalized()).then_some(())?;
            let entry = Entry { settings, ..Entry::default() };
            if let Some((digest, model)) = own {
                _ = entry.import.set(Import::Done(
                    Imported { model: model.unpacked()?.into(), digest, ..Imported::default() }.into(),
                ));
            }
            models.entries.insert(name, entry);
        }
        Some(models)
    }
}
