//! Models that are cut off or altered. `WIREWORK_FUZZ` multiplies how many are tried, and `WIREWORK_FUZZ_SEED` gives others.

use std::time::{Duration, Instant};

use fastrand::Rng;
use wirework_assets::model::Pose;

use crate::fixture::*;

const FBX: [&str; 7] = [
    "blender_279_sausage_7400_binary",
    "blender440_shape_weight_anim_7400_binary",
    "max_transformed_skin_7500_binary",
    "maya_game_sausage_7500_binary_combined",
    "maya_split_pivot_7700_binary",
    "maya_uv_and_color_sets_7500_binary",
    "maya_textured_cube_7500_binary",
];
const OTHERS: [&str; 16] = [
    "splat/jsplat/unitCube-ascii.ply",
    "splat/splat-transform/minimal-v4.spz",
    "splat/splat-transform/minimal.splat",
    "gltf/AnimatedMorphCube/glTF-Binary/AnimatedMorphCube.glb",
    "gltf/RiggedFigure/glTF-Binary/RiggedFigure.glb",
    "gltf/InterpolationTest/glTF-Binary/InterpolationTest.glb",
    "gltf/SimpleInstancing/glTF-Binary/SimpleInstancing.glb",
    "gltf/SimpleSparseAccessor/glTF-Embedded/SimpleSparseAccessor.gltf",
    "gltf/MeshPrimitiveModes/glTF-Embedded/MeshPrimitiveModes.gltf",
    "gltf/BoxMeshopt/BoxMeshopt.glb",
    "gltf/MorphPrimitivesTest/glTF-Binary/MorphPrimitivesTest.glb",
    "gltf/Box/glTF-Draco/Box.gltf",
    "obj/assimp/cube_usemtl.obj",
    "obj/assimp/concave_polygon.obj",
    "stl/assimp/Spider_binary.stl",
    "stl/assimp/triangle_with_two_solids.stl",
];
const NUMBERS: [&str; 12] = [
    "0",
    "-1",
    "1",
    "2",
    "3",
    "65536",
    "2147483647",
    "-2147483648",
    "4294967295",
    "9223372036854775807",
    "1e38",
    "1e-40",
];

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(1, |it| it.parse().unwrap())
}

/// Whether it imports. It may take no long time and no great memory, and what comes of it can be posed.
fn survives(path: &std::path::Path, what: &str) -> Result<(), String> {
    let (start, mut outcome) = (Instant::now(), Ok(()));
    let memory = allocation_counter::measure(|| {
        outcome = open(path).map(|imported| {
            let (model, mut pose) = (&*imported.model, Pose::rest(&imported.model));
            for clip in &model.clips {
                pose.sample(model, clip, clip.duration / 2.0);
                pose.settle(model);
            }
            pose.bounds(model, model.drawn());
        });
    });
    let is_named =
        outcome.as_ref().err().is_none_or(|cause| cause.len() > 10 && !cause.contains("stopped its decoder"));
    if !is_named || memory.bytes_max > 1500 << 20 || start.elapsed() > Duration::from_secs(30) {
        let kept = std::env::temp_dir().join(path.file_name().unwrap());
        std::fs::copy(path, &kept).unwrap();
        panic!(
            "{what}, kept as {}: {outcome:?}, in {:?} and {} bytes",
            kept.display(),
            start.elapsed(),
            memory.bytes_max
        );
    }
    outcome
}

