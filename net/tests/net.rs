//! Real connections, on the loopback.

use std::net::UdpSocket;
use std::time::{Duration, Instant};

use wirework_net::{Endpoint, Event, Relay, Role, Setup, Weather};

fn open(role: Role, relay: &str, password: &str) -> Endpoint {
    Endpoint::open(Setup {
        role,
        relay: relay.to_owned(),
        password: password.to_owned(),
        weather: Weather::default(),
    })
}

#[track_caller]
fn next(endpoint: &Endpoint) -> Event {
    let began = Instant::now();
    while began.elapsed() < Duration::from_secs(20) {
        match endpoint.poll() {
            Some(event) => return event,
            None => std::thread::sleep(Duration::from_millis(1)),
        }
    }
    panic!("nothing happened");
}

/// With what a guest calls it by.
fn host(relay: &str, password: &str) -> (Endpoint, String) {
    let host = open(Role::Host("127.0.0.1:0".to_owned()), relay, password);
    let Event::Listening(name) = next(&host) else { panic!() };
    (host, name.replace("address ", "").replace("room ", ""))
}

/// With the host's number for it.
fn guest(host: &Endpoint, address: &str, relay: &str, password: &str) -> (Endpoint, u64) {
    let guest = open(Role::Guest(address.to_owned()), relay, password);
    let (Event::Connected(0), Event::Connected(number)) = (next(&guest), next(host)) else { panic!() };
    (guest, number)
}

fn relay() -> String {
    let relay = Relay::open("127.0.0.1:0").unwrap();
    let address = relay.address().unwrap().to_string();
    std::thread::spawn(|| relay.serve());
    address
}

#[test]
fn messages_of_both_kinds_go_both_ways_straight_and_through_a_relay() {
    for relay in [String::new(), relay()] {
        let (host, address) = host(&relay, "swordfish");
        let (guest, number) = guest(&host, &format!(" {} ", address.to_lowercase()), &relay, "swordfish ");
        let large: Vec<u8> = (0..300_000_u32).map(|it| it as u8).collect();
        host.send_surely(number, &large);
        assert!(next(&guest) == Event::Message(0, large));
        guest.send_quickly(0, b"hello".to_vec());
        assert_eq!(next(&host), Event::Message(number, b"hello".to_vec()));
        host.close(number, "go\x1b home");
        assert_eq!(next(&guest), Event::Closed(0, "go home".to_owned()));
    }
}

#[test]
fn what_keeps_a_guest_out_is_named() {
    let (relay, (host, address)) = (relay(), host("", "swordfish"));
    for (address, relay, cause) in [
        (&*address, "", "the password is wrong"),
        ("nowhere", "", "`nowhere` is not an address with a port"),
        ("ABC-DEF", &relay, "the relay has no room `ABC-DEF`"),
        ("ABC", &relay, "six letters or digits"),
    ] {
        let said = format!("{:?}", next(&open(Role::Guest(address.to_owned()), relay, "tuna")));
        assert!(said.contains(cause), "{said}");
    }
    assert_eq!(host.poll(), None);
    assert!(
        matches!(next(&open(Role::Host(address), "", "")), Event::Failed(cause) if cause.contains("cannot be listened on"))
    );
}

#[test]
fn one_who_sends_too_much_or_too_often_is_dropped_and_noise_troubles_nobody() {
    let relay = relay();
    let (host, code) = host(&relay, "");
    let (good, number) = guest(&host, &code, &relay, "");
    let (noise, mut random) = (UdpSocket::bind("127.0.0.1:0").unwrap(), fastrand::Rng::with_seed(14));
    for _ in 0..100 {
        let bytes: Vec<u8> = [b'W', 1, random.u8(..7)]
            .into_iter()
            .chain((0..random.usize(..1400)).map(|_| random.u8(..)))
            .collect();
        noise.send_to(&bytes, &relay).unwrap();
    }
    for (count, length, reason) in
        [(1, 2000, "a message was too long"), (2000, 1, "too many messages were sent")]
    {
        let (bad, own) = guest(&host, &code, &relay, "");
        (0..count).for_each(|_| bad.send_surely(0, &vec![0; length]));
        let last = std::iter::repeat_with(|| next(&host)).find(|it| !matches!(it, Event::Message(..)));
        assert_eq!([last.unwrap(), next(&bad)], [own, 0].map(|it| Event::Closed(it, reason.to_owned())));
    }
    good.send_surely(0, b"still here");
    assert_eq!(next(&host), Event::Message(number, b"still here".to_vec()));
}

#[test]
fn nothing_that_is_sent_can_be_read_on_the_way() {
    let ((host, address), tap) = (host("", ""), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (tapped, (seen, all)) = (tap.local_addr().unwrap().to_string(), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        let (mut buffer, mut caller, address) = ([0; 1500], None, address.parse().unwrap());
        while let Ok((length, from)) = tap.recv_from(&mut buffer) {
            let to = if from == address {
                caller.unwrap()
            } else {
                caller.replace(from).map_or(address, |_| address)
            };
            _ = (seen.send(buffer[..length].to_vec()), tap.send_to(&buffer[..length], to));
        }
    });
    let (guest, number) = guest(&host, &tapped, "", "");
    guest.send_quickly(0, b"a secret plan".to_vec());
    assert_eq!(next(&host), Event::Message(number, b"a secret plan".to_vec()));
    let all: Vec<u8> = all.try_iter().flatten().collect();
    assert!(all.len() > 2000 && !all.windows(6).any(|it| it == b"secret"));
}
