//! Surfaces with textures.

use wirework_ecs::{Color, Entity, Text, Vec2, World, component, reflect_enum};

use crate::features::models::{ModelPart, Shown};
use crate::features::shapes::Shape;
use wirework_graph::{Refusal, nodes};

use super::{MaterialName, PictureName};
use crate::engine::Engine;

reflect_enum! {
    /// How a surface meets what is behind it. Only the first two cast shadows.
    pub enum Blending {
        /// It hides it.
        Opaque = "opaque",
        /// It hides it, but has holes where its opacity is under the `cutoff`: leaves, fences.
        Cutout = "cutout",
        /// It is laid over it by its opacity: glass, water.
        Alpha = "alpha",
        /// Its light is added to it: fire, holograms.
        Additive = "additive",
        /// Its light is taken from it.
        Subtractive = "subtractive",
        /// The two count equally.
        Average = "average",
    }
}

reflect_enum! {
    /// What lies past a texture's edge.
    pub enum Edges {
        /// Itself again.
        Repeat = "repeat",
        /// Its mirror image.
        Mirror = "mirror",
        /// Its edge, drawn out.
        Stretch = "stretch",
    }
}

reflect_enum! {
    /// Where a material's textures come from: its pictures, or a design that is made from its settings.
    pub enum MadeTexture {
        /// Its maps, if it has any.
        Pictures = "pictures",
        /// Squares of two colours.
        Checker = "checker",
        /// Lines on a plain ground.
        Grid = "grid",
        /// Courses of bricks in mortar.
        Bricks = "bricks",
        /// Boards with a grain.
        Planks = "planks",
        /// Square tiles in grout.
        Tiles = "tiles",
        /// Mottling.
        Noise = "noise",
        /// From one colour to the other and back.
        Gradient = "gradient",
    }
}

const MADE: &str = "texture=checker|grid|bricks|planks|tiles|noise|gradient";
const PICTURES: &str = "texture=pictures";

component! {
    /// The surface of the entity's Shape, Model or ModelPart, in place of the one that it has. Each map multiplies the number that it
    /// goes with.
    pub struct Material {
        /// A shared file in `materials`, which gives every field that is not given here. Graphs change it with `set_material`.
        file: Text = Text::default() => asset(MaterialName::KIND),
        /// Its colour, which tints its textures.
        color: Color = Color::WHITE,
        /// 0 for paint, wood or stone; 1 for bare metal.
        metallic: f32 = 0.0 => range(0.0, 1.0),
        /// 0 is a mirror, and 1 is chalk.
        roughness: f32 = 0.7 => range(0.0, 1.0),
        /// The light that it gives off, in its own colours or those of its `glow_map`. At 1 it is as bright as in full sun.
        glow: f32 = 0.0 => range(0.0, 100.0),
        /// It multiplies that light.
        glow_color: Color = Color::WHITE,
        /// How it meets what is behind it.
        blending: Blending = Blending::Opaque,
        /// How much of it shows.
        opacity: f32 = 1.0 => range(0.0, 1.0).only_if("blending=alpha|additive|subtractive|average"),
        /// Where it has less opacity than this, it is cut out.
        cutoff: f32 = 0.5 => range(0.0, 1.0).only_if("blending=cutout"),
        /// Where its textures come from.
        texture: MadeTexture = MadeTexture::Pictures,
        /// Its colours, and its opacity.
        color_map: Text = Text::default() => asset(PictureName::KIND).only_if(PICTURES),
        /// Its bumps.
        normal_map: Text = Text::default() => asset(PictureName::KIND).only_if(PICTURES),
        /// Whether that map's green leans down, as in DirectX and Unreal.
        flip_green: bool = false => only_if(PICTURES),
        /// White is rough.
        roughness_map: Text = Text::default() => asset(PictureName::KIND).only_if(PICTURES),
        /// White is metal.
        metallic_map: Text = Text::default() => asset(PictureName::KIND).only_if(PICTURES),
        /// Black is a crack that no light reaches.
        occlusion_map: Text = Text::default() => asset(PictureName::KIND).only_if(PICTURES),
        /// Occlusion, roughness and metal in red, green and blue, for each of those that has no map of its own.
        packed_map: Text = Text::default() => asset(PictureName::KIND).only_if(PICTURES),
        /// The colours that it gives off.
        glow_map: Text = Text::default() => asset(PictureName::KIND).only_if(PICTURES),
        /// White shows, and black does not.
        opacity_map: Text = Text::default() => asset(PictureName::KIND).only_if("blending=cutout|alpha|additive|subtractive|average"),
        /// How much its occlusion counts.
        occlusion: f32 = 1.0 => range(0.0, 1.0).only_if(PICTURES),
        /// The colour of the bricks, the boards or the tiles.
        first_color: Color = Color::rgb(0.72, 0.4, 0.29) => only_if(MADE),
        /// The colour of what lies between them.
        second_color: Color = Color::rgb(0.76, 0.73, 0.67) => only_if(MADE),
        /// How many there are down one repeat.
        count: i32 = 8 => range(1.0, 64.0).only_if(MADE),
        /// The width of a joint or a line, as a share of one of them.
        gap: f32 = 0.1 => range(0.0, 0.9).only_if("texture=grid|bricks|planks|tiles"),
        /// How much each differs from the next.
        variation: f32 = 0.4 => range(0.0, 1.0).only_if(MADE),
        /// The pixels along a side of one repeat.
        resolution: i32 = 256 => range(16.0, 1024.0).only_if(MADE),
        /// A factor on its bumps.
        bumps: f32 = 1.0 => range(0.0, 10.0),
        /// Whether its textures keep their real size, so that a larger wall has more bricks. Otherwise they stretch over each face.
        by_size: bool = false,
        /// How often they repeat, across and down: on each face, or by size, in a metre.
        tiling: Vec2 = Vec2::ONE,
        /// How far they are moved, in repeats. A formula makes them scroll.
        offset: Vec2 = Vec2::ZERO,
        /// How many degrees they are turned.
        rotation: f32 = 0.0 => range(-360.0, 360.0),
        /// What lies past their edges.
        edges: Edges = Edges::Repeat,
        /// Whether their pixels stay square from near, for pixel art.
        pixelated: bool = false,
        /// A panorama that it mirrors in place of its surroundings.
        reflection: Text = Text::default() => asset(PictureName::KIND),
        /// How much of that shows head on, whatever the surface is made of.
        reflection_strength: f32 = 0.0 => range(0.0, 1.0),
        /// Whether it shows its colour whatever the light.
        unlit: bool = false,
        /// Whether its back is drawn too.
        double_sided: bool = false,
    }
}

