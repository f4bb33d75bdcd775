//! Objects to a call that would pass a secret on, where no secret's name in the call says so: a
//! search, a file's contents, or a key in the call's own text. `scout_secrets` knows the files.

use std::path::Path;

use scout_policy::Gate;
use scout_proto::call::{Action, Call, Query};
use scout_redact::keys_in;
use scout_secrets::{Filter, MASK_START, Matching, Search, Sees, Syntax};

use crate::judge::Judge;
use crate::judge::leak::{Leak, Searcher};
use crate::judge::paths::{Directory, OnDisk};
use crate::{Effect, Location, Secret, Span, Target};

impl Judge<'_> {
    /// Whether secrets are looked for in this part of the call.
    pub(crate) fn guards_secrets(&self) -> bool {
        !self.only_denials && self.policy.has_gate(Gate::Credential)
    }

    /// Objects to reading the file at this real path, if it holds a secret or the agent's own rules
    /// say that it does.
    pub(crate) fn look_into(&mut self, file: &Path, span: Option<Span>) {
        let is_secret = || {
            scout_secrets::is_denied(self.context, file)
                || (!self.is_others_code(file) && scout_secrets::holds_secret(self.context, file))
        };
        if self.guards_secrets() && is_secret() {
            self.reveal(Effect::Read(self.target(file)), span);
        }
    }

    /// Objects to a search of `place`, if that is a directory and the search would print from a
    /// secret file in it.
    pub(crate) fn search_for_secrets(
        &mut self,
        (search, searcher): (&Search, Searcher),
        from: Option<&Directory>,
        place: &Path,
        span: Option<Span>,
    ) {
        let Some((top, OnDisk::Directory)) = self.disk.resolve(from, place) else {
            return;
        };
        if !self.guards_secrets() || self.is_others_code(&top) {
            return;
        }
        let cwd = from.map_or(&top, |from| &from.real);
        if let Some(file) = search.first_secret(self.context, &top, cwd) {
            let file = self.location(&file);
            self.reads.insert(file.to_string());
            self.leak(Leak::Searched { file, searcher }, span);
        }
    }

    /// The same for an agent's own search tool.
    pub(super) fn search_tool_for_secrets(&mut self, call: &Call, place: &Path, glob: &str) {
        if call.query.as_ref().is_none_or(|query| query.prints_lines) {
            let search = tool_search(call.query.as_ref(), glob);
            let from = Directory::at(&self.disk, &self.context.cwd);
            self.search_for_secrets((&search, Searcher::Tool), from.as_ref(), place, None);
        }
    }

    /// Objects to a live key or to one of our masks in the call's text, given where the call was
    /// found to put text.
    pub(super) fn look_at_text(&mut self, call: &Call) {
        let (text, is_sent) = match &call.action {
            Action::Shell { command, .. } => (command, self.may_send_text()),
            Action::Network { .. } | Action::Mcp { .. } | Action::Other => (&call.input, true),
            _ => (&call.input, self.may_send_text()),
        };
        let written = self.written_files();
        if !self.guards_secrets() || (written.is_empty() && !is_sent) {
            return;
        }
        let (keys, has_mask) = (keys_in(text), text.contains(MASK_START));
        if keys.is_empty() && !has_mask {
            return;
        }
        if let Some(key) = keys.first().filter(|_| is_sent) {
            self.leak(Leak::KeySent { key: key.name() }, None);
        }
        if has_mask && written.is_empty() && self.runs_unchecked_code() {
            self.leak(Leak::MaskWritten { file: None }, None);
        }
        for file in written {
            // An edit repeats text that is there already, to say where it goes.
            let present = scout_secrets::text_of(&file.absolute).unwrap_or_default();
            let is_sample = scout_secrets::is_sample(self.context, &file.absolute);
            let new_key = keys.iter().find(|key| match key.is_private_key() {
                true => !is_sample && !keys_in(&present).iter().any(|it| it.is_private_key()),
                false => !present.contains(key.body),
            });
            if let Some(key) = new_key
                && scout_secrets::would_track(self.context, &file.absolute)
            {
                let (key, file) = (key.name(), file.clone());
                self.leak(Leak::KeyWritten { key, file }, None);
            }
            if has_mask && !present.contains(MASK_START) {
                self.leak(Leak::MaskWritten { file: Some(file) }, None);
            }
        }
    }

    pub(crate) fn leak(&mut self, leak: Leak, span: Option<Span>) {
        self.reveal(Effect::Reveal(Secret::Leak(leak)), span);
    }

    /// Whether a real path is among dependencies or the system's files. Those are full of keys for
    /// tests, and hold none of the user's.
    pub(super) fn is_others_code(&self, path: &Path) -> bool {
        self.places.in_repo(path).is_none() && self.places.is_shared(&self.disk, path)
    }

    fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.rulings.iter().map(|(ruling, _)| &ruling.effect)
    }

    fn written_files(&self) -> Vec<Location> {
        let written = self.effects().filter_map(|effect| match effect {
            Effect::Write(Target::Path(file)) => Some(file.clone()),
            _ => None,
        });
        written.collect()
    }

    /// Whether a command uses the network, or runs a program that could.
    fn may_send_text(&self) -> bool {
        self.progress.has_run_unproved
            || (self.effects()).any(|effect| matches!(effect, Effect::Request(_)))
    }

    fn runs_unchecked_code(&self) -> bool {
        (self.rulings.iter()).any(|(ruling, _)| ruling.cause == crate::Cause::InlineCode)
    }
}

/// The search of a tool. One that tells nothing of itself prints every file that its glob picks.
fn tool_search(query: Option<&Query>, glob: &str) -> Search {
    // Agents differ on where a list of globs is split, and on the directory that they start from.
    let parts = glob
        .split_whitespace()
        .flat_map(|word| match word.contains('{') {
            true => vec![word],
            false => word.split(',').collect(),
        });
    let anywhere = |part: &str| match part.trim_start_matches("./") {
        part if part.starts_with('!') => part.to_owned(),
        part if part.starts_with(['/', '~']) || part.contains("..") => {
            part.rsplit('/').next().unwrap_or(part).to_owned()
        }
        part => format!("**/{part}"),
    };
    let globs = parts.filter(|part| !part.is_empty()).map(anywhere);
    let file_type = query.and_then(|query| query.file_type.clone());
    Search {
        matching: query.and_then(|query| {
            Some(Matching {
                patterns: vec![query.pattern.clone()?],
                syntax: if query.is_plain_text {
                    Syntax::Fixed
                } else {
                    Syntax::Perl
                },
                ignores_case: query.ignores_case,
                whole_words: false,
                spans_lines: query.spans_lines,
            })
        }),
        sees: Sees::AsRipgrep {
            hidden: true,
            ignored: query.is_none_or(|query| !query.skips_ignored),
        },
        filters: (globs.map(Filter::Glob))
            .chain(file_type.map(Filter::Type))
            .collect(),
    }
}
