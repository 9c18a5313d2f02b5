//! Graphs wired at random, as a canvas could leave them: circles, loose nodes, empty inputs, unknown
//! nodes and clashing names. All must survive their text.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRng};
use wirework_graph::model::{
    Fork, Graph, Kind, Literal, Manner, Node, NodeId, Operator, Policy, Source, pin,
};
use wirework_graph::parse;

use crate::game::{Game, check, library, setting};

const NAMES: [&str; 6] = ["a", "b", "level", "value", "label", "été"];
const TEXTS: [&str; 6] = ["", "plain", "{a}", "\"\\", "two\nlines\t", "# no comment"];

fn pick<T: Clone>(rng: &mut TestRng, choices: &[T]) -> T {
    choices[rng.random_range(0..choices.len())].clone()
}

/// A node with the inputs that it can have and the outputs that it gives.
struct Plan {
    kind: Kind,
    inputs: Vec<&'static str>,
    outputs: Vec<&'static str>,
}

fn plan(kind: Kind, inputs: &[&'static str], outputs: &[&'static str]) -> Plan {
    Plan { kind, inputs: inputs.to_vec(), outputs: outputs.to_vec() }
}

fn root(rng: &mut TestRng) -> Plan {
    let name = pick(rng, &NAMES).to_owned();
    let policy = pick(rng, &[Policy::Overlap, Policy::Ignore, Policy::Restart]);
    let manner = Manner { policy, while_paused: rng.random() };
    let typed =
        |pins: &[&str]| pins.iter().map(|&pin| (pin.to_owned(), "map<text, list<int>>".to_owned())).collect();
    match rng.random_range(0..12) {
        6 => plan(Kind::When(manner), &["condition"], &[]),
        7 => plan(Kind::Every(manner), &["seconds"], &[]),
        8 | 9 => plan(Kind::State(name), &[], &[]),
        10 | 11 => {
            let inputs = pick(rng, &[&[][..], &["a"], &["level", "b"]]);
            let outputs = typed(pick(rng, &[&[][..], &["result"], &["a"], &["result", "b"]]));
            // Two functions of one name could not be told apart by a wire from outside them.
            let name = format!("f{}", rng.random::<u32>());
            plan(Kind::Function { name, inputs: typed(inputs), outputs }, inputs, inputs)
        }
        0 => plan(
            Kind::Variable {
                name,
                ty: pick(rng, &[None, Some("list<int>".into())]),
                parameter: rng.random(),
            },
            &["value"],
            &[],
        ),
        1 => plan(Kind::Action(name), &["value"], &[]),
        2 => {
            plan(Kind::Event { name: "alarm".into(), outputs: Vec::new(), manner }, &[], &["level", "reason"])
        }
        _ => plan(
            Kind::Event { name: pick(rng, &["start", "pressed jump"]).into(), outputs: Vec::new(), manner },
            &[],
            &[],
        ),
    }
}

fn step(rng: &mut TestRng) -> Plan {
    match rng.random_range(0..22) {
        15 => plan(
            Kind::Fork([Fork::Race, Fork::Choose][rng.random_range(0..2)], rng.random_range(1..4)),
            &[],
            &[],
        ),
        16 => plan(Kind::Fork(Fork::All, rng.random_range(1..4)), &[], &[]),
        17 => plan(Kind::Return, pick(rng, &[&["result"][..], &["a", "b"], &["result", "b"]]), &[]),
        18 => plan(Kind::Go(pick(rng, &NAMES).into()), &[], &[]),
        19 => plan(Kind::Local(pick(rng, &[None, Some("map<int, vec3>".into())])), &["value"], &["result"]),
        20 => plan(Kind::Call("health.hurt".into()), &["self", "1", "by"], &["result"]),
        21 => plan(Kind::Call("wait_for".into()), &["event"], &["result"]),
        0..=4 => plan(Kind::If, &["condition"], &[]),
        5 => plan(pick(rng, &[Kind::Loop, Kind::Break, Kind::Continue, Kind::Stop]), &[], &[]),
        6 => plan(Kind::While, &["condition"], &[]),
        7 => plan(Kind::ForEach, &["list"], &["result"]),
        8 => plan(Kind::ForRange, &["from", "to"], &["result"]),
        9 => plan(Kind::Let, &["value"], &["result"]),
        10 => plan(
            Kind::Assign(pick(rng, &[None, Some(Operator::Add), Some(Operator::Remainder)])),
            &["target", "value"],
            &[],
        ),
        11 => plan(Kind::Call("split".into()), &["value"], &["tens", "ones"]),
        12 => plan(Kind::Call("unknown".into()), &["1", "2", "size"], &["result"]),
        13 => plan(Kind::Call("random".into()), &["from", "to"], &["result"]),
        _ => plan(Kind::Call("log".into()), &["value"], &[]),
    }
}

