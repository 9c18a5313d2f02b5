//! Tweens, cooldowns, the game's speed and its pause.

use std::f32::consts::TAU;

use wirework_ecs::{Bits, Color, Plain, Quat, Reflect, Vec2, Vec3, reflect_enum};

use super::numbers::blend_colors;
use crate::library::{Call, Changed, Library, Refusal};
use crate::nodes;
use crate::vm::{Machine, mistyped, span_of};

reflect_enum! {
    /// How a change is spread over its time.
    pub enum Easing {
        /// It starts and ends gently.
        Smooth = "smooth",
        /// It goes at one speed.
        Linear = "linear",
        /// It starts gently.
        In = "ease_in",
        /// It ends gently.
        Out = "ease_out",
        /// It goes a little too far, and comes back.
        Overshoot = "overshoot",
        /// It swings about its end, less and less.
        Elastic = "elastic",
        /// It bounces off its end, less and less.
        Bounce = "bounce",
    }
}

impl Easing {
    /// How much of a change is made after a fraction of its time: exactly 0 at the start, and 1 at the end.
    pub fn at(self, fraction: f32) -> f32 {
        let (t, left) = (fraction, 1.0 - fraction);
        match self {
            _ if t <= 0.0 || t >= 1.0 => f32::from(t >= 1.0),
            Easing::Smooth => t * t * (3.0 - 2.0 * t),
            Easing::Linear => t,
            Easing::In => t * t,
            Easing::Out => 1.0 - left * left,
            // It goes a tenth too far.
            Easing::Overshoot => 1.0 - left * left * (2.7 * left - 1.7),
            Easing::Elastic => 1.0 - left * left * left * libm::cosf(3.25 * TAU * t),
            Easing::Bounce => 1.0 - left * left * libm::cosf(1.75 * TAU * t * t).abs(),
        }
    }
}

fn tween<H, T: Plain + Reflect>(
    call: &mut Call<'_, H>,
    to: T,
    seconds: f32,
    easing: Easing,
    blend: fn(T, T, f32) -> T,
) -> Result<(), Refusal> {
    let now = T::from_value(call.changed()?).ok_or_else(mistyped)?;
    let (from, [_, fraction]) = (call.at_first(0, now)?, call.progress(seconds)?);
    let value = if fraction < 1.0 { blend(from, to, easing.at(fraction)) } else { to }.to_value();
    if !crate::vm::is_finite(&value) {
        return Err(Refusal("the result is not a finite number".to_owned()));
    }
    *call.changed()? = value;
    Ok(())
}

pub(super) fn add<H>(library: &mut Library<H>) {
    macro_rules! tweens {
        ($($ty:ty: $blend:expr;)+) => {$(
            nodes! { library, "Time", call;
                /// Changes a variable or a field to a value over some time, and waits until it has.
                #[also = "animate fade interpolate timeline"]
                #[example = "tween(self.Shape.glow, to: 2, seconds: 0.5)"]
                Lasting tween(what: Changed<$ty>; to: $ty, seconds: f32 = 1.0, easing: Easing = Easing::Smooth) {
                    tween(call, to, seconds, easing, $blend)?
                }
            }
        )+};
    }
    tweens! {
        f32: |from, to, fraction| from + (to - from) * fraction;
        i32: |from, to, fraction| (f64::from(from) + (f64::from(to) - f64::from(from)) * f64::from(fraction)).round() as i32;
        Vec2: |from, to, fraction| from + (to - from) * fraction;
        Vec3: |from, to, fraction| from + (to - from) * fraction;
        Quat: |from, to, fraction| from.slerp(to, fraction).normalize();
        Color: blend_colors;
    }
    nodes! { library, "Time", call;
        /// How much of a change an easing has made after a fraction of its time.
        #[also = "smoothstep curve"]
        #[reads = ""]
        Pure ease(fraction: f32; easing: Easing = Easing::Smooth) -> f32 { easing.at(fraction) }
        /// True the first time that it is read, and never again.
        #[also = "do_once first_time"]
        #[example = "if once() {\n  log(\"first\")\n}"]
        Latch once() -> bool { std::mem::replace(&mut call.memory().0[0], 1) == 0 }
        /// True unless it was true less than some seconds ago. Put it last in a condition, so that only a real use counts.
        #[also = "throttle rate_limit reload"]
        #[example = "if cooldown(0.5) {\n  log(\"bang\")\n}"]
        Latch cooldown(seconds: f32) -> bool {
            let now = call.machine.clock();
            let Bits([low, high, ..]) = call.memory();
            let is_ready = now >= u64::from(*low) | u64::from(*high) << 32;
            if is_ready {
                let ready = now.saturating_add(span_of(seconds));
                (*low, *high) = (ready as u32, (ready >> 32) as u32);
            }
            is_ready
        }
        /// Stops game time and the physics, from the next tick. Only handlers that run even while paused go on.
        #[also = "freeze"]
        Step pause() { call.machine.set_paused(true) }
        /// Ends a pause, from the next tick.
        #[also = "unpause continue"]
        Step resume() { call.machine.set_paused(false) }
        /// Whether the game is paused.
        #[reads = ""]
        Pure is_paused() -> bool { call.machine.is_paused() }
        /// Sets how fast game time goes, from the next tick: 0.5 is slow motion, and 10 is the most.
        #[also = "slow_motion time_scale dilation"]
        Step set_game_speed(speed: f32) {
            if !(0.0..=Machine::MAX_SPEED).contains(&speed) {
                return Err(Refusal(format!("the speed is {speed}, and has to be from 0 to {}", Machine::MAX_SPEED)));
            }
            call.machine.set_speed(speed);
        }
        /// How fast game time goes: 1 is real time.
        #[reads = ""]
        Pure game_speed() -> f32 { call.machine.speed() }
    }
}
