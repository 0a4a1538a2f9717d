// How long schema_context takes among many tables.

import { mysql, postgres, sqlite } from '../../e2e/support/engines.mjs';
import { withGateway } from '../../e2e/support/gateway.mjs';

/**
 * Tables of eight columns, each but the first with a foreign key.
 *
 * @param {number} count
 * @param {number} atOnce how many one transaction makes
 */
function tables(count, atOnce) {
  return Array.from({ length: count }, (_, i) => {
    const key = i > 0 ? `, FOREIGN KEY (owner_id) REFERENCES table_${Math.floor((i - 1) / 10)} (id)` : '';
    const columns = `id INT PRIMARY KEY, owner_id INT, code INT, amount INT, status INT, created DATE, changed DATE, field_${i} INT`;
    return `${i % atOnce === 0 ? 'BEGIN;' : ''} CREATE TABLE table_${i} (${columns}${key}); ${(i + 1) % atOnce === 0 ? 'COMMIT;' : ''}`;
  }).join('\n');
}

const questions = {
  'two tables and their join path': { tables: ['table_987', 'TABLE_123'] },
  'search for a rare word': { search: 'field_777' },
  'search for words that all tables have': { search: 'amount status' },
};

// The servers take long to make this many tables, so they are measured only if ENGINES names them.
const chosen = (process.env.ENGINES ?? 'sqlite').split(',');

for (const engine of [sqlite, postgres, mysql].filter(({ name }) => chosen.includes(name))) {
  for (const count of [1000, 10_000]) {
    const { url } = engine.create(tables(count, 250));
    await withGateway({ sources: { db: { url } } }, async (/** @type {any} */ gateway) => {
      for (const [what, input] of Object.entries(questions)) {
        const times = [];
        for (let call = 0; call < 200; ++call) {
          const began = performance.now();
          await gateway.answer('schema_context', input);
          times.push(performance.now() - began);
        }
        const first = times[0].toFixed(0);
        const median = times.sort((a, b) => a - b)[100].toFixed(2);
        console.log(`| schema_context, ${engine.name}, ${count} tables, ${what} | ${median} ms (the first: ${first} ms) | under 5 ms |`);
      }
    });
  }
}
