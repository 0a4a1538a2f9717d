import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';

import { fixture, mysql, postgres, sqlite } from '../e2e/support/engines.mjs';
import { serve, settingsFile, sluice, usersWith } from '../e2e/support/gateway.mjs';

const integers = { type: 'array', items: 'integer' };
const tools = {
  by_id: {
    description: 'One row',
    sql: "SELECT v, ':not_one' AS t /* :nor_this */ FROM t WHERE id=:id AND id = :id",
    params: { id: { type: 'integer', minimum: 1, maximum: 10, description: 'Its id' } },
  },
  filtered: {
    sql: 'SELECT id FROM t WHERE (:name IS NULL OR v = :name) AND id > :above ORDER BY id LIMIT :most',
    params: { name: { optional: true, pattern: '^v\\d+$' }, above: { type: 'number', default: 7.5 }, most: { type: 'integer', enum: [2, 50], default: 2 } },
  },
  among: { sql: 'SELECT id FROM t WHERE id IN (:ids) AND v NOT IN :names ORDER BY id', params: { ids: integers, names: { type: 'array', default: [] } } },
  flag: { sql: "SELECT CASE WHEN :on THEN 'yes' ELSE 'no' END AS a", params: { on: { type: 'boolean' } } },
  large: { sql: 'SELECT count(*) AS n FROM big WHERE n = :n', params: { n: { type: 'integer' } } },
  everything: { sql: 'SELECT id FROM t ORDER BY id' },
  mine: { sql: 'SELECT v, :who AS who FROM t WHERE id = :own', params: { own: { type: 'integer', from: 'caller.row' }, who: { from: 'caller.name' } } },
  add_note: { sql: 'INSERT INTO note VALUES (:id, :text)', params: { id: { type: 'integer' }, text: { type: 'string' } } },
  blank_notes: { sql: "UPDATE note SET body = '' WHERE :id IS NULL OR id = :id", params: { id: { type: 'integer', optional: true } } },
  clear_notes: { sql: 'DELETE FROM note' },
};
const people = usersWith({ app: ['app'], other: ['app'], reader: ['reader'], masked: ['masked'] });
const users = { ...people, app: { ...people.app, attributes: { row: 3 } } };
const roles = {
  app: { tools: Object.keys(tools), sources: { db: { tables: ['*'], write_tables: ['note'] } } },
  reader: { sources: { db: { tables: ['note'] } } },
  masked: { sources: { db: { tables: ['t'], mask_columns: ['t.v'] } } },
};
const schema = `${fixture} CREATE TABLE note (id INT PRIMARY KEY, body VARCHAR(50));
  CREATE TABLE big (n BIGINT); INSERT INTO big VALUES (9007199254740993);`;

for (const engine of [postgres, mysql, sqlite]) {
  describe(`declared tools on ${engine.name}`, () => {
    const database = engine.create(schema);
    let gateway;
    const text = async (name, input, user = 'app') => (await gateway.as(user).answer(name, input)).text;
    before(async () => (gateway = await serve({ sources: { db: { url: database.url, read_only: false, max_rows: 6 } }, tools, users, roles })));
    after(() => gateway.stop());

    it('binds each type, with defaults and absent values', async () => {
      assert.equal(await text('filtered'), 'id\n8\n9\n');
      assert.equal(await text('by_id', { id: 4 }), 'v,t\nv4,:not_one\n');
      assert.equal(await text('filtered', { name: 'v2', above: 0, most: 50 }), 'id\n2\n');
      assert.deepEqual([await text('flag', { on: true }), await text('flag', { on: false })], ['a\nyes\n', 'a\nno\n']);
      for (const [n, count] of [['9007199254740993', 1], ['9007199254740992', 0]]) {
        const { result } = await gateway.as('app').send('tools/call', `{"name": "large", "arguments": {"n": ${n}}}`);
        assert.equal(result.content[0].text, `n\n${count}\n`);
      }
    });

    it('spreads an array after IN, also an empty one', async () => {
      assert.equal(await text('among', { ids: [1, 2, 3], names: ['v2', "') OR ('1' = '1"] }), 'id\n1\n3\n');
      assert.equal(await text('among', { ids: [5] }), 'id\n5\n');
      assert.equal(await text('among', { ids: [] }), 'id\n');
    });

    it('pages a long result', async () => {
      assert.match((await gateway.as('app').answer('everything')).notes, /offset: 6/);
      assert.equal(await text('everything', { offset: 8 }), 'id\n9\n10\n');
    });

    it("fills values from the caller's identity, which the caller cannot set", async () => {
      assert.equal(await text('mine'), 'v,who\nv3,app\n');
      await gateway.as('app').failure('INVALID_ARGUMENT', 'mine', { own: 4 });
      assert.match(await gateway.as('other').failure('ACCESS_DENIED', 'mine'), /caller\.row/);
    });

    it('writes if its SQL does, for a role without raw SQL', async () => {
      await gateway.as('app').refusal('ACCESS_DENIED', 'SELECT 1');
      await text('add_note', { id: 1, text: "it's :id; DROP TABLE t" });
      await text('add_note', { id: 2, text: 'draft' });
      assert.equal(await text('blank_notes', { id: 2 }), '1 row affected.\n');
      await gateway.as('app').failure('APPROVAL_REQUIRED', 'blank_notes');
      await gateway.as('app').failure('APPROVAL_REQUIRED', 'clear_notes');
      await gateway.as('reader').failure('ACCESS_DENIED', 'add_note', { id: 3, text: 'x' });
      assert.equal(database.run('SELECT body FROM note WHERE id = 1'), "it's :id; DROP TABLE t");
      assert.equal(database.run("SELECT count(*) FROM note WHERE id <> 1 AND body = ''"), '1');
    });

    it("obeys the caller's policy", async () => {
      await gateway.as('reader').failure('ACCESS_DENIED', 'by_id', { id: 1 });
      assert.equal(await text('by_id', { id: 1 }, 'masked'), 'v,t\n***,:not_one\n');
    });

    it('names every bad field at once', async () => {
      assert.equal(
        await gateway.as('app').failure('INVALID_ARGUMENT', 'filtered', { name: 'v1 ', above: '3', most: 3 }),
        "[INVALID_ARGUMENT] Input validation error: Field 'name': must match the pattern ^v\\d+$; " +
          "Field 'above': expected number, received string; Field 'most': expected one of 2, 50",
      );
      for (const [id, fault] of [[0, /at least 1/], [11, /at most 10/], [1.5, /expected integer/], [null, /required, expected integer/]]) {
        assert.match(await gateway.as('app').failure('INVALID_ARGUMENT', 'by_id', { id }), fault);
      }
      assert.match(await gateway.as('app').failure('INVALID_ARGUMENT', 'among', { ids: [1, 'x'] }), /item 1: expected integer/);
    });

    it('lists flat schemas and true annotations', async () => {
      const listed = Object.fromEntries((await gateway.as('app').send('tools/list')).result.tools.map((tool) => [tool.name, tool]));
      assert.deepEqual(Object.keys(listed), Object.keys(tools));
      assert.deepEqual(listed.by_id.inputSchema, { type: 'object', properties: { id: tools.by_id.params.id }, required: ['id'] });
      assert.deepEqual(listed.among.inputSchema.properties.ids, { type: 'array', items: { type: 'integer' } });
      assert.deepEqual(listed.mine.inputSchema.properties, {});
      const hints = ({ annotations }) => [annotations.readOnlyHint, annotations.destructiveHint];
      assert.deepEqual([listed.by_id, listed.add_note, listed.clear_notes].map(hints), [[true, false], [false, false], [false, true]]);
    });
  });
}

