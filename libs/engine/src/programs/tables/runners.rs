//! Commands that do whatever their next argument says, so that listing one would list everything.

use crate::list::has;

/// Programs that run a command as another user.
pub(crate) const PRIVILEGED: &str = "doas pkexec su sudo";
/// Interpreters, database clients and agents. Any use of one can run code.
const EVALUATORS: &str = "aider babel-node bb clickhouse clickhouse-client clj clojure copilot \
    cqlsh cursor-agent duckdb elixir emacs erl escript esno gemini ghci groovy guile iex influx \
    ipython irb java jiti jruby jshell julia jupyter kotlin litecli lua luajit mariadb mongo \
    mongosh mycli mysql nu ocaml octave opencode osascript perl pgcli php powershell pry psql pwsh \
    pypy r racket redis-cli rscript ruby runghc runhaskell sbcl scala sqlcmd sqlite sqlite-utils \
    sqlplus tclsh ts-node tsx usql valkey-cli vite-node wasmtime xonsh zx";
/// Programs that are safe to list with one subcommand, script or target, but not with all of them.
const DISPATCHERS: &str = "ant asdf bazel bun bundle bunx cabal cargo cmake composer concurrently \
    conda corepack dart deno devbox direnv dotenv dotnet entr flutter gem go gradle gradlew grunt \
    gulp hatch hyperfine invoke just lerna mage make mamba micromamba mise mix moon mvn mvnw ninja \
    nix nix-shell nodemon nox npm npx nx parallel pdm pipenv pipx pixi pnpm pnpx poe poetry rails \
    rake rustup rye sbt stack swift task tox turbo uv uvx volta watchexec yarn zig";
/// Subcommands that take the thing to run as their argument.
const RUNNING_VERBS: &str = "call console dlx do eval exec execute foreach repl run run-many \
    run-script runner script shell tool watch workspace workspaces x";

/// Whether a rule for `allowed_shell_commands` or `command_wrappers` leaves it to the agent what is
/// run.
pub(crate) fn is_general_runner(rule: &str) -> bool {
    let words: Vec<_> = rule
        .split(' ')
        .filter(|word| !word.starts_with('-'))
        .map(program_name)
        .collect();
    let Some(last) = words.last() else {
        return true;
    };
    let evaluates = words.iter().any(|word| has(EVALUATORS, word));
    evaluates || has(DISPATCHERS, last) || (words.len() > 1 && has(RUNNING_VERBS, last))
}

/// `/usr/bin/lua5.4` is `lua`.
pub(crate) fn program_name(word: &str) -> String {
    let name = word.rsplit('/').next().unwrap_or(word).to_lowercase();
    let is_version = |character: char| character.is_ascii_digit() || character == '.';
    name.trim_end_matches(is_version).to_owned()
}
