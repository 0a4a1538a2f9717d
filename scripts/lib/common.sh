# shellcheck shell=bash
# What every script starts with: strict mode, the checkout's location, --help and messages.

set -euo pipefail
shopt -s inherit_errexit
unset CDPATH

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
# shellcheck disable=SC2034 # For the scripts that source this file.
readonly root cache=${XDG_CACHE_HOME:-$HOME/.cache}/sluice

say() { printf '%s\n' "$*" >&2; }

die() {
  say "${0##*/}: $*"
  exit 1
}

# A script's help is the comment under its first line.
show_help() { sed -n '2,${/^#/!q;s/^# \?//p}' "$0"; }

usage_error() {
  say "${0##*/}: $*"
  say "Try '$0 --help'."
  exit 2
}

# help_if_asked ARG...: shows the help and exits when any argument asks for it.
help_if_asked() {
  local argument
  for argument; do
    if [[ $argument == --help || $argument == -h ]]; then
      show_help
      exit 0
    fi
  done
}

# quietly COMMAND...: shows COMMAND's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return
  say "$output"
  return 1
}

# Makes the folder $scratch. It is deleted when the script ends, after any servers in it are stopped.
# It is in /tmp because the servers' user must reach it, and a socket's path must be short.
make_scratch() {
  scratch=$(mktemp -d /tmp/sluice.XXXXXX)
  trap 'trap "" INT TERM; "$root/scripts/servers" stop "$scratch"; rm -rf "$scratch"' EXIT
}
