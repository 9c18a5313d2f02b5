//! The envelope of every binary format: a magic number, a version, postcard data and a checksum.

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::Error;

pub(crate) struct Format {
    /// What a user calls a file of this format.
    pub noun: &'static str,
    pub magic: [u8; 4],
    pub version: u32,
}

impl Format {
    pub(crate) fn seal(&self, value: &impl Serialize) -> Vec<u8> {
        let header = [self.magic, self.version.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(value, header).expect("plain data always serialises");
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    pub(crate) fn open<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, Error> {
        let Format { noun, magic, version } = self;
        let damaged = || Error(format!("this {noun} is damaged or cut off"));
        let rest =
            bytes.strip_prefix(magic).ok_or_else(|| Error(format!("this is not a Wirework {noun}")))?;
        let (found, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let found = u32::from_le_bytes(*found);
        if found != *version {
            return Err(Error(format!(
                "this {noun} is of format {found}, and this Wirework reads format {version}"
            )));
        }
        let (data, checksum) = rest.split_last_chunk().ok_or_else(damaged)?;
        if u64::from_le_bytes(*checksum) != xxh3_64(&bytes[..bytes.len() - checksum.len()]) {
            return Err(damaged());
        }
        postcard::from_bytes(data).map_err(|_| damaged())
    }
}
