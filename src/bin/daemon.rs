//! The per-repository daemon that judges agents' calls.

fn main() -> std::process::ExitCode {
    scout_daemon::main(env!("FRONTIER_SCOUT_BUILD"))
}
