//! Saving and loading, as a tick sees them.
//!
//! A tick reaches no file. It leaves [`Order`]s, which a session's [`Storage`](crate::Storage) carries out, and what comes of
//! them enters a later tick as a [`Command`] of its input.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_assets::normalize_text;
use wirework_ecs::{Entity, List, Text, Type, Value};
use wirework_graph::{Environment, EventId, Machine, Recipient, Refusal, nodes};

use super::records::Records;
use crate::cue::CueKind;
use crate::engine::{Engine, add_event};
use crate::input::Command;
use crate::save::Save;
use crate::stage::Stage;

/// The longest name of a slot or a board. Any such makes a file's name.
const MAX_NAME_BYTES: usize = 80;
const MAX_SLOTS: usize = 1000;
/// How many slots graphs may save or delete in one tick.
const MAX_ORDERS: usize = 32;
/// How long the player is told that a save or a load has failed, in seconds.
const FAILURE_SECONDS: f32 = 6.0;

/// What a game knows of its storage. It outlasts restarts and loads.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Shelf {
    pub slots: BTreeSet<Text>,
    pub records: Records,
    /// The slot that the last tick asked for.
    pub wanted: Option<Text>,
}

/// What a tick asks of the storage.
#[derive(Clone)]
pub(crate) enum Order {
    /// It becomes a `Write` at the end of the tick: before the change of level, unless that was asked for first.
    Save {
        slot: Text,
        follows_change: bool,
    },
    Write(Text, Arc<Save>),
    Delete(Text),
    Records,
}

/// The events by which graphs learn what came of their orders, and of their last chance to give one.
#[derive(Clone)]
pub(crate) struct SavingEvents {
    saved: EventId,
    loaded: EventId,
    save_failed: EventId,
    load_failed: EventId,
    window_closed: EventId,
}

impl SavingEvents {
    pub(crate) fn declare(environment: &mut Environment) -> SavingEvents {
        let outputs = [("slot", Type::Text), ("reason", Type::Text)];
        let mut add = |name, description, count| add_event(environment, name, description, &outputs[..count]);
        SavingEvents {
            saved: add("game_saved", "What `save_game` asked for is safely written.", 1),
            loaded: add(
                "game_loaded",
                "A saved game has taken the place of the one that was being played.",
                1,
            ),
            save_failed: add(
                "save_failed",
                "A game could not be saved, as on a full disk. The player is shown the reason.",
                2,
            ),
            load_failed: add(
                "load_failed",
                "A slot is empty or damaged, so the game goes on as it was. The player is shown the reason.",
                2,
            ),
            window_closed: add(
                "window_closed",
                "The player has closed the window. This tick is the last, and can still save.",
                0,
            ),
        }
    }
}

/// The name of a slot or a board, whatever its letter case and the spaces around it.
pub(crate) fn plain_name(typed: &str, noun: &str) -> Result<Text, Refusal> {
    match normalize_text(typed.trim().to_lowercase()) {
        name if name.is_empty() => Err(Refusal(format!("the {noun} has no name"))),
        name if name.len() > MAX_NAME_BYTES => {
            Err(Refusal(format!("a {noun}'s name can be {MAX_NAME_BYTES} bytes long")))
        }
        name => Ok(name.into()),
    }
}

/// Takes in one command of a tick's input.
pub(crate) fn obey(command: &Command, stage: &mut Stage, machine: &mut Machine) {
    let events = stage.game.wires.saving.clone();
    let (event, slot, failure) = match command {
        Command::Stored { slots, records } => {
            stage.play.shelf.slots = slots.iter().cloned().collect();
            stage.play.shelf.records = Records::from_bytes(records).unwrap_or_default();
            return;
        }
        Command::Choice { .. } => return,
        Command::Warn(words) => return stage.warn(words.to_string()),
        Command::Close => {
            _ = machine.send(events.window_closed, Recipient::Everyone, Vec::new());
            return;
        }
        Command::Saved(slot) => {
            stage.play.shelf.slots.insert(slot.clone());
            (events.saved, slot, None)
        }
        Command::Load { slot, bytes } => {
            match Save::from_bytes(bytes).and_then(|save| save.load(slot, stage, machine)) {
                Ok(()) => (events.loaded, slot, None),
                Err(error) => (events.load_failed, slot, Some(("loaded", error.to_string()))),
            }
        }
        Command::SaveFailed { slot, reason } => {
            (events.save_failed, slot, Some(("saved", reason.to_string())))
        }
        Command::LoadFailed { slot, reason } => {
            (events.load_failed, slot, Some(("loaded", reason.to_string())))
        }
    };
    let mut values = vec![Value::Text(slot.clone())];
    if let Some((done, reason)) = failure {
        stage.warn(format!("“{slot}” cannot be {done}: {reason}"));
        values.push(Value::Text(reason.into()));
    }
    // Sent as a graph would, so that a pause menu hears it. Only a storm of events is refused, and this is the tick's first.
    _ = machine.send(event, Recipient::Everyone, values);
}

