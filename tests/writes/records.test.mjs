import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';

import { parseCsv } from '../e2e/support/gateway.mjs';
import { approvalIdIn, engines, withWriter, writable, writer } from './support.mjs';

const shouting = {
  postgres: `CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN UPDATE loud SET v = upper(v) WHERE id = NEW.id; RETURN NULL; END';
    CREATE TRIGGER shout AFTER INSERT ON loud FOR EACH ROW EXECUTE FUNCTION shout();`,
  mysql: 'CREATE TRIGGER shout BEFORE INSERT ON loud FOR EACH ROW SET NEW.v = upper(NEW.v);',
  sqlite: 'CREATE TRIGGER shout AFTER INSERT ON loud BEGIN UPDATE loud SET v = upper(v) WHERE id = NEW.id; END;',
};

for (const engine of engines) {
  describe(engine.name, () => {
    const quoted = (name) => engine.quote + name + engine.quote;
    const database = engine.create(`
      CREATE TABLE item (id ${engine.serial}, name VARCHAR(8) NOT NULL, state VARCHAR(5) NOT NULL DEFAULT 'new' CHECK (state IN ('new', 'sold')),
        big BIGINT, price DECIMAL(25, 2), day DATE, photo ${engine.bytes}, facts JSON, twice BIGINT GENERATED ALWAYS AS (length(name) * 2) STORED);
      CREATE TABLE loud (id ${engine.serial}, v VARCHAR(9)); ${shouting[engine.name]}
      CREATE TABLE ${quoted('Order Line')} (${quoted('order')} INT, ${quoted('a?b')} VARCHAR(9));
      CREATE TABLE tagged (tag ${engine.name === 'mysql' ? 'VARBINARY(4)' : engine.bytes} PRIMARY KEY, n INT);`);
    let gateway;
    const add = async (table, values) => (await gateway.rows('add_record', { table, values }))[0];
    const update = async (table, key, values) => (await gateway.rows('update_record', { table, key, values }))[0];
    before(async () => (gateway = await writer(writable(database))));
    after(() => gateway.stop());

    it('returns the stored row, with its key, defaults and the work of triggers', async () => {
      const row = await add('ITEM', { Name: "é'; --", day: '2024-02-29', photo: '\\x00FF', facts: { a: [1] } });
      const { facts, twice, ...plain } = row;
      assert.deepEqual(plain, { id: '1', name: "é'; --", state: 'new', big: null, price: null, day: '2024-02-29', photo: '\\x00ff' });
      assert.deepEqual([JSON.parse(facts), Number(twice) >= 12], [{ a: [1] }, true]);
      assert.equal(database.run('SELECT name FROM item'), "é'; --");
      assert.deepEqual(await add('loud', { v: 'hello' }), { id: '1', v: 'HELLO' });
      assert.deepEqual(await add('loud', {}), { id: '2', v: null });
      assert.deepEqual(await add('Order Line', '{"order": 1, "a?b": "x"}'), { order: '1', 'a?b': 'x' });
      assert.deepEqual(await add('tagged', { tag: '\\x0080' }), { tag: '\\x0080', n: null });
    });

    it('keeps big numbers exact', async () => {
      const price = engine.name === 'sqlite' ? '0.1' : '12345678901234567890123.45';
      const values = `{"name": "exact", "big": -9223372036854775807, "price": ${price}}`;
      const { result } = await gateway.send('tools/call', `{"name": "add_record", "arguments": {"table": "item", "values": ${values}}}`);
      const [row] = parseCsv(result.content[0].text);
      assert.deepEqual([row.big, row.price], ['-9223372036854775807', price]);
    });

    it('names every bad field at once', async () => {
      const values = { nane: 'a', state: 'lost', big: '9223372036854775808', price: 'much', day: '2023-02-29', photo: 'text', twice: 1 };
      const text = await gateway.failure('INVALID_ARGUMENT', 'add_record', { table: 'item', values });
      assert.match(text, /^\[INVALID_ARGUMENT\] Input validation error: Field /);
      assert.deepEqual([...text.matchAll(/Field 'values\.(\w+)'/g)].map((match) => match[1]).sort(), [...Object.keys(values), 'name'].sort());
      assert.match(text, /did you mean 'name'/);

      const both = await gateway.failure('INVALID_ARGUMENT', 'update_record', { table: 'item', key: { id: 1.5 }, values: { name: null } });
      assert.match(both, /'key.id': expected integer.*'values.name': must not be null/);
      await gateway.failure('INVALID_ARGUMENT', 'update_record', { table: 'item', key: {}, values: { name: 'all' } });
      assert.match(await gateway.failure('SCHEMA_NOT_AVAILABLE', 'add_record', { table: 'itme', values: {} }), /item/);
      const limits = await gateway.failure('INVALID_ARGUMENT', 'add_record', { table: 'item', values: { name: 'nine long', price: 1.005 } });
      assert.match(limits, /at most 8 characters.*2 after it/);
      assert.equal((await add('item', { name: 'éééééééé', price: '15e-2' })).price, '0.15');
    });

    it('never drops the offset of a time', async () => {
      database.run(`CREATE TABLE visit (at ${engine.name === 'postgres' ? 'TIMESTAMP(3)' : 'DATETIME'})`);
      const refused = (at) => gateway.failure('INVALID_ARGUMENT', 'add_record', { table: 'visit', values: { at } });
      await refused('2026-01-31 25:00');
      if (engine.name === 'sqlite') return assert.deepEqual(await add('visit', { at: '2026-01-31T13:45+02:00' }), { at: '2026-01-31T13:45+02:00' });
      assert.match(await refused('2026-01-31T13:45:00+02:00'), /no time zone/);
      await add('visit', { at: '2026-01-31T13:45:00.000Z' });
      assert.equal(database.run('SELECT at FROM visit'), '2026-01-31 13:45:00');
    });

    it('changes only the given fields of the one row', async () => {
      const { id } = await add('item', { name: 'before', big: 7, day: '2020-01-01' });
      const row = await update('item', { ID: id }, { state: 'sold', day: null });
      assert.deepEqual([row.name, row.state, row.big, row.day], ['before', 'sold', '7', null]);
      assert.deepEqual(await update('item', { id }, { state: 'sold' }), row);
      assert.equal((await update('item', { id }, { id: 70 })).id, '70');
      assert.equal(database.run("SELECT id FROM item WHERE state = 'sold'"), '70');
      assert.deepEqual(await update('tagged', { tag: '\\x0080' }, { n: 1 }), { tag: '\\x0080', n: '1' });
    });

    it('says when the key names no row, or several', async () => {
      const fails = (key) => gateway.failure('INVALID_ARGUMENT', 'update_record', { table: 'Order Line', key, values: { 'a?b': 'z' } });
      await add('Order Line', { order: 1, 'a?b': 'y' });
      assert.match(await fails({ order: 2 }), /no row of/);
      assert.match(await fails({ order: 1 }), /More than one row/);
      assert.equal(database.run(`SELECT ${quoted('a?b')} FROM ${quoted('Order Line')} ORDER BY 1`), 'x\ny');
    });

    if (engine.name === 'postgres') {
      it('takes arrays, truths, times and UUIDs', async () => {
        database.run('CREATE TABLE odd (tags TEXT[], sure BOOLEAN, at TIMESTAMP, id UUID)');
        const id = '123e4567-e89b-12d3-a456-426614174000';
        const row = await add('odd', { tags: ['a"b', null, ''], sure: true, at: '2026-01-31T13:45:00', id });
        assert.deepEqual(row, { tags: '{"a\\"b",NULL,""}', sure: 't', at: '2026-01-31 13:45:00', id });
        const text = await gateway.failure('INVALID_ARGUMENT', 'add_record', { table: 'odd', values: { sure: 2, at: '1/2/26', id: 'x' } });
        assert.equal(text.match(/Field/g).length, 3);
      });
    }

    it('holds a record where every write needs approval', () =>
      withWriter(writable(database, { confirm: 'always' }), async (strict) => {
        const input = { table: 'loud', values: { id: 50, v: 'held' } };
        const approvalId = approvalIdIn(await strict.failure('APPROVAL_REQUIRED', 'add_record', input));
        assert.equal(database.run('SELECT count(*) FROM loud WHERE id = 50'), '0');
        strict.decide(approvalId);
        await strict.failure('INVALID_ARGUMENT', 'add_record', { ...input, values: { id: 50, v: 'other' }, approvalId });
        assert.equal((await strict.answer('add_record', { ...input, approvalId })).text, 'id,v\n50,HELD\n');
      }));
  });
}
