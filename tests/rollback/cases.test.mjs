// Each write is either undone exactly, or its plan says first that it is incomplete.

import assert from 'node:assert/strict';
import test from 'node:test';

import { mariadb, newName, psql } from '../e2e/support/engines.mjs';
import { usersWith, withGateway } from '../e2e/support/gateway.mjs';
import { engines, isComplete } from './engines.mjs';

const counter = { postgres: 'serial PRIMARY KEY', mysql: 'int AUTO_INCREMENT PRIMARY KEY', sqlite: 'INTEGER PRIMARY KEY' };
const trigger = {
  postgres: `CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
    CREATE TRIGGER tr BEFORE INSERT ON watched FOR EACH ROW EXECUTE FUNCTION f();`,
  mysql: 'CREATE TRIGGER tr BEFORE INSERT ON watched FOR EACH ROW SET NEW.v = NEW.v;',
  sqlite: 'CREATE TRIGGER tr AFTER INSERT ON watched BEGIN SELECT 1; END;',
};
const own = {
  postgres: `CREATE TABLE swapped (id int PRIMARY KEY DEFERRABLE, v int[]); INSERT INTO swapped VALUES (1, '{1}'), (2, '{2}'), (3, '{3}');
    CREATE TABLE parted (id int PRIMARY KEY, v int) PARTITION BY RANGE (id); CREATE TABLE low PARTITION OF parted FOR VALUES FROM (0) TO (10);
    CREATE TABLE high PARTITION OF parted DEFAULT; INSERT INTO parted VALUES (1, 1), (11, 2);
    CREATE TABLE base (id int PRIMARY KEY); CREATE TABLE heir (more int) INHERITS (base); INSERT INTO heir VALUES (1, 2);`,
  mysql: `CREATE TABLE stamped (at timestamp PRIMARY KEY, f float); INSERT INTO stamped VALUES ('2024-01-02 03:04:05', 1234567.9);
    SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'; INSERT INTO person VALUES (0, 'zero', 0);`,
  sqlite: `CREATE TABLE loose (k TEXT PRIMARY KEY, v); INSERT INTO loose VALUES (NULL, 1), (NULL, 2), ('a', 3);
    CREATE TABLE pushy (id INT PRIMARY KEY ON CONFLICT REPLACE); INSERT INTO pushy VALUES (1), (2);`,
};

const schema = ({ name, quote: q }) => `
  CREATE TABLE person (id ${counter[name]}, email varchar(20) UNIQUE, age int);
  INSERT INTO person VALUES (1, 'a', 30), (2, 'b', 30), (3, 'c', 50), (4, NULL, 60);
  CREATE TABLE pet (id int PRIMARY KEY, owner int, FOREIGN KEY (owner) REFERENCES person (id) ON DELETE CASCADE ON UPDATE CASCADE);
  INSERT INTO pet VALUES (1, 1);
  CREATE TABLE node (id int PRIMARY KEY, parent int, FOREIGN KEY (parent) REFERENCES node (id) ON DELETE CASCADE);
  INSERT INTO node VALUES (3, NULL), (2, 3), (1, 2);
  CREATE TABLE queue (id int PRIMARY KEY, place int NOT NULL UNIQUE); INSERT INTO queue VALUES (1, 1), (2, 2), (3, 3);
  CREATE TABLE heap (a int, b varchar(9)); INSERT INTO heap VALUES (1, 'x'), (1, 'y'), (2, 'z'), (2, 'z');
  CREATE TABLE watched (id int PRIMARY KEY, v int); INSERT INTO watched VALUES (1, 1);
  CREATE TABLE ${q}Odd; name'${q} (${q}range${q} varchar(9) PRIMARY KEY, ${q}a${q}${q}b${q} int); INSERT INTO ${q}Odd; name'${q} VALUES ('x', 1), ('0', 2);
  CREATE TABLE big (id int PRIMARY KEY, v text); INSERT INTO big VALUES ${Array.from({ length: 21 }, (_, i) => `(${i}, '${'x'.repeat(i ? 1 : 5000)}')`)};
  CREATE VIEW adult AS SELECT * FROM person;
  ${trigger[name]} ${own[name]}`;

const tables = { postgres: ['swapped', 'parted'], mysql: ['stamped'], sqlite: ['loose'] };

