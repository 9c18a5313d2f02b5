//! What follows every command: names become wires, what the text no longer needs goes, and cards are made again.

use std::collections::BTreeSet;

use wirework_graph::model::{Item, Kind, NodeId};

use super::{Change, Changed};
use crate::port::{Piece, cards_in};
use crate::preserve::preserve;

/// Whether a name or a label is of the kind that the text makes up when it needs one.
pub(crate) fn is_made_up(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    name.starts_with("the_") || ["value", "shared"].contains(&stem)
}

/// In any order.
fn same<T: Ord>(a: &[T], b: &[T]) -> bool {
    a == b || BTreeSet::from_iter(a) == BTreeSet::from_iter(b)
}

impl Change<'_> {
    /// Notes that a node is being changed by hand, so that its section no longer arranges itself.
    pub(super) fn disturb(&mut self, id: NodeId) {
        self.touched.push(id);
        if let Some(head) = self.old.index.head(id) {
            self.sheet.layout.tidy.remove(&head);
        }
    }

    pub(super) fn finish(mut self) -> Changed {
        self.bind_names();
        self.drop_what_is_unneeded();
        self.order_inputs();
        self.keep_levels();
        let Change { old, mut sheet, fresh, carded, wishes, mut made, touched, .. } = self;
        sheet.canonical = sheet.graph.settle(&sheet.words.catalog);
        sheet.text = preserve(&old.text, &old.canonical, &sheet.canonical, &sheet.words.catalog);
        sheet.reindex();
        let wishes = wishes.into_iter().filter(|&(id, _)| sheet.graph.get(id).is_some()).collect();
        sheet.lay_out_with(fresh, &carded, wishes);
        let grown = |id: &NodeId| {
            old.cards.get(id).is_some_and(|was| {
                (sheet.cards[id].rect.max - sheet.cards[id].rect.min).cmpgt(was.rect.max - was.rect.min).any()
            })
        };
        for id in sheet.cards.keys().copied().filter(grown).collect::<Vec<_>>() {
            sheet.make_room(id);
        }
        sheet.trace();
        // A function is on the top level, wherever it was asked for.
        if cards_in(&made).any(|id| sheet.function_around(id) == Some(id)) {
            sheet.look_into(None);
        }
        made.retain(|piece| !matches!(piece, Piece::Card(id) if !sheet.cards.contains_key(id)));
        let touched: BTreeSet<NodeId> = touched.into_iter().filter_map(|id| sheet.card_of(id)).collect();
        Changed { sheet, label: String::new(), made, touched: touched.into_iter().collect() }
    }

    /// Lists the steps that nothing leads to as loose, and looks the wires up again.
    pub(super) fn look_again(&mut self) {
        if !self.keeps_pin_names {
            self.fresh.extend(self.sheet.resolve_calls());
        }
        self.keep_levels();
        let sheet = &mut self.sheet;
        let led_to: BTreeSet<NodeId> = sheet.graph.nodes().flat_map(|(_, node)| node.successors()).collect();
        let heads: BTreeSet<NodeId> = sheet
            .graph
            .nodes()
            .map(|(id, _)| id)
            .filter(|&id| !led_to.contains(&id) && sheet.is_step(id))
            .collect();
        let was_led_to = |id: NodeId| !self.old.index.before(id).is_empty();
        sheet.graph.items.retain(|&item| match item {
            Item::Loose(id) => !led_to.contains(&id) || was_led_to(id),
            Item::Def(id) => !led_to.contains(&id) && !heads.contains(&id),
            Item::Root(_) => true,
        });
        let listed: BTreeSet<NodeId> = sheet.graph.items.iter().map(|item| item.node()).collect();
        sheet.graph.items.extend(heads.difference(&listed).map(|&id| Item::Loose(id)));
        // The text would take a function's call that nothing reads for a step.
        let read: BTreeSet<NodeId> = sheet.graph.nodes().flat_map(|(_, node)| node.sources()).collect();
        let was_value = |id: NodeId| {
            self.old.graph.get(id).is_some_and(|node| matches!(node.kind, Kind::Call(_)))
                && !self.old.is_step(id)
        };
        let idle = sheet.graph.nodes().map(|(id, _)| id).filter(|id| {
            [&read, &listed, &led_to, &heads].iter().all(|set| !set.contains(id)) && was_value(*id)
        });
        let idle: Vec<Item> = idle.map(Item::Def).collect();
        sheet.graph.items.extend(idle);
        sheet.reindex();
    }

    /// A Return or a function's call that has been changed lists its inputs as the function does.
    fn order_inputs(&mut self) {
        for &id in self.touched.iter().chain(&self.typed) {
            if self.sheet.graph.get(id).is_some_and(|node| {
                node.kind == Kind::Return
                    || matches!(&node.kind, Kind::Call(name) if self.sheet.function(name).is_some())
            }) {
                let pins = self.sheet.inputs(id);
                self.sheet.graph[id]
                    .inputs
                    .sort_by_key(|input| pins.iter().position(|pin| pin.name == input.pin));
            }
        }
    }

    /// A name that meant nothing while its node was loose may mean something in the handler that it has joined.
    fn bind_names(&mut self) {
        self.look_again();
        let Change { old, sheet, typed, feeds, .. } = self;
        let arrived =
            |id: &NodeId| old.graph.get(*id).is_none() || old.index.head(*id) != sheet.index.head(*id);
        let moved: Vec<NodeId> =
            sheet.graph.nodes().map(|(id, _)| id).filter(|id| arrived(id) && !typed.contains(id)).collect();
        let wired = [sheet.bind(typed, feeds, true), sheet.bind(&moved, &[], false)];
        self.fresh.extend(wired.into_iter().flatten().map(|slot| slot.0));
        self.sheet.reindex();
    }

    /// The text makes up names, labels and top-level values for wires that it cannot show otherwise. They go when
    /// those wires change, and are made again if they are still needed.
    fn drop_what_is_unneeded(&mut self) {
        let Change { old, sheet, .. } = self;
        for id in sheet.graph.nodes().map(|(id, _)| id).collect::<Vec<_>>() {
            if !same(sheet.index.before(id), old.index.before(id)) {
                sheet.graph[id].label.take_if(|label| is_made_up(label));
            }
            let (readers, is_step) = (sheet.index.readers(id), sheet.is_step(id));
            if same(readers, old.index.readers(id)) {
                continue;
            }
            let read: BTreeSet<String> =
                readers.iter().filter_map(|slot| Some(sheet.source(slot)?.1.to_owned())).collect();
            let was_read =
                |pin: &str| old.index.readers(id).iter().any(|slot| old.source(slot) == Some((id, pin)));
            let (is_linked, is_read) = (readers.iter().any(|slot| sheet.is_link(slot)), !readers.is_empty());
            let made_up = sheet.graph[id].name.as_deref().is_none_or(is_made_up);
            // A value is the whole graph's while it is loose, and once several handlers read it.
            let handlers: BTreeSet<_> = readers.iter().map(|slot| sheet.index.head(slot.0)).collect();
            let is_shared = handlers.len() > 1 && !is_step && !sheet.reads_steps(id);
            let place = sheet.graph.items.iter().position(|&item| item == Item::Def(id));
            match place {
                Some(place)
                    if is_read
                        && !is_shared
                        && readers.iter().all(|slot| sheet.level_of(slot.0) == sheet.level_of(id))
                        && (made_up && !is_linked
                            || old.index.readers(id).is_empty()
                            || sheet.reads_steps(id)) =>
                {
                    sheet.graph.items.remove(place);
                    sheet.graph[id].notes.above.retain(|line| !line.is_empty());
                }
                None if is_shared => {
                    let first =
                        sheet.graph.items.iter().position(|item| handlers.contains(&Some(item.node())));
                    sheet.graph.items.insert(first.unwrap_or(0), Item::Def(id));
                }
                _ => {}
            }
            let node = &mut sheet.graph[id];
            match &mut node.kind {
                Kind::Event { outputs, .. } => {
                    outputs.retain(|(pin, _)| read.contains(pin) || !was_read(pin))
                }
                kind if made_up && !is_linked && (!is_step || matches!(kind, Kind::Call(_))) => {
                    node.name = None
                }
                _ => {}
            }
        }
    }
}
