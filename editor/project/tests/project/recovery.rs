//! Work that an editor left unsaved.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use wirework_project::{Project, Symbol};

use crate::folder::{ENGINE, Folder, PLAIN, WINDOWS, replace, template_files, texts, wait};

#[test]
fn unsaved_work_is_put_by_within_two_seconds_and_comes_back_as_a_step() {
    let folder = Folder::of("empty", PLAIN);
    let (before, mut project, now) = (folder.bytes(), folder.open(), Instant::now());
    project.tend(now);
    project.apply(project.rename(&Symbol::File("graphs/walker.wire".into()), "runner").unwrap());
    assert!(project.next_due().unwrap() <= now + Duration::from_secs(2));
    wait(&mut project);
    let work = texts(&project);
    drop(project);
    assert!(folder.bytes() == before);

    let mut project = folder.open();
    assert_eq!(texts(&project), work);
    assert!(project.has_unsaved_work() && project.take_notices()[0].contains("recovered"));
    project.undo();
    assert_eq!(texts(&project), template_files("empty"));
    wait(&mut project);
    assert!(folder.recovery_files().is_empty());
}

#[test]
fn discarded_work_does_not_come_back() {
    let folder = Folder::of("empty", PLAIN);
    let mut project = folder.open();
    replace(&mut project, "game.toml", "Empty", "Mine");
    wait(&mut project);
    project.discard_unsaved_work();
    drop(project);
    assert!(!folder.open().has_unsaved_work());
}

#[test]
fn work_on_a_file_that_has_changed_since_is_a_conflict() {
    let folder = Folder::of("empty", PLAIN);
    let mut project = folder.open();
    replace(&mut project, "game.toml", "Empty", "Mine");
    wait(&mut project);
    drop(project);
    folder.replace("game.toml", "Empty", "Theirs");
    assert!(folder.open().save().is_err());
    assert!(folder.read("game.toml").contains("Theirs"));
}

#[test]
fn a_recovery_file_that_cannot_be_used_is_set_aside_and_reported() {
    for (from, to, cause) in [
        ("}]}", "", "damaged"),
        ("\"format\":1", "\"format\":99", "format 99"),
        ("\"game.toml\"", "\"../game.toml\"", "not a text file of the game"),
    ] {
        let folder = Folder::of("empty", PLAIN);
        let mut project = folder.open();
        replace(&mut project, "game.toml", "Empty", "Mine");
        wait(&mut project);
        drop(project);
        let file = &folder.recovery_files()[0];
        let spoilt = fs::read_to_string(file).unwrap().replace(from, to);
        fs::write(file, &spoilt).unwrap();

        let mut project = folder.open();
        assert!(project.take_notices()[0].contains(cause) && !project.has_unsaved_work());
        wait(&mut project);
        assert_eq!(fs::read_to_string(&folder.recovery_files()[0]).unwrap(), spoilt);
        assert!(!file.exists());
    }
}

#[test]
fn two_editors_keep_their_own_unsaved_work() {
    let folder = Folder::of("empty", PLAIN);
    let mut first = folder.open();
    replace(&mut first, "game.toml", "Empty", "First");
    wait(&mut first);
    let mut second = folder.open();
    assert!(!second.has_unsaved_work());
    second.save().unwrap();
    replace(&mut second, "levels/main.toml", "Walk", "Second");
    wait(&mut second);
    drop((first, second));
    (0..2).for_each(|_| folder.open().save().unwrap());
    assert!(folder.read("game.toml").contains("First") && folder.read("levels/main.toml").contains("Second"));
}

#[test]
fn without_a_state_folder_the_game_opens_and_saves_and_says_so_once() {
    let folder = Folder::of("empty", PLAIN);
    fs::write(folder.state(), "not a folder").unwrap();
    let mut project = folder.open();
    replace(&mut project, "game.toml", "Empty", "Mine");
    wait(&mut project);
    project.save().unwrap();
    assert!(matches!(&project.take_notices()[..], [notice] if notice.starts_with("Autosave is not working")));
}

/// Set in the process that is to be killed, to the folder that holds its game and its state.
const VICTIM: &str = "WIREWORK_TEST_VICTIM";

