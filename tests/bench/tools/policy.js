// What a role with masks adds to the processor time of a one-row query, and how listings grow with the schema.

import fs from 'node:fs';

import { postgres, sqlite } from '../../e2e/support/engines.mjs';
import { serve } from '../../e2e/support/gateway.mjs';
import { analyst, realShop, settingsFor } from '../../policy/shop.mjs';

const grants = { owner: { tables: ['*'] }, analyst, wide: { tables: ['*'], mask_columns: ['*.email'] } };

/**
 * The microseconds that all of a process's threads have run.
 *
 * @param {number | undefined} pid
 */
function processorTime(pid) {
  const threads = fs.readdirSync(`/proc/${pid}/task`);
  return threads.reduce((sum, id) => sum + parseInt(fs.readFileSync(`/proc/${pid}/task/${id}/schedstat`, 'utf8'), 10), 0) / 1000;
}

for (const engine of [postgres, sqlite]) {
  const gateway = await serve(settingsFor(engine.create(realShop).url, grants));
  const least = { owner: Infinity, analyst: Infinity };
  const calls = 300;
  for (let round = 0; round < 6; ++round) {
    for (const user of /** @type {const} */ (['owner', 'analyst'])) {
      const before = processorTime(gateway.pid);
      for (let call = 0; call < calls; ++call) await gateway.as(user).query('SELECT * FROM customer WHERE id = 1');
      least[user] = Math.min(least[user], (processorTime(gateway.pid) - before) / calls);
    }
  }
  await gateway.stop();
  const added = (least.analyst - least.owner).toFixed(1);
  console.log(`| A masked \`SELECT *\` of one row, ${engine.name} | ${added} µs more than ${least.owner.toFixed(0)} µs | a few µs more |`);
}

for (const count of [100, 1000]) {
  const schema = Array.from({ length: count }, (_, i) => `CREATE TABLE t${i} (id INT, email TEXT); CREATE VIEW v${i} AS SELECT id FROM t${i};`);
  const gateway = await serve(settingsFor(postgres.create(schema.join('\n')).url, grants));
  await gateway.as('wide').answer('get_tables');
  const began = performance.now();
  await gateway.as('wide').answer('get_tables');
  console.log(`| get_tables, ${count} masked tables and ${count} views | ${(performance.now() - began).toFixed(0)} ms | about tenfold |`);
  await gateway.stop();
}
