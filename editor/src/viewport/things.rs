//! Where each entity of a scene is and how it is shown, in a form that is quick to search.

use glam::{Vec2, Vec3};
use wirework_ecs::{Entity, Stamp, Transform, World};
use wirework_project::Placeless;
use wirework_render_vk::Rect;
use wirework_sim::{
    Beam, Body, Building, Camera, Collider, Decal, Detail, Effects, Hidden, Joint, Label, Levelling, Light,
    Material, Menus, Model, ModelPart, Models, Particles, Probe, Scatter, Screen, Shape, Shown, Sky, Speaker,
    Terrain, Theme, Water, Widget,
};

use super::lens::{Lens, Ray, contains};

/// How many icons are shown at once: the nearest.
const MOST_ICONS: usize = 150;
/// How much room something without a shape is given when it is framed, in metres.
const ICON_RADIUS: f32 = 0.5;
/// A shape with a larger radius in metres is the ground or a backdrop, and no guide to where the level is.
const BACKDROP_RADIUS: f32 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    /// A shape or a model that is drawn, or a part of a model.
    Solid,
    /// A shape that is not drawn, and so has an icon.
    Unseen,
    Camera,
    Empty,
    /// A screen, a label on the HUD, a sky, or a part that is taken away: it is nowhere in the world.
    Nowhere,
}

#[derive(Clone, Copy)]
pub(super) struct Thing {
    pub entity: Entity,
    /// In the world.
    pub place: Transform,
    pub look: Look,
    /// Of the ball round that place which holds its shape and its model.
    pub radius: f32,
    /// The lowest and highest corners of its model or its part of one, along its own axes and with its scale.
    pub bounds: Option<[Vec3; 2]>,
    /// With a body, whether that is a trigger.
    pub trigger: Option<bool>,
}

impl Thing {
    fn cast(&self, world: &World, models: &Models, Ray { origin, direction }: Ray) -> Option<f32> {
        let (shape, shown) = (world.get::<Shape>(self.entity), Shown::of(world, models, self.entity));
        let distances = [
            shape.filter(|it| it.visible).and_then(|it| Some(it.cast_ray(self.place, origin, direction)?.0)),
            shown.filter(|it| it.model.visible).and_then(|it| it.cast_ray(self.place, origin, direction)),
        ];
        distances.into_iter().flatten().filter(|&distance| distance > 0.0).reduce(f32::min)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub entity: Entity,
    pub distance: f32,
}

#[derive(Default)]
pub(super) struct Things {
    /// By entity index.
    all: Vec<Option<Thing>>,
    with_icons: Vec<Entity>,
    seen: Stamp,
}

impl Things {
    pub(super) fn of(world: &World, models: &Models) -> Things {
        let mut things = Things { seen: world.stamp(), ..Things::default() };
        world.query::<(Entity, &Transform)>().for_each(|(entity, _)| things.read(world, models, entity));
        things.list_icons();
        things
    }

    /// Takes in what previews have changed in the same world, and says whether there was any.
    pub(super) fn catch_up(&mut self, world: &World, models: &Models) -> bool {
        let mut changed = Vec::new();
        world.moved(self.seen, &mut changed);
        macro_rules! written {
            ($($component:ty),+) => { $(changed.extend(world.changed::<$component>(self.seen).map(|(entity, _)| entity));)+ };
        }
        written!(
            Shape, Camera, Collider, Joint, Model, ModelPart, Material, Sky, Effects, Detail, Light, Probe,
            Particles, Decal, Beam, Speaker, Label, Screen, Widget, Menus, Theme, Terrain, Levelling, Water,
            Scatter, Building
        );
        self.seen = world.stamp();
        changed.iter().for_each(|&entity| self.read(world, models, entity));
        if !changed.is_empty() {
            self.list_icons();
        }
        !changed.is_empty()
    }

    fn read(&mut self, world: &World, models: &Models, entity: Entity) {
        let (shape, place) = (world.get::<Shape>(entity), world.world_transform(entity).unwrap_or_default());
        let shown = Shown::of(world, models, entity);
        let of_part = || {
            Shown::above(world, models, entity)?
                .part_bounds(&world.get::<ModelPart>(entity).filter(|_| !Hidden::covers(world, entity))?.part)
        };
        let bounds = shown
            .as_ref()
            .map(|it| it.bounds())
            .or_else(of_part)
            .map(|it| it.map(|corner| corner * place.scale));
        let terrain = world.get::<Terrain>(entity).map(|it| Vec3::X * (it.size / 2.0).max(it.height));
        let look = match shape {
            _ if bounds.is_some() && shown.is_none_or(|it| it.model.visible) => Look::Solid,
            Some(shape) if shape.visible => Look::Solid,
            _ if terrain.is_some() => Look::Solid,
            _ if shape.is_some() || bounds.is_some() => Look::Unseen,
            _ if world.get::<Camera>(entity).is_some() => Look::Camera,
            _ if Placeless::is(world, entity)
                || world.get::<Sky>(entity).is_some()
                || world.get::<ModelPart>(entity).is_some() =>
            {
                Look::Nowhere
            }
            _ => Look::Empty,
        };
        let reaches = [
            terrain,
            shape.map(|it| it.reach(place.scale)),
            bounds.map(|[low, high]| low.abs().max(high.abs())),
        ];
        let radius = reaches.into_iter().flatten().map(Vec3::length).reduce(f32::max).unwrap_or(ICON_RADIUS);
        let (index, trigger) = (entity.index() as usize, world.get::<Body>(entity).map(|body| body.trigger));
        self.all.resize(self.all.len().max(index + 1), None);
        self.all[index] = Some(Thing { entity, place, look, radius, bounds, trigger });
    }

