//! Entities by where they are, seen from above. It is brought up to date only when it is asked something.

use std::collections::BTreeMap;

use wirework_ecs::{Entity, Stamp, Vec3, World};

/// The side of a cell, in metres: about the reach of most questions.
pub(super) const CELL: f32 = 4.0;

/// A cell's X and Z, and an entity's index.
type Key = (i32, i32, u32);

#[derive(Clone, Default)]
pub(crate) struct Grid {
    /// An entity that is gone stays until another takes its index.
    places: BTreeMap<Key, (Entity, Vec3)>,
    /// By entity index: its key and its position.
    known: Vec<Option<(Key, (Entity, Vec3))>>,
    seen: Stamp,
    moved: Vec<Entity>,
}

fn cell(point: Vec3) -> (i32, i32) {
    ((point.x / CELL).floor() as i32, (point.z / CELL).floor() as i32)
}

impl Grid {
    pub(super) fn refresh(&mut self, world: &World) {
        world.moved(std::mem::replace(&mut self.seen, world.stamp()), &mut self.moved);
        for &entity in &self.moved {
            let Some(position) = world.world_transform(entity).map(|it| it.position) else { continue };
            let ((x, z), index) = (cell(position), entity.index() as usize);
            let (key, place) = ((x, z, entity.index()), (entity, position));
            self.known.resize(self.known.len().max(index + 1), None);
            match self.known[index].replace((key, place)) {
                Some((_, was)) if was == place => continue,
                Some((was, _)) if was != key => _ = self.places.remove(&was),
                _ => {}
            }
            self.places.insert(key, place);
        }
    }

    /// Calls `visit` with at least every living entity within `range` of a point, and says with how many.
    pub(super) fn around(
        &self,
        world: &World,
        point: Vec3,
        range: f32,
        mut visit: impl FnMut(Entity, Vec3),
    ) -> usize {
        let ((left, back), (right, front)) = (cell(point - range), cell(point + range));
        let (mut column, mut count) = (Some(left), 0);
        while let Some(x) = column.filter(|&x| x <= right) {
            column = None;
            for (&(at, z, _), &(entity, position)) in self.places.range((x, back, 0)..) {
                if at != x || z > front {
                    // This skips the columns that are empty.
                    column = if at == x { x.checked_add(1) } else { Some(at) };
                    break;
                } else if world.contains(entity) {
                    count += 1;
                    visit(entity, position);
                }
            }
        }
        count
    }
}
