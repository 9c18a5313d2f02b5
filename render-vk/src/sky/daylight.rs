//! The colours that follow from a sky.

use glam::{FloatExt, Vec3};
use wirework_assets::model::{Layout, Picture};

use super::table::Table;
use super::{Backdrop, Sky, air};

const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
/// A high sun's colour, which with the sky's blue makes white.
const SUNLIGHT: Vec3 = Vec3::new(1.07, 1.0, 0.86);
/// The moon's light as a share of the sun's, and the night sky overhead and at the horizon: as an eye that is used to the dark
/// has them, or a film.
const MOONLIGHT: Vec3 = Vec3::new(0.058, 0.085, 0.174);
const NIGHT: [Vec3; 2] = [Vec3::new(0.006, 0.012, 0.034), Vec3::new(0.022, 0.036, 0.07)];
/// By the sine of the sun's height: how bright the clear sky makes a white floor. The eye makes up for most of a dusk.
const BRIGHTNESS: [(f32, f32); 6] =
    [(-0.24, 0.0), (-0.12, 0.012), (-0.04, 0.055), (0.04, 0.14), (0.2, 0.225), (0.6, 0.28)];

/// The colours that follow from a sky.
pub(crate) struct Daylight {
    /// The clear sky's, unless it is a panorama.
    pub(crate) table: Option<Picture>,
    /// The light of the sun or the moon.
    pub(crate) direct: Vec3,
    pub(crate) is_moonlit: bool,
    /// Away from the sun, and under it.
    pub(crate) horizon: [Vec3; 2],
    /// A cloud's lit side and its shade.
    pub(crate) clouds: [Vec3; 2],
    pub(crate) land: Vec3,
    pub(crate) sun_disc: Vec3,
    /// How much the moon and the stars show, from 0 to 1.
    pub(crate) moon: f32,
    pub(crate) stars: f32,
}

/// 0 at `from`, 1 at `to`, and an S-curve between.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn fade([zenith, horizon]: [Vec3; 2], direction: Vec3) -> Vec3 {
    zenith.lerp(horizon, (1.0 - direction.y).powi(6))
}

impl Daylight {
    pub(crate) fn of(sky: &Sky) -> Daylight {
        let sunlight = sky.sun_color.rgb * sky.sun_strength * (sky.sun().y * 20.0 + 1.0).clamp(0.0, 1.0);
        match &sky.backdrop {
            Backdrop::Atmosphere => Daylight::of_air(sky),
            Backdrop::Colors { zenith, horizon } => Daylight::under(
                sky,
                &Table::of(|direction| fade([zenith.rgb, horizon.rgb], direction)),
                [sunlight; 2],
            ),
            Backdrop::Panorama { picture, strength, .. } => Daylight {
                table: None,
                horizon: [horizon_of(picture) * *strength; 2],
                ..Daylight::under(sky, &Table::of(|_| Vec3::ZERO), [sunlight; 2])
            },
        }
    }

    fn of_air(sky: &Sky) -> Daylight {
        let (height, overcast) = (sky.sun().y, ramp(0.6, 1.0, sky.clouds));
        // From lower down, the air that it still lights is too high and thin to give a colour.
        let lowest = height.max(-0.07);
        let sun = Vec3::new((1.0 - lowest * lowest).max(0.0).sqrt(), lowest, 0.0);
        let mut table = Table::of(|direction| air::light_from(direction, sun));
        let brightness = BRIGHTNESS.array_windows().fold(0.0, |sum, [(from, dim), (to, bright)]| {
            sum + (bright - dim) * ((height - from) / (to - from)).clamp(0.0, 1.0)
        });
        let (gain, night) = (brightness / table.on_floor().dot(LUMINANCE), ramp(0.05, -0.1, height));
        table.change(|direction, light| {
            // Towards the horizon and the sun it is many times brighter than overhead, which no display has room for.
            let clear = light * gain * 1.3 / (1.0 + (light * gain).dot(LUMINANCE) * 0.95)
                + fade(NIGHT, direction) * night;
            let grey =
                Vec3::new(0.94, 1.0, 1.09) * (brightness * 2.0 + 0.02 * night) * (1.0 + 0.4 * direction.y);
            clear.lerp(grey, overcast * 0.9)
        });
        let white = SUNLIGHT * sky.sun_color.rgb * sky.sun_strength * (1.0 - 0.93 * overcast);
        // Nor has it room for how much a low sun dims.
        let through = |altitude: f32, up: f32| {
            (air::sunlight(altitude, up) / air::sunlight(0.0, 1.0)).map(|it| it.powf(0.62))
        };
        let (is_moonlit, moonlight) = (height < -0.03, white * MOONLIGHT * ramp(-0.03, -0.17, height));
        let direct = white * through(0.0, height.max(0.0)) * ramp(-0.03, 0.03, height) + moonlight;
        let on_clouds = white * through(2.0, height.max(0.0)) * ramp(-0.14, 0.03, height) + moonlight * 0.35;
        Daylight {
            is_moonlit,
            sun_disc: white * through(0.0, height.max(0.0)) * ramp(-0.06, 0.0, height) * (1.0 - overcast),
            moon: ramp(0.08, -0.08, height) * (1.0 - overcast),
            stars: ramp(-0.06, -0.2, height) * (1.0 - overcast),
            ..Daylight::under(sky, &table, [direct, on_clouds])
        }
    }

    /// With a direct light on the ground, and one on the clouds.
    fn under(sky: &Sky, table: &Table, [direct, on_clouds]: [Vec3; 2]) -> Daylight {
        let (clear, horizon, cover) = (table.on_floor(), table.horizon(), sky.clouds.clamp(0.0, 1.0));
        let shade = clear.lerp(horizon[0], 0.6) * 0.85.lerp(0.8, cover);
        let clouds = [shade * 1.15 + on_clouds * 0.42, shade];
        let skylight = clear.lerp(clouds[0].midpoint(shade), cover * cover * 0.8);
        Daylight {
            table: Some(table.picture()),
            land: sky.ground.rgb * (skylight + direct * sky.sun().y.abs()),
            direct,
            is_moonlit: false,
            horizon,
            clouds,
            sun_disc: direct,
            moon: 0.0,
            stars: 0.0,
        }
    }
}

/// The mean light a little above a panorama's horizon.
fn horizon_of(picture: &Picture) -> Vec3 {
    const POINTS: u32 = 96;
    let [width, height] = picture.size;
    // A strip's third and fourth faces are up and down.
    let is_level = |nth: &u32| picture.layout() != Some(Layout::Strip) || nth * 3 / POINTS != 1;
    let lights =
        (0..POINTS).filter(is_level).map(|nth| picture.light_at(nth * width / POINTS, height * 47 / 100));
    let sum: glam::Vec4 = lights.map(|light| light.min(Vec3::splat(4.0)).extend(1.0)).sum();
    sum.truncate() / sum.w
}
