//! Carries a hook event to the daemon, starting it when needed.
