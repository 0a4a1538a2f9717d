import assert from 'node:assert/strict';
import { it } from 'node:test';

import { fixture } from '../support/engines.mjs';
import { parseCsv } from '../support/gateway.mjs';

export default function ({ engine, using }) {
  const database = engine.create(fixture);
  const as = (name) => `AS ${engine.quote}${name}${engine.quote}`;
  const ids = `SELECT id ${as('id')} FROM t ORDER BY id`;

  it('binds parameters as values, never as SQL', () =>
    using(database, {}, async (gateway) => {
      const byName = `SELECT id ${as('id')} FROM t WHERE v = ?`;
      assert.equal(await gateway.csv(byName, { params: ['v3'] }), 'id\n3\n');
      for (const text of ["' OR '1'='1", "\\' OR 1=1 -- ", '?', '$1']) assert.equal(await gateway.csv(byName, { params: [text] }), 'id\n');
      assert.equal(await gateway.csv(byName, { params: [null] }), 'id\n');
      for (const id of [4, '4']) {
        assert.equal(await gateway.csv(`SELECT v ${as('v')} FROM t WHERE id = ? AND v <> '?' -- ?`, { params: [id] }), 'v\nv4\n');
      }
      assert.equal(await gateway.csv(`${ids} LIMIT ? OFFSET ?`, { params: ['2', 3] }), 'id\n4\n5\n');

      const awkward = 'it\'s "\\ 雪😀\n,';
      const echo = `SELECT coalesce(nullif(v, 'v1'), ?) ${as('x')} FROM t WHERE id = 1`;
      assert.deepEqual(parseCsv(await gateway.csv(echo, { params: [awkward.slice(0, 20)] })), [{ x: awkward }]);
      assert.equal(await gateway.csv(echo, { params: [''] }), 'x\n""\n');
      assert.match(await gateway.refusal('INVALID_ARGUMENT', byName, { params: ['a', 'b'] }), /Field 'params': expected 1 .*received 2/);
    }));

  it('gives JSON with types, numbers and nulls', () =>
    using(database, {}, async (gateway) => {
      const sql = `SELECT id ${as('a')}, v ${as('a')}, nullif(id, 1) ${as('b')}, 9007199254740993 ${as('c')} FROM t ORDER BY id`;
      const { columns, rows, truncated } = JSON.parse(await gateway.csv(sql, { format: 'json', maxRows: 2 }));
      assert.deepEqual(columns.map(({ name }) => name), ['a', 'a', 'b', 'c']);
      assert.match(columns[0].type, /int/i);
      assert.match(columns[1].type, /char/i);
      assert.deepEqual(rows, [[1, 'v1', null, '9007199254740993'], [2, 'v2', 2, '9007199254740993']]);
      assert.equal(truncated, true);

      const empty = JSON.parse(await gateway.csv(`SELECT id ${as('id')} FROM t WHERE id < 0`, { format: 'json' }));
      assert.deepEqual([empty.columns[0].name, empty.rows, empty.truncated], ['id', [], false]);
    }));

  it('pages by the offset that each note gives', () =>
    using(database, { max_rows: 4 }, async (gateway) => {
      const pages = [];
      for (let offset = 0; !Number.isNaN(offset); ) {
        const { text, notes } = await gateway.query(ids, { offset });
        assert.doesNotMatch(notes, /ORDER BY/);
        pages.push(text);
        offset = Number(/offset: (\d+)/.exec(notes)?.[1]);
      }
      assert.deepEqual(pages, ['id\n1\n2\n3\n4\n', 'id\n5\n6\n7\n8\n', 'id\n9\n10\n']);
      assert.equal((await gateway.query(`${ids} LIMIT 4`)).notes, '');
      assert.match((await gateway.query(ids, { maxRows: 1000 })).notes, /at most 4 rows/);
      assert.match((await gateway.query('SELECT id FROM t')).notes, /Without ORDER BY/);
      assert.equal(await gateway.csv(`${ids} DESC`, { maxRows: 2 }), 'id\n10\n9\n');
    }));

  it('ends a page at max_bytes, and cuts a huge cell between characters', () =>
    using(database, { max_bytes: '2KiB' }, async (gateway) => {
      const wide = await gateway.query(`SELECT ${engine.repeat('x', 600)} ${as('x')} FROM t ORDER BY id`);
      assert.equal(wide.text, `x\n${`${'x'.repeat(600)}\n`.repeat(3)}`);
      assert.match(wide.notes, /offset: 3/);

      const huge = await gateway.query(`SELECT id ${as('id')}, ${engine.repeat('雪', 300000)} ${as('body')} FROM t WHERE id = 7`);
      assert.match(huge.text, /^id,body\n7,雪{500,680}\n$/);
      assert.match(huge.notes, /'body' to the first \d+ of its 900000 bytes/);
    }));

  it('reports an error in the middle of a result, and carries on', () =>
    using(database, { pool_size: 1 }, async (gateway) => {
      await gateway.refusal('QUERY_FAILED', engine.failsMidway);
      assert.equal(await gateway.csv(ids, { maxRows: 1 }), 'id\n1\n');
    }));

  it('answers an unknown table or column with the close names', () =>
    using(engine.create('CREATE TABLE customer (id INT, first_name VARCHAR(9)); CREATE TABLE invoice (total INT);'), {}, async (gateway) => {
      assert.match(await gateway.refusal('QUERY_FAILED', 'SELECT * FROM custmers'), /Close names: customer\./i);
      assert.match(await gateway.refusal('QUERY_FAILED', 'SELECT id, firstname FROM customer'), /Close names: first_name\./i);
      const joined = 'SELECT c.id, i.totl FROM customer c, invoice i';
      assert.match(await gateway.refusal('QUERY_FAILED', joined), /Close names: total in invoice\./i);
      assert.match(await gateway.refusal('QUERY_FAILED', 'SELECT amont FROM (SELECT id AS amount FROM customer) c'), /Close names: amount\./i);
      assert.match(await gateway.refusal('QUERY_FAILED', 'SELECT zzzzzz FROM customer'), /There are: id, first_name\./i);
    }));
}
