//! Images: decoding them, and capping their size.

use std::io::Cursor;
use std::path::Path;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, ImageFormat, ImageReader, Limits, Rgb32FImage, RgbaImage};
use wirework_assets::model::{Layout, Model, Picture};
use wirework_assets::{Color, Image};
use xxhash_rust::xxh3::xxh3_64;

use crate::Outcome;
use crate::folder::{Folder, ending};
use crate::job::Job;

/// The most pixels that an image may have before it is made smaller: 8192 square.
const MOST_PIXELS: u64 = 1 << 26;
const KTX2: &[u8] = b"\xabKTX 20\xbb";
const READABLE: [ImageFormat; 6] = [
    ImageFormat::Png,
    ImageFormat::Jpeg,
    ImageFormat::Gif,
    ImageFormat::Tga,
    ImageFormat::Hdr,
    ImageFormat::WebP,
];

fn check_size((width, height): (u32, u32)) -> Outcome<()> {
    match u64::from(width) * u64::from(height) {
        1..=MOST_PIXELS => Ok(()),
        _ => Err(format!("it is {width}x{height} pixels, and an image may have from 1 to 8192x8192")),
    }
}

fn transcode(bytes: &[u8]) -> Outcome<RgbaImage> {
    let damaged = |error| format!("it is a KTX2 file that is damaged, or is not Basis Universal ({error:?})");
    let texture = Transcoder::new(bytes).map_err(damaged)?;
    let (width, height) = texture.base_dimensions();
    check_size((width, height))?;
    let pixels = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(damaged)?;
    RgbaImage::from_raw(width, height, pixels).ok_or_else(|| "it is a KTX2 file that is cut off".to_owned())
}

/// Its first bytes say what it is, but for a TGA file, which only its name can. It also gives that format, unless it is KTX2.
fn decode(name: &str, bytes: &[u8]) -> Outcome<(DynamicImage, Option<ImageFormat>)> {
    if bytes.starts_with(KTX2) {
        return Ok((transcode(bytes)?.into(), None));
    }
    let named = ImageFormat::from_extension(ending(name));
    let guessed =
        image::guess_format(bytes).ok().filter(|it| named != Some(ImageFormat::Tga) || READABLE.contains(it));
    let format = guessed.or(named);
    let Some(format) = format.filter(|it| READABLE.contains(it)) else {
        let kind = format.map_or(ending(name), |it| it.extensions_str().first().unwrap_or(&"").to_string());
        let what =
            if kind.is_empty() { "no image".to_owned() } else { format!("a {} file", kind.to_uppercase()) };
        return Err(format!("it is {what}, and Wirework reads PNG, JPEG, GIF, TGA, HDR, WebP and KTX2"));
    };
    let reader = || {
        let (mut reader, mut limits) =
            (ImageReader::with_format(Cursor::new(bytes), format), Limits::default());
        limits.max_alloc = Some(8 * MOST_PIXELS);
        reader.limits(limits);
        reader
    };
    let damaged = |error| format!("it is damaged: {error}");
    check_size(reader().into_dimensions().map_err(damaged)?)?;
    Ok((reader().decode().map_err(damaged)?, Some(format)))
}

/// Light past white is cut off.
fn in_bytes(image: DynamicImage) -> RgbaImage {
    match image {
        DynamicImage::ImageRgb32F(light) => RgbaImage::from_fn(light.width(), light.height(), |x, y| {
            let [red, green, blue] = light.get_pixel(x, y).0;
            Color::linear(red, green, blue).to_srgb8().into()
        }),
        other => other.into_rgba8(),
    }
}

/// A size with no side longer than `largest`.
fn capped(size: (u32, u32), largest: u32) -> (u32, u32) {
    let longest = size.0.max(size.1).max(largest);
    let shrunk = |side: u32| (u64::from(side) * u64::from(largest) / u64::from(longest)).max(1) as u32;
    (shrunk(size.0), shrunk(size.1))
}

