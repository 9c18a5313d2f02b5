//! A TOML file with the place of every key. An entity's key is written again in each header below it, and in
//! each dotted key, and the usual readers remember only one of those.

use std::collections::BTreeMap;
use std::ops::Range;

use toml_parser::Source;
use toml_parser::parser::{Event, EventKind, parse_document};

/// A value. What it is not is empty.
#[derive(Default)]
pub(super) struct Item {
    /// Each place where its key is written.
    pub keys: Vec<Range<usize>>,
    pub entries: BTreeMap<String, Item>,
    /// A string's value, and its place with its quotes.
    pub text: Option<(String, Range<usize>)>,
    items: Vec<Item>,
}

impl Item {
    /// `None` if the text is not TOML.
    pub(super) fn parse(text: &str) -> Option<Item> {
        toml_edit::Document::parse(text).is_ok().then(|| Item::of_sound(text))
    }

    /// Reads a text that is known to be TOML.
    pub(super) fn of_sound(text: &str) -> Item {
        let (source, mut events, mut root) = (Source::new(text), Vec::<Event>::new(), Item::default());
        parse_document(&source.lex().into_vec(), &mut events, &mut ());
        let mut reader = Reader { source, events: events.into_iter() };
        let mut header = reader.pairs(&mut root);
        while let Some(kind) = header {
            let mut table = reader.descend(&mut root, None);
            if kind == EventKind::ArrayTableOpen {
                table = table.items.push_mut(Item::default());
            }
            header = reader.pairs(table);
        }
        root
    }

    /// The value under a key, or an empty one.
    pub(super) fn get(&self, key: &str) -> &Item {
        static EMPTY: Item =
            Item { keys: Vec::new(), entries: BTreeMap::new(), text: None, items: Vec::new() };
        self.entries.get(key).unwrap_or(&EMPTY)
    }

    /// A list's items; or one value, as a list of itself.
    pub(super) fn each(&self) -> &[Item] {
        if self.items.is_empty() { std::slice::from_ref(self) } else { &self.items }
    }

    /// Whether it would be a formula in a component's field.
    pub(super) fn is_formula(&self) -> bool {
        self.as_str().is_some_and(|text| text.starts_with('=') && !text.starts_with("=="))
    }

    pub(super) fn as_str(&self) -> Option<&str> {
        self.text.as_ref().map(|(text, _)| text.as_str())
    }
}

/// Goes through the events of a text that is known to be TOML.
struct Reader<'a> {
    source: Source<'a>,
    events: std::vec::IntoIter<Event>,
}

impl Reader<'_> {
    fn next(&mut self) -> Option<Event> {
        use EventKind::*;
        self.events.find(|event| !matches!(event.kind(), Whitespace | Comment | Newline | KeySep | ValueSep))
    }

    /// Reads `key = value` until something else comes, and gives that.
    fn pairs(&mut self, table: &mut Item) -> Option<EventKind> {
        loop {
            let event = self.next()?;
            if event.kind() != EventKind::SimpleKey {
                return Some(event.kind());
            }
            let item = self.descend(table, Some(event));
            let first = self.next()?;
            self.value(item, first);
        }
    }

    /// Follows a dotted key, and takes the `=` or `]` after it.
    fn descend<'t>(&mut self, mut item: &'t mut Item, mut first: Option<Event>) -> &'t mut Item {
        while let Some(event) =
            first.take().or_else(|| self.next()).filter(|e| e.kind() == EventKind::SimpleKey)
        {
            let mut key = String::new();
            self.source.get(event).inspect(|raw| raw.decode_key(&mut key, &mut ()));
            // Below `[[list]]`, a header goes into the list's last table.
            if let Some(last) = item.items.len().checked_sub(1) {
                item = &mut item.items[last];
            }
            item = item.entries.entry(key).or_default();
            item.keys.push(event.span().start()..event.span().end());
        }
        item
    }

    fn value(&mut self, item: &mut Item, first: Event) {
        match first.kind() {
            EventKind::InlineTableOpen => _ = self.pairs(item),
            EventKind::ArrayOpen => {
                while let Some(event) = self.next().filter(|event| event.kind() != EventKind::ArrayClose) {
                    self.value(item.items.push_mut(Item::default()), event);
                }
            }
            _ if let Some(raw) = self.source.get(first).filter(|_| first.encoding().is_some()) => {
                let mut text = String::new();
                _ = raw.decode_scalar(&mut text, &mut ());
                item.text = Some((text, first.span().start()..first.span().end()));
            }
            _ => {}
        }
    }
}