// The engines that it is for (p, m, s), the write, what an incomplete plan says, and further arguments.
const cases = (odd) => [
  ['pms', 'DELETE FROM person WHERE id = 2'],
  ['pms', 'DELETE FROM person WHERE id = 1', /cascades.*pet/],
  ['pms', 'UPDATE person SET id = 9 WHERE id = 1', /cascades.*pet/],
  ['pms', 'UPDATE person SET id = id, age = 1 WHERE id = 1'],
  ['pms', 'UPDATE person SET id = ?, email = ? WHERE id = ? AND email <> ?', null, { params: ['9', null, 2, "it's ?"] }],
  ['pms', 'UPDATE person SET id = 3 WHERE id = 2', /of another row/],
  ['pms', "INSERT INTO person (id, email) VALUES (8, 'x'), (2, 'y')", /exists already/],
  ['pms', 'INSERT INTO person (age) VALUES (1)', /generated/],
  ['pms', "INSERT INTO person (email) VALUES ('new')"],
  ['pms', "INSERT INTO person VALUES (3 + 4, 'x', 1), ('8', 'y', 2)"],
  ['pms', 'DELETE FROM node'],
  ['pms', 'DELETE FROM node WHERE id = 2', /cascades/],
  ['pms', 'INSERT INTO node VALUES (7, 7), (8, 7)'],
  ['pms', 'UPDATE queue SET place = place - 1'],
  ['pms', 'UPDATE queue SET id = id - 1, place = place - 1'],
  ['pms', 'DELETE FROM heap WHERE a = 2'],
  ['pms', "UPDATE heap SET a = 5 WHERE b = 'x'", /no unique key/],
  ['pms', "UPDATE heap SET a = 5 WHERE b = 'x'", null, { primaryKeyColumns: ['B'] }],
  ['pms', "UPDATE heap SET b = 'q' WHERE b = 'x'", /does not tell/, { primaryKeyColumns: ['a'] }],
  ['pms', "UPDATE heap SET b = 'y' WHERE b = 'x'", /of another row/, { primaryKeyColumns: ['b'] }],
  ['pms', "UPDATE heap SET b = 'q' WHERE a = 1", /the same/, { primaryKeyColumns: ['b'] }],
  ['pms', "INSERT INTO heap VALUES (1, 'q')", /exists already/, { primaryKeyColumns: ['a'] }],
  ['pms', "INSERT INTO heap VALUES (1, 'q')", null, { primaryKeyColumns: ['a', 'b'] }],
  ['pms', 'DELETE FROM watched', /trigger/],
  ['pms', 'UPDATE watched SET v = 2'],
  ['pms', `DELETE FROM ${odd}`],
  ['pms', `INSERT INTO ${odd} VALUES (00, 1)`, /exists already/],
  ['pms', 'DELETE FROM big', /too many rows/],
  ['pms', 'DELETE FROM big WHERE id = 0', /too large/],
  ['pms', 'UPDATE big SET id = 99 WHERE id = 0 -- a long value that stays is not read'],
  ['pm', 'UPDATE adult SET age = 1', /not a plain table/],
  ['pms', "DELETE FROM queue WHERE CURRENT_DATE > '2001-01-01'", /depends on CURRENT_DATE/],
  ['ps', 'DELETE FROM queue WHERE random() > 0.5', /depends on random/],
  ['ps', 'DELETE FROM person WHERE id IN (SELECT id FROM person ORDER BY age LIMIT 1)', /LIMIT without/],
  ['ps', 'WITH queue AS (SELECT 1 AS id) DELETE FROM queue WHERE id = 2', /CTE has the name/],
  ['ps', 'UPDATE queue SET (id, place) = (id + 10, place + 10)'],
  ['ps', 'UPDATE queue SET id = p.id + 10 FROM person p WHERE p.age = 30 AND queue.id = 1', /not known beforehand/],
  ['ps', "INSERT INTO person (email, age) VALUES ('a', 1), ('new', 2) ON CONFLICT (email) DO UPDATE SET age = excluded.age"],
  ['ps', "INSERT INTO person (id, email) VALUES (9, 'a') ON CONFLICT (email) DO UPDATE SET email = 'q'", /sets the key/],
  ['ms', 'UPDATE person SET age = 0 WHERE id > 0 ORDER BY age LIMIT 1', /LIMIT leaves open/],
  ['ms', 'UPDATE person SET age = 0 WHERE id > 0 ORDER BY age LIMIT ?', null, { params: ['2'] }],
  ['ms', "REPLACE INTO person VALUES (9, 'b', 1)", /second unique index/],
  ['ms', "REPLACE INTO person VALUES (2, 'b', 1)"],
  ['ms', "REPLACE INTO person VALUES (1, 'a', 1)", /cascades/],
  ['p', 'UPDATE swapped SET id = id + 1'],
  ['p', 'UPDATE swapped SET id = 4 - id', /swaps/],
  ['p', 'UPDATE swapped SET v[2] = 5'],
  ['p', 'UPDATE parted SET id = id + 20 WHERE id = 1'],
  ['p', 'DELETE FROM base', /inherit/],
  ['p', 'INSERT INTO queue VALUES (7.6, 9)'],
  ['p', "INSERT INTO queue VALUES (nextval('person_id_seq') + 50, 9)", /not known beforehand/],
  ['p', "DELETE FROM queue WHERE id = nextval('person_id_seq')", /depends on nextval/],
  ['p', 'WITH gone AS (DELETE FROM pet RETURNING id) DELETE FROM queue WHERE id IN (SELECT id FROM gone)', /exactly one table/],
  ['p', 'MERGE INTO queue q USING pet ON pet.id = q.id WHEN MATCHED THEN DELETE', /MERGE/],
  ['m', 'DELETE FROM person WHERE id = 0'],
  ['m', 'INSERT INTO person (id, age) VALUES (0, 1)', /generated/],
  ['m', 'INSERT INTO queue SET place = 9, id = 9'],
  ['m', 'INSERT INTO queue VALUES (7.6, 9.6)', /not known beforehand/],
  ['m', 'INSERT IGNORE INTO pet VALUES (99999999999, 1)', /not known beforehand/],
  ['m', `INSERT IGNORE INTO ${odd} VALUES ('X', 1), ('x', 2), ('y', 3)`],
  ['m', 'INSERT INTO pet SELECT f, 1 FROM stamped', /not known beforehand/],
  ['m', 'UPDATE queue SET place = place + 10, id = place'],
  ['m', 'UPDATE pet SET owner = 2, id = owner', /not known beforehand/],
  ['m', 'UPDATE queue SET id = id + 1 ORDER BY id DESC'],
  ['m', 'UPDATE queue JOIN pet ON queue.id = pet.id SET place = 9'],
  ['m', 'UPDATE queue JOIN pet ON queue.id = pet.id SET place = 9, owner = 2', /exactly one table/],
  ['m', 'UPDATE stamped SET f = 0'],
  ['m', 'DELETE FROM queue /*!50000 WHERE id = 1 */ # a note'],
  ['m', 'DELETE FROM queue WHERE id = @n', /depends on @n/],
  ['s', 'UPDATE loose SET v = 9 WHERE v = 1', /does not tell/],
  ['s', 'DELETE FROM loose WHERE v = 1'],
  ['s', 'UPDATE pushy SET id = id + 1', /trigger or rule/],
  ['s', 'UPDATE OR REPLACE queue SET place = 2 WHERE id = 1', /REPLACE/],
  ['s', 'UPDATE person SET rowid = 9 WHERE id = 2', /no column rowid/],
  ['s', "DELETE FROM queue WHERE date('now') > '2001'", /depends on 'now'/],
];

