//! What graphs ask of the ground, and do to it.

use glam::Vec3Swizzles;
use wirework_ecs::{Text, Vec3};
use wirework_graph::{Library, Refusal, nodes};
use wirework_land::{Brush, GroundLayer, Stroke};

use super::terrain::MOST_STROKES;
use super::{Lands, Plot, Terrain, Water};
use crate::stage::Stage;

/// The work that finding the terrains counts as, and that making one again does.
const ASKING: usize = 40;
const MAKING: usize = 20_000;

impl Stage {
    fn lands(&self) -> Lands<'_> {
        Lands::of(&self.world, &self.game.names)
    }
}

pub(super) fn install(library: &mut Library<Stage>) {
    nodes! { library, "Land", call;
        /// The Terrain that is under or over a point, if any is `found`: the `point` of its surface and the `height` of that, its `normal`,
        /// its `slope` in degrees, and the `layer` that shows there.
        #[also = "terrain_height height_at slope_at layer_at sample_landscape"]
        #[example = "ground_at(position_of(self)).height"]
        Pure ground_at(at: Vec3) => (found: bool, point: Vec3, height: f32, normal: Vec3, slope: f32, layer: GroundLayer) {
            call.spend(ASKING)?;
            let plots = call.host.lands().plots();
            let found = Plot::highest(&plots, at);
            let (point, normal, layer) = found.map_or((at, Vec3::Y, None), |(point, normal, plot)| (point, normal, plot.layer_at(at)));
            (found.is_some(), point, point.y, normal, libm::acosf(normal.y.clamp(-1.0, 1.0)).to_degrees(), layer.unwrap_or(GroundLayer::Grass))
        }
        /// How many metres a point is under the surface of Water, or 0 if it is in none.
        #[also = "is_in_water underwater swimming"]
        #[example = "water_over(position_of(self)) > 1"]
        Pure water_over(at: Vec3) -> f32 {
            call.spend(ASKING)?;
            let lands = call.host.lands();
            let places = lands.all::<Water>().map(|(entity, it)| (it, lands.place(entity)));
            places.filter(|(it, place)| it.covers(place, at, 0.0)).map(|it| it.1.position.y - at.y).fold(0.0, f32::max)
        }
        /// Dabs a brush on the Terrain that is under or over a point, if any. The `amount` is metres to raise or lower, and otherwise a
        /// share. To flatten is to the height of the point.
        #[also = "dig crater deform_terrain paint_terrain"]
        #[example = "sculpt(position_of(self), \"lower\", radius: 3)"]
        Step sculpt(at: Vec3, brush: Brush; radius: f32 = 4.0, amount: f32 = 1.0) {
            call.spend(MAKING)?;
            let plots = call.host.lands().plots();
            if let Some((.., plot)) = Plot::highest(&plots, at) && let Some(terrain) = call.host.world.get_mut::<Terrain>(plot.entity) {
                let (own, is_full) = (plot.within(at), terrain.strokes.len() >= MOST_STROKES);
                let text = Stroke { brush, radius, amount: if brush == Brush::Flatten { own.y } else { amount }, points: vec![own.xz()] }.to_string();
                let cause = text.parse::<Stroke>().err().or(is_full.then(|| format!("the Terrain has {MOST_STROKES} already")));
                cause.map_or(Ok(()), |it| Err(Refusal(format!("this stroke cannot be made: {it}"))))?;
                terrain.strokes = terrain.strokes.iter().chain([Text::from(text)]).collect();
            }
        }
    }
}
