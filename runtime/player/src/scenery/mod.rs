//! Turns a world into a frame for the renderer. `things` keeps its shapes and models there, by the `news`; `lighting` has its sky,
//! effects and lamps.

mod cords;
mod fading;
mod figures;
mod landscape;
pub(crate) mod lighting;
mod news;
mod preloading;
mod solids;
pub(crate) mod surfaces;
mod things;

use wirework_assets::Color;
use wirework_ecs::{Entity, Transform, Vec3, World};
use wirework_render_vk::{self as render, Camera, Frame, Lamp, Line, Renderer};
use wirework_sim::{
    DebugLine, Effects, FocusOn, Held, Hidden, Light, Names, Probe, Simulation, Sky, Viewpoint,
};

use self::figures::Posing;
pub use self::figures::Preview;
use self::things::Things;
use crate::flourishes::{Flourishes, Sketch};

/// In this many seconds a lens goes two thirds of the way to a new focus.
const REFOCUSING: f32 = 0.15;

/// In metres. What is held is drawn very near.
const NEAR: f32 = 0.015;

/// A world as one frame shows it.
pub(crate) struct Moment<'a> {
    pub world: &'a World,
    pub names: &'a Names,
    pub place: &'a dyn Fn(Entity) -> Option<Transform>,
    /// In the game's seconds.
    pub time: f64,
    posing: Posing<'a>,
}

impl Moment<'_> {
    /// The eye that an entity is held in front of just now, if any.
    fn holder(&self, entity: Entity) -> Option<(Viewpoint, &Held)> {
        let (Posing::Played(.., Some(eye)), Some(held)) = (self.posing, self.world.get::<Held>(entity))
        else {
            return None;
        };
        let is_own = eye.is_inside && fading::is_subject(&eye, self.world, entity);
        (is_own || self.world.parent(entity).is_none()).then_some((eye, held))
    }

    fn simulation(&self) -> Option<&Simulation> {
        if let Posing::Played(simulation, ..) = self.posing { Some(simulation) } else { None }
    }

    /// Each entity that has a `T` and is not hidden, with its place.
    pub(crate) fn shown<T: wirework_ecs::Component>(&self) -> impl Iterator<Item = (Entity, &T, Transform)> {
        let shown = self.world.query::<(Entity, &T)>().filter(|it| !Hidden::covers(self.world, it.0));
        shown.filter_map(|(entity, it)| Some((entity, it, (self.place)(entity)?)))
    }
}

/// A game between two of its ticks.
#[derive(Clone, Copy)]
pub struct Between<'a> {
    /// Where each entity is.
    pub place: &'a dyn Fn(Entity) -> Option<Transform>,
    /// How far it is from the last tick but one to the last.
    pub share: f32,
    /// What its ticks have left to show.
    pub flourishes: &'a Flourishes,
}

/// What shows a world. It adds meshes and textures to a renderer as they are needed, so use it with only one.
#[derive(Default)]
pub struct Scenery {
    things: Things,
    sky: render::Sky,
    effects: render::Effects,
    lamps: Vec<Lamp>,
    probes: Vec<render::Probe>,
    sketch: Sketch,
    lines: Vec<Line>,
    /// How many metres ahead the lens was focused, and when.
    focus: Option<(f32, f64)>,
}

impl Scenery {
    /// Catches up with a world that is not being played, with each entity where `place` says. Its particles are as they would be
    /// after some seconds, and its lens is focused so many metres ahead unless it has a distance of its own.
    pub fn gather(
        &mut self,
        renderer: &mut Renderer,
        (world, names): (&World, &Names),
        place: &dyn Fn(Entity) -> Option<Transform>,
        preview: Option<Preview<'_>>,
        (time, focus): (f64, f32),
    ) -> render::Result<()> {
        let moment = Moment { world, names, place, time, posing: Posing::Still(preview) };
        self.things.catch_up(renderer, &moment)?;
        let changes = self.things.changes;
        self.gather_rest(&moment, &Flourishes::still(&moment), &|_| changes);
        self.refocus(world, |_| focus);
        Ok(())
    }

