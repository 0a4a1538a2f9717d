// Which tools, sources and logins a caller's roles add up to. tests/access covers tables and columns.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { it } from 'node:test';

import { fixture, mariadb, mysql, newName, postgres, psql, sqlite } from '../e2e/support/engines.mjs';
import { settingsFile, sluice, usersWith, withGateway } from '../e2e/support/gateway.mjs';
import { atExit, eventually, required, scratchFile } from '../e2e/support/scratch.mjs';

const all = { tables: ['*'] };
const sources = { shop: { url: sqlite.create(fixture).url }, payroll: { url: sqlite.create('CREATE TABLE pay (n)').url } };
const roles = {
  browser: { tools: ['get_*', 'list_sources'], sources: { shop: all } },
  asker: { tools: ['run_query'], sources: { payroll: all } },
  analyst: { sources: { shop: all } },
};
const users = usersWith({ browser: ['browser'], both: ['browser', 'asker'], analyst: ['analyst'], nobody: [] });
const toolsOf = async (client) => (await client.send('tools/list')).result.tools.map(({ name }) => name);

it('lists and runs only the tools that a role grants', () =>
  withGateway({ sources, roles, users }, async (gateway) => {
    assert.deepEqual(await toolsOf(gateway.as('browser')), ['list_sources', 'get_tables', 'get_columns']);
    await gateway.as('browser').refusal('ACCESS_DENIED', 'SELECT 1');
    assert.deepEqual((await gateway.as('browser').send('prompts/list')).result.prompts, []);

    assert.deepEqual(await toolsOf(gateway.as('both')), ['list_sources', 'get_tables', 'get_columns', 'run_query']);
    assert.equal(await gateway.as('both').csv('SELECT count(*) AS n FROM t', { dataSource: 'shop' }), 'n\n10\n');

    assert.deepEqual(await toolsOf(gateway.as('nobody')), []);
    await gateway.as('nobody').failure('ACCESS_DENIED', 'list_sources');
    assert.match(gateway.log(), /users\.nobody has no role/);
  }));

it('shows no trace of a source that is not granted', () =>
  withGateway({ sources, roles, users }, async (gateway) => {
    const analyst = gateway.as('analyst');
    assert.equal(await analyst.csv('SELECT count(*) AS n FROM t'), 'n\n10\n');
    const refusal = (dataSource) => analyst.refusal('DATASOURCE_NOT_FOUND', 'SELECT 1', { dataSource });
    assert.equal((await refusal('payroll')).replace('payroll', 'absent'), await refusal('absent'));

    const [{ uriTemplate }] = (await analyst.send('resources/templates/list')).result.resourceTemplates;
    const replies = await Promise.all([
      analyst.call('list_sources'),
      analyst.send('tools/list'),
      analyst.send('resources/list'),
      analyst.send('completion/complete', { ref: { type: 'ref/resource', uri: uriTemplate }, argument: { name: 'source', value: '' } }),
      analyst.send('prompts/get', { name: 'explore_source', arguments: { dataSource: 'other' } }),
      analyst.get('/readyz').then((reply) => reply.json()),
    ]);
    assert.doesNotMatch(JSON.stringify(replies), /\bpay/);
    assert.match(JSON.stringify(replies[3]), /"shop"/);

    const uri = (await gateway.as('both').send('resources/list')).result.resources.find(({ name }) => name === 'pay').uri;
    assert.match((await analyst.send('resources/read', { uri })).error.message, /not found/);
  }));

it('gives a caller without a key the role named anonymous, and else nothing', async () => {
  await withGateway({ sources, roles }, async (gateway) => assert.deepEqual(await toolsOf(gateway), []));
  await withGateway({ server: { allow_anonymous: true }, sources, users, roles: { ...roles, anonymous: roles.asker } }, async (gateway) => {
    assert.deepEqual(await toolsOf(gateway), ['run_query']);
    assert.equal(await gateway.csv('SELECT count(*) AS n FROM pay'), 'n\n0\n');
  });
});

it("has a user's rights in a shell only with --user", () => {
  const file = settingsFile({ sources, roles, users });
  const ask = (...more) => sluice(['call', file, 'run_query', '{"dataSource": "payroll", "sql": "SELECT 1 AS n"}', ...more]);
  assert.equal(ask().stdout, 'n\n1\n');
  assert.match(ask('--user', 'analyst').stderr, /^\[DATASOURCE_NOT_FOUND\] /);
  assert.match(ask('--user', 'stranger').stderr, /no such user/);
});

