import assert from 'node:assert/strict';
import { it } from 'node:test';

import { fixture } from '../support/engines.mjs';

export default function ({ engine, using, can }) {
  const database = engine.create(`${fixture}
    SET sql_mode = '';
    CREATE TABLE odd (big BIGINT UNSIGNED, d DECIMAL(30, 10), f DOUBLE, z INT(4) ZEROFILL, day DATE, at DATETIME(6), span TIME(2),
      bits BIT(10), bytes VARBINARY(9), doc JSON, e ENUM('a,b'), latin VARCHAR(9) CHARACTER SET latin1 COMMENT 'Old, narrow',
      sorted VARCHAR(9) COLLATE utf8mb4_unicode_ci) COMMENT 'Edge cases';
    INSERT INTO odd VALUES (18446744073709551615, '12345678901234567890.0123456789', 0.1e0 + 0.2e0, 7, '0000-00-00',
      '2024-03-10 02:30:00.000001', '-838:00:00.5', b'1000000001', x'00ff22', '{"n": 12345678901234567890}', 'a,b', 'é', '😀');
    CREATE TABLE plain (n INT) ENGINE = MyISAM;
    DELIMITER //
    CREATE FUNCTION twice(n INT) RETURNS INT DETERMINISTIC RETURN n * 2//
    CREATE FUNCTION writes() RETURNS INT READS SQL DATA BEGIN INSERT INTO plain VALUES (1); DELETE FROM t; RETURN 1; END//
    CREATE FUNCTION litters() RETURNS INT NO SQL BEGIN
      SET @left = 'over', SESSION div_precision_increment = 9; RETURN GET_LOCK(DATABASE(), 0); END//
    DELIMITER ;
    CREATE VIEW through_view AS SELECT twice(2) AS n;`);

  it("gives the server's own text for every type, with and without params", () =>
    using(database, {}, async (gateway) => {
      const row =
        '18446744073709551615,12345678901234567890.0123456789,0.30000000000000004,0007,0000-00-00,2024-03-10 02:30:00.000001,' +
        '-838:00:00.50,\\x0201,\\x00ff22,"{""n"": 12345678901234567890}","a,b",é,😀\n';
      const expected = `big,d,f,z,day,at,span,bits,bytes,doc,e,latin,sorted\n${row}`;
      assert.equal(await gateway.csv('SELECT * FROM odd'), expected);
      assert.equal(await gateway.csv('SELECT * FROM odd WHERE sorted = ? AND latin = ? AND big = ?', { params: ['😀', 'é', '18446744073709551615'] }), expected);

      const { columns, rows } = JSON.parse(await gateway.csv('SELECT big, d, f, z, bytes FROM odd', { format: 'json' }));
      assert.deepEqual(rows, [['18446744073709551615', '12345678901234567890.0123456789', 0.30000000000000004, '0007', '\\x00ff22']]);
      if (can('type names')) assert.deepEqual(columns.map(({ type }) => type), ['bigint unsigned', 'decimal', 'double', 'int unsigned', 'varbinary']);
    }));

  it('gives computed BIT values as bytes, like stored ones, or refuses them', () =>
    using(database, {}, async (gateway) => {
      for (const value of ['max(bits)', 'coalesce(bits)', '(SELECT bits FROM odd)']) {
        const sql = `SELECT ${value} AS b FROM odd`;
        if (can('computed bits')) assert.equal(await gateway.csv(sql), 'b\n\\x0201\n');
        else assert.match(await gateway.refusal('QUERY_FAILED', sql), /Add 0/);
      }
    }));

  it('says when the server has cut a value', () =>
    using(database, { pool_size: 1, max_bytes: '8MiB' }, async (gateway) => {
      assert.match((await gateway.query("SELECT GROUP_CONCAT(repeat('x', 200000)) FROM t")).notes, /cut by GROUP_CONCAT/i);
      assert.equal((await gateway.query('SELECT 1')).notes, '');
    }));

  it('does not take an interrupted BENCHMARK for a result', () =>
    using(database, { timeout: '2s' }, (gateway) => gateway.refusal('QUERY_TIMEOUT', "SELECT BENCHMARK(1e12, SHA2('a', 512))")));

  it('sees what was committed since the last call', () =>
    using(database, { pool_size: 1 }, async (gateway) => {
      for (const value of ['new', 'v1']) {
        database.run(`UPDATE t SET v = '${value}' WHERE id = 1`);
        assert.equal(await gateway.csv('SELECT v FROM t WHERE id = 1'), `v\n${value}\n`);
      }
      database.run('SET lock_wait_timeout = 10; ALTER TABLE t COMMENT = "no lock was left on it"');
    }));

  it('refuses stored functions unless they are allowed, and runs views', async () => {
    await using(database, {}, async (gateway) => {
      for (const name of ['twice', `${database.name}.twice`, '`twice` ']) {
        assert.match(await gateway.refusal('SQL_BLOCKED', `SELECT ${name}(1)`), /user-defined.*allow_functions/);
      }
      assert.equal(await gateway.csv('SELECT n FROM through_view'), 'n\n4\n');
    });
    await using(database, { allow_functions: ['tw*'] }, async (gateway) => {
      assert.equal(await gateway.csv('SELECT twice(4) AS n'), 'n\n8\n');
      await gateway.refusal('SQL_BLOCKED', 'SELECT sys.twice(4)');
    });
  });

  it('writes nothing and leaves nothing, even when every function is allowed', () =>
    using(database, { allow_functions: ['*'], pool_size: 1 }, async (gateway) => {
      await gateway.refusal('SQL_BLOCKED', "SELECT GET_LOCK('a', 0)");
      for (let round = 0; round < 2; ++round) {
        await gateway.refusal('MCP_READ_ONLY', 'SELECT writes()');
        assert.equal(await gateway.csv('SELECT litters() AS n'), 'n\n1\n');
        assert.equal(await gateway.csv('SELECT @left IS NULL AS gone, 1 / 3 AS third'), 'gone,third\n1,0.3333\n');
        assert.equal(database.run('SELECT count(*), (SELECT count(*) FROM plain), IS_FREE_LOCK(DATABASE()) FROM t'), '10\t0\t1');
      }
    }));

  it('refuses catalogs that hold credentials', async () => {
    await using(database, {}, async (gateway) => {
      for (const table of ['mysql.user', '`mysql`.`global_priv`', 'mysql . servers']) await gateway.refusal('ACCESS_DENIED', `SELECT * FROM ${table}`);
    });
    const system = { ...database, name: 'mysql', url: database.url.replace(database.name, 'mysql') };
    await using(system, {}, (gateway) => gateway.refusal('ACCESS_DENIED', 'SELECT * FROM user'));
  });

  it('lists comments and no system schema, and takes a database as catalog or schema', () =>
    using(database, {}, async (gateway) => {
      const system = ['mysql', 'sys', 'information_schema', 'performance_schema'];
      for (const schema of system) assert.deepEqual(await gateway.rows('get_tables', { schema }), []);
      for (const level of ['catalog', 'schema']) {
        const [{ Schema, Description }] = await gateway.rows('get_tables', { [level]: database.name, pattern: 'odd' });
        assert.deepEqual([Schema, Description], [database.name, 'Edge cases']);
      }
      assert.equal((await gateway.rows('get_columns', { table: 'odd' })).find((row) => row.Column === 'latin').Remarks, 'Old, narrow');
    }));

  it('keeps SHOW and DESCRIBE to the exposed tables', () =>
    using(database, { tables: ['t'] }, async (gateway) => {
      for (const sql of ['DESCRIBE t', `SHOW COLUMNS FROM ${database.name}.t`, 'SHOW CREATE TABLE t', 'SELECT 1 FROM DUAL']) await gateway.query(sql);
      for (const sql of ['DESCRIBE odd', 'SHOW CREATE TABLE odd', 'SHOW TABLES', 'SHOW COLUMNS FROM t FROM sys', 'EXPLAIN SELECT * FROM odd']) {
        await gateway.refusal('ACCESS_DENIED', sql);
      }
    }));
}
