//! A glTF file's buffers and views, with meshopt's compression undone.

use std::borrow::Cow;

use bytemuck::cast_slice_mut;
use gltf::json::Root;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{extension, nth, whole};
use crate::Outcome;
use crate::job::Job;

const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

pub(super) struct Data<'a> {
    pub root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// By view: its bytes, if they were compressed.
    unpacked: Vec<Option<Vec<u8>>>,
}

/// What a message calls the thing at a URI.
pub(super) fn name_of(uri: &str) -> Option<Cow<'_, str>> {
    (!uri.starts_with("data:")).then(|| percent_decode_str(uri).decode_utf8_lossy())
}

pub(super) fn fetch(job: &mut Job<'_>, uri: &str) -> Outcome<Vec<u8>> {
    match name_of(uri) {
        // Some tools do not escape a `%` in a name.
        Some(name) => job.fetch(&name).or_else(|cause| if name == uri { Err(cause) } else { job.fetch(uri) }),
        None => {
            let bytes =
                data_url::DataUrl::process(uri).ok().and_then(|url| Some(url.decode_to_vec().ok()?.0));
            bytes.ok_or_else(|| "its data URI is damaged".to_owned())
        }
    }
}

impl<'a> Data<'a> {
    pub(super) fn load(
        job: &mut Job<'_>,
        root: &'a Root,
        mut binary: Option<Cow<'a, [u8]>>,
    ) -> Outcome<Data<'a>> {
        let mut data = Data { root, buffers: Vec::new(), unpacked: Vec::new() };
        for (index, buffer) in root.buffers.iter().enumerate() {
            if MESHOPT.iter().any(|&name| extension!(buffer, name)["fallback"] == true) {
                data.buffers.push(Cow::default());
                continue;
            }
            let name = buffer
                .uri
                .as_deref()
                .and_then(name_of)
                .map_or(format!("buffer {index}"), |it| format!("`{it}`"));
            let bytes = match &buffer.uri {
                Some(uri) => fetch(job, uri).map_err(|cause| format!("it needs {name}, but {cause}"))?.into(),
                None => binary.take().unwrap_or_default(),
            };
            let (has, needs) = (bytes.len(), buffer.byte_length.0);
            if (has as u64) < needs && (has > 0 || buffer.uri.is_some() || index == 0) {
                return Err(format!("{name} is cut off: it has {has} of its {needs} bytes"));
            }
            data.buffers.push(bytes);
        }
        for (index, view) in root.buffer_views.iter().enumerate() {
            let packed = MESHOPT.iter().map(|&name| extension!(view, name)).find(|it| !it.is_null());
            let unpacked = packed.map(|packed| data.unpack(job, packed)).transpose();
            data.unpacked.push(
                unpacked.map_err(|cause| format!("the meshopt data of view {index} is damaged: {cause}"))?,
            );
        }
        Ok(data)
    }

    fn stretch(&self, buffer: usize, start: u64, length: u64) -> Outcome<&[u8]> {
        let bytes = nth(&self.buffers, buffer, "buffer")?;
        let within = bytes.get(start as usize..).and_then(|rest| rest.get(..length as usize));
        within.ok_or_else(|| format!("a view reaches past the end of buffer {buffer}"))
    }

    /// A view's bytes, and its stride if it gives one.
    pub(super) fn view(&self, index: usize) -> Outcome<(&[u8], Option<usize>)> {
        let view = nth(&self.root.buffer_views, index, "view")?;
        let bytes = match &self.unpacked[index] {
            Some(bytes) => bytes,
            None => {
                self.stretch(view.buffer.value(), view.byte_offset.unwrap_or_default().0, view.byte_length.0)?
            }
        };
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    fn unpack(&self, job: &mut Job<'_>, about: &Value) -> Outcome<Vec<u8>> {
        let [buffer, start, length, stride, count] =
            ["buffer", "byteOffset", "byteLength", "byteStride", "count"]
                .map(|key| whole(&about[key]).unwrap_or(0));
        let packed = self.stretch(buffer, start as u64, length as u64)?;
        job.spend(count, 2 * stride.max(4))?;
        let narrowed = |indices: Vec<u32>| {
            indices.iter().flat_map(|it| it.to_le_bytes().into_iter().take(stride)).collect()
        };
        let unpacked = match (about["mode"].as_str(), stride) {
            (Some("TRIANGLES"), 2 | 4) if count % 3 == 0 => {
                meshopt::decode_index_buffer(packed, count).map(narrowed)
            }
            (Some("INDICES"), 2 | 4) => meshopt::decode_index_sequence(packed, count).map(narrowed),
            (Some("ATTRIBUTES"), _) => {
                let mut words = attributes(packed, count, stride)?;
                match (about["filter"].as_str().unwrap_or("NONE"), stride) {
                    ("NONE", _) => {}
                    ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
                    ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words)),
                    ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
                    ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
                    ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(&mut words)),
                    ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(&mut words)),
                    (filter, _) => {
                        return Err(format!("there is no filter {filter} for a stride of {stride}"));
                    }
                }
                Ok(bytemuck::cast_slice(&words).to_vec())
            }
            _ => return Err("its mode, stride and count do not go together".to_owned()),
        };
        unpacked.map_err(|error| error.to_string())
    }
}

/// The crate's safe decoder takes the stride as a type, and a file gives it as a number.
#[allow(unsafe_code)]
fn attributes(packed: &[u8], count: usize, stride: usize) -> Outcome<Vec<u32>> {
    if !(4..=256).contains(&stride) || !stride.is_multiple_of(4) {
        return Err(format!("its stride is {stride}"));
    }
    let mut words = vec![0_u32; count * stride / 4];
    // SAFETY: `words` has room for `count` items of `stride` bytes, which is a size that the decoder allows, and it checks
    // all that it reads against the length of `packed`.
    let code = unsafe {
        meshopt::ffi::meshopt_decodeVertexBuffer(
            words.as_mut_ptr().cast(),
            count,
            stride,
            packed.as_ptr(),
            packed.len(),
        )
    };
    if code == 0 { Ok(words) } else { Err("it cannot be decoded".to_owned()) }
}
