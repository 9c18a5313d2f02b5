//! Carries messages between a host and its guests over QUIC, either straight or through a [`Relay`]. It knows nothing of what they say.
//!
//! An [`Endpoint`] has a thread of its own, so connections stay up through a slow frame. Its `hub` holds a `peer` for each, over a `wire`.

mod allowance;
mod endpoint;
mod hub;
mod peer;
mod relay;
mod secrecy;
mod wire;

pub use crate::endpoint::{Endpoint, Event, Role, Setup};
pub use crate::relay::Relay;
pub use crate::wire::Weather;

/// The address to listen on that a user has given: a port, which is then open on every network, or an address and a port.
fn listen(typed: &str) -> Result<std::net::UdpSocket, String> {
    if !typed.contains(':') && typed.trim().parse::<u16>().is_err() {
        return Err(format!("`{typed}` is not a port, which is a number from 0 to 65535"));
    }
    let whole = typed.trim().parse::<u16>().map_or(typed.trim().to_owned(), |port| format!("0.0.0.0:{port}"));
    std::net::UdpSocket::bind(find(&whole)?)
        .map_err(|error| format!("{whole} cannot be listened on: {error}"))
}

/// It takes IPv4 where a name has both kinds, as that is what a bare port listens on.
fn find(typed: &str) -> Result<std::net::SocketAddr, String> {
    let all = std::net::ToSocketAddrs::to_socket_addrs(typed.trim());
    let found =
        all.map(|all| all.min_by_key(std::net::SocketAddr::is_ipv6)).map_err(|error| match error.kind() {
            std::io::ErrorKind::InvalidInput => {
                format!("`{typed}` is not an address with a port, such as 192.168.1.20:28411")
            }
            _ => format!("`{typed}` cannot be found: {error}"),
        });
    found?.ok_or(format!("`{typed}` has no address"))
}