    /// The same for a game, with its lines, which show faintly through what is in front of them. What hides the subject of
    /// `viewpoint` is see-through. The `diagrams` are further lines.
    pub fn gather_game(
        &mut self,
        renderer: &mut Renderer,
        simulation: &Simulation,
        Between { place, share, flourishes }: Between<'_>,
        viewpoint: Option<Viewpoint>,
        diagrams: &[DebugLine],
    ) -> render::Result<()> {
        let line = |it: &DebugLine, width: f32| Line {
            ends: it.ends,
            colors: [linear(it.color); 2],
            width,
            hidden: 0.3,
        };
        self.lines.clear();
        self.lines.extend(diagrams.iter().map(|it| line(it, 1.5)));
        self.lines.extend(simulation.lines().iter().map(|it| line(it, 2.0)));
        let (world, time) = (simulation.world(), flourishes.time_at(simulation, share));
        let moment = Moment {
            world,
            names: simulation.game().names(),
            place,
            time,
            posing: Posing::Played(simulation, share, viewpoint),
        };
        self.things.catch_up(renderer, &moment)?;
        self.gather_rest(&moment, flourishes, &|probe| flourishes.captures_of(probe));
        let Some(view) = viewpoint else {
            self.effects.focus = None;
            return Ok(());
        };
        let last = self.focus.take();
        let distance = self.refocus(world, |on| {
            let subject = place(view.subject).filter(|_| on == FocusOn::Subject && !view.is_inside);
            let wanted = subject
                .map_or_else(
                    || simulation.distance_ahead(&view),
                    |it| (it.position - view.position).dot(view.rotation * Vec3::NEG_Z),
                )
                .max(0.5);
            // A lens moves evenly in one over the distance.
            let eased = |(from, then): (f32, f64)| {
                wanted.recip()
                    + (from.recip() - wanted.recip()) * (-(time - then).abs() as f32 / REFOCUSING).exp()
            };
            last.map_or(wanted, |last| eased(last).recip())
        });
        self.focus = distance.map(|it| (it, time));
        Ok(())
    }

    /// Has `find` say how far ahead the focus is, if there is one and it has no distance of its own; and gives that.
    fn refocus(&mut self, world: &World, find: impl FnOnce(FocusOn) -> f32) -> Option<f32> {
        let (focus, on) = (self.effects.focus.as_mut()?, Effects::of(world)?.1.focus);
        focus.distance = find(Some(on).filter(|&it| it != FocusOn::Distance)?);
        Some(focus.distance)
    }

    fn gather_rest(
        &mut self,
        moment: &Moment<'_>,
        flourishes: &Flourishes,
        revision_of: &dyn Fn(Entity) -> u64,
    ) {
        let &Moment { world, time, .. } = moment;
        self.sky =
            lighting::sky(Sky::of(world).map_or(&Sky::default(), |it| it.1), moment.names.looks(), time);
        self.effects = lighting::effects(Effects::of(world).map_or(&Effects::default(), |it| it.1), time);
        self.lamps.clone_from(&self.things.lamps);
        self.lamps.extend(moment.shown::<Light>().filter(|it| it.1.on).map(|(entity, it, place)| {
            // One that is held shines from the eye, as its own place may be inside a wall.
            let held = moment.holder(entity).map(|(eye, held)| Transform {
                position: eye.position,
                rotation: eye.rotation * held.rotation,
                ..place
            });
            lighting::lamp(it, held.unwrap_or(place), entity.index(), time)
        }));
        self.probes.clear();
        self.probes.extend(
            moment
                .shown::<Probe>()
                .map(|(entity, it, place)| lighting::probe(it, entity, place, revision_of(entity))),
        );
        flourishes.sketch(moment, &mut self.sketch, &mut self.lamps);
    }

    /// How many chunks of ground and sheets of water it has made meshes for.
    pub fn meshes_of_land(&self) -> u64 {
        self.things.landscape.made
    }

    /// Whether each level that the game has asked to have ready is.
    pub fn has_preloaded(&self) -> bool {
        self.things.preloading.is_done()
    }

    /// What was last gathered, as a camera sees it.
    pub fn frame(&self, camera: Camera) -> Frame<'_> {
        Frame {
            camera,
            sky: self.sky.clone(),
            effects: self.effects,
            scene: Some(&self.things.scene),
            lamps: &self.lamps,
            probes: &self.probes,
            decals: &self.sketch.decals,
            sprites: &self.sketch.sprites,
            pictures: &self.sketch.pictures,
            lines: &self.lines,
            ..Frame::default()
        }
    }
}

/// The renderer's camera for a game's view.
pub fn camera(Viewpoint { position, rotation, field_of_view, parallel, .. }: Viewpoint) -> Camera {
    Camera { position, rotation, vertical_fov: field_of_view.to_radians(), parallel, near: NEAR }
}

pub(crate) fn linear(color: wirework_ecs::Color) -> Color {
    Color { alpha: color.a, ..Color::srgb(color.r, color.g, color.b) }
}
