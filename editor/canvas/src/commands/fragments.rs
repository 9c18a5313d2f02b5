//! Pieces of graphs: inserting them from text, copying them as text, and duplicating them.

use std::collections::BTreeMap;

use glam::Vec2;
use wirework_ecs::Type;
use wirework_graph::model::{Flow, Graph, Item, Kind, Node, NodeId, Source, pin};
use wirework_graph::{Catalog, Diagnostic, Role, parse, parse_expression};
use wirework_render_vk::Rect;

use super::{Change, Refusal, is_made_up};
use crate::area::Area;
use crate::layout::{Frame, Layout};
use crate::port::{Piece, Port, Selection, cards_in};
use crate::sheet::Sheet;
use crate::style::{GAP, GRID, HEADER, SECTION_GAP, titled};

/// Starts the comment lines in which copied text carries its layout.
const LAYOUT_MARK: &str = "#@ ";

pub(super) fn refusal(errors: Vec<Diagnostic>) -> Refusal {
    let sentence = |error: &Diagnostic| {
        format!(
            "{}; {}.",
            titled(&error.message[..1]) + &error.message[1..],
            error.help.trim_end_matches('.')
        )
    };
    Refusal(errors.first().map(sentence).unwrap_or_default().replace("end of the file", "end"))
}

/// Reads whatever some text is: handlers and declarations, steps, or a formula. A handler, a branch or a loop may
/// lack its braces.
pub(crate) fn fragment(text: &str, catalog: &Catalog) -> Result<Graph, Refusal> {
    let text = text.trim();
    if let Ok(mut graph) = parse_expression(text, catalog)
        && let Some(holder) = graph.items.first().map(|item| item.node())
    {
        match graph[holder].input(pin::VALUE).map(|input| input.source.clone()) {
            Some(Source::Wire(root, output)) if output == pin::RESULT => {
                graph.remove(holder);
                graph.items = vec![if catalog.may_be_step(&graph[root].kind) {
                    Item::Loose(root)
                } else {
                    Item::Def(root)
                }];
            }
            _ => (graph[holder].kind, graph.items) = (Kind::Value, vec![Item::Def(holder)]),
        }
        return Ok(graph);
    }
    let word = text
        .lines()
        .find(|line| !line.trim_start().starts_with('#') && !line.trim().is_empty())
        .and_then(|line| line.split_whitespace().next());
    let braces =
        if matches!(word, Some("on" | "when" | "every" | "fn" | "state" | "if" | "while" | "for" | "loop"))
            && !text.ends_with('}')
        {
            " {}"
        } else {
            ""
        };
    let as_items = parse(&format!("{text}{braces}"), catalog);
    match word {
        None | Some("on" | "when" | "fn" | "var" | "param" | "action" | "loose") => as_items,
        _ => as_items.or_else(|_| parse(&format!("loose {{\n{text}{braces}\n}}"), catalog)),
    }
    .map_err(refusal)
}

/// Copies nodes to another graph, with their items and the wires among them, and returns what each has become.
/// `outside` says what fills an input whose source was left behind.
pub(super) fn transplant(
    from: &Graph,
    ids: &[NodeId],
    into: &mut Graph,
    mut outside: impl FnMut(&mut Graph, NodeId, &str) -> Option<Source>,
) -> BTreeMap<NodeId, NodeId> {
    let items = into.items.len();
    let map: BTreeMap<NodeId, NodeId> = ids.iter().map(|&id| (id, into.add(from[id].clone()))).collect();
    for &new in map.values() {
        for mut input in std::mem::take(&mut into[new].inputs) {
            if let Source::Wire(source, output) = &input.source {
                let inside = map.get(source).map(|&source| Source::Wire(source, output.clone()));
                let Some(source) = inside.or_else(|| outside(into, *source, output)) else { continue };
                input.source = source;
            }
            into[new].inputs.push(input);
        }
        for (flow, to) in into[new].flows().to_vec() {
            into[new].set_flow(flow, map.get(&to).copied());
        }
        into[new].within = into[new].within.and_then(|state| map.get(&state).copied());
        into[new].label = None;
    }
    into.items.truncate(items);
    into.items.extend(from.items.iter().filter_map(|&item| {
        let id = *map.get(&item.node())?;
        Some(match item {
            Item::Root(_) => Item::Root(id),
            Item::Def(_) => Item::Def(id),
            Item::Loose(_) => Item::Loose(id),
        })
    }));
    map
}

