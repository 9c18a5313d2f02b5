//! The reference as a page of Markdown.

use std::collections::BTreeMap;

use anstream::println;
use serde_json::Value as Json;

use super::examples::GIVEN;
use super::{choices, described, gives, items, signature, signatures, text};

fn table(heading: &str, columns: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    let mut rows = rows.into_iter().peekable();
    println!("\n{heading}");
    if rows.peek().is_some() {
        println!("\n| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
    }
    for row in rows {
        println!("| {} |", row.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "));
    }
}

/// One row for all the overloads of a name.
fn node_row(overloads: &[&Json]) -> Vec<String> {
    let forms = overloads
        .iter()
        .map(|node| format!("`{}({}){}`", text(&node["name"]), signatures(&node["inputs"]), gives(node)));
    let first = overloads[0];
    let kind = if first["waits"] == true { "waits" } else { text(&first["kind"]) };
    vec![
        forms.collect::<Vec<_>>().join("<br>"),
        kind.to_owned(),
        described(first),
        format!("`{}`", text(&first["example"])),
    ]
}

pub(super) fn print(reference: &Json) {
    println!(
        "# Reference\n\nThis is `wirework nodes --markdown`, which is made from the declarations. The [language](graphs.md) has a page of its own."
    );
    println!(
        "\nA *pure* node stands in a formula; a *step* is in the flow, and one that *waits* holds its run. An input with `?` or a default may be left out. {GIVEN}"
    );
    let nodes = items(&reference["nodes"]);
    let mut categories: BTreeMap<&str, Vec<Vec<&Json>>> = BTreeMap::new();
    for (place, node) in nodes.iter().enumerate() {
        if nodes[..place].iter().all(|earlier| earlier["name"] != node["name"]) {
            let overloads = nodes.iter().filter(|other| other["name"] == node["name"]).collect();
            categories.entry(text(&node["category"])).or_default().push(overloads);
        }
    }
    for (category, nodes) in categories {
        table(
            &format!("## {category}"),
            &["Node", "Kind", "Does", "Example"],
            nodes.iter().map(|overloads| node_row(overloads)),
        );
    }
    let event = |event: &Json| {
        let head = format!("on {}({})", text(&event["name"]), signatures(&event["outputs"]));
        vec![format!("`{}`", head.trim_end_matches("()")), described(event)]
    };
    table("## Events", &["Event", "When"], items(&reference["events"]).iter().map(event));
    let value = |value: &Json| vec![format!("`{}`", signature(value)), described(value)];
    table("## Values", &["Value", "Is"], items(&reference["values"]).iter().map(value));
    for (list, title, noun) in
        [("components", "Components", "Field"), ("behaviours", "Behaviours", "Parameter")]
    {
        println!("\n## {title}");
        for entry in items(&reference[list]) {
            let heading = format!("### {}\n\n{}", text(&entry["name"]), described(entry));
            table(&heading, &[noun, "Is"], items(&entry["fields"]).iter().map(value));
        }
    }
    let choice = |(name, words): (&str, String)| vec![format!("`{name}`"), words];
    table(
        "## Choices\n\nThey are written in quotes.",
        &["Type", "Words"],
        choices(reference).into_iter().map(choice),
    );
}
