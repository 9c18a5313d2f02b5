//! The corpus, and folders of files.

use std::fmt::Write;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use fbxcel::low::v7400::AttributeValue;
use fbxcel::pull_parser::any::AnyParser;
use fbxcel::pull_parser::v7400::Event;
use fbxcel::pull_parser::v7400::attribute::loaders::DirectLoader;
use tempfile::TempDir;
use wirework_assets::model::{Imported, Model, Pose};

pub(crate) fn corpus(name: &str) -> PathBuf {
    let folder =
        PathBuf::from(std::env::var_os("WIREWORK_CORPUS").expect("WIREWORK_CORPUS names the corpus"));
    assert!(folder.join("expected.tsv").is_file(), "{} is not the corpus", folder.display());
    folder.join(name)
}

pub(crate) fn open(path: &Path) -> Result<Imported, String> {
    wirework_import::import(path.parent().unwrap(), path.file_name().unwrap().to_str().unwrap(), 256)
}

pub(crate) fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| put(folder.path(), name, bytes));
    folder
}

pub(crate) fn put(folder: &Path, name: &str, bytes: &[u8]) {
    std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    std::fs::write(folder.join(name), bytes).unwrap();
}

/// A file on its own.
pub(crate) fn alone(name: &str, bytes: impl AsRef<[u8]>) -> Result<Imported, String> {
    open(&folder(&[(name, bytes.as_ref())]).path().join(name))
}

pub(crate) fn picture([width, height]: [u32; 2], red: u8, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::RgbImage::from_pixel(width, height, image::Rgb([red, 0, 0])).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Its lowest and highest corners, as it is stored or as a clip has it at a time on the file's timeline.
pub(crate) fn bounds(model: &Model, moment: Option<(&str, f32)>) -> [glam::Vec3; 2] {
    let mut pose = Pose::rest(model);
    if let Some((name, time)) = moment {
        let clip = model.clips.iter().find(|it| name.is_empty() || it.name == name).unwrap();
        pose.sample(model, clip, (time - clip.start).clamp(0.0, clip.duration));
        pose.settle(model);
    }
    pose.bounds(model, model.drawn()).unwrap()
}

/// A binary FBX file as a text one, without its embedded files.
pub(crate) fn as_text(bytes: &[u8]) -> String {
    fn array<T: ToString>(items: Vec<T>) -> String {
        format!(
            "*{} {{\n a: {}\n}}",
            items.len(),
            items.iter().map(T::to_string).collect::<Vec<_>>().join(",")
        )
    }
    let Ok(AnyParser::V7400(mut parser)) = AnyParser::from_seekable_reader(Cursor::new(bytes)) else {
        panic!()
    };
    let (mut text, mut ends) = ("; FBX 7.4.0 project file\n".to_owned(), Vec::new());
    loop {
        match parser.next_event().unwrap() {
            Event::StartNode(start) => {
                let (name, mut values) = (start.name().to_owned(), start.attributes());
                let written =
                    std::iter::from_fn(|| values.load_next(DirectLoader).unwrap()).map(|value| match value {
                        AttributeValue::Bool(it) => if it { "T" } else { "F" }.to_owned(),
                        AttributeValue::I16(it) => it.to_string(),
                        AttributeValue::I32(it) => it.to_string(),
                        AttributeValue::I64(it) => it.to_string(),
                        AttributeValue::F32(it) => it.to_string(),
                        AttributeValue::F64(it) => it.to_string(),
                        AttributeValue::ArrBool(all) => array(all.into_iter().map(u8::from).collect()),
                        AttributeValue::ArrI32(all) => array(all),
                        AttributeValue::ArrI64(all) => array(all),
                        // Text files give these as their bits.
                        AttributeValue::ArrF32(all) if name == "KeyAttrDataFloat" => {
                            array(all.iter().map(|it| it.to_bits() as i32).collect())
                        }
                        AttributeValue::ArrF32(all) => array(all),
                        AttributeValue::ArrF64(all) => array(all),
                        AttributeValue::String(it) => format!(
                            "\"{}\"",
                            it.rsplit("\0\u{1}").collect::<Vec<_>>().join("::").replace('"', "&quot;")
                        ),
                        AttributeValue::Binary(_) => "\"\"".to_owned(),
                    });
                let written = written.collect::<Vec<_>>().join(", ");
                let opens = !written.starts_with('*');
                writeln!(text, "{name}: {written} {}", if opens { "{" } else { "" }).unwrap();
                ends.push(if opens { "}\n" } else { "" });
            }
            Event::EndNode => text += ends.pop().unwrap(),
            Event::EndFbx(_) => return text,
        }
    }
}
