// The stdio transport as a shell or a hand-written client uses it.

import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { fixture } from './fixture.mjs';

const request = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });
const call = (id, name, args) => request(id, 'tools/call', { name, arguments: args });
const messages = (output) => output.split('\n').slice(0, -1).map((line) => JSON.parse(line));
const ids = (replies) => replies.map((reply) => reply.id);

function run(input) {
  const { status, stdout, stderr } = spawnSync(fixture, ['stdio'], { input, encoding: 'utf8', timeout: 30_000 });
  assert.equal(status, 0, stderr);
  return { replies: messages(stdout), stderr };
}

test('empty input ends it with no output', () => {
  assert.deepEqual(run('').replies, []);
});

test('a byte-order mark, CRLF, blank lines and a missing last line feed change nothing', () => {
  const { replies } = run(`\uFEFF\r\n${request(1, 'ping')}\r\n\r\n  \n${request(2, 'ping')}`);
  assert.deepEqual(replies, run(`${request(1, 'ping')}\n${request(2, 'ping')}\n`).replies);
  assert.deepEqual(ids(replies), [1, 2]);
});

test('a bad or overlong line gets an error and the next is served', () => {
  const { replies } = run(['{oops', 'x'.repeat(5 << 20), request(1, 'ping')].join('\n'));
  assert.deepEqual(
    replies.map((reply) => reply.error?.code),
    [-32700, -32600, undefined],
  );
  assert.match(replies[1].error.message, /limited to 4194304 bytes/);
});

test('what the process prints goes to standard error', () => {
  const { replies, stderr } = run(call(1, 'print'));
  assert.deepEqual(ids(replies), [1]);
  assert.match(stderr, /stray output/);
});

test('at the end of input a short call is answered and an endless one is dropped', () => {
  const { replies } = run([call(1, 'sleep'), call(2, 'sleep', { ms: 50 }), request(3, 'ping')].join('\n'));
  assert.deepEqual(ids(replies), [3, 2]);
});

test('input and output can be regular files', () => {
  const folder = mkdtempSync(join(tmpdir(), 'sluice-stdio-'));
  try {
    writeFileSync(join(folder, 'in'), Array.from({ length: 2000 }, (_, id) => request(id, 'ping')).join('\n'));
    const stdio = [openSync(join(folder, 'in'), 'r'), openSync(join(folder, 'out'), 'w')];
    assert.equal(spawnSync(fixture, ['stdio'], { stdio: [...stdio, 'inherit'] }).status, 0);
    stdio.forEach((file) => closeSync(file));
    assert.deepEqual(ids(messages(readFileSync(join(folder, 'out'), 'utf8'))), [...Array(2000).keys()]);
  } finally {
    rmSync(folder, { recursive: true });
  }
});

test('a reader that is slow after the end of input still gets all of a large reply', async () => {
  const child = spawn(fixture, ['stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  child.stdin.end(call(1, 'echo', { size: 3_000_000 }));
  await once(child.stdout, 'readable');
  await sleep(1300);
  let output = '';
  for await (const chunk of child.stdout) output += chunk;
  assert.equal(messages(output)[0].result.content[0].text.length, 3_000_000);
});

test('closing its output ends it, though input is open', async () => {
  const child = spawn(fixture, ['stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  child.stdout.destroy();
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});
