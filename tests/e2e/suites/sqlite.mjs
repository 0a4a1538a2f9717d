import assert from 'node:assert/strict';
import fs from 'node:fs';
import { it } from 'node:test';

import { fixture } from '../support/engines.mjs';
import { parseCsv } from '../support/gateway.mjs';
import { randomNumbers } from '../support/scratch.mjs';

export default function ({ engine, using, can }) {
  const database = engine.create(`${fixture}
    CREATE TABLE made (id INTEGER PRIMARY KEY AUTOINCREMENT, twice INT AS (id * 2), owner REFERENCES t);
    CREATE VIRTUAL TABLE docs USING fts5(body); INSERT INTO docs VALUES ('a sluice gate');
    CREATE TABLE docs_node (n); CREATE TABLE ft_content (body); CREATE VIRTUAL TABLE ft USING fts5(body, content = 'ft_content');
    CREATE TABLE mixed (v); INSERT INTO mixed VALUES ('007'), (7), (7.0), (x''), (''), (NULL), (9e999); ANALYZE;`);

  if (can('storage classes')) {
    it('keeps the storage class of each value', () =>
      using(database, {}, async (gateway) => {
        assert.equal(await gateway.csv('SELECT v FROM mixed'), 'v\n007\n7\n7.0\n\\x\n""\n\nInf\n');
        assert.deepEqual(JSON.parse(await gateway.csv('SELECT v FROM mixed', { format: 'json' })).rows.flat(), ['007', 7, 7, '\\x', '', null, 'Inf']);
        assert.equal(await gateway.csv('SELECT typeof(?) || typeof(?) || typeof(?) || ? AS k', { params: ['1', 1, 1.5, true] }), 'k\ntextintegerreal1\n');
      }));

    it('writes each real as the shortest text that reads back equal', () =>
      using(database, {}, async (gateway) => {
        const random = randomNumbers(7);
        const reals = Array.from({ length: 300 }, () => ((random(2e9) + 0.5) / (1 + random(1000))) * 10 ** (random(60) - 40));
        const text = await gateway.csv(`SELECT ${reals.map(() => '? * 1.0')}`, { params: reals });
        const digits = (number) => number.replace(/e.*|\D/g, '').replace(/^0+|0+$/g, '');
        for (const [i, cell] of text.split('\n')[1].split(',').entries()) {
          assert.equal(Number(cell), reals[i]);
          assert.equal(digits(cell), digits(String(reals[i])));
        }
      }));
  }

  if (can('invalid UTF-8')) {
    it('spells out bytes that are not UTF-8, and keeps NUL', () =>
      using(database, {}, async (gateway) => {
        const sql = "SELECT CAST(x'61ff0062e99b' AS TEXT) AS v";
        const { text, notes } = await gateway.query(sql);
        assert.equal(text, 'v\na\\xff\0b\\xe9\\x9b\n');
        assert.match(notes, /not valid UTF-8/);
        assert.deepEqual(JSON.parse(await gateway.csv(sql, { format: 'json' })).rows, [['a\\xff\0b\\xe9\\x9b']]);
      }));
  }

  if (can('notices')) {
    it('notes each quoted name that was taken for a string', () =>
      using(database, { pool_size: 1 }, async (gateway) => {
        const { text, notes } = await gateway.query('SELECT "id", "nmae" AS n FROM t WHERE "v" = "v2"');
        assert.equal(text, 'id,n\n2,nmae\n');
        assert.deepEqual(notes.match(/^"\w+"/gm), ['"nmae"', '"v2"']);
        assert.equal((await gateway.query('SELECT "x" FROM (SELECT "id" AS "x" FROM t)')).notes, '');
      }));
  }

  it('binds digits as a number or as text, by what they are compared with', () =>
    using(database, {}, async (gateway) => {
      for (const [from, params, count] of [
        ['t WHERE id * 10 > ?', ['75'], 3],
        ['t WHERE ? <= id / 4.0', ['2.50'], 1],
        ['t WHERE id % 5 IN (?, ?)', ['0', '1'], 4],
        ['t WHERE coalesce(id, 0) = ? OR abs(id) BETWEEN ? AND ?', ['1', '9', '10'], 3],
        ['(SELECT 1 FROM t GROUP BY id > 3 HAVING count(*) = ?)', ['7'], 1],
        ['(SELECT sum(id) AS total FROM t) WHERE total = ?', ['55'], 1],
        ['(SELECT max(id) FROM t HAVING max(id) > ?)', ['9'], 1],
        ['t WHERE (SELECT count(*) FROM t) = ?', ['10'], 10],
        ['t WHERE substr(v, 2) = ?', ['4'], 1],
        ["(SELECT strftime('%Y', '2024-05-06') AS year) WHERE year >= ? AND year < ?", ['2024', '2025'], 1],
        ['mixed WHERE v = ?', ['007'], 1],
      ]) {
        assert.deepEqual(await gateway.query(`SELECT count(*) AS n FROM ${from}`, { params }), { text: `n\n${count}\n`, notes: '', isError: false }, from);
      }
      assert.match((await gateway.query("SELECT 1 WHERE json_extract('[5]', '$[0]') = ?", { params: ['5'] })).notes, /CAST\(\? AS NUMERIC\)/);
    }));

  it('lists generated columns and virtual tables, without their insides', () =>
    using(database, {}, async (gateway) => {
      assert.equal((await gateway.answer('get_tables')).text, 'Table,Kind,Rows,Description\ndocs,table,,\ndocs_node,table,,\nft,table,,\nft_content,table,,\nmade,table,,\nmixed,table,7,\nt,table,10,\n');
      const columns = (await gateway.rows('get_columns', { table: 'made' })).map((row) => [row.Column, row.Nullable, row.Key, row.Default]);
      assert.deepEqual(columns, [['id', 'NO', 'PK', null], ['twice', 'YES', null, 'generated as id * 2'], ['owner', 'YES', 'FK t.id', null]]);
      assert.equal(await gateway.csv("SELECT highlight(docs, 0, '[', ']') AS h FROM docs WHERE docs MATCH 'gate'"), 'h\na sluice [gate]\n');
    }));

  it('keeps pragmas and the schema table to the exposed tables', () =>
    using(database, { tables: ['t', 'd*', 's*'] }, async (gateway) => {
      for (const sql of ['SELECT * FROM MAIN.T', 'PRAGMA table_info(t)', "SELECT * FROM t, json_each('[1]')"]) await gateway.query(sql);
      for (const from of ['sqlite_master', 'main.sqlite_schema', "pragma_table_info('mixed')", 'pragma_table_list', 'dbstat', "'mixed'", 't WHERE 7 IN mixed']) {
        await gateway.refusal('ACCESS_DENIED', `SELECT * FROM ${from}`);
      }
      await gateway.refusal('ACCESS_DENIED', 'PRAGMA table_info(mixed)');
    }));

  it('fails a statement that asks for gigabytes, and carries on', () =>
    using(database, {}, async (gateway) => {
      const blobs = Array.from({ length: 100 }, (_, i) => `zeroblob(${4e8 + i})`);
      assert.match(await gateway.refusal('QUERY_FAILED', `SELECT ${blobs}`), /out of memory|too big/);
      assert.match((await gateway.query('SELECT zeroblob(10000000)')).notes, /of its 10000000 bytes/);
    }));

  if (can('replaced files')) {
    it('follows a file that is replaced', () => {
      const [old, fresh] = ['old', 'fresh'].map((word) => engine.create(`CREATE TABLE t AS SELECT '${word}' AS v;`));
      return using(old, {}, async (gateway) => {
        assert.equal(await gateway.csv('SELECT v FROM t'), 'v\nold\n');
        fs.renameSync(fresh.file, old.file);
        assert.equal(await gateway.csv('SELECT v FROM t'), 'v\nfresh\n');
      });
    });
  }

  it('pages through 10,000 tables', () => {
    const names = Array.from({ length: 10000 }, (_, i) => `t${String(i).padStart(5, '0')}`);
    // Each CREATE reads the whole schema, so the rows are written directly.
    const rows = names.map((name) => `('view', '${name}', '${name}', 0, 'CREATE VIEW ${name} AS SELECT 1 AS n')`);
    const many = engine.create(`PRAGMA writable_schema = ON; INSERT INTO sqlite_schema VALUES ${rows};`);
    return using(many, {}, async (gateway) => {
      const listed = [];
      for (let more = true; more; ) {
        const { text, notes } = await gateway.answer('get_tables', { offset: listed.length });
        listed.push(...parseCsv(text).map((row) => row.Table));
        more = notes.includes(`offset: ${listed.length}`);
      }
      assert.deepEqual(listed, names);
      assert.match((await gateway.answer('get_columns', { table: 't%' })).notes, /offset: \d+/);
    });
  });
}
