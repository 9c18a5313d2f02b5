//! What is shown in a scene that a player would not see: the grid, outlines, joints and icons.

use glam::{Vec2, Vec3Swizzles};
use wirework_ecs::{Entity, Transform, World};
use wirework_render_vk::Line;
use wirework_sim::{
    Body, Camera, Collider, Decal, Joint, Light, ModelPart, Probe, Scatter, Shape, Speaker, Water,
};

use super::diagrams::Diagrams;
use super::grid;
use super::lens::Lens;
use super::orbit::Orbit;
use super::outlines::{Ink, Pen};
use super::sight::Sight;
use super::things::{Look, Thing, nearest};
use super::toolbar::Tools;
use crate::theme::{self, Rgba};

pub(super) const TRIGGER: Rgba = theme::hex(0x3fe0e8);
const COLLIDER: Rgba = theme::hex(0x7dff8a);
/// Of what a lamp, a speaker, a probe or a decal reaches.
const REACH: Rgba = theme::hex(0xffe08a);
/// How many things get each kind of outline: the nearest.
const MOST_OUTLINES: usize = 250;
/// How long a camera's frustum is, in metres; and when it is selected.
const FRUSTUM: (f32, f32) = (0.9, 3.0);

/// All that the guides depend on.
#[derive(PartialEq)]
struct Key {
    lens: Lens,
    survey: u64,
    hovered: Option<Entity>,
    shown: [bool; 4],
    scale: f32,
}

#[derive(Default)]
pub(super) struct Guides {
    pub lines: Vec<Line>,
    /// Each with its pixel, from far to near.
    pub icons: Vec<(Entity, Vec2)>,
    key: Option<Key>,
    diagrams: Diagrams,
}

impl Guides {
    /// Finds the icons, which the pointer needs before the rest can be known.
    pub(super) fn place_icons(&mut self, sight: Sight<'_>) {
        if sight.survey.is_covered {
            self.icons.clear();
        } else if self
            .key
            .as_ref()
            .is_none_or(|key| (key.lens, key.survey) != (sight.lens, sight.survey.version))
        {
            self.icons = sight.survey.things.icons(sight.scene.world(), &sight.lens);
        }
    }

    pub(super) fn update(&mut self, sight: Sight<'_>, orbit: &Orbit, tools: &Tools, hovered: Option<Entity>) {
        let (survey, shown) =
            (sight.survey, [tools.grid, tools.colliders, tools.walkable, sight.survey.is_covered]);
        let key = Key { lens: sight.lens, survey: survey.version, hovered, shown, scale: theme::scale() };
        if self.key.as_ref() == Some(&key) {
            return;
        }
        self.key = None;
        self.place_icons(sight);
        self.key = Some(key);
        self.lines.clear();
        if survey.is_covered && survey.movable.is_empty() {
            return;
        } else if tools.grid {
            grid::draw(&mut self.lines, orbit);
        }
        let world = sight.scene.world();
        let marked = survey.things.iter().filter(|thing| match thing.look {
            Look::Solid if has_own_solid(world, thing) => false,
            Look::Solid => thing.trigger.is_some_and(|trigger| trigger || tools.colliders),
            look => matches!(look, Look::Unseen | Look::Camera),
        });
        let unselected = marked.filter(|thing| survey.family.binary_search(&thing.entity).is_err());
        self.trace(sight, unselected, FRUSTUM.0, |thing| match thing.trigger {
            Some(true) => ink(TRIGGER, 1.5, 0.2),
            Some(false) => ink(COLLIDER, 1.5, 0.0),
            None => ink(theme::faded(theme::TEXT, 0.8), 1.0, 0.1),
        });
        let hovered = sight.scene.with_descendants(hovered.as_slice());
        let hovered = hovered.iter().filter_map(|&entity| survey.things.get(entity));
        self.trace(sight, hovered.filter(|thing| thing.look == Look::Solid), 0.0, |_| {
            ink([1.0; 4], 1.5, 0.0)
        });
        let family = || survey.family.iter().filter_map(|&entity| survey.things.get(entity));
        // A dark edge keeps it clear against a shape of its own colour.
        self.trace(sight, family(), FRUSTUM.1, |_| ink(theme::faded(theme::APP, 0.6), 4.5, 0.0));
        self.trace(sight, family(), FRUSTUM.1, |_| ink(theme::SELECTION, 2.5, 0.22));
        self.trace_physics(sight, tools.colliders);
        self.lines.extend(self.diagrams.lines(sight, tools.walkable).iter().map(|line| {
            let Ink { color, width, hidden } =
                ink([line.color.r, line.color.g, line.color.b, line.color.a], 1.5, 0.15);
            Line { ends: line.ends, colors: [color; 2], width, hidden }
        }));
        for thing in
            survey.selected.iter().take(MOST_OUTLINES).filter_map(|&entity| survey.things.get(entity))
        {
            let mut pen = Pen::new(&mut self.lines, thing.place, ink(REACH, 1.5, 0.25));
            world.get::<Light>(thing.entity).into_iter().for_each(|light| pen.light(light));
            if let Some(speaker) = world.get::<Speaker>(thing.entity).filter(|it| !it.everywhere)
                && let Some(sound) = sight.scene.draft().names.media().sound(&speaker.sound)
            {
                let far = if speaker.range > 0.0 { speaker.range } else { sound.far };
                [sound.near.min(far), far].into_iter().for_each(|radius| pen.globe(radius));
            }
            let boxes = [
                world.get::<Probe>(thing.entity).map(|it| it.size),
                world.get::<Decal>(thing.entity).map(|it| it.size),
                world.get::<Scatter>(thing.entity).map(|it| it.area.extend(0.0).xzy() / thing.place.scale),
                world.get::<Water>(thing.entity).map(|it| it.extent().with_y(0.0) / thing.place.scale),
            ];
            boxes
                .into_iter()
                .flatten()
                .for_each(|size| pen.box_between([-0.5, 0.5].map(|side| size * thing.place.scale * side)));
        }
    }

