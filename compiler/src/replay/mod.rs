//! Judges past tool calls under a policy.
