//! Shells and language interpreters.

use crate::programs::row::{Handler, Program, Role::*, known, listed};

pub(super) const ROWS: &[Program] = &[
    known("bash sh zsh dash ash ksh", &[Text])
        .flags(&[
            (Switch, "-c -e -l -n -s -u -v -x --login --noprofile --norc"),
            (Text, "-o"),
            (RiskyWithValue, "-O --init-file --rcfile"),
        ])
        .strict()
        .handler(Handler::Shell),
    listed("fish csh tcsh", &[Mention])
        .flags(&[(Script, "-c --command")])
        .handler(Handler::Interpreter),
    listed("python", &[Mention])
        .flags(&[
            (Switch, "-B -I -O -q -u"),
            (Text, "-W -X"),
            (NeedsListing, "-m"),
            (Inline, "-c"),
        ])
        .modes(&[("-m", &[Command]), ("-c", &[Text, Mention])])
        .handler(Handler::Interpreter),
    listed("node tsx ts-node", &[Mention])
        .flags(&[
            (Inline, "-e -p --eval --print"),
            (Project, "-r --import --loader --require"),
            (Read, "--env-file"),
        ])
        .handler(Handler::Interpreter),
    listed("perl ruby lua osascript rscript julia", &[Mention])
        .flags(&[(Inline, "-e -E")])
        .handler(Handler::Interpreter),
    listed("php", &[Mention])
        .flags(&[(Inline, "-r")])
        .handler(Handler::Interpreter),
    listed("pwsh powershell", &[Mention])
        .flags(&[(Inline, "-c -Command")])
        .long_single_dash()
        .handler(Handler::Interpreter),
];
