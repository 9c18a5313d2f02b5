//! Words on a sheet: fonts, the colours of a formula, and line breaks.

use std::sync::LazyLock;

use glam::Vec2;
use wirework_assets::Font;
use wirework_ecs::Type;

use crate::style::{self, color_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Weight {
    Plain,
    Bold,
    Icons,
}

impl Weight {
    pub(crate) fn font(self) -> &'static Font {
        static FONTS: LazyLock<[Font; 3]> = LazyLock::new(|| {
            let read = |data| Font::new(data).expect("the embedded fonts are fonts");
            [
                read(damascene_fonts_inter::INTER_VARIABLE),
                Font::built_in(),
                read(lucide_icons::LUCIDE_FONT_BYTES),
            ]
        });
        &FONTS[self as usize]
    }
}

/// A stretch of one line in one colour.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    /// Its left end, half way up its line.
    pub at: Vec2,
    pub text: String,
    pub weight: Weight,
    pub size: f32,
    pub color: u32,
}

impl Label {
    pub(crate) fn new(text: impl Into<String>, weight: Weight, size: f32, color: u32) -> Label {
        Label { at: Vec2::ZERO, text: text.into(), weight, size, color }
    }

    pub(crate) fn plain(text: impl Into<String>, color: u32) -> Label {
        Label::new(text, Weight::Plain, style::TEXT, color)
    }

    pub(crate) fn width(&self) -> f32 {
        self.weight.font().width(&self.text) * self.size
    }
}

/// Lines of labels, from a top left corner of zero.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paragraph {
    pub labels: Vec<Label>,
    pub size: Vec2,
}

impl Paragraph {
    /// Breaks runs of text after spaces to keep within `width`, and ends with an ellipsis after `most` lines.
    pub(crate) fn new(runs: &[Label], width: f32, most: usize) -> Paragraph {
        let chars = runs.iter().flat_map(|run| run.text.chars().map(move |c| (c, run)));
        let advance =
            |&(c, run): &(char, &Label)| run.weight.font().width(c.encode_utf8(&mut [0; 4])) * run.size;
        let (mut lines, mut line, mut used) = (Vec::new(), Vec::<(char, &Label)>::new(), 0.0);
        for next in chars {
            if next.0 == '\n' || (used + advance(&next) > width && next.0 != ' ' && !line.is_empty()) {
                if lines.len() + 1 == most {
                    line.pop();
                    line.push(('…', next.1));
                    break;
                }
                let space = best_break(line.iter().map(|&(c, _)| c), line.len()).filter(|_| next.0 != '\n');
                let rest = line.split_off(space.map_or(line.len(), |space| space + 1));
                lines.push(std::mem::replace(&mut line, rest));
                used = line.iter().map(advance).sum();
            }
            if next.0 != '\n' {
                used += advance(&next);
                line.push(next);
            }
        }
        lines.push(line);
        let mut paragraph = Paragraph::default();
        for line in lines {
            let mut at = Vec2::new(0.0, paragraph.size.y + style::LINE / 2.0);
            for stretch in line.chunk_by(|a, b| std::ptr::eq(a.1, b.1)) {
                let Label { weight, size, color, .. } = *stretch[0].1;
                let label =
                    Label { at, text: stretch.iter().map(|&(c, _)| c).collect(), weight, size, color };
                at.x += label.width();
                paragraph.labels.push(label);
            }
            paragraph.size = Vec2::new(paragraph.size.x.max(at.x.ceil()), paragraph.size.y + style::LINE);
        }
        paragraph
    }

    pub(crate) fn of(label: Label) -> Paragraph {
        Paragraph::new(&[label], 320.0, 1)
    }

    pub(crate) fn placed(self, corner: Vec2) -> impl Iterator<Item = Label> {
        self.labels.into_iter().map(move |label| Label { at: label.at + corner, ..label })
    }
}

/// The space at which a full line breaks: in its second half, the last of those in the fewest brackets.
fn best_break(line: impl Iterator<Item = char>, length: usize) -> Option<usize> {
    let depths = line.scan(0, |depth, c| {
        *depth += i32::from(c == '(' || c == '{') - i32::from(c == ')' || c == '}');
        Some((c, *depth))
    });
    let spaces = depths.enumerate().filter(|(_, (c, _))| *c == ' ');
    spaces.max_by_key(|&(index, (_, depth))| (2 * index >= length, -depth, index)).map(|(index, _)| index)
}

/// Colours a formula: text, numbers, and the names of wires, for which `named` gives a colour. A formula that
/// `is_text` starts inside its quotes.
pub(crate) fn highlight(formula: &str, is_text: bool, named: impl Fn(&str) -> Option<u32>) -> Vec<Label> {
    let (mut runs, mut rest, mut in_text, mut gaps) = (Vec::<Label>::new(), formula, is_text, 0);
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let (mut length, mut weight) = (word.max(first.len_utf8()), Weight::Plain);
        let color = match first {
            '\\' if in_text => {
                length += rest[1..].chars().next().map_or(0, char::len_utf8);
                color_of(&Type::Text)
            }
            '"' if !(is_text && gaps == 0) => {
                in_text = !in_text;
                color_of(&Type::Text)
            }
            '{' if in_text => {
                (in_text, gaps) = (false, gaps + 1);
                style::LABEL
            }
            '}' if !in_text && gaps > 0 => {
                (in_text, gaps) = (true, gaps - 1);
                style::LABEL
            }
            _ if in_text => color_of(&Type::Text),
            _ if !formula[..formula.len() - rest.len()].ends_with('.')
                && let Some(color) = named(&rest[..word]) =>
            {
                weight = Weight::Bold;
                color
            }
            _ => style::INK,
        };
        match runs.last_mut() {
            Some(last) if (last.color, last.weight) == (color, weight) => last.text += &rest[..length],
            _ => runs.push(Label::new(&rest[..length], weight, style::TEXT, color)),
        }
        rest = &rest[length..];
    }
    runs
}
