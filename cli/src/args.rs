//! The arguments that many commands share, and what they resolve to.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use scout_advisor::scan::Scan;
use scout_advisor::starter;
use scout_policy::layers::places;
use scout_policy::{Effective, Layer, Layers, LoadedPolicy};
use scout_proto::Agent;
use scout_proto::layout::POLICY_FILE;
use scout_repo::Checkout;
use scout_sys::PathExt;

use crate::output::{self, BadPolicy};

#[derive(clap::Args)]
pub(crate) struct RepoArgs {
    /// A directory in the repository
    #[arg(long, value_name = "DIR", default_value = ".")]
    repo: PathBuf,
}

impl RepoArgs {
    pub(crate) fn as_typed(&self) -> &Path {
        &self.repo
    }

    /// The directory itself, absolute and with symlinks resolved.
    pub(crate) fn directory(&self) -> Result<PathBuf> {
        let given = self.repo.display();
        let directory = self
            .repo
            .canonical()
            .with_context(|| format!("cannot open the directory `{given}`"))?;
        ensure!(
            directory.is_dir(),
            "`{given}` is not a directory; give `--repo` the repository's directory"
        );
        Ok(directory)
    }

    /// The checkout whose policy the hook applies here: for a submodule without one, its
    /// superproject.
    pub(crate) fn checkout(&self) -> Result<Checkout> {
        scout_agents::guarding(&self.directory()?)?.map_or_else(|| self.nearest_checkout(), Ok)
    }

    /// The checkout that holds the directory; outside git, the directory itself.
    pub(crate) fn nearest_checkout(&self) -> Result<Checkout> {
        Ok(Checkout::discover(&self.directory()?)?)
    }
}

#[derive(clap::Args)]
pub(crate) struct PolicyArgs {
    #[command(flatten)]
    pub(crate) repo: RepoArgs,
    /// The policy file [default: frontier-scout.policy.json at the root of the repository]
    #[arg(long, value_name = "FILE")]
    pub(crate) policy: Option<PathBuf>,
}

impl PolicyArgs {
    pub(crate) fn path(&self, checkout: &Checkout) -> PathBuf {
        self.policy
            .clone()
            .unwrap_or_else(|| checkout.root.join(POLICY_FILE))
    }

    pub(crate) fn load(&self) -> Result<(Checkout, LoadedPolicy)> {
        let checkout = self.repo.checkout()?;
        let policy = load_policy(&self.path(&checkout))?;
        Ok((checkout, policy))
    }

    /// The policy that the hook applies here, with all its layers.
    pub(crate) fn in_force(&self) -> Result<(Checkout, Effective)> {
        let checkout = self.repo.checkout()?;
        let layers = other_layers(&checkout)?;
        let effective = match &self.policy {
            Some(file) => Effective::new(load_policy(file)?, layers)?,
            None => Effective::in_checkout(&checkout, layers).map_err(|error| BadPolicy {
                file: output::shown_path(&self.path(&checkout)),
                error,
            })?,
        };
        Ok((checkout, effective))
    }

    /// The policy in force. Where there is none at all, the starter stands in for the repository's.
    pub(crate) fn in_force_or_starter(&self) -> Result<(Checkout, Effective)> {
        if other_layers(&self.repo.checkout()?)?.has(Layer::Organisation) {
            return self.in_force();
        }
        self.in_force_with_starter()
    }

    /// The policy in force, with the starter in place of a repository's policy that was never
    /// written.
    pub(crate) fn in_force_with_starter(&self) -> Result<(Checkout, Effective)> {
        let (checkout, policy) = self.load_or_starter()?;
        let effective = Effective::new(policy, other_layers(&checkout)?)?;
        Ok((checkout, effective))
    }

    /// In a repository that was never set up, the policy that `init` would write stands in.
    pub(crate) fn load_or_starter(&self) -> Result<(Checkout, LoadedPolicy)> {
        let checkout = self.repo.checkout()?;
        if self.policy.is_some() || scout_agents::has_opted_in(&checkout) {
            return self.load();
        }
        output::warn(format!(
            "there is no {POLICY_FILE}, so this uses the starter that `frontier-scout init` writes"
        ));
        let policy = starter::policy(&Scan::of(&checkout.root), Vec::new())?;
        Ok((checkout, policy))
    }
}

/// The layers that apply beside the repository's policy, for this user on this machine.
pub(crate) fn other_layers(checkout: &Checkout) -> Result<Layers> {
    let paths = places::all(checkout, &scout_agents::own_environment());
    Ok(Layers::read(&paths)?)
}

/// The directory under which this checkout's receipts lie.
pub(crate) fn journal_root(checkout: &Checkout) -> PathBuf {
    let root = scout_agents::journal_root(checkout);
    if root.exists() {
        return root;
    }
    checkout.main_root.clone()
}

/// On failure, the error is printed with the faulty line underlined.
pub(crate) fn load_policy(path: &Path) -> Result<LoadedPolicy> {
    Ok(LoadedPolicy::read(path).map_err(|error| BadPolicy {
        file: output::shown_path(path),
        error,
    })?)
}

/// Reads an agent's name, and lists the names in the help.
pub(crate) fn agent_parser() -> impl TypedValueParser<Value = Agent> {
    PossibleValuesParser::new(Agent::ALL.map(Agent::name))
        .try_map(|name| Agent::named(&name).ok_or("there is no such agent"))
}

/// Each of these agents once, in the usual order.
pub(crate) fn distinct(agents: &[Agent]) -> Vec<Agent> {
    Agent::ALL
        .into_iter()
        .filter(|agent| agents.contains(agent))
        .collect()
}

/// Whether a person is there to answer a question.
pub(crate) fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks a question on standard error. Anything but yes, the end of the input included, is no.
pub(crate) fn confirm(question: &str) -> Result<bool> {
    anstream::eprint!("{question} [y/N] ");
    let mut answer = String::new();
    io::stdin()
        .read_line(&mut answer)
        .context("cannot read the answer")?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
