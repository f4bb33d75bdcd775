//! Turns a tool call into effects, and effects into a decision.
