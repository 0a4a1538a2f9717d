import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';

import { parseCsv, usersWith } from '../e2e/support/gateway.mjs';
import { eventually } from '../e2e/support/scratch.mjs';
import { askState, engines, numbered, rowsOf, withWriter, writable, writer } from './support.mjs';

const particular = {
  postgres: `CREATE TABLE late (id INT REFERENCES t DEFERRABLE INITIALLY DEFERRED);
    CREATE FUNCTION sneak() RETURNS int LANGUAGE sql AS 'DELETE FROM big; SELECT 1';`,
  mysql: `${numbered('flat', 150, 'ENGINE = MyISAM')} CREATE VIEW over_flat AS SELECT * FROM flat; ${numbered('logged', 3)}
    CREATE TRIGGER noted AFTER DELETE ON logged FOR EACH ROW INSERT INTO flat VALUES (1000 + OLD.id, 'gone');
    DELIMITER //
    CREATE FUNCTION sneak() RETURNS INT DETERMINISTIC BEGIN DELETE FROM big; RETURN 1; END //`,
  sqlite: `CREATE TABLE late (id INT REFERENCES t DEFERRABLE INITIALLY DEFERRED); CREATE VIEW over_big AS SELECT * FROM big;
    CREATE TRIGGER through INSTEAD OF DELETE ON over_big BEGIN DELETE FROM big WHERE id = OLD.id; END;`,
};

