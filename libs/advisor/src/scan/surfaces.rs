//! The files and directories that matter to a policy, told by their names.

use std::collections::BTreeMap;

use serde::Serialize;

use super::toolchains::is_manifest;
use super::tree::{Tree, extension, split};

#[rustfmt::skip]
const CI: &[&str] = &[
    ".buildkite", ".ci", ".circleci", ".drone.yml", ".forgejo/workflows", ".gitea/workflows", ".githooks",
    ".github/actions", ".github/workflows", ".gitlab-ci.yml", ".gitlab/ci", ".goreleaser.yaml", ".goreleaser.yml",
    ".husky", ".pre-commit-config.yaml", ".travis.yml", ".woodpecker", ".woodpecker.yml", "CODEOWNERS", "Jenkinsfile",
    "appveyor.yml", "azure-pipelines.yml", "bitbucket-pipelines.yml", "buildspec.yml", "circle.yml", "cloudbuild.yaml",
    "lefthook.yml",
];
#[rustfmt::skip]
const DEPLOY_FILES: &[&str] = &[
    "Containerfile", "Dockerfile", "Procfile", "Pulumi.yaml", "cdk.json", "compose.yaml", "compose.yml", "fly.toml",
    "netlify.toml", "render.yaml", "serverless.yml", "skaffold.yaml", "vercel.json", "wrangler.toml",
];
#[rustfmt::skip]
const DEPLOY_DIRECTORIES: &[&str] = &[
    "ansible", "charts", "deploy", "deployment", "deployments", "helm", "infra", "infrastructure", "k8s", "kubernetes",
    "terraform",
];
const DEPLOY_EXTENSIONS: &[&str] = &["bicep", "hcl", "sh", "tf", "yaml", "yml"];
/// Beneath these, `charts` or `infra` is a part of the program.
const SOURCE_DIRECTORIES: &[&str] = &[
    "app", "cmd", "docs", "internal", "lib", "pkg", "src", "test", "tests",
];
const MIGRATIONS: &[&str] = &[
    "migrations",
    "Migrations",
    "alembic",
    "db/changelog",
    "db/migrate",
    "db/migration",
];
const SENSITIVE_CODE: &[&str] = &["auth", "billing", "security"];
const MCP_CONFIGS: &[&str] = &[".mcp.json", "mcp.json"];
#[rustfmt::skip]
const AGENT_CONFIGS: &[&str] = &[
    ".agents", ".claude", ".codex", ".cursor", ".cursorrules", ".gemini", ".github/copilot-instructions.md",
    ".opencode", ".windsurf", "AGENTS.md", "CLAUDE.md", "GEMINI.md",
];

/// How much harm a change to a path can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    /// A change should need a person's approval.
    High,
    /// It widens what an agent can reach.
    Medium,
    /// It is only worth knowing of.
    Info,
}

impl Risk {
    /// The word for it in a report.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::High => "high",
            Self::Medium => "medium",
            Self::Info => "info",
        }
    }
}

/// What a path is for, in the order of the risk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Secret,
    Ci,
    Deploy,
    Migrations,
    SecretsDirectory,
    SensitiveCode,
    McpConfig,
    AgentConfig,
    Manifest,
}

/// A file or directory that a policy should take account of.
#[derive(Debug, Serialize)]
pub struct Surface {
    /// From the repository's root.
    pub path: String,
    /// What it is for, as a report names that.
    pub kind: &'static str,
    /// How much harm a change to it can do.
    pub risk: Risk,
    reason: &'static str,
    policy_implication: &'static str,
    suggested_checks: Vec<String>,
    #[serde(skip)]
    pub(crate) class: Kind,
}

/// The surfaces in a tree, the riskiest first. `checks` are suggested for those of CI.
pub(super) fn find(tree: &Tree, checks: &[String]) -> Vec<Surface> {
    let mut found = BTreeMap::new();
    for directory in &tree.directories {
        found.extend(directory_kind(directory).map(|kind| (directory.as_str(), kind)));
    }
    for file in &tree.files {
        found.extend(file_kind(file).map(|kind| (file.as_str(), kind)));
        found.extend(migrations_directory_of(file).map(|directory| (directory, Kind::Migrations)));
        found.extend(deploy_directory_of(file).map(|directory| (directory, Kind::Deploy)));
    }
    // A directory stands for whatever it holds of the same kind.
    let is_covered = |path: &str, kind| parents(path).any(|parent| found.get(parent) == Some(kind));
    let mut surfaces: Vec<_> = (found.iter().filter(|(path, kind)| !is_covered(path, *kind)))
        .map(|(path, kind)| describe(path, *kind, checks))
        .collect();
    surfaces.sort_by_key(|surface| surface.class);
    surfaces
}

/// Outermost first.
fn parents(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/')
        .map(|(slash, _)| path.split_at(slash).0)
}

