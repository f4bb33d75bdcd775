//! Black-box tests of the verifier, on real repositories.
#![cfg(test)]

mod action;
mod action_reviews;
mod approval;
mod codeowners;
mod export;
mod hostile;
mod layers;
mod matrix;
mod output;
mod review;
mod runner;
mod security_key;
mod support;
mod worktree;
