//! Network clients. They run only when listed, and the files that they read and write are judged
//! even then.

use crate::programs::row::{Program, Role::*, listed};

pub(super) const ROWS: &[Program] = &[
    listed("curl", &[Mention]).flags(&[
        (
            Switch,
            "-f -i -I -L -s -S -v --fail --head --location --silent --show-error",
        ),
        (
            Text,
            "-A -m --connect-timeout --max-time --retry --retry-delay --retry-max-time \
         --user-agent",
        ),
        (NeedsListingWithValue, "-X --request"),
        (
            NeedsListingWithValue,
            "-b -d -F -H -u -w --data --data-binary --data-raw --data-urlencode --form --header \
            --json --write-out",
        ),
        (Read, "-T --upload-file"),
        (
            Write,
            "-c -D -o --cookie-jar --dump-header --output --stderr --trace --trace-ascii",
        ),
        (
            Risky,
            "-J -O --remote-header-name --remote-name --remote-name-all",
        ),
        (RiskyWithValue, "-K --config --output-dir"),
    ]),
    listed("wget", &[Mention]).flags(&[
        (Switch, "-q --quiet"),
        (Text, "-t -T --timeout --tries"),
        (Output, "-O -o -a --output-document --output-file"),
        (Populate, "-P --directory-prefix"),
        (Read, "-i --body-file --input-file --post-file"),
        (RiskyWithValue, "-e --config --execute --use-askpass"),
    ]),
    listed("rsync", &[Mention]).flags(&[
        (RiskyWithValue, "-e --rsh --rsync-path"),
        (Risky, "--delete --remove-source-files"),
    ]),
    listed("ssh", &[Mention, Remote]).flags(&[
        (NeedsListingWithValue, "-i -l -p"),
        (RiskyWithValue, "-F -o -S"),
    ]),
    listed("scp sftp", &[Mention]).flags(&[
        (NeedsListingWithValue, "-i -P"),
        (RiskyWithValue, "-F -o -S"),
    ]),
];
