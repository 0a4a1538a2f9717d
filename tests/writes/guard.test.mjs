// What run_write takes and refuses, with a login that may do anything and no approval in the way.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { it } from 'node:test';

import { randomNumbers, scratchFolder } from '../e2e/support/scratch.mjs';
import { engines, numbered, withWriter, writable } from './support.mjs';

const folder = scratchFolder();
const file = `${folder}/out`;

const blocked = {
  all: [
    'DELETE FROM t WHERE id = 1; DELETE FROM t WHERE id = 2',
    'CREATE TABLE a (x INT); DROP TABLE t',
    'BEGIN',
    'COMMIT',
    'ROLLBACK',
    'SAVEPOINT a',
    'SELECT 1',
    'EXPLAIN DELETE FROM t',
    'CALL anything()',
    'GRANT SELECT ON t TO nobody',
    'REVOKE SELECT ON t FROM nobody',
    'CREATE USER nobody',
    'DROP ROLE nobody',
    'CREATE DATABASE another',
    'CREATE TEMPORARY TABLE a (x INT)',
    'CREATE TEMP VIEW a AS SELECT 1',
    'CREATE TRIGGER a AFTER INSERT ON t FOR EACH ROW DELETE FROM t',
    'CREATE FUNCTION a() RETURNS INT RETURN 1',
    'CREATE PROCEDURE a() SELECT 1',
    'DELETE FROM t WHERE id = 1 AND AND',
    'UPDATE t SET v = mine(1) WHERE id = 1',
    'CREATE TABLE a (x INT DEFAULT (mine(1)))',
    'CREATE TABLE a (x INT CHECK (mine(x) > 0))',
    'CREATE TABLE a (x INT, y INT GENERATED ALWAYS AS (mine(x)) STORED)',
    'CREATE TABLE a AS SELECT mine(1)',
    'CREATE VIEW a AS SELECT mine(1)',
    'CREATE INDEX a ON t ((mine(id)))',
    'CREATE INDEX a ON t (id) WHERE mine(id) > 0',
    'ALTER TABLE t ADD x INT DEFAULT (mine(1))',
    'ALTER TABLE t ADD CONSTRAINT c CHECK (mine(id) > 0)',
  ],
  postgres: [
    'SET search_path = other',
    'DO $$ BEGIN DELETE FROM t; END $$',
    `COPY t TO '${file}'`,
    `COPY t FROM '${file}'`,
    "ALTER SYSTEM SET work_mem = '4MB'",
    'CREATE EXTENSION file_fdw',
    'CREATE RULE a AS ON INSERT TO t DO INSTEAD NOTHING',
    'CREATE FOREIGN TABLE a (x INT) SERVER s',
    'CREATE SCHEMA a CREATE TABLE b (x INT)',
    'CREATE TABLE pg_temp.a (x INT)',
    'CREATE TABLE a () INHERITS (pg_authid)',
    'CREATE TABLE a AS EXECUTE b',
    'CREATE VIEW a AS SELECT * FROM pg_proc',
    "CREATE TYPE a (INPUT = 'mine', OUTPUT = 'mine')",
    'CREATE TYPE a AS RANGE (subtype = int, subtype_diff = mine)',
    'ALTER TYPE a SET (SEND = mine)',
    'ALTER TABLE t ALTER id TYPE INT USING mine(id)',
    'ALTER TABLE t ALTER id SET DEFAULT 1 + mine(1)',
    'ALTER TABLE t OWNER TO nobody',
    'ALTER TABLE t DISABLE TRIGGER ALL',
    'ALTER TABLE t DISABLE ROW LEVEL SECURITY',
    'ALTER TABLE t SET SCHEMA pg_catalog',
    'DROP SCHEMA information_schema CASCADE',
    'DROP OWNED BY nobody',
    'LOCK t',
    'SELECT 1 INTO a',
    "UPDATE pg_settings SET setting = setting WHERE name = 'work_mem'",
    'DELETE FROM pg_catalog.pg_description WHERE false',
    "UPDATE t SET v = set_config('work_mem', '4MB', false) WHERE id = 1",
    `UPDATE t SET v = pg_read_file('${file}') WHERE id = 1`,
    'DELETE FROM t WHERE id = 1 RETURNING pg_advisory_lock(1)',
    "INSERT INTO t VALUES (setval('s', 5), '')",
  ],
  mysql: [
    'SET autocommit = 1',
    'SET STATEMENT sql_mode = "" FOR DELETE FROM t',
    'DO 1',
    'BEGIN NOT ATOMIC DELETE FROM t; END',
    'LOCK TABLES t WRITE',
    `LOAD DATA INFILE '${file}' INTO TABLE t`,
    `SELECT 1 INTO OUTFILE '${file}'`,
    `INSERT INTO t SELECT 11, 'a' INTO OUTFILE '${file}'`,
    `UPDATE t SET v = LOAD_FILE('${file}') WHERE id = 1`,
    'UPDATE t SET v = (@a := 1) WHERE id = 1',
    'DELETE FROM t WHERE id = 1 /*! OR 1 */',
    'DELETE FROM t WHERE id = 1 /*M!100000 OR 1 */',
    'DELETE FROM t WHERE id = 1 /*!999999 OR 1 */',
    'UPDATE /*+ SET_VAR(foreign_key_checks = OFF) */ t SET v = 1 WHERE id = 1',
    'DELETE FROM mysql.time_zone WHERE 0',
    'CREATE EVENT a ON SCHEDULE EVERY 1 DAY DO DELETE FROM t',
    'CREATE DEFINER = nobody VIEW a AS SELECT 1',
    `CREATE TABLE a (x INT) DATA DIRECTORY = '${folder}'`,
    'CREATE TABLE a (x INT) ENGINE = FEDERATED',
    "CREATE TABLE a (x INT) ENGINE 'CONNECT'",
    'ALTER TABLE t DISCARD TABLESPACE',
    'RENAME TABLE t TO mysql.a',
    'RENAME USER nobody TO noone',
  ],
  sqlite: [
    `ATTACH '${file}' AS a`,
    `VACUUM INTO '${file}'`,
    'PRAGMA writable_schema = 1',
    'CREATE TABLE temp.a (x)',
    'CREATE VIRTUAL TABLE a USING fts5(x)',
    "UPDATE sqlite_master SET sql = ''",
    `UPDATE t SET v = load_extension('${file}') WHERE id = 1`,
  ],
};

