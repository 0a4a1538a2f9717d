// What the catalog knows, through each driver in TARGETS.

import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';

import { mariadb, mysql, newName, postgres, psql } from '../e2e/support/engines.mjs';
import { program, settingsFile } from '../e2e/support/gateway.mjs';
import { atExit, required, run } from '../e2e/support/scratch.mjs';
import { targets } from './targets.mjs';

const family = (actions) => `
  CREATE TABLE parent (a INT NOT NULL, b INT NOT NULL, size VARCHAR(5) CHECK (size IN ('s', 'it''s')), price DECIMAL(10,2),
                       free INT CHECK (free IN (1, 2) OR free > 9), PRIMARY KEY (b, a));
  CREATE TABLE child (id INT PRIMARY KEY, x INT, y INT, FOREIGN KEY (y, x) REFERENCES parent (b, a) ${actions});
  CREATE INDEX by_x ON child (x, id);
  CREATE VIEW prices AS SELECT a, price FROM parent WHERE b > 0;
  INSERT INTO parent (a, b) VALUES (1, 1), (2, 2), (3, 3);`;
const withActions = family('ON DELETE CASCADE ON UPDATE SET NULL');

const everywhere = ['parent: key primary b,a', 'parent: column free integer'];
const withKeys = [
  ...everywhere,
  'parent: index (b,a) primary unique',
  'child: index (x,id)',
  'child: key foreign y,x to parent b,a cascade null',
  'parent: referrer child foreign y,x to parent b,a cascade null',
  'parent: transactional',
  'child: trigger watch update',
  /^prices: query \s*select .*\ba\b/i,
];

// `facts` must all be there, and `never` matches no line.
const engines = {
  postgres: {
    sql: `${withActions}
      CREATE TYPE mood AS ENUM ('sad', 'a\\b');
      CREATE DOMAIN feeling AS mood;
      CREATE DOMAIN code AS varchar(3) CHECK (VALUE IN ('x', 'y'));
      CREATE TABLE odd (id int GENERATED ALWAYS AS IDENTITY, n serial, twice int GENERATED ALWAYS AS (n * 2) STORED,
                        f feeling, c code, tags text[], at timestamptz);
      CREATE INDEX ON odd (lower(c), n DESC) INCLUDE (at) WHERE n > 0;
      CREATE INDEX ON odd USING gin (tags);
      CREATE TRIGGER watch BEFORE UPDATE ON child FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
      CREATE RULE keep AS ON DELETE TO odd DO INSTEAD NOTHING;
      CREATE VIEW whole AS SELECT id, to_json(child) AS j FROM child;
      CREATE TABLE log (day int) PARTITION BY RANGE (day);
      CREATE TABLE log_1 PARTITION OF log DEFAULT;
      INSERT INTO log SELECT generate_series(1, 500);
      ANALYZE;`,
    facts: [
      ...withKeys,
      "parent: column size text 5 [s|it's]",
      'parent: column price decimal 10 2',
      'parent: rows 3',
      'odd: column id integer assigned always',
      'odd: column n integer assigned',
      'odd: column twice integer generated',
      'odd: column f text [sad|a\\b]',
      'odd: column c text 3 [x|y]',
      'odd: column tags other',
      'odd: column at timestamp',
      'odd: index (lower(c::text),n desc) where n > 0',
      'odd: index (tags) gin',
      'odd: trigger keep delete',
      /^prices: reads parent (?=.*\ba\b)(?=.*\bb\b)(?=.*price)/,
      'whole: reads child',
      'log: child log_1',
      'log: rows 500',
      'log_1: parent log',
    ],
    never: /opaque|(trigger|referrer) unknown|reads parent .*size/,
  },
  mysql: {
    sql: `${withActions}
      CREATE TABLE odd (id INT AUTO_INCREMENT PRIMARY KEY, twice INT AS (n * 2), n INT, e ENUM('a', 'b''c', 'd,e'), s SET('r', 'w'),
                        ts TIMESTAMP NULL ON UPDATE CURRENT_TIMESTAMP, h INT INVISIBLE, j JSON, t VARCHAR(99), KEY (t(5)));
      CREATE TRIGGER watch BEFORE UPDATE ON child FOR EACH ROW SET NEW.x = NEW.x;
      CREATE TABLE log (day INT) ENGINE = MyISAM;
      CREATE TABLE whole (day INT) ENGINE = MERGE UNION = (log);
      INSERT INTO log VALUES (1), (2);`,
    facts: [
      ...withKeys,
      "parent: column size text 5 [s|it's]",
      'parent: column price decimal 10 2',
      'odd: column id integer assigned',
      'odd: column twice integer generated',
      "odd: column e text [a|b'c|d,e]",
      'odd: column s text several [r|w]',
      'odd: column ts timestamp touched',
      'odd: column h integer hidden',
      'odd: column j json',
      'odd: index (t prefix)',
      'log: not transactional',
      'log: rows 2',
      'whole: opaque',
    ],
    never: /(trigger|referrer) unknown|prices: opaque/,
  },
  sqlite: {
    sql: `${withActions}
      CREATE TABLE odd (id INTEGER PRIMARY KEY, n INT UNIQUE ON CONFLICT REPLACE, twice INT AS (n * 2), c TEXT REFERENCES CHILD);
      CREATE INDEX "on (it)" ON odd (lower(c) DESC, n) WHERE n > 0;
      CREATE TRIGGER watch /* not on insert */ BEFORE UPDATE ON Child BEGIN DELETE FROM odd; END;
      CREATE TABLE log (day INTEGER PRIMARY KEY);
      INSERT INTO log WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT 20000) SELECT n * 1000 FROM c;
      CREATE TABLE log_1 (day TEXT PRIMARY KEY) WITHOUT ROWID;
      CREATE VIRTUAL TABLE whole USING fts5(c, content = 'odd');
      CREATE VIEW broken AS SELECT * FROM gone;`,
    facts: [
      ...withKeys,
      "parent: column size text [s|it's]",
      'parent: rows 3',
      'odd: column id integer assigned',
      'odd: column twice integer generated',
      'odd: index (id) primary unique',
      'odd: index (lower(c) desc,n) where n > 0',
      'odd: trigger ON CONFLICT insert',
      'child: referrer odd foreign c to CHILD id refuse refuse',
      /^log: rows 2000\d$/,
      'log_1: rows 0',
      'whole: reads odd',
      'whole: column rank other hidden internal',
      'whole_data: reads whole',
      'broken: query SELECT * FROM gone',
    ],
    never: /opaque|(trigger|referrer) unknown|broken: column/,
  },
  duckdb: {
    sql: `${family('')} CREATE TABLE odd (e ENUM('a', 'b''c'));`,
    facts: [
      ...everywhere,
      "parent: column size text [s|it's]",
      'parent: referrer child foreign y,x to parent b,a refuse refuse',
      'parent: rows 3',
      "odd: column e text [a|b'c]",
      /^prices: query SELECT a, price FROM/,
    ],
    never: /opaque/,
  },
  standard: {
    sql: withActions,
    facts: ['PARENT: key primary B,A', 'CHILD: key foreign Y,X to PARENT B,A cascade null', 'CHILD: index (X,ID)', 'PARENT: trigger unknown', 'PRICES: opaque'],
    never: /PARENT: opaque/,
  },
};

