//! A model's pictures as files, which is how they are shipped.

use image::codecs::jpeg::{JpegDecoder, JpegEncoder};
use image::codecs::png::{PngDecoder, PngEncoder};
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder};

use super::{Model, Picture};

const JPEG_QUALITY: u8 = 92;
/// The most pixels that all of a model's pictures may have.
pub(super) const MOST_PIXELS: u64 = 200_000_000;

impl Picture {
    /// It as a file, and the ending of that one's name.
    pub fn to_file(&self) -> (Vec<u8>, &'static str) {
        let file = if self.file.is_empty() { self.encoded() } else { self.file.clone() };
        let ending = if file.starts_with(b"\x89PNG") { "png" } else { "jpg" };
        (file, ending)
    }

    fn encoded(&self) -> Vec<u8> {
        let ([width, height], mut file) = (self.size, Vec::new());
        let pixels = self.pixels.as_chunks::<4>().0;
        let written = if self.is_lossy && pixels.iter().all(|pixel| pixel[3] == u8::MAX) {
            let opaque: Vec<u8> =
                pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
            let encoder = JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY);
            encoder.write_image(&opaque, width, height, ExtendedColorType::Rgb8)
        } else {
            PngEncoder::new(&mut file).write_image(&self.pixels, width, height, ExtendedColorType::Rgba8)
        };
        written.expect("the picture was checked, and memory can be written");
        file
    }

    /// Each decoder is named, so that a player carries no other.
    fn decoded(&self) -> Option<Vec<u8>> {
        let file = std::io::Cursor::new(&self.file);
        let decoder: Box<dyn ImageDecoder> = match self.file.starts_with(b"\x89PNG") {
            true => Box::new(PngDecoder::new(file).ok()?),
            false => Box::new(JpegDecoder::new(file).ok()?),
        };
        (decoder.dimensions() == self.size.into()).then_some(())?;
        Some(DynamicImage::from_decoder(decoder).ok()?.into_rgba8().into_raw())
    }
}

impl Model {
    /// The same, with files for its pictures and no pixels.
    pub fn packed(mut self) -> Model {
        for picture in &mut self.pictures {
            if picture.file.is_empty() {
                picture.file = picture.encoded();
            }
            picture.pixels = Vec::new();
        }
        self
    }

    /// Undoes [`Model::packed`], unless the model is damaged.
    pub fn unpacked(mut self) -> Option<Model> {
        (self.pixels() <= MOST_PIXELS).then_some(())?;
        for picture in &mut self.pictures {
            picture.pixels = picture.decoded()?;
        }
        self.check().is_ok().then_some(self)
    }

    pub(super) fn pixels(&self) -> u64 {
        let each = self.pictures.iter().map(|it| u64::from(it.size[0]) * u64::from(it.size[1]));
        each.fold(0, u64::saturating_add)
    }
}

/// Stores a list of plain numbers as its bytes, which is many times quicker than item by item.
pub(crate) mod as_bytes {
    use bytemuck::Pod;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<T: Pod, S: Serializer>(items: &[T], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(bytemuck::cast_slice(items))
    }

    pub(crate) fn deserialize<'de, T: Pod, D: Deserializer<'de>>(from: D) -> Result<Vec<T>, D::Error> {
        <&[u8]>::deserialize(from).map(bytemuck::allocation::pod_collect_to_vec)
    }
}
