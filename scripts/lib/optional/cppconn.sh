# shellcheck shell=bash disable=SC2154 # The scripts source common.sh and packages.sh first.
# MySQL Connector/C++. Debian's package of its headers conflicts with Boost 1.81, so it is unpacked in the cache.

install_cppconn() (
  local version=1.1.12 revision=4
  local headers_sha256=c0bac1948b76438a63afe1749c2a7e734c94cd9065ec6fa426c4ba4bc9f39d24
  local prefix=$cache/cppconn-$version
  install_packages libmysqlcppconn7v5
  [[ ! -d $prefix ]] || return 0

  say "Unpacking the headers of Connector/C++ $version in $prefix"
  mkdir -p "$cache"
  work=$(mktemp -d "$prefix.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work" || return
  quietly apt-get download "libmysqlcppconn-dev=$version-$revision"
  dpkg --extract ./*.deb .
  # Unlike the package, its headers are the same on every architecture.
  [[ $(find usr/include -type f | LC_ALL=C sort | xargs cat | sha256sum) == "$headers_sha256 "* ]] ||
    die "the headers of Connector/C++ do not have the expected checksum"
  rm -r usr/lib
  mv usr "$prefix"
)

install_cppconn_tests() { install_packages "${mariadb_packages[@]}"; }
