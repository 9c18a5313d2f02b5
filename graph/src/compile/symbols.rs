//! What a debugger has to know of a program, which is found by compiling its graph again.
//!
//! Fused instructions leave most pure nodes' values in no register. So each has a probe: a routine of its own that works
//! it out from the registers of the step that reads it. The game's own code is the same whether it is debugged or not.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wirework_ecs::{Text, Type, Value};

use super::inquiry::Inquiry;
use super::{Code, Compiler, Outputs, with_compiler};
use crate::bytecode::{RoutineId, Slot, Typed};
use crate::catalog::Catalog;
use crate::environment::Environment;
use crate::model::{Graph, Kind, NodeId, Source, pin};
use crate::program::{Program, Routine};
use crate::vm::Scope;

/// The most values that are shown of one step's formulas.
const MAX_PROBES: usize = 48;

/// The names and probes of one program.
pub struct Symbols {
    pub(super) source: Arc<Graph>,
    /// The program without its code.
    pub(super) shape: Program,
    known: Vec<Known>,
    /// By the first instruction of each step, and of each routine.
    sites: BTreeMap<u32, Site>,
}

/// One value on a wire.
pub struct Probe {
    /// The key of the node that gives it.
    pub node: Text,
    /// That node's output.
    pub pin: Text,
    /// The step's own input that it goes to, if any.
    pub input: Option<Text>,
    /// What works it out, just before the step.
    pub inquiry: Inquiry,
}

struct Site {
    known: Option<usize>,
    kept: [u16; 2],
    probes: Vec<Probe>,
}

/// A head or a step that has certainly run, and the one with outputs before it.
struct Known {
    node: NodeId,
    outputs: Vec<(String, Typed)>,
    names: Vec<(String, Typed)>,
    outer: Option<usize>,
}

struct Mark {
    offset: u32,
    origin: u32,
    known: Option<usize>,
}

#[derive(Default)]
pub(super) struct Recorder {
    known: Vec<Known>,
    /// Beside the compiler's `learnt`: the latest of `known` by then.
    chain: Vec<Option<usize>>,
    pending: Vec<Mark>,
    marks: Vec<(RoutineId, Vec<Mark>)>,
}

fn outwards(known: &[Known], from: Option<usize>) -> impl Iterator<Item = &Known> {
    std::iter::successors(from.map(|from| &known[from]), |it| it.outer.map(|outer| &known[outer]))
}

impl Recorder {
    fn tip(&self) -> Option<usize> {
        self.chain.last().copied().flatten()
    }

    pub(super) fn forget_since(&mut self, count: usize) {
        self.chain.truncate(count);
    }

    pub(super) fn finish(&mut self, routine: RoutineId) {
        self.marks.push((routine, std::mem::take(&mut self.pending)));
    }
}

impl Symbols {
    /// Those of the program at a place among a game's. `None` if it has no [source](Program::with_source).
    pub fn new(
        program: &Program,
        place: u32,
        catalog: &Catalog,
        environment: &Environment,
    ) -> Option<Symbols> {
        let source = program.source()?.clone();
        let shape = program.shape();
        with_compiler(&source.clone(), catalog, environment, |mut compiler| {
            compiler.recorder = Some(Recorder::default());
            compiler.items();
            let Recorder { known, marks, .. } = compiler.recorder.take()?;
            let (keys, mut probes) = (compiler.graph.keys(), shape.clone());
            let nodes: BTreeMap<u32, NodeId> = compiler.origins.iter().map(|(&id, &it)| (it, id)).collect();
            compiler.aside_of = Some(place);

            let mut found = BTreeMap::new();
            for (routine, marks) in marks {
                let Routine { code, plain, held, .. } = program.routines.get(routine.index())?;
                let kept = [plain.kept, held.kept];
                found.insert(code.start, (None, kept, Vec::new()));
                for (nth, mark) in marks.iter().enumerate() {
                    // A `for`, or a node that lasts, has read its inputs before its passes.
                    let has_read = nth
                        .checked_sub(1)
                        .map(|before| &marks[before])
                        .is_some_and(|before| before.origin == mark.origin && before.offset != mark.offset);
                    let step = Some(nodes[&mark.origin]).filter(|_| !has_read);
                    let chain: Vec<&Known> = outwards(&known, mark.known).collect();
                    found.insert(
                        code.start + mark.offset,
                        (mark.known, kept, compiler.probe(step, &chain, kept, &mut probes)),
                    );
                }
            }
            let linked = Inquiry::link(probes, catalog, environment)?;
            let site = |(at, (known, kept, probed)): (u32, (_, _, Vec<Probed>))| {
                let probe = |it: Probed| Probe {
                    node: keys.get(&it.node).map(|key| key.as_str().into()).unwrap_or_default(),
                    pin: it.pin.into(),
                    input: it.input.map(Text::from),
                    inquiry: Inquiry::of(&linked, it.routine, it.result, kept),
                };
                (at, Site { known, kept, probes: probed.into_iter().map(probe).collect() })
            };
            Some(Symbols { source, shape, known, sites: found.into_iter().map(site).collect() })
        })
    }

    fn site(&self, at: u32) -> Option<&Site> {
        Some(self.sites.range(..=at).next_back()?.1)
    }

