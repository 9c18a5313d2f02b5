//! Reads a file, and wires the statements of each block together.

use super::MAX_BYTES;
use super::expression::Operand;
use super::items::ITEM_WORDS;
use super::lexer::{Lexed, Token, lex};
use super::resolve::Names;
use super::tokens::{Parsed, Tokens};
use crate::catalog::Catalog;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Flow, Graph, Item, Kind, NodeId, pin};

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
    pub flows: Vec<(NodeId, Flow)>,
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
    pub(super) fn definition(&mut self) -> Parsed<(String, Span, Operand)> {
        self.tokens.next();
        let span = self.tokens.span();
        let name = self.tokens.name("a name")?;
        self.tokens.expect("=", "write the name, `=` and then the value")?;
        Ok((name, span, self.expression()?))
    }

    pub(super) fn name(&mut self, node: NodeId, name: String) {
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
    pub(super) fn connect(&mut self, lead: &mut Lead, node: NodeId) -> Parsed<()> {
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
}

/// Takes the comments that a blank line parts from what follows them.
fn take_to_last_blank(lines: &mut Vec<String>) -> Vec<String> {
    let end = lines.iter().rposition(String::is_empty).map_or(0, |blank| blank + 1);
    let mut taken: Vec<String> = lines.drain(..end).collect();
    taken.pop();
    taken
}
