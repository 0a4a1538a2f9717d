import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';

import { atExit, eventually, required, scratchFile } from './scratch.mjs';

export const program = path.resolve(required('SLUICE'));

/** Writes `{server: {...}, sources: {name: {...}}}` as a settings file. */
export function settingsFile({ server = {}, sources }) {
  const table = (name, values) => [`[${name}]`, ...Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)];
  const tables = Object.entries(sources).flatMap(([name, values]) => table(`sources.${name}`, values));
  return scratchFile('sluice.toml', [...table('server', server), ...tables].join('\n'));
}

/** Runs a command to its end. */
export function sluice(args, options = {}) {
  return spawnSync(program, args, { encoding: 'utf8', timeout: 60_000, ...options, env: { ...process.env, ...options.env } });
}

/** The rows of CSV, as objects. NULL is null. */
export function parseCsv(text) {
  const rows = [[]];
  for (const [, quoted, bare, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^",\n]*))(,|\n)/gy)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? (bare || null));
    if (end === '\n') rows.push([]);
  }
  const [header, ...rest] = rows.slice(0, -1);
  return rest.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]])));
}

/** Starts a command that listens. `stop` also checks that it ends well. */
export async function start(args, env = {}) {
  // A time zone and a locale that would show in any value that passed through them.
  const odd = { TZ: 'Pacific/Chatham', LC_ALL: 'de_DE.ISO-8859-1' };
  const child = spawn(program, args, { env: { ...process.env, ...odd, ...env } });
  atExit(() => child.kill('SIGKILL'));
  const ended = once(child, 'close');
  let log = '';
  let output = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  child.stdout.on('data', (chunk) => (output += chunk));
  await eventually(() => /listening on \S+\n/.test(log) || child.exitCode !== null, 'the gateway listens');
  const url = /listening on (\S+)/.exec(log)?.[1] ?? assert.fail(log);

  let id = 0;
  const gateway = {
    url,
    pid: child.pid,
    log: () => log,
    output: () => output,
    peakMemory: () => 1024 * Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]),
    get: (route) => fetch(new URL(route, url)),
    async send(method, params) {
      const body = typeof params === 'string' ? params : JSON.stringify(params);
      const response = await fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
        body: `{"jsonrpc": "2.0", "id": ${++id}, "method": "${method}", "params": ${body ?? '{}'}}`,
      });
      return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(await response.arrayBuffer()));
    },
    /** Resolves to {text, notes, isError}. */
    async call(name, input = {}) {
      const { result, error } = await gateway.send('tools/call', { name, arguments: input });
      assert.equal(error, undefined);
      return { text: result.content[0].text, notes: result.content[1]?.text ?? '', isError: result.isError === true };
    },
    /** The call must succeed. */
    async answer(name, input) {
      const result = await gateway.call(name, input);
      assert.ok(!result.isError, `${JSON.stringify(input)}: ${result.text}`);
      return result;
    },
    /** The call must fail with that code. Resolves to the text. */
    async failure(code, name, input) {
      const { text, isError } = await gateway.call(name, input);
      assert.ok(isError && text.startsWith(`[${code}] `), `${JSON.stringify(input).slice(0, 300)}: ${text.slice(0, 300)}`);
      return text;
    },
    rows: async (name, input) => parseCsv((await gateway.answer(name, input)).text),
    query: (sql, more) => gateway.answer('run_query', { sql, ...more }),
    csv: async (sql, more) => (await gateway.query(sql, more)).text,
    refusal: (code, sql, more) => gateway.failure(code, 'run_query', { sql, ...more }),
    async stop() {
      child.kill('SIGTERM');
      assert.deepEqual(await ended, [0, null], log);
    },
  };
  return gateway;
}

export const serve = (settings, env) => start(['serve', settingsFile(settings), '--listen', '127.0.0.1:0'], env);

/** Runs `use` with a gateway on those settings. */
export async function withGateway(settings, use) {
  const gateway = await serve(settings);
  try {
    await use(gateway);
  } finally {
    await gateway.stop();
  }
}
