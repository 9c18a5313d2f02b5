//! A cursor over tokens and the comments among them, with the errors that every rule shares.

use super::MAX_NESTING;
use super::lexer::{Comment, Lexed, Token, is_name};
use crate::diagnostic::{Diagnostic, Span};

pub(super) type Parsed<T> = Result<T, Diagnostic>;

pub(super) struct Tokens<'a> {
    tokens: Vec<(Token<'a>, Span)>,
    comments: std::iter::Peekable<std::vec::IntoIter<Comment<'a>>>,
    /// Comments that were taken but found no node, and wait for the next one.
    homeless: Vec<String>,
    at: usize,
    /// The brackets that are open, innermost last.
    open: Vec<(&'static str, Span)>,
    depth: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(lexed: Lexed<'a>) -> Tokens<'a> {
        let comments = lexed.comments.into_iter().peekable();
        Tokens { tokens: lexed.tokens, comments, homeless: Vec::new(), at: 0, open: Vec::new(), depth: 0 }
    }

    pub(super) fn peek(&self) -> &Token<'a> {
        self.ahead(0)
    }

    pub(super) fn ahead(&self, count: usize) -> &Token<'a> {
        self.tokens.get(self.at + count).map_or(&Token::End, |(token, _)| token)
    }

    /// The span of the next token.
    pub(super) fn span(&self) -> Span {
        self.tokens[self.at].1
    }

    pub(super) fn span_ahead(&self, count: usize) -> Span {
        self.tokens.get(self.at + count).map_or(self.span(), |&(_, span)| span)
    }

    /// The span from `start` to the last token taken.
    pub(super) fn since(&self, start: Span) -> Span {
        let last = self.tokens[..self.at].iter().rev().find(|(token, _)| *token != Token::Newline);
        last.map_or(start, |&(_, last)| start.to(last))
    }

    /// Takes a token. Inside round and square brackets, lines run on.
    pub(super) fn next(&mut self) -> Token<'a> {
        let token = self.peek().clone();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        if matches!(self.open.last(), Some(("(" | "[", _))) {
            self.skip_newlines();
        }
        token
    }

    pub(super) fn skip_newlines(&mut self) {
        while *self.peek() == Token::Newline {
            self.at += 1;
        }
    }

    /// Whether the next token is this word or symbol.
    pub(super) fn is(&self, text: &str) -> bool {
        matches!(*self.peek(), Token::Word(found) | Token::Symbol(found) if found == text)
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.is(text);
        if found {
            self.next();
        }
        found
    }

    /// Takes `text` even from the start of a later line.
    pub(super) fn eat_past_newlines(&mut self, text: &str) -> bool {
        let before = self.at;
        self.skip_newlines();
        let found = self.eat(text);
        if !found {
            self.at = before;
        }
        found
    }

    pub(super) fn expect(&mut self, text: &str, help: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"), help)) }
    }

    pub(super) fn open(&mut self, bracket: &'static str, help: &str) -> Parsed<()> {
        if !self.is(bracket) {
            return Err(self.unexpected(&format!("`{bracket}`"), help));
        }
        self.open.push((bracket, self.span()));
        self.next();
        Ok(())
    }

    pub(super) fn close(&mut self, bracket: &str) -> Parsed<()> {
        if !self.is(bracket) {
            let (opened, span) = self.open.last().copied().unwrap_or_default();
            let help = format!("close the `{opened}` of line {}, or put `,` between its parts", span.line);
            return Err(self.unexpected(&format!("`{bracket}`"), &help));
        }
        self.open.pop();
        self.next();
        Ok(())
    }

    /// Any word, keywords too: the name of a field or a pin.
    pub(super) fn word(&mut self, what: &str) -> Parsed<String> {
        let Token::Word(word) = *self.peek() else {
            return Err(self.unexpected(what, "a name starts with a letter, and has letters, digits and `_`"));
        };
        self.next();
        Ok(word.to_owned())
    }

    pub(super) fn name(&mut self, what: &str) -> Parsed<String> {
        match *self.peek() {
            Token::Word(word) if !is_name(word) => {
                Err(self
                    .unexpected(what, &format!("`{word}` is a word of the language; choose another name")))
            }
            _ => self.word(what),
        }
    }

    pub(super) fn unexpected(&self, wanted: &str, help: &str) -> Diagnostic {
        let found = match (self.peek(), self.open.last()) {
            (Token::End, Some((bracket, span))) => {
                let message = format!("the file ends before the `{bracket}` of line {} is closed", span.line);
                return Diagnostic::error(
                    self.span(),
                    message,
                    "it may have been cut off: add what is missing, and close it",
                );
            }
            (Token::End, None) => "the end of the file".to_owned(),
            (Token::Word(text) | Token::Symbol(text) | Token::Number(text), _) => format!("`{text}`"),
            (Token::Text { .. }, _) => "text".to_owned(),
            (Token::GapEnd, _) => "`}`".to_owned(),
            (Token::Newline, _) => "the end of the line".to_owned(),
        };
        let help = match (self.peek(), self.ahead(2)) {
            (Token::Symbol("{"), Token::Symbol(":")) => {
                "a record is written `Name(field: 1)`, and a map `[\"key\": 1]`"
            }
            _ => help,
        };
        Diagnostic::error(self.span(), format!("expected {wanted}, found {found}"), help)
    }

    /// Counts one level of nesting; [`Tokens::leave`] gives it back.
    pub(super) fn enter(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            let message = format!("this is nested more than {MAX_NESTING} deep");
            return Err(Diagnostic::error(
                self.span(),
                message,
                "name a part with `def`, or move it under a label",
            ));
        }
        Ok(())
    }

    pub(super) fn leave(&mut self) {
        self.depth -= 1;
    }

    /// The comments and blank lines before the next token.
    pub(super) fn comments_before(&mut self) -> Vec<String> {
        let limit = if *self.peek() == Token::End { usize::MAX } else { self.span().start };
        let mut lines = std::mem::take(&mut self.homeless);
        lines.extend(
            std::iter::from_fn(|| self.comments.next_if(|c| c.span.start < limit)).map(|c| c.text.to_owned()),
        );
        lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
        lines
    }

    pub(super) fn put_back(&mut self, comments: Vec<String>) {
        self.homeless = comments;
    }

    /// The comment that ends the current line, if no token comes before it.
    pub(super) fn comment_beside(&mut self) -> Option<String> {
        let line = self.tokens[self.at.checked_sub(1)?].1.line;
        let ends = matches!(self.peek(), Token::Newline | Token::End);
        self.comments.next_if(|c| ends && c.span.line == line).map(|c| c.text.to_owned())
    }

    /// The comments in the middle of what has been read, such as between a call's lines.
    pub(super) fn comments_within(&mut self) -> Vec<String> {
        let limit = self.tokens[self.at.saturating_sub(1)].1.start;
        let within = std::iter::from_fn(|| self.comments.next_if(|c| c.span.start < limit));
        within.filter(|c| !c.text.is_empty()).map(|c| c.text.to_owned()).collect()
    }

    /// After an error, skips to the next line that starts an item at the left margin.
    pub(super) fn recover(&mut self, starts: &[&str]) {
        (self.open, self.depth) = (Vec::new(), 0);
        while *self.peek() != Token::End {
            let line_end = (*self.peek() == Token::Newline).then(|| self.span().start + 1);
            self.at += 1;
            if line_end == Some(self.span().start) && starts.iter().any(|word| self.is(word)) {
                return;
            }
        }
    }
}
