//! Words that are taken at face value where nothing else is known: in the call of a program with no
//! file, or in the name of a task, a script or a tool. They only ever tighten.

use super::{Use, Words};
use crate::list::has;
use crate::programs::vocabulary::Runs;
use crate::programs::{Risk, Role, Stake};
use crate::values::Value;

/// These are grave in any name: a command's, a task's or an MCP tool's.
pub(crate) const DESTROYING: &str = "delete destroy downgrade drop erase expunge flush flushall nuke \
    prune purge remove reset rm rollback teardown terminate truncate undeploy unpublish unregister \
    wipe";
pub(crate) const PUBLISHING: &str = "deploy promote publish";
/// These are grave only in a command, since tools also use them for edits and reads.
const SENDING: &str = "apply push release upload";
/// In a script's name these are mostly about text or code, as in `apply_fix.py`.
const MILD_IN_NAMES: &str = "apply flush prune push remove rm";
/// The other verbs are mostly about caches and leftovers in a flag, as in `--reset-cache`.
const GRAVE_IN_FLAGS: &str = "delete destroy drop erase expunge purge unregister wipe";
/// These name a place. They count only for a command that nobody has listed.
const PLACES: &str = "prod production";
/// These ask for a secret, as in `auth token` and `Get-VaultSecret`.
/// They too count only for a command that nobody has listed.
const SECRETS: &str = "credential credentials password secret secrets token";
/// Later words are more often data, such as a text to search for.
const SECRET_WITHIN: usize = 2;
const SHOWS_SECRET: Risk = Risk {
    stake: Stake::ShowsSecret,
    says: "may print a secret, going by its words",
};
/// After `build`, these only pick what is built, as in `vite build --mode production`.
const KINDS_OF_BUILD: &str = "prod production release";
const BUILD_STARTS_WITHIN: usize = 4;
const IN_PRODUCTION: Risk = Risk {
    stake: Stake::Publishes,
    says: "may act on production, going by its words",
};

const CHANGING_VERBS: &str = "alter create grant insert revoke update";
/// These are not grave, but are reason enough not to advise a rule.
const DOUBTFUL: &str = "clean del down download eval exec fetch force install kill launch login \
    migrate send sh shell ship ssh sudo sync uninstall";

/// Whether a word in this text should keep a rule for an unknown command from being suggested.
pub fn is_alarming(text: &str) -> bool {
    let text = text.to_lowercase();
    let mut words = text.split(|next: char| !next.is_alphanumeric());
    let is_alarming = |word| {
        risk_of_word(word).is_some() || [PLACES, SECRETS, DOUBTFUL].iter().any(|it| has(it, word))
    };
    text != "--release" && words.any(is_alarming)
}

/// What a single word, such as `deploy`, says is at stake.
pub(crate) fn risk_of_word(word: &str) -> Option<Risk> {
    let word = word.to_ascii_lowercase();
    if has(DESTROYING, &word) {
        let says = "deletes or undoes something, going by its words";
        return Some(Risk::new(Stake::Destroys, says));
    }
    let says = "publishes or deploys, going by its words";
    (has(PUBLISHING, &word) || has(SENDING, &word)).then_some(Risk::new(Stake::Publishes, says))
}

/// Whether this word makes a command grave where nothing else is known of it.
pub fn is_grave_word(word: &str) -> bool {
    risk_of_word(word).is_some()
}

/// The same for a name of several words, such as `db:reset`, `ENV=prod` or `publishPlugins`.
fn risk_of_name(name: &str, counts_places: bool, ignored: &str) -> Option<Risk> {
    let words = name.split(|next: char| !next.is_ascii_alphabetic());
    words
        .filter(|word| !word.is_empty() && !has(ignored, &word.to_ascii_lowercase()))
        .find_map(|word| {
            let is_place = counts_places && has(PLACES, &word.to_ascii_lowercase());
            // A task's verb comes first: `assembleRelease` releases nothing.
            let verb = word.split(|next: char| next.is_ascii_uppercase()).next()?;
            let risk = risk_of_word(word).or_else(|| risk_of_word(verb));
            risk.or(is_place.then_some(IN_PRODUCTION))
        })
}

fn names_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let gets = |word| name.starts_with("get-") && name.ends_with(word);
    SECRETS.split(' ').any(|word| name == word || gets(word))
}

