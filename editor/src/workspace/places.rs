//! What is open and selected: going to a place, and following files that are renamed or deleted.

use wirework_project::{FileKind, Place, Project, Scene, Symbol, short_name};

use super::Workspace;
use crate::dock::Panel;
use crate::files::Renamed;

impl Workspace {
    /// Opens the place's file in the panel that edits it, and brings what it names into view.
    pub(super) fn reveal(&mut self, place: Place) {
        let (file, loaded) = (place.file(), self.project.loaded());
        if loaded.draft.graphs.iter().any(|graph| graph.is_built_in && *graph.file == *file) {
            return self.graphs.reveal(place);
        }
        if FileKind::of(file).is_imported() {
            self.assets.choose(file);
            return self.dock.bring_forward(Panel::Assets);
        }
        let is_broken = self.project.text(file).is_none()
            || FileKind::of(file) == FileKind::Table && self.project.table(file).is_none()
            || loaded.draft.blueprints().any(|found| *found.file == *file && found.blueprint.is_none())
            || FileKind::of(file) == FileKind::Settings && loaded.names.is_none();
        let line = if let Place::Line(_, line) = place { Some(line) } else { None };
        match (FileKind::of(place.file()), &place) {
            (kind, _)
                if is_broken && (kind != FileKind::Controls || self.project.read_error(file).is_some()) =>
            {
                self.texts.open(file, line)
            }
            (FileKind::Graph | FileKind::Controls | FileKind::Layout, _) => {
                self.sound = None;
                self.graphs.reveal(place.clone());
            }
            (FileKind::Level | FileKind::Prefab, Place::File(file) | Place::Entities(file, _)) => {
                if self.scene.as_ref().map(Scene::file) != Some(file) {
                    self.open_scene(Some(file.clone()));
                    self.selection.clear();
                }
                if let Place::Entities(_, names) = &place {
                    (self.selection, self.sound) = (names.clone(), None);
                    self.viewport.reveal(false);
                    self.dock.raise(Panel::Inspector);
                }
                self.dock.open(Panel::Viewport);
            }
            (FileKind::Table, Place::File(_)) => self.grids.open(file),
            (FileKind::Sound, Place::File(_)) => {
                self.assets.choose(file);
                self.edit_sound(Some(file.to_owned()));
            }
            (FileKind::Language, Place::File(_))
                if self.project.languages().iter().any(|it| it.file.as_deref() == Some(file)) =>
            {
                self.languages.open(short_name(file))
            }
            (FileKind::Settings, Place::File(_)) => self.dock.open(Panel::Game),
            _ => self.texts.open(file, line),
        }
    }

    pub(super) fn edit_sound(&mut self, file: Option<String>) {
        self.sound = file.filter(|file| self.project.sound(file).is_some());
        self.dock.bring_forward(Panel::Inspector);
    }

    /// Keeps what is selected or listed when it has been given another name.
    pub(super) fn follow_rename(&mut self, Renamed(old, new): Renamed) {
        if let Symbol::Entity(file, path) = &old
            && self.scene.as_ref().map(Scene::file) == Some(file)
        {
            let above = path.rfind('/').map_or("", |end| &path[..=end]);
            let renamed = self.selection.iter_mut().filter(|selected| *selected == path);
            renamed.for_each(|selected| *selected = format!("{above}{}", new.name()));
        }
        if let Symbol::File(file) = &new {
            self.files.choose(file);
            self.assets.choose(file);
        }
        self.uses.follow(&old, new);
    }

    /// Keeps what is open in step with files that are renamed or deleted, whether here, by an undo or outside.
    pub(super) fn follow_files(&mut self) {
        if self.known_files.1 == self.project.revision() {
            return;
        }
        let now: Vec<String> = self.project.names().map(str::to_owned).collect();
        let before = std::mem::replace(&mut self.known_files, (now.clone(), self.project.revision())).0;
        for gone in before.iter().filter(|name| now.binary_search(name).is_err()) {
            // A file that comes as another of its kind goes is that one, renamed.
            let successor = now
                .iter()
                .find(|name| FileKind::of(name) == FileKind::of(gone) && before.binary_search(name).is_err());
            self.graphs.follow_file(gone, successor);
            self.grids.follow_file(gone, successor);
            self.languages.follow_file(gone, successor);
            self.breakpoints.follow_file(gone, successor);
            if self.sound.as_ref() == Some(gone) {
                self.sound = successor.cloned().or(self.sound.take());
            }
            if self.level.as_ref() == Some(gone) {
                self.level = successor.cloned();
            }
            if self.scene.as_ref().map(Scene::file) == Some(gone) {
                self.open_scene(successor.cloned());
                if successor.is_none() {
                    self.selection.clear();
                }
            }
        }
        self.sound.take_if(|file| self.project.sound(file).is_none());
        self.level = self.level.take().or_else(|| first_level(&self.project));
        match &mut self.scene {
            Some(scene) => drop(scene.refresh(&self.project)),
            None => self.open_scene(self.level.clone()),
        }
    }

    pub(super) fn open_scene(&mut self, file: Option<String>) {
        self.scene = file.as_ref().map(|file| Scene::new(&self.project, file));
        self.level = file.filter(|file| FileKind::of(file) == FileKind::Level).or(self.level.take());
    }
}

/// The level that the game starts in, or else any.
pub(super) fn first_level(project: &Project) -> Option<String> {
    let start = project.loaded().draft.start.as_deref();
    let levels = || project.names_of(FileKind::Level);
    levels().find(|file| Some(short_name(file)) == start).or_else(|| levels().next()).map(str::to_owned)
}
