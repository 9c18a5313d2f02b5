//! Keeps walkers out of one another's way.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::NONE;

/// How many lists the members are spread over, by where they are.
const BUCKETS: i32 = 32;
/// How many metres of room a walker looks for others in, and how many seconds ahead.
const SIGHT: f32 = 1.8;
const FORESIGHT: f32 = 1.2;
/// The room that it likes to have, in metres.
const BERTH: f32 = 0.15;
/// In m/s for each metre: how quickly it makes that room.
const PARTING: f32 = 5.0;

/// Someone who walks, or stands in the way.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// Where it stands.
    pub feet: Vec3,
    /// Its velocity in X and Z.
    pub velocity: Vec2,
    /// Half its width.
    pub radius: f32,
    /// How tall it is.
    pub height: f32,
}

/// Everyone who walks, by where they are.
pub struct Crowd {
    members: Vec<Member>,
    cell: f32,
    /// The first member of each bucket, and the one after each member.
    first: Vec<u32>,
    next: Vec<u32>,
}

fn bucket(cell: IVec2) -> usize {
    ((cell.y & (BUCKETS - 1)) * BUCKETS + (cell.x & (BUCKETS - 1))) as usize
}

impl Crowd {
    /// Members are known by their places in the list.
    pub fn new(members: Vec<Member>) -> Crowd {
        let cell = SIGHT + 2.0 * members.iter().fold(0.0_f32, |most, it| most.max(it.radius));
        let mut first = vec![NONE; (BUCKETS * BUCKETS) as usize];
        let file = |(it, number): (&Member, u32)| {
            std::mem::replace(&mut first[bucket((it.feet.xz() / cell).floor().as_ivec2())], number)
        };
        let next = members.iter().zip(0..).map(file).collect();
        Crowd { members, cell, first, next }
    }

    /// One of them.
    pub fn member(&self, number: usize) -> Member {
        self.members[number]
    }

    /// The velocity that a member takes in place of the one that it would like, to pass all but the one that it is going to. It
    /// heeds only what it would meet within some `metres`. Two that meet head-on both keep to the right.
    pub fn steer(&self, number: usize, wish: Vec2, metres: f32, sought: Option<usize>) -> Vec2 {
        let (own, mut swerve, mut held_back) = (self.members[number], Vec2::ZERO, Vec2::ZERO);
        let (middle, (heading, speed)) =
            ((own.feet.xz() / self.cell).floor().as_ivec2(), wish.normalize_and_length());
        for cell in (0..9).map(|nth| middle + IVec2::new(nth % 3 - 1, nth / 3 - 1)) {
            let mut at = self.first[bucket(cell)] as usize;
            while let Some(other) = self.members.get(at) {
                let is_heeded = at != number && Some(at) != sought;
                at = self.next[at] as usize;
                let (offset, room) = (other.feet - own.feet, own.radius + other.radius + BERTH);
                if offset.xz().length_squared() > (room + SIGHT) * (room + SIGHT)
                    || !(is_heeded && offset.y < own.height && -offset.y < other.height)
                {
                    continue;
                }
                let (closing, (toward, distance)) =
                    (wish - other.velocity, offset.xz().normalize_and_length());
                if distance < room {
                    // Nobody shoves.
                    let shove = wish.dot(toward).min(closing.dot(toward)).max(0.0);
                    held_back += toward * (shove + PARTING * (room - distance));
                }
                let seconds = offset.xz().dot(closing) / closing.length_squared().max(1e-4);
                let miss = closing * seconds - offset.xz();
                if seconds > 0.0
                    && seconds < FORESIGHT
                    && seconds * speed < metres + room
                    && miss.length() < room
                {
                    let aside = if miss.length() < 0.1 * room { heading.perp() } else { miss.normalize() };
                    swerve += aside * (room - miss.length()) / seconds.max(0.25);
                }
            }
        }
        (wish + swerve.clamp_length_max(speed) - held_back.clamp_length_max(1.2 * speed))
            .clamp_length_max(speed)
    }
}
