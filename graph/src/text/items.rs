//! Reads what stands at the top level or in a state: declarations, handlers, functions and states.

use super::lexer::{Token, is_name};
use super::parser::{Lead, Parser};
use super::tokens::Parsed;
use crate::diagnostic::{Diagnostic, Span, suggest};
use crate::model::{Flow, Input, Item, Kind, Manner, NodeId, Policy, pin};

pub(super) const ITEM_WORDS: [&str; 10] =
    ["on", "when", "every", "fn", "state", "var", "param", "def", "action", "loose"];

impl Parser<'_> {
    pub(super) fn item(&mut self, within: Option<NodeId>) -> Parsed<()> {
        self.names.begin_item(within);
        if within.is_some() && ["fn", "var", "param", "action"].iter().any(|word| self.tokens.is(word)) {
            return Err(self.tokens.unexpected("a handler or a state", "declare it above the states"));
        }
        if self.tokens.is("state") && matches!(self.tokens.ahead(1), Token::Word(_)) {
            return self.state(within);
        }
        let first = self.graph.items.len();
        self.simple_item()?;
        for index in first..self.graph.items.len() {
            let id = self.graph.items[index].node();
            self.graph[id].within = within;
        }
        Ok(())
    }

    fn simple_item(&mut self) -> Parsed<()> {
        let mut above = self.tokens.comments_before();
        let start = self.tokens.span();
        let node = match *self.tokens.peek() {
            Token::Word("loose") => {
                above.retain(|line| !line.is_empty());
                self.tokens.put_back(above);
                self.tokens.next();
                self.tokens.open("{", "loose nodes go between braces")?;
                return self.block(Lead::default(), None).map(drop);
            }
            Token::Word("on") => {
                let node = self.event()?;
                return self.handler(node, above);
            }
            Token::Word(word @ ("when" | "every")) => {
                self.tokens.next();
                let (kind, pin): (fn(Manner) -> Kind, _) =
                    if word == "when" { (Kind::When, pin::CONDITION) } else { (Kind::Every, pin::SECONDS) };
                let value = self.expression()?.on(pin);
                let node = self.add(kind(Manner::default()), start, [value]);
                return self.handler(node, above);
            }
            Token::Word("fn") => return self.function(above),
            Token::Word(word @ ("var" | "param")) => {
                let (name, ty, span, value) = self.variable()?;
                self.add(Kind::Variable { name, ty, parameter: word == "param" }, span, [value])
            }
            Token::Word("def") => {
                let node = self.def()?;
                self.names.share(node, &self.graph)?;
                self.graph.items.push(Item::Def(node));
                node
            }
            Token::Word("action") => {
                self.tokens.next();
                let name = self.tokens.name("the action's name")?;
                let span = self.tokens.since(start);
                self.tokens.expect("=", "an action is written `action jump = key(\"Space\")`")?;
                let value = self.expression()?;
                self.add(Kind::Action(name), span, [value.on(pin::VALUE)])
            }
            _ => return Err(self.tokens.unexpected("a handler or a declaration", &self.stray_help())),
        };
        self.annotate(node, above);
        self.end_of_statement()
    }

    fn stray_help(&self) -> String {
        match (self.tokens.peek(), self.tokens.ahead(1)) {
            (Token::Word("states"), _) => "each state is written by itself: `state idle { ... }`".to_owned(),
            (Token::Word("function" | "func"), _) => "a function starts with `fn`".to_owned(),
            (Token::Word("enum" | "record" | "struct" | "const" | "event"), _) => {
                "types, constants and events are declared in game.toml".to_owned()
            }
            (Token::Word("import" | "use" | "include"), _) => {
                "nothing is imported: name a graph before its function, as in `sums.twice(2)`".to_owned()
            }
            (Token::Word(word), next)
                if !is_name(word) || matches!(next, Token::Symbol("(" | "." | "=" | "+=" | "-=")) =>
            {
                "steps go inside a handler, such as `on start { ... }`; a declaration starts with `var`, `param` or `action`"
                    .to_owned()
            }
            (Token::Word(word), _) => suggest(word, ITEM_WORDS),
            _ => "check that every `{` has one `}`".to_owned(),
        }
    }

    /// Reads `var name: type = value`, of which the last two may be missing.
    pub(super) fn variable(&mut self) -> Parsed<(String, Option<String>, Span, Option<Input>)> {
        self.tokens.next();
        let start = self.tokens.span();
        let name = self.tokens.name("the variable's name")?;
        let ty = if self.tokens.eat(":") { Some(self.type_name()?) } else { None };
        let span = self.tokens.since(start);
        Ok((name, ty, span, if self.tokens.eat("=") { self.expression()?.on(pin::VALUE) } else { None }))
    }

    fn type_name(&mut self) -> Parsed<String> {
        self.tokens.enter()?;
        let mut name = self.tokens.word("a type")?;
        if self.tokens.eat("<") {
            name = format!("{name}<{}", self.type_name()?);
            if self.tokens.eat(",") {
                name = format!("{name}, {}", self.type_name()?);
            }
            self.tokens.expect(">", "write `list<int>` or `map<text, int>`, with a space before any `=`")?;
            name.push('>');
        }
        self.tokens.leave();
        Ok(name)
    }

    fn event(&mut self) -> Parsed<NodeId> {
        self.tokens.next();
        let start = self.tokens.span();
        let mut name = self.tokens.name("the event's name")?;
        if matches!(*self.tokens.peek(), Token::Word(word) if Manner::words().all(|other| other != word)) {
            name = format!("{name} {}", self.tokens.name("what the event is about")?);
        }
        let mut outputs = Vec::new();
        if self.tokens.is("(") {
            self.separated(["(", ")"], |parser| {
                let pin = parser.tokens.name("the name of one of the event's outputs")?;
                let name =
                    if parser.tokens.eat(":") { parser.tokens.name("a name for it")? } else { pin.clone() };
                outputs.push((pin, name));
                Ok(())
            })?;
        }
        let kind = Kind::Event { name, outputs: outputs.clone(), manner: Manner::default() };
        let node = self.add(kind, self.tokens.since(start), []);
        outputs.into_iter().for_each(|(pin, name)| self.names.define(name, node, &pin));
        Ok(node)
    }

    /// Reads what follows a handler's event.
    fn handler(&mut self, node: NodeId, above: Vec<String>) -> Parsed<()> {
        let paused_first = self.tokens.eat(Manner::WHILE_PAUSED);
        let policy = Policy::WORDS.iter().find(|(_, word)| self.tokens.eat(word)).map(|found| found.0);
        let while_paused = paused_first || self.tokens.eat(Manner::WHILE_PAUSED);
        let manner = Manner { policy: policy.unwrap_or_default(), while_paused };
        self.graph[node].kind = self.graph[node].kind.clone().with_manner(manner);
        let help = match *self.tokens.peek() {
            Token::Word(word) => suggest(word, Manner::words()),
            _ => "a handler's steps go between braces, the first on this line".to_owned(),
        };
        self.steps_of(node, above, &help)
    }

    fn steps_of(&mut self, node: NodeId, above: Vec<String>, help: &str) -> Parsed<()> {
        self.tokens.open("{", help)?;
        self.annotate(node, above);
        self.block(Lead::from(node, Flow::Next), Some(node)).map(drop)
    }

    fn function(&mut self, above: Vec<String>) -> Parsed<()> {
        self.tokens.next();
        let span = self.tokens.span();
        let name = self.tokens.name("the function's name")?;
        let mut defaults = Vec::new();
        let inputs = self.typed_names(Some(&mut defaults))?;
        let outputs = match self.tokens.eat("->") {
            true if self.tokens.is("(") => self.typed_names(None)?,
            true => vec![(pin::RESULT.to_owned(), self.type_name()?)],
            false => Vec::new(),
        };
        let node =
            self.add(Kind::Function { name: name.clone(), inputs: inputs.clone(), outputs }, span, defaults);
        self.names.function(name, node, inputs.into_iter().map(|(name, _)| name));
        self.steps_of(node, above, "a function is written `fn twice(n: int) -> int { ... }`")
    }

    /// Reads `(name: type, ...)`. If there is a list for `defaults`, each may have `= value`.
    fn typed_names(
        &mut self,
        mut defaults: Option<&mut Vec<Option<Input>>>,
    ) -> Parsed<Vec<(String, String)>> {
        if !self.tokens.is("(") {
            return Err(self
                .tokens
                .unexpected("`(`", "a function has brackets even without inputs: `fn open() { ... }`"));
        }
        let (mut pins, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
        self.separated(["(", ")"], |parser| {
            let span = parser.tokens.span();
            let name = parser.tokens.name("a name")?;
            if name == pin::SELF || !seen.insert(name.clone()) {
                return Err(Diagnostic::error(
                    span,
                    format!("`{name}` already means something here"),
                    "choose another name",
                ));
            }
            parser.tokens.expect(":", &format!("give it a type: `{name}: float`"))?;
            pins.push((name.clone(), parser.type_name()?));
            if let Some(defaults) = defaults.as_mut().filter(|_| parser.tokens.eat("=")) {
                defaults.push(parser.expression()?.on(&name));
            }
            Ok(())
        })?;
        Ok(pins)
    }

    fn state(&mut self, within: Option<NodeId>) -> Parsed<()> {
        let above = self.tokens.comments_before();
        self.tokens.next();
        let span = self.tokens.span();
        let name = self.tokens.name("the state's name")?;
        let node = self.add(Kind::State(name), span, []);
        self.graph[node].within = within;
        if self.graph.states_around(node).count() >= Kind::MAX_STATE_NESTING {
            let message = format!("states nest more than {} deep", Kind::MAX_STATE_NESTING);
            return Err(Diagnostic::error(span, message, "use fewer levels"));
        }
        self.tokens.open("{", "a state's handlers go between braces")?;
        self.annotate(node, above);
        self.skip_separators();
        while !self.tokens.is("}") {
            self.item(Some(node))?;
            self.skip_separators();
        }
        let mut below = self.tokens.comments_before();
        while below.pop_if(|line| line.is_empty()).is_some() {}
        self.graph[node].notes.below = below;
        self.tokens.close("}")
    }
}
