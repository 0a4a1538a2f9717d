// The databases. Every product gets the same login, over loopback TCP and with no TLS.

import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

import { run, script } from './programs.js';
import { tracksSql } from './tracks.js';

export const postgresBin = '/usr/lib/postgresql/15/bin';

/**
 * @param {string} scratch
 * @param {string} name one of the servers of scripts/servers
 */
function startServer(scratch, name) {
  script('servers', 'start', scratch, name);
  const variables = fs.readFileSync(path.join(scratch, `${name}.env`), 'utf8');
  return new URL(/_PLAIN_URL='(.*)'/.exec(variables)?.[1] ?? '');
}

/** @param {URL} url */
export function loginOf(url) {
  return {
    host: url.hostname,
    port: url.port,
    database: url.pathname.slice(1),
    user: url.username,
    password: decodeURIComponent(url.password),
  };
}

/** @param {URL} url */
export function postgresVariables(url) {
  const { host, port, database, user, password } = loginOf(url);
  return { PGHOST: host, PGPORT: port, PGDATABASE: database, PGUSER: user, PGPASSWORD: password };
}

/**
 * Each `start` makes the table in a database under the scratch folder, and returns its URL.
 *
 * @type {Record<string, {title: string, start: (scratch: string, sluice: string) => URL}>}
 */
export const engines = {
  postgres: {
    title: 'PostgreSQL',
    start(scratch) {
      const url = startServer(scratch, 'postgres-plain');
      run([`${postgresBin}/psql`, '--no-psqlrc', '--set=ON_ERROR_STOP=on'], {
        input: `${tracksSql()} VACUUM ANALYZE track;`,
        env: postgresVariables(url),
      });
      return url;
    },
  },
  mariadb: {
    title: 'MariaDB',
    start(scratch) {
      const url = startServer(scratch, 'mariadb-plain');
      const { host, port, database, user, password } = loginOf(url);
      run(['mariadb', '--no-defaults', `--host=${host}`, `--port=${port}`, `--user=${user}`, database], {
        input: `SET NAMES utf8mb4; ${tracksSql()} ANALYZE TABLE track;`,
        env: { MYSQL_PWD: password },
      });
      return url;
    },
  },
  sqlite: {
    title: 'SQLite',
    start(scratch) {
      const file = path.join(scratch, 'tracks.db');
      run(['sqlite3', '-bail', file], { input: tracksSql() });
      return new URL(`sqlite://${pathToFileURL(file).pathname}`);
    },
  },
  duckdb: {
    title: 'DuckDB',
    start(scratch, sluice) {
      const file = path.join(scratch, 'tracks.duckdb');
      run([path.join(path.dirname(sluice), 'duckdb_shell'), file], { input: tracksSql() });
      return new URL(`duckdb://${pathToFileURL(file).pathname}`);
    },
  },
};
