// Usage: node records.js SLUICE [FOLDER]
//
// Sets config/records.toml up in a folder, and uses its three tools through the official MCP client.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [sluice, given] = process.argv.slice(2);
const folder = given ?? fs.mkdtempSync(path.join(os.tmpdir(), 'records-'));
const config = new URL('../../config/', import.meta.url);
const settings = path.join(folder, 'records.toml');

execFileSync('sqlite3', [path.join(folder, 'records.db')], { input: fs.readFileSync(new URL('records.sql', config)) });
fs.copyFileSync(new URL('records.toml', config), settings);
fs.writeFileSync(path.join(folder, '.env'), 'DB_PATH=records.db\nREAD_ONLY=false\n');

const client = new Client({ name: 'records-demo', version: '1' });
await client.connect(new StdioClientTransport({ command: sluice, args: ['stdio', settings], env: { XDG_STATE_HOME: folder }, stderr: 'ignore' }));

/**
 * @param {string} name
 * @param {Record<string, string | number>} input
 */
async function show(name, input) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  console.log(`> ${name} ${JSON.stringify(input)}`);
  for (const { text } of /** @type {{text: string}[]} */ (content)) console.log(text.trimEnd());
  console.log();
  if (isError) process.exitCode = 1;
}

await show('query_data_source', { category: 'Engineering' });
await show('add_database_record', { category: 'Engineering', key_name: 'Search service', status: 'Planned', detail_one: 'Needs an index' });
await show('update_database_record', { id: 1, status: 'Live' });
await show('query_data_source', { category: 'Engineering' });

await client.close();
if (!given) fs.rmSync(folder, { recursive: true });
