//! The clips that a model plays by itself, mixed by how it moves.
//!
//! All its walks and runs share one phase, so their strides are in step. With weights `w` and stride lengths `L`, a planted
//! foot goes back at `rate · Σ w L`, and the rate is chosen to make that the speed. An even blend of a forward clip and a
//! sideways one has a stride that neither's length predicts, so a diagonal is the nearer clip with its legs turned.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Vec2, Vec3};

use super::Animator;
use super::playing::Teller;
use crate::features::easing::share_closed;
use crate::features::models::{Clip, Purpose, Rig};

/// In m/s, for clips whose feet cannot be measured.
const USUAL_SPEEDS: [f32; 2] = [1.5, 5.0];
/// A walk is whole from this share of its own speed. It gives way from the first share of that, to a run at the second of its.
const WHOLE_WALK: f32 = 0.4;
const WALK_TO_RUN: [f32; 2] = [1.35, 0.6];
/// A clip is played at most this many times as fast as it was made.
const FASTEST: f32 = 2.5;
/// Between these many degrees from straight ahead or back, a sideways clip takes over; and with none, the backward one does.
const TO_THE_SIDE: [f32; 2] = [55.0, 80.0];
const TO_THE_BACK: [f32; 2] = [100.0, 125.0];
/// The phase goes round after so many cycles, which is a whole number of any clip.
const ROUND: f32 = 60.0;
/// A clip with less weight is left out.
const SLIGHT: f32 = 0.004;

/// How a model's entity is moving.
pub(super) struct Going {
    /// To its right, and forward, in m/s.
    pub velocity: Vec2,
    /// The metres in one of the model's units.
    pub size: f32,
    /// How fast it is going up, if it is off the ground.
    pub rise: Option<f32>,
    pub is_crouched: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Gait {
    /// As in [`Going`], but following it smoothly.
    velocity: Vec2,
    size: f32,
    /// In cycles.
    phase: f32,
    /// The seconds into its idle and its crouch, and since it left the ground.
    clocks: Vec3,
    /// How much it is crouching, in the air, and falling.
    shares: Vec3,
}

/// A clip, how far into it, and its weight.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    /// With none, it is the rest pose.
    pub clip: Option<&'a Clip>,
    pub time: f32,
    pub weight: f32,
}

/// A walk or a run.
#[derive(Clone, Copy)]
struct Pace<'a> {
    clip: &'a Clip,
    is_reversed: bool,
    /// In m/s, and the seconds of a cycle.
    speed: f32,
    cycle: f32,
}

/// The clips that an animator has on a rig.
#[derive(Clone, Copy)]
struct Repertoire<'a> {
    rig: &'a Rig,
    animator: &'a Animator,
    size: f32,
}

impl<'a> Repertoire<'a> {
    fn clip(self, chosen: &str, purpose: Purpose, way: usize) -> Option<&'a Clip> {
        let is_used = self.animator.automatic || matches!(purpose, Purpose::Idle) && !chosen.is_empty();
        self.rig.clips.chosen(chosen, purpose, way).filter(|_| is_used)
    }

    fn idles(self) -> [Option<&'a Clip>; 2] {
        [
            self.clip(&self.animator.idle, Purpose::Idle, 0),
            self.clip(&self.animator.crouch, Purpose::Crouch, 0),
        ]
    }

    /// `given` is the speed that the animator says, or 0.
    fn pace(self, clip: Option<&'a Clip>, given: f32, usual: f32) -> Option<Pace<'a>> {
        let clip = clip.filter(|it| it.duration > 0.0)?;
        let stride = clip.stride(self.rig);
        let speed =
            [given, stride.velocity.length() * self.size].into_iter().find(|&it| it > 0.0).unwrap_or(usual);
        Some(Pace { clip, is_reversed: false, speed, cycle: clip.duration / stride.cycles })
    }

    /// The walk and the run for a way: forward, back, left or right. Each stands in for the other, and in reverse, those
    /// for forward do for back.
    fn paces(self, way: usize) -> Option<[Pace<'a>; 2]> {
        let Animator { walk, walk_back, walk_left, walk_right, run, run_back, run_left, run_right, .. } =
            self.animator;
        let walk = self.clip([walk, walk_back, walk_left, walk_right][way], Purpose::Walk, way);
        let run = self.clip([run, run_back, run_left, run_right][way], Purpose::Run, way);
        let walk = self.pace(walk, self.animator.walk_speed, USUAL_SPEEDS[0]);
        let run = self.pace(run, self.animator.run_speed, USUAL_SPEEDS[1]);
        let reversed = || Some(self.paces(0)?.map(|it| Pace { is_reversed: true, ..it }));
        walk.or(run).zip(run.or(walk)).map(Into::into).or_else(|| (way == 1).then(reversed).flatten())
    }
}

