//! Text that is harmless to bash and that zsh evaluates, expands or runs.

use crate::fixture::Fixture;

#[test]
fn a_variable_that_zsh_evaluates_takes_only_numbers() {
    Fixture::new().decides(
        r#"
        ask:shell.environment COLUMNS='path[$(touch infra/x)1]' ls src
        ask:shell.environment export LINES=$x
        ask:shell.environment env REPORTTIME='path[$(touch infra/x)1]' zsh -c ls
        ask:shell.environment DIRSTACKSIZE='path[$(touch infra/x)1]'; cd src
        ask:shell.environment read HISTSIZE < docs/patterns.txt
        ask:shell.environment for SAVEHIST in a b; do :; done
        ask:shell.environment : ${KEYTIMEOUT:=a}
        ask:shell.environment f() { local ERRNO=$1; }; f a
        allow COLUMNS=200 pytest -q
        allow LINES=$(wc -l < README.md); echo $LINES
        "#,
    );
}

#[test]
fn what_the_shell_sets_or_calls_by_itself_is_not_trusted() {
    Fixture::new().decides(
        r#"
        ask:shell.unknown_value MATCH=src/a; [[ infra/match =~ .* ]]; echo x > $MATCH
        ask:shell.unknown_value match=1; [[ $x =~ (.*) ]]; echo $((match))
        ask:shell.unknown_value PROMPT=src/a; prompt=infra/x; touch $PROMPT
        ask:shell.unknown_value USERNAME=src/a; touch $USERNAME
        ask:shell.environment pushd src; dirstack=(infra); popd
        ask:shell.environment chpwd_functions=(f)
        ask:shell.environment chpwd() { cd ../infra; }; cd src
        ask:shell.environment TRAPDEBUG() { f=infra/x; }
        allow pytest; status=$?; exit $status
        allow [[ $x =~ ^(a|b)$ ]] && echo "$MATCH"
        "#,
    );
}

#[test]
fn zsh_reads_past_the_name_of_a_parameter() {
    Fixture::new().decides(
        r#"
        ask:shell.syntax echo "$#path[x]"
        ask:shell.syntax echo "$#*[x]"
        ask:shell.syntax echo "$path[1][x]"
        ask:shell.syntax echo "$path\⏎[x]"
        ask:shell.syntax echo "$é[x]"
        ask:shell.syntax echo "$PWD:h:F:x:h"
        ask:shell.syntax echo $~@
        ask:shell.syntax a=1 infra=1 f=src/a; : ${f::=infra/a}; touch $f
        ask:shell.unknown_value f() { touch "$10"; }; f src/a 2 3 4 5 6 7 8 9 infra/x
        ask:shell.unknown_value a=src/; touch "$aé"Makefile
        allow echo "$# arguments, $((${#x} + $#-1)), $f:$line, $x:t"
        "#,
    );
}

#[test]
fn globs_and_redirects_that_only_zsh_has_ask() {
    Fixture::new().decides(
        r#"
        ask:shell.syntax echo *(e:'touch infra/x':)
        ask:shell.syntax echo ${x:-*(e:'touch infra/x':)}
        ask:shell.syntax cat =(touch infra/x)
        ask:shell.syntax [[ a =~ =(touch infra/x) ]]
        ask:shell.syntax cd src; rm migrations/<->.py
        ask:shell.syntax cd src; echo x >! ../infra/x
        ask:shell.syntax cd src; echo x >>!../infra/x
        ask:shell.syntax rm src/a 10>/dev/null
        ask:shell.syntax echo 'touch infra/x' | sh <<< ls
        ask:shell.unknown_value cd src; cp app.py ='ls'
        ask:limit touch src/.{.../}/Makefile
        ask:limit a=. b=/; touch src/.{$a..$b}/Makefile
        ask:shell.unknown_value touch src/{a,b}$(echo c d)
        ask:shell.unknown_value e=; cat $e~/notes
        ask:shell.unknown_value e=; f=$e~/notes; cat $f
        ask:shell.unknown_value cat src/***/main.tf
        allow echo "${x:-(none)}"; [ a == b ]
        "#,
    );
}

#[test]
fn a_directory_change_may_last_in_one_shell_and_not_in_the_other() {
    Fixture::new().decides(
        "
        ask:path.protected cd infra && true & touch a.md
        ask:path.out_of_scope command cd src && touch a.py
        allow cd infra & touch src/a
        allow builtin cd src && touch a.py
        ",
    );
}
