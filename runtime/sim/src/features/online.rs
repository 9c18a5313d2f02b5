//! Asking to play with others. A tick reaches no network, and cannot tell which player is at this machine.

use wirework_ecs::Text;
use wirework_graph::{Call, Refusal, nodes};

use crate::cue::CueKind;
use crate::engine::Engine;
use crate::online::{Meeting, USUAL_PORT, Wish};
use crate::stage::Stage;

fn wish(call: &mut Call<'_, Stage>, wish: Wish) -> Result<(), Refusal> {
    call.host.cue(call.owner(), CueKind::Online(wish.into()))
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Players", call;
        /// Shows the screen on which the player hosts a game online, or joins one.
        #[also = "multiplayer online network matchmaking"]
        Step open_lobby() { wish(call, Wish::Lobby)? }
        /// Lets others join the game as it stands, which waits until so many `players` are there. With a `relay`, they do so by a room's code.
        #[also = "create_session listen server multiplayer online"]
        Step host_game(; players: i32 = 2, port: i32 = USUAL_PORT.into(), password: Text = Text::default(), relay: Text = Text::default()) {
            let port = u16::try_from(port).map_err(|_| Refusal("a port is from 0 to 65535".to_owned()))?;
            wish(call, Wish::Host(Meeting { address: port.to_string().into(), relay, password }, players.clamp(1, 255) as u8))?
        }
        /// Joins the game at an address and a port, or with a `relay`, in the room of a code. That takes the place of this one until it ends.
        #[also = "join_session connect client multiplayer online"]
        #[example = "join_game(\"192.168.1.20:28411\")"]
        Step join_game(address: Text; password: Text = Text::default(), relay: Text = Text::default()) {
            wish(call, Wish::Join(Meeting { address, relay, password }))?
        }
        /// Takes this graph's player, or else everyone, out of a game that is online.
        #[also = "destroy_session disconnect"]
        Step leave_game() { wish(call, Wish::Leave)? }
    }
}
