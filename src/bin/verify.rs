fn main() -> std::process::ExitCode {
    scout_verifier::main()
}
