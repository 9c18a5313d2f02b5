//! A game as it is once read and checked. Playing it changes nothing here.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use wirework_assets::Source;
use wirework_ecs::{Text, Type, World};
use wirework_graph::{Diagnostic, Environment, EventId, Linked, choose, compile_expression, suggest};

use crate::controls::{Bindings, ControlsGraph};
use crate::draft::Draft;
use crate::engine::{Engine, Wires};
use crate::features::bodies::Layers;
use crate::features::looks::{Looks, Material};
use crate::features::models::Models;
use crate::features::sounds::Media;
use crate::features::spawning::{Attachment, Blueprint};
use crate::files::level_name;
use crate::languages::Language;
use crate::problem::Problem;

/// A game's compiled graphs, levels and prefabs.
pub struct Game {
    pub(crate) names: Names,
    pub(crate) name: Text,
    pub(crate) about: About,
    pub(crate) start: Text,
    pub(crate) wires: Wires,
    /// The event that its formulas listen for, if it has any.
    pub(crate) derive: Option<EventId>,
    pub(crate) linked: Arc<Linked>,
    pub(crate) controls: ControlsGraph,
    /// The graphs that `game.toml` attaches to the game itself.
    pub(crate) graphs: Vec<Attachment>,
    pub(crate) levels: BTreeMap<Text, Arc<Blueprint>>,
    /// The names of the levels, in the order in which they follow one another.
    pub(crate) level_order: Vec<Text>,
    pub(crate) prefabs: BTreeMap<Text, Arc<Blueprint>>,
    /// A hash of the files that it was made from.
    pub(crate) fingerprint: u64,
    pub(crate) finds_the_way: OnceLock<bool>,
}

/// What `game.toml` says of how the game presents itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct About {
    /// Any text, such as `1.2`.
    pub version: Text,
    /// The path of a PNG file within the game.
    pub icon: Option<Text>,
    /// Whether it fills the screen until the player chooses otherwise.
    pub fullscreen: bool,
    /// The code of the language that it is written in.
    pub language: Text,
    /// How many can play it at one machine.
    pub players: u8,
    /// How many can play it online: as many, or if that is one and a graph handles `player_joined`, the most.
    pub seats: u8,
}

impl Default for About {
    fn default() -> About {
        About {
            version: "1.0".into(),
            icon: None,
            fullscreen: false,
            language: "en".into(),
            players: 1,
            seats: 1,
        }
    }
}

/// What expressions and scenarios can refer to in a game. It is known even while a graph or a level has errors.
#[derive(Clone)]
pub struct Names {
    pub(crate) engine: Arc<Engine>,
    pub(crate) environment: Environment,
    pub(crate) control_environment: Environment,
    pub(crate) levels: Vec<Text>,
    pub(crate) layers: Arc<Layers>,
    pub(crate) models: Arc<Models>,
    pub(crate) looks: Arc<Looks>,
    pub(crate) media: Arc<Media>,
    /// There is always one.
    pub(crate) languages: Arc<[Language]>,
    pub(crate) bindings: Arc<Bindings>,
}

/// What reading a game found.
pub struct Loaded {
    /// The game, unless one of the problems is an error, or a model that it uses is still being imported.
    pub game: Option<Arc<Game>>,
    /// Its names, unless `game.toml` cannot be read.
    pub names: Option<Names>,
    /// As much of it as could be read, whatever the problems.
    pub draft: Arc<Draft>,
    /// Every error and warning, by file and line.
    pub problems: Vec<Problem>,
}

impl Game {
    /// Reads and checks every file of a game but its scenarios.
    pub fn load(engine: Arc<Engine>, source: &Source) -> Loaded {
        crate::files::load(engine, source, None).expect("only an excerpt can be in doubt")
    }

    /// Gives what [`Game::load`] would, and sooner, as it reads again only what differs from the `earlier` levels.
    pub fn reload(engine: Arc<Engine>, source: &Source, earlier: &Draft) -> Loaded {
        crate::files::load(engine.clone(), source, Some(earlier))
            .unwrap_or_else(|| Game::load(engine, source))
    }

    /// The name in `game.toml`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its version, its icon and how its window opens.
    pub fn about(&self) -> &About {
        &self.about
    }

    /// The threads that its physics is shared among.
    pub fn threads(&self) -> &wirework_physics::Threads {
        &self.names.engine.threads
    }

    /// Whether two games were read from the same text.
    pub fn is_same_as(&self, other: &Game) -> bool {
        self.fingerprint == other.fingerprint
    }

    /// The actions of the controls graph, in the order in which an input holds them.
    pub fn actions(&self) -> impl Iterator<Item = &Text> {
        self.wires.input.actions.iter().map(|action| &action.name)
    }

    /// What its expressions and scenarios can refer to.
    pub fn names(&self) -> &Names {
        &self.names
    }
}

impl Names {
    /// What the game's graphs can see. An action that is not yet wired counts as a bool.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// The game's layers.
    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// The game's models.
    pub fn models(&self) -> &Models {
        &self.models
    }

    /// The game's pictures and shared materials.
    pub fn looks(&self) -> &Looks {
        &self.looks
    }

    /// The game's sounds and fonts.
    pub fn media(&self) -> &Arc<Media> {
        &self.media
    }

    /// The game's languages, from the one that it is written in.
    pub fn languages(&self) -> &[Language] {
        &self.languages
    }

    /// The one that is nearest to a code: itself, or else one of its family.
    pub fn language(&self, code: &str) -> Option<&Language> {
        Language::nearest(&self.languages, code).map(|place| &self.languages[place])
    }

    /// The Material that has a `file` and gives nothing else.
    pub fn material(&self, file: &str) -> Option<Material> {
        let mut world = World::new(self.environment.registry().clone());
        let (entity, id) = (world.spawn((Material::default(),)), world.registry().id::<Material>()?);
        world.insert_values(entity, id, self.looks.material(file)?).ok()?;
        world.get(entity).cloned()
    }

    /// What the controls graph can see.
    pub fn control_environment(&self) -> &Environment {
        &self.control_environment
    }

    /// The level that a user means, who may have typed its file's name; or else a suggestion.
    pub(crate) fn level(&self, typed: &str) -> Result<Text, String> {
        let file = typed.trim().replace('\\', "/");
        match choose(level_name(&file), &self.levels) {
            Some(index) => Ok(self.levels[index].clone()),
            None if self.levels.is_empty() => {
                Err(format!("make the file `levels/{}.toml`", level_name(&file)))
            }
            None => Err(suggest(typed, self.levels.iter().map(Text::as_str))),
        }
    }

    pub(crate) fn compile_expression(&self, text: &str) -> Result<(Arc<Linked>, Type), Vec<Diagnostic>> {
        let catalog = self.engine.nodes.catalog();
        let compiled = compile_expression("expression", text, catalog, &self.environment);
        let program = compiled.program.ok_or(compiled.diagnostics)?;
        let linked =
            Linked::new(vec![program], catalog, &self.environment).expect("the compiler's own code verifies");
        Ok((Arc::new(linked), compiled.variables[0].ty.clone()))
    }
}
