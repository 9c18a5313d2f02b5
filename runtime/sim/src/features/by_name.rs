//! Reaching a game's variables and actions by name, for graphs that have to work in any game.

use wirework_ecs::{Text, Type, Value, Vec2};
use wirework_graph::{Call, Environment, Optional, Refusal, Shown, nodes};

use super::asset;
use super::players::meant;
use crate::engine::Engine;
use crate::input::is_down;
use crate::stage::Stage;

asset! {
    /// One of the game's variables that holds a number.
    VariableName = "variable"
}

const SCOPE: &str = "game.";
const BUTTON: &str = r#"key("E")"#;
const STICK: &str = r#"key_stick(up: "W", left: "A", down: "S", right: "D")"#;

/// Declares the names, once the environment has the game's variables.
pub(crate) fn declare(environment: &mut Environment) {
    let numbers =
        environment.globals().iter().filter(|it| it.writable && matches!(it.ty, Type::Int | Type::Float));
    let names = numbers.filter_map(|global| global.path.strip_prefix(SCOPE)).map(Text::from).collect();
    environment.set_assets(VariableName::KIND, Some(names));
}

fn change(call: &mut Call<'_, Stage>, name: &VariableName, to: impl Fn(f64) -> f64) -> Result<(), Refusal> {
    let environment = &call.host.game.names.environment;
    let found =
        environment.globals().iter().find(|it| it.writable && it.path.strip_prefix(SCOPE) == Some(&name.0));
    let Some((id, _)) = found.and_then(|global| environment.global(&global.path)) else { return Ok(()) };
    let value = match call.machine.global(id) {
        Value::Int(now) => Value::Int(to(now.into()).round() as i32),
        Value::Float(now) if (to(now.into()) as f32).is_finite() => Value::Float(to(now.into()) as f32),
        _ => return Err(Refusal("the result is not a finite number".to_owned())),
    };
    call.machine.set_global(id, value);
    Ok(())
}

impl Stage {
    /// An action's place among the game's. If there is none, `example` is what it could be.
    fn action(&self, name: &str, example: &str) -> Result<usize, Refusal> {
        self.game.actions().position(|action| *action == name).ok_or_else(|| {
            Refusal(format!(
                "there is no action `{name}`; add it to the controls graph, as in `action {name} = {example}`"
            ))
        })
    }
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Game", call;
        /// Sets one of the game's number variables that a parameter names. An int is rounded. With none chosen, it does
        /// nothing.
        #[also = "assign store"]
        Step set_variable(variable: VariableName, value: f32) { change(call, &variable, |_| value.into())? }
        /// Adds to one of the game's number variables that a parameter names. With none chosen, it does nothing.
        #[also = "increment increase add_score"]
        Step add_to_variable(variable: VariableName, amount: f32) { change(call, &variable, |now| now + f64::from(amount))? }
        /// Whether the action that a parameter names went down in this tick. Where the action is known, use `on pressed`.
        #[also = "is_action_just_pressed was_input_key_just_pressed"]
        #[reads = "Player Vehicle"]
        Pure was_pressed(name: Text; player: Optional<i32>) -> bool {
            call.host.play.seat(meant(call, player)?).pressed.contains(&call.host.action(&name, BUTTON)?)
        }
        /// Whether the action that a parameter names is down. Where the action is known, read it from `input`.
        #[also = "is_action_pressed is_input_key_down"]
        #[reads = "Player Vehicle"]
        Pure is_held(name: Text; player: Optional<i32>) -> bool {
            is_down(call.host.play.seat(meant(call, player)?).input.action(call.host.action(&name, BUTTON)?))
        }
        /// The value of the action that a parameter names, for this graph's player or another. That of a button or an axis is in `x`.
        #[also = "get_vector get_axis stick"]
        #[reads = "Player Vehicle"]
        Pure action_value(name: Text; player: Optional<i32>) -> Vec2 {
            call.host.play.seat(meant(call, player)?).input.action(call.host.action(&name, STICK)?)
        }
        /// Whether the controls graph has an action of that name.
        #[reads = ""]
        Pure has_action(name: Text) -> bool { call.host.game.actions().any(|action| *action == name) }
        /// Whether a text is empty, or a parameter such as a group, a prefab or a level has none chosen.
        #[also = "is_empty is_unset"]
        #[reads = ""]
        Pure is_blank(value: Shown) -> bool { value.0.is_empty() }
    }
}
