//! What the words in the name of a tool or an argument say.

use crate::Stake;
use crate::list::has;
use crate::programs::stakes::grave_words::{DESTROYING, PUBLISHING};

/// A name says that it reads only by starting with one of these.
const READING_VERBS: &str =
    "count describe fetch find get inspect list lookup read retrieve search show view whoami";
/// Some servers put their product before each name, as in `jira_get_issue`.
const PRODUCTS: &str = "api asana aws azure browser confluence git github gitlab gmail jira linear \
    mcp notion sentry slack";
/// Words that make a name say more than that it reads.
const ACTING: &str = "accept ack acquire add and append apply approve archive assign cancel claim \
    clear close consume copy create disable download edit enable eval evaluate exec execute export \
    fix generate import increment insert install invite invoke lock mark modify move mutate or \
    patch pop put refresh rename reopen replace reply resolve restart restore retry rotate save \
    send set start stop submit sync then toggle trigger unlock update upload upsert write";
/// These act where they are verbs, but a reading verb can have them as its object.
const ALSO_NOUNS: &str = "comment commit post push run";
/// What is read may be a credential, though often it is not.
const SENSITIVE: &str = "auth connection cookie cookies dsn dsns env environment key keys token \
    tokens variable variables vars vault";

/// The words that are grave in any name, and those that are so only in a tool's.
const GRAVE: [(Stake, &str, &[&str]); 7] = [
    (
        Stake::Destroys,
        "deletes or discards something, by its name",
        &[
            DESTROYING,
            "del discard flushdb kill revoke rmdir trash uninstall unlink",
        ],
    ),
    (Stake::Publishes, "merges, by its name", &["merge"]),
    (
        Stake::Publishes,
        "publishes or deploys, by its name",
        &[PUBLISHING, "create_release redeploy"],
    ),
    (
        Stake::Publishes,
        "moves money or ownership, by its name",
        &["pay refund transfer"],
    ),
    (
        Stake::RaisesPrivilege,
        "raises privilege, by its name",
        &["grant impersonate sudo"],
    ),
    (
        Stake::SkipsCheck,
        "overrides a check, by its name",
        &["bypass force"],
    ),
    (
        Stake::ShowsSecret,
        "handles a secret, by its name",
        &[
            "access_key access_token api_key api_keys apikey auth_token connection_string \
        connection_uri credential credentials decrypt decryption kubeconfig password passwords \
        private_key secret secrets",
        ],
    ),
];

/// The words for a prompt, where an argument such as `"method": "delete"` has the grave word.
pub(super) fn said_by_argument(stake: Stake) -> &'static str {
    match stake {
        Stake::Destroys => "deletes or discards something, by its arguments",
        Stake::Publishes => "merges, publishes or deploys, by its arguments",
        Stake::ShowsSecret => "handles a secret, by its arguments",
        _ => "overrides a check or raises privilege, by its arguments",
    }
}

/// A name as its words, in lower case: `getPullRequest`, `get-pull-request` and `get_pull_request`
/// are the same.
#[derive(Debug, Clone, Default)]
pub(super) struct Name(Vec<String>);

impl Name {
    pub(super) fn of(text: &str) -> Self {
        let mut words = Vec::new();
        for part in text.split(|next: char| !next.is_alphanumeric()) {
            let letters: Vec<char> = part.chars().collect();
            let is_upper = |at: usize| letters.get(at).is_some_and(|it| it.is_uppercase());
            let is_lower = |at: usize| letters.get(at).is_some_and(|it| it.is_lowercase());
            for (at, letter) in letters.iter().enumerate() {
                let starts_word =
                    at == 0 || (is_upper(at) && (!is_upper(at - 1) || is_lower(at + 1)));
                if starts_word {
                    words.push(String::new());
                }
                if let Some(word) = words.last_mut() {
                    word.extend(letter.to_lowercase());
                }
            }
        }
        Self(words)
    }

    pub(super) fn in_snake_case(&self) -> String {
        self.0.join("_")
    }

    pub(super) fn has_any(&self, words: &str) -> bool {
        self.0.iter().any(|word| has(words, word))
    }

    pub(super) fn ends_in(&self, words: &str) -> bool {
        self.0.last().is_some_and(|word| has(words, word))
    }

    /// Whether it is one of these names, in `snake_case`.
    pub(super) fn is(&self, names: &str) -> bool {
        has(names, &self.in_snake_case())
    }

    /// Whether it has no word but these.
    pub(super) fn has_only(&self, words: &str) -> bool {
        self.0.iter().all(|word| has(words, word))
    }

    /// The name without the product's name in front.
    pub(super) fn without_product(&self, server: &Self) -> Self {
        let is_product = |word: &&String| {
            let acts = has(ACTING, word) || has(ALSO_NOUNS, word) || has(READING_VERBS, word);
            has(PRODUCTS, word) || (server.0.contains(word) && !acts)
        };
        Self(self.0.iter().skip_while(is_product).cloned().collect())
    }

    /// Whether it says that it reads, and says nothing else.
    pub(super) fn only_reads(&self) -> bool {
        let starts_so = self.0.first().is_some_and(|verb| has(READING_VERBS, verb));
        starts_so && !self.has_any(ACTING) && !self.has_any(SENSITIVE)
    }

    /// Whether this word, which picks what a tool does, may pick more than a read.
    pub(super) fn may_act(&self) -> bool {
        !self.only_reads() && (self.has_any(ACTING) || self.has_any(ALSO_NOUNS))
    }

    /// What the gravest of its words puts at stake.
    pub(super) fn grave_stake(&self) -> Option<(Stake, &'static str)> {
        let words = self.0.iter().enumerate();
        let found = words.filter_map(|(at, word)| {
            let pair = format!("{word}_{}", self.0.get(at + 1).map_or("", String::as_str));
            // GitLab's name for a pull request.
            if has("merge_request merge_requests", &pair) && at > 0 {
                return None;
            }
            let is_in = |grave: &&str| has(grave, word) || has(grave, &pair);
            GRAVE.iter().find(|(.., lists)| lists.iter().any(is_in))
        });
        let gravest = found.max_by_key(|(stake, ..)| *stake);
        gravest.map(|(stake, says, _)| (*stake, *says))
    }
}
