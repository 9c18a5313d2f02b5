//! Sunlight in the Earth's air: scattered once by molecules and by dust, and absorbed by ozone. Lengths are in kilometres.

use glam::Vec3;

const RADIUS: f32 = 6360.0;
/// The heights at which molecules and dust are a third as dense.
const HEIGHTS: [f32; 2] = [8.0, 1.2];
/// What each scatters at sea level. The dust is that of a very clear day.
const MOLECULES: Vec3 = Vec3::new(5.8e-3, 13.5e-3, 33.1e-3);
const DUST: f32 = 4e-3;
/// What ozone absorbs, as if it were spread as the molecules are.
const OZONE: Vec3 = Vec3::new(1.3e-3, 2.6e-3, 0.15e-3);
/// How much dust scatters onwards, from 0 to 1.
const FORWARDNESS: f32 = 0.7;
/// What has been scattered before, as a share of the sun at its zenith. Without it a horizon is dark and yellow.
const SKYLIGHT: Vec3 = Vec3::new(0.26, 0.42, 0.66);
const STEPS: u32 = 10;

/// The column of something with a scale height, in kilometres at sea level, from a height to space along a ray that has a cosine
/// with up. It is Chapman's function, in Schüler's approximation.
fn column(scale: f32, height: f32, up: f32) -> f32 {
    let (x, density) = ((RADIUS + height) / scale, (-height / scale).exp());
    let level = (std::f32::consts::FRAC_PI_2 * x).sqrt();
    let rising = level / ((level - 1.0) * up.abs() + 1.0) * density;
    let lowest = x * (1.0 - up * up).sqrt() - RADIUS / scale;
    scale * if up >= 0.0 { rising } else { 2.0 * level * (-lowest).min(30.0).exp() - rising }
}

fn passing([molecules, dust]: [f32; 2]) -> Vec3 {
    (-((MOLECULES + OZONE) * molecules + 1.1 * DUST * dust)).map(f32::exp)
}

/// The share of the sun's light that comes down to a height, when its direction has a cosine with up.
pub(super) fn sunlight(height: f32, up: f32) -> Vec3 {
    passing(HEIGHTS.map(|scale| column(scale, height, up.clamp(-1.0, 1.0))))
}

/// The light from a direction above the horizon, in no particular unit.
pub(super) fn light_from(direction: Vec3, sun: Vec3) -> Vec3 {
    let cosine = direction.dot(sun);
    let squared = FORWARDNESS * FORWARDNESS;
    let phases = [
        0.75 * (1.0 + cosine * cosine),
        (1.0 - squared) / (1.0 + squared - 2.0 * FORWARDNESS * cosine).powf(1.5),
    ];
    let top = ((RADIUS * direction.y).powi(2) + 2.0 * RADIUS * 40.0).sqrt() - RADIUS * direction.y;
    let skylight = SKYLIGHT * sunlight(20.0, sun.y).y.max(1e-4) * (0.12 + sun.y.max(0.0));
    let (mut light, mut left) = (Vec3::ZERO, Vec3::ONE);
    for step in 0..STEPS {
        let [from, to] = [step, step + 1].map(|it| top * (it as f32 / STEPS as f32).powi(2));
        let point = Vec3::Y * RADIUS + direction * (from + to) / 2.0;
        let height = (point.length() - RADIUS).max(0.0);
        let amounts = HEIGHTS.map(|scale| (-height / scale).exp() * (to - from));
        let (molecules, dust, passed) = (MOLECULES * amounts[0], DUST * amounts[1], passing(amounts));
        let direct =
            sunlight(height, point.normalize().dot(sun)) * (molecules * phases[0] + dust * phases[1]);
        let taken = (MOLECULES + OZONE) * amounts[0] + 1.1 * dust;
        light += left * (direct + skylight * (molecules + dust)) * (1.0 - passed) / taken;
        left *= passed;
    }
    light
}
