//! The dialog that names a new prefab, material, level, graph, variable, event, component, type or layer.

use imgui::Ui;
use wirework_ecs::Type;
use wirework_project::{FileKind, Holder, Place, Project, Refusal, Scene, Table, short_name};

use crate::game::type_picker;
use crate::landmark::landmark;
use crate::request::Request;
use crate::theme;
use crate::widgets::{Answer, dialog, dialog_buttons, hint, marked, property};

/// What is to be made. Entities are those of the open level or prefab, by name.
#[derive(Clone)]
pub(crate) enum Question {
    Prefab(String),
    /// A file for this entity's material.
    Material(String),
    Level,
    /// A graph for these entities; for the level if there are none, and for the game with `None`.
    Graph(Option<Vec<String>>),
    Event,
    /// A component, which these entities get at once.
    Component(Vec<String>),
    Enum,
    Record,
    Layer,
    Declaration(Table),
}

pub(crate) struct Prompt {
    question: Question,
    typed: String,
    ty: Type,
    /// An enum's, with commas between.
    choices: String,
    /// Why the last answer was refused.
    refusal: Option<String>,
}

impl Prompt {
    pub(crate) fn new(question: Question, project: &Project, scene: Option<&Scene>) -> Prompt {
        let typed = match (&question, scene) {
            (Question::Prefab(name), Some(scene)) => {
                scene.find(name).map(|entity| scene.prefab_name(project, entity))
            }
            (Question::Material(name), _) => project
                .numbered_file_name(FileKind::Material, name)
                .ok()
                .map(|file| short_name(&file).to_owned()),
            (Question::Level, _) => {
                let wish = format!("level_{}", project.levels().len() + 1);
                project
                    .numbered_file_name(FileKind::Level, &wish)
                    .ok()
                    .map(|file| short_name(&file).to_owned())
            }
            (Question::Graph(names), _) => {
                with_holder(names, project, scene, |holder| Ok(holder.graph_name(project))).ok()
            }
            _ => None,
        };
        Prompt {
            question,
            typed: typed.unwrap_or_default(),
            ty: Type::Int,
            choices: String::new(),
            refusal: None,
        }
    }

    fn words(&self) -> (String, &'static str) {
        let (title, words) = match &self.question {
            Question::Prefab(name) => {
                let words = "It is kept in a file with its children, and becomes the first copy. Changing the prefab changes every copy.";
                return (format!("Make a prefab of {name}"), words);
            }
            Question::Material(_) => (
                "Share this material",
                "It is kept in a file. Drag it from Assets on to other entities, and they all follow that file.",
            ),
            Question::Level => (
                "New level",
                "It gets a floor and a camera. If the starting level has a camera, its player and its graphs come too.",
            ),
            Question::Graph(_) => ("New graph", "It is attached and opened."),
            Question::Event => ("New event", "One graph sends it, and any other can listen for it."),
            Question::Component(_) => {
                ("New component", "Values that an entity carries, which any graph can read and set.")
            }
            Question::Declaration(Table::Variables) => {
                ("New variable", "Every graph can read and set it, in every level.")
            }
            Question::Enum => (
                "New enum",
                "A type whose value is one of some choices. Its name starts with a capital letter.",
            ),
            Question::Record => (
                "New record",
                "A type that holds several named values. Its name starts with a capital letter.",
            ),
            Question::Layer => (
                "New layer",
                "A kind of body, such as debris. It collides with every layer until you say otherwise.",
            ),
            Question::Declaration(Table::Constants) => {
                ("New constant", "Every graph can read it, and none can set it.")
            }
            Question::Declaration(Table::Columns(_)) => ("New column", "Each row has its own value."),
            Question::Declaration(Table::Enum(name)) => {
                return (format!("New choice of {name}"), "It comes after the others.");
            }
            Question::Declaration(Table::Record(name)) => {
                return (format!("New field of {name}"), "Each value of this type has one.");
            }
            Question::Declaration(Table::Event(name)) => {
                return (format!("New output of {name}"), "A value that is sent with the event.");
            }
            Question::Declaration(Table::Component(name)) => {
                return (format!("New field of {name}"), "Each entity has its own value.");
            }
        };
        (title.to_owned(), words)
    }

