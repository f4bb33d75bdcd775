//! Variables that change what a shell or a program runs, loads or connects to.

use crate::list::{has, has_prefix_of};

/// The shell itself acts on these, or they are usually exported already, so a plain assignment is
/// enough.
const SHELL: &str = "ARGV0 BASHOPTS BASHPID BROWSER CC CDPATH CXX EDITOR ENV EUID EXECIGNORE \
    FIGNORE FPATH FUNCNAME GIT_ASKPASS GIT_DIR GIT_EDITOR GIT_PAGER GIT_SSH GIT_SSH_COMMAND \
    GLOBIGNORE GLOBSORT GOENV GOFLAGS GOMODCACHE GOPATH GOROOT GROUPS HISTCMD HISTFILE HOME IFS \
    JAVA_HOME LESS LESSOPEN LINENO MAILCHECK NODE_OPTIONS NODE_PATH NULLCMD OLDPWD OPTIND PAGER \
    PATH POSIXLY_CORRECT PPID PROMPT4 PROMPT_COMMAND PS0 PS1 PS2 PS3 PS4 PWD PYTHONPATH RANDOM \
    READNULLCMD SECONDS SHELL SHELLOPTS SHLVL SRANDOM STTY TMPDIR TMPPREFIX UID VIRTUAL_ENV \
    VISUAL ZDOTDIR aliases argv cdpath commands fpath functions galiases histchars module_path \
    nameddirs options path saliases";
const SHELL_PREFIXES: &str = "BASH_ DYLD_ LD_ XDG_ ZSH_ FRONTIER_SCOUT_";

/// Programs act on these once they are exported. They are compared in upper case.
const PROGRAM: &str = "AR AS CPP GOBIN GOCACHE GOINSECURE GONOSUMDB GOSUMDB GOTMPDIR GOTOOLCHAIN \
    GOWORK LD MAKE MAKEFILES NM PYTHON RANLIB RM RUSTC RUSTDOC RUSTFMT TAPE TEMP TMP ZIPOPT";
const PROGRAM_PREFIXES: &str = "AWS_ BUN_ BUNDLE_ CARGO_ CGO_ CLAUDE_ COREPACK_ DOCKER_ DOTNET_ \
    GEM_ GH_ GIT_ GRADLE_ JAVA_ JUST_ KUBE LESS MAVEN_ MISE_ NODE_ NPM_ OPENSSL_ PERL PIP_ PNPM_ \
    POETRY_ PYTEST_ PYTHON RUBY RUSTC_ RUSTUP_ SSH_ SSL_ SUDO_ TF_ UV_ YARN_";
const PROGRAM_SUFFIXES: &str = "ASKPASS BROWSER CONFIG EDITOR FLAGS HOME OPTIONS OPTS PAGER PATH \
    PRELOAD PROXY RC SHELL _BIN _BINARY _CMD _COMMAND _CONFIG_DIR _CONFIG_FILE _EXE _EXECUTABLE \
    _LOADER _PLUGINS _PROGRAM _RUNNER _SUFFIX _WRAPPER COVERAGE_FILE LOGFILE _OUTPUT_FILE \
    _PROFILE_FILE";

/// Names that those patterns catch, and that choose nothing to run.
const HARMLESS: &str = "AWS_DEFAULT_REGION AWS_REGION CARGO_BUILD_JOBS CARGO_INCREMENTAL \
    CARGO_TERM_COLOR CGO_ENABLED DOCKER_BUILDKIT DOTNET_CLI_TELEMETRY_OPTOUT DOTNET_NOLOGO \
    GH_NO_UPDATE_NOTIFIER GH_PROMPT_DISABLED GIT_AUTHOR_DATE GIT_AUTHOR_EMAIL GIT_AUTHOR_NAME \
    GIT_COMMITTER_DATE GIT_COMMITTER_EMAIL GIT_COMMITTER_NAME GIT_OPTIONAL_LOCKS \
    GIT_TERMINAL_PROMPT NODE_ENV NODE_NO_WARNINGS PYTHONDONTWRITEBYTECODE PYTHONFAULTHANDLER \
    PYTHONHASHSEED PYTHONIOENCODING PYTHONUNBUFFERED PYTHONUTF8 RC SRC TF_LOG UV_FROZEN UV_NO_SYNC \
    UV_OFFLINE";

/// Variables that are harmless with one of these values.
const HARMLESS_SETTINGS: &[(&str, &[&str])] = &[
    ("AWS_PAGER GH_PAGER GIT_PAGER PAGER", &["", "cat"]),
    ("EDITOR GIT_EDITOR GIT_SEQUENCE_EDITOR", &[":", "true"]),
    (
        "RUSTDOCFLAGS RUSTFLAGS",
        &["-D warnings", "-Dwarnings", "-A warnings", "-Awarnings"],
    ),
    ("GOTOOLCHAIN", &["local"]),
    ("GOWORK", &["off"]),
];

pub(crate) fn steers_shell(name: &str) -> bool {
    has(SHELL, name) || has_prefix_of(SHELL_PREFIXES, name)
}

pub(crate) fn steers_programs(name: &str) -> bool {
    let upper = name.to_ascii_uppercase();
    let has_pattern = has_prefix_of(PROGRAM_PREFIXES, &upper)
        || PROGRAM_SUFFIXES
            .split(' ')
            .any(|suffix| upper.ends_with(suffix));
    steers_shell(name) || has(PROGRAM, &upper) || (has_pattern && !has(HARMLESS, &upper))
}

pub(crate) fn has_harmless_settings(name: &str) -> bool {
    HARMLESS_SETTINGS.iter().any(|(names, _)| has(names, name))
}

pub(crate) fn is_harmless_setting(name: &str, value: Option<&str>) -> bool {
    let is_heap_size = |value: &str| {
        value
            .strip_prefix("--max-old-space-size=")
            .is_some_and(|size| size.parse::<u32>().is_ok())
    };
    value.is_some_and(|value| {
        // Only an interactive shell reads the file that `ENV` names.
        (name == "ENV" && value.chars().all(char::is_alphanumeric))
            || (name == "NODE_OPTIONS" && is_heap_size(value))
            || HARMLESS_SETTINGS
                .iter()
                .any(|(names, values)| has(names, name) && values.contains(&value))
    })
}
