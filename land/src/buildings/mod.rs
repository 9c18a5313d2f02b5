//! Buildings. A [`Plan`] is laid out in `layout`, and made of blocks by `mason`: its `walls`, its `floors` and its `roof`.

mod floors;
mod layout;
mod mason;
mod roof;
mod stuffs;
mod walls;

use glam::{Vec2, Vec3};
use wirework_assets::model::Model;
use wirework_ecs::reflect_enum;

use self::layout::Layout;
use self::mason::Mason;

reflect_enum! {
    /// What a building is, which decides its windows and its trimmings.
    pub enum BuildingKind {
        /// It has large windows, and a chimney.
        House = "house",
        /// It has small windows.
        Hut = "hut",
        /// It has wide windows beside its door, under an awning.
        Shop = "shop",
        /// It has slits, and battlements round a flat roof.
        Tower = "tower",
    }
}

reflect_enum! {
    /// The wall that a building's door is in.
    pub enum DoorSide {
        /// Towards -Z.
        Front = "front",
        /// Towards +Z.
        Back = "back",
        /// Towards -X.
        Left = "left",
        /// Towards +X.
        Right = "right",
        /// It has no door.
        None = "none",
    }
}

reflect_enum! {
    /// What a building has for windows.
    pub enum Glazing {
        /// Panes, which are solid.
        Glass = "glass",
        /// Holes.
        Open = "open",
        /// It has none.
        None = "none",
    }
}

reflect_enum! {
    /// What covers a building.
    pub enum Roof {
        /// Two slopes, with the ridge along its longer side.
        Gable = "gable",
        /// Four slopes.
        Hip = "hip",
        /// A floor with a low wall round it, which the stairs lead up to.
        Flat = "flat",
        /// It is open to the sky.
        None = "none",
    }
}

reflect_enum! {
    /// What a building's outer walls are made of.
    pub enum Walling {
        /// Smooth.
        Plaster = "plaster",
        /// In courses.
        Bricks = "bricks",
        /// Level boards.
        Wood = "wood",
        /// Large blocks.
        Stone = "stone",
    }
}

/// What a building is made from. It stands on the origin.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// What it is.
    pub kind: BuildingKind,
    /// The outside of its walls along X and Z, at least 2 m each.
    pub size: Vec2,
    /// At least 1.
    pub storeys: u32,
    /// From one floor to the next, at least 2.4 m.
    pub storey_height: f32,
    /// Of its outer walls, at most a quarter of its size.
    pub thickness: f32,
    /// On each storey, side by side along X. At least 1.
    pub rooms: u32,
    /// Where its door is.
    pub door: DoorSide,
    /// How far that is along its wall, from -1 to 1.
    pub door_at: f32,
    /// Its windows.
    pub windows: Glazing,
    /// Whether it has stairs.
    pub stairs: bool,
    /// What covers it.
    pub roof: Roof,
    /// How far that rises for each metre along the level.
    pub pitch: f32,
    /// What its walls are made of.
    pub walls: Walling,
    /// The linear colours of its walls, their insides, its floors, its roof and its trim.
    pub colors: [Vec3; 5],
}

impl Plan {
    /// A model with a node for each part.
    pub fn make(&self) -> Model {
        let (layout, mut mason) = (Layout::of(self), Mason::new(self));
        floors::lay(&layout, &mut mason);
        walls::raise(&layout, &mut mason);
        roof::cover(&layout, &mut mason);
        mason.finish()
    }

    /// What it asks for and has no room for, if anything.
    pub fn shortfall(&self) -> Option<String> {
        Layout::of(self).shortfall()
    }

    /// A hash of all that its triangles are made from, and another of all that its model is.
    pub fn keys(&self) -> [u64; 2] {
        use xxhash_rust::xxh3::xxh3_64_with_seed as hash;
        let Plan {
            kind,
            size,
            storeys,
            storey_height,
            thickness,
            rooms,
            door,
            door_at,
            windows,
            stairs,
            roof,
            pitch,
            walls,
            colors,
        } = *self;
        let whole = [kind as u32, storeys, rooms, door as u32, windows as u32, stairs.into(), roof as u32];
        let metres = [size.x, size.y, storey_height, thickness, door_at, pitch];
        let shape = hash(bytemuck::cast_slice(&metres), hash(bytemuck::cast_slice(&whole), 0));
        [shape, hash(bytemuck::cast_slice(&colors), shape ^ walls as u64)]
    }
}
