//! The graph itself: nodes, named pins and wires. The text stores it and the compiler compiles it.
//!
//! Every operator, variable read and field read is a node of its own, so there is one kind of thing
//! to key, check and step. Whether `a + b` is drawn as one box or three is a matter of layout.

mod kind;
mod operator;

pub use self::kind::{Flow, Fork, Kind, Manner, Policy};
pub use self::operator::Operator;
use crate::diagnostic::Span;

/// The names of the pins that built-in kinds of node have.
pub mod pin {
    /// The output of a node that gives one value.
    pub const RESULT: &str = "result";
    /// What is stored, named or negated.
    pub const VALUE: &str = "value";
    /// What an assignment changes.
    pub const TARGET: &str = "target";
    /// What a branch, a `while` or a choice tests.
    pub const CONDITION: &str = "condition";
    /// The list that is indexed or looped over.
    pub const LIST: &str = "list";
    /// The position in a list, from 0.
    pub const INDEX: &str = "index";
    /// The first number of a range.
    pub const FROM: &str = "from";
    /// The number just past a range's last.
    pub const TO: &str = "to";
    /// What a field is read from.
    pub const OF: &str = "of";
    /// An operator's left side, or a choice's value when true.
    pub const A: &str = "a";
    /// An operator's right side, or a choice's value when false.
    pub const B: &str = "b";
    /// How long an `every` waits between runs.
    pub const SECONDS: &str = "seconds";
    /// The entity whose graph's function is called.
    pub const SELF: &str = "self";

    /// The pin of a list's item, a text's gap or an unknown node's input: `1`, `2` and so on.
    pub fn numbered(index: usize) -> String {
        (index + 1).to_string()
    }
}

/// A node's identity while its graph is in memory. [`Graph::keys`] gives one that lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(u32);

/// A node graph. Any wiring can be held, saved and reopened; the checker says what is wrong with it.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// The comment lines that open the file and describe the graph.
    pub header: Vec<String>,
    /// What stands at the top level or in a state, in file order.
    pub items: Vec<Item>,
    /// The comment lines that close the file.
    pub footer: Vec<String>,
    nodes: Vec<Option<Node>>,
}

/// One thing at a graph's top level, or in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// A variable, a parameter, an action, a function, a state, or the head of a handler.
    Root(NodeId),
    /// A named pure node that the whole graph can read.
    Def(NodeId),
    /// The first of a chain of steps that no event leads to.
    Loose(NodeId),
}

impl Item {
    /// The node that the item starts at.
    pub fn node(self) -> NodeId {
        let (Item::Root(id) | Item::Def(id) | Item::Loose(id)) = self;
        id
    }
}

/// One node, with the wires that end at its inputs and those that leave its flow outputs.
#[derive(Clone, Debug)]
pub struct Node {
    /// What it does.
    pub kind: Kind,
    /// The name that `let`, `def` or `for` gives its result.
    pub name: Option<String>,
    /// The name by which `goto` reaches it.
    pub label: Option<String>,
    /// Its filled inputs. An empty input is absent.
    pub inputs: Vec<Input>,
    /// Its comments.
    pub notes: Notes,
    /// Where it was read from.
    pub span: Span,
    /// The state that its item is in, if it is an item's node.
    pub within: Option<NodeId>,
    /// For a call of a function: the leading inputs that the text need not name.
    pub unnamed: Vec<String>,
    /// The wired flow outputs, in their order.
    flows: Vec<(Flow, NodeId)>,
}

/// A filled input pin.
#[derive(Clone, Debug)]
pub struct Input {
    /// The pin's name.
    pub pin: String,
    /// What fills it.
    pub source: Source,
    /// Where it was read from.
    pub span: Span,
}

/// What fills an input.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// A value typed on the pin.
    Literal(Literal),
    /// A wire from the named output of another node.
    Wire(NodeId, String),
}

impl Source {
    /// A wire from a node's only output.
    pub fn result(node: NodeId) -> Source {
        Source::Wire(node, pin::RESULT.to_owned())
    }
}

/// A value as typed. Text also spells colours, choices and file names, where the pin wants one.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(i32),
    /// A finite number with a fraction.
    Float(f32),
    /// Text.
    Text(String),
}

/// A node's comments, each line with its `#`. An empty line stands for a blank one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// The lines before it.
    pub above: Vec<String>,
    /// The comment at the end of its line.
    pub beside: Option<String>,
    /// The lines after it, when it is the last of its block.
    pub below: Vec<String>,
}

