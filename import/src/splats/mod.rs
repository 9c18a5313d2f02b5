//! Gaussian splats, from `.splat`, `ply` and `spz` files. Each is given the colour that it has on average from all sides.

pub(crate) mod ply;
pub(crate) mod spz;

use glam::{Quat, Vec3, Vec4};
use wirework_assets::model::Splat;

use crate::Outcome;
use crate::job::Job;

/// What the first spherical harmonic is, in every direction.
const FIRST_HARMONIC: f32 = 0.282_094_8;

/// From the first harmonic's coefficients.
fn color(coefficients: Vec3, opacity: f32) -> Vec4 {
    (coefficients * FIRST_HARMONIC + 0.5).extend(opacity)
}

/// From the axes that splats are trained in, whose Y is down and whose Z is ahead; and a rotation whose W comes first.
fn upright(position: Vec3, [w, x, y, z]: [f32; 4], size: Vec3, color: Vec4) -> Splat {
    Splat::new(position * Vec3::new(1.0, -1.0, -1.0), Quat::from_xyzw(x, -y, -z, w), size, color)
}

fn check_count(count: usize) -> Outcome<usize> {
    match count {
        0 => Err("it has no splats".to_owned()),
        1..=Splat::MOST => Ok(count),
        _ => Err(format!("it has {count} splats, and {} are the most; crop it or thin it out", Splat::MOST)),
    }
}

/// Trainers leave a few that are nowhere, which are left out.
fn keep(job: &mut Job<'_>, mut splats: Vec<Splat>) {
    let count = splats.len();
    splats.retain(|it| it.position.abs().cmplt(Vec3::splat(1e9)).all());
    if splats.len() < count {
        job.warn(format!("{} of its splats are at no finite place, and are left out", count - splats.len()));
    }
    job.model.splats = splats;
}

/// A `.splat` file has no header. Each splat is a position and a size, and then bytes of colour and of rotation.
pub(crate) fn read(job: &mut Job<'_>, bytes: &[u8]) -> Outcome<()> {
    let (rows, []) = bytes.as_chunks::<32>() else {
        return Err(
            "it is cut off, or is not of splats: each takes 32 bytes, and some are left over".to_owned()
        );
    };
    let splat = |row: &[u8; 32]| {
        let [position, size]: [Vec3; 2] = bytemuck::pod_read_unaligned(&row[..24]);
        let [color, rotation] =
            [24, 28].map(|at| Vec4::from(std::array::from_fn(|nth| f32::from(row[at + nth]))));
        upright(position, (rotation - 128.0).into(), size.abs(), color / 255.0)
    };
    check_count(rows.len())?;
    keep(job, rows.iter().map(splat).collect());
    Ok(())
}