const allowed = {
  all: [
    `CREATE TABLE IF NOT EXISTS kid (id INT NOT NULL, parent INT DEFAULT -1 REFERENCES t (id) ON DELETE CASCADE, comment VARCHAR(9) DEFAULT 'a' NOT NULL,
       type DECIMAL(10, 2) UNIQUE, start TIMESTAMP DEFAULT CURRENT_TIMESTAMP, twice INT GENERATED ALWAYS AS (id * 2) STORED, PRIMARY KEY (id),
       CONSTRAINT sane CHECK (abs(id) < 100), FOREIGN KEY (parent) REFERENCES t (id) ON UPDATE SET NULL);`,
    'CREATE UNIQUE INDEX by_comment ON kid (comment DESC, id)',
    'ALTER TABLE kid ADD COLUMN engine INT',
    'ALTER TABLE kid RENAME COLUMN engine TO owner',
    'ALTER TABLE kid DROP COLUMN owner',
    'ALTER TABLE kid RENAME TO child',
    'CREATE VIEW few (a) AS WITH c AS (SELECT id FROM t) SELECT max(id) FROM c',
    'CREATE TABLE copied AS SELECT * FROM t WHERE id < 3',
    'DROP VIEW IF EXISTS few',
    'DROP TABLE child',
  ],
  postgres: [
    'CREATE SCHEMA shop',
    "CREATE TYPE shop.mood AS ENUM ('low', 'high')",
    "ALTER TYPE shop.mood ADD VALUE IF NOT EXISTS 'fine' BEFORE 'high'",
    "ALTER TYPE shop.mood RENAME VALUE 'low' TO 'sad'",
    'CREATE TYPE pair AS (a INT, b TEXT)',
    'CREATE DOMAIN positive AS INT CHECK (VALUE > 0)',
    'CREATE SEQUENCE s AS BIGINT INCREMENT BY -1 START WITH -5 NO CYCLE',
    `CREATE UNLOGGED TABLE u (id BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 5) PRIMARY KEY, key TEXT COLLATE "C", n INT DEFAULT nextval('s'),
       at TIMESTAMP(3) WITH TIME ZONE DEFAULT now(), tags TEXT[] DEFAULT '{}'::TEXT[], span INT4RANGE, EXCLUDE USING gist (span WITH &&),
       other INT REFERENCES t MATCH FULL DEFERRABLE INITIALLY DEFERRED) WITH (fillfactor = 70)`,
    'CREATE INDEX ON u USING btree (lower(key) text_pattern_ops NULLS LAST) INCLUDE (n) WHERE n > 0',
    'ALTER INDEX u_pkey RENAME TO u_key',
    'ALTER TABLE ONLY u ALTER n TYPE BIGINT USING n + 1, ALTER COLUMN key SET NOT NULL, ALTER at DROP DEFAULT, ADD CHECK (n <> 0) NOT VALID',
    "COMMENT ON COLUMN u.key IS 'it''s'",
    'ALTER SEQUENCE s OWNED BY u.n',
    "INSERT INTO t VALUES (nextval('s'), 'drawn')",
    'DELETE FROM t WHERE id IN (SELECT id FROM t WHERE id < 0 FOR UPDATE SKIP LOCKED)',
    "MERGE INTO copied c USING t ON c.id = t.id WHEN MATCHED THEN UPDATE SET v = 'merged'",
    'CREATE TABLE days (LIKE t INCLUDING ALL EXCLUDING INDEXES) PARTITION BY RANGE (id)',
    'CREATE TABLE early PARTITION OF days FOR VALUES FROM (MINVALUE) TO (10)',
    'CREATE TABLE late PARTITION OF days DEFAULT',
    'CREATE MATERIALIZED VIEW sums AS SELECT sum(id) FROM t WITH NO DATA',
    'REFRESH MATERIALIZED VIEW sums',
    'TRUNCATE u, days RESTART IDENTITY',
    'ALTER TABLE u SET SCHEMA shop',
    'DROP SCHEMA shop CASCADE',
  ],
  mysql: [
    `CREATE TABLE u (id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT COMMENT 'its own', kind ENUM('a', 'b') CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
       tags SET('x', 'y'), body TEXT, at DATETIME(3) DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3), PRIMARY KEY (id) USING BTREE,
       UNIQUE KEY one (kind), KEY start (body(10)), FULLTEXT KEY (body)) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COMMENT='all'`,
    'ALTER TABLE u MODIFY kind VARCHAR(5) FIRST, CHANGE COLUMN at seen DATETIME AFTER id, ADD INDEX (tags), DROP KEY one',
    'DROP INDEX start ON u',
    'CREATE TABLE days (id INT) PARTITION BY RANGE (id) (PARTITION early VALUES LESS THAN (10), PARTITION late VALUES LESS THAN MAXVALUE)',
    'CREATE TABLE alike LIKE t',
    'CREATE TABLE bare SELECT 1 AS one',
    'CREATE OR REPLACE ALGORITHM = MERGE SQL SECURITY INVOKER VIEW few AS SELECT * FROM t WHERE id < 3 WITH CHECK OPTION',
    'INSERT IGNORE INTO alike SET id = 1',
    'DELETE alike FROM alike JOIN t USING (id)',
    'RENAME TABLE alike TO other, u TO alike',
    'TRUNCATE TABLE other',
  ],
  sqlite: [
    'CREATE TABLE u (id INTEGER PRIMARY KEY ON CONFLICT ABORT AUTOINCREMENT, loose, big UNSIGNED BIG INT, name TEXT COLLATE NOCASE)',
    'CREATE TABLE w (a TEXT PRIMARY KEY) STRICT, WITHOUT ROWID',
    'CREATE INDEX partial ON u (lower(name)) WHERE big > 0',
    'DROP INDEX partial',
    "INSERT OR REPLACE INTO w VALUES ('a')",
  ],
};

