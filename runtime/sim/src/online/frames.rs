//! Inputs as they travel: in whole numbers, each as its change from the tick before.

use serde::Serialize;
use wirework_ecs::{Vec2, Vec3};

use crate::input::{Command, Input, PlayerInput, is_down};

/// How many steps make one of an action, a metre, and the length of the aim's direction.
const ACTION: f32 = 127.0;
const METRE: f32 = 100.0;
const DIRECTION: f32 = 8191.0;
/// The most steps that an action counts for.
const HARDEST: i32 = 1 << 17;
/// The numbers of a sample that come before its actions, which have two each.
const FIXED: usize = 9;
/// Which numbers have changed is told in 128 bits.
pub(crate) const MOST_ACTIONS: usize = (128 - FIXED) / 2;

/// The bits of a frame's first byte, above one for each sample that has changed.
const HAS_COMMANDS: u8 = 16;
const IS_AS_SENT: u8 = 32;

/// One player's input.
#[derive(Clone, Debug, PartialEq, Serialize, serde::Deserialize)]
pub(crate) struct Sample(Vec<i32>);

/// One tick's input. A guest's own has one sample, and a host's has one for each seat.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Frame {
    pub samples: Vec<Sample>,
    pub commands: Vec<Command>,
}

impl Sample {
    /// That of one who touches nothing, in a game with so many actions.
    pub(crate) fn idle(actions: usize) -> Sample {
        Sample(vec![0; FIXED + 2 * actions])
    }

    pub(crate) fn fits(&self, actions: usize) -> bool {
        self.0.len() == FIXED + 2 * actions
    }

    pub(crate) fn of(input: &PlayerInput, actions: usize) -> Sample {
        let aim = [input.aim_from * METRE, input.aim_direction * DIRECTION]
            .into_iter()
            .flat_map(|it| it.to_array());
        let pressed = (0..actions).flat_map(|place| (input.action(place) * ACTION).to_array());
        let rest = aim.chain([input.is_on_screen.into()]).chain(pressed).map(|it| it.round() as i32);
        Sample(input.view.map(i32::from).into_iter().chain(rest).collect())
    }

    fn actions(&self) -> impl Iterator<Item = Vec2> {
        self.0[FIXED..]
            .as_chunks()
            .0
            .iter()
            .map(|it: &[i32; 2]| Vec2::from(it.map(|it| it.clamp(-HARDEST, HARDEST) as f32)) / ACTION)
    }

    fn input(&self) -> PlayerInput {
        let three = |at: usize| Vec3::from([0, 1, 2].map(|nth| self.0[at + nth] as f32));
        PlayerInput {
            actions: self.actions().collect(),
            view: [self.0[0] as i16, self.0[1] as i16],
            aim_from: three(2) / METRE,
            aim_direction: three(5) / DIRECTION,
            is_on_screen: self.0[8] != 0,
        }
    }

    /// Whether the same actions are down in another.
    pub(crate) fn presses_as(&self, other: &Sample) -> bool {
        self.actions().map(is_down).eq(other.actions().map(is_down))
    }

    /// The same, looking the same way, with nothing held.
    pub(crate) fn released(mut self) -> Sample {
        self.0[FIXED..].fill(0);
        self
    }
}

fn put(value: &impl Serialize, bytes: &mut Vec<u8>) {
    bytes.extend(postcard::to_stdvec(value).expect("plain data always serialises"));
}

fn take<T: serde::de::DeserializeOwned>(bytes: &mut &[u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}

impl Frame {
    pub(crate) fn input(&self) -> Input {
        Input { players: self.samples.iter().map(Sample::input).collect(), commands: self.commands.clone() }
    }

    /// As changes from some samples. The one in the place `as_sent` is left out, for a reader who has it.
    pub(crate) fn to_bytes(&self, before: &[Sample], as_sent: Option<usize>) -> Vec<u8> {
        let mut bytes = vec![if as_sent.is_some() { IS_AS_SENT } else { 0 }];
        for (place, (now, before)) in self.samples.iter().zip(before).enumerate() {
            if now != before && as_sent != Some(place) {
                let changes = now.0.iter().zip(&before.0).map(|(now, before)| now.wrapping_sub(*before));
                bytes[0] |= 1 << place;
                put(&changes.clone().rfold(0_u128, |mask, it| mask << 1 | u128::from(it != 0)), &mut bytes);
                changes.filter(|&it| it != 0).for_each(|it| put(&it, &mut bytes));
            }
        }
        if !self.commands.is_empty() {
            bytes[0] |= HAS_COMMANDS;
            put(&self.commands, &mut bytes);
        }
        bytes
    }

    /// Takes one off the front of some bytes. `own` is the reader's place, and what it has sent for this tick.
    pub(crate) fn take(bytes: &mut &[u8], before: &[Sample], own: Option<(usize, &Sample)>) -> Option<Frame> {
        let (flags, mut samples) = (take::<u8>(bytes).filter(|&it| it < 2 * IS_AS_SENT)?, before.to_vec());
        for place in (0..4).filter(|it| flags >> it & 1 == 1) {
            let (mask, Sample(numbers)): (u128, _) = (take(bytes)?, samples.get_mut(place)?);
            for at in (0..128 - mask.leading_zeros() as usize).filter(|it| mask >> it & 1 == 1) {
                *numbers.get_mut(at)? = numbers.get(at)?.wrapping_add(take(bytes)?);
            }
        }
        if flags & IS_AS_SENT != 0 {
            own?.1.clone_into(samples.get_mut(own?.0)?);
        }
        Some(Frame { samples, commands: if flags & HAS_COMMANDS != 0 { take(bytes)? } else { Vec::new() } })
    }
}
