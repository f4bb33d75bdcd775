//! Programs and paths that do more on some systems than on others.

use crate::fixture::Fixture;
use scout_policy::LoadedPolicy;
use serde_json::json;

#[test]
fn a_mode_that_looks_like_a_flag_leaves_every_operand_a_file() {
    Fixture::new().decides(
        "
        ask:guard.protected chmod -777 .claude
        ask:path.protected chmod -v -1 infra/main.tf src/app.py
        ask:shell.grave chmod +4755 src/app.py
        allow chmod -022 src/app.py
        ",
    );
}

#[test]
fn ps_asks_whenever_it_may_show_the_environment() {
    Fixture::new().decides(
        "
        ask:gate.credential ps -axe
        ask:gate.credential ps -auxe
        ask:gate.credential ps -e -x
        ask:gate.credential ps -eu
        ask:gate.credential ps -u axe
        ask:gate.credential ps axe
        allow ps -ef; ps -eo pid,etime --sort=-rss; ps -aux; ps -axo pid,user
        allow ps -u steve; ps -fu alex
        ",
    );
}

#[test]
fn grep_may_be_ugrep() {
    Fixture::new().decides(
        "
        ask:shell.acting_flag grep --from=.env a
        ask:shell.acting_flag grep --filter='*:sh' a src/app.py
        ask:shell.acting_flag grep --save-config=infra/x
        ask:shell.unknown_flag grep ---settings a
        ask:shell.unknown_flag grep -r -O pem a
        ask:shell.unknown_flag grep --ignore-files=.env a
        ask:gate.credential grep -r -g '.env*' a
        allow grep -rnE -A3 --color=never --include='*.py' -e '--x' src
        ",
    );
}

#[test]
fn a_word_that_some_version_takes_for_a_file_is_judged_as_one() {
    Fixture::new().decides(
        "
        ask:path.protected touch src/app.py -r infra/main.tf
        ask:path.protected mkdir src/a -m infra/a
        ask:path.protected cp src/app.py -t tests infra
        ask:path.protected mktemp infra/a.XXXXXX
        ask:gate.credential head README.md -n .env
        ask:gate.credential paste README.md -d .env
        ask:gate.credential hexdump -f.env README.md
        ask:gate.credential bc --file=.env
        ask:gate.credential who .env
        ask:shell.unknown_flag xzcat --files=.env
        ask:path.protected sed -i p 'w infra/a.md' src/app.py
        allow cd src; sed -i s/a/b/ web/a.js run.py
        allow touch -r infra/main.tf src/app.py
        allow head README.md -n 5; cp src/app.py -t tests; who am i
        allow mktemp -d; mktemp -t a.XXXXXX; mktemp /tmp/a.XXXXXX
        ",
    );
}

#[test]
fn another_name_for_a_private_place_is_as_private() {
    let fixture = Fixture::new();
    fixture.decides(
        "
        ask:path.outside_repo grep -r KEY /System/Volumes/Data/Users/me
        ask:path.outside_repo grep -r KEY /System
        ask:path.outside_repo cat /System/volumes/data/Users/me/notes
        ask:path.outside_repo touch ../../HOME/app/Makefile
        ask:guard.protected touch /tmp/SOCKETS/a
        ask:guard.protected touch src/.mcp.jſon
        ask:path.protected touch src/migrationſ/a.py
        ask:gate.credential cat certs/id_rſa
        allow cat /System/Library/CoreServices/SystemVersion.plist
        ",
    );
}

#[test]
fn homebrews_data_is_private_and_a_macs_caches_are_not() {
    Fixture::new().decides(
        "
        ask:path.outside_repo cat /opt/homebrew/etc/redis.conf
        ask:path.outside_repo cat /opt/homebrew/VAR/postgresql/base/1
        ask:path.outside_repo cat /usr/local/etc/my.cnf
        ask:path.outside_repo grep -r pass /usr/local
        allow ls /opt/homebrew/etc /usr/local; cat /opt/homebrew/include/zlib.h
        allow cat ~/Library/Caches/go-build/README ~/Library/Caches/pypoetry/a ~/Library/Python/3.9/a.py
        ask:path.outside_repo cat ~/Library/Caches/Firefox/a
        ",
    );
}

#[test]
fn a_heredoc_that_old_bash_would_leave_early_asks_only_on_macos() {
    let command = "echo \"$(cat <<'EOF'\n1) stop calling `x`\nEOF\n)\"";
    let is_allowed = Fixture::new().judge(command).decision == scout_proto::Decision::Allow;
    assert_eq!(is_allowed, !cfg!(target_os = "macos"));
}

#[test]
fn a_directory_keeps_its_gravest_cause() {
    let fixture = Fixture::new();
    crate::fixture::write(&fixture.repo.join(".claude/settings.json"), "{}");
    fixture.decides(
        "
        ask:guard.protected rm -r .claude
        ask:guard.protected mv .git src/a
        ask:path.protected rm -r infra
        ask:path.directory rm -r tests
        ",
    );
}

#[test]
fn a_list_of_globs_that_does_not_compile_refuses_the_policy() {
    for key in [
        "blocked_tools",
        "readable_globs",
        "allowed_file_globs",
        "protected_file_globs",
    ] {
        let policy = json!({ key: [format!("/{}", "?".repeat(200_000))] });
        let error = LoadedPolicy::parse(policy.to_string().as_bytes())
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(&format!("`{key}` are too many or too long")),
            "{key}"
        );
    }
}
