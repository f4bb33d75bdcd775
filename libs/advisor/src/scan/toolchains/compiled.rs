//! Toolchains whose commands are the same in every project: Rust, Go, the JVM and .NET.

use super::{Commands, Manifest, is_plain_name, mobile};
use crate::scan::tasks::is_routine_in_camel_case;
use crate::scan::tree::split;

const GRADLE_TASKS: [&str; 7] = [
    "assemble", "build", "check", "classes", "clean", "tasks", "test",
];

pub(super) fn rust(manifest: &Manifest, commands: &mut Commands) {
    commands.list(
        "cargo",
        &[
            "bench", "build", "check", "clippy", "doc", "fetch", "fmt", "info", "metadata",
            "search", "test", "tree",
        ],
    );
    if manifest.has_near(&[".config/nextest.toml"]) {
        commands.list("cargo", &["nextest run"]);
    }
    commands.always_ask("cargo", &["publish", "yank"]);
    commands.check(manifest, "cargo test");
    commands.may_create(manifest, "Cargo.lock");
}

pub(super) fn go(manifest: &Manifest, commands: &mut Commands) {
    commands.list(
        "go",
        &[
            "build",
            "doc",
            "fmt",
            "generate ./...",
            "list",
            "mod download",
            "mod tidy",
            "mod verify",
            "mod why",
            "test",
            "tool cover",
            "vet",
        ],
    );
    commands.list("gofmt", &[""]);
    commands.list("golangci-lint", &["fmt", "run"]);
    commands.check(manifest, "go test");
    commands.may_create(manifest, "go.sum");
}

pub(super) fn maven(manifest: &Manifest, commands: &mut Commands) {
    let goals = [
        "clean compile",
        "clean test",
        "clean verify",
        "compile",
        "package",
        "test",
        "test-compile",
        "verify",
    ];
    let program = if manifest.has_near(&["mvnw"]) {
        "./mvnw"
    } else {
        "mvn"
    };
    commands.list("mvn", &goals);
    commands.list(program, &goals);
    commands.always_ask(program, &["deploy", "release:perform"]);
    commands.check(manifest, format!("{program} test"));
}

pub(super) fn gradle(manifest: &Manifest, commands: &mut Commands) {
    let wrapper = manifest.directory_with("gradlew");
    let program = if wrapper.is_some() {
        "./gradlew"
    } else {
        "gradle"
    };
    commands.list(program, &GRADLE_TASKS);
    commands.always_ask(program, &["publish"]);
    let of_plugins = mobile::plugin_tasks(&manifest.text());
    commands.list(program, &of_plugins);
    // Android names its tasks after the app's variants, which only the instructions tell.
    let shown = manifest
        .instructions
        .commands()
        .filter_map(|it| it.strip_prefix(program));
    let shown = shown.flat_map(str::split_whitespace).filter(|task| {
        is_plain_name(task.trim_start_matches(':')) && is_routine_in_camel_case(task)
    });
    commands.list(program, &shown.collect::<Vec<_>>());
    let subproject = split(manifest.path)
        .0
        .strip_prefix(wrapper.unwrap_or_default())
        .unwrap_or_default();
    if !subproject.is_empty()
        && subproject
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || "/-_".contains(it))
    {
        let project = subproject.replace('/', ":");
        let usual = of_plugins
            .iter()
            .filter(|task| matches!(**task, "assembleDebug" | "testDebugUnitTest"));
        for task in ["build", "test"].iter().chain(usual) {
            commands.list(program, &[&format!(":{project}{task}")]);
        }
    }
    let is_unit_test = |task: &&str| {
        task.starts_with("test") && is_plain_name(task) && is_routine_in_camel_case(task)
    };
    let mut shown = manifest
        .instructions
        .commands()
        .filter_map(|it| it.strip_prefix(program)?.split_whitespace().next());
    let test = shown.find(is_unit_test).unwrap_or("test");
    commands.check(manifest, format!("{program} {test}"));
}

pub(super) fn sbt(manifest: &Manifest, commands: &mut Commands) {
    commands.list("sbt", &["compile", "test"]);
    commands.always_ask("sbt", &["publish"]);
    commands.check(manifest, "sbt test");
}

pub(super) fn dotnet(manifest: &Manifest, commands: &mut Commands) {
    commands.list("dotnet", &["build", "format", "restore", "test"]);
    commands.always_ask("dotnet", &["ef database drop", "nuget push"]);
    commands.check(manifest, "dotnet test");
}
