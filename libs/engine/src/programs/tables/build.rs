//! Build tools of compiled languages, and task runners.

use crate::programs::row::{Handler, Program, Role::*, known, listed};

pub(super) const ROWS: &[Program] = &[
    listed("cargo", &[Subcommand])
        .flags(&[
            (
                Switch,
                "-q -v --frozen --locked --offline --quiet --verbose",
            ),
            (Text, "--color"),
            (
                NeedsListingWithValue,
                "-p -F -j --bin --example --features --package --target --test",
            ),
            (Directory, "-C"),
            (Project, "--manifest-path"),
            (Populate, "--artifact-dir --out-dir --target-dir"),
            (Write, "--lockfile-path"),
            (
                Risky,
                "--allow-dirty --allow-no-vcs --allow-staged --broken-code --force --no-verify",
            ),
            (
                RiskyWithValue,
                "-Z --config --git --index --registry --token",
            ),
        ])
        .inherited(),
    listed("install", &[Mention])
        .of("cargo")
        .flags(&[(Risky, "-f"), (Populate, "--root")]),
    listed("fmt", &[Formats])
        .of("cargo")
        .modes(&[("--check", &[Mention])]),
    listed("rustfmt", &[Formats]).modes(&[("--check", &[Mention])]),
    listed("go", &[Subcommand])
        .flags(&[
            (Directory, "-C"),
            (
                NeedsListing,
                "-a -benchmem -cover -failfast -json -race -short -trimpath -v -x",
            ),
            (
                NeedsListingWithValue,
                "-bench -coverpkg -run -skip -tags -vet",
            ),
            (Risky, "-insecure"),
            (
                Write,
                "-blockprofile -coverprofile -cpuprofile -memprofile -mutexprofile -trace",
            ),
            (Formats, "-outputdir -pkgdir"),
            (Project, "-modfile -overlay"),
            (
                RiskyWithValue,
                "-compiler -exec -fixtool -gccgoflags -toolexec -vettool",
            ),
        ])
        .long_single_dash()
        .inherited(),
    listed("build install run test", &[Mention])
        .of("go")
        .flags(&[(Builds, "-o"), (Linker, "-ldflags")]),
    listed("fix fmt", &[Formats]).of("go"),
    listed("clean", &[Mention])
        .of("go")
        .flags(&[(Risky, "-cache -fuzzcache -i -modcache")]),
    known("env", &[Variable])
        .of("go")
        .flags(&[(Switch, "-json"), (Risky, "-u -w")])
        .strict(),
    listed("gofmt goimports gofumpt", &[Mention])
        .flags(&[(Switch, "-d -e -l -s")])
        .modes(&[("-w", &[Formats])])
        .long_single_dash(),
    listed("clang-format", &[Mention])
        .modes(&[("-i", &[Formats])])
        .long_single_dash(),
    listed("make", &[Mention])
        .flags(&[
            (
                Switch,
                "-k -s -w --jobs --keep-going --no-print-directory --quiet --silent",
            ),
            (Attached, "-j"),
            (Directory, "-C --directory"),
            (Project, "-f -I --file --include-dir --makefile"),
            (RiskyWithValue, "-E --eval"),
            (Risky, "-t --touch"),
        ])
        .handler(Handler::Make),
    listed("just", &[Mention])
        .flags(&[
            (Switch, "-q -v --quiet --verbose"),
            (Directory, "-d --working-directory"),
            (Project, "-f --justfile"),
            (
                RiskyWithValue,
                "-c --chooser --command --set --shell --shell-arg",
            ),
        ])
        .handler(Handler::Make),
    listed("run", &[Mention]).of("mise").handler(Handler::Make),
    listed("rake sbt task", &[Mention]).handler(Handler::Make),
    listed("gradle gradlew", &[Mention])
        .flags(&[
            (
                Switch,
                "-i -q -s --build-cache --continue --daemon --info --no-daemon --offline \
                --parallel --quiet --stacktrace",
            ),
            (Text, "-x --console --exclude-task --tests"),
            (Attached, "-D -P"),
            (Directory, "-p --project-dir"),
            (
                Project,
                "-b -c -I --build-file --init-script --settings-file",
            ),
        ])
        .handler(Handler::Make),
    listed("mvn mvnw", &[Mention])
        .flags(&[
            (
                Switch,
                "-am -B -e -ntp -o -q -U --batch-mode --offline --quiet",
            ),
            (Attached, "-D"),
            (Text, "-P -pl -T --projects"),
            (Project, "-f -s --file --settings"),
        ])
        .handler(Handler::Make),
    listed("dotnet swift", &[Subcommand])
        .flags(&[
            (Text, "-filter"),
            (Project, "-package-path -project"),
            (Populate, "-o -output -results-directory"),
        ])
        .long_single_dash()
        .inherited(),
    listed("xcodebuild", &[Mention])
        .flags(&[
            (Switch, "-quiet"),
            (Text, "-configuration -destination -scheme -sdk -target"),
            (Project, "-project -workspace -xcconfig"),
            (
                Populate,
                "-archivePath -derivedDataPath -exportPath -resultBundlePath",
            ),
        ])
        .long_single_dash(),
];
