//! Hearing one sound at a time, with no game running.
//!
//! Any field that holds a sound has a button for it, and a field returns only its value. So what is asked for waits here until the
//! step's edits have been made, and is then heard as they have left it.

use std::cell::RefCell;

use imgui::Ui;
use wirework_player::Audition;
use wirework_project::Project;
use wirework_sim::{Media, SoundSettings};

use crate::landmark::landmark;
use crate::paint;
use crate::theme::Icon;
use crate::widgets::icon_toggle;

/// How many peaks a waveform has.
const PEAKS: usize = 512;

thread_local! {
    /// The name of the sound to play next. An empty one asks for silence.
    static ASKED: RefCell<Option<String>> = const { RefCell::new(None) };
    /// That of the one which plays, and the share of it that has.
    static HEARD: RefCell<Option<(String, f32)>> = const { RefCell::new(None) };
}

/// Plays the sound that fields call `name` from its start, in place of any other.
pub(crate) fn play(name: &str) {
    ASKED.set(Some(name.to_owned()));
}

pub(crate) fn stop() {
    play("");
}

/// How much of a sound has been heard, from 0 to 1, if it is playing.
pub(crate) fn progress(name: &str) -> Option<f32> {
    HEARD.with_borrow(|heard| heard.as_ref().filter(|it| it.0 == name).map(|it| it.1))
}

pub(crate) fn toggle(name: &str) {
    if progress(name).is_some() { stop() } else { play(name) }
}

/// A square button that plays or stops a sound. While that plays, it also has the landmark `hearing/SOUND`.
pub(crate) fn button(ui: &Ui, name: &str, sound: &str) {
    let (_greyed, is_playing) = (ui.begin_disabled(sound.is_empty()), progress(sound).is_some());
    let (icon, tip) = if is_playing { (Icon::Square, "Stop") } else { (Icon::Play, "Hear it") };
    if icon_toggle(ui, name, icon, is_playing, tip, "") {
        toggle(sound);
    }
    is_playing.then(|| landmark(ui, format_args!("hearing/{sound}")));
}

/// A sound as it is drawn.
pub(crate) struct Waveform {
    pub seconds: f32,
    /// From 0 to 1. A file that is streamed has none.
    pub peaks: Vec<f32>,
}

#[derive(Default)]
pub(crate) struct Hearing {
    audition: Audition,
    /// The sound that plays, with its length and how long it has played, in seconds.
    playing: Option<(String, f32, f32)>,
    /// The last that was asked for, with the settings and the size of the file that it is of.
    waveform: Option<((SoundSettings, usize), Option<Waveform>)>,
}

impl Hearing {
    /// `None` for a file that cannot be played.
    pub(crate) fn waveform(&mut self, settings: &SoundSettings, media: &Media) -> Option<&Waveform> {
        let bytes = media.file(&settings.file).and_then(|it| it.as_ref().ok()).map_or(0, |it| it.len());
        let key = (settings.clone(), bytes);
        if self.waveform.as_ref().is_none_or(|it| it.0 != key) {
            let outline = self.audition.outline(settings, media, PEAKS);
            self.waveform = Some((key, outline.map(|(seconds, peaks)| Waveform { seconds, peaks })));
        }
        self.waveform.as_ref()?.1.as_ref()
    }

    /// Comes last in each step. Gives why what was asked for will not be heard, if that is news.
    pub(crate) fn advance(&mut self, ui: &Ui, project: &Project) -> Option<String> {
        self.playing.iter_mut().for_each(|it| it.2 += ui.io().delta_time);
        if self.playing.take_if(|(_, length, played)| played >= length).is_some() {
            paint::again();
        }
        let failure =
            ASKED.take().and_then(|name| self.begin(name, project.loaded().draft.names.media()).err());
        HEARD.set(self.playing.as_ref().map(|(name, length, played)| (name.clone(), played / length)));
        self.playing.is_some().then(|| paint::again_in(1.0 / 30.0));
        failure
    }

    fn begin(&mut self, name: String, media: &Media) -> Result<(), String> {
        paint::again();
        self.audition.stop();
        self.playing = None;
        let Some(settings) = media.sound(&name) else { return Ok(()) };
        let Some((seconds, _)) = self.audition.outline(&settings, media, 1) else {
            let cause = media.file(&settings.file).and_then(|it| it.clone().err());
            return Err(format!(
                "{} cannot be played: {}.",
                settings.file,
                cause.as_deref().unwrap_or("it cannot be read")
            ));
        };
        self.playing = Some((name, seconds.max(f32::EPSILON), 0.0));
        self.audition.play(&settings, media).map_err(|error| format!("Nothing will be heard: {error}"))
    }
}
