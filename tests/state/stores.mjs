// @ts-nocheck
// The two kinds of state database. `create()` gives {server, run(sql), count(condition)}, where `server` holds the
// settings that choose it.

import path from 'node:path';

import { postgres } from '../e2e/support/engines.mjs';
import { run, scratchFolder } from '../e2e/support/scratch.mjs';

const counting = (store) => ({
  ...store,
  count: (condition = 'true') => Number(store.run(`SELECT count(*) FROM sluice_state_audit WHERE ${condition}`)),
});

export function inFolder(folder = path.join(scratchFolder(), 'new', 'state')) {
  const file = path.join(folder, 'state.db');
  const shell = ['sqlite3', '-bail', '-init', '/dev/null', '-cmd', '.timeout 20000', file];
  return counting({ server: { state_dir: folder }, folder, file, run: (input) => run(shell, { input }).trimEnd() });
}

export function onPostgres(options) {
  const database = postgres.create('', options);
  return counting({ ...database, server: { state_url: database.url } });
}

export const stores = [
  { name: 'sqlite', create: inFolder },
  { name: 'postgres', create: onPostgres },
];

/** Adds `count` entries. The other values are SQL, which may use the entry's number `n`. */
export function plant(store, count, { time, caller = "'local'", source = "'shop'", sql = "'SELECT ' || n" }) {
  store.run(`WITH RECURSIVE c(n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM c WHERE n < ${count})
    INSERT INTO sluice_state_audit (time_us, caller, tool, source, sql, outcome, duration_us, row_count)
    SELECT ${time}, ${caller}, 'run_query', ${source}, ${sql}, 'ok', 250, 1 FROM c;`);
}

export const microseconds = (time) => new Date(time).getTime() * 1000;
