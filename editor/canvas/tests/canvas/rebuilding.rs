//! Each template's graphs, made again from nothing, a card and a pin at a time.

use std::collections::BTreeMap;

use wirework_canvas::{Command, Port, Sheet, Slot, cards_in};
use wirework_graph::model::{Item, Kind, NodeId, Policy, Source};

use crate::fixture::{assert_reopens_the_same, template_sheets};

struct Builder<'a> {
    model: &'a Sheet,
    sheet: Sheet,
    /// The model's cards, and what stands for each.
    made: BTreeMap<NodeId, NodeId>,
}

impl Builder<'_> {
    fn run(&mut self, command: Command) -> Option<NodeId> {
        let changed =
            self.sheet.apply(command.clone()).unwrap_or_else(|refusal| panic!("{command:?}: {refusal}"));
        self.sheet = changed.sheet;
        cards_in(&changed.made).last()
    }

    /// A card with nothing on its pins, as the search would give it.
    fn blank(&self, id: NodeId) -> String {
        match &self.model.graph()[id].kind {
            Kind::Variable { name, parameter, .. } => {
                format!("{} {name}", if *parameter { "param" } else { "var" })
            }
            Kind::Action(name) => format!("action {name} = _"),
            Kind::Event { name, .. } => format!("on {name}"),
            Kind::Call(name) => format!("{name}()"),
            Kind::If => "if _".to_owned(),
            Kind::While => "while _".to_owned(),
            Kind::ForRange => "for number in _.._".to_owned(),
            Kind::Let => "let kept = _".to_owned(),
            Kind::Assign(_) => "_ = _".to_owned(),
            Kind::Value => "_".to_owned(),
            Kind::Stop => "stop".to_owned(),
            Kind::Select => "if _ then _ else _".to_owned(),
            _ => "placeholder".to_owned(),
        }
    }

    fn add(&mut self, id: NodeId, from: Option<Port>) {
        let (model, node) = (self.model, &self.model.graph()[id]);
        let new = self
            .run(Command::Insert { text: self.blank(id), at: model.cards()[&id].rect.min, from })
            .unwrap();
        self.made.insert(id, new);
        match &node.kind {
            Kind::Event { name, manner, .. } if manner.policy != Policy::Overlap => {
                self.run(Command::Reshape(
                    new,
                    Kind::Event { name: name.clone(), outputs: Vec::new(), manner: *manner },
                ));
            }
            Kind::Assign(Some(_)) => _ = self.run(Command::Reshape(new, node.kind.clone())),
            _ => {}
        }
        if !model.comment(id).is_empty() {
            self.run(Command::Comment(new, model.comment(id)));
        }
        for flow in node.kind.flows().iter().copied().filter(|&flow| node.flow(flow).is_some()) {
            self.add(node.flow(flow).unwrap(), Some(Port::Exit(new, flow)));
        }
    }

    fn name(&mut self, id: NodeId) {
        if let Some(name) = self.model.graph()[id].name.clone() {
            self.run(Command::Name(self.made[&id], name));
        }
    }

    /// Types a card's formulas, and pulls its wires.
    fn fill(&mut self, id: NodeId) {
        let (model, new) = (self.model, self.made[&id]);
        let inputs = |sheet: &Sheet, card| -> Vec<Slot> {
            sheet.cards()[&card]
                .sockets
                .iter()
                .filter_map(
                    |socket| if let Port::Input(slot) = &socket.port { Some(slot.clone()) } else { None },
                )
                .collect()
        };
        if let Some(mut formula) = model.retypable(id) {
            // A wire from a card without a name is typed as a blank, and pulled afterwards.
            for slot in inputs(model, id).iter().filter(|_| model.is_formula(id)) {
                if let Some(Source::Wire(from, _)) =
                    model.graph()[slot.0].input(&slot.1).map(|input| &input.source)
                    && let (Kind::Call(name), None) = (&model.graph()[*from].kind, &model.graph()[*from].name)
                {
                    formula = formula.replacen(name, "_", 1);
                }
            }
            self.run(Command::Retype(new, formula));
        }
        for (index, slot) in inputs(model, id).into_iter().enumerate() {
            let target = inputs(&self.sheet, new).get(index).cloned();
            match model.graph()[slot.0].input(&slot.1).map(|input| &input.source) {
                None => {}
                Some(_) if model.field(&slot).is_some() => {
                    _ = self.run(Command::Fill(target.unwrap(), model.typed(&slot)))
                }
                Some(Source::Wire(from, pin)) if !model.is_formula(id) => {
                    self.run(Command::Connect(
                        Port::Output(self.made[from], pin.clone()),
                        Port::Input(target.unwrap()),
                    ));
                }
                Some(Source::Wire(from, pin))
                    if model.graph()[*from].name.is_none() && !model.graph()[*from].kind.is_root() =>
                {
                    let blanks = inputs(&self.sheet, new)
                        .into_iter()
                        .filter(|slot| self.sheet.graph()[slot.0].input(&slot.1).is_none());
                    let leftmost = blanks.min_by_key(|slot| (slot.0, slot.1.clone())).unwrap();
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

/// A graph's items, each as its lines, whatever their order.
fn items(text: &str) -> Vec<String> {
    let mut items = vec![String::new()];
    for line in text.lines().filter(|line| !line.is_empty()) {
        *items.last_mut().unwrap() += &format!("{line}\n");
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
        let mut builder = Builder { model: &model, sheet, made: BTreeMap::new() };
        builder.run(Command::Describe(model.about()));
        let sections = model.graph().sections();
        for section in &sections {
            builder.add(section.item.node(), None);
            section
                .values
                .iter()
                .filter(|id| model.cards().contains_key(id))
                .for_each(|&id| builder.add(id, None));
        }
        model.cards().keys().for_each(|&id| builder.name(id));
        // Steps first, so that each value is in its handler by the time that its formula is typed.
        for section in &sections {
            let cards =
                [section.item.node()].into_iter().chain(section.steps.iter().chain(&section.values).copied());
            cards.filter(|id| model.cards().contains_key(id)).for_each(|id| builder.fill(id));
        }
        assert!(model.graph().items.iter().all(|item| !matches!(item, Item::Loose(_))));
        assert_eq!(items(builder.sheet.text()), items(model.text()), "{name}:\n{}", builder.sheet.text());
        assert!(builder.sheet.cards().values().all(|card| card.problem.is_none()), "{name}");
        assert_reopens_the_same(&builder.sheet);
    }
}
