//! FBX geometry, with its layers, its skin and its blend shapes.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use glam::{Affine3, Mat4, Vec2, Vec3, Vec4};
use wirework_assets::Color;
use wirework_assets::model::{Corner, Delta, Skin};

use super::materials::Materials;
use super::objects::{Link, Objects, name_of};
use super::places::{Place, Places};
use super::tree::Record;
use crate::Outcome;
use crate::job::Job;
use crate::polygons::{Polygons, vertex_color};

/// A slider that moves a mesh through one shape, or through several in turn.
#[derive(Clone)]
pub(super) struct Channel {
    pub id: i64,
    /// From 0 to 100, as are the stops.
    pub rest: f32,
    /// Where each shape is whole.
    stops: Vec<f32>,
}

/// Each node that has blend shapes, with their channels.
pub(super) type Channels = Vec<(u32, Vec<Channel>)>;

impl Channel {
    /// The weight of each of its shapes.
    pub(super) fn weights(&self, at: f32) -> impl Iterator<Item = f32> {
        let next =
            self.stops.iter().position(|&stop| at < stop).unwrap_or(self.stops.len().saturating_sub(1));
        let from = next.checked_sub(1).map_or(0.0, |before| self.stops[before]);
        let share = self
            .stops
            .get(next)
            .map(|to| (at - from) / (to - from))
            .filter(|it| it.is_finite())
            .unwrap_or(0.0);
        (0..self.stops.len()).map(move |shape| {
            if shape == next {
                share
            } else if shape + 1 == next {
                1.0 - share
            } else {
                0.0
            }
        })
    }
}

/// Something that a mesh has for each corner, each point, each face or all of itself.
struct Layer<'a> {
    values: Cow<'a, [f32]>,
    indices: &'a [i64],
    /// Which of a corner's own number, its point's and its face's it goes by.
    by: Option<usize>,
}

impl<'a> Layer<'a> {
    fn of(record: &'a Record, values: &str, indices: &str) -> Layer<'a> {
        let by = match record.text_of("MappingInformationType").as_str() {
            "ByPolygonVertex" => Some(0),
            "ByVertice" | "ByVertex" | "ByControlPoint" => Some(1),
            "ByPolygon" => Some(2),
            _ => None,
        };
        let is_direct = record.text_of("ReferenceInformationType") == "Direct";
        Layer {
            values: record.reals(values),
            indices: if is_direct { &[] } else { record.integers(indices) },
            by,
        }
    }

    fn get<const N: usize>(&self, numbers: [usize; 3]) -> Option<[f32; N]> {
        let place = self.by.map_or(0, |by| numbers[by]);
        let place =
            if self.indices.is_empty() { place } else { usize::try_from(*self.indices.get(place)?).ok()? };
        self.values
            .as_chunks()
            .0
            .get(place)
            .copied()
            .filter(|it: &[f32; N]| it.iter().all(|it| it.is_finite()))
    }
}

#[derive(Clone)]
struct Made {
    primitives: Range<u32>,
    skin: Option<u32>,
    channels: Vec<Channel>,
}

struct Reader<'a> {
    objects: &'a Objects<'a>,
    places: &'a Places<'a>,
}

