#!/usr/bin/env bash
# Installs each package that package.sh left in DIRECTORY, offline and with no cargo in reach, and runs the demo.
set -euo pipefail

dist=$(cd "${1:?usage: try-packages.sh DIRECTORY}" && pwd)
scratch=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir home tools

fail() {
  echo "try-packages.sh: $1" >&2
  exit 1
}

# Only these tools are on PATH, because the system's directories may hold a cargo.
for tool in awk basename bash cat cut dirname env git grep head ls mkdir mktemp rm sed sh tail uname; do
  ln -s "$(command -v "$tool")" tools
done
ln -s "$(node -p process.execPath)" tools/node
ln -s "$(command -v npm)" tools/npm
python=$(python3 -c 'import sys; print(sys.executable)')

isolated() { env -i PATH="$scratch/tools" HOME="$scratch/home" "$@"; }
npm_offline() { isolated npm --offline --no-audit --no-fund --loglevel error "$@" >/dev/null; }

# check_commands BIN: the hook there is the archive's own, and the demo passes with it.
check_commands() {
  cmp "$1/frontier-scout-hook" archive/bin/frontier-scout-hook || fail "the hook in $1 is not the archive's"
  isolated PATH="$scratch/$1:$scratch/tools" bash archive/examples/demo.sh --installed >log 2>&1 || fail "$(cat log)"
}

echo "The archive"
(cd "$dist" && shasum -a 256 --check --quiet ./*.sha256)
mkdir archive
tar -xzf "$dist"/*.tar.gz -C archive --strip-components 1
if [ "$(uname)" = Linux ] && grep '=>' <<<"$(ldd archive/bin/* 2>/dev/null)"; then
  fail "the archive's binaries are not static"
fi
check_commands archive/bin

for tarball in "$dist"/*.tgz; do
  case $tarball in
  *-x64-*.tgz | *-arm64-*.tgz) platform_tarball=$tarball ;;
  *) main_tarball=$tarball ;;
  esac
done

echo "npm, global: without scripts, again with them, then removed"
for scripts in --ignore-scripts --no-ignore-scripts; do
  npm_offline install --global --prefix global "$scripts" "$main_tarball" "$platform_tarball"
  check_commands global/bin
done
name=$(tar -xzOf "$main_tarball" package/package.json | node -p 'JSON.parse(fs.readFileSync(0)).name')
platform_name=$name-$(node -p 'process.platform + "-" + process.arch')
npm_offline uninstall --global --prefix global "$name" "$platform_name"
[ -z "$(ls global/bin)" ] || fail "npm uninstall left commands behind"

echo "npm, in a project"
mkdir project
npm_offline install --prefix project --ignore-scripts "$main_tarball" "$platform_tarball"
check_commands project/node_modules/.bin

echo "npm, without the platform's package"
npm_offline install --global --prefix nested --ignore-scripts "$main_tarball"
isolated nested/bin/frontier-scout --version 2>log && fail "it ran without its programs"
grep -q "$platform_name, which holds the programs, is missing" log || fail "$(cat log)"

echo "npm, laid out as from a registry, with the platform's package inside the main one"
inside=nested/lib/node_modules/$name/node_modules/$platform_name
mkdir -p "$inside"
tar -xzf "$platform_tarball" -C "$inside" --strip-components 1
isolated nested/bin/frontier-scout --version
cmp nested/bin/frontier-scout archive/bin/frontier-scout
check_commands nested/bin

echo "pip, in a virtualenv"
"$python" -m venv venv
isolated venv/bin/python -m pip install --quiet --no-index --disable-pip-version-check "$dist"/*.whl
check_commands venv/bin

echo "The hook linked from elsewhere, as pipx does"
mkdir linked
ln -s "$scratch"/venv/bin/frontier-scout* linked
check_commands linked