/// Makes the saves that were asked for before a change of level was.
pub(crate) fn save_before_change(stage: &mut Stage, machine: &mut Machine) {
    if stage.play.change.is_some() {
        make_saves(stage, machine, false);
    }
}

pub(crate) fn save_the_rest(stage: &mut Stage, machine: &mut Machine) {
    make_saves(stage, machine, true);
}

fn make_saves(stage: &mut Stage, machine: &Machine, is_last: bool) {
    let (mut orders, mut made) = (std::mem::take(&mut stage.orders), None);
    for order in &mut orders {
        if let Order::Save { slot, follows_change } = order
            && (is_last || !*follows_change)
        {
            stage.settle();
            *order = Order::Write(
                slot.clone(),
                made.get_or_insert_with(|| Arc::new(Save::of(stage, machine))).clone(),
            );
        }
    }
    stage.orders = orders;
}

impl Stage {
    /// Tells the player and the log of something that went wrong with the storage.
    fn warn(&mut self, words: String) {
        self.show_message(words.as_str().into(), FAILURE_SECONDS, super::hud::Anchor::Top, 0);
        self.announce(Entity::NONE, CueKind::Notice(words.into()));
    }

    pub(crate) fn save_in(&mut self, slot: Text) -> Result<(), Refusal> {
        let slots = &self.play.shelf.slots;
        if slots.len() >= MAX_SLOTS && !slots.contains(&slot) {
            return Err(Refusal(format!("a game can have {MAX_SLOTS} slots; delete some")));
        }
        self.order(&slot, Order::Save { slot: slot.clone(), follows_change: self.play.change.is_some() })
    }

    /// Adds an order about a slot, in place of any that this tick has given for it.
    fn order(&mut self, slot: &Text, order: Order) -> Result<(), Refusal> {
        self.orders.retain(
            |it| !matches!(it, Order::Save { slot: other, .. } | Order::Delete(other) if other == slot),
        );
        if self.orders.len() >= MAX_ORDERS {
            return Err(Refusal(format!("graphs have saved or deleted {MAX_ORDERS} slots in one tick")));
        }
        self.orders.push(order);
        Ok(())
    }
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Saving", call;
        /// Saves the whole game in a slot, as it stands at the end of this tick: its level, variables and entities, and what its
        /// graphs are waiting for.
        #[also = "quicksave autosave save_game_to_slot store persist"]
        Step save_game(slot: Text = "save".into()) { call.host.save_in(plain_name(&slot, "slot")?)? }
        /// Replaces the game with the one in a slot, as the next tick begins. Graphs then hear `game_loaded`.
        #[also = "quickload continue load_game_from_slot restore"]
        #[example = "if has_save() {\n  load_game()\n}"]
        Step load_game(slot: Text = "save".into()) {
            let slot = plain_name(&slot, "slot")?;
            // An `on start` that loads, and that an update has added or changed, starts again in the game that it loads.
            if call.host.loaded.as_ref().is_none_or(|(just_loaded, _)| *just_loaded != slot) {
                call.host.play.shelf.wanted = Some(slot);
            }
        }
        /// Empties a slot, if it holds a game.
        #[also = "delete_game_in_slot erase clear_save"]
        Step delete_save(slot: Text = "save".into()) {
            let slot = plain_name(&slot, "slot")?;
            call.host.order(&slot, Order::Delete(slot.clone()))?;
            call.host.play.shelf.slots.remove(&slot);
        }
        /// Whether a slot holds a game. A new one counts from the tick after `save_game`.
        #[also = "does_save_game_exist save_exists can_continue"]
        #[reads = ""]
        Pure has_save(slot: Text = "save".into()) -> bool { call.host.play.shelf.slots.contains(&plain_name(&slot, "slot")?) }
        /// The name of each slot that holds a game, in lower case and in order.
        #[also = "list_saves"]
        #[reads = ""]
        Pure saved_slots() -> List<Text> {
            call.spend(call.host.play.shelf.slots.len())?;
            call.host.play.shelf.slots.iter().cloned().collect()
        }
    }
}
