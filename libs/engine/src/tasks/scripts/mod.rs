//! Script files. One that is new or changed gets the decision that its text would get inline.
//!
//! `naming` finds the file on the command line, this module works out each text that it may have by
//! then, and `text` judges one. `python_signs` looks through Python that cannot be proved.

mod naming;
mod python_signs;
mod text;

pub(super) use naming::{is_for_shell, named_by};
pub(super) use text::judge_recipe;

use super::{Caller, Start};
use crate::judge::limits::Limit;
use crate::judge::paths::{Access, OnDisk};
use crate::list::has;
use crate::programs::run::RunContext;
use crate::{Cause, Effect, Invocation};
use naming::{Language, Named, is_for_windows, is_systems};
use scout_repo::committed::MAX_COMPARED_BYTES;
use scout_repo::files::read_limited;
use std::io::Read;
use std::path::Path;
use text::Script;

/// In these directories lie the product and its tests, which are the agent's daily work.
const PRODUCT_DIRECTORIES: &str = "__tests__ app build dist e2e lib out spec src test tests";
/// The flags of a shell or of Python that leave a script's meaning as it is.
const PLAIN_FLAGS: &str = "-B -e -u -v -x";

/// Judges a script if it is new or changed, and returns whether that proves the whole command.
pub(super) fn look_at(context: &mut RunContext, start: Start, named: &Named) -> bool {
    let Start { line, site, caller } = start;
    let judge = &mut *context.judge;
    let Some([word, arguments @ ..]) = line.words.get(named.at..) else {
        return false;
    };
    let Some(path) = word.exact().map(Path::new) else {
        return false;
    };
    let (Some(located), resolved) = (
        judge.disk.locate(site.directory, path),
        judge.disk.resolve(site.directory, path),
    ) else {
        return false;
    };
    // A rule that stops short of the script, such as `python`, covers inline code too.
    let is_vouched =
        caller == Caller::Team || matches!(caller, Caller::Rule(reach) if reach > named.at);
    let on_disk = match &resolved {
        Some((real, _)) if !judge.read_ruling(Access::Read, real).cause.allows() => return false,
        Some((real, OnDisk::File)) if is_binary(real) => return false,
        Some((real, OnDisk::File)) => match read_limited(real, MAX_COMPARED_BYTES) {
            Ok(bytes) => Some(bytes),
            Err(_) => {
                judge.past_limit(Limit::ComparedBytes, site.span);
                return false;
            }
        },
        _ => None,
    };
    let on_disk = on_disk.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let texts = resolved
        .as_ref()
        .and_then(|(real, _)| judge.disk.rewrites.texts(real, on_disk));
    let (Some(texts), Some((real, _)), false) = (texts, resolved, judge.may_arrive(&located))
    else {
        if is_vouched && !is_product(judge.location(&located).short()) {
            judge.object_to_rewritten(&located, site.span);
        }
        return false;
    };
    let program = line.words.first().map_or("", |it| it.text.as_str());
    let mut is_proved = caller == Caller::Nobody
        && !texts.is_empty()
        && !judge.progress.has_run_unproved
        && !judge.policy.shell_allowlist_only
        && match named.at {
            0 => named.language.is_none() && program.contains('/'),
            at => {
                is_systems(program)
                    && !has(". source", program)
                    && line
                        .words
                        .iter()
                        .take(at)
                        .skip(1)
                        .all(|it| has(PLAIN_FLAGS, &it.text))
            }
        };
    let writes_before = judge.disk.rewrites.total();
    for text in &texts {
        let (own, is_plain) = Language::of_text(text);
        let script = Script {
            text,
            language: named.language.unwrap_or(own),
            spelt: word,
            arguments,
            directory: real.parent(),
            site,
        };
        let is_judged =
            script.judge_if_changed(context, &located, is_vouched, caller == Caller::Nobody);
        is_proved &= is_judged && (is_plain || named.language.is_some());
    }
    if is_proved {
        let invocation = Invocation::of_words(vec![word.text.clone()]);
        context
            .judge
            .note(Effect::Run(invocation), Cause::KnownProgram, site.span);
        context.judge.path(Access::Read, word, site.directory);
        context
            .judge
            .tasks
            .proved
            .retain(|(earlier, _)| *earlier != real);
        context.judge.tasks.proved.push((real, writes_before));
    }
    is_proved
}

/// Whether a file in the repository is the product's code or a test, going by its path.
fn is_product(path: &Path) -> bool {
    let is_named =
        |name: &std::ffi::OsStr| name.to_str().is_some_and(|it| has(PRODUCT_DIRECTORIES, it));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_test = stem
        .split(['.', '_', '-'])
        .any(|word| has("spec test tests", word));
    let is_code = path.extension().is_some_and(|it| {
        it.to_str()
            .is_some_and(|it| has("cjs js mjs mts py rb ts", it))
    });
    path.is_relative()
        && !is_for_windows(&path.to_string_lossy())
        && (path.iter().any(is_named) || (is_test && is_code))
}

/// Whether a file is a compiled program, or no regular file at all.
fn is_binary(file: &Path) -> bool {
    let mut start = Vec::new();
    let opened = file
        .is_file()
        .then(|| std::fs::File::open(file).ok())
        .flatten();
    let is_read = opened.is_some_and(|it| it.take(64).read_to_end(&mut start).is_ok());
    let first_line = start
        .split(|byte| *byte == b'\n')
        .next()
        .unwrap_or_default();
    !is_read || (!start.starts_with(b"#") && first_line.contains(&0))
}
