use wirework_graph::model::{Flow, Graph, Kind, Literal, Manner, Node, NodeId, Source, pin};
use wirework_graph::{compile, parse};

use crate::game::{check, library, setting};

fn format(source: &str) -> String {
    let library = library();
    let once = parse(source, library.catalog()).unwrap().to_text(library.catalog());
    assert_eq!(parse(&once, library.catalog()).unwrap().to_text(library.catalog()), once, "formatting twice");
    once
}

#[test]
fn spacing_brackets_and_input_names_are_made_canonical() {
    let typed = "var   x=( 1+2 )*3;on start{ wait(seconds:1);log(\n  rotation(90,\n roll:(1),\n),\n)\n\n\n\n if x>1{stop}\nelse{x=x+\n1}}";
    let canonical = "var x = (1 + 2) * 3\n\non start {\n  wait(1)\n  log(rotation(yaw: 90, roll: 1))\n\n  if x > 1 {\n    stop\n  }\n  x = x + 1\n}\n";
    assert_eq!(format(typed), canonical);
}

#[test]
fn line_ends_and_a_byte_order_mark_make_no_difference() {
    let clean = "# About.\n\nvar x = 1  # why\n\non start {\n  log(x)\n\n  # more\n  log(\"é\")\n}\n";
    assert_eq!(format(clean), clean);
    assert_eq!(format(&format!("\u{feff}{}", clean.replace('\n', "\r\n").replace("  ", "\t"))), clean);
}

#[test]
fn no_comment_is_lost_wherever_it_stands() {
    let source = "# 1\n\n# 2\nvar x = [ # 3\n 1, # 4\n] # 5\non start { # 6\n # 7\n if x == [] { # 8\n # 9\n } # 10\n # 11\n else { # 12\n \
        goto a # 13\n # 14\n } # 15\n # 16\n label a { # 17\n log(1) # 18\n # 19\n } # 20\n # 21\n} # 22\n# 23\nloose { # 24\n # 25\n}\n# 26\n";
    let text = format(source);
    for number in 1..=26 {
        assert_eq!(
            text.lines().filter(|line| line.ends_with(&format!("# {number}"))).count(),
            1,
            "{number} in\n{text}"
        );
    }
}

#[test]
fn a_step_after_stop_becomes_loose_and_keeps_its_wires() {
    let text = format("on alarm(level) { stop; log(level) }");
    assert_eq!(text, "on alarm(level) {\n  stop\n}\n\nloose {\n  log(@level)\n}\n");
}

fn log(graph: &mut Graph, value: Source) -> NodeId {
    let mut node = Node::new(Kind::Call("log".into()));
    node.set_input("value", value);
    graph.add(node)
}

fn start(graph: &mut Graph, first: NodeId) {
    let event = graph.add(Node::new(Kind::Event {
        name: "start".into(),
        outputs: Vec::new(),
        manner: Manner::default(),
    }));
    graph[event].set_flow(Flow::Next, Some(first));
}

#[test]
fn a_join_that_is_not_if_else_shaped_gets_a_label_and_no_copy() {
    let mut graph = Graph::default();
    let shared = log(&mut graph, Source::Literal(Literal::Int(1)));
    let [first, second] = [(); 2].map(|()| graph.add(Node::new(Kind::If)));
    graph[first].set_flow(Flow::Body, Some(shared));
    graph[first].set_flow(Flow::Next, Some(second));
    graph[second].set_flow(Flow::Body, Some(shared));
    start(&mut graph, first);
    let wanted = "on start {\n  if _ {\n    goto shared\n  }\n  if _ {\n    goto shared\n  }\n\n  label shared {\n    log(1)\n  }\n}\n";
    assert_eq!(graph.to_text(library().catalog()), wanted);
}

