//! From text to verified bytecode, for graphs that are large in different ways. Throughput is in nodes.

use criterion::{BenchmarkId, Criterion, Throughput};
use wirework_graph::model::Graph;
use wirework_graph::{Catalog, Environment, Linked, compile, parse};
use wirework_sim::Engine;

/// Each graph's name and text.
type Files = Vec<(String, String)>;

/// Makes a game that has some number of a part.
type Shape = fn(usize) -> Files;

const SHAPES: [(&str, Shape); 7] = [
    ("one-handler", |count| one(&format!("on tick {{\n{}}}", each(count, "if x < $ { x += x * 2 - x }")))),
    ("handlers", |count| one(&each(count, "on tick { if x < $ { x += x * 2 - x } }"))),
    ("functions", |count| one(&each(count, "fn f$() { if x < $ { x += x * 2 - x }; f~() }"))),
    ("states", |count| one(&each(count, "state s$ { when x < $ and state == \"s~\" { go s~ } }"))),
    ("variables", |count| {
        one(&format!("{}on tick {{\n{}}}", each(count, "var v$ = x * 2 + $"), each(count, "v$ += v~")))
    }),
    ("labels", |count| {
        let label =
            |at: usize| format!("label l{at} {{ if x * 2 < x {{ goto l{count} }}; goto l{} }}\n", at + 1);
        let labels: String = (0..count).map(label).collect();
        one(&format!("on tick {{ goto l0\n{labels}label l{count} {{ stop }} }}"))
    }),
    ("graphs", |count| {
        let graph = |at: usize| {
            format!("var x = 0\nfn f() {{ x += 1; g{}.f() }}\non tick {{ f() }}", (at + 1) % count)
        };
        (0..count).map(|at| (format!("g{at}"), graph(at))).collect()
    }),
];

/// A line for each number, which stands for `$`; `~` is the next one, round in a circle.
fn each(count: usize, line: &str) -> String {
    (0..count)
        .map(|at| line.replace('$', &at.to_string()).replace('~', &((at + 1) % count).to_string()) + "\n")
        .collect()
}

fn one(text: &str) -> Files {
    vec![("a".to_owned(), format!("var x = 0\n{text}"))]
}

fn read(files: &Files, catalog: &Catalog) -> Vec<Graph> {
    files.iter().map(|(_, text)| parse(text, catalog).expect("it is a graph")).collect()
}

fn build(files: &Files, catalog: &Catalog, mut environment: Environment) -> Linked {
    let graphs = read(files, catalog);
    let declared: Vec<_> =
        files.iter().zip(&graphs).map(|((name, _), graph)| (&**name, &**name, Some(graph))).collect();
    environment.declare_graphs(&declared, catalog);
    let programs = files.iter().zip(&graphs).map(|((name, _), graph)| {
        compile(name, graph, catalog, &environment).program.expect("it has no errors")
    });
    Linked::new(programs.collect(), catalog, &environment).expect("it is sound")
}

fn main() {
    let (mut criterion, engine) = (Criterion::default().configure_from_args(), Engine::new());
    let (catalog, environment, mut group) =
        (engine.nodes.catalog(), engine.environment(), criterion.benchmark_group("compile"));
    let nodes_in =
        |files: &Files| read(files, catalog).iter().map(|graph| graph.nodes().count()).sum::<usize>();
    for (name, shape) in SHAPES {
        let each_part = nodes_in(&shape(2)) - nodes_in(&shape(1));
        for nodes in [1000_usize, 10_000] {
            let files = shape(nodes.div_ceil(each_part));
            group.throughput(Throughput::Elements(nodes_in(&files) as u64));
            group.bench_function(BenchmarkId::new(name, nodes), |bencher| {
                bencher.iter(|| build(&files, catalog, environment.clone()));
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
