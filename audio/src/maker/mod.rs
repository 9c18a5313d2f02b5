//! The sound maker.
//!
//! Each preset writes a [`Score`] of [`Layer`]s: tones and bands of noise, each with an envelope. One
//! synthesiser plays every score, so each tweak acts on each preset, and a loop is seamless because what runs
//! past its end is added to its beginning.

mod ambience;
mod car;
mod effects;
mod finish;
mod layer;
mod music;
mod random;
mod recipe;
mod struck;
mod synthesis;
mod wavetable;

use self::layer::Score;
use self::random::Random;
pub use self::recipe::{Preset, Recipe, Wave};
use crate::sound::Sound;

/// In Hz: that of most devices, which then need no resampling.
const SAMPLE_RATE: f32 = 48_000.0;

impl Sound {
    /// Synthesises a recipe, the same each time. Keep the result: a loop takes tens of milliseconds.
    pub fn made(recipe: &Recipe) -> Self {
        let random = &mut Random::new(recipe.variation);
        let score = match recipe.preset {
            Preset::Jump => effects::jump(random),
            Preset::Coin => effects::coin(random),
            Preset::Shoot => effects::shoot(random),
            Preset::Hit => effects::hit(random),
            Preset::Explosion => effects::explosion(random),
            Preset::PowerUp => effects::power_up(random),
            Preset::Click => effects::click(random),
            Preset::Footstep => struck::footstep(random),
            Preset::Impact => struck::impact(random),
            Preset::Land => struck::land(random),
            Preset::Whoosh => effects::whoosh(random),
            Preset::Splash => effects::splash(random),
            Preset::Bell => struck::bell(random),
            Preset::Creak => struck::creak(random),
            Preset::Grind => struck::grind(random),
            Preset::Crash => struck::crash(random),
            Preset::Beep => effects::beep(random),
            Preset::Win => effects::win(random),
            Preset::Lose => effects::lose(random),
            Preset::Wind => ambience::wind(random),
            Preset::Rain => ambience::rain(random),
            Preset::Hum => ambience::hum(random),
            Preset::Fire => ambience::fire(random),
            Preset::Drips => ambience::drips(random),
            Preset::Birds => ambience::birds(random),
            Preset::Waves => ambience::waves(random),
            Preset::CalmMusic => music::compose(&music::CALM, random),
            Preset::BrightMusic => music::compose(&music::BRIGHT, random),
            Preset::TenseMusic => music::compose(&music::TENSE, random),
            Preset::MysteryMusic => music::compose(&music::MYSTERY, random),
        };
        Self::from_score(&score, &recipe.tweaks(), random)
    }

    /// A seamless loop of a four-cylinder engine at 3,000 rpm. Let pitch follow the revs, and volume and
    /// brightness the throttle.
    pub fn engine() -> Self {
        let random = &mut Random::new(0);
        Self::from_score(&car::engine(random), &recipe::Tweaks::NONE, random)
    }

    /// A seamless loop of screeching tyres.
    pub fn tyres() -> Self {
        Self::from_score(&car::tyres(), &recipe::Tweaks::NONE, &mut Random::new(0))
    }

    fn from_score(score: &Score, tweaks: &recipe::Tweaks, random: &mut Random) -> Self {
        let mut channels = synthesis::play(score, tweaks, random);
        finish::finish(&mut channels, score, tweaks);
        Self::from_samples(SAMPLE_RATE as u32, channels)
    }
}
