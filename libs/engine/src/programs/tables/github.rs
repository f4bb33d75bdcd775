//! GitHub's command line, `gh`.

use crate::programs::row::{Handler, Program, Role::*, listed};

pub(super) const ROWS: &[Program] = &[
    listed("gh", &[Subcommand])
        .flags(&[
            (Text, "-R --body --json --repo --search --template --title"),
            (Query, "-q --jq"),
            (Read, "--body-file --input --notes-file --recover"),
            (Populate, "--dir"),
            (Formats, "--worktree"),
            // An attachment is a local file that is uploaded.
            (RiskyWithValue, "--attach"),
            (Reveals, "--show-token"),
            (
                Risky,
                "--admin --cleanup-tag --clobber --delete-branch --delete-last --force \
             --public --push",
            ),
        ])
        .inherited(),
    listed(
        "alias auth cache codespace config extension gist gpg-key issue label pr project release \
        repo run search secret ssh-key variable workflow",
        &[Subcommand],
    )
    .of("gh"),
    listed("api", &[Mention])
        .of("gh")
        .flags(&[
            (Switch, "-i --include --paginate --silent --slurp --verbose"),
            (Text, "-p -t --cache --preview"),
            (
                NeedsListingWithValue,
                "-f -F -H -X --field --header --input --method --raw-field",
            ),
            (RiskyWithValue, "--hostname"),
        ])
        .handler(Handler::GitHubApi),
    listed("create edit comment", &[Mention])
        .of("gh pr, gh issue")
        .flags(&[
            (Text, "-b -B -H -l -t --add-label --base --head --label"),
            (Read, "-F"),
        ]),
    listed("list", &[Mention])
        .of("gh pr, gh issue, gh run")
        .flags(&[(Text, "-l -S -w --label --workflow")]),
    listed("review", &[Mention]).of("gh pr").flags(&[
        (Text, "-b"),
        (Read, "-F"),
        (Risky, "-a --approve"),
    ]),
    listed("merge", &[Mention]).of("gh pr").flags(&[
        (Text, "-A -b -t --subject"),
        (Read, "-F"),
        (Risky, "-d"),
    ]),
    listed("close", &[Mention])
        .of("gh pr")
        .flags(&[(Text, "-c --comment"), (Risky, "-d")]),
    listed("checkout", &[Mention])
        .of("gh pr")
        .flags(&[(Text, "-b --branch"), (Risky, "-f")]),
    listed("create", &[Mention])
        .of("gh label")
        .flags(&[(Text, "-c -d"), (Risky, "-f")]),
    listed("create", &[Mention])
        .of("gh gist")
        .flags(&[(Text, "-d -f"), (Risky, "-p")]),
    listed("edit", &[Mention])
        .of("gh repo")
        .flags(&[(RiskyWithValue, "--default-branch --visibility")]),
    listed("download", &[Mention])
        .of("gh run, gh release")
        .flags(&[
            (Text, "-n -p --name --pattern"),
            (Populate, "-D"),
            (Output, "-O --output"),
        ]),
    listed("token", &[Reveals]).of("gh auth").when_bare(Reveals),
    listed("status", &[Text])
        .of("gh auth")
        .flags(&[(Reveals, "-t")]),
];
