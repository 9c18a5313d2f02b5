//! A game's own screens, as a tick sees them: which are up, and what the player has done on them. Their layout, the focus and the
//! pointer are outside the tick, in `interface`.

mod components;
mod using;
mod wares;

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Text, World};
use wirework_graph::{Machine, Optional, Refusal, nodes};

pub(crate) use self::components::{ActionName, TableName};
pub use self::components::{Alignment, ButtonDoes, Screen, Widget, WidgetKind};
pub(crate) use self::using::ScreenEvents;
use super::outcome::Outcome;
use super::players::{Audience, meant};
use crate::choice::Use;
use crate::cue::CueKind;
use crate::engine::Engine;
use crate::stage::Stage;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Screens {
    /// Those that were up as this tick began, in the order in which they came up.
    open: Vec<Entity>,
    /// By the name of a field: what was last typed in it.
    pub typed: Vec<(Text, Text)>,
}

impl Screens {
    /// Those that are up, from the back to the front.
    pub(crate) fn stacked(&self, world: &World) -> Vec<Entity> {
        let mut up: Vec<Entity> = world
            .query::<(Entity, &Screen)>()
            .map(|it| it.0)
            .filter(|&it| Screen::is_up(world, it))
            .collect();
        up.sort_unstable_by_key(|entity| (self.open.iter().take_while(|it| *it != entity).count(), *entity));
        up
    }
}

impl Stage {
    fn set_open(&mut self, screen: Entity, is_open: bool) {
        self.world.get_mut::<Screen>(screen).into_iter().for_each(|it| it.open = is_open);
    }

    /// Opens a screen for one player, or with 0 for everyone.
    fn open_for(&mut self, screen: Entity, player: u8) {
        if self.world.get::<Screen>(screen).is_some() {
            Audience::set(&mut self.world, screen, player);
            self.set_open(screen, true);
        }
    }

    fn screen(&self, entity: Entity) -> Result<&Screen, Refusal> {
        self.world.get(entity).ok_or_else(|| self.lacks(entity, "Screen"))
    }

    pub(crate) fn has_pausing_screen(&self) -> bool {
        self.world
            .query::<(Entity, &Screen)>()
            .any(|(entity, it)| it.modal && it.pauses && Screen::is_up(&self.world, entity))
    }

    /// A player who has just pressed an action, and whom an entity serves.
    fn presser(&self, entity: Entity, action: &Text) -> Option<u8> {
        let (place, own) =
            (self.game.actions().position(|it| it == action)?, Audience::of(&self.world, entity));
        self.play
            .players()
            .find(|&player| [0, player].contains(&own) && self.play.seat(player).pressed.contains(&place))
    }
}

/// Works screens and buttons by their actions, and tells graphs of the screens that have come and gone.
pub(crate) fn advance(stage: &mut Stage, machine: &mut Machine) {
    if stage.play.seats.iter().any(|seat| !seat.pressed.is_empty()) {
        let buttons = stage.world.query::<(Entity, &Widget)>().filter(|it| it.1.kind == WidgetKind::Button);
        let mut pressed: Vec<_> =
            buttons.filter_map(|(entity, it)| Some((entity, stage.presser(entity, &it.action)?))).collect();
        pressed.retain(|&(entity, _)| Widget::is_usable(&stage.world, entity));
        pressed.sort_unstable();
        let screens = stage
            .world
            .query::<(Entity, &Screen)>()
            .filter(|(entity, it)| stage.presser(*entity, &it.action).is_some());
        let is_playing = stage.play.ending.outcome == Outcome::Playing;
        for (screen, opens) in
            screens.map(|(entity, it)| (entity, !it.open && is_playing)).collect::<Vec<_>>()
        {
            stage.set_open(screen, opens);
        }
        pressed
            .into_iter()
            .for_each(|(entity, player)| _ = stage.use_widget(entity, Use::Press, player, machine));
    }
    let (now, events) = (stage.play.screens.stacked(&stage.world), &stage.game.wires.screens);
    let before = &stage.play.screens.open;
    for (event, these, others) in [(events.closed, before, &now), (events.opened, &now, before)] {
        for &screen in these.iter().filter(|it| !others.contains(it) && stage.world.contains(**it)) {
            stage.tell_screen(event, screen, Audience::of(&stage.world, screen), Vec::new(), machine);
        }
    }
    // One that has closed is anyone's again.
    for screen in std::mem::replace(&mut stage.play.screens.open, now) {
        if stage.world.get::<Screen>(screen).is_some_and(|it| !it.open) {
            Audience::set(&mut stage.world, screen, 0);
        }
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Screen>();
    engine.register::<Widget>();
    let library = &mut engine.nodes;
    nodes! { library, "Screens", call;
        /// Puts a Screen up, in front of the others: for the player whom this graph deals with, or else for everyone.
        #[also = "show_screen show_menu create_widget add_to_viewport popup ui"]
        #[example = "open_screen(self)"]
        Step open_screen(screen: Entity; player: Optional<i32>) {
            let player = call.host.screen(screen).and_then(|_| meant(call, player))?;
            call.host.open_for(screen, player)
        }
        /// Takes a Screen down.
        #[also = "hide_screen remove_from_parent ui"]
        Step close_screen(screen: Entity) { call.host.screen(screen)?; call.host.set_open(screen, false) }
        /// Puts a Screen up if it is down, and down if it is up.
        #[also = "ui"]
        Step toggle_screen(screen: Entity) { call.host.set_open(screen, !call.host.screen(screen)?.open) }
        /// Opens the settings that every game has: volumes, language, window and controls.
        #[also = "options rebind preferences volume"]
        Step open_settings() { call.host.cue(call.owner(), CueKind::Settings)? }
    }
}
