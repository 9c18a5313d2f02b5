//! Compiles the WGSL shaders to SPIR-V, so that building Wirework needs no shader compiler.

use std::path::PathBuf;
use std::{env, fs};

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

const MESH: &[&str] = &["view", "tone", "store", "atmosphere", "shadowing", "lighting", "mesh"];
const MODEL: &[&str] = &["view", "tone", "store", "atmosphere", "shadowing", "lighting", "deform", "model"];
const SKY: &[&str] = &["view", "tone", "store", "atmosphere", "cover", "sky"];

/// Each shader's name, the declarations that make it a variant, and the files that it is joined from.
const SHADERS: &[(&str, &str, &[&str])] = &[
    ("caster", "", &["caster"]),
    ("mesh_fast", "const HDR = false; const SHADOW_TAPS = 2;", MESH),
    ("mesh_full", "const HDR = true; const SHADOW_TAPS = 3;", MESH),
    ("model_caster", "", &["deform", "model_caster"]),
    ("model_fast", "const HDR = false; const SHADOW_TAPS = 2;", MODEL),
    ("model_full", "const HDR = true; const SHADOW_TAPS = 3;", MODEL),
    ("sky_fast", "const HDR = false;", SKY),
    ("sky_full", "const HDR = true;", SKY),
    ("occlusion", "", &["view", "cover", "occlusion"]),
    ("resolve", "", &["tone", "cover", "resolve"]),
    ("upscale", "", &["cover", "upscale"]),
    ("lines_fast", "alias Depth = texture_depth_2d;", &["lines"]),
    ("lines_full", "alias Depth = texture_depth_multisampled_2d;", &["lines"]),
    ("overlay", "", &["overlay"]),
];

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for &(name, variant, files) in SHADERS {
        let read = |file| fs::read_to_string(format!("shaders/{file}.wgsl")).expect("a listed shader exists");
        let source = files.iter().map(read).collect::<String>() + variant;
        let words = compile(&source).unwrap_or_else(|report| panic!("in the shader {name}:\n{report}"));
        let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        fs::write(out.join(format!("{name}.spv")), bytes).expect("OUT_DIR can be written");
    }
}

fn compile(source: &str) -> Result<Vec<u32>, String> {
    let module = naga::front::wgsl::parse_str(source).map_err(|error| error.emit_to_string(source))?;
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::IMMEDIATES | Capabilities::LINEAR_INTERPOLATION)
            .validate(&module)
            .map_err(|error| error.emit_to_string(source))?;
    let options = spv::Options {
        lang_version: (1, 3),
        // The default flags flip Y. These shaders are written for Vulkan's own clip space. A model may be dots.
        flags: spv::WriterFlags::FORCE_POINT_SIZE,
        // Its counters would keep drivers from unrolling the loops, which all end.
        force_loop_bounding: false,
        ..Default::default()
    };
    spv::write_vec(&module, &info, &options, None).map_err(|error| error.to_string())
}
