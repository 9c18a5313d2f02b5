//! Coming into a level at a chosen place, and having that level ready beforehand.

use wirework_ecs::{Entity, Quat, Text, Transform, Vec3, component};
use wirework_graph::{Refusal, nodes, suggest};

use super::camera::{Camera, CameraKind};
use super::checkpoints::Checkpoint;
use super::levels::LevelName;
use super::shapes::Shape;
use super::spawning::Blueprint;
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

impl Blueprint {
    /// Whether players can come in at a name in this level. It fails with a cause and a suggestion.
    pub(crate) fn check_arrival(&self, level: &str, name: &str) -> Result<(), (String, String)> {
        match name.is_empty() || self.names().any(|it| it == name) {
            true => Ok(()),
            false => {
                Err((format!("the level `{level}` has no entity `{name}`"), suggest(name, self.names())))
            }
        }
    }
}

impl Stage {
    /// Refuses a name that no entity of a level has.
    pub(super) fn check_arrival(&self, level: &Text, name: &Text) -> Result<(), Refusal> {
        let checked = self.game.levels[level].check_arrival(level, name);
        checked.map_err(|(cause, help)| Refusal(format!("{cause}; {help}")))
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
        let (rotation, players) = (heading_of(place.rotation), self.players());
        for (nth, &player) in players.iter().enumerate() {
            let aside = (nth as f32 - (players.len() - 1) as f32 / 2.0) * ELBOW_ROOM;
            let height = self.placement(player)?.position.y - self.frame_of(player)?.feet.y;
            let position = foot + rotation * Vec3::new(aside, height, 0.0);
            self.put(player, Some(position), Some(rotation))?;
            self.world.insert(player, Checkpoint { position, rotation });
            self.turn_cameras(player, rotation)?;
            self.settle();
            if let Some((id, &pace)) = self.bodies.id(player).zip(paces.get(nth)) {
                // A player that is not dynamic has no speed to keep.
                _ = self.bodies.physics.set_velocity(id, rotation * Vec3::NEG_Z * pace);
            }
        }
        Ok(())
    }

    /// Gives a heading to those of an entity's cameras that the player turns. Each keeps its pitch.
    fn turn_cameras(&mut self, of: Entity, heading: Quat) -> Result<(), Refusal> {
        let is_turned = |&(entity, it): &(Entity, &Camera)| {
            let is_own =
                it.follow == of || it.follow == Entity::NONE && self.world.parent(entity) == Some(of);
            is_own && matches!(it.kind, CameraKind::Orbit | CameraKind::Shoulder | CameraKind::FirstPerson)
        };
        for camera in Vec::from_iter(self.world.query::<(Entity, &Camera)>().filter(is_turned).map(|it| it.0))
        {
            // One that is its subject's child goes by its own rotation alone.
            let (own, _) = self.frames(camera)?;
            let rotation = heading * heading_of(own.rotation).conjugate() * own.rotation;
            self.set_transform(camera, Transform { rotation, ..own })?;
        }
        Ok(())
    }
}

/// A rotation's turn about the upright.
fn heading_of(rotation: Quat) -> Quat {
    let ahead = rotation * Vec3::NEG_Z;
    Quat::from_rotation_y(libm::atan2f(-ahead.x, -ahead.z))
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
