# shellcheck shell=bash disable=SC2154 # The variables are those of scripts/servers.
# What is particular to each kind of scratch server. A kind has four functions, which work on the
# server in $home with the settings $name, $port, $tls and $prefix:
#
#   KIND_create   writes its data and settings
#   KIND_launch   starts it in the background
#   KIND_ready    succeeds once it takes connections
#   KIND_exports  prints its variables

url() { printf '%s://sluice:%s@127.0.0.1:%s/sluice' "$1" "$(percent_encoded "$password")" "$2"; }

postgres_create() {
  printf '%s\n' "$password" >"$home/password"
  unprivileged "$prefix/bin/initdb" --pgdata="$home/data" --username=sluice --pwfile="$home/password" \
    --auth=scram-sha-256 --encoding=UTF8 --locale=C.UTF-8 --no-sync
  cat >>"$home/data/postgresql.conf" <<END
listen_addresses = '$loopback'
port = $port
unix_socket_directories = '"${home//\'/\'\'}"'
max_connections = 200
timezone = 'UTC'
fsync = off
synchronous_commit = off
full_page_writes = off
ssl = $tls
ssl_cert_file = '../server.crt'
ssl_key_file = '../server.key'
END
  unprivileged "$prefix/bin/postgres" --single -D "$home/data" -c exit_on_error=on postgres <<<'CREATE DATABASE sluice'
}

postgres_launch() { launch "$prefix/bin/postgres" -D "$home/data"; }

# PostgreSQL starts even when it cannot bind one of its addresses; its lock file names the first that it did.
postgres_ready() { grep -qx 127.0.0.1 "$home/data/postmaster.pid" && grep -q ^ready "$home/data/postmaster.pid"; }

postgres_exports() {
  if [[ $tls == off ]]; then
    variable POSTGRES_PLAIN_URL "$(url postgres "$port")"
    return
  fi
  variable POSTGRES_URL "$(url postgres "$port")"
  variable POSTGRES_DIRECT_URL "$(url postgres "${1:-$port}")"
  variable POSTGRES_SOCKET "$home"
  variable POSTGRES_SERVER "$name"
}

pgbouncer_create() {
  printf '"sluice" "%s"\n' "$password" >"$home/users"
  cat >"$home/pgbouncer.ini" <<END
[databases]
* = host=127.0.0.1 port=$(<"$dir/postgres/port") auth_user=sluice

[pgbouncer]
listen_addr = $loopback
listen_port = $port
unix_socket_dir = $home
pool_mode = transaction
max_client_conn = 500
default_pool_size = 40
server_login_retry = 1
auth_type = scram-sha-256
auth_file = users
admin_users = sluice
client_tls_sslmode = allow
client_tls_cert_file = server.crt
client_tls_key_file = server.key
END
}

pgbouncer_launch() { launch "$prefix/sbin/pgbouncer" "$home/pgbouncer.ini"; }

pgbouncer_ready() { grep -q "listening on 127.0.0.1:$port" "$home/log" && grep -q 'process up' "$home/log"; }

pgbouncer_exports() { postgres_exports "$(<"$dir/postgres/port")"; }

# The settings that MySQL and MariaDB share. Both run init.sql at every start, before they take connections.
write_mysql_settings() {
  cat >"$home/init.sql" <<END
CREATE DATABASE IF NOT EXISTS sluice CHARACTER SET utf8mb4;
CREATE USER IF NOT EXISTS sluice@'%' IDENTIFIED BY '$password';
GRANT ALL ON *.* TO sluice@'%' WITH GRANT OPTION;
END
  cat >"$home/my.cnf" <<END
[mysqld]
datadir = "$home/data"
tmpdir = "$home"
socket = "$home/mysql.sock"
bind-address = $loopback
port = $port
skip-name-resolve
skip-log-bin
max-connections = 200
max-allowed-packet = 64M
character-set-server = utf8mb4
default-time-zone = '+00:00'
secure-file-priv = ""
innodb-flush-log-at-trx-commit = 0
innodb-doublewrite = 0
innodb-use-native-aio = 0
END
  if [[ $tls == on ]]; then
    printf 'ssl-%s = "%s"\n' ca "$dir/ca.crt" cert "$home/server.crt" key "$home/server.key" >>"$home/my.cnf"
  fi
  printf '%s\n' "$@" >>"$home/my.cnf"
}

mysql_create() {
  write_mysql_settings 'mysqlx = off' 'innodb-flush-method = nosync'
  unprivileged "$prefix/bin/mysqld" --defaults-file="$home/my.cnf" --initialize
}

mysql_launch() { launch "$prefix/bin/mysqld" --defaults-file="$home/my.cnf" --init-file="$home/init.sql"; }

mysql_ready() { grep -q 'mysqld: ready for connections' "$home/log"; }

mysql_exports() {
  if [[ $tls == off ]]; then
    variable MYSQL_PLAIN_URL "$(url mysql "$port")"
    return
  fi
  variable MYSQL_URL "$(url mysql "$port")"
  variable MYSQL_SOCKET "$home/mysql.sock"
  variable MYSQL_SERVER "$name"
}

mariadb_create() {
  write_mysql_settings 'debug-no-sync' 'innodb-log-file-size = 32M'
  # The installer splits a path at its spaces, so it is given a relative one.
  unprivileged "$prefix/bin/mariadb-install-db" --no-defaults --datadir=./data --skip-test-db --skip-name-resolve \
    --debug-no-sync --innodb-log-file-size=32M --innodb-use-native-aio=0
}

mariadb_launch() { launch "$prefix/sbin/mariadbd" --defaults-file="$home/my.cnf" --init-file="$home/init.sql"; }

mariadb_ready() { grep -q 'mariadbd: ready for connections' "$home/log"; }

mariadb_exports() { mysql_exports; }
