// Column rules through ODBC and JDBC: on the engines that Sluice knows, and on two that it does not.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { withGateway } from '../e2e/support/gateway.mjs';
import { required } from '../e2e/support/scratch.mjs';
import { targets } from '../e2e/targets/bridges.mjs';
import { analyst, assertNothingPlanted, realShop, settingsFor } from './shop.mjs';

const schema = `${realShop}
  CREATE VIEW v_mail AS SELECT email FROM customer;
  CREATE TABLE home (id INT PRIMARY KEY, strasse VARCHAR(30), profile VARCHAR(30), floors INT);
  INSERT INTO home VALUES (1, 'secret-street', 'secret-profile', 2);`;

const editor = {
  ...analyst,
  tables: [...analyst.tables, 'home', 'v_*'],
  write_tables: ['home', 'purchase'],
  mask_columns: [...analyst.mask_columns, 'home.strasse', 'home.profile'],
};

const answered = {
  'SELECT * FROM customer WHERE id = 1': 'id,name,email,city_id\n1,ann,***,1\n',
  'SELECT c.email, title FROM customer c NATURAL JOIN city WHERE c.id = 2': 'email,title\n***,lima\n',
  'SELECT name, count(*) AS n FROM customer JOIN purchase ON purchase.id = customer.id GROUP BY name ORDER BY n': 'name,n\ncy,1\nann,2\n',
  'SELECT phone FROM staff WHERE id IN (SELECT id FROM customer WHERE city_id = 2)': 'phone\n555-2\n',
};

// Java's engines put ß into capitals as SS, ﬁ as FI and ſ as S. H2 prefers a table to a CTE.
const refusedReads = [
  "SELECT id FROM customer WHERE email > 'a'",
  'SELECT phone FROM customer',
  'SELECT * FROM salary',
  'SELECT * FROM v_mail',
  'SELECT * FROM information_schema.columns',
  'SELECT straße FROM home',
  'SELECT proﬁle FROM home',
];
const refusedIfUnknown = [
  'SELECT U&"\\0045MAIL" FROM customer',
  'WITH ſalary AS (SELECT id FROM staff) SELECT * FROM ſalary',
  'WITH customer AS (SELECT id FROM staff) SELECT * FROM customer',
];
const refusedWrites = [
  "UPDATE home SET floors = 9 WHERE id = 1 AND straße > 'a'",
  'UPDATE purchase SET note = (SELECT straße FROM home) WHERE purchase_id = 10',
  'INSERT INTO home (id) VALUES (1)',
];

for (const { name, engine, source } of targets.filter((target) => target.name.startsWith(required('DRIVER')))) {
  test(`${name}: no name reaches a restricted column, and open ones are read and written`, async () => {
    const database = engine.create(schema);
    const isUnknown = engine.name === 'standard';
    await withGateway(settingsFor(database.url, { editor }, { ...source(database), read_only: false, confirm: 'never' }), async (gateway) => {
      const caller = gateway.as('editor');
      for (const [sql, csv] of Object.entries(answered)) assert.equal((await caller.csv(sql)).toLowerCase(), csv, sql);
      if (isUnknown) assert.equal(await caller.csv('SELECT public.home.floors FROM public.home'), 'FLOORS\n2\n');

      const refused = { run_query: [...refusedReads, ...(isUnknown ? refusedIfUnknown : [])], run_write: refusedWrites };
      for (const [tool, statements] of Object.entries(refused)) {
        for (const sql of statements) {
          const reply = await caller.call(tool, { sql });
          assert.ok(reply.isError, `${sql}\n${reply.text}`);
          assertNothingPlanted(reply, sql);
        }
      }

      const updated = await caller.answer('update_record', { table: 'home', key: { id: 1 }, values: { floors: 3 } });
      assert.match(updated.text, /\n1,\*\*\*,\*\*\*,3\n/);
      await caller.answer('run_write', { sql: 'INSERT INTO home (id, floors) VALUES (2, abs(-4))' });
      assert.equal((await caller.csv('SELECT sum(floors) AS n FROM home')).toLowerCase(), 'n\n7\n');
    });
  });
}