/// Numbers and whole lines change in text, which keeps more of it readable than changed bytes would.
fn alter(bytes: &mut Vec<u8>, random: &mut Rng) {
    let (is_text, at) = (str::from_utf8(bytes).is_ok(), random.usize(..bytes.len()));
    let until = |bytes: &[u8], from: usize, is_end: fn(&u8) -> bool| {
        bytes[from..].iter().position(is_end).map_or(bytes.len(), |it| from + it)
    };
    // From a line's start, so that long arrays do not take all the changes.
    let starts: Vec<usize> =
        (0..bytes.len()).filter(|&it| it == 0 || is_text && bytes[it - 1] == b'\n').collect();
    let line = starts[random.usize(..starts.len())];
    let number = until(
        bytes,
        if is_text { (line + random.usize(..60)).min(bytes.len()) } else { at },
        u8::is_ascii_digit,
    );
    let digits = number..until(bytes, number, |it| !b"0123456789.e-".contains(it));
    match (is_text, random.u8(..6)) {
        (true, 0) => drop(bytes.drain(line..until(bytes, line, |it| *it == b'\n'))),
        (true, 1) => {
            drop(bytes.splice(line..line, bytes[line..until(bytes, line, |it| *it == b'\n')].to_vec()))
        }
        (true, 2) => {
            let other = until(bytes, at, u8::is_ascii_digit);
            bytes.splice(digits, bytes[other..until(bytes, other, |it| !it.is_ascii_digit())].to_vec());
        }
        (true, _) => drop(bytes.splice(digits, NUMBERS[random.usize(..NUMBERS.len())].bytes())),
        (false, 0 | 1) => bytes[digits].fill_with(|| random.u8(b'0'..=b'9')),
        (false, 2) => bytes[at..].iter_mut().take(4).for_each(|it| *it = 0xff),
        (false, 3) => bytes[at] ^= 1 << random.u8(..8),
        (false, _) => bytes[at] = random.u8(..),
    }
}

/// Alters a file, or one of those that it needs, again and again. Gives how many were refused, and how many were not.
fn fuzz(name: &str, bytes: &[u8], beside: &[(&str, &[u8])], tries: u64) -> [usize; 2] {
    let (files, mut outcomes) = ([&[(name, bytes)], beside].concat(), [0; 2]);
    let (folder, mut random) =
        (folder(&files), Rng::with_seed(setting("WIREWORK_FUZZ_SEED") ^ bytes.len() as u64));
    for round in 0..tries * setting("WIREWORK_FUZZ") {
        let (file, whole) = files[random.usize(..files.len())];
        let mut altered = whole.to_vec();
        (0..random.usize(1..5)).for_each(|_| alter(&mut altered, &mut random));
        put(folder.path(), file, &altered);
        outcomes[usize::from(
            survives(&folder.path().join(name), &format!("{file} in round {round}")).is_ok(),
        )] += 1;
        put(folder.path(), file, whole);
    }
    outcomes
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn the_fbx_readers_are_fuzzed() {
    for name in FBX {
        let bytes = std::fs::read(corpus(&format!("fbx/ufbx/{name}.fbx"))).unwrap();
        let outcomes =
            [fuzz("binary.fbx", &bytes, &[], 100), fuzz("text.fbx", as_text(&bytes).as_bytes(), &[], 100)];
        println!("{name}: {outcomes:?}");
        assert!(outcomes.as_flattened().iter().all(|&count| count > 0), "{name}: {outcomes:?}");
    }
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn the_other_readers_are_fuzzed() {
    for file in OTHERS {
        let (path, name) = (corpus(file), file.rsplit('/').next().unwrap());
        let needs = open(&path)
            .unwrap()
            .needs
            .into_iter()
            .map(|it| (std::fs::read(path.with_file_name(&it)).unwrap(), it))
            .collect::<Vec<_>>();
        let beside: Vec<(&str, &[u8])> =
            needs.iter().map(|(bytes, name)| (name.as_str(), &bytes[..])).collect();
        let outcomes = fuzz(name, &std::fs::read(&path).unwrap(), &beside, 100);
        println!("{name}: {outcomes:?}");
        assert!(outcomes[1] > 0, "{name}");
    }
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn a_file_that_is_cut_off_says_so() {
    let fbx = [FBX[0], FBX[3], "maya_cube_7500_ascii"].map(|it| format!("fbx/ufbx/{it}.fbx"));
    for file in fbx.iter().map(String::as_str).chain([
        OTHERS[1],
        OTHERS[4],
        OTHERS[11],
        "stl/assimp/Spider_ascii.stl",
    ]) {
        let (bytes, name) = (std::fs::read(corpus(file)).unwrap(), file.rsplit('/').next().unwrap());
        for length in (1..40).map(|share| bytes.len() * share / 43) {
            let cause = survives(&folder(&[(name, &bytes[..length])]).path().join(name), file);
            assert!(cause.as_ref().is_err_and(|it| it.contains("cut off")), "{file} at {length}: {cause:?}");
        }
    }
}
