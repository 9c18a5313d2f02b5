//! Writes items and statements, and notes what the graph lacks for its text to read back the same.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::Peekable;

use super::Binding;
use super::formula::Formula;
use super::outline::{After, Outline};
use crate::catalog::Catalog;
use crate::model::{Flow, Graph, Item, Kind, Manner, NodeId, Policy, Source, pin};

/// Something that the graph must be given before its text is right.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// This output has no name, or one that is taken.
    Name(NodeId, String),
    /// This pure node is read outside any handler, so it goes before the item of the second node.
    TopLevel(NodeId, NodeId),
}

/// An output, as the text names it: an event's pin, or any other node whole.
pub(super) type Named = (NodeId, String);

pub(super) struct Printer<'a> {
    pub graph: &'a Graph,
    pub catalog: &'a Catalog,
    pub outline: &'a Outline,
    pub needs: BTreeSet<Need>,
    pub reads: BTreeMap<NodeId, usize>,
    /// What each name means at this point of the item, and at the top level.
    pub local: BTreeMap<&'a str, Named>,
    pub shared: BTreeMap<&'a str, Named>,
    /// How often each name is defined in the file.
    pub definitions: BTreeMap<&'a str, usize>,
    /// Nodes that need a `def` only for their depth. What is under them is looked at in the same pass.
    pub too_deep: Vec<NodeId>,
    /// Pure nodes whose `def` is written, or is an item.
    defined: BTreeSet<NodeId>,
    text: String,
    indent: usize,
    /// Whether a blank line is owed, and whether one may be written: not at the start of a block.
    gap: bool,
    started: bool,
}

pub(super) fn print(graph: &Graph, catalog: &Catalog, outline: &Outline) -> (String, BTreeSet<Need>) {
    let mut printer = Printer::new(graph, catalog, outline);
    printer.comments(&graph.header);
    printer.gap |= printer.items(&mut graph.items.iter().copied().peekable(), None);
    printer.comments(&graph.footer);
    (printer.text, printer.needs)
}

