//! The formulas in a game's levels and prefabs: compiling each once, saying where one is wrong, and attaching them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use toml::de::DeTable;
use wirework_ecs::Text;
use wirework_graph::{Environment, EventId, Program, Severity};

use super::components::formula_in;
use super::document::{Document, Problems};
use crate::derived::{Field, Handler, Use, at_start, declare_event, order};
use crate::draft::{BlueprintFile, Draft};
use crate::features::names::Name;
use crate::features::spawning::{Attachment, Blueprint, Part};
use crate::game::Game;
use crate::problem::TextFile;

/// A level or a prefab as it was read. Its document may be only an excerpt, if its blueprint has `starts`.
pub(super) struct Reading<'a> {
    pub read: &'a BlueprintFile,
    pub file: Option<&'a TextFile>,
    pub document: Option<&'a Document<'a>>,
}

/// A formula, by the place of the file that it is written in, its field and its text.
type Written<'a> = (usize, Field, &'a Text);

/// Every formula, ready to be linked after the game's graphs.
pub(super) struct Formulas {
    /// The game's, and the event that they listen for.
    pub environment: Environment,
    pub event: EventId,
    pub programs: Vec<Program>,
    /// By file: each part that has one of the programs, and that program's place among all the game's.
    attached: BTreeMap<Text, Vec<(usize, usize)>>,
}

struct Compiler<'a> {
    /// The prefabs in their order, and then the levels.
    readings: &'a [Reading<'a>],
    blueprints: Vec<&'a Blueprint>,
    problems: &'a Problems,
    /// Each formula's place in its file, and its graph unless it has errors.
    compiled: BTreeMap<Written<'a>, (Range<usize>, Option<Handler>)>,
    errors: BTreeMap<(Field, Text), String>,
}

impl Formulas {
    /// `None` if there are none. What is wrong with each is also noted in the draft.
    pub(super) fn compile(
        draft: &mut Draft,
        readings: &[Reading<'_>],
        problems: &Problems,
    ) -> Option<Formulas> {
        let blank = Blueprint::default();
        let blueprints: Vec<_> =
            readings.iter().map(|it| it.read.blueprint.as_deref().unwrap_or(&blank)).collect();
        let mut found = Vec::new();
        for (index, blueprint) in blueprints.iter().enumerate() {
            for (place, part) in blueprint.parts.iter().enumerate() {
                found.extend(part.formulas.iter().map(|(&field, text)| ((index, place), field, text)));
            }
        }
        found.first()?;
        let mut environment = draft.names.environment.clone();
        let event = declare_event(&mut environment);
        let (compiled, errors) = Default::default();
        let mut compiler = Compiler { readings, blueprints, problems, compiled, errors };
        let written: Vec<Written<'_>> = found
            .iter()
            .map(|&(at, field, text)| compiler.compile(at, field, text, draft, &environment))
            .collect();

        let handler = |written| compiler.compiled[written].1.as_ref();
        let uses: Vec<Use<'_>> = std::iter::zip(&found, &written)
            .map(|(&(at, field, _), it)| Use { at, field, reads: handler(it).map_or(&[], |it| &it.reads) })
            .collect();
        let order =
            order(&compiler.blueprints, draft.prefabs.len(), environment.registry().id::<Name>(), &uses);
        let ranked: BTreeSet<_> = std::iter::zip(&order.ranks, &written).collect();
        let programs =
            ranked.iter().map(|(_, it)| handler(it).map(|it| it.program.clone()).unwrap_or_default());
        let (programs, mut attached) = (programs.collect(), BTreeMap::<Text, Vec<_>>::new());
        let places: BTreeMap<_, _> = ranked.into_iter().zip(draft.graphs.len()..).collect();
        for (&((file, part), ..), key) in found.iter().zip(std::iter::zip(&order.ranks, &written)) {
            attached.entry(readings[file].read.file.clone()).or_default().push((part, places[&key]));
        }

        // Each copy of a prefab has the prefab's cycle again.
        let mut reported = BTreeSet::new();
        for cycle in &order.cycles {
            let formulas: Vec<Written<'_>> = cycle.iter().map(|&index| written[index]).collect();
            let name = |&index: &usize| {
                let ((file, part), (component, field), _) = found[index];
                let (path, info) =
                    (&compiler.blueprints[file].parts[part].path, environment.registry().info(component));
                format!("`{path}.{}.{}`", info.name, info.fields[field].name)
            };
            if reported.insert(BTreeSet::from_iter(formulas.clone())) {
                compiler.report_cycle(&formulas, &cycle.iter().map(name).collect::<Vec<_>>());
            }
        }
        draft.formula_errors = compiler.errors;
        Some(Formulas { environment, event, programs, attached })
    }

    /// Gives derived fields their first values, in the draft and the game, and in the game their programs too.
    pub(super) fn attach(&self, draft: &mut Draft, game: &mut Arc<Game>) {
        let levels = draft.levels.iter_mut().map(|file| (file, true));
        for (file, is_level) in levels.chain(draft.prefabs.iter_mut().map(|file| (file, false))) {
            let Some((programs, read)) = self.attached.get(&file.file).zip(file.blueprint.as_ref()) else {
                continue;
            };
            let mut blueprint = at_start(game, read, programs);
            file.blueprint = Some(Arc::new(blueprint.clone()));
            for &(part, program) in programs {
                blueprint.parts[part].graphs.push(Attachment { program, given: Vec::new() });
            }
            let game = Arc::get_mut(game).expect("nothing plays it yet");
            match is_level {
                true => game.levels.insert(file.level_name().into(), blueprint.into()),
                false => game.prefabs.insert(file.file.clone(), blueprint.into()),
            };
        }
    }
}

impl<'a> Compiler<'a> {
    fn compile(
        &mut self,
        (mut index, mut place): (usize, usize),
        field: Field,
        text: &'a Text,
        draft: &Draft,
        environment: &Environment,
    ) -> Written<'a> {
        while let Some(copied) = self.blueprints[index].parts[place].copied
            && self.blueprints[copied.prefab].parts[copied.part].formulas.get(&field) == Some(text)
        {
            (index, place) = (copied.prefab, copied.part);
        }
        let (written, reading) = ((index, field, text), &self.readings[index]);
        if self.compiled.contains_key(&written) {
            return written;
        }
        let file = reading.file.expect("it has been read");
        let component = &environment.registry().info(field.0).name;
        let span = self.locate(index, place, component, text).unwrap_or_default();
        let (catalog, line) = (draft.names.engine.nodes.catalog(), file.line_at(span.start) as u32);
        let handler = Handler::compile(text, field, (&reading.read.file, line), catalog, environment);
        // With escapes, places in the formula are not places in the file.
        let start = file.text[span.clone()].find(&format!("={text}")).map(|before| span.start + before + 1);
        for error in handler.as_ref().err().into_iter().flatten().filter(|it| it.severity == Severity::Error)
        {
            let span = start.map_or(span.clone(), |start| start + error.span.start..start + error.span.end);
            self.report(written, span, &error.message, &error.help);
        }
        self.compiled.insert(written, (span, handler.ok()));
        written
    }

