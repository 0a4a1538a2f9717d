import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';

import { mysql, postgres, sqlite } from '../e2e/support/engines.mjs';
import { serve, settingsFile, sluice, withGateway } from '../e2e/support/gateway.mjs';
import { analyst, assertNothingPlanted, realShop, seenShop, settingsFor } from './shop.mjs';

// These give just what they give on a database that has nothing hidden.
const answered = {
  all: [
    'SELECT * FROM customer ORDER BY id',
    'SELECT*FROM customer ORDER BY id',
    'SELECT EMAIL, c.email AS e, c.* FROM customer c ORDER BY id',
    'SELECT DISTINCT email FROM customer',
    'SELECT id, email FROM customer ORDER BY 2, 1',
    'SELECT email FROM customer UNION SELECT email FROM staff ORDER BY email',
    'SELECT x FROM (SELECT email AS x FROM customer) d',
    'WITH d(a, b) AS (SELECT id, email FROM customer) SELECT b FROM d ORDER BY a',
    'WITH customer AS (SELECT * FROM staff) SELECT phone FROM customer WHERE email > name ORDER BY id',
    'SELECT name AS email FROM customer ORDER BY email DESC',
    'SELECT name AS phone, count(*) AS n FROM customer GROUP BY phone ORDER BY phone DESC',
    'SELECT phone FROM customer JOIN staff USING (id) ORDER BY phone',
    "SELECT id FROM staff WHERE EXISTS (SELECT * FROM customer WHERE phone = '555-2')",
    'SELECT (SELECT email FROM customer WHERE id = 1) AS e',
    'SELECT * FROM customer JOIN city USING (city_id) JOIN purchase USING (id) ORDER BY purchase_id',
    'SELECT * FROM city NATURAL JOIN customer ORDER BY id',
    'SELECT * FROM customer NATURAL JOIN (SELECT id, phone FROM staff) s ORDER BY id',
    'SELECT * FROM customer, (SELECT 1 AS one) d ORDER BY id',
    "SELECT count(*) AS email, 'phone' AS customer FROM customer",
  ],
  postgres: [
    'TABLE customer ORDER BY id',
    'SELECT id, name, email FROM customer GROUP BY id ORDER BY id',
    'SELECT * FROM customer, generate_series(1, 2) g ORDER BY id, g',
    'SELECT * FROM customer FULL JOIN city USING (city_id) WHERE id > 0 ORDER BY id',
    'SELECT x.* FROM customer c, LATERAL (SELECT c.*) x ORDER BY id',
    'SELECT to_json(d) FROM (SELECT * FROM customer) d ORDER BY id',
    'SELECT U&"\\0065mail", public.customer.email FROM public.customer',
    'SELECT ctid, id::text, pg_typeof(id) FROM ONLY customer ORDER BY id',
    'SELECT DISTINCT ON (email) name AS email FROM customer ORDER BY email',
  ],
  mysql: ["SELECT email 'x', `EMail` FROM customer", 'SELECT /*! email, */ id FROM customer ORDER BY id', 'SELECT * FROM city RIGHT JOIN customer USING (city_id) ORDER BY id'],
  sqlite: [
    "SELECT 'customer'.'email', [email] FROM customer",
    'SELECT * FROM customer, (SELECT 1 AS one) ORDER BY id',
    "SELECT c.rowid, value FROM customer c, json_each('[7]') ORDER BY c.id",
    'SELECT id FROM customer WHERE name = "Ann" OR name IN ("Cy", "Zoë")',
    `SELECT id FROM customer WHERE 'phone' = "phone" AND 'phone:''"' = "phone:'"""`,
  ],
};

