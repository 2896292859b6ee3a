# shellcheck shell=bash
# The folder, outside the checkout, for what the build and the tests fetch.

cache=${AILERON_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/aileron}

# fetch_once NAME COMMAND...: runs COMMAND, which fills $cache/NAME, unless it has succeeded before.
fetch_once() {
  local name=$1
  shift
  [ -e "$cache/$name/.complete" ] && return
  echo "Fetching $name into $cache" >&2
  rm -rf "${cache:?}/$name"
  mkdir -p "$cache"
  "$@" >&2 && touch "$cache/$name/.complete"
}

# conda_packages NAME PACKAGE...: installs from conda-forge into $cache/NAME.
conda_packages() {
  local name=$1 conda
  shift
  [ -e "$cache/$name/.complete" ] && return
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return
  fetch_once "$name" "$conda" create --quiet --yes --prefix "$cache/$name" --override-channels --channel conda-forge "$@"
}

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
