# shellcheck shell=bash
# The folder, outside the checkout, for what the build and the tests fetch.

cache=${AILERON_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/aileron}

# fetch_once NAME COMMAND...: runs COMMAND, which fills $cache/NAME, unless it has succeeded before.
fetch_once() {
  local name=$1
  shift
  [ -e "$cache/$name/.complete" ] && return
  mkdir -p "$cache"
  (
    # CI fetches in the background, so another process may be at it already.
    if command -v flock >/dev/null; then flock 9; fi
    [ -e "$cache/$name/.complete" ] && exit
    echo "Fetching $name into $cache" >&2
    rm -rf "${cache:?}/$name"
    "$@" >&2 && touch "$cache/$name/.complete"
  ) 9>"$cache/$name.lock"
}

# conda_packages NAME PACKAGE...: installs from conda-forge into $cache/NAME.
conda_packages() {
  local name=$1 conda
  shift
  [ -e "$cache/$name/.complete" ] && return
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return
  fetch_once "$name" "$conda" create --quiet --yes --prefix "$cache/$name" --override-channels --channel conda-forge "$@"
}

# debian_package NAME: unpacks Debian's package into $cache/NAME. Installing it would need root, and may start a service.
debian_package() {
  [ -e "$cache/$1/.complete" ] && return
  apt-cache show "$1" >/dev/null 2>&1 && fetch_once "$1" unpack_debian_package "$1"
}

unpack_debian_package() (
  mkdir "$cache/$1" && cd "$cache/$1" && apt-get download -qq "$1" && dpkg-deb --extract ./*.deb . && rm ./*.deb
)

# go_program NAME PACKAGE@VERSION: builds a Go program into $cache/NAME/bin.
go_program() {
  [ -e "$cache/$1/.complete" ] && return
  command -v go >/dev/null && fetch_once "$1" env GOBIN="$cache/$1/bin" CGO_ENABLED=0 go install "$2"
}

# python_packages NAME PACKAGE...: installs from PyPI into a virtual environment at $cache/NAME.
python_packages() {
  conda_packages python-3.12 python=3.12 pip &&
    "$cache/python-3.12/bin/python" -m venv "$cache/$1" &&
    "$cache/$1/bin/pip" install --quiet "${@:2}"
}

# npm_packages: installs what the working folder's package-lock.json names, unless that is done.
npm_packages() {
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --silent --no-audit --no-fund
}
