//! Wavefront OBJ. Each object or group becomes a node. It has no units, so its numbers are taken as metres.

mod mtl;

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use wirework_assets::Color;
use wirework_assets::model::{Corner, Node};

use crate::Outcome;
use crate::job::Job;
use crate::polygons::{Polygons, vertex_color};

#[derive(Default)]
struct Reader {
    points: Vec<(Vec3, [u16; 4])>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    materials: BTreeMap<String, u32>,
    /// The group that is being read.
    name: String,
    polygons: Polygons,
    material: Option<u32>,
    smoothing: u32,
}

/// Each line that says anything: its number, its first word and the rest. A `\` at its end joins it to the next.
fn statements(text: &str, mut take: impl FnMut(&str, &str) -> Outcome<()>) -> Outcome<()> {
    let (ending, mut joined) = (if text.contains('\n') { '\n' } else { '\r' }, String::new());
    for (number, line) in (1..).zip(text.split(ending).map(str::trim)) {
        joined.push_str(line.strip_suffix('\\').unwrap_or(line));
        joined.push(' ');
        if !line.ends_with('\\') {
            let (word, rest) = joined.split_once(char::is_whitespace).unwrap_or_default();
            if !word.is_empty() && !word.starts_with('#') {
                take(word, rest.trim()).map_err(|cause| format!("line {number}: {cause}"))?;
            }
            joined.clear();
        }
    }
    Ok(())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().take_while(|word| !word.starts_with('#'))
}

/// At least `least` numbers and at most `N`, with how many there were.
pub(crate) fn numbers<const N: usize>(text: &str, least: usize) -> Outcome<([f32; N], usize)> {
    let (mut all, mut count) = ([0.0; N], 0);
    for (number, word) in all.iter_mut().zip(words(text)) {
        let read = word.parse().ok().filter(|it: &f32| it.is_finite());
        let hint = if word.contains(',') { "; write a point, not a comma" } else { "" };
        (*number, count) =
            (read.ok_or_else(|| format!("`{word:.40}` is not a finite number{hint}"))?, count + 1);
    }
    if count < least { Err(format!("this needs {least} numbers, and has {count}")) } else { Ok((all, count)) }
}

/// An item by a number that counts from 1, or back from the last.
fn item<T: Copy>(items: &[T], word: &str, noun: &str) -> Outcome<(u32, T)> {
    let number: i64 = word.parse().map_err(|_| format!("`{word:.40}` is not a whole number"))?;
    let place = if number < 0 { items.len() as i64 + number } else { number - 1 };
    let found = usize::try_from(place).ok().and_then(|place| items.get(place));
    Ok((
        place as u32,
        *found.ok_or_else(|| format!("a face uses {noun} {number}, and there are {}", items.len()))?,
    ))
}

impl Reader {
    fn statement(&mut self, job: &mut Job<'_>, word: &str, rest: &str) -> Outcome<()> {
        job.spend(1, 24)?;
        match word {
            "v" => {
                let ([x, y, z, red, green, blue], count) = numbers(rest, 3)?;
                let color = if count == 6 { Color::srgb(red, green, blue) } else { Color::WHITE };
                self.points.push((Vec3::new(x, y, z), vertex_color(color.rgb.extend(1.0))));
            }
            "vt" => self.uvs.push(numbers(rest, 1).map(|([u, v], _)| Vec2::new(u, 1.0 - v))?),
            // Some tools write what is no number for a face that has no area.
            "vn" => self
                .normals
                .push(numbers(rest, 3).map_or(Vec3::ZERO, |it| Vec3::from(it.0).normalize_or_zero())),
            "f" => self.face(job, rest)?,
            "s" => self.smoothing = rest.parse().unwrap_or(u32::from(rest == "on")),
            "o" | "g" => {
                self.finish(job)?;
                rest.clone_into(&mut self.name);
            }
            "mtllib" => mtl::read(job, rest, &mut self.materials)?,
            "usemtl" => self.material = self.materials.get(rest).copied(),
            "l" | "p" | "curv" | "surf" => job.warn("its lines, points and curves are left out".to_owned()),
            _ if word.contains(|it: char| it.is_control()) => return Err("this is not text".to_owned()),
            _ => {}
        }
        Ok(())
    }

    fn face(&mut self, job: &mut Job<'_>, corners: &str) -> Outcome<()> {
        if words(corners).nth(2).is_none() {
            return Err("a face needs three corners or more".to_owned());
        }
        for word in words(corners) {
            job.spend(1, size_of::<Corner>())?;
            let mut parts = word.split('/');
            let (point, (position, color)) = item(&self.points, parts.next().unwrap_or_default(), "vertex")?;
            let mut corner = Corner { color, ..Corner::at(position) };
            if let Some(uv) = parts.next().filter(|it| !it.is_empty()) {
                corner.uvs[0] = item(&self.uvs, uv, "texture coordinate")?.1;
            }
            if let Some(normal) = parts.next().filter(|it| !it.is_empty()) {
                corner.normal = item(&self.normals, normal, "normal")?.1;
            }
            self.polygons.corners.push((point, corner));
        }
        self.polygons.close(self.material, self.smoothing);
        Ok(())
    }

    fn finish(&mut self, job: &mut Job<'_>) -> Outcome<()> {
        if !self.polygons.faces.is_empty() {
            let primitives = std::mem::take(&mut self.polygons).add_to(job)?;
            job.add_node(Node { name: self.name.clone(), primitives, ..Node::default() })?;
        }
        Ok(())
    }
}

pub(crate) fn read(job: &mut Job<'_>, text: &str) -> Outcome<()> {
    let (mut reader, mut done) = (Reader::default(), 0);
    statements(text, |word, rest| {
        done += rest.len() + 3;
        if word != "v" && reader.polygons.faces.len() % 4096 == 1 {
            job.report(done as f32 / text.len() as f32);
        }
        reader.statement(job, word, rest)
    })?;
    reader.finish(job)
}
