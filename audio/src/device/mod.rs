//! Keeps a renderer playing on the default device, whichever that is, from a thread of its own.
//!
//! The renderer is lent to each device's callback, and comes back when that is dropped. So voices outlive a
//! device, with no lock. While there is none, this thread lets their time pass.

mod callback;
mod system;

use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use self::callback::{Callback, Health};
pub(crate) use self::system::System;
use crate::error::Error;
use crate::renderer::Renderer;

/// How often the thread looks at the device's health, or lets time pass.
const ROUND: Duration = Duration::from_millis(20);
/// The longest that making or dropping a mixer waits for a device.
const PATIENCE: Duration = Duration::from_secs(1);

/// Where devices come from.
pub(crate) trait Host: Send + 'static {
    /// It plays until it is dropped.
    type Stream;
    /// Tells one device from another.
    type Id: PartialEq;
    /// How often to try for a device, or to ask which is the default.
    const RETRY: Duration;
    /// A device that asks for no samples in this long has gone.
    const STALL: Duration;

    fn default_id(&self) -> Option<Self::Id>;

    /// Opens the default device, and gives it `callback`.
    fn open(&self, callback: Callback) -> Result<Self::Stream, String>;
}

/// The thread, which ends when this is dropped.
pub(crate) struct Follower {
    keep_going: Option<Sender<()>>,
    /// Gives the outcome of the first attempt, and closes when the thread has let go of the device.
    news: Receiver<Option<String>>,
}

impl Follower {
    pub(crate) fn start(host: impl Host, renderer: Box<Renderer>) -> (Option<Self>, Option<Error>) {
        let ((keep_going, going), (report, news)) = (mpsc::channel(), mpsc::channel());
        let work = move || follow(&host, renderer, &going, &report);
        if let Err(error) = thread::Builder::new().name("sound device".into()).spawn(work) {
            return (None, Some(Error::Device(error.to_string())));
        }
        let cause = news.recv_timeout(PATIENCE).unwrap_or_else(|_| Some("it has not answered yet".into()));
        (Some(Self { keep_going: Some(keep_going), news }), cause.map(Error::Device))
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        self.keep_going = None;
        while self.news.recv_timeout(PATIENCE).is_ok() {}
    }
}

/// Returns, with nothing, when the mixer has been dropped.
fn follow<H: Host>(
    host: &H,
    mut renderer: Box<Renderer>,
    going: &Receiver<()>,
    report: &Sender<Option<String>>,
) -> Option<()> {
    let rest = || (going.recv_timeout(ROUND) == Err(RecvTimeoutError::Timeout)).then_some(());
    let mut report = Some(report);
    loop {
        // The moment up to which the voices have played.
        let mut played_to = Instant::now();
        let next_attempt = played_to + H::RETRY;
        let (callback, health, returned) = Callback::lend(renderer);
        let (id, stream) = (host.default_id(), host.open(callback));
        if let Some(report) = report.take() {
            let _ = report.send(stream.as_ref().err().cloned());
        }
        if stream.is_ok() {
            played_to = watch(host, id, &health, rest)?;
        }
        drop(stream);
        renderer = returned.recv().ok()?;
        loop {
            played_to += renderer.pass(played_to.elapsed());
            if Instant::now() >= next_attempt {
                break;
            }
            rest()?;
        }
    }
}

/// Waits until a device fails, stalls or is no longer the default, and returns when it last played.
fn watch<H: Host>(
    host: &H,
    id: Option<H::Id>,
    health: &Health,
    rest: impl Fn() -> Option<()>,
) -> Option<Instant> {
    let (mut played, mut asked) = (Instant::now(), Instant::now());
    loop {
        rest()?;
        if health.called.swap(false, Ordering::Relaxed) {
            played = Instant::now();
        }
        let asks = asked.elapsed() >= H::RETRY;
        if health.failed.load(Ordering::Relaxed)
            || played.elapsed() > H::STALL
            || asks && host.default_id() != id
        {
            return Some(played);
        }
        if asks {
            asked = Instant::now();
        }
    }
}

#[cfg(test)]
mod tests;
