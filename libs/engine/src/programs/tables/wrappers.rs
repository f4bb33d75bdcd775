//! Programs that run the command after them. A known one adds nothing; a listed one may install,
//! elevate or connect.

use crate::programs::row::{Handler, Program, Role::*, known, listed};

pub(super) const ROWS: &[Program] = &[
    known("builtin noglob nocorrect nohup", &[Command]).strict(),
    known("command", &[Command])
        .flags(&[(Switch, "-p -v -V")])
        .modes(&[("-v -V", &[Text])])
        .strict(),
    known("exec", &[Command])
        .flags(&[(Risky, "-c -l"), (RiskyWithValue, "-a")])
        .strict(),
    known("time", &[Command])
        .flags(&[
            (Switch, "-a -l -p -v --portability --verbose"),
            (Text, "-f --format"),
            (Write, "-o --output"),
        ])
        .strict(),
    known("timeout", &[Text, Command])
        .flags(&[
            (Switch, "-v --foreground --preserve-status --verbose"),
            (Text, "-k -s --kill-after --signal"),
        ])
        .strict(),
    known("nice", &[Command])
        .flags(&[(Text, "-n --adjustment")])
        .strict(),
    known("ionice", &[Command])
        .flags(&[(Switch, "-t"), (Text, "-c -n --class --classdata")])
        .strict(),
    known("stdbuf", &[Command])
        .flags(&[(Text, "-e -i -o --error --input --output")])
        .strict(),
    known("setsid", &[Command])
        .flags(&[(Switch, "-f -w --fork --wait")])
        .strict(),
    known("arch", &[Command])
        .flags(&[(Switch, "-arm64 -x86_64")])
        .long_single_dash()
        .strict(),
    known("caffeinate", &[Command])
        .flags(&[(Switch, "-d -i -m -s -u"), (Text, "-t")])
        .strict(),
    known("env", &[Command])
        .flags(&[
            (Switch, "-i -0 --ignore-environment --null"),
            (Text, "-u --unset"),
            (Directory, "-C --chdir"),
            (Script, "-S --split-string"),
        ])
        .strict()
        .handler(Handler::Env),
    known("flock", &[Write, Command])
        .flags(&[
            (
                Switch,
                "-e -F -n -o -s -u -x --close --exclusive --nonblock --shared --unlock",
            ),
            (Text, "-E -w --conflict-exit-code --timeout --wait"),
            (Script, "-c --command"),
        ])
        .strict()
        .handler(Handler::Flock),
    known("watch", &[Text])
        .flags(&[
            (
                Switch,
                "-b -c -d -e -g -p -t --color --differences --no-title",
            ),
            (Text, "-n --interval"),
        ])
        .strict()
        .handler(Handler::JoinsScript),
    known("xargs", &[Command])
        .flags(&[
            (
                Switch,
                "-0 -r -t -x --null --no-run-if-empty --replace --verbose",
            ),
            (Attached, "-i -l"),
            (
                Text,
                "-d -E -I -J -L -n -P -s --delimiter --max-args --max-chars --max-procs",
            ),
            (Read, "-a --arg-file"),
        ])
        .strict()
        .handler(Handler::Xargs),
    listed("sudo doas pkexec", &[Command])
        .flags(&[
            (Text, "-C -g -h -p -r -t -T -u -U --group --user"),
            (Directory, "-D --chdir"),
        ])
        .handler(Handler::Env),
    listed("su runuser script nix-shell", &[Mention]).flags(&[(Script, "-c --command --run")]),
    listed(
        "busybox chronic unbuffer xvfb-run proxychains torsocks fakeroot unshare valgrind xcrun",
        &[Command],
    ),
    listed("cross-env", &[Command]).handler(Handler::Env),
    listed("dotenv", &[Command]).flags(&[
        (Read, "-e"),
        (RiskyWithValue, "-v"),
        (NeedsListingWithValue, "-c"),
    ]),
    listed("strace ltrace", &[Command]).flags(&[(Text, "-e -p -s"), (Write, "-o")]),
    listed("chroot chrt taskset", &[Text, Command]),
    listed("parallel", &[Text])
        .flags(&[(Text, "-j -n --jobs")])
        .handler(Handler::JoinsScript),
    listed("hyperfine concurrently", &[Script]).flags(&[
        (Text, "-m -M -r -w -n --runs --warmup --names"),
        (Script, "-c -p -s --cleanup --prepare --setup"),
    ]),
    listed(
        "bundle conda direnv doppler mise nix op asdf rbenv pyenv rustup",
        &[Subcommand],
    ),
    listed("exec", &[Command]).of("bundle, asdf, rbenv, pyenv"),
    listed("exec", &[Project, Command]).of("direnv"),
    listed("run", &[Text, Command]).of("rustup"),
    listed("run", &[Command]).of("conda").flags(&[
        (Switch, "--live-stream --no-capture-output"),
        (NeedsListingWithValue, "-n -p --name --prefix"),
        (Directory, "--cwd"),
    ]),
    listed("run", &[Command]).of("doppler, op").flags(&[
        (NeedsListingWithValue, "-c -p --config --env-file --project"),
        (Script, "--command"),
    ]),
    listed("exec", &[Text])
        .of("mise")
        .flags(&[(Script, "-c --command")])
        .modes(&[("--", &[Command])]),
    listed("develop shell", &[Text])
        .of("nix")
        .modes(&[("-c --command", &[Command])]),
];
