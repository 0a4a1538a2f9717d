// What the audit trail costs a call, and how long history_search takes.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';

import { fixture, sqlite } from '../../e2e/support/engines.mjs';
import { serve } from '../../e2e/support/gateway.mjs';
import { inFolder, microseconds, plant, stores } from '../../state/stores.mjs';

const sources = { shop: { url: sqlite.create(fixture).url } };

/** @type {(what: string, measured: string, target: string) => void} */
const report = (what, measured, target) => console.log(`| ${what} | ${measured} | ${target} |`);

/**
 * The nanoseconds that each thread of a process has run, by its id.
 *
 * @param {number | undefined} pid
 */
function threadTimes(pid) {
  const folder = `/proc/${pid}/task`;
  return new Map(fs.readdirSync(folder).map((id) => [id, parseInt(fs.readFileSync(path.join(folder, id, 'schedstat'), 'utf8'), 10)]));
}

/** A call that is refused for its source has an entry and little else, so all but the I/O thread is the trail's. */
async function reportCost() {
  const calls = 50_000;
  const store = inFolder();
  const gateway = await serve({ server: store.server, sources });
  await gateway.answer('history_search');
  await gateway.answer('history_search');
  const input = { sql: 'SELECT track_id, name, unit_price FROM track WHERE track_id = 1234', dataSource: 'none' };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'run_query', arguments: input } });
  const request = `POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body}`;

  const before = threadTimes(gateway.pid);
  const socket = net.connect(Number(new URL(gateway.url).port), '127.0.0.1').resume();
  await once(socket.end(request.repeat(calls)), 'close');
  await gateway.answer('history_search', { to: '2000-01-01' });
  const after = threadTimes(gateway.pid);
  const spent = [...before].reduce((sum, [id, time]) => sum + (id === String(gateway.pid) ? 0 : (after.get(id) ?? time) - time), 0);
  assert.equal(store.count('sql IS NOT NULL'), calls);
  report('Processor time of an audit line and row, in SQLite', `${(spent / 1000 / calls).toFixed(1)} µs`, 'a few µs');
  await gateway.stop();
}

await reportCost();

for (const { name, create } of stores) {
  const store = create();
  const gateway = await serve({ server: store.server, sources });
  await gateway.answer('history_search');
  let entries = 0;
  for (const total of [100_000, 1_000_000]) {
    const sql = `'SELECT track_id, name, unit_price FROM track WHERE track_id = ' || (n + ${entries}) || ' AND genre_id < 20'`;
    plant(store, total - entries, { time: `${microseconds(Date.now())} + n`, caller: "'anonymous'", sql });
    entries = total;
    for (const [what, input, hits] of /** @type {[string, object, number][]} */ ([
      ['keyword', { keyword: '= 77777 and' }, 1],
      ['regex', { regex: String.raw`(?i)\btrack_id = \d*7 ` }, total / 10],
    ])) {
      const times = [];
      for (let round = 0; round < 3; round++) {
        const start = performance.now();
        assert.match((await gateway.answer('history_search', input)).notes, new RegExp(`^${hits} hit`));
        times.push(performance.now() - start);
      }
      const median = times.sort((a, b) => a - b)[1];
      report(`history_search by ${what}, ${total.toLocaleString('en')} entries in ${name}`, `${median.toFixed(0)} ms`, 'under 1 s');
    }
  }
  await gateway.stop();
}
