//! The nodes of the controls graph: devices, modifiers, and the view.

use wirework_ecs::{Bits, Vec2, Vec3};
use wirework_graph::{Library, Refusal, Shown, nodes};

use super::buttons::{Key, MouseButton, PadButton, Side};
use super::devices::{DeviceEvent, Devices};

/// How many lines the controls graph may log before they are read.
const MAX_LOG: usize = 1000;

pub(crate) fn library() -> Library<Devices> {
    let mut library = Library::<Devices>::maths();
    nodes! { library, "Devices", call;
        /// Whether a key is down. Keys are named by their place on a US keyboard.
        Pure key(key: Key) -> bool { call.host.keys.contains(&key) }
        /// Whether a mouse button is down.
        Pure mouse_button(button: MouseButton) -> bool { call.host.mouse_buttons.contains(&button) }
        /// Where the pointer is, from (0, 0) at the window's top left to (1, 1).
        Pure pointer() -> Vec2 { call.host.pointer }
        /// Whether a gamepad's button is down.
        Pure pad_button(button: PadButton) -> bool { call.host.pad.buttons.contains(&button) }
        /// Where a gamepad's stick is, from -1 to 1, right and up.
        Pure pad_stick(side: Side) -> Vec2 { call.host.pad.sticks[side as usize] }
        /// How far a gamepad's trigger is pulled, from 0 to 1.
        Pure pad_trigger(side: Side) -> f32 { call.host.pad.triggers[side as usize] }
    }
    nodes! { library, "Modifiers", call;
        /// Two buttons as an axis: -1, 0 or 1.
        Pure axis(negative: bool, positive: bool) -> f32 { f32::from(i8::from(positive) - i8::from(negative)) }
        /// Four keys as a stick, which is no faster on a diagonal.
        Pure key_stick(; up: Key, left: Key, down: Key, right: Key) -> Vec2 {
            let [up, left, down, right] = [up, left, down, right].map(|key| f32::from(call.host.keys.contains(&key)));
            Vec2::new(right - left, up - down).normalize_or_zero()
        }
        /// A stick that reads zero near its middle, and rises smoothly from there.
        Pure dead_zone(value: Vec2; size: f32 = 0.15) -> Vec2 { value.normalize_or_zero() * past(value.length(), size) }
        /// An axis that reads zero near its middle, and rises smoothly from there.
        Pure dead_zone(value: f32; size: f32 = 0.15) -> f32 { past(value.abs(), size).copysign(value) }
        /// Down while `button` is, if `modifier` was down first.
        Latch chord(modifier: bool, button: bool) -> bool {
            let Bits([was_down, armed, ..]) = call.memory();
            *armed = u32::from(modifier && (*armed == 1 || *was_down == 0));
            *was_down = button.into();
            button && *armed == 1
        }
        /// Down once a button has been held for a time.
        Latch hold(button: bool; seconds: f32 = 0.5) -> bool {
            let now = call.host.clock;
            let Bits([was_down, _, high, low]) = call.memory();
            if std::mem::replace(was_down, button.into()) == 0 {
                (*high, *low) = ((now.to_bits() >> 32) as u32, now.to_bits() as u32);
            }
            button && now - f64::from_bits(u64::from(*high) << 32 | u64::from(*low)) >= f64::from(seconds)
        }
        /// Down from a button's second press, if that comes within some seconds of its first, until it is let go.
        #[also = "double_click dash"]
        Latch double_tap(button: bool; seconds: f32 = 0.3) -> bool {
            let now = call.host.clock;
            let Bits([was_down, taps, high, low]) = call.memory();
            if std::mem::replace(was_down, button.into()) == 0 && button {
                let is_soon = now - f64::from_bits(u64::from(*high) << 32 | u64::from(*low)) <= f64::from(seconds);
                *taps = if *taps == 1 && is_soon { 2 } else { 1 };
                (*high, *low) = ((now.to_bits() >> 32) as u32, now.to_bits() as u32);
            }
            button && *taps == 2
        }
        /// Switches between down and up at each press of a button.
        Latch toggle(button: bool) -> bool {
            let Bits([was_down, on, ..]) = call.memory();
            *on ^= u32::from(button && *was_down == 0);
            *was_down = button.into();
            *on == 1
        }
    }
    nodes! { library, "View", call;
        /// Turns the camera by some degrees, right and up. It tilts no further than `down` and `up` from the way
        /// that it was placed.
        Step turn_view(degrees: Vec2; down: f32 = 80.0, up: f32 = 80.0) { call.host.look.turn(degrees * call.host.turning, [down, up]) }
        /// Whether the camera `captures_pointer`, and the game is neither paused nor over. The mouse should then turn the view.
        #[also = "mouse_look mouse_mode is_cursor_locked"]
        Pure pointer_captured() -> bool { call.host.look.captures_pointer() }
        /// Brings the camera nearer by some notches of a wheel, within its `nearest` and `farthest`.
        #[also = "dolly scroll"]
        Step zoom_view(notches: f32) { call.host.look.zoom_in(notches) }
        /// Flies a `fly` camera by some metres, right, up and forwards; or pans a `top_down` one, farther when it is zoomed out.
        #[also = "pan fly scroll"]
        Step move_view(; right: f32 = 0.0, up: f32 = 0.0, forward: f32 = 0.0) { call.host.look.shift(Vec3::new(right, up, forward)) }
        /// Moves the pointer right and up, by a share of the window's width and height.
        Step move_pointer(by: Vec2) {
            call.host.apply(DeviceEvent::PointerAt(call.host.pointer + Vec2::new(by.x, -by.y)));
        }
    }
    nodes! { library, "Messages", call;
        /// Writes a value in the editor's Console, or on the terminal.
        Step log(value: Shown) {
            if call.host.log.len() == MAX_LOG {
                return Err(Refusal(format!("the controls graph has logged {MAX_LOG} lines in one frame")));
            }
            call.host.log.push(value.0);
        }
    }
    library
}

/// How far `amount` is beyond a dead zone, on a scale that still ends at 1.
fn past(amount: f32, zone: f32) -> f32 {
    if amount > zone && zone < 1.0 { (amount - zone) / (1.0 - zone) } else { 0.0 }
}
