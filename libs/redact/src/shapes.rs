//! Secrets that are known by their own shape, or by their place in a URL, a header or a well-known
//! command.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

pub(crate) struct Shape {
    /// Every match holds one of these, in some letter case.
    pub(crate) cues: &'static [&'static str],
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
            pattern,
            compiled: OnceLock::new(),
        }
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

    pub(crate) fn secrets_in(&self, text: &str) -> Option<impl Iterator<Item = Range<usize>>> {
        let matches = self.regex()?.captures_iter(text.as_bytes());
        Some(matches.filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.range())))
    }
}

pub(crate) static SHAPES: [Shape; 19] = [
    Shape::new(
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
    Shape::new(
        &["sk-"],
        r"(?:\b|_|\\n)sk-(?:(?:ant|proj|svcacct|admin|or)-([\w-]{16,})|([\w-]*[[:alnum:]]{16}[\w-]*))",
    ),
    Shape::new(&["akia", "asia"], r"(?:AKIA|ASIA)([A-Z0-9]{16,})"),
    Shape::new(
        &["aiza", "ya29.", "gocspx-"],
        r"(?:AIza|ya29\.|GOCSPX-)([\w-]{20,}(?:\.[\w-]{20,})*)",
    ),
    Shape::new(
        &["xox", "xapp-"],
        r"(?:xox[a-z]|xapp)-([0-9][\w-]{8,}|[\w-]*[[:alnum:]]{16}[\w-]*)",
    ),
    Shape::new(
        &["hooks.slack.com/", "/api/webhooks/"],
        r"hooks\.slack\.com/[a-z]+/([\w/]{16,})|/api/webhooks/[0-9]+/([\w-]{16,})",
    ),
    Shape::new(
        &[
            "k_live_", "k_test_", "whsec_", "npm_", "hf_", "gsk_", "xai-", "pplx-", "lin_api_",
            "shpat_", "dop_v1_",
        ],
        r"(?:\b|_|\\n)(?:[sr]k_(?:live|test)_([[:alnum:]]{16,})|(?:whsec_|npm_|hf_|gsk_|xai-|pplx-|lin_api_|shpat_|dop_v1_)([[:alnum:]]{24,}))",
    ),
    Shape::new(
        &[
            "pypi-ag",
            "dckr_pat_",
            "hvs.",
            "glsa_",
            "sntrys_",
            "tskey-",
            "atatt",
            "age-secret-key-",
        ],
        r"(?:pypi-Ag|dckr_pat_|hvs\.|glsa_|sntrys_|tskey-|ATATT|AGE-SECRET-KEY-)([\w=+-]{20,})",
    ),
    Shape::new(&["sg."], r"\bSG\.([\w-]{16,}\.[\w-]{16,})"),
    Shape::new(&["eyj"], r"(eyJ[\w-]{5,}\.[\w-]{3,}\.[\w-]*)"),
    // A key ends where its lines do, even when it was cut off. A header alone, as in a search for
    // keys, has no body.
    Shape::new(
        &["private key"],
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