    fn list_icons(&mut self) {
        let with_icons = self.iter().filter(|thing| !matches!(thing.look, Look::Solid | Look::Nowhere));
        self.with_icons = with_icons.map(|thing| thing.entity).collect();
    }

    pub(super) fn get(&self, entity: Entity) -> Option<&Thing> {
        self.all.get(entity.index() as usize)?.as_ref().filter(|thing| thing.entity == entity)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Thing> {
        self.all.iter().flatten()
    }

    /// How a thing is seen to stand. A camera that follows something is behind that, wherever it was put.
    pub(super) fn seen_place(&self, world: &World, thing: &Thing) -> Transform {
        let camera = (thing.look == Look::Camera).then(|| world.get::<Camera>(thing.entity)).flatten();
        camera
            .and_then(|camera| Some(camera.resting_place(thing.place, self.get(camera.follow)?.place)))
            .unwrap_or(thing.place)
    }

    pub(super) fn seen_at(&self, world: &World, thing: &Thing) -> Vec3 {
        self.seen_place(world, thing).position
    }

    /// The first drawn surface along a ray. A shape that the ray starts in is not drawn, and so is not met.
    pub(super) fn cast(&self, world: &World, models: &Models, ray: Ray) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        for thing in self.iter().filter(|thing| thing.look == Look::Solid) {
            let offset = thing.place.position - ray.origin;
            let along = offset.dot(ray.direction);
            let limit = nearest.map_or(f32::MAX, |hit| hit.distance);
            if along - thing.radius < limit
                && (offset - ray.direction * along).length_squared() <= thing.radius * thing.radius
                && let Some(distance) = thing.cast(world, models, ray)
                && distance < limit
            {
                nearest = Some(Hit { entity: thing.entity, distance });
            }
        }
        nearest
    }

    /// The icons that are in view, each with its pixel, from far to near.
    pub(super) fn icons(&self, world: &World, lens: &Lens) -> Vec<(Entity, Vec2)> {
        let in_view = self.with_icons.iter().filter_map(|&entity| {
            // What holds others is seen in them.
            let thing =
                self.get(entity).filter(|it| it.look == Look::Camera || world.children(entity).is_empty())?;
            let at = self.seen_at(world, thing);
            let pixel = lens.project(at).filter(|&pixel| contains(lens.area, pixel))?;
            Some((at.distance_squared(lens.camera.position), (entity, pixel)))
        });
        nearest(in_view.collect(), MOST_ICONS).into_iter().rev().collect()
    }

    /// What has its middle in a rectangle of the screen, and is not far larger than that.
    pub(super) fn within(&self, world: &World, lens: &Lens, rect: Rect) -> impl Iterator<Item = Entity> {
        let is_within = move |thing: &&Thing| {
            let at = self.seen_at(world, thing);
            lens.project(at).is_some_and(|pixel| contains(rect, pixel))
                && (thing.look != Look::Solid
                    || thing.radius / lens.pixel_size(at) < rect.min.distance(rect.max))
        };
        self.iter().filter(|thing| thing.look != Look::Nowhere).filter(is_within).map(|thing| thing.entity)
    }

    /// The centre and radius of a ball that holds these entities.
    pub(super) fn ball(&self, world: &World, entities: &[Entity]) -> Option<(Vec3, f32)> {
        let things = entities
            .iter()
            .filter_map(|&entity| self.get(entity))
            .filter(|thing| thing.look != Look::Nowhere);
        let ball = |thing: &Thing| match thing.bounds {
            Some([low, high]) => {
                (thing.place.position + thing.place.rotation * low.midpoint(high), low.distance(high) / 2.0)
            }
            None => (self.seen_at(world, thing), thing.radius),
        };
        let balls: Vec<_> = things.map(ball).collect();
        let (low, high) = balls.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &(at, radius)| {
            (low.min(at - radius), high.max(at + radius))
        });
        let centre = low.midpoint(high);
        balls
            .iter()
            .map(|(at, radius)| at.distance(centre) + radius)
            .reduce(f32::max)
            .map(|radius| (centre, radius))
    }

