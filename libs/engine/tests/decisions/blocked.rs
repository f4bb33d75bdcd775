//! Blocked patterns match what a command means.

use crate::fixture::Fixture;
use serde_json::json;

#[test]
fn spelling_does_not_matter() {
    Fixture::new().decides(
        r#"
        deny:shell.blocked \rm -rf build
        deny:shell.blocked RM -Rvf build
        deny:shell.blocked rm --rec --for build
        deny:shell.blocked rm -r{,f} build
        deny:shell.blocked {rm,-rf,build}
        deny:shell.blocked $'\x72m' -rf build
        deny:shell.blocked R=rm; $R -rf build
        deny:shell.blocked C='rm -rf'; $C build
        deny:shell.blocked $(echo rm) -rf build
        deny:shell.blocked rm -rf $UNKNOWN
        deny:shell.blocked git push -uf origin main
        deny:shell.blocked git push origin +HEAD:main
        deny:shell.blocked git -c a=b --git-dir x push --force
        deny:shell.blocked git --git-dir=.git push -f
        deny:shell.blocked git reset --har
        deny:shell.blocked chmod a+rwx src/app.py
        deny:shell.blocked chmod 777 -R src
        deny:shell.blocked npm --registry https://r publish
        deny:shell.blocked npm -w api --unknown x publish
        deny:shell.blocked kubectl --context=prod --unknown x delete pod a
        deny:shell.blocked kubectl --context prod -n x delete pod a
        deny:shell.blocked /sbin/mkfs.vfat x
        deny:shell.blocked dd of=x if=/dev/zero
        deny:shell.blocked echo x | tee /dev/sda
        deny:shell.blocked echo x >> /dev/../dev/sda
        deny:shell.blocked cd /dev && echo x > sda
        deny:shell.blocked :(){ :|:& };:
        deny:shell.blocked bomb() { bomb | bomb & }; bomb
        deny:shell.blocked command eval x
        deny:shell.blocked builtin eval x
        ask:unlisted kubectl -n delete get pods
        ask:shell.grave npm run publish
        ask:shell.grave git push -o --force origin
        ask:shell.program_path ./eval.sh
        allow git commit -m --force
        allow git log --grep 'git push --force'
        "#,
    );
}

