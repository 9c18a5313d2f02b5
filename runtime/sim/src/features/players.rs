//! Who is playing, and whose input an entity's graphs get.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, List, Type, Value, World, component};
use wirework_graph::{Call, Environment, EventId, Machine, Optional, Recipient, Refusal, nodes};

use super::camera::Camera;
use super::hierarchy::upwards;
use super::hud::Label;
use super::screens::Screen;
use super::vehicles::Vehicle;
use crate::cue::CueKind;
use crate::engine::{Engine, add_event};
use crate::input::PlayerInput;
use crate::stage::{Play, Stage};

/// How many players a game can have.
pub const MAX_PLAYERS: u8 = 4;

component! {
    /// Makes an entity and all below it one player's. Its graphs get that player's input alone, its camera is that player's, and its
    /// labels and screens are in that player's part of the window.
    pub struct Player {
        /// Which, from 1.
        number: i32 = 1 => range(1.0, 4.0),
    }
}

component! {
    /// Whom an entity that is nobody's deals with for now. The messages and dialogue of its graphs, and the screens that they open,
    /// are for that player alone. An `interactable` sets it to whoever uses it.
    pub struct Audience {
        /// Which player, from 1.
        player: i32 = 1 => range(1.0, 4.0),
    }
}

impl Audience {
    /// The player whose an entity is, or else whom it deals with; or 0 for everyone.
    pub(crate) fn of(world: &World, entity: Entity) -> u8 {
        let told = || upwards(world, entity).find_map(|above| world.get::<Audience>(above));
        match Player::of(world, entity) {
            0 => told().map_or(0, |it| it.player.clamp(1, MAX_PLAYERS.into()) as u8),
            own => own,
        }
    }

    pub(super) fn set(world: &mut World, entity: Entity, player: u8) {
        match player {
            0 => _ = world.remove::<Audience>(entity),
            _ => _ = world.insert(entity, Audience { player: player.into() }),
        }
    }
}

impl Player {
    /// Of the entities that have one and are neither a camera nor part of a screen, the nearest to another.
    pub(super) fn nearest(world: &World, to: Entity, number: Option<i32>) -> Option<Entity> {
        let place = |entity| world.world_transform(entity).unwrap_or_default().position;
        let is_figure = |entity| {
            world.get::<Camera>(entity).is_none()
                && world.get::<Screen>(entity).is_none()
                && world.get::<Label>(entity).is_none_or(|it| it.in_world)
        };
        let all = world
            .query::<(Entity, &Player)>()
            .filter(|(entity, it)| number.is_none_or(|number| number == it.number) && is_figure(*entity));
        // The bits of distances are in their order.
        all.map(|it| it.0).min_by_key(|&entity| (place(entity).distance_squared(place(to)).to_bits(), entity))
    }

    /// The player whose an entity is, or that of its driver; or 0 if it is nobody's.
    pub fn of(world: &World, entity: Entity) -> u8 {
        let own = |entity| world.get::<Player>(entity).map(|it| it.number.clamp(1, MAX_PLAYERS.into()) as u8);
        upwards(world, entity)
            .find_map(|above| own(world.get::<Vehicle>(above).map_or(above, |it| it.driver)).or(own(above)))
            .unwrap_or(0)
    }
}

/// What a tick knows of one player.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Seat {
    /// The first player's always is.
    pub is_taken: bool,
    /// That of the last tick, with a value for each action.
    pub input: PlayerInput,
    /// The actions that went down in it.
    pub pressed: Vec<usize>,
    /// What the pointer was over, if any graph cares.
    pub pointed: Entity,
}

impl Play {
    pub(crate) fn seat(&self, player: u8) -> &Seat {
        &self.seats[usize::from(player.clamp(1, MAX_PLAYERS)) - 1]
    }

