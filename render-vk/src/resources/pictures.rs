//! The pictures of the world on the device. Each is stored when it is first asked for, and freed once nothing has a copy of it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::{self, Rc};
use std::sync::{LazyLock, Weak};

use ash::vk::Format;
use wirework_assets::model::{Layout, Model, Picture, SharedPicture};

use super::{Texture, Uploads};
use crate::gpu::{Layouts, Queue, Sampling};
use crate::probes::PROBES;
use crate::{Error, Result};

/// How many panoramas surfaces can mirror. They have the last rows of the surroundings.
const MIRRORED: usize = 7;

static WHITE: LazyLock<SharedPicture> =
    LazyLock::new(|| Picture { size: [1; 2], pixels: vec![u8::MAX; 4], ..Picture::default() }.into());

pub(crate) struct StoredPicture {
    pub(crate) texture: Texture,
    /// Its [ticket](Uploads::has_arrived).
    pub(crate) ticket: u64,
    pub(crate) layout: Layout,
    owner: Weak<Model>,
}

#[derive(Default)]
pub(crate) struct Pictures {
    /// By key, and whether it is read as sRGB.
    stored: BTreeMap<((usize, usize), bool), Rc<StoredPicture>>,
    /// Each with whether its row has been filled.
    mirrored: [(rc::Weak<StoredPicture>, bool); MIRRORED],
}

impl Pictures {
    /// With no picture, a white one.
    pub(crate) fn get(
        &mut self,
        layouts: &Layouts,
        uploads: &mut Uploads,
        picture: Option<&SharedPicture>,
        is_srgb: bool,
    ) -> Result<Rc<StoredPicture>> {
        let own = picture.unwrap_or(&WHITE);
        let entry = match self.stored.entry((own.key(), is_srgb)) {
            Entry::Occupied(entry) => return Ok(entry.get().clone()),
            Entry::Vacant(entry) => entry,
        };
        if own.pixels.len() as u64 != u64::from(own.size[0]) * u64::from(own.size[1]) * 4 {
            return Err(Error::Invalid("a picture takes four bytes a pixel"));
        }
        let format = match is_srgb {
            _ if own.is_light => Format::E5B9G9R9_UFLOAT_PACK32,
            true => Format::R8G8B8A8_SRGB,
            false => Format::R8G8B8A8_UNORM,
        };
        let (texture, ticket) = match picture {
            Some(picture) => uploads.picture(layouts, picture, format)?,
            None => (uploads.texture(layouts, own.size, format, &own.pixels, Sampling::Clamped)?, 0),
        };
        let layout = own.layout().unwrap_or(Layout::Sphere);
        Ok(entry.insert(Rc::new(StoredPicture { texture, ticket, layout, owner: own.owner() })).clone())
    }

    pub(crate) fn sweep(&mut self, queue: &mut Queue) {
        let is_forgotten =
            |_: &_, it: &mut Rc<StoredPicture>| it.owner.strong_count() == 0 && Rc::strong_count(it) == 1;
        self.stored.extract_if(.., is_forgotten).for_each(|(_, it)| queue.retire(it));
    }

    /// The row of the surroundings that a panorama has, or is given if there is one to spare.
    pub(super) fn row_of(&mut self, panorama: &Rc<StoredPicture>) -> Option<u32> {
        let own = self.mirrored.iter().position(|it| it.0.as_ptr() == Rc::as_ptr(panorama));
        // Where only this holds one, no surface mirrors it.
        let place = own.or_else(|| self.mirrored.iter().position(|it| it.0.strong_count() <= 1))?;
        if own.is_none() {
            self.mirrored[place] = (Rc::downgrade(panorama), false);
        }
        Some((1 + PROBES + place) as u32)
    }

    /// Has every row filled again.
    pub(crate) fn empty_rows(&mut self) {
        self.mirrored.iter_mut().for_each(|it| it.1 = false);
    }

    pub(crate) fn are_mirrored(&self) -> bool {
        self.mirrored.iter().any(|it| it.0.strong_count() > 1)
    }

    /// The panoramas that have arrived and whose rows must now be filled, each with its row.
    pub(crate) fn take_unfilled(&mut self, uploads: &Uploads) -> Vec<(Rc<StoredPicture>, u32)> {
        let unfilled =
            self.mirrored.iter_mut().zip(1 + PROBES as u32..).filter_map(|((panorama, is_filled), row)| {
                let panorama =
                    panorama.upgrade().filter(|it| !*is_filled && uploads.has_arrived(it.ticket))?;
                *is_filled = true;
                Some((panorama, row))
            });
        unfilled.collect()
    }
}
