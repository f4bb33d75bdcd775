//! The hook, the end-of-turn check, `check` and the verifier class every path alike.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::symlink;

use fastrand::Rng;
use scout_testkit::Sandbox;
use serde_json::{Value, json};

use crate::turn::{prompt, stop_with};

const DIRECTORIES: [&str; 9] = [
    "",
    "src/",
    "src/infra/",
    "src/.claude/",
    "docs/",
    "infra/",
    ".github/",
    "clés/",
    "frontier-scout-approvals/",
];
const NAMES: [&str; 6] = ["a.md", "b.py", "KEY.PEM", "CODEOWNERS", "a b", ".mcp.json"];
const GLOBS: [&str; 11] = [
    "**",
    "src/",
    "src/*.py",
    "*.md",
    "/a.md",
    "{docs,src}/**",
    "infra/**",
    "/infra/",
    "*.pem",
    "cl?s/**",
    ".github/**",
];
const ROUNDS: u64 = 6;
/// The end-of-turn check shows no more than this.
const PATHS_IN_A_ROUND: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Allowed,
    OutOfScope,
    Protected,
}

fn class_of(rule_id: &Value) -> Class {
    match rule_id.as_str().unwrap() {
        "path.allowed" => Class::Allowed,
        "path.out_of_scope" => Class::OutOfScope,
        "path.protected" | "guard.protected" => Class::Protected,
        other => panic!("{other} is no class of path"),
    }
}

fn by_hook(sandbox: &Sandbox, path: &str) -> Class {
    sandbox.file_tool("Write", path).ok();
    class_of(&sandbox.receipts().pop().unwrap()["reasons"][0]["rule_id"])
}

fn by_check(sandbox: &Sandbox, paths: &[&str]) -> Vec<Class> {
    let arguments = [&["check", "", "--json", "--changed-files"], paths].concat();
    let assessment = sandbox.scout(&arguments).json();
    let reasons = assessment["reasons"].as_array().unwrap();
    reasons.iter().map(|it| class_of(&it["rule_id"])).collect()
}

fn by_turn_check(report: &str, path: &str) -> Class {
    if report.contains(&format!("- {path} (protected)")) {
        Class::Protected
    } else if report.contains(&format!("- {path} (out of scope)")) {
        Class::OutOfScope
    } else {
        Class::Allowed
    }
}

/// The classes of the paths that the last commit changed, but for those that are allowed.
fn by_verifier(sandbox: &Sandbox) -> BTreeMap<String, Class> {
    // A receipt would change the finding on a protected path.
    sandbox.git(&["clone", "-q", ".", "../clone"]);
    let arguments = [
        "verify-pr",
        "--repo",
        "../clone",
        "--base",
        "HEAD~",
        "--json",
    ];
    let evidence = sandbox.scout(&arguments).json();
    let mut classes = BTreeMap::new();
    for finding in evidence["findings"].as_array().unwrap() {
        let class = match finding["code"].as_str().unwrap() {
            "PROTECTED_NO_RECEIPT" => Class::Protected,
            "SCOPE_OUTSIDE_ALLOWED" => Class::OutOfScope,
            _ => continue,
        };
        classes.insert(finding["path"].as_str().unwrap().to_owned(), class);
    }
    classes
}

#[test]
fn all_four_agree_under_random_policies() {
    let mut seen = BTreeSet::new();
    for seed in 0..ROUNDS {
        let mut random = Rng::with_seed(seed);
        let policy = json!({
            "allowed_file_globs": random.choose_multiple(GLOBS, 4),
            "protected_file_globs": random.choose_multiple(GLOBS.into_iter().skip(1), 2),
            "codeowners_review": seed % 2 == 0,
        });
        let mut paths = BTreeSet::from(["docs/CODEOWNERS".to_owned()]);
        while paths.len() < PATHS_IN_A_ROUND {
            let (directory, name) = (random.choice(DIRECTORIES), random.choice(NAMES));
            paths.insert(format!("{}{}", directory.unwrap(), name.unwrap()));
        }
        let paths: Vec<_> = paths.iter().map(String::as_str).collect();

        let sandbox = Sandbox::guarded(&policy);
        sandbox.commit("Start");
        let hook: Vec<_> = paths.iter().map(|it| by_hook(&sandbox, it)).collect();
        let check = by_check(&sandbox, &paths);
        prompt(&sandbox);
        paths.iter().for_each(|path| sandbox.write(path, "a"));
        let report = crate::user_message(&stop_with(&sandbox, &json!({})));
        sandbox.commit("Change");
        let verifier = by_verifier(&sandbox);

        assert_eq!(check.len(), paths.len());
        for ((path, hook), check) in paths.iter().zip(hook).zip(check) {
            let verifier = verifier.get(*path).copied().unwrap_or(Class::Allowed);
            let others = [check, by_turn_check(&report, path), verifier];
            assert_eq!(others, [hook; 3], "{path} under {policy}");
            seen.insert(hook);
        }
    }
    assert_eq!(seen.len(), 3);
}

#[test]
fn a_link_counts_for_what_it_leads_to_or_stands_for() {
    let policy = json!({"allowed_file_globs": ["**"], "protected_file_globs": ["infra/**"]});
    let sandbox = Sandbox::guarded(&policy);
    sandbox.write("infra/a", "");
    sandbox.write("src/a", "");
    symlink("infra", sandbox.path("link")).unwrap();
    sandbox.commit("Start");
    assert_eq!(by_hook(&sandbox, "link/a"), Class::Protected);
    assert_eq!(by_check(&sandbox, &["link/a"]), [Class::Protected]);

    assert_eq!(sandbox.bash("ln -s ../docs src/infra").decision(), "ask");
    prompt(&sandbox);
    symlink("../docs", sandbox.path("src/infra")).unwrap();
    let report = crate::user_message(&stop_with(&sandbox, &json!({})));
    assert_eq!(by_turn_check(&report, "src/infra"), Class::Protected);
    sandbox.commit("Link");
    assert_eq!(by_verifier(&sandbox)["src/infra"], Class::Protected);
}