/// It also gives how many bytes the image was before it was capped.
fn picture(
    bytes: &[u8],
    (image, format): (DynamicImage, Option<ImageFormat>),
    largest: u32,
) -> (Picture, usize) {
    let mut image = in_bytes(image);
    let (size, decoded) = (capped(image.dimensions(), largest), image.len());
    let is_kept = size == image.dimensions();
    if !is_kept {
        image = image::imageops::thumbnail(&image, size.0, size.1);
    }
    let can_ship = is_kept && matches!(format, Some(ImageFormat::Png | ImageFormat::Jpeg));
    let (file, is_lossy) =
        (if can_ship { bytes.to_vec() } else { Vec::new() }, format == Some(ImageFormat::Jpeg));
    (Picture { size: size.into(), pixels: image.into_raw(), file, is_lossy, is_light: false }, decoded)
}

/// It is made smaller by a whole factor. The image library's own filters would cut its light off at white.
fn picture_of_light(light: &Rgb32FImage, largest: u32) -> Picture {
    let factor = light.width().max(light.height()).div_ceil(largest);
    let size = [light.width(), light.height()].map(|side| side.div_ceil(factor));
    let mean = |at: u32| {
        let place = |nth: u32| (at % size[0] * factor + nth % factor, at / size[0] * factor + nth / factor);
        let pixels = (0..factor * factor).map(place).filter_map(|(x, y)| light.get_pixel_checked(x, y));
        let sum: glam::Vec4 = pixels.map(|it| glam::Vec3::from(it.0).extend(1.0)).sum();
        sum.truncate() / sum.w
    };
    Picture::of_light(size, (0..size[0] * size[1]).map(mean))
}

/// Reads a PNG, JPEG, GIF, TGA, HDR, WebP or KTX2 file, or says why it cannot. Light past white in an HDR file is cut off.
pub fn read_image(path: &Path) -> Result<Image, String> {
    let name = path.to_string_lossy();
    let image = in_bytes(decode(&name, &Folder::new(Path::new(""), "").read(&name)?)?.0);
    Image::new(image.dimensions().into(), image.into_raw()).map_err(|error| error.to_string())
}

impl Job<'_> {
    /// The place in the model of an image, of which `name` says what it is. One that cannot be had is a warning.
    pub(crate) fn add_picture(
        &mut self,
        name: &str,
        bytes: Outcome<impl AsRef<[u8]>>,
    ) -> Outcome<Option<u32>> {
        let key = bytes.as_ref().ok().map(|bytes| xxh3_64(bytes.as_ref()));
        if let Some(&known) = key.and_then(|key| self.pictures.get(&key)) {
            return Ok(known);
        }
        let place = match bytes.and_then(|bytes| {
            Ok(picture(bytes.as_ref(), decode(name, bytes.as_ref())?, self.largest_texture))
        }) {
            Ok((picture, decoded)) => Some(self.keep_picture(picture, decoded)?),
            Err(cause) => {
                self.warn(format!("the texture `{name}` is left out: {cause}"));
                None
            }
        };
        self.pictures.extend(key.map(|key| (key, place)));
        Ok(place)
    }

    /// `effort` counts against the budget too, so that many huge images cannot take for ever.
    pub(crate) fn keep_picture(&mut self, picture: Picture, effort: usize) -> Outcome<u32> {
        self.spend(1, picture.pixels.len() + picture.file.len() + effort / 16)?;
        self.model.pictures.push(picture);
        Ok(self.model.pictures.len() as u32 - 1)
    }

    /// For a file that is only an image. A panorama is spread over the whole sky, and so may be twice as long.
    pub(crate) fn add_lone_picture(&mut self, name: &str, bytes: &[u8]) -> Outcome<()> {
        let decoded = decode(name, bytes)?;
        let is_panorama = Layout::of([decoded.0.width(), decoded.0.height()]).is_some();
        let largest = (self.largest_texture << u32::from(is_panorama)).min(Model::LARGEST_PICTURE);
        let picture = match &decoded.0 {
            DynamicImage::ImageRgb32F(light) => picture_of_light(light, largest),
            _ => picture(bytes, decoded, largest).0,
        };
        self.keep_picture(picture, 0).map(drop)
    }
}
