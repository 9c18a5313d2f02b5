//! Data that many shapes share and none changes. It is serialised and compared as a hash of what it was made from.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Shared<T> {
    fingerprint: u64,
    #[serde(skip)]
    data: Option<Arc<T>>,
}

impl<T> Shared<T> {
    pub(super) fn new(source: &impl Serialize, data: T) -> Self {
        let bytes = postcard::to_stdvec(source).expect("a shape is made from plain data of known length");
        Self { fingerprint: xxh3_64(&bytes), data: Some(Arc::new(data)) }
    }

    pub(super) fn is_present(&self) -> bool {
        self.data.is_some()
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.data.as_deref().expect("a restored world is given its shapes before it is used")
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self { fingerprint: self.fingerprint, data: self.data.clone() }
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl<T> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.fingerprint)
    }
}
