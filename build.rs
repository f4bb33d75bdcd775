//! Derives the build id from the sources, so that a shim can tell a daemon of another build from
//! its own, and spares the shim a shared library.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The sources of the hook and the daemon, and of every library.
fn inputs() -> io::Result<Vec<PathBuf>> {
    let named = ["Cargo.lock", "daemon/src", "hook-shim/src", "proto/src"];
    let mut inputs = Vec::from(named.map(PathBuf::from));
    for library in children(Path::new("libs"))?.iter().filter(|it| it.is_dir()) {
        let is_source = |part: &PathBuf| !part.ends_with("tests") && !part.ends_with("benches");
        inputs.extend(children(library)?.into_iter().filter(is_source));
    }
    Ok(inputs)
}

fn children(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut children = fs::read_dir(directory)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    children.sort();
    Ok(children)
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        (path, fs::read(path)?).hash(hasher);
        return Ok(());
    }
    children(path)?
        .iter()
        .try_for_each(|child| hash_tree(child, hasher))
}

/// The shim starts for every call, and loading `libgcc_s` would add a tenth to its time. So it
/// carries the one part of that library which Rust needs. A static build does so already.
fn link_the_unwinder_in() {
    let target = |part| env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    let is_dynamic = !target("FEATURE").contains("crt-static");
    if target("OS") == "linux" && target("ENV") == "gnu" && is_dynamic {
        let unwinder = "-Wl,--whole-archive,-lgcc_eh,--no-whole-archive";
        println!("cargo::rustc-link-arg-bin=frontier-scout-hook={unwinder}");
    }
}

fn main() -> io::Result<()> {
    link_the_unwinder_in();
    let mut hasher = DefaultHasher::new();
    for input in inputs()? {
        println!("cargo::rerun-if-changed={}", input.display());
        hash_tree(&input, &mut hasher)?;
    }
    println!(
        "cargo::rustc-env=FRONTIER_SCOUT_BUILD={}+{:016x}",
        env!("CARGO_PKG_VERSION"),
        hasher.finish()
    );
    Ok(())
}
