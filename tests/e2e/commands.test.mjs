import assert from 'node:assert/strict';
import { it } from 'node:test';

import { fixture, sqlite } from './support/engines.mjs';
import { program, settingsFile, sluice, start, withGateway } from './support/gateway.mjs';
import { run, scratchFile } from './support/scratch.mjs';

const { file, url } = sqlite.create(fixture);

it('links no database client', () => {
  const libraries = run(['ldd', program]);
  assert.match(libraries, /libc\.so/);
  assert.doesNotMatch(libraries, /libpq|maria|mysql|sqlite|odbc|duckdb|jvm/);
});

it('explains itself', () => {
  const { status, stdout } = sluice(['--help']);
  assert.equal(status, 0);
  for (const command of ['serve', 'stdio', 'call', 'check', 'drivers', 'demo']) assert.match(stdout, new RegExp(`^  ${command} +[A-Z]`, 'm'));
  assert.match(sluice(['serve', '--help']).stdout, /--listen HOST:PORT/);
  for (const args of [[], ['serve'], ['postgres://app:hunter2@db/shop']]) {
    const mistake = sluice(args);
    assert.equal(mistake.status, 2);
    assert.doesNotMatch(mistake.stderr, /hunter2/);
  }
});

it('lists the drivers', () => assert.match(sluice(['drivers']).stdout, /mysql, mariadb.*postgres, postgresql.*sqlite/s));

it('call keeps data and notes apart, and exits 1 on a tool error', () => {
  const paged = sluice(['call', file, 'run_query', '-'], { input: '{"sql": "SELECT id FROM t ORDER BY id", "maxRows": 2}' });
  assert.deepEqual([paged.status, paged.stdout], [0, 'id\n1\n2\n']);
  assert.match(paged.stderr, /offset: 2/);
  for (const [args, message] of [
    [['run_query', '{"sql": "DROP TABLE t"}'], /^\[MCP_READ_ONLY\] /],
    [['run_query', '{"sql": '], /JSON/],
    [['run_query', '[]'], /JSON object/],
    [['run'], /no such tool.*run_query/],
  ]) {
    const { status, stdout, stderr } = sluice(['call', file, ...args]);
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, message);
  }
});

it('check reports each source, and fails if one does', () => {
  assert.equal(sluice(['check', file]).status, 0);
  const sources = { good: { url, tables: ['t', 'tt'] }, text: { url: `sqlite://${scratchFile('a.db', 'no database at all, only some text')}` } };
  const { status, stdout } = sluice(['check', settingsFile({ sources })]);
  assert.equal(status, 1);
  assert.match(stdout, /good +SQLite +3\.\S+ +read-only +1 +ok\n/);
  assert.match(stdout, /warning: good: no table matches 'tt'/);
  assert.match(stdout, /error: text: .*not a database/);
});

it('demo serves the shop and prints settings for clients', async () => {
  const gateway = await start(['demo', '--listen', '127.0.0.1:0']);
  assert.equal(await gateway.csv('SELECT count(*) AS n FROM monthly_revenue'), 'n\n24\n');
  await gateway.stop();
  assert.ok(gateway.output().includes(`claude mcp add --transport http sluice ${gateway.url}`));
  const [cursor, code] = gateway.output().match(/\{.*\}/g).map((line) => JSON.parse(line));
  assert.deepEqual([cursor.mcpServers.sluice.url, code.servers.sluice.url], [gateway.url, gateway.url]);
});

it('refuses to listen beyond loopback unless anonymous callers are allowed', () =>
  withGateway({ sources: { db: { url } } }, (first) => {
    // The port is taken, so nothing is opened to the network even when the check is passed.
    const listen = `0.0.0.0:${new URL(first.url).port}`;
    const { status, stderr } = sluice(['serve', file, '--listen', listen]);
    assert.equal(status, 1);
    assert.match(stderr, /allow_anonymous/);
    assert.match(sluice(['serve', file, '--listen', listen, '--allow-anonymous']).stderr, /cannot listen/i);
    assert.match(sluice(['serve', settingsFile({ server: { allow_anonymous: true, listen }, sources: { db: { url } } })]).stderr, /cannot listen/i);
  }));

it('names every bad argument at once', () =>
  withGateway({ sources: { a: { url }, b: { url } } }, async (gateway) => {
    assert.equal(
      await gateway.failure('INVALID_ARGUMENT', 'run_query', { sql: 5, params: [[]], maxRows: 0, offset: 1.5, format: 'xml', max_rows: 1 }),
      "[INVALID_ARGUMENT] Input validation error: Field 'dataSource': required, expected string (one of a, b); " +
        "Field 'sql': expected string, received number; " +
        "Field 'params': item 0: expected string, number, boolean or null, received array; Field 'maxRows': must be at least 1; " +
        "Field 'offset': expected integer, received 1.5; Field 'format': expected one of csv, json, received 'xml'; " +
        "Field 'max_rows': unknown field (did you mean 'maxRows'?)",
    );
    assert.match(await gateway.refusal('DATASOURCE_NOT_FOUND', 'SELECT 1', { dataSource: 'c' }), /one of: a, b/);
    assert.equal(await gateway.csv('SELECT 1 AS n', { dataSource: 'B', params: null, format: '', maxRows: null }), 'n\n1\n');
    await gateway.refusal('INVALID_ARGUMENT', `SELECT '${'x'.repeat(1 << 20)}'`, { dataSource: 'a' });
    assert.equal((await gateway.send('tools/call', { name: 'nothing' })).error.code, -32602);
  }));

it('declares flat schemas and true annotations', () =>
  withGateway({ sources: { db: { url } } }, async (gateway) => {
    for (const { inputSchema, annotations } of (await gateway.send('tools/list')).result.tools) {
      assert.deepEqual([annotations.readOnlyHint, annotations.destructiveHint], [true, false]);
      assert.doesNotMatch(JSON.stringify(inputSchema), /oneOf|anyOf|\$schema/);
      for (const { type, items } of Object.values(inputSchema.properties)) {
        assert.ok(['string', 'integer', 'boolean'].includes(type === 'array' ? items.type : type));
      }
    }
  }));

it('refuses a misspelt disabled tool, which would stay on', () => {
  const { status, stderr } = sluice(['check', settingsFile({ server: { disabled_tools: ['run-query'] }, sources: { db: { url } } })]);
  assert.equal(status, 1);
  assert.match(stderr, /did you mean run_query/);
});

it('prefixes tools and switches them off', () =>
  withGateway({ server: { tool_prefix: 'shop', disabled_tools: ['get_*'] }, sources: { db: { url } } }, async (gateway) => {
    const names = (await gateway.send('tools/list')).result.tools.map(({ name }) => name);
    assert.deepEqual(names.slice(0, 3), ['shop_list_sources', 'shop_schema_context', 'shop_run_query']);
    await gateway.failure('TOOL_DISABLED', 'shop_get_tables', {});
    assert.deepEqual((await gateway.send('resources/list')).result.resources, []);
    await gateway.answer('shop_run_query', { sql: 'SELECT 1' });
  }));
