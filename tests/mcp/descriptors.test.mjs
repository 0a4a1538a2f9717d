import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { test } from 'node:test';

import { eventually, serveHttp } from './fixture.mjs';

test('out of file descriptors, it serves the waiting clients as others leave', async (t) => {
  const server = await serveHttp();
  t.after(server.stop);
  const descriptors = () => readdirSync(`/proc/${server.pid}/fd`).length;
  const probe = async (socket) => {
    socket.write('GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n');
    assert.match(String(await once(socket, 'data')), /^HTTP\/1.1 200/);
    socket.destroy();
  };
  const open = () => connect(new URL(server.url).port, '127.0.0.1');
  await probe(open());

  const limit = descriptors() + 8;
  execFileSync('prlimit', [`--pid=${server.pid}`, `--nofile=${limit}:`]);
  const sockets = Array.from({ length: 30 }, open);
  await eventually(() => descriptors() >= limit);
  await Promise.all(sockets.map(probe));
});
