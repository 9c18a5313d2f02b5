//! Reads expressions into pure nodes.

use super::Binding;
use super::lexer::{Token, is_name};
use super::parser::Parser;
use super::tokens::Parsed;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Input, Kind, Literal, Node, NodeId, Operator, Source, pin};

/// What an expression puts on a pin: nothing for `_`.
pub(super) struct Operand {
    pub source: Option<Source>,
    pub span: Span,
}

impl Operand {
    pub(super) fn on(self, pin: &str) -> Option<Input> {
        self.source.map(|source| Input { pin: pin.to_owned(), source, span: self.span })
    }

    /// The node that the expression ends in.
    pub(super) fn node(&self) -> Option<NodeId> {
        match self.source {
            Some(Source::Wire(node, _)) => Some(node),
            _ => None,
        }
    }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Operand> {
        self.binding(Binding::Select)
    }

    pub(super) fn add(
        &mut self,
        kind: Kind,
        span: Span,
        inputs: impl IntoIterator<Item = Option<Input>>,
    ) -> NodeId {
        let mut node = Node::new(kind);
        node.span = span;
        node.inputs = inputs.into_iter().flatten().collect();
        self.graph.add(node)
    }

    /// A pure node whose text runs from `start` to here.
    fn pure(&mut self, kind: Kind, start: Span, inputs: impl IntoIterator<Item = Option<Input>>) -> Operand {
        let span = self.tokens.since(start);
        Operand { source: Some(Source::result(self.add(kind, span, inputs))), span }
    }

    fn literal(&self, literal: Literal, start: Span) -> Operand {
        Operand { source: Some(Source::Literal(literal)), span: self.tokens.since(start) }
    }

    /// An expression whose operators bind at least as tightly as `least`.
    fn binding(&mut self, least: Binding) -> Parsed<Operand> {
        self.tokens.enter()?;
        let start = self.tokens.span();
        let mut left = self.prefixed(least)?;
        let mut compared = false;
        while let Some(operator) =
            Operator::ALL.into_iter().find(|operator| self.tokens.is(operator.symbol()))
        {
            let [own, _, right] = Binding::of(operator);
            if own < least {
                break;
            }
            if std::mem::replace(&mut compared, own == Binding::Compare) && compared {
                let help = "join two comparisons with `and`: `a < b and b < c`";
                return Err(Diagnostic::error(self.tokens.span(), "comparisons cannot be chained", help));
            }
            self.tokens.next();
            self.tokens.skip_newlines();
            let right = self.binding(right)?;
            left = self.pure(Kind::Binary(operator), start, [left.on(pin::A), right.on(pin::B)]);
        }
        self.tokens.leave();
        Ok(left)
    }

    fn prefixed(&mut self, least: Binding) -> Parsed<Operand> {
        let start = self.tokens.span();
        if least == Binding::Select && self.tokens.eat("if") {
            let help = "a choice is written `if condition then this else that`";
            let condition = self.binding(Binding::Or)?.on(pin::CONDITION);
            self.tokens.expect("then", help)?;
            let a = self.binding(Binding::Or)?.on(pin::A);
            self.tokens.expect("else", help)?;
            let b = self.expression()?.on(pin::B);
            return Ok(self.pure(Kind::Select, start, [condition, a, b]));
        }
        if least <= Binding::Not && self.tokens.eat("not") {
            let value = self.binding(Binding::Not)?;
            return Ok(self.pure(Kind::Not, start, [value.on(pin::VALUE)]));
        }
        if self.tokens.eat("-") {
            if let Token::Number(digits) = *self.tokens.peek() {
                return self.number(&format!("-{digits}"), start);
            }
            let value = self.binding(Binding::Negate)?;
            return Ok(self.pure(Kind::Negate, start, [value.on(pin::VALUE)]));
        }
        self.postfixed()
    }

