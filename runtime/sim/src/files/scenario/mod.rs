//! Reads a scenario's steps.

mod events;
mod given;
mod screens;

use std::sync::Arc;

use toml::de::DeTable;
use wirework_ecs::{Reflect, Type, Vec2};
use wirework_graph::model::{Kind, Source};
use wirework_graph::{Diagnostic, Linked, TICKS_PER_SECOND, parse_expression, suggest};

use super::document::{Document, Node, Problems, entries, one_or_many};
use crate::controls::{DeviceEvent, Side};
use crate::game::Names;
use crate::problem::{Problem, TextFile};
use crate::scenario::{Act, Expectation, ExpectedEvent, Scenario, Step};
use crate::simulation::Start;

/// The latest step, in seconds.
const MAX_SECONDS: f32 = 86_400.0;
const STEP_KEYS: [&str; 26] = [
    "at",
    "expect",
    "expect_event",
    "expect_no_event",
    "expect_text",
    "expect_no_text",
    "click",
    "touch",
    "finger",
    "type",
    "pad",
    "player",
    "choices",
    "press",
    "release",
    "tap",
    "pointer",
    "mouse",
    "wheel",
    "left_stick",
    "right_stick",
    "left_trigger",
    "right_trigger",
    "actions",
    "view",
    "aim",
];

fn tick_at(seconds: f32) -> u64 {
    (seconds * TICKS_PER_SECOND as f32).round() as u64
}

pub(crate) fn read_scenario(
    file: Result<TextFile, Problem>,
    names: &Names,
) -> Result<Scenario, Vec<Problem>> {
    let (file, problems) = (file.map_err(|problem| vec![problem])?, Problems::default());
    let scenario =
        Document::parse(&file, &problems).map(|document| Reader { document: &document, names }.scenario());
    scenario.filter(|_| !problems.has_errors()).ok_or_else(|| problems.take_sorted())
}

struct Reader<'a> {
    document: &'a Document<'a>,
    names: &'a Names,
}

