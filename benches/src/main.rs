//! Wirework's side of `./dev peers`.

fn main() -> std::process::ExitCode {
    wirework_cases::serve(&wirework_benches::engines())
}
