//! Turns text back into bytes in the manner of the file that it came from.

use similar::{Algorithm, DiffTag, capture_diff_slices};
use wirework_assets::normalize_text;

const MARK: char = '\u{feff}';
const ENDS: [&str; 3] = ["\r\n", "\r", "\n"];

/// `text` as bytes. Each line that `original` also has keeps its bytes; the others get the original's encoding
/// and line ends. `original` must be a file that can be decoded.
pub(super) fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let utf16 = |unit: fn([u8; 2]) -> u16, bytes: fn(u16) -> [u8; 2]| {
        let units: Vec<u16> = original.as_chunks().0.iter().copied().map(unit).collect();
        restyle(&String::from_utf16_lossy(&units), text).encode_utf16().flat_map(bytes).collect()
    };
    match original {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes, u16::to_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes, u16::to_be_bytes),
        _ => restyle(&String::from_utf8_lossy(original), text).into_bytes(),
    }
}

fn restyle(original: &str, text: &str) -> String {
    let (mark, original) = original.split_at(if original.starts_with(MARK) { MARK.len_utf8() } else { 0 });
    let normal = normalize_text(original.to_owned());
    if normal == original {
        return [mark, text].concat();
    }
    let raw = lines_with_any_end(original);
    let [old, new] = [normal.as_str(), text].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let usual =
        ENDS.into_iter().max_by_key(|&end| raw.iter().filter(|line| end_of(line) == Some(end)).count());
    let mut styled = mark.to_owned();
    let mut add = |piece: &str| {
        // A lone CR and then the LF of an empty line would be read as one line end.
        if styled.ends_with('\r') && piece == "\n" {
            styled.push('\r');
        }
        styled.push_str(piece);
    };
    for op in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let mut replaced = raw[op.old_range()].iter().copied();
        if op.tag() == DiffTag::Equal {
            replaced.for_each(&mut add);
            continue;
        }
        for line in &new[op.new_range()] {
            let end = replaced.next().and_then(end_of).or(usual).unwrap_or("\n");
            add(&line.replace('\n', end));
        }
    }
    styled
}

fn lines_with_any_end(mut text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let after = |at: usize| at + if text[at..].starts_with("\r\n") { 2 } else { 1 };
        let (line, rest) = text.split_at(text.find(['\r', '\n']).map_or(text.len(), after));
        lines.push(line);
        text = rest;
    }
    lines
}

fn end_of(line: &str) -> Option<&'static str> {
    ENDS.into_iter().find(|end| line.ends_with(end))
}
