//! All that is particular to one coding agent: a folder for each, behind one trait.

pub mod claude;
mod opt_in;

pub use opt_in::{guarding, has_opted_in};
