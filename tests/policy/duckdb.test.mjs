import assert from 'node:assert/strict';
import { test } from 'node:test';

import { withGateway } from '../e2e/support/gateway.mjs';
import { duckdb } from '../e2e/targets/duckdb.mjs';
import { analyst, assertNothingPlanted, realShop, settingsFor } from './shop.mjs';

const unnamed = [
  "SELECT COLUMNS('e.*') FROM customer",
  'SELECT max(COLUMNS(*)) FROM customer',
  'SELECT * EXCLUDE (id) FROM customer',
  'SELECT * REPLACE (email AS name) FROM customer',
  "SELECT * LIKE 'e%' FROM customer",
  'SELECT #3 FROM customer',
  'FROM customer',
  'SUMMARIZE customer',
  'DESCRIBE customer',
  'SHOW customer',
  'UNPIVOT customer ON name INTO NAME k VALUE v',
  "SELECT * FROM customer PIVOT (count(*) FOR name IN ('Ann'))",
  'SELECT c FROM customer c',
  'SELECT c FROM c: customer',
  'SELECT main.customer FROM customer',
  'SELECT unnest(c) FROM customer c',
  'SELECT c.to_json() FROM customer c',
  'SELECT email.lower() FROM customer',
  'SELECT c.email.lower() FROM customer c',
  'SELECT struct_pack(c.*) FROM customer c',
  'SELECT name AS email, lower(email) FROM customer',
  'SELECT list_transform([1], x -> email) FROM customer',
  "SELECT * FROM query_table('customer')",
  'SELECT * FROM duckdb_columns',
  'SELECT * FROM v_mail',
];

test("DuckDB's ways to reach a column without naming it are refused", async () => {
  const { url } = duckdb.create(`${realShop} CREATE VIEW v_mail AS SELECT email FROM customer;`);
  await withGateway(settingsFor(url, { analyst: { ...analyst, tables: ['*'] } }), async (gateway) => {
    const caller = gateway.as('analyst');
    assert.equal(await caller.csv('SELECT * FROM customer JOIN city USING (city_id) WHERE id = 1'), 'id,name,email,city_id,title\n1,Ann,***,1,Oslo\n');
    for (const sql of unnamed) {
      const reply = await caller.call('run_query', { sql });
      assert.match(reply.text, /^\[(ACCESS_DENIED|SQL_BLOCKED)\]/, sql);
      assertNothingPlanted(reply, sql);
    }
  });
});