fn pure(rng: &mut TestRng) -> Plan {
    let (kind, inputs): (Kind, &[&str]) = match rng.random_range(0..16) {
        14 => (Kind::Map(2), &["1", "2", "3", "4"]),
        15 => (Kind::Call("maths.wobble".into()), &["self", "1", "2"]),
        0..=2 => (Kind::Binary(pick(rng, &Operator::ALL)), &["a", "b"]),
        3 | 4 => (Kind::Get(pick(rng, &NAMES).into()), &[]),
        5 => (Kind::Field(pick(rng, &["x", "if", "Health"]).into()), &["of"]),
        6 => (Kind::Index, &["list", "index"]),
        7 | 8 => (pick(rng, &[Kind::Negate, Kind::Not, Kind::Value]), &["value"]),
        9 => (Kind::Select, &["condition", "a", "b"]),
        10 => (Kind::List(2), &["1", "2"]),
        11 => (Kind::Format((0..3).map(|_| pick(rng, &TEXTS).into()).collect()), &["1", "2"]),
        12 => (Kind::Call("color".into()), &["r", "g", "b", "a", "5"]),
        _ => return plan(Kind::Call("angles".into()), &["rotation"], &["yaw", "roll"]),
    };
    plan(kind, inputs, &[pin::RESULT])
}

fn literal(rng: &mut TestRng) -> Literal {
    match rng.random_range(0..4) {
        0 => Literal::Bool(rng.random()),
        1 => Literal::Int(pick(rng, &[0, 7, -3, i32::MIN])),
        2 => Literal::Float(pick(rng, &[0.1, -2.0, 1e-9, f32::MAX])),
        _ => Literal::Text(pick(rng, &TEXTS).into()),
    }
}

fn graph(rng: &mut TestRng) -> Graph {
    let counts = [1..7, 0..14, 0..14].map(|range| rng.random_range(range));
    let makers: [fn(&mut TestRng) -> Plan; 3] = [root, step, pure];
    let plans: Vec<Plan> = makers
        .into_iter()
        .zip(counts)
        .flat_map(|(make, count)| std::iter::repeat_n(make, count))
        .map(|make| make(rng))
        .collect();
    let mut graph = Graph::default();
    let ids: Vec<NodeId> = plans.iter().map(|plan| graph.add(Node::new(plan.kind.clone()))).collect();
    let outputs: Vec<Source> = ids
        .iter()
        .zip(&plans)
        .flat_map(|(&id, plan)| plan.outputs.iter().map(move |&pin| Source::Wire(id, pin.into())))
        .collect();
    let steps = counts[0]..counts[0] + counts[1];
    let states: Vec<NodeId> = graph.states().map(|(_, id)| id).collect();
    for (index, (&id, plan)) in ids.iter().zip(&plans).enumerate() {
        let node = &mut graph[id];
        for pin in &plan.inputs {
            match rng.random_range(0..6) {
                0 => {}
                1..=3 if !outputs.is_empty() => node.set_input(pin, pick(rng, &outputs)),
                _ => node.set_input(pin, Source::Literal(literal(rng))),
            }
        }
        for &flow in plan.kind.flows().iter().filter(|_| index < steps.end) {
            // Mostly a little way forward, which makes if/else shapes; now and then anywhere.
            let ahead = index.max(steps.start.saturating_sub(1)) + rng.random_range(1..4);
            let to = if rng.random_ratio(1, 12) { rng.random_range(0..ids.len()) } else { ahead };
            node.set_flow(flow, (steps.contains(&to) && rng.random_ratio(7, 8)).then(|| ids[to]));
        }
        if index >= steps.start && !plan.outputs.is_empty() && rng.random_ratio(1, 3) {
            node.name = Some(pick(rng, &NAMES).into());
        }
        if !states.is_empty() && rng.random_ratio(1, 2) {
            node.within = Some(pick(rng, &states));
        }
        if rng.random_ratio(1, 8) {
            node.notes.above = vec![format!("# above {index}")];
            node.notes.beside = Some(format!("## beside {index}"));
        }
    }
    graph
}

