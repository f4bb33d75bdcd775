//! The `frontier-scout` command.

fn main() -> std::process::ExitCode {
    scout_cli::main(env!("FRONTIER_SCOUT_BUILD"))
}