impl<'a> Printer<'a> {
    fn new(graph: &'a Graph, catalog: &'a Catalog, outline: &'a Outline) -> Printer<'a> {
        let (mut reads, mut definitions) = (BTreeMap::new(), BTreeMap::new());
        for (_, node) in graph.nodes() {
            node.sources().for_each(|from| *reads.entry(from).or_default() += 1);
            let outputs = if let Kind::Event { outputs, .. } = &node.kind { &outputs[..] } else { &[] };
            let function = if let Kind::Function { name, .. } = &node.kind { Some(name) } else { None };
            for name in node.name.iter().chain(function).chain(outputs.iter().map(|(_, name)| name)) {
                *definitions.entry(name.as_str()).or_default() += 1;
            }
        }
        let defined = graph.items.iter().filter(|item| matches!(item, Item::Def(_))).map(|item| item.node());
        let defined: BTreeSet<NodeId> = defined.collect();
        let (mut shared, mut needs) = (BTreeMap::new(), BTreeSet::new());
        let variables: BTreeSet<&str> =
            graph.items.iter().filter_map(|item| graph[item.node()].kind.declares()).collect();
        for &id in &defined {
            match graph[id].name.as_deref() {
                Some(name) if !shared.contains_key(name) && !variables.contains(name) => {
                    drop(shared.insert(name, (id, pin::RESULT.to_owned())))
                }
                _ => drop(needs.insert(Need::Name(id, pin::RESULT.to_owned()))),
            }
        }
        let (local, text) = (BTreeMap::new(), String::new());
        Printer {
            graph,
            catalog,
            outline,
            needs,
            reads,
            local,
            shared,
            definitions,
            too_deep: Vec::new(),
            defined,
            text,
            indent: 0,
            gap: false,
            started: false,
        }
    }

    fn line(&mut self, line: &str) {
        if std::mem::take(&mut self.gap) && self.started {
            self.text.push('\n');
        }
        self.text.extend(std::iter::repeat_n("  ", self.indent).chain([line, "\n"]));
        self.started = true;
    }

    fn comments(&mut self, lines: &[String]) {
        for line in lines {
            if line.is_empty() { self.gap = true } else { self.line(line) }
        }
    }

    /// A node's line, with the comments above and beside it.
    fn noted(&mut self, id: NodeId, line: &str) {
        self.comments(&self.graph[id].notes.above);
        self.with_comment_beside(id, line);
    }

    fn with_comment_beside(&mut self, id: NodeId, line: &str) {
        while let Some(deep) = self.too_deep.pop() {
            self.formula(deep, 0);
        }
        match &self.graph[id].notes.beside {
            Some(comment) => self.line(&format!("{line}  {comment}")),
            None => self.line(line),
        }
    }

    /// Writes what `inside` writes one level deeper.
    fn indented(&mut self, inside: impl FnOnce(&mut Self)) {
        (self.indent, self.started) = (self.indent + 1, false);
        inside(self);
        (self.indent, self.gap) = (self.indent - 1, false);
    }

    /// Writes the items that are `within` a state, or none, and says whether a blank line should follow.
    fn items(&mut self, items: &mut Peekable<impl Iterator<Item = Item>>, within: Option<NodeId>) -> bool {
        let (graph, mut after_block) = (self.graph, true);
        while let Some(item) = items.next_if(|item| graph[item.node()].within == within) {
            let (id, kind) = (item.node(), &graph[item.node()].kind);
            let is_block =
                matches!(item, Item::Loose(_)) || kind.starts_flow() || matches!(kind, Kind::State(_));
            self.gap |= std::mem::replace(&mut after_block, is_block) || is_block;
            if let Kind::State(name) = kind {
                self.noted(id, &format!("state {name} {{"));
                self.indented(|printer| {
                    printer.items(items, Some(id));
                    printer.comments(&graph[id].notes.below);
                });
                self.line("}");
            } else {
                self.item(item);
            }
        }
        after_block
    }

    fn item(&mut self, item: Item) {
        self.local.clear();
        let id = item.node();
        let node = &self.graph[id];
        if !matches!(item, Item::Loose(_)) {
            let inner = self.undefined(id);
            self.needs.extend(inner.into_iter().map(|def| Need::TopLevel(def, id)));
        }
        match (item, &node.kind) {
            (Item::Loose(_), _) => {
                self.line("loose {");
                return self.body(id, Some(id));
            }
            (_, kind) if kind.starts_flow() => {
                let head = self.head(id);
                self.noted(id, &head);
                self.body(id, node.flow(Flow::Next));
            }
            (_, Kind::Variable { name, ty, parameter }) => {
                let line = self.variable(id, if *parameter { "param" } else { "var" }, name, ty.as_ref());
                self.noted(id, &line);
            }
            (_, Kind::Action(name)) => {
                let value = self.value(id, pin::VALUE);
                self.noted(id, &format!("action {name} = {value}"));
            }
            _ => return self.def(id),
        }
        self.comments(&node.notes.below);
    }

    /// All of the first line of a handler or a function.
    fn head(&mut self, id: NodeId) -> String {
        let node = &self.graph[id];
        let mut words = vec![match &node.kind {
            Kind::Event { name, outputs, .. } if !outputs.is_empty() => {
                self.local.extend(outputs.iter().map(|(pin, name)| (name.as_str(), (id, pin.clone()))));
                let named = outputs
                    .iter()
                    .map(|(pin, name)| if pin == name { pin.clone() } else { format!("{pin}: {name}") });
                format!("on {name}({})", named.collect::<Vec<_>>().join(", "))
            }
            Kind::Event { name, .. } => format!("on {name}"),
            Kind::Function { name, inputs, outputs } => self.signature(id, name, inputs, outputs),
            Kind::When(_) => format!("when {}", self.value(id, pin::CONDITION)),
            _ => format!("every {}", self.value(id, pin::SECONDS)),
        }];
        let manner = node.kind.manner().unwrap_or_default();
        words.extend(
            Policy::WORDS
                .iter()
                .filter(|(policy, _)| *policy == manner.policy)
                .map(|(_, word)| (*word).to_owned()),
        );
        words.extend(manner.while_paused.then(|| Manner::WHILE_PAUSED.to_owned()));
        words.join(" ") + " {"
    }

    fn signature(
        &mut self,
        id: NodeId,
        name: &str,
        inputs: &'a [(String, String)],
        outputs: &[(String, String)],
    ) -> String {
        let listed: Vec<String> =
            inputs.iter().map(|(name, ty)| format!("{name}: {ty}{}", self.first_value(id, name))).collect();
        self.local.extend(inputs.iter().map(|(name, _)| (name.as_str(), (id, name.clone()))));
        let gives = match outputs {
            [] => String::new(),
            [(name, ty)] if name == pin::RESULT => format!(" -> {ty}"),
            _ => format!(
                " -> ({})",
                outputs.iter().map(|(name, ty)| format!("{name}: {ty}")).collect::<Vec<_>>().join(", ")
            ),
        };
        format!("fn {name}({}){gives}", listed.join(", "))
    }

    /// ` = value`, unless the input is empty.
    fn first_value(&mut self, id: NodeId, pin: &str) -> String {
        self.graph[id].input(pin).map(|_| format!(" = {}", self.value(id, pin))).unwrap_or_default()
    }

    fn variable(&mut self, id: NodeId, word: &str, name: &str, ty: Option<&String>) -> String {
        format!(
            "{word} {name}{}{}",
            ty.map(|ty| format!(": {ty}")).unwrap_or_default(),
            self.first_value(id, pin::VALUE)
        )
    }

    /// An item's steps, its labelled blocks and its closing brace.
    fn body(&mut self, item: NodeId, first: Option<NodeId>) {
        self.indented(|printer| {
            printer.chain(first, false, None);
            for &step in &printer.outline.labelled[&item] {
                printer.gap = true;
                printer
                    .line(&format!("label {} {{", printer.graph[step].label.as_deref().unwrap_or_default()));
                printer.indented(|printer| printer.chain(Some(step), true, None));
                printer.line("}");
            }
        });
        self.line("}");
    }

    /// The steps from `at` until flow reaches `until`, which the text around this block goes on with.
    fn chain(&mut self, mut at: Option<NodeId>, mut owned: bool, until: Option<NodeId>) {
        while let Some(id) = at.filter(|_| at != until) {
            let node = &self.graph[id];
            if let Some(label) = node.label.as_ref().filter(|_| !std::mem::take(&mut owned)) {
                return self.line(&format!("goto {label}"));
            }
            self.undefined(id).into_iter().for_each(|def| self.def(def));
            let head = self.statement(id);
            self.noted(id, &head);
            at = node.flow(Flow::Next);
            if node.kind == Kind::If {
                at = self.branches(id, until);
            } else if node.kind.is_loop() {
                self.indented(|printer| printer.chain(node.flow(Flow::Body), false, None));
                self.line("}");
            } else if let Kind::Fork(fork, count) = node.kind {
                for branch in 0..count {
                    self.indented(|printer| printer.chain(node.flow(Flow::Branch(branch)), false, None));
                    let joint = &format!("}} {} {{", fork.words()[1]);
                    self.line(if branch + 1 < count { joint } else { "}" });
                }
            }
            self.comments(&node.notes.below);
        }
    }

    /// Writes a branch's blocks, and returns the step that its own block goes on with.
    fn branches(&mut self, id: NodeId, outer: Option<NodeId>) -> Option<NodeId> {
        let (body, otherwise) = (self.graph[id].flow(Flow::Body), self.graph[id].flow(Flow::Next));
        let until = match self.outline.after.get(&id) {
            Some(After::Guard) => otherwise,
            Some(&After::Join(join)) => Some(join),
            None => outer,
        };
        let guard = matches!(self.outline.after.get(&id), Some(After::Guard));
        self.indented(|printer| printer.chain(body, false, until.filter(|_| !guard)));
        match otherwise.filter(|_| otherwise != until) {
            None => self.line("}"),
            Some(next) if self.is_else_if(next, until) => {
                let head = self.statement(next);
                self.with_comment_beside(next, &format!("}} else {head}"));
                self.branches(next, until);
            }
            Some(_) => {
                self.line("} else {");
                self.indented(|printer| printer.chain(otherwise, false, until));
                self.line("}");
            }
        }
        until
    }

    /// Whether an `else` block is one branch and nothing more.
    fn is_else_if(&self, id: NodeId, until: Option<NodeId>) -> bool {
        let node = &self.graph[id];
        let alone = match self.outline.after.get(&id) {
            Some(After::Guard) => node.flow(Flow::Next) == until,
            Some(After::Join(_)) => false,
            None => true,
        };
        let silent = node.notes.above.iter().chain(&node.notes.below).all(String::is_empty);
        node.kind == Kind::If && node.label.is_none() && alone && silent && self.unwritten(id).is_empty()
    }

    fn statement(&mut self, id: NodeId) -> String {
        let node = &self.graph[id];
        let name = node.name.as_deref();
        let line = match &node.kind {
            Kind::If => format!("if {} {{", self.value(id, pin::CONDITION)),
            Kind::While => format!("while {} {{", self.value(id, pin::CONDITION)),
            Kind::Loop => "loop {".to_owned(),
            Kind::ForEach => format!("for {} in {} {{", name.unwrap_or("_"), self.value(id, pin::LIST)),
            Kind::ForRange => {
                let [from, to] = [pin::FROM, pin::TO].map(|pin| self.value(id, pin));
                format!("for {} in {from}..{to} {{", name.unwrap_or("_"))
            }
            Kind::Fork(fork, _) => format!("{} {{", fork.words()[0]),
            Kind::Go(state) => format!("go {state}"),
            Kind::Return => {
                let mut output = |pin: &str| match pin {
                    pin::RESULT if node.inputs.len() == 1 => format!(" {}", self.value(id, pin)),
                    _ => format!(" {pin}: {}", self.value(id, pin)),
                };
                format!(
                    "return{}",
                    node.inputs.iter().map(|input| output(&input.pin)).collect::<Vec<_>>().join(",")
                )
            }
            Kind::Local(ty) => {
                let name = self.own_name(id);
                self.variable(id, "var", name, ty.as_ref())
            }
            Kind::Break => "break".to_owned(),
            Kind::Continue => "continue".to_owned(),
            Kind::Stop => "stop".to_owned(),
            Kind::Assign(operator) => {
                let target = self.operand(id, pin::TARGET, Binding::Or, 0);
                format!(
                    "{target} {}= {}",
                    operator.map_or("", |operator| operator.symbol()),
                    self.value(id, pin::VALUE)
                )
            }
            Kind::Let => format!("let {} = {}", self.own_name(id), self.kept(id)),
            _ => format!(
                "{}{}",
                name.map(|name| format!("let {name} = ")).unwrap_or_default(),
                self.formula(id, 0).0
            ),
        };
        self.local.extend(name.map(|name| (name, (id, pin::RESULT.to_owned()))));
        line
    }

    /// What a `let` node keeps. Brackets keep a nested call from being read as the step itself.
    fn kept(&mut self, id: NodeId) -> String {
        let value = self.value(id, pin::VALUE);
        match self.graph[id].input(pin::VALUE).map(|input| &input.source) {
            Some(Source::Wire(from, pin))
                if pin == pin::RESULT
                    && self.nests(*from)
                    && self.catalog.may_be_step(&self.graph[*from].kind) =>
            {
                format!("({value})")
            }
            _ => value,
        }
    }

    fn own_name(&mut self, id: NodeId) -> &'a str {
        let name = self.graph[id].name.as_deref();
        if name.is_none() {
            self.needs.insert(Need::Name(id, pin::RESULT.to_owned()));
        }
        name.unwrap_or_default()
    }

