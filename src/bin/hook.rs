//! This runs twice for every tool call, so it skips Rust's start-up code, which reads
//! `/proc/self/maps` on Linux.
#![no_main]
#![expect(unsafe_code, reason = "the C entry point has no safe form")]

use std::ffi::{CStr, c_char, c_int};

#[unsafe(no_mangle)]
extern "C" fn main(count: c_int, arguments: *const *const c_char) -> c_int {
    let arguments: Vec<&[u8]> = (1..usize::try_from(count).unwrap_or_default())
        // SAFETY: the C runtime passes `count` strings that last as long as the process.
        .map(|index| unsafe { CStr::from_ptr(*arguments.add(index)) }.to_bytes())
        .collect();
    scout_hook_shim::main(env!("FRONTIER_SCOUT_BUILD"), &arguments).into()
}
