//! The clips that graphs have started. Each fades in over all that is under it, so a fade can be interrupted at any moment
//! with no jump. One that plays once gives back what looped before it.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Text, Vec3, reflect_enum};

use super::Animator;
use super::playing::Teller;
use crate::features::models::{Clip, Rig};

/// Past this many on a model, the oldest that is on its way out goes at once.
const MOST: usize = 12;

reflect_enum! {
    /// What a clip does at its end.
    pub enum ClipMode {
        /// It gives way to what played before it.
        Once = "once",
        /// It starts again.
        Loop = "loop",
        /// It stays on its last frame.
        Hold = "hold",
    }
}

/// What a graph asks for.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Order {
    pub clip: Text,
    /// It moves only this and what is below it; or with none, all.
    pub bone: Text,
    pub mode: ClipMode,
    pub speed: f32,
    pub fade: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Take {
    pub number: i32,
    pub order: Order,
    /// Each before the last tick, and after it.
    pub time: [f32; 2],
    pub weight: [f32; 2],
    /// It has been stopped, or has ended, and stays only while it fades.
    is_over: bool,
    is_fresh: bool,
    /// It lasts only while this is renewed in each tick.
    lease: Option<bool>,
}

/// From the lowest to the topmost. Those on a bone are above all that are not.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Takes(pub Vec<Take>);

impl Take {
    fn is_at_end(&self, clip: &Clip) -> bool {
        self.order.mode != ClipMode::Loop
            && !self.is_fresh
            && self.time[1] == if self.order.speed < 0.0 { 0.0 } else { clip.duration }
    }

    /// Whether it has yet to come to its end.
    pub(super) fn goes_on(&self, rig: &Rig) -> bool {
        !self.is_over && rig.clip(&self.order.clip).is_some_and(|clip| !self.is_at_end(clip))
    }

    /// Gives how far its clip has gone, if that is one that goes anywhere.
    fn advance(&mut self, clip: &Clip, rig: &Rig, teller: &mut Teller<'_>, seconds: f32) -> Option<Vec3> {
        let (had_ended, loops) =
            (self.is_at_end(clip), self.order.mode == ClipMode::Loop && clip.duration > 0.0);
        let (from, to) = (self.time[1], self.time[1] + seconds * self.order.speed);
        let to = if loops { to } else { to.min(clip.duration).max(0.0) };
        let gone = if loops { (to / clip.duration).floor() } else { 0.0 };
        self.time = [from, to].map(|it| it - gone * clip.duration);
        if self.is_over || had_ended {
            return None;
        }
        let is_fresh = std::mem::take(&mut self.is_fresh);
        teller.marks(clip, [if is_fresh && from == 0.0 { -1e-4 } else { from }, to], loops);
        if self.is_at_end(clip) {
            teller.ended(clip);
            self.is_over = self.order.mode == ClipMode::Once;
        }
        let (stride, share) = (clip.stride(rig), |time: f32| time / clip.duration);
        let (whole, travel) =
            (stride.travel(1.0), stride.travel(share(self.time[1])) - stride.travel(share(from)));
        (whole != Vec3::ZERO).then_some(travel + whole * gone)
    }
}

impl Takes {
    /// Gives the number of the take that now plays it. A clip that already loops or is held so goes on.
    pub(super) fn start(&mut self, number: i32, order: Order, clip: &Clip) -> i32 {
        let alike = |it: &&mut Take| it.order.bone == order.bone && !it.is_over;
        let is_same = |it: &&mut Take| {
            order.mode != ClipMode::Once && (it.order.mode, &it.order.clip) == (order.mode, &order.clip)
        };
        if let Some(take) = self.0.iter_mut().filter(alike).find(is_same) {
            (take.order, take.lease) = (order, None);
            return take.number;
        }
        self.0
            .iter_mut()
            .filter(alike)
            .for_each(|it| it.is_over = order.mode != ClipMode::Once || it.order.mode == ClipMode::Once);
        if self.0.len() >= MOST {
            self.0.remove(self.0.iter().position(|it| it.is_over).unwrap_or(0));
        }
        let place = if order.bone.is_empty() {
            self.0.partition_point(|it| it.order.bone.is_empty())
        } else {
            self.0.len()
        };
        let (time, weight) = ([if order.speed < 0.0 { clip.duration } else { 0.0 }; 2], [0.0; 2]);
        self.0
            .insert(place, Take { number, order, time, weight, is_over: false, is_fresh: true, lease: None });
        number
    }

    /// Those of a clip, or with none, all.
    pub(super) fn stop(&mut self, clip: Option<&str>, fade: Option<f32>) {
        for take in self.0.iter_mut().filter(|it| clip.is_none_or(|clip| *it.order.clip == *clip)) {
            (take.is_over, take.order.fade) = (true, fade.unwrap_or(take.order.fade));
        }
    }

    pub(super) fn get(&mut self, number: i32) -> Option<&mut Take> {
        self.0.iter_mut().find(|it| it.number == number && !it.is_over)
    }

    /// Has a take last through this tick, and then only as long as this is asked again. It says whether it is still there.
    pub(super) fn renew(&mut self, number: i32) -> bool {
        self.get(number).map(|take| take.lease = Some(true)).is_some()
    }

    pub(super) fn cover_all(&self) -> bool {
        self.0.iter().any(|it| it.order.bone.is_empty() && it.weight[1] > 0.5)
    }

    /// Gives how far the topmost clip of the whole body has gone, if that is one that goes anywhere and may move its entity.
    pub(super) fn advance(
        &mut self,
        (rig, animator): (&Rig, &Animator),
        teller: &mut Teller<'_>,
        dt: f32,
    ) -> Option<Vec3> {
        let mut travel = None;
        for index in 0..self.0.len() {
            let (take, above) = self.0[index..].split_first_mut()?;
            (take.time[0], take.weight[0]) = (take.time[1], take.weight[1]);
            let Some(clip) = rig.clip(&take.order.clip) else {
                (take.is_over, take.weight) = (true, [0.0; 2]);
                continue;
            };
            if dt == 0.0 {
                continue;
            }
            take.is_over |= take.lease.as_mut().is_some_and(|is_renewed| !std::mem::take(is_renewed));
            let leads = take.order.bone.is_empty() && !take.is_over;
            let gone = take.advance(clip, rig, teller, dt * animator.speed);
            travel = if leads { gone } else { travel };
            // What is being covered keeps its weight, or what lies under both would show through.
            let cover = above
                .iter()
                .filter(|it| it.order.bone == take.order.bone && !it.is_over)
                .map(|it| it.weight[1]);
            let change = if take.order.fade > 0.0 { dt / take.order.fade } else { 1.0 };
            take.weight[1] = match cover.reduce(f32::max) {
                _ if !take.is_over => (take.weight[0] + change).min(1.0),
                Some(cover) => take.weight[0] * f32::from(cover < 1.0),
                None => (take.weight[0] - change).max(0.0),
            };
        }
        self.0.retain(|it| !it.is_over || it.weight != [0.0; 2]);
        travel.filter(|_| animator.root_motion)
    }
}
