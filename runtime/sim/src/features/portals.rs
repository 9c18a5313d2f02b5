//! Coming into a level at a chosen place, and having that level ready beforehand.

use wirework_ecs::{Entity, Quat, Text, Vec3, component};
use wirework_graph::{Refusal, nodes, suggest};

use super::checkpoints::Checkpoint;
use super::levels::LevelName;
use super::shapes::Shape;
use crate::engine::Engine;
use crate::stage::Stage;

/// The metres between players who arrive together.
const ELBOW_ROOM: f32 = 1.0;

component! {
    /// Has another level's land, models and textures made in the background while this one is played, so that going there takes no pause.
    pub struct Preload {
        /// Which.
        level: Text = Text::default() => asset(LevelName::KIND),
    }
}

impl Stage {
    /// Refuses a name that no entity of a level has.
    pub(super) fn check_arrival(&self, level: &Text, name: &Text) -> Result<(), Refusal> {
        let names = || self.game.levels[level].parts.iter().filter_map(|it| it.keys.last());
        match name.is_empty() || names().any(|it| it == name) {
            true => Ok(()),
            false => Err(Refusal(format!(
                "the level `{level}` has no entity `{name}`; {}",
                suggest(name, names())
            ))),
        }
    }

    fn arrival(&mut self) -> Option<Entity> {
        self.named(&self.play.arrival.clone()).filter(|_| !self.play.arrival.is_empty())
    }

    /// How fast each player is going along the level.
    pub(super) fn paces(&self) -> Vec<f32> {
        let pace =
            |entity| Some(self.bodies.physics.body(self.bodies.id(entity)?)?.velocity().with_y(0.0).length());
        self.players().into_iter().map(|it| pace(it).unwrap_or(0.0)).collect()
    }

    /// Stands a new level's players at the foot of the entity that they come in at, going its way at some speeds.
    pub(super) fn bring_players_in(&mut self, paces: &[f32]) -> Result<(), Refusal> {
        let Some(arrival) = self.arrival() else { return Ok(()) };
        let (place, shape) = (self.placement(arrival)?, self.world.get::<Shape>(arrival));
        let foot = place.position - Vec3::Y * shape.map_or(0.0, |it| it.reach(place.scale).y);
        let ahead = (place.rotation * Vec3::NEG_Z).with_y(0.0).normalize_or(Vec3::NEG_Z);
        let (rotation, players) = (Quat::from_rotation_y(libm::atan2f(-ahead.x, -ahead.z)), self.players());
        for (nth, &player) in players.iter().enumerate() {
            let aside = (nth as f32 - (players.len() - 1) as f32 / 2.0) * ELBOW_ROOM;
            let height = self.placement(player)?.position.y - self.frame_of(player)?.feet.y;
            let position = foot + rotation * Vec3::new(aside, height, 0.0);
            self.put(player, Some(position), Some(rotation))?;
            self.world.insert(player, Checkpoint { position, rotation });
            self.settle();
            if let Some((id, &pace)) = self.bodies.id(player).zip(paces.get(nth)) {
                // A player that is not dynamic has no speed to keep.
                _ = self.bodies.physics.set_velocity(id, ahead * pace);
            }
        }
        Ok(())
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Preload>();
    let library = &mut engine.nodes;
    nodes! { library, "Game", call;
        /// The entity that the players came into this level at, or none. Use it to place those that a graph spawns.
        #[also = "portal entrance spawn_point player_start"]
        Pure arrival() -> Entity { call.host.arrival().unwrap_or_default() }
    }
}
