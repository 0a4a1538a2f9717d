import assert from 'node:assert/strict';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';

import { program, serve, usersWith, withGateway } from '../e2e/support/gateway.mjs';
import { eventually } from '../e2e/support/scratch.mjs';
import { targets } from './targets.mjs';

const digits = '(SELECT 0 AS n UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)';
const numbers = `(SELECT a.n + 10 * b.n + 100 * c.n + 1000 * d.n AS n FROM ${digits} a, ${digits} b, ${digits} c, ${digits} d) numbers`;

const suggestions = (text) => text.match(/^CREATE INDEX .*$/gm) ?? [];

for (const { name, engine, source } of targets) {
  describe(`${name}: explain`, () => {
    const odd = (word) => engine.quote + word + engine.quote;
    let database, gateway, admin;
    const explain = async (sql, more) => (await admin.answer('explain', { sql, ...more })).text;

    before(async () => {
      database = engine.create(`
        CREATE TABLE orders (id INT PRIMARY KEY, buyer INT, placed INT, shop INT, note TEXT);
        INSERT INTO orders SELECT n, n % 2000, 10000 - n, n % 3000, 'note' FROM ${numbers};
        CREATE TABLE ${odd('Order Line')} (id INT PRIMARY KEY, ${odd('group')} INT);
        INSERT INTO ${odd('Order Line')} SELECT id, buyer FROM orders;
        CREATE TABLE shops (id INT PRIMARY KEY, city VARCHAR(20), email VARCHAR(40));
        INSERT INTO shops VALUES (1, 'Oslo', 'private@example.com'), (2, 'Rome', 'other@example.com');
        CREATE TABLE vault (id INT PRIMARY KEY, combination INT);
        INSERT INTO vault VALUES (1, 1), (2, 2);
        CREATE VIEW lobby AS SELECT id FROM vault WHERE combination <> 987654;
        ${engine.name === 'mysql' ? `ANALYZE TABLE orders, ${odd('Order Line')}, shops` : 'ANALYZE'};`);
      const grant = { tables: ['orders', 'shops', 'lobby'], mask_columns: ['shops.email'] };
      gateway = await serve({
        sources: { db: { ...source(database), max_bytes: 4096 } },
        roles: { all: { sources: { db: { tables: ['*'] } } }, some: { sources: { db: grant } } },
        users: usersWith({ admin: ['all'], analyst: ['some'] }),
      });
      admin = gateway.as('admin');
    });
    after(() => gateway.stop());

    const slowQueries = {
      filter: ['SELECT id FROM orders o WHERE buyer = ?', ['7']],
      sort: ['SELECT id, note FROM orders ORDER BY placed LIMIT 5'],
      join: ["SELECT o.note FROM shops s JOIN orders o ON o.shop = s.id WHERE s.id = 1 AND s.city = 'Oslo'"],
      'quoted name': [`SELECT id FROM ${odd('Order Line')} WHERE ${odd('group')} = 7`],
    };
    for (const [what, [sql, params]] of Object.entries(slowQueries)) {
      test(`the index suggested for a ${what} runs as it is, and then the plan uses it`, async () => {
        const first = await explain(sql, { params });
        assert.match(first, /^-- Full scan of .* \(~\d{4,5} rows/m);
        assert.equal(suggestions(first).length, 1, first);
        assert.deepEqual(suggestions(await explain(sql, { params })), suggestions(first), 'explain has made no index');

        database.run(suggestions(first)[0]);
        const second = await explain(sql, { params });
        assert.ok(second.includes(suggestions(first)[0].split(' ')[2]), second);
        assert.doesNotMatch(second, /index hints/);
      });
    }

    test('a small table, and a filter that has an index, get no CREATE INDEX', async () => {
      assert.doesNotMatch(await explain("SELECT id FROM shops WHERE city = 'Oslo' ORDER BY email"), /index hints/);
      assert.deepEqual(suggestions(await explain('SELECT note FROM orders WHERE id >= 0')), []);
    });

    test('sorting and a temporary table are pointed out', async () => {
      const text = await explain('SELECT note, count(*) FROM orders GROUP BY note ORDER BY 2');
      assert.match(text, /^-- Rows are sorted/m);
      if (engine.name !== 'postgres') assert.match(text, /^-- Rows are gathered in a temporary table/m);
    });

    test('a grouping gets an index, which ends the need for a temporary table', async () => {
      const sql = 'SELECT shop, buyer, count(*) FROM orders GROUP BY shop, buyer';
      const first = await explain(sql);
      assert.match(first, /serves the grouping:\nCREATE INDEX .* \(shop, buyer\);/);
      database.run(suggestions(first)[0]);
      assert.doesNotMatch(await explain(sql), /CREATE INDEX|temporary/);
    });

    test('only analyze runs the query, and then within the timeout', async () => {
      assert.match(await explain(engine.slow), /^plan:\n./);
      assert.match(await explain('SELECT id FROM shops', { analyze: true }), /actual time|r_rows|^2 rows in [\d.]+ ms/m);
      await withGateway({ sources: { db: { ...source(database), timeout: '1s' } } }, async (hasty) => {
        // A JVM may take longer than that to start.
        await eventually(async () => !(await hasty.call('explain', { sql: 'SELECT 1' })).isError, 'the source is connected');
        await hasty.failure('QUERY_TIMEOUT', 'explain', { sql: engine.slow, analyze: true });
      });
    });

    test('it takes one SELECT and nothing else', async () => {
      assert.match((await admin.answer('explain', { selectSql: 'SELECT 1;' })).text, /^plan:\n./);
      await admin.failure('MCP_READ_ONLY', 'explain', { sql: 'DELETE FROM shops', analyze: true });
      await admin.failure('SQL_BLOCKED', 'explain', { sql: 'SELECT 1; SELECT 2' });
      await admin.failure('INVALID_ARGUMENT', 'explain', { sql: 'EXPLAIN SELECT 1' });
      await admin.failure('DIALECT_UNSUPPORTED', 'explain', { sql: 'SELECT 1', dialect: 'oracle' });
      const failure = await admin.failure('QUERY_FAILED', 'explain', { sql: 'SELECT cty FROM shops' });
      assert.match(failure, /Close names: city/);
      if (['postgres', 'sqlite'].includes(name)) assert.match(failure, /position 8\)/);
      assert.equal(database.run('SELECT count(*) FROM shops'), '2');
    });

    test('a long plan is cut at max_bytes, with a note', async () => {
      const sql = Array.from({ length: 200 }, (_, i) => `SELECT note FROM orders WHERE id = ${i}`).join(' UNION ALL ');
      const { text, notes } = await admin.answer('explain', { sql });
      assert.ok(Buffer.byteLength(text) <= 4096 && text.startsWith('plan:\n'));
      assert.match(notes, /left out/);
    });

    test('a plan tells a role nothing that it may not read', async () => {
      const analyst = gateway.as('analyst');
      assert.match(await explain('SELECT id FROM lobby'), /vault/);
      await analyst.failure('ACCESS_DENIED', 'explain', { sql: 'SELECT id FROM vault' });
      for (const analyze of [false, true]) {
        for (const sql of ['SELECT id FROM lobby', 'SELECT email FROM shops WHERE id = 1', 'SELECT s.email FROM lobby l JOIN shops s ON s.id = l.id']) {
          const { text, notes } = await analyst.answer('explain', { sql, analyze });
          assert.doesNotMatch(text + notes, /vault|combination|987654|private/);
          assert.match(notes, /outline/);
          assert.match(text, sql.includes('shops') ? /^plan:\n[^]* on shops|^plan:\nRows fetched/ : /^plan:\n\w/);
        }
      }
      assert.doesNotMatch((await analyst.answer('explain', { sql: 'SELECT note FROM orders' })).notes, /outline/);
    });

    if (name === 'postgres') {
      test('the conditions of row security stay hidden from a role', async () => {
        database.run('ALTER TABLE orders ENABLE ROW LEVEL SECURITY');
        assert.match((await gateway.as('analyst').answer('explain', { sql: 'SELECT note FROM orders' })).notes, /outline/);
      });

      test('a scan of partitions gets one index, on their parent', async () => {
        database.run(`CREATE TABLE log (day int, who int) PARTITION BY HASH (day);
          CREATE TABLE log_a PARTITION OF log FOR VALUES WITH (MODULUS 2, REMAINDER 0);
          CREATE TABLE log_b PARTITION OF log FOR VALUES WITH (MODULUS 2, REMAINDER 1);
          INSERT INTO log SELECT id, buyer FROM orders`);
        assert.deepEqual(suggestions(await explain('SELECT * FROM log WHERE who = 1')), ['CREATE INDEX log_who_idx ON log (who);']);
      });
    }

    if (engine.name === 'mysql') {
      test("the notices are this statement's alone", async () => {
        assert.match(await explain("SELECT note FROM orders WHERE id = CAST('1x' AS SIGNED)"), /\nnotices:\n[^]*1x/);
        assert.doesNotMatch(await explain('SELECT 1'), /1x/);
      });
    }
  });
}

