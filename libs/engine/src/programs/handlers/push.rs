//! Works out which branches a `git push` can update, and asks where one is protected.

use super::branches::{checkout_of, current_branches, is_branch_name};
use crate::judge::{Judge, Ruling};
use crate::list::has;
use crate::programs::run::{Run, RunContext};
use crate::programs::{CommandLine, Risk, Stake};
use crate::{Cause, Effect, Invocation, Push, Span};
use scout_policy::Key;
use scout_repo::{Checkout, GitConfig};

const PLAIN_FLAGS: &str = "-q -u -v --quiet --set-upstream --verbose";
/// What reading git's settings costs, in bytes of work.
const SETTINGS_COST: usize = 4096;

/// Records what a push updates. Any other command is left alone.
pub(super) fn judge_push(context: &mut RunContext, run: &Run) {
    let line = run.line;
    let pushes = match line.name.as_str() {
        "git tag" | "npm version" | "pnpm version" | "yarn version" => {
            context.judge.progress.branches.may_have_tagged |= !line.operands.is_empty();
            return;
        }
        "git push" if is_dry_run(line) => return,
        "git push" => {
            let work =
                SETTINGS_COST + context.judge.progress.branches.switches.len() * line.words.len();
            if !context.judge.spend(work, run.site.span) {
                return;
            }
            tags(context, run);
            pushes_of(context.judge, run)
        }
        "git send-pack" | "git http-push" => None,
        "git subtree" if line.words.iter().any(|word| word.text == "push") => None,
        _ => return,
    };
    let anywhere = || {
        let remote = line
            .operands
            .first()
            .and_then(|remote| remote.argument.exact())
            .filter(|name| is_remote_name(name));
        vec![Push {
            remote: remote.map(str::to_owned),
            branch: None,
            is_plain: false,
        }]
    };
    for push in pushes.unwrap_or_else(anywhere) {
        record(context.judge, push, run.site.span);
    }
}

/// Objects to a tag that is pushed by its name.
fn tags(context: &mut RunContext, run: &Run) {
    let Some(checkout) = run
        .site
        .directory
        .and_then(|it| Checkout::discover(&it.real).ok())
    else {
        return;
    };
    let may_be_new = context.judge.progress.branches.may_have_tagged;
    let is_tag = |name: &str| {
        name == "tag"
            || name.contains("tags/")
            || checkout.has_tag(name)
            || (may_be_new && !is_head(name) && !checkout.has_branch(name))
    };
    let mut refspecs = run
        .line
        .operands
        .iter()
        .skip(1)
        .filter(|it| !run.spells(it.at));
    let names_tag = |text: &str| text.trim_start_matches('+').split(':').any(is_tag);
    if let Some(tag) = refspecs.find(|refspec| names_tag(&refspec.argument.text)) {
        let invocation = Invocation::with(&run.line.name, tag.argument.shown());
        let risk = Risk::new(
            Stake::Publishes,
            "publishes a tag, which often starts a release",
        );
        context.at_stake(invocation, risk, tag.argument.span);
    }
}

/// Records a push, by whether its branch is protected.
pub(crate) fn record(judge: &mut Judge, push: Push, span: impl Into<Option<Span>>) {
    let ruling = match &push.branch {
        Some(branch) => match judge.effective.protected_branches().find(branch) {
            Some(rule) => Ruling::new(Effect::Push(push), Cause::ProtectedBranch)
                .by(Key::ProtectedBranches, rule),
            None => Ruling::new(Effect::Push(push), Cause::UnprotectedBranch),
        },
        None if judge.policy.protected_branches.is_empty() => {
            Ruling::new(Effect::Push(push), Cause::UnprotectedBranch)
        }
        None => Ruling::new(Effect::Push(push), Cause::ProtectedBranch),
    };
    judge.record(ruling, span);
}

fn is_dry_run(line: &CommandLine) -> bool {
    let may_undo = line
        .flags
        .iter()
        .any(|flag| flag.name.starts_with("--no-d"));
    line.has_flag("-n --dry-run") && !may_undo && line.unsure.is_none()
}

/// A URL can hold a password, so only a name is kept.
fn is_remote_name(word: &str) -> bool {
    !word.contains([':', '/']) && !word.starts_with(['.', '~'])
}

