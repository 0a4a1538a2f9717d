import assert from 'node:assert/strict';
import { it } from 'node:test';

import { eventually } from '../support/scratch.mjs';

export default function ({ engine, using, can }) {
  const schema = `
    CREATE TABLE "customer" ("id" INT NOT NULL PRIMARY KEY, "email" VARCHAR(40) NOT NULL UNIQUE, "tier" INT DEFAULT 3);
    CREATE TABLE "secret" ("id" INT PRIMARY KEY, "pin" INT);
    CREATE TABLE "Order Lines" ("Größe" INT NOT NULL, "n" INT NOT NULL, "buyer" INT, "vault" INT, PRIMARY KEY ("Größe", "n"),
      FOREIGN KEY ("buyer") REFERENCES "customer" ("id"), FOREIGN KEY ("vault") REFERENCES "secret" ("id"));
    CREATE TABLE "a_b" ("x" INT); CREATE TABLE "axb" ("y" INT); CREATE TABLE "顧客" ("名前" INT);
    CREATE VIEW "secret_ids" AS SELECT "id" FROM "secret";
    INSERT INTO "secret" VALUES (1, 4711);`;
  const quoted = (sql) => sql.replaceAll('"', engine.quote);
  const database = engine.create(quoted(schema));
  // A MySQL login sees the other tests' databases too.
  const own = engine.name === 'mysql' ? { tables: [`${database.name}.*`] } : {};
  const names = (rows) => rows.map((row) => row.Table);

  it('lists the source', () =>
    using(database, { description: 'Orders, mostly' }, async (gateway) => {
      await eventually(async () => (await gateway.get('/readyz')).ok, 'ready');
      const [{ Engine, Version, ...rest }, ...others] = await gateway.rows('list_sources');
      assert.match(Engine, engine.title);
      assert.match(Version, /\d+\.\d+/);
      assert.deepEqual([rest, others], [{ Source: 'db', Access: 'read-only', Status: 'ok', Description: 'Orders, mostly' }, []]);
    }));

  it('lists tables and views, and no system tables', () =>
    using(database, own, async (gateway) => {
      const tables = await gateway.rows('get_tables');
      assert.deepEqual(names(tables), ['Order Lines', 'a_b', 'axb', 'customer', 'secret', 'secret_ids', '顧客']);
      assert.deepEqual(tables.filter((row) => row.Kind !== 'table').map((row) => [row.Table, row.Kind]), [['secret_ids', 'view']]);
      assert.deepEqual(names(await gateway.rows('get_tables', { pattern: 'SEC%' })), ['secret', 'secret_ids']);
      assert.deepEqual(names(await gateway.rows('get_tables', { pattern: 'a_b' })), ['a_b']);
      assert.match((await gateway.answer('get_tables', { pattern: 'customers' })).notes, /Close names: .?customer/);
    }));

  it('lists columns with their keys', () =>
    using(database, own, async (gateway) => {
      const brief = async (table) => (await gateway.rows('get_columns', { table })).map((row) => [row.Column, row.Nullable, row.Key, row.Default]);
      assert.deepEqual(await brief('customer'), [['id', 'NO', 'PK', null], ['email', 'NO', 'UNIQUE', null], ['tier', 'YES', null, '3']]);
      for (const spelling of ['Order Lines', 'order lines', quoted('"Order Lines"'), 'ord%']) {
        assert.deepEqual(await brief(spelling), [
          ['Größe', 'NO', 'PK', null],
          ['n', 'NO', 'PK', null],
          ['buyer', 'YES', 'FK customer.id', null],
          ['vault', 'YES', 'FK secret.id', null],
        ]);
      }
      assert.deepEqual(await brief('a_b'), [['x', 'YES', null, null]]);
      assert.deepEqual(await brief('顧客'), [['名前', 'YES', null, null]]);
      assert.match(await gateway.failure('SCHEMA_NOT_AVAILABLE', 'get_columns', { table: 'custmer' }), /Close names: .?customer/);
      await gateway.failure('SCHEMA_NOT_AVAILABLE', 'get_columns', { table: "x' OR '1'='1\\" });
    }));

  it('shows and reads only the exposed tables', () =>
    using(database, { tables: ['CUSTOMER', 'order*', 'secret_ids'] }, async (gateway) => {
      assert.deepEqual(names(await gateway.rows('get_tables')), ['Order Lines', 'customer', 'secret_ids']);
      assert.equal((await gateway.rows('get_columns', { table: 'Order Lines' })).at(-1).Key, 'FK');
      await gateway.failure('SCHEMA_NOT_AVAILABLE', 'get_columns', { table: 'secret' });

      assert.equal(await gateway.csv(quoted('SELECT "id" FROM "secret_ids"')), 'id\n1\n');
      const shadowing = quoted('WITH "secret" AS (SELECT 5 AS "n" FROM "secret_ids") SELECT * FROM "secret"');
      if (can('CTEs that hide tables')) assert.equal(await gateway.csv(shadowing), 'n\n5\n');
      else await gateway.refusal('ACCESS_DENIED', shadowing);
      for (const sql of [
        'SELECT * FROM "secret"',
        'SELECT (SELECT max("pin") FROM "secret") FROM "customer"',
        'SELECT 1 FROM "customer" JOIN "secret" ON 1 = 1',
        'SELECT "id" FROM "customer" UNION SELECT "pin" FROM "secret"',
        'WITH "customer" AS (SELECT * FROM "secret") SELECT * FROM "customer"',
        'SELECT * FROM information_schema.tables',
      ]) {
        await gateway.refusal('ACCESS_DENIED', quoted(sql));
      }
      const hidden = await gateway.refusal('ACCESS_DENIED', quoted('SELECT * FROM "axb"'));
      assert.equal(await gateway.refusal('ACCESS_DENIED', quoted('SELECT * FROM "ayb"')), hidden.replace('axb', 'ayb'));
    }));

  it('exposes nothing for an empty list', () =>
    using(database, { tables: [] }, async (gateway) => {
      assert.deepEqual(await gateway.rows('get_tables'), []);
      await gateway.refusal('ACCESS_DENIED', quoted('SELECT * FROM "customer"'));
    }));

  if (can('changes from outside')) {
    it('sees a new table at once', () => {
      const changing = engine.create('CREATE TABLE old_one (x INT);');
      return using(changing, { tables: ['*_one'] }, async (gateway) => {
        await gateway.refusal('ACCESS_DENIED', 'SELECT * FROM new_one');
        assert.equal((await gateway.rows('get_tables')).length, 1);
        changing.run('CREATE TABLE new_one (x INT); INSERT INTO new_one VALUES (8);');
        assert.match(await gateway.csv('SELECT * FROM new_one'), /^x\n8\n$/i);
        assert.equal((await gateway.rows('get_tables')).length, 2);
      });
    });
  }
}
