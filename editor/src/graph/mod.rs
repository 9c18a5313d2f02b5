//! The tabs in which graphs are edited. `wirework-canvas` knows what a graph looks like and what can be done to it;
//! here it gets its window, popups, keys and panel.

mod board;
mod constructs;
mod debugging;
mod details;
mod document;
mod drops;
mod entry;
mod functions;
mod levels;
mod line;
mod menus;
mod notes;
mod search;
mod tab;

use std::sync::Arc;

use imgui::{Ui, WindowFlags};
use wirework_canvas::Vocabulary;
use wirework_project::{FileKind, Place, Project, short_name};
use wirework_render_vk::Canvas;
use wirework_sim::Draft;

use self::tab::Tab;
use crate::debug::Overlay;
use crate::reports::Fault;
use crate::request::Request;
use crate::widgets::{file_icon, labelled};
use crate::{dock, internals, keyboard, paint};

/// imgui's tabs take this many frames to appear and come to the front.
const FRAMES_TO_FRONT: u8 = 3;

fn title_of(file: &str) -> &str {
    if FileKind::of(file) == FileKind::Controls { "controls" } else { short_name(file) }
}

#[derive(Default)]
pub(crate) struct Graphs {
    tabs: Vec<Tab>,
    /// The file of the tab that was last used, while it is in view and no entity has been chosen since.
    focused: Option<String>,
    /// The tab that is coming to the front, and for how many more frames it asks to.
    arriving: Option<(String, u8)>,
    /// What the game's graphs and its controls can use, and the reading of the game that it is from.
    words: Option<(Arc<Draft>, [Arc<Vocabulary>; 2])>,
}

impl Graphs {
    /// Brings a graph's tab to the front, and selects what the place names.
    pub(crate) fn reveal(&mut self, place: Place) {
        let file = place.file();
        let file =
            if FileKind::of(file) == FileKind::Layout { &file[..file.len() - ".layout".len()] } else { file }
                .to_owned();
        let tab = match self.tabs.iter().position(|tab| tab.document.file == file) {
            Some(index) => &mut self.tabs[index],
            None => self.tabs.push_mut(Tab::new(&file)),
        };
        tab.sought = Some(place).filter(|place| place.file() == file);
        self.arriving = Some((file, FRAMES_TO_FRONT));
        paint::again();
    }

    /// The same for the node that a run has got to, which has a mark of its own and so is not selected.
    pub(crate) fn follow_run(&mut self, place: Place) {
        let file = place.file().to_owned();
        self.reveal(place);
        self.tabs.iter_mut().filter(|tab| tab.document.file == file).for_each(|tab| tab.is_following = true);
    }

    pub(crate) fn open_files(&self) -> impl Iterator<Item = &str> {
        self.tabs.iter().map(|tab| tab.document.file.as_str())
    }

    /// Keeps a tab open when its file is renamed, and closes it when that is deleted.
    pub(crate) fn follow_file(&mut self, gone: &str, successor: Option<&String>) {
        let was_open = self.tabs.extract_if(.., |tab| tab.document.file == gone).count() > 0;
        if let Some(file) = successor.filter(|_| was_open) {
            self.reveal(Place::File(file.clone()));
        }
    }

    pub(crate) fn focused(&self) -> Option<&str> {
        self.focused.as_deref()
    }

    /// The user has turned to something else, which the inspector should show.
    pub(crate) fn unfocus(&mut self) {
        self.focused = None;
    }

    /// New tabs go in the dock's node `centre`.
    pub(crate) fn show(
        &mut self,
        ui: &Ui,
        centre: u32,
        project: &Project,
        (faults, overlay): (&[Fault<'_>], Overlay<'_>),
        requests: &mut Vec<Request>,
    ) {
        self.tabs.retain(|tab| !tab.is_closed);
        let (mut in_view, mut index) = (false, 0);
        while index < self.tabs.len() {
            let (file, mut open) = (self.tabs[index].document.file.clone(), true);
            let title = format!(
                "{}###graph {}",
                labelled(file_icon(&file), title_of(&file)),
                file.replace('#', "\u{1}")
            );
            let mut flags = WindowFlags::NO_SAVED_SETTINGS
                | WindowFlags::NO_SCROLLBAR
                | WindowFlags::NO_SCROLL_WITH_MOUSE;
            flags.set(
                WindowFlags::UNSAVED_DOCUMENT,
                project.is_dirty(&file) || project.is_dirty(&project.layout_name(&file)),
            );
            internals::dock_next_window(ui, centre);
            dock::tab(ui, &file, &title, flags, Some(&mut open), || {
                let words = self.words(project, &file);
                self.tabs[index].show(ui, index, project, (words, overlay), requests);
                self.tabs[index].document.mark(faults);
                if keyboard::focused(ui) && self.focused.as_ref() != Some(&file) {
                    self.focused = Some(file.clone());
                    paint::again();
                }
                in_view |= self.focused.as_ref() == Some(&file);
            });
            if let Some((_, frames @ 1..)) = self.arriving.as_mut().filter(|(arriving, _)| *arriving == file)
            {
                *frames -= 1;
                internals::focus_window(ui, &title);
                paint::again();
            }
            // It has been marked for painting by its number, so it goes at the start of the next frame.
            self.tabs[index].is_closed = !open;
            index += 1;
        }
        self.focused.take_if(|_| !in_view);
    }

    fn words(&mut self, project: &Project, file: &str) -> Arc<Vocabulary> {
        let draft = &project.loaded().draft;
        self.words.take_if(|(from, _)| !Arc::ptr_eq(from, draft));
        let (_, words) = self.words.get_or_insert_with(|| {
            let (engine, names) = (project.engine(), &draft.names);
            let both = [
                (engine.nodes.catalog(), names.environment()),
                (engine.control_catalog(), names.control_environment()),
            ];
            (
                draft.clone(),
                both.map(|(catalog, environment)| {
                    let mut environment = environment.clone();
                    for kind in wirework_sim::Rig::KINDS {
                        environment.offer_assets(
                            kind,
                            names.models().names_within(kind).into_iter().map(Into::into).collect(),
                        );
                    }
                    Arc::new(Vocabulary { catalog: catalog.clone(), environment })
                }),
            )
        });
        words[usize::from(FileKind::of(file) == FileKind::Controls)].clone()
    }

    /// Fills the inspector with the focused graph's variables and its selected node.
    pub(crate) fn show_details(&mut self, ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
        if let Some(tab) = self.tabs.iter_mut().find(|tab| Some(&tab.document.file) == self.focused.as_ref())
        {
            tab.show_details(ui, project, requests);
        }
    }

    pub(crate) fn paint(&self, index: usize, canvas: &mut Canvas) {
        if let Some(tab) = self.tabs.get(index) {
            tab.paint(canvas);
        }
    }
}