/// What each node is and how it is wired, by key. Blank lines are left out: they are not comments.
fn wiring(graph: &Graph) -> BTreeMap<String, String> {
    let keys = graph.keys();
    let described = graph.nodes().map(|(id, node)| {
        let source = |source: &Source| match source {
            Source::Wire(from, pin) => format!("{}:{pin}", keys[from]),
            Source::Literal(literal) => format!("{literal:?}"),
        };
        let inputs: BTreeMap<_, _> =
            node.inputs.iter().map(|input| (&input.pin, source(&input.source))).collect();
        let flows: Vec<_> = node.flows().iter().map(|(flow, to)| (flow, &keys[to])).collect();
        let within = node.within.map(|state| &keys[&state]);
        let comments: Vec<_> =
            node.notes.above.iter().chain(&node.notes.beside).filter(|line| !line.is_empty()).collect();
        (
            keys[&id].clone(),
            format!(
                "{:?} {:?} {:?} {inputs:?} {flows:?} {within:?} {comments:?}",
                node.kind, node.name, node.label
            ),
        )
    });
    described.collect()
}

fn rng() -> impl Strategy<Value = TestRng> {
    Just(()).prop_perturb(|(), rng| rng)
}

fn config() -> Config {
    Config { cases: 3000, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_graph_reads_back_the_same_and_prints_the_same_again(mut rng in rng()) {
        let original = graph(&mut rng);
        let library = library();
        let mut settled = original.clone();
        let text = settled.settle(library.catalog());
        for (id, node) in original.nodes() {
            let sources = |node: &Node| node.inputs.iter().map(|input| input.source.clone()).collect::<Vec<_>>();
            prop_assert_eq!(sources(node), sources(&settled[id]));
            prop_assert_eq!(node.flows(), settled[id].flows());
        }
        let read = parse(&text, library.catalog()).unwrap_or_else(|errors| panic!("{text}\n{errors:?}"));
        assert_eq!(read.nodes().count(), original.nodes().count(), "{text}");
        let (found, wanted) = (wiring(&read), wiring(&settled));
        assert_eq!(found.iter().zip(&wanted).find(|(found, wanted)| found != wanted), None, "{text}");
        assert_eq!(read.to_text(library.catalog()), text);
    }

    #[test]
    fn comments_and_blank_lines_put_anywhere_are_kept_and_settle_in_one_formatting(mut rng in rng()) {
        let library = library();
        let format = |text: &str| parse(text, library.catalog()).unwrap().to_text(library.catalog());
        let mut typed = String::new();
        for (index, line) in graph(&mut rng).to_text(library.catalog()).lines().enumerate() {
            let after = pick(&mut rng, &["", "", "", "", "\n", " #:", "\n#:", "\n\n#:", "\n#:\n"]);
            typed += &format!("{line}{}\n", after.replace(':', &format!(" note{index}.")));
        }
        let once = format(&typed);
        assert_eq!(once.matches("# note").count(), typed.matches("# note").count(), "{typed}\n{once}");
        assert!(format(&once) == once, "typed\n{typed}\nonce\n{once}\ntwice\n{}", format(&once));
    }

    #[test]
    fn any_graph_is_refused_with_a_reason_or_compiles_to_code_that_verifies(mut rng in rng()) {
        match check("random.wire", &graph(&mut rng).to_text(library().catalog())) {
            (Some(program), _) => prop_assert_eq!(Game::link(vec![program], &setting()).unwrap().linked.programs().len(), 1),
            (None, errors) => prop_assert!(errors.iter().all(|error| error.node.is_some() && !error.help.is_empty())),
        }
    }
}
