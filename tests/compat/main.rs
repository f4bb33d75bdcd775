//! What users stored with 3.0.0 still opens, guards and verifies. `record.sh` made the fixtures;
//! never edit them.
#![cfg(test)]

mod guarding;
mod journal;
mod repository;
mod verifying;
