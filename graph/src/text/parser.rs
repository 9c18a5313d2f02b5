//! Reads statements into nodes and flow wires.

use super::MAX_BYTES;
use super::expression::Operand;
use super::items::ITEM_WORDS;
use super::lexer::{Lexed, Token, lex};
use super::resolve::Names;
use super::tokens::{Parsed, Tokens};
use crate::catalog::Catalog;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Flow, Graph, Item, Kind, NodeId, Operator, pin};

/// Reads `.wire` text. Only text that is no graph at all is an error: unknown nodes, empty inputs and
/// loose nodes are kept, for the checker to report. The catalog names the inputs that the text leaves unnamed.
pub fn parse(source: &str, catalog: &Catalog) -> Result<Graph, Vec<Diagnostic>> {
    let lexed = read_tokens(source)?;
    let functions = lexed.tokens.windows(2).filter_map(|pair| match [&pair[0].0, &pair[1].0] {
        [Token::Word("fn"), &Token::Word(name)] => Some(name),
        _ => None,
    });
    let catalog = &*catalog.without(functions);
    let mut parser = Parser::new(lexed, catalog);
    let mut errors = Vec::new();
    parser.header();
    while *parser.tokens.peek() != Token::End {
        if let Err(error) = parser.item(None) {
            errors.push(error);
            parser.tokens.recover(&ITEM_WORDS);
        }
        parser.skip_separators();
    }
    parser.graph.footer = parser.tokens.comments_before();
    if errors.is_empty() { parser.names.resolve(parser.graph, catalog) } else { Err(errors) }
}

/// Reads one expression, as a graph whose only item is an action that it feeds.
pub fn parse_expression(source: &str, catalog: &Catalog) -> Result<Graph, Vec<Diagnostic>> {
    let mut parser = Parser::new(read_tokens(source)?, catalog);
    parser.tokens.skip_newlines();
    let value = parser.expression().map_err(|error| vec![error])?;
    parser.tokens.skip_newlines();
    if *parser.tokens.peek() != Token::End {
        return Err(vec![
            parser.tokens.unexpected("the end of the expression", "compare with `==`, and join with `and`"),
        ]);
    }
    parser.add(Kind::Action(pin::RESULT.to_owned()), value.span, [value.on(pin::VALUE)]);
    parser.names.resolve(parser.graph, catalog)
}

pub(super) struct Parser<'a> {
    pub tokens: Tokens<'a>,
    pub graph: Graph,
    pub catalog: &'a Catalog,
    pub names: Names,
}

/// What leads to the next statement.
#[derive(Default)]
pub(super) struct Lead {
    flows: Vec<(NodeId, Flow)>,
    label: Option<(String, Span)>,
}

impl Lead {
    pub(super) fn from(node: NodeId, flow: Flow) -> Lead {
        Lead { flows: vec![(node, flow)], label: None }
    }
}

fn read_tokens(source: &str) -> Result<Lexed<'_>, Vec<Diagnostic>> {
    if source.len() > MAX_BYTES {
        let message = format!("this graph is larger than {} MB", MAX_BYTES >> 20);
        return Err(vec![Diagnostic::error(
            Span { start: 0, end: 0, line: 1 },
            message,
            "split it into several",
        )]);
    }
    let lexed = lex(source);
    if lexed.errors.is_empty() { Ok(lexed) } else { Err(lexed.errors) }
}

