// @ts-nocheck
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';

import { atExit, eventually, required, scratchFile, scratchFolder } from './scratch.mjs';

export const program = path.resolve(required('SLUICE'));

const isTable = (value) => typeof value === 'object' && !Array.isArray(value);

/** TOML for an object such as `{server: {...}, sources: {name: {...}}}`. */
export function toml(values, keys = []) {
  const entries = Object.entries(values).filter(([, value]) => value !== undefined);
  const key = (name) => (/^[\w-]+$/.test(name) ? name : JSON.stringify(name));
  return [
    ...(keys.length > 0 ? [`[${keys.map(key).join('.')}]`] : []),
    ...entries.filter(([, value]) => !isTable(value)).map(([name, value]) => `${key(name)} = ${JSON.stringify(value)}`),
    ...entries.filter(([, value]) => isTable(value)).map(([name, value]) => toml(value, [...keys, name])),
  ].join('\n');
}

export const settingsFile = (settings) => scratchFile('sluice.toml', toml(settings));

/** The settings of users, from `{name: [role, ...]}`. `gateway.as(name)` calls with such a user's key. */
export function usersWith(roles) {
  const digest = (name) => createHash('sha256').update(keyOf(name)).digest('hex');
  return Object.fromEntries(Object.entries(roles).map(([name, list]) => [name, { key_sha256: digest(name), roles: list }]));
}

export const keyOf = (name) => `key-of-${name}`;

// No test writes to the state folder of whoever runs it.
process.env.XDG_STATE_HOME = scratchFolder();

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

/** Plain JSON-RPC over HTTP, with those headers. */
export function clientOf(url, headers = {}) {
  let id = 0;
  const client = {
    get: (route) => fetch(new URL(route, url), { headers }),
    async send(method, params) {
      const body = typeof params === 'string' ? params : JSON.stringify(params);
      const response = await fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream', ...headers },
        body: `{"jsonrpc": "2.0", "id": ${++id}, "method": "${method}", "params": ${body ?? '{}'}}`,
      });
      return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(await response.arrayBuffer()));
    },
    /** Resolves to {text, notes, isError}. */
    async call(name, input = {}) {
      const { result, error } = await client.send('tools/call', { name, arguments: input });
      assert.equal(error, undefined);
      return { text: result.content[0].text, notes: result.content[1]?.text ?? '', isError: result.isError === true };
    },
    /** The call must succeed. */
    async answer(name, input) {
      const result = await client.call(name, input);
      assert.ok(!result.isError, `${JSON.stringify(input)}: ${result.text}`);
      return result;
    },
    /** The call must fail with that code. Resolves to the text. */
    async failure(code, name, input = {}) {
      const { text, isError } = await client.call(name, input);
      assert.ok(isError && text.startsWith(`[${code}] `), `${JSON.stringify(input).slice(0, 300)}: ${text.slice(0, 300)}`);
      return text;
    },
    rows: async (name, input) => parseCsv((await client.answer(name, input)).text),
    query: (sql, more) => client.answer('run_query', { sql, ...more }),
    csv: async (sql, more) => (await client.query(sql, more)).text,
    refusal: (code, sql, more) => client.failure(code, 'run_query', { sql, ...more }),
  };
  return client;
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

  return {
    ...clientOf(url),
    url,
    pid: child.pid,
    log: () => log,
    output: () => output,
    peakMemory: () => 1024 * Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]),
    as: (user) => clientOf(url, { authorization: `Bearer ${keyOf(user)}` }),
    async stop() {
      child.kill('SIGTERM');
      assert.deepEqual(await ended, [0, null], log);
    },
    async kill() {
      child.kill('SIGKILL');
      await ended;
    },
  };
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