impl Sheet {
    /// Selected pieces as `.wire` text, with their layout in comments. A wire from outside becomes its name.
    pub fn copy(&self, selection: &Selection) -> String {
        let selection = self.carried(selection);
        let ids = self.nodes_of(cards_in(&selection));
        let mut graph = Graph::default();
        let by_name = |graph: &mut Graph, from: NodeId, output: &str| {
            let name = self.output_name(from, output)?;
            name.split('.').fold(None, |of: Option<Source>, part| {
                let mut node = Node::new(if of.is_some() {
                    Kind::Field(part.to_owned())
                } else {
                    Kind::Get(part.to_owned())
                });
                of.into_iter().for_each(|of| node.set_input(pin::OF, of));
                Some(Source::result(graph.add(node)))
            })
        };
        let map = transplant(&self.graph, &ids, &mut graph, by_name);
        self.list_heads(&selection, &map, &mut graph);
        let text = graph.settle(&self.words.catalog);
        let mut layout = Layout { frames: self.frames_in(&selection).collect(), ..Layout::default() };
        layout.take_over(&self.layout, &map, Vec2::ZERO);
        let lines = layout.write(&graph.sections(), &graph.keys());
        let lines = lines.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        text + "\n" + &lines.map(|line| format!("{LAYOUT_MARK}{line}\n")).collect::<String>()
    }

    /// Makes an item of each copied card that no other copy leads to or reads.
    fn list_heads(&self, selection: &Selection, map: &BTreeMap<NodeId, NodeId>, graph: &mut Graph) {
        for id in cards_in(selection).filter(|&id| map.contains_key(&id) && self.index.head(id) != Some(id)) {
            if self.is_step(id) && self.index.before(id).iter().all(|(from, _)| !map.contains_key(from)) {
                graph.items.push(Item::Loose(map[&id]));
            } else if !self.is_step(id)
                && self.index.readers(id).iter().all(|slot| !map.contains_key(&slot.0))
            {
                graph.items.push(Item::Def(map[&id]));
            }
        }
    }

    /// The nodes of some text, as they are meant at the end of a wire `from` a port.
    fn nodes_in(&self, text: &str, from: Option<&Port>) -> Result<Graph, Refusal> {
        let in_flow = from.is_some_and(Port::is_flow);
        let mut graph = match text.trim_start().starts_with("var ") && in_flow {
            true => fragment(&format!("loose {{\n{text}\n}}"), self.catalog())?,
            false => fragment(text, self.catalog())?,
        };
        if let [Item::Loose(id)] = graph.items[..]
            && let Kind::Call(name) = &graph[id].kind
            && parse_expression(text, self.catalog()).is_ok()
        {
            let is_value = match self.function(name) {
                Some((_, function)) => function.declaration.role == Role::Either && !in_flow,
                None => {
                    self.catalog().find(name).is_none()
                        && matches!(self.written_type(name), Some(Type::Record(_)))
                }
            };
            graph.items[0] = if is_value { Item::Def(id) } else { Item::Loose(id) };
        }
        Ok(graph)
    }

    fn frames_in<'a>(&'a self, selection: &'a Selection) -> impl Iterator<Item = Frame> + 'a {
        selection.iter().filter_map(|piece| {
            if let Piece::Frame(index) = piece { Some(self.layout.frames[*index].clone()) } else { None }
        })
    }
}