test('Dameng is asked with EXPLAIN FOR, and an engine with no known form is refused', () => {
  const server = { driver_dirs: [path.resolve(program, '../../tests/evidence/drivers')] };
  return withGateway({ server, sources: { dm: { url: 'dmtest:DM%20DBMS' }, other: { url: 'dmtest:Other' } } }, async (gateway) => {
    const sql = 'SELECT id FROM orders WHERE buyer = 7';
    for (const how of [{ dataSource: 'dm' }, { dataSource: 'other', dialect: 'Dameng' }, { dataSource: 'other', dialect: 'dm' }]) {
      const { text } = await gateway.answer('explain', { sql, ...how });
      assert.equal(text.split('\n')[1].split(',').length, 19);
      assert.ok(text.includes(`,2,CSCN2,ORDERS,`) && text.includes(`\nnotices:\nabout EXPLAIN FOR ${sql}\n\n`), text);
      assert.deepEqual(suggestions(text), ['CREATE INDEX orders_buyer_idx ON orders (buyer);']);
    }
    assert.match((await gateway.answer('explain', { sql, dataSource: 'dm', analyze: true })).text, /^2 rows in/m);
    assert.match(await gateway.failure('DIALECT_UNSUPPORTED', 'explain', { sql, dataSource: 'other' }), /known for Other/);
    assert.match(await gateway.failure('DIALECT_UNSUPPORTED', 'explain', { sql, dataSource: 'dm', dialect: 'mysql' }), /returned no plan/);
  });
});
