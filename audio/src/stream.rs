//! A long sound on its way from a decoder to a voice, through a lock-free ring.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{Ordering, fence};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use rtrb::{Consumer, Producer, RingBuffer};

use crate::bridge::{self, BRIDGE, CONTEXT};
use crate::decode::Decoder;
use crate::resample::LONGEST_REACH;

/// Frames in a ring: 1.4 s at 48 kHz. Half of it outlasts a fade at the highest speed.
const RING: usize = 1 << 16;
/// How long the worker sleeps between rounds.
const REST: Duration = Duration::from_millis(20);

pub(crate) fn connect(bytes: Arc<[u8]>, looped: bool) -> (Feed, Stream) {
    let (producer, consumer) = RingBuffer::new(RING);
    let feed = Feed {
        bytes,
        looped,
        decoder: None,
        ring: producer,
        waiting: VecDeque::new(),
        sides: Default::default(),
        position: 0,
        finished: false,
    };
    (feed, Stream { ring: consumer, first: 0 })
}

/// Starts a thread that keeps the feeds sent to it full, until the sender is dropped.
pub(crate) fn start_worker() -> std::io::Result<Sender<Feed>> {
    let (sender, receiver) = mpsc::channel();
    let mut feeds = Vec::new();
    let work = move || {
        loop {
            match receiver.recv_timeout(if feeds.is_empty() { Duration::MAX } else { REST }) {
                Ok(feed) => feeds.push(feed),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            feeds.retain_mut(Feed::top_up);
        }
    };
    thread::Builder::new().name("sound streams".into()).spawn(work).map(|_| sender)
}

/// The decoder's end. Dropping it tells the voice that no more will come.
pub(crate) struct Feed {
    bytes: Arc<[u8]>,
    looped: bool,
    decoder: Option<Decoder>,
    ring: Producer<[f32; 2]>,
    /// Decoded frames for which the ring had no room.
    waiting: VecDeque<[f32; 2]>,
    sides: [Side; 2],
    /// Frames decoded in this pass through the file.
    position: i64,
    finished: bool,
}

#[derive(Default)]
struct Side {
    /// The latest samples, to bridge from.
    latest: Vec<f32>,
    /// The bridge at the start of this pass.
    offset: f32,
}

impl Feed {
    /// Fills the ring, and returns whether there is more to do later.
    pub(crate) fn top_up(&mut self) -> bool {
        while !self.ring.is_abandoned() {
            let room = self.ring.slots().min(self.waiting.len());
            if let Ok(chunk) = self.ring.write_chunk_uninit(room) {
                chunk.fill_from_iter(self.waiting.drain(..room));
            }
            if !self.waiting.is_empty() || self.finished {
                return !self.waiting.is_empty();
            }
            self.decode();
        }
        false
    }

    /// Damage ends a pass early, as the end of the file does.
    fn decode(&mut self) {
        if self.decoder.is_none() {
            (self.decoder, self.position) = (Decoder::open(self.bytes.clone()).ok(), 0);
        }
        let Some(planes) = self.decoder.as_mut().and_then(|decoder| decoder.next().ok()?) else {
            self.decoder = None;
            // Opening a file again for every few frames would take the whole thread.
            if !self.looped || self.position < RING as i64 / 2 {
                self.finish();
            }
            return;
        };
        for (side, plane) in self.sides.iter_mut().zip(&mut *planes) {
            if self.position == 0 {
                side.offset = bridge::offset(&side.latest, plane);
            }
            bridge::add(side.offset, self.position, plane);
            side.latest.extend(&plane[plane.len().saturating_sub(CONTEXT)..]);
            side.latest.drain(..side.latest.len().saturating_sub(CONTEXT));
        }
        let (left, right) = (&planes[0], &planes[planes.len() - 1]);
        self.waiting.extend(left.iter().zip(right).map(|(&left, &right)| [left, right]));
        self.position += left.len() as i64;
    }

    fn finish(&mut self) {
        let [left, right] = self.sides.each_ref().map(|side| {
            let mut tail = [0.0; BRIDGE];
            bridge::add(bridge::offset(&side.latest, &[]), 0, &mut tail);
            tail
        });
        self.waiting.extend(left.into_iter().zip(right).map(<[f32; 2]>::from));
        self.finished = true;
    }
}

/// The voice's end. Frames stay in the ring until the resampler can no longer reach them.
pub(crate) struct Stream {
    ring: Consumer<[f32; 2]>,
    /// The number of the oldest frame in the ring, counting through every pass.
    first: i64,
}

impl Stream {
    /// Whether all that there is before `frame` has come.
    pub(crate) fn has_reached(&self, frame: i64) -> bool {
        self.end().is_some() || self.first + self.ring.slots() as i64 >= frame
    }

    /// The number of frames in all, once the last has come.
    pub(crate) fn end(&self) -> Option<i64> {
        self.ring.is_abandoned().then(|| {
            fence(Ordering::Acquire);
            self.first + self.ring.slots() as i64
        })
    }

    /// Fills `window` with a channel from frame `first`, and with silence where the ring has nothing.
    pub(crate) fn read(&mut self, channel: usize, first: i64, window: &mut [f32]) {
        window.fill(0.0);
        let Ok(chunk) = self.ring.read_chunk(self.ring.slots()) else { return };
        let (older, newer) = chunk.as_slices();
        let frames = older.iter().chain(newer).skip((first - self.first).max(0) as usize);
        for (sample, frame) in window.iter_mut().skip((self.first - first).max(0) as usize).zip(frames) {
            *sample = frame[channel];
        }
    }

    /// Makes room, now that the voice has come to `frame`.
    pub(crate) fn release(&mut self, frame: i64) {
        let count = (frame - LONGEST_REACH as i64 - self.first).clamp(0, self.ring.slots() as i64);
        if let Ok(chunk) = self.ring.read_chunk(count as usize) {
            chunk.commit_all();
            self.first += count;
        }
    }
}
