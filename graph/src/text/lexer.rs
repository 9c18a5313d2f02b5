//! Cuts text into tokens, and sets its comments aside.

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::diagnostic::{Diagnostic, Span};

/// Words that cannot be names.
const KEYWORDS: [&str; 22] = [
    "_", "and", "break", "continue", "def", "else", "false", "fn", "for", "go", "goto", "if", "in", "let",
    "loop", "not", "or", "return", "stop", "then", "true", "while",
];

/// Longest first, so that `<=` is not read as `<`.
const SYMBOLS: [&str; 30] = [
    "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "..", "->", "=", "<", ">", "+", "-", "*", "/", "%",
    ".", ",", ":", ";", "@", "(", ")", "[", "]", "{", "}",
];

/// Whether a graph can use `word` as the name of a variable, event, component or field.
pub fn is_name(word: &str) -> bool {
    word.starts_with(starts_word) && word.chars().all(is_xid_continue) && !KEYWORDS.contains(&word)
}

fn starts_word(c: char) -> bool {
    c == '_' || is_xid_start(c)
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Symbol(&'static str),
    Number(&'a str),
    /// A piece of text that ends at the closing quote or, if `gap`, at a `{`.
    Text {
        text: String,
        gap: bool,
    },
    /// The `}` that closes a gap in text. The next piece follows it.
    GapEnd,
    Newline,
    End,
}

/// A comment, or with empty text a blank line.
pub(super) struct Comment<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Default)]
pub(super) struct Lexed<'a> {
    pub tokens: Vec<(Token<'a>, Span)>,
    pub comments: Vec<Comment<'a>>,
    pub errors: Vec<Diagnostic>,
}

struct Lexer<'a> {
    source: &'a str,
    at: usize,
    line: u32,
    line_start: usize,
    /// Where each text that we are inside a gap of began.
    gaps: Vec<usize>,
    out: Lexed<'a>,
}

