import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { program, start } from '../e2e/support/gateway.mjs';
import { root, run, scratchFolder } from '../e2e/support/scratch.mjs';

const folder = scratchFolder();
const file = path.join(folder, 'records.db');
const stored = () => run(['sqlite3', file, 'SELECT * FROM metrics_and_data']);
const row = '1|Engineering|Search service|Live|Needs an index|\n';

it('queries, adds and updates a record through the demo', () => {
  const output = run([process.execPath, path.join(root, 'tests/demos/records.js'), program, folder]);
  assert.match(output, /1,Engineering,Search service,Planned,Needs an index,\n/);
  assert.ok(output.endsWith('1,Engineering,Search service,Live,Needs an index,\n\n'), output);
  assert.equal(stored(), row);
});

it('only queries unless READ_ONLY says otherwise', async (test) => {
  fs.writeFileSync(path.join(folder, '.env'), `DB_PATH=${file}\r\n`);
  const gateway = await start(['serve', path.join(folder, 'records.toml'), '--listen', '127.0.0.1:0']);
  test.after(() => gateway.stop());
  assert.deepEqual((await gateway.send('tools/list')).result.tools.map(({ name }) => name), ['query_data_source']);
  assert.equal((await gateway.rows('query_data_source', { category: 'engineering' })).length, 1);
  await gateway.failure('MCP_READ_ONLY', 'update_database_record', { id: 1, status: 'Gone' });
  assert.equal(stored(), row);
});
