//! A network that is only in memory, for trying a game online on one machine.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Link, LinkEvent, Meeting, Network};

/// How far a message's delay strays, as a share of it.
const JITTER: f64 = 0.25;

#[derive(Default)]
struct Wires {
    /// In microseconds.
    now: u64,
    round_trip: f32,
    loss: f32,
    /// How many ends have been opened, and which is the host.
    ends: u64,
    host: Option<u64>,
    /// By the end that it is for, when it is due, and its order.
    events: BTreeMap<(u64, u64, u64), LinkEvent>,
    count: u64,
    /// By two ends: when the last sure message from the one to the other is due.
    last_sure: BTreeMap<[u64; 2], u64>,
}

impl Wires {
    /// From 0 to 1, and the same in every run.
    fn chance(&mut self) -> f64 {
        self.count += 1;
        (xxhash_rust::xxh3::xxh3_64(&self.count.to_le_bytes()) >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn send(&mut self, [from, to]: [u64; 2], event: LinkEvent, surely: bool) {
        let (trip, is_lost) = (f64::from(self.round_trip) * 1e6, self.chance() < self.loss.into());
        // A sure one that is lost is sent again.
        let mut due =
            self.now + (trip * (0.5 + JITTER * (self.chance() - 0.5) + f64::from(u8::from(is_lost)))) as u64;
        if surely {
            due = *self.last_sure.entry([from, to]).and_modify(|it| *it = due.max(*it)).or_insert(due);
        }
        self.events.extend((surely || !is_lost).then_some(((to, due, self.count), event)));
    }
}

/// One host and any guests, whatever addresses they give. Its copies are the same network, and its time passes only when it is told to.
#[derive(Clone, Default)]
pub struct PretendNetwork(Rc<RefCell<Wires>>);

struct End {
    wires: Rc<RefCell<Wires>>,
    number: u64,
    /// The end that each of its peers is.
    peers: BTreeMap<u64, u64>,
    is_host: bool,
}

impl PretendNetwork {
    /// Sets the seconds that a message takes there and back, and the share that is lost each way.
    pub fn set_weather(&self, round_trip: f32, loss: f32) {
        let mut wires = self.0.borrow_mut();
        (wires.round_trip, wires.loss) = (round_trip, loss);
    }

    /// Lets some seconds pass.
    pub fn pass(&self, seconds: f64) {
        self.0.borrow_mut().now += (seconds * 1e6) as u64;
    }
}

impl Network for PretendNetwork {
    fn open(&mut self, _: &Meeting, is_host: bool) -> Box<dyn Link> {
        let mut wires = self.0.borrow_mut();
        wires.ends += 1;
        let (number, mut peers) = (wires.ends, BTreeMap::new());
        match wires.host {
            _ if is_host => {
                wires.host = Some(number);
                wires.send([number; 2], LinkEvent::Listening("this machine".to_owned()), true);
            }
            Some(host) => {
                peers.insert(0, host);
                wires.send([number, host], LinkEvent::Connected(number), true);
                wires.send([host, number], LinkEvent::Connected(0), true);
            }
            None => wires.send([number; 2], LinkEvent::Failed("nobody answers there".to_owned()), true),
        }
        Box::new(End { wires: self.0.clone(), number, peers, is_host })
    }

    fn keep_replay(&mut self, _: u64, _: &[u8]) -> String {
        "no replay is kept of a trial".to_owned()
    }
}

impl End {
    /// What its peers know it by.
    fn name(&self) -> u64 {
        if self.is_host { 0 } else { self.number }
    }
}

impl Link for End {
    fn poll(&mut self) -> Option<LinkEvent> {
        let mut wires = self.wires.borrow_mut();
        let key = *wires.events.range((self.number, 0, 0)..=(self.number, wires.now, u64::MAX)).next()?.0;
        let event = wires.events.remove(&key)?;
        if let (LinkEvent::Connected(peer), true) = (&event, self.is_host) {
            self.peers.insert(*peer, *peer);
        }
        Some(event)
    }

    fn send(&mut self, peer: u64, bytes: Vec<u8>, surely: bool) {
        if let Some(&to) = self.peers.get(&peer) {
            self.wires.borrow_mut().send([self.number, to], LinkEvent::Message(self.name(), bytes), surely);
        }
    }

    fn close(&mut self, peer: u64, reason: &str) {
        if let Some(to) = self.peers.remove(&peer) {
            self.wires.borrow_mut().send(
                [self.number, to],
                LinkEvent::Closed(self.name(), reason.to_owned()),
                true,
            );
        }
    }

    fn round_trip(&self, _: u64) -> f32 {
        self.wires.borrow().round_trip
    }
}

impl Drop for End {
    fn drop(&mut self) {
        Vec::from_iter(self.peers.keys().copied())
            .into_iter()
            .for_each(|peer| self.close(peer, "the connection was closed"));
        self.wires.borrow_mut().host.take_if(|it| *it == self.number);
    }
}
