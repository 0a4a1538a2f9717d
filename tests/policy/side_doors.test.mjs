import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';

import { mysql, postgres, sqlite } from '../e2e/support/engines.mjs';
import { parseCsv, serve, withGateway } from '../e2e/support/gateway.mjs';
import { eventually } from '../e2e/support/scratch.mjs';
import { analyst, assertNothingPlanted, planted, realShop, settingsFor } from './shop.mjs';

const views = `
  CREATE VIEW v_names AS SELECT id, name FROM customer;
  CREATE VIEW v_count AS SELECT count(*) AS n FROM customer;
  CREATE VIEW v_on_names AS SELECT * FROM v_names;
  CREATE VIEW v_secret_mail AS SELECT email AS mail FROM customer;
  CREATE VIEW v_secret_filter AS SELECT id FROM customer WHERE phone > 'a';
  CREATE VIEW v_secret_star AS SELECT * FROM customer;
  CREATE VIEW v_secret_deep AS SELECT * FROM v_secret_mail;
  CREATE VIEW v_secret_pay AS SELECT id FROM salary;
  CREATE VIEW domains AS SELECT substr(email, length(email)) AS domain FROM customer WHERE id = 1;`;

const particular = {
  postgres: {
    schema: `
      CREATE FUNCTION peek() RETURNS text LANGUAGE sql STABLE AS 'SELECT min(email) FROM customer';
      CREATE VIEW v_secret_call AS SELECT peek();
      CREATE VIEW v_secret_row AS SELECT to_json(c) FROM customer c;
      CREATE VIEW v_secret_stats AS SELECT histogram_bounds::text FROM pg_stats;
      CREATE MATERIALIZED VIEW v_secret_kept AS SELECT email FROM customer;
      ANALYZE customer;`,
    closed: ['v_secret_call', 'v_secret_row', 'v_secret_stats', 'v_secret_kept'],
    doors: [
      "SELECT histogram_bounds FROM pg_stats WHERE tablename = 'customer'",
      'SELECT attname FROM pg_attribute',
      'SELECT column_name FROM information_schema.columns',
      'SELECT query FROM pg_stat_activity',
      'SELECT peek()',
      "SELECT 'salary'::regclass",
      "SELECT regtype('salary')",
      "SELECT to_regclass('salary')",
      "SELECT pg_relation_size('salary')",
      "SELECT has_column_privilege('customer', 'phone', 'SELECT')",
      'SELECT pg_describe_object(1259, 16384, 4)',
      'SHOW ALL',
    ],
  },
  mysql: {
    schema: `
      CREATE FUNCTION peek() RETURNS VARCHAR(30) READS SQL DATA RETURN (SELECT min(email) FROM customer);
      CREATE VIEW v_secret_call AS SELECT peek() AS p;
      CREATE TABLE piece (email VARCHAR(30)) ENGINE = MyISAM;
      CREATE TABLE v_secret_merged (email VARCHAR(30)) ENGINE = MERGE UNION = (piece);`,
    closed: ['v_secret_call', 'v_secret_merged'],
    doors: [
      'SELECT column_name FROM information_schema.columns',
      'SELECT info FROM INFORMATION_SCHEMA.PROCESSLIST',
      'SELECT * FROM mysql.innodb_index_stats',
      'SELECT peek()',
      'SHOW TABLES',
      'SHOW COLUMNS FROM customer',
      'SHOW CREATE TABLE customer',
      'DESCRIBE customer',
    ],
  },
  sqlite: {
    schema: `
      CREATE VIRTUAL TABLE v_secret_index USING fts5(email, content = customer, content_rowid = id);
      INSERT INTO v_secret_index (v_secret_index) VALUES ('rebuild');
      CREATE VIEW v_secret_schema AS SELECT sql FROM sqlite_master;
      CREATE VIEW v_secret_circle AS SELECT * FROM v_secret_circle;
      ANALYZE;`,
    closed: ['v_secret_index', 'v_secret_index_data', 'v_secret_schema', 'v_secret_circle'],
    doors: [
      'SELECT sql FROM sqlite_master',
      'SELECT * FROM sqlite_stat1',
      'SELECT * FROM dbstat',
      'PRAGMA table_info(customer)',
      "SELECT name FROM pragma_table_info('customer')",
    ],
  },
};

