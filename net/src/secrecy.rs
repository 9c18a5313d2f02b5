//! How connections are encrypted, and how each end shows that it knows the password.
//!
//! Nobody vouches for a host, so it makes a key when it starts. A proof of the password is made from the connection's own secret,
//! and so is of no use to anyone who stands between the two ends.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn_proto::{AckFrequencyConfig, ClientConfig, Connection, ServerConfig, Side, TransportConfig};
use ring::{hmac, pbkdf2};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms, ring as provided};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, SignatureScheme};

/// What both ends call the protocol. Its number is that of the frames in `peer`.
const PROTOCOL: &[u8] = b"wirework/1";
/// A peer that has not been heard from for this long is gone.
pub(crate) const SILENCE: Duration = Duration::from_secs(6);
/// They make each guess at a password slow.
const ROUNDS: NonZeroU32 = NonZeroU32::new(20_000).unwrap();

const SIGNATURES: WebPkiSupportedAlgorithms = WebPkiSupportedAlgorithms {
    all: &[webpki::ring::ED25519],
    mapping: &[(SignatureScheme::ED25519, &[webpki::ring::ED25519])],
};

/// It names one of each thing, so that a shipped game carries no others.
fn provider() -> Arc<CryptoProvider> {
    Arc::new(CryptoProvider {
        cipher_suites: vec![provided::cipher_suite::TLS13_AES_128_GCM_SHA256],
        kx_groups: vec![provided::kx_group::X25519],
        signature_verification_algorithms: SIGNATURES,
        ..usual()
    })
}

#[allow(
    deprecated,
    reason = "the provider with post-quantum key exchange needs CMake and NASM to build, and is three times the size"
)]
fn usual() -> CryptoProvider {
    provided::default_provider()
}

fn transport(side: Side) -> Arc<TransportConfig> {
    // An acknowledgement waits for the next packet of input, which is cheaper than one of its own.
    let mut acknowledging = AckFrequencyConfig::default();
    acknowledging.ack_eliciting_threshold(10_u32.into()).max_ack_delay(Some(Duration::from_millis(60)));
    acknowledging.reordering_threshold(0_u32.into());
    let mut it = TransportConfig::default();
    it.max_concurrent_bidi_streams(0_u32.into()).max_concurrent_uni_streams(1_u32.into());
    it.max_idle_timeout(SILENCE.try_into().ok()).keep_alive_interval(Some(Duration::from_secs(1)));
    it.mtu_discovery_config(None)
        .initial_rtt(Duration::from_millis(100))
        .ack_frequency_config(Some(acknowledging));
    it.datagram_send_buffer_size(8 << 10).datagram_receive_buffer_size(Some(64 << 10));
    if side == Side::Server {
        it.stream_receive_window((16_u32 << 10).into());
    }
    it.into()
}

pub(crate) fn for_host() -> Result<ServerConfig, Box<dyn std::error::Error>> {
    let made = ring::signature::Ed25519KeyPair::generate_pkcs8(&ring::rand::SystemRandom::new());
    let key = provided::sign::any_eddsa_type(&PrivatePkcs8KeyDer::from(
        made.map_err(|_| "no key can be made")?.as_ref(),
    ))?;
    let public = CertificateDer::from(key.public_key().ok_or("the key has no public part")?.to_vec());
    let keys = rustls::server::AlwaysResolvesServerRawPublicKeys::new(
        rustls::sign::CertifiedKey::new(vec![public], key).into(),
    );
    let tls = rustls::ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&rustls::version::TLS13])?;
    let mut tls = tls.with_no_client_auth().with_cert_resolver(Arc::new(keys));
    (tls.alpn_protocols, tls.send_tls13_tickets) = (vec![PROTOCOL.to_vec()], 0);
    let mut config = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls)?));
    config.transport_config(transport(Side::Server));
    Ok(config)
}

pub(crate) fn for_guest() -> Result<ClientConfig, Box<dyn std::error::Error>> {
    let tls = rustls::ClientConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&rustls::version::TLS13])?;
    let mut tls = tls.dangerous().with_custom_certificate_verifier(Arc::new(AnyKey)).with_no_client_auth();
    tls.alpn_protocols = vec![PROTOCOL.to_vec()];
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(transport(Side::Client));
    Ok(config)
}

/// Takes whatever key the host shows that it holds.
#[derive(Debug)]
struct AnyKey;

impl ServerCertVerifier for AnyKey {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        key: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        rustls::crypto::verify_tls13_signature_with_raw_key(
            message,
            &key.as_ref().into(),
            signed,
            &SIGNATURES,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        SIGNATURES.supported_schemes()
    }

    fn requires_raw_public_keys(&self) -> bool {
        true
    }
}

/// It may be empty.
pub(crate) struct Password(hmac::Key);

impl Password {
    pub(crate) fn new(typed: &str) -> Password {
        let mut key = [0; 32];
        pbkdf2::derive(pbkdf2::PBKDF2_HMAC_SHA256, ROUNDS, PROTOCOL, typed.trim().as_bytes(), &mut key);
        Password(hmac::Key::new(hmac::HMAC_SHA256, &key))
    }

    fn secret(connection: &Connection, side: Side) -> Option<[u8; 32]> {
        let (mut secret, context) = ([0; 32], [u8::from(side.is_server())]);
        connection
            .crypto_session()
            .export_keying_material(&mut secret, PROTOCOL, &context)
            .ok()
            .map(|()| secret)
    }

    pub(crate) fn proof(&self, connection: &Connection) -> Vec<u8> {
        Password::secret(connection, connection.side())
            .map_or(Vec::new(), |it| hmac::sign(&self.0, &it).as_ref().to_vec())
    }

    /// Whether the other end's proof holds.
    pub(crate) fn admits(&self, connection: &Connection, proof: &[u8]) -> bool {
        Password::secret(connection, !connection.side())
            .is_some_and(|it| hmac::verify(&self.0, &it, proof).is_ok())
    }
}
