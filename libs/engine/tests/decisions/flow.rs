//! Branches, loops and directories: every way through a command counts.

use crate::fixture::Fixture;

#[test]
fn a_variable_may_hold_what_any_branch_or_round_left_in_it() {
    Fixture::new().decides(
        r#"
        ask:shell.unknown_value F=.env; false && F=README.md; cat $F
        ask:shell.unknown_value F=.env; true || F=README.md; cat $F
        ask:shell.unknown_value F=.env; if false; then F=README.md; fi; cat $F
        ask:shell.unknown_value F=.env; case a in b) F=README.md;; esac; cat $F
        ask:shell.unknown_value F=README.md; case a in a) F=.env;& b) cat $F;; esac
        ask:gate.credential F=.env; (F=README.md); cat $F
        ask:gate.credential F=.env; F=README.md | true; cat $F
        ask:gate.credential F=.env; F=README.md & cat $F
        ask:gate.credential F=.env; echo $(F=README.md); cat $F
        ask:shell.unknown_value F=.env; export F=README.md < missing; cat $F
        ask:shell.unknown_value F=.env; local F=README.md; cat $F
        ask:shell.unknown_value F=.env; f() { local F=README.md; }; f; cat $F
        ask:shell.unknown_value F=README.md; f() { F=.env; return; F=README.md; }; f; cat $F
        ask:gate.credential F=README.md; f() { cat $F; }; F=.env; f
        ask:gate.credential F=README.md; for i in 1 2; do cat $F; F=.env; done
        ask:shell.unknown_value F=README.md; while true; do cat $F; F=.env; done
        ask:shell.unknown_value F=README.md; for i in 1; do F=.env; break; F=README.md; done; cat $F
        ask:shell.unknown_value F=.env; for F in $(find src -name none); do :; done; cat $F
        ask:shell.unknown_value F=README.md; trap 'cat $F' EXIT; F=.env
        ask:shell.environment F=README.md; trap 'F=.env' DEBUG; cat $F
        ask:shell.unknown_value F=README.md; bash -c 'cat $F.env'
        ask:gate.credential false && cat() { :; }; cat .env
        ask:shell.environment cat() { :; }; unset -f cat; cat .env
        ask:gate.credential cat() { :; }; command cat .env
        ask:shell.syntax f() { f; }; f
        allow true && F=README.md && cat $F
        allow cat() { echo "$1"; }; cat .env
        allow i=0; while [ $i -lt 3 ]; do i=$((i + 1)); done
        allow for f in src/*.py; do [ -f "$f" ] || continue; wc -l "$f"; done
        allow T=$(mktemp); trap 'rm -f "$T"' EXIT; pytest > "$T"
        ask:shell.unknown_value trap ls EXIT; ls() { touch a.py; }; cd src; ls; cd ..
        ask:shell.unknown_value cd src; (sleep 1; sort *.txt) & touch -- -oDockerfile.txt
        "#,
    );
}

#[test]
fn a_relative_path_is_judged_in_every_directory_that_the_shell_may_be_in() {
    Fixture::new().decides(
        r#"
        allow cd src; touch new.py
        allow cd src/new && touch new.py
        allow cd src/new || exit 1; touch new.py
        allow mkdir -p src/new && cd src/new && touch new.py
        allow cd infra && ls && cd - && touch src/new.py
        allow pushd infra && ls && popd && touch src/new.py
        allow cd infra; cd ..; touch src/new.py
        allow cd /tmp && echo x > x
        allow cd "$ANYWHERE" && echo x
        ask:path.out_of_scope cd src/new; touch new.py
        ask:path.out_of_scope cd src/new || touch new.py
        ask:path.out_of_scope ! cd src/new && touch new.py
        ask:path.out_of_scope cd src < missing; touch new.py
        ask:path.out_of_scope true || cd src; touch new.py
        ask:path.out_of_scope cd src & touch new.py
        ask:path.out_of_scope (cd src); touch new.py
        ask:path.protected { cd infra; }; touch a.md
        ask:path.protected f() { cd infra; }; f; touch a.md
        ask:path.protected builtin cd infra; touch a.md
        ask:path.protected command -p cd infra; touch a.md
        ask:path.protected time cd infra; touch a.md
        ask:path.outside_repo cd; touch a.md
        ask:shell.unknown_value cd -; touch a.md
        ask:path.protected cd src/link-to-infra; touch a.md
        ask:path.out_of_scope cd src/link-to-infra && touch ../a.py
        ask:path.out_of_scope cd -P src/link-to-infra/.. && touch a.py
        ask:path.out_of_scope cd src; for i in 1 2; do touch a.py; cd ..; done
        ask:path.outside_repo cd src; while true; do touch a.py; cd ..; done
        ask:path.protected env -C infra touch a.md
        ask:path.outside_repo cd .. && ls
        ask:path.outside_repo cd /tmp && pytest
        ask:shell.unknown_value cd "$ANYWHERE" && pytest
        ask:path.outside_repo git -C ../other status
        ask:path.outside_repo make -C /tmp test
        ask:path.outside_repo npm test --prefix ../other
        ask:path.outside_repo cargo test --manifest-path /tmp/Cargo.toml
        ask:shell.environment echo x > src/HEAD; git -C src log
        "#,
    );
}
