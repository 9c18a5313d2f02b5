//! Compiles the WGSL shaders to SPIR-V, so that building Wirework needs no shader compiler.

use std::path::PathBuf;
use std::{env, fs};

use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// What each shader's `low` and `full` forms declare. The numbers are also in `options.rs`.
const QUALITIES: [(&str, &str); 2] = [
    (
        "low",
        "const HDR = false; const SHADOW_TAPS = 2; const ROW_TEXELS = 128.0;
        alias Depth = texture_depth_2d; alias Scene = texture_2d<f32>;",
    ),
    (
        "full",
        "const HDR = true; const SHADOW_TAPS = 3; const ROW_TEXELS = 256.0;
        alias Depth = texture_depth_multisampled_2d; alias Scene = texture_multisampled_2d<f32>;",
    ),
];

const STORED: &str = "view tone store";
const ROUND: &str = "extras view tone store directions surroundings";
const LIT: &str = "extras view tone store directions surroundings air shadowing lamps lighting";

/// Each shader's name, and the files that it is joined from.
const SHADERS: &[(&str, [&str; 2])] = &[
    ("mesh", [LIT, "surface mesh paint patterns land"]),
    ("model", [LIT, "surface model paint land"]),
    ("sky", [STORED, "extras directions air cover panorama sky"]),
    ("gather", [ROUND, "cover gather"]),
    ("capture", [ROUND, "cover capture"]),
    ("sprites", [LIT, "sprites"]),
    ("decals", [LIT, "decals"]),
    ("splats", [STORED, "extras air splats"]),
    ("occlusion", ["view", "cover occlusion"]),
    ("resolve", ["tone", "cover resolve"]),
    ("focus", ["view", "cover focus"]),
    ("bloom", [STORED, "cover bloom"]),
    ("develop", ["tone", "cover develop"]),
    ("upscale", ["", "cover upscale"]),
    ("lines", ["", "lines"]),
    ("overlay", ["", "overlay"]),
];

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for (name, files) in SHADERS {
        let read = |file| fs::read_to_string(format!("shaders/{file}.wgsl")).expect("a listed shader exists");
        let joined: String = files.iter().flat_map(|it| it.split_whitespace()).map(read).collect();
        for (quality, declarations) in QUALITIES {
            let source = format!("{joined}{declarations}");
            let words = compile(&source).unwrap_or_else(|report| panic!("in the shader {name}:\n{report}"));
            let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
            fs::write(out.join(format!("{name}_{quality}.spv")), bytes).expect("OUT_DIR can be written");
        }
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
