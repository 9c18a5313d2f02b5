//! A game as it is shipped: compiled, and with only what a play can `reach`. Opening one parses and compiles nothing.

mod blueprints;
mod reach;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_assets::Image;
use wirework_ecs::{FieldInfo, Text, Type, Value};
use wirework_graph::{Archive, Environment, InvalidArchive};

use self::blueprints::{PackedBlueprint, PackedComponent, can_attach, open_component};
pub(crate) use self::reach::Reach;
use crate::Error;
use crate::controls::{self, Bindings, ControlsGraph};
use crate::derived;
use crate::engine::{Engine, Wires};
use crate::features::attaching::GraphName;
use crate::features::bodies::Layers;
use crate::features::levels::LevelName;
use crate::features::looks::{Material, MaterialName, PackedPictures, PictureName};
use crate::features::menus::FontName;
use crate::features::models::{MODEL, PackedModels};
use crate::features::names::{EntityName, GroupName};
use crate::features::players::MAX_PLAYERS;
use crate::features::sounds::{PackedMedia, SoundName};
use crate::features::spawning::{Attachment, Blueprint, PrefabPath};
use crate::game::{About, Game, Names};
use crate::languages::{Language, PackedLanguage};
use crate::schema::Schema;
use crate::sealed::Format;

const FORMAT: Format = Format { noun: "game", magic: *b"WWPK", version: 1 };

/// A game's own component: its name, and each field's name, type and default.
type Declared = (Text, Vec<(Text, Type, Value)>);

#[derive(Serialize, Deserialize)]
struct Contents {
    name: Text,
    about: About,
    icon: ([u32; 2], Vec<u8>),
    fingerprint: u64,
    start: Text,
    layers: Arc<Layers>,
    schema: Schema,
    declared: Vec<Declared>,
    controls: Archive,
    programs: Archive,
    graphs: Vec<Attachment>,
    /// In the game's order.
    levels: Vec<(Text, PackedBlueprint)>,
    prefabs: Vec<(Text, PackedBlueprint)>,
    models: PackedModels,
    pictures: PackedPictures,
    materials: Vec<(Text, PackedComponent)>,
    media: PackedMedia,
    languages: Vec<PackedLanguage>,
    bindings: Arc<Bindings>,
}

/// A game and its icon, in the form in which they are shipped.
pub struct Pack {
    /// The game.
    pub game: Arc<Game>,
    /// Its window's icon.
    pub icon: Image,
}

fn lacking(what: &str) -> Error {
    Error(format!("this game was made for another player: it needs {what}"))
}

impl Pack {
    /// The pack's bytes, which are the same for the same game.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let (game, reach) = (&*self.game, Reach::of(&self.game));
        let Names { engine, control_environment, .. } = &game.names;
        let mut environment = game.names.environment.clone();
        for kind in [
            EntityName::KIND,
            GroupName::KIND,
            LevelName::KIND,
            PrefabPath::KIND,
            MODEL,
            PictureName::KIND,
            MaterialName::KIND,
            SoundName::KIND,
            FontName::KIND,
        ] {
            let reached =
                environment.assets(kind).iter().filter(|name| reach.texts.contains(*name)).cloned().collect();
            environment.set_assets(kind, Some(reached));
        }
        let graphs = reach.programs.iter().filter_map(|&program| environment.graphs().get(program));
        environment.set_assets(
            GraphName::KIND,
            Some(graphs.map(|it| it.name.clone()).filter(|it| !it.is_empty()).collect()),
        );

