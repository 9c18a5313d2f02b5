//! Random sequences of edits, with saves and undoing among them.

use fastrand::Rng;
use wirework_ecs::{Entity, Transform, Type, Vec3};
use wirework_project::{Edit, FileKind, Holder, NewEntity, Project, Refusal, Scene, Table};

use crate::folder::{ENGINE, Folder, MIXED, PLAIN, UTF_16, WINDOWS, set_text, template_files, texts};
use crate::renames::candidates;

const NAMES: [&str; 8] = ["a", "B", "café", "two words", "it's \"so\"", "deep/down", "score", "speed"];

fn any_name(random: &mut Rng) -> &'static str {
    NAMES[random.usize(..NAMES.len())]
}

/// `None` if the edit was refused, or had nothing to work on.
fn any_edit(project: &Project, random: &mut Rng) -> Option<Edit> {
    match random.usize(..10) {
        0 | 1 => edit_of_a_file(project, random),
        2 => edit_of_the_game(project, random),
        3..=5 => any_rename(project, random),
        _ => edit_of_a_scene(project, random),
    }
}

fn any_rename(project: &Project, random: &mut Rng) -> Option<Edit> {
    project.rename(&random.choice(candidates(project))?, any_name(random)).ok()
}

fn edit_of_a_file(project: &Project, random: &mut Rng) -> Option<Edit> {
    let file = random.choice(project.names().collect::<Vec<_>>())?;
    match random.usize(..5) {
        0 => project.new_graph(any_name(random)).ok(),
        1 => project.duplicate_file(file).ok(),
        2 => project.delete_file(file).ok(),
        _ => {
            let mut lines: Vec<&str> = project.text(file)?.split_inclusive('\n').collect();
            let at = random.usize(..=lines.len());
            lines.splice(at..(at + random.usize(..3)).min(lines.len()), ["# né\n"].repeat(random.usize(..3)));
            Some(Edit { joins: random.bool(), ..set_text(file, lines.concat()) })
        }
    }
}

fn edit_of_the_game(project: &Project, random: &mut Rng) -> Option<Edit> {
    let (name, level) = (any_name(random), random.choice(project.levels())?);
    let made: Result<Edit, Refusal> = match random.usize(..8) {
        0 => project.add_level(name),
        1 => project.duplicate_level(level),
        2 => project.delete_level(level),
        3 => project.move_level(level, random.usize(..3)),
        4 => project.set_start_level(level),
        5 => project.set_game_name(name),
        6 => project.add_table(&Table::Component(name.to_owned())),
        _ => project.declare(&Table::Variables, name, &Type::Float),
    };
    made.ok()
}

fn edit_of_a_scene(project: &Project, random: &mut Rng) -> Option<Edit> {
    let names = |kind: FileKind| project.names_of(kind).collect::<Vec<_>>();
    let scene =
        Scene::new(project, random.choice([names(FileKind::Level), names(FileKind::Prefab)].concat())?);
    let all: Vec<Entity> = scene.entities().collect();
    let (one, other, name) = (*random.choice(&all)?, *random.choice(&all)?, any_name(random));
    let position = Vec3::new(random.f32(), 1.0, -random.f32());
    let made = match random.usize(..12) {
        0 => scene.add(&random.choice(NewEntity::shapes())?.1, position, random.bool().then_some(other)),
        1 => {
            scene.add(&NewEntity::Prefab(random.choice(names(FileKind::Prefab))?.to_owned()), position, None)
        }
        2 => scene.duplicate(&[one, other]),
        3 => scene.delete(&[one]),
        4 => scene.reparent(&[one], Some(other)),
        5 => scene.make_prefab(project, one, name),
        6 => scene.unlink(&[one]),
        7 => scene.apply(&scene.overrides_of_copy(one)),
        8 => scene.set_in_group(&[one, other], name, true),
        9 => Holder::Entities(&scene, &[one]).attach(random.choice(names(FileKind::Graph))?),
        _ => scene.set_transforms("Move", &[(one, Transform { position, ..scene.world_transform(one) })]),
    };
    made.ok()
}

#[test]
fn a_rename_never_breaks_a_game_that_was_sound() {
    let mut renames = 0;
    for (seed, template) in (0..4).zip(["empty", "crates"].into_iter().cycle()) {
        let mut project = Project::in_memory(ENGINE.clone(), template_files(template));
        let (mut random, is_sound) = (Rng::with_seed(seed), |project: &Project| {
            !project.loaded().problems.iter().any(|it| it.is_error())
        });
        for _ in 0..80 {
            any_edit(&project, &mut random).into_iter().for_each(|edit| project.apply(edit));
            if !is_sound(&project) {
                project.undo();
            }
            let Some(edit) = any_rename(&project, &mut random) else { continue };
            project.apply(edit.clone());
            assert!(is_sound(&project), "seed {seed}: {edit:#?} gives {:#?}", project.loaded().problems);
            renames += 1;
        }
    }
    assert!(renames > 40, "only {renames} renames were made");
}

#[test]
fn any_edits_fully_undone_give_the_same_bytes() {
    let games =
        ["empty", "crates"].map(|template| [PLAIN, WINDOWS, UTF_16, MIXED].map(|style| (template, style)));
    for (seed, (template, style)) in (0..).zip(games.concat()) {
        let (folder, mut random) = (Folder::of(template, style), Rng::with_seed(seed));
        let (before, mut project) = (folder.bytes(), folder.open());
        for _ in 0..50 {
            match random.usize(..12) {
                0 => _ = project.undo(),
                1 => _ = project.redo(),
                2 => project.save().unwrap(),
                _ => any_edit(&project, &mut random).into_iter().for_each(|edit| project.apply(edit)),
            }
        }
        project.save().unwrap();
        let (edited, done) = (folder.bytes(), project.history().done());
        assert!(done >= 8 && edited != before, "seed {seed} made only {done} steps");
        assert_eq!(texts(&folder.open()), texts(&project), "seed {seed}");

        project.go_to_step(0);
        project.save().unwrap();
        assert!(folder.bytes() == before, "seed {seed}");
        project.go_to_step(done);
        project.save().unwrap();
        assert!(folder.bytes() == edited, "seed {seed}");
    }
}
