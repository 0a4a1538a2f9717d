// Runs the examples of docs/tools.md, in their order. In an output, `…` stands for any text within a line.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { program, start } from '../e2e/support/gateway.mjs';
import { root, run, scratchFolder } from '../e2e/support/scratch.mjs';

const folder = scratchFolder();
fs.cpSync(path.join(root, 'tests/docs/shop'), folder, { recursive: true });
fs.copyFileSync(path.join(path.dirname(program), '../share/sluice/shop.db'), path.join(folder, 'shop.db'));

const page = fs.readFileSync(path.join(root, 'docs/tools.md'), 'utf8');
const examples = [...page.matchAll(/^\$ (sluice call \S+ (\w+).*)\n((?:(?!\$ |```).*\n)*)/gm)];
const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

for (const [, command, , shown] of examples) {
  it(command, () => {
    const env = { FOLDER: folder, PATH: `${path.dirname(program)}:${process.env.PATH}` };
    const output = run(['sh', '-c', `cd "$FOLDER"; ${command} 2>&1; true`], { env });
    assert.match(output, new RegExp(`^${shown.split('…').map(literally).join('.*')}$`));
  });
}

it('has an example of each tool', async (test) => {
  const file = path.join(folder, 'shop.toml');
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/^log_file.*/m, ''));
  const gateway = await start(['serve', file, '--listen', '127.0.0.1:0']);
  test.after(() => gateway.stop());
  const listed = (await gateway.send('tools/list')).result.tools.map(({ name }) => name);
  assert.deepEqual(new Set(examples.map((example) => example[2])), new Set(listed));
});
