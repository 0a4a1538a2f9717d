// How check_sql and perf_advice take their input, choose a source and keep to policy.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';

import { fixture, mysql, postgres, sqlite } from '../e2e/support/engines.mjs';
import { serve, usersWith, withGateway } from '../e2e/support/gateway.mjs';
import { randomNumbers, root, scratchFolder } from '../e2e/support/scratch.mjs';
import { largeInputs } from './large.mjs';
import { shop } from './shop.mjs';

const bothTools = ['check_sql', 'perf_advice'];
const places = (text) => [...text.matchAll(/^\w+ (\S+ \(line \d+, column \d+\))/gm)].map((match) => match[1]);

let database, gateway;
before(async () => {
  database = sqlite.create(shop(sqlite));
  gateway = await serve({ sources: { shop: { url: database.url, read_only: false } } });
});
after(() => gateway.stop());

const check = (sql, more) => gateway.answer('check_sql', { sql, ...more });

test('nothing is run, even on a writable source', async () => {
  for (const tool of bothTools) await gateway.answer(tool, { sql: 'DELETE FROM line; DROP TABLE memo' });
  assert.equal(database.run('SELECT count(*) FROM line; SELECT count(*) FROM memo'), '2000\n0');
});

test('good SQL gets one plain line', async () => {
  const sql = 'SELECT name FROM customer WHERE id = ?';
  assert.deepEqual(await check(sql), { text: 'No problems found.\n', notes: '', isError: false });
  assert.equal((await gateway.answer('perf_advice', { sql })).text, 'No performance problems found.\n');
});

test('each statement of a script is judged, with positions in the whole, however the file was saved', async () => {
  const script = "SELECT 'é;', nme FROM customer; -- why; not\n\nDELETE FROM\n  line;\nSELEC 1;\nINSERT INTO pair VALUES (1, 2);\nSELECT 'open";
  const expected = [
    'unknown-column (line 1, column 14)',
    'no-where (line 3, column 1)',
    'syntax (line 5, column 1)',
    'syntax (line 7, column 8)',
    'insert-without-columns (line 6, column 13)',
  ];
  for (const sql of [script, `\uFEFF${script.replaceAll('\n', '\r\n')}`]) assert.deepEqual(places((await check(sql)).text), expected);
});

test('a parenthesis that is never closed spoils only its own statement', async () => {
  const { text } = await check('SELECT (1; DELETE FROM line; -- done');
  assert.deepEqual(places(text), ['syntax (line 1, column 8)', 'no-where (line 1, column 12)']);
});

test('a table that the script makes or alters is not judged by the catalog', async () => {
  const { text, notes } = await check(`CREATE TABLE fresh (a INT); INSERT INTO fresh (a) VALUES (1);
    ALTER TABLE line ADD extra INT; UPDATE line SET extra = 1 WHERE id = 1;
    CREATE TRIGGER tidy AFTER INSERT ON fresh BEGIN SELECT CASE WHEN new.a THEN 1 END; DELETE FROM pair WHERE a = new.a; END;`);
  assert.equal(text, 'No problems found.\n');
  assert.match(notes, /3 of the statements are judged only by kind/);
});

test('at most 30 findings are given, the most severe, each on one short line', async () => {
  const sql = `${'INSERT INTO pair VALUES (1, 2);'.repeat(40)} DELETE FROM line WHERE '${'a\n'.repeat(5000)}' <> ''`;
  const { text, notes } = await check(sql);
  const lines = text.trimEnd().split('\n');
  assert.equal(lines.length, 30);
  assert.match(lines[0], /^high always-true-where .*\.\.\./);
  assert.ok(lines.every((line) => line.length < 900));
  assert.match(notes, /^11 more findings/);
});

test('a dialect means the only source if it fits, and else the text alone', async () => {
  assert.match((await check('SELECT nme FROM customer', { dialect: 'SQLite' })).text, /unknown-column/);
  const { text, notes } = await check('SELECT nme FROM customer WHERE a = $1 AND b ? c', { dialect: 'postgres' });
  assert.equal(text, 'No problems found.\n');
  assert.match(notes, /text alone, as postgres SQL/);
  assert.match((await check('SELECT 1', { dialect: 'mysql', dataSource: 'shop' })).notes, /read as sqlite SQL/);
  assert.match(await gateway.failure('INVALID_ARGUMENT', 'check_sql', { sql: 'SELECT 1', dialect: 'cobol' }), /'dialect'/);
  await gateway.failure('DATASOURCE_NOT_FOUND', 'check_sql', { sql: 'SELECT 1', dataSource: 'shoop' });
  await gateway.failure('INVALID_ARGUMENT', 'check_sql', { sql: ' -- nothing\n;' });
});

