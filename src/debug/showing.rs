//! The commands that show things, and what is said at each stop.

use std::collections::BTreeMap;

use anstream::{eprintln, println};
use wirework_ecs::Entity;
use wirework_sim::debug::{Change, Group, Halt, Shared, Spot, Vantage, Writer};

use super::Terminal;
use super::commands::Done;

/// The most lines of a list that could be endless.
const MOST_LINES: usize = 40;

fn on(owner: Option<&String>) -> String {
    owner.map(|name| format!(", on `{name}`")).unwrap_or_default()
}

fn list(mut lines: impl Iterator<Item = String>, if_none: &str) -> Done {
    if lines.by_ref().take(MOST_LINES).inspect(|line| println!("{line}")).count() == 0 {
        println!("{if_none}");
    }
    Some(lines.count()).filter(|&more| more > 0).into_iter().for_each(|more| println!("and {more} more"));
    Ok(())
}

fn show_groups(groups: &[Group], if_none: &str) -> Done {
    groups.is_empty().then(|| println!("{if_none}"));
    for Group { title, readings, .. } in groups {
        println!("{title}");
        readings.iter().for_each(|it| println!("  {} = {}", it.name, it.value));
    }
    Ok(())
}

fn change(Change { expression, writer, before, after }: &Change) -> String {
    let [before, after] = [before, after].map(|it| it.as_deref().unwrap_or("nothing"));
    let by = match writer {
        Writer::Node(node, owner) => format!("{node}{}", on(owner.as_ref())),
        Writer::System(name) => format!("the {name}, after this step"),
        Writer::Hand => "`set`, here".to_owned(),
    };
    format!("`{expression}` was changed from {before} to {after} by {by}")
}

