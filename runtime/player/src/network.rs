//! Gives a session the real network.

use std::path::PathBuf;

use wirework_net::{Endpoint, Event, Role, Setup, Weather};
use wirework_sim::{Link, LinkEvent, Meeting, Network};

/// It opens a socket only when a session hosts or joins.
pub(crate) struct Internet {
    pub weather: Weather,
    /// Where replays of mismatches are kept.
    pub folder: PathBuf,
}

struct Connections(Endpoint);

impl Network for Internet {
    fn open(&mut self, Meeting { address, relay, password }: &Meeting, hosts: bool) -> Box<dyn Link> {
        let role = if hosts { Role::Host } else { Role::Guest }(address.to_string());
        Box::new(Connections(Endpoint::open(Setup {
            role,
            relay: relay.to_string(),
            password: password.to_string(),
            weather: self.weather,
        })))
    }

    fn keep_replay(&mut self, tick: u64, bytes: &[u8]) -> String {
        let path = self.folder.join(format!("mismatch-{tick}.replay"));
        match std::fs::create_dir_all(&self.folder).and_then(|()| wirework_assets::write_file(&path, bytes)) {
            Ok(()) => format!("the replay up to there is {}", path.display()),
            Err(error) => format!("the replay up to there cannot be kept as {}: {error}", path.display()),
        }
    }
}

impl Link for Connections {
    fn poll(&mut self) -> Option<LinkEvent> {
        Some(match self.0.poll()? {
            Event::Listening(name) => LinkEvent::Listening(name),
            Event::Failed(cause) => LinkEvent::Failed(cause),
            Event::Connected(peer) => LinkEvent::Connected(peer),
            Event::Message(peer, bytes) => LinkEvent::Message(peer, bytes),
            Event::Closed(peer, reason) => LinkEvent::Closed(peer, reason),
        })
    }

    fn send(&mut self, peer: u64, bytes: Vec<u8>, surely: bool) {
        if surely { self.0.send_surely(peer, &bytes) } else { self.0.send_quickly(peer, bytes) }
    }

    fn close(&mut self, peer: u64, reason: &str) {
        self.0.close(peer, reason);
    }

    fn round_trip(&self, peer: u64) -> f32 {
        self.0.round_trip(peer).as_secs_f32()
    }

    fn traffic(&self, peer: u64) -> [u64; 2] {
        self.0.traffic(peer)
    }
}
