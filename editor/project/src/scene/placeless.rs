//! Entities that have no place in the world: screens and their widgets, the HUD, and what stands for a whole level.

use wirework_ecs::{Color, Component, Entity, Text, Type, Value, World};
use wirework_sim::{
    Beam, Body, ButtonDoes, Camera, Collider, Decal, Hidden, Joint, Label, Light, Menus, Meter, Model, Part,
    Particles, Probe, Screen, Shape, Soundscape, Speaker, Theme, Trail, Widget, WidgetKind,
};

use super::Scene;
use super::adding::Namer;
use super::writer::{Writer, after, table_of};
use crate::toml_text::{join, quoted};
use crate::{Edit, Refusal};

/// What a new list or grid holds until it is given a variable.
const SAMPLE_ITEMS: [&str; 3] = ["Key", "Potion", "Potion"];

/// Something of that sort which can be added to a level or a prefab.
#[derive(Clone, Debug, PartialEq)]
pub enum Placeless {
    /// A screen with a title, and a button that closes it.
    Screen,
    /// A screen with a grid, of the game's first list of texts if it has one.
    Inventory,
    /// One thing on a screen.
    Widget(WidgetKind),
    /// Words on the HUD.
    Label,
    /// A number, a bar or hearts on the HUD, which follows the game's variable of this name if one is given.
    Gauge(Meter, Option<String>),
    /// The settings of the title and the pause menu.
    Menus,
    /// How all of those look.
    Theme(Theme),
    /// The level's music and ambience.
    Soundscape(Soundscape),
}

impl Placeless {
    /// Whether an entity is one, and has nothing else that is seen or heard from where it stands.
    pub fn is(world: &World, entity: Entity) -> bool {
        macro_rules! has_any {
            ($($component:ty),+) => { $(world.get::<$component>(entity).is_some())||+ };
        }
        let label = world.get::<Label>(entity);
        (label.is_some() || has_any!(Screen, Widget, Menus, Theme, Soundscape))
            && label.is_none_or(|it| !it.in_world)
            && !has_any!(Shape, Model, Camera, Body, Collider, Joint, Speaker)
            && !has_any!(Light, Probe, Particles, Decal, Beam, Trail)
    }
}

impl Scene {
    /// The game's variables that a [`Placeless::Gauge`] can follow, each with what it starts at.
    pub fn numbers(&self) -> impl Iterator<Item = (&str, f32)> {
        self.variables().filter_map(|(name, _, first)| match *first {
            Value::Int(first) => Some((name, first as f32)),
            Value::Float(first) => Some((name, first)),
            _ => None,
        })
    }

    fn variables(&self) -> impl Iterator<Item = (&str, &Type, &Value)> {
        let variables = self.draft().names.environment().globals().iter().filter(|it| !it.constant);
        variables.filter_map(|it| Some((it.path.strip_prefix("game.")?, &it.ty, &it.first)))
    }

    /// Adds one below `near`. A widget needs that to be a screen or on one: it goes into a screen or a row, and after anything else.
    pub fn add_placeless(&self, what: &Placeless, near: Option<Entity>) -> Result<Edit, Refusal> {
        let (parent, next) = match what {
            Placeless::Widget(_) => self.place_on_screen(near).map(|(parent, next)| (Some(parent), next))?,
            _ => (near.or(self.roots.first().copied().filter(|_| self.is_prefab())), None),
        };
        self.add_parts(self.parts_of(what), parent, next)
    }

    /// Adds an entity, before `next` if that is given, and then its children. Each has a name that it would like.
    pub(super) fn add_parts(
        &self,
        mut parts: Vec<(String, Part)>,
        parent: Option<Entity>,
        next: Option<Entity>,
    ) -> Result<Edit, Refusal> {
        let mut namer = Namer::new(self);
        let mut names: Vec<String> = Vec::new();
        for (wish, part) in &mut parts {
            let name = namer.name(&names.first().map_or(wish.clone(), |top| format!("{top}_{wish}")));
            part.keys = vec![name.as_str().into()];
            names.push(name);
        }
        let mut files = self.files.clone();
        let around: Vec<Entity> = next.into_iter().chain(self.last()).collect();
        files.change_near(&self.file, &around, |toml, files| {
            for (place, (_, part)) in parts.iter().enumerate() {
                let table = table_of(&part.keys);
                toml.open(&table);
                Writer::new(toml, files, &self.blueprint.parts).entity(&Part::default(), part, None);
                if let Some(above) =
                    if place == 0 { parent.map(|it| self.name(it)) } else { Some(&*names[0]) }
                {
                    toml.set_before(&join(&table, &["parent"]), &quoted(above), &after("parent"));
                }
                // Where it cannot go before its neighbour, it is the last.
                next.inspect(|&next| _ = toml.move_before(&table, &table_of(&self.part(next).keys)));
            }
            Ok(())
        })?;
        names.truncate(1);
        Ok(self.edit_named(files, "Add", names))
    }

    /// The parent of a new widget, and the sibling that it goes before. A button that closes its screen stays the last.
    fn place_on_screen(&self, near: Option<Entity>) -> Result<(Entity, Option<Entity>), Refusal> {
        let near = near.filter(|&near| Screen::holding(&self.world, near).is_some());
        let near = near.ok_or_else(|| Refusal("First select the screen that it is to go on.".to_owned()))?;
        let widget = |entity: Entity| self.world.get::<Widget>(entity);
        let is_item = self.world.get::<Screen>(near).is_none()
            && widget(near).is_some_and(|it| it.kind != WidgetKind::Row);
        let parent = self.world.parent(near).filter(|_| is_item).unwrap_or(near);
        let siblings = self.own_children(Some(parent));
        let closes = |&last: &Entity| widget(last).is_some_and(|it| it.does == ButtonDoes::Close);
        let next = match is_item {
            true => siblings.iter().copied().skip_while(|&it| it != near).nth(1),
            false => siblings.last().copied().filter(closes),
        };
        Ok((parent, next))
    }

