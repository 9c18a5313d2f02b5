//! A host's or a guest's end, and its thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use crate::Weather;
use crate::hub::Hub;

/// The longest that the thread waits for a packet before it sees to what else is due.
const NAP: Duration = Duration::from_millis(2);
/// The longest that going waits for its farewells to leave.
const LINGERING: Duration = Duration::from_secs(1);

/// Which end it is.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// It listens on a port, or on an address and a port.
    Host(String),
    /// It calls an address and a port, or at a relay, a room's code.
    Guest(String),
}

/// How an endpoint begins.
#[derive(Clone, Debug)]
pub struct Setup {
    /// Which end it is.
    pub role: Role,
    /// A relay's address, or nothing.
    pub relay: String,
    /// What both ends have to know, or nothing.
    pub password: String,
    /// What it does to its own packets.
    pub weather: Weather,
}

/// What has happened at an endpoint. Peers are known by numbers, and a guest's host is 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A host can be reached now, at this `address 192.168.1.20:28411` or `room K7M2QX`.
    Listening(String),
    /// It could not begin, for this cause.
    Failed(String),
    /// A peer who knows the password has come.
    Connected(u64),
    /// It has sent this.
    Message(u64, Vec<u8>),
    /// It has gone, or has been sent away, for this reason.
    Closed(u64, String),
}

/// It has no hub until its addresses have been looked up, and its relay has answered.
#[derive(Default)]
struct Shared {
    hub: Option<Hub>,
    failure: Option<String>,
}

/// A host's or a guest's end. Dropping it closes every connection.
pub struct Endpoint(Arc<Mutex<Shared>>);

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn serve(shared: &Weak<Mutex<Shared>>, setup: &Setup) -> Option<()> {
    let opened =
        Hub::open(setup).and_then(|hub| Ok(hub.wire.socket.set_read_timeout(Some(NAP)).map(|()| hub)?));
    let hub = opened
        .map_err(|error| shared.upgrade().map(|it| lock(&it).failure = Some(error.to_string())))
        .ok()?;
    let (socket, mut buffer) = (hub.wire.socket.clone(), [0; 1500]);
    lock(&*shared.upgrade()?).hub = Some(hub);
    loop {
        let (received, shared) = (socket.recv_from(&mut buffer), shared.upgrade()?);
        let mut shared = lock(&shared);
        let hub = shared.hub.as_mut()?;
        received.into_iter().for_each(|(length, from)| hub.wire.hear(from, &buffer[..length]));
        hub.work();
    }
}

impl Endpoint {
    /// It returns at once. What comes of it is [polled](Endpoint::poll).
    pub fn open(setup: Setup) -> Endpoint {
        let shared: Arc<Mutex<Shared>> = Arc::default();
        let weak = Arc::downgrade(&shared);
        std::thread::spawn(move || serve(&weak, &setup));
        Endpoint(shared)
    }

    /// The next thing that has happened.
    pub fn poll(&self) -> Option<Event> {
        let mut shared = lock(&self.0);
        shared.failure.take().map(Event::Failed).or_else(|| shared.hub.as_mut()?.events.pop_front())
    }

    fn with_peer<T>(&self, number: u64, act: impl FnOnce(&mut crate::peer::Peer) -> T) -> Option<T> {
        let mut shared = lock(&self.0);
        let hub = shared.hub.as_mut()?;
        let result = hub.peers().find(|it| it.number == number).map(act);
        hub.work();
        result
    }

    /// Sends a message that arrives, in order with the others that are so sent. A guest's may have 1 kB, and a host's 64 MB.
    pub fn send_surely(&self, peer: u64, bytes: &[u8]) {
        self.with_peer(peer, |it| it.send_surely(bytes));
    }

    /// Sends one of up to 1,100 bytes, which may be lost, and never waits for another.
    pub fn send_quickly(&self, peer: u64, bytes: Vec<u8>) {
        self.with_peer(peer, |it| it.connection.datagrams().send(bytes.into(), true).ok());
    }

    /// Sends a peer away, and tells it why.
    pub fn close(&self, peer: u64, reason: &str) {
        self.with_peer(peer, |it| it.close(reason, Instant::now()));
    }

    /// The time to a peer and back.
    pub fn round_trip(&self, peer: u64) -> Duration {
        self.with_peer(peer, |it| it.connection.rtt()).unwrap_or_default()
    }

    /// The bytes that have gone to a peer and come from it, with the headers of IPv4 and UDP.
    pub fn traffic(&self, peer: u64) -> [u64; 2] {
        let stats = self.with_peer(peer, |it| it.connection.stats()).unwrap_or_default();
        [stats.udp_tx, stats.udp_rx].map(|it| it.bytes + 28 * it.datagrams)
    }
}

impl Drop for Endpoint {
    fn drop(&mut self) {
        let (Some(mut hub), began) = (lock(&self.0).hub.take(), Instant::now()) else { return };
        hub.peers().for_each(|it| it.leave(began));
        hub.work();
        while !hub.wire.has_sent_all() && began.elapsed() < LINGERING {
            std::thread::sleep(NAP);
            hub.wire.flush(Instant::now());
        }
    }
}