pub(super) fn read(job: &mut Job<'_>, objects: &Objects<'_>, places: &Places<'_>) -> Outcome<Channels> {
    let (reader, mut materials) = (Reader { objects, places }, Materials::new(objects));
    let (mut known, mut channels) = (BTreeMap::<_, Made>::new(), Channels::new());
    for (index, place) in places.all.iter().enumerate() {
        let Some(geometry) = objects.sort_under(place.id, "Geometry", "Mesh").next() else {
            if objects.under(place.id, "Geometry").next().is_some() {
                job.warn(format!("`{}` is left out, as it is not made of polygons", name_of(place.record)));
            }
            continue;
        };
        job.report(0.3 + 0.5 * index as f32 / places.all.len() as f32);
        let sets: Vec<String> = geometry.record.all("LayerElementUV").map(|it| it.text_of("Name")).collect();
        let own = objects.under(place.id, "Material").map(|it| materials.place(job, it, &sets));
        let key = (geometry.id, own.collect::<Outcome<Vec<u32>>>()?);
        if !known.contains_key(&key) {
            let made = reader.mesh(job, place, geometry, &key.1);
            known.insert(
                key.clone(),
                made.map_err(|cause| format!("in the mesh of `{}`, {cause}", name_of(place.record)))?,
            );
        }
        let (made, first) = (known[&key].clone(), job.model.weights.len() as u32);
        job.spend(made.channels.iter().map(|it| 1 + it.stops.len()).sum(), 64)?;
        job.model.weights.extend(made.channels.iter().flat_map(|it| it.weights(it.rest)));
        let node = &mut job.model.nodes[place.node as usize];
        (node.primitives, node.skin, node.weights) =
            (made.primitives, made.skin, first..job.model.weights.len() as u32);
        node.copies.extend(Some(place.geometric()).filter(|it| *it != Affine3::IDENTITY));
        channels.extend((!node.weights.is_empty()).then_some((place.node, made.channels)));
    }
    Ok(channels)
}

