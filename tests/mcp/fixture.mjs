// Starts the test-only server whose path CTest puts in MCP_FIXTURE.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

export const fixture = process.env.MCP_FIXTURE;
assert.ok(fixture, 'MCP_FIXTURE must hold the path of the mcp_fixture program');

/** Resolves once the server listens. `stop` checks that it exits cleanly. */
export async function serveHttp(port = 0) {
  const child = spawn(fixture, ['http', String(port)], { stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const { value: url } = await createInterface({ input: child.stdout })[Symbol.asyncIterator]().next();
  assert.ok(url, 'the fixture did not start');
  return {
    url,
    pid: child.pid,
    async stop() {
      child.stdin.end();
      assert.deepEqual(await exited, [0, null]);
    },
  };
}

export async function eventually(condition) {
  for (const deadline = Date.now() + 20_000; !(await condition()); await sleep(10)) {
    assert.ok(Date.now() < deadline, `never true: ${condition}`);
  }
}
