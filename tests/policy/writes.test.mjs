import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';

import { mysql, postgres, sqlite } from '../e2e/support/engines.mjs';
import { serve, withGateway } from '../e2e/support/gateway.mjs';
import { analyst, assertNothingPlanted, realShop, settingsFor } from './shop.mjs';

const refused = {
  all: [
    "UPDATE city SET title = 'x' WHERE city_id = 1",
    'DELETE FROM salary WHERE id = 1',
    'DELETE FROM v_city WHERE city_id = 1',
    'INSERT INTO purchase SELECT 20, id, name FROM salary',
    'INSERT INTO purchase SELECT 20, id, email FROM customer WHERE id = 1',
    'INSERT INTO purchase SELECT * FROM (SELECT 20 AS n, id, email FROM customer WHERE id = 1) d',
    'UPDATE purchase SET note = (SELECT email FROM customer WHERE id = 1) WHERE purchase_id = 10',
    'UPDATE customer SET name = email WHERE id = 1',
    "UPDATE customer SET email = 'x' WHERE id = 1",
    "DELETE FROM customer WHERE email LIKE 's%'",
    "INSERT INTO customer (id, email) VALUES (8, 'x')",
    "INSERT INTO customer VALUES (8, 'n', 'e', 'p', 1)",
    'ALTER TABLE customer RENAME COLUMN email TO mail',
    'ALTER TABLE customer RENAME TO purchaser',
    'CREATE UNIQUE INDEX by_name ON customer (name)',
    'CREATE TABLE purchase_copy AS SELECT * FROM customer',
    'CREATE VIEW purchase_view AS SELECT email FROM customer',
    'CREATE VIEW purchase_view AS SELECT * FROM city',
    'CREATE TABLE elsewhere (id INT)',
    'DROP TABLE city',
  ],
  postgres: [
    'UPDATE customer SET name = name WHERE id = 1 RETURNING customer',
    'UPDATE customer SET name = name WHERE id = 1 RETURNING lower(email)',
    'INSERT INTO customer (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET name = excluded.email',
    'INSERT INTO customer (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET name = excluded::text',
    'UPDATE purchase p SET note = email FROM customer c WHERE c.id = p.id',
    'MERGE INTO purchase p USING customer c ON c.id = p.id WHEN MATCHED THEN UPDATE SET note = c.email',
    "WITH gone AS (DELETE FROM city WHERE title = 'x' RETURNING *) SELECT * FROM gone",
    'DROP TABLE purchase CASCADE',
  ],
  mysql: [
    'UPDATE purchase p JOIN customer c USING (id) SET note = email WHERE purchase_id = 10',
    'INSERT INTO customer (id) VALUES (1) ON DUPLICATE KEY UPDATE name = email',
    'INSERT INTO purchase (purchase_id) SELECT 10 FROM customer c ON DUPLICATE KEY UPDATE note = c.email',
    "INSERT INTO customer SET id = 8, email = 'x'",
    'DELETE FROM customer WHERE id > 0 ORDER BY email LIMIT 1',
  ],
  sqlite: [
    'INSERT INTO customer (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET name = email',
    'UPDATE customer AS c SET name = c.name FROM staff AS customer WHERE c.id = 1 RETURNING customer.email',
  ],
};

