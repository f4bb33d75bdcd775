//! Programs that read, search and reshape text.

use crate::programs::row::{Handler, Program, Role::*, inert, known};

pub(super) const ROWS: &[Program] = &[
    inert("basename dirname echo expr factor numfmt seq tr yes"),
    known("printf", &[Text]).handler(Handler::Printf),
    known(
        "cat cmp comm rev tac cksum sum md5 md5sum sha1sum sha224sum sha256sum sha384sum \
        sha512sum shasum b2sum",
        &[Read],
    )
    .flags(&[(Risky, "-c --check"), (Text, "--algorithm")]),
    known("expand unexpand fold fmt od pr tsort", &[Read]),
    known("zcat bzcat xzcat gzcat", &[Read]).flags(&[(Switch, "-c -d -f -k -l -q -t -v --force --quiet")]).strict(),
    known("bc hexdump", &[Read]).flags(&[(Read, "-f --file --format-file")]),
    known("head tail", &[Read]).flags(&[(Text, "-n -c --lines --bytes")]),
    known("wc", &[Read]).flags(&[(RiskyWithValue, "--files0-from"), (Switch, "--lines --words --bytes --chars")]),
    known("cut", &[Read]).flags(&[(Text, "-b -c -d -f --bytes --characters --delimiter --fields --output-delimiter")]),
    known("paste", &[Read]).flags(&[(Text, "-d --delimiters")]),
    known("join", &[Read]).flags(&[(Text, "-t -e -o -a -v -j")]),
    known("column", &[Read]).flags(&[(Text, "-s -c -o -N")]),
    known("nl", &[Read]).flags(&[(Text, "-b -n -s -w -v -i")]),
    known("strings nm", &[Mention]).flags(&[(Text, "-t"), (RiskyWithValue, "--plugin")]),
    known("base64 base32", &[Read])
        .flags(&[(Switch, "-d -D --decode --ignore-garbage -i"), (Text, "-w -b --wrap"), (Write, "-o --output")])
        .strict(),
    known("xxd", &[Read, Write])
        .flags(&[(Switch, "-a -b -e -i -p -ps -r -u -E -C"), (Text, "-c -g -l -s -o -n")])
        .long_single_dash()
        .strict(),
    known("sort", &[Read])
        .flags(&[
            (
                Switch,
                "-b -c -C -d -f -g -h -i -m -M -n -r -R -s -u -V -z --check --human-numeric-sort \
                --ignore-case --numeric-sort --general-numeric-sort --reverse --stable --unique \
                --version-sort --zero-terminated",
            ),
            (Text, "-k -t -S --key --field-separator --buffer-size --parallel"),
            (Write, "-o --output"),
        ])
        .strict(),
    known("uniq", &[Read, Write])
        .flags(&[(Switch, "-c -d -D -i -u -z --count --repeated --ignore-case --unique"), (Text, "-f -s -w")])
        .strict(),
    known("shuf", &[Read]).flags(&[(Switch, "-r -z"), (Text, "-n -i"), (Write, "-o --output")]).strict(),
    known("iconv", &[Read]).flags(&[(Switch, "-c -l -s"), (Text, "-f -t"), (Write, "-o --output")]).strict(),
    known("diff", &[Search]).flags(&[
        (Follows, "-r --recursive"),
        (Switch, "--color --context --unified --brief"),
        (Text, "-U -C -W -I -F -x --exclude --label --width"),
        (Search, "-X --exclude-from --from-file --to-file"),
    ]),
    // Claude Code's `grep` is ugrep, whose further flags read, write and run things.
    known("grep egrep fgrep", &[Text, Search])
        .flags(&[
            (
                Switch,
                "-a -b -c -E -F -G -h -H -i -I -l -L -n -o -P -q -r -s -T -U -v -V -w -x -y -z -Z \
                --basic-regexp --binary --byte-offset --color --colour --context --count \
                --extended-regexp --files-with-matches --files-without-match --fixed-strings \
                --group-separator --help --ignore-case --initial-tab --invert-match \
                --line-buffered --line-number --line-regexp --no-filename --no-group-separator \
                --no-ignore-case --no-messages --null --null-data --only-matching --perl-regexp \
                --quiet --recursive --silent --text --version --with-filename --word-regexp",
            ),
            (Follows, "-R -S --dereference-recursive"),
            (
                Text,
                "-e -A -B -C -m -d -D --regexp --after-context --before-context --max-count \
                --directories --exclude --exclude-dir --binary-files --label",
            ),
            (Read, "-f --file --exclude-from"),
            (Filter, "-g --glob --iglob --include"),
            (Risky, "-Q --config --pager --query --save-config --view"),
            (RiskyWithValue, "--filter --from --include-from"),
        ])
        .modes(&[("-e -f --regexp --file", &[Search])])
        .or_else(".")
        .only_with("-d -r -R --dereference-recursive --directories --recursive -g --glob --iglob --include")
        .strict(),
    known("rg", &[Text, Search])
        .flags(&[
            (
                Switch,
                "-a -b -c -F -h -H -i -I -l -n -N -o -p -P -q -s -S -u -U -v -w -x -z -0 -. \
                --byte-offset --case-sensitive --column --count --count-matches --crlf --files \
                --files-with-matches --files-without-match --fixed-strings --glob-case-insensitive \
                --heading --hidden --ignore-case --include-zero --invert-match --json \
                --line-buffered --line-number --line-regexp --max-columns-preview --multiline \
                --multiline-dotall --no-config --no-filename --no-heading --no-ignore \
                --no-ignore-vcs --no-line-number --no-messages --null --only-matching --passthru \
                --pcre2 --pretty --quiet --search-zip --smart-case --sort-files --stats --text \
                --trim --type-list --unrestricted --vimgrep --with-filename --word-regexp \
                --no-require-git",
            ),
            (Follows, "-L --follow"),
            (
                Text,
                "-e -A -B -C -d -E -j -m -M -r -t -T --regexp --after-context --before-context \
                --color --colors --context --context-separator --encoding --engine --max-columns \
                --max-count --max-depth --max-filesize --replace --sort --sortr --threads --type \
                --type-not",
            ),
            (Filter, "-g --glob --iglob --type-add"),
            (Read, "-f --file --ignore-file"),
            (RiskyWithValue, "--pre --hostname-bin"),
        ])
        .modes(&[("--files", &[List]), ("-e -f --regexp --file", &[Search])])
        .or_else(".")
        .strict(),
    known("sed", &[Read])
        .flags(&[
            (
                Switch,
                "-n -E -r -s -u -z --quiet --silent --regexp-extended --separate --unbuffered \
                --null-data --posix --sandbox --in-place",
            ),
            (Attached, "-i"),
            (Text, "-e --expression"),
            (RiskyWithValue, "-f --file"),
        ])
        .strict()
        .handler(Handler::Sed),
    known("awk", &[Read]).flags(&[(Text, "-F -v"), (RiskyWithValue, "-f --file")]).strict().handler(Handler::Awk),
    known("jq", &[Read])
        .flags(&[
            (
                Switch,
                "-a -c -C -e -j -M -n -r -R -s -S --ascii-output --color-output --compact-output \
                --exit-status --join-output --monochrome-output --null-input --raw-input \
                --raw-output --seq --slurp --sort-keys --stream --tab --unbuffered",
            ),
            (Text, "--arg --argjson --indent --rawfile --slurpfile"),
        ])
        .strict()
        .handler(Handler::Jq),
];
