//! The templates are embedded in the binary, so a change to one must rebuild it. A release's player has no symbols.

fn main() {
    println!("cargo::rerun-if-changed=templates");
    // They would be a seventh of every shipped game. Its crash reports have a replay, which `wirework` runs with its own.
    let is = |name: &str, value: &str| std::env::var(name).is_ok_and(|it| it == value);
    if is("PROFILE", "release") && is("CARGO_CFG_TARGET_OS", "linux") {
        println!("cargo::rustc-link-arg-bin=wirework-player=-Wl,--strip-all");
    }
}
