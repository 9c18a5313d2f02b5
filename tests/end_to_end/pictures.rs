//! `screenshot`, under Vulkan's validation, which fails the command if it says anything.

use image::RgbImage;

use crate::program::{PROGRAM, Ran, Scratch};

/// The share of a part of the picture, given as fractions, whose colour `is` something.
pub(crate) fn share(
    picture: &RgbImage,
    [left, top, right, bottom]: [f32; 4],
    is: impl Fn([i32; 3]) -> bool,
) -> f32 {
    let (width, height) = (picture.width() as f32, picture.height() as f32);
    let inside = |x: u32, y: u32| {
        (left..right).contains(&(x as f32 / width)) && (top..bottom).contains(&(y as f32 / height))
    };
    let pixels: Vec<_> = picture
        .enumerate_pixels()
        .filter(|&(x, y, _)| inside(x, y))
        .map(|(_, _, pixel)| pixel.0.map(i32::from))
        .collect();
    pixels.iter().filter(|&&pixel| is(pixel)).count() as f32 / pixels.len() as f32
}

pub(crate) fn is_wood([r, g, b]: [i32; 3]) -> bool {
    r > g + 12 && g > b + 12
}

/// The colour of the title that says that the game is won.
pub(crate) fn is_gold(pixel: [i32; 3]) -> bool {
    pixel == [0xff, 0xd4, 0x5e]
}

/// The upper half of the pyramid in `crates`.
pub(crate) const PYRAMID: [f32; 4] = [0.47, 0.25, 0.53, 0.45];
pub(crate) const WHOLE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

fn screenshot(scratch: &Scratch, flags: &str) -> RgbImage {
    scratch.run(&format!("screenshot game -o a.png --size 640x360 {flags}")).ok();
    image::open(scratch.path("a.png")).unwrap().to_rgb8()
}

#[test]
fn crates_has_a_blue_sky_green_ground_and_a_wooden_pyramid_that_is_gone_once_it_is_won() {
    let scratch = Scratch::with("crates");
    let before = screenshot(&scratch, "");
    assert_eq!(before.dimensions(), (640, 360));
    assert!(share(&before, [0.0, 0.2, 0.2, 0.3], |[r, _, b]| b > r + 20) > 0.8);
    assert!(share(&before, [0.65, 0.85, 1.0, 1.0], |[r, g, b]| g > r + 10 && g > b + 20) > 0.95);
    assert!(share(&before, PYRAMID, is_wood) > 0.9);
    assert_eq!(share(&before, WHOLE, is_gold), 0.0);

    let after = screenshot(&scratch, "--scenario game/tests/win.toml");
    assert!(share(&after, PYRAMID, is_wood) < 0.3);
    assert!(share(&after, WHOLE, is_gold) > 0.001);
}

#[test]
fn a_shape_is_drawn_in_the_colour_that_its_file_gives_and_the_camera_keeps_it_in_the_middle() {
    let scratch = Scratch::with("empty");
    let (person, capsule) = (
        "Model = { file = \"models/person\", fits = true }",
        "Shape = { capsule = [0.8, 1.8, 0.8], color = \"#f08a24\" }",
    );
    scratch.edit("game/levels/main.toml", person, capsule);
    let middle = [0.49, 0.52, 0.51, 0.65];
    assert!(
        share(&screenshot(&scratch, "--scenario game/tests/walk.toml"), middle, |[r, g, b]| r > g + 50
            && g > b + 30)
            > 0.95
    );
    scratch.edit("game/levels/main.toml", "#f08a24", "#2030e0");
    assert!(share(&screenshot(&scratch, ""), middle, |[r, g, b]| b > r + 80 && b > g + 80) > 0.95);
}

#[test]
fn with_no_vulkan_driver_the_error_says_what_to_install() {
    let scratch = Scratch::with("empty");
    let mut command = scratch.command(PROGRAM, "screenshot game -o a.png");
    command.env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json");
    let err = Ran::from(command.output().unwrap()).fails(1);
    assert!(err.contains("mesa-vulkan-drivers"), "{err}");
}

