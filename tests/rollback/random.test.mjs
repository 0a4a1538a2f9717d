// Random writes, each followed by its plan in the engine's own client, leave the tables as they were.

import assert from 'node:assert/strict';
import test from 'node:test';

import { withGateway } from '../e2e/support/gateway.mjs';
import { randomNumbers } from '../e2e/support/scratch.mjs';
import { engines, isComplete } from './engines.mjs';

const seed = Number(process.env.SEED ?? 20250309);
const rounds = Number(process.env.ROUNDS ?? 32);
const range = (count) => Array.from({ length: count }, (_, i) => i);

function world(engine, random) {
  const pick = (list) => list[random(list.length)];
  const types = Object.keys(engine.types);
  const columns = types.map((_, i) => `c${i}`);
  // A function of the sqlite3 shell can fill a table, but the gateway does not know it.
  const value = (i) => (random(6) === 0 ? 'NULL' : pick(engine.types[types[i]].filter((text) => !text.startsWith('ieee'))));
  const longest = Math.max(12, ...Object.values(engine.types).map((values) => values.length + 1));
  const cells = (row) => types.map((type) => engine.types[type][row % (engine.types[type].length + 1)] ?? 'NULL');
  const definitions = [...types.map((type, i) => `${columns[i]} ${type}`), 'n int', ...engine.extras].join(', ');

  // Both have a unique key over `k`; in `pairs` that is part of the primary key.
  const tables = {
    singles: { head: 'k int NOT NULL PRIMARY KEY, s varchar(9) NOT NULL', key: 'k' },
    pairs: { head: 'k int NOT NULL, s varchar(9) NOT NULL', tail: ', PRIMARY KEY (s, k)', key: 's, k' },
  };
  const schema = Object.entries(tables).map(
    ([name, { head, tail = '' }]) => `CREATE TABLE ${name} (${head}, ${definitions}${tail});
      INSERT INTO ${name} (k, s, n, ${columns}) VALUES ${range(longest).map((row) => `(${row + 1}, 's${row % 3}', ${row % 4}, ${cells(row)})`)};`,
  );
  const shown = [
    ...['k', 's', 'n', ...engine.extras.map((extra) => extra.split(' ')[0])].map((name) => engine.exact(name)),
    ...columns.map((name, i) => engine.exact(name, types[i])),
  ];

  const condition = (t = '') =>
    pick([
      () => `${t}k = ${1 + random(longest)}`,
      () => `${t}k > ${random(longest)}`,
      () => `${t}n = ${random(4)} OR ${t}s = 's${random(3)}'`,
      () => `${t}k IN (SELECT n FROM (SELECT n FROM singles WHERE k < ${random(9)}) few)`,
      () => `${t}${pick(columns)} IS NULL`,
    ])();
  const assignments = () => [...new Set(range(1 + random(5)).map(() => random(types.length)))].map((i) => `${columns[i]} = ${value(i)}`);
  const rows = (first) => range(1 + random(3)).map((i) => `(${first + i}, 's${random(3)}', ${columns.map((_, column) => value(column))})`);
  const insert = (table, first) => `INTO ${table} (k, s, ${columns}) VALUES ${rows(first)}`;
  const isMysql = engine.name === 'mysql';

  const forms = [
    (t) => `DELETE FROM ${t} WHERE ${condition()}`,
    (t) => `DELETE FROM ${t}`,
    (t) => `UPDATE ${t} SET ${assignments()} WHERE ${condition()}`,
    (t) => `UPDATE ${t} AS a SET n = n + 1, ${assignments()} WHERE ${condition('a.')}`,
    (t) => `UPDATE ${t} SET k = k + 100, s = 'é''', ${assignments()} WHERE ${condition()}`,
    (t) => `UPDATE ${t} SET k = k - 1 WHERE k <= ${random(longest)}${isMysql ? ' ORDER BY k' : ''}`,
    (t) => `INSERT ${insert(t, 100)}`,
    (t) => `INSERT INTO ${t} (s, k, n) SELECT s, k * 100, n FROM pairs WHERE ${condition()}`,
    (t) => (isMysql ? `INSERT IGNORE ${insert(t, longest - 1)}` : `INSERT ${insert(t, longest - 1)} ON CONFLICT DO NOTHING`),
    (t) => `INSERT ${insert(t, longest - 1)} ON ${isMysql ? 'DUPLICATE KEY UPDATE' : `CONFLICT (${tables[t].key}) DO UPDATE SET`} ${assignments()}`,
    (t) =>
      isMysql
        ? `UPDATE ${t} a JOIN singles b ON a.k = b.n SET ${assignments().map((text) => `a.${text}`)} WHERE ${condition('b.')}`
        : `UPDATE ${t} AS a SET ${assignments()} FROM singles b WHERE a.k = b.n AND (${condition('b.')})`,
    ...{
      postgres: [
        (t) => `DELETE FROM ${t} a USING singles b WHERE a.k = b.n AND (${condition('b.')})`,
        (t) => `WITH few AS (SELECT k FROM singles ORDER BY n, k LIMIT 3) DELETE FROM ${t} WHERE k IN (SELECT k FROM few)`,
      ],
      mysql: [
        (t) => `REPLACE ${insert(t, longest - 1)}`,
        (t) => `DELETE FROM ${t} ORDER BY n DESC, k LIMIT ${random(5)}`,
        () => `DELETE a FROM singles b LEFT JOIN pairs a ON a.k = b.n WHERE ${condition('b.')}`,
      ],
      sqlite: [(t) => `INSERT OR REPLACE ${insert(t, longest - 1)}`, (t) => `UPDATE ${t} SET ${assignments()} ORDER BY n DESC, k LIMIT ${random(5)}`],
    }[engine.name],
  ];
  return {
    schema: `${engine.lenient} ${engine.setup} ${schema.join('\n')}`,
    dump: Object.keys(tables).map((name) => `SELECT ${shown} FROM ${name} ORDER BY k, s;`).join('\n'),
    write: (round) => forms[round % forms.length](pick(Object.keys(tables))),
  };
}