const inlined = (sql, params = []) => {
  const rest = params.map((value) => (typeof value === 'string' && !/^\d+$/.test(value) ? `'${value.replaceAll("'", "''")}'` : String(value)));
  return sql.replaceAll('?', () => rest.shift());
};

for (const engine of engines) {
  const odd = `${engine.quote}Odd; name'${engine.quote}`;
  const database = engine.create(schema(engine));
  const dump = ['person', 'pet', 'node', 'queue', 'heap', 'watched', odd, 'big', ...tables[engine.name]]
    .map((table) => `SELECT * FROM ${table} ORDER BY 1, 2;`)
    .join('');
  const source = { url: database.url + (engine.urlOptions ?? ''), max_rows: 20, max_bytes: '4KiB' };

  test(`${engine.name}: a plan is exact, or says first why it is not`, async (t) => {
    const before = database.run(dump);
    await withGateway({ sources: { db: source } }, async (gateway) => {
      const backups = [];
      for (const [, sql, reason, more] of cases(odd).filter(([names]) => names.includes(engine.name[0]))) {
        await t.test(sql, async () => {
          const { text: plan } = await gateway.answer('rollback_plan', { sql, ...more });
          assert.equal(isComplete(plan), !reason, plan);
          if (reason) {
            assert.match(plan.split('\n')[0], reason);
            if (!/nextval.*\)$|gone/.test(sql)) assert.match(plan, /^SELECT /m);
            backups.push(plan);
            return;
          }
          const strict = engine.name === 'sqlite' ? engine.foreign : '';
          assert.notEqual(database.run(`${strict} ${inlined(sql, more?.params)}\n;${dump}`), before);
          assert.equal(database.run(`${strict}\n${plan}${dump}`), before, plan);
        });
      }
      database.run(backups.join(''));
      assert.equal(database.run(dump), before);
    });
  });

  test(`${engine.name}: a plan keeps its name, and only reads`, async () => {
    await withGateway({ sources: { db: source } }, async (gateway) => {
      const plan = async (sql) => (await gateway.answer('rollback_plan', { sql })).text;
      assert.match(await plan('\ufeff\r\n-- Name: drop b\r\nDELETE FROM person WHERE id = 2;\r\n'), /^-- Name: drop b\n-- Undoes the DELETE of 1 row/);
      assert.match(await plan('-- name: a\u2028b\nDELETE FROM watched'), /^-- name: a\\xe2\\x80\\xa8b\n-- INCOMPLETE/);
      assert.match(await plan('DELETE FROM person WHERE id = 99'), /^-- Nothing to undo[^\n]*\n$/);
      assert.equal(database.run('SELECT count(*) FROM person WHERE id = 2'), '1');

      const failure = (code, sql, more) => gateway.failure(code, 'rollback_plan', { sql, ...more });
      await failure('INVALID_ARGUMENT', 'SELECT 1');
      await failure('INVALID_ARGUMENT', 'DROP TABLE pet');
      await failure('INVALID_ARGUMENT', 'DELETE FROM pet WHERE id = ?', { params: [1, 2] });
      await failure('SQL_BLOCKED', 'DELETE FROM pet; DELETE FROM queue');
      await failure('QUERY_FAILED', 'DELETE FROM pet WHERE nothing_so_named = 1');
      assert.match(await failure('SCHEMA_NOT_AVAILABLE', 'DELETE FROM persn'), /person/);
      assert.match(await failure('INVALID_ARGUMENT', 'DELETE FROM heap', { primaryKeyColumns: ['c'] }), /has no column c/);
    });
  });

  test(`${engine.name}: a plan shows nothing that the caller may not read`, async () => {
    const grant = { tables: ['person', 'queue', 'heap'], mask_columns: ['person.email'], deny_columns: ['heap.b'] };
    const settings = { sources: { db: source }, users: usersWith({ ann: ['r'] }), roles: { r: { sources: { db: grant } } } };
    await withGateway(settings, async (gateway) => {
      const ann = gateway.as('ann');
      const plan = async (sql) => (await ann.answer('rollback_plan', { sql })).text;
      assert.match(await plan('UPDATE person SET age = 1 WHERE id = 3'), /= 50 WHERE/);
      for (const sql of ['DELETE FROM person WHERE id = 3', "UPDATE person SET email = 'x' WHERE id = 3", 'DELETE FROM heap']) {
        assert.match(await plan(sql), /^-- INCOMPLETE.*masked.*\n.*\nSELECT [^b]*;\n$/);
      }
      assert.match(await plan('INSERT INTO queue SELECT email, email FROM person'), /^-- INCOMPLETE/);
      const cascading = await plan('UPDATE person SET id = 9 WHERE id = 1');
      assert.match(cascading, /^-- INCOMPLETE.*may not read/);
      assert.doesNotMatch(cascading, /pet/);
      await ann.failure('ACCESS_DENIED', 'rollback_plan', { sql: 'DELETE FROM pet' });
      await ann.failure('ACCESS_DENIED', 'rollback_plan', { sql: 'DELETE FROM queue WHERE id IN (SELECT id FROM pet)' });
      await ann.failure('ACCESS_DENIED', 'rollback_plan', { sql: "UPDATE person SET age = 1 WHERE email = 'a'" });
    });
  });
}

