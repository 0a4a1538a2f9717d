// Exports from PostgreSQL beside psql's \copy, and the time that a rollback plan takes.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';

import { postgres } from '../../e2e/support/engines.mjs';
import { program, serve } from '../../e2e/support/gateway.mjs';

const database = postgres.create(`CREATE TABLE t (id int PRIMARY KEY, name text, total numeric, at timestamptz);
  INSERT INTO t SELECT n, 'customer ' || n, n / 100.0, now() FROM generate_series(1, 100000) n; ANALYZE t;`);
const gateway = await serve({ sources: { db: { url: database.url } } });

/**
 * The seconds that a command takes. Its output is dropped.
 *
 * @param {string} command
 * @param {string[]} words
 */
function secondsOf(command, ...words) {
  const start = performance.now();
  assert.equal(spawnSync(command, words, { stdio: 'ignore' }).status, 0);
  return (performance.now() - start) / 1000;
}

for (const millions of [1, 10]) {
  const sql = `SELECT t.* FROM t, generate_series(1, ${millions * 10})`;
  const copy = secondsOf('psql', '--no-psqlrc', database.url, '--command', `\\copy (${sql}) TO STDOUT (FORMAT csv, HEADER)`);
  const ways = {
    'sluice call': secondsOf(program, 'call', database.url, 'export_query', JSON.stringify({ sql })),
    download: secondsOf('curl', '--fail', '--noproxy', '*', (await gateway.answer('export_query', { sql })).text),
  };
  for (const [way, seconds] of Object.entries(ways)) {
    console.log(`| Export of ${millions} million rows, ${way} | ${seconds.toFixed(2)} s, ${(seconds / copy).toFixed(2)}x \\copy | 1.5x |`);
  }
  console.log(`| Peak memory of the server after that | ${(gateway.peakMemory() / 2 ** 20).toFixed(0)} MiB | 50 MiB |`);
}

for (const rows of [20, 200]) {
  const times = [];
  for (let round = 0; round < 21; ++round) {
    const start = performance.now();
    const { text } = await gateway.answer('rollback_plan', { sql: `UPDATE t SET total = 0 WHERE id <= ${rows}` });
    times.push(performance.now() - start);
    assert.match(text, new RegExp(`^-- Undoes the UPDATE of ${rows} rows`));
  }
  console.log(`| rollback_plan for an UPDATE of ${rows} rows | ${times.sort((a, b) => a - b)[10].toFixed(1)} ms | |`);
}
await gateway.stop();