impl Material {
    /// Each of its fields that can name a picture.
    pub fn pictures(&self) -> [&Text; 9] {
        [
            &self.color_map,
            &self.normal_map,
            &self.roughness_map,
            &self.metallic_map,
            &self.occlusion_map,
            &self.packed_map,
            &self.glow_map,
            &self.opacity_map,
            &self.reflection,
        ]
    }

    /// This one with a made texture, in the colours and at the real size that suit that.
    #[must_use]
    pub fn with_texture(&self, texture: MadeTexture) -> Material {
        let (colors, count, gap, roughness, metres) = match texture {
            MadeTexture::Pictures => return Material { texture, ..self.clone() },
            MadeTexture::Checker => ([0xd8d4cc, 0x6c6a66], 2, 0.1, 0.7, 2.0),
            MadeTexture::Grid => ([0x8f9399, 0xd6d8db], 2, 0.03, 0.8, 2.0),
            MadeTexture::Bricks => ([0xb8664a, 0xc2baab], 8, 0.1, 0.85, 1.0),
            MadeTexture::Planks => ([0xb0824e, 0x3c2a18], 8, 0.05, 0.65, 2.0),
            MadeTexture::Tiles => ([0xdde4e6, 0x74787a], 4, 0.04, 0.25, 2.0),
            MadeTexture::Noise => ([0xa8a59e, 0x74716c], 8, 0.1, 0.9, 4.0),
            MadeTexture::Gradient => ([0xf2b04c, 0xb83a6e], 1, 0.1, 0.6, 2.0),
        };
        let [first_color, second_color] = colors
            .map(|it: u32| it.to_be_bytes().map(|byte| f32::from(byte) / 255.0))
            .map(|[_, r, g, b]| Color::rgb(r, g, b));
        let (color, tiling) = (Color::WHITE, Vec2::splat(1.0 / metres));
        Material {
            texture,
            color,
            first_color,
            second_color,
            count,
            gap,
            roughness,
            by_size: true,
            tiling,
            ..self.clone()
        }
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Material>();
    let library = &mut engine.nodes;
    nodes! { library, "Looks", call;
        /// Gives an entity the whole of a shared material, in place of any that it has. Its fields can then be set one by one.
        #[also = "change_material swap_texture material_override skin"]
        #[example = "set_material(self, \"materials/gold.toml\")"]
        Step set_material(entity: Entity, material: MaterialName) {
            call.host.check_alive(entity)?;
            let (game, id) = (call.host.game.clone(), call.host.world.registry().id::<Material>());
            let values = game.names.looks.material(&material.0).ok_or_else(|| Refusal(format!("there is no material `{}`", material.0)))?;
            id.map(|id| call.host.world.insert_values(entity, id, values)).transpose().map_err(|error| Refusal(error.to_string()))?;
        }
    }
}

impl Material {
    /// Whether an entity has a surface that one could cover.
    pub fn can_cover(world: &World, entity: Entity) -> bool {
        world.get::<Shape>(entity).is_some()
            || Shown::is_on(world, entity)
            || world.get::<ModelPart>(entity).is_some()
    }
}
