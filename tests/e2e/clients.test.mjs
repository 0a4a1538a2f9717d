// The official clients against the real program. tests/mcp covers the protocol itself.

import assert from 'node:assert/strict';
import { it } from 'node:test';

import { clients } from '../support/clients.mjs';
import { fixture, mysql, postgres, sqlite } from './support/engines.mjs';
import { program, settingsFile, start, withGateway } from './support/gateway.mjs';

const sources = Object.fromEntries([postgres, mysql, sqlite].map((engine) => [engine.name, { url: engine.create(fixture).url, tables: ['t'] }]));

async function useEverything(kind, client) {
  const text = async (name, input) => (await kind.callTool(client, { name, arguments: input })).content[0].text;
  assert.match(client.getInstructions(), /get_tables/);
  const { tools } = await client.listTools();
  assert.deepEqual(tools.slice(0, 5).map(({ name }) => name), ['list_sources', 'get_tables', 'get_columns', 'schema_context', 'run_query']);
  assert.equal((await text('list_sources', {})).match(/,ok,/g).length, 3);
  for (const dataSource of Object.keys(sources)) {
    assert.match(await text('get_tables', { dataSource }), /\bt,table,/);
    assert.match(await text('get_columns', { dataSource, table: 't' }), /t,id,.*,PK,/);
    assert.equal(await text('run_query', { dataSource, sql: 'SELECT v FROM t WHERE id = ?', params: ['9'] }), 'v\nv9\n');
    assert.match(await text('run_query', { dataSource, sql: 'DELETE FROM t' }), /^\[MCP_READ_ONLY\] /);
  }

  const { resources } = await client.listResources();
  assert.equal(resources.length, 3);
  for (const { uri } of resources) assert.match((await client.readResource({ uri })).contents[0].text, /,t,v,/);
  const [{ uriTemplate }] = (await client.listResourceTemplates()).resourceTemplates;
  const completed = await client.complete({ ref: { type: 'ref/resource', uri: uriTemplate }, argument: { name: 'source', value: 'my' } });
  assert.deepEqual(completed.completion.values, ['mysql']);
  const prompt = await client.getPrompt({ name: 'explore_source', arguments: { dataSource: 'sqlite' } });
  assert.match(prompt.messages[0].content.text, /'sqlite'/);
  await client.close();
}

for (const kind of clients) {
  it(`${kind.name} uses three engines in ${kind.revision} over HTTP`, () =>
    withGateway({ sources }, async (gateway) => useEverything(kind, await kind.connectHttp(gateway.url))));

  it(`${kind.name} uses three engines in ${kind.revision} over stdio`, async () =>
    useEverything(kind, await kind.connectStdio(program, ['stdio', settingsFile({ sources })], {}, { stderr: 'ignore' })));
}

it('keeps every client working across a restart', async () => {
  const file = settingsFile({ sources: { db: sources.sqlite } });
  const first = await start(['serve', file, '--listen', '127.0.0.1:0']);
  const connected = await Promise.all(clients.map((kind) => kind.connectHttp(first.url)));
  await first.stop();
  const second = await start(['serve', file, '--listen', new URL(first.url).host]);
  for (const [i, kind] of clients.entries()) {
    const { content } = await kind.callTool(connected[i], { name: 'run_query', arguments: { sql: 'SELECT 1 AS n' } });
    assert.equal(content[0].text, 'n\n1\n');
    await connected[i].close();
  }
  await second.stop();
});
