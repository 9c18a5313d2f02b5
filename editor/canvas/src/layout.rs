//! Where things are drawn, and the `.wire.layout` file that keeps it.
//!
//! Every line of the file stands alone, and one that places a node by hand wins over `tidy`, so that the union of
//! two versions' lines is a good merge. Handlers are parted by blank lines, so that an ordinary merge keeps them apart too.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use wirework_graph::Section;
use wirework_graph::model::{Flow, NodeId};
use wirework_render_vk::Rect;

use crate::area::Area;
use crate::levels::Level;
use crate::port::{End, Slot};

const VERSION: f32 = 1.0;
/// How far from the middle anything is drawn, in pixels. Whole numbers are exact well past it.
pub(crate) const REACH: f32 = 4_000_000.0;

/// A titled area. The cards in it move with it; with none it is a free comment.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// Where it is.
    pub rect: Rect,
    /// One line of text.
    pub title: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Layout {
    /// The top left corners of cards. A pure node that has none is written in its reader's formula.
    pub spots: BTreeMap<NodeId, Vec2>,
    /// The first nodes of the sections that arrange themselves. Only those nodes' spots are stored.
    pub tidy: BTreeSet<NodeId>,
    /// Operators and fields that are drawn with a row for each pin, and not as a formula.
    pub expanded: BTreeSet<NodeId>,
    /// Inputs that show the name of their source in place of a wire.
    pub links: BTreeSet<Slot>,
    pub bends: BTreeMap<End, Vec<Vec2>>,
    /// The level in view, its frames, and those of the others.
    pub level: Level,
    pub frames: Vec<Frame>,
    pub other_frames: BTreeMap<Level, Vec<Frame>>,
}

/// What reading a layout file found.
#[derive(Default)]
pub(crate) struct Reading {
    pub layout: Layout,
    /// The first line that could not be used, and why.
    pub complaint: Option<String>,
    /// Whether a later Wirework wrote it, so that it must be left alone.
    pub is_newer: bool,
}

