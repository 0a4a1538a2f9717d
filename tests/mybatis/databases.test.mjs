// What the tools produce is run on real databases.

import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';

import { mysql, postgres, sqlite } from '../e2e/support/engines.mjs';
import { serve } from '../e2e/support/gateway.mjs';
import { randomNumbers } from '../e2e/support/scratch.mjs';
import { mapperJava, mapperXml, statementsOf, workspace } from './support.mjs';

const keys = { postgres: 'SERIAL PRIMARY KEY', mysql: 'INT AUTO_INCREMENT PRIMARY KEY', sqlite: 'INTEGER PRIMARY KEY' };

const customers = `INSERT INTO shop_customer (id, full_name, mail, level, balance, active, created_at, deleted) VALUES
  (1, 'a sample', 'user@example.com', 2, 1.25, TRUE, '2024-03-01 00:00:00', 0),
  (102, 'O''Hara, (Jo)?', 'jo@example.com', 1, 20, FALSE, '2023-03-01 00:00:00', 0),
  (103, 'Zoë', NULL, 3, 30, TRUE, '2022-03-01 00:00:00', 0),
  (104, 'gone', NULL, 3, 40, TRUE, '2022-03-01 00:00:00', 1);`;

for (const engine of [postgres, mysql, sqlite]) {
  describe(engine.name, () => {
    const project = workspace();
    const order = `${engine.quote}order${engine.quote}`;
    const table = `CREATE TABLE shop_customer (id ${keys[engine.name]}, full_name VARCHAR(60), mail VARCHAR(60), ${order} INT, level INT,
      balance DECIMAL(30, 10), active BOOLEAN, created_at TIMESTAMP NULL, version INT, deleted INT);`;
    let database, gateway;
    before(async () => {
      database = engine.create(table + customers);
      gateway = await serve({ sources: { shop: { url: database.url } }, workspace: { root: project.root } });
    });
    after(() => gateway.stop());

    const render = async (statementId, params, filePath = mapperXml) =>
      (await gateway.answer('render_sql', { filePath, statementId, paramsJson: JSON.stringify(params) })).text;
    const column = async (sql) => (await gateway.rows('run_query', { sql })).map((row) => Object.values(row)[0]).join();
    /** The output of `check` after `script`, which is then undone. */
    const effect = (script, check) => database.run(`BEGIN; ${script}\n; ${check}; ROLLBACK;`).replaceAll(/[|\t]/g, ' ');

    test('rendered queries select the expected rows', async () => {
      const criteria = [{ singleValue: true, condition: 'level >', value: 2 }, { listValue: true, condition: 'id in', value: [1, 103] }];
      const oredCriteria = [{ valid: true, criteria }, { valid: false }, { valid: true, criteria: [{ noValue: true, condition: 'level = 1' }] }];
      for (const [id, params, ids, file] of [
        ['search', {}, '1,102,103'],
        ['search', { fullName: "'Hara, (Jo)?" }, '102'],
        ['search', { fullName: "x' OR 1=1 -- \\" }, ''],
        ['search', { filter: { fullName: 'Zoë' } }, '103'],
        ['search', { level: 2 }, '1,103'],
        ['search', { level: 1, fullName: '' }, '102'],
        ['search', { balance: 20.5, active: true }, '1'],
        ['search', { createdAt: '2023-01-01 00:00:00' }, '1,102'],
        ['find', 103, '103'],
        ['find', { customerId: 102 }, '102'],
        ['page', { ids: [1, 102, 103], sort: 'c.id DESC', take: 2, skip: 1 }, '102,1'],
        ['selectByExample', { oredCriteria, orderByClause: 'id' }, '102,103'],
        ['engine', {}, engine.name],
        ['idByEmail', { email: 'jo@example.com' }, '102', mapperJava],
        ['fromLevel', { least: 3 }, '103,104', mapperJava],
      ]) {
        assert.equal(await column(await render(id, params, file)), ids, `${id} ${JSON.stringify(params)}`);
      }
    });

    test('samples turn the branches on, and run', async () => {
      for (const id of ['search', 'find', 'page', 'selectByExample']) assert.equal(await column(await render(id)), '1', id);
      assert.equal((await render('search')).match(/AND|WHERE/g).length, 6);
      assert.equal(effect(await render('change'), 'SELECT full_name FROM shop_customer WHERE id = 1'), 'sample');
    });

    test('rendered writes change the expected rows', async () => {
      const names = 'SELECT id, full_name FROM shop_customer WHERE';
      assert.equal(effect(await render('addWithKey', { fullName: 'new' }), `${names} full_name = 'new'`), '42 new');
      assert.equal(effect(await render('change', { id: 102, balance: -5 }), `${names} balance = 25`), "102 O'Hara, (Jo)?");
      assert.equal(effect(await render('purge', { level: 3 }), 'SELECT count(*) FROM shop_customer'), '2');
      const added = await render('addAll', [{ fullName: 'x', level: 7 }, { fullName: 'y', level: 7 }]);
      assert.equal(effect(`DELETE FROM shop_customer; ${added}`, 'SELECT full_name FROM shop_customer WHERE mail IS NULL ORDER BY 1'), 'x\ny');
    });

    test('any text comes back as it went in, through a mapper and through a log', async () => {
      const random = randomNumbers(9);
      const pieces = ["'", '"', '\\', '?', ', ', '(', ')', '--', '/*', '#{x}', '${x}', '$$', '%', 'é', '😀', '\n', 'null', ';', 'a', '  '];
      for (let round = 0; round < 25; ++round) {
        const [a, b] = [0, 1].map(() => `<${Array.from({ length: random(8) }, () => pieces[random(pieces.length)]).join('')}>`);
        const rendered = await gateway.answer('render_sql', { xmlSnippet: "SELECT #{a} AS a, '?' AS q, #{b} AS b", paramsJson: JSON.stringify({ a, b }) });
        const logText = `==>  Preparing: SELECT ? AS a, '?' AS q, ? AS b\n==> Parameters: ${a}(String), ${b}(String)\n<==      Total: 1`;
        const restored = await gateway.answer('render_logs', { logText });
        for (const { text: sql } of [rendered, restored]) assert.deepEqual(await gateway.rows('run_query', { sql }), [{ a, q: '?', b }], sql);
      }
    });

    test('restored queries select the expected rows', async () => {
      const sql = 'select id from shop_customer where full_name=? and active=? and created_at<? and balance-?>25';
      const bind = (n, type, value) => `TRACE 1 --- [main] org.hibernate.orm.jdbc.bind : binding parameter (${n}:${type}) <- [${value}]`;
      const set = (n, type, value) =>
        `TRACE [main] StatementCreatorUtils : Setting SQL statement parameter value: column index ${n}, parameter value [${value}], value class [${type}], SQL type unknown`;
      const name = "O'Hara, (Jo)?";
      const logText = [
        `DEBUG [main] a.B.c : ==>  Preparing: ${sql}`,
        `DEBUG [main] a.B.c : ==> Parameters: ${name}(String), false(Boolean), 2023-03-01T00:01(LocalDateTime), -6(Integer)`,
        `Hibernate: ${sql}`,
        ...[['VARCHAR', name], ['BOOLEAN', false], ['TIMESTAMP', '2023-03-01 00:01:00.0'], ['NUMERIC', -5.5]].map((value, i) => bind(i + 1, ...value)),
        `DEBUG [main] JdbcTemplate : Executing prepared SQL statement [${sql}]`,
        ...[['java.lang.String', name], ['java.lang.Boolean', false], ['java.util.Date', 'Wed Mar 01 00:01:00 UTC 2023'], ['java.lang.Long', -6]].map((value, i) => set(i + 1, ...value)),
      ].join('\n');
      assert.equal(database.run((await gateway.answer('render_logs', { logText })).text), '102\n102\n102');
    });

    test("an entity's four statements run in turn", async () => {
      const fresh = engine.create(table);
      const [insert, update, select, remove] = statementsOf((await gateway.answer('crud_sql', { className: 'Customer' })).text).map(([, sql]) => sql);
      assert.match(fresh.run(`${insert}; ${update}; ${update}; ${select};`), /^1[|\t]sample2[|\t]user2@example.com/);
      assert.equal(fresh.run(`${remove}; ${select}; SELECT version, deleted FROM shop_customer;`).replace('\t', '|'), '2|1');
    });

    test('a mapper goes to render_sql, explain, perf_advice and the history', async () => {
      const place = project.at(mapperXml, '<choose>');
      const { text: sql } = await gateway.answer('render_sql', { ...place, paramsJson: '{"fullName": "Hara"}' });
      assert.match((await gateway.answer('explain', { sql })).text, /shop_customer|SCAN c|\bc\b/);
      assert.match((await gateway.answer('perf_advice', { sql })).text, /wildcard/);
      const history = (await gateway.answer('history_search', { sourceFile: 'CustomerMapper.xml', keyword: '%Hara%' })).text;
      assert.match(history, /CustomerMapper\.xml[,:]11,com\.shop\.mapper\.CustomerMapper\.search/);
    });

    test('mapper_check finds the names that the catalog lacks, in any branch', async () => {
      const { text } = await gateway.answer('mapper_check', { filePath: 'src/main/resources/mapper/FaultyMapper.xml' });
      assert.match(text, /^high unknown-column \(line 16\): .*levle/m);
      assert.match(text, /^high unknown-table \(line 20\): .*shop_custmer/m);
      assert.doesNotMatch((await gateway.answer('mapper_check', { filePath: mapperXml, simulate: true })).text, /unknown-/);
    });
  });
}
