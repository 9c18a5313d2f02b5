//! The graph itself: nodes, named pins and wires. The text stores it and the compiler compiles it.
//!
//! Every operator, variable read and field read is a node of its own, so there is one kind of thing
//! to key, check and step. Whether `a + b` is drawn as one box or three is a matter of layout.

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
    /// What stands at the top level, in file order.
    pub items: Vec<Item>,
    /// The comment lines that close the file.
    pub footer: Vec<String>,
    nodes: Vec<Option<Node>>,
}

/// One thing at a graph's top level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// A variable, a parameter, an action or an event with its handler.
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
    flows: [Option<NodeId>; 2],
}

/// What a node does.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Declares a value that each instance keeps. Its first value is the input `value`.
    Variable {
        /// The name that graphs read it by.
        name: String,
        /// Its type as written; without one it has the type of its first value.
        ty: Option<String>,
        /// Whether a level may set it: `param`, not `var`.
        parameter: bool,
    },
    /// Declares a named action of the controls graph, fed by the input `value`.
    Action(String),
    /// Starts a handler.
    Event {
        /// One word, or two for an event about something: `pressed jump`.
        name: String,
        /// The outputs that the text names, as (pin, name).
        outputs: Vec<(String, String)>,
        /// What a second event does while the handler waits.
        policy: Policy,
    },
    /// A node of the library, by name. It need not exist.
    Call(String),
    /// Goes on at [`Flow::Body`] if `condition` holds, else at [`Flow::Next`].
    If,
    /// Runs its body until a `break`.
    Loop,
    /// Runs its body while `condition` holds.
    While,
    /// Runs its body for each item of `list`.
    ForEach,
    /// Runs its body for each whole number from `from` up to but not including `to`.
    ForRange,
    /// Leaves the innermost loop.
    Break,
    /// Ends this pass of the innermost loop.
    Continue,
    /// Ends the run.
    Stop,
    /// Keeps `value` as it is at this step.
    Let,
    /// Sets `target` to `value`, or combines the two with an operator.
    Assign(Option<Operator>),
    /// Passes `value` through, to give it a name.
    Value,
    /// Reads a variable, or a name that the game provides.
    Get(String),
    /// Reads a component, field or part of `of`.
    Field(String),
    /// Reads the item of `list` at `index`.
    Index,
    /// The negative of `value`.
    Negate,
    /// The opposite of `value`.
    Not,
    /// Combines `a` and `b`.
    Binary(Operator),
    /// `a` if `condition` holds, else `b`.
    Select,
    /// A list of this many numbered inputs.
    List(usize),
    /// These pieces of text, with a numbered input between each two.
    Format(Vec<String>),
}

impl Kind {
    /// The flow outputs that a node of this kind has when it is a step.
    pub fn flows(&self) -> &'static [Flow] {
        match self {
            Kind::Event { .. } | Kind::Call(_) | Kind::Let | Kind::Assign(_) => &[Flow::Next],
            kind if kind.is_loop() || *kind == Kind::If => &[Flow::Body, Flow::Next],
            _ => &[],
        }
    }

    /// Whether it runs its body again and again.
    pub fn is_loop(&self) -> bool {
        matches!(self, Kind::Loop | Kind::While | Kind::ForEach | Kind::ForRange)
    }

    /// Whether flow never goes on from it.
    pub(crate) fn is_exit(&self) -> bool {
        matches!(self, Kind::Break | Kind::Continue | Kind::Stop)
    }

    /// Whether it is a step whatever the library says.
    pub fn is_statement(&self) -> bool {
        self.is_loop() || self.is_exit() || matches!(self, Kind::If | Kind::Let | Kind::Assign(_))
    }

    /// The name of the variable or action that it declares.
    pub fn declares(&self) -> Option<&str> {
        if let Kind::Variable { name, .. } | Kind::Action(name) = self { Some(name) } else { None }
    }

    /// Whether it is a variable, an action or an event, which nothing leads to.
    pub fn is_root(&self) -> bool {
        matches!(self, Kind::Variable { .. } | Kind::Action(_) | Kind::Event { .. })
    }
}

/// A flow output. Flow that meets an unwired one ends the innermost loop's pass, or else the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    /// A branch's true side, or a loop's body.
    Body,
    /// What follows a step or a finished loop; a branch's false side.
    Next,
}

/// What a second event does while its handler is still waiting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Policy {
    /// It starts another run beside the first.
    #[default]
    Overlap,
    /// It is dropped.
    Ignore,
    /// It cancels the waiting run and starts again.
    Restart,
}

impl Policy {
    pub(crate) const WORDS: [(Policy, &str); 2] =
        [(Policy::Ignore, "ignore_while_running"), (Policy::Restart, "restart_if_running")];
}

/// An operator with two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`symbol` says it all")]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    /// Every operator.
    pub const ALL: [Operator; 13] = {
        use Operator::*;
        [
            Or,
            And,
            Equal,
            NotEqual,
            Less,
            LessOrEqual,
            Greater,
            GreaterOrEqual,
            Add,
            Subtract,
            Multiply,
            Divide,
            Remainder,
        ]
    };

    /// Whether it compares its sides.
    pub fn compares(self) -> bool {
        (Operator::Equal as u8..=Operator::GreaterOrEqual as u8).contains(&(self as u8))
    }

    /// What it is called.
    pub fn name(self) -> &'static str {
        let names = [
            "or",
            "and",
            "equal",
            "not equal",
            "less",
            "at most",
            "greater",
            "at least",
            "add",
            "subtract",
            "multiply",
            "divide",
            "remainder",
        ];
        names[self as usize]
    }

    /// How it is written.
    pub fn symbol(self) -> &'static str {
        ["or", "and", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"][self as usize]
    }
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
        Node { kind, name: None, label: None, inputs: Vec::new(), notes, span, flows: [None; 2] }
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
        self.flows[flow as usize]
    }

    /// Wires a flow output, or with `None` unwires it.
    pub fn set_flow(&mut self, flow: Flow, to: Option<NodeId>) {
        self.flows[flow as usize] = to;
    }

    /// The steps that its flow outputs lead to.
    pub fn successors(&self) -> impl DoubleEndedIterator<Item = NodeId> + '_ {
        self.flows.iter().flatten().copied()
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
    /// Adds a node. A variable, action or event also becomes the last item.
    pub fn add(&mut self, node: Node) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        if node.kind.is_root() {
            self.items.push(Item::Root(id));
        }
        self.nodes.push(Some(node));
        id
    }

    /// Removes a node with every wire to and from it.
    pub fn remove(&mut self, id: NodeId) -> Option<Node> {
        self.items.retain(|item| item.node() != id);
        for node in self.nodes.iter_mut().flatten() {
            node.inputs.retain(|input| !matches!(input.source, Source::Wire(from, _) if from == id));
            node.flows = node.flows.map(|to| to.filter(|&to| to != id));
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
