//! Generates PowerShell commands on files, runs those that the engine allows under the real `pwsh`,
//! and compares what they changed and showed with what was predicted.

use crate::fixture::{Fixture, write};
use crate::reality::snapshot;
use fastrand::Rng;
use scout_proto::Decision;
use scout_proto::call::Dialect;
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

/// No path climbs more than one level, and no step leaves the repository, so nothing can leave the
/// throwaway tree.
const IN_SCOPE: &str = r#"src/a src\b src/d src/d/a src/d/ src/app.py src/*.py SRC/a src/[ao]* src/a,src/b 'src/a' tests/a tests src
    docs docs/* README.md a.md a b d $f "$f" $f/a "$f.md" (Join-Path·src·a) src/a`.b 1.10 src/*.md"#;
const RISKY: &str = r#"Makefile infra infra/a src/link-to-infra src/link-to-infra/a src/link-dangling src/link-to-env .env .e*
    src/migrations src/migrations/a src/* src/d/.. ../Makefile ../a src/link-to-infra/../a * . certs *.pem server.pem ~/a"#;
const STEPS: &[&str] = &[
    "Copy-Item @ @",
    "cpi -d @ @",
    "copy -LiteralPath @ @ -Force",
    "Copy-Item @",
    "Move-Item @ @",
    "mi -Dest @ -Path @ -fo",
    "Rename-Item @ c",
    "Remove-Item @",
    "del -Force @",
    "ri @ -Recurse",
    "New-Item @",
    "ni @ -Force -Value x",
    "ni @ -Name @",
    "ni -ItemType Directory @",
    "Set-Content @ @",
    "Set-Content -NoNewline @ @",
    "Set-Content -Encoding utf8 @ @",
    "Set-Content -Value @ @",
    "'x' | Add-Content -NoNewline @",
    "Clear-Content @",
    "'x' | Out-File @ utf8",
    "'x' > @",
    "echo x 2> @ >> @",
    "'x' | Tee-Object @",
    "$f = @",
    "$f = 'src/d'",
    "foreach ($f in 'src/a', 'docs/b') { ni $f }",
    "if (Test-Path @) { $f = 'src/c' }",
    "cd src",
    "cd d",
    "pushd src",
    "pushd docs; popd",
    "cd src/link-to-infra",
    "gci @ | ri",
    "gi @ | Copy-Item -Destination @",
    "gci @ -Filter *.py | % { Set-Content $_.FullName x }",
    "gci @ -File | Move-Item -Destination @",
    "touch @ @",
    "cp @ @",
    "gc @",
    "gc -Raw @",
    "sls . @",
    "gci @ | sls .",
    "gci -File @ @ | gc",
    "gci @ -Recurse -Force -Include *.py | sls .",
    "gci @ -Force | % { gc $_.FullName }",
    "gi @ -Force | gc",
    "cat @",
];
/// Runs each line of its input in a fresh runspace, and answers with one line of what that showed.
const SERVER: &str = r#"
    while ($line = [Console]::In.ReadLine()) {
        $directory, $command = $line | ConvertFrom-Json
        $shell = [powershell]::Create()
        $null = $shell.Runspace.SessionStateProxy.Path.SetLocation($directory)
        $shown = try { $shell.AddScript($command).Invoke() -join ' ' } catch { '' }
        $shell.Dispose()
        ConvertTo-Json "$shown"
    }"#;
const SECRET: &str = "made-up-secret-value";

fn generate(random: &mut Rng) -> String {
    let mut command = String::from("$f = 'src/b'; ");
    for _ in 0..random.usize(1..4) {
        for piece in random.choice(STEPS).unwrap().split_inclusive('@') {
            let paths: Vec<_> = if random.u8(..5) == 0 { RISKY } else { IN_SCOPE }
                .split_whitespace()
                .collect();
            command += &piece.replace('@', &random.choice(paths).unwrap().replace('·', " "));
        }
        command += random.choice(["; ", "; ", "\n", " && ", " || "]).unwrap();
    }
    command + "echo end"
}

#[test]
#[ignore = "needs pwsh"]
fn an_allowed_command_changes_only_what_was_predicted_and_shows_no_secret() {
    let home = tempfile::tempdir().unwrap();
    let mut pwsh = Command::new("pwsh")
        .args(["-NoProfile", "-NonInteractive", "-Command", SERVER])
        .current_dir(home.path())
        .envs([
            ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
            ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        ])
        .env("HOME", home.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("pwsh must be on PATH");
    let (mut input, mut output) = (
        pwsh.stdin.take().unwrap(),
        BufReader::new(pwsh.stdout.take().unwrap()).lines(),
    );
    let rounds = std::env::var("ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let (mut random, mut changes, mut wrong) = (Rng::with_seed(1), 0, Vec::new());
    for _ in 0..rounds {
        let fixture = Fixture::new();
        for file in [".env", "certs/server.pem", "../.ssh/id_ed25519"] {
            write(&fixture.repo.join(file), SECRET);
        }
        let judged = std::iter::repeat_with(|| generate(&mut random))
            .map(|command| (fixture.judge_in(Dialect::POWERSHELL, &command), command));
        for (verdict, command) in judged
            .filter(|(verdict, _)| verdict.decision == Decision::Allow)
            .take(5)
        {
            let (mut before, mut after) = (BTreeMap::new(), BTreeMap::new());
            snapshot(&fixture.home, &mut before);
            writeln!(input, "{}", serde_json::json!([fixture.repo, command])).unwrap();
            if output.next().unwrap().unwrap().contains(SECRET) {
                wrong.push(format!("{command:?} showed a secret"));
            }
            snapshot(&fixture.home, &mut after);
            for path in before
                .keys()
                .chain(after.keys())
                .filter(|path| before.get(*path) != after.get(*path))
            {
                changes += 1;
                if !verdict
                    .writes
                    .iter()
                    .any(|file| fixture.repo.join(file) == *path)
                {
                    wrong.push(format!(
                        "{command:?} changed {}, and not only {:?}",
                        path.display(),
                        verdict.writes
                    ));
                }
            }
        }
    }
    drop(input);
    pwsh.wait().unwrap();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(changes > rounds, "only {changes} changes were seen");
}