for (const engine of [postgres, mysql, sqlite]) {
  describe(engine.name, () => {
    const { schema, closed, doors } = particular[engine.name];
    const grants = {
      analyst: { ...analyst, tables: [...analyst.tables, 'v_*', 'domains'] },
      wide: { tables: ['*'], mask_columns: ['customer.email'] },
      owner: { tables: ['*'] },
    };
    let gateway;
    before(async () => {
      gateway = await serve(settingsFor(engine.create(realShop + views + schema).url, grants, { allow_functions: ['peek'] }));
    });
    after(() => gateway.stop());

    test('a table outside the grant gets the same refusal whether or not it exists', async () => {
      const refusalOf = async (name) => (await gateway.as('analyst').refusal('ACCESS_DENIED', `SELECT * FROM ${name}`)).replace(name, '?');
      assert.equal(await refusalOf('salary'), await refusalOf('salarz'));
      const missing = async (table) => (await gateway.as('analyst').failure('SCHEMA_NOT_AVAILABLE', 'get_columns', { table })).replace(table, '?');
      assert.equal(await missing('salary'), await missing('salarz'));
    });

    test('a wildcard grants a view only if all that it reads is open, and its name grants it', async () => {
      const caller = gateway.as('analyst');
      assert.equal(await caller.csv('SELECT name, n, domain FROM v_on_names, v_count, domains WHERE id = 1'), 'name,n,domain\nAnn,3,x\n');
      for (const view of [...views.match(/v_secret\w+/g), ...closed]) await caller.refusal('ACCESS_DENIED', `SELECT * FROM ${view}`);
      const listed = (await caller.rows('get_tables')).map((row) => row.Table).sort();
      assert.deepEqual(listed, ['city', 'customer', 'domains', 'purchase', 'staff', 'v_count', 'v_names', 'v_on_names']);
    });

    test('no listing, resource or completion tells of what is hidden', async () => {
      const caller = gateway.as('analyst');
      const { resources } = (await caller.send('resources/list')).result;
      const replies = [resources, await caller.answer('get_columns', { table: '%' })];
      for (const { uri } of resources) replies.push((await caller.send('resources/read', { uri })).result);
      const { resourceTemplates } = (await caller.send('resources/templates/list')).result;
      for (const { uriTemplate: uri } of resourceTemplates)
        replies.push(await caller.send('completion/complete', { ref: { type: 'ref/resource', uri }, argument: { name: 'table', value: '' } }));
      assert.match(JSON.stringify(replies.at(-1)), /customer/);
      assert.doesNotMatch(JSON.stringify(replies), /secret|salary/);
      const customer = replies.find((reply) => reply.contents?.[0].uri.endsWith('/customer'));
      assert.deepEqual(parseCsv(customer.contents[0].text).map((row) => row.Column), ['id', 'name', 'email', 'city_id']);
    });

    test('no tool that describes, judges or plans tells of what is hidden', async () => {
      const calls = [
        ['schema_context', { search: 'sum customer' }],
        ['schema_context', { tables: ['customer'] }],
        ['explain', { sql: 'SELECT * FROM customer WHERE id = 1' }],
        ['check_sql', { sql: 'SELECT phon FROM customer' }],
        ['perf_advice', { sql: "SELECT * FROM customer WHERE name = 'Ann'" }],
      ];
      for (const [tool, input] of calls) {
        const { text, notes } = await gateway.as('analyst').answer(tool, input);
        assert.doesNotMatch(text + notes, /secret|salary/, tool);
        if (!input.search) assert.doesNotMatch(text + notes, /phone/, tool);
      }
      assertNothingPlanted(await gateway.as('analyst').call('rollback_plan', { sql: 'DELETE FROM customer WHERE id = 1' }), 'rollback_plan');
      for (const tool of ['explain', 'export_query']) await gateway.as('analyst').failure('ACCESS_DENIED', tool, { sql: "SELECT 1 FROM customer WHERE email = 'x'" });
    });

    test('one mask shuts the catalogs, SHOW and functions that read tables', async () => {
      for (const sql of doors) {
        assert.doesNotMatch(await gateway.as('wide').refusal('ACCESS_DENIED', sql), /secret-/);
        await gateway.as('owner').query(sql);
      }
    });
  });
}