it('binds an array that is not after IN as one value', () => {
  const call = (engine, sql) => {
    const file = settingsFile({ sources: { db: { url: engine.create(fixture).url } }, tools: { one: { sql, params: { a: { type: 'array' } } } } });
    return sluice(['call', file, 'one', JSON.stringify({ a: ['v1', '","v2', '\\', 'v3'] })]).stdout;
  };
  assert.equal(call(postgres, 'SELECT id::text, (ARRAY[1, 2, 3])[id:id] AS s FROM t WHERE v = ANY(:a) ORDER BY id'), 'id,s\n1,{1}\n3,{3}\n');
  assert.equal(call(sqlite, 'SELECT t.id FROM t JOIN json_each(:a) j ON j.value = v ORDER BY 1'), 'id\n1\n3\n');
});

it('gives PostgreSQL a type for an argument of concat', () => {
  const search = { sql: "SELECT id FROM t WHERE v LIKE concat('%', :end) AND id = coalesce(:id, id)", params: { end: {}, id: { optional: true } } };
  const file = settingsFile({ sources: { db: { url: postgres.create(fixture).url } }, tools: { search } });
  assert.equal(sluice(['call', file, 'search', '{"end": "10"}']).stdout, 'id\n10\n');
});

it('refuses to start with a faulty tool, and names each', () => {
  const faulty = {
    undeclared: [{ sql: 'SELECT :a' }, /there is no params\.a/],
    unused: [{ sql: 'SELECT 1', params: { a: {} } }, /does not use :a/],
    positional: [{ sql: 'SELECT ?' }, /:name/],
    two: [{ sql: 'SELECT 1; SELECT 2' }, /statement/],
    command: [{ sql: "ATTACH 'x' AS y" }, /ATTACH/],
    run_query: [{ sql: 'SELECT 1' }, /built-in/],
    pattern: [{ sql: 'SELECT :a', params: { a: { pattern: '(' } } }, /params\.a\.pattern/],
    fallback: [{ sql: 'SELECT :a', params: { a: { type: 'integer', minimum: 5, default: 1 } } }, /params\.a\.default: must be at least 5/],
    choices: [{ sql: 'SELECT :a', params: { a: { type: 'integer', enum: ['x'] } } }, /params\.a\.enum: expected integer/],
  };
  const declared = Object.fromEntries(Object.entries(faulty).map(([name, [tool]]) => [name, tool]));
  const { status, stderr } = sluice(['stdio', settingsFile({ sources: { db: { url: 'sqlite::memory:' } }, tools: declared })]);
  assert.equal(status, 1);
  for (const [name, [, fault]] of Object.entries(faulty)) assert.match(new RegExp(`sluice\\.toml:\\d+: tools\\.${name}: .*`).exec(stderr)?.[0] ?? stderr, fault);
});

it('reports names that the database lacks', () => {
  const declared = { column: { sql: 'SELECT vv FROM t' }, table: { sql: 'SELECT 1 FROM gone' }, fine: tools.by_id };
  const { stdout } = sluice(['check', settingsFile({ sources: { db: { url: sqlite.create(fixture).url } }, tools: declared })]);
  assert.deepEqual(stdout.match(/tools\.\w+/g), ['tools.column', 'tools.table']);
  assert.match(stdout, /tools\.column: .*\bvv\b/);
});
