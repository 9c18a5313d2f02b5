//! The sky, the time of day, and the air.

use wirework_ecs::{Color, Entity, Quat, Text, Vec3, World, component, reflect_enum};
use wirework_graph::{Machine, nodes};

use super::{Looks, PictureName, ruling};
use crate::engine::Engine;
use crate::simulation::DT;
use crate::stage::Stage;

reflect_enum! {
    /// What is behind a level, and lights it from all round.
    pub enum SkyKind {
        /// The Earth's air, with a sun, clouds, a moon and stars.
        Atmosphere = "atmosphere",
        /// A panorama.
        Picture = "picture",
        /// A plain fade from one colour to another.
        Colors = "colors",
    }
}

reflect_enum! {
    /// A kind of light and weather.
    pub enum SkyPreset {
        /// A fair afternoon.
        Day = "day",
        /// A low, warm sun.
        GoldenHour = "golden_hour",
        /// The sun on the horizon.
        Sunset = "sunset",
        /// Moonlight and stars.
        Night = "night",
        /// Soft, grey light.
        Overcast = "overcast",
        /// Early, with fog on the ground.
        Misty = "misty",
        /// Even, white light before a grey backdrop.
        Studio = "studio",
        /// Darkness, but for the level's own lights.
        Off = "off",
    }
}

component! {
    /// The level's sky, its sun and its air. A level with none has a fair afternoon; of several, the first that is not hidden counts.
    pub struct Sky {
        /// What is behind the level, and lights it from all round.
        kind: SkyKind = SkyKind::Atmosphere,
        /// A panorama in `assets`: twice as wide as high, or a cubemap as a cross or a strip. An HDR file lights best.
        picture: Text = Text::default() => asset(PictureName::KIND).only_if("kind=picture"),
        /// The colour overhead.
        zenith: Color = Color::rgb(0.78, 0.78, 0.8) => only_if("kind=colors"),
        /// The colour at the horizon.
        horizon: Color = Color::rgb(0.58, 0.58, 0.6) => only_if("kind=colors"),
        /// A factor on the light of the picture or the colours.
        brightness: f32 = 1.0 => range(0.0, 20.0).only_if("kind=picture|colors"),
        /// The time of day. The sun rises at 6 in the east, which is +X, and sets at 18.
        hour: f32 = 15.0 => range(0.0, 24.0),
        /// How many seconds a whole day and night take. With 0 the hour stands still.
        day_length: f32 = 0.0 => range(0.0, 1_000_000.0),
        /// How many degrees the sun's path, and a picture, are turned to the left.
        bearing: f32 = 0.0 => range(-360.0, 360.0),
        /// How many degrees up the sun is at noon.
        noon_height: f32 = 51.0 => range(5.0, 90.0),
        /// A factor on the light of the sun and the moon.
        sunlight: f32 = 1.0 => range(0.0, 10.0),
        /// It multiplies their colour.
        sun_color: Color = Color::WHITE,
        /// From clear to overcast. Past 0.6 they begin to hide the sun.
        clouds: f32 = 0.45 => range(0.0, 1.0).only_if("kind=atmosphere|colors"),
        /// How fast they drift, and how far scattered plants sway.
        wind: f32 = 1.0 => range(0.0, 50.0),
        /// The colour of the land beyond the level, which also bounces light up at it.
        ground: Color = Color::rgb(0.51, 0.53, 0.48) => only_if("kind=atmosphere|colors"),
        /// A factor on all light, as a camera's exposure is.
        exposure: f32 = 1.0 => range(0.0, 20.0),
        /// The metres at which haze has taken two thirds of a colour. With 0 there is none. Shadows reach as far as can be seen.
        haze: f32 = 200.0 => range(0.0, 100_000.0),
        /// Nothing further than this many metres is drawn. With 0 there is no limit.
        draw_distance: f32 = 0.0 => range(0.0, 100_000.0),
        /// Whether fog lies on the ground.
        fog: bool = false,
        /// The metres at which it has taken two thirds of a colour, at its own height.
        fog_distance: f32 = 30.0 => range(0.1, 10_000.0).only_if("fog"),
        /// The height in the world at which it lies.
        fog_height: f32 = 0.0 => only_if("fog"),
        /// The metres above that at which it is a third as thick.
        fog_thickness: f32 = 3.0 => range(0.01, 10_000.0).only_if("fog"),
        /// It multiplies the colour that it takes from the horizon.
        fog_color: Color = Color::WHITE => only_if("fog"),
    }
}

impl Sky {
    /// The one that counts in a world, with its entity.
    pub fn of(world: &World) -> Option<(Entity, &Sky)> {
        ruling(world)
    }

    /// The unit direction towards the sun.
    pub fn sun(&self) -> Vec3 {
        let (up, east) = libm::sincosf((self.hour - 6.0) * (std::f32::consts::PI / 12.0));
        let (high, south) = libm::sincosf(self.noon_height.to_radians());
        Quat::from_rotation_y(self.bearing.to_radians()) * Vec3::new(east, up * high, up * south)
    }

