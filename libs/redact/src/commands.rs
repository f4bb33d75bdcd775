//! Secrets that are known by the command that they are given to.

use std::ops::Range;

use crate::names::{Naming, has, naming};
use crate::words::{Command, Word, commands, unquoted};

/// How far into quotes a command is looked for, as in `ssh host "sh -c '...'"`.
const MAX_DEPTH: usize = 2;
/// A program and its subcommands stand among the first words, after any `sudo -u me` or
/// `docker exec db`.
const LEADING_WORDS: usize = 8;

const SECRET_STORES: &str =
    "secret secrets user-secrets put-parameter create-secret put-secret-value update-secret kv";
/// Each of those holds one of these, which are quicker to look for.
const STORE_CUES: [&str; 3] = ["secret", "kv", "put-"];
const STORING_VERBS: &str =
    "add create put set update put-parameter create-secret put-secret-value update-secret";
const VALUE_FLAGS: &str = "-b --body --value --secret-string --plaintext";
const STDIN_READERS: &str = "chpasswd cryptsetup htpasswd kinit login passwd secret-tool smbpasswd \
    --password-stdin --passphrase-fd --token-stdin --with-token";

/// Where a program takes a secret.
enum Place {
    /// After one of these flags, if the command holds one of the subcommands, or none is named.
    Flags(&'static str, &'static str),
    /// After the separator in the value of one of these flags, as in `-a user:password`.
    Pair(&'static str, char),
    /// In the last operand, if the command holds one of these words with so many operands after it.
    Last(&'static str, usize),
}

fn places_for(program: &str) -> &'static [Place] {
    use Place::{Flags, Last, Pair};
    match program {
        "7z" | "7za" | "7zz" | "rar" | "unrar" | "mongo" | "mongosh" | "mongodump"
        | "mongoexport" | "mongoimport" | "mongorestore" | "twine" | "cqlsh" | "cypher-shell"
        | "useradd" | "usermod" => &[Flags("", "-p")],
        "sqlcmd" | "bcp" | "osql" | "zip" | "unzip" | "ipmitool" | "mosquitto_pub"
        | "mosquitto_sub" => &[Flags("", "-P")],
        "ldapsearch" | "ldapadd" | "ldapmodify" | "ldapdelete" | "ldapwhoami" => &[Flags("", "-w")],
        "ldappasswd" => &[Flags("", "-w -s -a")],
        "docker" | "podman" | "buildah" | "skopeo" | "oras" | "registry" | "az" | "oc" | "cf" => {
            &[Flags("login", "-p")]
        }
        "ssh-keygen" => &[Flags("", "-N -P")],
        "openssl" => &[Flags("", "-k -K -hmac"), Last("passwd", 1)],
        "security" => &[
            Flags("add-generic-password add-internet-password", "-w"),
            Flags("create-keychain unlock-keychain import", "-p -P"),
        ],
        "nuget" => &[Flags("push delete", "-k")],
        "redis-cli" | "valkey-cli" => &[Flags("", "-a --pass"), Last("auth AUTH", 1)],
        "http" | "https" | "xh" => &[Pair("-a --auth", ':')],
        "smbclient" | "rpcclient" => &[Pair("-U --user", '%')],
        "lftp" => &[Pair("-u", ',')],
        "htpasswd" => &[Last(
            "-b -bc -cb -bB -Bb -nb -bn -nbB -Bbn -Bbc -bcB -cbB",
            2,
        )],
        "vault" => &[Last("login unseal", 1)],
        "mc" => &[Last("set add", 3)],
        "rabbitmqctl" => &[Last("add_user change_password authenticate_user", 2)],
        "mysqladmin" => &[Last("password", 1)],
        "ngrok" => &[Last("authtoken add-authtoken", 1)],
        _ => &[],
    }
}

pub(crate) fn find(text: &str, found: &mut Vec<Range<usize>>) {
    find_within(text, 0, 0, found);
}

fn find_within(text: &str, offset: usize, depth: usize, found: &mut Vec<Range<usize>>) {
    // What `echo` or `printf` sends down the pipeline that is being read.
    let mut piped = Vec::new();
    let may_store = STORE_CUES.iter().any(|cue| text.contains(cue));
    for command in commands(text, offset) {
        let words = command.words.as_slice();
        let leading = words.get(..LEADING_WORDS).unwrap_or(words);
        for (index, word) in leading.iter().enumerate() {
            let program = word.text.rsplit('/').next().unwrap_or_default();
            let arguments = words.get(index + 1..).unwrap_or_default();
            in_arguments(program, arguments, found);
        }
        let stores = may_store && stores_a_secret(leading);
        if stores {
            found.extend(flag_values(words, VALUE_FLAGS).map(|value| value.place()));
            found.extend(words.iter().filter_map(assigned_value));
        }
        let has_input = !piped.is_empty() || command.here_string.is_some();
        if has_input && (stores || reads_a_secret(words)) {
            found.append(&mut piped);
            found.extend(command.here_string.map(|word| word.place()));
        }
        match command.is_piped {
            true => piped.extend(printed_by(&command)),
            false => piped.clear(),
        }
        for word in words {
            if word.is_quoted && depth < MAX_DEPTH && word.text.contains(' ') {
                find_within(word.text, word.start, depth + 1, found);
            }
        }
    }
}

fn in_arguments(program: &str, arguments: &[Word], found: &mut Vec<Range<usize>>) {
    if program == "sshpass" {
        // A later `-p` is the port of the command that it runs.
        let first = flag_values(arguments.get(..2).unwrap_or(arguments), "-p").next();
        found.extend(first.map(|value| value.place()));
    }
    if matches!(program, "set" | "config" | "setenv" | "setx") || program.ends_with(":set") {
        found.extend(setting_value(arguments));
    }
    for place in places_for(program) {
        match *place {
            Place::Flags(subcommands, flags) => {
                if subcommands.is_empty() || holds(arguments, subcommands) {
                    found.extend(flag_values(arguments, flags).map(|value| value.place()));
                }
            }
            Place::Pair(flags, separator) => found.extend(
                flag_values(arguments, flags)
                    .filter_map(|pair| Some(pair.after(pair.text.find(separator)? + 1))),
            ),
            Place::Last(markers, count) => {
                let rest = arguments.iter().skip_while(|word| !has(markers, word.text));
                let operands = rest.skip(1).filter(|word| !word.is_flag());
                let last = operands.skip(count - 1).last();
                found.extend(last.map(Word::place));
            }
        }
    }
}

fn holds(words: &[Word], list: &str) -> bool {
    words.iter().any(|word| has(list, word.text))
}

/// The values of these flags: `-p x`, `-px` or `--value=x`.
fn flag_values<'t>(words: &[Word<'t>], flags: &str) -> impl Iterator<Item = Word<'t>> {
    words.iter().enumerate().filter_map(move |(index, word)| {
        flags.split(' ').find_map(|flag| {
            let rest = word.text.strip_prefix(flag)?;
            if rest.is_empty() {
                return words.get(index + 1).copied().filter(|it| !it.is_flag());
            }
            // openssl's `-key` is not `-k` with a value.
            let may_attach = flag.len() == 2 && flag != "-k";
            let value = rest.strip_prefix('=').or(may_attach.then_some(rest))?;
            Some(unquoted(value, word.place().end - value.len()))
        })
    })
}

