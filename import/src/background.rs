//! A game's models, imported on a thread of their own, and again when their files change.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use wirework_assets::model::{AssetKind, Import, Importer};

use crate::library::assets_in;
use crate::{Cache, kind_of};

/// What is being imported.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    /// The file's name in the game.
    pub name: String,
    /// How much of it is done, from 0 to 1.
    pub done: f32,
    /// How many others wait.
    pub waiting: usize,
}

/// A file's name as the disk spells it, with its time and size.
type Stamp = (String, Option<(SystemTime, u64)>);

#[derive(Debug, Default)]
struct State {
    /// Every asset when the folder was last looked at.
    files: BTreeMap<String, Stamp>,
    /// Each model that has been asked for, with the size of its textures.
    models: BTreeMap<String, (u32, Import)>,
    /// Each sound and font that has been asked for.
    whole: BTreeMap<String, Result<Arc<[u8]>, String>>,
    queue: VecDeque<String>,
    progress: Option<Progress>,
    is_working: bool,
    has_news: bool,
}

/// The models in the `assets` folder of a game. Whoever asks for one is told at once how it stands. Clones share the work.
#[derive(Clone, Debug)]
pub struct Background {
    folder: PathBuf,
    cache: Cache,
    state: Arc<Mutex<State>>,
}

impl Background {
    /// Those of the game in a folder.
    pub fn new(game: &Path, cache: Cache) -> Background {
        let background = Background { folder: game.to_owned(), cache, state: Arc::default() };
        background.look();
        background
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Looks at the folder, and imports again each model whose files have changed. Until that is done it stays as it was.
    pub fn look(&self) {
        let stamp = |spelt: String| {
            let about = self.folder.join(&spelt).metadata().and_then(|it| Ok((it.modified()?, it.len())));
            (spelt, about.ok())
        };
        let files: BTreeMap<String, Stamp> =
            assets_in(&self.folder).map(|(name, spelt)| (name, stamp(spelt))).collect();
        let mut state = self.state();
        let before = std::mem::replace(&mut state.files, files.clone());
        if before == files {
            return;
        }
        let differs = |name: &String| before.get(name) != files.get(name);
        let is_stale = |(name, (_, import)): &(&String, &(u32, Import))| match import {
            // What was missing may have come.
            Import::Done(it) if it.warnings.is_empty() => it.needs.iter().chain([*name]).any(differs),
            _ => true,
        };
        state.models.retain(|name, _| files.contains_key(name));
        let stale: Vec<String> = state.models.iter().filter(is_stale).map(|it| it.0.clone()).collect();
        state.has_news |= before.keys().ne(files.keys()) || state.whole.keys().any(differs);
        state.whole.retain(|name, _| !differs(name));
        stale.into_iter().for_each(|name| self.ask(&mut state, name));
    }

    /// Whether any model has come, gone or been imported since this was last asked.
    pub fn take_news(&self) -> bool {
        std::mem::take(&mut self.state().has_news)
    }

    /// What it is doing, unless it has nothing to do.
    pub fn progress(&self) -> Option<Progress> {
        let state = self.state();
        let next = || state.queue.front().map(|name| Progress { name: name.clone(), done: 0.0, waiting: 0 });
        state.progress.clone().or_else(next).map(|it| Progress { waiting: state.queue.len(), ..it })
    }

    /// How many bytes an asset's file has.
    pub fn size(&self, name: &str) -> Option<u64> {
        Some(self.state().files.get(name)?.1?.1)
    }

    fn ask(&self, state: &mut State, name: String) {
        if !state.queue.contains(&name) {
            state.queue.push_back(name);
        }
        if !std::mem::replace(&mut state.is_working, true) {
            let own = self.clone();
            std::thread::spawn(move || while own.work().is_some() {});
        }
    }

    /// Imports the next model, if there is one.
    fn work(&self) -> Option<()> {
        let (name, spelt, largest) = {
            let mut state = self.state();
            let next = state.queue.pop_front();
            state.is_working = next.is_some();
            let name = next?;
            let Some((spelt, largest)) =
                state.files.get(&name).zip(state.models.get(&name)).map(|(a, b)| (a.0.clone(), b.0))
            else {
                return Some(());
            };
            state.progress = Some(Progress { name: name.clone(), done: 0.0, waiting: 0 });
            (name, spelt, largest)
        };
        let report = |done: f32| self.state().progress.iter_mut().for_each(|it| it.done = done);
        let imported = self.cache.import(&self.folder, &spelt, largest, &report);
        let mut state = self.state();
        if let Some((_, import)) = state.models.get_mut(&name) {
            *import = imported.map_or_else(Import::Failed, |it| Import::Done(Arc::new(it)));
        }
        (state.progress, state.has_news) = (None, true);
        Some(())
    }
}

impl Importer for Background {
    fn names(&self, kind: AssetKind) -> Vec<String> {
        self.state().files.keys().filter(|name| kind_of(name) == Some(kind)).cloned().collect()
    }

    fn bytes(&self, name: &str) -> Result<Arc<[u8]>, String> {
        let mut state = self.state();
        let spelt = state.files.get(name).ok_or("it is not there")?.0.clone();
        state.whole.entry(name.to_owned()).or_insert_with(|| crate::whole::read(&self.folder, &spelt)).clone()
    }

    fn import(&self, name: &str, largest_texture: u32) -> Import {
        let mut state = self.state();
        if !state.files.contains_key(name) {
            return Import::Failed("it is not there".to_owned());
        }
        let (largest, import) = state.models.entry(name.to_owned()).or_insert((0, Import::Pending));
        let (is_new, import) =
            (std::mem::replace(largest, largest_texture) != largest_texture, import.clone());
        if is_new {
            self.ask(&mut state, name.to_owned());
        }
        import
    }
}
