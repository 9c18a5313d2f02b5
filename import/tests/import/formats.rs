//! What the formats allow and the corpus lacks, and what they do not allow.

use glam::Vec3;

use crate::fixture::*;

/// A glTF file of one triangle, with some of its keys replaced.
fn gltf(more: &str) -> String {
    let mut file = serde_json::json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA" }],
    });
    let more: serde_json::Map<String, serde_json::Value> =
        serde_json::from_str(&format!("{{{more}}}")).unwrap();
    file.as_object_mut().unwrap().extend(more);
    file.to_string()
}

#[test]
fn a_gltf_file_that_is_at_fault_names_the_cause() {
    let huge = r#""accessors": [{ "componentType": 5126, "count": 4000000000, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }]"#;
    for (more, wanted) in [
        (r#""extensionsRequired": ["ACME_goo"]"#, "ACME_goo"),
        (r#""asset": { "version": "1.0" }"#, "1.0"),
        (r#""nodes": [{ "mesh": 5 }]"#, "mesh"),
        (r#""nodes": [{ "mesh": 0, "children": [0] }]"#, "node"),
        (r#""buffers": [{ "byteLength": 36, "uri": "gone%20away.bin" }]"#, "gone away.bin"),
        (r#""bufferViews": [{ "buffer": 0, "byteLength": 12 }]"#, "accessor"),
        (huge, "too large"),
    ] {
        let cause = alone("it.gltf", gltf(more)).err().unwrap_or_default();
        assert!(cause.contains(wanted), "{more}: {cause}");
    }
}

#[test]
fn a_gltf_file_has_its_lights() {
    let lights = r#""extensions": { "KHR_lights_punctual": { "lights": [{ "type": "point", "intensity": 20 }] } },
        "nodes": [{ "mesh": 0, "children": [1] }, { "extensions": { "KHR_lights_punctual": { "light": 0 } } }]"#;
    let model = alone("it.gltf", gltf(lights)).unwrap().model;
    assert_eq!(model.lights.iter().map(|it| it.node).collect::<Vec<_>>(), [1]);
}

#[test]
fn text_as_people_save_it_gives_the_same_model() {
    let obj = "# a square\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf -4 -3 -2 -1\n";
    let stl = "solid it\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid it\n";
    let fbx = "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\nModel: 1, \"Model::a\", \"Mesh\" {\n}\n\
        Geometry: 2, \"Geometry::a\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,2,0,\n0,0,1,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n}\n\
        Connections: {\nC: \"OO\",1,0\nC: \"OO\",2,1\n}\n";
    for (name, text) in [("a.OBJ", obj), ("a.Stl", stl), ("a.fbx", fbx), ("a.gltf", &gltf(""))] {
        let facts =
            |text: String| alone(name, text).map(|it| (it.model.triangles(), bounds(&it.model, None)));
        for other in [
            text.replace('\n', "\r\n"),
            format!("\u{feff}{text}"),
            text.replace('\n', " \t\n\n"),
            text.trim_end().to_owned(),
        ] {
            assert_eq!(facts(other), Ok(facts(text.to_owned()).unwrap()), "{name}");
        }
    }
}

#[test]
fn a_concave_polygon_covers_only_itself() {
    let model =
        alone("l.obj", "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf 1 2 3 4 5 6").unwrap().model;
    let corner = |index: u32| model.primitives[0].corners[index as usize].position;
    let areas = model.primitives[0]
        .triangles()
        .iter()
        .map(|&[a, b, c]| (corner(b) - corner(a)).cross(corner(c) - corner(a)) / 2.0);
    assert!(areas.clone().all(|area| area.z >= 0.0) && areas.sum::<Vec3>() == Vec3::Z * 3.0);
}

#[test]
fn other_files_at_fault_name_the_place_or_the_remedy() {
    let deep = format!("FBXHeaderExtension: {{\nFBXVersion: 7400\n}}\n{}", "A: {\n".repeat(100_000));
    for (name, text, wanted) in [
        ("a.obj", "v 0 0 0\nf 1 2 3", "line 2"),
        ("a.obj", "v 0 0 0\nv 0,5 1 1", "line 2"),
        ("a.obj", "v 0 0 0", "nothing to draw"),
        ("a.fbx", "; FBX 6.1.0 project file\nFBXHeaderExtension: {\nFBXVersion: 6100\n}", "6"),
        ("a.fbx", &deep, "deep"),
        ("a.glb", "version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("a.blend", "BLENDER", "export it"),
    ] {
        let cause = alone(name, text).err().unwrap_or_default();
        assert!(cause.contains(wanted), "{name}: {cause}");
    }
}
