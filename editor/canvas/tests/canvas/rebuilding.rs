//! Each template's graphs, made again from nothing, a card and a pin at a time.

use std::collections::BTreeMap;

use wirework_canvas::{Amendment, Command, Piece, PinChange, Port, Sheet, Side, Slot, cards_in};
use wirework_graph::model::{Item, Kind, Literal, Manner, NodeId, Source};

use crate::fixture::{assert_reopens_the_same, levels, template_sheets};

struct Builder {
    /// Both show the same level.
    model: Sheet,
    sheet: Sheet,
    /// The model's cards, and what stands for each.
    made: BTreeMap<NodeId, NodeId>,
}

impl Builder {
    fn run(&mut self, command: Command) -> Option<NodeId> {
        let changed =
            self.sheet.apply(command.clone()).unwrap_or_else(|refusal| panic!("{command:?}: {refusal}"));
        self.sheet = changed.sheet;
        cards_in(&changed.made).last()
    }

    /// A card with nothing on its pins, as the search would give it.
    fn blank(&self, id: NodeId) -> String {
        match &self.model.graph()[id].kind {
            Kind::Variable { name, parameter, ty } => {
                format!(
                    "{} {name}{}",
                    if *parameter { "param" } else { "var" },
                    ty.as_ref().map(|ty| format!(": {ty}")).unwrap_or_default()
                )
            }
            Kind::Function { name, .. } => format!("fn {name}()"),
            Kind::State(name) => format!("state {name}"),
            Kind::Go(name) => format!("go {name}"),
            Kind::When(_) => "when _".to_owned(),
            Kind::Every(_) => "every _".to_owned(),
            Kind::Fork(fork, _) => format!("{} {{}} {} {{}}", fork.words()[0], fork.words()[1]),
            Kind::Local(_) => "loose { var local }".to_owned(),
            Kind::Return => "return".to_owned(),
            Kind::Loop => "loop".to_owned(),
            Kind::ForEach => "for item in _".to_owned(),
            Kind::Break => "break".to_owned(),
            Kind::Continue => "continue".to_owned(),
            Kind::Map(_) => "[_: _]".to_owned(),
            Kind::List(_) => "[_, _]".to_owned(),
            Kind::Action(name) => format!("action {name} = _"),
            Kind::Event { name, .. } => format!("on {name}"),
            Kind::Call(name) => format!("{name}()"),
            Kind::If => "if _".to_owned(),
            Kind::While => "while _".to_owned(),
            Kind::ForRange => "for _ in _.._".to_owned(),
            Kind::Let => "let kept = _".to_owned(),
            Kind::Assign(_) => "_ = _".to_owned(),
            Kind::Value => "_".to_owned(),
            Kind::Stop => "stop".to_owned(),
            Kind::Select => "if _ then _ else _".to_owned(),
            _ => "placeholder".to_owned(),
        }
    }

    fn add(&mut self, id: NodeId, from: Option<Port>) {
        let (model, node) = (&self.model.clone(), &self.model.graph()[id].clone());
        let new = self
            .run(Command::Insert { text: self.blank(id), at: model.cards()[&id].rect.min, from })
            .unwrap();
        self.made.insert(id, new);
        match &node.kind {
            kind if let Some(manner) = kind.manner().filter(|&manner| manner != Manner::default()) => {
                self.run(Command::Reshape(new, self.sheet.graph()[new].kind.clone().with_manner(manner)));
            }
            Kind::Function { inputs, outputs, .. } => {
                for (side, pins) in [(Side::Input, inputs), (Side::Output, outputs)] {
                    for (pin, ty) in pins {
                        self.run(Command::Amend(
                            new,
                            Amendment { side, pin: pin.clone(), change: PinChange::Add(ty.clone()) },
                        ));
                    }
                }
                // The model has Returns of its own.
                let given = self.sheet.graph()[new].successors().map(Piece::Card).collect();
                self.run(Command::Delete(given));
            }
            Kind::Assign(Some(_)) | Kind::Fork(..) | Kind::Local(Some(_)) | Kind::Map(_) | Kind::List(_) => {
                self.run(Command::Reshape(new, node.kind.clone()));
            }
            _ => {}
        }
        if !model.comment(id).is_empty() {
            self.run(Command::Comment(new, model.comment(id)));
        }
        for &(flow, to) in node.flows() {
            match self.made.get(&to) {
                Some(&joined) => _ = self.run(Command::Connect(Port::Exit(new, flow), Port::Entry(joined))),
                None => self.add(to, Some(Port::Exit(new, flow))),
            }
        }
    }

