//! Has each entity with Senses look and listen, ten times a second, and tells its graphs.

use wirework_ecs::{Entity, Text, Value};
use wirework_graph::{EventId, Machine, Recipient};

use super::component::Mind;
use super::sight::{Quarry, Watcher};
use super::{Din, NoiseKind, Senses};
use crate::features::names::{GroupName, Groups};
use crate::features::sort_by_key;
use crate::simulation::DT;
use crate::stage::Stage;

/// Each looks once in so many ticks, and they take turns.
const TICKS: u64 = 6;
/// In m/s: the least speeds of walking and of running.
const GAITS: [f32; 2] = [0.5, 4.0];
/// The seconds between two footsteps that are heard.
const FOOTFALL: f32 = 0.5;

pub(crate) fn watch(stage: &mut Stage, machine: &mut Machine) {
    let (turn, dt) = (machine.now() % TICKS, TICKS as f32 * DT * machine.pace());
    let is_due = |entity: Entity| dt > 0.0 && u64::from(entity.index()) % TICKS == turn;
    let mut due: Vec<(Entity, Senses)> = stage
        .world
        .query::<(Entity, &Senses)>()
        .filter(|it| is_due(it.0))
        .map(|it| (it.0, it.1.clone()))
        .collect();
    let (world, minds) = (&stage.world, &mut stage.play.minds.0);
    minds.retain(|it| !is_due(it.watcher) || world.get::<Senses>(it.watcher).is_some());
    sort_by_key(&mut due, |it| it.0.index().into());
    if !due.is_empty() {
        stage.settle();
    }
    let mut sought: Vec<(&Text, Vec<Quarry>)> = Vec::new();
    for (entity, senses) in &due {
        let place = sought.iter().position(|it| *it.0 == senses.looks_for).unwrap_or_else(|| {
            let all = match senses.looks_for.is_empty() {
                true => stage.players(),
                false => stage.members(&GroupName(senses.looks_for.clone())).iter().collect(),
            };
            sought.push((&senses.looks_for, all.into_iter().filter_map(|it| stage.quarry(it)).collect()));
            sought.len() - 1
        });
        let (mut mind, watcher) = (stage.play.minds.of(*entity), stage.watcher(*entity, senses));
        let seen = watcher.as_ref().and_then(|it| stage.look(it, &mind, &mut sought[place].1));
        stage.take_in(&mut mind, senses, seen, dt, machine);
        if let Some(watcher) = watcher.filter(|_| !mind.sees && mind.lulls[0] == 0.0) {
            stage.listen_for_steps(&watcher, &mut mind, &sought[place].1, machine);
        }
        stage.play.minds.set(mind);
    }
}

impl Stage {
    pub(super) fn looks_for(&self, senses: &Senses, entity: Entity) -> bool {
        match senses.looks_for.is_empty() {
            true => self.players().contains(&entity),
            false => self
                .world
                .get::<Groups>(entity)
                .is_some_and(|it| it.has(&GroupName(senses.looks_for.clone()))),
        }
    }

    /// Whom it has in sight, if that is still in view, or else the nearest that is; with what `glimpse` says of it.
    fn look(&self, watcher: &Watcher<'_>, mind: &Mind, all: &mut [Quarry]) -> Option<(Quarry, f32)> {
        let held = all.iter_mut().find(|it| mind.sees && it.entity == mind.who);
        let mut best = held.and_then(|it| Some((*it, self.glimpse(watcher, it, true)?)));
        let mut nearest = if best.is_some() { -1.0 } else { f32::MAX };
        for quarry in all.iter_mut().filter(|it| it.entity != watcher.entity) {
            let distance = quarry.frame.feet.distance_squared(watcher.eyes);
            if let Some(share) = (distance < nearest).then(|| self.glimpse(watcher, quarry, false)).flatten()
            {
                (best, nearest) = (Some((*quarry, share)), distance);
            }
        }
        best
    }

    fn take_in(
        &self,
        mind: &mut Mind,
        senses: &Senses,
        seen: Option<(Quarry, f32)>,
        dt: f32,
        machine: &mut Machine,
    ) {
        /// The seconds in which a glimpse that came to nothing is forgotten.
        const DOUBT: f32 = 2.0;
        let (events, watcher) = (&self.game.wires.senses, mind.watcher);
        let mut tell = |event: EventId, who: Entity| {
            machine.post(event, Recipient::Entity(watcher), vec![Value::Entity(watcher), Value::Entity(who)]);
        };
        (mind.age, mind.lulls) = (mind.age.map(|it| it + dt), mind.lulls.map(|it| (it - dt).max(0.0)));
        if mind.sees && seen.is_none_or(|it| it.0.entity != mind.who) {
            mind.sees = false;
            tell(events.lost_sight, mind.who);
        }
        mind.awareness = match seen {
            Some((_, 0.0)) => 1.0,
            Some((_, share)) => {
                (mind.awareness + dt / (senses.notice_seconds * share.max(0.25)).max(1e-3)).min(1.0)
            }
            None => (mind.awareness - dt / mind.age.map_or(DOUBT, |_| senses.memory.max(DOUBT))).max(0.0),
        };
        if let Some((quarry, _)) = seen.filter(|_| mind.awareness == 1.0) {
            (mind.who, mind.at, mind.age) = (quarry.entity, quarry.frame.feet, Some(0.0));
            if !std::mem::replace(&mut mind.sees, true) {
                tell(events.saw, quarry.entity);
            }
        } else if mind.age.take_if(|it| *it > senses.memory).is_some() {
            tell(events.forgot, std::mem::take(&mut mind.who));
        }
    }

    fn listen_for_steps(
        &self,
        watcher: &Watcher<'_>,
        mind: &mut Mind,
        all: &[Quarry],
        machine: &mut Machine,
    ) {
        let Senses { hears_running, hears_walking, .. } = *watcher.senses;
        for it in all.iter().filter(|it| it.speed > GAITS[0] && !it.is_crouched) {
            let range = if it.speed > GAITS[1] { hears_running.max(hears_walking) } else { hears_walking };
            let din = Din {
                from: it.frame.middle(),
                range,
                kind: NoiseKind::Footsteps,
                by: it.entity,
                about: it.frame.feet,
            };
            if self.listen(watcher, mind, din, machine) {
                return mind.lulls[0] = FOOTFALL;
            }
        }
    }
}
