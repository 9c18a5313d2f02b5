//! Finds where the keys and values of valid TOML lie.

use std::borrow::Cow;
use std::iter::Peekable;
use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::{Lexer, Token, TokenKind};

pub(super) struct Cursor<'a> {
    source: Source<'a>,
    tokens: Peekable<Lexer<'a>>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Cursor<'a> {
        let source = Source::new(text);
        Cursor { source, tokens: source.lex().peekable() }
    }

    pub(super) fn kind(&mut self) -> TokenKind {
        self.tokens.peek().map_or(TokenKind::Eof, Token::kind)
    }

    /// Where the next token starts.
    pub(super) fn at(&mut self) -> usize {
        self.tokens.peek().map_or(self.source.input().len(), |token| token.span().start())
    }

    pub(super) fn take(&mut self, kind: TokenKind) -> bool {
        self.tokens.next_if(|token| token.kind() == kind).is_some()
    }

    /// Passes spaces, comments and line ends.
    pub(super) fn skip_filler(&mut self) {
        while self.take(TokenKind::Whitespace)
            || self.take(TokenKind::Newline)
            || self.take(TokenKind::Comment)
        {}
    }

    /// Passes the rest of the line, and its end.
    pub(super) fn skip_line(&mut self) {
        while self.tokens.next().is_some_and(|token| token.kind() != TokenKind::Newline) {}
    }

    /// Reads a dotted key, and passes the `=` or `]` and the spaces after it. Returns where its last part lies.
    pub(super) fn keys(&mut self, keys: &mut Vec<Cow<'a, str>>) -> Range<usize> {
        let mut last = 0..0;
        for token in self.tokens.by_ref() {
            match token.kind() {
                TokenKind::Equals | TokenKind::RightSquareBracket => break,
                TokenKind::Dot | TokenKind::Whitespace => {}
                _ => {
                    let mut key = Cow::Borrowed("");
                    self.source.get(token).inspect(|raw| raw.decode_key(&mut key, &mut ()));
                    keys.push(key);
                    last = token.span().start()..token.span().end();
                }
            }
        }
        self.take(TokenKind::Whitespace);
        last
    }

    /// Passes one value.
    pub(super) fn value(&mut self) -> Range<usize> {
        use TokenKind::*;
        let start = self.at();
        let (mut end, mut depth) = (start, 0);
        while let Some(&token) = self.tokens.peek() {
            match token.kind() {
                Comma | Newline | Comment | RightSquareBracket | RightCurlyBracket if depth == 0 => break,
                LeftSquareBracket | LeftCurlyBracket => depth += 1,
                RightSquareBracket | RightCurlyBracket => depth -= 1,
                _ => {}
            }
            if !matches!(token.kind(), Whitespace | Eof) {
                end = token.span().end();
            }
            self.tokens.next();
        }
        start..end
    }
}

/// Each quoted text in a value, decoded, with its place.
pub(crate) fn strings(value: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    let source = Source::new(value);
    source.lex().filter(|token| token.kind().encoding().is_some()).filter_map(move |token| {
        let mut text = String::new();
        _ = source.get(token)?.decode_scalar(&mut text, &mut ());
        Some((token.span().start()..token.span().end(), text))
    })
}
