//! New terrain, water, scattered plants and buildings, each with settings that suit its kind.

use wirework_ecs::{Color, ComponentId, Entity, List, Reflect, Text, Transform, Vec2, Vec3};
use wirework_sim::{
    Building, BuildingKind, Detail, Glazing, KeepsOff, Landform, Lands, Part, Roof, Scatter, Terrain,
    Walling, Water,
};

use super::Scene;
use crate::{Edit, Refusal};

/// Land that can be added to a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewLand {
    /// A terrain, with the ground of its middle at the origin. A valley and an island come with their water.
    Terrain(Landform),
    /// A pond.
    Water,
    /// One of [`NewLand::PLANTS`], over the first terrain.
    Plants(&'static str),
}

impl NewLand {
    /// What can be scattered with settings of its own.
    pub const PLANTS: [&str; 6] = ["trees", "pines", "bushes", "rocks", "grass", "flowers"];
}

fn terrain(kind: Landform) -> Terrain {
    let usual = Terrain { kind, ..Terrain::default() };
    match kind {
        Landform::Field | Landform::Hills | Landform::Picture => usual,
        Landform::Valley => Terrain { height: 36.0, sand_below: -0.8, ..usual },
        Landform::Mountain => Terrain { height: 60.0, snow_above: 38.0, ..usual },
        Landform::Range => Terrain { size: 400.0, height: 60.0, snow_above: 42.0, ..usual },
        Landform::Crater | Landform::Plateau => Terrain { height: 24.0, ..usual },
        Landform::Island => Terrain { height: 24.0, sand_below: 1.2, ..usual },
    }
}

pub(super) fn building(kind: BuildingKind) -> Building {
    let usual = Building { kind, ..Building::default() };
    match kind {
        BuildingKind::House => Building { rooms: 2, door_at: 0.25, ..usual },
        BuildingKind::Hut => Building {
            width: 5.0,
            depth: 4.0,
            storeys: 1,
            storey_height: 2.6,
            walls: Walling::Wood,
            windows: Glazing::Open,
            wall_color: Color::rgb(0.55, 0.4, 0.26),
            inside_color: Color::rgb(0.62, 0.48, 0.33),
            roof_color: Color::rgb(0.4, 0.36, 0.3),
            ..usual
        },
        BuildingKind::Shop => Building {
            roof: Roof::Hip,
            pitch: 25.0,
            walls: Walling::Bricks,
            wall_color: Color::rgb(0.68, 0.38, 0.28),
            roof_color: Color::rgb(0.33, 0.36, 0.4),
            trim_color: Color::rgb(0.16, 0.38, 0.3),
            ..usual
        },
        BuildingKind::Tower => Building {
            width: 7.0,
            storeys: 4,
            thickness: 0.5,
            roof: Roof::Flat,
            walls: Walling::Stone,
            windows: Glazing::Open,
            wall_color: Color::rgb(0.62, 0.6, 0.56),
            inside_color: Color::rgb(0.7, 0.68, 0.63),
            ..usual
        },
    }
}

/// With the distance that they are drawn to, if they are small.
fn plants(name: &str, side: f32) -> (Scatter, Option<f32>) {
    let of = |model: &str, metres_each: f32, spacing: f32| Scatter {
        model: format!("models/{model}").into(),
        count: (side * side / metres_each).clamp(1.0, if spacing > 0.0 { 10_000.0 } else { 100_000.0 })
            as i32,
        area: Vec2::splat(side),
        spacing,
        // Kinds that shared one would stand in the same places.
        seed: NewLand::PLANTS.iter().position(|&it| it == name).unwrap_or(0) as i32 + 1,
        ..Scatter::default()
    };
    match name {
        "pines" => (
            Scatter { solid: true, clumping: 0.8, largest: 2.0, smallest: 1.1, ..of("pine", 90.0, 3.0) },
            None,
        ),
        "bushes" => (Scatter { sway: 0.04, ..of("bush", 150.0, 1.5) }, Some(150.0)),
        "rocks" => {
            let (steepest, keeps_off) = (50.0, KeepsOff::Paths);
            (
                Scatter {
                    solid: true,
                    lean: 1.0,
                    sway: 0.0,
                    smallest: 0.5,
                    largest: 2.2,
                    steepest,
                    keeps_off,
                    ..of("rock", 400.0, 3.0)
                },
                None,
            )
        }
        "grass" => (
            Scatter { lean: 0.7, sway: 0.25, patch: 10.0, clumping: 0.3, ..of("grass", 0.8, 0.0) },
            Some(50.0),
        ),
        "flowers" => (
            Scatter { lean: 0.5, sway: 0.2, patch: 12.0, clumping: 0.95, ..of("flowers", 10.0, 0.0) },
            Some(50.0),
        ),
        _ => (
            Scatter { solid: true, clumping: 0.7, largest: 1.8, smallest: 1.0, ..of("tree", 160.0, 4.0) },
            None,
        ),
    }
}