test('perf_advice notes an unknown table, and says what the text shows', async () => {
  const { text, notes } = await gateway.answer('perf_advice', { sql: "SELECT id FROM order_s WHERE a LIKE '%x'" });
  assert.match(text, /leading-wildcard/);
  assert.match(notes, /no table order_s in shop. Close names: orders/);
});

test('a source that cannot be reached leaves the text to go by', async () => {
  await withGateway({ sources: { gone: { url: `sqlite://${encodeURI(scratchFolder())}/absent.db` } } }, async (alone) => {
    const { text, notes } = await alone.answer('check_sql', { sql: 'DELETE FROM t' });
    assert.match(text, /^high no-where/);
    assert.match(notes, /text alone.*gone/);
  });
});

test('a restricted caller learns nothing of hidden tables and denied columns', async () => {
  const grant = { tables: ['customer', 'orders'], deny_columns: ['customer.email', 'orders.region'] };
  const settings = { sources: { shop: { url: database.url } }, users: usersWith({ ann: ['clerk'] }), roles: { clerk: { sources: { shop: grant } } } };
  await withGateway(settings, async (shared) => {
    const ann = shared.as('ann');
    for (const tool of bothTools) {
      const refusal = (table) => ann.failure('ACCESS_DENIED', tool, { sql: `SELECT 1; SELECT id FROM ${table}` });
      assert.equal((await refusal('line')).replaceAll('line', 'lime'), await refusal('lime'));
      for (const sql of ['SELECT *, emal FROM customer', 'INSERT INTO customer VALUES (1)', 'SELECT zzz FROM orders WHERE shop = 1']) {
        const { text, notes } = await ann.answer(tool, { sql });
        assert.doesNotMatch(text + notes, /email|region|by_place|count-mismatch/);
      }
    }
    const about = async (column) => (await ann.answer('check_sql', { sql: `SELECT ${column} FROM customer` })).text.replaceAll(column, '?');
    assert.equal(await about('email'), await about('ebail'));
  });
});

test('statements that are large in any way are judged, and those past the limits are not', async () => {
  for (const [name, sql] of Object.entries(largeInputs(50_000))) {
    for (const tool of bothTools) assert.doesNotMatch((await gateway.answer(tool, { sql })).text, /^high syntax/m, name);
  }
  assert.match((await check(`SELECT ${'('.repeat(600)}1${')'.repeat(600)}`)).text, /^high syntax .*nests/);
  await gateway.failure('INVALID_ARGUMENT', 'check_sql', { sql: `SELECT 1${' '.repeat(1 << 20)}` });
});

const corpus = fs.readFileSync(path.join(root, 'tests/sql/cases.jsonl'), 'utf8').trim().split('\n').map((line) => JSON.parse(line));

for (const engine of [postgres, mysql, sqlite]) {
  test(`no read that ${engine.name} runs is said to have an unknown name or a wrong count`, async () => {
    await withGateway({ sources: { only: { url: engine.create(fixture).url } } }, async (own) => {
      const reads = corpus.filter(({ engines, csv }) => csv !== undefined && engines.includes(engine.name));
      assert.ok(reads.length > 20);
      for (const { sql } of reads) {
        assert.doesNotMatch((await own.answer('check_sql', { sql })).text, /^high (syntax|unknown|ambiguous|count)/m, sql);
      }
    });
  });
}

test('statements with words dropped, doubled or swapped get findings and never an error', async () => {
  const random = randomNumbers(7);
  const cases = ['checks.txt', 'rules.txt'].flatMap((file) =>
    [...fs.readFileSync(new URL(file, import.meta.url), 'utf8').matchAll(/^[-+!*] (?:\{.*?\} )?(.*?)(?: => .*)?$/gm)].map((match) => match[1].match(/'.*?'|\w+|[<>=!|:]+|\S/g)));
  const pick = (list) => list[random(list.length)];
  const mutant = () => {
    const words = [...pick(cases)];
    words.splice(random(words.length), random(3), ...[pick(pick(cases)), pick(words)].slice(random(3)));
    return words.join(' ');
  };
  for (let round = 0; round < Number(process.env.ROUNDS ?? 12); ++round) {
    const sql = Array.from({ length: 200 }, mutant).filter((one) => !/'open|--|CREATE/.test(one)).join(';\n');
    for (const tool of bothTools) await gateway.answer(tool, { sql, dialect: ['sqlite', 'postgres', 'mysql', 'duckdb'][round % 4] });
  }
});
