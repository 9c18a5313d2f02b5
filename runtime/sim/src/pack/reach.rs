//! Which graphs, levels, prefabs, models, materials, pictures, sounds and fonts a play of a game can come to.
//!
//! No node makes the name of an asset out of text, so one is reached only if something that is reached spells it out. Any
//! text that does counts, whatever its type.

use std::collections::BTreeSet;

use wirework_ecs::{Text, Value};

use crate::features::sounds::SoundKind;
use crate::features::spawning::{Attachment, Blueprint};
use crate::game::Game;

/// The nodes that find a level by the game's order, and so can come to any.
const ORDERED: [&str; 3] = ["next_level", "has_next_level", "furthest_level"];

#[derive(Default)]
pub(crate) struct Reach {
    pub programs: BTreeSet<usize>,
    /// Every text in what is reached. That includes the names of the levels and the paths of the prefabs.
    pub texts: BTreeSet<Text>,
}

enum Lead<'a> {
    Text(&'a Text),
    Value(&'a Value),
    Program(usize),
}

impl Reach {
    pub(super) fn of(game: &Game) -> Reach {
        Reach::from(game, &[&game.start])
    }

    /// What is reached from any of its levels and prefabs, as the editor can start in any.
    pub(crate) fn from_anywhere(game: &Game) -> Reach {
        Reach::from(game, &game.levels.keys().chain(game.prefabs.keys()).collect::<Vec<_>>())
    }

    fn from(game: &Game, starts: &[&Text]) -> Reach {
        let (environment, mut reach) = (&game.names.environment, Reach::default());
        let fields =
            environment.registry().iter().flat_map(|(_, info)| &info.fields).map(|field| &field.default);
        let defaults: Vec<Value> = environment.types().map(|ty| environment.default_of(&ty)).collect();
        let values = environment.globals().iter().map(|global| &global.first).chain(fields).chain(&defaults);
        let mut leads: Vec<Lead<'_>> = values.map(Lead::Value).chain(attached(&game.graphs)).collect();
        leads.extend(starts.iter().map(|&it| Lead::Text(it)));
        leads.extend(game.names.languages.iter().map(|it| Lead::Text(&it.font)));
        // The engine plays some of its sounds unasked.
        leads.extend(
            game.names
                .media
                .sounds
                .keys()
                .filter(|name| SoundKind::ALL.iter().any(|it| it.name() == name.as_str()))
                .map(Lead::Text),
        );
        while let Some(lead) = leads.pop() {
            match lead {
                Lead::Value(Value::Text(text)) => leads.push(Lead::Text(text)),
                Lead::Value(Value::List(items) | Value::Record(items) | Value::Map(items)) => {
                    leads.extend(items.iter().map(Lead::Value))
                }
                Lead::Text(text) if !text.is_empty() && reach.texts.insert(text.clone()) => {
                    let blueprints = [game.levels.get(text), game.prefabs.get(text)].into_iter().flatten();
                    leads.extend(blueprints.flat_map(|blueprint| held_by(blueprint)));
                    leads.extend(game.names.looks.material(text).into_iter().flatten().map(Lead::Value));
                    leads.extend(game.names.media.values(text).into_iter().flatten().map(Lead::Value));
                    let named =
                        environment.graphs().iter().enumerate().filter(|(_, graph)| graph.name == *text);
                    leads.extend(named.map(|(program, _)| Lead::Program(program)));
                }
                Lead::Program(program) if reach.programs.insert(program) => {
                    let mentions = game.linked.programs()[program].mentions();
                    if mentions.nodes.iter().any(|node| ORDERED.contains(&node.as_str())) {
                        leads.extend(game.level_order.iter().map(Lead::Text));
                    }
                    leads.extend(mentions.programs.into_iter().map(Lead::Program));
                    leads.extend(mentions.values.into_iter().map(Lead::Value));
                }
                _ => {}
            }
        }
        reach
    }
}

fn attached(graphs: &[Attachment]) -> impl Iterator<Item = Lead<'_>> {
    graphs.iter().flat_map(|it| {
        it.given.iter().map(|(_, value)| Lead::Value(value)).chain([Lead::Program(it.program)])
    })
}

fn held_by(blueprint: &Blueprint) -> impl Iterator<Item = Lead<'_>> {
    let parts = blueprint
        .parts
        .iter()
        .flat_map(|it| it.components.values().flatten().map(Lead::Value).chain(attached(&it.graphs)));
    parts.chain(attached(&blueprint.graphs))
}
