//! Ways of asking a well-known program for its version or usage. Nothing is known of any other
//! program's `--version`.

use crate::list::has;
use crate::programs::CommandLine;

/// The one argument, and the programs that only print in answer to it.
const QUERIES: &[(&str, &str)] = &[
    (
        "--version",
        "awk aws az bash biome black brew bun bundle c++ cargo cc clang clang++ claude cmake \
         composer conda cp curl dart deno docker docker-compose dotnet elixir eslint find \
         frontier-scout-daemon frontier-scout-hook g++ gcc gcloud gem gh git golangci-lint gradle \
         hugo java javac jest jq just make mise mvn mypy mysql ninja node npm npx perl php pip \
         pipx pnpm podman poetry pre-commit prettier protoc psql pyright pytest python rg rsync \
         ruby ruff rustc rustfmt rustup sed shellcheck sort sqlite3 swift tar terraform tsc uv \
         vitest wget xcodegen yarn yq zsh",
    ),
    (
        "--help",
        "brew bun cargo claude cmake curl deno docker dotnet gh jq just kubectl make mise mypy \
         node npm pip pnpm poetry python rg ruff rustc rustup swift terraform tsc uv yarn",
    ),
    ("-v", "bun node npm perl php pnpm tsc yarn"),
    ("-V", "cargo python rustc rustup ssh tmux uv"),
    ("-version", "ffmpeg java javac xcodebuild"),
    (
        "version",
        "docker gh git go golangci-lint helm openssl terraform zig",
    ),
];

pub(crate) fn is_version_query(line: &CommandLine) -> bool {
    let [_, query] = line.words else {
        return false;
    };
    QUERIES
        .iter()
        .any(|(argument, programs)| query.exact() == Some(argument) && has(programs, line.family()))
}
