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

/// Every construct that the templates might not have.
const SAMPLER: &str = r#"var bag: map<text, int> = ["coins": 1]
var bruises = 0

## How much of a blast is left.
fn falloff(distance: float, reach: float = 5.0) -> float {
  return clamp(1 - distance / reach, 0, 1)
}

fn split(total: int) -> (half: int, rest: int) {
  var half = 0
  while 2 * half + 2 <= total {
    half += 1
  }
  return half: half, rest: total - half
}

every 0.5 even_while_paused {
  log(falloff(time) + split(7).rest)
}

state awake {
  on hit(speed) {
    race {
      let bump = wait_for(hit)
      bag["coins"] += split(round(bump.speed)).half
    } or {
      tween(self.Shape.glow, to: falloff(speed))
    }
    bruises += 1
  }

  when bruises >= 3 {
    go asleep
  }

  state calm {
    on enter {
      wait(3)
      go angry
    }
  }

  state angry {
    when in_state(awake) and once() {
      go calm
    }
  }
}

state asleep {
}
"#;

/// Every graph of the templates and every built-in behaviour, by its name, with no layout.
pub(crate) fn template_sheets() -> Vec<(String, Sheet)> {
    let mut sheets = vec![("sampler".to_owned(), Bench::new(SAMPLER).0)];
    let mut templates: Vec<PathBuf> =
        repository("templates").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    templates.sort();
    for folder in templates.iter().filter(|folder| folder.is_dir()) {
        let (template, source) =
            (folder.file_name().unwrap().to_str().unwrap(), open_folder(folder).unwrap());
        let [graphs, controls] = ["", "controls.wire"].map(|file| words(template, file));
        for file in source.names().filter(|name| name.ends_with(".wire")) {
            let words = if file == "controls.wire" { &controls } else { &graphs };
            sheets.push((
                format!("{template}/{file}"),
                Sheet::read(words.clone(), &source.text(file).unwrap(), "").unwrap(),
            ));
        }
    }
    let words = words("empty", "");
    for behaviour in &Engine::new().behaviours {
        sheets.push((behaviour.path.to_owned(), Sheet::read(words.clone(), behaviour.text, "").unwrap()));
    }
    assert!(sheets.len() >= 10);
    sheets
}

/// The sheet as it looks on each of its levels.
pub(crate) fn levels(sheet: &Sheet) -> Vec<Sheet> {
    let look = |level| {
        let mut sheet = sheet.clone();
        sheet.look_into(level);
        sheet
    };
    [None].into_iter().chain(sheet.graph().states().map(|(_, id)| Some(id))).map(look).collect()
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

    pub(crate) fn enter(&mut self, key: &str) {
        self.0.look_into(Some(self.id(key)));
    }

    /// The keys of the cards in view.
    pub(crate) fn shown(&self) -> Vec<&str> {
        self.0.cards().keys().map(|&id| self.0.key(id).unwrap()).collect()
    }

    #[track_caller]
    pub(crate) fn assert_sound(&self) {
        for sheet in levels(&self.0) {
            let problems: Vec<_> = sheet.cards().values().filter_map(|card| card.problem.as_ref()).collect();
            assert!(problems.is_empty(), "{problems:?}\n{}", sheet.text());
        }
    }

    pub(crate) fn refusal(&self, command: Command) -> String {
        self.0.apply(command).err().expect("it is refused").0
    }
}

/// The key and the rectangle of each card and each arrow's label, on every level.
pub(crate) fn places(sheet: &Sheet) -> Vec<(String, [i32; 4])> {
    let mut places = Vec::new();
    for sheet in levels(sheet) {
        let rects = sheet.cards().iter().map(|(&id, card)| (id, card.rect)).chain(sheet.arrow_labels());
        places.extend(rects.map(|(id, rect)| {
            (
                sheet.key(id).unwrap().to_owned(),
                [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(|side| side as i32),
            )
        }));
    }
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
    levels(sheet).iter().for_each(|sheet| assert_level_has_no_overlap(name, sheet));
}

#[track_caller]
fn assert_level_has_no_overlap(name: &str, sheet: &Sheet) {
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
