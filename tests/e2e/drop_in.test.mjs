// Someone who has run CData's JDBC server changes only the command.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { clients } from '../support/clients.mjs';
import { fixture, mysql, postgres, sqlite } from './support/engines.mjs';
import { parseCsv, program, sluice } from './support/gateway.mjs';
import { scratchFile } from './support/scratch.mjs';

function jdbcUrl({ url, file }, scheme) {
  if (file) return `jdbc:sqlite:${file}`;
  const { host, pathname, username, password } = new URL(url);
  return `jdbc:${scheme}://${host}${pathname}?user=${username}&password=${password}`;
}

const prp = (url, more = '') =>
  scratchFile('Shop.prp', `# Saved on Windows\r\nPrefix=shop\r\nDriverClass : a.Driver\r\nDriverPath C:\\\\a.jar\r\nJdbcUrl=\\\r\n  ${url}\r\n${more}`);

for (const [engine, scheme, place] of [
  [postgres, 'postgresql', (name) => `${name}/public`],
  [mysql, 'mysql', (name) => `/${name}`],
  [mysql, 'mariadb', (name) => `/${name}`],
  [sqlite, 'sqlite', () => '/'],
]) {
  it(`serves jdbc:${scheme} under CData's names, with no Java`, async () => {
    const { quote } = engine;
    const database = engine.create(`${fixture} CREATE TABLE ${quote}Café & Bar${quote} (n INT); CREATE TABLE hidden (n INT);`);
    const file = prp(jdbcUrl(database, scheme), 'Tables=t, [Caf\\u00e9 & Bar]\r\nServerName=Shop\r\nServerVersion=2.5\r\nLogFile=shop.log\r\n');
    const [kind] = clients;
    const client = await kind.connectStdio(program, [file], { JAVA_HOME: '/nowhere' });
    const text = async (name, input) => (await kind.callTool(client, { name, arguments: input })).content[0].text;
    try {
      assert.deepEqual([client.getServerVersion().name, client.getServerVersion().version], ['Shop', '2.5']);
      const { description } = (await client.listTools()).tools.find(({ name }) => name === 'shop_run_query');
      assert.ok(description.includes(`${quote}like this${quote}`) && description.toLowerCase().includes(scheme));

      assert.deepEqual(parseCsv(await text('shop_get_tables', { catalog: '', schema: '%' })).map((row) => row.Table), ['Café & Bar', 't']);
      assert.deepEqual(parseCsv(await text('shop_get_columns', { table: 'Caf%' })).map((row) => row.Column), ['n']);
      assert.equal(await text('shop_run_query', { sql: 'SELECT count(*) AS n FROM t' }), 'n\n10\n');
      assert.match(await text('shop_run_query', { sql: 'SELECT * FROM hidden' }), /^\[ACCESS_DENIED\]/);

      const start = `shop://${place(database.name)}/`;
      assert.deepEqual((await client.listResources()).resources.map(({ uri }) => uri), [`${start}Caf%C3%A9+%26+Bar`, `${start}t`]);
      const [{ mimeType, text: columns }] = (await client.readResource({ uri: `${start}Caf%C3%A9+%26+Bar` })).contents;
      assert.equal(mimeType, 'text/csv');
      assert.match(columns, /^Catalog,Schema,Table,Column,DataType\n\w*,\w*,Café & Bar,n,int/i);
      await assert.rejects(client.readResource({ uri: `${start}hidden` }), /not found/);
    } finally {
      await client.close();
    }
    assert.match(fs.readFileSync(path.join(path.dirname(file), 'shop.log'), 'utf8'), /source shop: connected to/);
  });
}

it('reports a connection that fails at start-up, and writes only protocol to standard output', () => {
  const wrong = jdbcUrl(postgres.create(''), 'postgresql').replace(/password=.*/, 'password=hunter2');
  const { stdout, stderr } = sluice([prp(wrong)], { input: '' });
  assert.equal(stdout, '');
  assert.match(stderr, /source shop: unreachable: .*authentication failed/);
  assert.doesNotMatch(stderr, /hunter2/);
});

it("leaves the connection strings of CData's own drivers to JDBC", () => {
  const { stdout } = sluice(['check', prp('jdbc:mysql:User=u;Password=hunter2;Server=h;', 'AllowFunctions=a, s.b\n')]);
  assert.match(stdout, /error: shop: .*(driver_path|scheme 'jdbc')/);
  assert.doesNotMatch(stdout, /hunter2/);
});

it('names all missing keys at once', () => {
  const { status, stderr } = sluice([scratchFile('Empty.PRP', 'Tables=a\n')]);
  assert.equal(status, 1);
  for (const key of ['Prefix', 'DriverClass', 'DriverPath', 'JdbcUrl']) assert.ok(stderr.includes(key), stderr);
});