for (const engine of [postgres, mysql, sqlite]) {
  describe(engine.name, () => {
    const database = engine.create(`${realShop}
      CREATE VIEW v_city AS SELECT * FROM city;
      CREATE TABLE seat (id INT PRIMARY KEY, place INT NOT NULL, secret_key VARCHAR(20), CHECK (place < 9), UNIQUE (place, secret_key));
      INSERT INTO seat VALUES (1, 1, 'secret-k'), (2, 2, 'secret-k');
      CREATE TABLE secret_booking (seat INT, FOREIGN KEY (seat) REFERENCES seat (id)); INSERT INTO secret_booking VALUES (1);`);
    const editor = {
      ...analyst,
      tables: [...analyst.tables, 'seat', 'v_*'],
      write_tables: ['customer', 'purch*', 'seat', 'salary', 'v_*'],
      deny_columns: [...analyst.deny_columns, 'seat.secret_key'],
    };
    const everything = () => database.run(['customer', 'purchase', 'city', 'salary'].map((table) => `SELECT * FROM ${table};`).join(''));
    let gateway;
    let caller;
    before(async () => {
      gateway = await serve(settingsFor(database.url, { editor }, { read_only: false, confirm: 'never' }));
      caller = gateway.as('editor');
    });
    after(() => gateway.stop());

    test('a write outside write_tables, or one that reads or assigns a masked column, is refused', async () => {
      const earlier = everything();
      for (const sql of [...refused.all, ...refused[engine.name]])
        assert.doesNotMatch(await caller.failure('ACCESS_DENIED', 'run_write', { sql }), /secret/);
      assert.equal(everything(), earlier);
    });

    test('a denied column is unknown to a write', async () => {
      const errorOf = async (sql) => (await caller.failure('QUERY_FAILED', 'run_write', { sql })).split('\n')[0];
      for (const sql of ["UPDATE customer SET phone = 'x' WHERE id = 1", "INSERT INTO customer (id, phone) VALUES (8, 'x')", "DELETE FROM customer WHERE phone = 'x'"])
        assert.equal(await errorOf(sql), (await errorOf(sql.replace('phone', 'phony'))).replace('phony', 'phone'), sql);
    });

    test('a failed write quotes no hidden value and names no hidden thing', async () => {
      const failures = {
        'UPDATE seat SET place = 1 WHERE id = 2': /unique key/,
        'UPDATE seat SET place = NULL WHERE id = 2': /needs a value.*\nIt concerns place/,
        'UPDATE seat SET place = 99 WHERE id = 2': /fail a check/,
        'DELETE FROM seat WHERE id = 1': /foreign key/,
      };
      for (const [sql, cause] of Object.entries(failures)) {
        const text = await caller.failure('QUERY_FAILED', 'run_write', { sql });
        assert.match(text, cause);
        assert.doesNotMatch(text, /secret/);
      }
    });

    test("a mistake in a write's text is told in the engine's words", async () => {
      const text = await caller.failure('QUERY_FAILED', 'run_write', { sql: 'UPDATE seat SET place = abs(1, 2) WHERE id = 2' });
      assert.match(text, /abs/);
    });

    test('open columns are written, and what comes back is masked', async () => {
      const replies = [
        await caller.answer('run_write', { sql: "UPDATE customer SET name = 'Anne' WHERE id = 1", dryRun: true }),
        await caller.answer('run_write', { sql: 'DELETE FROM customer WHERE id = 1', dryRun: true }),
        await caller.answer('update_record', { table: 'customer', key: { id: 1 }, values: { name: 'Anna' } }),
        await caller.answer('add_record', { table: 'customer', values: { id: 5, name: 'Eve' } }),
      ];
      if (engine.flavour().startsWith('mysql')) replies.push(await caller.answer('run_write', { sql: 'DELETE FROM customer WHERE id = 3' }));
      else replies.push(await caller.answer('run_write', { sql: 'DELETE FROM customer WHERE id = 3 RETURNING *, email AS e' }));
      for (const reply of replies) assertNothingPlanted(reply, 'a write');
      assert.match(replies[2].text, /1,Anna,\*\*\*,1/);
      assert.equal(database.run('SELECT name FROM customer ORDER BY id'), 'Anna\nBob\nEve');
      assert.equal(database.run('SELECT email FROM customer WHERE id = 1'), 'secret-z@x');
      assertNothingPlanted(await caller.answer('history_search'), 'the history');
    });

    test('the schema of a writable table without column rules can be changed', async () => {
      for (const sql of ['CREATE TABLE purchase_log (id INT)', 'CREATE INDEX by_id ON purchase_log (id)', 'ALTER TABLE purchase_log ADD n INT', 'INSERT INTO purchase_log VALUES (1, 2)'])
        await caller.answer('run_write', { sql });
      assert.equal(database.run('SELECT n FROM purchase_log'), '2');
    });
  });
}

const raisingTriggers = [
  [
    postgres,
    `CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE EXCEPTION '%', OLD.email USING ERRCODE = NEW.name; END $$;
     CREATE TRIGGER tell BEFORE UPDATE ON customer FOR EACH ROW EXECUTE FUNCTION tell();`,
    ['42501', '28000', '0A000', '55000', 'P0001'],
  ],
  [mysql, "CREATE TRIGGER tell BEFORE UPDATE ON customer FOR EACH ROW SIGNAL SQLSTATE '42000' SET MESSAGE_TEXT = OLD.email;", ['42000']],
];

for (const [engine, trigger, states] of raisingTriggers) {
  test(`${engine.name}: a trigger's message is left out, also under a SQLSTATE that it borrows`, async () => {
    const editor = { ...analyst, write_tables: ['customer'] };
    await withGateway(settingsFor(engine.create(realShop + trigger).url, { editor }, { read_only: false, confirm: 'never' }), async (gateway) => {
      for (const state of states) {
        const text = await gateway.as('editor').failure('QUERY_FAILED', 'run_write', { sql: `UPDATE customer SET name = '${state}' WHERE id = 1` });
        assert.match(text, new RegExp(`SQLSTATE ${state}`));
        assert.doesNotMatch(text, /secret/);
      }
    });
  });
}
