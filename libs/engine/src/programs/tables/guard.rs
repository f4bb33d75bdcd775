//! Frontier Scout's own commands. Those that only read are known; every other one asks, whatever
//! the policy lists.

use crate::programs::row::{Handler, Program, Role::*, known, listed};

pub(super) const PROGRAM: &str = "frontier-scout";

pub(super) const ROWS: &[Program] = &[
    known("frontier-scout", &[Subcommand])
        .flags(&[(Switch, "-h -V --help --version"), (Project, "--repo")])
        .inherited()
        .handler(Handler::Guard),
    known("agent daemon policy receipts", &[Subcommand])
        .of("frontier-scout")
        .handler(Handler::Guard),
    known("daemon policy receipts", &[Subcommand])
        .of("frontier-scout agent")
        .handler(Handler::Guard),
    reads("completions doctor explain help scan scope verify-pr")
        .of("frontier-scout, frontier-scout agent"),
    reads("frontier-scout-verify"),
    reads("status").of("frontier-scout daemon, frontier-scout agent daemon"),
    reads("explain schema test").of("frontier-scout policy, frontier-scout agent policy"),
    reads("list show stats tail").of("frontier-scout receipts, frontier-scout agent receipts"),
    listed("frontier-scout-daemon frontier-scout-hook", &[Text]).handler(Handler::Guard),
];

pub(super) static OTHER: Program = listed("", &[Text]).handler(Handler::Guard);

const fn reads(names: &'static str) -> Program {
    known(names, &[Text])
        .flags(&[
            (Switch, "--json"),
            (Text, "--base --read --tool --write"),
            (Read, "--approvals --policy --receipts"),
            (Write, "--json-out"),
        ])
        .handler(Handler::Guard)
}
