# shellcheck shell=bash disable=SC2034
# How releases are compiled. The archive and the wheel both read this, so that cargo builds everything once.

platform=$(rustc -vV | sed -n 's/^host: //p')
# Naming the target keeps RUSTFLAGS off macros.
release=(--quiet --locked --release --target "$platform")
# What follows cargo's own arguments when each of these two is built.
shim_flags=(--)
daemon_flags=(--)
# Where trace-calls.sh lists the functions that an ordinary call runs.
traces=${CARGO_TARGET_DIR:-$PWD/target}/traces

# Has both programs linked with the traced functions first, if there are traces.
use_traces() {
  local in_order_of=link-arg=-Wl,--no-warn-symbol-ordering,--symbol-ordering-file=$traces
  [ -d "$traces" ] || return 0
  shim_flags+=(-C "$in_order_of/frontier-scout-hook")
  daemon_flags+=(-C "$in_order_of/frontier-scout-daemon")
}

case $platform in
*linux*)
  # A static shim skips the dynamic loader, which is most of its run time.
  export RUSTFLAGS="${RUSTFLAGS:-} -C target-feature=+crt-static"
  # At a fixed address it need not relocate itself either. The other binaries, which do nearly all the parsing, keep
  # their random addresses.
  shim_flags+=(-C relocation-model=static)
  ;;
*darwin*) export MACOSX_DEPLOYMENT_TARGET=${MACOSX_DEPLOYMENT_TARGET:-11.0} ;;
esac