impl Node {
    /// A node with nothing wired.
    pub fn new(kind: Kind) -> Node {
        let (notes, span) = (Notes::default(), Span::default());
        let (inputs, unnamed, flows) = Default::default();
        Node { kind, name: None, label: None, inputs, notes, span, within: None, unnamed, flows }
    }

    /// The input of that name, unless it is empty.
    pub fn input(&self, pin: &str) -> Option<&Input> {
        // A long list's numbered pins are usually in their places.
        let placed = pin.parse::<usize>().ok().and_then(|number| self.inputs.get(number.checked_sub(1)?));
        placed.into_iter().chain(&self.inputs).find(|input| input.pin == pin)
    }

    /// Fills an input, replacing what filled it.
    pub fn set_input(&mut self, pin: &str, source: Source) {
        self.inputs.retain(|input| input.pin != pin);
        self.inputs.push(Input { pin: pin.to_owned(), source, span: self.span });
    }

    /// The step that a flow output leads to.
    pub fn flow(&self, flow: Flow) -> Option<NodeId> {
        self.flows.iter().find(|&&(wired, _)| wired == flow).map(|&(_, to)| to)
    }

    /// Wires a flow output, or with `None` unwires it.
    pub fn set_flow(&mut self, flow: Flow, to: Option<NodeId>) {
        self.flows.retain(|&(wired, _)| wired != flow);
        self.flows.extend(to.map(|to| (flow, to)));
        self.flows.sort_unstable();
    }

    /// Its flow outputs that are wired, with the steps that they lead to.
    pub fn flows(&self) -> &[(Flow, NodeId)] {
        &self.flows
    }

    /// The steps that its flow outputs lead to.
    pub fn successors(&self) -> impl DoubleEndedIterator<Item = NodeId> + '_ {
        self.flows.iter().map(|&(_, to)| to)
    }

    /// The nodes that its inputs are wired to.
    pub fn sources(&self) -> impl DoubleEndedIterator<Item = NodeId> + '_ {
        self.inputs.iter().filter_map(|input| match input.source {
            Source::Wire(node, _) => Some(node),
            Source::Literal(_) => None,
        })
    }
}

impl Graph {
    /// Adds a node. A root also becomes the last item.
    pub fn add(&mut self, node: Node) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        if node.kind.is_root() {
            self.items.push(Item::Root(id));
        }
        self.nodes.push(Some(node));
        id
    }

    /// Removes a node with every wire to and from it. What is in a state moves out to where that was.
    pub fn remove(&mut self, id: NodeId) -> Option<Node> {
        let outer = self.get(id)?.within;
        self.items.retain(|item| item.node() != id);
        for node in self.nodes.iter_mut().flatten() {
            node.inputs.retain(|input| !matches!(input.source, Source::Wire(from, _) if from == id));
            node.flows.retain(|&(_, to)| to != id);
            node.within = if node.within == Some(id) { outer } else { node.within };
        }
        self.take(id)
    }

    /// Removes a node that nothing refers to.
    pub(crate) fn take(&mut self, id: NodeId) -> Option<Node> {
        self.nodes.get_mut(id.0 as usize)?.take()
    }

    pub(crate) fn inputs_mut(&mut self) -> impl Iterator<Item = &mut Input> {
        self.nodes.iter_mut().flatten().flat_map(|node| &mut node.inputs)
    }

    /// A node, unless it has been removed.
    pub fn get(&self, id: NodeId) -> Option<&Node> {
        self.nodes.get(id.0 as usize)?.as_ref()
    }

    /// The states that an item is in, innermost first.
    pub fn states_around(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self[id].within, |&state| self.get(state)?.within)
            .take(Kind::MAX_STATE_NESTING + 1)
    }

    /// Each function's name and node, in file order.
    pub fn functions(&self) -> impl Iterator<Item = (&str, NodeId)> {
        self.items.iter().filter_map(|item| match &self[item.node()].kind {
            Kind::Function { name, .. } => Some((name.as_str(), item.node())),
            _ => None,
        })
    }

    /// Each state's name and node, in file order.
    pub fn states(&self) -> impl Iterator<Item = (&str, NodeId)> {
        self.items.iter().filter_map(|item| match &self[item.node()].kind {
            Kind::State(name) => Some((name.as_str(), item.node())),
            _ => None,
        })
    }

    /// Every node, oldest first.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        self.nodes.iter().enumerate().filter_map(|(index, node)| Some((NodeId(index as u32), node.as_ref()?)))
    }
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        self.nodes[id.0 as usize].as_ref().expect("the node is in this graph")
    }
}

impl std::ops::IndexMut<NodeId> for Graph {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        self.nodes[id.0 as usize].as_mut().expect("the node is in this graph")
    }
}
