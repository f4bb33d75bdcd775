//! Queries about processes and the system, and the shell's harmless builtins.

use crate::programs::row::{Handler, Program, Role::*, inert, known, listed};

pub(super) const ROWS: &[Program] = &[
    inert(
        ": cal false free getconf groups id locale logname lscpu nproc pgrep pidof pwd sleep \
         sw_vers true tty type uname uptime vm_stat whereis which whoami",
    ),
    // They print what they find in any file that they are given.
    known("users who", &[Read]),
    known("wait jobs", &[Text])
        .flags(&[(Switch, "-l -n")])
        .strict(),
    known("date", &[Text])
        .flags(&[
            (
                Switch,
                "-j -R -u --iso-8601 --rfc-3339 --rfc-email --universal --utc",
            ),
            (Attached, "-I"),
            (Text, "-d -r -v --date --reference"),
            (Read, "-f --file"),
            (RiskyWithValue, "-s --set"),
        ])
        .strict()
        .handler(Handler::Date),
    known("hostname", &[NeedsListing])
        .flags(&[(Switch, "-d -f -i -I -s")])
        .strict(),
    known("ps", &[Text])
        .flags(&[
            (Reveals, "-E"),
            (
                Text,
                "-C -G -o -O -p -U --format --pid --ppid --sort --user",
            ),
            (Attached, "-u -t -g"),
        ])
        .handler(Handler::Ps),
    known("lsof", &[Text])
        .flags(&[
            (Attached, "-c -d -i -p -s -u"),
            (Switch, "-a -l -n -P -t -U -w"),
        ])
        .strict(),
    known("top", &[Text])
        .flags(&[(Switch, "-b"), (Text, "-l -n -o -p")])
        .strict(),
    known("lsb_release lsblk netstat", &[Text]),
    known("pstree", &[Text]).flags(&[(Read, "-f")]),
    known("ss", &[Text])
        .flags(&[(Switch, "-a -e -H -l -n -p -s -t -u -x")])
        .strict(),
    known("printenv", &[Variable])
        .flags(&[(Switch, "-0")])
        .when_bare(Reveals)
        .strict(),
    listed("brew tmux", &[Subcommand]),
    listed("pkill killall", &[Text]).handler(Handler::Kill),
    // The flags of builtins that `shell::builtins` follows.
    listed("read", &[Text]).flags(&[(Switch, "-r -s"), (Text, "-a -d -n -N -p -t -u")]),
    listed("mapfile readarray", &[Text]).flags(&[(Switch, "-t"), (Text, "-d -n")]),
    listed("unset", &[Text]).flags(&[(Switch, "-v")]),
];
