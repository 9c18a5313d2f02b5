//! `wirework debug`, held to the transcripts in `tests/transcripts`. In one, a line that starts with `> ` is a command,
//! and `! FILE: OLD => NEW` edits a file of the game; the rest is what is printed. `WIREWORK_BLESS=1` rewrites them.

use std::io::{BufRead, BufReader, Lines, PipeReader, Write};
use std::process::{Child, Stdio};

use crate::program::{PROGRAM, Scratch, files, repository};

/// No command prints it.
const MARK: &str = "987654321";

struct Terminal {
    program: Child,
    said: Lines<BufReader<PipeReader>>,
}

impl Terminal {
    fn start(scratch: &Scratch, arguments: &str) -> Terminal {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = scratch.command(PROGRAM, &format!("debug {arguments}"));
        let program =
            command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        Terminal { program, said: BufReader::new(reader).lines() }
    }

    fn ask(&mut self, command: &str) -> Vec<String> {
        self.program
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("{command}\nprint {MARK}\n").as_bytes())
            .unwrap();
        self.said.by_ref().map(Result::unwrap).take_while(|line| line != MARK).collect()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        drop(self.program.stdin.take());
        assert!(self.program.wait().unwrap().success() || std::thread::panicking());
    }
}

/// Hashes change with the engine, and times with the machine.
fn steady(command: &str, line: String) -> Option<String> {
    match line.split_once(" hash ") {
        Some((tick, hash)) if hash.len() == 16 => Some(format!("{tick} hash …")),
        _ => (!command.starts_with("profile") || !line.starts_with(' ')).then_some(line),
    }
}

#[test]
fn every_command_prints_what_its_transcript_has() {
    let (folder, mut all) = (repository("tests/transcripts"), String::new());
    for path in files(&folder).into_iter().filter(|path| path.extension().is_some_and(|it| it == "txt")) {
        let (scratch, wanted) = (Scratch::new(), std::fs::read_to_string(&path).unwrap());
        scratch.copy(&folder.join("game"), "game");
        let heading = wanted.lines().next().unwrap();
        let (mut terminal, mut lines) = (
            Terminal::start(&scratch, heading.strip_prefix("$ wirework debug ").unwrap()),
            vec![heading.to_owned()],
        );
        for line in wanted.lines() {
            if let Some(command) = line.strip_prefix("> ") {
                lines.push(line.to_owned());
                lines.extend(terminal.ask(command).into_iter().filter_map(|line| steady(command, line)));
            } else if let Some((file, (old, new))) = line
                .strip_prefix("! ")
                .and_then(|it| it.split_once(": "))
                .and_then(|(file, it)| Some((file, it.split_once(" => ")?)))
            {
                lines.push(line.to_owned());
                scratch.edit(&format!("game/{file}"), old, new);
            }
        }
        let found = lines.join("\n") + "\n";
        if std::env::var_os("WIREWORK_BLESS").is_some() {
            std::fs::write(&path, &found).unwrap();
        } else {
            assert!(found == wanted, "{} would now be:\n{found}", path.display());
        }
        all += &found;
    }
    let help = Terminal::start(&Scratch::with("empty"), "game").ask("help");
    let names: Vec<&str> =
        help.iter().filter_map(|line| line.split(' ').next()).filter(|it| !it.is_empty()).collect();
    assert!(names.len() > 20);
    names.iter().for_each(|name| {
        assert!(all.lines().any(|it| it.split(' ').take(2).eq([">", name])), "no transcript has `{name}`")
    });
}

#[test]
fn after_breakpoints_and_rewinds_it_ends_as_run_does_and_saves_what_run_and_test_take() {
    let scratch = Scratch::with("crates");
    let plain = scratch.run("run game --headless --scenario tests/win.toml").ok();
    let mut terminal = Terminal::start(&scratch, "game --scenario tests/win.toml");
    terminal.ask("\u{feff}BREAK Rules:16\r");
    assert_eq!(["continue", "continue"].map(|it| terminal.ask(it).remove(0)), ["breakpoint 1"; 2]);
    terminal.ask("back 500\nreverse-continue\ngoto 3\nstep 7\ndelete\ncontinue\ncontinue");
    assert_eq!(terminal.ask("hash"), [plain.lines().last().unwrap()]);
    terminal.ask("save a.replay\nsave game/tests/saved.toml");

    assert_eq!(scratch.run("run game --headless --replay a.replay").ok(), plain);
    assert!(scratch.run("test game").ok().contains("tests/saved.toml ... ok"));
    assert_eq!(
        Terminal::start(&scratch, "game --replay a.replay").ask("continue\nhash").last().unwrap(),
        plain.lines().last().unwrap()
    );
}

#[test]
fn the_profiler_names_a_planted_slow_node() {
    let scratch = Scratch::with("collector");
    scratch.edit(
        "game/graphs/hud.wire",
        "on tick {\n",
        "on tick {\n  let padding = join(repeated(\"x\", 60000), \",\")\n",
    );
    let said = Terminal::start(&scratch, "game").ask("profile 60");
    let slowest = |title: &str| said[said.iter().position(|line| line == title).unwrap() + 1].clone();
    assert!(
        slowest("systems").ends_with("  graphs") && slowest("graphs").ends_with("graphs/hud.wire"),
        "{said:#?}"
    );
    assert!(slowest("nodes").ends_with("graphs/hud.wire:6, node `on tick/padding`"), "{said:#?}");
}