    /// The entity, and then its children, each with the name that it would like.
    fn parts_of(&self, what: &Placeless) -> Vec<(String, Part)> {
        match what {
            Placeless::Screen => {
                let close =
                    Widget { text: "Close".into(), does: ButtonDoes::Close, ..sample(WidgetKind::Button) };
                let screen = Screen { title: "Title".into(), ..Screen::default() };
                vec![self.named("screen", screen), self.named("close", close)]
            }
            Placeless::Inventory => {
                let bag = self.variables().find(|(_, ty, _)| **ty == Type::list(Type::Text));
                let mut grid = self.named("items", Widget { slots: 12, ..sample(WidgetKind::Grid) });
                bag.inspect(|(name, ..)| self.derive::<Widget>(&mut grid.1, "items", format!("game.{name}")));
                vec![self.named("inventory", Screen { title: "Inventory".into(), ..Screen::default() }), grid]
            }
            &Placeless::Widget(kind) => vec![self.named(kind.name(), sample(kind))],
            Placeless::Label => vec![self.named("label", Label { text: "Text".into(), ..Label::default() })],
            Placeless::Gauge(meter, variable) => vec![self.gauge(*meter, variable.as_deref())],
            Placeless::Menus => vec![self.named("menus", Menus::default())],
            Placeless::Theme(theme) => vec![self.named("theme", theme.clone())],
            Placeless::Soundscape(soundscape) => vec![self.named("soundscape", soundscape.clone())],
        }
    }

    /// It is full at what its variable starts at.
    fn gauge(&self, meter: Meter, variable: Option<&str>) -> (String, Part) {
        let full = self.numbers().find(|it| Some(it.0) == variable).map(|it| it.1).filter(|&it| it > 0.0);
        let caption =
            variable.map_or(String::new(), |it| wirework_assets::capitalized(it.replace('_', " ").trim()));
        let plain = Label { meter, caption: caption.into(), ..Label::default() };
        let (noun, label) = match meter {
            Meter::None => ("number", Label { text: "0".into(), ..plain }),
            Meter::Bar => ("bar", Label { value: 70.0, most: full.unwrap_or(100.0), ..plain }),
            Meter::Hearts => {
                let color = Color::rgb(1.0, 0.33, 0.4);
                ("hearts", Label { value: 2.0, most: full.unwrap_or(3.0), color, ..plain })
            }
        };
        let Some(variable) = variable else { return self.named(noun, label) };
        let (wish, mut part) = self.named(&format!("{variable}_{noun}"), label);
        match meter {
            Meter::None => self.derive::<Label>(&mut part, "text", format!("\"{{game.{variable}}}\"")),
            _ => self.derive::<Label>(&mut part, "value", format!("game.{variable}")),
        }
        (wish, part)
    }

    fn named<T: Component>(&self, wish: &str, component: T) -> (String, Part) {
        let mut part = Part::default();
        self.give(&mut part, component);
        (wish.to_owned(), part)
    }

    fn derive<T: Component>(&self, part: &mut Part, field: &str, formula: String) {
        let registry = self.world.registry();
        let found = registry
            .id::<T>()
            .and_then(|id| Some((id, registry.info(id).fields.iter().position(|it| *it.name == *field)?)));
        part.formulas.extend(found.map(|field| (field, formula.into())));
    }

    /// Sets the level's words in a font of `assets`. It gets a Theme if it has none.
    pub fn set_font(&self, file: &str) -> Result<Edit, Refusal> {
        self.change_ruling(|theme: Theme| Theme { font: file.into(), ..theme }, Placeless::Theme)
    }

    /// Changes the `T` that counts for the level, or adds one.
    pub(super) fn change_ruling<T: Component>(
        &self,
        change: impl Fn(T) -> T,
        new: fn(T) -> Placeless,
    ) -> Result<Edit, Refusal> {
        let mut shown = self.entities().filter(|&entity| !Hidden::covers(&self.world, entity));
        match shown.find_map(|entity| Some((entity, self.world.get::<T>(entity)?))) {
            Some((entity, old)) => self.set_component("Change", &[entity], |_| change(old.clone())),
            None => self.add_placeless(&new(change(T::default())), None),
        }
    }
}

/// One of a kind that can be seen before anything is typed.
fn sample(kind: WidgetKind) -> Widget {
    let plain = Widget { kind, ..Widget::default() };
    let worded = |text: &str| Widget { text: text.into(), ..plain.clone() };
    match kind {
        WidgetKind::Text => worded("Text"),
        WidgetKind::Button => worded("Button"),
        WidgetKind::Toggle => worded("Toggle"),
        WidgetKind::Field => worded("Name"),
        WidgetKind::Slider => Widget { value: 5.0, ..worded("Slider") },
        WidgetKind::Bar => Widget { value: 7.0, ..worded("Bar") },
        WidgetKind::Hearts => Widget { value: 2.0, most: 3.0, ..worded("Lives") },
        WidgetKind::List | WidgetKind::Grid => {
            Widget { items: SAMPLE_ITEMS.into_iter().map(Text::from).collect(), ..worded("Empty") }
        }
        WidgetKind::Space => Widget { height: 20.0, ..plain },
        WidgetKind::Image | WidgetKind::Row => plain,
    }
}
