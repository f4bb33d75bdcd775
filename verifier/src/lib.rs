//! Checks a branch's diff against the policy of its base commit.
