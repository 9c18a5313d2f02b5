//! One number that an FBX take moves.

use super::tree::Record;

/// Bits of a key's flags.
const CONSTANT: i64 = 0x2;
const CUBIC: i64 = 0x8;
/// With `CONSTANT`: it has the next key's value at once.
const LEAPS: i64 = 0x100;
const GIVEN_SLOPES: i64 = 0x400;

struct Key {
    time: f64,
    value: f32,
    flags: i64,
    /// Out of it, and into the next.
    slopes: [f32; 2],
}

/// It has a key at least, and they are in order.
pub(super) struct Curve(Vec<Key>);

impl Curve {
    /// `second` is how many of the file's units of time make one.
    pub(super) fn of(record: &Record, second: f64) -> Option<Curve> {
        let (flags, counts) = (record.integers("KeyAttrFlags"), record.integers("KeyAttrRefCount"));
        // A text file has the bits of these numbers as whole ones.
        let bits = record.integers("KeyAttrDataFloat");
        let slopes = if bits.is_empty() {
            record.reals("KeyAttrDataFloat")
        } else {
            bits.iter().map(|&it| f32::from_bits(it as u32)).collect()
        };
        let mut kinds = counts
            .iter()
            .enumerate()
            .flat_map(|(kind, &count)| std::iter::repeat_n(kind, count.max(0) as usize));
        let key = |(&time, &value): (&i64, &f32)| {
            let kind = kinds.next().unwrap_or(0);
            let slopes = slopes.as_chunks::<4>().0.get(kind).map_or([0.0; 2], |it| [it[0], it[1]]);
            Key { time: time as f64 / second, value, flags: flags.get(kind).copied().unwrap_or(0), slopes }
        };
        let mut keys: Vec<Key> =
            record.integers("KeyTime").iter().zip(record.reals("KeyValueFloat").iter()).map(key).collect();
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        (!keys.is_empty()).then_some(Curve(keys))
    }

    pub(super) fn span(&self) -> [f64; 2] {
        [self.0[0].time, self.0[self.0.len() - 1].time]
    }

    /// The slope that a tool gives a key by itself: level at the ends and at a peak, and never so steep as to overshoot.
    fn smooth_slope(&self, place: usize) -> f32 {
        let Some([before, key, after]) = place.checked_sub(1).and_then(|first| self.0[first..].first_chunk())
        else {
            return 0.0;
        };
        let slope = |from: &Key, to: &Key| (to.value - from.value) / (to.time - from.time) as f32;
        let (inward, outward, across) = (slope(before, key), slope(key, after), slope(before, after));
        if inward * outward > 0.0 {
            across.abs().min(3.0 * inward.abs().min(outward.abs())).copysign(across)
        } else {
            0.0
        }
    }

    pub(super) fn at(&self, time: f64) -> f32 {
        // A frame's time and its key's differ by rounding.
        let next = self.0.partition_point(|key| key.time <= time + 1e-6);
        let Some([from, to]) = next.checked_sub(1).and_then(|place| self.0[place..].first_chunk()) else {
            return self.0[next.saturating_sub(1)].value;
        };
        let (seconds, rise) = ((to.time - from.time) as f32, to.value - from.value);
        let share = ((time - from.time) as f32 / seconds).max(0.0);
        if from.flags & CONSTANT != 0 {
            return if from.flags & LEAPS != 0 && share > 1e-4 { to.value } else { from.value };
        } else if from.flags & CUBIC == 0 {
            return from.value + rise * share;
        }
        let slope = |end: usize, key: &Key| {
            if key.flags & GIVEN_SLOPES != 0 { from.slopes[end] } else { self.smooth_slope(next - 1 + end) }
        };
        let left = 1.0 - share;
        from.value
            + rise * share * share * (3.0 - 2.0 * share)
            + seconds * share * left * (slope(0, from) * left - slope(1, to) * share)
    }
}
