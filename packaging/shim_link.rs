//! How a plain `cargo build` or `cargo install` links the shim on Linux. It starts for every call,
//! and loading shared libraries would add a quarter to its time.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const LAYOUT: &str = "packaging/shim-layout.ld";
/// The shared libraries that Rust names, and the archives that take the place of each.
const STAND_INS: [(&str, &str); 3] = [
    ("libc.so", "GROUP(-l:libc.a -lgcc_eh -lgcc)"),
    ("libgcc_s.so", "GROUP(-lgcc_eh)"),
    ("libm.so", "GROUP(-l:libm.a)"),
];
/// Without the C library's archive, this at least spares the shim `libgcc_s`.
const ONLY_THE_UNWINDER: &str = "-Wl,--whole-archive,-lgcc_eh,--no-whole-archive";

/// What to tell the linker. The packages' build is static already, and has its own flags.
pub(crate) fn arguments() -> io::Result<Vec<String>> {
    let target = |name| variable(&format!("CARGO_CFG_TARGET_{name}"));
    if target("OS") != "linux" || target("ENV") != "gnu" || target("FEATURE").contains("crt-static")
    {
        return Ok(Vec::new());
    }
    let directory = PathBuf::from(variable("OUT_DIR")).join("static");
    fs::create_dir_all(&directory)?;
    for (name, script) in STAND_INS {
        fs::write(directory.join(name), script)?;
    }
    let mut arguments = vec![
        format!("-L{}", directory.display()),
        "-static".to_owned(),
        "-no-pie".to_owned(),
    ];
    if target("ARCH") == "x86_64" {
        println!("cargo::rerun-if-changed={LAYOUT}");
        arguments.push(format!("-T{}", std::path::absolute(LAYOUT)?.display()));
    }
    if !makes_a_working_program(&arguments, &directory)? {
        arguments = vec![ONLY_THE_UNWINDER.to_owned()];
    }
    Ok(arguments)
}

/// Whether this machine's linker and libraries can link a small program so, and it then runs.
fn makes_a_working_program(arguments: &[String], directory: &Path) -> io::Result<bool> {
    if variable("HOST") != variable("TARGET") {
        return Ok(false);
    }
    let (source, program) = (directory.join("trial.rs"), directory.join("trial"));
    fs::write(
        &source,
        "fn main() { std::thread::spawn(|| ()).join().unwrap() }",
    )?;
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(&source).arg("-o").arg(&program);
    let users_flags = variable("CARGO_ENCODED_RUSTFLAGS");
    rustc.args(users_flags.split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|it| format!("-Clink-arg={it}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|it| it.status.success());
    Ok(succeeds(&mut rustc) && succeeds(&mut Command::new(program)))
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
