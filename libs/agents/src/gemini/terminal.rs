//! Whether Gemini CLI would show a prompt. Its events do not say, and a headless run hangs on an
//! ask.
//!
//! The answer comes from its process, through `/proc`. Where that cannot be read, the answer is no.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The variables that make Gemini CLI run headless even on a terminal.
pub(super) const CI_VARIABLES: [&str; 2] = ["CI", "GITHUB_ACTIONS"];

/// Whether the Gemini CLI that runs this hook shows its terminal interface, and has no rules
/// on its command line that a prompt of ours could override.
pub(super) fn can_prompt() -> bool {
    let is_in_ci = CI_VARIABLES
        .iter()
        .any(|name| env::var_os(name).is_some_and(|value| value == "true"));
    let Some(process) = gemini_process().filter(|_| !is_in_ci) else {
        return false;
    };
    let is_terminal = |descriptor| {
        fs::read_link(process.join(descriptor))
            .is_ok_and(|file| file.starts_with("/dev/pts") || file.starts_with("/dev/tty"))
    };
    let words = command_line(&process);
    words.iter().any(|word| word.contains("gemini"))
        && !words.iter().any(|word| rules_out_prompts(word))
        && is_terminal("fd/0")
        && is_terminal("fd/1")
}

/// The directory in `/proc` of our parent or, if that is the hook's shell, of its parent.
fn gemini_process() -> Option<PathBuf> {
    let parent = Path::new("/proc").join(scout_sys::process::parent_id()?.to_string());
    if command_line(&parent).get(1)? != "-c" {
        return Some(parent);
    }
    let status = fs::read_to_string(parent.join("status")).ok()?;
    let id = status.lines().find_map(|line| line.strip_prefix("PPid:"))?;
    Some(Path::new("/proc").join(id.trim()))
}

fn command_line(process: &Path) -> Vec<String> {
    let bytes = fs::read(process.join("cmdline")).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    text.split('\0').map(str::to_owned).collect()
}

/// Whether this word is a flag for a headless run, or for policy files that we do not read.
fn rules_out_prompts(word: &str) -> bool {
    let flag = word.split('=').next().unwrap_or(word);
    match flag.strip_prefix("--") {
        Some(name) => ["p", "prompt", "policy", "admin-policy", "adminPolicy"].contains(&name),
        None => flag.starts_with('-') && flag.contains('p'),
    }
}

#[cfg(test)]
mod tests {
    use super::rules_out_prompts;

    #[test]
    fn every_spelling_of_a_headless_run_is_seen() {
        for word in ["-p", "-yp", "-p=go", "--prompt", "--prompt=go", "--p"] {
            assert!(rules_out_prompts(word), "{word}");
        }
        for word in ["-i", "--prompt-interactive", "-m=pro", "please", "--yolo"] {
            assert!(!rules_out_prompts(word), "{word}");
        }
    }
}
