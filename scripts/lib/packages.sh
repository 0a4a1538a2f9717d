# shellcheck shell=bash disable=SC2034,SC2154 # The lists are for the scripts, which source common.sh first.
# Every package that the project uses, and how each kind is installed.

build_packages=(
  g++ cmake ninja-build ccache mold pkg-config
  libboost1.81-dev libboost-url1.81-dev libboost-filesystem1.81-dev libboost-json1.81-dev
  nlohmann-json3-dev libssl-dev libtomlplusplus-dev libcli11-dev libfmt-dev
  libcurl4-openssl-dev libcjose-dev libjansson-dev libre2-dev libpugixml-dev
  libpq-dev libmariadb-dev libsqlite3-dev sqlite3
)
# What the program and its drivers load.
runtime_packages=(
  ca-certificates libboost-url1.81.0 libboost-filesystem1.81.0 libboost-json1.81.0
  libssl3 libtomlplusplus3 libfmt9
  libcurl4 libcjose0 libre2-9 libpugixml1v5 libpq5 libmariadb3 libsqlite3-0
)
# The -core packages of MariaDB have no system service. PostgreSQL's server includes its contrib modules.
postgres_packages=(postgresql-15 postgresql-client-15)
mariadb_packages=(mariadb-server-core mariadb-client-core)
test_packages=(
  libgtest-dev libgmock-dev libbenchmark-dev libpg-query-dev openssl
  "${postgres_packages[@]}" "${mariadb_packages[@]}"
)
fuzz_packages=(clang libclang-rt-14-dev)
lint_packages=(clang-format-14 clang-tidy-14 shellcheck git jq)
bench_packages=(wrk)

declare -A conda_packages=(
  [postgresql-18]='postgresql=18'
  [mysql-8.4]='mysql-server=8.4'
  [nodejs-22]='nodejs=22'
)

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    command -v sudo >/dev/null || die "this needs root, and there is no sudo: $*"
    sudo "$@"
  fi
}

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

# install_packages NAME...: installs those of the Debian packages that are missing.
install_packages() {
  command -v dpkg-query >/dev/null || die "packages can only be installed on Debian; these are needed: $*"
  local name missing=()
  for name; do
    is_installed "$name" || missing+=("$name")
  done
  ((${#missing[@]} > 0)) || return 0
  say "Installing ${missing[*]}"
  as_root "$root/scripts/lib/apt-install" "${missing[@]}" >&2
}

# install_optional [_tests]: installs what each optional driver needs to be built or, with the argument, tested.
install_optional() {
  local recipe
  for recipe in "$root"/scripts/lib/optional/*.sh; do
    # shellcheck source=/dev/null
    source "$recipe"
    "install_$(basename "$recipe" .sh)${1:-}"
  done
}

# Puts Node.js and npm on the PATH, unless they came from elsewhere: Debian's conflict with other builds.
install_node() {
  if ! command -v node >/dev/null || ! command -v npm >/dev/null; then
    install_packages nodejs npm
  fi
}

# install_node_modules FOLDER: runs `npm ci` there, unless it has been done for the same lock file.
install_node_modules() {
  local lock=$1/package-lock.json installed=$1/node_modules/.installed-lock.json
  cmp -s "$lock" "$installed" && return
  say "Installing npm packages in $1"
  (cd "$1" && quietly npm ci --no-audit --no-fund --no-update-notifier)
  cp "$lock" "$installed"
}

require_micromamba() {
  command -v micromamba >/dev/null ||
    die "micromamba is needed, to install from conda-forge what Debian 12 lacks (${!conda_packages[*]})." \
      "Put it on the PATH: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
}

# install_conda CACHE NAME: installs one of conda_packages under CACHE if it is missing, and prints its prefix.
install_conda() {
  local prefix=$1/conda/$2 package=${conda_packages[$2]}
  if ! compgen -G "$prefix/conda-meta/${package%=*}-${package#*=}.*.json" >/dev/null; then
    require_micromamba
    say "Installing $package from conda-forge in $prefix"
    (umask 022 && quietly micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "$package")
  fi
  printf '%s\n' "$prefix"
}

use_node_22() {
  local prefix
  prefix=$(install_conda "$cache" nodejs-22)
  PATH=$prefix/bin:$PATH
}
