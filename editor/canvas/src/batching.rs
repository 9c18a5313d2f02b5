//! What a sheet says of whether its handlers are batched.

use glam::Vec2;
use wirework_graph::Verdict;
use wirework_graph::model::{Kind, NodeId};
use wirework_render_vk::Rect;

use crate::area::Area;
use crate::lettering::{Label, Weight};
use crate::sheet::Sheet;
use crate::style;

impl Sheet {
    /// Takes what the game's last reading found of this graph's handlers.
    pub fn set_verdicts(&mut self, verdicts: &[Verdict]) {
        if self.verdicts != verdicts {
            self.verdicts = verdicts.to_vec();
        }
    }

    fn verdict(&self, head: NodeId) -> Option<&Verdict> {
        self.verdicts.iter().find(|verdict| Some(verdict.handler.as_str()) == self.key(head))
    }

    /// The card that keeps a handler from being batched.
    pub fn obstacle(&self, head: NodeId) -> Option<NodeId> {
        self.card_of(self.node(&self.verdict(head)?.obstacle.as_ref()?.node)?)
    }

    /// Whether a handler is batched and, if not, why: a sentence.
    pub fn batching(&self, head: NodeId) -> Option<String> {
        let what = if matches!(self.graph[head].kind, Kind::When(_)) { "Its condition" } else { "It" };
        Some(match &self.verdict(head)?.obstacle {
            None => format!("{what} is batched: it runs for many entities at once, which is faster."),
            Some(obstacle) => {
                let node = self.obstacle(head).map_or(obstacle.node.to_string(), |card| self.title(card));
                format!("{what} runs for one entity at a time, because “{node}” {}.", obstacle.reason)
            }
        })
    }

    /// The word above a handler that runs every tick, and its place.
    pub(crate) fn batching_mark(&self, head: NodeId) -> Option<(Rect, Label)> {
        // While the game plays, the count of runs is in its place.
        let kind = &self.graph.get(head).filter(|_| !self.live.runs.contains_key(&head))?.kind;
        let is_constant =
            matches!(kind, Kind::When(_)) || matches!(kind, Kind::Event { name, .. } if name == "tick");
        let word = if is_constant.then(|| self.verdict(head))??.obstacle.is_none() {
            "batched"
        } else {
            "one by one"
        };
        let label = Label { at: Vec2::new(0.0, 7.0), ..Label::new(word, Weight::Plain, 11.0, style::DIM) };
        let corner = self.cards.get(&head)?.rect.min + Vec2::new(6.0, -16.0);
        Some((Rect::at(corner, Vec2::new(label.width(), 14.0)), label))
    }

    /// Each handler that has such a word above it, and where that is.
    pub fn batching_marks(&self) -> impl Iterator<Item = (NodeId, Rect)> {
        let heads = self.index.sections.iter().map(|section| section.item.node());
        heads.filter_map(|head| Some((head, self.batching_mark(head)?.0)))
    }
}
