//! Making and changing sounds, and renaming them, sound files and fonts.

use wirework_ecs::Value;
use wirework_project::{Edit, Project, Refusal, Scene, Symbol};
use wirework_sim::{SoundKind, SoundSettings};

use crate::folder::{Folder, PLAIN};
use crate::yard::*;

/// A WAV file with two samples.
const WAV: &[u8] = b"RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\x04\0\0\0\0\x10\0\xf0";

fn set(project: &Project, file: &str, field: &str, value: Value) -> Result<Edit, Refusal> {
    let place = SoundSettings::info().fields.iter().position(|it| *it.name == *field).unwrap();
    project.set_sound_field(file, place, &value)
}

fn file(name: &str) -> Symbol {
    Symbol::File(name.to_owned())
}

#[test]
fn a_new_sound_is_varied_tweaked_and_set_in_one_step_each() {
    let (mut yard, hit) = (Yard::new(""), "sounds/hit_2.toml");
    yard.make(|project| project.new_sound(SoundKind::Hit));
    let first = "kind = \"hit\"\ntakes = 4\nvary_pitch = 0.06\n";
    assert_eq!(yard.text(hit), first);
    yard.make(|project| project.vary_sound(hit, 7));
    let varied = yard.0.sound(hit).unwrap();
    assert!(
        varied.variation != 0
            && SoundSettings { variation: 0, ..varied.clone() } == SoundSettings::built_in(SoundKind::Hit)
    );
    yard.make(|project| project.tweak_sound(hit, 7));
    let tweaked = yard.0.sound(hit).unwrap();
    assert!(
        tweaked != varied && tweaked.variation == varied.variation && (tweaked.pitch - 1.0).abs() <= 0.125
    );
    yard.make(|project| set(project, hit, "volume", Value::Float(99.0)));
    assert!(yard.text(hit).ends_with("volume = 4\n"));
    yard.0.go_to_step(1);
    assert_eq!((yard.text(hit), yard.0.history().steps().count()), (first, 4));
}

#[test]
fn changing_a_built_in_sound_gives_it_a_file_that_keeps_its_name() {
    let (mut yard, coin) = (Yard::with(&[("sounds/ping.toml", "")]), "sounds/coin.toml");
    yard.make(|project| set(project, coin, "pitch", Value::Float(1.0)));
    assert!(yard.0.is_built_in_sound(coin) && yard.0.sounds().len() == 1 + SoundKind::ALL.len());
    yard.make(|project| set(project, coin, "pitch", Value::Float(2.0)));
    assert_eq!(yard.text(coin), "kind = \"coin\"\npitch = 2\n");
    assert!(yard.0.stands_in_for_built_in(coin) && yard.0.sounds().len() == 1 + SoundKind::ALL.len());
    assert!(yard.0.rename(&file(coin), "gold").unwrap_err().0.contains("Duplicate it"));
    assert!(yard.0.rename(&file("sounds/ping.toml"), "Jump").unwrap_err().0.contains("built-in"));
    yard.make(|project| project.copy_sound(coin));
    assert_eq!(yard.text("sounds/coin_2.toml"), yard.text(coin));
}

#[test]
fn a_sound_that_cannot_be_parsed_is_left_as_it_is() {
    let yard = Yard::with(&[("sounds/ping.toml", "pitch = = 2")]);
    assert!(
        yard.0
            .vary_sound("sounds/ping.toml", 1)
            .unwrap_err()
            .0
            .starts_with("sounds/ping.toml cannot be read")
    );
}

