//! Tools that build a whole repository, or set up its environment: Bazel, Nx, Nix and devenv.
//!
//! Under one of these, a language's own test command often does not work, or is not what the team
//! runs. So a check is required only where the repository shows it.

use super::{Commands, Manifest, javascript};

/// The targets that Nx's plugins give a project, which only check or build it.
const NX_TARGETS: [&str; 4] = ["build", "lint", "test", "typecheck"];

pub(super) fn bazel(manifest: &Manifest, commands: &mut Commands) {
    for program in ["bazel", "bazelisk"] {
        let uses = [
            "aquery", "build", "coverage", "cquery", "fetch", "info", "query", "test",
        ];
        commands.list(program, &uses);
        commands.check(manifest, format!("{program} test //..."));
    }
    commands.list("buildifier", &[""]);
    commands.may_create(manifest, "MODULE.bazel.lock");
    commands.has_own_way_to_check |= manifest.is_at_root();
}

pub(super) fn nx(manifest: &Manifest, commands: &mut Commands) {
    for runner in javascript::tool_runners(manifest).iter().chain(&[""]) {
        let nx = format!("{runner} nx");
        let nx = nx.trim_start();
        commands.list(
            nx,
            &[
                "format:check",
                "format:write",
                "report",
                "show",
                "sync:check",
            ],
        );
        commands.list(nx, &NX_TARGETS);
        commands.always_ask(nx, &["deploy", "release"]);
        for many in ["affected", "run-many"] {
            for target in NX_TARGETS {
                let spellings = [
                    format!("{many} -t {target}"),
                    format!("{many} --target={target}"),
                ];
                commands.list(nx, &spellings.each_ref().map(String::as_str));
            }
        }
        commands.check(manifest, format!("{nx} affected -t test"));
    }
    commands.has_own_way_to_check |= manifest.is_at_root();
}

pub(super) fn nix(manifest: &Manifest, commands: &mut Commands) {
    if manifest.path.ends_with("flake.nix") {
        commands.list(
            "nix",
            &[
                "build",
                "flake check",
                "flake metadata",
                "flake show",
                "fmt",
            ],
        );
        commands
            .wrappers
            .extend(["nix develop -c", "nix develop --command"].map(str::to_owned));
        commands.check(manifest, "nix flake check");
    } else {
        commands.list("nix-build", &[""]);
    }
    commands.has_own_way_to_check |= manifest.is_at_root();
}

pub(super) fn devenv(manifest: &Manifest, commands: &mut Commands) {
    commands.list("devenv", &["build", "info", "test"]);
    commands.wrappers.insert("devenv shell".to_owned());
    commands.check(manifest, "devenv test");
    commands.has_own_way_to_check |= manifest.is_at_root();
}
