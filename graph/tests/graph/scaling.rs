//! Prints how the time to read and compile a game grows with its size. It asserts no speed.

use cpu_time::ThreadTime;

use crate::game::{Game, check_all, setting};
use crate::programs::Files;

fn each(count: usize, line: &str) -> String {
    (0..count)
        .map(|at| line.replace('$', &at.to_string()).replace('>', &((at + 1) % count).to_string()) + "\n")
        .collect()
}

/// Each has about ten nodes for one of `count`.
fn shapes(count: usize) -> [(&'static str, Files); 8] {
    let one = |text: String| vec![("a.wire".to_owned(), format!("var x = 0\n{text}"))];
    let step = "if x < $ { x += game.score * 2 - x }";
    let graph = |at: usize| {
        let (first, last) = if at + 1 < count {
            (format!("g{}.x", at + 1), format!("g{}.f()", at + 1))
        } else {
            ("0".into(), "wait(1)".into())
        };
        (format!("g{at}.wire"), format!("var x = {first}\nfn f() {{ x += 1; {last} }}\non tick {{ f() }}"))
    };
    let variables = each(count, "var v$ = x * 2 + $");
    [
        ("handlers", one(each(count, &format!("on tick {{ {step} }}")))),
        ("one handler", one(format!("on tick {{\n{}}}", each(count, step)))),
        ("functions", one(each(count, &format!("fn f$() {{ {step}; f>() }}")))),
        ("states", one(each(count, "state s$ { when x < $ and state == \"s>\" { go s> } }"))),
        ("variables", one(format!("{variables}on tick {{\n{}}}", each(count, "v$ += v>")))),
        (
            "labels",
            one(format!(
                "on tick {{ goto l0\n{}label l{count} {{ stop }} }}",
                (0..count)
                    .map(|at| format!(
                        "label l{at} {{ let n{at} = x * 2; if n{at} < x {{ goto l{count} }}; goto l{} }}\n",
                        at + 1
                    ))
                    .collect::<String>()
            )),
        ),
        (
            "another's variables",
            [one(variables), vec![("b.wire".to_owned(), each(count, "on tick { a.v$ += a.v> }"))]].concat(),
        ),
        ("a chain of graphs", (0..count).map(graph).collect()),
    ]
}

#[test]
#[ignore = "it only prints figures"]
fn compile_times() {
    for count in [100, 1000] {
        for (shape, files) in shapes(count) {
            let time = |_| {
                let (setting, began) = (setting(), ThreadTime::now());
                let checked = check_all(&files, setting);
                let nodes: usize = checked.graphs.iter().flatten().map(|graph| graph.nodes().count()).sum();
                let compiled = began.elapsed();
                assert!(Game::of(&checked).is_some(), "{shape}: {:?}", checked.diagnostics.concat().first());
                (compiled, began.elapsed() - compiled, nodes)
            };
            let (compiled, linked, nodes) = (0..3).map(time).min().unwrap();
            println!("{shape:20} {nodes:7} nodes: {compiled:9.1?} to compile, {linked:9.1?} to link");
        }
    }
}
