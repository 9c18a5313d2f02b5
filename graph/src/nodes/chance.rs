//! Random numbers. Each instance has a seeded stream of its own.

use wirework_ecs::Vec3;

use crate::library::{AnyList, Call, Changed, Item, Library, Refusal};
use crate::nodes;

/// From 0 up to, but never, 1.
fn fraction<H>(call: &mut Call<'_, H>) -> f32 {
    (call.random() >> 40) as f32 / (1 << 24) as f32
}

pub(super) fn add<H>(library: &mut Library<H>) {
    nodes! { library, "Chance", call;
        /// A random number between two others. The same seed gives the same numbers.
        #[also = "rand randf"]
        Step random(from: f32 = 0.0, to: f32 = 1.0) -> f32 { from + (to - from) * fraction(call) }
        /// A random whole number; both ends can come up.
        #[also = "dice roll"]
        Step random_int(from: i32, to: i32) -> i32 {
            let choices = u64::try_from(i64::from(to) - i64::from(from));
            let choices = choices.map_err(|_| Refusal(format!("`from` is {from}, which is above `to`, {to}")))? + 1;
            from.wrapping_add((call.random() % choices) as i32)
        }
        /// True by chance: 0 is never, and 1 is always.
        #[also = "coin probability maybe"]
        Step chance(odds: f32 = 0.5) -> bool { fraction(call) < odds }
        /// A random point in the box between two corners.
        Step random_point(from: Vec3, to: Vec3) -> Vec3 { from + (to - from) * Vec3::from_array([(); 3].map(|()| fraction(call))) }
        /// A random direction, with a length of 1. A `flat` one has no height.
        Step random_direction(; flat: bool = false) -> Vec3 {
            let (sine, cosine) = libm::sincosf(fraction(call) * std::f32::consts::TAU);
            let height = if flat { 0.0 } else { 2.0 * fraction(call) - 1.0 };
            let across = (1.0 - height * height).sqrt();
            Vec3::new(cosine * across, height, sine * across)
        }
        /// One of a list's items, at random.
        #[also = "pick choose"]
        Step random_item(list: AnyList) -> Item {
            let index = call.random().checked_rem(list.0.len() as u64).ok_or_else(|| Refusal("the list is empty".to_owned()))?;
            Item(list.0[index as usize].clone())
        }
        /// Puts a list in a random order.
        Step shuffle(list: Changed<AnyList>) {
            let length = call.changed_items()?.len();
            call.spend(4 * length)?;
            for last in (1..length).rev() {
                let other = call.random() % (last as u64 + 1);
                call.changed_items()?.swap(last, other as usize);
            }
        }
    }
}
