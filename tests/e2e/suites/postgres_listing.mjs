import assert from 'node:assert/strict';
import { it } from 'node:test';

import { newName, psql } from '../support/engines.mjs';
import { atExit, required } from '../support/scratch.mjs';

export default function ({ engine, using }) {
  const reader = newName();
  const server = required('SLUICE_TEST_POSTGRES_DIRECT_URL');
  psql(server, `CREATE ROLE ${reader} LOGIN PASSWORD 'reads only'`);
  atExit(() => psql(server, `DROP ROLE ${reader}`));
  const database = engine.create(`
    CREATE TABLE event (day date, n int GENERATED ALWAYS AS IDENTITY, PRIMARY KEY (day, n)) PARTITION BY RANGE (day);
    CREATE TABLE event_2024 PARTITION OF event FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
    CREATE TABLE event_2025 PARTITION OF event FOR VALUES FROM ('2025-01-01') TO ('2026-01-01');
    INSERT INTO event VALUES ('2024-05-05'), ('2025-05-05'), ('2025-06-06');
    CREATE SCHEMA "Sales";
    CREATE TABLE "Sales".note (m int, d date, tags text[], FOREIGN KEY (m, d) REFERENCES event (n, day));
    CREATE MATERIALIZED VIEW totals AS SELECT count(*) FROM event;
    COMMENT ON TABLE event IS 'What happened, and when'; COMMENT ON COLUMN event.day IS 'In UTC';
    ANALYZE event, totals, "Sales".note;
    GRANT USAGE ON SCHEMA "Sales" TO ${reader}; GRANT SELECT ON event, totals, "Sales".note TO ${reader};`);

  it('shows a login that may only SELECT its partitioned tables, materialized views, comments and keys', () =>
    using(database, { user: reader, password: 'reads only' }, async (gateway) => {
      const inDatabase = (lines) => lines.map((line) => `${database.name},${line}\n`).join('');
      assert.equal(
        (await gateway.answer('get_tables')).text,
        'Catalog,Schema,Table,Kind,Rows,Description\n' +
          inDatabase(['public,event,partitioned table,3,"What happened, and when"', 'public,totals,materialized view,1,', 'Sales,note,table,0,']),
      );
      const header = 'Catalog,Schema,Table,Column,DataType,Nullable,Key,Default,Remarks\n';
      assert.equal(
        (await gateway.answer('get_columns', { table: 'event' })).text,
        header + inDatabase(['public,event,day,date,NO,PK,,In UTC', 'public,event,n,integer,NO,PK,identity,']),
      );
      for (const input of [{ table: 'note' }, { table: '"Sales".note' }, { catalog: database.name, schema: 'sales', table: 'NOTE' }]) {
        assert.equal(
          (await gateway.answer('get_columns', input)).text,
          header + inDatabase(['Sales,note,m,integer,YES,FK public.event.n,,', 'Sales,note,d,date,YES,FK public.event.day,,', 'Sales,note,tags,text[],YES,,,']),
        );
      }
      assert.match(await gateway.refusal('QUERY_FAILED', 'TABLE note'), /Close names: "Sales"\.note\./);
      assert.match((await gateway.answer('get_tables', { schema: 'nowhere' })).notes, /These do: public, Sales\./);
      assert.match(await gateway.failure('SCHEMA_NOT_AVAILABLE', 'get_columns', { table: 'elsewhere.public.event' }), /The only catalog is/);
      assert.equal((await gateway.rows('get_columns', { table: 'information_schema.tables' }))[0].Column, 'table_catalog');
    }));
}