    /// The Colliders and the joints of what is selected, and with `shows_all`, of all else.
    fn trace_physics(&mut self, sight: Sight<'_>, shows_all: bool) {
        let (world, eye) = (sight.scene.world(), sight.lens.camera.position);
        let is_chosen = |entity: Entity| shows_all || sight.survey.family.binary_search(&entity).is_ok();
        let with_distance =
            |entity: Entity| Some((sight.survey.things.get(entity)?.place.position.distance(eye), entity));
        let is_trigger = |entity: Entity| {
            Body::holder(world, entity).and_then(|it| world.get::<Body>(it)).is_some_and(|it| it.trigger)
        };
        // A selected model's triangles would hide it, so they wait to be asked for.
        let is_wanted =
            |it: Entity| shows_all || is_trigger(it) || is_chosen(it) && world.get::<Collider>(it).is_some();
        let colliders = sight
            .survey
            .things
            .iter()
            .filter(|it| has_own_solid(world, it))
            .map(|it| it.entity)
            .filter(|&it| is_wanted(it));
        for entity in nearest(colliders.filter_map(with_distance).collect(), MOST_OUTLINES) {
            let ink = ink(if is_trigger(entity) { TRIGGER } else { COLLIDER }, 1.5, 0.35);
            Pen::new(&mut self.lines, Transform::IDENTITY, ink).collider(sight.scene, entity, eye);
        }
        let joints = world
            .query::<(Entity, &Joint)>()
            .filter(|(entity, joint)| is_chosen(*entity) || is_chosen(joint.to));
        let mut lines = Vec::new();
        for entity in nearest(joints.filter_map(|(entity, _)| with_distance(entity)).collect(), MOST_OUTLINES)
        {
            world.get::<Joint>(entity).inspect(|joint| joint.trace(world, entity, &mut lines));
        }
        self.lines.extend(lines.iter().map(|line| {
            let Ink { color, width, hidden } = ink([line.color.r, line.color.g, line.color.b, 1.0], 2.0, 0.7);
            Line { ends: line.ends, colors: [color; 2], width, hidden }
        }));
    }

    fn trace<'a>(
        &mut self,
        sight: Sight<'_>,
        things: impl Iterator<Item = &'a Thing>,
        frustum: f32,
        ink: impl Fn(&Thing) -> Ink,
    ) {
        let (world, eye, forward) = (sight.scene.world(), sight.lens.camera.position, sight.lens.forward());
        let ahead = things.filter(|thing| {
            thing.look == Look::Camera || (thing.place.position - eye).dot(forward) > -thing.radius
        });
        let by_distance = ahead.map(|thing| (thing.place.position.distance(eye) - thing.radius, thing));
        for thing in nearest(by_distance.collect(), MOST_OUTLINES) {
            let mut pen = Pen::new(&mut self.lines, sight.survey.things.seen_place(world, thing), ink(thing));
            if let Some(shape) = world.get::<Shape>(thing.entity) {
                pen.shape(shape, eye);
            }
            thing.bounds.into_iter().for_each(|bounds| pen.box_between(bounds));
            if let Some(camera) = world.get::<Camera>(thing.entity) {
                pen.frustum(camera.field_of_view, frustum);
            }
        }
    }
}

/// Whether it collides as something other than a Shape.
fn has_own_solid(world: &World, thing: &Thing) -> bool {
    let is_in_body = || thing.trigger.is_some() || world.get::<ModelPart>(thing.entity).is_some();
    world.get::<Collider>(thing.entity).is_some()
        || thing.bounds.is_some() && world.get::<Shape>(thing.entity).is_none() && is_in_body()
}

fn ink(color: Rgba, width: f32, hidden: f32) -> Ink {
    Ink { color: theme::on_canvas(color), width: width * theme::scale(), hidden }
}