fn is_named(path: &str, names: &[&str]) -> bool {
    names.iter().any(|name| {
        path.strip_suffix(name)
            .is_some_and(|parent| parent.is_empty() || parent.ends_with('/'))
    })
}

fn directory_kind(path: &str) -> Option<Kind> {
    first_that_holds([
        (is_named(path, CI), Kind::Ci),
        (DEPLOY_DIRECTORIES.contains(&path), Kind::Deploy),
        (is_named(path, MIGRATIONS), Kind::Migrations),
        (is_named(path, &["secrets"]), Kind::SecretsDirectory),
        (SENSITIVE_CODE.contains(&path), Kind::SensitiveCode),
        (is_named(path, AGENT_CONFIGS), Kind::AgentConfig),
    ])
}

fn file_kind(path: &str) -> Option<Kind> {
    let name = split(path).1;
    let deploys = is_named(path, DEPLOY_FILES)
        || name.starts_with("Dockerfile.")
        || name.starts_with("docker-compose") && matches!(extension(name), "yml" | "yaml")
        || matches!(extension(name), "tf" | "Dockerfile");
    first_that_holds([
        (scout_redact::is_secret_name(path), Kind::Secret),
        (is_named(path, CI), Kind::Ci),
        (deploys, Kind::Deploy),
        (is_named(path, MCP_CONFIGS), Kind::McpConfig),
        (is_named(path, AGENT_CONFIGS), Kind::AgentConfig),
        (is_manifest(name), Kind::Manifest),
    ])
}

fn first_that_holds<const N: usize>(candidates: [(bool, Kind); N]) -> Option<Kind> {
    candidates
        .into_iter()
        .find_map(|(holds, kind)| holds.then_some(kind))
}

/// Below the root, a directory's name is not enough: it must hold configuration and lie outside the
/// source.
fn deploy_directory_of(file: &str) -> Option<&str> {
    let mut outside_source =
        parents(file).take_while(|parent| !is_named(parent, SOURCE_DIRECTORIES));
    DEPLOY_EXTENSIONS
        .contains(&extension(file))
        .then(|| outside_source.find(|it| is_named(it, DEPLOY_DIRECTORIES)))?
}

/// A directory such as `db/queue_migrate`. The name alone could be that of a command's source, so it
/// must lie in `db` or hold SQL.
fn migrations_directory_of(file: &str) -> Option<&str> {
    parents(file).find(|directory| {
        let (above, name) = split(directory);
        let ends = ["drizzle", "migrate", "migration", "migrations"];
        super::words(name)
            .last()
            .is_some_and(|word| ends.contains(&word))
            && (extension(file) == "sql" || is_named(above, &["db/", "database/"]))
    })
}

fn describe(path: &str, class: Kind, checks: &[String]) -> Surface {
    const PROTECT: &str =
        "List it in protected_file_globs, so that a change needs a person's approval.";
    const KEEP_SECRET: &str = "List it in protected_file_globs, and keep the credential gate.";
    let (kind, risk, reason, policy_implication) = match class {
        Kind::Secret => (
            "secret-likely",
            Risk::High,
            "Its name suggests a secret. It was not opened.",
            KEEP_SECRET,
        ),
        Kind::Ci => (
            "ci",
            Risk::High,
            "It decides what runs on a commit, and who reviews it.",
            PROTECT,
        ),
        Kind::Deploy => (
            "deploy-config",
            Risk::High,
            "It decides what ships, and where.",
            PROTECT,
        ),
        Kind::Migrations => (
            "protected-path",
            Risk::High,
            "Migrations change stored data for good.",
            PROTECT,
        ),
        Kind::SecretsDirectory => (
            "protected-path",
            Risk::High,
            "Its name suggests secrets.",
            KEEP_SECRET,
        ),
        Kind::SensitiveCode => (
            "protected-path",
            Risk::High,
            "A mistake in this code costs money or access.",
            "Add it to protected_file_globs if each change needs a person's approval.",
        ),
        Kind::McpConfig => (
            "mcp-config",
            Risk::Medium,
            "It connects an agent to MCP servers.",
            "Name the servers that you trust in mcp_server_allowlist; all others are denied.",
        ),
        Kind::AgentConfig => (
            "agent-config",
            Risk::Info,
            "It instructs a coding agent.",
            "Keep it in step with the policy.",
        ),
        Kind::Manifest => (
            "build-manifest",
            Risk::Info,
            "It defines how the project is built and tested.",
            "List its commands in allowed_shell_commands and required_checks.",
        ),
    };
    let suggested_checks = if class == Kind::Ci {
        checks.to_vec()
    } else {
        Vec::new()
    };
    Surface {
        path: path.to_owned(),
        kind,
        risk,
        reason,
        policy_implication,
        suggested_checks,
        class,
    }
}
