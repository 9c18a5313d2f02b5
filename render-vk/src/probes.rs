//! Boxes that are lit by what is round their middles, and when each has to catch that again.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec2, Vec3, Vec4};

use crate::{Frame, Lamp, Sky};

/// How many count at once. They have the rows of the surroundings that follow the sky's.
pub(crate) const PROBES: usize = 8;
/// A probe is caught again when the sun has moved by this many radians, its lamps have changed by this share, or they have
/// moved by this many metres. A flame's flicker is less.
const SUN_STEP: f32 = 0.03;
const LAMP_STEP: f32 = 0.25;
const LAMP_MOVE: f32 = 0.5;

/// A box whose contents are lit by, and mirror, what is seen from its middle, in place of the sky.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    /// What tells it from the others, from frame to frame.
    pub id: u64,
    /// Its middle. One with a number that is not finite is left out.
    pub position: Vec3,
    /// How its box is turned.
    pub rotation: Quat,
    /// The size of that.
    pub size: Vec3,
    /// A factor on its light.
    pub strength: f32,
    /// With a new number it is caught again. It is anyway when it, the sky or its lamps change.
    pub revision: u64,
}

/// `Probe` in `view.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct ProbeData {
    axes: [Vec4; 3],
    half_and_strength: Vec4,
    row: Vec4,
}

impl Probe {
    fn distance(&self, point: Vec3) -> f32 {
        ((self.rotation.conjugate() * (point - self.position)).abs() - self.size.abs() / 2.0)
            .max(Vec3::ZERO)
            .length()
    }

    pub(crate) fn is_lit_by(&self, lamp: &Lamp) -> bool {
        lamp.shines() && self.distance(lamp.ball().0) < lamp.ball().1
    }

    pub(crate) fn pack(&self, eye: Vec3, row: u32) -> ProbeData {
        let axes = Vec3::AXES
            .map(|axis| self.rotation * axis)
            .map(|axis| axis.extend(axis.dot(eye - self.position)));
        ProbeData {
            axes,
            half_and_strength: (self.size.abs() / 2.0).extend(self.strength.max(0.0)),
            row: Vec4::splat(row as f32),
        }
    }
}

/// All that a probe's light depended on when it was caught.
struct Caught {
    probe: Probe,
    sky: Sky,
    /// How many lamps reached it, the sum of their colours, and their middle.
    lamps: (usize, Vec3, Vec3),
    /// The sums of their ranges, and of how much of all round their cones take in.
    reach: Vec2,
}

impl Caught {
    fn now(probe: Probe, frame: &Frame<'_>) -> Caught {
        let lamps = || frame.lamps.iter().filter(|it| probe.is_lit_by(it));
        let count = lamps().count();
        let middle = lamps().map(|it| it.position + it.direction).sum::<Vec3>() / count.max(1) as f32;
        let reach =
            |it: &Lamp| Vec2::new(it.range.unwrap_or(0.0), 1.0 - it.cone.map_or(-1.0, |[_, outer]| outer));
        Caught {
            probe,
            sky: frame.sky.clone(),
            lamps: (count, lamps().map(|it| it.color).sum(), middle),
            reach: lamps().map(reach).sum(),
        }
    }

    fn is_like(&self, other: &Caught) -> bool {
        let ((count, color, middle), (was_count, was_color, was_middle)) = (self.lamps, other.lamps);
        Probe { strength: other.probe.strength, ..self.probe } == other.probe
            && self.sky.is_like(&other.sky, SUN_STEP)
            && count == was_count
            && color.abs_diff_eq(was_color, LAMP_STEP * color.max(was_color).max_element())
            && (self.reach - other.reach).abs().cmple(LAMP_STEP * self.reach.max(other.reach).abs()).all()
            && middle.distance(was_middle) <= LAMP_MOVE
    }
}

/// What each of the probes' rows holds.
#[derive(Default)]
pub(crate) struct Probes {
    rows: [Option<Caught>; PROBES],
    /// The frames until one that has a row may be caught again, and the row that was last.
    resting: u32,
    last: usize,
}

impl Probes {
    /// Those of a frame that count.
    fn nearest(frame: &Frame<'_>) -> Vec<Probe> {
        let is_sound =
            |it: &&Probe| (it.position + it.size + it.strength).is_finite() && it.rotation.is_normalized();
        let (mut probes, eye): (Vec<Probe>, _) =
            (frame.probes.iter().filter(is_sound).copied().collect(), frame.camera.position);
        probes.sort_by(|a, b| a.distance(eye).total_cmp(&b.distance(eye)));
        probes.truncate(PROBES);
        probes
    }

    fn place_of(&self, probe: &Probe) -> Option<usize> {
        self.rows.iter().position(|it| it.as_ref().is_some_and(|it| it.probe.id == probe.id))
    }

    /// The probes whose light is out of date, each with the place of its row if it has one, in the order of their turns.
    fn stale(&self, frame: &Frame<'_>) -> Vec<(Option<usize>, Probe)> {
        let mut stale: Vec<_> =
            Probes::nearest(frame).into_iter().map(|probe| (self.place_of(&probe), probe)).collect();
        stale.retain(|&(place, probe)| {
            place
                .and_then(|it| self.rows[it].as_ref())
                .is_none_or(|it| !Caught::now(probe, frame).is_like(it))
        });
        stale.sort_by_key(|it| it.0.map(|place| (place + PROBES - 1 - self.last) % PROBES));
        stale
    }

    pub(crate) fn are_fresh(&self, frame: &Frame<'_>) -> bool {
        self.stale(frame).is_empty()
    }

    /// The probes to catch before a frame, each with its row: all that are new; and all that are out of date, or if they may `rest`
    /// for some frames, one in turn.
    pub(crate) fn take_due(&mut self, frame: &Frame<'_>, rest: Option<u32>) -> Vec<(Probe, u32)> {
        let (nearest, mut due) = (Probes::nearest(frame), Vec::new());
        self.resting = self.resting.saturating_sub(1);
        for (place, probe) in self.stale(frame) {
            if let Some((place, rest)) = place.zip(rest) {
                if self.resting > 0 {
                    break;
                }
                (self.resting, self.last) = (rest, place);
            }
            let is_free = |row: &Option<Caught>| {
                row.as_ref().is_none_or(|row| nearest.iter().all(|it| it.id != row.probe.id))
            };
            if let Some(place) = place.or_else(|| self.rows.iter().position(is_free)) {
                self.rows[place] = Some(Caught::now(probe, frame));
                due.push((probe, place as u32 + 1));
            }
        }
        due
    }

    /// Has them all caught again, as what they saw was not whole.
    pub(crate) fn doubt(&mut self) {
        self.rows.iter_mut().flatten().for_each(|it| it.lamps.0 = usize::MAX);
    }

    /// Those that have been caught, from the smallest to the largest.
    pub(crate) fn packed(&self, frame: &Frame<'_>) -> Vec<ProbeData> {
        let mut probes = Probes::nearest(frame);
        probes.sort_by(|a, b| a.size.element_product().abs().total_cmp(&b.size.element_product().abs()));
        probes
            .iter()
            .filter_map(|it| Some(it.pack(frame.camera.position, self.place_of(it)? as u32 + 1)))
            .collect()
    }
}
