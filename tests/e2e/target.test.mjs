import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe } from 'node:test';

import { withGateway } from './support/gateway.mjs';
import { required } from './support/scratch.mjs';

async function modulesIn(folder) {
  const url = new URL(`${folder}/`, import.meta.url);
  const files = fs.readdirSync(url).filter((file) => file.endsWith('.mjs'));
  return Promise.all(files.map(async (file) => ({ file, ...(await import(new URL(file, url))) })));
}

const target = (await modulesIn('targets')).flatMap((module) => module.targets).find(({ name }) => name === required('TARGET'));
assert.ok(target, 'no such target');

const context = {
  engine: target.engine,
  can: (feature) => !target.lacks.includes(feature),
  /** Runs `use` with a gateway whose one source is that database. */
  using: (database, settings, use) => withGateway({ sources: { db: { ...target.source(database), ...settings } } }, use),
  source: target.source,
};

for (const { file, default: suite } of await modulesIn('suites')) {
  if (['common', target.engine.name].includes(file.split(/[_.]/)[0])) describe(`${target.name}: ${file}`, () => suite(context));
}