    /// The number of each who is playing.
    pub(crate) fn players(&self) -> impl Iterator<Item = u8> + Clone + use<> {
        let taken = self.seats.each_ref().map(|seat| seat.is_taken);
        (1..=MAX_PLAYERS).filter(move |&player| player == 1 || taken[usize::from(player) - 1])
    }
}

#[derive(Clone)]
pub(crate) struct PlayerEvents {
    joined: EventId,
    left: EventId,
}

impl PlayerEvents {
    pub(crate) fn declare(environment: &mut Environment) -> PlayerEvents {
        let outputs = [("player", Type::Int)];
        let joined = "A player has joined. It is also sent for each who is there as a level starts, so it is the place to spawn a character.";
        PlayerEvents {
            joined: add_event(environment, "player_joined", joined, &outputs),
            left: add_event(environment, "player_left", "A player has left the game.", &outputs),
        }
    }

    /// It is sent as a graph would, so that it is heard in a pause.
    pub(crate) fn tell(&self, player: u8, has_joined: bool, machine: &mut Machine) {
        _ = machine.send(
            if has_joined { self.joined } else { self.left },
            Recipient::Everyone,
            vec![Value::Int(player.into())],
        );
    }
}

pub(crate) fn join_or_leave(player: u8, joins: bool, stage: &mut Stage, machine: &mut Machine) {
    if (2..=stage.game.about.seats).contains(&player)
        && let Some(seat) = stage.play.seats.get_mut(usize::from(player) - 1)
        && std::mem::replace(&mut seat.is_taken, joins) != joins
    {
        stage.game.wires.players.tell(player, joins, machine);
    }
}

/// The player that a node was given, or else that of its graph's entity. 0 is nobody in particular.
pub(super) fn meant(call: &Call<'_, Stage>, given: Optional<i32>) -> Result<u8, Refusal> {
    match given.0.map(u8::try_from) {
        None => Ok(Audience::of(&call.host.world, call.owner())),
        Some(Ok(player @ 0..=MAX_PLAYERS)) => Ok(player),
        Some(_) => Err(Refusal(format!("players are numbered from 1 to {MAX_PLAYERS}"))),
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Player>();
    engine.register::<Audience>();
    let library = &mut engine.nodes;
    nodes! { library, "Players", call;
        /// Makes an entity and all below it one player's, by giving it a `Player`.
        #[also = "possess assign_player controller owner"]
        #[example = "set_player(self, 1)"]
        Step set_player(entity: Entity, player: i32) {
            call.host.check_alive(entity)?;
            match meant(call, Optional(Some(player)))? {
                0 => _ = call.host.world.remove::<Player>(entity),
                number => _ = call.host.world.insert(entity, Player { number: number.into() }),
            }
        }
        /// Has an entity's messages, dialogue and screens be for one player, or with 0 for everyone.
        #[also = "instigator listener user"]
        #[example = "set_audience(self, 1)"]
        Step set_audience(entity: Entity, player: i32) {
            call.host.check_alive(entity)?;
            let player = meant(call, Optional(Some(player)))?;
            Audience::set(&mut call.host.world, entity, player)
        }
        /// The number of the player whose an entity is, or 0.
        #[also = "get_controller player_index owner"]
        #[reads = "Player Vehicle"]
        Pure player_of(entity: Entity) -> i32 { Player::of(&call.host.world, entity).into() }
        /// The number of each who is playing.
        #[also = "player_count get_num_players joined"]
        #[reads = ""]
        Pure players() -> List<i32> { call.host.play.players().map(i32::from).collect() }
        /// Shakes a player's gamepad, less and less over some seconds: that of this graph's player, or else everyone's. Of several
        /// at once, the strongest is felt.
        #[also = "vibrate haptics force_feedback start_joy_vibration"]
        Step rumble(strength: f32 = 0.6; seconds: f32 = 0.25, player: Optional<i32>) {
            let player = meant(call, player)?;
            call.host.cue(call.owner(), CueKind::Rumble { player, strength, seconds })?
        }
    }
}
