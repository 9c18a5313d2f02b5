//! Shapes that are given point by point. Working one out is slow, so all that have the same numbers share one.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use wirework_ecs::{List, Vec3};
use wirework_physics::{self as physics, Error, HeightField, Hull, Mesh};
use xxhash_rust::xxh3::Xxh3;

use super::{Shape, ShapeKind, samples};

/// How many are remembered. They follow from their numbers alone, so forgetting one changes no result.
const REMEMBERED: usize = 512;
static KNOWN: Mutex<BTreeMap<u64, Arc<Sculpture>>> = Mutex::new(BTreeMap::new());

/// A hull, a mesh or a height field, at a size of one.
pub struct Sculpture {
    key: u64,
    made: Result<physics::Shape, Error>,
    bounds: [Vec3; 2],
}

impl Shape {
    /// A hash of its numbers, if it is given by any.
    pub(super) fn key(&self) -> Option<u64> {
        let (has_points, has_faces) = match self.kind {
            ShapeKind::Hull => (true, false),
            ShapeKind::Mesh => (true, true),
            ShapeKind::HeightField => (false, false),
            _ => return None,
        };
        let mut hasher = Xxh3::new();
        let mut add = |word: u32| hasher.update(&word.to_le_bytes());
        add(self.kind as u32);
        for point in self.points.iter().filter(|_| has_points) {
            point.to_array().into_iter().for_each(|number| add(number.to_bits()));
        }
        for face in self.faces.iter().filter(|_| has_faces) {
            [face.len() as i32].into_iter().chain(face.iter()).for_each(|number| add(number as u32));
        }
        for row in self.heights.iter().filter(|_| !has_points) {
            [row.len() as f32].into_iter().chain(row.iter()).for_each(|number| add(number.to_bits()));
        }
        Some(hasher.digest())
    }

    /// Its surface, if it is a hull, a mesh or a height field.
    pub fn sculpture(&self) -> Option<Arc<Sculpture>> {
        let key = self.key()?;
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() >= REMEMBERED && !known.contains_key(&key) {
            known.clear();
        }
        Some(known.entry(key).or_insert_with(|| Arc::new(Sculpture::new(key, self.sculpt()))).clone())
    }

    fn sculpt(&self) -> Result<physics::Shape, Error> {
        let points: Vec<Vec3> = self.points.iter().collect();
        Ok(match self.kind {
            ShapeKind::Hull => {
                physics::Shape::Hull(Hull::new(&if points.is_empty() { samples::rock() } else { points })?)
            }
            ShapeKind::Mesh if points.is_empty() && self.faces.is_empty() => {
                let (points, triangles) = samples::bowl();
                physics::Shape::Mesh(Mesh::new(&points, &triangles)?)
            }
            ShapeKind::Mesh => {
                physics::Shape::Mesh(Mesh::new(&points, &triangles(&self.faces, points.len())?)?)
            }
            _ => {
                let rows: Vec<Vec<f32>> = self.heights.iter().map(|row| row.iter().collect()).collect();
                let rows = if rows.is_empty() { samples::hills() } else { rows };
                if rows.iter().any(|row| row.len() != rows[0].len()) {
                    return Err(Error::Unfit("the rows of its `heights` must be equally long"));
                }
                let cells = Vec3::new(rows[0].len() as f32 - 1.0, 1.0, rows.len() as f32 - 1.0);
                physics::Shape::HeightField(
                    HeightField::new(rows[0].len(), rows.concat())?.scaled(cells.recip()),
                )
            }
        })
    }
}

fn triangles(faces: &List<List<i32>>, points: usize) -> Result<Vec<[u32; 3]>, Error> {
    let mut all = Vec::new();
    for face in faces.iter() {
        let corner = |place: i32| u32::try_from(place).ok().filter(|&place| (place as usize) < points);
        let corners: Option<Vec<u32>> = face.iter().map(corner).collect();
        let corners = corners.ok_or(Error::Unfit(
            "one of its `faces` names a point that it does not have; they are counted from 0",
        ))?;
        if corners.len() < 3 {
            return Err(Error::Unfit("each of its `faces` needs three corners or more"));
        }
        all.extend(corners.windows(2).skip(1).map(|edge| [corners[0], edge[0], edge[1]]));
    }
    if all.is_empty() { Err(Error::Unfit("it has `points` but no `faces`")) } else { Ok(all) }
}

impl Sculpture {
    fn new(key: u64, made: Result<physics::Shape, Error>) -> Sculpture {
        let sculpture = Sculpture { key, made, bounds: [Vec3::ZERO; 2] };
        let corners = sculpture.triangles().into_iter().flatten().map(|point| [point; 2]);
        let bounds = corners.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)]);
        Sculpture { bounds: bounds.unwrap_or_default(), ..sculpture }
    }

    /// Two with the same key are alike.
    pub fn key(&self) -> u64 {
        self.key
    }

    /// Why its numbers make no shape, if they do not.
    pub fn fault(&self) -> Option<String> {
        self.made.as_ref().err().map(ToString::to_string)
    }

    /// The lowest and highest corners of the box that holds it.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }

    /// Its triangles, anticlockwise from each side that can be seen. One with a fault has none.
    pub fn triangles(&self) -> Vec<[Vec3; 3]> {
        let fan = |face: Vec<Vec3>| (2..face.len()).map(move |last| [face[0], face[last - 1], face[last]]);
        match &self.made {
            Ok(physics::Shape::Hull(hull)) => hull.faces().flat_map(fan).collect(),
            Ok(physics::Shape::Mesh(mesh)) => {
                mesh.triangles().flat_map(|[a, b, c]| [[a, b, c], [a, c, b]]).collect()
            }
            Ok(physics::Shape::HeightField(field)) => field.triangles().collect(),
            _ => Vec::new(),
        }
    }

    /// What it collides as at a size: itself, or if `is_wrapped`, its hull.
    pub(super) fn collider(&self, size: Vec3, is_wrapped: bool) -> Result<physics::Shape, Error> {
        Ok(match self.made.as_ref().map_err(Error::clone)? {
            physics::Shape::Hull(hull) => physics::Shape::Hull(hull.scaled(size)?),
            physics::Shape::Mesh(mesh) if !is_wrapped => physics::Shape::Mesh(mesh.scaled(size)),
            physics::Shape::HeightField(field) if !is_wrapped => {
                physics::Shape::HeightField(field.scaled(size))
            }
            _ => physics::Shape::Hull(Hull::new(
                &self.triangles().as_flattened().iter().map(|&it| it * size).collect::<Vec<_>>(),
            )?),
        })
    }
}