/// Each round renames a graph and a variable, which between them touch many files, and gives its number.
fn round(project: &mut Project) -> u32 {
    let done = rounds_in(project);
    let renames = [
        (Symbol::File(format!("graphs/knock{done}.wire")), "knock"),
        (Symbol::GameVariable(format!("shots{done}")), "shots"),
    ];
    for (symbol, stem) in renames {
        project.apply(project.rename(&symbol, &format!("{stem}{}", done + 1)).unwrap());
    }
    done + 1
}

fn rounds_in(project: &Project) -> u32 {
    let number = |name: &str| name.strip_prefix("graphs/knock")?.strip_suffix(".wire")?.parse().ok();
    project.names().find_map(number).unwrap()
}

fn edit_until_killed(root: PathBuf) -> ! {
    let mut project = Project::open(ENGINE.clone(), &root.join("game"), &root.join("state")).unwrap();
    loop {
        let done = round(&mut project);
        if done.is_multiple_of(3) {
            project.autosave();
        } else {
            println!("\nsaving {done}");
            project.save().unwrap();
        }
        println!("\nsafe {done}");
    }
}

#[test]
fn an_editor_killed_at_any_moment_leaves_whole_files_and_its_work() {
    if let Some(root) = env::var_os(VICTIM) {
        edit_until_killed(root.into());
    }
    let (folder, mut random) = (Folder::of("crates", WINDOWS), fastrand::Rng::with_seed(7));
    let mut model = folder.open();
    model.apply(model.rename(&Symbol::File("graphs/knock.wire".into()), "knock0").unwrap());
    model.apply(model.rename(&Symbol::GameVariable("shots".into()), "shots0").unwrap());
    model.save().unwrap();
    let mut model = Project::in_memory(ENGINE.clone(), texts(&{ model }));
    let mut versions = vec![texts(&model)];

    let (mut kills, mut cut_short) = (0, 0);
    while kills < 30 || cut_short < 5 {
        kills += 1;
        assert!(kills < 500, "only {cut_short} kills came in the middle of a save");
        let mut victim = Command::new(env::current_exe().unwrap())
            .args(["--exact", thread::current().name().unwrap(), "--nocapture"])
            .env(VICTIM, folder.root.path())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(victim.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut said = |word: &str| lines.find_map(|line| line.strip_prefix(word)?.parse::<u32>().ok());
        // One save is timed, so that the next is cut short wherever this disk is, fast or slow.
        let (_, began, mut safe) = (said("saving "), Instant::now(), said("safe ").unwrap());
        let took = began.elapsed();
        said("saving ");
        thread::sleep(took.mul_f32(random.f32() * 1.3));
        victim.kill().unwrap();
        victim.wait().unwrap();
        safe = std::iter::from_fn(|| said("safe ")).last().unwrap_or(safe);

        while versions.len() < safe as usize + 4 {
            round(&mut model);
            versions.push(texts(&model));
        }
        for (name, bytes) in folder.bytes().iter().filter(|(name, _)| !name.contains(".wirework-writing")) {
            let mut texts = versions.iter().filter_map(|version| version.get(name));
            assert!(texts.any(|text| WINDOWS(text) == *bytes), "{name} is torn");
        }
        let mut project = folder.open();
        cut_short += project.take_notices().iter().filter(|notice| notice.contains("cut short")).count();
        let recovered = rounds_in(&project);
        assert!(recovered >= safe && project.conflicts().next().is_none());
        assert!(texts(&project) == versions[recovered as usize], "round {recovered} is not whole");
        assert!(folder.bytes().keys().all(|name| !name.contains(".wirework-writing")));
        assert!(folder.recovery_files().len() <= 1);
        let on_disk =
            Project::open(ENGINE.clone(), &folder.path(""), &folder.root.path().join("other")).unwrap();
        assert!(versions.contains(&texts(&on_disk)), "half of a rename is left on disk");
    }
}

#[test]
fn a_recovery_file_of_the_first_format_opens() {
    let folder = Folder::of("empty", PLAIN);
    let mut project = folder.open();
    replace(&mut project, "game.toml", "Empty", "Mine");
    wait(&mut project);
    drop(project);
    fs::write(&folder.recovery_files()[0], include_str!("../recovery-1.json")).unwrap();
    assert_eq!(texts(&folder.open())["graphs/new.wire"], "on start {\n  log(1)\n}\n");
}