impl Reader<'_> {
    fn mesh(
        &self,
        job: &mut Job<'_>,
        place: &Place<'_>,
        geometry: Link<'_>,
        materials: &[u32],
    ) -> Outcome<Made> {
        let (it, mut polygons) = (geometry.record, Polygons::default());
        let (positions, indices) = (it.reals("Vertices"), it.integers("PolygonVertexIndex"));
        job.spend(positions.len() / 3 + indices.len(), size_of::<Corner>())?;
        let mut points: Vec<Corner> =
            positions.as_chunks::<3>().0.iter().map(|&it| Corner::at(it.into())).collect();
        let skin = self.objects.sort_under(geometry.id, "Deformer", "Skin").next();
        let skin = skin.map(|skin| self.skin(job, place, skin, &mut points)).transpose()?;

        let layers = |name, values, indices| {
            it.all(name).take(2).map(|it| Layer::of(it, values, indices)).collect::<Vec<_>>()
        };
        let (normals, uvs) = (
            layers("LayerElementNormal", "Normals", "NormalsIndex"),
            layers("LayerElementUV", "UV", "UVIndex"),
        );
        let (colors, paints) = (
            layers("LayerElementColor", "Colors", "ColorIndex"),
            layers("LayerElementMaterial", "Materials", ""),
        );
        // With a texture, colours on corners are mostly data for some shader, and would blacken it.
        let is_textured = materials.iter().any(|&it| job.model.materials[it as usize].textures[0].is_some());
        let mut face = 0;
        for (number, &index) in indices.iter().enumerate() {
            let point = if index < 0 { !index } else { index } as usize;
            let lacks = || format!("a face uses vertex {point}, and there are {}", points.len());
            let (mut corner, numbers) = (*points.get(point).ok_or_else(lacks)?, [number, point, face]);
            corner.normal = normals
                .first()
                .and_then(|it| it.get(numbers))
                .map_or(Vec3::ZERO, |it| Vec3::from(it).normalize_or_zero());
            let uv = |layer: Option<&Layer<'_>>| layer?.get(numbers).map(|[u, v]| Vec2::new(u, 1.0 - v));
            corner.uvs = [uvs.first(), uvs.last()].map(|layer| uv(layer).unwrap_or_default());
            if let Some([red, green, blue, alpha]) =
                colors.first().and_then(|it| it.get(numbers)).filter(|_| !is_textured)
            {
                corner.color = vertex_color(Vec4::from((Color::srgb(red, green, blue).rgb, alpha)));
            }
            polygons.corners.push((point as u32, corner));
            if index < 0 {
                let [paint] = paints.first().and_then(|it| it.get(numbers)).unwrap_or([0.0]);
                polygons.close(materials.get(paint as usize).or(materials.first()).copied(), 1);
                face += 1;
            }
        }
        let channels = self.shapes(job, geometry.id, &mut polygons)?;
        Ok(Made { primitives: polygons.add_to(job)?, skin, channels })
    }

    /// The first joint is the mesh's own node, which a point follows if no bone pulls it.
    fn skin(
        &self,
        job: &mut Job<'_>,
        place: &Place<'_>,
        skin: Link<'_>,
        points: &mut [Corner],
    ) -> Outcome<u32> {
        let (mut joints, mut pulls) = (vec![(place.node, place.geometric())], vec![Vec::new(); points.len()]);
        for cluster in self.objects.sort_under(skin.id, "Deformer", "Cluster") {
            let bone = self.objects.under(cluster.id, "Model").find_map(|it| self.places.find(it.id));
            let (Some(bone), it) = (bone, cluster.record) else { continue };
            let joint = u16::try_from(joints.len()).map_err(|_| "its skin has over 65,535 bones")?;
            let inward = it.reals("Transform").first_chunk().map_or(Mat4::IDENTITY, Mat4::from_cols_array);
            joints.push((self.places.all[bone].node, Affine3::from_mat4(inward) * place.geometric()));
            job.spend(it.integers("Indexes").len() + 8, 16)?;
            for (&point, &weight) in it.integers("Indexes").iter().zip(it.reals("Weights").iter()) {
                pulls.get_mut(point as usize).into_iter().for_each(|own| own.push((joint, weight)));
            }
        }
        points.iter_mut().zip(&mut pulls).for_each(|(point, pulls)| point.bind(pulls));
        job.model.skins.push(Skin { name: name_of(skin.record), joints });
        Ok(job.model.skins.len() as u32 - 1)
    }

    fn shapes(&self, job: &mut Job<'_>, geometry: i64, polygons: &mut Polygons) -> Outcome<Vec<Channel>> {
        let (objects, mut channels) = (self.objects, Vec::new());
        let deformers = objects.sort_under(geometry, "Deformer", "BlendShape");
        for channel in deformers.flat_map(|it| objects.sort_under(it.id, "Deformer", "BlendShapeChannel")) {
            let (shapes, full): (Vec<Link<'_>>, _) =
                (objects.under(channel.id, "Geometry").collect(), channel.record.reals("FullWeights"));
            job.spend(1 + shapes.len(), 256)?;
            for Link { record: shape, .. } in &shapes {
                let (points, moves, turns) =
                    (shape.integers("Indexes"), shape.reals("Vertices"), shape.reals("Normals"));
                job.spend(points.len(), 64)?;
                let at = |all: &[f32], place: usize| {
                    all.as_chunks::<3>().0.get(place).map_or(Vec3::ZERO, |&it| it.into())
                };
                // Blender writes there how much the shape counts at each of its points.
                let is_weighted = objects.is_from_blender() && full.len() == points.len();
                let delta = |(place, &point): (usize, &i64)| {
                    let share = if is_weighted { full[place] / 100.0 } else { 1.0 };
                    (
                        point as u32,
                        Delta { position: at(&moves, place) * share, normal: at(&turns, place) * share },
                    )
                };
                polygons.morphs.push((
                    name_of(channel.record),
                    points.iter().enumerate().map(delta).collect::<HashMap<_, _>>(),
                ));
            }
            let has_stops = full.len() == shapes.len() && !objects.is_from_blender();
            let stop = |shape: usize| {
                if has_stops { full[shape] } else { 100.0 * (shape + 1) as f32 / shapes.len() as f32 }
            };
            let rest = channel
                .record
                .number("DeformPercent")
                .or(channel.record.child("DeformPercent").map(|it| it.real(0)));
            channels.push(Channel {
                id: channel.id,
                rest: rest.unwrap_or(0.0),
                stops: (0..shapes.len()).map(stop).collect(),
            });
        }
        Ok(channels)
    }
}