    /// The probes of the step that begins with an instruction.
    pub fn probes(&self, at: u32) -> &[Probe] {
        self.sites.get(&at).map_or(&[], |site| &site.probes)
    }

    /// The names that a routine has at an instruction, latest first.
    pub(super) fn names(&self, at: Option<u32>) -> impl Iterator<Item = &(String, Typed)> {
        let known = at.and_then(|at| self.site(at)?.known);
        outwards(&self.known, known).flat_map(|known| known.names.iter().rev())
    }

    /// How many plain and held registers that routine keeps.
    pub(super) fn kept(&self, at: Option<u32>) -> [u16; 2] {
        at.and_then(|at| self.site(at)).map_or([0; 2], |site| site.kept)
    }

    /// The inputs, `let`s, `var`s and loops' items that a scope of this program has, oldest first.
    pub fn locals(&self, scope: &Scope) -> Vec<(&str, Value, &Type)> {
        let mut seen = BTreeSet::new();
        let names = self.names(scope.at).filter(|(name, _)| seen.insert(name));
        let mut locals: Vec<_> =
            names.filter_map(|(name, it)| Some((&**name, scope.read(it)?, &it.ty))).collect();
        locals.reverse();
        locals
    }
}

struct Probed {
    node: NodeId,
    pin: String,
    input: Option<String>,
    routine: usize,
    result: Typed,
}

impl Compiler<'_> {
    /// Marks the next instruction as a step's first.
    pub(super) fn begin_step(&mut self) {
        self.code.begin_step();
        if let Some(recorder) = &mut self.recorder {
            recorder.pending.push(Mark {
                offset: self.code.len(),
                origin: self.code.origin,
                known: recorder.tip(),
            });
        }
    }

    pub(super) fn note_known(&mut self, id: NodeId, outputs: &Outputs) {
        let Some(outer) = self.recorder.as_ref().map(Recorder::tip) else { return };
        let node = &self.graph[id];
        let is_event = matches!(&node.kind, Kind::Event { .. })
            || matches!(&node.kind, Kind::Call(name) if name == "wait_for");
        let has_values =
            (self.steps.contains(&id) || node.kind.is_root()) && (!is_event || self.takes_values(id));
        let is_kept = |(_, value): &&(String, Typed)| match value.slot {
            Slot::Plain(register) => register.0 < Code::TEMPORARY,
            Slot::Held(register) => register.0 < Code::TEMPORARY,
        };
        let outputs: Vec<_> =
            outputs.iter().flatten().filter(|_| has_values).filter(is_kept).cloned().collect();
        let name = |pin: &String| match (&node.kind, &node.name) {
            (Kind::Event { outputs, .. }, _) => {
                Some(outputs.iter().find(|(it, _)| it == pin).map_or(pin, |it| &it.1).clone())
            }
            (Kind::Function { .. }, _) => Some(pin.clone()),
            (_, Some(name)) if pin == pin::RESULT => Some(name.clone()),
            (_, name) => name.as_ref().map(|name| format!("{name}.{pin}")),
        };
        let names = outputs.iter().filter_map(|(pin, value)| Some((name(pin)?, value.clone()))).collect();
        let Some(recorder) = &mut self.recorder else { return };
        recorder.chain.push(if outputs.is_empty() { outer } else { Some(recorder.known.len()) });
        recorder.known.extend((!outputs.is_empty()).then_some(Known { node: id, outputs, names, outer }));
    }

    /// Compiles a routine for each value under a step, and for each output of the latest step before it that has any.
    fn probe(
        &mut self,
        step: Option<NodeId>,
        chain: &[&Known],
        kept: [u16; 2],
        into: &mut Program,
    ) -> Vec<Probed> {
        let (graph, mut wires, mut seen) = (self.graph, Vec::new(), BTreeSet::new());
        let mut readers = Vec::from_iter(step);
        while let Some(reader) = readers.pop().filter(|_| wires.len() < MAX_PROBES) {
            for input in &graph[reader].inputs {
                let Source::Wire(from, pin) = &input.source else { continue };
                let own = (Some(reader) == step).then(|| input.pin.clone());
                if seen.insert((*from, pin)) || own.is_some() {
                    wires.push((*from, pin.clone(), own));
                    readers.extend(
                        Some(*from).filter(|it| !self.steps.contains(it) && !graph[*it].kind.is_root()),
                    );
                }
            }
        }
        let latest =
            chain.first().into_iter().flat_map(|it| it.outputs.iter().map(|(pin, _)| (it.node, pin)));
        wires.extend(latest.filter(|wire| !seen.contains(wire)).map(|(from, pin)| (from, pin.clone(), None)));

        let wanted: BTreeSet<NodeId> = wires.iter().map(|&(from, ..)| from).collect();
        let needed = chain.iter().rev().filter(|known| wanted.contains(&known.node));
        (self.known, self.learnt) =
            (needed.map(|it| (it.node, Some(it.outputs.clone()))).collect(), Vec::new());
        let probed = wires.into_iter().take(MAX_PROBES).filter_map(|(node, pin, input)| {
            self.forget_since(0);
            let (routine, result) =
                self.aside(kept, into, |it| it.wire(node, pin::VALUE, node, &pin, None))?;
            Some(Probed { node, pin, input, routine, result })
        });
        probed.collect()
    }
}
