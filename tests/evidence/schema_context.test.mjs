import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { after, before, describe, test } from 'node:test';

import { mysql, postgres, sqlite } from '../e2e/support/engines.mjs';
import { serve, usersWith, withGateway } from '../e2e/support/gateway.mjs';
import { eventually } from '../e2e/support/scratch.mjs';

const described = (text) => [...text.matchAll(/^(?:table|view) (.+?)(?: \(~| --|$)/gm)].map((match) => match[1]);

const shop = (q) => `
  CREATE TABLE customer (id INT PRIMARY KEY, email VARCHAR(60) NOT NULL UNIQUE, salary INT, tier VARCHAR(6) DEFAULT 'basic' CHECK (tier IN ('basic', 'gold')));
  CREATE TABLE ${q}Order${q} (shop INT NOT NULL, num INT NOT NULL, customer_id INT, PRIMARY KEY (shop, num), FOREIGN KEY (customer_id) REFERENCES customer (id));
  CREATE TABLE category (id INT PRIMARY KEY, boss INT, FOREIGN KEY (boss) REFERENCES category (id));
  CREATE TABLE order_line (n INT, s INT, category_id INT, ${q}group${q} INT,
    FOREIGN KEY (s, n) REFERENCES ${q}Order${q} (shop, num), FOREIGN KEY (category_id) REFERENCES category (id));
  CREATE INDEX by_group ON order_line (${q}group${q}, n);
  CREATE TABLE island (id INT);
  CREATE TABLE wide (${Array.from({ length: 300 }, (_, i) => `column_${i} INT`).join(', ')});
  INSERT INTO customer (id, email) VALUES (1, 'a'), (2, 'b');`;

const forged = 'holds loyalty points\ntable forged';
const comments = {
  postgres: `COMMENT ON TABLE island IS '${forged}'; COMMENT ON COLUMN island.id IS '${'long '.repeat(99)}'; ANALYZE`,
  mysql: `ALTER TABLE island COMMENT '${forged}', MODIFY id INT COMMENT '${'long '.repeat(99)}'; ANALYZE TABLE customer`,
  sqlite: 'CREATE VIEW broken AS SELECT * FROM gone',
};

describe('schema_context', { concurrency: true }, () => {
  for (const engine of [postgres, mysql, sqlite]) {
    describe(engine.name, { concurrency: false }, () => {
      const q = engine.quote;
      const order = `${q}Order${q}`;
      let database, gateway, admin;
      const context = (input) => admin.answer('schema_context', input);

      before(async () => {
        database = engine.create(shop(q) + comments[engine.name]);
        const grant = { tables: ['customer', 'order_line', 'category'], deny_columns: ['customer.salary'], mask_columns: ['customer.tier'] };
        gateway = await serve({
          sources: { db: { url: database.url, max_bytes: 4096 } },
          roles: { all: { sources: { db: { tables: ['*'] } } }, some: { sources: { db: grant } } },
          users: usersWith({ admin: ['all'], analyst: ['some'] }),
        });
        admin = gateway.as('admin');
      });
      after(() => gateway.stop());

      test('it shows columns, keys, indexes, values and rows, with names as SQL needs them', async () => {
        const { text } = await context({ tables: ['CUSTOMER', 'oRdEr', `${q}order_line${q}`] });
        assert.match(text, /^source: db\n/);
        assert.match(text, /^table customer \(~2 rows\)\n {2}id int\S* PK\n {2}email varchar\(60\) not null unique\n {2}salary int\S*\n/im);
        assert.match(text, /^ {2}tier varchar\(6\) in \('basic', 'gold'\) default '?basic/im);
        for (const line of [
          'PK (shop, num)',
          `FK (s, n) -> ${order}(shop, num)`,
          `index by_group (${q}group${q}, n)`,
          `order_line.s = ${order}.shop AND order_line.n = ${order}.num`,
        ]) {
          assert.ok(text.includes(`\n  ${line}\n`), `${line}\n${text}`);
        }
      });

      test('a join path goes through tables that were not named, and runs', async () => {
        const { text } = await context({ tables: 'customer, island, category' });
        assert.deepEqual(described(text), ['customer', 'island', 'category']);
        const [, tables, conditions] = /\njoins:\n {2}(.*): (.*)\n$/.exec(text) ?? assert.fail(text);
        assert.equal(tables, `customer - ${order} - order_line - category`);
        const joins = conditions.split('; ').map((condition, i) => `JOIN ${tables.split(' - ')[i + 1]} ON ${condition}`);
        await admin.query(`SELECT 1 FROM customer ${joins.join(' ')}`);
      });

      test('search puts names before columns, and takes plurals and other spellings', async () => {
        assert.deepEqual(described((await context({ search: 'Categories' })).text), ['category', 'order_line']);
        assert.deepEqual(described((await context({ search: 'OrderLine' })).text), ['order_line']);
        const { text, notes } = await context({ search: 'customer email', maxTables: 1 });
        assert.deepEqual(described(text), ['customer']);
        assert.match(notes, /not described: .Order/);
        await admin.failure('SCHEMA_NOT_AVAILABLE', 'schema_context', { search: 'zebra' });
        await admin.failure('INVALID_ARGUMENT', 'schema_context', { search: 'word '.repeat(40) });
      });

      if (engine === sqlite) {
        test('a broken view spoils nothing else', async () => {
          assert.match((await context({ tables: ['broken', 'island'] })).text, /view broken\n.*no columns[^]*table island.*\n {2}id INT/);
          assert.match((await admin.answer('get_columns', { table: '%r%' })).text, /customer,email/);
        });
      } else {
        test('comments are searched and shown, and cannot forge a line', async () => {
          const { text, notes } = await context({ search: 'loyalty' });
          assert.deepEqual(described(text), ['island']);
          assert.ok(text.includes('-- holds loyalty points\\ntable forged\n'), text);
          assert.match(notes, /Long comments/);
        });
      }

      test('without arguments it gives an overview, and it stays within max_bytes', async () => {
        assert.match((await context({ maxTables: 2 })).text, /^[67] tables and views:\n[^]*^ {2}order_line$/m);
        const { text, notes } = await context({ tables: ['customer', 'wide', 'island'] });
        assert.ok(Buffer.byteLength(text) <= 4096 && text.endsWith('\n'));
        assert.match(notes, /cut short or left out: wide, island/);
      });

      test('a role is shown nothing hidden, and cannot find it by search', async () => {
        const analyst = gateway.as('analyst');
        for (const input of [{}, { tables: ['customer', 'category'] }, { search: 'order customer' }]) {
          const { text, notes } = await analyst.answer('schema_context', input);
          assert.doesNotMatch(text + notes, /salary|gold|basic|Order|island|customer_id/);
          assert.match(text, /^ {2}tier .* masked$/m);
        }
        await analyst.failure('SCHEMA_NOT_AVAILABLE', 'schema_context', { search: 'salary loyalty' });
        const failure = (name) => analyst.failure('SCHEMA_NOT_AVAILABLE', 'schema_context', { tables: [name] });
        assert.equal(await failure('island'), (await failure('islant')).replace('islant', 'island'));
        assert.deepEqual(described((await context({ tables: ['island'] })).text), ['island']);
      });

      test('a missing table is remembered as missing by every tool, but a new name and a query see at once', async () => {
        assert.match(await admin.failure('SCHEMA_NOT_AVAILABLE', 'schema_context', { tables: ['custommer'] }), /Close names: customer/);
        assert.match((await context({ tables: ['island', 'late'] })).notes, /\[SCHEMA_NOT_AVAILABLE\] .* no table late/);
        database.run('CREATE TABLE late (id INT)');
        await admin.failure('SCHEMA_NOT_AVAILABLE', 'schema_context', { tables: ['late'] });
        await admin.failure('SCHEMA_NOT_AVAILABLE', 'get_columns', { table: 'late' });
        await admin.failure('SCHEMA_NOT_AVAILABLE', 'rollback_plan', { sql: 'DELETE FROM late' });
        assert.match((await admin.answer('check_sql', { sql: 'SELECT id FROM late' })).text, /unknown-table/);
        assert.match((await admin.answer('perf_advice', { sql: 'SELECT id FROM later' })).notes, /no table later/);
        database.run('CREATE TABLE later (id INT)');
        await admin.failure('SCHEMA_NOT_AVAILABLE', 'get_columns', { table: 'later' });
        assert.equal(await admin.csv('SELECT count(*) AS n FROM late'), 'n\n0\n');

        database.run('CREATE TABLE Fresh (id INT)');
        assert.match((await context({ tables: ['FRESH'] })).text, /^table fresh/im);
        await admin.answer('get_tables');
        await admin.answer('get_columns', { table: 'late' });
      });

      test('a change to the schema shows without a restart', async () => {
        database.run('ALTER TABLE island ADD COLUMN lighthouse INT');
        const shows = (input) => async () => (await admin.call('schema_context', input)).text.includes('\n  lighthouse ');
        await eventually(shows({ tables: ['island'] }), 'the column is described');
        await eventually(shows({ search: 'lighthouse' }), 'the column is found');
      });
    });
  }

  test('what it says of many sources stays short, and close names come first', async () => {
    const { url } = sqlite.create('CREATE TABLE person (id INT)');
    const sources = Object.fromEntries([...'abcdefg'].map((name) => [name, { url }]));
    await withGateway({ sources: { ...sources, z: { url: sqlite.create('CREATE TABLE basket (id INT)').url } } }, async (gateway) => {
      assert.match((await gateway.answer('schema_context', { tables: ['person'] })).notes, /^(.*also has.*\n){4}These have such tables too: f, g.$/);
      assert.match(await gateway.failure('SCHEMA_NOT_AVAILABLE', 'schema_context', { tables: ['baskett'] }), /^.*Close names: basket.\n(.*\n){3}.*: d, e, f, g.$/);
    });
  });

  test('with several sources it finds the tables itself, and does not wait for one that is silent', async () => {
    const silent = net.createServer((socket) => socket.on('error', () => {}).unref()).listen(0, '127.0.0.1');
    await once(silent, 'listening');
    const sources = {
      down: { url: `postgres://nobody@127.0.0.1:${silent.address().port}/db`, timeout: '10m' },
      crm: { url: sqlite.create('CREATE TABLE person (id INT); CREATE TABLE lead (id INT)').url },
      shop: { url: sqlite.create('CREATE TABLE person (id INT); CREATE TABLE basket (id INT)').url },
    };
    await withGateway({ sources }, async (gateway) => {
      const [both, found, pinned, missing] = await Promise.all([
        gateway.answer('schema_context', { tables: ['person', 'basket'] }),
        gateway.answer('schema_context', { search: 'leads' }),
        gateway.answer('schema_context', { tables: ['person'], dataSource: 'crm' }),
        gateway.failure('SCHEMA_NOT_AVAILABLE', 'schema_context', { tables: ['baskett'] }),
      ]);
      assert.match(both.text, /^source: shop \(auto-resolved; pass dataSource "shop" to pin it\)\n/);
      assert.match(both.notes, /'crm' also has person[^]*No answer came from: down/);
      assert.match(found.text, /^source: crm \(auto-resolved/);
      assert.match(pinned.text, /^source: crm\n/);
      assert.match(missing, /'shop' has no table baskett. Close names: basket/);
      await gateway.failure('INVALID_ARGUMENT', 'schema_context', {});
    }).finally(() => silent.close());
  });
});
