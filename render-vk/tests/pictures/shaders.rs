//! The compiled shaders, as Khronos's validator sees them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn files_in(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|it| it.extension().is_some_and(|it| it == extension)).collect()
}

/// The names that the passes give to `shader!`.
fn shaders_in_use() -> Vec<String> {
    let names_in = |file| -> Vec<String> {
        let source = fs::read_to_string(file).unwrap();
        source.split("shader!(\"").skip(1).map(|rest| rest.split('"').next().unwrap().into()).collect()
    };
    files_in(concat!(env!("CARGO_MANIFEST_DIR"), "/src/passes"), "rs")
        .into_iter()
        .flat_map(names_in)
        .collect()
}

#[test]
fn every_shader_passes_spirv_val() {
    let (compiled, used) = (files_in(env!("OUT_DIR"), "spv"), shaders_in_use());
    assert!(used.len() >= 15, "{used:?}");
    for file in used.iter().flat_map(|name| ["low", "full"].map(|form| format!("{name}_{form}.spv"))) {
        assert!(compiled.iter().any(|it| it.ends_with(&file)), "{file} is missing");
    }
    for file in compiled {
        let outcome = Command::new("spirv-val").args(["--target-env", "vulkan1.3"]).arg(&file).output();
        let outcome = outcome.expect("spirv-val, from the package spirv-tools, is installed");
        assert!(outcome.status.success(), "{}: {}", file.display(), String::from_utf8_lossy(&outcome.stderr));
    }
}
