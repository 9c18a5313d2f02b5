//! All of one endpoint's connections.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use quinn_proto::{ConnectionHandle, DatagramEvent, EndpointConfig, Incoming, RandomConnectionIdGenerator};

use crate::allowance::Allowance;
use crate::peer::Peer;
use crate::secrecy::{self, Password};
use crate::wire::Wire;
use crate::{Event, Role, Setup};

/// How many connections a host holds at once, counting those that are on their way in or out; and takes in a second.
const MOST_PEERS: usize = 32;
const ARRIVALS: f32 = 10.0;

pub(crate) struct Hub {
    pub wire: Wire,
    pub events: VecDeque<Event>,
    quic: quinn_proto::Endpoint,
    password: Password,
    peers: BTreeMap<ConnectionHandle, Peer>,
    count: u64,
    arrivals: Allowance,
    buffer: Vec<u8>,
}

impl Hub {
    pub(crate) fn open(setup: &Setup) -> Result<Hub, Box<dyn std::error::Error>> {
        let (wire, there) = Wire::open(setup)?;
        let mut config = EndpointConfig::default();
        // Each packet carries one.
        config.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(4)));
        let hosting = matches!(setup.role, Role::Host(_)).then(secrecy::for_host).transpose()?;
        let mut hub = Hub {
            events: hosting.as_ref().map(|_| Event::Listening(wire.name())).into_iter().collect(),
            quic: quinn_proto::Endpoint::new(config.into(), hosting.map(Arc::new), false, None),
            password: Password::new(&setup.password),
            peers: BTreeMap::new(),
            count: 0,
            arrivals: Allowance::new(ARRIVALS, 2.0 * ARRIVALS),
            buffer: Vec::new(),
            wire,
        };
        if let Some(there) = there {
            let made = hub.quic.connect(Instant::now(), secrecy::for_guest()?, there, "host")?;
            hub.add(made);
        }
        Ok(hub)
    }

    fn add(&mut self, (handle, connection): (ConnectionHandle, quinn_proto::Connection)) {
        self.peers.insert(handle, Peer::new(connection, self.count, Instant::now()));
        self.count += 1;
    }

    pub(crate) fn peers(&mut self) -> impl Iterator<Item = &mut Peer> {
        self.peers.values_mut()
    }

    fn receive(&mut self, from: SocketAddr, bytes: &[u8], now: Instant) {
        self.buffer.clear();
        let reply = match self.quic.handle(now, from, None, None, bytes.into(), &mut self.buffer) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                self.peers
                    .get_mut(&handle)
                    .into_iter()
                    .zip([event])
                    .for_each(|(peer, it)| peer.connection.handle_event(it));
                None
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.answer(incoming, now),
            Some(DatagramEvent::Response(reply)) => Some(reply),
            None => None,
        };
        reply.into_iter().for_each(|it| self.wire.send(it.destination, &self.buffer[..it.size], now));
    }

    /// Nothing is kept for a caller until it has shown that its address is its own.
    fn answer(&mut self, incoming: Incoming, now: Instant) -> Option<quinn_proto::Transmit> {
        if !incoming.remote_address_validated() {
            return self
                .quic
                .retry(incoming, &mut self.buffer)
                .map_err(|it| self.quic.ignore(it.into_incoming()))
                .ok();
        } else if self.peers.len() >= MOST_PEERS || !self.arrivals.spend(1.0, now) {
            return Some(self.quic.refuse(incoming, &mut self.buffer));
        }
        self.quic.accept(incoming, now, &mut self.buffer, None).map(|made| self.add(made)).err()?.response
    }

    /// Does all that is due.
    pub(crate) fn work(&mut self) {
        let now = Instant::now();
        while let Some((from, bytes)) = self.wire.take(now) {
            self.receive(from, &bytes, now);
        }
        for (&handle, peer) in &mut self.peers {
            if peer.connection.poll_timeout().is_some_and(|due| due <= now) {
                peer.connection.handle_timeout(now);
            }
            peer.work(&self.password, now, &mut self.events);
            while let Some(event) = peer.connection.poll_endpoint_events() {
                self.quic
                    .handle_event(handle, event)
                    .into_iter()
                    .for_each(|it| peer.connection.handle_event(it));
            }
            self.buffer.clear();
            while let Some(it) = peer.connection.poll_transmit(now, 1, &mut self.buffer) {
                self.wire.send(it.destination, &self.buffer[..it.size], now);
                self.buffer.clear();
            }
        }
        self.peers.retain(|_, it| !it.connection.is_drained());
        self.wire.flush(now);
    }
}
