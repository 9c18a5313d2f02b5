//! Other people's models, against what is known of them.

use std::collections::BTreeMap;

use glam::Vec3;
use wirework_assets::model::Model;

use crate::fixture::*;

fn rows() -> Vec<BTreeMap<String, String>> {
    let text = std::fs::read_to_string(corpus("expected.tsv")).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let names = lines.next().unwrap();
    lines.map(|cells| names.clone().zip(cells).collect()).collect()
}

fn faults(row: &BTreeMap<String, String>, model: &Model) -> Vec<String> {
    let counts = [model.triangles() as usize, model.materials.len(), model.clips.len(), model.skins.len()];
    let wrong = ["triangles", "materials", "animations", "skins"].into_iter().zip(counts);
    let wrong = wrong.filter(|(key, count)| !row[*key].is_empty() && row[*key] != count.to_string());
    let mut faults: Vec<String> =
        wrong.map(|(key, count)| format!("{count} {key}, not {}", row[key])).collect();
    if !row["bbox_min_m_yup"].is_empty() {
        let corner = |key: &str| {
            Vec3::from_slice(&row[key].split([' ', ',']).flat_map(str::parse).collect::<Vec<f32>>())
        };
        let ([low, high], words) =
            (["bbox_min_m_yup", "bbox_max_m_yup"].map(corner), Vec::from_iter(row["pose"].split([' ', ','])));
        let after = |word: &str| words.iter().position(|it| *it == word).map(|at| words[at + 1]);
        let time = after("frame")
            .zip(after("at"))
            .map(|(frame, rate)| frame.parse::<f32>().unwrap() / rate.parse::<f32>().unwrap());
        let found = bounds(model, time.map(|time| (after("clip").unwrap_or_default(), time)));
        // Each side is held to 1% of the size along its own axis.
        let out = ((found[0] - low).abs().max((found[1] - high).abs()) / (high - low).max(Vec3::splat(1e-4)))
            .max_element();
        faults.extend((out > 0.01).then(|| format!("its bounds are {found:?}, not {low} and {high}")));
    }
    faults.into_iter().map(|fault| format!("{} ({}): {fault}", row["path"], row["pose"])).collect()
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn every_model_has_its_counts_and_its_bounds() {
    let check = |row: &BTreeMap<String, String>| match open(&corpus(&row["path"])) {
        Ok(imported) => [faults(row, &imported.model), imported.warnings].concat(),
        Err(cause) => vec![format!("{}: {cause}", row["path"])],
    };
    assert!(rows().len() >= 94);
    // The corpus leaves out the texture of the Kenney track.
    let said: Vec<String> = rows().iter().flat_map(check).collect();
    assert!(matches!(&said[..], [only] if only.contains("colormap.png` is left out")), "{said:#?}");
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn each_binary_fbx_is_the_same_as_text() {
    let check = |row: &BTreeMap<String, String>| match alone(
        "it.fbx",
        as_text(&std::fs::read(corpus(&row["path"])).unwrap()),
    ) {
        Ok(imported) => faults(row, &imported.model),
        Err(cause) => vec![format!("{}: {cause}", row["path"])],
    };
    assert_eq!(
        rows().iter().filter(|row| row["path"].contains("_binary")).flat_map(check).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn compressed_and_quantized_forms_have_the_shape_of_the_plain_one() {
    for (name, form) in [("Box", "Draco"), ("CesiumMan", "Draco"), ("AnimatedMorphCube", "Quantized")] {
        let [plain, other] = [format!("Binary/{name}.glb"), format!("{form}/{name}.gltf")].map(|file| {
            let model = open(&corpus(&format!("gltf/{name}/glTF-{file}"))).unwrap().model;
            bounds(&model, model.clips.first().map(|_| ("", 1.0)))
        });
        assert!(
            plain[0].abs_diff_eq(other[0], 0.01) && plain[1].abs_diff_eq(other[1], 0.01),
            "{name}: {plain:?} {other:?}"
        );
    }
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn textures_are_found_whether_embedded_or_outside() {
    for (file, least) in [
        ("fbx/ufbx/blender_293_embedded_textures_7400_binary.fbx", 3),
        ("fbx/ufbx/blender_293_textures_7400_binary.fbx", 3),
        ("fbx/ufbx/maya_textured_cube_7500_binary.fbx", 2),
        ("gltf/CesiumBalloonKTX2/CesiumBalloonKTX2.glb", 1),
        ("obj/ufbx/blender_331_space texture_0_obj.obj", 1),
        ("obj/assimp/spider.obj", 4),
    ] {
        let imported = open(&corpus(file)).unwrap();
        assert!(
            imported.warnings.is_empty() && imported.model.pictures.len() >= least,
            "{file}: {:?}",
            imported.warnings
        );
        assert!(imported.model.pictures.iter().all(|it| it.size[0].max(it.size[1]) <= 256));
    }
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn obj_and_stl_files_have_the_triangles_that_their_text_counts() {
    for file in [
        "ufbx/blender_279_ball_0_obj",
        "assimp/spider",
        "assimp/concave_polygon",
        "assimp/cube_usemtl",
        "assimp/cube_with_vertexcolors",
    ] {
        let path = corpus(&format!("obj/{file}.obj"));
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        let faces = text
            .lines()
            .filter(|line| line.starts_with("f "))
            .map(|line| line.split_whitespace().count() as u64 - 3);
        assert_eq!(open(&path).unwrap().model.triangles(), faces.sum::<u64>(), "{file}");
    }
    for file in [
        "Spider_ascii.stl",
        "Spider_binary.stl",
        "sphereWithHole.stl",
        "triangle_with_two_solids.stl",
        "3DSMaxExport.STL",
    ] {
        let path = corpus(&format!("stl/assimp/{file}"));
        let bytes = std::fs::read(&path).unwrap();
        let facets = String::from_utf8_lossy(&bytes).matches("endfacet").count();
        assert_eq!(
            open(&path).unwrap().model.triangles() as usize,
            if facets > 0 { facets } else { (bytes.len() - 84) / 50 },
            "{file}"
        );
    }
    assert_eq!(
        wirework_import::read_image(&corpus("hdr/dresden_square_1k.hdr")).unwrap().size(),
        [1024, 512]
    );
}
