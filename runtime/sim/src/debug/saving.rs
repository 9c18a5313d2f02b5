//! A play as a replay, or as the text of a scenario.

use std::collections::BTreeSet;

use toml_writer::{ToTomlKey, ToTomlValue};
use wirework_ecs::{Entity, Type, Value, Vec2};
use wirework_graph::debug::Shared;
use wirework_graph::model::Literal;
use wirework_graph::{TICKS_PER_SECOND, show};

use super::{Debugger, Moment};
use crate::input::{Action, is_down};
use crate::{Choice, PlayerInput, Replay};

/// An expression for a value. A number is rounded as it is shown, and an entity is found by its name.
pub(super) fn source_of(value: &Value, ty: &Type, name_of: &dyn Fn(Entity) -> String) -> String {
    let (shown, quoted) = (show(value, ty, name_of), |text: String| Literal::Text(text).to_string());
    let listed = |items: Vec<String>| items.join(", ");
    match (value, ty) {
        (Value::Text(_) | Value::Enum(_) | Value::Color(_), _) => quoted(shown),
        (Value::Vec2(_) | Value::Vec3(_), _) => format!("{ty}{shown}"),
        (Value::Rotation(_), _) => {
            let angles = ["pitch", "yaw", "roll"].into_iter().zip(shown.trim_matches(['(', ')']).split(", "));
            format!("rotation({})", listed(angles.map(|(name, angle)| format!("{name}: {angle}")).collect()))
        }
        (Value::Entity(entity), _) if *entity != Entity::NONE => format!("find({})", quoted(shown)),
        (Value::List(items), Type::List(item)) => {
            format!("[{}]", listed(items.iter().map(|it| source_of(it, item, name_of)).collect()))
        }
        (Value::Map(entries), Type::Map(types)) => {
            let entry = |[key, item]: &[Value; 2]| {
                format!("{}: {}", source_of(key, &types[0], name_of), source_of(item, &types[1], name_of))
            };
            format!("[{}]", listed(entries.as_chunks().0.iter().map(entry).collect()))
        }
        (Value::Record(values), Type::Record(record)) => {
            let fields = record.fields.iter().zip(values.iter());
            format!(
                "{}({})",
                record.name,
                listed(
                    fields
                        .map(|((name, ty), it)| format!("{name}: {}", source_of(it, ty, name_of)))
                        .collect()
                )
            )
        }
        _ => shown,
    }
}

fn seconds(tick: u64) -> String {
    show(&Value::Float(tick as f32 / TICKS_PER_SECOND as f32), &Type::Float, &|_| String::new())
}

fn numbers(numbers: &[f32]) -> String {
    format!("[{}]", numbers.iter().map(f32::to_string).collect::<Vec<_>>().join(", "))
}

impl Debugger {
    /// Does something at the end of the tick under way, and comes back.
    fn at_end_of_tick<T>(&mut self, look: impl FnOnce(&mut Debugger) -> T) -> T {
        self.pause();
        let present = self.at;
        self.seek(Moment::after(present.tick_under_way()));
        let seen = look(self);
        self.seek(present);
        seen
    }

    /// The play up to the end of the present tick. It has the inputs, and none of the [edits](Debugger::is_edited).
    pub fn replay(&mut self) -> Replay {
        self.at_end_of_tick(|debugger| {
            let mut replay = debugger.history.inputs.clone();
            replay.truncate(debugger.at.tick);
            replay.hash = Some(debugger.session.simulation.hash());
            replay
        })
    }

    /// The same as the text of a scenario, which expects the outcome and the game's variables to end as they have.
    pub fn scenario(&mut self) -> String {
        self.at_end_of_tick(|debugger| {
            let (level, seed) = debugger.history.inputs.beginning();
            let mut text = format!("level = {}\nseed = {seed}\nsteps = [\n", level.as_str().to_toml_value());
            text.extend(debugger.input_steps());
            text += &format!("  {{ at = {}, expect = [\n", seconds(debugger.at.tick));
            text.extend(debugger.expectations().map(|it| format!("    {},\n", it.to_toml_value())));
            text + "  ] },\n]\n"
        })
    }

    /// A line for each tick whose input differs from the one before, in what any graph reads.
    fn input_steps(&self) -> Vec<String> {
        let game = self.session.simulation.game();
        let dealings =
            (0..game.linked.programs().len() as u32).flat_map(|it| game.linked.dealings(it).into_keys());
        let read: BTreeSet<Shared> = dealings.map(|(shared, _)| shared).collect();
        let reads = |scope: &str| {
            read.iter().any(|it| matches!(it, Shared::Variable(name) if name.starts_with(scope)))
        };
        let (reads_view, reads_aim) = (reads("view."), reads("aim."));

        let mut before = None::<PlayerInput>;
        let step = |tick: u64| {
            let input = self.history.inputs.input(tick + 1, game)?;
            let now = input.players.first()?;
            let was = before.replace(now.clone());
            let actions = game.wires.input.actions.iter().zip(&now.actions).enumerate();
            let changed = actions
                .filter(|&(nth, (_, value))| was.as_ref().is_none_or(|was| was.actions[nth] != *value));
            let action = |(_, (action, value)): (usize, (&Action, &Vec2))| {
                let value = match action.ty {
                    Type::Bool => is_down(*value).to_string(),
                    Type::Float => value.x.to_string(),
                    _ => numbers(&value.to_array()),
                };
                format!("{} = {value}", action.name.as_str().to_toml_key())
            };
            let actions = changed.map(action).collect::<Vec<_>>().join(", ");
            let mut parts =
                Vec::from_iter((!actions.is_empty()).then(|| format!("actions = {{ {actions} }}")));
            if reads_view && was.as_ref().is_none_or(|was| was.view != now.view) {
                parts.push(format!(
                    "view = {}",
                    numbers(&now.view.map(|it| f32::from(it) / PlayerInput::PER_DEGREE))
                ));
            }
            let aim = |it: &PlayerInput| [it.aim_from, it.aim_direction];
            let clicks = input.choices().any(|it| *it.1 == Choice::Click);
            if clicks || reads_aim && was.as_ref().map(aim) != Some(aim(now)) {
                parts.push(format!("aim = [{}]", aim(now).map(|it| numbers(&it.to_array())).join(", ")));
            }
            let choice = |(player, choice): (u8, &Choice)| {
                let whose = if player == 1 { String::new() } else { format!("player = {player}, ") };
                format!("{whose}choices = {}", choice.to_string().to_toml_value())
            };
            let steps =
                (!parts.is_empty()).then(|| parts.join(", ")).into_iter().chain(input.choices().map(choice));
            Some(steps.map(|step| format!("  {{ at = {}, {step} }},\n", seconds(tick))).collect())
        };
        (0..self.at.tick).filter_map(step).collect()
    }

    fn expectations(&self) -> impl Iterator<Item = String> {
        let simulation = &self.session.simulation;
        let environment = &simulation.game().names.environment;
        let globals = environment.globals().iter().filter(|it| it.writable || it.path == "outcome");
        globals.filter_map(move |global| {
            let (path, value) =
                (&global.path, simulation.machine.global(environment.global(&global.path)?.0));
            let source = source_of(&value, &global.ty, &|_| String::new());
            match global.ty {
                Type::Bool | Type::Int | Type::Text | Type::Enum(_) => Some(format!("{path} == {source}")),
                Type::Float => Some(format!("abs({path} - {source}) < 0.01")),
                _ => None,
            }
        })
    }
}
