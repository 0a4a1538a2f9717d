import assert from 'node:assert/strict';
import test from 'node:test';

import { fixture, sqlite } from '../e2e/support/engines.mjs';
import { parseCsv, usersWith, withGateway } from '../e2e/support/gateway.mjs';
import { microseconds, plant, stores } from './stores.mjs';

const { url } = sqlite.create(fixture);
const all = { tables: ['*'] };
const team = {
  sources: { shop: { url }, books: { url } },
  users: usersWith({ ann: ['both'], bob: ['both'], root: ['both', 'shop_admin'], shopkeeper: ['shop_admin'], clerk: ['shop'] }),
  roles: { both: { sources: { shop: all, books: all } }, shop: { sources: { shop: all } }, shop_admin: { admin: true, sources: { shop: all } } },
};

for (const { name, create } of stores) {
  test(`${name}: history_search`, async (t) => {
    const store = create();
    await withGateway({ server: store.server, ...team }, async (gateway) => {
      const ann = gateway.as('ann');
      const found = async (input, client = ann) => (await client.rows('history_search', input)).map((row) => row.SQL);

      await t.test('sees the calls that have just ended, newest first', async () => {
        assert.match((await ann.answer('history_search')).notes, /^0 hits today/);
        await ann.query('SELECT v FROM t', { dataSource: 'shop' });
        await ann.answer('get_tables', { dataSource: 'shop' });
        await ann.query("SELECT 'Ärger, 100%'", { dataSource: 'books' });
        await gateway.as('bob').refusal('MCP_READ_ONLY', 'DELETE FROM t', { dataSource: 'shop' });
        const { text, notes } = await ann.answer('history_search', { allDates: true });
        assert.equal(notes, '2 hits.');
        const [newer, { Time, DurationMs, ...older }] = parseCsv(text);
        assert.equal(newer.SQL, "SELECT 'Ärger, 100%'");
        assert.ok(Math.abs(Date.parse(Time) - Date.now()) < 600_000 && Number(DurationMs) > 0);
        const expected = { Caller: 'ann', Source: 'shop', Tool: 'run_query', Outcome: 'ok', Rows: '10', SQL: 'SELECT v FROM t' };
        assert.deepEqual(older, { ...expected, Location: null, StatementId: null });
      });

      await t.test("shows others' entries only to an admin, who needs no grant on their source", async () => {
        assert.deepEqual(await found({ allDates: true }, gateway.as('bob')), ['DELETE FROM t']);
        assert.equal((await found({ allDates: true }, gateway.as('root'))).length, 3);
        assert.equal((await found({ allDates: true }, gateway.as('shopkeeper'))).length, 3);
        assert.deepEqual(await found({ allDates: true, dataSource: 'books' }, gateway.as('shopkeeper')), ["SELECT 'Ärger, 100%'"]);
        await gateway.as('clerk').failure('DATASOURCE_NOT_FOUND', 'history_search', { dataSource: 'books' });
      });

      await t.test('filters by source, keyword and regex', async () => {
        for (const [input, count] of [
          [{ dataSource: 'books' }, 1],
          [{ keyword: 'äRGER' }, 1],
          [{ keyword: '%' }, 1],
          [{ keyword: '.' }, 0],
          [{ regex: String.raw`^SELECT \w FROM t$` }, 1],
          [{ regex: '^select' }, 0],
          [{ regex: '(?i)^select', keyword: 'from' }, 1],
        ]) {
          assert.equal((await found({ allDates: true, ...input })).length, count, JSON.stringify(input));
        }
      });

      await t.test('filters by time, counts every hit and lists a few', async () => {
        // One a minute, stored newest first, as after an outage.
        plant(store, 5000, { time: `${microseconds('2024-03-04T00:00Z')} - n * 60000000`, caller: "'ann'", sql: "'old ' || n" });
        assert.deepEqual(await found({ keyword: 'old' }), []);
        const { text, notes } = await ann.answer('history_search', { keyword: 'old', allDates: true, limit: 9999 });
        assert.match(notes, /^5000 hits\.\nThe newest 200 /);
        assert.deepEqual(parseCsv(text).map((row) => row.SQL), Array.from({ length: 200 }, (_, n) => `old ${n + 1}`));
        for (const [from, to, count] of [
          ['2024-03-02', '2024-03-02', 1440],
          ['2024-03-03 23:50', '2024-03-03T23:55:00Z', 6],
          ['2024-03-04T01:50:00.001+02:00', '2024-03-03T18:55-0500', 5],
          [undefined, '2024-02-29', 680],
        ]) {
          assert.match((await ann.answer('history_search', { from, to })).notes, new RegExp(`^${count} hits`), `${from} to ${to}`);
        }
      });

      await t.test('filters by file, and shows the place and a start of the SQL', async () => {
        const sql = `SELECT ${'é'.repeat(300)}`;
        store.run(`UPDATE sluice_state_audit SET file = 'src/Order_Mapper.xml', line = 12, statement_id = 'shop.byId', source = NULL,
          sql = '${sql}' WHERE sql = 'old 7'`);
        const [row] = await ann.rows('history_search', { sourceFile: 'src\\order_m', allDates: true });
        assert.deepEqual([row.Location, row.StatementId, row.SQL], ['src/Order_Mapper.xml:12', 'shop.byId', `${sql.slice(0, 103)}…`]);
        assert.deepEqual(await found({ sourceFile: 'Mapper.xml', allDates: true, limit: 1 }), [sql]);
        assert.deepEqual(await found({ sourceFile: 'src_Order', allDates: true }), []);
      });

      await t.test('lists a call to an unknown or ungranted source, for its caller and for an admin', async () => {
        const shopkeeper = gateway.as('shopkeeper');
        for (const dataSource of ['shoop', 'books']) await shopkeeper.refusal('DATASOURCE_NOT_FOUND', "SELECT 'astray'", { dataSource });
        const input = { keyword: 'astray', allDates: true };
        for (const client of [shopkeeper, gateway.as('root')])
          assert.deepEqual((await client.rows('history_search', input)).map((row) => row.Source), ['books', 'shoop']);
        assert.deepEqual(await found(input), []);
        assert.deepEqual(await found({ ...input, dataSource: 'shop' }, shopkeeper), []);
      });

      await t.test('names every bad field', async () => {
        const text = await ann.failure('INVALID_ARGUMENT', 'history_search', { from: '2025-02-30', to: 'yesterday', regex: '(?=a)' });
        assert.match(text, /'from': expected a date.*'to': expected a date.*'regex': .*RE2/);
        assert.match(await ann.failure('INVALID_ARGUMENT', 'history_search', { from: '2025-02-03', to: '2025-02-02' }), /before 'from'/);
      });
    });
  });
}
