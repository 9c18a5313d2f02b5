//! The numbers of an accessor, however they are stored: interleaved, quantized or sparse.

use gltf::json::accessor::ComponentType;

use super::buffers::Data;
use super::{nth, valid};
use crate::Outcome;
use crate::job::Job;

/// The items of an accessor, one after another.
#[derive(Default)]
pub(super) struct Items<T> {
    pub values: Vec<T>,
    /// How many values an item is.
    pub width: usize,
}

impl<T> Items<T> {
    pub(super) fn each(&self) -> std::slice::ChunksExact<'_, T> {
        self.values.chunks_exact(self.width.max(1))
    }
}

fn integer(kind: ComponentType, bytes: &[u8]) -> i64 {
    match kind {
        ComponentType::I8 => (bytes[0] as i8).into(),
        ComponentType::U8 => bytes[0].into(),
        ComponentType::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
        ComponentType::U32 | ComponentType::F32 => {
            u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into()
        }
    }
}

/// What a normalized integer is divided by.
pub(super) fn full_scale(kind: ComponentType, is_normalized: bool) -> f32 {
    match kind {
        ComponentType::I8 if is_normalized => 127.0,
        ComponentType::U8 if is_normalized => 255.0,
        ComponentType::I16 if is_normalized => 32767.0,
        ComponentType::U16 if is_normalized => 65535.0,
        _ => 1.0,
    }
}

impl Data<'_> {
    /// An accessor whose items have from `least` to `most` numbers.
    pub(super) fn floats(
        &self,
        job: &mut Job<'_>,
        index: usize,
        [least, most]: [usize; 2],
    ) -> Outcome<Items<f32>> {
        let is_normalized = nth(&self.root.accessors, index, "accessor")?.normalized;
        let items = self.read(job, index, |kind, bytes| match kind {
            ComponentType::F32 => f32::from_bits(integer(kind, bytes) as u32),
            _ if is_normalized => (integer(kind, bytes) as f32 / full_scale(kind, true)).max(-1.0),
            _ => integer(kind, bytes) as f32,
        })?;
        match items.width {
            width if (least..=most).contains(&width) => Ok(items),
            width => Err(format!("accessor {index} has {width} numbers an item, where {least} are needed")),
        }
    }

    pub(super) fn indices(&self, job: &mut Job<'_>, index: usize) -> Outcome<Vec<u32>> {
        Ok(self.read(job, index, |kind, bytes| integer(kind, bytes) as u32)?.values)
    }

    fn read<T: Copy + Default>(
        &self,
        job: &mut Job<'_>,
        index: usize,
        convert: impl Fn(ComponentType, &[u8]) -> T,
    ) -> Outcome<Items<T>> {
        let (it, name) = (nth(&self.root.accessors, index, "accessor")?, || format!("accessor {index}"));
        let kind = valid(&it.component_type, "the component type of an accessor")?.0;
        let (width, count) =
            (valid(&it.type_, "the type of an accessor")?.multiplicity(), it.count.0 as usize);
        // The bytes of each of `count` items of some `size`.
        let items = |view: usize, start: u64, size: usize, count: usize| {
            let (bytes, stride) = self.view(view)?;
            let stride = stride.unwrap_or(size);
            let length =
                count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
            let bytes = bytes.get(start as usize..).and_then(|rest| rest.get(..length));
            let bytes = bytes.ok_or_else(|| format!("{} reaches past the end of view {view}", name()))?;
            Outcome::Ok((0..count).map(move |item| &bytes[item * stride..][..size]))
        };
        let size = kind.size() * width;
        let dense =
            it.buffer_view.map(|view| items(view.value(), it.byte_offset.unwrap_or_default().0, size, count));
        let dense = dense.transpose()?;
        job.spend(count, width * size_of::<T>())?;
        let mut values = vec![T::default(); count * width];
        let fill = |item: &mut [T], bytes: &[u8]| {
            item.iter_mut()
                .zip(bytes.chunks_exact(kind.size()))
                .for_each(|(it, bytes)| *it = convert(kind, bytes));
        };
        values
            .chunks_exact_mut(width)
            .zip(dense.into_iter().flatten())
            .for_each(|(item, bytes)| fill(item, bytes));
        if let Some(sparse) = &it.sparse {
            let (places, given, changed) = (&sparse.indices, &sparse.values, sparse.count.0 as usize);
            let of_places = valid(&places.component_type, "the type of a sparse accessor's indices")?.0;
            let places = items(places.buffer_view.value(), places.byte_offset.0, of_places.size(), changed)?;
            job.spend(changed, size)?;
            for (place, bytes) in
                places.zip(items(given.buffer_view.value(), given.byte_offset.0, size, changed)?)
            {
                let item = values.chunks_exact_mut(width).nth(integer(of_places, place) as usize);
                fill(item.ok_or_else(|| format!("{} changes an item that it does not have", name()))?, bytes);
            }
        }
        Ok(Items { values, width })
    }
}
