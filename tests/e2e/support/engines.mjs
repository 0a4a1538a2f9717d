// @ts-nocheck
// An engine has:
//
//   name             as in tests/sql/cases.jsonl
//   flavour()        the name there of this very server, if it has another
//   title            matches its name in list_sources
//   quote            its identifier quote
//   create(sql)      makes a database, runs `sql` in it, and returns {name, url, run(sql)}. `run` gives the rows, one
//                    a line. With a server there are also running(marker), the number of statements that hold the
//                    marker and are running, and disconnectAll().
//   slow             a statement that takes minutes and gives no row until then
//   endless          one that gives ten million rows or more, the first at once
//   failsMidway      one that gives some rows, but fewer than a hundred, and then fails
//   repeat(text, n)  an expression for that text n times

import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

import { atExit, required, run, scratchFolder } from './scratch.mjs';

export const newName = () => `test_${randomBytes(6).toString('hex')}`;

export function withDatabase(url, name) {
  const changed = new URL(url);
  changed.pathname = `/${name}`;
  return changed.href;
}

export function psql(url, input, env) {
  const options = ['--no-psqlrc', '--quiet', '--no-align', '--tuples-only', '--set=ON_ERROR_STOP=on'];
  return run(['/usr/lib/postgresql/15/bin/psql', ...options, url], { input, env: { PGCLIENTENCODING: 'UTF8', ...env } });
}

export function mariadb(url, input) {
  const { hostname, port, username, password, pathname } = new URL(url);
  const options = ['--no-defaults', '--batch', '--skip-column-names', '--default-character-set=utf8mb4'];
  return run(['mariadb', ...options, `--host=${hostname}`, `--port=${port}`, `--user=${username}`, pathname.slice(1)], {
    input,
    env: { MYSQL_PWD: decodeURIComponent(password) },
  });
}

export const postgres = {
  name: 'postgres',
  flavour: () => required('SLUICE_TEST_POSTGRES_SERVER'),
  title: /^PostgreSQL$/,
  quote: '"',
  create(sql, options = '') {
    const name = newName();
    const server = required('SLUICE_TEST_POSTGRES_DIRECT_URL');
    psql(server, `CREATE DATABASE ${name} ${options}`);
    atExit(() => psql(server, `DROP DATABASE ${name} WITH (FORCE)`));
    const direct = withDatabase(server, name);
    psql(direct, sql);
    const others = `FROM pg_stat_activity WHERE datname = '${name}' AND backend_type = 'client backend'`;
    return {
      name,
      url: withDatabase(required('SLUICE_TEST_POSTGRES_URL'), name),
      direct,
      run: (statements) => psql(direct, statements).trimEnd(),
      // A statement behind a cursor shows as FETCH.
      running: (marker) => Number(psql(server, `SELECT count(*) ${others} AND state <> 'idle' AND query ~* '${marker}|^fetch'`)),
      disconnectAll: () => psql(server, `SELECT pg_terminate_backend(pid, 5000) ${others}`),
    };
  },
  slow: 'SELECT pg_sleep(600)',
  endless: "SELECT generate_series(1, 2000000000) AS n, 'some text' AS filler",
  failsMidway: 'SELECT 1 / (50 - generate_series(1, 99))',
  repeat: (text, count) => `repeat('${text}', ${count})`,
};

// Each list depends on the one before, so MySQL cannot gather them for a hash join before it gives a row.
const hundredAfter = (n, alias) => `JSON_TABLE(CONCAT('[', ${n}, repeat(',1', 99), ']'), '$[*]' COLUMNS (n INT PATH '$')) ${alias}`;

export const mysql = {
  name: 'mysql',
  flavour: () => required('SLUICE_TEST_MYSQL_SERVER'),
  title: /^(MariaDB|MySQL)$/,
  quote: '`',
  create(sql) {
    const name = newName();
    const server = required('SLUICE_TEST_MYSQL_URL');
    mariadb(server, `CREATE DATABASE ${name}`);
    atExit(() => mariadb(server, `DROP DATABASE ${name}`));
    const url = withDatabase(server, name);
    mariadb(url, sql);
    const others = `FROM information_schema.processlist WHERE db = '${name}'`;
    return {
      name,
      url,
      run: (statements) => mariadb(url, statements).trimEnd(),
      running: (marker) => Number(mariadb(server, `SELECT count(*) ${others} AND info LIKE '%${marker}%'`)),
      disconnectAll() {
        for (const id of mariadb(server, `SELECT id ${others}`).match(/\d+/g) ?? []) {
          try {
            mariadb(server, `KILL ${id}`);
          } catch (error) {
            if (!error.message.includes('Unknown thread id')) throw error;
          }
        }
      },
    };
  },
  slow: 'SELECT SLEEP(600)',
  endless: `SELECT e.n, 'some text' AS filler FROM ${['1', 'a.n', 'b.n', 'c.n', 'd.n'].map((n, i) => hundredAfter(n, 'abcde'[i])).join(', ')}`,
  failsMidway: 'SELECT id, (SELECT 1 FROM t b WHERE b.id <= a.id - 5) FROM t a ORDER BY id',
  repeat: (text, count) => `repeat('${text}', ${count})`,
};

const counting = 'WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c)';

export const sqlite = {
  name: 'sqlite',
  flavour: () => 'sqlite',
  title: /^SQLite$/,
  quote: '"',
  create(sql) {
    const file = path.join(scratchFolder(), 'test.db');
    const shell = (input) => run(['sqlite3', '-bail', '-init', '/dev/null', file], { input }).trimEnd();
    shell(`PRAGMA synchronous = OFF; VACUUM; ${sql}`);
    return { name: 'main', file, url: `sqlite://${pathToFileURL(file).pathname}`, run: shell };
  },
  slow: `${counting} SELECT count(*) FROM c`,
  endless: `${counting} SELECT n, 'some text' AS filler FROM c`,
  failsMidway: `${counting} SELECT abs(CASE n WHEN 50 THEN -9223372036854775807 - 1 ELSE n END) FROM c`,
  repeat: (text, count) => `replace(hex(zeroblob(${count})), '00', '${text}')`,
};

/** The table that tests/sql/cases.jsonl reads. */
export const fixture = `CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(20));
  INSERT INTO t VALUES ${Array.from({ length: 10 }, (_, i) => `(${i + 1}, 'v${i + 1}')`).join(', ')};`;
