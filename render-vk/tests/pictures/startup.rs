//! The Vulkan loader reads the environment, so each of these runs itself again in a changed one.

use std::process::Command;

use wirework_render_vk::{Options, Renderer};

/// Runs `check` in a child process, as the test `name`, with `variables` set.
fn in_environment(name: &str, variables: &[(&str, &str)], check: impl FnOnce()) {
    const MARK: &str = "WIREWORK_TEST_CHILD";
    if std::env::var_os(MARK).is_some() {
        return check();
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", &format!("startup::{name}")]).env(MARK, "1").envs(variables.iter().copied());
    let report = String::from_utf8(child.output().unwrap().stdout).unwrap();
    assert!(report.contains("1 passed"), "{report}");
}

fn failure() -> String {
    Renderer::offscreen([8, 8], Options::default()).err().expect("it cannot start").to_string()
}

#[test]
fn with_no_driver_the_error_says_what_to_install() {
    let variables = [("VK_ICD_FILENAMES", "no-such-driver.json"), ("VK_DRIVER_FILES", "no-such-driver.json")];
    in_environment("with_no_driver_the_error_says_what_to_install", &variables, || {
        let error = failure();
        assert!(error.contains("no Vulkan driver") && error.contains("mesa-vulkan-drivers"), "{error}");
    });
}

#[test]
fn validation_from_the_environment_needs_its_layer() {
    let variables = [("WIREWORK_VALIDATE", "1"), ("VK_LAYER_PATH", "no-such-folder")];
    in_environment("validation_from_the_environment_needs_its_layer", &variables, || {
        assert!(failure().contains("vulkan-validationlayers"));
    });
}
