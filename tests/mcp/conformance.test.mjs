// The official conformance suite, against the sample service on the real protocol layer.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { serveHttp } from './fixture.mjs';

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const required = (revision) => ['--requirements', revision, '--expected-failures', beside(`deprecated-${revision}.yml`)];

const runs = {
  'the requirements of 2025-11-25 are met': required('2025-11-25'),
  'the requirements of 2026-07-28 are met': required('2026-07-28'),
  // A set of requirements runs these two without scoring them.
  'headers are validated': ['--scenario', 'http-header-validation', '--spec-version', '2026-07-28'],
  'sessions follow their life cycle': ['--scenario', 'server-session-lifecycle', '--spec-version', '2025-11-25'],
};

for (const [name, options] of Object.entries(runs)) {
  test(name, async () => {
    assert.ok(parseInt(process.versions.node) >= 22, 'the suite needs Node.js 22: use scripts/test --all');
    const server = await serveHttp();
    const suite = beside('../node_modules/@modelcontextprotocol/conformance/dist/index.js');
    const run = spawnSync(process.execPath, [suite, 'server', '--url', server.url, ...options], { encoding: 'utf8' });
    await server.stop();
    assert.equal(run.status, 0, run.stdout + run.stderr);
  });
}
