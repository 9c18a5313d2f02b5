//! One connection. Each end has one stream, of frames that begin with their length in four bytes; the first is its proof of the password.

use std::collections::VecDeque;
use std::time::Instant;

use quinn_proto::{Connection, ConnectionError, Dir, StreamId};

use crate::Event;
use crate::allowance::Allowance;
use crate::secrecy::{Password, SILENCE};

/// The most bytes in a frame that a guest sends, and in one that a host does.
const LONGEST: [usize; 2] = [1 << 10, 64 << 20];
/// How many messages may come in a second, and at once. Play takes about 35.
const MESSAGES: [f32; 2] = [200.0, 600.0];
/// The most letters of the other end's reason for closing that are passed on.
const LONGEST_REASON: usize = 300;

pub(crate) struct Peer {
    pub connection: Connection,
    /// What its owner knows it by. None is used twice.
    pub number: u64,
    began: Instant,
    /// Whether it has proved that it knows the password.
    is_admitted: bool,
    is_over: bool,
    streams: [Option<StreamId>; 2],
    unsent: VecDeque<u8>,
    unread: Vec<u8>,
    messages: Allowance,
}

impl Peer {
    pub(crate) fn new(connection: Connection, number: u64, began: Instant) -> Peer {
        let (is_admitted, is_over, streams, unsent, unread) = Default::default();
        Peer {
            connection,
            number,
            began,
            is_admitted,
            is_over,
            streams,
            unsent,
            unread,
            messages: Allowance::new(MESSAGES[0], MESSAGES[1]),
        }
    }

    pub(crate) fn send_surely(&mut self, bytes: &[u8]) {
        self.unsent.extend((bytes.len() as u32).to_le_bytes());
        self.unsent.extend(bytes);
    }

    pub(crate) fn close(&mut self, reason: &str, now: Instant) {
        self.is_over = true;
        self.connection.close(now, 0_u32.into(), reason.to_owned().into());
    }

    /// Passes on what has come, and hands over what is to go.
    pub(crate) fn work(&mut self, password: &Password, now: Instant, events: &mut VecDeque<Event>) {
        let mut lost = None;
        while let Some(event) = self.connection.poll() {
            match event {
                quinn_proto::Event::Connected => {
                    self.streams[0] = self.connection.streams().open(Dir::Uni);
                    if self.connection.side().is_client() {
                        self.send_surely(&password.proof(&self.connection));
                    }
                }
                quinn_proto::Event::ConnectionLost { reason } => lost = Some(self.words_for(&reason)),
                _ => {}
            }
        }
        if self.is_over {
            return;
        }
        let fault = self.read(password, now, events).err();
        fault.iter().for_each(|reason| self.close(reason, now));
        if let Some(reason) = lost.or(fault.map(str::to_owned)) {
            self.is_over = true;
            // A host need not hear of those who never got in.
            events.extend(
                (self.is_admitted || self.connection.side().is_client())
                    .then_some(Event::Closed(self.number, reason)),
            );
        } else if let Some(stream) = self.streams[0].filter(|_| !self.unsent.is_empty()) {
            self.unsent
                .drain(..self.connection.send_stream(stream).write(self.unsent.as_slices().0).unwrap_or(0));
        }
    }

    pub(crate) fn leave(&mut self, now: Instant) {
        self.close(
            if self.connection.side().is_server() { "the host has left" } else { "their game was closed" },
            now,
        );
    }

    fn words_for(&self, error: &ConnectionError) -> String {
        match error {
            ConnectionError::ApplicationClosed(it) => String::from_utf8_lossy(&it.reason)
                .chars()
                .filter(|it| !it.is_control())
                .take(LONGEST_REASON)
                .collect(),
            ConnectionError::TimedOut if self.is_admitted => "the connection timed out".to_owned(),
            ConnectionError::TimedOut => {
                "nobody answers there; check the address, and that the host's UDP port is open".to_owned()
            }
            other => format!("the connection failed: {other}"),
        }
    }

    fn read(
        &mut self,
        password: &Password,
        now: Instant,
        events: &mut VecDeque<Event>,
    ) -> Result<(), &'static str> {
        const FLOOD: &str = "too many messages were sent";
        self.streams[1] = self.streams[1].or_else(|| self.connection.streams().accept(Dir::Uni));
        if let Some(stream) = self.streams[1] {
            let mut stream = self.connection.recv_stream(stream);
            let mut chunks = stream.read(true).map_err(|_| "the stream was closed")?;
            std::iter::from_fn(|| chunks.next(usize::MAX).ok()?).for_each(|it| self.unread.extend(it.bytes));
            _ = chunks.finalize();
        }
        while let Some((length, rest)) = self.unread.split_first_chunk() {
            let length = u32::from_le_bytes(*length) as usize;
            if length > LONGEST[usize::from(self.is_admitted && self.connection.side().is_client())] {
                return Err("a message was too long");
            } else if rest.len() < length {
                break;
            }
            let frame: Vec<u8> = self.unread.drain(..4 + length).skip(4).collect();
            self.messages.spend(1.0, now).then_some(()).ok_or(FLOOD)?;
            if self.is_admitted {
                events.push_back(Event::Message(self.number, frame));
            } else if password.admits(&self.connection, &frame) {
                // A guest who does not know it is given nothing to test guesses against.
                if self.connection.side().is_server() {
                    self.send_surely(&password.proof(&self.connection));
                }
                self.is_admitted = true;
                events.push_back(Event::Connected(self.number));
            } else {
                return Err("the password is wrong, or missing");
            }
        }
        while let Some(bytes) = self.connection.datagrams().recv() {
            self.messages.spend(1.0, now).then_some(()).ok_or(FLOOD)?;
            events.extend(self.is_admitted.then(|| Event::Message(self.number, bytes.into())));
        }
        if self.is_admitted || now < self.began + 2 * SILENCE {
            Ok(())
        } else {
            Err("no password was given in time")
        }
    }
}