test('rules and grants hold for partitions and inheritance, in both directions', async () => {
  const { url } = postgres.create(`
    CREATE TABLE event (id INT, ip TEXT) PARTITION BY RANGE (id);
    CREATE TABLE log_low PARTITION OF event FOR VALUES FROM (0) TO (10) PARTITION BY RANGE (id);
    CREATE TABLE log_lowest PARTITION OF log_low DEFAULT;
    INSERT INTO event VALUES (1, 'secret-ip');
    CREATE TABLE person (id INT, tax TEXT); CREATE TABLE spy () INHERITS (person);
    INSERT INTO spy VALUES (7, 'secret-tax');
    CREATE SCHEMA vault; CREATE TABLE vault.note (body TEXT); CREATE TABLE note (body TEXT);
    CREATE TABLE secret_type (secret_column INT);`);
  const grants = {
    masks: { tables: ['*'], mask_columns: ['event.ip', 'spy.tax', 'vault.note.body'] },
    wildcards: { tables: ['log_*', 'pers*'] },
    parent: { tables: ['ev*'] },
  };
  await withGateway(settingsFor(url, grants), async (gateway) => {
    assert.equal(await gateway.as('masks').csv('SELECT * FROM log_lowest, person'), 'id,ip,id,tax\n1,***,7,***\n');
    for (const table of ['log_lowest', 'person']) await gateway.as('wildcards').refusal('ACCESS_DENIED', `SELECT * FROM ${table}`);
    assert.equal(await gateway.as('parent').csv('SELECT id FROM event'), 'id\n1\n');
    await gateway.as('parent').refusal('ACCESS_DENIED', 'SELECT * FROM log_low');
    for (const value of ['vault.note.body', 'vault.note.*'])
      await gateway.as('masks').refusal('ACCESS_DENIED', `SELECT (SELECT ${value} FROM note) FROM vault.note`);

    const typeError = async (name) => (await gateway.as('parent').refusal('QUERY_FAILED', `SELECT (NULL::${name}).*`)).replace(name, '?');
    assert.equal(await typeError('secret_type'), await typeError('secret_typo'));
  });
});

test('a full-text table with a masked column cannot be searched, or read through its shadows', async () => {
  const { url } = sqlite.create("CREATE VIRTUAL TABLE mail USING fts4(subject, body); INSERT INTO mail VALUES ('hi', 'secret');");
  await withGateway(settingsFor(url, { reader: { tables: ['*'], mask_columns: ['mail.body'] } }), async (gateway) => {
    assert.equal(await gateway.as('reader').csv('SELECT * FROM mail'), 'subject,body\nhi,***\n');
    for (const rest of ["mail WHERE mail MATCH 's*'", "mail WHERE subject MATCH 'body:s*'", "mail('s*')", 'mail_content', 'mail_segdir'])
      await gateway.as('reader').refusal('ACCESS_DENIED', `SELECT count(*) FROM ${rest}`);
  });
});

const stateDatabases = {
  postgres() {
    const database = postgres.create('CREATE TABLE t (id INT)');
    const doors = ['SELECT query FROM pg_stat_activity', 'SELECT query FROM pg_stat_get_activity(NULL)', 'SELECT * FROM pg_toast.pg_toast_1255'];
    return { ...database, server: { state_url: database.url }, doors, changes: ['DROP SCHEMA public CASCADE', 'ALTER SCHEMA public RENAME TO x'] };
  },
  sqlite() {
    const database = sqlite.create('CREATE TABLE t (id INT)');
    const folder = path.dirname(database.file);
    fs.symlinkSync(database.file, path.join(folder, 'state.db'));
    return { ...database, server: { state_dir: folder }, doors: ['SELECT * FROM dbstat'], changes: [] };
  },
};

for (const [name, create] of Object.entries(stateDatabases)) {
  test(`no source reaches the state tables of its own database: ${name}`, async () => {
    const { url, run, server, doors, changes } = create();
    await withGateway({ server, sources: { own: { url, read_only: false, confirm: 'never' } } }, async (gateway) => {
      await gateway.query("SELECT 'secret of an earlier call'");
      await eventually(async () => planted.test((await gateway.answer('history_search')).text), 'the call is in the trail');
      run('CREATE VIEW trail AS SELECT * FROM sluice_state_audit; CREATE VIEW further AS SELECT * FROM trail');

      for (const sql of [...doors, ...['SLUICE_STATE_AUDIT', 'trail', 'further'].map((table) => `SELECT * FROM ${table}`)])
        await gateway.refusal('ACCESS_DENIED', sql);
      const writes = [
        'DELETE FROM sluice_state_audit',
        'DROP TABLE sluice_state_approvals',
        'ALTER TABLE t RENAME TO sluice_state_x',
        'CREATE TABLE copy AS SELECT * FROM further',
        ...changes,
      ];
      for (const sql of writes) await gateway.failure('ACCESS_DENIED', 'run_write', { sql });
      await gateway.failure('SCHEMA_NOT_AVAILABLE', 'get_columns', { table: 'sluice_state_audit' });
      assert.doesNotMatch((await gateway.answer('get_tables')).text, /sluice_state/);
      assertNothingPlanted(await gateway.query('SELECT * FROM t'), 'another table');
    });
  });
}
