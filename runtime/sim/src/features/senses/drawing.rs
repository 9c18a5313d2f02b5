//! Cones and rings as lines.

use wirework_ecs::{Color, Entity, Quat, Vec3};

use super::{Minds, Senses};
use crate::features::frame::Setting;
use crate::features::lines::DebugLine;

/// Of a cone: while it knows of nothing, while it remembers something, and while it sees someone.
const CONES: [Color; 3] =
    [Color::rgb(0.5, 1.0, 0.85), Color::rgb(1.0, 0.65, 0.2), Color::rgb(1.0, 0.25, 0.2)];
const CLOSE: Color = Color::rgb(1.0, 0.9, 0.25);
const FOOTSTEPS: Color = Color::rgb(0.78, 0.5, 1.0);
/// How many degrees each straight piece of an arc is.
const PIECE: f32 = 5.0;

impl Setting<'_> {
    /// An entity's cone as far as walls let it reach, with a faint arc for the dark; its rings; and what it remembers.
    pub(crate) fn trace_senses(self, entity: Entity, minds: &Minds, lines: &mut Vec<DebugLine>) {
        let (Some(senses), Some(frame), Some(place)) = (
            self.world.get::<Senses>(entity).filter(|it| it.on),
            self.frame(entity),
            self.world.world_transform(entity),
        ) else {
            return;
        };
        let mind = minds.of(entity);
        let color = CONES[usize::from(mind.age.is_some()) + usize::from(mind.sees)];
        let mut arc = |(middle, turn): (Vec3, Quat),
                       degrees: f32,
                       color: Color,
                       radius: &dyn Fn(Vec3) -> f32| {
            let pieces = (degrees / PIECE).ceil().max(1.0);
            let rim = (0..=pieces as u32).map(|nth| {
                let way = turn
                    * Quat::from_rotation_y((degrees * (nth as f32 / pieces - 0.5)).to_radians())
                    * Vec3::NEG_Z;
                middle + way * radius(way)
            });
            let apex = Some(middle).filter(|_| degrees < 360.0 && color.a == 1.0);
            let points: Vec<Vec3> = apex.into_iter().chain(rim).chain(apex).collect();
            lines.extend(
                points.windows(2).filter(|it| it[0] != it[1]).map(|it| DebugLine::new([it[0], it[1]], color)),
            );
        };
        for (share, a) in [(1.0, 1.0), (senses.in_dark, 0.4)] {
            let reach = |way: Vec3| self.view_along(entity, frame.eyes, way, senses.range * share);
            arc((frame.eyes, place.rotation), senses.angle, Color { a, ..color }, &reach);
        }
        let heard = [senses.hears_running, senses.hears_walking].map(|it| (it * senses.hearing, FOOTSTEPS));
        for (radius, color) in heard.into_iter().chain([(senses.close, CLOSE)]) {
            arc((frame.feet + Vec3::Y * 0.06, Quat::IDENTITY), 360.0, color, &|_| radius);
        }
        if mind.age.is_some() {
            let top = mind.at + Vec3::Y;
            lines.extend([[frame.eyes, top], [top, mind.at]].map(|ends| DebugLine::new(ends, color)));
        }
    }
}
