// The main ways to write, through the optional driver that TARGET names.

import assert from 'node:assert/strict';
import { it } from 'node:test';

import { required } from '../e2e/support/scratch.mjs';
import { targets as bridges } from '../e2e/targets/bridges.mjs';
import { targets as cppconn } from '../e2e/targets/cppconn.mjs';
import { targets as duckdb } from '../e2e/targets/duckdb.mjs';
import { numbered, withWriter, writable } from './support.mjs';

const { name, engine, source } = [...bridges, ...cppconn, ...duckdb].find((target) => target.name === required('TARGET'));
const database = engine.create(numbered('t', 3));
const hasKnownEngine = engine.name !== 'standard';

it(`${name}: commits, rolls back, holds and returns records`, () =>
  withWriter(writable(database, source(database)), async (gateway) => {
    const rowOf = async (tool, input) => (await gateway.answer(tool, { table: 't', ...input })).text.split('\n')[1];
    assert.equal((await gateway.write('UPDATE t SET v = ? WHERE id < ?', { params: ['é', 3] })).text, '2 rows affected.\n');
    assert.equal(await rowOf('add_record', { values: { id: 4, v: 'added' } }), '4,added');
    assert.equal(await rowOf('update_record', { key: { id: 3 }, values: { v: 'changed' } }), '3,changed');
    const failing = ['DELETE FROM t WHERE id = 1', "INSERT INTO t VALUES (2, 'again')"];
    const dry = ['DELETE FROM t WHERE id = 2', { dryRun: true }];
    if (hasKnownEngine) {
      await gateway.refuse('QUERY_FAILED', failing);
      assert.match((await gateway.write(...dry)).text, name === 'odbc_sqlite' ? /^1 row would/ : /^1 row would.*\nid,v\n2,é\n$/);
    } else {
      await gateway.refuse('SQL_BLOCKED', failing);
      await gateway.refuse('SQL_BLOCKED', ...dry);
    }
    assert.match((await gateway.hold('DELETE FROM t')).text, /4 rows would be affected/);
    await gateway.write('INSERT INTO t VALUES (5, NULL)');
    assert.match(await gateway.csv('SELECT v FROM t ORDER BY id'), /\né\né\nchanged\nadded\n\n$/);
  }));