#[test]
fn renaming_a_sound_follows_it_into_fields_parameters_variables_and_graphs() {
    let files = |sound: &str| {
        let level = format!(
            "[entities.ping]\nSpeaker = {{ sound = '{sound}' }}\nSoundscape = {{ music = '{sound}', ambience = '=if time > 1 then \"{sound}\" else \"wind\"' }}\n\
             graphs = [{{ use = 'graphs/spin.wire', noise = '{sound}' }}]\nLabel = {{ text = 'ping' }}\n"
        );
        let graph = format!(
            "param noise: sound = \"{sound}\"\nvar all: list<sound> = [\"{sound}\"]\non start {{\n  play_sound(\"{sound}\")\n  \
             play_sound(if time > 1 then noise else \"{sound}\")\n  play_music(all[0])\n  self.Speaker.sound = \"{sound}\"\n  log(\"ping\")\n}}\n"
        );
        [
            (
                "game.toml".to_owned(),
                format!("{SETTINGS}[variables]\ntune = {{ type = 'sound', value = '{sound}' }}\n"),
            ),
            (LEVEL.to_owned(), level),
            ("graphs/spin.wire".to_owned(), graph),
            (format!("sounds/{sound}.toml"), "kind = 'bell'\n".to_owned()),
        ]
    };
    let mut yard = Yard::with(&files("ping").each_ref().map(|(name, text)| (name.as_str(), text.as_str())));
    assert_eq!(yard.0.uses(&file("sounds/ping.toml")).len(), 10);
    yard.make(|project| project.rename(&file("sounds/ping.toml"), "ui/pong"));
    for (name, text) in files("ui/pong") {
        assert_eq!(yard.text(&name), text);
    }
}

#[test]
fn sound_files_and_fonts_are_renamed_and_removed_on_disk_with_their_uses() {
    let folder = Folder::of("empty", PLAIN);
    folder.write("assets/horn.wav", WAV);
    folder.write("assets/round.ttf", ttf_inter::REGULAR);
    folder.write("languages/fr.toml", "font = 'assets/round.ttf'\n");
    let mut project = folder.open();
    let make = |project: &mut Project, edit: &dyn Fn(&Project, Scene) -> Result<Edit, Refusal>| {
        project.apply(edit(project, Scene::new(project, LEVEL)).unwrap());
        assert_loads(project, "");
    };
    make(&mut project, &|project, _| project.copy_sound("assets/horn.wav"));
    make(&mut project, &|_, scene| scene.give_sound(&named(&scene, ["floor"]), "assets/horn.wav"));
    make(&mut project, &|_, scene| scene.set_font("assets/round.ttf"));
    make(&mut project, &|project, _| project.rename(&file("assets/horn.wav"), "toot"));
    make(&mut project, &|project, _| project.rename(&file("assets/round.ttf"), "soft"));
    assert_eq!(folder.read("sounds/horn.toml"), "file = \"assets/toot.wav\"\n");
    assert_eq!(folder.read("languages/fr.toml"), "font = 'assets/soft.ttf'\n");
    let level = folder.read(LEVEL);
    assert!(
        level.contains("Speaker = { sound = \"assets/toot.wav\" }")
            && level.contains("font = \"assets/soft.ttf\"")
    );
    project.apply(project.remove_models(&["assets/toot.wav".to_owned()]).unwrap());
    assert!(!folder.path("assets/toot.wav").exists() && project.loaded().game.is_none());
    project.undo();
    assert!(folder.path("assets/toot.wav").exists() && project.loaded().game.is_some());
}

#[test]
fn sounds_and_languages_are_watched_recovered_and_saved() {
    let (folder, bell) = (Folder::of("empty", PLAIN), "sounds/ding.toml");
    let mut project = folder.open();
    folder.write(bell, "kind = 'bell'\n");
    project.look_at_folder();
    project.apply(set(&project, bell, "pitch", Value::Float(2.0)).unwrap());
    project.apply(project.add_language("fr").unwrap());
    project.autosave();
    drop(project);
    let mut project = folder.open();
    assert_eq!((project.sound(bell).unwrap().pitch, project.languages().len()), (2.0, 2));
    project.save().unwrap();
    assert_eq!(
        [folder.read(bell), folder.read("languages/fr.toml")],
        ["kind = 'bell'\npitch = 2\n", "[texts]\n"]
    );
}