function check(source, { facts, never }) {
  const build = path.resolve(program, '../..');
  const tables = ['parent', 'child', 'prices', 'odd', 'whole', 'whole_data', 'log', 'log_1', 'broken'];
  const command = [`${build}/bin/shapes`, `${build}/lib/sluice/drivers`, settingsFile({ sources: { db: source } })];
  const lines = run([...command, ...tables]).split('\n');
  const lacking = facts.filter((fact) => !lines.some((line) => (fact instanceof RegExp ? fact.test(line) : line === fact)));
  assert.deepEqual([...lacking, ...lines.filter((line) => never.test(line))], [], `${lacking.join('\n')}\n\n${lines.join('\n')}`);
}

const databases = new Map();
const databaseOf = (engine) => databases.get(engine) ?? databases.set(engine, engine.create(engines[engine.name].sql)).get(engine);

for (const { name, engine, source } of targets) {
  test(`${name}: the catalog knows each table's shape and origins`, () => check(source(databaseOf(engine)), engines[engine.name]));
}

if (targets.some(({ name }) => name === 'postgres')) {
  test('postgres: a login that may only SELECT is told the same', () => {
    const database = databaseOf(postgres);
    const user = newName();
    const server = required('SLUICE_TEST_POSTGRES_DIRECT_URL');
    database.run(`CREATE ROLE ${user} LOGIN PASSWORD 'reader'; GRANT SELECT ON ALL TABLES IN SCHEMA public TO ${user}`);
    atExit(() => (database.run(`DROP OWNED BY ${user}`), psql(server, `DROP ROLE ${user}`)));
    check({ url: database.direct, user, password: 'reader' }, engines.postgres);
  });

  test('mysql: what is hidden from a login that may only SELECT is unknown, not none', () => {
    const database = databaseOf(mysql);
    const user = newName();
    database.run(`CREATE USER ${user} IDENTIFIED BY 'reader'; GRANT SELECT ON ${database.name}.* TO ${user}`);
    atExit(() => mariadb(required('SLUICE_TEST_MYSQL_URL'), `DROP USER ${user}`));
    const facts = [...everywhere, 'child: index (x,id)', /^parent: referrer child foreign y,x/, 'child: trigger unknown', 'prices: opaque'];
    check({ url: database.url, user, password: 'reader' }, { facts, never: /refuse/ });
  });
}