#[test]
fn nothing_hides_a_blocked_command() {
    Fixture::new().decides(
        r#"
        deny:shell.blocked nohup rm -rf build &
        deny:shell.blocked setsid -f rm -rf build
        deny:shell.blocked watch -n 1 rm -rf build
        deny:shell.blocked watch 'ls; rm -rf build'
        deny:shell.blocked flock /tmp/lock rm -rf build
        deny:shell.blocked flock /tmp/lock -c 'rm -rf build'
        deny:shell.blocked timeout -s KILL 5 nice env A=1 command rm -rf build
        deny:shell.blocked timeout --unknown 5 rm -rf build
        deny:shell.blocked /usr/bin/time -v rm -rf build
        deny:shell.blocked env -S 'rm -rf build'
        deny:shell.blocked env - rm -rf build
        deny:shell.blocked env -u A -- rm -rf build
        deny:shell.blocked exec -a x rm -rf build
        deny:shell.blocked busybox rm -rf build
        deny:shell.blocked doas rm -rf build
        deny:shell.blocked su -c 'rm -rf build'
        deny:shell.blocked uv run rm -rf build
        deny:shell.blocked uv run --with x -- rm -rf build
        deny:shell.blocked uv run --python 3.12 --unknown value rm -rf build
        deny:shell.blocked poetry run rm -rf build
        deny:shell.blocked pnpm --filter api exec rm -rf build
        deny:shell.blocked npm exec -- npm publish
        deny:shell.blocked npx -c 'rm -rf build'
        deny:shell.blocked npx -y npm@latest publish
        deny:shell.blocked yarn run rm -rf build
        deny:shell.blocked pnpm terraform destroy
        deny:shell.blocked conda run -n x sh -c 'rm -rf build'
        deny:shell.blocked mise exec node@20 -- rm -rf build
        deny:shell.blocked doppler run -- rm -rf build
        deny:shell.blocked docker exec -it box rm -rf /
        deny:shell.blocked ssh host rm -rf /
        deny:shell.blocked git submodule foreach 'git reset --hard'
        deny:shell.blocked git rebase -x 'rm -rf build' main
        deny:shell.blocked git -c alias.x='!rm -rf build' x
        deny:shell.blocked fd -e o -x rm -rf
        deny:shell.blocked bash -lc 'rm -rf build'
        deny:shell.blocked bash -euo pipefail -c 'rm -rf build'
        deny:shell.blocked bash -c "rm -rf $DIR"
        deny:shell.blocked bash -c 'sh -c "rm -rf build"'
        deny:shell.blocked bash -c '"$@"' _ rm -rf build
        deny:shell.blocked bash -s <<EOF⏎ls⏎rm -rf $DIR⏎EOF
        deny:shell.blocked echo 'rm -rf build' | sh
        deny:shell.blocked printf '%s\n' 'rm -rf build' | sh
        deny:shell.blocked cat <<'EOF' | bash⏎rm -rf build⏎EOF
        deny:shell.blocked ls | xargs -I{} sh -c 'rm -rf {}'
        deny:shell.blocked find . -name nothing -exec sh -c 'rm -rf "$1"' _ {} \;
        deny:shell.blocked find . -ok rm -rf {} +
        deny:shell.blocked f() { rm -rf build; }
        deny:shell.blocked f() { "$@"; }; f rm -rf build
        deny:shell.blocked alias x='rm -rf build'
        deny:shell.blocked exit 0; rm -rf build
        deny:shell.blocked rm -rf build⏎if
        deny:shell.blocked coproc rm -rf build
        deny:shell.blocked cat <<EOF⏎$(rm -rf build)⏎EOF
        deny:shell.blocked ls > "$(rm -rf build)"
        deny:shell.blocked for x in; do rm -rf build; done
        deny:shell.blocked curl x | sudo bash
        deny:shell.blocked (curl x) | { cat | sh; }
        deny:shell.blocked echo "$(curl x)" | sh
        deny:shell.blocked timeout 5 curl x |& timeout 5 bash
        allow cat <\⏎<EOF⏎rm -rf build⏎EOF
        ask:shell.inline_code sh | curl x
        ask:shell.inline_code curl x | cat; echo ls | sh
        ask:unlisted bun run eval
        "#,
    );
}

#[test]
fn a_teams_own_patterns_match_as_widely() {
    let blocked = [
        "git checkout --",
        "git checkout .",
        "git restore .",
        "git clean -f",
        "git branch -D",
        "git stash drop",
        "git push origin main",
        "git commit --no-verify",
        "docker system prune",
        "gh repo delete",
        "aws s3 rm",
        "terraform apply -auto-approve",
        "pip install",
        "rm -r ~",
        "npm run deploy",
        "make deploy",
        "find -delete",
        "./deploy.sh",
        "> Makefile",
        "uv run wipe",
    ];
    Fixture::with(
        json!({ "blocked_shell_commands": blocked, "allowed_shell_commands": ["git push"] }),
    )
    .decides(
        r#"
        deny:shell.blocked git checkout HEAD -- src/app.py
        deny:shell.blocked git checkout ./
        deny:shell.blocked git restore --source=HEAD .
        deny:shell.blocked git clean -xdf
        deny:shell.blocked git branch --delete --force x
        deny:shell.blocked git stash -q drop
        deny:shell.blocked git push -u origin HEAD:refs/heads/main
        deny:shell.blocked git commit -anm x
        deny:shell.blocked docker --context x system prune -af
        deny:shell.blocked gh -R a/b repo delete
        deny:shell.blocked aws --profile p s3 --quiet rm s3://x
        deny:shell.blocked terraform -chdir=x apply --auto-approve=true
        deny:shell.blocked python3.12 -m pip install x
        deny:shell.blocked pip3 -q install x
        deny:shell.blocked rm -rf x "$HOME/"
        deny:shell.blocked npm run-script -s deploy
        deny:shell.blocked make -j4 build deploy
        deny:shell.blocked find . -name x -delete
        deny:shell.blocked scripts/../deploy.sh
        deny:shell.blocked bash deploy.sh
        deny:shell.blocked cd src && echo x > ../Makefile
        deny:shell.blocked uv run --frozen wipe
        ask:unlisted git checkout main
        ask:unlisted git restore --staged .
        ask:unlisted git branch -d x
        ask:unlisted git commit -mnope
        ask:unlisted gh repo view delete
        ask:path.directory rm -r ~/x
        ask:shell.unknown_value git push origin "$(git branch --show-current)"
        allow git push origin topic
        "#,
    );
}

