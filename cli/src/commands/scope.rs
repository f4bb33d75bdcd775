//! `scope`: narrows the work on a branch to some of the allowed paths.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use scout_policy::allowed_glob_pattern;
use scout_policy::layers::task;
use scout_proto::state::SessionsDirectory;
use scout_repo::Checkout;
use serde_json::json;

use crate::args::RepoArgs;
use crate::audit;
use crate::output::{self, shown};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Directories, files or globs, from the root of the repository. Without any, show the scope
    #[arg(value_name = "GLOB", conflicts_with = "clear")]
    globs: Vec<String>,
    #[command(flatten)]
    repo: RepoArgs,
    /// Remove the branch's scope
    #[arg(long)]
    clear: bool,
    /// Print the scope as JSON
    #[arg(long, conflicts_with = "clear")]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let checkout = args.repo.checkout()?;
    ensure!(
        checkout.git_dir.is_dir(),
        "this is not a git repository, and a scope belongs to a branch; run this in one"
    );
    let branch = checkout.head().branch;
    let release_sessions = || {
        let sessions = SessionsDirectory::following_moves(&checkout.root, &checkout.git_dir);
        let noted = sessions.map_or(Ok(()), |sessions| sessions.note_scope_change());
        noted.context("cannot release the scope that a running session may keep")
    };
    if args.clear {
        release_sessions()?;
        if task::clear(&checkout, branch.as_deref()).context("cannot clear the scope")? {
            audit::record(&checkout, "scope --clear", Vec::new());
            say!("The scope is cleared.");
        } else {
            say!("This branch had no scope.");
        }
        return Ok(ExitCode::SUCCESS);
    }
    let branch = branch.context(
        "no branch is checked out, and a scope belongs to one; run `git switch -c NAME`",
    )?;
    if !args.globs.is_empty() {
        let globs = args.globs.iter().map(|typed| globs_for(typed, &checkout));
        let globs = globs.collect::<Result<Vec<_>>>()?.concat();
        task::set(&checkout, &branch, &globs).context("cannot set the scope")?;
        release_sessions()?;
        audit::record(&checkout, &format!("scope {}", globs.join(" ")), Vec::new());
        if !scout_agents::has_opted_in(&checkout) {
            output::warn("this repository has no policy; `frontier-scout init` writes one");
        }
    }
    show(&checkout, &branch, args.json)?;
    Ok(ExitCode::SUCCESS)
}

fn show(checkout: &Checkout, branch: &str, as_json: bool) -> Result<()> {
    let globs = task::globs(checkout, branch)?;
    if as_json {
        return output::json(&json!({"branch": branch, "globs": globs}));
    }
    let branch = shown(branch);
    let Some(globs) = globs else {
        say!("The branch {branch} has no scope. Set one with `frontier-scout scope GLOB...`.");
        return Ok(());
    };
    say!("On the branch {branch}, the agent may change only these, where the policy allows them:");
    for glob in globs {
        say!("  {}", shown(glob));
    }
    Ok(())
}

/// The name of a directory stands for all that is in it, and a path that exists is no pattern.
fn globs_for(typed: &str, checkout: &Checkout) -> Result<Vec<String>> {
    let glob = match Path::new(typed).strip_prefix(&checkout.root) {
        Ok(relative) => format!("/{}", relative.display()),
        Err(_) => typed.to_owned(),
    };
    allowed_glob_pattern(&glob).map_err(|why| anyhow!("bad glob `{typed}`: {why}"))?;
    let relative = glob.trim_start_matches('/');
    let path = checkout.root.join(relative);
    if path.is_dir() {
        return Ok(vec![format!(
            "{}/**",
            globset::escape(glob.trim_end_matches('/'))
        )]);
    }
    if path.exists() {
        return Ok(vec![globset::escape(&glob)]);
    }
    let fixed = relative.split('/').next().unwrap_or_default();
    if globset::escape(fixed) == fixed && !checkout.root.join(fixed).exists() {
        output::warn(format!(
            "there is no `{fixed}` at the root of the repository, where a scope's globs start"
        ));
    }
    if globset::escape(relative) != relative {
        return Ok(vec![glob]);
    }
    // A name that is not there yet may become a directory or a file.
    Ok(match glob.strip_suffix('/') {
        Some(directory) => vec![format!("{directory}/**")],
        None => vec![format!("{glob}/**"), glob],
    })
}
