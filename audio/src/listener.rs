//! How a sound's place decides what each ear gets.

use glam::{Quat, Vec2, Vec3};

use crate::play::Tone;

/// One for each quarter of a split screen.
const MOST_LISTENERS: usize = 4;
/// Within this distance a sound moves towards the centre, so that it does not jump from ear to ear as it
/// passes through the listener. In metres.
const HEAD_RADIUS: f32 = 1.0;
/// The pan of a sound straight to one side. At 1 the far ear would get nothing, which is tiring on headphones.
const FULL_PAN: f32 = 0.9;
/// In metres a second.
const SPEED_OF_SOUND: f32 = 343.0;
/// The fastest approach or retreat that counts, as a share of the speed of sound. It holds the shift within an
/// octave, so that a teleport does not shriek.
const FASTEST: f32 = 1.0 / 3.0;

/// Where sounds are heard from. Unrotated, it looks along -Z, with +X to its right.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Listener {
    /// In metres.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// In metres a second, for the Doppler shift.
    pub velocity: Vec3,
}

/// One to four listeners.
#[derive(Clone, Copy)]
pub(crate) struct Audience {
    heads: [Head; MOST_LISTENERS],
    count: usize,
}

#[derive(Clone, Copy)]
struct Head {
    position: Vec3,
    right: Vec3,
    velocity: Vec3,
}

impl Default for Audience {
    fn default() -> Self {
        let head = Head { position: Vec3::ZERO, right: Vec3::X, velocity: Vec3::ZERO };
        Self { heads: [head; MOST_LISTENERS], count: 1 }
    }
}

/// What a place does to a sound.
#[derive(Clone, Copy)]
pub(crate) struct Heard {
    pub(crate) gains: Vec2,
    /// A factor on the pitch.
    pub(crate) shift: f32,
}

impl Audience {
    /// The first four of `listeners` that are all numbers, if there are any.
    pub(crate) fn of(listeners: &[Listener]) -> Option<Self> {
        let heads = listeners.iter().filter_map(|&Listener { position, rotation, velocity }| {
            let right = rotation.normalize() * Vec3::X;
            (position.is_finite() && velocity.is_finite() && right.is_normalized()).then_some(Head {
                position,
                right,
                velocity,
            })
        });
        let mut audience = Self { count: 0, ..Self::default() };
        for (place, head) in audience.heads.iter_mut().zip(heads) {
            *place = head;
            audience.count += 1;
        }
        (audience.count > 0).then_some(audience)
    }

    /// How the nearest listener hears `tone` from `position`.
    pub(crate) fn hear(&self, tone: &Tone, position: Vec3) -> Heard {
        let away = |head: &Head| head.position.distance_squared(position);
        let listener = self.heads[1..self.count]
            .iter()
            .fold(&self.heads[0], |best, it| if away(it) < away(best) { it } else { best });
        let offset = position - listener.position;
        let distance = offset.length();
        if distance >= tone.far {
            return Heard { gains: Vec2::ZERO, shift: 1.0 };
        }
        let direction = offset / distance.max(HEAD_RADIUS);
        let pan = FULL_PAN * tone.pan * direction.dot(listener.right);
        let along = |velocity: Vec3| {
            let speed = (velocity * SPEED_OF_SOUND.recip()).dot(direction);
            1.0 + (speed * tone.doppler).clamp(-FASTEST, FASTEST)
        };
        Heard {
            gains: Vec2::new(1.0 - pan, 1.0 + pan).map(|share| (share / 2.0).sqrt())
                * falloff(tone, distance),
            shift: along(listener.velocity) / along(tone.velocity),
        }
    }
}

/// 1/distance, eased to nothing in the last part of the way to `far`.
fn falloff(tone: &Tone, distance: f32) -> f32 {
    if distance <= tone.near {
        return 1.0;
    }
    let way = (distance - tone.near) / (tone.far - tone.near);
    let left = 1.0 - (way * way) * (way * way);
    tone.near / distance * left * left
}
