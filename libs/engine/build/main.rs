//! Compiles `programs/*.toml` into the static tables of `src/programs/catalog`. `format` says what
//! a file may hold, and `tables` checks it and writes it as Rust.

mod format;
mod tables;
#[allow(
    dead_code,
    unreachable_pub,
    reason = "the engine uses more of it than the build does"
)]
#[path = "../src/programs/vocabulary.rs"]
mod vocabulary;

use std::path::{Path, PathBuf};
use std::{env, fs};

/// An error is a message for whoever edited a file.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() {
    println!("cargo::rerun-if-changed=programs");
    if let Err(error) = compile() {
        for line in error.to_string().lines() {
            println!("cargo::error={line}");
        }
    }
}

fn compile() -> Result<()> {
    let mut paths = Vec::new();
    for entry in fs::read_dir("programs")? {
        paths.push(entry?.path());
    }
    paths.retain(|path| path.extension().is_some_and(|it| it == "toml"));
    paths.sort();
    let mut tables = tables::Tables::default();
    for path in paths {
        add(&mut tables, &path).map_err(|error| format!("{}: {error}", path.display()))?;
    }
    let output = PathBuf::from(env::var("OUT_DIR")?).join("programs.rs");
    Ok(fs::write(output, tables.finish())?)
}

fn add(tables: &mut tables::Tables, path: &Path) -> Result<()> {
    tables.add(&format::File::parse(&fs::read_to_string(path)?)?)
}
