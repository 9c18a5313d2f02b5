//! FBX takes, baked at the file's frame rate, since their angles and pivots mix in ways that tracks do not.

use std::collections::btree_map::{BTreeMap, Entry};

use glam::Vec3;
use wirework_assets::model::{Clip, Interpolation, Model, Property, Track, Trs};

use super::curves::Curve;
use super::meshes::Channels;
use super::objects::{Objects, name_of};
use super::places::{MOVED, Places};
use super::tree::Record;
use crate::Outcome;
use crate::job::Job;

/// By `TimeMode`: frames a second, where 0 is the file's own number.
const RATES: [f64; 19] = [
    30.0, 120.0, 100.0, 60.0, 50.0, 48.0, 30.0, 30.0, 29.97, 29.97, 25.0, 24.0, 120.0, 23.976, 0.0, 96.0,
    72.0, 59.94, 119.88,
];

/// A property's three parts, each with what it is where it has no curve.
type Moved = [(Option<f32>, Option<Curve>); 3];

/// What a take moves: by object, and its place in [`MOVED`] or else 0 for a blend shape's slider.
struct Take(BTreeMap<(i64, usize), Moved>);

fn second(objects: &Objects<'_>) -> f64 {
    let header = objects.root.child("FBXHeaderExtension");
    let definition = header.and_then(|it| it.child("OtherFlags")?.child("TCDefinition"));
    if definition.is_some_and(|it| it.integer(0) != 127) { 141_120_000.0 } else { 46_186_158_000.0 }
}

fn rate(objects: &Objects<'_>) -> f64 {
    let rate = RATES.get(objects.setting("TimeMode").unwrap_or(0.0) as usize).copied().unwrap_or(30.0);
    let rate = if rate > 0.0 { rate } else { objects.setting("CustomFrameRate").unwrap_or(0.0).into() };
    if (1.0..=240.0).contains(&rate) { rate } else { 30.0 }
}

impl Take {
    /// Of layers that move one property, the first counts.
    fn of(job: &mut Job<'_>, objects: &Objects<'_>, stack: &Record) -> Outcome<Take> {
        let (mut moved, second) = (BTreeMap::new(), second(objects));
        for node in objects
            .under(stack.integer(0), "AnimationLayer")
            .flat_map(|it| objects.under(it.id, "AnimationCurveNode"))
        {
            for target in objects.over(node.id) {
                job.spend(1, 256)?;
                let (place, parts) = match MOVED.iter().position(|it| it.0.as_bytes() == target.property) {
                    Some(place) => (place, ["X", "Y", "Z"]),
                    None if target.property == b"DeformPercent" => (0, ["DeformPercent", "-", "-"]),
                    None => continue,
                };
                let curve = |part: &str| {
                    objects
                        .under(node.id, "AnimationCurve")
                        .find(|it| super::tree::is_called(it.property, part))
                };
                job.spend(
                    parts
                        .iter()
                        .filter_map(|it| curve(it))
                        .map(|it| it.record.integers("KeyTime").len())
                        .sum(),
                    32,
                )?;
                let own = parts.map(|part| {
                    (node.record.number(part), curve(part).and_then(|it| Curve::of(it.record, second)))
                });
                if let Entry::Vacant(entry) = moved.entry((target.id, place)) {
                    entry.insert(own);
                } else if own.iter().any(|it| it.1.is_some()) {
                    job.warn(format!(
                        "the take `{}` has layers, of which only the first is played; bake them",
                        name_of(stack)
                    ));
                }
            }
        }
        Ok(Take(moved))
    }

    fn at(&self, key: (i64, usize), time: f64, rest: Vec3) -> Vec3 {
        let part = |it: &Moved, axis: usize| {
            it[axis].1.as_ref().map(|curve| curve.at(time)).or(it[axis].0).unwrap_or(rest[axis])
        };
        self.0.get(&key).map_or(rest, |it| Vec3::new(part(it, 0), part(it, 1), part(it, 2)))
    }

