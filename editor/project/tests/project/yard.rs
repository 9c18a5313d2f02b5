//! A small game to edit, and ways to look at what an edit did.

use std::sync::{Arc, LazyLock};

use wirework_ecs::{ComponentId, Entity, Value};
use wirework_project::{Edit, Project, Refusal, Scene};
use wirework_sim::Engine;

/// Every reading of a game compiles the behaviours, and the random tests read thousands of times, so this has only one.
static ENGINE: LazyLock<Arc<Engine>> = LazyLock::new(|| {
    let mut engine = Engine::new();
    engine.behaviours.retain(|behaviour| behaviour.path == "behaviours/rotator.wire");
    engine.into()
});

pub(crate) const LEVEL: &str = "levels/main.toml";
pub(crate) const SETTINGS: &str = "format = 1\nname = \"Yard\"\nstart = \"main\"\n\n[components.Health]\npoints = 10\nally = { type = \"entity\" }\n";
const DOOR: &str = "param speed = 2.0\nparam key: entity\nparam guards: list<entity>\n";
pub(crate) const CAR: &str = r#"[entities.car]
Shape = { box = [2, 1, 4] }
Body = {}
graphs = [{ use = "graphs/door.wire", key = "wheel" }]

[entities.wheel]
parent = "car"
Transform = { position = [1, -0.5, 0] }
Shape = { sphere = 0.5 }
"#;
pub(crate) const GARAGE: &str = r#"[entities.garage]

[entities.parked]
prefab = "prefabs/car.toml"
parent = "garage"

[entities.parked.children.wheel]
Shape = { glow = 1 }
"#;

pub(crate) struct Yard(pub Project);

impl Yard {
    pub(crate) fn new(level: &str) -> Yard {
        Yard::with(&[(LEVEL, level)])
    }

    pub(crate) fn with(replaced: &[(&str, &str)]) -> Yard {
        let files = [
            ("game.toml", SETTINGS),
            (LEVEL, ""),
            ("graphs/door.wire", DOOR),
            ("graphs/spin.wire", "param rate = 1\n"),
            ("prefabs/car.toml", CAR),
            ("prefabs/garage.toml", GARAGE),
        ];
        let files: std::collections::BTreeMap<_, _> = files.iter().chain(replaced).copied().collect();
        let files = files.into_iter().map(|(name, text)| (name.to_owned(), text.to_owned()));
        Yard(Project::in_memory(ENGINE.clone(), files))
    }

    pub(crate) fn scene(&self) -> Scene {
        Scene::new(&self.0, LEVEL)
    }

    pub(crate) fn text(&self, file: &str) -> &str {
        self.0.text(file).unwrap()
    }

    /// Makes an edit, after which the game must load.
    #[track_caller]
    pub(crate) fn make(&mut self, edit: impl FnOnce(&Project) -> Result<Edit, Refusal>) -> &str {
        self.0.apply(edit(&self.0).unwrap());
        assert_loads(&self.0, "");
        self.text("game.toml")
    }

    /// Makes an edit of the level, and gives its new text.
    #[track_caller]
    pub(crate) fn edit(&mut self, edit: impl FnOnce(&Scene) -> Result<Edit, Refusal>) -> &str {
        self.make(|project| edit(&Scene::new(project, LEVEL)));
        self.text(LEVEL)
    }

    /// Sets a field that is named as `Shape.color`.
    #[track_caller]
    pub(crate) fn set(&mut self, name: &str, path: &str, value: Value) -> &str {
        self.edit(|scene| {
            let (component, field) = field(scene, path);
            scene.set_field(component, field, &[(scene.find(name).unwrap(), value)])
        })
    }
}

#[track_caller]
pub(crate) fn assert_loads(project: &Project, context: &str) {
    let errors = project.loaded().problems.iter().filter(|problem| problem.is_error());
    let errors: Vec<String> = errors.map(ToString::to_string).collect();
    assert!(project.loaded().game.is_some(), "{context}\n{}", errors.join("\n"));
}

pub(crate) fn component(scene: &Scene, name: &str) -> ComponentId {
    scene.world().registry().find(name).unwrap()
}

pub(crate) fn field(scene: &Scene, path: &str) -> (ComponentId, usize) {
    let (name, field) = path.split_once('.').unwrap();
    let fields = &scene.world().registry().info(component(scene, name)).fields;
    (component(scene, name), fields.iter().position(|found| *found.name == *field).unwrap())
}

pub(crate) fn named<const N: usize>(scene: &Scene, names: [&str; N]) -> [Entity; N] {
    names.map(|name| scene.find(name).unwrap_or_else(|| panic!("there is no {name}")))
}
