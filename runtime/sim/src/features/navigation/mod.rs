//! Finding the way: the nodes that send characters somewhere and ask about places, and the system that walks them there.

mod drawing;
mod nodes;
mod places;
mod steering;
mod trip;

use wirework_ecs::Entity;
use wirework_graph::Machine;
use wirework_navigation::Walker;
use wirework_physics::Shape;

pub(crate) use self::steering::steer;
pub(crate) use self::trip::Trips;
use super::characters::Character;
use super::frame::Setting;
use crate::engine::Engine;
use crate::game::Game;
use crate::pack::Reach;
use crate::stage::Stage;

/// That of its nodes.
const CATEGORY: &str = "Finding the way";
/// How many metres from a walker its mesh may begin.
const ASTRAY: f32 = 3.0;

/// Whose mesh is meant: a size, and a bit for each layer that it collides with.
pub(crate) type Build = (Walker, u32);

pub(super) fn install(engine: &mut Engine) {
    nodes::install(&mut engine.nodes);
    places::install(&mut engine.nodes);
}

impl Character {
    /// Sizes are rounded up, so that walkers which are nearly alike share a mesh.
    fn walker(&self, radius: f32, height: f32) -> Walker {
        let rounded = |metres: f32, to: f32| (metres / to - 0.01).ceil().max(1.0) * to;
        Walker {
            radius: rounded(radius, 0.025),
            height: rounded(height, 0.05),
            step: self.step_height,
            slope: libm::cosf(self.steepest_slope.to_radians()),
            drop: self.highest_drop,
        }
    }
}

impl Setting<'_> {
    /// `None` for what is no character, or has no body just now.
    fn build(self, entity: Entity) -> Option<Build> {
        let (id, physics) = (self.bodies.id(entity)?, &self.bodies.physics);
        let (body, view) = (physics.body(id)?, physics.character(id)?);
        let Shape::Capsule { radius, .. } = *body.shape() else { return None };
        let character = self.world.get::<Character>(entity)?;
        Some((
            character.walker(radius, view.heights[usize::from(character.crouching)]),
            physics.layers_met_by(body.layer()),
        ))
    }

    /// That of a person, for a question about no character.
    fn usual_build(self) -> Build {
        (Character::default().walker(0.35, 1.85), self.bodies.physics.layers_met_by(0))
    }
}

impl Game {
    /// Whether any graph that it can come to has a node that finds the way. Other games pay nothing for those.
    fn finds_the_way(&self) -> bool {
        *self.finds_the_way.get_or_init(|| {
            let all = self.names.engine.nodes.catalog().declarations().iter();
            let own: Vec<&str> =
                all.filter(|it| it.category == CATEGORY).map(|it| it.name.as_str()).collect();
            let mut programs =
                Reach::from_anywhere(self).programs.into_iter().map(|it| &self.linked.programs()[it]);
            programs.any(|program| program.mentions().nodes.iter().any(|node| own.contains(&node.as_str())))
        })
    }
}

/// Notes what has come to rest or moved off. As a level opens, it also measures the ground round its characters, so that play does not stall for that.
pub(crate) fn survey(stage: &mut Stage, _: &mut Machine) {
    /// In metres round each; and how many places are measured round.
    const PREPARED: f32 = 40.0;
    const MOST: usize = 12;
    if !stage.game.finds_the_way() || !stage.bodies.survey(stage.play.tick) {
        return;
    }
    stage.indexes.refresh(&mut stage.world);
    let (players, mut done) = (stage.players(), Vec::new());
    for entity in stage.bodies.movers.keys().copied().filter(|it| !players.contains(it)).collect::<Vec<_>>() {
        let Some((build, frame)) = stage.setting().build(entity).zip(stage.frame(entity)) else { continue };
        let is_new = |&(other, at): &(Build, _)| other != build || frame.feet.distance(at) > PREPARED / 2.0;
        if done.len() < MOST && done.iter().all(is_new) {
            stage.bodies.ask_map(build, |map| map.prepare(frame.feet, PREPARED.min(150.0 * build.0.radius)));
            done.push((build, frame.feet));
        }
    }
}