impl Layout {
    /// Lines about nodes that are gone are dropped without a word.
    pub(crate) fn read(text: &str, keys: &BTreeMap<NodeId, String>) -> Reading {
        let nodes: BTreeMap<&str, NodeId> = keys.iter().map(|(&id, key)| (key.as_str(), id)).collect();
        let mut reading = Reading::default();
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            if let Some(version) =
                line.strip_prefix("layout ").and_then(|version| version.trim().parse::<f32>().ok())
            {
                if version > VERSION {
                    let complaint =
                        format!("it is in format {version}, and this Wirework reads format {VERSION}");
                    return Reading { complaint: Some(complaint), is_newer: true, ..Reading::default() };
                }
            } else if !line.is_empty()
                && !line.starts_with('#')
                && reading.layout.read_line(line, &nodes).is_none()
            {
                reading
                    .complaint
                    .get_or_insert(format!("line {number} is not a position, a link, a bend or a frame"));
            }
        }
        reading
    }

    fn read_line(&mut self, line: &str, nodes: &BTreeMap<&str, NodeId>) -> Option<()> {
        let (head, rest) = line.split_once('"')?;
        let (quoted, pin) = rest.rsplit_once('"').map(|(quoted, pin)| (quoted, pin.trim()))?;
        let mut words = head.split_whitespace();
        let word = words.next()?.to_lowercase();
        let number = |word: &str| word.parse().ok().filter(|x: &f32| x.abs() <= REACH).map(f32::round);
        let numbers: Vec<f32> = words.map(number).collect::<Option<_>>()?;
        let (pairs, []) = numbers.as_chunks::<2>() else { return None };
        let points: Vec<Vec2> = pairs.iter().copied().map(Vec2::from).collect();
        match (word.as_str(), &points[..], nodes.get(quoted).copied()) {
            ("frame", &[corner, size], _) => {
                let frame =
                    Frame { rect: Rect::at(corner, size.max(Vec2::splat(32.0))), title: quoted.to_owned() };
                let frames = match nodes.get(pin) {
                    Some(&state) => self.other_frames.entry(Some(state)).or_default(),
                    None if pin.is_empty() => &mut self.frames,
                    None => return Some(()),
                };
                if !frames.contains(&frame) {
                    frames.push(frame);
                }
            }
            ("tidy", &[_], Some(id)) if self.spots.contains_key(&id) && !self.tidy.contains(&id) => {}
            ("tidy", &[at], Some(id)) => {
                self.spots.insert(id, at);
                self.tidy.insert(id);
            }
            ("node" | "pins", &[at], Some(id)) => {
                self.spots.insert(id, at);
                self.expanded.extend((word == "pins").then_some(id));
                self.tidy.remove(&id);
            }
            ("link", [], Some(id)) => _ = self.links.insert(Slot(id, pin.to_owned())),
            ("bend", [_, ..], Some(id)) => {
                let end = flow_named(pin)
                    .map_or_else(|| End::Input(Slot(id, pin.to_owned())), |flow| End::Exit(id, flow));
                self.bends.insert(end, points);
            }
            ("tidy" | "node" | "pins" | "link" | "bend", _, None) => {}
            _ => return None,
        }
        Some(())
    }

    pub(crate) fn write(&self, sections: &[Section], keys: &BTreeMap<NodeId, String>) -> String {
        let point = |at: Vec2| format!("{} {}", at.x as i32, at.y as i32);
        let mut of_wires: BTreeMap<NodeId, String> = BTreeMap::new();
        for Slot(id, pin) in self.links.iter().filter(|slot| keys.contains_key(&slot.0)) {
            *of_wires.entry(*id).or_default() += &format!("link \"{}\" {pin}\n", keys[id]);
        }
        for (end, points) in self.bends.iter().filter(|(end, _)| keys.contains_key(&end.node())) {
            let pin = match end {
                End::Exit(_, flow) => flow_name(*flow),
                End::Input(Slot(_, pin)) => pin.clone(),
            };
            let points: Vec<String> = points.iter().copied().map(point).collect();
            *of_wires.entry(end.node()).or_default() +=
                &format!("bend {} \"{}\" {pin}\n", points.join(" "), keys[&end.node()]);
        }
        let mut text = format!(
            "# Where the graph's nodes are drawn. Without this file they arrange themselves.\nlayout {VERSION}\n"
        );
        for section in sections {
            let first = section.item.node();
            text.push('\n');
            if let Some(&at) = self.spots.get(&first).filter(|_| self.tidy.contains(&first)) {
                text += &format!("tidy {} \"{}\"\n", point(at), keys[&first]);
                continue;
            }
            for id in members(section) {
                let word = if self.expanded.contains(&id) { "pins" } else { "node" };
                text.extend(
                    self.spots.get(&id).map(|&at| format!("{word} {} \"{}\"\n", point(at), keys[&id])),
                );
                text.extend(of_wires.remove(&id));
            }
        }
        for level in [None].into_iter().chain(sections.iter().map(|section| Some(section.item.node()))) {
            let frames = if level == self.level { Some(&self.frames) } else { self.other_frames.get(&level) };
            for Frame { rect, title } in frames.into_iter().flatten() {
                let state = level.map(|state| format!(" {}", keys[&state])).unwrap_or_default();
                text += &format!("\nframe {} {} \"{title}\"{state}\n", point(rect.min), point(rect.size()));
            }
        }
        text
    }

    pub(crate) fn turn_to(&mut self, level: Level) {
        self.other_frames.insert(std::mem::replace(&mut self.level, level), std::mem::take(&mut self.frames));
        self.frames = self.other_frames.remove(&level).unwrap_or_default();
    }

    /// Adds what `other` has about the nodes in `map`, under their new identities and moved by `offset`.
    pub(crate) fn take_over(&mut self, other: &Layout, map: &BTreeMap<NodeId, NodeId>, offset: Vec2) {
        let new = |id: &NodeId| map.get(id).copied();
        self.spots.extend(other.spots.iter().filter_map(|(id, &at)| Some((new(id)?, at + offset))));
        self.expanded.extend(other.expanded.iter().filter_map(new));
        self.links.extend(other.links.iter().filter_map(|Slot(id, pin)| Some(Slot(new(id)?, pin.clone()))));
        for (level, frames) in &other.other_frames {
            let moved = frames.iter().map(|frame| Frame { rect: frame.rect.moved(offset), ..frame.clone() });
            self.other_frames
                .extend(level.as_ref().and_then(new).map(|state| (Some(state), moved.collect())));
        }
        let moved = |points: &Vec<Vec2>| points.iter().map(|&point| point + offset).collect();
        self.bends.extend(
            other.bends.iter().filter_map(|(end, points)| Some((end.on(new(&end.node())?), moved(points)))),
        );
    }

    /// Forgets all about the nodes that `keep` refuses.
    pub(crate) fn retain(&mut self, keep: impl Fn(NodeId) -> bool) {
        self.spots.retain(|&id, _| keep(id));
        self.expanded.retain(|&id| keep(id));
        self.links.retain(|slot| keep(slot.0));
        self.bends.retain(|end, _| keep(end.node()));
    }
}

fn flow_name(flow: Flow) -> String {
    match flow {
        Flow::Body => ">body".to_owned(),
        Flow::Next => ">next".to_owned(),
        Flow::Branch(index) => format!(">{}", u16::from(index) + 1),
    }
}

fn flow_named(name: &str) -> Option<Flow> {
    match name.strip_prefix('>')? {
        "body" => Some(Flow::Body),
        "next" => Some(Flow::Next),
        number => number.parse::<u8>().ok()?.checked_sub(1).map(Flow::Branch),
    }
}

/// A section's nodes: its first, its steps, and then its values.
pub(crate) fn members(section: &Section) -> impl Iterator<Item = NodeId> {
    let first = section.item.node();
    [first]
        .into_iter()
        .chain(section.steps.iter().chain(&section.values).copied().filter(move |&id| id != first))
}
