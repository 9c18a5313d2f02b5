//! `bench`.

use std::sync::Arc;
use std::time::Duration;

use anstream::println;
use serde_json::json;
use wirework_player::{Timings, time_frames};
use wirework_sim::{Engine, TICKS_PER_SECOND};

use crate::Failure;
use crate::arguments::Bench;

pub(crate) fn bench(engine: &Arc<Engine>, arguments: &Bench) -> Result<(), Failure> {
    let &Bench { size: size @ [width, height], frames, .. } = arguments;
    let (mut session, flourishes) =
        crate::run::played(engine, &arguments.game, (&arguments.play, size), |_| TICKS_PER_SECOND.into())?;
    let Timings { device, quality, passes, frame, gathering, recording, instances, draws, triangles, .. } =
        time_frames(&mut session, flourishes, size, arguments.quality, frames as usize)?;
    let (ms, quality) = (|time: Duration| time.as_micros() as f64 / 1e3, quality.name());
    if arguments.json {
        let passes: Vec<_> =
            passes.iter().map(|&(name, time)| json!({ "name": name, "ms": ms(time) })).collect();
        let all = json!({
            "device": device, "quality": quality, "size": size, "frames": frames, "passes": passes, "gpu_ms": ms(frame),
            "gather_ms": ms(gathering), "record_ms": ms(recording), "instances": instances, "draws": draws, "triangles": triangles,
        });
        println!("{all:#}");
        return Ok(());
    }
    let line = |&(name, time): &(&str, Duration)| println!("  {name:<22}{:>9.2} ms", ms(time));
    println!("{device}: {width}x{height}, {quality} quality, the median of {frames} frames");
    if passes.is_empty() {
        println!("GPU: it has no clock");
    } else {
        println!("GPU");
        passes.iter().chain([&("whole frame", frame)]).for_each(line);
    }
    println!("CPU");
    [("gather the scene", gathering), ("cull and record", recording), ("whole frame", gathering + recording)]
        .iter()
        .for_each(line);
    println!("{instances} instances, {draws} draws, {triangles} triangles");
    Ok(())
}
