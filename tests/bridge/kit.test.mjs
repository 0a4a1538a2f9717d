// Runs the conformance kit on one target, with the settings that the end-to-end tests use.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { it } from 'node:test';

import { required, run } from '../e2e/support/scratch.mjs';
import { targets } from '../e2e/targets/bridges.mjs';

/** The checks that a target's library or engine cannot meet. docs/odbc-jdbc.md tells why. */
const exceptions = {
  odbc_postgres: ['sever'],
  odbc_mysql: ['sever', 'mid-result-error'],
  odbc_sqlite: ['sever', 'killed'],
  jdbc_sqlite: ['killed'],
  jdbc_h2: ['killed', 'streaming', 'mid-result-error'],
  jdbc_hsqldb: ['killed', 'streaming', 'mid-result-error', 'session-state'],
};

const checks = () => run([required('KIT'), '--help']).split('The checks:')[1].trim().split(/\s+/);

const { name, engine, source } = targets.find((target) => target.name === required('TARGET'));

it(`${name} keeps to the driver ABI`, () => {
  const { url, password = '', ...settings } = source(engine.create(''));
  const options = Object.entries(settings).map(([key, value]) => `--${key.replace('_', '-')}=${value}`);
  if (exceptions[name]) options.push(`--except=${exceptions[name]}`);
  // MariaDB's ODBC driver reads a whole result before it gives a row.
  if (name === 'odbc_mysql') options.push(`--only=${checks().filter((check) => check !== 'streaming')}`);
  const env = { ...process.env, SLUICE_DRIVER_TEST_PASSWORD: password };
  const { status, stdout, stderr } = spawnSync(required('KIT'), ['--strict', ...options, required('DRIVER'), url], { env, encoding: 'utf8' });
  assert.equal(status, 0, stdout + stderr);
});
