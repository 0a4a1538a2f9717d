// A driver that was built once keeps loading.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { required, root, run, scratchFolder } from '../e2e/support/scratch.mjs';

const [current, frozen] = ['sdk/include', 'tests/sdk/v1'].map((folder) => path.join(root, folder));
const header = fs.readFileSync(path.join(current, 'sluice/driver.h'), 'utf8');
const compiler = [required('CC'), '-fsyntax-only', '-Wall', '-Wextra', '-Werror'];

function keepsLayout(text) {
  const folder = scratchFolder();
  fs.mkdirSync(path.join(folder, 'sluice'));
  fs.writeFileSync(path.join(folder, 'sluice/driver.h'), text);
  const { status, stderr } = spawnSync(compiler[0], [...compiler.slice(1), '-I', folder, path.join(frozen, 'layout.c')], { encoding: 'utf8' });
  assert.ok(status === 0 || /static.assert/.test(stderr), stderr);
  return status === 0;
}

it('has a header and an example in strict C99', () => {
  for (const file of ['sdk/include/sluice/driver.h', 'sdk/example/tsv.c']) {
    run([...compiler, '-std=c99', '-pedantic-errors', '-Wstrict-prototypes', '-I', current, '-xc', path.join(root, file)]);
  }
});

it('has the layout of version 1, in the frozen header and the current one', () => {
  for (const folder of [frozen, current]) run([...compiler, '-I', folder, path.join(frozen, 'layout.c')]);
});

it('lets a struct with a size grow at its end', () => {
  assert.ok(keepsLayout(header.replace('} sluice_login;', 'int added; $&')));
});

for (const [change, from, to] of [
  ['a field in the middle', 'sluice_text base_dir;', 'int added; $&'],
  ['a longer struct without a size', '} sluice_text;', 'int added; $&'],
  ['another type of the same size', 'uint32_t position;', 'int32_t position;'],
  ['another argument', '(*ping)(', '$&int added, '],
  ['another number', 'SLUICE_BINARY = 4', 'SLUICE_BINARY = 5'],
]) {
  it(`notices ${change}`, () => assert.ok(!keepsLayout(header.replace(from, to))));
}

it('exports one symbol from each driver', () => {
  const files = fs.readdirSync(required('DRIVERS')).filter((file) => file.endsWith('.so'));
  for (const name of ['mysql.so', 'postgres.so', 'sqlite.so']) assert.ok(files.includes(name), name);
  for (const file of files) {
    const symbols = run(['nm', '--dynamic', '--defined-only', '--format=just-symbols', path.join(required('DRIVERS'), file)]);
    assert.equal(symbols, 'sluice_driver_entry\n', file);
  }
});
