//! STL, binary and text. It has no units and no up, so its numbers are taken as they are.

use glam::Vec3;
use wirework_assets::model::{Corner, Node};

use crate::Outcome;
use crate::job::{Job, text_of};
use crate::obj::numbers;
use crate::polygons::Polygons;

const HEADER: usize = 84;
/// A normal, three corners and two spare bytes.
const FACET: usize = 50;

pub(crate) fn read(job: &mut Job<'_>, bytes: &[u8]) -> Outcome<()> {
    let count = bytes.get(..HEADER).and_then(<[u8]>::last_chunk).map(|it| u32::from_le_bytes(*it) as usize);
    let facets = bytes.get(HEADER..).unwrap_or_default().as_chunks::<FACET>().0;
    // Many binary files begin with `solid` too, so the length decides.
    let start = text_of(&bytes[..bytes.len().min(1024)]);
    let is_text = start.trim_start().to_lowercase().starts_with("solid") && !start.contains('\0');
    match count {
        Some(count) if count == facets.len() || count < facets.len() && !is_text => {
            let points = facets[..count].iter().flat_map(|facet| facet[12..].as_chunks::<12>().0);
            add_solid(job, "solid", points.map(|bytes| bytemuck::pod_read_unaligned(bytes)).collect())
        }
        _ if is_text => read_text(job, &text_of(bytes)),
        Some(count) => {
            Err(format!("it is cut off: it says that it has {count} triangles, and has {}", facets.len()))
        }
        None => Err("it is cut off within its header".to_owned()),
    }
}

fn read_text(job: &mut Job<'_>, text: &str) -> Outcome<()> {
    let last = text.trim_end().rsplit(['\n', '\r']).next().unwrap_or_default();
    if !last.to_lowercase().contains("endsolid") {
        return Err("it is cut off: its last line is not `endsolid`".to_owned());
    }
    let (mut name, mut points) = (None, Vec::new());
    for (number, line) in
        (1..).zip(text.split(['\n', '\r'].into_iter().find(|&it| text.contains(it)).unwrap_or('\n')))
    {
        let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        match word.to_lowercase().as_str() {
            "solid" => name = Some(rest.trim()),
            "vertex" => points.push(Vec3::from(
                numbers::<3>(rest, 3).map_err(|cause| format!("line {number}: {cause}"))?.0,
            )),
            "endfacet" | "endsolid" if !points.len().is_multiple_of(3) => {
                return Err(format!("line {number}: a facet needs three vertices"));
            }
            "endsolid" => add_solid(job, name.take().unwrap_or_default(), std::mem::take(&mut points))?,
            "" | "facet" | "outer" | "endloop" | "endfacet" | "color" => {}
            _ => return Err(format!("line {number}: `{word:.40}` is no word of STL")),
        }
    }
    Ok(())
}

fn add_solid(job: &mut Job<'_>, name: &str, points: Vec<Vec3>) -> Outcome<()> {
    job.spend(points.len(), size_of::<Corner>())?;
    let mut polygons = Polygons::default();
    for triangle in points.chunks(3) {
        let first = polygons.corners.len() as u32;
        polygons.corners.extend((first..).zip(triangle.iter().map(|&point| Corner::at(point))));
        polygons.close(None, 0);
    }
    let primitives = polygons.add_to(job)?;
    job.add_node(Node { name: name.to_owned(), primitives, ..Node::default() }).map(drop)
}
