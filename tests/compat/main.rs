//! What users stored with earlier releases still opens, guards and verifies. `record.sh` made the
//! fixtures; never edit them.
#![cfg(test)]

mod agents;
mod guarding;
mod journal;
mod layers;
mod repository;
mod verifying;
