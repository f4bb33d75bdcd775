//! What the parts agree on: policy, lock, path globs, Claude Code's events and the wire.
