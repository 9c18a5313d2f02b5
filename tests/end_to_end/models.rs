//! Other people's models: `inspect`, their pictures, and games that are made of them.

use std::path::PathBuf;

use serde_json::Value;

use crate::pictures::{WHOLE, share};
use crate::program::{PROGRAM, Ran, Scratch};

fn corpus(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("WIREWORK_CORPUS").expect("WIREWORK_CORPUS names the corpus")).join(name)
}

fn read(name: &str) -> Vec<u8> {
    std::fs::read(corpus(name)).unwrap()
}

fn inspect(scratch: &Scratch, arguments: &str) -> Value {
    serde_json::from_str(&scratch.run(&format!("inspect --json {arguments}")).ok()).unwrap()
}

/// The template `empty` with these entities, and a scenario of these steps.
fn game(entities: &str, steps: &str) -> Scratch {
    let scratch = Scratch::with("empty");
    std::fs::remove_dir_all(scratch.path("game/tests")).unwrap();
    scratch.write("game/levels/main.toml", format!("graphs = ['graphs/rules.wire']\n{entities}"));
    scratch.write("game/tests/play.toml", format!("steps = [\n{steps}]\n"));
    scratch
}

#[track_caller]
fn assert_passes(scratch: &Scratch) {
    let ran = scratch.run("test game");
    assert!(
        ran.err.lines().all(|line| !line.starts_with("warning") || line.contains("nothing uses this graph")),
        "{}",
        ran.err
    );
    assert!(ran.ok().ends_with("1 passed, 0 failed\n"));
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn inspect_describes_a_model_as_it_is_posed_and_says_what_it_lacks() {
    let scratch = Scratch::new();
    scratch.write("Fox.GLB", read("gltf/Fox/glTF-Binary/Fox.glb"));
    scratch.write("cube.fbx", read("fbx/ufbx/maya_cube_7400_binary.fbx"));
    let [rest, first, running] =
        ["", "--time 1", "--clip run --time 0.3"].map(|flags| inspect(&scratch, &format!("Fox.GLB {flags}")));
    assert_eq!(
        ["materials", "animations", "skins"].map(|key| rest[key].as_array().unwrap().len()),
        [1, 3, 1]
    );
    assert!(
        rest["triangles"] == 576 && rest["bounds"] != first["bounds"] && first["bounds"] != running["bounds"]
    );
    assert!(scratch.run("inspect Fox.GLB").ok().contains("centimetres"));
    assert!(scratch.run("inspect Fox.GLB --clip Wlak").fails(1).contains("did you mean `Walk`?"));
    assert!(scratch.run("inspect gone.fbx").fails(1).contains("gone.fbx cannot be imported"));
    scratch.run("inspect Fox.GLB --time soon").fails(2);
    assert_eq!(inspect(&scratch, "cube.fbx --time 0.5")["animations"][0]["name"], "Take 001");
    assert_eq!(inspect(&scratch, "models/person")["is_humanoid"], true);

    scratch.run("screenshot Fox.GLB -o fox.png --size 200x200").ok();
    let picture = image::open(scratch.path("fox.png")).unwrap().to_rgb8();
    assert!(share(&picture, WHOLE, |[red, green, blue]| red > green + 40 && green > blue + 30) > 0.03);
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn damaged_models_are_refused_by_cause_within_2_gb() {
    let scratch = Scratch::new();
    let [glb, fbx, stl] = [
        "gltf/CesiumMan/glTF-Binary/CesiumMan.glb",
        "fbx/ufbx/maya_kenney_character_7700_binary.fbx",
        "stl/assimp/Spider_binary.stl",
    ]
    .map(read);
    let with = |bytes: &[u8], at: usize, new: &[u8]| [&bytes[..at], new, &bytes[at + new.len()..]].concat();
    let after =
        |bytes: &[u8], mark: &[u8]| bytes.windows(mark.len()).position(|it| it == mark).unwrap() + mark.len();
    let sparse =
        String::from_utf8(read("gltf/SimpleSparseAccessor/glTF-Embedded/SimpleSparseAccessor.gltf")).unwrap();
    for (name, bytes, cause) in [
        ("a.glb", glb[..glb.len() / 2].to_vec(), "cut off"),
        ("b.glb", with(&glb, 12, &[0xff; 4]), "chunk length"),
        ("c.gltf", sparse.replace("\"count\" : 14", "\"count\" : 4000000000").into_bytes(), "accessor"),
        ("a.fbx", fbx[..fbx.len() / 2].to_vec(), "cut off"),
        ("b.fbx", with(&fbx, after(&fbx, b"Verticesd"), &[0xff; 4]), "Objects/Geometry"),
        ("a.stl", with(&stl, 80, &[0xff; 4]), "4294967295 triangles"),
    ] {
        scratch.write(name, bytes);
        let mut capped = scratch.command("sh", "-c");
        let said = Ran::from(
            capped.args(["ulimit -v 2097152 && exec \"$0\" inspect \"$1\"", PROGRAM, name]).output().unwrap(),
        )
        .fails(1);
        assert!(
            said.starts_with(&format!("error: {name} cannot be imported: ")) && said.contains(cause),
            "{said}"
        );
    }
}

const FLOOR: &str = "[entities.floor]\nTransform.position = [0, -0.5, 0]\nShape.box = [400, 1, 400]\nBody.motion = 'static'\n";

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn the_kenney_truck_drives_and_steers() {
    let truck = "[entities.player]\nModel.file = 'assets/vehicle-truck-yellow.glb'\nVehicle = {}\ngraphs = 'behaviours/driver.wire'\n";
    let scratch = game(
        &(FLOOR.to_owned() + truck),
        r#"{ at = 0.5, press = "key W" },
        { at = 3.5, press = "key D", expect = 'position_of(find("player")).z < -15 and abs(position_of(find("player")).x) < 0.5' },
        { at = 5.5, expect = 'position_of(find("player")).x > 5 and up(rotation_of(find("player"))).y > 0.9' },
        "#,
    );
    scratch.copy(&corpus("gltf/KenneyTruck"), "game/assets");
    assert_passes(&scratch);
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn the_kenney_kit_makes_a_level_that_plays_the_same_when_it_is_shipped() {
    let piece = |(index, (name, [x, y, z])): (usize, (&str, [f32; 3]))| {
        format!(
            "[entities.piece_{index}]\nTransform.position = [{x}, {y}, {z}]\nModel.file = 'assets/{name}.glb'\nBody.motion = 'static'\n"
        )
    };
    let pieces = [
        ("platform-large", [0.0; 3]),
        ("platform-medium", [0.0, 0.0, -4.0]),
        ("platform-grass-large-round", [0.0, 0.5, -9.0]),
        ("flag", [1.0, 1.0, -9.0]),
    ];
    let others = "[entities.player]\nTransform.position = [0, 1, 0]\nModel.file = 'assets/character.glb'\nCharacter.speed = 4\nAnimator = {}\ngraphs = 'behaviours/third_person.wire'\n\
        [entities.camera]\nTransform.rotation = [-20, 0, 0]\nCamera.follow = 'player'\n\
        [entities.coin]\nTransform.position = [0, 0.6, -3]\nModel.file = 'assets/coin.glb'\nBody = { motion = 'static', trigger = true }\ngraphs = 'behaviours/collectible.wire'\n";
    let scratch = game(
        &(pieces.into_iter().enumerate().map(piece).collect::<String>() + others),
        r#"{ at = 1, press = "key W", expect = 'is_on_ground(find("player")) and exists(find("coin"))' },
        { at = 2.3, press = "key Space" },
        { at = 3.3, release = "key W" },
        { at = 4, expect = 'is_on_ground(find("player")) and position_of(find("player")).y > 0.9 and not exists(find("coin"))' },
        "#,
    );
    scratch.copy(&corpus("gltf/kenney-platformer"), "game/assets");
    assert_passes(&scratch);
    scratch.ship("out").ok();
    let flags = "--headless --scenario game/tests/play.toml";
    let played = scratch.run(&format!("run game {flags}")).ok();
    std::fs::remove_dir_all(scratch.path("game/assets")).unwrap();
    assert_eq!(scratch.run_shipped("out/game", flags).ok(), played);
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn the_knight_s_clips_point_other_people_s_limbs_the_same_way() {
    let (mut entities, mut steps) = (String::new(), String::new());
    for name in ["knight", "robot", "cesium", "person"] {
        let file = if name == "person" { "models/person".to_owned() } else { format!("assets/{name}.glb") };
        entities += &format!("[entities.{name}]\nModel.file = '{file}'\n");
    }
    let way = |who: &str, from: &str, to: &str| {
        format!(
            "normalize(bone_place(find(\"{who}\"), \"{to}\").position - bone_place(find(\"{who}\"), \"{from}\").position)"
        )
    };
    for time in [0.3, 0.8, 1.3, 1.8, 2.3, 2.8] {
        for who in ["robot", "cesium", "person"] {
            for (from, to) in [
                ("right_arm", "right_forearm"),
                ("left_forearm", "left_hand"),
                ("left_thigh", "left_shin"),
                ("right_thigh", "right_shin"),
            ] {
                steps += &format!(
                    "{{ at = {time}, expect = 'dot({}, {}) > 0.97' }},\n",
                    way("knight", from, to),
                    way(who, from, to)
                );
            }
        }
    }
    let scratch = game(&entities, &steps);
    let graph = "on start {\n for clip in [\"Running_A\", \"1H_Melee_Attack_Chop\", \"Cheer\"] {\n for it in [find(\"knight\"), find(\"robot\"), find(\"cesium\"), find(\"person\")] {\n\
        play_clip(it, clip, mode: \"loop\", fade: 0)\n }\n wait(1)\n }\n}\n";
    scratch.write("game/graphs/rules.wire", graph);
    for (name, file) in [
        ("knight", "KayKitKnight/Knight.glb"),
        ("robot", "QuaterniusRobot/robot.glb"),
        ("cesium", "CesiumMan/glTF-Binary/CesiumMan.glb"),
    ] {
        scratch.write(&format!("game/assets/{name}.glb"), read(&format!("gltf/{file}")));
    }
    for borrower in ["robot.glb", "cesium.glb", "models/person"] {
        scratch.write(&format!("game/assets/{borrower}.toml"), "clips_from = 'assets/knight.glb'");
    }
    assert_passes(&scratch);
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn a_tall_man_lies_and_sits_on_the_ground_by_the_short_knight_s_clips() {
    let scratch = Scratch::with("empty");
    scratch.write("game/assets/knight.glb", read("gltf/KayKitKnight/Knight.glb"));
    scratch.write("game/assets/man.glb", read("gltf/CesiumMan/glTF-Binary/CesiumMan.glb"));
    scratch.write("game/assets/man.glb.toml", "clips_from = 'assets/knight.glb'");
    for clip in ["Idle", "Lie_Idle", "Sit_Floor_Idle", "Death_A_Pose"] {
        let lowest = inspect(&scratch, &format!("game/assets/man.glb --clip {clip}"))["bounds"]["min"][1]
            .as_f64()
            .unwrap();
        assert!(lowest.abs() < 0.12, "{clip}: {lowest}");
    }
}