    /// True once it is over.
    pub(crate) fn show(
        &mut self,
        ui: &Ui,
        project: &Project,
        scene: Option<&Scene>,
        requests: &mut Vec<Request>,
    ) -> bool {
        let (title, words) = self.words();
        let over = dialog(ui, "prompt", &title, 400.0, || {
            hint(ui, words);
            let has_type =
                matches!(&self.question, Question::Declaration(table) if !matches!(table, Table::Enum(_)));
            let has_choices = matches!(self.question, Question::Enum);
            match has_type || has_choices {
                true => property(ui, "Name", ""),
                false => ui.set_next_item_width(-1.0),
            }
            // The field keeps the keyboard, so that a name that is refused can be put right at once.
            let is_in_front = ui.is_window_focused();
            if is_in_front && !ui.is_any_item_active() && !ui.is_any_mouse_down() {
                ui.set_keyboard_focus_here();
            }
            if ui.input_text("##name", &mut self.typed).hint("Name").build() {
                self.refusal = None;
            }
            landmark(ui, "prompt/name");
            if has_type {
                property(ui, "Type", "What it holds");
                self.ty = type_picker(ui, "prompt/type", project, &self.ty).unwrap_or(self.ty.clone());
            }
            if has_choices {
                property(ui, "Choices", "With commas between");
                if ui.input_text("##choices", &mut self.choices).hint("calm, angry").build() {
                    self.refusal = None;
                }
                landmark(ui, "prompt/choices");
            }
            if let Some(refusal) = &self.refusal {
                marked(ui, theme::ERROR, refusal, ui.content_region_avail()[0]);
                landmark(ui, "prompt/refusal");
            }
            // A key that closes the list of types does not answer the dialog too.
            let answer = dialog_buttons(ui, "prompt", "Create", None, !self.typed.trim().is_empty());
            match answer.filter(|_| is_in_front)? {
                Answer::Yes => match self.make(project, scene) {
                    Ok(made) => requests.extend(made),
                    Err(refusal) => {
                        self.refusal = Some(refusal.0);
                        crate::paint::again();
                        return None;
                    }
                },
                Answer::No | Answer::Cancel => {}
            }
            Some(())
        });
        over.is_some()
    }

    fn make(&self, project: &Project, scene: Option<&Scene>) -> Result<Vec<Request>, Refusal> {
        let name = self.typed.trim();
        let (edit, opened) = match (&self.question, scene) {
            (Question::Prefab(entity), Some(scene)) if let Some(entity) = scene.find(entity) => {
                (scene.make_prefab(project, entity, name)?, None)
            }
            (Question::Material(entity), Some(scene)) if let Some(entity) = scene.find(entity) => {
                (scene.share_material(project, entity, name)?, None)
            }
            (Question::Prefab(entity) | Question::Material(entity), _) => {
                return Err(Refusal(format!("`{entity}` is no longer there.")));
            }
            (Question::Level, _) => project.add_level(name).map(|edit| (edit.clone(), Some(edit.place)))?,
            (Question::Graph(names), _) => {
                let (edit, file) =
                    with_holder(names, project, scene, |holder| holder.new_graph(project, name))?;
                (edit, Some(Place::File(file)))
            }
            (Question::Event, _) => (project.add_table(&Table::Event(name.to_owned()))?, None),
            (Question::Component(names), Some(scene)) if !names.is_empty() => {
                (scene.add_new_component(project, &scene.find_all(names), name)?, None)
            }
            (Question::Component(_), _) => (project.add_table(&Table::Component(name.to_owned()))?, None),
            (Question::Enum, _) => (project.add_enum(name, &self.choices)?, None),
            (Question::Layer, _) => (project.add_layer(name)?, None),
            (Question::Record, _) => (project.add_table(&Table::Record(name.to_owned()))?, None),
            (Question::Declaration(table), _) => (project.declare(table, name, &self.ty)?, None),
        };
        Ok([Request::Edit(edit)].into_iter().chain(opened.map(Request::Reveal)).collect())
    }
}

fn with_holder<T>(
    names: &Option<Vec<String>>,
    project: &Project,
    scene: Option<&Scene>,
    act: impl FnOnce(Holder<'_>) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    match (names, scene) {
        (None, _) => act(Holder::Game(project)),
        (Some(names), Some(scene)) if names.is_empty() => act(Holder::Level(scene)),
        (Some(names), Some(scene)) => act(Holder::Entities(scene, &scene.find_all(names))),
        (Some(_), None) => Err(Refusal("No level is open.".to_owned())),
    }
}