        let own = environment.registry().iter().skip(engine.components.iter().len());
        let field = |it: &FieldInfo| (it.name.clone(), it.ty.clone(), it.default.clone());
        let packed = |(name, blueprint): (&Text, &Arc<Blueprint>)| {
            reach.texts.contains(name).then(|| (name.clone(), PackedBlueprint::of(blueprint)))
        };
        let material = |file: &Text| {
            Some((
                file.clone(),
                (environment.registry().id::<Material>()?, game.names.looks.material(file)?.to_vec()),
            ))
        };
        FORMAT.seal_compressed(&Contents {
            name: game.name.clone(),
            about: About { icon: None, ..game.about.clone() },
            icon: (self.icon.size(), self.icon.bytes().to_vec()),
            fingerprint: game.fingerprint,
            start: game.start.clone(),
            layers: game.names.layers.clone(),
            schema: Schema::of(environment.registry()),
            declared: own
                .map(|(_, info)| (info.name.clone(), info.fields.iter().map(field).collect()))
                .collect(),
            controls: Archive::new(
                &game.controls.linked,
                &BTreeSet::from([0]),
                engine.control_catalog(),
                control_environment,
            ),
            programs: Archive::new(&game.linked, &reach.programs, engine.nodes.catalog(), &environment),
            graphs: game.graphs.clone(),
            levels: game.level_order.iter().filter_map(|name| packed((name, &game.levels[name]))).collect(),
            prefabs: game.prefabs.iter().filter_map(packed).collect(),
            models: game.names.models.pack(&reach.texts),
            pictures: game.names.looks.pack(&reach.texts),
            materials: reach.texts.iter().filter_map(material).collect(),
            media: game.names.media.pack(&reach.texts),
            languages: game.names.languages.iter().map(Language::pack).collect(),
            bindings: game.names.bindings.clone(),
        })
    }

    /// The levels that its bytes leave out, as nothing in the game leads to them.
    pub fn unreached_levels(&self) -> Vec<Text> {
        let reach = Reach::of(&self.game);
        self.game.level_order.iter().filter(|level| !reach.texts.contains(*level)).cloned().collect()
    }

    /// Reads what [`Pack::to_bytes`] wrote. The bytes need not be trusted.
    pub fn from_bytes(engine: Arc<Engine>, bytes: &[u8]) -> Result<Pack, Error> {
        let contents: Contents = FORMAT.open_compressed(bytes)?;
        let refused = |error| match error {
            InvalidArchive::Needs(what) => lacking(&what),
            InvalidArchive::Damaged => FORMAT.damaged(),
        };
        let (mut control_environment, frame) = controls::environment();
        let controls =
            contents.controls.open(engine.control_catalog(), &mut control_environment).map_err(refused)?;
        let [program] = controls.programs() else { return Err(FORMAT.damaged()) };
        let actions: Vec<(Text, Type)> =
            controls::actions(program.variables()).map(|(_, action)| action).collect();

        let mut registry = engine.components.clone();
        for (name, fields) in contents.declared {
            let fields =
                fields.into_iter().map(|(name, ty, default)| FieldInfo::new(name, ty, default)).collect();
            registry
                .declare(name, "", fields)
                .map_err(|error| Error(format!("this game cannot be opened: {error}")))?;
        }
        let mut environment = Environment::new(Arc::new(registry));
        let wires = Wires::declare(&mut environment, &actions);
        let linked = contents.programs.open(engine.nodes.catalog(), &mut environment).map_err(refused)?;

        let fitted = contents.schema.fit(environment.registry(), &linked);
        let open = |all: Vec<(Text, PackedBlueprint)>| {
            let opened = all.into_iter().map(|(name, it)| Ok((name, Arc::new(it.open(&fitted, &linked)?))));
            opened.collect::<Result<BTreeMap<_, _>, Error>>()
        };
        let level_order: Vec<Text> = contents.levels.iter().map(|(name, _)| name.clone()).collect();
        let (levels, prefabs) = (open(contents.levels)?, open(contents.prefabs)?);
        let materials =
            contents.materials.into_iter().map(|(file, it)| Ok((file, open_component(&fitted, it)?.1)));
        let looks = contents
            .pictures
            .open(materials.collect::<Result<_, Error>>()?)
            .ok_or_else(|| FORMAT.damaged())?;
        let is_sound = levels.contains_key(&contents.start)
            && prefabs.values().all(|prefab| !prefab.parts.is_empty())
            && !contents.languages.is_empty()
            && (1..=contents.about.seats).contains(&contents.about.players)
            && contents.about.seats <= MAX_PLAYERS
            && can_attach(&contents.graphs, 0, &linked)
            && actions.iter().all(|(_, ty)| matches!(ty, Type::Bool | Type::Float | Type::Vec2));
        let icon = Image::new(contents.icon.0, contents.icon.1)
            .ok()
            .filter(|_| is_sound)
            .ok_or_else(|| FORMAT.damaged())?;
        let game = Game {
            name: contents.name,
            about: contents.about,
            start: contents.start,
            wires,
            derive: derived::event_in(&environment),
            linked: Arc::new(linked),
            controls: ControlsGraph { linked: Arc::new(controls), frame },
            graphs: contents.graphs,
            levels,
            prefabs,
            fingerprint: contents.fingerprint,
            finds_the_way: Default::default(),
            names: Names {
                engine,
                environment,
                control_environment,
                levels: level_order.clone(),
                layers: contents.layers,
                models: contents.models.open().ok_or_else(|| FORMAT.damaged())?.into(),
                looks: looks.into(),
                media: contents.media.open().into(),
                languages: contents.languages.into_iter().map(PackedLanguage::open).collect(),
                bindings: contents.bindings,
            },
            level_order,
        };
        Ok(Pack { game: Arc::new(game), icon })
    }
}