const refused = {
  all: [
    "SELECT id FROM customer WHERE email LIKE 's%'",
    'SELECT id FROM customer ORDER BY email',
    'SELECT email FROM customer ORDER BY email',
    'SELECT count(*) FROM customer GROUP BY email',
    'SELECT name AS email FROM customer GROUP BY name, email',
    "SELECT name AS email FROM customer ORDER BY coalesce(email, '')",
    'SELECT length(email) FROM customer',
    'SELECT CAST(email AS CHAR(9)) FROM customer',
    'SELECT count(email) FROM customer',
    'SELECT row_number() OVER (ORDER BY email) FROM customer',
    'SELECT 1 FROM customer c JOIN staff s ON c.email = s.email',
    'SELECT 1 FROM customer JOIN staff USING (email)',
    'SELECT 1 FROM customer NATURAL JOIN staff',
    'SELECT 1 FROM staff WHERE email IN (SELECT email FROM customer)',
    "SELECT 1 FROM (SELECT email AS x FROM customer) d WHERE x > 'a'",
    'SELECT (SELECT title FROM city WHERE title > email) FROM customer',
    'SELECT y FROM customer c(a, b, y)',
    'SELECT j.email FROM (customer JOIN city USING (city_id)) j',
  ],
  postgres: [
    'SELECT c FROM customer c',
    'SELECT to_json(customer) FROM customer',
    'SELECT (c).email FROM customer c',
    'SELECT email(c) FROM customer c',
    'SELECT ROW(c.*) FROM customer c',
    'SELECT c.*::text FROM customer c',
    'SELECT c FROM customer c, generate_series(1, 2)',
    'SELECT x FROM customer, unnest(ARRAY[email]) x',
    'SELECT DISTINCT ON (email) id FROM customer',
    'SELECT ARRAY(SELECT email FROM customer)',
    'SELECT (NULL::customer).*',
    "SELECT * FROM json_to_record('{}') AS r(a customer)",
    'EXPLAIN VERBOSE SELECT id FROM customer',
  ],
  mysql: [
    'SELECT (SELECT 1 FROM staff c HAVING c.email > 0) FROM customer c',
    "SELECT name AS email FROM customer GROUP BY id HAVING email > 'a'",
    'SELECT id FROM customer FORCE INDEX (PRIMARY)',
    'SELECT c./*! email */ FROM customer c',
    'SELECT DEFAULT(email) FROM customer',
    'EXPLAIN EXTENDED SELECT id FROM customer WHERE id = 1',
  ],
  sqlite: [
    'SELECT 1 WHERE (1, 2, 3, 4, 5) IN customer',
    'SELECT c.* FROM staff c, customer c',
    "SELECT 1 FROM customer JOIN staff USING ('email')",
    'WITH x AS (SELECT c.email FROM (SELECT 1) c) SELECT (SELECT * FROM x) FROM customer c',
    'EXPLAIN SELECT id FROM customer',
  ],
};

// With `phone` they give what they give with a name that no column has.
const probes = {
  all: [
    'SELECT phone FROM customer',
    'SELECT c.phone FROM customer c',
    "SELECT id FROM customer WHERE email > 'a' AND phone > 'a'",
    'SELECT id FROM customer ORDER BY phone',
    'SELECT count(*) FROM customer GROUP BY phone',
    'SELECT phone FROM (SELECT * FROM customer) d',
    'SELECT 1 FROM customer JOIN (SELECT 1 AS phone) d USING (phone)',
    'SELECT nothing_, phone FROM customer',
  ],
  postgres: ['SELECT phone FROM customer, generate_series(1, 2)', 'SELECT id + 1 FROM customer ORDER BY phone'],
  mysql: ['SELECT phone FROM customer, (SELECT 1 + 1) d'],
  sqlite: ['SELECT "phone" FROM customer', "SELECT phone FROM customer, json_each('[]')", 'WITH x AS (SELECT phone) SELECT (SELECT * FROM x) FROM customer'],
};

// They reach a restricted column by a name that is not its own.
const disguised = {
  postgres: ['SELECT c.to_json FROM customer c', 'SELECT c.text FROM customer c'],
  mysql: ['SELECT `emaİl` FROM customer', 'SELECT émail FROM customer'],
  sqlite: ['SELECT "email:1" FROM city, (staff JOIN customer USING (id))'],
};