/// None where the push may reach any branch.
fn pushes_of(judge: &mut Judge, run: &Run) -> Option<Vec<Push>> {
    let line = run.line;
    if line.unsure.is_some() || line.has_flag("--all --branches --mirror") {
        return None;
    }
    let operands: Vec<_> = line
        .operands
        .iter()
        .map(|operand| operand.argument.exact())
        .collect::<Option<_>>()?;
    let refspecs = operands.get(1..).unwrap_or_default();
    if refspecs.is_empty() && line.has_flag("--tags") {
        return Some(Vec::new());
    }
    let checkout = checkout_of(run)?;
    let config = GitConfig::read(&checkout, judge.context.home.as_deref()).ok()?;
    let repository = Repository {
        current: current_branches(judge, &checkout, run),
        has_switched: !judge.progress.branches.switches.is_empty(),
        checkout,
        config,
    };
    let mut branches = Vec::new();
    for refspec in refspecs {
        branches.extend(repository.destinations(refspec.trim_start_matches('+'))?);
    }
    if refspecs.is_empty() {
        branches = repository.default_destinations()?;
    }
    let uses_current = refspecs.is_empty()
        || refspecs
            .iter()
            .any(|refspec| is_head(refspec.trim_start_matches('+')));
    judge.progress.branches.is_pushed_upstream |= uses_current && judge.progress.pipes.inside;

    let remote = match operands.first() {
        Some(name) => is_remote_name(name).then(|| (*name).to_owned()),
        None => repository.default_remote(),
    };
    let is_plain = remote.is_some()
        && judge
            .places
            .in_repo(&repository.checkout.root)
            .is_some_and(|rest| rest.as_os_str().is_empty())
        && line
            .flags
            .iter()
            .all(|flag| flag.level == 0 || has(PLAIN_FLAGS, &flag.name))
        && refspecs
            .iter()
            .all(|refspec| repository.keeps_its_name(refspec));
    let push = |branch: String| Push {
        remote: remote.clone(),
        is_plain: is_plain && !branch.starts_with("refs/"),
        branch: Some(branch),
    };
    Some(branches.into_iter().map(push).collect())
}

fn is_head(word: &str) -> bool {
    word == "@" || word.eq_ignore_ascii_case("HEAD")
}

/// A ref's name without the prefix of a branch.
fn short_name(name: &str) -> Option<String> {
    let short = name
        .strip_prefix("refs/heads/")
        .or(name.strip_prefix("heads/"))
        .unwrap_or(name);
    is_branch_name(short).then(|| short.to_owned())
}

/// What decides where a push goes, besides its words.
struct Repository {
    checkout: Checkout,
    config: GitConfig,
    current: Option<Vec<String>>,
    /// The command may have made branches, whose upstream the files do not show yet.
    has_switched: bool,
}

impl Repository {
    fn destinations(&self, refspec: &str) -> Option<Vec<String>> {
        match refspec.rsplit_once(':') {
            Some((_, destination)) => Some(vec![short_name(destination)?]),
            None if self.has_push_mappings() => None,
            None if is_head(refspec) => self.current.clone(),
            None => self.with_upstreams(&short_name(refspec)?),
        }
    }

    /// Whether the refspec sends a branch to the one of the same name, without force.
    fn keeps_its_name(&self, refspec: &str) -> bool {
        let Some((source, destination)) = refspec.split_once(':') else {
            return !refspec.starts_with('+');
        };
        let sources = match is_head(source) {
            true => self.current.clone(),
            false => short_name(source).map(|name| vec![name]),
        };
        sources.is_some() && sources == short_name(destination).map(|name| vec![name])
    }

    /// Where a push with no refspec goes.
    fn default_destinations(&self) -> Option<Vec<String>> {
        if self.has_push_mappings() || self.modes().contains(&"matching") {
            return None;
        }
        let mut destinations = Vec::new();
        for branch in self.current.as_ref()? {
            destinations.extend(self.with_upstreams(branch)?);
        }
        Some(destinations)
    }

    /// The branch, and what it tracks if `push.default` may send it there.
    fn with_upstreams(&self, branch: &str) -> Option<Vec<String>> {
        if self.checkout.is_branch_alias(branch) {
            return None;
        }
        let mut destinations = vec![branch.to_owned()];
        if self
            .modes()
            .iter()
            .any(|mode| has("upstream tracking", mode))
        {
            if self.has_switched {
                return None;
            }
            for upstream in self
                .config
                .possible_values(&format!("branch.{branch}.merge"))
            {
                destinations.push(short_name(upstream)?);
            }
        }
        Some(destinations)
    }

    fn modes(&self) -> Vec<&str> {
        self.config.possible_values("push.default")
    }

    /// Whether some remote has refspecs of its own to push by, or is a mirror.
    fn has_push_mappings(&self) -> bool {
        self.config.sets_any(|key| {
            key.starts_with("remote.") && (key.ends_with(".push") || key.ends_with(".mirror"))
        })
    }

    /// The remote of a push that names none, if only one is possible.
    fn default_remote(&self) -> Option<String> {
        let [branch] = self.current.as_deref()? else {
            return None;
        };
        let keys = [
            format!("branch.{branch}.pushremote"),
            "remote.pushdefault".to_owned(),
            format!("branch.{branch}.remote"),
        ];
        let mut candidates = keys.iter().map(|key| self.config.possible_values(key));
        match candidates.find(|values| !values.is_empty()).as_deref() {
            Some([name]) if is_remote_name(name) => Some((*name).to_owned()),
            None if !self.has_switched => Some("origin".to_owned()),
            _ => None,
        }
    }
}