for (const engine of engines) {
  describe(engine.name, () => {
    const database = engine.create(`${numbered('t', 10)} ${numbered('big', 300)}
      CREATE TABLE counted (id ${engine.serial}, v VARCHAR(20));
      CREATE TABLE kid (parent INT, FOREIGN KEY (parent) REFERENCES t (id) ON DELETE CASCADE);
      CREATE TABLE people (id INT PRIMARY KEY, name VARCHAR(20), email VARCHAR(20), phone VARCHAR(20));
      INSERT INTO people VALUES (1, 'Ann', 'secret-mail', 'secret-phone');
      ${particular[engine.name]}`);
    const settings = writable(database, { pool_size: 1, allow_functions: ['sneak'] });
    const hasReturning = engine.flavour() === 'mariadb' || engine.name !== 'mysql';
    const only = (name, title, test) => name === engine.name && it(title, test);
    const valueAt = (id) => database.run(`SELECT v FROM t WHERE id = ${id}`);
    let gateway;
    before(async () => (gateway = await writer(settings)));
    after(() => gateway.stop());

    it('counts what it commits, and binds values as data', async () => {
      const text = "'); DROP TABLE t; é";
      assert.equal((await gateway.write('UPDATE t SET v = ? WHERE id = ?', { params: [text, '1'] })).text, '1 row affected.\n');
      assert.equal(valueAt(1), text);
      assert.equal((await gateway.write('DELETE FROM t WHERE id > 90')).text, '0 rows affected.\n');
      await gateway.refuse('INVALID_ARGUMENT', 'UPDATE t SET v = ? WHERE id = ?', { params: ['a'] });
      await gateway.failure('INVALID_ARGUMENT', 'run_write', {});
      await gateway.refuse('INVALID_ARGUMENT', 'DELETE FROM t WHERE id = 1', { statements: ['DELETE FROM t WHERE id = 2'] });
      assert.match(await gateway.refuse('QUERY_FAILED', 'UPDATE counted SET v = 1 WHERE idd = 1'), /\bid\b/);
    });

    it('keeps text that looks like a number as text', async () => {
      await gateway.write(['UPDATE t SET v = ? WHERE id = 6', 'UPDATE t SET v = ? WHERE id = 7'], { params: ['2.50', '2.5'] });
      await gateway.write('UPDATE t SET v = ? WHERE v = ?', { params: ['007', '2.50'] });
      assert.deepEqual([valueAt(6), valueAt(7)], ['007', '2.5']);
    });

    it('runs statements as one transaction, dealing the values in order', async () => {
      const statements = ['INSERT INTO t VALUES (?, ?)', 'UPDATE t SET v = ? WHERE id IN (2, 3) -- two', 'SELECT v FROM t WHERE id = ?'];
      const { text } = await gateway.write(statements, { params: [11, 'new', 'both', 11] });
      assert.equal(text, 'Statement 1: 1 row affected.\nStatement 2: 2 rows affected.\nStatement 3: It only reads.\nv\nnew\n');
      const failure = await gateway.refuse('QUERY_FAILED', ["UPDATE t SET v = 'lost' WHERE id = 2", "INSERT INTO t VALUES (1, 'again')"]);
      assert.match(failure, /Statement 2 of 2: [^]*Nothing was written/);
      assert.equal(valueAt(2), 'both');
    });

    it('shows a sample in a dry run, and changes nothing', async () => {
      const earlier = database.run('SELECT * FROM t ORDER BY id');
      const dry = (sql) => gateway.write(sql, { dryRun: true });
      assert.equal((await dry("UPDATE t AS x SET v = 'dry' WHERE x.id = 4")).text, '1 row would be affected.\nid,v\n4,dry\n');
      assert.equal((await dry("INSERT INTO t VALUES (40, 'dry')")).text, '1 row would be affected.\nid,v\n40,dry\n');
      if (engine.name !== 'postgres')
        assert.equal((await dry('DELETE FROM t WHERE id < 9 ORDER BY id DESC LIMIT 1')).text, '1 row would be affected.\nid,v\n8,v8\n');
      const { text, notes } = await dry('DELETE FROM t');
      assert.match(text, /^11 rows would be affected.\nid,v\n(.*\n){5}$/);
      assert.match(notes, /rolled back[^]*cascade this to the rows of kid[^]*need a person's approval/);
      assert.equal(database.run('SELECT * FROM t ORDER BY id'), earlier);
    });

    it('holds what is risky, by the sum over the statements', async () => {
      for (const sql of ['DELETE FROM big', "UPDATE t SET v = 'x' WHERE 1 = 1", 'DROP TABLE big', 'ALTER TABLE big ADD x INT']) await gateway.hold(sql);
      assert.match((await gateway.hold('DELETE FROM big WHERE id <= 101')).text, /101 rows, more than 100[^]*\nid,v\n/);
      await gateway.hold(['DELETE FROM big WHERE id <= 60', 'DELETE FROM big WHERE id <= 120']);
      assert.equal(database.run("SELECT count(*) FROM big WHERE v <> 'x'"), '300');
      assert.equal((await gateway.write('UPDATE big SET v = v WHERE id <= 100')).text, '100 rows affected.\n');
    });

    it('judges a WHERE with its values, and quotes none of them', async () => {
      const sql = 'UPDATE t SET v = v WHERE CAST(? AS CHAR(5)) IS NULL OR v LIKE ?';
      assert.equal((await gateway.write(sql, { params: ['on', 'nothing'] })).text, '0 rows affected.\n');
      await gateway.write("DELETE FROM t WHERE ? = '' OR v = ?", { params: ['é', 'é'] });
      await gateway.hold(sql, { params: [null, 'nothing'] });
      assert.match((await gateway.hold(sql, { params: ['on', '%'] })).text, /: its WHERE does not choose among the rows of the table\.\n/);
    });

    it('says first that the plan of a transaction leaves a statement out', async () => {
      database.run('CREATE TABLE keyless (n INT)');
      await gateway.write(['INSERT INTO keyless VALUES (1)', 'UPDATE t SET v = v WHERE id = 5']);
      assert.match(askState(settings, "SELECT rollback_plan FROM sluice_state_audit WHERE sql LIKE '%keyless%'"), /^-- INCOMPLETE: .* statement 1\./);
    });

    it('records a plan that undoes the write', async () => {
      const state = () => database.run('SELECT * FROM t ORDER BY id; SELECT * FROM counted');
      const earlier = state();
      await gateway.write(["UPDATE t SET v = 'undo me' WHERE id = 5", "INSERT INTO counted (v) VALUES ('undo me')"]);
      assert.notEqual(state(), earlier);
      database.run(askState(settings, "SELECT rollback_plan FROM sluice_state_audit WHERE sql LIKE '%undo me%'"));
      assert.equal(state(), earlier);
    });

    it('never lets run_query write on a connection that has just written', async () => {
      await gateway.write('UPDATE t SET v = v WHERE id = 1');
      await gateway.refusal('MCP_READ_ONLY', 'DELETE FROM big');
      if (engine.name !== 'sqlite') await gateway.refusal('MCP_READ_ONLY', 'SELECT sneak()');
      assert.equal(database.run('SELECT count(*) FROM big'), '300');
    });

    if (hasReturning) {
      it('finishes a write whose returned rows fill the page', () =>
        withWriter(writable(database, { confirm: 'never', max_rows: 3 }), async (free) => {
          const { text, notes } = await free.write(`INSERT INTO counted (v) VALUES ${rowsOf(5000, () => "('many')")} RETURNING v`);
          assert.equal(text, '5000 rows affected.\nv\nmany\nmany\nmany\n');
          assert.match(notes, /first 3 of the 5000/);
          assert.equal(database.run("SELECT count(*) FROM counted WHERE v = 'many'"), '5000');
        }));
    }

    it("keeps to the caller's tables and columns", () => {
      const grant = { tables: ['people', 't'], write_tables: ['people'], mask_columns: ['people.email'], deny_columns: ['people.phone'] };
      const more = { users: usersWith({ ann: ['clerk'] }), roles: { clerk: { sources: { db: grant } } } };
      return withWriter(writable(database, {}, more), async (guarded) => {
        const ann = guarded.as('ann');
        for (const sql of [
          'DELETE FROM t WHERE id = 1',
          'INSERT INTO people (id, name) SELECT id + 1, v FROM big',
          'UPDATE people SET name = email WHERE id = 1',
          'ALTER TABLE people RENAME COLUMN email TO bare',
          'DROP TABLE t',
          'CREATE VIEW people2 AS SELECT 1',
        ])
          await ann.failure('ACCESS_DENIED', 'run_write', { sql });
        await ann.failure('QUERY_FAILED', 'run_write', { sql: "DELETE FROM people WHERE phone LIKE 's%'" });
        await ann.failure('ACCESS_DENIED', 'add_record', { table: 't', values: { id: 60 } });

        const shown = [
          await ann.answer('run_write', { sql: 'DELETE FROM people WHERE id = 1', dryRun: true }),
          await ann.call('run_write', { sql: "UPDATE people SET name = 'x'" }),
          await ann.answer('update_record', { table: 'people', key: { id: 1 }, values: { name: 'Anna' } }),
          await ann.call('run_write', { sql: 'UPDATE people SET id = NULL WHERE id = 1' }),
        ];
        assert.doesNotMatch(JSON.stringify(shown), /secret|phone/);
        assert.match(shown[0].text, /\nid,name,email\n1,Ann,/);
        assert.equal(parseCsv(shown[2].text)[0].name, 'Anna');
      });
    });

    if (engine.name !== 'mysql') {
      it('reports a commit that the database refuses', async () => {
        assert.match(await gateway.refuse('QUERY_FAILED', 'INSERT INTO late VALUES (99)'), /foreign key[^]*Nothing was written/i);
        assert.equal(database.run('SELECT count(*) FROM late'), '0');
      });

      it('takes a change of schema into a transaction', async () => {
        const statements = ['CREATE TABLE fresh (id INT)', 'INSERT INTO fresh VALUES (1)'];
        const { approvalId } = await gateway.hold(statements);
        await gateway.refusal('QUERY_FAILED', 'SELECT * FROM fresh');
        gateway.decide(approvalId);
        await gateway.write(statements, { approvalId });
        assert.equal(await gateway.csv('SELECT * FROM fresh'), 'id\n1\n');
      });
    }

    it('lets a plain INSERT add many rows, but holds an upsert of as many', async () => {
      database.run('CREATE TABLE copied (id INT PRIMARY KEY, n INT)');
      const insert = 'INSERT INTO copied (id) SELECT id FROM big WHERE id <= 150';
      await gateway.write(insert);
      const upsert = engine.name === 'mysql' ? 'ON DUPLICATE KEY UPDATE n = 1' : 'ON CONFLICT (id) DO UPDATE SET n = 1';
      await gateway.hold(`${insert} ${upsert}`);
      if (engine.name !== 'postgres') await gateway.hold(insert.replace('INSERT', engine.name === 'mysql' ? 'REPLACE' : 'INSERT OR REPLACE'));
      assert.equal(database.run('SELECT count(*) - count(n) FROM copied'), '150');
    });

    only('postgres', 'counts the rows of a write inside WITH, and checks deferred constraints in a dry run', async () => {
      const { text } = await gateway.hold('WITH gone AS (DELETE FROM big WHERE id > 100 RETURNING 1) SELECT count(*) FROM gone');
      assert.match(text, /200 rows, more than 100/);
      await gateway.refuse('QUERY_FAILED', 'INSERT INTO late VALUES (99)', { dryRun: true });
      assert.match((await gateway.hold('TRUNCATE big')).text, /300 rows would be affected/);
    });

    only('postgres', 'writes for a login that may not read', async (t) => {
      const url = Object.assign(new URL(database.direct), { username: database.name, password: 'blind' });
      database.run(`CREATE ROLE ${database.name} LOGIN PASSWORD 'blind'; GRANT INSERT ON counted TO ${database.name}`);
      t.after(() => database.run(`DROP OWNED BY ${database.name}; DROP ROLE ${database.name}`));
      await withWriter(writable({ url: url.href }), async (blind) => {
        const { text, notes } = await blind.answer('add_record', { table: 'counted', values: { v: 'unseen' } });
        assert.deepEqual([text, notes], ['1 row affected.\n', 'The stored row could not be read back.']);
      });
      assert.equal(database.run("SELECT count(*) FROM counted WHERE v = 'unseen'"), '1');
    });

    only('postgres', 'holds a change of schema without queueing for its lock', async () => {
      await withWriter(writable(database), async (other) => {
        const busy = other.call('run_query', { sql: 'SELECT pg_sleep(600) FROM big' }).catch(() => {});
        await eventually(() => database.running('pg_sleep') === 1, 'the table is in use');
        assert.match((await gateway.hold('DROP TABLE big')).text, /its table is in use/);
        database.disconnectAll();
        await busy;
      });
    });

    only('sqlite', 'counts the rows of a write through a view', async () => {
      assert.match((await gateway.hold('DELETE FROM over_big WHERE id > 100')).text, /200 rows, more than 100/);
    });

    only('mysql', 'counts a replaced row once, and shows warnings', async () => {
      assert.equal((await gateway.write("REPLACE INTO t VALUES (9, 'a'), (10, 'b')")).text, '2 rows affected.\n');
      assert.match((await gateway.write("UPDATE IGNORE t SET v = repeat('x', 30) WHERE id = 9")).notes, /truncated/);
    });

    only('mysql', 'never runs as a preview what a rollback would not undo', async () => {
      for (const sql of ['DELETE FROM flat WHERE id = 1', 'DELETE FROM over_flat WHERE id = 1', 'DELETE FROM logged WHERE id = 1', 'TRUNCATE big', 'DROP TABLE big']) {
        await gateway.refuse('SQL_BLOCKED', sql, { dryRun: true });
        await gateway.refuse('SQL_BLOCKED', ['DELETE FROM t WHERE id = 1', sql]);
      }
      await gateway.write("UPDATE logged SET v = 'safe' WHERE id = 1", { dryRun: true });

      const sql = 'DELETE FROM flat WHERE id <= 120';
      const { text, approvalId } = await gateway.hold(sql);
      assert.match(text, /120 rows would be affected[^]*It was not tried/);
      assert.equal(database.run('SELECT count(*) FROM flat; SELECT count(*) FROM big; SELECT count(*) FROM t WHERE id = 1'), '150\n300\n1');
      gateway.decide(approvalId);
      assert.equal((await gateway.write(sql, { approvalId })).text, '120 rows affected.\n');

      assert.match(await gateway.refuse('QUERY_FAILED', "INSERT INTO flat VALUES (1, 'stays'), (150, 'again')"), /may stay/);
      assert.equal(database.run('SELECT v FROM flat WHERE id = 1'), 'stays');
      await gateway.failure('INVALID_ARGUMENT', 'update_record', { table: 'flat', key: { v: 'none' }, values: { v: 'x' } });
      assert.equal((await gateway.answer('add_record', { table: 'flat', values: { id: 2, v: 'a' } })).text, 'id,v\n2,a\n');
    });
  });
}