    /// Goes to the level of one of the model's nodes.
    fn look_at(&mut self, id: NodeId) {
        let level = self.model.level_of(id);
        self.model.look_into(level);
        self.sheet.look_into(level.map(|state| self.made[&state]));
    }

    fn name(&mut self, id: NodeId) {
        if let Some(name) = self.model.graph()[id].name.clone() {
            self.run(Command::Name(self.made[&id], name));
        }
    }

    /// Types a card's formulas, and pulls its wires.
    fn fill(&mut self, id: NodeId) {
        let (model, new) = (&self.model.clone(), self.made[&id]);
        let inputs = |sheet: &Sheet, card| -> Vec<Slot> {
            sheet.cards()[&card]
                .sockets
                .iter()
                .filter_map(
                    |socket| if let Port::Input(slot) = &socket.port { Some(slot.clone()) } else { None },
                )
                .collect()
        };
        // A wire from a card that the formula does not name is typed as a blank, and pulled afterwards.
        let is_pulled = |from: NodeId| {
            let (source, formula) = (&model.graph()[from], model.retypable(id).unwrap_or_default());
            !source.kind.is_root() && source.name.as_ref().is_none_or(|name| !formula.contains(name))
        };
        if let Some(mut formula) = model.retypable(id) {
            for slot in inputs(model, id).iter().filter(|_| model.is_formula(id)) {
                if let Some(Source::Wire(from, pin)) =
                    model.graph()[slot.0].input(&slot.1).map(|input| &input.source)
                    && is_pulled(*from)
                {
                    let shown = match &model.graph()[*from].kind {
                        _ if pin != "result" => pin.clone(),
                        Kind::Call(name) => name.replace('.', "_"),
                        _ => "value".to_owned(),
                    };
                    formula = blanked(&formula, &shown);
                }
            }
            self.run(Command::Retype(new, formula));
        }
        for (index, slot) in inputs(model, id).into_iter().enumerate() {
            if self.sheet.cards()[&new].fold.is_some()
                && self.sheet.place_of(&Port::Input(Slot(new, slot.1.clone()))).is_none()
            {
                self.run(Command::Fold(new));
            }
            let target = match model.cards()[&id].fold {
                Some(_) => Some(Slot(new, slot.1.clone())),
                None => inputs(&self.sheet, new).get(index).cloned(),
            };
            match model.graph()[slot.0].input(&slot.1).map(|input| &input.source) {
                None => {}
                Some(_) if model.field(&slot).is_some() => {
                    let (target, typed) = (target.unwrap(), model.typed(&slot));
                    // A variable takes words only once it is known to be a text, and a Choose takes choices once it is wired.
                    let is_choice = model.graph()[slot.0].kind == Kind::Select
                        && matches!(
                            model.graph()[slot.0].input(&slot.1).unwrap().source,
                            Source::Literal(Literal::Text(_))
                        )
                        && !typed.starts_with('"');
                    let is_untyped =
                        (is_choice || model.takes_words(&slot)) && !self.sheet.takes_words(&target);
                    let formula = || typed.strip_prefix('=').map_or(format!("\"{typed}\""), str::to_owned);
                    self.run(Command::Fill(target, if is_untyped { formula() } else { typed.clone() }));
                }
                Some(Source::Wire(from, pin)) if !model.is_formula(id) => {
                    self.run(Command::Connect(
                        Port::Output(self.made[from], pin.clone()),
                        Port::Input(target.unwrap()),
                    ));
                }
                Some(Source::Wire(from, pin)) if is_pulled(*from) => {
                    let mut blanks = inputs(&self.sheet, new)
                        .into_iter()
                        .filter(|slot| self.sheet.graph()[slot.0].input(&slot.1).is_none());
                    let leftmost = blanks
                        .next()
                        .unwrap_or_else(|| panic!("no blank for {pin} in {:?}", model.retypable(id)));
                    self.run(Command::Connect(
                        Port::Output(self.made[from], pin.clone()),
                        Port::Input(leftmost),
                    ));
                }
                Some(_) => {}
            }
        }
    }
}

