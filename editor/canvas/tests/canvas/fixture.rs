//! Sheets of the templates' graphs, and of graphs written in a test.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec2;
use wirework_canvas::{Area, Command, Piece, Port, Selection, Sheet, Slot, Vocabulary};
use wirework_graph::model::{Flow, NodeId};
use wirework_sim::{Engine, Game, open_folder};

pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub(crate) fn words(template: &str, file: &str) -> Arc<Vocabulary> {
    let engine = Arc::new(Engine::new());
    let loaded = Game::load(engine.clone(), &open_folder(&repository("templates").join(template)).unwrap());
    let names = &loaded.draft.names;
    Arc::new(match file {
        "controls.wire" => Vocabulary {
            catalog: engine.control_catalog().clone(),
            environment: names.control_environment().clone(),
        },
        _ => Vocabulary { catalog: engine.nodes.catalog().clone(), environment: names.environment().clone() },
    })
}

/// Every graph of the templates, by its name, with no layout.
pub(crate) fn template_sheets() -> Vec<(String, Sheet)> {
    let mut sheets = Vec::new();
    for template in ["crates", "empty"] {
        let source = open_folder(&repository("templates").join(template)).unwrap();
        for file in source.names().filter(|name| name.ends_with(".wire")) {
            sheets.push((
                format!("{template}/{file}"),
                Sheet::read(words(template, file), &source.text(file).unwrap(), "").unwrap(),
            ));
        }
    }
    assert!(sheets.len() >= 10);
    sheets
}

/// A graph of the game `crates`, and the commands that a test does to it, with nodes named by their keys.
pub(crate) struct Bench(pub Sheet);

impl Bench {
    pub(crate) fn new(text: &str) -> Bench {
        Bench(Sheet::read(words("crates", ""), text, "").unwrap())
    }

    #[track_caller]
    pub(crate) fn id(&self, key: &str) -> NodeId {
        self.0.node(key).unwrap_or_else(|| panic!("no `{key}` among {:?}", self.0.graph().keys().values()))
    }

    pub(crate) fn exit(&self, key: &str) -> Port {
        Port::Exit(self.id(key), Flow::Next)
    }

    pub(crate) fn entry(&self, key: &str) -> Port {
        Port::Entry(self.id(key))
    }

    pub(crate) fn slot(&self, key: &str, pin: &str) -> Slot {
        Slot(self.id(key), pin.to_owned())
    }

    pub(crate) fn input(&self, key: &str, pin: &str) -> Port {
        Port::Input(self.slot(key, pin))
    }

    pub(crate) fn output(&self, key: &str, pin: &str) -> Port {
        Port::Output(self.id(key), pin.to_owned())
    }

    pub(crate) fn select(&self, keys: &[&str]) -> Selection {
        keys.iter().map(|key| Piece::Card(self.id(key))).collect()
    }

    pub(crate) fn at(&self, key: &str) -> Vec2 {
        self.0.cards()[&self.id(key)].rect.min
    }

    /// Returns the text.
    #[track_caller]
    pub(crate) fn run(&mut self, command: Command) -> &str {
        self.0 = self.0.apply(command).unwrap().sheet;
        assert_reopens_the_same(&self.0);
        self.0.text()
    }

    #[track_caller]
    pub(crate) fn insert(&mut self, text: &str, from: Option<Port>) -> &str {
        let at = from
            .as_ref()
            .and_then(|port| self.0.place_of(port))
            .map_or(Vec2::new(0.0, 600.0), |(at, _)| at + Vec2::X * 40.0);
        self.run(Command::Insert { text: text.to_owned(), at, from })
    }

    #[track_caller]
    pub(crate) fn fill(&mut self, key: &str, pin: &str, typed: &str) -> &str {
        self.run(Command::Fill(self.slot(key, pin), typed.to_owned()))
    }

    pub(crate) fn refusal(&self, command: Command) -> String {
        self.0.apply(command).err().expect("it is refused").0
    }
}

/// Each card's key and rectangle.
pub(crate) fn places(sheet: &Sheet) -> Vec<(String, [i32; 4])> {
    let place = |(&id, card): (_, &wirework_canvas::Card)| {
        (
            sheet.key(id).unwrap().to_owned(),
            [card.rect.min.x, card.rect.min.y, card.rect.max.x, card.rect.max.y].map(|side| side as i32),
        )
    };
    let mut places: Vec<_> = sheet.cards().iter().map(place).collect();
    places.sort();
    places
}

#[track_caller]
pub(crate) fn assert_reopens_the_same(sheet: &Sheet) {
    let layout = sheet.layout_text().unwrap();
    let again = Sheet::read(sheet.vocabulary().clone(), sheet.text(), &layout).unwrap();
    assert_eq!(again.complaint(), None);
    let (drawn, read) = (places(sheet), places(&again));
    let differences = [(&drawn, &read), (&read, &drawn)]
        .map(|(a, b)| a.iter().filter(|place| !b.contains(place)).collect::<Vec<_>>());
    assert!(drawn == read, "drawn, and then read: {differences:?}\n{}\n{layout}", sheet.text());
    assert_eq!(again.layout_text().unwrap(), layout, "{}", sheet.text());
}

#[track_caller]
pub(crate) fn assert_no_overlap(name: &str, sheet: &Sheet) {
    for (a, first) in sheet.cards() {
        for (b, second) in sheet.cards().range(a..).skip(1) {
            assert!(
                !first.rect.overlaps(second.rect),
                "{name}: {:?} is over {:?}",
                sheet.key(*a),
                sheet.key(*b)
            );
        }
    }
}
