//! The ground that can be walked on, and the cones, rings and routes of what is selected.

use wirework_ecs::{Entity, Text, Type, Value};
use wirework_project::Scene;
use wirework_sim::{DebugLine, Senses, Tableau};

use super::sight::Sight;

/// How many of the selected entities are drawn for.
const MOST: usize = 50;
/// The parameter by which a graph names the group that it patrols.
const ROUTE: &str = "route";

#[derive(Default)]
pub(super) struct Diagrams {
    /// With the file and the revision that it is of, and the count of changes that it has caught up with.
    tableau: Option<(Tableau, (String, u64), u64)>,
}

impl Diagrams {
    pub(super) fn lines(&mut self, sight: Sight<'_>, shows_ground: bool) -> Vec<DebugLine> {
        let (Sight { scene, survey, lens, .. }, mut lines) = (sight, Vec::new());
        let is_drawn =
            |&it: &Entity| scene.world().get::<Senses>(it).is_some() || route_of(scene, it).is_some();
        let chosen: Vec<Entity> = survey.family.iter().copied().filter(is_drawn).take(MOST).collect();
        if chosen.is_empty() && !shows_ground {
            return lines;
        }
        let key = (scene.file().to_owned(), scene.revision());
        self.tableau.take_if(|it| it.1 != key);
        let (tableau, _, changes) = self
            .tableau
            .get_or_insert_with(|| (Tableau::of(scene.world(), &scene.draft().names), key, survey.changes));
        if std::mem::replace(changes, survey.changes) != survey.changes || !chosen.is_empty() {
            tableau.catch_up(scene.world());
        }
        if shows_ground {
            tableau.trace_mesh(
                lens.camera.position + lens.forward() * sight.distance,
                &survey.selected,
                &mut lines,
            );
        }
        for entity in chosen {
            tableau.trace_senses(entity, &mut lines);
            route_of(scene, entity)
                .into_iter()
                .for_each(|group| tableau.trace_round(entity, group, &mut lines));
        }
        lines
    }
}

fn route_of(scene: &Scene, entity: Entity) -> Option<&Text> {
    scene.part(entity).graphs.iter().find_map(|graph| {
        let mut parameters = scene.draft().graphs[graph.program].parameters.iter();
        let route = parameters.find(|it| it.name == ROUTE && matches!(it.ty, Type::Asset(_)))?;
        match graph.given.iter().find(|it| it.0 == route.index)? {
            (_, Value::Text(group)) => Some(group),
            _ => None,
        }
    })
}