    fn postfixed(&mut self) -> Parsed<Operand> {
        let start = self.tokens.span();
        let mut operand = self.atom()?;
        loop {
            if self.tokens.is(".") && self.is_function_of_graph(1) {
                self.tokens.next();
                operand = self.function_of_graph(operand.on(pin::SELF))?;
                operand.span = self.tokens.since(start);
            } else if self.tokens.eat(".") {
                let span = self.tokens.span();
                let field = self.tokens.word("the name of a field")?;
                let node = self.add(Kind::Field(field), span, [operand.on(pin::OF)]);
                operand = Operand { source: Some(Source::result(node)), span: self.tokens.since(start) };
            } else if self.tokens.is("[") {
                self.tokens.open("[", "")?;
                let index = self.expression()?;
                self.tokens.close("]")?;
                operand = self.pure(Kind::Index, start, [operand.on(pin::LIST), index.on(pin::INDEX)]);
            } else {
                return Ok(operand);
            }
        }
    }

    fn atom(&mut self) -> Parsed<Operand> {
        let start = self.tokens.span();
        match *self.tokens.peek() {
            Token::Number(digits) => self.number(digits, start),
            Token::Text { .. } => self.text(),
            Token::Word(word @ ("true" | "false")) => {
                self.tokens.next();
                Ok(self.literal(Literal::Bool(word == "true"), start))
            }
            Token::Word("_") => {
                self.tokens.next();
                Ok(Operand { source: None, span: start })
            }
            Token::Word(word) if is_name(word) && *self.tokens.ahead(1) == Token::Symbol("(") => {
                self.tokens.next();
                self.call(word, start, None)
            }
            Token::Word(_) if self.is_function_of_graph(0) => self.function_of_graph(None),
            Token::Word(word) if is_name(word) => self.reference(false),
            Token::Symbol("@") => self.reference(true),
            Token::Symbol("(") => {
                self.tokens.open("(", "")?;
                let inner = self.expression()?;
                if self.tokens.is(",") {
                    return Err(self
                        .tokens
                        .unexpected("`)`", "a vector is written `vec3(x, y, z)`, and a list `[a, b]`"));
                }
                self.tokens.close(")")?;
                Ok(inner)
            }
            Token::Symbol("[") => {
                let (mut items, mut is_map) = (Vec::new(), None);
                self.separated(["[", "]"], |parser| {
                    items.push(parser.expression()?.on(&pin::numbered(items.len())));
                    if *is_map.get_or_insert(parser.tokens.is(":")) {
                        parser.tokens.expect(":", "each entry of a map is written `key: item`")?;
                        items.push(parser.expression()?.on(&pin::numbered(items.len())));
                    }
                    Ok(())
                })?;
                let kind =
                    if is_map == Some(true) { Kind::Map(items.len() / 2) } else { Kind::List(items.len()) };
                Ok(self.pure(kind, start, items))
            }
            Token::Symbol("+") => Err(self.tokens.unexpected("a value", "to count up, write `+= 1`")),
            Token::Symbol(".") => {
                Err(self.tokens.unexpected("a value", "a number starts with a digit: `0.5`"))
            }
            _ => Err(self
                .tokens
                .unexpected("a value", "write a number, text, a name or a node; `_` leaves it empty")),
        }
    }

