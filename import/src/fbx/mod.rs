//! FBX 7, binary and text. Both are read into one `tree`, whose `objects` and their connections are the scene. `places`
//! turns its transforms into nodes, and `clips` bakes its takes.

mod binary;
mod clips;
mod curves;
mod materials;
mod meshes;
mod objects;
mod places;
mod text;
mod tree;

use self::objects::Objects;
use self::places::Places;
use crate::Outcome;
use crate::job::{Job, text_of};

const OLDEST: i64 = 7000;

pub(crate) fn read(job: &mut Job<'_>, bytes: &[u8]) -> Outcome<()> {
    let is_binary = bytes.starts_with(b"Kaydara FBX Binary") || b"Kaydara FBX Binary".starts_with(bytes);
    let root = if is_binary { binary::read(job, bytes) } else { text::read(job, &text_of(bytes)) }?;
    let header = root.child("FBXHeaderExtension").ok_or("it is not an FBX file: it has no header")?;
    check_version(header.child("FBXVersion").map_or(0, |it| it.integer(0)))?;
    root.child("Connections").ok_or("it is cut off before its `Connections`")?;
    job.report(0.3);
    let objects = Objects::of(&root)?;
    let places = Places::read(job, &objects)?;
    let channels = meshes::read(job, &objects, &places)?;
    job.report(0.8);
    clips::read(job, &objects, &places, &channels)
}

fn check_version(version: i64) -> Outcome<()> {
    if version < OLDEST {
        return Err(format!(
            "it is FBX {version}, and Wirework reads {OLDEST} and later; export it as FBX 2011 or newer"
        ));
    }
    Ok(())
}
