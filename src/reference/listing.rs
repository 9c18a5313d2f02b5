//! The reference for a terminal.

use anstream::println;
use serde_json::Value as Json;

use super::{choices, described, gives, items, signature, signatures, text};

/// Prints each heading once, before its first entry.
#[derive(Default)]
struct Listing {
    heading: String,
}

impl Listing {
    fn entry(&mut self, heading: &str, head: &str, description: &str) {
        self.under(heading);
        println!("  {head}\n      {description}");
    }

    fn under(&mut self, heading: &str) {
        if self.heading != heading {
            println!("{}{heading}", if self.heading.is_empty() { "" } else { "\n" });
            heading.clone_into(&mut self.heading);
        }
    }
}

pub(super) fn print(reference: &Json) {
    let mut listing = Listing::default();
    let mut nodes: Vec<&Json> = items(&reference["nodes"]).iter().collect();
    nodes.sort_by_key(|node| text(&node["category"]));
    for node in nodes {
        let gives = gives(node);
        let step = if node["kind"] == "step" { "  [step]" } else { "" };
        let head = format!("{}({}){gives}{step}", text(&node["name"]), signatures(&node["inputs"]));
        listing.entry(&format!("NODES: {}", text(&node["category"])), &head, &described(node));
    }
    for event in items(&reference["events"]) {
        let head = format!("on {}({})", text(&event["name"]), signatures(&event["outputs"]));
        listing.entry("EVENTS", head.trim_end_matches("()"), &described(event));
    }
    items(&reference["values"])
        .iter()
        .for_each(|value| listing.entry("VALUES", &signature(value), &described(value)));
    for (list, noun) in [("components", "COMPONENT"), ("behaviours", "BEHAVIOUR")] {
        for entry in items(&reference[list]) {
            let heading = format!("{noun} {}: {}", text(&entry["name"]), described(entry));
            listing.under(&heading);
            items(&entry["fields"])
                .iter()
                .for_each(|field| listing.entry(&heading, &signature(field), &described(field)));
        }
    }
    for (name, words) in choices(reference) {
        listing.entry("CHOICES, which are written in quotes", name, &words);
    }
}