const ownFunction = {
  postgres: "CREATE FUNCTION mine(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 1';",
  mysql: 'CREATE FUNCTION mine(x INT) RETURNS INT DETERMINISTIC RETURN 1;',
  sqlite: '',
};

const credentials = { postgres: 'SELECT 20, rolname FROM pg_authid', mysql: 'SELECT 20, user FROM mysql.user' };

for (const engine of engines) {
  const database = engine.create(numbered('t', 10) + ownFunction[engine.name]);
  const casesOf = (cases) => [...cases.all, ...cases[engine.name]];

  it(`${engine.name}: refuses all that is not a plain change, and runs the usual changes of schema`, () =>
    withWriter(writable(database, { confirm: 'never', pool_size: 1 }), async (gateway) => {
      const before = database.run('SELECT * FROM t ORDER BY id');
      for (const sql of casesOf(blocked)) {
        await gateway.refuse('SQL_BLOCKED', sql);
        if (sql !== 'SELECT 1') await gateway.refuse('SQL_BLOCKED', ["UPDATE t SET v = 'x' WHERE id = 1", sql]);
      }
      if (credentials[engine.name]) await gateway.refuse('ACCESS_DENIED', `INSERT INTO t ${credentials[engine.name]} LIMIT 1`);
      assert.equal(database.run('SELECT * FROM t ORDER BY id'), before);
      assert.deepEqual(fs.readdirSync(folder), []);

      for (const sql of casesOf(allowed)) await gateway.write(sql);
      assert.equal(database.run('SELECT count(*) FROM copied'), '2');
    }));

  it(`${engine.name}: writes nothing through a source that is read-only`, () =>
    withWriter({ sources: { db: { url: database.url }, other: { url: database.url, read_only: false } } }, async (gateway) => {
      await gateway.refuse('MCP_READ_ONLY', 'DELETE FROM t WHERE id = 1', { dataSource: 'db' });
      await gateway.failure('MCP_READ_ONLY', 'add_record', { dataSource: 'db', table: 't', values: { id: 50 } });
      assert.equal(database.run('SELECT count(*) FROM t WHERE id IN (1, 50)'), '1');
    }));
}

it('lets no unknown call through, wherever it is put in a change of schema', () => {
  const database = engines.at(-1).create(numbered('t', 1));
  return withWriter(writable(database), async (gateway) => {
    const random = randomNumbers(5);
    const statements = Object.values(allowed).flat().map((sql) => sql.match(/'[^']*'|\w+|\S/g));
    for (let round = 0; round < 300; ++round) {
      const words = [...statements[random(statements.length)]];
      words.splice(random(words.length + 1), random(3), ['DEFAULT', 'CHECK', 'AS', 'WHERE', 'USING', ''][random(6)], '(1 + mine(1))');
      await gateway.refuse('SQL_BLOCKED', words.join(' '), { dryRun: true });
    }
  });
});