for (const engine of engines) {
  test(`${engine.name}: random writes and then their plans leave the tables unchanged`, async () => {
    const { schema, dump, write } = world(engine, randomNumbers(seed));
    const database = engine.create(schema);
    const before = database.run(dump);
    let changed = 0;
    await withGateway({ sources: { db: { url: database.url + (engine.urlOptions ?? ''), max_bytes: '1MiB' } } }, async (gateway) => {
      for (const round of range(rounds)) {
        const sql = write(round);
        const { text: plan } = await gateway.answer('rollback_plan', { sql });
        assert.ok(isComplete(plan), `${sql}\n${plan}`);
        let after;
        try {
          after = database.run(`${engine.lenient} ${sql};\n${dump}`);
        } catch (error) {
          // An engine may visit the rows of `k = k - 1` in an order in which they collide.
          assert.match(error.message, /duplicate|unique/i, sql);
          continue;
        }
        if (after !== before) ++changed;
        database.run(`${engine.foreign}\n${plan}`);
        assert.equal(database.run(dump), before, `${sql}\n${plan}`);
      }
    });
    assert.ok(changed > rounds * 0.6, `only ${changed} writes changed anything`);
  });
}

test('sqlite: thousands of reals come back to the last bit, and thousands of composite keys fit in one plan', async () => {
  const random = randomNumbers(seed);
  const bits = () => `ieee754(${2 ** 52 + random(2 ** 26) * 2 ** 26 + random(2 ** 26)}, ${random(2) ? random(2040) - 1074 : random(80) - 80})`;
  const engine = engines.find(({ name }) => name === 'sqlite');
  const database = engine.create(`CREATE TABLE t (a int, b int, x real, y real, PRIMARY KEY (a, b));
    INSERT INTO t VALUES ${range(3000).map((i) => `(${i}, 0, ${bits()}, ${random(10 ** 9)} / 1e${random(9)})`)};`);
  const dump = `SELECT a, b, ${engine.exact('x')}, ${engine.exact('y')} FROM t ORDER BY a, b;`;
  const before = database.run(dump);
  await withGateway({ sources: { db: { url: database.url, max_rows: 3000, max_bytes: '4MiB' } } }, async (gateway) => {
    for (const sql of ['DELETE FROM t', 'INSERT INTO t SELECT a, 1, x, y FROM t WHERE a < 1200']) {
      const { text: plan } = await gateway.answer('rollback_plan', { sql });
      assert.ok(database.run(`${sql};\n${plan}${dump}`) === before, sql);
    }
  });
});
