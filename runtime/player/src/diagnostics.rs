//! The overlay that F1 shows: speeds, counts, the watchdog and the last lines of the log.

use std::collections::VecDeque;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use wirework_ecs::Vec2;
use wirework_render_vk::{Canvas, Color, Rect, Statistics, TextStyle};
use wirework_sim::{Census, Cue, CueKind, Simulation, Viewpoint};

/// How many frames the speeds are averaged over.
const FRAMES: usize = 60;
const LOG_LINES: usize = 5;
const WATCHDOG_LINES: usize = 6;
const LONGEST_LINE: usize = 110;
/// The colours of figures, of what is well, of what is not, and of the log.
const INKS: [u32; 4] = [0xe4e7ee, 0x62d196, 0xff8f7a, 0xa8afbd];

/// The time since some moment, as a [debugger's profile](wirework_sim::debug::Debugger::set_clock) wants it.
pub fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// What a game and its drawing have of each kind of thing, and the memory of the process, as lines of text.
pub fn counts(census: Census, drawing: &Statistics) -> [String; 4] {
    let (Census { entities, bodies, awake, graphs, waiting, .. }, megabytes) =
        (census, |bytes: u64| bytes / 1_000_000);
    let memory = memory_stats::memory_stats()
        .map(|it| format!("{} MB of memory, ", megabytes(it.physical_mem as u64)));
    [
        format!("{entities} entities, {bodies} bodies, {awake} awake"),
        format!("{graphs} graphs, {waiting} runs waiting"),
        format!("{} draws, {} triangles", drawing.draws, drawing.triangles),
        format!("{}{} MB on the GPU", memory.unwrap_or_default(), megabytes(drawing.bytes)),
    ]
}

#[derive(Default)]
pub(crate) struct Diagnostics {
    pub is_shown: bool,
    /// Of the last frames: their length, and how much of that their ticks took.
    frames: VecDeque<[Duration; 2]>,
    /// Each line, and whether it is a fault.
    log: VecDeque<(String, bool)>,
}

fn keep<T>(list: &mut VecDeque<T>, item: T, most: usize) {
    list.push_back(item);
    list.drain(..list.len().saturating_sub(most));
}

impl Diagnostics {
    pub(crate) fn note_frame(&mut self, length: Duration, ticking: Duration) {
        keep(&mut self.frames, [length, ticking], FRAMES);
    }

    pub(crate) fn hear(&mut self, cue: &Cue) {
        match &cue.kind {
            CueKind::Log(line) => keep(&mut self.log, (line.to_string(), false), LOG_LINES),
            CueKind::Fault { place, message, .. } => {
                keep(&mut self.log, (format!("{place}: {message}"), true), LOG_LINES)
            }
            _ => {}
        }
    }

    fn lines(
        &self,
        simulation: &Simulation,
        viewpoint: Viewpoint,
        drawing: &Statistics,
    ) -> Vec<(String, u32)> {
        let ([figures, well, amiss, logged], eye) = (INKS, viewpoint.position);
        let mean = |part: usize| {
            self.frames.iter().map(|it| it[part].as_secs_f64()).sum::<f64>() / self.frames.len().max(1) as f64
        };
        let gpu = drawing.passes.iter().map(|(_, time)| time.as_secs_f64() * 1e3).sum::<f64>();
        let speeds = [
            format!("{:.0} frames a second, tick {}", mean(0).max(1e-6).recip(), simulation.ticks()),
            format!("ticks {:.2} ms, GPU {gpu:.2} ms a frame", mean(1) * 1e3),
        ];
        let camera = format!("camera at ({:.1}, {:.1}, {:.1})", eye.x, eye.y, eye.z);
        let facts = speeds.into_iter().chain(counts(simulation.census(), drawing)).chain([camera]);
        let mut lines: Vec<_> = facts.map(|line| (line, figures)).collect();

        let mut warnings = simulation.watchdog(eye).peekable();
        lines.extend(warnings.peek().is_none().then(|| ("the watchdog sees nothing amiss".to_owned(), well)));
        lines.extend(warnings.by_ref().take(WATCHDOG_LINES).map(|line| (line, amiss)));
        lines.extend(
            Some(warnings.count()).filter(|&more| more > 0).map(|more| (format!("and {more} more"), amiss)),
        );
        lines.extend(
            self.log.iter().map(|(line, is_fault)| (line.clone(), if *is_fault { amiss } else { logged })),
        );
        lines
    }

    /// Draws it at the left of `area`, below where a game's own labels most often are.
    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas,
        area: Rect,
        simulation: &Simulation,
        viewpoint: Viewpoint,
        drawing: &Statistics,
    ) {
        let scale = ((area.max.y - area.min.y) / 720.0).max(0.8);
        let style = |color| TextStyle {
            size: 14.0 * scale,
            color: Color::hex(color),
            shadow: None,
            ..TextStyle::default()
        };
        let shortened = |line: &str| {
            line.chars()
                .take(LONGEST_LINE)
                .filter(|&it| it != '`')
                .map(|it| if it == '\n' { ' ' } else { it })
                .collect()
        };
        let lines: Vec<(String, _)> = self
            .lines(simulation, viewpoint, drawing)
            .iter()
            .map(|(line, color)| (shortened(line), style(*color)))
            .collect();
        let line = lines.iter().fold(Vec2::ZERO, |most, (text, style)| most.max(canvas.measure(text, style)));
        let (padding, size) = (Vec2::new(12.0, 8.0) * scale, line * Vec2::new(1.0, lines.len() as f32));
        let corner =
            Vec2::new(area.min.x + 12.0 * scale, area.min.y + 0.25 * (area.max.y - area.min.y)).round();
        let plate = Rect { min: corner, max: (corner + size + 2.0 * padding).round() };
        canvas.rect(plate, 8.0 * scale, Color::hex(0x10161f).with_alpha(0.96));
        for (nth, (text, style)) in lines.iter().enumerate() {
            canvas.text(text, corner + padding + Vec2::Y * line.y * nth as f32, style);
        }
    }
}
