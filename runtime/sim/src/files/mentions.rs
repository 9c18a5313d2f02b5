//! The names of a game's entities and groups, which graphs need before the files that have them can be read.

use wirework_ecs::{ComponentId, Text, Value};

use super::document::{Document, Node, one_or_many};
use crate::features::spawning::Part;

#[derive(Default)]
pub(super) struct Mentions {
    pub entities: Vec<Text>,
    pub groups: Vec<Text>,
}

impl Mentions {
    pub(super) fn add_document(&mut self, document: &Document<'_>) {
        for (key, entity) in
            document.root.get("entities").and_then(|node| node.get_ref().as_table()).into_iter().flatten()
        {
            self.entities.push(key.get_ref().as_ref().into());
            self.add_groups(entity);
        }
    }

    fn add_groups(&mut self, entity: &Node<'_>) {
        let entity = entity.get_ref();
        let lists =
            [entity.get("groups"), entity.get("Groups").and_then(|groups| groups.get_ref().get("names"))];
        let names =
            lists.into_iter().flatten().flat_map(one_or_many).filter_map(|name| name.get_ref().as_str());
        self.groups.extend(names.map(Text::from));
        for (_, child) in
            entity.get("children").and_then(|node| node.get_ref().as_table()).into_iter().flatten()
        {
            self.add_groups(child);
        }
    }

    /// Adds a part that has been read before. `groups` is the component that holds its groups.
    pub(super) fn add_part(&mut self, part: &Part, groups: Option<ComponentId>) {
        self.entities.extend((part.keys.len() == 1).then(|| part.path.clone()));
        if let Some([Value::List(names)]) = groups.and_then(|id| part.components.get(&id)).map(Vec::as_slice)
        {
            self.groups.extend(
                names
                    .iter()
                    .filter_map(|name| if let Value::Text(name) = name { Some(name.clone()) } else { None }),
            );
        }
    }

    pub(super) fn sort(&mut self) {
        for names in [&mut self.entities, &mut self.groups] {
            names.sort();
            names.dedup();
        }
    }
}
