//! Which entities the hierarchy lists, and what a click on one selects.

use std::collections::BTreeSet;

use wirework_ecs::Entity;
use wirework_project::Scene;

use crate::widgets::matches;

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub entity: Entity,
    pub depth: u16,
    /// Whether its children are listed, if it has any to list.
    pub open: Option<bool>,
}

/// The rows of one scene, worked out again only when something that they depend on has changed.
#[derive(Default)]
pub(super) struct Tree {
    pub rows: Vec<Row>,
    /// The entities that are not folded as they start: a copy shut, and any other open.
    toggled: BTreeSet<String>,
    /// The file, revision, search and selection that all this is of.
    made_from: (String, Option<u64>, String, Vec<String>),
    pub selected: Vec<Entity>,
    /// By entity index.
    is_selected: Vec<bool>,
    /// Where a range that is selected with Shift starts.
    anchor: Option<String>,
}

impl Tree {
    /// Returns the row to bring into view, if the selection has changed.
    pub(super) fn update(&mut self, scene: &Scene, search: &str, selection: &[String]) -> Option<usize> {
        let (file, revision, searched, selected) = &self.made_from;
        let is_new_selection = selected != selection;
        if file == scene.file()
            && *revision == Some(scene.revision())
            && searched == search
            && !is_new_selection
        {
            return None;
        } else if file != scene.file() {
            self.toggled.clear();
        }
        self.made_from =
            (scene.file().to_owned(), Some(scene.revision()), search.to_owned(), selection.to_vec());
        self.selected = scene.find_all(selection);
        self.is_selected = vec![false; scene.entities().len()];
        self.selected.iter().for_each(|entity| self.is_selected[entity.index() as usize] = true);
        let last = self.selected.last().copied().filter(|_| is_new_selection);
        last.into_iter()
            .flat_map(|last| scene.ancestors(last))
            .for_each(|above| self.set_open(scene, above, true));
        self.list(scene);
        self.row_of(last?)
    }

    fn list(&mut self, scene: &Scene) {
        let search = self.made_from.2.trim();
        self.rows.clear();
        if !search.is_empty() {
            let is_found = |&entity: &Entity| {
                matches(search, scene.name(entity))
                    || scene.groups(entity).iter().any(|group| matches(search, group))
            };
            return self.rows.extend(scene.entities().filter(is_found).map(|entity| Row {
                entity,
                depth: 0,
                open: None,
            }));
        }
        let mut pending: Vec<(Entity, u16)> = scene.roots().iter().rev().map(|&root| (root, 0)).collect();
        while let Some((entity, depth)) = pending.pop() {
            let children = scene.world().children(entity);
            let open = (!children.is_empty())
                .then(|| starts_open(scene, entity) != self.toggled.contains(scene.name(entity)));
            self.rows.push(Row { entity, depth, open });
            if open == Some(true) {
                pending.extend(children.iter().rev().map(|&child| (child, depth.saturating_add(1))));
            }
        }
    }

    fn set_open(&mut self, scene: &Scene, entity: Entity, open: bool) {
        match open == starts_open(scene, entity) {
            true => self.toggled.remove(scene.name(entity)),
            false => self.toggled.insert(scene.name(entity).to_owned()),
        };
    }

    /// It shows at the next update, so that the rows stay as they are while they are being drawn.
    pub(super) fn fold(&mut self, scene: &Scene, entity: Entity, open: bool) {
        self.set_open(scene, entity, open);
        self.made_from.1 = None;
    }

    pub(super) fn row_of(&self, entity: Entity) -> Option<usize> {
        self.rows.iter().position(|row| row.entity == entity)
    }

    pub(super) fn is_selected(&self, entity: Entity) -> bool {
        self.is_selected[entity.index() as usize]
    }

    /// The selection after a click on a row. Ctrl adds or takes away one, and Shift reaches from the last plain click.
    pub(super) fn click(&mut self, scene: &Scene, row: usize, ctrl: bool, shift: bool) -> Vec<String> {
        let entity = self.rows[row].entity;
        let anchor = self
            .anchor
            .as_deref()
            .and_then(|name| scene.find(name))
            .filter(|&anchor| self.is_selected(anchor));
        let from =
            anchor.or(self.selected.last().copied()).and_then(|anchor| self.row_of(anchor)).filter(|_| shift);
        let mut selected = if ctrl { self.selected.clone() } else { Vec::new() };
        match from {
            Some(from) => {
                let range = self.rows[from.min(row)..=from.max(row)].iter().map(|row| row.entity);
                let mut range: Vec<Entity> =
                    range.filter(|&entity| !(ctrl && self.is_selected(entity))).collect();
                if from > row {
                    range.reverse();
                }
                selected.extend(range);
            }
            None if ctrl && self.is_selected(entity) => selected.retain(|&other| other != entity),
            None => selected.push(entity),
        }
        self.anchor = Some(scene.name(self.rows[from.unwrap_or(row)].entity).to_owned());
        selected.into_iter().map(|entity| scene.name(entity).to_owned()).collect()
    }
}

fn starts_open(scene: &Scene, entity: Entity) -> bool {
    scene.copy_of(entity).is_none_or(|(root, _)| root != entity)
}
