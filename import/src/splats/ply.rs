//! PLY as trainers of splats write it, binary or text: a `vertex` for each.

use glam::Vec3;
use wirework_assets::model::Splat;

use super::{check_count, color, keep, upright};
use crate::Outcome;
use crate::job::{Job, text_of};

const WANTED: [&str; 14] = [
    "x", "y", "z", "f_dc_0", "f_dc_1", "f_dc_2", "opacity", "scale_0", "scale_1", "scale_2", "rot_0",
    "rot_1", "rot_2", "rot_3",
];
const END: &[u8] = b"end_header";
const LONGEST_HEADER: usize = 1 << 16;

struct Property<'a> {
    name: &'a str,
    is_float: bool,
    /// Its bytes in a binary row.
    bytes: std::ops::Range<usize>,
}

#[derive(Default)]
struct Header<'a> {
    format: &'a str,
    count: usize,
    properties: Vec<Property<'a>>,
}

impl<'a> Header<'a> {
    fn read(text: &'a str) -> Outcome<Header<'a>> {
        let (mut header, mut elements) = (Header::default(), 0);
        for (number, line) in (1..).zip(text.lines()) {
            match (&line.split_whitespace().collect::<Vec<_>>()[..], elements) {
                (["format", format, ..], _) => header.format = format,
                (["element", "vertex", count], 0) => {
                    header.count =
                        count.parse().map_err(|_| format!("line {number}: `{count:.40}` is no count"))?;
                    elements = 1;
                }
                (["element", "chunk", _], 0) => {
                    return Err("it is a compressed PLY; export it as a plain PLY, or as SPZ".to_owned());
                }
                (["element", ..], 0) => {
                    return Err(format!("line {number}: its first element is not `vertex`"));
                }
                (["element", ..], _) => elements += 1,
                (["property", kind, .., name], 1) => {
                    let (length, is_float) = match *kind {
                        "char" | "uchar" | "int8" | "uint8" => (1, false),
                        "short" | "ushort" | "int16" | "uint16" => (2, false),
                        "int" | "uint" | "int32" | "uint32" => (4, false),
                        "float" | "float32" => (4, true),
                        "double" | "float64" => (8, true),
                        _ => {
                            return Err(format!(
                                "line {number}: a splat cannot have a property of the type `{kind:.40}`"
                            ));
                        }
                    };
                    let start = header.row();
                    header.properties.push(Property { name, is_float, bytes: start..start + length });
                }
                _ => {}
            }
        }
        Ok(header)
    }

    fn row(&self) -> usize {
        self.properties.last().map_or(0, |it| it.bytes.end)
    }

    fn column(&self, name: &str) -> Outcome<usize> {
        self.properties.iter().position(|it| it.is_float && it.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            format!("it is not of Gaussian splats, as its vertices have no float `{name}`; export a mesh as glTF or OBJ")
        })
    }
}

fn splat([x, y, z, red, green, blue, opacity, wide, tall, deep, rotation @ ..]: [f32; 14]) -> Splat {
    let color = color(Vec3::new(red, green, blue), 1.0 / (1.0 + (-opacity).exp()));
    upright(Vec3::new(x, y, z), rotation, Vec3::new(wide, tall, deep).exp(), color)
}

pub(crate) fn read(job: &mut Job<'_>, bytes: &[u8]) -> Outcome<()> {
    let end = bytes.windows(END.len()).take(LONGEST_HEADER).position(|it| it == END);
    let (head, rest) =
        bytes.split_at(end.ok_or("it is cut off, or is not a PLY file: it has no `end_header`")?);
    let (head, body) = (text_of(head), rest.splitn(2, |&it| it == b'\n').nth(1).unwrap_or_default());
    let header = Header::read(&head)?;
    let columns: Vec<usize> = WANTED.iter().map(|name| header.column(name)).collect::<Outcome<_>>()?;
    let count = check_count(header.count)?;
    let splats: Vec<Splat> = match header.format {
        "ascii" => {
            let text = text_of(body);
            let lines = (head.lines().count() + 2..).zip(text.lines()).filter(|it| !it.1.trim().is_empty());
            let read = |(number, line): (usize, &str)| {
                let (words, mut numbers): (Vec<&str>, _) = (line.split_whitespace().collect(), [0.0; 14]);
                for (nth, &column) in columns.iter().enumerate() {
                    let read = words.get(column).and_then(|it| it.parse().ok());
                    numbers[nth] =
                        read.ok_or_else(|| format!("line {number}: `{}` is not a number", WANTED[nth]))?;
                }
                Ok(splat(numbers))
            };
            lines.take(count).map(read).collect::<Outcome<_>>()?
        }
        format @ ("binary_little_endian" | "binary_big_endian") => {
            let is_little = format == "binary_little_endian";
            let number = |row: &[u8], nth: usize| {
                let bytes = &row[header.properties[columns[nth]].bytes.clone()];
                let join = |all: u64, &byte: &u8| all << 8 | u64::from(byte);
                let bits = if is_little { bytes.iter().rfold(0, join) } else { bytes.iter().fold(0, join) };
                if bytes.len() == 4 { f32::from_bits(bits as u32) } else { f64::from_bits(bits) as f32 }
            };
            body.chunks_exact(header.row())
                .take(count)
                .map(|row| splat(std::array::from_fn(|nth| number(row, nth))))
                .collect()
        }
        other => return Err(format!("`{other:.40}` is no format of PLY")),
    };
    if splats.len() < count {
        return Err(format!("it is cut off: it says that it has {count} splats, and has {}", splats.len()));
    }
    keep(job, splats);
    Ok(())
}
