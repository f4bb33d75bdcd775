//! The grants for places outside the repository, and the places that are never opened whole.

use std::path::{Path, PathBuf};

use scout_policy::Scope;
use scout_redact::is_secret_name;
use scout_sys::OsBytes;

use super::Grant;
use crate::judge::paths::{Disk, Places};
use crate::list::has;
use crate::{Context, Location};

/// Each directory in one of these is a home or a whole disk, wherever it is mounted.
const HOLDS_HOMES_OR_DISKS: &str = "home homes media mnt users volumes";
/// Directories at the top of the disk that hold credentials under any name, or lead to every home.
const PRIVATE_AT_TOP: [&str; 9] = [
    "/dev",
    "/etc",
    "/private/etc",
    "/private/var",
    "/proc",
    "/run",
    "/sys",
    "/system",
    "/var",
];
/// Directories in which all kinds of programs keep their credentials, like a hidden one.
const SHARED_BY_PROGRAMS: [&str; 6] = [
    ".local/share",
    ".local/state",
    "appdata",
    "library",
    "library/application support",
    "library/keychains",
];

/// Files that a shell runs when it starts or enters a directory, wherever they lie.
const START_UP_FILES: &str = ".bash_aliases .bash_login .bash_logout .bash_profile .bashrc .cshrc \
    .envrc .kshrc .profile .tcshrc .zlogin .zlogout .zprofile .zshenv .zshrc config.fish config.nu \
    env.nu microsoft.powershell_profile.ps1 profile.ps1";
/// Directories in a home whose files are run at a login, or decide who may log in.
const START_UP_DIRECTORIES: [&str; 7] = [
    ".bashrc.d",
    ".config/autostart",
    ".config/fish",
    ".config/systemd",
    ".oh-my-zsh",
    ".ssh",
    "library/launchagents",
];

/// The grant for reading `path`: its checkout, or else its directory, or else the file alone.
/// The guard's own state has none, nor have the settings at the top of an agent's directory.
pub(super) fn reading(path: &Path, is_listing: bool, context: &Context) -> Option<Grant> {
    // A listed path that is absent for now must not open its parent.
    let is_directory = path.is_dir() || (is_listing && !path.exists());
    let directory = if is_directory { path } else { path.parent()? };
    let is_the_guards = context
        .guard_directories
        .iter()
        .any(|ours| path.starts_with(ours));
    let is_settings = context
        .agent_directories
        .iter()
        .any(|agent| agent.root.starts_with(directory) && path.starts_with(&agent.root));
    if is_the_guards || is_settings {
        return None;
    }
    match place_of(directory, context) {
        Some(place) => Some(Grant::Reading {
            place,
            is_directory: true,
        }),
        None if is_directory => None,
        None => Some(Grant::Reading {
            place: path.to_owned(),
            is_directory,
        }),
    }
}

/// The grant for running listed commands in the checkout that holds `directory`, or else in that
/// directory alone. The guard's and the agents' own have none. Nor has a bare directory in temp
/// space, where the agent can write what those commands run.
pub(super) fn running(directory: &Path, context: &Context) -> Option<Grant> {
    let agents = context.agent_directories.iter().map(|agent| &agent.root);
    let mut private = agents.chain(context.guard_directories.iter());
    if private.any(|private| directory.starts_with(private)) {
        return None;
    }
    if let Some(root) = checkout_holding(directory, context) {
        return Some(Grant::Running { root });
    }
    let disk = Disk::new(&context.checkout.root);
    let is_persons = Places::new(context).is_elsewhere(&disk, directory);
    (is_persons && may_open(directory, context)).then(|| Grant::RunningIn {
        directory: directory.to_owned(),
    })
}

/// The grant for running in `directory`, if `path` is an ordinary file or directory below it.
pub(super) fn running_on(path: &Path, directory: &Path, context: &Context) -> Option<Grant> {
    let mut names = path.strip_prefix(directory).ok()?.iter();
    // To Go, `...` is every package below.
    let is_hidden = names.any(|name| name != "..." && name.as_bytes().starts_with(b"."));
    running(directory, context).filter(|_| !is_hidden)
}

/// The checkout that holds `directory`, or else the directory itself, if it may be opened whole.
fn place_of(directory: &Path, context: &Context) -> Option<PathBuf> {
    checkout_holding(directory, context)
        .or_else(|| may_open(directory, context).then(|| directory.to_owned()))
}

/// The root of the git checkout that holds `directory`, if that may be opened whole.
fn checkout_holding(directory: &Path, context: &Context) -> Option<PathBuf> {
    let root = directory
        .ancestors()
        .find(|above| above.join(".git").exists())?;
    may_open(root, context).then(|| root.to_owned())
}

/// The grant for writing one file. A secret has none, nor has what controls a guard, git or a shell.
pub(super) fn writing(location: &Location, context: &Context) -> Option<Grant> {
    let file = &location.absolute;
    let is_control_file =
        Scope::always_protected(location.short().as_os_str().as_bytes()).is_some();
    (!is_control_file && !is_secret_name(file) && !is_run_at_start_up(location, context))
        .then(|| Grant::Writing { file: file.clone() })
}

fn is_run_at_start_up(location: &Location, context: &Context) -> bool {
    let file = folded(&location.absolute);
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let home = home_of(context);
    let in_home = home.and_then(|home| Some(file.strip_prefix(home).ok()?.to_owned()));
    let is_users = in_home.is_some_and(|rest| {
        let is_hidden_at_top = name.starts_with('.') && rest == Path::new(&*name);
        is_hidden_at_top || START_UP_DIRECTORIES.iter().any(|it| rest.starts_with(it))
    });
    let is_the_systems = file.starts_with("/etc") || file.starts_with("/private/etc");
    has(START_UP_FILES, &name) || (location.relative.is_none() && (is_users || is_the_systems))
}

fn folded(path: &Path) -> PathBuf {
    PathBuf::from(Scope::fold(&path.to_string_lossy()))
}

fn home_of(context: &Context) -> Option<PathBuf> {
    let home = context.home.as_ref()?;
    Some(folded(
        &scout_sys::files::canonical(home).unwrap_or_else(|_| home.clone()),
    ))
}

/// Never a home, a parent of one, the root of a hidden directory, or a place of the system's.
fn may_open(directory: &Path, context: &Context) -> bool {
    let directory = folded(directory);
    let names: Vec<_> = directory
        .iter()
        .skip(1)
        .filter_map(|name| name.to_str())
        .collect();
    let [.., parent, name] = names.as_slice() else {
        return false;
    };
    let home = home_of(context);
    let holds_own_home = home
        .as_ref()
        .is_some_and(|home| home.starts_with(&directory));
    let is_in_own_home = home.is_some_and(|home| directory.starts_with(home));
    let is_a_home = has(HOLDS_HOMES_OR_DISKS, parent) || has(HOLDS_HOMES_OR_DISKS, name);
    let is_the_systems = PRIVATE_AT_TOP.iter().any(|top| directory.starts_with(top));
    let is_hidden_root = name.starts_with('.')
        || SHARED_BY_PROGRAMS
            .iter()
            .any(|end| directory.ends_with(end));
    !holds_own_home && !is_hidden_root && (is_in_own_home || !(is_a_home || is_the_systems))
}
