//! git, subcommand by subcommand.

use crate::programs::row::{Handler, Program, Role, Role::*, known, listed};

pub(super) const ROWS: &[Program] = &[
    listed("git", &[Subcommand])
        .flags(&[
            (Switch, "-P --literal-pathspecs --no-optional-locks --no-pager --no-replace-objects"),
            (Directory, "-C"),
            (Acts, "-p --bare --exec-path --paginate"),
            (Setting, "-c"),
            (ActsWith, "--attr-source --config-env --git-dir --namespace --work-tree"),
        ])
        .strict(),
    known(
        "status ls-tree rev-parse merge-base describe name-rev show-ref for-each-ref count-objects check-ignore \
        check-attr check-ref-format cherry show-branch",
        &[Text],
    )
    .of("git"),
    known("ls-files", &[Text]).of("git").flags(&[
        (Switch, "--exclude-standard"),
        (Text, "--exclude"),
        (Read, "-X --exclude-from"),
    ]),
    known("diff diff-tree diff-index diff-files show range-diff whatchanged", &[Revision])
        .of("git")
        .flags(HISTORY_FLAGS),
    known("log shortlog rev-list", &[Text]).of("git").flags(HISTORY_FLAGS).modes(&[(SHOWS_CONTENTS, &[Revision])]),
    known("cat-file", &[Revision]).of("git").flags(&[(Switch, "-e -p -s -t")]).strict(),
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
            (Acts, "-O --open-files-in-pager --no-index --no-exclude-standard"),
        ])
        .modes(&[("-e -f", &[Revision])]),
    known("branch", &[Beyond])
        .of("git")
        .flags(&[
            (
                Switch,
                "-a -i -l -r -v --all --color --column --contains --list --merged --no-color --no-column \
                --no-contains --no-merged --remotes --show-current --verbose",
            ),
            (Text, "--format --points-at --sort"),
            (Beyond, "-c -d -m -q -t -u --copy --delete --move --no-track --set-upstream-to --track --unset-upstream"),
            (Acts, "-C -D -M -f --force"),
        ])
        .modes(&[("-l --list --contains --merged --no-contains --no-merged", &[Text])])
        .strict(),
    known("tag", &[Beyond])
        .of("git")
        .flags(&[
            (Switch, "-i -l --column --contains --list --merged --no-contains --no-merged"),
            (Attached, "-n"),
            (Text, "-m --format --message --points-at --sort"),
            (Read, "-F --file"),
            (Beyond, "-a -s --annotate --sign"),
            (Acts, "-d -f --delete --force"),
        ])
        .modes(&[("-l --list --contains --merged --no-contains --no-merged --points-at", &[Text])])
        .strict(),
    // A second operand is a value to store in `.git/config`, which names programs to run.
    known("config", &[Text, Acts])
        .of("git")
        .flags(&[
            (
                Switch,
                "-l -z --bool --get --get-all --get-regexp --global --int --list --local --name-only --null \
                --show-origin --show-scope --system",
            ),
            (Acts, "-e --add --edit --remove-section --rename-section --replace-all --unset --unset-all"),
        ])
        .modes(&[("--get --get-all --get-regexp", &[Text])])
        .strict()
        .handler(Handler::GitConfig),
    known("symbolic-ref", &[Text, Beyond]).of("git").flags(&[(Switch, "-q --quiet --short")]).strict(),
    known("hash-object", &[Read]).of("git").flags(&[(Switch, "--no-filters --stdin"), (Beyond, "-w")]).strict(),
    known("remote", &[Subcommand]).of("git").flags(&[(Switch, "-v --verbose")]).strict(),
    known("get-url", &[Text]).of("git remote"),
    known("reflog", &[Subcommand]).of("git").flags(HISTORY_FLAGS).inherited(),
    known("show exists HEAD", &[Revision]).of("git reflog"),
    listed("stash", &[Subcommand])
        .of("git")
        .flags(&[(Switch, "-q --quiet"), (Text, "-m --message"), (Acts, "-a --all")])
        .inherited(),
    known("list show", &[Revision]).of("git stash").flags(HISTORY_FLAGS),
    listed("worktree bisect lfs notes", &[Subcommand]).of("git"),
    known("list", &[Text]).of("git worktree"),
    listed("add", &[Mention]).of("git worktree").flags(&[(Text, "-b -B")]),
    listed("remove", &[Mention]).of("git worktree").flags(&[(Acts, "-f --force")]),
    listed("run", &[Command]).of("git bisect"),
    listed("submodule", &[Subcommand]).of("git").flags(&[(Switch, "-q --quiet")]),
    known("status", &[Text]).of("git submodule"),
    listed("foreach", &[Text]).of("git submodule").handler(Handler::JoinsScript),
    listed("add", &[Revision]).of("git").flags(&[
        (Switch, "-A -N -p -u -v"),
        (Acts, "-e --edit"),
        (ActsWith, "--pathspec-from-file"),
    ]),
    listed("commit", &[Revision]).of("git").flags(&[
        (Switch, "-a -q -s -v --all --quiet"),
        (Attached, "-S -u"),
        (Text, "-m -c -C --author --cleanup --date --fixup --message --reuse-message --squash --trailer"),
        (Read, "-F -t --file --template"),
        (ActsWith, "--pathspec-from-file"),
    ]),
    listed("checkout", &[Checkout])
        .of("git")
        .flags(&[
            (Switch, "-q --quiet"),
            (Beyond, "-b"),
            (Acts, "--force -B -f -m -p --merge --ours --patch --theirs"),
            (ActsWith, "--pathspec-from-file"),
        ])
        .modes(&[("-b", &[Text])]),
    listed("switch", &[Text]).of("git").flags(&[
        (Switch, "-q --quiet"),
        (Beyond, "-c"),
        (Acts, "--force -C -f --discard-changes --force-create"),
    ]),
    listed("restore", &[Pathspec])
        .of("git")
        .flags(&[
            (Switch, "-q --quiet"),
            (Beyond, "-S -W --staged --worktree"),
            (Text, "-s --source"),
            (ActsWith, "--pathspec-from-file"),
        ])
        .modes(&[("-W --worktree", &[Pathspec]), ("-S --staged", &[Text])]),
    listed("rm", &[Pathspec])
        .of("git")
        .flags(&[(Switch, "-q --quiet"), (Beyond, "--cached"), (ActsWith, "--pathspec-from-file")])
        .modes(&[("--cached", &[Text])]),
    listed("mv", &[Write]).of("git").handler(Handler::Move),
    listed("reset", &[Text]).of("git").flags(&[(Switch, "-q --quiet"), (Acts, "--hard --keep --merge")]),
    listed("clean", &[Text]).of("git").flags(&[(Text, "-e --exclude"), (Acts, "-x -X")]),
    listed("fetch pull ls-remote", &[Mention]).of("git").flags(&[
        (Switch, "-q --quiet"),
        (Text, "--depth"),
        (Acts, "--update-head-ok"),
        (ActsWith, "--exec --upload-pack"),
    ]),
    listed("clone", &[Mention])
        .of("git")
        .flags(&[(Text, "-b --branch --depth"), (ActsWith, "-c -u --config --template --upload-pack")]),
    listed("push", &[Mention]).of("git").flags(&[
        (Switch, "-q -u -v --quiet --set-upstream --verbose"),
        (Text, "-o --push-option"),
        (Acts, "--force -d -f --delete --force-with-lease --mirror --prune"),
        (ActsWith, "--exec --receive-pack"),
    ]),
    listed("merge cherry-pick revert", &[Text]).of("git").flags(&[(Text, "-m -X --message"), (Read, "-F --file")]),
    listed("rebase", &[Text]).of("git").flags(&[(Text, "-X --onto"), (Script, "-x --exec")]),
    listed("apply am", &[Read]).of("git").flags(&[(Acts, "--unsafe-paths")]),
    listed("archive format-patch", &[Revision])
        .of("git")
        .flags(&[(Output, "-o --output --output-directory"), (ActsWith, "--exec")]),
    listed("difftool mergetool", &[Revision]).of("git").flags(&[(Script, "-x --extcmd")]),
    listed("credential", &[Reveals]).of("git"),
];

const HISTORY_FLAGS: &[(Role, &str)] = &[
    (Switch, "--color --decorate --format --pretty --stat --text"),
    (Attached, "-B -C -M -U -l"),
    (
        Text,
        "-G -I -S -n --after --author --before --committer --date --diff-filter --grep --max-count --since --skip \
         --until",
    ),
    (Revision, "-L"),
    (Read, "-O"),
    (Write, "--output"),
    (Acts, "--ext-diff --stdin"),
];

const SHOWS_CONTENTS: &str = "-p -u -c -U -W --binary --cc --color-words --dd --function-context --patch \
    --patch-with-raw --patch-with-stat --remerge-diff --unified --word-diff --diff-merges";
