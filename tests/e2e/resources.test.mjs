import assert from 'node:assert/strict';
import { it } from 'node:test';

import { clients } from '../support/clients.mjs';
import { fixture, sqlite } from './support/engines.mjs';
import { withGateway } from './support/gateway.mjs';
import { eventually } from './support/scratch.mjs';

const withTables = (count) => ({ url: sqlite.create(Array.from({ length: count }, (_, i) => `CREATE TABLE t${i} (n);`).join('')).url });

it('pages through the tables of every source', () =>
  withGateway({ sources: { a: withTables(500), b: withTables(0), c: withTables(620) } }, async (gateway) => {
    const sizes = [];
    const uris = new Set();
    let cursor;
    do {
      const { result } = await gateway.send('resources/list', { cursor });
      sizes.push(result.resources.length);
      for (const { uri } of result.resources) uris.add(uri);
      cursor = result.nextCursor;
    } while (cursor);
    assert.deepEqual([sizes, uris.size], [[500, 500, 120], 1120]);
    assert.ok(uris.has('sluice://c///t619'));
    for (const bad of ['x', '9:0', '0:1x']) assert.equal((await gateway.send('resources/list', { cursor: bad })).error.code, -32602);
  }));

it('fails, rather than list nothing, when no source answers', () =>
  withGateway({ sources: { db: { url: `${withTables(0).url}.gone` } } }, async (gateway) => {
    assert.match((await gateway.send('resources/list')).error.message, /DATASOURCE_UNREACHABLE/);
  }));

it('reads and completes only what is exposed', () => {
  const { url } = sqlite.create('CREATE TABLE "a/b c" (x INT); CREATE TABLE Apple (y); CREATE TABLE apricot (z);');
  return withGateway({ sources: { db: { url, tables: ['a/*', 'apple'] } } }, async (gateway) => {
    for (const uri of ['sluice://db///a%2Fb+c', 'sluice://db///a%2Fb%20c']) {
      const { contents } = (await gateway.send('resources/read', { uri })).result;
      assert.deepEqual(contents, [{ uri, mimeType: 'text/csv', text: 'Catalog,Schema,Table,Column,DataType\n,,a/b c,x,INT\n' }]);
    }
    for (const uri of ['sluice://db///apricot', 'sluice://db///pear', 'sluice://other///Apple', 'sluice://db/Apple', 'file:///etc/passwd', 'sluice://db///%00']) {
      assert.match((await gateway.send('resources/read', { uri })).error.message, /not found/);
    }
    const ref = { type: 'ref/resource', uri: 'sluice://{source}/{catalog}/{schema}/{table}' };
    assert.deepEqual((await gateway.send('completion/complete', { ref, argument: { name: 'table', value: 'ap' } })).result.completion.values, ['Apple']);
  });
});

it('tells clients of both eras when the tables change', () => {
  const database = sqlite.create(fixture);
  return withGateway({ sources: { db: { url: database.url } } }, async (gateway) => {
    const told = [];
    const connected = await Promise.all(clients.slice(-2).map((kind) => kind.connectHttp(gateway.url, { onListChanged: (list) => told.push(list) })));
    await connected[0].listResources();
    database.run('CREATE TABLE added (n)');
    await eventually(() => told.length === 2, 'two notifications');
    assert.deepEqual(told, ['resources', 'resources']);
    await Promise.all(connected.map((client) => client.close()));
  });
});

it('keeps the statement of a prompt inside its fence', () =>
  withGateway({ server: { tool_prefix: 'shop' }, sources: { db: withTables(1) } }, async (gateway) => {
    assert.deepEqual((await gateway.send('prompts/list')).result.prompts.map(({ name }) => name), ['explore_source', 'diagnose_slow_query']);
    const sql = "SELECT '{source}' -- ```";
    const { text } = (await gateway.send('prompts/get', { name: 'diagnose_slow_query', arguments: { sql } })).result.messages[0].content;
    assert.ok(text.includes(`\n\`\`\`\`sql\n${sql}\n\`\`\`\`\n`) && text.includes('shop_explain'), text);
    assert.equal((await gateway.send('prompts/get', { name: 'explore_source', arguments: { dataSource: 'x' } })).error.code, -32602);
  }));
