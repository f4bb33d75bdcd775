//! git, subcommand by subcommand.

use crate::programs::row::{Handler, Program, Role, Role::*, known, listed};

pub(super) const ROWS: &[Program] = &[
    listed("git", &[Subcommand])
        .flags(&[
            (
                Switch,
                "-P --literal-pathspecs --no-optional-locks --no-pager --no-replace-objects",
            ),
            (Directory, "-C"),
            (Risky, "-p --bare --exec-path --paginate"),
            (Setting, "-c"),
            (
                RiskyWithValue,
                "--attr-source --config-env --git-dir --namespace --work-tree",
            ),
        ])
        .strict(),
    known(
        "status ls-tree rev-parse merge-base describe name-rev show-ref for-each-ref count-objects \
        check-ignore check-attr check-ref-format cherry show-branch",
        &[Text],
    )
    .of("git"),
    known("ls-files", &[Text]).of("git").flags(&[
        (Switch, "--exclude-standard"),
        (Text, "--exclude"),
        (Read, "-X --exclude-from"),
    ]),
    known(
        "diff diff-tree diff-index diff-files show range-diff whatchanged",
        &[Revision],
    )
    .of("git")
    .flags(HISTORY_FLAGS),
    known("log shortlog rev-list", &[Text])
        .of("git")
        .flags(HISTORY_FLAGS)
        .modes(&[(SHOWS_CONTENTS, &[Revision])]),
    known("cat-file", &[Revision])
        .of("git")
        .flags(&[(Switch, "-e -p -s -t")])
        .strict(),
    known("blame annotate", &[Revision]).of("git").flags(&[
        (Text, "-L --date"),
        (Switch, "--ignore-rev"),
        (Read, "-S --contents --ignore-revs-file"),
        (Write, "--output"),
    ]),
    known("grep", &[Text, Revision])
        .of("git")
        .flags(&[
            (Text, "-e -A -B -C -m --max-count --max-depth"),
            (Read, "-f"),
            (
                Risky,
                "-O --open-files-in-pager --no-index --no-exclude-standard",
            ),
        ])
        .modes(&[("-e -f", &[Revision])]),
    known("branch", &[NeedsListing])
        .of("git")
        .flags(&[
            (
                Switch,
                "-a -i -l -r -v --all --color --column --contains --list --merged --no-color \
                --no-column --no-contains --no-merged --remotes --show-current --verbose",
            ),
            (Text, "--format --points-at --sort"),
            (
                NeedsListing,
                "-c -d -m -q -t -u --copy --delete --move --no-track \
             --set-upstream-to --track --unset-upstream",
            ),
            (Risky, "-C -D -M -f --force"),
        ])
        .modes(&[(
            "-l --list --contains --merged --no-contains --no-merged",
            &[Text],
        )])
        .strict(),
    known("tag", &[NeedsListing])
        .of("git")
        .flags(&[
            (
                Switch,
                "-i -l --column --contains --list --merged --no-contains --no-merged",
            ),
            (Attached, "-n"),
            (Text, "-m --format --message --points-at --sort"),
            (Read, "-F --file"),
            (NeedsListing, "-a -s --annotate --sign"),
            (Risky, "-d -f --delete --force"),
        ])
        .modes(&[(
            "-l --list --contains --merged --no-contains --no-merged --points-at",
            &[Text],
        )])
        .strict(),
    // A second operand is a value to store in `.git/config`, which names programs to run.
    known("config", &[Text, Risky])
        .of("git")
        .flags(&[
            (
                Switch,
                "-l -z --bool --get --get-all --get-regexp --global --int --list --local \
                --name-only --null --show-origin --show-scope --system",
            ),
            (
                Risky,
                "-e --add --edit --remove-section --rename-section --replace-all --unset \
             --unset-all",
            ),
        ])
        .modes(&[("--get --get-all --get-regexp", &[Text])])
        .strict()
        .handler(Handler::GitConfig),
    known("symbolic-ref", &[Text, NeedsListing])
        .of("git")
        .flags(&[(Switch, "-q --quiet --short")])
        .strict(),
    known("hash-object", &[Read])
        .of("git")
        .flags(&[(Switch, "--no-filters --stdin"), (NeedsListing, "-w")])
        .strict(),
    known("remote", &[Subcommand])
        .of("git")
        .flags(&[(Switch, "-v --verbose")])
        .strict(),
    known("get-url", &[Text]).of("git remote"),
    known("reflog", &[Subcommand])
        .of("git")
        .flags(HISTORY_FLAGS)
        .inherited(),
    known("show exists HEAD", &[Revision]).of("git reflog"),
    listed("stash", &[Subcommand])
        .of("git")
        .flags(&[
            (
                Switch,
                "-k -q -S -u --include-untracked --keep-index --quiet --staged",
            ),
            (Text, "-m --message"),
            (Risky, "-a --all"),
            (RiskyWithValue, "--pathspec-from-file"),
        ])
        .modes(&[("--", &[Formats])])
        .inherited(),
    listed("push", &[Formats]).of("git stash"),
    known("list show", &[Revision])
        .of("git stash")
        .flags(HISTORY_FLAGS),
    listed("worktree bisect lfs notes", &[Subcommand]).of("git"),
    known("list", &[Text]).of("git worktree"),
    listed("add", &[Formats, Text]).of("git worktree").flags(&[
        (Text, "-b --reason"),
        (Risky, "-f --force"),
        (RiskyWithValue, "-B"),
    ]),
    listed("move", &[Formats])
        .of("git worktree")
        .flags(&[(Risky, "-f --force")]),
    listed("remove", &[Mention])
        .of("git worktree")
        .flags(&[(Risky, "-f --force")]),
    listed("run", &[Command]).of("git bisect"),
    listed("submodule", &[Subcommand])
        .of("git")
        .flags(&[(Switch, "-q --quiet")]),
    known("status", &[Text]).of("git submodule"),
    listed("add deinit update", &[Mention])
        .of("git submodule")
        .flags(&[(Risky, "-f --force")]),
    listed("add copy", &[Mention])
        .of("git notes")
        .flags(&[(Text, "-m --message"), (Risky, "-f --force")]),
    listed("gc", &[Mention])
        .of("git")
        .flags(&[(Risky, "--force --prune")]),
    listed("foreach", &[Text])
        .of("git submodule")
        .handler(Handler::JoinsScript),
    listed("add", &[Revision]).of("git").flags(&[
        (Switch, "-A -N -p -u -v"),
        (Risky, "--force -e -f --edit"),
        (RiskyWithValue, "--pathspec-from-file"),
    ]),
    listed("commit", &[Revision]).of("git").flags(&[
        (Switch, "-a -i -o -q -s -v --all --quiet"),
        (Attached, "-S -u"),
        (
            Text,
            "-m -c -C --author --cleanup --date --fixup --message --reuse-message --squash \
         --trailer",
        ),
        (Read, "-F -t --file --template"),
        (Risky, "-n --no-verify --no-gpg-sign --no-post-rewrite"),
        (RiskyWithValue, "--pathspec-from-file"),
    ]),
    listed("checkout", &[Checkout])
        .of("git")
        .flags(&[
            (Switch, "-q --quiet"),
            (NeedsListing, "-b"),
            (
                Risky,
                "--force -B -f -m -p --ignore-other-worktrees --merge --ours --patch --theirs",
            ),
            (RiskyWithValue, "--conflict --pathspec-from-file"),
        ])
        .modes(&[("-b", &[Text])]),
    listed("switch", &[Text]).of("git").flags(&[
        (Switch, "-q --quiet"),
        (NeedsListing, "-c"),
        (
            Risky,
            "--force -C -f -m --discard-changes --force-create --ignore-other-worktrees \
         --merge",
        ),
        (RiskyWithValue, "--conflict"),
    ]),
    listed("restore", &[Pathspec])
        .of("git")
        .flags(&[
            (Switch, "-q --quiet"),
            (NeedsListing, "-S --staged"),
            (Risky, "-W --worktree"),
            (Text, "-s --source"),
            (RiskyWithValue, "--pathspec-from-file"),
        ])
        .modes(&[("-W --worktree", &[Pathspec]), ("-S --staged", &[Text])]),
    listed("rm", &[Pathspec])
        .of("git")
        .flags(&[
            (Switch, "-q --quiet"),
            (NeedsListing, "--cached"),
            (Risky, "-f --force"),
            (RiskyWithValue, "--pathspec-from-file"),
        ])
        .modes(&[("--cached", &[Text])]),
    listed("mv", &[Write])
        .of("git")
        .flags(&[(Risky, "-f --force")])
        .handler(Handler::Move),
    listed("reset", &[Text])
        .of("git")
        .flags(&[(Switch, "-q --quiet"), (Risky, "--hard --keep --merge")]),
    listed("clean", &[Text])
        .of("git")
        .flags(&[(Text, "-e --exclude"), (Risky, "-f -x -X --force")]),
    listed("fetch", &[Repository, Refspec])
        .of("git")
        .flags(&[
            (Switch, "-p -q --prune --quiet"),
            (
                Text,
                "-j --deepen --depth --filter --jobs --negotiation-tip --shallow-exclude \
             --shallow-since",
            ),
            (
                Risky,
                "-f -P -u --force --prune-tags --stdin --update-head-ok",
            ),
            (RiskyWithValue, "-o --refmap --server-option --upload-pack"),
        ])
        .modes(&[("-m --multiple", &[Repository])]),
    listed("pull", &[Repository, Refspec]).of("git").flags(&[
        (Switch, "-q --all --prune --quiet"),
        (Attached, "-j -r -S"),
        (
            Text,
            "-X --cleanup --deepen --depth --negotiation-tip --shallow-exclude \
         --shallow-since --strategy-option",
        ),
        (
            Risky,
            "-f --allow-unrelated-histories --force --no-gpg-sign --no-verify \
         --no-verify-signatures --update-head-ok",
        ),
        (
            RiskyWithValue,
            "-o -s --refmap --server-option --strategy --upload-pack",
        ),
    ]),
    listed("ls-remote", &[Repository, Text]).of("git").flags(&[
        (Switch, "-q --quiet"),
        (Text, "--sort"),
        (RiskyWithValue, "-o --exec --server-option --upload-pack"),
    ]),
    listed("clone", &[Mention]).of("git").flags(&[
        (Text, "-b --branch --depth"),
        (
            RiskyWithValue,
            "-c -u --config --separate-git-dir --template --upload-pack",
        ),
    ]),
    listed("push", &[Repository, Refspec]).of("git").flags(&[
        (Switch, "-q -u -v --quiet --set-upstream --verbose"),
        (
            Risky,
            "--force -d -f --all --branches --delete --force-with-lease --mirror --no-verify \
         --prune --tags",
        ),
        // A push option can skip the server's checks, or merge.
        (
            RiskyWithValue,
            "-o --exec --push-option --receive-pack --recurse-submodules --repo",
        ),
    ]),
    listed("merge", &[Text]).of("git").flags(&[
        (Attached, "-S"),
        (Text, "-m -X --message --strategy-option"),
        (Read, "-F --file"),
        (
            Risky,
            "--no-verify --allow-unrelated-histories --no-gpg-sign --no-verify-signatures",
        ),
        (RiskyWithValue, "-s --strategy"),
    ]),
    listed("cherry-pick revert", &[Text]).of("git").flags(&[
        (Text, "-m -X --strategy-option"),
        (Risky, "--no-gpg-sign"),
        (RiskyWithValue, "--strategy"),
    ]),
    listed("rebase", &[Text]).of("git").flags(&[
        (Attached, "-r -S"),
        (Text, "-X --onto --strategy-option"),
        (Script, "-x --exec"),
        (
            Risky,
            "-f --force-rebase --no-gpg-sign --no-verify --root --update-refs",
        ),
        (RiskyWithValue, "-s --strategy"),
    ]),
    listed("apply am", &[Read])
        .of("git")
        .flags(&[(Risky, "-n --no-verify --unsafe-paths")]),
    listed("archive format-patch", &[Revision])
        .of("git")
        .flags(&[
            (Output, "-o --output --output-directory"),
            (RiskyWithValue, "--exec"),
        ]),
    listed("difftool mergetool", &[Revision])
        .of("git")
        .flags(&[(Script, "-x --extcmd")]),
    listed("credential", &[Reveals]).of("git"),
];

const HISTORY_FLAGS: &[(Role, &str)] = &[
    (Switch, "--color --decorate --format --pretty --stat --text"),
    (Attached, "-B -C -M -U -l"),
    (
        Text,
        "-G -I -S -n --after --author --before --committer --date --diff-filter --grep --max-count \
         --since --skip --until",
    ),
    (Revision, "-L"),
    (Read, "-O"),
    (Write, "--output"),
    (Risky, "--ext-diff --stdin"),
];

const SHOWS_CONTENTS: &str = "-p -u -c -U -W --binary --cc --color-words --dd --function-context \
    --patch --patch-with-raw --patch-with-stat --remerge-diff --unified --word-diff --diff-merges";