/// What the verbs in a database's language say, as in `DROP TABLE a` and `db.a.deleteMany({})`.
fn risk_of_query(text: &str) -> Option<Risk> {
    let words = text.split(|next: char| !next.is_ascii_alphabetic() && next != '_');
    let verbs = words.flat_map(|word| [Some(word), word.split(char::is_uppercase).next()]);
    let risk = |verb: &str| match risk_of_word(verb) {
        Some(risk) if risk.stake == Stake::Destroys => Some(risk),
        _ => has(CHANGING_VERBS, &verb.to_ascii_lowercase()).then_some(Risk::new(
            Stake::Changes,
            "changes the database, going by its words",
        )),
    };
    verbs.flatten().filter_map(risk).max_by_key(|it| it.stake)
}

impl Words<'_> {
    /// The uses that a database client's words and `input` suggest, where no handler parses them.
    pub(crate) fn verbs_in_queries(&self, input: &Value) -> Vec<Use> {
        let line = self.line;
        let takes_queries = line
            .program
            .flags
            .iter()
            .any(|(role, _)| *role == Role::Sql);
        if !takes_queries || line.program.handler.is_some() {
            return Vec::new();
        }
        let words = line.words.iter().map(|word| &word.value).zip(0..).skip(1);
        // No pattern can spell what is on the input.
        let texts = words.chain([(input, usize::MAX)]);
        let to_use = |(text, at): (&Value, usize)| {
            let (risk, places) = (risk_of_query(&text.text)?, vec![at]);
            Some(Use { risk, places })
        };
        texts.filter_map(to_use).collect()
    }

    /// The uses that the command's words suggest. Where a person has listed a program that we know,
    /// only the words that pick its subcommand or task count, since the rest is data.
    pub(super) fn grave_words(&self, is_listed: bool) -> Vec<Use> {
        let line = self.line;
        let takes_task = line.file.runs == Some(Runs::Tasks) || line.program.is_missing();
        let first = line.operands.first();
        let says_run = first.is_some_and(|it| has("run run-script task", &it.argument.text));
        let names = usize::from(takes_task) + usize::from(takes_task && says_run);
        let data_starts = match line.operands.get(names) {
            Some(operand) if is_listed && !line.file.is_missing() => operand.at,
            _ => usize::MAX,
        };
        // A subcommand that has a row is one that we know.
        let unknown = line
            .subcommand_places
            .last()
            .filter(|_| line.program.is_missing());
        let places = unknown
            .copied()
            .into_iter()
            .chain(line.operands.iter().map(|operand| operand.at));
        let bare = places.filter(|at| *at < data_starts).filter_map(|at| {
            let text = line.words.get(at)?.text.as_str();
            let is_bare = !text.starts_with('-') && !text.contains([' ', '\n', '/', '.']);
            is_bare.then_some((text, at))
        });
        let is_own_name_telling = line.file.is_missing() && !line.base.starts_with("test");
        let own_name = is_own_name_telling.then_some((line.base.as_str(), 0));
        let to_use = |(name, at): (&str, usize)| {
            let is_script = at == 0 && name.contains(['.', '_']);
            let mut so_far = line.words.iter().take(at + 1).take(BUILD_STARTS_WITHIN);
            let builds = |text: &str| has("build --build", text) || text.starts_with("build:");
            let ignored = match so_far.any(|word| builds(&word.text)) {
                true => KINDS_OF_BUILD,
                false if is_script => MILD_IN_NAMES,
                false => "",
            };
            let wants_secret = !is_listed && at <= SECRET_WITHIN && names_secret(name);
            let risk = risk_of_name(name, !is_listed, ignored);
            let risk = risk.or(wants_secret.then_some(SHOWS_SECRET))?;
            let places = vec![at];
            Some(Use { risk, places })
        };
        // Of an unknown program, a flag such as `--delete` says as much as a subcommand.
        let flags = line.flags.iter().filter(|flag| {
            let verb = flag
                .name
                .strip_prefix("--")
                .and_then(|name| name.split('-').next());
            line.file.is_missing() && verb.is_some_and(|verb| has(GRAVE_IN_FLAGS, verb))
        });
        own_name
            .into_iter()
            .chain(flags.map(|flag| (flag.name.as_str(), flag.at)))
            .chain(bare)
            .filter_map(to_use)
            .collect()
    }
}
