//! Derives the build id from the sources, so that a shim can tell a daemon of another build from
//! its own, and tunes how the shim is linked.

#[path = "packaging/shim_link.rs"]
mod shim_link;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

const INPUTS: [&str; 10] = [
    "Cargo.lock",
    "daemon/src",
    "hook-shim/src",
    "libs/agents/src",
    "libs/engine/src",
    "libs/policy/src",
    "libs/receipts/src",
    "libs/redact/src",
    "libs/repo/src",
    "proto/src",
];

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        (path, fs::read(path)?).hash(hasher);
        return Ok(());
    }
    let mut children = fs::read_dir(path)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children
        .iter()
        .try_for_each(|child| hash_tree(child, hasher))
}

fn main() -> io::Result<()> {
    for argument in shim_link::arguments()? {
        println!("cargo::rustc-link-arg-bin=frontier-scout-hook={argument}");
    }
    let mut hasher = DefaultHasher::new();
    for input in INPUTS {
        println!("cargo::rerun-if-changed={input}");
        hash_tree(Path::new(input), &mut hasher)?;
    }
    println!(
        "cargo::rustc-env=FRONTIER_SCOUT_BUILD={}+{:016x}",
        env!("CARGO_PKG_VERSION"),
        hasher.finish()
    );
    Ok(())
}
