//! Runs the program in a scratch folder.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;

use tempfile::TempDir;
use wirework_import::{Cache, Library};
use wirework_sim::{Engine, Game, Scenario, open_folder};

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_wirework");

pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[derive(Debug, PartialEq)]
pub(crate) struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code(), out, err }
    }
}

impl Ran {
    /// Its standard output, if it succeeded.
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.out, self.err);
        self.out
    }

    /// Its standard error, if it failed with that status.
    #[track_caller]
    pub(crate) fn fails(self, status: i32) -> String {
        assert_eq!(self.status, Some(status), "{}{}", self.out, self.err);
        self.err
    }
}

pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(crate) fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    /// A scratch folder that holds `game`, made from a template.
    pub(crate) fn with(template: &str) -> Scratch {
        let scratch = Scratch::new();
        scratch.run(&format!("new game --template {template}")).ok();
        scratch
    }

    /// The program with no display, and with Vulkan's validation on.
    pub(crate) fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).args(arguments.split_whitespace()).env("WIREWORK_VALIDATE", "1");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        // It must not touch the settings, the unsaved work or the saved games of whoever runs the tests.
        command.env("XDG_CONFIG_HOME", self.path("config")).env("XDG_STATE_HOME", self.path("state"));
        // The software driver then compiles each shader once for all the tests.
        command.env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        command.env("XDG_DATA_HOME", self.path("data")).env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.command(PROGRAM, arguments).output().unwrap().into()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    /// Copies a folder in, under a name.
    pub(crate) fn copy(&self, folder: &Path, name: &str) {
        for file in files(folder) {
            let inside = Path::new(name).join(file.strip_prefix(folder).unwrap());
            self.write(inside.to_str().unwrap(), std::fs::read(&file).unwrap());
        }
    }

    #[track_caller]
    pub(crate) fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no `{from}`");
        self.write(name, text.replacen(from, to, 1));
    }
}

/// Every file under a folder.
pub(crate) fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// The game in a folder, with its models.
pub(crate) fn load(folder: &Path) -> Arc<Game> {
    let models = Arc::new(Library::new(folder, Cache::none()));
    let loaded = Game::load(Engine::new().into(), &open_folder(folder).unwrap().with_importer(Some(models)));
    loaded.game.unwrap_or_else(|| panic!("{}", loaded.problems[0]))
}

/// A template, and one of its scenarios.
pub(crate) fn play_of(template: &str, scenario: &str) -> (Arc<Game>, Scenario) {
    let folder = repository("templates").join(template);
    let game = load(&folder);
    let scenario = Scenario::open(&folder.join(format!("tests/{scenario}.toml")), game.names()).unwrap();
    (game, scenario)
}
