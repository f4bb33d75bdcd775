//! Times the verifier beside frontier-scout 2.2.0 in one run, and then alone on up to 200,000
//! files.
//!
//! `REFERENCE_BIN=target/interop/python/bin/frontier-scout cargo bench -p scout-verifier`

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, fs};

use scout_policy::LoadedPolicy;
use scout_policy::lock::Lock;
use scout_proto::layout::{EXPORTED_RECEIPTS_DIR, LOCK_FILE, POLICY_FILE};
use scout_repo::git::Git;
use serde_json::{Value, json};
use tempfile::TempDir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SIZES: [usize; 5] = [5_000, 20_000, 50_000, 100_000, 200_000];
const LARGEST_FOR_REFERENCE: usize = 20_000;
const ROUNDS: usize = 3;
/// As in the policy that 2.2.0 writes for a new repository.
const PROTECTED: &str = "**/.env **/.env.* **/*.pem **/*.key **/id_rsa **/credentials* **/.npmrc **/.pypirc **/secrets/** \
                         **/migrations/** **/alembic/** **/*.tf **/k8s/** **/helm/** **/Dockerfile \
                         **/docker-compose*.y*ml .github/workflows/** infra/** deploy/**";
const ARGUMENTS: [&str; 2] = ["--base=main", "--json"];

fn main() -> Result<ExitCode> {
    if env::args().skip(1).eq(ARGUMENTS) {
        return Ok(act_as_the_verifier());
    }
    // Cargo starts a benchmark in its package's directory.
    let reference = env::var_os("REFERENCE_BIN")
        .map(|path| Path::new("..").join(path).canonicalize())
        .transpose()?;
    println!(
        "| files | receipts | ours | per file | peak memory | 2.2.0 | ratio |\n|---|---|---|---|---|---|---|"
    );
    for files in SIZES {
        let repo = repository(files)?;
        let (mut ours, mut theirs, mut memory) = (Vec::new(), Vec::new(), String::new());
        for _ in 0..ROUNDS {
            let time;
            (time, memory) = timed(&mut Command::new(env::current_exe()?), repo.path(), files)?;
            ours.push(time);
            if let Some(reference) = reference
                .as_ref()
                .filter(|_| files <= LARGEST_FOR_REFERENCE)
            {
                theirs.push(
                    timed(
                        Command::new(reference).args(["agent", "verify-pr"]),
                        repo.path(),
                        files,
                    )?
                    .0,
                );
            }
        }
        let ours = median(ours).unwrap_or_default();
        let beside =
            |theirs: Duration| format!("{theirs:.2?} | {:.1}", theirs.div_duration_f64(ours));
        let beside = median(theirs).map_or_else(|| " | ".to_owned(), beside);
        let per_file = ours.div_f64(files as f64);
        println!(
            "| {files} | {} | {ours:.1?} | {per_file:.1?} | {} | {beside} |",
            files / 2,
            memory.trim()
        );
    }
    Ok(ExitCode::SUCCESS)
}

/// The same as `frontier-scout-verify`, but on Linux it ends by telling its peak memory, which
/// leaves out git's.
fn act_as_the_verifier() -> ExitCode {
    let code = scout_verifier::main();
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    eprint!(
        "{}",
        status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))
            .unwrap_or_default()
    );
    code
}

/// From spawn to exit, with what it wrote to standard error.
fn timed(command: &mut Command, repo: &Path, files: usize) -> Result<(Duration, String)> {
    let started = Instant::now();
    let output = command
        .args(ARGUMENTS)
        .current_dir(repo)
        .env_remove("GITHUB_ACTIONS")
        .output()?;
    let elapsed = started.elapsed();
    let evidence: Value = serde_json::from_slice(&output.stdout)?;
    let result = ["verdict", "checked_files", "receipt_count"].map(|field| evidence.get(field));
    if json!(result) != json!(["pass", files, files / 2]) {
        return Err(format!("{command:?} gave {result:?}").into());
    }
    Ok((elapsed, String::from_utf8(output.stderr)?))
}

fn median(mut times: Vec<Duration>) -> Option<Duration> {
    times.sort_unstable();
    times.get(times.len() / 2).copied()
}

/// A branch that adds `files` files, with a receipt on disk for every second one.
fn repository(files: usize) -> Result<TempDir> {
    let allowed = ["src/**", "tests/**", "**/*.py", "**/*.md"];
    let policy = json!({"allowed_file_globs": allowed, "protected_file_globs": Vec::from_iter(PROTECTED.split(' '))});
    let hash = LoadedPolicy::parse(policy.to_string().as_bytes())?
        .hash()
        .to_owned();
    let commit =
        |branch| format!("commit refs/heads/{branch}\ncommitter bench <> 0 +0000\ndata 0\n");
    let file =
        |path: &str, text: &str| format!("M 100644 inline {path}\ndata {}\n{text}\n", text.len());
    let mut stream = commit("main")
        + &file(POLICY_FILE, &policy.to_string())
        + &file(LOCK_FILE, &Lock::render(&hash));
    writeln!(stream, "{}from refs/heads/main", commit("feature"))?;

    let repo = TempDir::new()?;
    let receipts = repo.path().join(EXPORTED_RECEIPTS_DIR);
    fs::create_dir(&receipts)?;
    for number in 0..files {
        let path = format!("src/package_{}/module_{number}.py", number / 200);
        stream += &file(&path, &number.to_string());
        if number % 2 == 0 {
            fs::write(
                receipts.join(format!("{number}.json")),
                format!("{:#}", receipt(number, &path, &hash)),
            )?;
        }
    }
    let git = Git::new(repo.path()).with_timeout(Duration::from_secs(600));
    git.run(["init", "--initial-branch=feature"])?;
    git.run_with_input(["fast-import"], stream.as_bytes())?;
    Ok(repo)
}

fn receipt(number: usize, path: &str, hash: &str) -> Value {
    json!({
        "receipt_id": format!("receipt-{number}"), "timestamp": "2026-01-02T03:04:05.678901+00:00", "repo": "/app",
        "task_summary": format!("Write: {path}"), "verdict": "allow", "decision": "allow", "kind": "agent-action",
        "policy_hash": hash, "tool_name": "Write", "tool_input_hash": "4cf29611a6693486",
        "reasons": [{"severity": "info", "rule_id": "path.allowed", "message": "the file is in scope"}],
        "files_considered": [path], "required_checks": [], "warnings": [], "frontier_scout_version": "2.2.0",
        "realized": null, "decision_model": null,
    })
}
