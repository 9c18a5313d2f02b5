//! A socket, which may go by way of a relay and may be made worse on purpose.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::relay::Ticket;
use crate::{Role, Setup, find, listen};

/// How many packets may be waiting, each way.
const MOST_WAITING: usize = 10_000;
/// How far a packet's delay strays, as a share of it.
const JITTER: f32 = 0.25;

/// What is done to packets on purpose, to try a game on a poor network.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weather {
    /// It is added to a round trip: half each way, give or take a quarter.
    pub lag: Duration,
    /// The share of packets that is lost, each way.
    pub loss: f32,
}

/// Packets by when they are due, and then in order.
type Queue = BTreeMap<(Instant, u64), (SocketAddr, Vec<u8>)>;

pub(crate) struct Wire {
    pub socket: Arc<UdpSocket>,
    ticket: Option<Ticket>,
    weather: Weather,
    /// Those that have come, and those that are to go.
    queues: [Queue; 2],
    count: u64,
    /// A host that has a room still takes guests who come straight to it.
    is_host: bool,
}

/// What stands for one who is reached through a relay. No packet can come from this block of addresses.
fn stand_in(member: u16) -> SocketAddr {
    (Ipv6Addr::new(0x100, 0, 0, 0, 0, 0, 1, member), 1).into()
}

impl Wire {
    /// With the host's address, for a guest. It waits for a relay to answer.
    pub(crate) fn open(
        Setup { role, relay, weather, .. }: &Setup,
    ) -> Result<(Wire, Option<SocketAddr>), String> {
        let relay = Some(relay.trim()).filter(|it| !it.is_empty()).map(find).transpose()?;
        let towards = |there: SocketAddr| {
            listen(match (there.is_ipv4(), there.ip().is_loopback()) {
                (true, true) => "127.0.0.1:0",
                (true, false) => "0.0.0.0:0",
                (false, _) => "[::]:0",
            })
        };
        // A room's code has no colon, and an address has.
        let (socket, there, room) = match (role, relay) {
            (Role::Host(port), _) => (listen(port)?, None, relay.map(|it| (it, None))),
            (Role::Guest(code), Some(relay)) if !code.contains(':') => {
                (towards(relay)?, Some(stand_in(0)), Some((relay, Some(code.as_str()))))
            }
            (Role::Guest(address), _) => {
                find(address).and_then(|there| Ok((towards(there)?, Some(there), None)))?
            }
        };
        let ticket = room.map(|(relay, code)| Ticket::get(&socket, relay, code)).transpose()?;
        let wire = Wire {
            socket: socket.into(),
            ticket,
            weather: *weather,
            queues: Default::default(),
            count: 0,
            is_host: there.is_none(),
        };
        Ok((wire, there))
    }

    /// What a guest needs to find it.
    pub(crate) fn name(&self) -> String {
        match &self.ticket {
            Some(ticket) => format!("room {}", ticket.code),
            None => format!("address {}", self.address().map_or("unknown".to_owned(), |it| it.to_string())),
        }
    }

    /// If it listens on every network, that on the one that leads out. Finding that sends nothing.
    fn address(&self) -> std::io::Result<SocketAddr> {
        let own = self.socket.local_addr()?;
        let outward = || {
            let probe = UdpSocket::bind((own.ip(), 0))?;
            probe.connect("192.0.2.1:9").and_then(|()| probe.local_addr())
        };
        let ip = if own.ip().is_unspecified() {
            outward().map_or(Ipv4Addr::LOCALHOST.into(), |it| it.ip().to_canonical())
        } else {
            own.ip()
        };
        Ok((ip, own.port()).into())
    }

    fn queue(&mut self, way: usize, packet: (SocketAddr, Vec<u8>), now: Instant) {
        if fastrand::f32() >= self.weather.loss && self.queues[way].len() < MOST_WAITING {
            let delay = self.weather.lag.mul_f32(0.5 + JITTER * (fastrand::f32() - 0.5));
            self.count += 1;
            self.queues[way].insert((now + delay, self.count), packet);
        }
    }

    fn due(&mut self, way: usize, now: Instant) -> Option<(SocketAddr, Vec<u8>)> {
        Some(self.queues[way].first_entry().filter(|it| it.key().0 <= now)?.remove())
    }

    /// Takes in what the socket has received.
    pub(crate) fn hear(&mut self, from: SocketAddr, bytes: &[u8]) {
        let packet = match self.ticket.as_ref().filter(|it| it.relay == from) {
            Some(_) => Ticket::unwrap(bytes).map(|(member, bytes)| (stand_in(member), bytes)),
            None => Some((from, bytes)).filter(|_| self.is_host || self.ticket.is_none()),
        };
        packet.into_iter().for_each(|(from, bytes)| self.queue(0, (from, bytes.to_vec()), Instant::now()));
    }

    pub(crate) fn take(&mut self, now: Instant) -> Option<(SocketAddr, Vec<u8>)> {
        self.due(0, now)
    }

    pub(crate) fn send(&mut self, to: SocketAddr, bytes: &[u8], now: Instant) {
        let member = if let SocketAddr::V6(it) = to { it.ip().segments()[7] } else { 0 };
        let packet = match self.ticket.as_ref().filter(|_| to == stand_in(member)) {
            Some(ticket) => (ticket.relay, Ticket::wrap(member, bytes)),
            None => (to, bytes.to_vec()),
        };
        self.queue(1, packet, now);
    }

    /// A packet that cannot be sent is one more that is lost.
    pub(crate) fn flush(&mut self, now: Instant) {
        self.ticket.iter_mut().for_each(|it| it.renew(&self.socket, now));
        while let Some((to, bytes)) = self.due(1, now) {
            _ = self.socket.send_to(&bytes, to);
        }
    }

    pub(crate) fn has_sent_all(&self) -> bool {
        self.queues[1].is_empty()
    }
}