/// The two ways that make up going some degrees to the right of straight ahead. Each has its share, and how many degrees
/// its legs have to turn to the right.
fn ways(heading: f32, has_way: impl Fn(usize) -> bool) -> [(usize, f32, f32); 2] {
    let (off, sign, side) = (heading.abs(), heading.signum(), 2 + usize::from(heading > 0.0));
    let past = |[from, to]: [f32; 2], angle: f32| ((angle - from) / (to - from)).clamp(0.0, 1.0);
    let (sideways, backwards) = (past(TO_THE_SIDE, off.min(180.0 - off)), past(TO_THE_BACK, off));
    let ([ahead, back], aside) = ([heading, heading - 180.0 * sign], heading - 90.0 * sign);
    match sideways > 0.0 && has_way(side) {
        true if off <= 90.0 => [(0, 1.0 - sideways, ahead), (side, sideways, aside)],
        true => [(1, 1.0 - sideways, back), (side, sideways, aside)],
        false => [(0, 1.0 - backwards, ahead), (1, backwards, back)],
    }
}

impl Pace<'_> {
    fn length(&self) -> f32 {
        self.speed * self.cycle
    }

    /// It is not wrapped, so that marks can be counted between two.
    fn time(&self, rig: &Rig, phase: f32) -> f32 {
        (if self.is_reversed { -phase } else { phase } + self.clip.stride(rig).phase) * self.cycle
    }
}