    /// Where a part's formula is in its file, with its quotes.
    fn locate(&self, index: usize, place: usize, component: &str, text: &str) -> Option<Range<usize>> {
        let (reading, Blueprint { parts, starts, .. }) = (&self.readings[index], self.blueprints[index]);
        let own = parts[place].copied.map_or(place, |copied| copied.root);
        let Some(&[start, end]) = starts.get(own..own + 2) else {
            return span_in(&reading.document?.root, &parts[place], component, text);
        };
        let tables = DeTable::parse(&reading.file?.text[start..end]).ok()?;
        span_in(tables.get_ref(), &parts[place], component, text)
            .map(|span| start + span.start..start + span.end)
    }

    fn report(&mut self, (index, field, text): Written<'_>, span: Range<usize>, message: &str, help: &str) {
        self.errors.entry((field, text.clone())).or_insert_with(|| format!("{message}; {help}"));
        self.readings[index]
            .file
            .into_iter()
            .for_each(|file| self.problems.add(file.error(span.clone(), message, help)));
    }

    fn report_cycle(&mut self, formulas: &[Written<'a>], names: &[String]) {
        let (message, help) = match names {
            [one] => (
                format!("the formula of {one} reads itself"),
                "to build on a field's last value, set it in a graph",
            ),
            _ => (
                format!(
                    "these formulas go round in a circle: {} reads {}",
                    names[0],
                    [&names[1..], &names[..1]].concat().join(", which reads ")
                ),
                "give one of these fields a plain value",
            ),
        };
        self.report(formulas[0], self.compiled[&formulas[0]].0.clone(), &message, help);
        for &(_, field, text) in formulas {
            self.errors.entry((field, text.clone())).or_insert_with(|| format!("{message}; {help}"));
        }
    }
}

fn span_in(root: &DeTable<'_>, part: &Part, component: &str, text: &str) -> Option<Range<usize>> {
    let mut table = root;
    for (among, key) in ["entities"].into_iter().chain(std::iter::repeat("children")).zip(&part.keys) {
        table = table.get(among)?.get_ref().get(key.as_str())?.get_ref().as_table()?;
    }
    let mut fields = table.get(component)?.get_ref().as_table()?.values();
    fields.find(|node| formula_in(node) == Some(text)).map(|node| node.span())
}
