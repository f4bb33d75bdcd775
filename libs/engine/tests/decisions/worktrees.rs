//! A session that works in a linked worktree has that worktree as its repository.

use crate::fixture::{Fixture, write};
use scout_repo::Checkout;

/// A session whose directory is `w1`, one of the two linked worktrees.
fn in_worktree() -> Fixture {
    let mut fixture = Fixture::listing(&["pytest", "cargo test", "git commit", "git status"]);
    for name in ["w1", "w2"] {
        let dot_git = fixture
            .repo
            .join(".claude/worktrees")
            .join(name)
            .join(".git");
        let record = fixture.repo.join(".git/worktrees").join(name);
        write(&dot_git, &format!("gitdir: {}", record.display()));
        write(&record.join("gitdir"), dot_git.to_str().unwrap());
        write(&record.join("commondir"), "../..");
    }
    fixture.context.cwd = fixture.repo.join(".claude/worktrees/w1");
    fixture
}

#[test]
fn changing_another_checkout_asks_and_reading_it_does_not() {
    let mut fixture = in_worktree();
    for start in [fixture.repo.clone(), fixture.context.cwd.clone()] {
        fixture.context.checkout = Checkout::discover(&start).unwrap();
        fixture.decides(
            "
            allow touch src/a && pytest && git commit -am x
            allow cat ~/app/src/*.py; grep -r a ../w2; cp ~/app/src/app.py src/a
            allow git -C ~/app status; cd ../w2 && git log
            ask:path.outside_repo echo x > ~/app/src/a
            ask:path.outside_repo touch ../w2/src/a
            ask:path.outside_repo cd ~/app && git commit -am x
            ask:path.outside_repo git -C ../w2 commit -am x
            ask:path.outside_repo cd ~/app && pytest
            ask:path.outside_repo cargo test --manifest-path ~/app/Cargo.toml
            ask:path.protected touch ~/app/infra/x
            ask:gate.credential cat ~/app/.env
            ",
        );
        let written = fixture.repo.join("src/a");
        assert_eq!(
            fixture.judge("touch ~/app/src/a").writes,
            [written.to_str().unwrap()]
        );
    }
}

#[test]
fn a_session_that_started_in_a_worktree_gains_nothing_by_leaving_it() {
    let mut fixture = in_worktree();
    fixture.context.checkout = Checkout::discover(&fixture.context.cwd).unwrap();
    for elsewhere in ["", ".claude/worktrees/w2"] {
        fixture.context.cwd = fixture.repo.join(elsewhere);
        fixture.decides("ask:path.outside_repo touch src/a\nask:path.outside_repo pytest");
    }
}
