//! Carries a game that is being played over to an edited one.

use std::sync::Arc;

use wirework_ecs::{Entity, World};
use wirework_graph::Cancelled;

use crate::Error;
use crate::cue::CueKind;
use crate::game::Game;
use crate::simulation::Simulation;
use crate::stage::Stage;

impl Game {
    /// Whether any play of `earlier` can go on as a play of this game.
    pub(crate) fn check_succeeds(&self, earlier: &Game) -> Result<(), Error> {
        let (before, now) = (earlier.names.environment.registry(), self.names.environment.registry());
        for (_, was) in before.iter() {
            let shape = |info: &wirework_ecs::ComponentInfo| -> Vec<_> {
                info.fields.iter().map(|field| (field.name.clone(), field.ty.clone())).collect()
            };
            if now.find(&was.name).is_none_or(|id| shape(now.info(id)) != shape(was)) {
                return Err(Error(format!(
                    "the component `{}` has changed, so the game has to start again",
                    was.name
                )));
            }
        }
        if (self.about.players, self.about.seats) != (earlier.about.players, earlier.about.seats) {
            return Err(Error(
                "the number of players has changed, so the game has to start again".to_owned(),
            ));
        }
        if self.names.layers != earlier.names.layers {
            return Err(Error("the layers have changed, so the game has to start again".to_owned()));
        }
        if let Some(model) = earlier.names.models.first_changed(&self.names.models) {
            return Err(Error(format!("the model `{model}` has changed, so the game has to start again")));
        }
        match earlier.levels.keys().find(|level| !self.levels.contains_key(*level)) {
            Some(level) => Err(Error(format!("the level `{level}` is gone, so the game has to start again"))),
            None => Ok(()),
        }
    }
}

impl Simulation {
    /// Between ticks, goes on with a game that [succeeds](Game::check_succeeds) its own.
    pub(crate) fn adopt(&mut self, game: &Arc<Game>) {
        let old = &self.stage;
        let world = World::restore(game.names.environment.registry().clone(), &old.world.snapshot())
            .expect("its components are among the new game's");
        let (mut bodies, mut play) = (old.bodies.clone(), old.play.clone());
        bodies.restored(&world, &game.names).expect("they are a running game's");
        for seat in &mut play.seats {
            let before = |name| {
                old.game.actions().position(|other| other == name).map(|place| seat.input.action(place))
            };
            (seat.input.actions, seat.pressed) =
                (game.actions().map(|name| before(name).unwrap_or_default()).collect(), Vec::new());
        }

        let (machine, cancelled) = self.machine.migrate(&game.linked);
        let mut stage = Stage::new(game.clone(), world, bodies, play);
        (stage.batching, stage.cues) = (old.batching, std::mem::take(&mut self.stage.cues));
        stage.ordinal = self.stage.ordinal;
        stage.report_cancelled(cancelled, "the edit");
        (self.stage, self.machine) = (stage, machine);
    }
}

impl Stage {
    pub(crate) fn report_cancelled(&mut self, cancelled: Vec<Cancelled>, cause: &str) {
        for Cancelled { path, handler, count, begin_again } in cancelled {
            let runs = if count == 1 { "1 waiting run".to_owned() } else { format!("{count} waiting runs") };
            let again = if begin_again { ", and begun again" } else { "" };
            let words = format!("{runs} of `{handler}` in {path} cancelled by {cause}{again}");
            self.announce(Entity::NONE, CueKind::Notice(words.into()));
        }
    }
}
