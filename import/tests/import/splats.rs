//! Gaussian splats.

use glam::{Quat, Vec3};
use wirework_assets::model::Splat;

use crate::fixture::*;

const NAMES: &str =
    "x y z nx f_dc_0 f_dc_1 f_dc_2 f_rest_0 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3";
/// A red, half opaque one, whose long axis is turned 60 degrees from X towards the file's Y.
const ROW: [f32; 16] =
    [1.0, 2.0, 3.0, 9.0, 1.772, -1.772, -1.772, 9.0, 0.0, 0.0, -2.0, -2.0, 1.732, 0.0, 0.0, 1.0];

fn ply(format: &str, kind: &str, body: &[u8]) -> Vec<u8> {
    let properties: String = NAMES.split(' ').map(|name| format!("property {kind} {name}\n")).collect();
    [
        format!("ply\nformat {format} 1.0\ncomment by hand\nelement vertex 1\n{properties}end_header\n")
            .as_bytes(),
        body,
    ]
    .concat()
}

fn text() -> String {
    String::from_utf8(ply("ascii", "float", ROW.map(|it| it.to_string()).join(" ").as_bytes())).unwrap()
}

fn of_corpus(name: &str) -> Vec<Splat> {
    let imported = open(&corpus(&format!("splat/{name}"))).unwrap();
    assert_eq!(imported.warnings, [""; 0]);
    imported.model.splats.clone()
}

#[test]
fn each_format_gives_the_same_splat_the_right_way_up() {
    let small = (-2.0_f32).exp();
    let plain = [
        bytemuck::cast_slice(&[1.0, 2.0, 3.0, 1.0, small, small]),
        &[255, 0, 0, 128, 239, 128, 128, 192][..],
    ]
    .concat();
    // It is upright already. Its rotation leaves out W, and has a Z of minus a half.
    let turn = (3_u32 << 30 | 512 | 361).to_le_bytes();
    let spz = [
        b"NGSP\x03\0\0\0\x01\0\0\0\0\x08\0\0",
        &[0, 1, 0, 0, 254, 255, 0, 253, 255, 128, 196, 59, 59, 160, 128, 128],
        &turn[..],
    ]
    .concat();
    for (name, bytes) in [
        ("a.ply", text().into_bytes()),
        ("b.PLY", format!("\u{feff}{}\r\n", text().replace('\n', "\r\n")).into_bytes()),
        ("c.ply", ply("binary_little_endian", "float", ROW.map(f32::to_le_bytes).as_flattened())),
        (
            "d.ply",
            ply("binary_big_endian", "double", ROW.map(|it| f64::from(it).to_be_bytes()).as_flattened()),
        ),
        ("e.splat", plain),
        ("f.spz", spz),
    ] {
        let it = alone(name, bytes).unwrap().model.splats[0];
        assert_eq!((it.position, it.color), (Vec3::new(1.0, -2.0, -3.0), [255, 0, 0, 128]), "{name}");
        assert!(it.size().abs_diff_eq(Vec3::new(1.0, small, small), 0.001), "{name}");
        assert!(it.rotation().angle_between(Quat::from_rotation_z(-60_f32.to_radians())) < 0.01, "{name}");
    }
}

#[test]
fn one_at_fault_is_refused_by_its_cause() {
    for (name, bytes, cause) in [
        (
            "a.ply",
            text().replace("f_dc_0", "red").into_bytes(),
            "not of Gaussian splats, as its vertices have no float `f_dc_0`",
        ),
        ("a.ply", text().replace("1 2 3", "1 two 3").into_bytes(), "line 22: `y` is not a number"),
        (
            "a.ply",
            text().replace("vertex 1", "vertex 2").into_bytes(),
            "it says that it has 2 splats, and has 1",
        ),
        ("a.ply", text().replace("vertex 1", "vertex 9000000").into_bytes(), "4000000 are the most"),
        ("a.ply", text().replace("vertex 1", "chunk 1").into_bytes(), "compressed PLY"),
        ("a.ply", b"ply\nformat".to_vec(), "no `end_header`"),
        ("a.splat", vec![0; 33], "cut off"),
        ("a.spz", b"NGSP\x09\0\0\0\x01\0\0\0\0\x08\0\0".to_vec(), "version 9"),
        ("a.spz", b"NGSP\x04\0\0\0\xff\xff\0\0\0\x08\0\x05\x20\0\0\0".to_vec(), "cut off"),
    ] {
        let said = alone(name, bytes).unwrap_err();
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
#[ignore = "needs WIREWORK_CORPUS to name the corpus; ./dev test then runs this"]
fn every_file_of_the_corpus_loads_and_its_twins_agree() {
    let biker = of_corpus("playcanvas-engine/biker.spz");
    assert_eq!(biker.len(), 152_746);
    let alike = |one: &[Splat], other: &[Splat], count: usize| {
        assert_eq!([one.len(), other.len()], [count; 2]);
        for (a, b) in one.iter().zip(other) {
            assert!(
                a.position == b.position && (a.size() / b.size()).abs_diff_eq(Vec3::ONE, 0.04),
                "{a:?} {b:?}"
            );
        }
    };
    alike(&of_corpus("jsplat/unitCube-ascii.ply"), &of_corpus("jspz/unitCube.spz"), 20);
    let four = ["-v2.spz", "-v3.spz", "-v4.spz", ".splat"]
        .map(|it| of_corpus(&format!("splat-transform/minimal{it}")));
    alike(&four[1], &four[2], 4);
    assert!(four.iter().all(
        |it| it.len() == 4 && it.iter().all(|it| it.color[3] == 230 && (it.size().x - 0.1).abs() < 0.005)
    ));
}