#[test]
fn a_pure_node_read_twice_gets_a_def_and_removing_it_empties_only_its_readers_pins() {
    let mut graph = Graph::default();
    let owner = graph.add(Node::new(Kind::Get("self".into())));
    let [first, second] = [(); 2].map(|()| log(&mut graph, Source::result(owner)));
    graph[first].set_flow(Flow::Next, Some(second));
    graph[second].set_input("extra", Source::Literal(Literal::Bool(true)));
    start(&mut graph, first);
    let catalog = library().catalog().clone();
    assert_eq!(
        graph.to_text(&catalog),
        "on start {\n  def value = self\n  log(value)\n  log(value, extra: true)\n}\n"
    );
    graph.remove(owner);
    assert_eq!(graph.to_text(&catalog), "on start {\n  log()\n  log(extra: true)\n}\n");
}

#[test]
fn a_graph_deeper_than_text_may_nest_is_still_saved_and_reopened() {
    let mut graph = Graph::default();
    let mut value = Source::Literal(Literal::Bool(true));
    for _ in 0..3000 {
        let mut not = Node::new(Kind::Not);
        not.set_input(pin::VALUE, value);
        value = Source::result(graph.add(not));
    }
    let mut first = log(&mut graph, value);
    for _ in 0..3000 {
        let branch = graph.add(Node::new(Kind::If));
        graph[branch].set_flow(Flow::Body, Some(first));
        first = branch;
    }
    start(&mut graph, first);
    let library = library();
    let text = graph.to_text(library.catalog());
    assert_eq!(parse(&text, library.catalog()).unwrap().nodes().count(), graph.nodes().count());
    assert!(
        check("deep.wire", &text)
            .1
            .iter()
            .any(|error| error.message == "this formula is more than 256 nodes deep")
    );
}

#[test]
fn text_past_the_limits_is_refused() {
    let message = |source: &str| check("big.wire", source).1.remove(0).message;
    for opening in ["(", "[", "-", "not ", "sqrt(", "if 1 then 1 else "] {
        assert_eq!(
            message(&format!("var x = {}", opening.repeat(50_000))),
            "this is nested more than 256 deep"
        );
    }
    assert_eq!(
        message(&format!("on start {{{}", "loop {".repeat(50_000))),
        "this is nested more than 256 deep"
    );
    assert_eq!(message(&" ".repeat(17 << 20)), "this graph is larger than 16 MB");
    assert_eq!(
        message(&format!("var x = 1{}", " + 1".repeat(5000))),
        "this formula is more than 256 nodes deep"
    );

    // Each loop's body and its end lead to the next loop, so the code doubles at each.
    let loops: String =
        (0..60).map(|n| format!("label l{n} {{ loop {{ goto l{0} }}\n goto l{0} }}\n", n + 1)).collect();
    assert_eq!(
        message(&format!("on start {{ goto l0\n{loops}label l60 {{ log(1) }} }}")),
        "this is too large to compile"
    );
}

#[test]
fn formatting_keeps_a_sound_graph_sound() {
    let text = format(
        "var speed = 1\non start { def speed = 5; def unused = speed + 1; if true {} else {\n\n if false {} } }",
    );
    assert!(check("a.wire", &text).0.is_some(), "{text}");
}

#[test]
fn very_long_formulas_and_lists_are_formatted_and_checked() {
    let chain = format(&format!("var x = 1\nvar y = x{}", " + x".repeat(20_000)));
    assert_eq!(chain.matches('+').count(), 20_000);
    let list = format(&format!("var x = [{}]", "1, ".repeat(30_000)));
    assert!(check("a.wire", &list).0.is_some());
}

#[test]
fn flow_that_is_wired_into_a_value_is_an_error() {
    let mut graph = Graph::default();
    let value = graph.add(Node::new(Kind::Get("dt".into())));
    start(&mut graph, value);
    let errors = compile("a.wire", &graph, library().catalog(), &setting().environment).diagnostics;
    assert_eq!(
        (&*errors[0].message, &*errors[0].help),
        ("this is a value, not a step", "wire it to an input")
    );
}
