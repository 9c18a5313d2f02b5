//! Attaching graphs to entities, to a level or to the game, and giving their parameters values.

use wirework_ecs::{Entity, Value};
use wirework_graph::choose;
use wirework_sim::{Attachment, Draft};

use super::Scene;
use super::writer::Writer;
use crate::staged::{Staged, stem};
use crate::toml_text::{same, tidied};
use crate::{Edit, FileKind, Place, Project, Refusal, short_name};

/// One of the graphs that something has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attached {
    /// Its place in [`Draft::graphs`].
    pub graph: usize,
    /// How many uses of the same graph come before it. A file can attach one twice.
    pub nth: usize,
}

impl Attached {
    pub(super) fn all(graphs: &[Attachment]) -> impl Iterator<Item = (Attached, &Attachment)> {
        graphs.iter().enumerate().map(|(at, graph)| {
            let nth = graphs[..at].iter().filter(|earlier| earlier.program == graph.program).count();
            (Attached { graph: graph.program, nth }, graph)
        })
    }

    pub(super) fn position(self, graphs: &[Attachment]) -> Option<usize> {
        (0..graphs.len()).filter(|&at| graphs[at].program == self.graph).nth(self.nth)
    }

    pub(super) fn find(self, graphs: &[Attachment]) -> Option<&Attachment> {
        self.position(graphs).map(|at| &graphs[at])
    }
}

pub(super) fn given(graph: &Attachment, parameter: usize) -> Option<&Value> {
    graph.given.iter().find(|(index, _)| *index == parameter).map(|(_, value)| value)
}

pub(super) fn give(graph: &mut Attachment, parameter: usize, value: Option<Value>) {
    if given(graph, parameter) != value.as_ref() {
        graph.given.retain(|(index, _)| *index != parameter);
        graph.given.extend(value.map(|value| (parameter, value)));
    }
}