impl<'a> Parser<'a> {
    fn new(lexed: Lexed<'a>, catalog: &'a Catalog) -> Parser<'a> {
        Parser { tokens: Tokens::new(lexed), graph: Graph::default(), catalog, names: Names::default() }
    }

    /// The opening comments are the graph's own up to their last blank line; the rest are the first item's.
    fn header(&mut self) {
        self.skip_separators();
        let mut lines = self.tokens.comments_before();
        self.graph.header = take_to_last_blank(&mut lines);
        self.tokens.put_back(lines);
    }

    pub(super) fn skip_separators(&mut self) {
        self.tokens.skip_newlines();
        while self.tokens.eat(";") {
            self.tokens.skip_newlines();
        }
    }

    pub(super) fn def(&mut self) -> Parsed<NodeId> {
        let (name, span, value) = self.definition()?;
        let node = value.node().unwrap_or_else(|| self.add(Kind::Value, span, [value.on(pin::VALUE)]));
        self.name(node, name);
        Ok(node)
    }

    /// Reads `def name = value` or `let name = value`.
    fn definition(&mut self) -> Parsed<(String, Span, Operand)> {
        self.tokens.next();
        let span = self.tokens.span();
        let name = self.tokens.name("a name")?;
        self.tokens.expect("=", "write the name, `=` and then the value")?;
        Ok((name, span, self.expression()?))
    }

    fn name(&mut self, node: NodeId, name: String) {
        self.graph[node].name = Some(name.clone());
        self.names.define(name, node, pin::RESULT);
    }

    /// Gives a node the comments above, within and beside the line that was just read.
    pub(super) fn annotate(&mut self, node: NodeId, mut above: Vec<String>) {
        above.extend(self.tokens.comments_within());
        self.graph[node].notes.above = above;
        self.graph[node].notes.beside = self.tokens.comment_beside();
    }

    pub(super) fn end_of_statement(&mut self) -> Parsed<()> {
        match self.tokens.peek() {
            Token::Newline | Token::End | Token::Symbol(";" | "}") => Ok(()),
            Token::Symbol(",") => {
                Err(self.tokens.unexpected("the end of the line", "a fraction follows a point: `1.5`"))
            }
            _ => Err(self.tokens.unexpected(
                "the end of the line",
                "each step has a line of its own; a node's inputs go in brackets",
            )),
        }
    }

    /// Reads statements up to and including the `}`, and returns the flow outputs left open.
    pub(super) fn block(&mut self, mut lead: Lead, owner: Option<NodeId>) -> Parsed<Lead> {
        self.tokens.enter()?;
        let mut last: Option<NodeId> = None;
        let mut comments = Vec::new();
        loop {
            self.skip_separators();
            comments.extend(self.tokens.comments_before());
            if self.tokens.is("}") {
                break;
            }
            match (self.tokens.peek(), self.tokens.ahead(1)) {
                (Token::Word("goto"), _) => self.goto(&mut lead)?,
                (Token::Word("label"), Token::Word(_)) => {
                    if let Some(last) = last {
                        self.graph[last].notes.below.extend(take_to_last_blank(&mut comments));
                    }
                    self.label(std::mem::take(&mut comments))?;
                }
                _ => last = Some(self.statement(&mut lead, std::mem::take(&mut comments))?),
            }
        }
        if let Some((name, span)) = lead.label {
            return Err(Diagnostic::error(
                span,
                format!("the label `{name}` has no step of its own"),
                "give it a step, or remove it",
            ));
        }
        while comments.pop_if(|line| line.is_empty()).is_some() {}
        match (last, owner) {
            (Some(last), _) => self.graph[last].notes.below.extend(comments),
            (None, Some(owner)) => {
                self.graph[owner].notes.above.extend(comments.into_iter().filter(|line| !line.is_empty()))
            }
            (None, None) => self.tokens.put_back(comments),
        }
        self.tokens.leave();
        self.tokens.close("}")?;
        Ok(lead)
    }

    fn goto(&mut self, lead: &mut Lead) -> Parsed<()> {
        self.tokens.next();
        let span = self.tokens.span();
        let label = self.tokens.name("a label")?;
        self.names.goto(label, span, std::mem::take(&mut lead.flows), self.graph.items.len());
        self.end_of_statement()
    }

    fn label(&mut self, comments: Vec<String>) -> Parsed<()> {
        self.tokens.next();
        let span = self.tokens.span();
        let name = self.tokens.name("the label's name")?;
        self.tokens.open("{", "a label's steps go between braces")?;
        self.tokens.put_back(comments);
        self.block(Lead { flows: Vec::new(), label: Some((name, span)) }, None).map(drop)
    }

    /// Wires what leads here to a step. If nothing does, the step is loose.
    fn connect(&mut self, lead: &mut Lead, node: NodeId) -> Parsed<()> {
        if let Some((label, span)) = lead.label.take() {
            self.graph[node].label = Some(label.clone());
            self.names.label(label, span, node)?;
        } else if lead.flows.is_empty() {
            self.graph.items.push(Item::Loose(node));
        }
        for (from, flow) in lead.flows.drain(..) {
            self.graph[from].set_flow(flow, Some(node));
        }
        Ok(())
    }

    fn statement(&mut self, lead: &mut Lead, above: Vec<String>) -> Parsed<NodeId> {
        if matches!(self.tokens.peek(), Token::Word("if" | "for" | "while" | "loop")) {
            return self.compound(lead, above);
        }
        if let (Token::Word("race" | "all"), Token::Symbol("{")) = (self.tokens.peek(), self.tokens.ahead(1))
        {
            return self.fork(lead, above);
        }
        let pure = self.tokens.is("def");
        let node = if pure { self.def()? } else { self.step()? };
        if !pure {
            self.connect(lead, node)?;
            lead.flows.extend(self.graph[node].kind.flows().into_iter().map(|flow| (node, flow)));
        }
        self.annotate(node, above);
        self.end_of_statement()?;
        Ok(node)
    }

    fn step(&mut self) -> Parsed<NodeId> {
        let start = self.tokens.span();
        for (word, kind) in [("break", Kind::Break), ("continue", Kind::Continue), ("stop", Kind::Stop)] {
            if self.tokens.eat(word) {
                return Ok(self.add(kind, start, []));
            }
        }
        match (self.tokens.peek(), self.tokens.ahead(1)) {
            (Token::Word("let"), _) => self.keep(),
            (Token::Word("elif" | "elsif" | "elseif"), _) => {
                Err(self.tokens.unexpected("a step", "write `else if`"))
            }
            (Token::Word("return"), _) => self.give_back(),
            (Token::Word("go"), _) => {
                self.tokens.next();
                let state = self.tokens.name("a state's name")?;
                Ok(self.add(Kind::Go(state), self.tokens.since(start), []))
            }
            (Token::Word("var"), Token::Word(_)) => {
                let (name, ty, span, value) = self.variable()?;
                let node = self.add(Kind::Local(ty), span, [value]);
                self.name(node, name);
                Ok(node)
            }
            (Token::Word("param"), Token::Word(_)) => {
                Err(self.tokens.unexpected("a step", "declare it above the handler"))
            }
            (Token::Word("on" | "fn"), Token::Word(_)) => {
                Err(self.tokens.unexpected("a step", "a `}` is missing before this handler"))
            }
            _ => self.call_or_assignment(),
        }
    }

    /// `return`, `return value` or `return first: value, second: value`.
    fn give_back(&mut self) -> Parsed<NodeId> {
        let span = self.tokens.span();
        self.tokens.next();
        let mut inputs = Vec::new();
        if *self.tokens.ahead(1) == Token::Symbol(":") && matches!(self.tokens.peek(), Token::Word(_)) {
            let mut pins = std::collections::BTreeSet::new();
            while inputs.is_empty() || self.tokens.eat(",") {
                let start = self.tokens.span();
                let pin = self.tokens.word("an output's name")?;
                if !pins.insert(pin.clone()) {
                    return Err(Diagnostic::error(
                        start,
                        format!("`{pin}` is given twice"),
                        "remove one of them",
                    ));
                }
                self.tokens.expect(":", "each output is named: `return low: 1, high: 2`")?;
                inputs.push(self.expression()?.on(&pin));
            }
        } else if self.end_of_statement().is_err() {
            inputs.push(self.expression()?.on(pin::RESULT));
            if self.tokens.is(",") {
                return Err(self.tokens.unexpected(
                    "the end of the line",
                    "several outputs are named: `return low: 1, high: 2`",
                ));
            }
        }
        Ok(self.add(Kind::Return, span, inputs))
    }

    /// `race { } or { }`, or `all { } and { }`.
    fn fork(&mut self, lead: &mut Lead, above: Vec<String>) -> Parsed<NodeId> {
        let span = self.tokens.span();
        let (kind, joint): (fn(u8) -> Kind, _) =
            if self.tokens.next() == Token::Word("race") { (Kind::Race, "or") } else { (Kind::All, "and") };
        let node = self.add(kind(0), span, []);
        self.connect(lead, node)?;
        let (mut count, mut above) = (0, Some(above));
        while count == 0 || self.tokens.eat_past_newlines(joint) {
            if count == Kind::MAX_BRANCHES {
                let message = format!("this has more than {} branches", Kind::MAX_BRANCHES);
                return Err(Diagnostic::error(span, message, "put some of them in one of their own"));
            }
            self.tokens.open("{", "each branch goes between braces")?;
            above.take().into_iter().for_each(|above| self.annotate(node, above));
            self.block(Lead::from(node, Flow::Branch(count)), Some(node))?;
            count += 1;
        }
        self.graph[node].kind = kind(count);
        *lead = Lead::from(node, Flow::Next);
        Ok(node)
    }

    /// `let` names a step's own result, and otherwise keeps a value in a node of its own.
    fn keep(&mut self) -> Parsed<NodeId> {
        let opening = self.tokens.span_ahead(3);
        let (name, span, value) = self.definition()?;
        // Brackets around a whole value are no part of its span.
        let bracketed = value.span.start > opening.start;
        let step =
            value.node().filter(|&node| !bracketed && self.catalog.may_be_step(&self.graph[node].kind));
        let node = step.unwrap_or_else(|| self.add(Kind::Let, span, [value.on(pin::VALUE)]));
        self.name(node, name);
        Ok(node)
    }

    fn call_or_assignment(&mut self) -> Parsed<NodeId> {
        let target = self.expression()?;
        let operator = match *self.tokens.peek() {
            Token::Symbol("=") => None,
            Token::Symbol(symbol @ ("+=" | "-=" | "*=" | "/=" | "%=")) => {
                Operator::ALL.into_iter().find(|operator| operator.symbol() == &symbol[..1])
            }
            _ => {
                let call = target.node().filter(|&node| matches!(self.graph[node].kind, Kind::Call(_)));
                let help =
                    "a step is a node with its brackets, such as `restart()`, or sets something with `=`";
                return call.ok_or_else(|| match self.tokens.peek() {
                    Token::End => self.tokens.unexpected("the rest of the step", help),
                    _ => Diagnostic::error(target.span, "this is a value, not a step", help),
                });
            }
        };
        self.tokens.next();
        self.tokens.skip_newlines();
        let value = self.expression()?;
        Ok(self.add(Kind::Assign(operator), target.span, [target.on(pin::TARGET), value.on(pin::VALUE)]))
    }

    /// A branch or a loop, with its blocks.
    fn compound(&mut self, lead: &mut Lead, above: Vec<String>) -> Parsed<NodeId> {
        let node = self.compound_head()?;
        self.connect(lead, node)?;
        let help = if self.tokens.is("=") {
            "compare with `==`"
        } else {
            "its steps go between braces, the first on this line"
        };
        self.tokens.open("{", help)?;
        self.annotate(node, above);
        let body = self.block(Lead::from(node, Flow::Body), Some(node))?;
        *lead = Lead::from(node, Flow::Next);
        if self.graph[node].kind == Kind::If {
            if self.tokens.eat_past_newlines("else") {
                self.otherwise(lead, node)?;
            }
            lead.flows.extend(body.flows);
        }
        Ok(node)
    }

    fn otherwise(&mut self, lead: &mut Lead, branch: NodeId) -> Parsed<()> {
        if self.tokens.is("if") {
            self.tokens.enter()?;
            let above = self.tokens.comments_before();
            self.compound(lead, above)?;
            self.tokens.leave();
        } else {
            self.tokens.open("{", "`else` is followed by `{` or `if`")?;
            *lead = self.block(std::mem::take(lead), Some(branch))?;
        }
        Ok(())
    }

    fn compound_head(&mut self) -> Parsed<NodeId> {
        let span = self.tokens.span();
        let kind = match self.tokens.next() {
            Token::Word("loop") => return Ok(self.add(Kind::Loop, span, [])),
            Token::Word("for") => return self.for_head(span),
            Token::Word("while") => Kind::While,
            _ => Kind::If,
        };
        let condition = self.expression()?;
        Ok(self.add(kind, span, [condition.on(pin::CONDITION)]))
    }

    fn for_head(&mut self, span: Span) -> Parsed<NodeId> {
        let name = if self.tokens.eat("_") { None } else { Some(self.tokens.name("a name for each item")?) };
        self.tokens.expect("in", "a loop is written `for item in list` or `for number in 0..10`")?;
        let first = self.expression()?;
        let node = if self.tokens.eat("..") {
            let last = self.expression()?;
            self.add(Kind::ForRange, span, [first.on(pin::FROM), last.on(pin::TO)])
        } else {
            self.add(Kind::ForEach, span, [first.on(pin::LIST)])
        };
        if let Some(name) = name {
            self.name(node, name);
        }
        Ok(node)
    }
}

/// Takes the comments that a blank line parts from what follows them.
fn take_to_last_blank(lines: &mut Vec<String>) -> Vec<String> {
    let end = lines.iter().rposition(String::is_empty).map_or(0, |blank| blank + 1);
    let mut taken: Vec<String> = lines.drain(..end).collect();
    taken.pop();
    taken
}
