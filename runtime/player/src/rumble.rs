//! How hard each player's gamepad shakes.

use wirework_sim::{Cue, CueKind};

/// One reason to shake, which fades evenly.
struct Cause {
    player: u8,
    strength: f32,
    /// How much of that it loses a second.
    fading: f32,
}

/// Causes are not added up, or a rattle of small ones would drown a blast. The strongest wins.
#[derive(Default)]
pub(crate) struct Rumble(Vec<Cause>);

impl Rumble {
    pub(crate) fn hear(&mut self, cue: &Cue) {
        match cue.kind {
            CueKind::Rumble { player, strength, seconds } if seconds > 0.0 => {
                let strength = strength.clamp(0.0, 1.0);
                self.0.push(Cause { player, strength, fading: strength / seconds });
            }
            CueKind::Restarted => self.0.clear(),
            _ => {}
        }
    }

    pub(crate) fn pass_time(&mut self, seconds: f32) {
        self.0.iter_mut().for_each(|it| it.strength -= it.fading * seconds);
        self.0.retain(|it| it.strength > 0.0);
    }

    /// From 0 to 1, for a gamepad that `feels` the causes of some players. Those of player 0 are everyone's.
    pub(crate) fn strength(&self, feels: impl Fn(u8) -> bool) -> f32 {
        self.0.iter().filter(|it| feels(it.player)).map(|it| it.strength).fold(0.0, f32::max)
    }
}

#[test]
fn the_strongest_cause_is_felt_and_each_fades() {
    let mut rumble = Rumble::default();
    for (player, strength, seconds) in [(0, 0.25, 2.0), (0, 0.25, 2.0), (2, 1.0, 0.5)] {
        rumble.hear(&Cue {
            tick: 1,
            ordinal: 0,
            source: wirework_ecs::Entity::NONE,
            kind: CueKind::Rumble { player, strength, seconds },
        });
    }
    let felt = [0.0, 0.25, 0.75, 1.0].map(|seconds| {
        rumble.pass_time(seconds);
        [1, 2].map(|own| rumble.strength(|player| [0, own].contains(&player)))
    });
    assert_eq!(felt, [[0.25, 1.0], [0.21875, 0.5], [0.125; 2], [0.0; 2]]);
}