    fn span(&self) -> [f64; 2] {
        let spans = self.0.values().flatten().filter_map(|it| Some(it.1.as_ref()?.span()));
        spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
    }
}

pub(super) fn read(
    job: &mut Job<'_>,
    objects: &Objects<'_>,
    places: &Places<'_>,
    channels: &Channels,
) -> Outcome<()> {
    for stack in objects.all.iter().filter(|it| it.name == "AnimationStack") {
        let take = Take::of(job, objects, stack)?;
        let time = |name: &str| stack.property(name).map_or(0.0, |it| it.integer(4) as f64 / second(objects));
        let [start, end] =
            Some([time("LocalStart"), time("LocalStop")]).filter(|it| it[0] < it[1]).unwrap_or(take.span());
        let mut clip = Clip::new(name_of(stack), if take.0.is_empty() { 0.0 } else { (end - start) as f32 });
        clip.start = start as f32;
        if !take.0.is_empty() && clip.duration <= Model::LONGEST_CLIP {
            let last = ((end - start) * rate(objects)).round().max(1.0) as usize;
            let moments: Vec<f64> =
                (0..=last).map(|frame| start + (end - start) * frame as f64 / last as f64).collect();
            bake(job, &take, (places, channels), &moments, &mut clip)?;
        }
        job.add_clip(clip)?;
    }
    Ok(())
}

fn bake(
    job: &mut Job<'_>,
    take: &Take,
    (places, channels): (&Places<'_>, &Channels),
    moments: &[f64],
    clip: &mut Clip,
) -> Outcome<()> {
    let times: Vec<f32> = moments.iter().map(|it| (it - moments[0]) as f32).collect();
    let mut add = |job: &Job<'_>, node: u32, property, values| {
        clip.add(&job.model, &times, Track { node, property, interpolation: Interpolation::Linear, values });
    };
    // By place: its two scales at each moment, or only one pair if they never change.
    let mut scales: Vec<Vec<[Vec3; 2]>> = Vec::new();
    job.spend(places.all.len(), 64)?;
    for place in &places.all {
        let outer = place.parent.map_or(&[[Vec3::ONE; 2]][..], |parent| &scales[parent]);
        let is_moved = (0..MOVED.len()).any(|property| take.0.contains_key(&(place.id, property)));
        let count = if is_moved || outer.len() > 1 { moments.len() } else { 1 };
        job.spend(count, 128)?;
        let stand = |(frame, &time): (usize, &f64)| {
            let values =
                std::array::from_fn(|property| take.at((place.id, property), time, place.rest[property]));
            place.stand(values, outer[frame.min(outer.len() - 1)])
        };
        let (stands, mut own): (Vec<[Trs; 2]>, Vec<[Vec3; 2]>) =
            moments[..count].iter().enumerate().map(stand).unzip();
        for (which, node) in [place.undoer, Some(place.node)].into_iter().enumerate() {
            let Some(node) = node.filter(|_| is_moved || place.follows_scale()) else { continue };
            let each = || (0..moments.len()).map(|frame| stands[frame.min(count - 1)][which]);
            job.spend(moments.len(), 40)?;
            add(job, node, Property::Translation, each().flat_map(|it| it.translation.to_array()).collect());
            add(job, node, Property::Rotation, each().flat_map(|it| it.rotation.to_array()).collect());
            add(job, node, Property::Scale, each().flat_map(|it| it.scale.to_array()).collect());
        }
        if own.iter().all(|it| *it == own[0]) {
            own.truncate(1);
        }
        scales.push(own);
    }
    for (node, channels) in
        channels.iter().filter(|it| it.1.iter().any(|it| take.0.contains_key(&(it.id, 0))))
    {
        job.spend(moments.len(), 16 * (channels.len() + job.model.nodes[*node as usize].weights.len()))?;
        let at = |&time: &f64| {
            channels.iter().flat_map(move |it| it.weights(take.at((it.id, 0), time, Vec3::splat(it.rest)).x))
        };
        add(job, *node, Property::Weights, moments.iter().flat_map(at).collect());
    }
    Ok(())
}
