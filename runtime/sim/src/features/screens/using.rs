//! What a tick does when a player uses a widget.

use wirework_ecs::{Entity, Text, Type, Value, World};
use wirework_graph::{Environment, EventId, Machine, Recipient};

use super::{ButtonDoes, Screen, Widget, WidgetKind};
use crate::choice::{Named, Use};
use crate::engine::add_news;
use crate::features::hierarchy::upwards;
use crate::features::levels::Change;
use crate::features::names::Name;
use crate::features::players::Audience;
use crate::stage::Stage;

/// How many fields' texts are kept from translation.
const MAX_TYPED: usize = 64;

#[derive(Clone)]
pub(crate) struct ScreenEvents {
    pub(super) opened: EventId,
    pub(super) closed: EventId,
    clicked: EventId,
    toggled: EventId,
    moved: EventId,
    typed: EventId,
    entered: EventId,
    picked: EventId,
}

impl ScreenEvents {
    pub(crate) fn declare(environment: &mut Environment) -> ScreenEvents {
        environment.add_event_synonyms("button_clicked", "button button_pressed on_clicked");
        environment.add_event_synonyms("item_picked", "selected item_selected buy");
        let mut add = |name, what: &str, own: &[(&str, Type)]| {
            let outputs = [own, &[("what", Type::Entity), ("player", Type::Int)]].concat();
            add_news(
                environment,
                name,
                &format!("{what} It, those above it and the level hear this, even in a pause."),
                &outputs,
            )
        };
        ScreenEvents {
            opened: add("screen_opened", "A Screen has come up.", &[]),
            closed: add("screen_closed", "A Screen has been closed.", &[]),
            clicked: add("button_clicked", "A button on a screen has been pressed, with any device.", &[]),
            toggled: add("toggle_changed", "The player has switched a toggle.", &[("is_on", Type::Bool)]),
            moved: add("slider_moved", "The player has moved a slider.", &[("value", Type::Float)]),
            typed: add("text_typed", "The player has changed what is in a field.", &[("text", Type::Text)]),
            entered: add("text_entered", "The player has pressed Enter in a field.", &[("text", Type::Text)]),
            picked: add(
                "item_picked",
                "The player has picked one of the `items` of a list or a grid.",
                &[("item", Type::Text), ("index", Type::Int)],
            ),
        }
    }
}

/// The screens and widgets of one name, in order.
fn namesakes(world: &World, name: &Text) -> Vec<Entity> {
    let all = world
        .query::<(Entity, &Widget)>()
        .map(|it| it.0)
        .chain(world.query::<(Entity, &Screen)>().map(|it| it.0));
    let mut all: Vec<Entity> = all.filter(|&it| name_of(world, it) == *name).collect();
    all.sort_unstable();
    all
}

fn name_of(world: &World, entity: Entity) -> Text {
    world.get::<Name>(entity).map(|it| it.text.clone()).unwrap_or_default()
}

impl Named {
    pub(crate) fn of(world: &World, entity: Entity) -> Named {
        let name = name_of(world, entity);
        Named { nth: namesakes(world, &name).iter().take_while(|&&it| it != entity).count() as u32, name }
    }
}

impl Stage {
    /// It is sent as a graph would, so that it is heard in a pause.
    pub(super) fn tell_screen(
        &self,
        event: EventId,
        what: Entity,
        player: u8,
        own: Vec<Value>,
        machine: &mut Machine,
    ) {
        let values = own.into_iter().chain([Value::Entity(what), Value::Int(player.into())]).collect();
        _ = machine.send(event, Recipient::Entities(upwards(&self.world, what).collect()), values);
    }

    /// What no player could have done, as the screen now is, is passed over.
    pub(crate) fn use_named(&mut self, named: &Named, how: Use, player: u8, machine: &mut Machine) {
        let Some(&entity) = namesakes(&self.world, &named.name).get(named.nth as usize) else { return };
        match how {
            _ if ![0, player].contains(&Audience::of(&self.world, entity)) => {}
            Use::Close if self.world.get::<Screen>(entity).is_some_and(|it| it.closable) => {
                self.set_open(entity, false)
            }
            _ => _ = self.use_widget(entity, how, player, machine),
        }
    }

    pub(super) fn use_widget(
        &mut self,
        entity: Entity,
        how: Use,
        player: u8,
        machine: &mut Machine,
    ) -> Option<()> {
        let mut widget =
            self.world.get::<Widget>(entity).filter(|_| Widget::is_usable(&self.world, entity))?.clone();
        let events = self.game.wires.screens.clone();
        let (event, values) = match (widget.kind, how) {
            (WidgetKind::Button, Use::Press) => {
                self.do_as_button(entity, &widget);
                (events.clicked, Vec::new())
            }
            (WidgetKind::Toggle, Use::Press) => {
                widget.on = !widget.on;
                (events.toggled, vec![Value::Bool(widget.on)])
            }
            (WidgetKind::Slider, Use::Set(value)) => {
                widget.value =
                    Some(widget.fitted(value) + 0.0).filter(|it| it.is_finite() && *it != widget.value)?;
                (events.moved, vec![Value::Float(widget.value)])
            }
            (WidgetKind::Field, Use::Press) => (events.entered, vec![Value::Text(widget.typed.clone())]),
            (WidgetKind::Field, Use::Type(_) | Use::Erase) => {
                widget.typed = edited(&widget, how)?;
                let (typed, name) = (&mut self.play.screens.typed, name_of(&self.world, entity));
                typed.retain(|(field, _)| *field != name);
                typed.drain(..typed.len().saturating_sub(MAX_TYPED - 1));
                typed.push((name, widget.typed.clone()));
                (events.typed, vec![Value::Text(widget.typed.clone())])
            }
            (WidgetKind::List | WidgetKind::Grid, Use::Pick(index)) => {
                let item = widget
                    .items
                    .get(index as usize)
                    .filter(|it| widget.affords(&widget.ware(it, &self.game.names.environment)))?;
                (events.picked, vec![Value::Text(item), Value::Int(index as i32)])
            }
            _ => return None,
        };
        self.world.insert(entity, widget);
        self.tell_screen(event, entity, player, values, machine);
        Some(())
    }

    fn do_as_button(&mut self, entity: Entity, widget: &Widget) {
        if matches!(widget.does, ButtonDoes::Close | ButtonDoes::Switch) {
            self.set_open(Screen::holding(&self.world, entity).unwrap_or_default(), false);
        }
        match widget.does {
            ButtonDoes::Open | ButtonDoes::Switch => {
                self.open_for(widget.opens, Audience::of(&self.world, entity))
            }
            ButtonDoes::RestartLevel => self.retry_level(),
            ButtonDoes::Restart => self.play.change = Some(Change::Restart),
            ButtonDoes::Settings => self.announce(entity, crate::CueKind::Settings),
            ButtonDoes::Quit => self.announce(entity, crate::CueKind::Quit),
            ButtonDoes::Nothing | ButtonDoes::Close => {}
        }
    }
}

fn edited(field: &Widget, how: Use) -> Option<Text> {
    let mut text = field.typed.to_string();
    match how {
        Use::Type(letter)
            if !letter.is_control() && text.chars().count() < field.longest.clamp(0, 1000) as usize =>
        {
            text.push(letter)
        }
        Use::Erase => _ = text.pop()?,
        _ => return None,
    }
    Some(text.into())
}
