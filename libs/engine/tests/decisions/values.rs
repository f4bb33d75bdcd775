//! Variables, substitutions, and the ways in which a value can become code.

use crate::fixture::{Fixture, write};

#[test]
fn known_values_are_followed() {
    Fixture::new().decides(
        r#"
        allow D=src; F=$D/app.py; cat "$F" ${F}
        allow export F=README.md && cat $F
        allow FILES='README.md docs/guide.md'; wc -l $FILES
        allow F=src/app.py; cp $F ${F%.py}_old.py
        allow cat "$(git rev-parse --show-toplevel)/README.md" $(pwd)/README.md ~/app/README.md
        allow cd "$(git rev-parse --show-toplevel)" && pytest
        allow T=$(mktemp); git diff > "$T"; wc -l "$T"; rm "$T"
        allow D=$(mktemp -d) && cp README.md "$D" && cat "$D/README.md"
        allow pytest > /tmp/out-$$.log; echo "exit $? ${PIPESTATUS[0]}"
        allow git diff $(git merge-base main HEAD)..HEAD --stat
        allow git log $(git describe --tags --abbrev=0)..HEAD
        allow git log "origin/$(git branch --show-current)..HEAD"
        allow for i in {1..3} $(seq 4 6); do sed -n "$((i * 2)),$((i + 9))p" README.md; done
        allow n=$(wc -l < README.md); [ $n -gt 3 ] && head -n $((n - 1)) README.md
        allow for ((i = 0; i < 3; i++)); do echo $i; done
        allow for f in $(find src -name '*.py'); do wc -l $f; done
        allow for f in $(ls src/*.py); do wc -l $f; done
        allow while read key value; do echo $key; done < README.md
        allow echo $UNSET "$(cat README.md)" ${A:-b}
        allow git commit -m "$MESSAGE"
        allow git log --grep="$WORD"
        allow cat README.md | while IFS= read -r line; do echo "$line"; done
        allow show() { head -3 "$1"; }; show README.md
        allow [ -n "$GITHUB_TOKEN" ] && echo "${GITHUB_TOKEN:+set} ${#GITHUB_TOKEN}"
        ask:gate.credential F=.env; cat $F
        ask:gate.credential F=.e; F+=nv; cat $F
        ask:gate.credential F='README.md .env'; cat $F
        ask:gate.credential F='.en?'; cat $F
        ask:gate.credential F=README.md; F=.env; cat $F
        ask:gate.credential F=.env; F=README.md cat $F
        ask:gate.credential F=.env; export F=README.md G=$F; cat $G
        ask:shell.unknown_value cat ${F:-.env}
        ask:shell.unknown_value F=; cat ${F:=.env}
        ask:shell.unknown_value a=(README.md .env); cat "${a[@]}"
        ask:gate.credential show() { cat "$1"; }; show .env
        ask:shell.unknown_value set -- .env; cat "$1"
        ask:shell.unknown_value cat "$TMPDIR/x"
        ask:shell.unknown_value cat ~root/x
        ask:gate.credential cat $(echo .env)
        ask:shell.unknown_value cat $(ls -a)
        ask:shell.unknown_value git log $FLAGS
        ask:shell.unknown_value git log "$RANGE"
        ask:shell.unknown_value git commit -m $MESSAGE
        ask:shell.unknown_value pytest "$X"
        ask:shell.acting_flag n=$(wc -l < missing); awk -F $n 1 'BEGIN { system("x") }'
        ask:gate.credential echo "${API_KEY:0:4}"
        ask:gate.credential X=$DB_PASSWORD; echo $X
        ask:gate.credential cat <<EOF⏎$GITHUB_TOKEN⏎EOF
        "#,
    );
}

#[test]
fn a_value_that_the_shell_would_evaluate_asks() {
    Fixture::new().decides(
        r#"
        ask:shell.unknown_value x='a[$(touch Makefile)]'; echo $((x))
        ask:shell.unknown_value x='a[$(touch Makefile)]'; y=x; ((y))
        ask:shell.unknown_value x=$(cat README.md); echo $((x + 1))
        ask:shell.unknown_value x=$(cat README.md); [[ $x -eq 1 ]]
        ask:shell.unknown_value x=$(cat README.md); [[ x -gt 1 ]]
        ask:shell.unknown_value x=$(cat README.md); echo ${PWD:x}
        ask:shell.unknown_value x=$(cat README.md); echo ${a[x]}
        ask:shell.unknown_value x=$(cat README.md); a[x]=1
        ask:shell.syntax x=$(cat README.md); echo ${!x}
        ask:shell.syntax x=$(cat README.md); echo ${x@P}
        ask:shell.unknown_value x=$(cat README.md); [ $x ]
        ask:shell.unknown_value x=$(cat README.md); [ "$x" "$x" ]
        ask:shell.unknown_value x=$(cat README.md); printf %d "$x"
        ask:shell.unknown_value x=$(cat README.md); printf "$x"
        ask:shell.unknown_value x=$(cat README.md); exit $x
        ask:shell.unknown_value echo $(($(cat README.md)))
        ask:shell.unknown_value echo 'a[$(touch Makefile)]'; echo $((_))
        ask:shell.unknown_value i=1; while true; do echo $((i)); i=$(cat README.md); done
        ask:shell.unknown_value test -v 'a[$(touch Makefile)]'
        ask:shell.acting_flag [[ -v 'a[$(touch Makefile)]' ]]
        ask:shell.environment printf -v PATH /tmp
        ask:shell.environment printf '%n' PATH
        ask:shell.environment read 'a[$(touch Makefile)]' < README.md
        ask:shell.environment read PATH < README.md
        ask:shell.unknown_value F=README.md; read F < README.md; cat $F
        ask:shell.environment unset 'a[$(touch Makefile)]'
        ask:shell.environment declare 'a[$(touch Makefile)]=1'
        ask:shell.environment declare -n r=PATH; r=/tmp
        ask:shell.environment declare -i x; x=y
        ask:shell.environment export $(cat README.md)
        ask:shell.environment let x=1
        ask:shell.environment RANDOM='a[$(touch Makefile)]'
        ask:shell.environment PS4='$(touch Makefile)'; set -x; ls
        ask:shell.environment for PATH in /tmp; do ls; done
        ask:shell.environment : ${PATH:=/tmp}
        ask:shell.environment ((PATH = 1)); ls
        ask:shell.environment ls {PATH}>/dev/null
        ask:shell.syntax echo {$,}{x@P}
        ask:limit echo {Z..a}
        allow x=$(cat README.md); [ "$x" = a ] && [[ $x == b* ]] && printf '%s %d\n' "$x" 3
        "#,
    );
}

#[test]
fn settings_that_change_what_commands_mean_ask() {
    Fixture::new().decides(
        r#"
        ask:gate.credential IFS=_; F=README.md_.env; cat $F
        ask:shell.environment CDPATH=infra/..; cd src
        ask:shell.environment HOME=/tmp git status
        ask:shell.environment GLOBIGNORE=x; cat *env
        ask:shell.environment shopt -s dotglob; cat *env
        ask:shell.environment set -f; ls
        ask:shell.environment set -a; ls
        ask:shell.environment hash -p /tmp/x ls; ls
        ask:shell.environment enable -f x.so ls
        ask:shell.environment env NODE_OPTIONS=--require=x npm test
        ask:shell.environment npm_config_script_shell=./x npm test
        ask:shell.environment PYTEST_ADDOPTS=-pevil pytest
        ask:shell.environment RUSTC_WRAPPER=./x cargo build
        ask:shell.environment CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER=./x cargo test
        ask:shell.environment GIT_EXTERNAL_DIFF=./x git diff
        ask:shell.environment export GIT_CONFIG_COUNT=1
        ask:shell.environment RIPGREP_CONFIG_PATH=x rg a
        ask:shell.environment export RUSTFLAGS=-Dwarnings; RUSTFLAGS=-Clinker=x; cargo build
        ask:shell.environment make test SHELL=./x
        ask:shell.environment make test 'A=$(shell x)'
        ask:shell.environment command_not_found_handle() { ls; }
        ask:path.out_of_scope cd() { :; }; cd src; touch a.py
        ask:gate.credential export -p
        ask:gate.credential export
        ask:gate.credential builtin declare -x
        ask:gate.credential declare -p
        ask:gate.credential set
        ask:gate.credential printenv
        allow RUST_LOG=debug RUST_BACKTRACE=1 CARGO_TERM_COLOR=never cargo test
        allow ENV=test pytest
        allow GIT_PAGER=cat git log
        allow env LC_ALL=C TZ=UTC sort README.md
        allow FILE_PATH=README.md; cat $FILE_PATH
        allow set -euo pipefail; printenv HOME
        "#,
    );
}

#[test]
fn what_zsh_or_sh_would_read_differently_is_judged_too() {
    Fixture::new().decides(
        r#"
        ask:shell.environment path=(/tmp); ls
        ask:shell.syntax echo x >! src/a.py
        ask:shell.syntax echo ${(e)x}
        ask:shell.syntax echo $~x
        ask:shell.syntax echo "$(time x=())"
        ask:shell.unknown_value cat =ls
        ask:shell.syntax ls *(e:x:)
        ask:shell.unknown_value F=src/a/b.py; touch $F:h:h:h
        ask:path.protected echo | cd infra; touch README.md
        ask:gate.credential cat **/db.yml
        ask:shell.syntax sh -c '[[ a > Makefile ]]'
        ask:shell.syntax sh -c 'ls &> /dev/null touch Makefile'
        allow bash -c '[[ a > Makefile ]]'
        allow echo ===; ls
        "#,
    );
}

#[test]
fn a_glob_is_judged_by_what_it_matches() {
    let fixture = Fixture::new();
    write(&fixture.repo.join("tests/flags/-o"), "");
    write(&fixture.repo.join("tests/flags/Dockerfile"), "");
    fixture.decides(
        r#"
        ask:path.protected cd tests/flags && sort *
        allow cd tests/flags && sort ./*
        ask:gate.credential cat src/*
        ask:path.outside_repo cat src/link-*/*
        ask:gate.credential cat .[e]nv
        ask:shell.unknown_value cat .[[:alpha:]]nv
        ask:path.protected sed -i s/a/b/ src/*/*.py
        ask:shell.unknown_value cd src && touch ./--output=x && git diff *
        ask:path.outside_repo echo ~/.ssh/*
        allow cat *.md docs/* '.e*'
        allow rm src/*.py
        allow ls src/[id]/page.tsx
        allow ls .env*
        "#,
    );
}