/// A formula with a blank for the first whole word that is `shown`, or that with a number after it.
fn blanked(formula: &str, shown: &str) -> String {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut words = formula.match_indices(shown).filter(|(at, _)| !formula[..*at].ends_with(is_letter));
    let rest =
        |at: usize| formula[at + shown.len()..].trim_start_matches(|it: char| it == '_' || it.is_numeric());
    let (at, _) = words.find(|(at, _)| !rest(*at).starts_with(is_letter)).unwrap();
    format!("{}_{}", &formula[..at], rest(at))
}

/// A graph's items, each as its lines, whatever their order or that of an event's outputs, and with the inputs of functions named.
fn items(sheet: &Sheet) -> Vec<String> {
    let mut graph = sheet.graph().clone();
    graph.header.clear();
    // On the canvas, a named value that one handler alone reads belongs to that handler.
    // Each that moves there may leave another with only that reader.
    for _ in 0..graph.items.len() {
        let sections = graph.sections();
        let is_local = |id: NodeId| {
            let reads = |node: &NodeId| sheet.graph()[*node].sources().any(|from| from == id);
            let readers: Vec<_> = sections
                .iter()
                .filter(|it| it.steps.iter().chain(&it.values).chain([&it.item.node()]).any(reads))
                .collect();
            matches!(readers[..], [only] if sheet.level_of(only.item.node()) == sheet.level_of(id))
        };
        graph.items.retain(|&item| !matches!(item, Item::Def(id) if is_local(id)));
    }
    sheet.graph().nodes().for_each(|(id, _)| graph[id].unnamed.clear());
    let text = graph.to_text(&sheet.vocabulary().catalog);
    let mut items = vec![String::new()];
    for line in text.lines().filter(|line| !line.is_empty()) {
        let mut parts: Vec<&str> = line.split(['(', ',', ')']).map(str::trim).collect();
        parts.sort();
        let sorted = line.starts_with("on ").then(|| parts.join(" "));
        *items.last_mut().unwrap() += &format!("{}\n", sorted.as_deref().unwrap_or(line));
        if !line.starts_with([' ', '#']) && !line.ends_with('{') {
            items.push(String::new());
        }
    }
    items.sort();
    items
}

#[test]
fn every_template_graph_is_rebuilt_by_commands_alone() {
    for (name, model) in template_sheets() {
        let sheet = Sheet::read(model.vocabulary().clone(), "", "").unwrap();
        let mut builder = Builder { model: model.clone(), sheet, made: BTreeMap::new() };
        builder.run(Command::Describe(model.about()));
        let cards: Vec<NodeId> = levels(&model)
            .iter()
            .flat_map(|level| level.cards().keys().copied().collect::<Vec<_>>())
            .collect();
        let mut sections = model.graph().sections();
        for section in &sections {
            builder.look_at(section.item.node());
            builder.add(section.item.node(), None);
        }
        builder.made.clone().into_keys().for_each(|id| builder.name(id));
        // Steps first, so that each value is in its handler by the time that its formula is typed; and functions
        // before their callers, so that it is known which can be values.
        sections.sort_by_key(|section| match &model.graph()[section.item.node()].kind {
            Kind::Function { .. } => 1,
            kind => 2 * u8::from(kind.starts_flow()),
        });
        for section in &sections {
            builder.look_at(section.item.node());
            for &id in section.values.iter().filter(|id| cards.contains(id)) {
                builder.add(id, None);
                builder.name(id);
            }
            let nodes =
                [section.item.node()].into_iter().chain(section.steps.iter().chain(&section.values).copied());
            nodes.filter(|id| cards.contains(id)).for_each(|id| builder.fill(id));
        }
        assert!(model.graph().items.iter().all(|item| !matches!(item, Item::Loose(_))));
        assert_eq!(items(&builder.sheet), items(&model), "{name}:\n{}", builder.sheet.text());
        assert_eq!(builder.sheet.about(), model.about());
        builder.sheet.look_into(None);
        assert!(builder.sheet.cards().values().all(|card| card.problem.is_none()), "{name}");
        assert_reopens_the_same(&builder.sheet);
    }
}