#[derive(Default)]
struct Strides<'a> {
    /// Each with its weight. They add up to how much it is going at all.
    paces: [Option<(Pace<'a>, f32)>; 6],
    /// The cycles that pass in a second.
    rate: f32,
    /// How far its legs are turned to the right, in degrees.
    twist: f32,
}

impl Gait {
    pub(super) fn lerp(self, next: Gait, share: f32) -> Gait {
        Gait {
            velocity: self.velocity.lerp(next.velocity, share),
            size: next.size,
            phase: self.phase + (next.phase - self.phase) * share,
            clocks: self.clocks.lerp(next.clocks, share),
            shares: self.shares.lerp(next.shares, share),
        }
    }

    fn strides<'a>(&self, own: Repertoire<'a>) -> Strides<'a> {
        let (speed, mut strides) = (self.velocity.length(), Strides::default());
        if speed == 0.0 {
            return strides;
        }
        let heading = libm::atan2f(self.velocity.x, self.velocity.y).to_degrees();
        let creep =
            (self.shares.x > 0.0).then(|| own.clip(&own.animator.crouch_walk, Purpose::CrouchWalk, 0));
        let creep = own.pace(creep.flatten(), 0.0, USUAL_SPEEDS[0]);
        let low = creep.map_or(0.0, |_| self.shares.x);
        let mut add = |slot: usize, pace: Pace<'a>, share: f32, slowest: Pace<'_>, twist: f32| {
            let weight = share * (speed / (WHOLE_WALK * slowest.speed)).min(1.0);
            (strides.paces[slot], strides.twist) = (Some((pace, weight)), strides.twist + weight * twist);
        };
        for (slot, (way, share, twist)) in
            ways(heading, |way| own.paces(way).is_some()).into_iter().enumerate()
        {
            let Some([walk, run]) = (share > 0.0).then(|| own.paces(way)).flatten() else { continue };
            let from = WALK_TO_RUN[0] * walk.speed;
            let running =
                ((speed - from) / ((WALK_TO_RUN[1] * run.speed).max(1.3 * from) - from)).clamp(0.0, 1.0);
            add(2 * slot, walk, share * (1.0 - low) * (1.0 - running), walk, twist);
            add(2 * slot + 1, run, share * (1.0 - low) * running, walk, twist);
        }
        if let Some(creep) = creep {
            for (way, share, twist) in ways(heading, |_| false) {
                add(4 + way, Pace { is_reversed: way == 1, ..creep }, share * low, creep, twist);
            }
        }
        let sum =
            |of: fn(&Pace<'_>) -> f32| strides.paces.iter().flatten().map(|it| it.1 * of(&it.0)).sum::<f32>();
        let made = sum(|it| 1.0 / it.cycle) / sum(|_| 1.0);
        let rate = if own.animator.matches_speed {
            (speed / sum(|it| it.length())).min(FASTEST * made)
        } else {
            made
        };
        Strides { rate: if made.is_finite() { rate } else { 0.0 }, ..strides }
    }

    /// Moves the later of a pair on, and says whether it has a clip to crouch by.
    pub(super) fn advance(
        pair: &mut [Gait; 2],
        (rig, animator): (&Rig, &Animator),
        going: &Going,
        teller: Option<&mut Teller<'_>>,
        dt: f32,
    ) -> bool {
        let ([before, now], own) = (pair, Repertoire { rig, animator, size: going.size });
        let (idles, closed, played) =
            (own.idles(), share_closed(animator.fade / 2.5, dt), dt * animator.speed);
        let has_air = own
            .clip(&animator.jump, Purpose::Jump, 0)
            .or(own.clip(&animator.fall, Purpose::Fall, 0))
            .is_some();
        let wanted = [
            going.is_crouched && idles[1].is_some(),
            going.rise.is_some() && has_air,
            going.rise.is_some_and(|it| it < -1.0),
        ];
        let falling = if going.rise.is_some() {
            wanted[2].into()
        } else {
            now.shares.z * f32::from(now.shares.y > 0.0)
        };
        let wanted = Vec3::new(wanted[0].into(), wanted[1].into(), falling);
        if dt > 0.0 {
            now.shares = now.shares.lerp(wanted, closed).move_towards(wanted, 1e-4);
            now.velocity = now.velocity.lerp(going.velocity, closed).move_towards(going.velocity, 1e-3);
        }
        (now.size, now.clocks) = (going.size, now.clocks + played);
        if going.rise.is_none() && now.shares.y < 0.05 {
            (before.clocks.z, now.clocks.z) = (0.0, 0.0);
        }
        let Strides { paces, rate, .. } = now.strides(own);
        now.phase += rate * played;
        if let Some(teller) = teller.filter(|_| now.shares.y < 0.5) {
            let strongest = paces.iter().flatten().max_by(|a, b| a.1.total_cmp(&b.1));
            let crouched = usize::from(now.shares.x > 0.5);
            match (
                strongest.filter(|_| paces.iter().flatten().map(|it| it.1).sum::<f32>() > 0.5),
                idles[crouched],
            ) {
                (Some((pace, _)), _) => {
                    teller.marks(pace.clip, [before.phase, now.phase].map(|it| pace.time(rig, it)), true)
                }
                (None, Some(idle)) => {
                    teller.marks(idle, [before.clocks[crouched], now.clocks[crouched]], true)
                }
                (None, None) => {}
            }
        }
        let gone = |time: f32, round: f32| if round > 0.0 { (time / round).floor() * round } else { time };
        let [idle, crouch] = idles.map(|it| it.map_or(0.0, |it| it.duration));
        let (phase, clocks) =
            (gone(now.phase, ROUND), Vec3::new(gone(now.clocks.x, idle), gone(now.clocks.y, crouch), 0.0));
        [before, now]
            .into_iter()
            .for_each(|it| (it.phase, it.clocks) = (it.phase - phase, it.clocks - clocks));
        idles[1].is_some()
    }

    /// What it plays. The weights add up to about 1. With that, how far its legs are turned to the right, in degrees.
    pub(super) fn layers<'a>(
        &self,
        rig: &'a Rig,
        animator: &'a Animator,
    ) -> (impl Iterator<Item = Layer<'a>> + use<'a>, f32) {
        let own = Repertoire { rig, animator, size: self.size };
        let (Strides { paces, twist, .. }, [idle, crouch], [low, aloft, falling]) =
            (self.strides(own), own.idles(), self.shares.to_array());
        let looped = |clip: Option<&'a Clip>, time: f32, weight: f32| Layer {
            clip,
            time: clip.filter(|it| it.duration > 0.0).map_or(0.0, |it| time.rem_euclid(it.duration)),
            weight,
        };
        let still = (1.0 - paces.iter().flatten().map(|it| it.1).sum::<f32>()) * (1.0 - aloft);
        let going = paces.map(|it| {
            it.map(|(pace, weight)| {
                looped(Some(pace.clip), pace.time(rig, self.phase), weight * (1.0 - aloft))
            })
        });
        let in_air = |chosen: &str, purpose| own.clip(chosen, purpose, 0).filter(|_| aloft > 0.0);
        let (jump, fall) = (in_air(&animator.jump, Purpose::Jump), in_air(&animator.fall, Purpose::Fall));
        let falling = if jump.is_none() { 1.0 } else { falling * f32::from(fall.is_some()) };
        let others = [
            looped(idle, self.clocks.x, still * (1.0 - low)),
            looped(crouch, self.clocks.y, still * low),
            Layer { clip: jump, time: self.clocks.z, weight: aloft * (1.0 - falling) },
            looped(fall, self.clocks.z, aloft * falling),
        ];
        (
            others.into_iter().chain(going.into_iter().flatten()).filter(|it| it.weight > SLIGHT),
            twist * (1.0 - aloft),
        )
    }
}
