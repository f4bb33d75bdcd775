//! Programs that list, make, change and remove files.

use crate::programs::row::{Handler, Program, Role::*, inert, known, listed};

pub(super) const ROWS: &[Program] = &[
    known("ls", &[List])
        .flags(&[
            (Text, "--ignore --hide --sort --time-style"),
            (Switch, "--time"),
        ])
        .or_else("."),
    known("du", &[List])
        .flags(&[
            (Text, "-d --max-depth --exclude"),
            (Read, "-X --exclude-from"),
            (RiskyWithValue, "--files0-from"),
        ])
        .or_else("."),
    known("tree", &[List])
        .flags(&[
            (
                Switch,
                "-a -C -d -D -f -F -g -h -i -J -n -p -r -s -t -u -v -x --dirsfirst --du \
                --gitignore --noreport --prune",
            ),
            (Text, "-I -L -P --charset --filelimit"),
            (Write, "-o"),
        ])
        .or_else(".")
        .strict(),
    known("stat", &[List]).flags(&[(Text, "-c --format --printf")]),
    known("file", &[List])
        .flags(&[(
            Switch,
            "-b -h -i -I -k -L -z --brief --mime --mime-encoding --mime-type",
        )])
        .strict(),
    inert("df readlink realpath"),
    known("test [", &[Text]).handler(Handler::Test),
    known("find", &[List])
        .flags(&[
            (
                Switch,
                "-E -H -L -P -a -and -o -or -not -daystart -depth -empty -executable -false \
                -follow -ls -mount -nogroup -noleaf -nouser -print -print0 -prune -quit -readable \
                -true -writable -xdev",
            ),
            (
                Text,
                "-amin -anewer -atime -cmin -cnewer -ctime -fstype -gid -group -ilname -iname \
                -inum -ipath -iregex -iwholename -links -lname -maxdepth -mindepth -mmin -mtime \
                -name -newer -newerct -newermt -path -perm -printf -regex -regextype -samefile \
                -size -type -uid -user -wholename -xtype",
            ),
            (Write, "-fls -fprint -fprint0"),
            (Risky, "-delete"),
        ])
        .long_single_dash()
        .handler(Handler::Find),
    known("fd fdfind", &[Text, List])
        .flags(&[
            (
                Switch,
                "-a -F -g -H -i -I -l -p -s -u -0 --absolute-path --fixed-strings --full-path \
                --glob --hidden --ignore-case --no-ignore --print0",
            ),
            (
                Text,
                "-d -e -E -t -S --changed-within --color --exclude --extension --max-depth \
                --max-results --size --type",
            ),
            (Risky, "-x -X --exec --exec-batch"),
        ])
        .modes(&[("-x -X --exec --exec-batch", &[Remote])])
        .or_else(".")
        .strict(),
    known("tee", &[Write])
        .flags(&[(Switch, "-a -i -p --append --ignore-interrupts")])
        .strict(),
    known("touch", &[Write])
        .flags(&[
            (Switch, "-a -c -m --no-create"),
            (Text, "-d -r -t --date --reference"),
        ])
        .strict(),
    known("truncate", &[Write])
        .flags(&[(Switch, "-c --no-create"), (Text, "-s --size")])
        .strict(),
    known("mkdir", &[Populate])
        .flags(&[(Switch, "-p -v --parents --verbose"), (Text, "-m --mode")])
        .strict(),
    known("mktemp", &[Text])
        .flags(&[(Switch, "-d -q -t --directory --quiet"), (Text, "--suffix")])
        .strict(),
    known("cp", &[Read])
        .flags(&[
            (
                Switch,
                "-a -d -f -i -L -n -p -P -r -R -T -u -v --archive --dereference --force \
                --no-clobber --no-dereference --no-target-directory --preserve --recursive \
                --update --verbose",
            ),
            (Text, "-t --target-directory"),
        ])
        .strict()
        .handler(Handler::Copy),
    known("mv", &[Write])
        .flags(&[
            (
                Switch,
                "-f -i -n -T -u -v --force --no-clobber --no-target-directory --update \
             --verbose",
            ),
            (Text, "-t --target-directory"),
        ])
        .strict()
        .handler(Handler::Move),
    known("ln", &[Write])
        .flags(&[
            (
                Switch,
                "-f -h -n -s -T -v --force --no-dereference --no-target-directory \
             --symbolic --verbose",
            ),
            (Text, "-t --target-directory"),
        ])
        .strict()
        .handler(Handler::Link),
    known("rm unlink rmdir", &[Write])
        .flags(&[(
            Switch,
            "-d -f -i -I -r -R -v --dir --force --recursive --verbose",
        )])
        .strict()
        .handler(Handler::Remove),
    known("chmod", &[Write])
        .flags(&[(
            Switch,
            "-c -f -r -R -v -w -x --changes --quiet --recursive --silent --verbose",
        )])
        .strict()
        .handler(Handler::Mode),
    listed("chown chgrp", &[Text, Write]).flags(&[(Risky, "-R --recursive --reference")]),
    listed("shred", &[Write]).flags(&[(Text, "-n -s")]),
    listed("dd", &[Mention]).handler(Handler::Dd),
    listed("tar", &[Mention]).flags(&[
        (Output, "-f --file"),
        (Populate, "-C --directory"),
        (Risky, "-P --absolute-names --remove-files"),
        (
            RiskyWithValue,
            "-F -I --checkpoint-action --info-script --new-volume-script --rmt-command \
            --rsh-command --to-command --use-compress-program",
        ),
    ]),
];