#[test]
fn lines_and_prompts_are_drawn_and_what_is_hidden_is_not() {
    let scratch = Scratch::with("empty");
    let graph = r##"on tick {
  if time < 0.1 {
    draw_line(vec3(-3, 0.2, 0), vec3(3, 0.2, 0), color: "#ff00ff")
    show_prompt("Press something")
  } else {
    hide(find("player"))
  }
}"##;
    scratch.write("game/graphs/rules.wire", graph);
    let [before, after] = ["--ticks 3", "--ticks 12"].map(|flags| screenshot(&scratch, flags));
    let is_orange = |[r, g, b]: [i32; 3]| r > g + 50 && g > b + 30;
    let is_magenta = |[r, g, b]: [i32; 3]| r > g + 100 && b > g + 100;
    let is_white = |pixel: [i32; 3]| pixel == [0xff; 3];
    let shares = |picture| {
        [
            share(picture, WHOLE, is_orange),
            share(picture, WHOLE, is_magenta),
            share(picture, [0.4, 0.75, 0.6, 0.83], is_white),
        ]
    };
    assert!(shares(&before).iter().all(|&share| share > 0.001), "{:?}", shares(&before));
    assert_eq!(shares(&after), [0.0; 3]);
}

#[test]
fn the_player_is_seen_through_a_pillar_unless_the_camera_says_not() {
    let scratch = Scratch::with("empty");
    scratch.edit("game/levels/main.toml", "[entities.help]", "[entities.pillar]\nTransform = { position = [0, 2, 3] }\nShape = { box = [2, 4, 0.5], color = \"#2030a0\" }\n[entities.help]");
    let orange = || {
        scratch.run("screenshot game -o a.png --size 320x180").ok();
        let picture = image::open(scratch.path("a.png")).unwrap().into_rgb8();
        picture.pixels().filter(|it| it[0] > it[2].saturating_add(40)).count()
    };
    assert!(orange() > 40);
    scratch.edit("game/levels/main.toml", "distance = 7,", "distance = 7, see_through = 0,");
    assert_eq!(orange(), 0);
}

#[test]
fn each_half_of_a_split_screen_has_its_own_player_s_view_and_hearts() {
    let scratch = Scratch::new();
    scratch.write("game/game.toml", "format = 1\nname = 'Two'\nstart = 'main'\nplayers = 2");
    let side = |number: u8, x: i32, color: &str| {
        format!(
            "[entities.eye_{number}]\nTransform.position = [{x}, 0, 0]\nCamera = {{}}\nPlayer.number = {number}
            Label = {{ meter = 'hearts', value = {number}, size = 60, color = '#ff00ff' }}
            [entities.wall_{number}]\nTransform.position = [{x}, 0, -3]\nShape = {{ box = [9, 9, 1], color = '{color}' }}\n"
        )
    };
    scratch.write("game/levels/main.toml", side(1, -20, "#c00000") + &side(2, 20, "#00c000"));
    scratch.write(
        "game/tests/join.toml",
        "steps = [{ at = 0, tap = 'key A' }, { at = 0.05, tap = 'pad south' }, { at = 0.1 }]",
    );
    let picture = screenshot(&scratch, "--scenario tests/join.toml --quality low");
    let [left, right] = [[0.0, 0.0, 0.5, 1.0], [0.5, 0.0, 1.0, 1.0]];
    assert!(
        share(&picture, left, |[r, g, _]| r > g + 40) > 0.85
            && share(&picture, right, |[r, g, _]| g > r + 40) > 0.85
    );
    let [one, two] = [left, right].map(|half| share(&picture, half, |pixel| pixel == [0xff, 0, 0xff]));
    assert!(one > 0.0 && (two / one - 2.0).abs() < 0.2, "{one} {two}");
}
