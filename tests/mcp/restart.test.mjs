import assert from 'node:assert/strict';
import { test } from 'node:test';

import { clients } from '../support/clients.mjs';
import { eventually, serveHttp } from './fixture.mjs';

for (const { name, revision, connectHttp } of clients.filter((entry) => entry.revision >= '2025-11-25')) {
  test(`${name} in ${revision} carries on after a restart, and can still confirm`, async (t) => {
    const first = await serveHttp();
    const client = await connectHttp(first.url, { onElicit: () => ({ action: 'decline' }) });
    t.after(() => client.close());
    await first.stop();
    const second = await serveHttp(new URL(first.url).port);
    t.after(second.stop);
    // The client may first try a connection that the old process closed.
    await eventually(() => client.listTools().catch(() => false));
    assert.equal((await client.callTool({ name: 'confirm' })).content[0].text, 'refused {} state-ok');
  });
}
