//! What the ready-made particles are.

use wirework_ecs::{Color, List, Vec3};

use super::{ParticlePreset, ParticleShape, Particles};

/// From `0xRRGGBBAA`.
fn colors(all: &[u32]) -> List<Color> {
    all.iter()
        .map(|it| it.to_be_bytes().map(|byte| f32::from(byte) / 255.0))
        .map(|[r, g, b, a]| Color { r, g, b, a })
        .collect()
}

fn sizes(all: &[f32]) -> List<f32> {
    all.iter().copied().collect()
}

impl Particles {
    /// It as [custom](ParticlePreset::Custom) ones, the chief first, which together look the same.
    #[rustfmt::skip]
    pub fn layers(&self) -> Vec<Particles> {
        let &Particles { on, amount, scale, tint, .. } = self;
        let own = || Particles { on, amount, scale, tint, preset: ParticlePreset::Custom, ..Particles::default() };
        let sparks = || Particles {
            rate: 60.0, count: 36, life: 0.7, speed: 6.0, spread: 60.0, gravity: 9.8, drag: 1.0, variation: 0.6, glow: 4.5, stretch: 0.035,
            sizes: sizes(&[0.07, 0.03]), colors: colors(&[0xffe9a0ff, 0xffc030ff, 0xe0701000]), ..own()
        };
        let smoke = || Particles {
            rate: 12.0, count: 14, life: 3.2, speed: 1.0, spread: 22.0, area: Vec3::splat(0.25), gravity: -0.6, drag: 0.7, glow: 0.0, spin: 30.0,
            shape: ParticleShape::Puff, sizes: sizes(&[0.5, 1.5, 2.4]), colors: colors(&[0x6c686400, 0x787470e0, 0x88847fa0, 0x98948f48, 0xa8a4a000]), ..own()
        };
        let flames = || Particles {
            rate: 40.0, count: 18, life: 0.75, speed: 0.7, spread: 14.0, area: Vec3::new(0.3, 0.05, 0.3), gravity: -3.6, drag: 0.8, glow: 1.3, spin: 110.0,
            shape: ParticleShape::Flame, sizes: sizes(&[0.5, 0.62, 0.4, 0.12]), colors: colors(&[0xffe07000, 0xffcc40f0, 0xf5900cd8, 0xc8480480, 0x50140400]), ..own()
        };
        match self.preset {
            ParticlePreset::Sparks => vec![sparks()],
            ParticlePreset::Smoke => vec![smoke()],
            ParticlePreset::Dust => vec![Particles {
                rate: 10.0, count: 10, life: 1.1, speed: 2.2, spread: 85.0, gravity: -0.2, drag: 3.2,
                sizes: sizes(&[0.35, 0.9, 1.2]), colors: colors(&[0xe4d0ac60, 0xe4d0acb0, 0xe8d8bc58, 0xe8d8bc00]), ..smoke()
            }],
            ParticlePreset::Fire => vec![
                flames(),
                Particles { rate: 4.0, count: 6, life: 1.5, speed: 1.3, spread: 35.0, gravity: -0.8, stretch: 0.02, sizes: sizes(&[0.04, 0.02]), ..sparks() },
                Particles {
                    rate: 3.0, count: 3, life: 2.2, speed: 1.4, spread: 10.0,
                    sizes: sizes(&[0.3, 0.8, 1.3]), colors: colors(&[0x30303000, 0x38383810, 0x44444448, 0x50505020, 0x60606000]), ..smoke()
                },
            ],
            ParticlePreset::Explosion => vec![
                Particles {
                    rate: 0.0, count: 24, life: 0.6, speed: 9.0, spread: 180.0, gravity: -3.0, drag: 6.0, variation: 0.5, glow: 1.6,
                    sizes: sizes(&[1.0, 2.3, 2.4]), colors: colors(&[0xfff0a0ff, 0xffc838ff, 0xe07810e0, 0x70280890, 0x20100800]), ..flames()
                },
                Particles {
                    rate: 0.0, count: 18, life: 2.4, speed: 6.0, spread: 180.0, gravity: -2.4, drag: 3.0, variation: 0.45,
                    sizes: sizes(&[1.0, 2.6, 3.3, 3.8]), colors: colors(&[0x30282400, 0x3c3834c8, 0x50504c90, 0x68686840, 0x80808000]), ..smoke()
                },
                Particles { rate: 0.0, count: 60, life: 1.0, speed: 15.0, spread: 180.0, sizes: sizes(&[0.12, 0.05]), ..sparks() },
                Particles { rate: 0.0, count: 1, life: 0.16, speed: 0.0, variation: 0.0, glow: 6.0, sizes: sizes(&[4.0, 8.0]), colors: colors(&[0xfff0d0ff, 0xffa04000]), ..own() },
            ],
            ParticlePreset::Glitter => vec![Particles {
                rate: 8.0, count: 20, life: 0.9, speed: 2.4, spread: 180.0, area: Vec3::splat(0.4), gravity: -0.6, drag: 3.5, variation: 0.5, glow: 5.0,
                shape: ParticleShape::Star, sizes: sizes(&[0.1, 0.42, 0.25, 0.0]), colors: colors(&[0xffffffff]), ..own()
            }],
            ParticlePreset::Custom => vec![self.clone()],
        }
    }
}
