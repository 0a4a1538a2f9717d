// @ts-nocheck
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../../..', import.meta.url));

const cleanups = [];
process.on('exit', () => cleanups.reverse().forEach((cleanup) => cleanup()));

/** Runs when the test program ends, latest first. */
export const atExit = (cleanup) => cleanups.push(cleanup);

export function required(name) {
  assert.ok(process.env[name], `${name} is not set; run the tests with scripts/test`);
  return process.env[name];
}

/** Its path has a space in it, and the database servers may write there. */
export function scratchFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sluice test '));
  fs.chmodSync(folder, 0o777);
  atExit(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(name, content) {
  const file = path.join(scratchFolder(), name);
  fs.writeFileSync(file, content);
  return file;
}

/** Returns the standard output of a program that must succeed. */
export function run([program, ...args], { input, env } = {}) {
  const result = spawnSync(program, args, { input, env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: 1 << 28 });
  assert.equal(result.status, 0, `${program}: ${result.error ?? result.stderr}`);
  return result.stdout;
}

/** The limit only keeps a failure from hanging. */
export async function eventually(holds, what, seconds = 20) {
  for (const end = Date.now() + seconds * 1000; !(await holds()); await sleep(25)) {
    assert.ok(Date.now() < end, `never happened: ${what}`);
  }
}

/** Seeded. `random(n)` is a whole number below n. */
export function randomNumbers(seed) {
  return (limit) => (seed = (seed * 48271) % 2147483647) % limit;
}
