import assert from 'node:assert/strict';
import { it } from 'node:test';

import { psql } from '../support/engines.mjs';
import { randomNumbers } from '../support/scratch.mjs';

const texts = ['', ' ', 'NULL', 'a,b', 'say "hi"', 'two\nlines', 'cr\rlf\r\n', '\\.', '\\x00', 'tab\t\u0001\u007f', '雪😀é', "it's", '007'];

const samples = {
  smallint: ['-32768', '0', '32767'],
  integer: ['-2147483648', '7'],
  bigint: ['-9223372036854775808', '9007199254740993'],
  numeric: ['NaN', 'Infinity', '-0.000000000000000000001', '123456789012345678901234567890.1230', '0.10'],
  real: ['3.4028235e38', '1.1', '-0', 'NaN', '1e-45'],
  float8: ['0.30000000000000004', '-Infinity', '5e-324', '1e15', '123456789.12345678'],
  money: ['1234.50', '-0.01'],
  boolean: ['t', 'f'],
  text: texts,
  'varchar(30)': texts,
  'char(12)': texts,
  bytea: ['\\x', '\\x00ff41', '\\x2c220a'],
  date: ['infinity', '0044-03-15 BC', '2024-02-29'],
  time: ['24:00', '01:02:03.000004'],
  timetz: ['01:02:03+05:45'],
  timestamp: ['2024-03-10 02:30:00.123456', '-infinity', '1582-10-10'],
  timestamptz: ['2024-03-31 01:30:00.5+02', '1900-01-01 00:00+00'],
  interval: ['1 year -2 days 03:04:05.6', '0'],
  uuid: ['a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'],
  json: ['{"a": 1e400, "a":  "\\u0000"}', 'null', '12345678901234567890'],
  jsonb: ['{"n": 12345678901234567890.10, "s": "a,\\"b"}', '[]'],
  xml: ['<a b="c">d,e</a>'],
  'bit(5)': ['10110'],
  varbit: ['', '1'],
  inet: ['::1', '10.0.0.1/8'],
  macaddr: ['08:00:2b:01:02:03'],
  point: ['(1.5,-2)'],
  int4range: ['[1,5)', 'empty'],
  tsvector: ["a:1 'b c':2"],
  'int[]': ['{}', '{{1,NULL},{3,4}}', '[0:1]={7,8}'],
  'text[]': ['{"a,b","",NULL,"\\""}'],
  mood: ['so, so'],
  pair: ['(1,"x y")', '(,)'],
  positive: ['5'],
};

export default function ({ engine, using, can }) {
  it('writes random tables of every type exactly as COPY does', () => {
    const random = randomNumbers(20240229);
    const pick = (list) => list[random(list.length)];
    const types = Object.keys(samples);
    const layouts = [types, ...types.map((type) => [type]), ...Array.from({ length: 10 }, () => Array.from({ length: 2 + random(6) }, () => pick(types)))];
    const tables = layouts.map((layout, n) => {
      const value = (type) => (random(6) === 0 ? 'NULL' : `$v$${pick(samples[type])}$v$`);
      const rows = Array.from({ length: 40 }, () => `(${layout.map(value)})`);
      const columns = layout.map((type, i) => `"${pick(['c', 'A,b', 'q""', '雪'])}${i}" ${type}`);
      return `CREATE TABLE t${n} (${columns}); INSERT INTO t${n} VALUES ${rows};`;
    });
    const database = engine.create(`CREATE TYPE mood AS ENUM ('so, so'); CREATE TYPE pair AS (a int, b text);
      CREATE DOMAIN positive AS int CHECK (VALUE > 0); ${tables.join('\n')}`);

    return using(database, { max_bytes: '1MiB' }, async (gateway) => {
      const copies = psql(database.direct, tables.map((_, n) => `COPY t${n} TO STDOUT (FORMAT csv, HEADER);\n\\echo ===\n`).join('')).split('===\n');
      for (const n of tables.keys()) assert.equal(await gateway.csv(`TABLE t${n}`), copies[n], layouts[n].join());
    });
  });

  it('makes a JSON number only of what a double holds', () =>
    using(engine.create("CREATE TYPE mood AS ENUM ('ok')"), {}, async (gateway) => {
      const sql = `SELECT 9007199254740991, -9007199254740992, 0.10, 0.12345678901234567890, 'NaN'::float8, 1e-7::float8, true,
                          '\\x00ff'::bytea, '{"n": 1}'::jsonb, ARRAY[1], 'ok'::mood, ''`;
      const { columns, rows } = JSON.parse(await gateway.csv(sql, { format: 'json' }));
      assert.deepEqual(rows, [[9007199254740991, '-9007199254740992', 0.1, '0.12345678901234567890', 'NaN', 1e-7, true, '\\x00ff', '{"n": 1}', '{1}', 'ok', '']]);
      if (can('type names')) assert.deepEqual(columns.slice(5, 11).map(({ type }) => type), ['double precision', 'boolean', 'bytea', 'jsonb', 'integer[]', 'mood']);
    }));

  it('is exact whatever the settings of the database', () => {
    const database = engine.create("CREATE TABLE t AS SELECT 'é' AS e", "ENCODING LATIN1 LOCALE 'C' TEMPLATE template0");
    const settings = ['extra_float_digits = -3', "bytea_output = 'escape'", 'standard_conforming_strings = off', 'escape_string_warning = off'];
    database.run(settings.map((setting) => `ALTER DATABASE ${database.name} SET ${setting};`).join(''));
    return using(database, { pool_size: 1 }, async (gateway) => {
      for (let round = 0; round < 2; ++round) {
        const sql = "SELECT e, 'ü' AS u, 0.1::float8 + 0.2 AS f, decode('00ff', 'hex') AS b, 'a\\'; DELETE' AS s FROM t";
        assert.equal(await gateway.csv(sql), "e,u,f,b,s\né,ü,0.30000000000000004,\\x00ff,a'; DELETE\n");
      }
      await gateway.refusal('SQL_BLOCKED', "SELECT 'a\\'', pg_advisory_lock(1) --'");
    });
  });

  if (can('invalid UTF-8')) {
    it('spells out bytes that are not UTF-8', () => {
      const database = engine.create("CREATE TABLE t AS SELECT E'caf\\xe9 雪' AS v", "ENCODING SQL_ASCII LOCALE 'C' TEMPLATE template0");
      return using(database, {}, async (gateway) => {
        const { text, notes } = await gateway.query('TABLE t');
        assert.equal(text, 'v\ncaf\\xe9 雪\n');
        assert.match(notes, /not valid UTF-8/);
      });
    });
  }

  it('takes $1 as well as ?, and leaves ? alone when there are no params', () =>
    using(engine.create(''), {}, async (gateway) => {
      assert.equal(await gateway.csv('SELECT $2::int - $1::int AS n, $2::int AS m', { params: [1, 5] }), 'n,m\n4,5\n');
      assert.equal(await gateway.csv('SELECT ?::bool AS b, ?::numeric AS n', { params: [true, '0.10'] }), 'b,n\nt,0.10\n');
      assert.equal(await gateway.csv(`SELECT '{"a": 1}'::jsonb ?| ARRAY['a'] AS has`, { params: [] }), 'has\nt\n');
      const big = await gateway.send('tools/call', '{"name": "run_query", "arguments": {"sql": "SELECT ?::numeric AS n", "params": [12345678901234567890.123]}}');
      assert.equal(big.result.content[0].text, 'n\n12345678901234567890.123\n');
    }));
}