it('keeps the default list of tools under 8,000 bytes with 50 sources', () =>
  withGateway({ sources: Object.fromEntries(Array.from({ length: 50 }, (_, i) => [`warehouse_${i}`, sources.shop])) }, async (gateway) => {
    const reply = await gateway.send('tools/list');
    assert.equal(reply.result.tools.length, 11);
    assert.ok(reply.result.tools.every(({ annotations }) => annotations.readOnlyHint));
    const bytes = Buffer.byteLength(JSON.stringify(reply));
    assert.ok(bytes < 8000, `${bytes} bytes`);
  }));

it('reports rules that match nothing, in the log and in check', async () => {
  const settings = { sources, roles: { odd: { tools: ['run_qeury'], sources: { shop: { tables: ['t', 'gone'], mask_columns: ['t.w'] }, payroll: {} } } } };
  const expected = [/roles\.odd\.tools: no tool matches 'run_qeury'/, /shop: no table matches 'gone'/, /shop: .*t\.w/, /payroll grants no table/];
  for (const pattern of expected) assert.match(sluice(['check', settingsFile(settings)]).stdout, pattern);
  await withGateway(settings, (gateway) => eventually(() => expected.every((pattern) => pattern.test(gateway.log())), 'all are logged'));
});

it("applies row-level security through a role's own login on PostgreSQL", async () => {
  const server = required('SLUICE_TEST_POSTGRES_DIRECT_URL');
  const [east, west] = [newName(), newName()];
  psql(server, `CREATE ROLE ${east} LOGIN PASSWORD 'first'; CREATE ROLE ${west} LOGIN PASSWORD 'western'`);
  atExit(() => psql(server, `DROP ROLE ${east}, ${west}`));
  const database = postgres.create(`CREATE TABLE sale (owner text, n int); CREATE TABLE memo (n int);
    INSERT INTO sale VALUES ('${east}', 1), ('${west}', 2); ALTER TABLE sale ENABLE ROW LEVEL SECURITY;
    CREATE POLICY own ON sale USING (owner = current_user); GRANT SELECT ON sale, memo TO ${east}, ${west}`);
  const password_file = scratchFile('password', 'first\n');
  const settings = {
    sources: { db: { url: database.direct } },
    roles: {
      east: { sources: { db: { tables: ['sale'], user: east, password_file } } },
      west: { sources: { db: { ...all, user: west, password: 'western' } } },
      plain: { sources: { db: all } },
    },
    users: usersWith({ east: ['east'], west: ['west'], plain: ['plain'], mixed: ['plain', 'east'], torn: ['west', 'east'] }),
  };
  await withGateway(settings, async (gateway) => {
    const sales = (user) => gateway.as(user).csv('SELECT n FROM sale ORDER BY n');
    assert.deepEqual(await Promise.all(['east', 'west', 'plain', 'mixed', 'torn'].map(sales)), ['n\n1\n', 'n\n2\n', 'n\n1\n2\n', 'n\n1\n', 'n\n1\n']);
    await gateway.as('torn').refusal('ACCESS_DENIED', 'SELECT * FROM memo');
    assert.match(gateway.log(), /users\.torn reaches db with the login of role east/);

    psql(server, `ALTER ROLE ${east} PASSWORD 'second'`);
    fs.writeFileSync(password_file, 'second\n');
    database.disconnectAll();
    assert.equal(await sales('east'), 'n\n1\n');
    assert.doesNotMatch(gateway.log(), /first|second|western/);
  });
});

it("applies the database's grants through a role's own login on MySQL", async () => {
  const server = required('SLUICE_TEST_MYSQL_URL');
  const database = mysql.create(`${fixture} CREATE TABLE other (n INT)`);
  const user = newName();
  mariadb(server, `CREATE USER ${user} IDENTIFIED BY 'own'; GRANT SELECT ON ${database.name}.t TO ${user}`);
  atExit(() => mariadb(server, `DROP USER ${user}`));
  const settings = {
    sources: { db: { url: database.url } },
    roles: { own: { sources: { db: { ...all, user, password: 'own' } } } },
    users: usersWith({ own: ['own'] }),
  };
  await withGateway(settings, async (gateway) => {
    assert.equal(await gateway.as('own').csv('SELECT count(*) AS n, CURRENT_USER() AS who FROM t'), `n,who\n10,${user}@%\n`);
    assert.match(await gateway.as('own').refusal('QUERY_FAILED', 'SELECT * FROM other'), /denied/);
  });
});