impl Scene {
    pub(super) fn add_land(
        &self,
        what: NewLand,
        ground: Vec3,
        parent: Option<Entity>,
    ) -> Result<Edit, Refusal> {
        let parent = parent.or(self.roots.first().copied().filter(|_| self.is_prefab()));
        let (mut part, mut child) = (Part::default(), None);
        let (name, position) = match what {
            NewLand::Terrain(kind) => {
                let (terrain, mut water) = (terrain(kind), Part::default());
                let side = if kind == Landform::Island { 3.0 * terrain.size } else { terrain.size };
                self.give(&mut water, Water { area: Vec2::splat(side), depth: 4.5, ..Water::default() });
                // Nothing that stands at the origin is buried.
                let drop =
                    (Lands::of(&self.world, &self.draft().names).middle_of(&terrain) * 10.0).round() / 10.0;
                self.give(&mut part, terrain);
                self.put_transform(
                    &mut water,
                    Transform::at(Vec3::Y * if kind == Landform::Valley { -1.3 } else { 0.0 }),
                )?;
                child =
                    matches!(kind, Landform::Valley | Landform::Island).then(|| ("water".to_owned(), water));
                (
                    if kind == Landform::Picture { "terrain" } else { kind.name() },
                    Vec3::ZERO - Vec3::Y * drop.max(0.0),
                )
            }
            NewLand::Water => {
                self.give(&mut part, Water { area: Vec2::splat(30.0), depth: 3.0, ..Water::default() });
                ("water", ground + Vec3::Y * 0.5)
            }
            NewLand::Plants(name) => {
                let plot = Lands::of(&self.world, &self.draft().names).plots().into_iter().next();
                let (scatter, reach) = plants(name, plot.as_ref().map_or(40.0, |it| it.land.ground.size()));
                self.give(&mut part, scatter);
                if let Some(draw_distance) = reach {
                    self.give(
                        &mut part,
                        Detail { draw_distance, casts_shadow: draw_distance > 100.0, ..Detail::default() },
                    );
                }
                (name, plot.map_or(ground, |it| it.place.position))
            }
        };
        let outer = parent.map_or(Transform::IDENTITY, |parent| self.world_transform(parent));
        self.put_transform(&mut part, Transform::at(position).relative_to(outer))?;
        self.add_parts([(name.to_owned(), part)].into_iter().chain(child).collect(), parent, None)
    }

    fn strokes_field(&self) -> (ComponentId, usize) {
        let id = self.world.registry().id::<Terrain>().expect("every engine has terrain");
        (
            id,
            self.world
                .registry()
                .info(id)
                .fields
                .iter()
                .position(|it| it.name == "strokes")
                .expect("it has strokes"),
        )
    }

    /// Gives a terrain other brush work. The step is called by a verb and the entity's name.
    pub fn set_strokes(&self, entity: Entity, strokes: List<Text>, verb: &str) -> Result<Edit, Refusal> {
        let (id, field) = self.strokes_field();
        let edit = self.set_field(id, field, &[(entity, strokes.to_value())])?;
        Ok(Edit { label: format!("{verb} {}", self.name(entity)), ..edit })
    }

    /// Shows it with that until the preview is ended.
    pub fn preview_strokes(&mut self, entity: Entity, strokes: &List<Text>) {
        let (id, field) = self.strokes_field();
        self.preview_field(entity, id, field, &strokes.to_value());
    }
}
