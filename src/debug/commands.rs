//! Every command: its names, its help, and what does it.

use anstream::println;
use wirework_graph::nearest;
use wirework_sim::debug::Motion;

use super::Terminal;

pub(super) enum Outcome {
    Done,
    Quit,
}

/// The error is for the user.
pub(super) type Done = Result<(), String>;

struct Command {
    /// Its name, and then what it takes.
    usage: &'static str,
    short: &'static str,
    help: &'static str,
    run: fn(&mut Terminal<'_>, &str) -> Done,
}

impl Command {
    fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }
}

const fn command(
    usage: &'static str,
    short: &'static str,
    help: &'static str,
    run: fn(&mut Terminal<'_>, &str) -> Done,
) -> Command {
    Command { usage, short, help, run }
}

const QUIT: &str = "quit";
/// What other debuggers call some of the commands.
const HABITS: [(&str, &str); 5] =
    [("bt", "where"), ("backtrace", "where"), ("run", "continue"), ("r", "continue"), ("exit", QUIT)];
const COMMANDS: &[Command] = &[
    command(
        "break GRAPH:LINE [on ENTITY] [hit N] [if EXPR]",
        "b",
        "Stop before a node, or in a state. `break faults` stops before any fault",
        |it, words| it.add_breakpoint(words),
    ),
    command("breakpoints", "", "List them", |it, _| it.list_breakpoints()),
    command("delete [N]", "d", "Delete a breakpoint, or all of them and the watches", |it, words| {
        it.delete(words)
    }),
    command("continue", "c", "Run to a breakpoint, or to the end of the scenario or replay", |it, _| {
        it.run(Motion::Continue, 1)
    }),
    command("step [N]", "s", "Run one node of any graph. The end of a tick is a step too", |it, words| {
        it.run(Motion::Into, count(words)?)
    }),
    command("next [N]", "n", "Run to the next node of this run, over calls and waits", |it, words| {
        it.run(Motion::Over, count(words)?)
    }),
    command("finish", "f", "Run until this function returns, or this handler ends", |it, _| {
        it.run(Motion::Out, 1)
    }),
    command("stepi [N]", "si", "Run one instruction", |it, words| it.run(Motion::Instruction, count(words)?)),
    command("tick [N]", "t", "Run to the end of the tick", |it, words| {
        it.run(Motion::Ticks(count(words)?), 1)
    }),
    command("back [N]", "", "Go back one step", |it, words| it.back(count(words)?)),
    command("reverse-continue", "rc", "Go back to a breakpoint, or to the beginning", |it, _| it.reverse()),
    command("goto TICK", "g", "Go to the end of a tick, before or after this one", |it, words| {
        it.goto(words)
    }),
    command(
        "last-write EXPR",
        "lw",
        "Go back to whatever last changed a variable or a field",
        |it, words| it.last_write(words),
    ),
    command("where", "w", "Show the moment, the call stack, and the next node's inputs", |it, _| {
        it.show_stack()
    }),
    command("frame N", "", "Choose the call of that stack whose names are used", |it, words| {
        it.choose_call(words)
    }),
    command("print EXPR", "p", "Show the value of an expression", |it, words| it.print(words)),
    command("watch EXPR", "", "Show it at every stop", |it, words| it.add_watch(words)),
    command("unwatch EXPR", "", "Stop showing it", |it, words| it.remove_watch(words)),
    command("set NAME = EXPR", "", "Change a variable or a field", |it, words| it.set(words)),
    command("locals", "l", "Show the call's locals, and its graph's variables", |it, _| it.show_locals()),
    command(
        "inspect [ENTITY]",
        "i",
        "Show an entity's variables and fields, or the game's variables",
        |it, words| it.inspect(words),
    ),
    command("waiting", "", "List the runs that wait, and what for", |it, _| it.show_waiting()),
    command("disassemble", "", "Show the call's bytecode beside its nodes", |it, _| it.disassemble()),
    command("registers", "", "Show its registers", |it, _| it.show_registers()),
    command(
        "trace [WORDS]",
        "",
        "List the last things that happened, or those with these words",
        |it, words| it.show_trace(words),
    ),
    command("overview", "", "List what each graph sends, receives, reads, writes and calls", |it, _| {
        it.show_overview()
    }),
    command(
        "profile [N]",
        "",
        "Run 300 ticks, or N, and list the slowest systems, graphs and nodes",
        |it, words| it.profile(words),
    ),
    command(
        "save FILE",
        "",
        "Save the play so far as a replay, or if FILE ends in .toml as a scenario",
        |it, words| it.save(words),
    ),
    command("hash", "", "Print the tick and the state's hash, as `run` does", |it, _| it.show_hash()),
    command("help", "h", "Show this", |_, _| help()),
    command(QUIT, "q", "End", |_, _| Ok(())),
];

/// A count from 1, which is 1 if it is left out.
pub(super) fn count(words: &str) -> Result<u64, String> {
    let count = if words.is_empty() { Some(1) } else { words.parse().ok().filter(|&count| count > 0) };
    count.ok_or_else(|| format!("`{words}` is not a count; write a whole number from 1"))
}

fn help() -> Done {
    const WIDTH: usize = 22;
    for Command { usage, short, help, .. } in COMMANDS {
        let names = if short.is_empty() { (*usage).to_owned() } else { format!("{usage} ({short})") };
        if names.len() > WIDTH {
            println!("{names}\n{:WIDTH$} {help}", "")
        } else {
            println!("{names:WIDTH$} {help}")
        }
    }
    Ok(())
}

impl Terminal<'_> {
    pub(super) fn obey(&mut self, line: &str) -> Result<Outcome, String> {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            return Ok(Outcome::Done);
        }
        let (name, words) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (name, words) = (name.to_lowercase(), words.trim());
        let Some(command) = COMMANDS.iter().find(|it| it.name() == name || it.short == name) else {
            let habit = HABITS.into_iter().find(|(typed, _)| *typed == name).map(|(_, meant)| meant);
            return Err(match habit.or(nearest(&name, COMMANDS.iter().map(Command::name))) {
                Some(meant) => format!("there is no command `{name}`; did you mean `{meant}`?"),
                None => format!("there is no command `{name}`; `help` lists them"),
            });
        };
        let takes = command.usage[command.name().len()..].trim_start();
        let lacks_sign = takes.contains('=') && !words.contains('=');
        if lacks_sign || takes.is_empty() != words.is_empty() && !takes.starts_with('[') {
            return Err(format!("write `{}`", command.usage));
        }
        (command.run)(self, words)?;
        Ok(if command.usage == QUIT { Outcome::Quit } else { Outcome::Done })
    }
}