    /// Reads what stands between two brackets, separated by commas.
    pub(super) fn separated(
        &mut self,
        [open, close]: [&'static str; 2],
        mut part: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        self.tokens.open(open, "")?;
        while !self.tokens.is(close) {
            part(self)?;
            if !self.tokens.eat(",") {
                break;
            }
        }
        self.tokens.close(close)
    }

    fn reference(&mut self, far: bool) -> Parsed<Operand> {
        let start = self.tokens.span();
        let is_variable = self.tokens.eat("@") && self.tokens.eat(".");
        let name = self.tokens.name("a name")?;
        let node = self.add(Kind::Get(name.clone()), self.tokens.since(start), []);
        if !is_variable {
            self.names.mention(node, name, far);
        }
        Ok(Operand { source: Some(Source::result(node)), span: self.tokens.since(start) })
    }

    fn number(&mut self, digits: &str, start: Span) -> Parsed<Operand> {
        self.tokens.next();
        let (literal, help) = if digits.contains(['.', 'e']) {
            (
                digits.parse().ok().filter(|x: &f32| x.is_finite()).map(Literal::Float),
                "a float reaches about 3e38",
            )
        } else {
            (digits.parse().ok().map(Literal::Int), "an int reaches 2147483647; add `.0` for a float")
        };
        let too_large = || Diagnostic::error(self.tokens.since(start), "this number is too large", help);
        Ok(self.literal(literal.ok_or_else(too_large)?, start))
    }

    fn text(&mut self) -> Parsed<Operand> {
        let start = self.tokens.span();
        let (mut pieces, mut gaps) = (Vec::new(), Vec::new());
        while let Token::Text { text, gap } = self.tokens.next() {
            pieces.push(text);
            if !gap {
                break;
            }
            gaps.push(self.expression()?.on(&pin::numbered(gaps.len())));
            if *self.tokens.peek() != Token::GapEnd {
                let help = if self.tokens.is(":") {
                    "for a number of decimals, write `{decimals(x, 1)}`"
                } else {
                    "write `\\{` for the character itself"
                };
                return Err(self.tokens.unexpected("`}`", help));
            }
            self.tokens.next();
        }
        if gaps.is_empty() {
            return Ok(self.literal(Literal::Text(pieces.concat()), start));
        }
        Ok(self.pure(Kind::Format(pieces), start, gaps))
    }

    /// Whether `graph.function(` starts so many tokens ahead.
    fn is_function_of_graph(&self, ahead: usize) -> bool {
        let tokens = [0, 1, 2, 3].map(|further| self.tokens.ahead(ahead + further));
        matches!(tokens, [Token::Word(graph), Token::Symbol("."), Token::Word(_), Token::Symbol("(")] if is_name(graph))
    }

    fn function_of_graph(&mut self, entity: Option<Input>) -> Parsed<Operand> {
        let start = self.tokens.span();
        let graph = self.tokens.word("a graph's name")?;
        self.tokens.next();
        let name = format!("{graph}.{}", self.tokens.word("a function's name")?);
        self.call(&name, self.tokens.since(start), entity)
    }

    /// Reads the brackets of a call.
    fn call(&mut self, name: &str, title: Span, entity: Option<Input>) -> Parsed<Operand> {
        let mut inputs: Vec<Option<Input>> = Vec::new();
        let mut pins: std::collections::BTreeSet<String> =
            entity.iter().map(|input| input.pin.clone()).collect();
        let mut named = false;
        self.separated(["(", ")"], |parser| {
            let start = parser.tokens.span();
            let pin = match (parser.tokens.peek(), parser.tokens.ahead(1)) {
                (&(Token::Word(pin) | Token::Number(pin)), Token::Symbol(":")) => {
                    parser.tokens.next();
                    parser.tokens.next();
                    named = true;
                    pin.to_owned()
                }
                _ if named => {
                    return Err(parser.tokens.unexpected(
                        "an input's name",
                        "after one named input, name them all: `name: value`",
                    ));
                }
                _ => parser.catalog.input_at(name, inputs.len()),
            };
            let value = parser.expression()?;
            if parser.tokens.is("=") {
                return Err(parser
                    .tokens
                    .unexpected("`,` or `)`", "an input is named with a colon: `name: value`"));
            }
            let span = parser.tokens.since(start);
            if !pins.insert(pin.clone()) {
                return Err(Diagnostic::error(
                    span,
                    format!("the input `{pin}` is given twice"),
                    "remove one of them",
                ));
            }
            inputs.push(Operand { span, ..value }.on(&pin));
            Ok(())
        })?;
        let node = self.add(Kind::Call(name.to_owned()), title, [entity].into_iter().chain(inputs));
        Ok(Operand { source: Some(Source::result(node)), span: self.tokens.since(title) })
    }
}
