// How long check_sql and perf_advice take, and how that grows with the size of the SQL.

import { largeInputs } from '../../advice/large.mjs';
import { shop } from '../../advice/shop.mjs';
import { sqlite } from '../../e2e/support/engines.mjs';
import { serve } from '../../e2e/support/gateway.mjs';

const gateway = await serve({ sources: { shop: { url: sqlite.create(shop(sqlite)).url } } });

/**
 * The least time of some calls, in milliseconds.
 *
 * @param {string} tool
 * @param {string} sql
 * @param {number} calls
 */
async function timeOf(tool, sql, calls) {
  let least = Infinity;
  for (let call = 0; call < calls; ++call) {
    const began = performance.now();
    await gateway.answer(tool, { sql });
    least = Math.min(least, performance.now() - began);
  }
  return least;
}

const usual = "SELECT c.name, sum(l.qty) FROM customer c JOIN orders o ON o.customer_id = c.id JOIN line l ON l.order_id = o.id WHERE o.status = 's1' GROUP BY c.name";
const [tenth, whole] = [largeInputs(100_000), largeInputs(1_000_000)];

for (const tool of ['check_sql', 'perf_advice']) {
  console.log(`| ${tool}, a join of three tables | ${(await timeOf(tool, usual, 200)).toFixed(2)} ms | |`);
  for (const name of Object.keys(whole)) {
    const [small, large] = [await timeOf(tool, tenth[name], 2), await timeOf(tool, whole[name], 1)];
    console.log(`| ${tool}, ${name}, 100 kB and 1 MB | ${small.toFixed(0)} and ${large.toFixed(0)} ms | about tenfold |`);
  }
}
await gateway.stop();
