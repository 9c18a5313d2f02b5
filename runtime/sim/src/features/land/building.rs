//! Buildings, each of which is a model that is made from its settings.

use std::sync::Arc;

use wirework_assets::model::Imported;
use wirework_ecs::{Color, Vec2, Vec3, component};
use wirework_land::{BuildingKind, DoorSide, Glazing, Plan, Roof, Walling};

use super::memory::Memory;
use crate::features::models::Rig;

/// It has room for a town.
static MADE: Memory<Rig> = Memory::new(1000);

component! {
    /// A building that is made from these settings, and is solid. It stands on its entity, with its front to -Z, and takes the place of a Model.
    pub struct Building {
        /// What it is, which decides its windows and its trimmings.
        kind: BuildingKind = BuildingKind::House,
        /// Its metres along X.
        width: f32 = 9.0 => range(2.0, 100.0),
        /// Its metres along Z.
        depth: f32 = 7.0 => range(2.0, 100.0),
        /// How many floors it has.
        storeys: i32 = 2 => range(1.0, 20.0),
        /// The metres from one floor to the next.
        storey_height: f32 = 3.0 => range(2.5, 10.0),
        /// That of its outer walls, in metres.
        thickness: f32 = 0.25 => range(0.05, 2.0),
        /// How many each storey has, side by side along X, with doorways between them.
        rooms: i32 = 1 => range(1.0, 8.0),
        /// The wall that its doorway is in.
        door: DoorSide = DoorSide::Front,
        /// Where that is along the wall: -1 is the end towards -X or -Z, and 1 is the other.
        door_at: f32 = 0.0 => range(-1.0, 1.0),
        /// What it has for windows.
        windows: Glazing = Glazing::Glass,
        /// Whether stairs join its storeys, and lead to a flat roof.
        stairs: bool = true,
        /// What covers it.
        roof: Roof = Roof::Gable,
        /// The degrees that its roof slopes by, unless that is flat.
        pitch: f32 = 35.0 => range(5.0, 70.0),
        /// What its outer walls are made of.
        walls: Walling = Walling::Plaster,
        /// The colour of those.
        wall_color: Color = Color::rgb(0.88, 0.82, 0.7),
        /// That of its walls and ceilings indoors.
        inside_color: Color = Color::rgb(0.98, 0.89, 0.74),
        /// That of its floors and stairs.
        floor_color: Color = Color::rgb(0.6, 0.44, 0.29),
        /// That of its tiles.
        roof_color: Color = Color::rgb(0.62, 0.29, 0.2),
        /// That of its frames and rails.
        trim_color: Color = Color::rgb(0.36, 0.25, 0.18),
    }
}

impl Building {
    fn plan(&self) -> Plan {
        let Building { kind, door, windows, stairs, roof, walls, .. } = *self;
        let size = Vec2::new(self.width, self.depth).clamp(Vec2::splat(2.0), Vec2::splat(100.0));
        let colors = [self.wall_color, self.inside_color, self.floor_color, self.roof_color, self.trim_color];
        Plan {
            size,
            storeys: self.storeys.clamp(1, 20) as u32,
            storey_height: self.storey_height.clamp(2.5, 10.0),
            thickness: self.thickness.clamp(0.05, size.min_element() / 4.0),
            rooms: self.rooms.clamp(1, 8) as u32,
            door_at: self.door_at.clamp(-1.0, 1.0),
            pitch: libm::tanf(self.pitch.clamp(5.0, 70.0).to_radians()),
            colors: colors.map(|it| wirework_assets::Color::srgb(it.r, it.g, it.b).rgb),
            kind,
            door,
            windows,
            stairs,
            roof,
            walls,
        }
    }

    /// The lowest and highest corners of the ground that its walls stand on.
    pub(super) fn footing(&self) -> [Vec3; 2] {
        let size = self.plan().size;
        [-0.5, 0.5].map(|side| Vec3::new(size.x, 0.0, size.y) * side)
    }

    /// Its model, whose digest is a hash of its shape alone.
    pub(crate) fn rig(&self) -> Arc<Rig> {
        let plan = self.plan();
        let [digest, key] = plan.keys();
        MADE.recall(key).unwrap_or_else(|| {
            let model = Arc::new(plan.make());
            let corners = model.primitives.iter().map(|it| size_of_val(&it.corners[..]));
            let bytes = corners.chain(model.pictures.iter().map(|it| it.pixels.len())).sum();
            MADE.keep(key, bytes, Rig::of(Imported { model, digest, ..Imported::default() }))
        })
    }

    pub(super) fn fault(&self) -> Option<(String, &'static str)> {
        Some((
            format!("this Building is not all made: {}", self.plan().shortfall()?),
            "make it larger, or ask for less",
        ))
    }
}
