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
        ask   F=.env; cat $F
        ask   F=.e; F+=nv; cat $F
        ask   F='README.md .env'; cat $F
        ask   F='.en?'; cat $F
        ask   F=README.md; F=.env; cat $F
        ask   F=.env; F=README.md cat $F
        ask   F=.env; export F=README.md G=$F; cat $G
        ask   cat ${F:-.env}
        ask   F=; cat ${F:=.env}
        ask   a=(README.md .env); cat "${a[@]}"
        ask   show() { cat "$1"; }; show .env
        ask   set -- .env; cat "$1"
        ask   cat "$TMPDIR/x"
        ask   cat ~root/x
        ask   cat $(echo .env)
        ask   cat $(ls -a)
        ask   git log $FLAGS
        ask   git log "$RANGE"
        ask   git commit -m $MESSAGE
        ask   pytest "$X"
        ask   n=$(wc -l < missing); awk -F $n 1 'BEGIN { system("x") }'
        ask   echo "${API_KEY:0:4}"
        ask   X=$DB_PASSWORD; echo $X
        ask   cat <<EOF⏎$GITHUB_TOKEN⏎EOF
        "#,
    );
}

#[test]
fn a_value_that_the_shell_would_evaluate_asks() {
    Fixture::new().decides(
        r#"
        ask   x='a[$(touch Makefile)]'; echo $((x))
        ask   x='a[$(touch Makefile)]'; y=x; ((y))
        ask   x=$(cat README.md); echo $((x + 1))
        ask   x=$(cat README.md); [[ $x -eq 1 ]]
        ask   x=$(cat README.md); [[ x -gt 1 ]]
        ask   x=$(cat README.md); echo ${PWD:x}
        ask   x=$(cat README.md); echo ${a[x]}
        ask   x=$(cat README.md); a[x]=1
        ask   x=$(cat README.md); echo ${!x}
        ask   x=$(cat README.md); echo ${x@P}
        ask   x=$(cat README.md); [ $x ]
        ask   x=$(cat README.md); [ "$x" "$x" ]
        ask   x=$(cat README.md); printf %d "$x"
        ask   x=$(cat README.md); printf "$x"
        ask   x=$(cat README.md); exit $x
        ask   echo $(($(cat README.md)))
        ask   echo 'a[$(touch Makefile)]'; echo $((_))
        ask   i=1; while true; do echo $((i)); i=$(cat README.md); done
        ask   test -v 'a[$(touch Makefile)]'
        ask   [[ -v 'a[$(touch Makefile)]' ]]
        ask   printf -v PATH /tmp
        ask   printf '%n' PATH
        ask   read 'a[$(touch Makefile)]' < README.md
        ask   read PATH < README.md
        ask   F=README.md; read F < README.md; cat $F
        ask   unset 'a[$(touch Makefile)]'
        ask   declare 'a[$(touch Makefile)]=1'
        ask   declare -n r=PATH; r=/tmp
        ask   declare -i x; x=y
        ask   export $(cat README.md)
        ask   let x=1
        ask   RANDOM='a[$(touch Makefile)]'
        ask   PS4='$(touch Makefile)'; set -x; ls
        ask   for PATH in /tmp; do ls; done
        ask   : ${PATH:=/tmp}
        ask   ((PATH = 1)); ls
        ask   ls {PATH}>/dev/null
        ask   echo {$,}{x@P}
        ask   echo {Z..a}
        allow x=$(cat README.md); [ "$x" = a ] && [[ $x == b* ]] && printf '%s %d\n' "$x" 3
        "#,
    );
}

#[test]
fn settings_that_change_what_commands_mean_ask() {
    Fixture::new().decides(
        r#"
        ask   IFS=_; F=README.md_.env; cat $F
        ask   CDPATH=infra/..; cd src
        ask   HOME=/tmp git status
        ask   GLOBIGNORE=x; cat *env
        ask   shopt -s dotglob; cat *env
        ask   set -f; ls
        ask   set -a; ls
        ask   hash -p /tmp/x ls; ls
        ask   enable -f x.so ls
        ask   env NODE_OPTIONS=--require=x npm test
        ask   npm_config_script_shell=./x npm test
        ask   PYTEST_ADDOPTS=-pevil pytest
        ask   RUSTC_WRAPPER=./x cargo build
        ask   CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER=./x cargo test
        ask   GIT_EXTERNAL_DIFF=./x git diff
        ask   export GIT_CONFIG_COUNT=1
        ask   RIPGREP_CONFIG_PATH=x rg a
        ask   export RUSTFLAGS=-Dwarnings; RUSTFLAGS=-Clinker=x; cargo build
        ask   make test SHELL=./x
        ask   make test 'A=$(shell x)'
        ask   command_not_found_handle() { ls; }
        ask   cd() { :; }; cd src; touch a.py
        ask   export -p
        ask   export
        ask   builtin declare -x
        ask   declare -p
        ask   set
        ask   printenv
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
        ask   path=(/tmp); ls
        ask   echo x >! src/a.py
        ask   echo ${(e)x}
        ask   echo $~x
        ask   echo "$(time x=())"
        ask   cat =ls
        ask   ls *(e:x:)
        ask   F=src/a/b.py; touch $F:h:h:h
        ask   echo | cd infra; touch README.md
        ask   cat **/db.yml
        ask   sh -c '[[ a > Makefile ]]'
        ask   sh -c 'ls &> /dev/null touch Makefile'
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
        ask   cd tests/flags && sort *
        allow cd tests/flags && sort ./*
        ask   cat src/*
        ask   cat src/link-*/*
        ask   cat .[e]nv
        ask   cat .[[:alpha:]]nv
        ask   sed -i s/a/b/ src/*/*.py
        ask   cd src && touch ./--output=x && git diff *
        ask   echo ~/.ssh/*
        allow cat *.md docs/* '.e*'
        allow rm src/*.py
        allow ls src/[id]/page.tsx
        allow ls .env*
        "#,
    );
}