    fn def(&mut self, id: NodeId) {
        let name = self.own_name(id);
        let value = self.formula(id, 0).0;
        self.noted(id, &format!("def {name} = {value}"));
        self.comments(&self.graph[id].notes.below);
        self.local.insert(name, (id, pin::RESULT.to_owned()));
    }

    /// [`Printer::unwritten`], which from now on count as written.
    fn undefined(&mut self, id: NodeId) -> Vec<NodeId> {
        let defs = self.unwritten(id);
        self.defined.extend(&defs);
        defs
    }

    /// The named pure nodes that `reader` reads and that have no `def` yet, each after those it reads.
    fn unwritten(&self, reader: NodeId) -> Vec<NodeId> {
        let (mut defs, mut seen) = (Vec::new(), BTreeSet::new());
        let mut stack: Vec<(NodeId, bool)> =
            self.graph.sources_by_pin(reader).into_iter().map(|id| (id, false)).collect();
        while let Some((id, finished)) = stack.pop() {
            if finished {
                defs.extend(self.graph[id].name.is_some().then_some(id));
            } else if self.is_pure(id) && !self.defined.contains(&id) && seen.insert(id) {
                stack.push((id, true));
                stack.extend(self.graph.sources_by_pin(id).into_iter().map(|id| (id, false)));
            }
        }
        defs
    }
}
