# shellcheck shell=bash
# A JDK, for javac and jni.h, and the vendors' jars that the tests load.

install_jdbc() { command -v javac >/dev/null || install_packages default-jdk-headless; }

install_jdbc_tests() {
  install_packages libh2-java libhsqldb-java libpostgresql-jdbc-java libmariadb-java libxerial-sqlite-jdbc-java
}
