#!/usr/bin/env bash
# Builds this machine's archive, npm tarballs and wheel in DIRECTORY (default: dist), from one release build.
# FRONTIER_SCOUT_NPM_NAME and FRONTIER_SCOUT_PYPI_NAME name the packages. Needs Rust, npm and Python 3.
set -euo pipefail

maturin_version=1.17.0
npm_name=${FRONTIER_SCOUT_NPM_NAME:-frontier-scout}
pypi_name=${FRONTIER_SCOUT_PYPI_NAME:-frontier-scout}

fail() {
  echo "package.sh: $1" >&2
  exit 1
}

for tool in cargo npm python3; do
  command -v "$tool" >/dev/null || fail "$tool is not on PATH; install it, or build only the archive with archive.sh"
done
case $(rustc -vV | sed -n 's/^host: //p') in
x86_64-*-linux-*) os=linux cpu=x64 ;;
aarch64-*-linux-*) os=linux cpu=arm64 ;;
x86_64-apple-darwin) os=darwin cpu=x64 ;;
aarch64-apple-darwin) os=darwin cpu=arm64 ;;
*) fail "this packs Linux and macOS on x86-64 and Arm; for Windows use package-windows.sh, and elsewhere cargo install" ;;
esac

mkdir -p "${1:-dist}"
out=$(cd "${1:-dist}" && pwd)
cd "$(dirname "$0")/.."
mkdir -p "${CARGO_TARGET_DIR:-target}"
CARGO_TARGET_DIR=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)
export CARGO_TARGET_DIR
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

fill_template() {
  sed -e "s|{{npm_name}}|$npm_name|g; s|{{pypi_name}}|$pypi_name|g" \
    -e "s|{{version}}|$version|g; s|{{os}}|$os|g; s|{{cpu}}|$cpu|g" "$1"
}

# pack_npm KIND FILE...: packs the files with the manifest packaging/npm/KIND.json.
pack_npm() {
  local package=$stage/npm-$1
  mkdir "$package"
  fill_template "packaging/npm/$1.json" >"$package/package.json"
  # Trusted publishing accepts only a package that names the repository which built it.
  [ -z "${GITHUB_REPOSITORY:-}" ] || (cd "$package" && npm pkg set "repository=github:$GITHUB_REPOSITORY")
  cp -R LICENSE "${@:2}" "$package"
  echo "$out/$(cd "$package" && npm pack --loglevel error --no-update-notifier --pack-destination "$out")"
}

# Prints the path of the pinned maturin, which it installs if need be.
pinned_maturin() {
  local tools=$CARGO_TARGET_DIR/maturin-$maturin_version
  if [ "$(maturin --version 2>/dev/null)" = "maturin $maturin_version" ]; then
    command -v maturin
    return
  fi
  if [ ! -x "$tools/bin/maturin" ]; then
    python3 -m venv "$tools" >&2 && "$tools/bin/pip" install --quiet "maturin==$maturin_version" >&2 || return
  fi
  echo "$tools/bin/maturin"
}

pack_wheel() {
  local project=$stage/wheel
  mkdir -p "$project/data/scripts"
  fill_template packaging/wheel/pyproject.toml >"$project/pyproject.toml"
  cp LICENSE README.md "$project"
  cp "$stage"/bin/frontier-scout{,-daemon,-verify} "$project/data/scripts"
  ln -s "$PWD" "$project/checkout"
  # shellcheck source=packaging/build-flags.sh
  source packaging/build-flags.sh
  use_traces
  # Static programs need no library, so the widest tag holds.
  [ "$os" != linux ] || release+=(--compatibility manylinux2014)
  (cd "$project" && "$maturin" build "${release[@]}" --auditwheel skip --out built "${shim_flags[@]}" >&2)
  cp "$project"/built/*.whl "$out"
  echo "$out/$(basename "$project"/built/*.whl)"
}

maturin=$(pinned_maturin)
archive=$(scripts/archive.sh "$out")
echo "$archive"
tar -xzf "$archive" -C "$stage" --strip-components 1
version=$("$stage/bin/frontier-scout" --version | cut -d' ' -f2)

pack_npm main README.md packaging/npm/{cli,link}.js
pack_npm platform "$stage/bin"
pack_wheel
