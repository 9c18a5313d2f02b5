//! Meshes of polygons, as FBX, OBJ and STL have them, made into primitives.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use earcut::Earcut;
use glam::{Vec3, Vec4};
use wirework_assets::model::{Corner, Delta, Morph, Primitive};

use crate::Outcome;
use crate::job::Job;
use crate::surfaces::Welder;

/// A polygon with more corners is cut into a fan, whatever its shape, as finding its ears can take their square.
const MOST_EARS: usize = 2000;

pub(crate) struct Face {
    /// Its part of [`Polygons::corners`].
    pub corners: Range<usize>,
    pub material: Option<u32>,
    /// Where it has no normals, it is smooth with the faces of the same number. 0 is flat.
    pub smoothing: u32,
}

#[derive(Default)]
pub(crate) struct Polygons {
    /// Each with the number of its point.
    pub corners: Vec<(u32, Corner)>,
    pub faces: Vec<Face>,
    /// Each with how it moves the points that it does.
    pub morphs: Vec<(String, HashMap<u32, Delta>)>,
}

pub(crate) fn vertex_color(color: Vec4) -> [u16; 4] {
    color.to_array().map(|channel| (channel * 65535.0 + 0.5) as u16)
}

/// Its normal, as long as twice its area.
fn area(corners: &[(u32, Corner)]) -> Vec3 {
    let spoke = |it: &(u32, Corner)| it.1.position - corners[0].1.position;
    corners.windows(2).map(|edge| spoke(&edge[0]).cross(spoke(&edge[1]))).sum()
}

/// Always two triangles fewer than it has corners, wound as it is.
fn cut(corners: &[(u32, Corner)], earcut: &mut Earcut<f32>, places: &mut Vec<u32>) {
    let (count, normal) = (corners.len(), area(corners).normalize_or(Vec3::Y));
    let at = |place: usize| corners[place % count].1.position - corners[0].1.position;
    let is_dent = |it: usize| (at(it + 1) - at(it)).cross(at(it + 2) - at(it + 1)).dot(normal) < 0.0;
    places.clear();
    if (4..MOST_EARS).contains(&count) && (0..count).any(is_dent) && (0..count).all(|it| at(it).is_finite()) {
        let (across, up) = normal.any_orthonormal_pair();
        earcut.earcut((0..count).map(|it| [at(it).dot(across), at(it).dot(up)]), &[], places);
        for triangle in places.as_chunks_mut::<3>().0 {
            let [a, b, c] = triangle.map(|it| at(it as usize));
            if (b - a).cross(c - a).dot(normal) < 0.0 {
                triangle.reverse();
            }
        }
    }
    if places.is_empty() {
        places.extend((2..count as u32).flat_map(|last| [0, last - 1, last]));
    }
    places.resize(3 * (count - 2), 0);
}

impl Polygons {
    /// Makes a face of the corners that were added since the last. Fewer than three are dropped.
    pub(crate) fn close(&mut self, material: Option<u32>, smoothing: u32) {
        let first = self.faces.last().map_or(0, |face| face.corners.end);
        if self.corners.len() < first + 3 {
            return self.corners.truncate(first);
        }
        self.faces.push(Face { corners: first..self.corners.len(), material, smoothing });
    }

    fn add_normals(&mut self) {
        let lacks =
            |face: &&Face| self.corners[face.corners.clone()].iter().any(|it| it.1.normal == Vec3::ZERO);
        let (faces, mut sums): (Vec<&Face>, HashMap<(u32, u32), Vec3>) =
            (self.faces.iter().filter(lacks).collect(), HashMap::new());
        for face in faces.iter().filter(|face| face.smoothing != 0) {
            let corners = &self.corners[face.corners.clone()];
            let own = area(corners);
            corners.iter().for_each(|it| *sums.entry((it.0, face.smoothing)).or_default() += own);
        }
        for face in faces {
            let own = area(&self.corners[face.corners.clone()]).normalize_or(Vec3::Y);
            for (point, corner) in &mut self.corners[face.corners.clone()] {
                corner.normal = sums.get(&(*point, face.smoothing)).map_or(own, |sum| sum.normalize_or(own));
            }
        }
    }

    /// Adds a primitive for each material, and gives their places.
    pub(crate) fn add_to(mut self, job: &mut Job<'_>) -> Outcome<Range<u32>> {
        self.add_normals();
        let (mut welders, mut earcut, mut places) = (BTreeMap::<_, Welder>::new(), Earcut::new(), Vec::new());
        for face in &self.faces {
            let (corners, welder) =
                (&self.corners[face.corners.clone()], welders.entry(face.material).or_default());
            cut(corners, &mut earcut, &mut places);
            places
                .iter()
                .map(|&place| corners[place as usize])
                .for_each(|(point, corner)| welder.add(point, corner));
        }
        let first = job.model.primitives.len() as u32;
        for (material, Welder { corners, indices, points, .. }) in welders {
            job.spend(corners.len(), size_of::<Corner>() + self.morphs.len() * size_of::<Delta>())?;
            let morph = |(name, deltas): &(String, HashMap<u32, Delta>)| Morph {
                name: name.clone(),
                deltas: points.iter().map(|point| deltas.get(point).copied().unwrap_or_default()).collect(),
            };
            let morphs = self.morphs.iter().map(morph).collect();
            job.add_primitive(
                Primitive { corners, indices, material, morphs, ..Primitive::default() },
                false,
            )?;
        }
        Ok(first..job.model.primitives.len() as u32)
    }
}
