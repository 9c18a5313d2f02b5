//! Forwards packets between a host and its guests, who all call out to it. The packets are their own connections', so it cannot read them.

mod ticket;

use std::collections::BTreeMap;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use ring::hmac;
use ring::rand::{SecureRandom, SystemRandom};
use serde::{Deserialize, Serialize};

pub(crate) use self::ticket::Ticket;
use crate::allowance::Allowance;

/// What every packet begins with: a mark, and the version of what follows.
const MARK: [u8; 2] = [b'W', 1];
/// Those of a room's code, which has none that look alike.
const LETTERS: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
const MOST_ROOMS: usize = 2000;
/// How many callers may share an IP address, and how many guests a room.
const MOST_NEIGHBOURS: usize = 32;
const MOST_GUESTS: usize = 16;
/// One who has not been heard from for this long is forgotten.
const SILENCE: Duration = Duration::from_secs(15);
/// The bytes that a caller may send in a second, and at once. Each packet counts as at least a hundred.
const BYTES: [f32; 2] = [1e6, 2e6];

/// What shows that a caller gets what is sent to its address.
type Cookie = [u8; 16];
type Code = [u8; 6];

/// No answer is longer than what it answers, so a relay is no use for flooding a third party.
#[derive(Serialize, Deserialize)]
enum Packet<'a> {
    /// From a guest, it is for the host. From the host, it is for the guest of that number.
    Data(u16, &'a [u8]),
    /// Asks to host a new room, or to be a guest in the one that has a code. It is sent again now and then.
    Enter {
        cookie: Cookie,
        code: Option<Code>,
    },
    /// Ask again with this.
    Cookie(Cookie),
    Entered(Code),
    NoSuchRoom,
    Full,
}

impl<'a> Packet<'a> {
    fn read(bytes: &'a [u8]) -> Option<Packet<'a>> {
        postcard::from_bytes(bytes.strip_prefix(&MARK)?).ok()
    }

    fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, MARK.to_vec()).expect("plain data always serialises")
    }
}

struct Caller {
    room: Code,
    /// The host's is 0.
    number: u16,
    heard: Instant,
    bytes: Allowance,
}

/// By number: each member's address.
#[derive(Default)]
struct Room {
    members: BTreeMap<u16, SocketAddr>,
    count: u16,
}

/// A server through which players who cannot reach each other play.
pub struct Relay {
    socket: UdpSocket,
    key: hmac::Key,
    callers: BTreeMap<SocketAddr, Caller>,
    rooms: BTreeMap<Code, Room>,
    /// It is spent by each code that is tried, which keeps codes from being found by trying.
    guesses: Allowance,
}

impl Relay {
    /// Listens on a port, or on an address and a port.
    pub fn open(port: &str) -> Result<Relay, String> {
        let key =
            hmac::Key::generate(hmac::HMAC_SHA256, &SystemRandom::new()).map_err(|_| "no key can be made")?;
        let (callers, rooms) = Default::default();
        Ok(Relay { socket: crate::listen(port)?, key, callers, rooms, guesses: Allowance::new(50.0, 200.0) })
    }

    /// Where it listens.
    pub fn address(&self) -> std::io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Serves for as long as the program runs.
    pub fn serve(mut self) -> ! {
        let (mut buffer, mut swept) = ([0; 1500], Instant::now());
        loop {
            let Ok((length, from)) = self.socket.recv_from(&mut buffer) else { continue };
            let now = Instant::now();
            if now > swept + Duration::from_secs(1) {
                swept = now;
                self.sweep(now);
            }
            if let Some((to, packet)) =
                Packet::read(&buffer[..length]).and_then(|it| self.answer(from, it, now))
            {
                _ = self.socket.send_to(&packet.to_bytes(), to);
            }
        }
    }

    fn sweep(&mut self, now: Instant) {
        self.callers.retain(|_, it| now < it.heard + SILENCE);
        self.rooms.retain(|_, room| {
            room.members.retain(|_, it| self.callers.contains_key(it));
            room.members.contains_key(&0)
        });
        self.callers.retain(|_, it| self.rooms.contains_key(&it.room));
    }

    fn answer<'a>(
        &mut self,
        from: SocketAddr,
        packet: Packet<'a>,
        now: Instant,
    ) -> Option<(SocketAddr, Packet<'a>)> {
        match packet {
            Packet::Data(to, bytes) => {
                let caller = self.callers.get_mut(&from)?;
                caller.bytes.spend(bytes.len().max(100) as f32, now).then_some(())?;
                let to =
                    self.rooms.get(&caller.room)?.members.get(&if caller.number == 0 { to } else { 0 })?;
                Some((*to, Packet::Data(caller.number, bytes)))
            }
            Packet::Enter { cookie, code } => {
                let own: Cookie =
                    *hmac::sign(&self.key, from.to_string().as_bytes()).as_ref().first_chunk()?;
                Some((from, if cookie == own { self.enter(from, code, now)? } else { Packet::Cookie(own) }))
            }
            _ => None,
        }
    }

    fn enter(&mut self, from: SocketAddr, wanted: Option<Code>, now: Instant) -> Option<Packet<'static>> {
        if let Some(caller) = self.callers.get_mut(&from) {
            caller.heard = now;
            return Some(Packet::Entered(caller.room));
        }
        let neighbours =
            self.callers.range(SocketAddr::new(from.ip(), 0)..=SocketAddr::new(from.ip(), u16::MAX));
        if neighbours.count() >= MOST_NEIGHBOURS || wanted.is_none() && self.rooms.len() >= MOST_ROOMS {
            return Some(Packet::Full);
        }
        let code = match wanted {
            None => std::iter::from_fn(new_code).find(|it| !self.rooms.contains_key(it))?,
            _ if !self.guesses.spend(1.0, now) => return None,
            Some(code) if self.rooms.contains_key(&code) => code,
            _ => return Some(Packet::NoSuchRoom),
        };
        let room = self.rooms.entry(code).or_default();
        if room.members.len() > MOST_GUESTS || room.count == u16::MAX {
            return Some(Packet::Full);
        }
        room.members.insert(room.count, from);
        self.callers.insert(
            from,
            Caller { room: code, number: room.count, heard: now, bytes: Allowance::new(BYTES[0], BYTES[1]) },
        );
        room.count += 1;
        Some(Packet::Entered(code))
    }
}

fn new_code() -> Option<Code> {
    let mut code = Code::default();
    SystemRandom::new().fill(&mut code).ok()?;
    Some(code.map(|it| LETTERS[usize::from(it) % LETTERS.len()]))
}
