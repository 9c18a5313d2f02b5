//! The nodes that ask where a character could go.

use wirework_ecs::{Entity, List, Vec3};
use wirework_graph::{Call, Library, Optional, Refusal, nodes};
use wirework_navigation::Member;

use super::nodes::Target;
use super::trip::is_within;
use super::{ASTRAY, Build};
use crate::features::frame::Frame;
use crate::features::names::GroupName;
use crate::features::{bodies, sort_by_key};
use crate::stage::Stage;

/// Places are looked for within at most this many metres.
const FARTHEST: f32 = 200.0;
/// What looking at one place, or one area of a mesh, counts as.
const COST: usize = 8;

impl Stage {
    /// Whose mesh is meant, and where it stands. What is no character has a person's.
    fn start(&mut self, from: Target) -> Result<(Build, Frame), Refusal> {
        bodies::sync(self);
        Ok(match from {
            Target::Point(feet) => {
                (self.setting().usual_build(), Frame { feet, height: 0.0, radius: 0.0, eyes: feet })
            }
            Target::Entity(it) => {
                (self.setting().build(it).unwrap_or_else(|| self.setting().usual_build()), self.frame_of(it)?)
            }
        })
    }

    /// About `across` rows of places that can be walked to within some metres, each with how far that is.
    fn places(&mut self, build: Build, from: Vec3, metres: f32, across: f32) -> Vec<(Vec3, f32)> {
        let metres = metres.clamp(0.0, FARTHEST);
        let spacing = (2.0 * metres / across).max(build.0.radius);
        self.bodies
            .ask_map(build, |map| Some(map.locate(from, ASTRAY)?).map(|it| map.places(it, metres, spacing)))
            .unwrap_or_default()
    }

    /// Where a character does best to run, if anywhere is further from a threat than it is.
    pub(super) fn refuge(&mut self, walker: Entity, threat: Vec3, distance: f32) -> Option<Vec3> {
        let (build, here) = (self.setting().build(walker)?, self.frame(walker)?.feet);
        let now = here.distance(threat);
        let worth = |&(place, metres): &(Vec3, f32)| {
            let gain = place.distance(threat).min(distance + 1.0) - now;
            // Running past the threat is the last resort.
            let risk = (place - here).normalize_or_zero().dot((threat - here).normalize_or_zero()).max(0.0);
            (gain > 1.0).then_some((place, gain * (1.0 - 0.9 * risk) - 0.1 * metres))
        };
        let places = self.places(build, here, 1.5 * distance, 24.0);
        places.iter().filter_map(worth).max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }
}

/// Whether there is a way, its length, and its corners.
fn path(call: &mut Call<'_, Stage>, from: Target, to: Target) -> Result<(bool, f32, Vec<Vec3>), Refusal> {
    let ((build, own), (_, goal)) = (call.host.start(from)?, call.host.start(to)?);
    let Some(route) = call.host.route(build, own.feet, goal.feet) else {
        return Ok((false, 0.0, Vec::new()));
    };
    call.spend(COST * route.work as usize)?;
    let corners: Vec<Vec3> = route.corners.iter().map(|it| it.point).collect();
    let (feet, length) =
        corners.iter().fold((own.feet, 0.0), |(before, length), &it| (it, length + before.distance(it)));
    let at_end =
        Member { feet, velocity: Default::default(), radius: build.0.radius, height: build.0.height };
    // The far side of a thin wall is near too.
    let slack = if route.is_whole { 2.0 * build.0.radius + 0.3 } else { 0.0 };
    let beside = if goal.radius > 0.0
        && !matches!(to, Target::Entity(it) if call.host.setting().build(it).is_some())
    {
        1.5 * goal.radius + 2.0 * build.0.radius
    } else {
        goal.radius
    };
    Ok((is_within(&at_end, goal.feet, slack + beside), length, corners))
}