impl Change<'_> {
    /// With no `at`, the nodes find a place for themselves.
    pub(super) fn insert(&mut self, text: &str, at: Option<Vec2>, from: Option<Port>) -> Result<(), Refusal> {
        let (marked, rest): (Vec<&str>, Vec<&str>) =
            text.lines().partition(|line| line.starts_with(LAYOUT_MARK));
        let mut graph = self.old.nodes_in(&rest.join("\n"), from.as_ref())?;
        let layout = Layout::read(
            &marked.iter().map(|line| format!("{}\n", &line[LAYOUT_MARK.len()..])).collect::<String>(),
            &graph.keys(),
        )
        .layout;
        let taken = self.drop_declared(&mut graph);
        let (heads, inner): (Vec<NodeId>, Vec<NodeId>) =
            graph.items.iter().map(|item| item.node()).partition(|&id| graph[id].within.is_none());
        if heads.is_empty() && layout.frames.is_empty() {
            return Err(Refusal(taken.map_or("There are no nodes in that text.".to_owned(), |name| {
                format!("`{name}` already means something in this graph.")
            })));
        }
        let ids: Vec<NodeId> = graph.nodes().map(|(id, _)| id).collect();
        let map = transplant(&graph, &ids, &mut self.sheet.graph, |_, _, _| None);
        self.declarations_first(heads.iter().map(|id| map[id]).collect());
        self.tell_apart(&map);
        self.check_nesting()?;
        self.sheet
            .layout
            .tidy
            .extend(inner.iter().filter(|id| !layout.spots.contains_key(id)).map(|id| map[id]));
        self.typed.extend(map.values());
        self.made.extend(map.values().map(|&id| Piece::Card(id)));

        let outermost = graph.sections().into_iter().filter(|section| heads.contains(&section.item.node()));
        let outermost: Vec<NodeId> =
            outermost.flat_map(|section| crate::layout::members(&section).collect::<Vec<_>>()).collect();
        let spots =
            outermost.iter().filter_map(|id| layout.spots.get(id)).map(|&spot| Rect::at(spot, Vec2::ZERO));
        match (Rect::around(spots.chain(layout.frames.iter().map(|frame| frame.rect))), at) {
            (Some(was), Some(at)) => self.take_layout(&layout, &map, snapped(at) - was.min),
            _ => {
                self.fresh.extend(map.values());
                for (row, head) in heads.iter().map(|id| map[id]).enumerate() {
                    match at.filter(|_| self.sheet.graph[head].within == self.old.level()) {
                        Some(at) => {
                            _ = self.wishes.insert(head, snapped(at) + Vec2::Y * SECTION_GAP * row as f32)
                        }
                        None => _ = self.sheet.layout.tidy.insert(head),
                    }
                    // An operator with an empty side is waiting for wires, so it shows its pins.
                    if self.sheet.can_be_formula(head) && !self.sheet.blanks(head).is_empty() {
                        self.sheet.layout.expanded.insert(head);
                    }
                }
            }
        }
        match from.zip(heads.first()) {
            Some((from, head)) => self.attach(map[head], &from),
            None => Ok(()),
        }
    }

    /// Leaves out the variables and actions that the graph has already, and returns the name of one.
    fn drop_declared(&self, graph: &mut Graph) -> Option<String> {
        let sections = graph.sections();
        let taken: Vec<_> = sections
            .iter()
            .filter(|section| {
                graph[section.item.node()].kind.declares().is_some_and(|name| self.old.is_declared(name))
            })
            .collect();
        let name =
            taken.first().and_then(|section| graph[section.item.node()].kind.declares()).map(str::to_owned);
        taken.into_iter().flat_map(crate::layout::members).for_each(|id| _ = graph.remove(id));
        name
    }

    /// New variables and actions go after the last that there is, or else above the handlers.
    fn declarations_first(&mut self, new: Vec<NodeId>) {
        let graph = &mut self.sheet.graph;
        for id in new.into_iter().filter(|&id| graph[id].kind.declares().is_some()).collect::<Vec<_>>() {
            graph.items.retain(|item| item.node() != id);
            let last = graph.items.iter().rposition(|item| graph[item.node()].kind.declares().is_some());
            graph.items.insert(last.map_or(0, |last| last + 1), Item::Root(id));
        }
    }

    fn take_layout(&mut self, layout: &Layout, map: &BTreeMap<NodeId, NodeId>, offset: Vec2) {
        self.sheet.layout.take_over(layout, map, offset);
        for frame in &layout.frames {
            self.frame(None, Frame { rect: frame.rect.moved(offset), ..frame.clone() });
        }
    }

    /// Wires a new node to the port that it was pulled from. A step goes into the flow that is there.
    fn attach(&mut self, id: NodeId, from: &Port) -> Result<(), Refusal> {
        self.sheet.give_card(id);
        self.look_again();
        let Some(port) = self.sheet.mate(id, from) else { return Ok(()) };
        let (old, is_step) = (self.old, self.sheet.is_step(id));
        let exit = match *from {
            _ if self.sheet.is_state(id) => None,
            Port::Exit(before, flow) => Some((before, flow)),
            Port::Output(before, _) if is_step && old.index.steps.contains(&before) => {
                let flow = if old.graph[before].kind.is_loop() { Flow::Body } else { Flow::Next };
                old.graph[before].flow(flow).is_none().then_some((before, flow))
            }
            _ => None,
        };
        self.connect(from, &port)?;
        if let Some((before, flow)) = exit {
            let last = std::iter::successors(Some(id), |&id| self.sheet.graph[id].flow(Flow::Next))
                .take(self.made.len())
                .last()
                .unwrap_or(id);
            self.lead(before, flow, Some(id));
            if let Some(next) = old.graph[before].flow(flow).map(Port::Entry)
                && let Some(exit) = self.sheet.mate(last, &next).filter(|exit| matches!(exit, &Port::Exit(last, flow) if self.sheet.graph[last].flow(flow).is_none()))
            {
                self.connect(&exit, &next)?;
            }
        }
        // The card goes where the wire was dropped, with its pin under the pointer, and level with a flow wire.
        let card = self.sheet.build_card(id);
        let start = old
            .card_of(from.node())
            .and_then(|card| Some(old.cards[&card].rect.min + old.cards[&card].socket(from)?.at));
        if let Some(wish) = self.wishes.get_mut(&id) {
            let level = start.filter(|start| (start.y - wish.y).abs() < GAP / 2.0);
            *wish = wish.with_y(level.map_or(wish.y, |start| start.y))
                - card.socket(&port).map_or(Vec2::Y * HEADER / 2.0, |socket| socket.at);
        }
        Ok(())
    }

    pub(super) fn duplicate(&mut self, selection: &Selection) {
        let (old, selection) = (self.old, self.old.carried(selection));
        let cards = || cards_in(&selection).filter(|&id| old.graph[id].kind.declares().is_none());
        let ids = old.nodes_of(cards());
        let map = transplant(&old.graph, &ids, &mut self.sheet.graph, |_, from, output| {
            Some(Source::Wire(from, output.to_owned()))
        });
        old.list_heads(&selection, &map, &mut self.sheet.graph);
        self.tell_apart(&map);
        for id in cards().map(|id| map[&id]) {
            let name = self.sheet.graph[id].name.take().filter(|name| !is_made_up(name));
            self.sheet.graph[id].name = name.map(|name| self.sheet.unused_name(&name));
            self.made.insert(Piece::Card(id));
        }
        ids.iter()
            .flat_map(|&id| old.graph[id].sources())
            .filter(|from| !map.contains_key(from))
            .for_each(|from| self.disturb(from));
        let layout = Layout { frames: old.frames_in(&selection).collect(), ..old.layout.clone() };
        let Some(was) = old.bounds_of(&selection) else { return };
        let free = crate::area::clear_below(was, old.cards.values().map(|card| card.rect), 2.0 * GRID);
        self.take_layout(&layout, &map, (free.min - was.min).round());
    }
}

fn snapped(at: Vec2) -> Vec2 {
    (at / GRID).round() * GRID
}
