//! Measures what drawing a game costs.

use std::time::{Duration, Instant};

use wirework_render_vk::{Options, Quality, Renderer};
use wirework_sim::Session;

use crate::interpolation::Interpolation;
use crate::picture::Picture;
use crate::{Between, Error, Flourishes};

/// These frames are not counted, nor any until the renderer has settled: they make pipelines and send textures.
const WARMING: usize = 5;

/// What drawing a game cost. Each figure is the median of the frames.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timings {
    /// The name of the device that drew.
    pub device: String,
    /// The quality that it drew at.
    pub quality: Quality,
    /// The device's time for each pass, in order, and for a whole frame. A pass counts as nothing in a frame that lacks it. There
    /// are none on a device that has no clock.
    pub passes: Vec<(&'static str, Duration)>,
    /// See `passes`.
    pub frame: Duration,
    /// The processor's time to bring the scene up to date with the world.
    pub gathering: Duration,
    /// Its time to cull that and record the frame.
    pub recording: Duration,
    /// How many instances the scene had.
    pub instances: usize,
    /// The draws of all passes.
    pub draws: u64,
    /// Their triangles.
    pub triangles: u64,
}

fn median<T: Ord + Default>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<T> = values.collect();
    values.sort();
    let middle = values.len() / 2;
    values.into_iter().nth(middle).unwrap_or_default()
}

/// Plays a game on with no window, and draws a frame halfway through each of some ticks. It waits for each, so that neither
/// processor is measured while the other holds it up.
pub fn time_frames(
    session: &mut Session,
    mut flourishes: Flourishes,
    size: [u32; 2],
    quality: Option<Quality>,
    frames: usize,
) -> Result<Timings, Error> {
    let (mut picture, mut interpolation) = (
        Picture::new(Renderer::offscreen(size, Options { quality, ..Options::default() })?),
        Interpolation::default(),
    );
    let (mut samples, mut instances) = (Vec::new(), 0);
    for drawn in 0.. {
        session.tick();
        let (cues, simulation) = (session.take_cues(), session.simulation());
        flourishes.after_tick(simulation, &cues);
        let start = Instant::now();
        interpolation.after_tick(simulation);
        let between = Between {
            place: &|entity| interpolation.place(simulation.world(), entity, 0.5),
            share: 0.5,
            flourishes: &flourishes,
        };
        let gathering = picture.render(session, between, |renderer, frame| {
            let gathering = start.elapsed();
            instances = frame.scene.map_or(0, |scene| scene.instances());
            renderer.time_passes(true);
            renderer.draw(frame).and_then(|()| renderer.finish()).map(|()| gathering)
        })?;
        // Probes that never rest, as under a running sun, are part of what a frame costs.
        if drawn >= WARMING && (picture.renderer.is_settled() || !samples.is_empty() || drawn > 40 * WARMING)
        {
            samples.push((gathering, picture.renderer.statistics()));
        }
        if samples.len() >= frames {
            break;
        }
    }
    let all = || samples.iter().map(|it| &it.1);
    let names = all().max_by_key(|it| it.passes.len()).into_iter().flat_map(|it| &it.passes).map(|it| it.0);
    let time_of = |name: &str| {
        median(all().map(|it| it.passes.iter().filter(|pass| pass.0 == name).map(|pass| pass.1).sum()))
    };
    Ok(Timings {
        device: picture.renderer.device_name().to_owned(),
        quality: picture.renderer.quality(),
        passes: names.map(|name| (name, time_of(name))).collect(),
        frame: median(all().map(|it| it.passes.iter().map(|pass| pass.1).sum())),
        gathering: median(samples.iter().map(|it| it.0)),
        recording: median(all().map(|it| it.recording)),
        instances,
        draws: median(all().map(|it| it.draws)),
        triangles: median(all().map(|it| it.triangles)),
    })
}