    /// This one with a panorama, which has light of its own: so the sun is weaker, and it is dimmed if it outshines a fair day.
    #[must_use]
    pub fn with_picture(&self, name: &str, looks: &Looks) -> Sky {
        const GRID: u32 = 48;
        /// The mean light of a fair day's sky and land.
        const FAIR: f32 = 0.4;
        let mean = looks.picture(name).map_or(FAIR, |it| {
            let light = |nth: u32| {
                it.light_at(nth % GRID * it.size[0] / GRID, nth / GRID * it.size[1] / GRID).y.min(8.0)
            };
            (0..GRID * GRID).map(light).sum::<f32>() / (GRID * GRID) as f32
        });
        let brightness = ((FAIR / mean).clamp(0.01, 1.0) * 100.0).round() / 100.0;
        Sky {
            kind: SkyKind::Picture,
            picture: name.into(),
            brightness,
            sunlight: self.sunlight.min(0.7),
            ..self.clone()
        }
    }

    /// This one, with the light and the weather of a preset. Its sun's path, its day's length, its land and its distances stay.
    #[must_use]
    pub fn with_preset(&self, preset: SkyPreset) -> Sky {
        let &Sky { day_length, bearing, noon_height, wind, ground, haze, draw_distance, fog_height, .. } =
            self;
        let day = Sky {
            day_length,
            bearing,
            noon_height,
            wind,
            ground,
            haze,
            draw_distance,
            fog_height,
            ..Sky::default()
        };
        let plain = Sky { kind: SkyKind::Colors, clouds: 0.0, hour: 14.0, ..day.clone() };
        match preset {
            SkyPreset::Day => day,
            SkyPreset::GoldenHour => Sky {
                hour: 17.2,
                sun_color: Color::rgb(1.0, 232.0 / 255.0, 194.0 / 255.0),
                clouds: 0.4,
                sunlight: 1.35,
                exposure: 1.2,
                ..day
            },
            SkyPreset::Sunset => Sky { hour: 17.85, clouds: 0.5, sunlight: 1.25, exposure: 1.3, ..day },
            SkyPreset::Night => Sky { hour: 21.5, clouds: 0.3, ..day },
            SkyPreset::Overcast => Sky { hour: 13.0, clouds: 1.0, exposure: 1.15, ..day },
            SkyPreset::Misty => Sky { hour: 7.2, clouds: 0.55, fog: true, exposure: 1.1, ..day },
            SkyPreset::Studio => Sky { sunlight: 0.7, ..plain },
            SkyPreset::Off => Sky { sunlight: 0.0, brightness: 0.0, ..plain },
        }
    }
}

/// Moves the hour on, where a day has a length.
pub(crate) fn advance(stage: &mut Stage, machine: &mut Machine) {
    let running =
        Sky::of(&stage.world).filter(|(_, sky)| sky.day_length > 0.0 && machine.pace() > 0.0).map(|it| it.0);
    if let Some(sky) = running.and_then(|entity| stage.world.get_mut::<Sky>(entity)) {
        sky.hour = (sky.hour + 24.0 * DT * machine.pace() / sky.day_length).rem_euclid(24.0);
    }
}

fn hour(world: &World) -> f32 {
    Sky::of(world).map_or(Sky::default().hour, |(_, sky)| sky.hour.rem_euclid(24.0))
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Sky>();
    let library = &mut engine.nodes;
    nodes! { library, "Looks", call;
        /// Gives the level the light and the weather of a preset.
        #[also = "weather environment lighting skybox"]
        #[example = "set_sky(\"sunset\")"]
        Step set_sky(preset: SkyPreset) {
            let sky = call.host.ruling_mut::<Sky>("sky")?;
            *sky = sky.with_preset(preset);
        }
        /// Sets the time of day, from 0 to 24; and if it is given, how many seconds a whole day takes from now on. 0 stops the clock.
        #[also = "set_time_of_day day_night_cycle sun freeze"]
        #[example = "set_hour(5, day_length: 120)"]
        Step set_hour(hour: f32; day_length: wirework_graph::Optional<f32>) {
            let sky = call.host.ruling_mut::<Sky>("sky")?;
            (sky.hour, sky.day_length) = (hour.rem_euclid(24.0), day_length.0.unwrap_or(sky.day_length));
        }
        /// The time of day, from 0 to 24.
        #[also = "time_of_day clock"]
        #[reads = "Sky Hidden"]
        Pure hour_of_day() -> f32 { hour(&call.host.world) }
        /// Whether the sun is down.
        #[also = "dark is_day"]
        #[reads = "Sky Hidden"]
        Pure is_night() -> bool { !(6.0..18.0).contains(&hour(&call.host.world)) }
    }
}