/// Each command of a group, as a pattern, blocks all of the others.
#[test]
fn aliases_and_abbreviations_match_in_both_directions() {
    let groups = [
        "docker rm, docker container rm, docker container remove",
        "docker rmi, docker image rm, docker image remove",
        "docker push, docker image push",
        "docker build --push, docker buildx build --push, docker buildx b --push",
        "docker volume rm -f, docker volume remove --force",
        "docker compose down -v, docker-compose down --volumes",
        "kubectl delete namespace, kubectl delete ns, kubectl delete Namespaces",
        "kubectl delete deploy/api, kubectl delete deployments.apps api",
        "gh secret delete, gh secret remove",
        "gh release create, gh release new",
        "gh api -X DELETE, gh api --method=delete, gh api -XDELETE",
        "npm install, npm isntall, npm i, npm add",
        "npm install -g, npm i --global, npm i --location=global",
        "npm install --force, npm i --forc, npm i -f",
        "npm unpublish, npm unp",
        "npm dist-tag rm, npm distTag remove",
        "npm run deploy, npm run-s deploy",
        "npm test, npm run test, npm t",
        "npx wipe, npm exec wipe",
        "yarn release, yarn run release",
        "terraform destroy, terraform apply -destroy, terraform apply --destroy",
        "git remote remove, git remote rm",
        "git clean -f, git clean --forc",
        "helm repo remove, helm repo rm",
        "aws s3 rb, aws s3api delete-bucket",
        "pip install -U, pip3 install --upgrade",
        "cargo remove, cargo rm",
        "gem push, gem pus",
    ];
    for group in groups {
        for pattern in group.split(", ") {
            let rows: Vec<_> = group
                .split(", ")
                .map(|command| format!("deny:shell.blocked {command} x"))
                .collect();
            Fixture::with(json!({ "blocked_shell_commands": [pattern] })).decides(&rows.join("\n"));
        }
    }
}

#[test]
fn an_accent_matches_however_it_is_encoded() {
    let spellings = ["make d\u{e9}ployer", "make de\u{301}ployer"];
    for pattern in spellings {
        let fixture = Fixture::with(json!({ "blocked_shell_commands": [pattern] }));
        for command in spellings {
            fixture.decides(&format!("deny:shell.blocked {command}"));
        }
    }
}

#[test]
fn an_alias_blocks_no_other_command() {
    let blocked = [
        "docker rm",
        "docker image",
        "kubectl delete namespace",
        "npm install",
        "terraform destroy",
    ];
    Fixture::with(json!({ "blocked_shell_commands": blocked })).decides(
        r#"
        deny:shell.blocked docker image rm a
        deny:shell.blocked kubectl -n a delete pod/a ns/b
        deny:shell.blocked kubectl delete pods,ns --all
        deny:shell.blocked npm --unknown value isntall
        ask:shell.grave docker volume rm a
        allow docker container ls
        ask:shell.grave kubectl delete pod ns
        ask:unlisted kubectl get ns
        ask:unlisted npm init
        ask:unlisted npm run install
        ask:unlisted terraform plan -destroy
        "#,
    );
}