/// Something that has graphs.
#[derive(Clone, Copy)]
pub enum Holder<'a> {
    /// The game, whose graphs outlive its levels.
    Game(&'a Project),
    /// A level itself.
    Level(&'a Scene),
    /// Each of some entities.
    Entities(&'a Scene, &'a [Entity]),
}

impl<'a> Holder<'a> {
    /// The game that it is in.
    pub fn draft(self) -> &'a Draft {
        match self {
            Holder::Game(project) => &project.loaded().draft,
            Holder::Level(scene) | Holder::Entities(scene, _) => scene.draft(),
        }
    }

    fn lists(self) -> Vec<&'a [Attachment]> {
        match self {
            Holder::Game(_) => vec![&self.draft().own_graphs],
            Holder::Level(scene) => vec![&scene.blueprint.graphs],
            Holder::Entities(scene, all) => {
                all.iter().map(|&entity| &scene.part(entity).graphs[..]).collect()
            }
        }
    }

    /// Its graphs; of several entities, those that all of them have.
    pub fn graphs(self) -> Vec<Attached> {
        let lists = self.lists();
        let first =
            lists.first().into_iter().flat_map(|graphs| Attached::all(graphs)).map(|(which, _)| which);
        first.filter(|which| lists.iter().all(|graphs| which.find(graphs).is_some())).collect()
    }

    /// What each of them gives a parameter, which is named by its index.
    pub fn given(self, which: Attached, parameter: usize) -> Vec<Option<&'a Value>> {
        self.lists().into_iter().map(|graphs| given(which.find(graphs)?, parameter)).collect()
    }

    fn files(self) -> Staged {
        match self {
            Holder::Game(project) => Staged::of(project),
            Holder::Level(scene) | Holder::Entities(scene, _) => scene.files.clone(),
        }
    }

    /// Changes each list of graphs, which `change` is given beside those of its prefab.
    fn change(
        self,
        mut files: Staged,
        label: String,
        mut change: impl FnMut(&mut Vec<Attachment>, &[Attachment]) -> Result<(), Refusal>,
    ) -> Result<Edit, Refusal> {
        let (file, entities) = match self {
            Holder::Game(project) => (project.settings_name().to_owned(), None),
            Holder::Level(scene) if scene.is_prefab() => {
                return Err(Refusal("A prefab's graphs go on its entities.".to_owned()));
            }
            Holder::Level(scene) => (scene.file.clone(), None),
            Holder::Entities(scene, entities) => (scene.file.clone(), Some(entities)),
        };
        let blueprint = files.blueprint(&file).cloned().unwrap_or_default();
        files.change_near(&file, entities.unwrap_or_default(), |toml, files| {
            let mut writer = Writer::new(toml, files, &blueprint.parts);
            for old in entities.into_iter().flatten().map(|entity| &blueprint.parts[entity.index() as usize])
            {
                let (base, mut new) = (files.inherited(old), old.clone());
                change(&mut new.graphs, base.as_ref().map_or(&[], |base| &base.graphs))?;
                writer.entity(old, &new, base.as_ref());
            }
            if entities.is_none() {
                let old =
                    if let Holder::Game(_) = self { &files.draft.own_graphs } else { &blueprint.graphs };
                let mut new = old.clone();
                change(&mut new, &[])?;
                writer.graphs(&[], old, &new, &[]);
            }
            Ok(())
        })?;
        let names = entities
            .into_iter()
            .flatten()
            .map(|entity| blueprint.parts[entity.index() as usize].path.to_string());
        let place = if let Holder::Game(_) = self {
            Place::File(file)
        } else {
            Place::Entities(file, names.collect())
        };
        Ok(files.into_edit(label, place))
    }

    /// Attaches the graph in a file, where it is not attached already.
    pub fn attach(self, file: &str) -> Result<Edit, Refusal> {
        self.attach_in(self.files(), file, "Attach")
    }

    fn attach_in(self, files: Staged, file: &str, verb: &str) -> Result<Edit, Refusal> {
        let names: Vec<_> = files.draft.graphs.iter().map(|graph| graph.file.clone()).collect();
        let graph = choose(file, &names)
            .ok_or_else(|| Refusal(format!("{file} is not a graph that can be attached.")))?;
        let which = Attached { graph, nth: 0 };
        self.change(files, format!("{verb} graph {}", short_name(file)), |graphs, inherited| {
            if which.find(graphs).is_none() {
                graphs.push(
                    which
                        .find(inherited)
                        .cloned()
                        .unwrap_or(Attachment { program: graph, given: Vec::new() }),
                );
            }
            Ok(())
        })
    }

    /// A name for a new graph of its own, which no graph has yet.
    pub fn graph_name(self, project: &Project) -> String {
        let wish = match self {
            Holder::Entities(scene, &[first, ..]) => {
                scene.part(first).keys.last().map_or("", |key| stem(key))
            }
            Holder::Level(scene) | Holder::Entities(scene, _) => short_name(&scene.file),
            Holder::Game(_) => "game",
        };
        project
            .numbered_file_name(FileKind::Graph, wish)
            .map_or(wish.to_owned(), |file| short_name(&file).to_owned())
    }

    /// Makes `graphs/NAME.wire` and attaches it. Returns that file's name too.
    pub fn new_graph(self, project: &Project, name: &str) -> Result<(Edit, String), Refusal> {
        let (mut files, made) = (self.files(), project.new_graph(name)?);
        let file = made.place.file().to_owned();
        files.take(made);
        files.reload();
        Ok((self.attach_in(files, &file, "New")?, file))
    }

    /// Takes a graph off. Its file stays.
    pub fn detach(self, which: Attached) -> Result<Edit, Refusal> {
        let label = format!("Detach graph {}", short_name(&self.draft().graphs[which.graph].file));
        self.change(self.files(), label, |graphs, _| {
            which.position(graphs).map(|at| graphs.remove(at));
            Ok(())
        })
    }

    /// Gives a parameter a value, or with `None` leaves it to the prefab or the graph.
    pub fn set_parameter(
        self,
        which: Attached,
        index: usize,
        value: Option<&Value>,
    ) -> Result<Edit, Refusal> {
        let parameter =
            self.draft().graphs[which.graph].parameters.iter().find(|parameter| parameter.index == index);
        let parameter = parameter.ok_or_else(|| Refusal("The graph has no such parameter.".to_owned()))?;
        self.change(self.files(), format!("Set {}", parameter.name.replace('_', " ")), |graphs, inherited| {
            let Some(graph) = which.position(graphs).map(|at| &mut graphs[at]) else { return Ok(()) };
            let inherited = which.find(inherited).and_then(|graph| given(graph, index));
            let old = given(graph, index).cloned().unwrap_or_else(|| parameter.ty.default_value());
            let value = value.map(|value| tidied(value, &old, &parameter.ty, None)).transpose()?;
            let anyway = inherited.or(parameter.default.as_ref());
            let value = value.filter(|value| !anyway.is_some_and(|anyway| same(value, anyway)));
            give(graph, index, value.or(inherited.cloned()));
            Ok(())
        })
    }
}