for (const engine of [postgres, mysql, sqlite]) {
  describe(engine.name, () => {
    const of = (cases) => [...(cases.all ?? []), ...cases[engine.name]];
    const database = engine.create(`${realShop}
      CREATE TABLE card (id INT PRIMARY KEY, owner INT, pin VARCHAR(9) DEFAULT 'secret-0', secret_code INT, label VARCHAR(9),
        hint VARCHAR(9) GENERATED ALWAYS AS (lower(pin)) STORED, twice INT GENERATED ALWAYS AS (id * 2) STORED,
        UNIQUE (label, secret_code), FOREIGN KEY (owner) REFERENCES salary (id));
      INSERT INTO card (id, owner, secret_code) VALUES (4, 1, 5);
      CREATE TABLE ticket (number INTEGER PRIMARY KEY, seat INT); INSERT INTO ticket VALUES (4711, 1);
      CREATE TABLE growing (id INT); INSERT INTO growing VALUES (1);`);
    const settings = settingsFor(
      database.url,
      {
        analyst,
        caller: { tables: ['customer'], mask_columns: ['customer.phone', 'customer.name'] },
        clerk: { tables: ['*'], deny_columns: ['*.secret_*'], mask_columns: ['card.pin', 'ticket.number'] },
        nobody: {},
      },
      {},
      { both: ['analyst', 'caller'] },
    );
    let gateway;
    let seen;
    before(async () => {
      [gateway, seen] = await Promise.all([serve(settings), serve({ sources: { seen: { url: engine.create(seenShop).url } } })]);
    });
    after(() => Promise.all([gateway.stop(), seen.stop()]));

    test('a masked column reads *** and a denied one is not there', async () => {
      for (const sql of of(answered)) assert.equal(await gateway.as('analyst').csv(sql), await seen.csv(sql), sql);
      assert.equal(await gateway.as('analyst').csv('SELECT *, ? AS p FROM customer WHERE id = ?', { params: ['x', '2'] }), 'id,name,email,city_id,p\n2,Bob,***,2,x\n');
    });

    test('any other use of a masked column, and any way to reach one unnamed, is refused', async () => {
      for (const sql of of(refused)) assert.doesNotMatch(await gateway.as('analyst').refusal('ACCESS_DENIED', sql), /secret/);
      for (const sql of of(disguised)) assert.match(await gateway.as('analyst').refusal('QUERY_FAILED', sql), /does not exist/);
    });

    test('a denied column gives the error of one that does not exist', async () => {
      const errorOf = async (sql) => (await gateway.as('analyst').refusal('QUERY_FAILED', sql)).split('\n')[0];
      for (const sql of of(probes))
        assert.equal(await errorOf(sql), (await errorOf(sql.replaceAll('phone', 'phony'))).replaceAll('phony', 'phone'), sql);
      assert.doesNotMatch(await gateway.as('analyst').refusal('QUERY_FAILED', 'SELECT phon FROM customer'), /phone/);
      assert.match(await gateway.as('analyst').refusal('QUERY_FAILED', 'SELECT nme FROM customer'), /Close names: name/);
    });

    test('roles add up, each column as open as one of them leaves it', async () => {
      assert.equal(await gateway.as('both').csv('SELECT name, email, phone FROM customer WHERE id = 1'), 'name,email,phone\nAnn,secret-z@x,***\n');
      await gateway.as('nobody').refusal('ACCESS_DENIED', 'SELECT * FROM city');
    });

    test('a generated column is as restricted as what it is computed from', async () => {
      assert.equal(await gateway.as('clerk').csv('SELECT * FROM card'), 'id,owner,pin,label,hint,twice\n4,1,***,,***,8\n');
    });

    test('a masked key has no second name', async () => {
      for (const name of ['rowid', '_rowid', '_rowid_', 'oid', 'ticket.rowid']) {
        const { text, isError } = await gateway.as('clerk').call('run_query', { sql: `SELECT ${name} FROM ticket` });
        assert.ok(isError && !text.includes('4711'), text);
      }
    });

    test('get_columns shows nothing that is hidden, and says what is masked', async () => {
      const reply = await gateway.as('clerk').answer('get_columns', { table: 'card' });
      assertNothingPlanted(reply, 'get_columns');
      const rows = await gateway.as('clerk').rows('get_columns', { table: 'card' });
      assert.deepEqual(rows.filter((row) => row.Remarks?.startsWith('Masked')).map((row) => row.Column), ['pin', 'hint']);
      assert.deepEqual(rows.map((row) => row.Key), ['PK', 'FK salary.id', null, null, null, null]);
    });

    test('a column that was added a moment ago is judged before it is shown', async () => {
      const clerk = gateway.as('clerk');
      assert.equal(await clerk.csv('SELECT * FROM growing'), 'id\n1\n');
      database.run("ALTER TABLE growing ADD secret_new VARCHAR(9) DEFAULT 'secret-1'; ALTER TABLE growing ADD plain INT DEFAULT 7");
      assertNothingPlanted(await clerk.query('SELECT * FROM growing'), '*');
      assert.equal(await clerk.csv('SELECT plain FROM growing'), 'plain\n7\n');
      await clerk.refusal('QUERY_FAILED', 'SELECT secret_new FROM growing');
    });

    test('a rule that names no column is reported', () => {
      const grant = { tables: ['*'], mask_columns: ['customer.EMAIL', 'customer.emial'], deny_columns: ['custmer.phone'] };
      const { stdout, stderr } = sluice(['check', settingsFile(settingsFor(database.url, { typist: grant }))]);
      assert.deepEqual((stdout + stderr).match(/"[\w.]+"(?= in \w+_columns)/g), ['"custmer.phone"', '"customer.emial"']);
    });

    test('a statement whose stars multiply is refused at once', async () => {
      const steps = Array.from({ length: 40 }, (_, i) => `t${i + 1} AS (SELECT * FROM t${i} a, t${i} b)`);
      await gateway.as('analyst').refusal('SQL_BLOCKED', `WITH t0 AS (SELECT * FROM customer), ${steps.join(', ')} SELECT 1 FROM t40`);
    });
  });
}

test('a parameter keeps the zeros at its end where SQLite compares it with text, in a read and in a write', async () => {
  const { url } = sqlite.create(`CREATE TABLE part (version TEXT, price REAL); INSERT INTO part VALUES ('2.50', 10);
    CREATE VIEW total AS SELECT sum(price) AS n FROM part`);
  await withGateway({ sources: { parts: { url, read_only: false, confirm: 'never' } } }, async (gateway) => {
    const sql = 'SELECT version <= ? AS as_text, n > ? AS as_number FROM part, total';
    assert.equal(await gateway.csv(sql, { params: ['2.50', '2.50'] }), 'as_text,as_number\n1,1\n');
    const write = { sql: 'UPDATE part SET price = 11 WHERE version >= ? AND version <= ?', params: ['2.50', '2.50'] };
    assert.match((await gateway.answer('run_write', write)).text, /^1 row affected/);
  });
});
