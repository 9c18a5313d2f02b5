//! Seeded runs of random commands.

use fastrand::Rng;
use glam::Vec2;
use wirework_canvas::{
    Alignment, Amendment, Command, Palette, Piece, PinChange, Port, Selection, Sheet, Side,
};
use wirework_graph::model::{Fork, Kind, NodeId};
use wirework_project::{Edit, Place, Project};
use wirework_sim::Engine;

use crate::fixture::*;

const TYPED: [&str; 12] = [
    "falloff(1, 2)",
    "split(3).half",
    "1",
    "",
    "speed * 2",
    "=other",
    "game.score + time",
    "Hi {point}",
    "0, 1, 0",
    "kept",
    "raycast().point.y",
    "((",
];

/// A command about functions, states or branches.
fn construct(sheet: &Sheet, rng: &mut Rng, selection: Selection) -> Option<Command> {
    let mut any = |test: &dyn Fn(NodeId) -> bool| {
        rng.choice(sheet.cards().keys().copied().filter(|&id| test(id)).collect::<Vec<_>>())
    };
    let kind = |id: NodeId| &sheet.graph()[id].kind;
    let (call, fork) = (any(&|id| sheet.callee(id).is_some()), any(&|id| kind(id).is_fork()));
    let (state, head) =
        (any(&|id| matches!(kind(id), Kind::State(_))), any(&|id| sheet.function_around(id) == Some(id)));
    Some(match rng.u8(..10) {
        0..3 => Command::MakeFunction(selection, sheet.unused_name("helper")),
        3 => Command::Inline(call?),
        4 => {
            rng.choice([Command::DropBranch(fork?, 0), Command::Reshape(fork?, Kind::Fork(Fork::All, 3))])?
        }
        5 => rng.choice([Command::MakeFirst(state?), Command::MoveToLevel(selection, state)])?,
        6 => Command::Delete([Piece::Arrow(sheet.arrow_labels().next()?.0)].into()),
        _ => {
            let Kind::Function { inputs, outputs, .. } = kind(head?) else { return None };
            let (side, pins) = rng.choice([(Side::Input, inputs), (Side::Output, outputs)])?;
            let (name, ty) = (
                rng.choice(["speed", "extra", "result"])?.to_owned(),
                rng.choice(["int", "list<text>"])?.to_owned(),
            );
            let (pin, change) = match rng.choice(pins).filter(|_| rng.u8(..4) > 0) {
                Some((pin, _)) => (
                    pin.clone(),
                    rng.choice([PinChange::Rename(name), PinChange::Retype(ty), PinChange::Remove])?,
                ),
                None => (name, PinChange::Add(ty)),
            };
            Command::Amend(head?, Amendment { side, pin, change })
        }
    })
}

fn command(sheet: &Sheet, rng: &mut Rng) -> Option<Command> {
    let cards: Vec<_> = sheet.cards().keys().copied().collect();
    let ports: Vec<Port> =
        sheet.cards().values().flat_map(|card| &card.sockets).map(|socket| socket.port.clone()).collect();
    let at = Vec2::new(rng.i32(-300..1200) as f32, rng.i32(-300..900) as f32);
    let selection: Selection =
        (0..rng.usize(1..4)).filter_map(|_| rng.choice(&cards)).map(|&id| Piece::Card(id)).collect();
    let (port, card, typed) = (
        rng.choice(&ports).cloned(),
        rng.choice(&cards).copied(),
        TYPED[rng.usize(..TYPED.len())].to_owned(),
    );
    let slot = rng.choice(
        ports
            .iter()
            .filter_map(|port| if let Port::Input(slot) = port { Some(slot.clone()) } else { None })
            .collect::<Vec<_>>(),
    );
    Some(match rng.u8(..28) {
        22.. => construct(sheet, rng, selection)?,
        0..5 => {
            let from = port.filter(|_| rng.bool());
            Command::Insert {
                text: rng.choice(Palette::new(sheet, from.as_ref()).search(""))?.text.clone(),
                at,
                from,
            }
        }
        5..9 => Command::Connect(
            port.clone()?,
            rng.choice(
                ports
                    .iter()
                    .filter(|other| sheet.can_connect(port.as_ref().unwrap(), other).is_ok())
                    .collect::<Vec<_>>(),
            )?
            .clone(),
        ),
        9 => Command::Cut(port?),
        10 | 11 => Command::Fill(slot.filter(|slot| sheet.field(slot).is_some())?, typed),
        12 => Command::Retype(card.filter(|&card| sheet.retypable(card).is_some())?, typed),
        13 => Command::Delete(selection),
        14 => Command::Duplicate(selection),
        15 => Command::Insert { text: sheet.copy(&selection), at, from: None },
        16 => Command::Move {
            selection,
            by: at / 4.0,
            onto: port.and_then(|port| port.end()).filter(|_| rng.bool()),
        },
        17 => rng.choice([
            Command::Expand(selection.clone()),
            Command::Collapse(selection.clone()),
            Command::Align(selection, Alignment::SpreadAcross),
        ])?,
        18 => Command::Tidy(if rng.bool() { selection } else { Selection::new() }),
        19 => rng.choice([Command::Link(slot?, rng.clone().bool()), Command::Bend(port?.end()?, at)])?,
        20 => Command::Name(
            card.filter(|&card| sheet.can_name(card))?,
            rng.choice(["kept", "speed", "", "value"])?.to_owned(),
        ),
        21 => rng.choice([
            Command::Comment(card?, typed.clone()),
            Command::Frame(None, sheet.frame_around(&selection, at, &typed)),
        ])?,
    })
}

#[test]
fn any_run_of_commands_reopens_as_it_was_drawn_and_undoes_to_the_same_bytes() {
    let mut done = 0;
    let sheets = template_sheets();
    let samplers = std::iter::repeat_n(&sheets[0], 12);
    for (seed, (name, first)) in samplers.chain(sheets.iter().cycle().take(sheets.len().max(24))).enumerate()
    {
        let (folder, state) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (path, saved) =
            (folder.path().join("controls.wire"), format!("\u{feff}{}", first.text().replace('\n', "\r\n")));
        std::fs::write(folder.path().join("game.toml"), "").unwrap();
        std::fs::write(&path, &saved).unwrap();
        let mut project = Project::open(Engine::new().into(), folder.path(), state.path()).unwrap();
        let (mut sheet, mut rng) = (first.clone(), Rng::with_seed(seed as u64));
        for step in 0..if seed < 24 { 60 } else { 20 } {
            if rng.u8(..6) == 0 {
                let states: Vec<_> = sheet.graph().states().map(|(_, id)| id).collect();
                sheet.look_into(rng.choice(states).filter(|_| rng.bool()));
            }
            let Some(command) = command(&sheet, &mut rng) else { continue };
            println!("{name}, seed {seed}, step {step}: {command:?}");
            let Ok(changed) = sheet.apply(command) else { continue };
            sheet = changed.sheet;
            assert_reopens_the_same(&sheet);
            let files = vec![
                ("controls.wire".to_owned(), Some(sheet.text().to_owned())),
                ("controls.wire.layout".to_owned(), sheet.layout_text()),
            ];
            project.apply(Edit {
                label: changed.label,
                place: Place::File("controls.wire".to_owned()),
                files,
                joins: false,
                moves: Vec::new(),
            });
            done += 1;
        }
        project.save().unwrap();
        assert_ne!(std::fs::read_to_string(&path).unwrap(), saved);
        while project.undo().is_some() {}
        project.save().unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), saved);
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
    assert!(done > 1200, "{done}");
}
