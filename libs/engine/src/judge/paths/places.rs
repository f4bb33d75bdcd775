//! Which part of the machine a path lies in.

use super::within::is_within;
use crate::Context;
use crate::judge::paths::{Directory, Disk};
use scout_policy::Scope;
use scout_proto::state::UNDO_DIRECTORY;
use scout_sys::PathExt;
use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

const TEMP: &[&str] = &["/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp"];

/// Not all of `/System`: on macOS, `/System/Volumes/Data` holds every user's home.
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /opt /nix/store /snap /sys \
    /System/Applications /System/Cryptexes /System/DriverKit /System/Library \
    /System/Volumes/Preboot/Cryptexes /Library/Developer /Library/Frameworks /Library/Java \
    /Applications /home/linuxbrew/.linuxbrew";

/// Where installed services keep their settings, keys and databases, among the system's programs.
const SERVICE_DATA: &str = "/usr/local/etc /usr/local/var /opt/homebrew/etc /opt/homebrew/var \
    /opt/local/etc /opt/local/var /home/linuxbrew/.linuxbrew/etc /home/linuxbrew/.linuxbrew/var \
    c:/windows/panther c:/windows/repair c:/windows/serviceprofiles c:/windows/system32/config \
    c:/windows/system32/microsoft c:/windows/temp";

/// Windows' own programs, in lower case.
const WINDOWS_SYSTEM: [&str; 3] = ["c:/windows", "c:/program files", "c:/program files (x86)"];

/// The rest of `/etc` and `/proc` can hold credentials under any name.
const SYSTEM_FILES: &str = "alternatives cpuinfo debian_version group hostname hosts issue loadavg \
    localtime lsb-release meminfo mime.types mounts nsswitch.conf os-release protocols \
    redhat-release resolv.conf services shells stat sys timezone uptime version";

/// Where package managers keep other people's code, under the home directory.
const DEPENDENCIES: &str = ".asdf/installs .bun/install .cabal/packages .cache/go-build .cache/pip \
    .cache/pypoetry .cache/uv .cache/yarn .cargo/bin .cargo/git .cargo/registry .conda/envs \
    .conda/pkgs .gem/ruby .gradle/caches .hex/packages .ivy2/cache .local/bin .local/lib \
    .local/share/mise/installs .local/share/pnpm .local/share/uv/python .local/share/uv/tools \
    .local/share/virtualenvs .m2/repository .npm/_npx .nuget/packages .nvm/versions \
    .pub-cache/hosted .pyenv/versions .rbenv/versions .rustup/toolchains .sdkman/candidates \
    .virtualenvs .volta/tools AppData/Local/Programs/Python AppData/Local/go-build \
    AppData/Local/pnpm AppData/Roaming/Python AppData/Roaming/npm \
    Library/Caches/Yarn Library/Caches/go-build Library/Caches/pip \
    Library/Caches/pypoetry Library/Developer/Xcode/DerivedData Library/Python Library/pnpm \
    anaconda3 go/bin go/pkg/mod miniconda3 miniforge3";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// The guard's sockets and the agent's settings.
    Guard,
    /// The agent's plans, and its memory of this project.
    AgentNotes,
    ToolResults,
    Temp,
    /// System and dependency directories.
    Shared,
    /// A system directory whose names are public and whose files may not be.
    Listable,
    Elsewhere,
}

/// Most calls never leave the repository, so each part is worked out on first use.
pub(crate) struct Places<'a> {
    context: &'a Context,
    worktrees: OnceCell<Vec<PathBuf>>,
    own_worktree: OnceCell<Option<PathBuf>>,
    anchors: OnceCell<Anchors>,
}

/// The context's directories with symlinks resolved.
struct Anchors {
    home: Option<PathBuf>,
    temp: Option<PathBuf>,
    /// One for each of the context's agent directories.
    agents: Vec<Option<PathBuf>>,
    guard: Vec<PathBuf>,
}

impl<'a> Places<'a> {
    pub(crate) fn new(context: &'a Context) -> Self {
        Self {
            context,
            worktrees: OnceCell::new(),
            own_worktree: OnceCell::new(),
            anchors: OnceCell::new(),
        }
    }

    /// Whether the path lies in a working tree that this session may change.
    pub(crate) fn is_in_repo(&self, path: &Path) -> bool {
        let is_in_any =
            path.starts_with(&self.context.checkout.root) || self.in_repo(path).is_some();
        is_in_any && !self.is_in_other_checkout(path)
    }