test("postgres: dates do not depend on the login's DateStyle", async () => {
  const database = engines[0].create(`CREATE TABLE t (id int PRIMARY KEY, at timestamptz, days date[]);
    INSERT INTO t VALUES (1, '2024-02-03 04:05:06+00', NULL), (2, NULL, '{2024-02-03}')`);
  psql(database.direct, `ALTER DATABASE ${database.name} SET datestyle = 'SQL, DMY'; ALTER DATABASE ${database.name} SET timezone = 'Asia/Kolkata'`);
  await withGateway({ sources: { db: { url: database.url } } }, async (gateway) => {
    assert.match((await gateway.answer('rollback_plan', { sql: 'DELETE FROM t WHERE id = 1' })).text, /'2024-02-03 09:35:06\+05:30'/);
    assert.match((await gateway.answer('rollback_plan', { sql: 'DELETE FROM t WHERE id = 2' })).text, /^-- INCOMPLETE.*DateStyle/);
  });
});

test('mysql: a login that cannot see triggers is told so first', async () => {
  const database = engines[1].create('CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)');
  const url = Object.assign(new URL(database.url), { username: newName(), password: 'reader' });
  mariadb(database.url, `CREATE USER ${url.username} IDENTIFIED BY 'reader'; GRANT SELECT ON ${database.name}.* TO ${url.username}`);
  try {
    await withGateway({ sources: { db: { url: url.href } } }, async (gateway) => {
      assert.match((await gateway.answer('rollback_plan', { sql: 'DELETE FROM t' })).text, /^-- CAUTION.*triggers[^]*INSERT INTO/);
    });
  } finally {
    mariadb(database.url, `DROP USER ${url.username}`);
  }
});
