//! A glTF file's animations.

use gltf::json::animation::{self, Animation};
use gltf::json::validation::Checked;
use wirework_assets::model::{Clip, Interpolation, Property, Track};

use super::buffers::Data;
use super::{item, nth, valid};
use crate::Outcome;
use crate::job::Job;

/// `places` has each node's place in the model.
pub(super) fn read(job: &mut Job<'_>, data: &Data<'_>, places: &[Option<u32>]) -> Outcome<()> {
    for (index, animation) in data.root.animations.iter().enumerate() {
        let mut clip = Clip::new(animation.name.clone().unwrap_or_default(), 0.0);
        let name = if clip.name.is_empty() { index.to_string() } else { format!("`{}`", clip.name) };
        fill(job, data, places, animation, &mut clip)
            .map_err(|cause| format!("in the animation {name}, {cause}"))?;
        job.add_clip(clip)?;
    }
    Ok(())
}

fn fill(
    job: &mut Job<'_>,
    data: &Data<'_>,
    places: &[Option<u32>],
    animation: &Animation,
    clip: &mut Clip,
) -> Outcome<()> {
    for channel in &animation.channels {
        let property = match channel.target.path {
            Checked::Valid(animation::Property::Translation) => Property::Translation,
            Checked::Valid(animation::Property::Rotation) => Property::Rotation,
            Checked::Valid(animation::Property::Scale) => Property::Scale,
            Checked::Valid(animation::Property::MorphTargetWeights) => Property::Weights,
            Checked::Invalid => continue,
        };
        let sampler = item(&animation.samplers, channel.sampler, "sampler")?;
        let interpolation = match valid(&sampler.interpolation, "an interpolation")? {
            animation::Interpolation::Step => Interpolation::Step,
            animation::Interpolation::Linear => Interpolation::Linear,
            animation::Interpolation::CubicSpline => Interpolation::Cubic,
        };
        let times = data.floats(job, sampler.input.value(), [1, 1])?.values;
        if !times.is_sorted() {
            return Err("the times of its keys are out of order".to_owned());
        }
        clip.duration = clip.duration.max(times.last().copied().unwrap_or(0.0));
        let Some(node) = *nth(places, channel.target.node.value(), "node")? else { continue };
        let values = data.floats(job, sampler.output.value(), [1, 4])?.values;
        let needed = times.len() * interpolation.parts() * property.width(&job.model.nodes[node as usize]);
        if needed > 0 && values.len() != needed {
            return Err(format!("{} keys need {needed} numbers, and have {}", times.len(), values.len()));
        }
        clip.add(&job.model, &times, Track { node, property, interpolation, values });
    }
    Ok(())
}
