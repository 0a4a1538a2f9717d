// What the analyst gets from the real shop is compared with what a caller without limits gets from a database that
// holds only what the analyst may see. So an answer can depend on nothing hidden.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { mysql, postgres, sqlite } from '../e2e/support/engines.mjs';
import { usersWith, withGateway } from '../e2e/support/gateway.mjs';
import { queriesFor } from './queries.mjs';
import { analyst, assertNothingPlanted, realShop, seenShop } from './shop.mjs';

const seed = Number(process.env.SLUICE_TEST_SEED ?? 1);
const count = Number(process.env.SLUICE_TEST_QUERIES ?? 150);

/** A mask also covers the NULL of an outer join, which can make two rows one. */
function contentOf({ text }, sql) {
  const { columns, rows } = JSON.parse(text);
  const lines = rows.map((row) => JSON.stringify(row.map((value) => (value === '***' ? null : value?.toString())))).sort();
  return { names: columns.map(({ name }) => name.toLowerCase()), rows: /DISTINCT|UNION/.test(sql) ? [...new Set(lines)] : lines };
}

for (const engine of [postgres, mysql, sqlite]) {
  describe(engine.name, () => {
    const limits = { pool_size: 1, max_rows: 100_000, max_bytes: '8MiB' };
    const settings = {
      sources: { real: { url: engine.create(realShop).url, ...limits }, seen: { url: engine.create(seenShop).url, ...limits } },
      roles: { analyst: { sources: { real: analyst } }, judge: { sources: { seen: { tables: ['*'] } } } },
      users: usersWith({ analyst: ['analyst'], judge: ['judge'] }),
    };

    /** Calls `check` with the analyst's reply and the judge's to each query. */
    const compare = (wild, check) =>
      withGateway(settings, async (gateway) => {
        const next = queriesFor(engine, seed, wild);
        for (let i = 0; i < count; i++) {
          const sql = next();
          const [got, expected] = await Promise.all(['analyst', 'judge'].map((user) => gateway.as(user).call('run_query', { sql, format: 'json' })));
          assertNothingPlanted(got, sql);
          // SQLite finds its own expansion of a star ambiguous after some outer joins.
          if (!got.isError && !(engine === sqlite && /(FULL|RIGHT) JOIN/.test(sql) && /ambiguous/.test(expected.text))) {
            assert.ok(!expected.isError, `${sql}\n${expected.text}`);
            assert.deepEqual(contentOf(got, sql), contentOf(expected, sql), sql);
          }
          check(sql, got, expected);
        }
      });

    test('a fair query is never refused, and gives the rows that the role may see', async () => {
      let valid = 0;
      let masked = 0;
      await compare(false, (sql, got, expected) => {
        assert.ok(expected.isError || !got.isError, `${sql}\n${got.text}`);
        if (!got.isError) valid++;
        if (!got.isError && got.text.includes('***')) masked++;
      });
      assert.ok(valid > count * 0.9 && masked > count / 10, `${valid} answers, ${masked} with a mask`);
    });

    test('a wild query is refused, or its answer depends on nothing hidden', async () => {
      const outcomes = { answered: 0, denied: 0 };
      await compare(true, (sql, got) => {
        if (!got.isError) outcomes.answered++;
        if (got.text.startsWith('[ACCESS_DENIED]')) outcomes.denied++;
      });
      assert.ok(outcomes.answered > count / 10 && outcomes.denied > count / 20, JSON.stringify(outcomes));
    });
  });
}
