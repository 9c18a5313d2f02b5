//! Playing with others over a network, of which only inputs cross. `docs/online.md` tells how it works.
//!
//! The `host` settles each tick's input, as `frames`, and tells each `guest` in `messages`. On every machine a `timeline` guesses the ticks
//! that are not settled yet, and runs them again when it was wrong; `echoes` keeps that from being heard twice. A session has all this as one
//! `member`. No socket is known here, only a [`Link`].

mod echoes;
mod frames;
mod guest;
mod host;
mod member;
mod messages;
mod pretend;
mod timeline;

use wirework_ecs::Text;

pub(crate) use self::frames::MOST_ACTIONS;
pub(crate) use self::member::Member;
pub use self::pretend::PretendNetwork;

/// The most ticks that are ever guessed. Past that, the game waits.
pub const MOST_GUESSED: u64 = 12;
/// The port that a game is hosted on, unless another is given.
pub const USUAL_PORT: u16 = 28411;

/// What a player, a graph or a command line asks for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Wish {
    /// To host the game as it stands, which goes on once this many are playing. The address is the port to listen on.
    Host(Meeting, u8),
    /// To join a game. The address is its host's, or with a relay its room's code.
    Join(Meeting),
    /// To play alone again.
    Leave,
    /// To see the screen on which a game is hosted or joined.
    Lobby,
}

/// Where players meet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Meeting {
    /// See [`Wish`].
    pub address: Text,
    /// A relay's address, or nothing.
    pub relay: Text,
    /// What everyone has to know, or nothing.
    pub password: Text,
}

/// What connects a session to others, when it is asked to.
pub trait Network {
    /// Listens if it `hosts`, and otherwise calls.
    fn open(&mut self, meeting: &Meeting, hosts: bool) -> Box<dyn Link>;
    /// Keeps the replay of a game whose players came to disagree at a tick, and says where it is or why it is not.
    fn keep_replay(&mut self, tick: u64, bytes: &[u8]) -> String;
}

/// A host's connections to its guests, or a guest's to its host. Dropping it closes them.
pub trait Link {
    /// The next thing that has happened.
    fn poll(&mut self) -> Option<LinkEvent>;
    /// One that is sent `surely` arrives, in order with the others that are. Any other may be lost or overtaken.
    fn send(&mut self, peer: u64, bytes: Vec<u8>, surely: bool);
    /// Sends a peer away, and tells it why.
    fn close(&mut self, peer: u64, reason: &str);
    /// The seconds to a peer and back.
    fn round_trip(&self, peer: u64) -> f32;
    /// The bytes that have gone to a peer and come from it, if those are counted.
    fn traffic(&self, _peer: u64) -> [u64; 2] {
        [0; 2]
    }
}

/// What has happened on a link. Peers are known by numbers, and a guest's host is 0.
#[derive(Clone, Debug, PartialEq)]
pub enum LinkEvent {
    /// A host can be reached now, at this `address …` or `room …`.
    Listening(String),
    /// It could not be opened, for this cause.
    Failed(String),
    /// A peer has come.
    Connected(u64),
    /// It has sent this.
    Message(u64, Vec<u8>),
    /// It has gone, for this reason.
    Closed(u64, String),
}

/// How a session's play with others stands.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The player who is at this machine, from 1; or 0 until the host has said.
    pub player: u8,
    /// For a host: the address or the room that it can be reached at.
    pub reached_at: String,
    /// Until the game goes on: how many are there, and how many it waits for.
    pub waiting: Option<[u8; 2]>,
    /// For a host: the last news of who has come, gone or been turned away, and its tick.
    pub news: Option<(String, u64)>,
    /// The last tick that all agree on.
    pub settled: u64,
    /// How many ticks a press takes to count.
    pub delay: u8,
    /// How many ticks have been run again, after wrong guesses.
    pub repeated: u64,
    /// How many seconds it has waited for others.
    pub stalled: f32,
    /// How many times a machine has had to be put right.
    pub mismatches: u32,
    /// For a guest: the bytes that it has sent and received in a second, on average since it joined.
    pub traffic: [u32; 2],
}
