//! Pictures in a shipped game, `bench`, and a device that is lost.

use image::{Rgb, RgbImage};

use crate::desktop::Desktop;
use crate::pictures::share;
use crate::program::{PROGRAM, Scratch, repository};

#[test]
fn a_shipped_game_has_its_textures_and_its_sky_and_draws_on_after_its_device_is_lost() {
    let scratch = Scratch::with("empty");
    scratch.write("game/materials/red.toml", "color_map = 'assets/Red.png'\n");
    scratch.write("game/assets/.keep", "");
    for (name, color) in [("red", [220, 20, 20]), ("green", [20, 220, 20])] {
        RgbImage::from_pixel(16, 8, Rgb(color))
            .save(scratch.path(&format!("game/assets/{name}.png")))
            .unwrap();
    }
    scratch.edit(
        "game/levels/main.toml",
        "Body = { motion = \"static\" }",
        "Body = { motion = \"static\" }\nMaterial.file = 'materials/red.toml'",
    );
    scratch.edit(
        "game/levels/main.toml",
        "Sky = {}",
        "Sky = { kind = 'picture', picture = 'assets/green.png' }",
    );
    scratch.ship("out").ok();
    std::fs::remove_dir_all(scratch.path("game")).unwrap();

    let mut command = scratch.command(scratch.path("out/game"), "--title off");
    command.env("WIREWORK_LOSE_DEVICE", "2");
    let mut desktop = Desktop::start_command(&scratch, command, [1280, 720], "^game$");
    desktop.wait_to_see("a red floor under a green sky", |picture| {
        share(picture, [0.0, 0.0, 1.0, 0.15], |[r, g, _]| g > r + 80) > 0.9
            && share(picture, [0.0, 0.6, 0.3, 0.8], |[r, g, _]| r > g + 80) > 0.9
    });
    let ran = desktop.quit();
    assert!(ran.err.contains("drawing starts again"), "{}", ran.err);
    ran.ok();
}

#[test]
fn the_editor_keeps_unsaved_work_when_its_device_is_lost() {
    let scratch = Scratch::with("empty");
    let mut command = scratch.command(PROGRAM, "edit game");
    command.env("WIREWORK_LOSE_DEVICE", "45");
    let mut desktop = Desktop::start_command(&scratch, command, [1280, 720], "Wirework$");
    desktop.click("inspector/sky/sunset");
    desktop.find("status/unsaved");
    desktop.wait("the loss to be reported", |desktop| {
        desktop.catch_up();
        desktop
            .names()
            .iter()
            .any(|it| it.starts_with("toast/") && it.contains("no work is lost"))
            .then_some(())
    });
    desktop.wait_to_see("the level again", |picture| {
        share(picture, [0.3, 0.3, 0.7, 0.6], |[r, ..]| r > 60) > 0.5
    });
    desktop.xdotool("key --delay 0 ctrl+q Return");
    desktop.ended().ok();
    assert!(scratch.read("game/levels/main.toml").contains("hour = 17."));
}

#[test]
fn bench_times_each_pass_and_ten_thousand_crates_take_under_thirty_draws() {
    let scratch = Scratch::new();
    scratch.copy(&repository("benches/games/scale"), "game");
    let out = scratch.run("bench game --size 160x90 --frames 1 --json").ok();
    let found: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert!(found["instances"] == 10_001 && found["draws"].as_u64().unwrap() < 30, "{out}");
    for pass in ["sun shadows", "scene", "bloom"] {
        assert!(
            found["passes"]
                .as_array()
                .unwrap()
                .iter()
                .any(|it| it["name"] == pass && it["ms"].as_f64().unwrap() > 0.0),
            "{out}"
        );
    }
    scratch.copy(&repository("benches/games/showroom"), "showroom");
    assert_eq!(scratch.run("check showroom").ok(), "0 errors, 0 warnings\n");
    let out = scratch.run("bench showroom --level torches --quality low --size 160x90 --frames 1").ok();
    assert!(out.contains("low quality") && out.contains("lamp shadows"), "{out}");
}

#[test]
fn a_shipped_game_s_terrain_has_the_heights_of_its_picture() {
    let scratch = Scratch::with("empty");
    scratch.write("game/assets/.keep", "");
    RgbImage::from_fn(32, 32, |x, _| Rgb([4 * x as u8; 3]))
        .save(scratch.path("game/assets/slope.png"))
        .unwrap();
    let land = "[entities.land]\nTransform.position = [0, 1, 0]\nTerrain = { kind = 'picture', picture = 'assets/slope.png', size = 40, height = 10, cells = 32 }\n";
    scratch.write(
        "game/levels/main.toml",
        scratch.read("game/levels/main.toml").replace("[0, 0.9, 0]", "[0, 5, 0]") + land,
    );
    scratch.write(
        "stand.toml",
        "steps = [{ at = 2, expect = 'abs(position_of(find_player()).y - 4.33) < 0.05' }]",
    );
    let played = scratch.run("run game --headless --scenario stand.toml").ok();
    scratch.ship("out").ok();
    std::fs::remove_dir_all(scratch.path("game")).unwrap();
    assert_eq!(scratch.run_shipped("out/game", "--headless --scenario stand.toml").ok(), played);
}
