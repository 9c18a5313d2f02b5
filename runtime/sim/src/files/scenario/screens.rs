//! Reads what a step does on screens, and expects to read there.

use toml::de::DeTable;
use wirework_graph::suggest;

use super::Reader;
use crate::features::players::MAX_PLAYERS;
use crate::files::document::{Node, one_or_many};
use crate::problem::Problem;
use crate::scenario::Act;

impl Reader<'_> {
    pub(super) fn language(&self, node: &Node<'_>) -> Option<String> {
        let (code, all) = (self.document.text(node)?, &self.names.languages);
        self.names.language(code).map(|_| code.to_owned()).or_else(|| {
            self.document.error(
                node.span(),
                format!("the game has no language `{code}`"),
                suggest(code, all.iter().map(|it| &it.code)),
            )
        })
    }

    /// A step's player or gamepad, from 1.
    pub(super) fn numbered(&self, step: &DeTable<'_>, key: &str, most: u32) -> u32 {
        let number = step.get(key).and_then(|node| match self.document.whole::<i64>(node)? {
            number if (1..=most.into()).contains(&number) => Some(number as u32),
            _ => self.document.error(
                node.span(),
                format!("`{key}` is out of range"),
                format!("keep it from 1 to {most}"),
            ),
        });
        number.unwrap_or(1)
    }

    pub(super) fn acts(&self, key: &str, node: &Node<'_>, step: &DeTable<'_>, seconds: f32) -> Vec<Act> {
        let document = self.document;
        let act = |node: &Node<'_>| match key {
            "click" | "touch" => {
                let failure = document
                    .file
                    .error(node.span(), format!("there is no such thing to press at {seconds} s"), "")
                    .into();
                Some(Act::Press { words: document.text(node)?.to_owned(), by_touch: key == "touch", failure })
            }
            "choices" => match document.text(node)?.parse() {
                Ok(choice) => {
                    Some(Act::Choose(self.numbered(step, "player", MAX_PLAYERS.into()) as u8, choice))
                }
                Err(()) => document.error(
                    node.span(),
                    "this is no choice",
                    "write one such as \"continue\", \"answer Yes\" or \"press start\"",
                ),
            },
            _ => None,
        };
        one_or_many(node).iter().filter_map(act).collect()
    }

    pub(super) fn expected_texts(&self, step: &DeTable<'_>, seconds: f32) -> Vec<(String, bool, Problem)> {
        let nodes = |key, is_wanted| {
            step.get(key).map(one_or_many).unwrap_or_default().iter().map(move |node| (node, is_wanted))
        };
        let expected = |(node, is_wanted): (&Node<'_>, bool)| {
            let failure =
                self.document.file.error(node.span(), format!("this does not hold at {seconds} s"), "");
            Some((self.document.text(node)?.to_owned(), is_wanted, failure))
        };
        nodes("expect_text", true).chain(nodes("expect_no_text", false)).filter_map(expected).collect()
    }
}
