//! Secrets that are known by their own shape, or by their place in a URL, a header or a well-known
//! command. This is the one list of shapes: the redactor hides them all, and the guard asks about
//! those that are a service's key.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

/// One way in which a secret shows in text.
pub(crate) struct Shape {
    /// Every match holds one of these: a key as it is spelt here, and any other in some letter case.
    pub(crate) cues: &'static [&'static str],
    /// Whether this is how a service writes its keys, so that a match is one wherever it stands.
    pub(crate) is_key: bool,
    /// The first group that takes part in a match is the secret. `<word>` stands for one shell
    /// word.
    pattern: &'static str,
    compiled: OnceLock<Option<Regex>>,
}

const WORD: &str = r#"(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"';&|<>-][^\s"';&|<>]*))"#;

impl Shape {
    const fn new(cues: &'static [&'static str], pattern: &'static str) -> Self {
        Self {
            cues,
            is_key: false,
            pattern,
            compiled: OnceLock::new(),
        }
    }

    const fn key(cues: &'static [&'static str], pattern: &'static str) -> Self {
        let mut shape = Self::new(cues, pattern);
        shape.is_key = true;
        shape
    }

    fn regex(&self) -> Option<&Regex> {
        let compile = || {
            RegexBuilder::new(&self.pattern.replace("<word>", WORD))
                .unicode(false)
                .build()
                .ok()
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    /// Where the secrets of this shape are. None if the pattern could not be built.
    pub(crate) fn secrets_in(&self, text: &str) -> Option<impl Iterator<Item = Range<usize>>> {
        Some(self.matches_in(text)?.map(|found| found.secret))
    }

    /// The same, each with what gave it away.
    pub(crate) fn matches_in(&self, text: &str) -> Option<impl Iterator<Item = Match>> {
        let matches = self.regex()?.captures_iter(text.as_bytes());
        Some(matches.filter_map(|groups| {
            Some(Match {
                start: groups.get(0)?.start(),
                secret: groups.iter().skip(1).flatten().next()?.range(),
            })
        }))
    }
}

/// One place where a text has a shape.
pub(crate) struct Match {
    /// Where the shape begins, such as a key's prefix.
    pub(crate) start: usize,
    pub(crate) secret: Range<usize>,
}

pub(crate) static SHAPES: [Shape; 19] = [
    Shape::key(
        &[
            "ghp_",
            "gho_",
            "ghu_",
            "ghs_",
            "ghr_",
            "github_pat_",
            "glpat-",
            "glrt-",
            "gldt-",
            "glptt-",
            "glcbt-",
        ],
        r"gh[pousr]_([[:alnum:]]{16,})|github_pat_(\w{20,})|gl(?:pat|rt|dt|ptt|cbt)-([\w-]{16,}(?:\.\w\w\.\w+)?)",
    ),
    Shape::key(
        &["sk-"],
        r"(?:\b|_|\\n)sk-(?:(?:ant|proj|svcacct|admin|or)-([\w-]{16,})|([\w-]*[[:alnum:]]{16}[\w-]*))",
    ),
    Shape::key(&["AKIA", "ASIA"], r"(?:AKIA|ASIA)([A-Z0-9]{16,})"),
    Shape::key(
        &["AIza", "ya29.", "GOCSPX-"],
        r"(?:AIza|ya29\.|GOCSPX-)([\w-]{20,}(?:\.[\w-]{20,})*)",
    ),
    Shape::key(
        &["xox", "xapp-"],
        r"(?:xox[a-z]|xapp)-([0-9][\w-]{8,}|[\w-]*[[:alnum:]]{16}[\w-]*)",
    ),
    Shape::key(
        &["hooks.slack.com/", "/api/webhooks/"],
        r"hooks\.slack\.com/[a-z]+/([\w/]{16,})|/api/webhooks/[0-9]+/([\w-]{16,})",
    ),
    Shape::key(
        &[
            "k_live_", "k_test_", "whsec_", "npm_", "hf_", "gsk_", "xai-", "pplx-", "lin_api_",
            "shpat_", "dop_v1_",
        ],
        r"(?:\b|_|\\n)(?:[sr]k_(?:live|test)_([[:alnum:]]{16,})|(?:whsec_|npm_|hf_|gsk_|xai-|pplx-|lin_api_|shpat_|dop_v1_)([[:alnum:]]{24,}))",
    ),
    Shape::key(
        &[
            "pypi-Ag",
            "dckr_pat_",
            "hvs.",
            "glsa_",
            "sntrys_",
            "tskey-",
            "ATATT",
            "AGE-SECRET-KEY-",
        ],
        r"(?:pypi-Ag|dckr_pat_|hvs\.|glsa_|sntrys_|tskey-|ATATT|AGE-SECRET-KEY-)([\w=+-]{20,})",
    ),
    Shape::key(&["SG."], r"\bSG\.([\w-]{16,}\.[\w-]{16,})"),
    Shape::new(&["eyj"], r"(eyJ[\w-]{5,}\.[\w-]{3,}\.[\w-]*)"),
    // A key ends where its lines do, even when it was cut off. A header alone, as in a search for
    // keys, has no body.
    Shape::key(
        &["PRIVATE KEY"],
        concat!(
            r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:([\s\\[:alnum:]+/=]+)-----END |",
            r#"((?:(?:\s|\\+[nr])+[\w-]+: [\w,. -]+)*(?:(?:[\s"',+]|\\+[nr]?)*[[:alnum:]+/=]{16,})+"#,
            r"(?:(?:\r?\n|\\+[nr])+[[:alnum:]+/=]*){0,2}))",
        ),
    ),
    Shape::new(
        &["password", "identified "],
        r#"(?i)(?:\bpassword[ (]+\\?'([^\s'][^'\n]*?)\\?'(?:[\s";)]|\z)|\bidentified (?:with \w+ )?by +\\?<word>)"#,
    ),
    Shape::new(
        &["sqlplus", "expdp", "impdp", "sqlldr", "rman "],
        r#"\b(?:sqlplus|expdp|impdp|sqlldr|rman target)(?: +-\w+)* +["']?[\w=]+/["']?([^\s@"';&|]+)"#,
    ),
    // A password may hold `/` or `@`, but digits and then a slash are a port.
    Shape::new(
        &["://"],
        r#"://(?:[^\s/:"']*:([^\s/"']+|\d*[^\s\d/@"'$][^\s@"']*)|([\w-]{24,}))@"#,
    ),
    Shape::new(
        &["authorization"],
        r#"(?i)authorization\\?["']?[ \t]*[:=][ \t]*\\?["']?(?:(?:bearer|basic|token|bot|apikey|api-key|key|negotiate|ntlm|ssws)[ \t]+([^\s"'\\]*)|(?:digest|oauth|aws4-[\w-]+)[ \t]+((?:[\w-]+=(?:\\?"[^"\n]*"|[^\s,"']+)(?:, *)?)+|[^\s"']+)|(?:[a-z-]+[ \t]+)?([^\s"'\\]{8,})|([^\s"'\\]+)["'])"#,
    ),
    Shape::new(&["bearer "], r"(?i)\bbearer +([\w.~+/=-]{16,})"),
    Shape::new(
        &["cookie", " -b "],
        r#"(?i)(?:cookie:[ \t]*|(?:--cookie[ =]|\bcurl\b[^|;&\n]*?\s-b +)["']?)[\w.-]+=([^\s"';]+(?:; ?[\w.-]+=[^\s"';]*)*)"#,
    ),
    Shape::new(
        &["curl"],
        r#"\bcurl\b[^|;&\n]*?\s(?:-[a-zA-Z]*[uU]\s*|--(?:proxy-)?user[\s=]+)(?:"[^\s:"]*:([^"\n]+)|'[^\s:']*:([^'\n]+)|[^\s:"']*:([^\s"';&|]+))"#,
    ),
    Shape::new(
        &["mysql", "mariadb"],
        r"\b(?:mysql|mariadb)[\w-]*(?:\s[^|;&\n]*?)??\s-p<word>",
    ),
];

#[cfg(test)]
mod tests {
    #[test]
    fn every_pattern_compiles() {
        for shape in &super::SHAPES {
            assert!(shape.regex().is_some(), "{}", shape.pattern);
        }
    }
}
