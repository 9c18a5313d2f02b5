//! Hides the step where a sound starts, ends or loops away from where the waveform was heading.
//!
//! The step is cancelled by an offset that dies away. Unlike a fade, this leaves an attack or a seamless loop
//! exactly as it is.

/// How many frames the offset lasts: about 3 ms, which leaves of a click only a soft low pulse.
pub(crate) const BRIDGE: usize = 128;
/// How many frames on each side of a join show how rough the waveform is anyway.
pub(crate) const CONTEXT: usize = 24;
/// A step up to this many times the waveform's own roughness is part of the sound.
const TOLERANCE: f32 = 2.0;

/// The offset that makes `after` go on from `before`. An empty side is silence.
pub(crate) fn offset(before: &[f32], after: &[f32]) -> f32 {
    let (before, after) =
        (&before[before.len().saturating_sub(CONTEXT)..], &after[..after.len().min(CONTEXT)]);
    let expected = match *before {
        [.., earlier, last] => 2.0 * last - earlier,
        [last] => last,
        [] => 0.0,
    };
    let step = expected - after.first().unwrap_or(&0.0);
    let bends = before.array_windows().chain(after.array_windows()).map(|[a, b, c]| (a - 2.0 * b + c).abs());
    if step.abs() > TOLERANCE * bends.fold(0.0, f32::max) { step } else { 0.0 }
}

/// Adds the dying `offset` to `samples`, whose first is `since` frames after the join, or before it if negative.
pub(crate) fn add(offset: f32, since: i64, samples: &mut [f32]) {
    if offset == 0.0 {
        return;
    }
    for frame in since.max(0)..(since + samples.len() as i64).min(BRIDGE as i64) {
        let left = 1.0 - frame as f32 / BRIDGE as f32;
        samples[(frame - since) as usize] += offset * left * left * (3.0 - 2.0 * left);
    }
}