/// The value in `config set NAME VALUE`, if the name or a flag calls it a secret.
fn setting_value(arguments: &[Word]) -> Option<Range<usize>> {
    let name_at = arguments.iter().position(|word| !word.is_flag())?;
    let [name, value, ..] = arguments.get(name_at..)? else {
        return None;
    };
    let is_name = !name.text.contains(['=', ' ']) && !has("get set", name.text);
    let is_secret = || naming(name.text) >= Naming::Likely || holds(arguments, "--secret");
    (is_name && !value.is_flag() && is_secret()).then(|| value.place())
}

/// As `gh secret set`, `fly secrets set` and `kubectl create secret` do.
fn stores_a_secret(leading: &[Word]) -> bool {
    let names = |list| {
        let bare = leading.iter().skip(1).filter(|word| !word.is_quoted);
        bare.flat_map(|word| word.text.split(':'))
            .any(|part| has(list, part))
    };
    let is_git = leading.first().is_some_and(|word| word.text == "git");
    !is_git && names(SECRET_STORES) && names(STORING_VERBS)
}

/// The value in `NAME=VALUE` or `--from-literal=NAME=VALUE`.
fn assigned_value(word: &Word) -> Option<Range<usize>> {
    let pair = word
        .text
        .strip_prefix("--from-literal=")
        .unwrap_or(word.text);
    let pair = unquoted(pair, word.place().end - pair.len());
    let (_, value) = pair.text.split_once('=').filter(|_| !pair.is_flag())?;
    Some(unquoted(value, pair.place().end - value.len()).place())
}

fn reads_a_secret(words: &[Word]) -> bool {
    let is_filter = words.first().is_some_and(|word| has("grep rg", word.text));
    !is_filter
        && (holds(words, STDIN_READERS)
            || (holds(words, "sudo") && holds(words, "-S -kS -Sk --stdin"))
            || (holds(words, "env") && holds(words, "add set")))
}

fn printed_by(command: &Command) -> Vec<Range<usize>> {
    let is_printer = |word: &&Word| matches!(word.text, "echo" | "printf");
    let arguments = command.words.iter().skip_while(|word| !is_printer(word));
    arguments
        .skip(1)
        .filter(|word| !has(r"-n -e -ne -en %s %s\n", word.text))
        .map(Word::place)
        .collect()
}