pub(super) fn lex(source: &str) -> Lexed<'_> {
    let mut lexer = Lexer { source, at: 0, line: 1, line_start: 0, gaps: Vec::new(), out: Lexed::default() };
    while let Some(c) = lexer.rest().chars().next() {
        if let Err(error) = lexer.token(c) {
            lexer.out.errors.push(error);
            lexer.gaps.clear();
            lexer.take_while(|c| c != '\n');
        }
    }
    if let Err(error) = lexer.line_ends() {
        lexer.out.errors.push(error);
    }
    // The end is reported at the last thing written, not on the empty line after it.
    let last = lexer.out.tokens.iter().rev().find(|(token, _)| *token != Token::Newline);
    let span = last.map_or(Span { start: 0, end: 0, line: 1 }, |&(_, span)| span);
    lexer.out.tokens.push((Token::End, span));
    lexer.out
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn span(&self, start: usize) -> Span {
        Span { start, end: self.at, line: self.line }
    }

    fn push(&mut self, token: Token<'a>, start: usize) {
        self.out.tokens.push((token, self.span(start)));
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !keep(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn token(&mut self, c: char) -> Result<(), Diagnostic> {
        let start = self.at;
        match c {
            '\n' => {
                self.line_ends()?;
                if self.source[self.line_start..start].trim().is_empty() {
                    self.out.comments.push(Comment { text: "", span: self.span(start) });
                }
                self.push(Token::Newline, start);
                self.at += 1;
                (self.line, self.line_start) = (self.line + 1, self.at);
            }
            _ if c.is_whitespace() || c == '\u{feff}' => self.at += c.len_utf8(),
            '#' => {
                let text = self.take_while(|c| c != '\n').trim_end();
                self.out.comments.push(Comment { text, span: self.span(start) });
            }
            '"' => self.text(start)?,
            '}' if let Some(opened) = self.gaps.pop() => {
                self.out.tokens.push((Token::GapEnd, Span { start, end: start + 1, line: self.line }));
                self.text(opened)?;
            }
            _ if c.is_ascii_digit() => self.number(),
            _ if starts_word(c) => {
                let word = self.take_while(is_xid_continue);
                self.push(Token::Word(word), start);
            }
            _ => self.symbol(c)?,
        }
        Ok(())
    }

    fn line_ends(&mut self) -> Result<(), Diagnostic> {
        let Some(opened) = self.gaps.pop() else { return Ok(()) };
        let help = "close it with `}`, or write `\\{` for the character itself";
        Err(Diagnostic::error(self.span(opened), "a `{` in this text is never closed", help))
    }

    fn number(&mut self) {
        let start = self.at;
        self.take_while(|c| c.is_ascii_digit());
        for marks in [&["."][..], &["e-", "e+", "e"]] {
            let digits_follow = |mark: &&&str| {
                self.rest().strip_prefix(**mark).is_some_and(|s| s.starts_with(|c: char| c.is_ascii_digit()))
            };
            if let Some(mark) = marks.iter().find(digits_follow) {
                self.at += mark.len();
                self.take_while(|c| c.is_ascii_digit());
            }
        }
        self.push(Token::Number(&self.source[start..self.at]), start);
    }

    fn symbol(&mut self, c: char) -> Result<(), Diagnostic> {
        let start = self.at;
        let comment = self.rest().starts_with("//");
        if let Some(symbol) = SYMBOLS.iter().find(|&&symbol| self.rest().starts_with(symbol) && !comment) {
            self.at += symbol.len();
            self.push(Token::Symbol(symbol), start);
            return Ok(());
        }
        self.at += c.len_utf8();
        let help = match c {
            '\'' | '‘' | '’' | '“' | '”' | '„' | '«' => {
                "text goes between straight double quotes: \"like this\""
            }
            '&' => "write `and`",
            '|' => "write `or`",
            '!' => "write `not`",
            '?' => "a choice of two values is written `if a then b else c`",
            '/' => "a comment starts with `#`",
            '−' | '–' | '—' => "write a plain `-`",
            _ => "remove it, or put it in quotes",
        };
        let message = format!(
            "`{}` has no meaning here",
            if comment {
                "//".into()
            } else if c.is_ascii_graphic() {
                c.to_string()
            } else {
                c.escape_debug().to_string()
            }
        );
        Err(Diagnostic::error(self.span(start), message, help))
    }

    /// Reads one piece of the text that began at `opened`, from the `"` or `}` before it.
    fn text(&mut self, opened: usize) -> Result<(), Diagnostic> {
        let start = self.at;
        self.at += 1;
        let mut text = String::new();
        loop {
            text.push_str(self.take_while(|c| !matches!(c, '"' | '{' | '\\' | '\n')));
            let mut ahead = self.rest().chars();
            match (ahead.next(), ahead.next()) {
                (Some(end @ ('"' | '{')), _) => {
                    self.at += 1;
                    self.gaps.extend((end == '{').then_some(opened));
                    self.push(Token::Text { text, gap: end == '{' }, start);
                    return Ok(());
                }
                (Some('\\'), Some(escaped)) if escaped != '\n' => {
                    self.at += 1 + escaped.len_utf8();
                    text.push(self.escape(escaped)?);
                }
                _ => {
                    let help = "end it with `\"` on the same line; `\\n` breaks a line";
                    return Err(Diagnostic::error(self.span(opened), "this text is never closed", help));
                }
            }
        }
    }

    fn escape(&self, escaped: char) -> Result<char, Diagnostic> {
        match escaped {
            'n' => Ok('\n'),
            'r' => Ok('\r'),
            't' => Ok('\t'),
            '"' | '\\' | '{' | '}' => Ok(escaped),
            _ => Err(Diagnostic::error(
                self.span(self.at - 1 - escaped.len_utf8()),
                format!("`\\{escaped}` has no meaning in text"),
                "write `\\\\` for a backslash, and `/` in a file's name",
            )),
        }
    }
}
