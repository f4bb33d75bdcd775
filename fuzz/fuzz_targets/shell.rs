//! Feeds any text to the parser and to the judge behind it. Nothing is run.
#![no_main]

use libfuzzer_sys::fuzz_target;
use scout_engine::{Cause, Context, Engine, without_comments, without_heredoc_bodies};
use scout_policy::{Effective, LoadedPolicy};
use scout_proto::Decision;
use scout_repo::Checkout;
use std::path::Path;
use std::sync::LazyLock;

const POLICY: &[u8] = include_bytes!("../../libs/engine/tests/data/cases.policy.json");

static ENGINE: LazyLock<Engine> =
    LazyLock::new(|| Engine::new(&Effective::of(LoadedPolicy::parse(POLICY).unwrap())).unwrap());
static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz_targets");
    Context {
        cwd: directory.clone(),
        ..Context::bare(Checkout::discover(&directory).unwrap())
    }
});

fuzz_target!(|command: &str| {
    let verdict = ENGINE.judge_command(command, &CONTEXT);
    for span in verdict.effects.iter().filter_map(|effect| effect.span) {
        assert!(
            command.get(span.start..span.end).is_some(),
            "{span:?} is not in the command"
        );
    }
    drop((without_comments(command), without_heredoc_bodies(command)));
    // Nothing before a blocked command may hide it, unless a heredoc takes it for text.
    if verdict.decision == Decision::Allow && !command.replace("\\\n", "").contains("<<") {
        let longer = ENGINE.judge_command(&format!("{command}\n\n\\command sudo ls"), &CONTEXT);
        assert!(
            longer.decision == Decision::Deny
                || longer.cause == Cause::Limit
                || command.contains("command")
        );
    }
});
