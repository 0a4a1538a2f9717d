// The conformance kit finds each fault that faulty.cpp can have.

import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { it } from 'node:test';

import { eventually, required, run, scratchFile } from '../e2e/support/scratch.mjs';

const [program, faulty] = [required('KIT'), required('FAULTY')];
const bundled = (name) => path.join(required('DRIVERS'), `${name}.so`);
const environment = (fault, driver = 'sqlite') => ({ ...process.env, FAULT: fault, WRAPPED: bundled(driver) });
const tablesIn = (file) => run(['sqlite3', file, 'SELECT name FROM sqlite_schema']);

function kit(args, env = process.env) {
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', env, timeout: 120_000 });
  return { status, text: stdout + stderr, failed: [...stdout.matchAll(/^FAILED +(\S+)/gm)].map(([, check]) => check) };
}

function onSqlite(fault, ...options) {
  const file = scratchFile('kit.db', '');
  return { file, ...kit([...options, faulty, `sqlite:${file}`], environment(fault)) };
}

for (const [fault, check, remark, ...options] of [
  ['rounds numbers', 'values', /9223372036854775808/],
  ['takes empty text for NULL', 'values', /came back as NULL/],
  ['cuts bytes at NUL', 'values', /0 bytes/],
  ['gives no types', 'types', /types of 1 and 'a'/],
  ['ignores parameters', 'parameters', /parameter 1/],
  ['reads all rows at once', 'batches', /far more than a megabyte/],
  ['reads all rows at once', 'streaming', /whole result is read/],
  ['keeps a closed result', 'early-close', /not one cell/],
  ['fails without a message', 'errors', /without a message/],
  ['ignores a second statement', 'one-statement', /two statements/],
  ['hides errors in a result', 'mid-result-error', /with no error/],
  ['keeps a setting', 'session-state', /still sees/],
  ['does not commit', 'create-table', /does not see the committed table/],
  ['misnames a column', 'catalog', /columns are given as/],
  ['mixes up keys', 'keys', /primary label/],
  ['miscounts changes', 'transactions', /is 1, not 0/],
  ['commits on reset', 'transactions', /left a row behind/],
  ['commits on reset', 'reset', /does not roll back/],
  ['writes without begin', 'read-only', /INSERT/],
  ['cancels nothing', 'cancel', /still runs/, '--timeout=6'],
  ['lets a late cancel linger', 'cancel', /next statement/],
  ['severs nothing', 'sever', /still runs/, '--timeout=6'],
  ['crashes', 'catalog', /crashed: Aborted/],
  ['exits', 'catalog', /ended with the status 0/],
  ['hangs', 'catalog', /hangs/, '--timeout=3'],
]) {
  it(`fails ${check} for a driver that ${fault}, and leaves no table`, () => {
    const { status, text, failed, file } = onSqlite(fault, `--only=${check}`, ...options);
    assert.deepEqual([status, failed], [1, [check]], text);
    assert.match(text, remark);
    assert.equal(tablesIn(file), '');
  });
}

it('fails killed for a driver that denies a lost connection', () => {
  const env = environment('denies a lost connection', 'postgres');
  const { status, text, failed } = kit(['--only=killed', faulty, 'env:SLUICE_TEST_POSTGRES_DIRECT_URL'], env);
  assert.deepEqual([status, failed], [1, ['killed']], text);
  assert.match(text, /tells of the killed session/);
});

it("tells an unknown engine's refusal of its SQL from a driver's fault", () => {
  const env = environment('sulks in an unknown engine', 'postgres');
  const { text, failed } = kit(['--only=parameters,errors', faulty, 'env:SLUICE_TEST_POSTGRES_DIRECT_URL'], env);
  assert.deepEqual(failed, ['errors'], text);
  assert.match(text, /^passed +parameters/m);
  assert.match(onSqlite('sulks in an unknown engine', '--only=errors').text, /^not tried +errors +the engine refuses/m);
});

it('fails a driver that crashes at exit', () => {
  assert.deepEqual(onSqlite('crashes at exit', '--only=connect').failed, ['shutdown']);
});

it('passes the wrapper without a fault, and does not count gaps as passed', () => {
  const { status, text } = onSqlite('none');
  assert.equal(status, 0, text);
  assert.match(text, /^unsupported +sever[^]*^not tried +killed[^]* 0 failed, 1 unsupported, 1 not tried$/m);
});

it('accepts under --strict only the gaps that are named', () => {
  const strictly = (gaps) => onSqlite('none', '--strict', '--only=sever,killed', `--except=${gaps}`).status;
  assert.deepEqual([strictly('sever'), strictly('killed'), strictly('sever,killed')], [1, 1, 0]);
  assert.equal(onSqlite('gives no types', '--strict', '--only=types', '--except=types').status, 1);
});

it('drops its table when it is interrupted', async () => {
  const file = scratchFile('kit.db', '');
  const child = spawn(program, ['--only=catalog,keys', '--timeout=3', faulty, `sqlite:${file}`], { env: environment('hangs') });
  const ended = once(child, 'close');
  let text = '';
  child.stdout.on('data', (chunk) => (text += chunk));
  await eventually(() => text.includes('create-table'), 'the table is made');
  child.kill('SIGINT');
  assert.deepEqual(await ended, [1, null]);
  assert.match(text, /was interrupted/);
  assert.equal(tablesIn(file), '');
});

it('prints no password, even if the driver does', () => {
  for (const args of [
    [faulty, 'sqlite://me:hun%2Fter2@host/db'],
    [faulty, 'sqlite://me:hun@ter2@host/db?user=me@home'],
    [faulty, 'sqlite://host/db?Password=hunter2&a=b'],
    [faulty, 'sqlite:UID=me;PWD={hun;ter2};a=b'],
    [faulty, 'sqlite://host', '--password', 'hunter2'],
    [faulty, 'sqlite://host', '--pasword=hunter2'],
    ['sqlite://me:hunter2@host', faulty],
  ]) {
    const { status, text } = kit(args, environment('tells its login'));
    assert.equal(status, 2, text);
    assert.match(text, /\*\*\*|--help/);
    assert.doesNotMatch(text, /hun|ter2/);
  }
});

it('says why a file is no driver', () => {
  const { status, text } = kit([scratchFile('notes.so', 'notes'), 'x:']);
  assert.equal(status, 2);
  assert.match(text, /notes\.so: it is not a shared library/);
});
