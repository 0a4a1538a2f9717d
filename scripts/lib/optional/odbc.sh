# shellcheck shell=bash
# unixODBC, and the vendors' drivers that the tests reach through it.

install_odbc() { install_packages unixodbc-dev; }

install_odbc_tests() { install_packages odbc-postgresql odbc-mariadb libsqliteodbc; }
