//! Branches, loops and directories: every way through a command counts.

use crate::fixture::Fixture;

#[test]
fn a_variable_may_hold_what_any_branch_or_round_left_in_it() {
    Fixture::new().decides(
        r#"
        ask   F=.env; false && F=README.md; cat $F
        ask   F=.env; true || F=README.md; cat $F
        ask   F=.env; if false; then F=README.md; fi; cat $F
        ask   F=.env; case a in b) F=README.md;; esac; cat $F
        ask   F=README.md; case a in a) F=.env;& b) cat $F;; esac
        ask   F=.env; (F=README.md); cat $F
        ask   F=.env; F=README.md | true; cat $F
        ask   F=.env; F=README.md & cat $F
        ask   F=.env; echo $(F=README.md); cat $F
        ask   F=.env; export F=README.md < missing; cat $F
        ask   F=.env; local F=README.md; cat $F
        ask   F=.env; f() { local F=README.md; }; f; cat $F
        ask   F=README.md; f() { F=.env; return; F=README.md; }; f; cat $F
        ask   F=README.md; f() { cat $F; }; F=.env; f
        ask   F=README.md; for i in 1 2; do cat $F; F=.env; done
        ask   F=README.md; while true; do cat $F; F=.env; done
        ask   F=README.md; for i in 1; do F=.env; break; F=README.md; done; cat $F
        ask   F=.env; for F in $(find src -name none); do :; done; cat $F
        ask   F=README.md; trap 'cat $F' EXIT; F=.env
        ask   F=README.md; trap 'F=.env' DEBUG; cat $F
        ask   F=README.md; bash -c 'cat $F.env'
        ask   false && cat() { :; }; cat .env
        ask   cat() { :; }; unset -f cat; cat .env
        ask   cat() { :; }; command cat .env
        ask   f() { f; }; f
        allow true && F=README.md && cat $F
        allow cat() { echo "$1"; }; cat .env
        allow i=0; while [ $i -lt 3 ]; do i=$((i + 1)); done
        allow for f in src/*.py; do [ -f "$f" ] || continue; wc -l "$f"; done
        allow T=$(mktemp); trap 'rm -f "$T"' EXIT; pytest > "$T"
        ask   trap ls EXIT; ls() { touch a.py; }; cd src; ls; cd ..
        ask   cd src; (sleep 1; sort *.txt) & touch -- -oDockerfile.txt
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
        ask   cd src/new; touch new.py
        ask   cd src/new || touch new.py
        ask   ! cd src/new && touch new.py
        ask   cd src < missing; touch new.py
        ask   true || cd src; touch new.py
        ask   cd src & touch new.py
        ask   (cd src); touch new.py
        ask   { cd infra; }; touch a.md
        ask   f() { cd infra; }; f; touch a.md
        ask   builtin cd infra; touch a.md
        ask   command -p cd infra; touch a.md
        ask   time cd infra; touch a.md
        ask   cd; touch a.md
        ask   cd -; touch a.md
        ask   cd src/link-to-infra; touch a.md
        ask   cd src/link-to-infra && touch ../a.py
        ask   cd -P src/link-to-infra/.. && touch a.py
        ask   cd src; for i in 1 2; do touch a.py; cd ..; done
        ask   cd src; while true; do touch a.py; cd ..; done
        ask   env -C infra touch a.md
        ask   cd .. && ls
        ask   cd /tmp && pytest
        ask   cd "$ANYWHERE" && pytest
        ask   git -C ../other status
        ask   make -C /tmp test
        ask   npm test --prefix ../other
        ask   cargo test --manifest-path /tmp/Cargo.toml
        ask   echo x > src/HEAD; git -C src log
        "#,
    );
}
