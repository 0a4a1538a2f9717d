// One product on one database and one size of result.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';

import { postgresBin, postgresVariables } from './engines.js';
import { root, run, Server } from './programs.js';
import { statement, track, trackCount } from './tracks.js';

const clients = 32;

/**
 * @typedef {import('./gateways.js').Gateway} Gateway
 * @typedef {{database: URL, rows: number, seconds: number, scratch: string, sluice: string}} Trial
 * @typedef {{callsPerSecond: number, p99Ms?: number, cpuMicros?: number, peakMiB?: number}} Figures
 */

/**
 * Makes one call and compares every value. A number may come as text.
 *
 * @param {Gateway} gateway
 * @param {string} url
 * @param {number} rows
 */
async function checkReply(gateway, url, rows) {
  const first = 42;
  const sql = statement(rows)
    .replace(':first', `${first}`)
    .replace(':last', `${first + rows - 1}`)
    .replace(':call', '1');
  const reply = await fetch(url, {
    method: 'POST',
    headers: {
      'Content-Type': 'application/json',
      Accept: 'application/json, text/event-stream',
      ...(gateway.key && { Authorization: `Bearer ${gateway.key}` }),
    },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: gateway.tool, arguments: { sql } },
    }),
    signal: AbortSignal.timeout(60_000),
  });
  const body = await reply.text();
  /** @type {{result?: {isError?: boolean, content: {text: string}[]}}} */
  const { result } = reply.ok ? JSON.parse(/^data: (.*)/m.exec(body)?.[1] ?? body) : {};
  if (!result || result.isError) throw new Error(`the call failed: ${reply.status} ${body.slice(0, 500)}`);

  /** @param {import('./tracks.js').Row} row */
  const asText = (row) => Object.fromEntries(Object.entries(row).map(([k, v]) => [k, v === null ? v : `${v}`]));
  const received = gateway.rows(result.content.map((item) => item.text));
  assert.equal(received.length, rows);
  received.forEach((row, i) => assert.deepEqual(asText(row), asText({ ...track(first + i), ...gateway.masks })));
}

/**
 * @param {Gateway} gateway
 * @param {string} url
 * @param {{rows: number, seconds: number, callsBefore: number}} load
 */
function wrk(gateway, url, { rows, seconds, callsBefore }) {
  const output = run([
    'wrk',
    '--threads=1',
    `--connections=${clients}`,
    `--duration=${seconds}s`,
    '--timeout=60s',
    `--script=${path.join(root, 'tests/bench/calls.lua')}`,
    url,
    ...['--', gateway.tool, statement(rows), rows, trackCount, callsBefore, gateway.key ?? ''].map(String),
  ]);
  const match = /^RESULT (\d+) (\d+) (\d+) (\d+) (.*)/ms.exec(output);
  if (!match) throw new Error(`wrk gave no result:\n${output}`);
  const [calls, micros, p99Micros, failures] = match.slice(1, 5).map(Number);
  if (failures > 0) throw new Error(`${failures} calls failed under load. ${match[5]}`);
  return { calls, micros, p99Micros };
}

/**
 * Each trial has a new process, so that its memory does not depend on the trials before it.
 *
 * @param {Gateway} gateway
 * @param {Trial} trial
 * @returns {Promise<Figures>}
 */
export async function measureGateway(gateway, { database, rows, seconds, scratch, sluice }) {
  const server = new Server(await gateway.prepare(database, scratch, sluice), scratch);
  try {
    const url = await server.url();
    await checkReply(gateway, url, rows);
    const warmUp = wrk(gateway, url, { rows, seconds: gateway.warmUpSeconds ?? Math.min(seconds, 2), callsBefore: 1 });
    await server.idle();

    const cpuBefore = server.cpuSeconds();
    const load = wrk(gateway, url, { rows, seconds, callsBefore: warmUp.calls + 2 * clients });
    const cpuSeconds = server.cpuSeconds() - cpuBefore;
    if (load.calls === 0) throw new Error('no call ended in time; give it more --seconds');
    await checkReply(gateway, url, rows);
    return {
      callsPerSecond: (load.calls / load.micros) * 1e6,
      p99Ms: load.p99Micros / 1e3,
      cpuMicros: (cpuSeconds / load.calls) * 1e6,
      peakMiB: server.peakMiB(),
    };
  } finally {
    await server.stop();
  }
}

/**
 * @param {Trial} trial
 * @returns {Figures}
 */
export function measurePgbench({ database, rows, seconds, scratch }) {
  const file = path.join(scratch, 'pgbench.sql');
  const lines = [
    `\\set first random(1, ${trackCount - rows + 1})`,
    `\\set last :first + ${rows - 1}`,
    '\\set call random(1, 1000000000)',
    `${statement(rows)};`, // pgbench 15 overruns a statement that ends in a variable.
  ];
  fs.writeFileSync(file, lines.join('\n'));
  const options = ['--no-vacuum', `--client=${clients}`, `--time=${seconds}`, `--file=${file}`];
  const output = run([`${postgresBin}/pgbench`, ...options], { env: postgresVariables(database) });
  return { callsPerSecond: Number(/^tps = ([\d.]+)/m.exec(output)?.[1]) };
}
