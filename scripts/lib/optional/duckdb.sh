# shellcheck shell=bash disable=SC2154 # The scripts source common.sh and packages.sh first.
# DuckDB. Debian 12 has none, so its library and headers come from its makers' npm packages.

# unpack_npm_package NAME@VERSION SHA512 TAR_ARGUMENT...
unpack_npm_package() {
  local archive
  archive=$(npm pack --silent --ignore-scripts "$1") || die "cannot download $1"
  [[ $(sha512sum "$archive") == "$2 "* ]] || die "$1 does not have the expected checksum"
  tar --extract --no-same-owner --file "$archive" "${@:3}"
}

install_duckdb() (
  local version=1.4.4 platform library_sha512
  local headers_sha512=844249e61c9517454b8f776638ba6c5ab411d1bddde1892ab72826ea25178c72430e74aa83f5122b171be6abcdace84560f824b5ac94e9d5c2b603ea7269a9a2
  local prefix=$cache/duckdb-$version
  [[ ! -d $prefix ]] || return 0
  case $(uname -m) in
    x86_64)
      platform=x64
      library_sha512=7e360d73eb78fd3ee6873679ee8268210696bdb615bf186275c34d6a7b101625a777afc930b0942dde2a9edf172374edd81ad9b2b687ebdd0a481212dd03edd3
      ;;
    aarch64)
      platform=arm64
      library_sha512=c2af76fc471388e4d15b54520cec2378bc8c3175b0355370536d5341d7eedec812f3af88877ada68aebc95e0e063971681fef659edc9d96ec7633f06c3170c63
      ;;
    *) die "DuckDB has no library for $(uname -m)" ;;
  esac

  install_node
  say "Unpacking DuckDB $version in $prefix"
  mkdir -p "$cache"
  work=$(mktemp -d "$prefix.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work" || return
  mkdir -p duckdb/lib
  unpack_npm_package "@duckdb/node-bindings-linux-$platform@$version-r.1" "$library_sha512" \
    --directory duckdb/lib --strip-components 1 package/libduckdb.so package/LICENSE
  unpack_npm_package "duckdb@$version" "$headers_sha512" \
    --directory duckdb --strip-components 4 package/src/duckdb/src/include
  mv duckdb "$prefix"
)

install_duckdb_tests() { install_node; }
