#!/usr/bin/env bash
# Packs the four Windows programs in PROGRAMS as a zip, an npm tarball and a wheel, in DIRECTORY (default: dist).
# FRONTIER_SCOUT_NPM_NAME and FRONTIER_SCOUT_PYPI_NAME name the packages. Needs npm and Python 3, on any system.
set -euo pipefail

programs=$(cd "${1:?usage: package-windows.sh PROGRAMS [DIRECTORY]}" && pwd)
mkdir -p "${2:-dist}"
out=$(cd "${2:-dist}" && pwd)
cd "$(dirname "$0")/.."

npm_name=${FRONTIER_SCOUT_NPM_NAME:-frontier-scout}
pypi_name=${FRONTIER_SCOUT_PYPI_NAME:-frontier-scout}
version=$(sed -n 's/^version = "\(.*\)".*/\1/p' Cargo.toml)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

copy_programs() {
  mkdir -p "$1"
  cp "$programs"/frontier-scout{,-daemon,-hook,-verify}.exe "$1"
}

name=frontier-scout-$version-x86_64-windows
copy_programs "$stage/$name/bin"
cp -R LICENSE README.md docs schemas "$stage/$name"
(cd "$stage" && python3 -m zipfile --create "$out/$name.zip" "$name")
(cd "$out" && sha256sum "$name.zip" >"$name.zip.sha256")

copy_programs "$stage/npm/bin"
cp LICENSE "$stage/npm"
sed -e "s|{{npm_name}}|$npm_name|g; s|{{version}}|$version|g; s|{{os}}|win32|g; s|{{cpu}}|x64|g" \
  -e 's|"\(bin/[a-z-]*\)"|"\1.exe"|' packaging/npm/platform.json >"$stage/npm/package.json"
(cd "$stage/npm" && npm pack --loglevel error --no-update-notifier --pack-destination "$out" >/dev/null)

wheel=$stage/wheel/${pypi_name//[-.]/_}-$version
copy_programs "$wheel.data/scripts"
mkdir "$wheel.dist-info"
cp LICENSE "$wheel.dist-info"
printf '%s\n' 'Metadata-Version: 2.1' "Name: $pypi_name" "Version: $version" 'License: MIT' \
  "Summary: $(sed -n 's/^description = "\(.*\)".*/\1/p' Cargo.toml)" >"$wheel.dist-info/METADATA"
printf '%s\n' 'Wheel-Version: 1.0' 'Generator: wheel' 'Root-Is-Purelib: false' 'Tag: py3-none-win_amd64' \
  >"$wheel.dist-info/WHEEL"
python3 -m pip install --quiet --disable-pip-version-check --target "$stage/tools" wheel==0.45.1
(cd "$stage/tools" && python3 -m wheel pack --dest-dir "$out" "$stage/wheel" >/dev/null)
ls "$out"/*windows.zip "$out"/*win32*.tgz "$out"/*win_amd64.whl