impl Reader<'_> {
    fn scenario(&self) -> Scenario {
        let (document, root) = (self.document, &self.document.root);
        document.only_keys(root, "a scenario", &["level", "seed", "title", "language", "steps"]);
        let level = root
            .get("level")
            .and_then(|node| document.level(node, self.names))
            .map(|level| level.to_string());
        let start =
            Start { level, seed: root.get("seed").and_then(|node| document.whole(node)).unwrap_or(0) };
        let nodes = root.get("steps").map(one_or_many).unwrap_or_default();
        if nodes.is_empty() {
            document.error::<()>(
                0..0,
                "this scenario has no steps",
                "write some: `steps = [{ at = 1, expect = \"time >= 1\" }]`",
            );
        }
        let mut expected_events = Vec::new();
        let mut steps: Vec<Step> = nodes
            .iter()
            .filter_map(|node| self.step(node, document.table(node)?, &mut expected_events))
            .collect();
        steps.sort_by_key(|step| step.tick);
        let has_title = root.get("title").and_then(|node| document.truth(node)).unwrap_or(false);
        let language = root.get("language").and_then(|node| self.language(node));
        Scenario { start, has_title, language, steps, expected_events, given: Default::default() }
    }

    fn step(&self, node: &Node<'_>, table: &DeTable<'_>, expected: &mut Vec<ExpectedEvent>) -> Option<Step> {
        let document = self.document;
        document.only_keys(table, "a step", &STEP_KEYS);
        let Some(at) = table.get("at") else {
            return document.error(
                node.span(),
                "this step does not say when it happens",
                "give its time in seconds: `at = 1.5`",
            );
        };
        let seconds = document.number(at)?;
        if !(0.0..=MAX_SECONDS).contains(&seconds) {
            return document.error(
                at.span(),
                "`at` is out of range",
                format!("keep it from 0 to {MAX_SECONDS} seconds"),
            );
        }
        for (key, is_wanted) in [("expect_event", true), ("expect_no_event", false)] {
            let nodes = table.get(key).map(one_or_many).unwrap_or_default();
            expected.extend(nodes.iter().filter_map(|node| self.expected_event(node, is_wanted, seconds)));
        }
        let expectations = table
            .get("expect")
            .map(one_or_many)
            .unwrap_or_default()
            .iter()
            .filter_map(|node| self.expectation(node, seconds));
        let acts = entries(table).into_iter().flat_map(|(key, node)| {
            let events = self.events(key.get_ref(), node).unwrap_or_default().into_iter().map(Act::Device);
            events.chain(self.acts(key.get_ref(), node, table, seconds))
        });
        Some(Step {
            tick: tick_at(seconds),
            expectations: expectations.collect(),
            texts: self.expected_texts(table, seconds),
            pad: self.numbered(table, "pad", 16) - 1,
            acts: acts.collect(),
            given: self.given(table),
        })
    }

    fn events(&self, key: &str, node: &Node<'_>) -> Option<Vec<DeviceEvent>> {
        let document = self.document;
        let pair = || document.numbers(node, "[0.5, 0.5]").map(Vec2::from);
        let side = if key.starts_with("left") { Side::Left } else { Side::Right };
        let buttons = |states: &[bool]| {
            let events = states
                .iter()
                .flat_map(|&down| one_or_many(node).iter().map(move |node| self.button(node, down)));
            events.collect::<Option<Vec<_>>>()
        };
        Some(vec![match key {
            "press" => return buttons(&[true]),
            "release" => return buttons(&[false]),
            "tap" => return buttons(&[true, false]),
            "type" => return Some(document.text(node)?.chars().map(DeviceEvent::Text).collect()),
            "finger" if node.get_ref().as_bool() == Some(false) => DeviceEvent::Touch(0, None),
            "pointer" | "finger" => match pair()? {
                at if at == at.clamp(Vec2::ZERO, Vec2::ONE) && key == "finger" => {
                    DeviceEvent::Touch(0, Some(at))
                }
                at if at == at.clamp(Vec2::ZERO, Vec2::ONE) => DeviceEvent::PointerAt(at),
                _ => {
                    return document.error(
                        node.span(),
                        "this is outside the window",
                        "the pointer goes from [0, 0] at the top left to [1, 1]",
                    );
                }
            },
            "mouse" => DeviceEvent::MouseMoved(pair()?),
            "wheel" => DeviceEvent::Wheel(document.number(node)?),
            "left_stick" | "right_stick" => DeviceEvent::PadStick(side, pair()?),
            "left_trigger" | "right_trigger" => DeviceEvent::PadTrigger(side, document.number(node)?),
            _ => return None,
        }])
    }

    /// `key W`, `mouse left` or `pad south`.
    fn button(&self, node: &Node<'_>, down: bool) -> Option<DeviceEvent> {
        let text = self.document.text(node)?.trim();
        let Some((device, name)) = text.split_once(' ') else {
            return self.document.error(
                node.span(),
                "this does not say which device",
                "write it like this: \"key W\", \"mouse left\" or \"pad south\"",
            );
        };
        match device.to_lowercase().as_str() {
            "key" => self.choice(node, name).map(|key| DeviceEvent::Key(key, down)),
            "mouse" => self.choice(node, name).map(|button| DeviceEvent::MouseButton(button, down)),
            "pad" => self.choice(node, name).map(|button| DeviceEvent::PadButton(button, down)),
            _ => self.document.error(
                node.span(),
                format!("there is no device `{device}`"),
                suggest(device, ["key", "mouse", "pad"]),
            ),
        }
    }

    fn choice<T: Reflect>(&self, node: &Node<'_>, name: &str) -> Option<T> {
        match self.names.environment.spell(name, &T::ty())? {
            Ok(value) => T::from_value(&value),
            Err((message, help)) => self.document.error(node.span(), message, help),
        }
    }

    fn expectation(&self, node: &Node<'_>, seconds: f32) -> Option<Expectation> {
        let text = self.document.text(node)?;
        let condition = self.truth(node, text, self.names.compile_expression(text))?;
        let failure = self.document.file.error(node.span(), format!("this does not hold at {seconds} s"), "");
        Some(Expectation { condition, parts: self.parts(text), failure })
    }

    /// The compiled formula that a node holds as `text`, if it is sound and is true or false.
    fn truth(
        &self,
        node: &Node<'_>,
        text: &str,
        compiled: Result<(Arc<Linked>, Type), Vec<Diagnostic>>,
    ) -> Option<Arc<Linked>> {
        let (document, span) = (self.document, node.span());
        match compiled {
            Ok((condition, Type::Bool)) => Some(condition),
            Ok((_, ty)) => document.error(
                span,
                format!("an expectation is true or false, but this is of the type {ty}"),
                "compare it with something",
            ),
            Err(errors) => {
                // The expression is in the file as it is, unless it has escapes.
                let offset = document.file.text[span.clone()].find(text).map(|offset| span.start + offset);
                for error in errors {
                    let within = offset
                        .map_or(span.clone(), |offset| offset + error.span.start..offset + error.span.end);
                    document.error::<()>(within, error.message, error.help);
                }
                None
            }
        }
    }

    /// The sides of an expression's comparisons, but for those that are written out.
    fn parts(&self, text: &str) -> Vec<(String, Arc<Linked>, Type)> {
        let Ok(graph) = parse_expression(text, self.names.engine.nodes.catalog()) else { return Vec::new() };
        let compares = |kind: &Kind| matches!(kind, Kind::Binary(operator) if operator.compares());
        let sides = graph.nodes().filter(|(_, node)| compares(&node.kind)).flat_map(|(_, node)| &node.inputs);
        let mut texts: Vec<&str> = sides
            .filter(|side| matches!(side.source, Source::Wire(..)))
            .map(|side| &text[side.span.start..side.span.end])
            .collect();
        texts.dedup();
        texts
            .into_iter()
            .filter_map(|text| {
                self.names.compile_expression(text).ok().map(|(linked, ty)| (text.to_owned(), linked, ty))
            })
            .collect()
    }
}
