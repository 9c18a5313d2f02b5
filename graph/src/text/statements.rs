//! Reads one statement into its node.

use super::lexer::Token;
use super::parser::{Lead, Parser};
use super::tokens::Parsed;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Flow, Fork, Kind, NodeId, Operator, pin};

impl Parser<'_> {
    pub(super) fn statement(&mut self, lead: &mut Lead, above: Vec<String>) -> Parsed<NodeId> {
        if matches!(self.tokens.peek(), Token::Word("if" | "for" | "while" | "loop")) {
            return self.compound(lead, above);
        }
        if let (Token::Word(word), Token::Symbol("{")) = (self.tokens.peek(), self.tokens.ahead(1))
            && let Some(fork) = Fork::ALL.into_iter().find(|it| it.words()[0] == *word)
        {
            return self.fork(fork, lead, above);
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
            (Token::Word("const" | "local"), Token::Word(_)) => Err(self
                .tokens
                .unexpected("a step", "name a value with `let`, or with `var` if it is to change")),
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

    /// `race { } or { }`, and its like.
    fn fork(&mut self, fork: Fork, lead: &mut Lead, above: Vec<String>) -> Parsed<NodeId> {
        let span = self.tokens.span();
        let (kind, [word, joint]) = (|count| Kind::Fork(fork, count), fork.words());
        self.tokens.next();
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
        if self.tokens.is("or") || self.tokens.is("and") {
            let help = &format!("write `{word} {{ }} {joint} {{ }}`");
            return Err(self.tokens.unexpected(&format!("`{joint}`"), help));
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
        } else if self.tokens.is("in") {
            "ask with `contains(list, item)`"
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
        let help = if self.tokens.is(",") {
            "a loop names one thing: go through a map's `keys(...)`, or count with `0..count(list)`"
        } else {
            "a loop is written `for item in list` or `for number in 0..10`"
        };
        self.tokens.expect("in", help)?;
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
