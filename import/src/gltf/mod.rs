//! glTF 2.0 and GLB. The gltf crate reads the JSON; every index and length in it is checked here, where it is used.

mod accessors;
mod buffers;
mod clips;
mod materials;
mod meshes;
mod nodes;

use std::borrow::Cow;

use gltf::json::validation::Checked;
use gltf::json::{Index, Root};
use serde::Deserialize;
use serde_json::{Map, Value};

use self::buffers::Data;
use crate::Outcome;
use crate::job::{Job, text_of};

/// What a file may require. Any other `KHR_materials_` extension only refines a look, and is passed over.
const KNOWN: [&str; 9] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

pub(crate) fn read(job: &mut Job<'_>, bytes: &[u8]) -> Outcome<()> {
    let (json, binary) =
        if bytes.starts_with(b"glTF") { split(bytes)? } else { (Cow::Borrowed(bytes), None) };
    let root = parse(job, text_of(&json).trim_end_matches('\0'))?;
    let is_known = |name: &&String| KNOWN.contains(&name.as_str()) || name.starts_with("KHR_materials_");
    if let Some(name) = root.extensions_required.iter().find(|name| !is_known(name)) {
        return Err(format!(
            "it needs the extension {name}, which Wirework does not read; export it without that"
        ));
    }
    let data = Data::load(job, &root, binary)?;
    materials::read(job, &data)?;
    let places = nodes::read(job, &data)?;
    clips::read(job, &data, &places)
}

/// A GLB file's JSON, and its binary chunk.
type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split(bytes: &[u8]) -> Outcome<Chunks<'_>> {
    let [_, version, length]: [u32; 3] =
        bytes.get(..12).map(bytemuck::pod_read_unaligned).ok_or("it is cut off within its header")?;
    match bytes.get(..length as usize) {
        _ if version != 2 => Err(format!("it is glTF {version}, and Wirework reads glTF 2")),
        None => Err(format!("it is cut off: it says that it has {length} bytes, and has {}", bytes.len())),
        Some(whole) if whole.len() < 20 => Err(format!("it is damaged: it says that it has {length} bytes")),
        Some(whole) => {
            let glb =
                gltf::Glb::from_slice(whole).map_err(|error| format!("its chunks are damaged: {error}"))?;
            Ok((glb.json, glb.bin))
        }
    }
}

fn parse(job: &mut Job<'_>, json: &str) -> Outcome<Root> {
    // The tree of values takes up to about this many times the text's marks.
    job.spend(json.bytes().filter(|byte| b",[{".contains(byte)).count(), 200)?;
    let mut value: Value = serde_json::from_str(json).map_err(|error| match error.is_eof() {
        true => format!("it is cut off: {error}"),
        false => format!("it is not glTF, or its JSON is damaged: {error}"),
    })?;
    match value["asset"]["version"].as_str() {
        Some(version) if version.starts_with("2.") => {}
        Some(version) => return Err(format!("it is glTF {version}, and Wirework reads glTF 2")),
        None => return Err("it is not glTF 2: it has no `asset.version`".to_owned()),
    }
    // The crate demands these, which the format leaves optional.
    fn each<'a>(
        value: &'a mut Value,
        key: &str,
    ) -> impl Iterator<Item = &'a mut Map<String, Value>> + use<'a> {
        value
            .get_mut(key)
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .filter_map(Value::as_object_mut)
    }
    each(&mut value, "scenes").for_each(|scene| _ = scene.entry("nodes").or_insert(Value::Array(Vec::new())));
    for channels in each(&mut value, "animations").filter_map(|it| it.get_mut("channels")?.as_array_mut()) {
        channels.retain(|channel| !channel["target"]["node"].is_null());
    }
    Root::deserialize(value).map_err(|error| format!("its JSON is not as glTF has it: {error}"))
}

fn item<'a, T>(items: &'a [T], index: Index<T>, noun: &str) -> Outcome<&'a T> {
    nth(items, index.value(), noun)
}

fn nth<'a, T>(items: &'a [T], index: usize, noun: &str) -> Outcome<&'a T> {
    items.get(index).ok_or_else(|| format!("it uses {noun} {index}, and has only {}", items.len()))
}

fn valid<T: Copy>(checked: &Checked<T>, what: &str) -> Outcome<T> {
    match checked {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(format!("{what} is not one that glTF has")),
    }
}

/// An object's extension of a name, or null.
macro_rules! extension {
    ($object:expr, $name:expr) => {
        $object.extensions.as_ref().and_then(|it| it.others.get($name)).unwrap_or(&serde_json::Value::Null)
    };
}
use extension;

fn number(value: &Value, missing: f32) -> f32 {
    value.as_f64().map_or(missing, |number| number as f32)
}

fn numbers<const N: usize>(value: &Value, missing: f32) -> [f32; N] {
    std::array::from_fn(|place| number(&value[place], missing))
}

fn whole(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}
