#!/usr/bin/env bash
# Builds the verifier from the Action's own source, or fetches a prebuilt one, and outputs its path.
set -euo pipefail

fail() {
  echo "::error::$1"
  exit 1
}

source=$(cd "$GITHUB_ACTION_PATH" && pwd -P)
checkout=$(cd "$GITHUB_WORKSPACE" && pwd -P)
work=$(mktemp -d "$RUNNER_TEMP/frontier-scout.XXXXXX")
# Cargo and rustup take their configuration from the working directory and those above it. Even the Action's
# directory may lie in the checkout, so nothing runs from there.
cd -P "$work"

in_checkout() {
  [[ $(cd -P "$1" 2>/dev/null && pwd)/ == "$checkout"/* ]]
}

in_checkout . && fail "RUNNER_TEMP lies inside the checkout, whose configuration would then steer the build"

download() {
  local expected actual
  expected=$(tr 'A-F' 'a-f' <<<"${BINARY_SHA256:-}")
  [[ ${BINARY_URL:-} && $expected =~ ^[0-9a-f]{64}$ ]] || fail "binary-url and binary-sha256 (64 hex digits) go together"
  curl --disable --fail --silent --show-error --location --retry 3 --max-time 300 --output download --url "$BINARY_URL"
  actual=$(sha256sum download 2>/dev/null || shasum -a 256 download)
  [[ ${actual%% *} == "$expected" ]] || fail "the file at binary-url has the SHA-256 ${actual%% *}, not $expected"
  if [[ ${BINARY_URL%%\?*} == *.tar.gz ]]; then
    tar -xzf download
  else
    mv download frontier-scout-verify
  fi
  verifier=$(find "$PWD" -type f -name frontier-scout-verify -print -quit)
  [[ $verifier ]] || fail "the archive at binary-url holds no frontier-scout-verify"
  chmod +x "$verifier"
}

build() {
  command -v cargo >/dev/null || fail "this runner has no cargo: install Rust, or set binary-url and binary-sha256"
  local runners_home=${CARGO_HOME:-${HOME:-}/.cargo} toolchain
  unset RUSTUP_TOOLCHAIN RUSTC RUSTC_WRAPPER RUSTC_WORKSPACE_WRAPPER RUSTFLAGS CARGO_ENCODED_RUSTFLAGS "${!CARGO_BUILD_@}"
  toolchain=$(rustup default 2>/dev/null || echo stable)
  export RUSTUP_TOOLCHAIN=${toolchain%% *} CARGO_HOME=$PWD/cargo CARGO_TARGET_DIR=$PWD/target
  # A restored cache could have been written by a pull request, so only the runner's settings (its mirror) carry over.
  mkdir "$CARGO_HOME"
  if [[ -f $runners_home/config.toml ]] && ! in_checkout "$runners_home"; then
    cp "$runners_home/config.toml" "$CARGO_HOME/"
  fi
  # The binary runs once, so a quick build is worth more than a quick run.
  CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 CARGO_PROFILE_RELEASE_OPT_LEVEL=1 \
    cargo build --manifest-path "$source/Cargo.toml" --release --locked --no-default-features --bin frontier-scout-verify
  verifier=$CARGO_TARGET_DIR/release/frontier-scout-verify
}

if [[ ${BINARY_URL:-}${BINARY_SHA256:-} ]]; then download; else build; fi
echo "verifier=$verifier" >>"$GITHUB_OUTPUT"
