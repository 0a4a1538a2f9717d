import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { fixture } from '../support/engines.mjs';
import { root, scratchFolder } from '../support/scratch.mjs';

export default function ({ engine, using, can }) {
  if (!can('sample statements')) return;

  it('gives each sample statement its result or its refusal, and changes nothing', () => {
    const database = engine.create(fixture);
    const folder = scratchFolder();
    const lines = fs.readFileSync(path.join(root, 'tests/sql/cases.jsonl'), 'utf8').trim().split('\n');
    const cases = lines.map((line) => JSON.parse(line)).filter(({ engines }) => engines.includes(engine.name) || engines.includes(engine.flavour()));
    assert.ok(cases.length > 0);
    const before = database.run('SELECT * FROM t ORDER BY id');

    return using(database, {}, async (gateway) => {
      const wrong = [];
      for (const { sql, csv, refused } of cases.filter((sample) => sample.refused || can(sample.sql))) {
        const { text, isError } = await gateway.call('run_query', { sql: sql.replaceAll('{dir}', folder) });
        const right = refused ? isError && text.startsWith(`[${refused}] `) : !isError && text === (csv ?? text);
        if (!right) wrong.push({ sql, expected: refused ?? csv, text });
      }
      assert.deepEqual(wrong, []);
      assert.equal(database.run('SELECT * FROM t ORDER BY id'), before);
      assert.deepEqual(fs.readdirSync(folder), []);
    });
  });
}
