//! Keeping up with a world from outside it.

use crate::stamp::BLOCK_ROWS;
use crate::{Entity, Stamp, World};

/// Finds the entities that have come or gone, or gained or lost a component, for whatever keeps a copy of a world that it
/// may not write to. Its cost follows the changes, and not the size of the world.
#[derive(Default)]
pub struct Follower {
    world: Option<u64>,
    seen: Stamp,
    /// The entities of each archetype, as they were.
    rows: Vec<Vec<Entity>>,
}

impl Follower {
    /// Adds at least each such entity since the last call to `out`, perhaps more than once; and gives the moment of that
    /// call, for [`World::changed`] and [`World::moved`]. Given another world, a clone or a restored one, it adds all that
    /// were and all that are.
    pub fn catch_up(&mut self, world: &World, out: &mut Vec<Entity>) -> Stamp {
        if self.world.replace(world.clock.number()) != Some(world.clock.number()) {
            out.extend(self.rows.drain(..).flatten());
            self.seen = Stamp::default();
        }
        let since = std::mem::replace(&mut self.seen, world.stamp());
        self.rows.resize_with(world.archetypes.list.len(), Vec::new);
        for (archetype, kept) in world.archetypes.list.iter().zip(&mut self.rows) {
            let (now, arrivals) = (archetype.entities(), archetype.arrivals());
            let shared = now.len().min(kept.len());
            out.extend(kept.drain(shared..));
            let blocks = if arrivals.any_after(since) { shared.div_ceil(BLOCK_ROWS) } else { 0 };
            for block in (0..blocks).filter(|&block| arrivals.block_after(block, since)) {
                for row in block * BLOCK_ROWS..shared.min((block + 1) * BLOCK_ROWS) {
                    if kept[row] != now[row] {
                        out.extend([std::mem::replace(&mut kept[row], now[row]), now[row]]);
                    }
                }
            }
            out.extend(&now[shared..]);
            kept.extend(&now[shared..]);
        }
        since
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Registry, Transform};

    #[test]
    fn it_hears_of_what_came_went_or_changed_its_components_and_of_little_else() {
        let (mut world, mut follower) = (World::new(Registry::new().into()), Follower::default());
        let all: Vec<Entity> = (0..1000).map(|_| world.spawn((Transform::IDENTITY,))).collect();
        let mut news = |world: &World| {
            let mut out = Vec::new();
            follower.catch_up(world, &mut out);
            out
        };
        assert_eq!(news(&world), all);
        world.get_mut::<Transform>(all[5]).unwrap().position.x = 1.0;
        assert_eq!(news(&world), []);

        world.despawn(all[7]);
        world.remove::<Transform>(all[300]);
        let heir = world.spawn((Transform::IDENTITY,));
        let heard = news(&world);
        assert!(
            [all[7], all[300], heir].iter().all(|it| heard.contains(it)) && heard.len() < 10,
            "{heard:?}"
        );
        assert!(news(&world.clone()).len() >= 2000);
    }
}
