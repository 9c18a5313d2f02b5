//! The `wirework` program.

fn main() -> std::process::ExitCode {
    wirework::main(wirework::Engine::new())
}
