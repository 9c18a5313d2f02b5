//! A caller's side of a relay.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use super::{Code, Cookie, Packet};

/// How long an answer is waited for, and how many times.
const PATIENCE: Duration = Duration::from_millis(300);
const TRIES: u32 = 15;
/// How often the relay, and any router on the way, is reminded of a caller.
const RENEWAL: Duration = Duration::from_secs(3);

/// A place in a room.
pub(crate) struct Ticket {
    pub relay: SocketAddr,
    pub code: String,
    request: Vec<u8>,
    renewed: Instant,
}

/// A code as it is typed: in either case, and with any spaces or hyphens.
fn read_code(typed: &str) -> Result<Code, String> {
    let letters: Vec<u8> = typed.to_uppercase().bytes().filter(|it| !b" -".contains(it)).collect();
    letters.try_into().map_err(|_| format!("`{typed}` is not a room's code, which has six letters or digits"))
}

impl Ticket {
    /// In the room of a code, or with none, as the host of a new one.
    pub(crate) fn get(socket: &UdpSocket, relay: SocketAddr, typed: Option<&str>) -> Result<Ticket, String> {
        let (code, mut cookie, mut buffer) =
            (typed.map(read_code).transpose()?, Cookie::default(), [0; 1500]);
        let failure = |error: std::io::Error| format!("the relay at {relay} cannot be reached: {error}");
        socket.set_read_timeout(Some(PATIENCE)).map_err(failure)?;
        for _ in 0..TRIES {
            let request = Packet::Enter { cookie, code }.to_bytes();
            socket.send_to(&request, relay).map_err(failure)?;
            let received = socket.recv_from(&mut buffer).ok().filter(|it| it.1 == relay);
            match received.and_then(|it| Packet::read(&buffer[..it.0])) {
                Some(Packet::Cookie(given)) => cookie = given,
                Some(Packet::Entered(code)) => {
                    return Ok(Ticket {
                        relay,
                        code: code.escape_ascii().to_string(),
                        request,
                        renewed: Instant::now(),
                    });
                }
                Some(Packet::NoSuchRoom) => {
                    return Err(format!("the relay has no room `{}`", typed.unwrap_or_default().trim()));
                }
                Some(Packet::Full) => return Err("the relay, or that room, is full".to_owned()),
                _ => {}
            }
        }
        Err(format!("no relay answers at {relay}"))
    }

    pub(crate) fn renew(&mut self, socket: &UdpSocket, now: Instant) {
        if now > self.renewed + RENEWAL {
            self.renewed = now;
            _ = socket.send_to(&self.request, self.relay);
        }
    }

    pub(crate) fn wrap(to: u16, bytes: &[u8]) -> Vec<u8> {
        Packet::Data(to, bytes).to_bytes()
    }

    /// Who has sent a packet, and what.
    pub(crate) fn unwrap(bytes: &[u8]) -> Option<(u16, &[u8])> {
        if let Packet::Data(from, bytes) = Packet::read(bytes)? { Some((from, bytes)) } else { None }
    }
}