    /// The path relative to the innermost working tree of this repository that holds it.
    pub(crate) fn in_repo<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        path.strip_prefix(self.root_holding(path)?).ok()
    }

    /// Whether the session works in a linked worktree, and the path lies in the main checkout or
    /// another worktree.
    pub(crate) fn is_in_other_checkout(&self, path: &Path) -> bool {
        let Some(own) = self.own_worktree() else {
            return false;
        };
        self.root_holding(path).is_some_and(|root| root != own)
    }

    /// The linked worktree that the session started in, or else the one that it is in now.
    fn own_worktree(&self) -> Option<&Path> {
        let Context { checkout, cwd, .. } = self.context;
        let find = || {
            if checkout.root != checkout.main_root {
                return Some(checkout.root.clone());
            }
            if *cwd == checkout.root || self.linked_worktrees().is_empty() {
                return None;
            }
            let real = cwd.canonical().unwrap_or_else(|_| cwd.clone());
            let root = self.root_holding(&real)?;
            (root != checkout.root).then(|| root.to_owned())
        };
        self.own_worktree.get_or_init(find).as_deref()
    }

    fn linked_worktrees(&self) -> &[PathBuf] {
        self.worktrees
            .get_or_init(|| self.context.checkout.linked_worktrees())
    }

    fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        let checkout = &self.context.checkout;
        // In a bare repository the "main checkout" is git's own directory.
        let main = Some(&checkout.main_root).filter(|main| **main != checkout.common_dir);
        self.linked_worktrees()
            .iter()
            .chain([&checkout.root])
            .chain(main)
    }

    fn root_holding(&self, path: &Path) -> Option<&Path> {
        let holding = self.roots().filter(|root| is_within(path, root));
        holding
            .max_by_key(|root| root.as_os_str().len())
            .map(PathBuf::as_path)
    }

    /// Whether going down from this directory reaches the repository or the home directory.
    pub(crate) fn holds_private_tree(&self, disk: &Disk, directory: &Path) -> bool {
        let Anchors { home, agents, .. } = self.anchors(disk);
        let directory = folded(directory);
        home.iter()
            .chain(agents.iter().flatten())
            .chain([&self.context.checkout.root])
            .any(|tree| is_within(&folded(tree), &directory))
    }

    /// Whether one of the guard's directories or of the repository's working trees lies beneath
    /// this one.
    pub(crate) fn holds_guard_or_worktree(&self, disk: &Disk, directory: &Path) -> bool {
        let directory = folded(directory);
        let mut trees = self
            .anchors(disk)
            .guard
            .iter()
            .chain(self.roots())
            .chain([&self.context.checkout.common_dir]);
        trees.any(|tree| is_within(&folded(tree), &directory))
    }

    /// The path relative to the innermost temp directory that holds it.
    pub(crate) fn under_temp<'p>(&self, disk: &Disk, path: &'p Path) -> Option<&'p Path> {
        let temps = TEMP
            .iter()
            .map(Path::new)
            .chain(self.anchors(disk).temp.as_deref());
        temps
            .filter_map(|temp| path.strip_prefix(temp).ok())
            .min_by_key(|relative| relative.as_os_str().len())
    }

    /// Whether a real path outside the repository is temp space.
    pub(crate) fn is_temp(&self, disk: &Disk, path: &Path) -> bool {
        self.outside(disk, path) == Place::Temp
    }

    /// Whether both paths lie in the same working tree of the repository.
    pub(crate) fn share_working_tree(&self, one: &Path, other: &Path) -> bool {
        self.root_holding(one) == self.root_holding(other)
    }

    /// Whether a real path lies among the saved copies, or a search from it would come upon them.
    pub(crate) fn reaches_copies(&self, disk: &Disk, path: &Path, descends: bool) -> bool {
        let path = folded(path);
        self.anchors(disk).guard.iter().any(|directory| {
            let copies = directory.join(UNDO_DIRECTORY);
            let spelling = folded(&copies);
            is_within(&path, &spelling)
                || (descends && is_within(&spelling, &path) && copies.exists())
        })
    }

    pub(crate) fn under_home<'p>(&self, disk: &Disk, path: &'p Path) -> Option<&'p Path> {
        path.strip_prefix(self.anchors(disk).home.as_ref()?).ok()
    }

    /// The guard's own places count even where they lie inside the repository.
    pub(crate) fn is_guards(&self, path: &Path) -> bool {
        let context = self.context;
        let mut directories = context
            .agent_directories
            .iter()
            .map(|directory| &directory.root)
            .chain(context.guard_directories.iter())
            .chain([&context.checkout.common_dir]);
        directories.any(|directory| directory.is_absolute() && is_within(path, directory))
    }

    /// Whether a real path outside the repository is the guard's, or an agent's to keep to itself.
    pub(crate) fn is_private(&self, disk: &Disk, path: &Path) -> bool {
        self.outside(disk, path) == Place::Guard
    }

    /// Whether a real path outside the repository is the system's, or a dependency's.
    pub(crate) fn is_shared(&self, disk: &Disk, path: &Path) -> bool {
        self.outside(disk, path) == Place::Shared
    }

    /// Whether a real path outside the repository lies in no place that has rules of its own.
    pub(crate) fn is_elsewhere(&self, disk: &Disk, path: &Path) -> bool {
        self.outside(disk, path) == Place::Elsewhere
    }

    /// Classifies a real path outside the repository.
    pub(crate) fn outside(&self, disk: &Disk, path: &Path) -> Place {
        let anchors = self.anchors(disk);
        let under = |anchor: &Option<PathBuf>| {
            let anchor = anchor.as_ref().filter(|anchor| is_within(path, anchor))?;
            path.strip_prefix(anchor).ok()
        };
        for (directory, real_root) in self.context.agent_directories.iter().zip(&anchors.agents) {
            match under(real_root) {
                Some(relative) if directory.is_note(relative) => return Place::AgentNotes,
                Some(relative) if directory.is_readable(relative) => return Place::ToolResults,
                Some(_) => return Place::Guard,
                None => {}
            }
        }
        if anchors.guard.iter().any(|tree| is_within(path, tree)) || self.is_guards(path) {
            return Place::Guard;
        }
        // Where case is ignored, another spelling of a private directory leads into it, even in
        // temp space.
        let spelling = folded(path);
        let is_respelt =
            |tree: &PathBuf| is_within(&spelling, &folded(tree)) && !is_within(path, tree);
        if anchors
            .agents
            .iter()
            .flatten()
            .chain(&anchors.guard)
            .any(is_respelt)
        {
            return Place::Guard;
        }
        if self.roots().chain(&anchors.home).any(is_respelt) {
            return Place::Elsewhere;
        }
        let in_any = |path: &Path, list: &str| {
            list.split_ascii_whitespace()
                .any(|directory| is_within(path, directory.as_ref()))
        };
        let is_system = in_any(path, SYSTEM)
            || WINDOWS_SYSTEM
                .iter()
                .any(|it| is_within(&spelling, it.as_ref()));
        // Of the home and temp directories, the one nearer to the path counts.
        let length = |relative: &Path| relative.as_os_str().len();
        match (
            under(&anchors.home),
            self.under_temp(disk, path).map(length),
        ) {
            (Some(relative), temp) if temp.is_none_or(|temp| length(relative) <= temp) => {
                if in_any(relative, DEPENDENCIES) {
                    Place::Shared
                } else {
                    Place::Elsewhere
                }
            }
            (_, Some(_)) => Place::Temp,
            _ if is_system && meets_service_data(&spelling) => Place::Listable,
            _ if is_system => Place::Shared,
            _ => match ["/etc", "/private/etc", "/proc", "/dev"]
                .iter()
                .find_map(|top| path.strip_prefix(top).ok())
            {
                Some(relative) if in_any(relative, SYSTEM_FILES) => Place::Shared,
                Some(_) => Place::Listable,
                None => Place::Elsewhere,
            },
        }
    }

    fn anchors(&self, disk: &Disk) -> &Anchors {
        self.anchors.get_or_init(|| {
            let context = self.context;
            let home = context.home.as_ref().and_then(|home| {
                Some(Directory {
                    logical: home.clone(),
                    real: disk.resolve(None, home)?.0,
                })
            });
            // Most of them lie in the home directory, which need not be resolved again for each.
            let real = |path: &PathBuf| {
                let in_home = home
                    .as_ref()
                    .and_then(|home| path.strip_prefix(&home.logical).ok());
                let (real, _) = match in_home {
                    Some(relative) => disk.resolve(home.as_ref(), relative)?,
                    None => disk.resolve(None, path)?,
                };
                Some(real)
            };
            let temp = context.temp_dir.as_ref().and_then(real);
            Anchors {
                home: context.home.as_ref().and_then(real),
                temp: temp.filter(|temp| temp.parent().is_some()),
                agents: context
                    .agent_directories
                    .iter()
                    .map(|directory| real(&directory.root))
                    .collect(),
                guard: context.guard_directories.iter().filter_map(real).collect(),
            }
        })
    }
}

/// Whether the path lies in services' data, or a search of it would reach some.
fn meets_service_data(path: &Path) -> bool {
    let mut directories = SERVICE_DATA.split(' ').map(Path::new);
    directories.any(|directory| is_within(path, directory) || is_within(directory, path))
}

fn folded(path: &Path) -> Cow<'_, Path> {
    match Scope::is_folded(path.as_os_str().as_encoded_bytes()) {
        true => path.into(),
        false => PathBuf::from(Scope::fold(&path.to_string_lossy())).into(),
    }
}
