//! Makes a receipt fit to store or show: every text is redacted, and only then cut to its limit.

use std::borrow::Cow;

use scout_redact::Secrets;

use super::Receipt;
use crate::redact;

const MAX_TEXT_BYTES: usize = 4096;
const MAX_SUMMARY_CHARS: usize = 500;
/// The verifier needs every written path, and an exported receipt must stay under 1 MB.
const MAX_WRITTEN_BYTES: usize = 512 << 10;
const MAX_CLASSED_BYTES: usize = 128 << 10;
const MAX_SECRETS: usize = 50;
const MAX_LIST_BYTES: usize = 32 << 10;

impl Receipt {
    /// The journal does this to all that it stores.
    #[must_use]
    pub fn scrubbed(mut self) -> Self {
        let given = self.input();
        self.scrub_arguments();
        for text in [&mut self.command, &mut self.target, &mut self.glob]
            .into_iter()
            .flatten()
        {
            self.truncated |= scrub(text);
        }
        // Input that came through unchanged holds no secret.
        if let Some(given) = given.filter(|given| Some(given) != self.input().as_ref()) {
            self.hide_repeated(&Secrets::of(&given));
        }
        self.truncated |= scrub_list(&mut self.files_considered, MAX_WRITTEN_BYTES);
        self.truncated |= scrub_list(&mut self.files_flagged, MAX_WRITTEN_BYTES);
        self.truncated |= scrub_list(&mut self.files_read, MAX_LIST_BYTES);
        // No claim rests on this list, so a short one does not make the receipt `truncated`.
        scrub_list(&mut self.files_saved, MAX_LIST_BYTES);
        self.truncated |= scrub_list(&mut self.files_protected, MAX_CLASSED_BYTES);
        self.truncated |= scrub_list(&mut self.files_out_of_scope, MAX_CLASSED_BYTES);
        self.truncated |= self.secrets.len() > MAX_SECRETS;
        self.secrets.truncate(MAX_SECRETS);
        scrub_list(&mut self.required_checks, MAX_LIST_BYTES);
        scrub_list(&mut self.pushes, MAX_LIST_BYTES);
        scrub_list(&mut self.warnings, MAX_LIST_BYTES);
        if let Some(realized) = &mut self.realized {
            scrub_list(&mut realized.checks_passed, MAX_LIST_BYTES);
            scrub_list(&mut realized.checks_with_hidden_status, MAX_LIST_BYTES);
        }
        self.other_texts().for_each(|text| _ = scrub(text));

        if let Some(tool) = self
            .tool_name
            .as_ref()
            .filter(|_| self.task_summary.is_empty())
        {
            let subject = self
                .command
                .as_ref()
                .or(self.target.as_ref())
                .or(self.glob.as_ref())
                .or(self
                    .arguments
                    .values()
                    .flatten()
                    .max_by_key(|text| text.len()));
            self.task_summary =
                subject.map_or_else(|| tool.clone(), |subject| format!("{tool}: {subject}"));
        }
        if let Some((end, _)) = self.task_summary.char_indices().nth(MAX_SUMMARY_CHARS) {
            self.task_summary.truncate(end);
        }
        self
    }

    fn input(&self) -> Option<String> {
        let given = self.command.iter().chain(&self.target);
        let texts: Vec<_> = given
            .chain(self.arguments.values().flatten())
            .cloned()
            .collect();
        (!texts.is_empty()).then(|| texts.join("\n"))
    }

    /// The arguments share one limit.
    fn scrub_arguments(&mut self) {
        let mut left = MAX_LIST_BYTES;
        for (mut name, mut texts) in std::mem::take(&mut self.arguments) {
            self.truncated |= scrub(&mut name) | scrub_list(&mut texts, left);
            if !texts.is_empty() {
                left =
                    left.saturating_sub(name.len() + texts.iter().map(String::len).sum::<usize>());
                self.arguments.insert(name, texts);
            }
        }
    }

    /// A reason or a list of files can hold a secret without the flag or name that gave it away.
    fn hide_repeated(&mut self, secrets: &Secrets) {
        let quoting = (self.reasons.iter_mut().map(|reason| &mut reason.message))
            .chain(&mut self.files_considered)
            .chain(&mut self.files_protected)
            .chain(&mut self.files_out_of_scope)
            .chain(&mut self.files_read)
            .chain(&mut self.files_saved)
            .chain(&mut self.warnings);
        for text in quoting {
            if let Cow::Owned(hidden) = secrets.hide(text) {
                *text = hidden;
            }
        }
    }

    fn other_texts(&mut self) -> impl Iterator<Item = &mut String> {
        let optional = [
            &mut self.tool_name,
            &mut self.grant,
            &mut self.agent,
            &mut self.mcp_server,
            &mut self.policy_path,
            &mut self.cwd,
            &mut self.git_branch,
            &mut self.remote,
            &mut self.git_name,
            &mut self.git_email,
            &mut self.user,
            &mut self.session_id,
            &mut self.agent_id,
            &mut self.tool_use_id,
            &mut self.permission_mode,
        ];
        let of_reasons = self.reasons.iter_mut().flat_map(|it| {
            [&mut it.rule_id, &mut it.message]
                .into_iter()
                .chain(&mut it.tool_name)
        });
        let of_model = self.decision_model.iter_mut().flat_map(|model| {
            [&mut model.model]
                .into_iter()
                .chain(&mut model.request_id)
                .chain(&mut model.reason)
        });
        let required = [&mut self.receipt_id, &mut self.task_summary, &mut self.repo];
        required
            .into_iter()
            .chain(optional.into_iter().flatten())
            .chain(of_reasons)
            .chain((self.secrets.iter_mut()).flat_map(|it| [&mut it.name, &mut it.file]))
            .chain(of_model)
    }
}

/// Whether the text had to be cut.
fn scrub(text: &mut String) -> bool {
    if let Cow::Owned(redacted) = redact(text) {
        *text = redacted;
    }
    let is_long = text.len() > MAX_TEXT_BYTES;
    if is_long {
        text.truncate(
            (0..=MAX_TEXT_BYTES)
                .rfind(|end| text.is_char_boundary(*end))
                .unwrap_or_default(),
        );
    }
    is_long
}

/// Whether anything had to be cut.
fn scrub_list(list: &mut Vec<String>, max_bytes: usize) -> bool {
    let (mut bytes, mut is_cut) = (0, false);
    list.retain_mut(|text| {
        is_cut |= scrub(text);
        bytes += text.len() + r#""","#.len();
        bytes <= max_bytes
    });
    is_cut || bytes > max_bytes
}