fn find_cover(
    call: &mut Call<'_, Stage>,
    (walker, from): (Entity, Target),
    within: f32,
    group: Option<GroupName>,
) -> Result<(bool, Vec3), Refusal> {
    /// How many metres from the threat a place has to be.
    const TOO_NEAR: f32 = 2.5;
    let ((build, own), (_, threat)) = (call.host.start(Target::Entity(walker))?, call.host.start(from)?);
    let seer = if let Target::Entity(it) = from { it } else { Entity::NONE };
    let mut places = Vec::new();
    match group {
        None => places = call.host.places(build, own.feet, within, 30.0),
        Some(group) => {
            for spot in call.host.members(&group).iter() {
                let (found, length, corners) = path(call, Target::Entity(walker), Target::Entity(spot))?;
                places.extend(corners.last().filter(|_| found && length <= within).map(|&it| (it, length)));
            }
        }
    }
    call.spend(COST * places.len())?;
    let now = own.feet.distance(threat.feet);
    // The bits of distances are in their order.
    sort_by_key(&mut places, |&(place, metres)| {
        (metres + (now - place.distance(threat.feet)).max(0.0)).to_bits().into()
    });
    let is_cover = |&place: &Vec3| {
        let aside = (place - threat.eyes).cross(Vec3::Y).normalize_or_zero() * build.0.radius;
        let [head, chest] = [0.9, 0.5].map(|share| place + Vec3::Y * (share * build.0.height));
        [head, chest + aside, chest - aside]
            .into_iter()
            .all(|it| !call.host.is_open_between([threat.eyes, it], [walker, seer]))
    };
    let found = places.iter().map(|it| it.0).filter(|it| it.distance(threat.feet) > TOO_NEAR).find(is_cover);
    Ok((found.is_some(), found.unwrap_or(own.feet)))
}

pub(super) fn install(library: &mut Library<Stage>) {
    macro_rules! between {
        ($($from:ty => $start:expr, $to:ty => $end:expr;)+) => {$(
            nodes! { library, "Finding the way", call;
                /// Whether a character could walk to a point or an entity. From a point, or from what is no character, it is a person that is meant.
                #[also = "is_reachable does_path_exist is_blocked"]
                #[example = "can_reach(self, vec3(4, 0, -6))"]
                Pure can_reach(from: $from, to: $to) -> bool { path(call, $start(from), $end(to))?.0 }
                /// The same as `found`, with the `length` of the way and its `corners`. With no way, they lead as near as can be.
                #[also = "find_path route calculate_path walking_distance"]
                #[example = "path_to(self, vec3(4, 0, -6)).length"]
                Pure path_to(from: $from, to: $to) => (found: bool, length: f32, corners: List<Vec3>) {
                    let (found, length, corners) = path(call, $start(from), $end(to))?;
                    (found, length, corners.into_iter().collect())
                }
            }
        )+};
    }
    between! {
        Entity => Target::Entity, Vec3 => Target::Point;
        Entity => Target::Entity, Entity => Target::Entity;
        Vec3 => Target::Point, Vec3 => Target::Point;
    }
    macro_rules! hiding_from {
        ($($ty:ty => $target:expr;)+) => {$(
            nodes! { library, "Finding the way", call;
                /// The nearest place, `within` some metres' walk, where a character could not be seen from an entity or a point. With a
                /// `group`, only where its members stand will do.
                #[also = "hide_from shelter hiding_place eqs"]
                #[example = "let cover = find_cover(self, find_player())\nwalk_to(self, cover.point)"]
                Step find_cover(character: Entity, from: $ty; within: f32 = 12.0, group: Optional<GroupName>) => (found: bool, point: Vec3) {
                    find_cover(call, (character, $target(from)), within, group.0.filter(|it| !it.0.is_empty()))?
                }
            }
        )+};
    }
    hiding_from! {
        Entity => Target::Entity;
        Vec3 => Target::Point;
    }
    nodes! { library, "Finding the way", call;
        /// A random place that a character could walk to `within` some metres: of where it is, or of a point that it is `around`.
        #[also = "random_point get_random_reachable_point_in_radius wander roam"]
        #[example = "let place = random_place(self, within: 8)\nwalk_to(self, place)"]
        Step random_place(character: Entity; within: f32 = 10.0, around: Optional<Vec3>) -> Vec3 {
            let (build, own) = call.host.start(Target::Entity(character))?;
            let from = around.0.unwrap_or(own.feet);
            let places = call.host.places(build, from, within, 24.0);
            call.spend(places.len())?;
            call.random().checked_rem(places.len() as u64).map_or(from, |it| places[it as usize].0)
        }
    }
}
