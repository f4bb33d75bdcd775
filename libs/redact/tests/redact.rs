//! What the redactor hides, and what it leaves.
#![cfg(test)]

use std::borrow::Cow;

use proptest::prelude::*;
use scout_redact::redact;

/// Tokens are put together here, so that no scanner takes this file for a leak.
const BODY: &str = "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8";

#[track_caller]
fn assert_redacts(marked: &str) {
    let (mut text, mut expected) = (String::new(), String::new());
    for (index, part) in marked.split(['«', '»']).enumerate() {
        text.push_str(part);
        expected.push_str(if index % 2 == 0 { part } else { "REDACTED" });
    }
    assert_eq!(redact(&text), expected);
    assert!(
        matches!(redact(&expected), Cow::Borrowed(_)),
        "a second pass changes {expected}"
    );
}

#[test]
fn provider_tokens_lose_their_body() {
    let prefixes = "ghp_ gho_ ghs_ github_pat_ glpat- sk- sk-proj- sk-ant- AIza ya29. GOCSPX- xoxb- sk_live_ rk_test_ \
        whsec_ npm_ hf_ gsk_ xai- pypi-Ag dckr_pat_ hvs. dop_v1_ AGE-SECRET-KEY- https://hooks.slack.com/services/";
    for prefix in prefixes.split_whitespace() {
        assert_redacts(&format!("deploy {prefix}«{BODY}» now"));
        assert_redacts(&format!(r#"{{"a":"x\n{prefix}«{BODY}»"}}"#));
    }
    assert_redacts(&format!("AKIA«{}»", "IOSFODNN7EXAMPLE"));
    assert_redacts(&format!("SG.«{BODY}.{BODY}»"));
    assert_redacts(&format!("jwt «eyJ{BODY}.eyJ{BODY}.{BODY}» sent"));
}

#[test]
fn private_keys_go_whole_even_when_cut_off() {
    let edge = |which| format!("-----{which} OPENSSH PRIVATE KEY-----");
    assert_redacts(&format!(
        "echo '{}«\n{BODY}\n{BODY}==\n»{}' | wc",
        edge("BEGIN"),
        edge("END")
    ));
    assert_redacts(&format!(r"{}«\n{BODY}\n»{}", edge("BEGIN"), edge("END")));
    assert_redacts(&format!("{}«\n{BODY}\nabc»", edge("BEGIN")));
    assert_redacts(&format!("grep -r '{}' src", edge("BEGIN")));
}

#[test]
fn secrets_are_known_by_their_place() {
    for marked in [
        "psql postgres://app:«hunter2»@db:5432/app",
        "redis://:«p@ss»@cache/0",
        "amqp://app:«ab/cd»@queue",
        "git clone https://«0123456789abcdef0123456789abcdef»@example.com/a.git",
        "curl -H 'Authorization: Bearer «abc»' x",
        r#"curl -H "authorization: Basic «dXNlcjpwYXNz»" x"#,
        "curl -H 'Authorization: «abcdef123456»' -H 'Authorization: «abc»' x",
        "curl -H 'X-Api-Key: «abcdef»' -H 'PRIVATE-TOKEN:«abc»' x",
        "curl -H 'Cookie: sid=«abc; theme=dark»' x",
        "curl -su admin:«hunter2» x",
        "curl 'https://x/a?access_token=«abc»&page=2&sig=«a1b2c3d4e5»'",
        "mysql -u root -p«hunter2» app",
        "sshpass -p '«two words»' ssh -p 22 host",
        "docker login -u me -p «hunter2» registry",
        "echo «hunter2» | docker login --password-stdin",
        "redis-cli -h db -a «hunter2» ping",
        "gh secret set NAME --body «hunter2»",
        "openssl rsa -passin pass:«hunter2»",
    ] {
        assert_redacts(marked);
    }
}

#[test]
fn secrets_are_known_by_their_name() {
    for marked in [
        "SECRET=«X» make",
        "DB_PASSWORD=«hunter2»; PGPASSWORD=«a» DB_PASS=«b» MYSQL_PWD=«c» STRIPE_KEY=«d» psql",
        "export AWS_SECRET_ACCESS_KEY=«wJalr/K7MDENG+bPx»",
        r#"API_TOKEN="«two \" words»" SECRET_KEY_BASE='«é ü»' run"#,
        r#"docker run -e "DB_PASSWORD=«two words»" app"#,
        "tool --token «X» --password=«y» --api-key '«z»' --client-secret «w» file",
        r#"{"password": "«hunter2»", "apiKey":"«k»", "user": "me"}"#,
        r#"curl -d "{\"clientSecret\":\"«abc»\"}" x"#,
        "password: «hunter2»\nuser: me",
        "password = '«letmein»'",
        "TOKEN_FILE='a SECRET=«b» c'",
        r"PASSWORD='«$ecret»' TOKEN='«it'\''s»' SECRET='«two
lines»' run",
        r#"TOKEN=«a"b"c» SECRETS=«d» VAULT_SECRET_ID=«e» run 'Server=db;Pwd=«f»;'"#,
        "tool --token \\\n  «abc» --oauth2-bearer «def»",
        "TOKEN=«${OTHER:-hunter2}»",
        "aws configure set aws_secret_access_key «abc»",
        "npm config set //registry/:_authToken=«abc»",
        "java -Ddb.password=«abc» -jar a.jar",
    ] {
        assert_redacts(marked);
    }
}

#[test]
fn secrets_are_known_by_their_command() {
    for marked in [
        "psql -c \"ALTER USER a PASSWORD '«letmein»'\"; mysql -e \"CREATE USER a IDENTIFIED BY '«other»'\"",
        "ssh db 'sudo sqlcmd -U sa -P «letmein»' && zip -P «other» a.zip b",
        "printf '%s' «letmein» | base64 | gh secret set NAME; echo plain | wc",
        "sudo -S ls <<< «letmein»",
        "fly secrets set ONE=«letmein» TWO='«two words»' --app web",
        "kubectl create secret generic db --from-literal=user=«letmein» -n web",
        "dotnet user-secrets set Db:Password «letmein»",
        "rabbitmqctl add_user app «letmein» 2>&1 | tail",
        "K=«letmein»; tool --token \"$K\"",
        "tool --password «letmein»; other «letmein» letmein/file",
        "tool «q7ZpX2vLk9TbW4mR» https://example.com/v3/«0a1b2c3d4e5f60718293a4b5c6d7e8f9»",
    ] {
        assert_redacts(marked);
    }
}

#[test]
fn the_rest_of_a_command_is_kept() {
    assert_redacts(r#"grep "a TOKEN="; ls build"#);
    assert_redacts("TOKEN='«abc» ; ls build");
    assert_redacts(&format!(
        "echo -----BEGIN PRIVATE KEY-----«\n{BODY}»; ls build"
    ));
}

#[test]
fn what_the_engine_calls_a_secret_variable_is_hidden() {
    for name in
        "CREDS SENTRY_DSN PRIVATE_THING TOKEN_URL DATABASE_URL MY_KEY_2 SLACK_WEBHOOK".split(' ')
    {
        assert!(scout_redact::is_secret_variable(name), "{name}");
        assert_redacts(&format!("{name}=«hunter22» make"));
    }
}

#[test]
fn ordinary_text_stays_readable() {
    for text in [
        "src/task-runner.py src/sk-learn.py src/npm_install.sh disk-usage-of-the-whole-cluster.md",
        "sk-learn-pipeline-example-v2.py hf_hub_download.py npm_config_registry",
        "git show 3fef04f01d03927406eb1698c987548327d7fde7 && git cherry-pick 3fef04f",
        "pytest tests/test_token.py::test_secret_rotation -k 'password and not auth'",
        "src/token.rs:12:5 token::Kind src/auth/secret-store:3",
        "git commit -m 'fix token: handle expiry' --author=me",
        "MAX_TOKENS=4096 TOKENIZERS_PARALLELISM=false TOKEN_FILE=/run/t PWD=/home/dev run --max-tokens 100",
        r#"TOKEN=$GITHUB_TOKEN SECRET="${OTHER}" PASSWORD=$(cat file) gh --token "$T""#,
        r#"curl -H "Authorization: Bearer $TOKEN" https://me:$PASS@example.com"#,
        r#"grep "TOKEN=" .env.example "other file""#,
        "sort --key=2 --key 1,1; sorted(x, key=len); token == other; cargo test -- --key-file a1b2c3d4",
        "curl http://localhost:8080/users/me@example.com ssh://git@example.com:22/a",
        "docker run -u 1000:1000 -p 80:80 mysql; mysql -p app; mkdir -p a",
        "gh auth login --with-token < file; docker login --password-stdin registry",
        "call toolu_01q7ZpX2vLk9TbW4mRq7ZpX2 of 123e4567-e89b-12d3-a456-426614174000",
        "cat dist/q7ZpX2vLk9TbW4mR q7ZpX2vLk9TbW4mR.js; grep parseUtf8ToBase64Url src",
        "git add secrets a=b; gh secret list; gh secret set NAME < file; git config user.name Me",
        "reading a secret: ask the user first",
    ] {
        assert!(matches!(redact(text), Cow::Borrowed(_)), "{}", redact(text));
    }
}

proptest! {
    #[test]
    fn a_token_goes_whatever_surrounds_it(
        before in r#"(token|KEY|pass|://|curl -u|[=:"'\\ $é@-]){0,12}"#,
        after in r#"(token|KEY|[=:"'\\ $é@-]){0,12}"#,
    ) {
        let text = format!("{before}ghp_{BODY}{after}");
        prop_assert!(!redact(&text).contains(BODY));
    }
}
