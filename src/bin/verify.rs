//! The verifier by itself, for CI.

fn main() -> std::process::ExitCode {
    scout_verifier::main()
}