impl Terminal<'_> {
    pub(super) fn vantage(&self) -> Vantage {
        Vantage::of_call(self.call)
    }

    /// A node's line of text, unless the game that has it is not the one that was last read.
    fn line_of(&self, spot: &Spot) -> Option<String> {
        let built_in =
            || Some(self.engine.behaviours.iter().find(|it| *it.path == *spot.file)?.text.to_owned());
        let text = self.source.text(&spot.file).ok().or_else(built_in)?;
        let is_current = self.debugger.session().simulation().game().is_same_as(&self.game);
        Some(text.lines().nth((spot.line as usize).checked_sub(1)?).filter(|_| is_current)?.trim().to_owned())
    }

    pub(super) fn show_stop(&mut self) -> Done {
        self.call = 0;
        match self.debugger.halt() {
            Some(Halt::Beginning) => println!("this is the beginning"),
            Some(Halt::RunEnded) => println!("that run has ended"),
            Some(Halt::ScriptEnded) => println!("this is the end; `step`, `tick` and `goto` go on past it"),
            Some(Halt::Failed) => println!("an expectation has failed"),
            Some(Halt::Breakpoint(number)) => println!("breakpoint {number}"),
            Some(Halt::State(number, state, owner)) => {
                println!("breakpoint {number}: entered `{}`{}", state.key, on(owner.as_ref()))
            }
            Some(Halt::Fault(message)) => println!("fault: {message}"),
            Some(Halt::BadCondition(number, cause)) => {
                println!("the condition of breakpoint {number} has no value: {cause}")
            }
            Some(Halt::Change(found)) => println!("{}", change(found)),
            Some(Halt::Unchanged(expression)) => {
                println!("nothing has changed `{expression}` since the beginning")
            }
            Some(Halt::Paused | Halt::Arrived) | None => {}
        }
        match self.debugger.call_stack().next() {
            None => println!("{}", self.debugger.moment()),
            Some(call) => {
                println!("{}: {}{}", self.debugger.moment(), call.step, on(call.owner_name.as_ref()));
                self.line_of(&call.step).into_iter().for_each(|line| println!("  {line}"));
            }
        }
        for watch in self.watches.clone() {
            self.value(&watch).into_iter().for_each(|value| println!("{watch} = {value}"));
        }
        Ok(())
    }

    pub(super) fn show_stack(&mut self) -> Done {
        println!("{}", self.debugger.moment());
        let calls = self.debugger.call_stack().enumerate();
        list(
            calls.map(|(nth, it)| format!("#{nth} {}{}", it.step, on(it.owner_name.as_ref()))),
            "no graph is running",
        )?;
        for (pin, value) in self.debugger.inputs() {
            println!("  {pin}: {}", value.unwrap_or_else(|cause| format!("no value, as {cause}")));
        }
        Ok(())
    }

    pub(super) fn choose_call(&mut self, words: &str) -> Done {
        let found = words.parse().ok().and_then(|nth| Some((nth, self.debugger.call_stack().nth(nth)?)));
        let (nth, call) = found.ok_or_else(|| format!("there is no call #{words}; `where` lists them"))?;
        println!("#{nth} {}{}", call.step, on(call.owner_name.as_ref()));
        self.call = nth;
        Ok(())
    }

    pub(super) fn value(&mut self, expression: &str) -> Result<String, String> {
        self.debugger.evaluate(expression, self.vantage()).map_err(|error| error.to_string())
    }

    pub(super) fn print(&mut self, expression: &str) -> Done {
        self.value(expression).map(|value| println!("{value}"))
    }

    fn need_call(&self) -> Result<u32, String> {
        let call = self.debugger.call_stack().nth(self.call);
        call.map(|call| call.at)
            .ok_or_else(|| "no graph is running between ticks; `step` goes into one".to_owned())
    }

    pub(super) fn show_locals(&mut self) -> Done {
        self.need_call()?;
        show_groups(&self.debugger.locals(self.call), "there are no locals or variables here")
    }

    pub(super) fn inspect(&mut self, words: &str) -> Done {
        let entity = match words.trim_matches('"') {
            "" => Some(Entity::NONE),
            "self" => self.debugger.call_stack().nth(self.call).map(|call| call.owner),
            name => self.debugger.entity_named(name),
        };
        let entity = entity.ok_or_else(|| format!("there is no entity called `{words}` at this moment"))?;
        show_groups(&self.debugger.inspect(entity), "the game has no variables")
    }

    pub(super) fn show_waiting(&self) -> Done {
        let waits = self
            .debugger
            .waiting()
            .map(|it| format!("{}{}: {}", it.step, on(it.owner.as_ref()), it.awaited()));
        list(waits, "nothing waits")
    }

    pub(super) fn disassemble(&self) -> Done {
        let (at, mut last) = (self.need_call()?, None);
        for (step, listed) in self.debugger.listing(self.call) {
            if last.replace(listed.step) != Some(listed.step) {
                println!(
                    "{}:{}  {}",
                    step.file,
                    step.line,
                    self.line_of(&step).unwrap_or(step.key.to_string())
                );
            }
            println!("{} {:3}  {}", if listed.at == at { "=>" } else { "  " }, listed.offset, listed.text);
        }
        Ok(())
    }

    pub(super) fn show_registers(&self) -> Done {
        self.need_call()?;
        let registers = self.debugger.registers(self.call).into_iter();
        list(registers.map(|(name, contents)| format!("{name} = {contents}")), "it has no registers")
    }

    pub(super) fn show_trace(&self, words: &str) -> Done {
        let (now, words) = (self.debugger.moment(), words.to_lowercase());
        let lines = self.debugger.trace().rev().filter(|it| it.moment < now).map(|it| {
            let (kind, place) = (
                format!("{:?}", it.kind).to_lowercase(),
                it.node.as_ref().map(|it| format!("{}:{}", it.file, it.line)),
            );
            format!(
                "tick {} {kind}: {}{}  {}",
                it.moment.tick_under_way(),
                it.text,
                on(it.owner.as_ref()),
                place.unwrap_or_default()
            )
        });
        let found =
            lines.filter(|line| words.split_whitespace().all(|word| line.to_lowercase().contains(word)));
        list(found.take(MOST_LINES).collect::<Vec<_>>().into_iter().rev(), "nothing like that has happened")
    }

    pub(super) fn show_overview(&self) -> Done {
        let mut graphs = BTreeMap::<_, BTreeMap<_, Vec<String>>>::new();
        for dealing in self.game.overview() {
            let (Shared::Event(name) | Shared::Variable(name) | Shared::Field(name) | Shared::Function(name)) =
                dealing.shared;
            graphs
                .entry(dealing.nodes[0].file.clone())
                .or_default()
                .entry(dealing.verb)
                .or_default()
                .push(name);
        }
        graphs.is_empty().then(|| println!("the graphs share nothing"));
        for (file, verbs) in graphs {
            println!("{file}");
            verbs.iter().for_each(|(verb, names)| {
                println!("  {} {}", format!("{verb:?}").to_lowercase(), names.join(", "))
            });
        }
        Ok(())
    }

    pub(super) fn show_hash(&self) -> Done {
        let simulation = self.debugger.session().simulation();
        println!("tick {} hash {:016x}", simulation.ticks(), simulation.hash());
        if !self.debugger.moment().is_between_ticks() {
            eprintln!("note: this tick is not over, so `run` would print another hash; `tick` finishes it");
        }
        Ok(())
    }
}