    /// The same for what a scene is about: its shapes without the ground, or failing that everything.
    pub(super) fn heart(&self, world: &World) -> Option<(Vec3, f32)> {
        let ball = |wanted: fn(&Thing) -> bool| {
            self.ball(
                world,
                &self.iter().filter(|thing| wanted(thing)).map(|thing| thing.entity).collect::<Vec<_>>(),
            )
        };
        ball(|thing| thing.look == Look::Solid && thing.radius < BACKDROP_RADIUS)
            .or_else(|| ball(|thing| thing.radius < BACKDROP_RADIUS))
    }
}

/// At most `most` of some items with their distances, from near to far.
pub(super) fn nearest<T>(mut items: Vec<(f32, T)>, most: usize) -> Vec<T> {
    if items.len() > most {
        items.select_nth_unstable_by(most, |a, b| a.0.total_cmp(&b.0));
        items.truncate(most);
    }
    items.sort_by(|a, b| a.0.total_cmp(&b.0));
    items.into_iter().map(|(_, item)| item).collect()
}

#[cfg(test)]
mod tests {
    use wirework_sim::{Engine, ShapeKind};

    use super::super::lens::around;
    use super::*;

    fn world() -> World {
        World::new(Engine::new().components.into())
    }

    fn add(world: &mut World, kind: ShapeKind, size: f32, at: Vec3) -> Entity {
        world.spawn((Transform::at(at), Shape { kind, size: Vec3::splat(size), ..Shape::default() }))
    }

    #[test]
    fn a_ray_meets_the_shape_and_not_the_box_around_it() {
        let from_the_side = |y, z| Ray { origin: Vec3::new(9.0, y, z), direction: Vec3::NEG_X };
        for (kind, hits) in [
            (ShapeKind::Box, [true; 3]),
            (ShapeKind::Cylinder, [true; 3]),
            (ShapeKind::Sphere, [true, false, false]),
            (ShapeKind::Capsule, [true, false, false]),
            (ShapeKind::Cone, [true, true, false]),
            (ShapeKind::Ramp, [true, true, false]),
            (ShapeKind::Plane, [true, false, false]),
        ] {
            let mut world = world();
            let wall = add(&mut world, ShapeKind::Box, 4.0, Vec3::X * -5.0);
            let shape = add(&mut world, kind, 2.0, Vec3::ZERO);
            add(&mut world, ShapeKind::Box, 3.0, Vec3::X * 9.0);
            let rays = [from_the_side(0.0, -0.2), from_the_side(-0.9, 0.8), from_the_side(0.9, 0.8)];
            let met = rays.map(|ray| {
                Things::of(&world, &Models::default()).cast(&world, &Models::default(), ray).unwrap().entity
            });
            assert_eq!(met, hits.map(|hit| if hit { shape } else { wall }), "{kind:?}");
        }
    }

    #[test]
    fn the_ground_is_neither_boxed_nor_framed_with_what_stands_on_it() {
        let (mut world, lens) = (world(), Lens::from_eye(Vec3::new(0.0, 5.0, 10.0)));
        add(&mut world, ShapeKind::Plane, 600.0, Vec3::ZERO);
        let [near, _] = [1.0, 9.0].map(|x| add(&mut world, ShapeKind::Box, 1.0, Vec3::X * x));
        let things = Things::of(&world, &Models::default());
        let boxed = things.within(&world, &lens, around(lens.project(Vec3::ZERO).unwrap(), 100.0));
        assert_eq!(boxed.collect::<Vec<_>>(), [near]);
        let (centre, radius) = things.heart(&world).unwrap();
        assert!(centre.abs_diff_eq(Vec3::X * 5.0, 1e-5) && radius < 5.0);
    }

    #[test]
    fn children_and_a_following_camera_go_with_what_is_dragged() {
        let mut world = world();
        let [parent, child] = [0.0, 2.0].map(|y| add(&mut world, ShapeKind::Box, 1.0, Vec3::Y * y));
        world.set_parent(child, Some(parent)).unwrap();
        let camera = world.spawn((Transform::IDENTITY, Camera { follow: parent, ..Camera::default() }));
        let mut things = Things::of(&world, &Models::default());
        assert!(!things.catch_up(&world, &Models::default()));
        world.set_world_transform(parent, Transform::at(Vec3::X));
        assert!(things.catch_up(&world, &Models::default()));
        let seen = [child, camera].map(|entity| things.seen_at(&world, things.get(entity).unwrap()));
        assert_eq!(seen, [Vec3::new(1.0, 2.0, 0.0), Vec3::new(1.0, 0.0, 6.0)]);
    }
}
