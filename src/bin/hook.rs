//! The program that an agent starts for each event.

fn main() -> std::process::ExitCode {
    scout_hook_shim::main(env!("FRONTIER_SCOUT_BUILD"))
}
