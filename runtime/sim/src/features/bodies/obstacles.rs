//! The bodies that walkers find their way over and round, and the meshes that have been measured from them.
//!
//! A static body counts where it is. One that can move counts where it was last found at rest, and that is state: if it counted only
//! while it was still, a crate would vanish from the mesh as soon as a walker bumped it.

use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Vec3};
use wirework_navigation::{Level, Map, Mesh, Solid, Walker};
use wirework_physics::{self as physics, BodyView, Filter, Motion, Pose, WORLD_LIMIT};

use super::{Bodies, entity_of};

/// Each body that can move is looked at once in so many ticks.
const SURVEY_TICKS: u64 = 8;
/// A dynamic body of fewer kilograms is kicked aside.
const HEAVY: f32 = 30.0;
/// In m/s: nothing of a body that is at rest is faster.
const AT_REST: f32 = 0.15;
/// How many metres a body can be from where it counts: at rest, and on the move.
const LEEWAY: [f32; 2] = [0.1, 0.5];
/// How many sizes of walker have their meshes kept.
const MOST_MESHES: usize = 32;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Obstacles {
    /// In order of entity, each with its box.
    resting: Vec<(Entity, Pose, [Vec3; 2])>,
    is_surveyed: bool,
    /// Each with the layers that its walkers collide with.
    #[serde(skip)]
    meshes: Vec<(u32, Mesh)>,
}

impl Obstacles {
    fn forget(&mut self, corners: [Vec3; 2]) {
        self.meshes.iter_mut().for_each(|(_, mesh)| mesh.forget(corners.map(Vec3::xz)));
    }
}

/// The level as the walkers of some layers meet it.
struct Ground<'a> {
    bodies: &'a Bodies,
    layers: u32,
}

impl Level for Ground<'_> {
    fn solids(&self, [low, high]: [Vec2; 2], visit: &mut dyn FnMut(Solid<'_>)) {
        let (bodies, region) =
            (self.bodies, [low.extend(-WORLD_LIMIT).xzy(), high.extend(WORLD_LIMIT).xzy()]);
        let mut found: Vec<(Entity, Pose)> = Vec::new();
        bodies.physics.bodies_near(region, Filter::SOLID, &mut |body| {
            found.extend(
                (body.motion() == Motion::Static).then(|| (entity_of(body.user()), body.shape_pose())),
            );
        });
        let is_near = |[min, max]: &[Vec3; 2]| min.cmple(region[1]).all() && max.cmpge(region[0]).all();
        found.extend(bodies.obstacles.resting.iter().filter(|it| is_near(&it.2)).map(|it| (it.0, it.1)));
        crate::features::sort_by_key(&mut found, |it| it.0.index().into());
        for (entity, pose) in found {
            if let Some(body) = bodies.obstacle(entity).filter(|it| self.layers >> it.layer() & 1 == 1) {
                body.shape().planes_within(pose, region, |planes, bounds, is_sheet| {
                    visit(Solid { planes, bounds, is_sheet });
                });
            }
        }
    }
}

impl Bodies {
    fn obstacle(&self, entity: Entity) -> Option<BodyView<'_>> {
        let body = self.physics.body(self.id(entity).filter(|_| self.blocks_paths(entity))?)?;
        (!body.is_trigger() && (body.motion() != Motion::Dynamic || body.mass() >= HEAVY)).then_some(body)
    }

    /// Comes before an entity's body is changed or removed.
    pub(super) fn lift_obstacle(&mut self, entity: Entity) {
        if let Ok(place) = self.obstacles.resting.binary_search_by_key(&entity, |it| it.0) {
            let (.., corners) = self.obstacles.resting.remove(place);
            self.obstacles.forget(corners);
        } else if !self.obstacles.meshes.is_empty()
            && let Some(body) = self.obstacle(entity).filter(|it| it.motion() == Motion::Static)
        {
            self.obstacles.forget(body.shape().corners_at(body.shape_pose()));
        }
    }

    /// Comes after it has been made or changed.
    pub(super) fn set_down_obstacle(&mut self, entity: Entity) {
        if self.obstacles.is_surveyed || !self.obstacles.meshes.is_empty() {
            self.lift_obstacle(entity);
        }
        if self.obstacles.is_surveyed {
            self.look_at(entity);
        }
    }

    fn look_at(&mut self, entity: Entity) {
        let Some(body) = self.obstacle(entity).filter(|it| it.motion() != Motion::Static) else { return };
        let (pose, place) =
            (body.shape_pose(), self.obstacles.resting.binary_search_by_key(&entity, |it| it.0));
        if place.is_ok_and(|place| self.obstacles.resting[place].1 == pose) {
            return;
        }
        let reach = farthest(body.shape());
        let is_at_rest = body.velocity().length() + body.angular_velocity().length() * reach < AT_REST;
        let is_off = |was: Pose| {
            let turn = 2.0 * (was.rotation.conjugate() * pose.rotation).xyz().length();
            was.position.distance(pose.position) + turn * reach > LEEWAY[usize::from(!is_at_rest)]
        };
        if place.map_or(is_at_rest, |place| is_off(self.obstacles.resting[place].1)) {
            let corners = body.shape().corners_at(pose);
            self.lift_obstacle(entity);
            if is_at_rest {
                self.obstacles.resting.insert(place.unwrap_or_else(|free| free), (entity, pose, corners));
                self.obstacles.forget(corners);
            }
        }
    }

    /// Looks at a share of the bodies that can move, or the first time at all. Returns whether it was the first.
    pub(crate) fn survey(&mut self, tick: u64) -> bool {
        let is_first = !std::mem::replace(&mut self.obstacles.is_surveyed, true);
        let (first, step) = if is_first { (0, 1) } else { (tick % SURVEY_TICKS, SURVEY_TICKS) };
        for index in (first as usize..self.slots()).step_by(step as usize) {
            self.movable_at(index).into_iter().for_each(|entity| self.look_at(entity));
        }
        is_first
    }

    /// Asks the mesh of some walkers. It changes nothing of the state.
    pub(crate) fn ask_map<T>(
        &mut self,
        (walker, layers): (Walker, u32),
        ask: impl FnOnce(&mut Map<'_>) -> T,
    ) -> T {
        let mut meshes = std::mem::take(&mut self.obstacles.meshes);
        let mesh = mesh_among(&mut meshes, walker, layers);
        let answer = ask(&mut mesh.of(&Ground { bodies: self, layers }));
        self.obstacles.meshes = meshes;
        answer
    }

    /// The same for one who may not change even a cache, and so measures what is missing each time.
    pub(crate) fn peek_at_map(&self, (walker, layers): (Walker, u32), ask: &mut dyn FnMut(&mut Map<'_>)) {
        let mut meshes = self.obstacles.meshes.clone();
        ask(&mut mesh_among(&mut meshes, walker, layers).of(&Ground { bodies: self, layers }));
    }
}

fn mesh_among(meshes: &mut Vec<(u32, Mesh)>, walker: Walker, layers: u32) -> &mut Mesh {
    let place = meshes.iter().position(|it| it.0 == layers && it.1.walker() == walker).unwrap_or_else(|| {
        meshes.truncate(MOST_MESHES - 1);
        meshes.insert(0, (layers, Mesh::new(walker)));
        0
    });
    &mut meshes[place].1
}

/// About how far a shape reaches from its origin.
fn farthest(shape: &physics::Shape) -> f32 {
    let [low, high] = shape.corners();
    low.abs().max(high.abs()).length()
}
