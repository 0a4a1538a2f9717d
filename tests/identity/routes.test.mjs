// Further routes and the outbound client, through the fixture.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';

import { keyOf, serve, usersWith, withGateway } from '../e2e/support/gateway.mjs';
import { eventually } from '../e2e/support/scratch.mjs';
import { bearer, certificate, listen, post, shop } from './support.mjs';

const settings = { ...shop, users: usersWith({ ann: ['analyst'] }) };
const { cert, files } = certificate('routes');
const ignore = () => {};
const blocks = (count) => Array.from({ length: count }, (_, i) => String.fromCharCode(97 + (i % 26)).repeat(65_536)).join('');

test('a route gets its request and its caller, and a fault in it is a 500', () =>
  withGateway(settings, async ({ url, get }) => {
    const target = new URL('/describe/a%20b?c=d?e', url);
    const response = await fetch(target, { method: 'POST', headers: { ...bearer(keyOf('ann')), 'X-Note': 'hi' }, body: 'text' });
    assert.equal(response.headers.get('cache-control'), 'no-store');
    const expected = { path: 'a%20b', query: 'c=d?e', note: 'hi', body: 'text', name: 'ann', roles: ['analyst'], attributes: {} };
    assert.deepEqual(await response.json(), expected);
    assert.equal((await post(target)).status, 401);
    const head = await fetch(new URL('/download/end?1', url), { method: 'HEAD' });
    assert.deepEqual([head.status, head.headers.get('allow')], [405, 'GET']);
    for (const [route, status] of [['/forget', 500], ['/split', 500], ['/forget/more', 404]]) assert.equal((await get(route)).status, status);
  }));

for (const [client, server] of [[http, {}], [https, files]]) {
  const open = async ({ url }, route) => (await once(client.get(new URL(route, url), { ca: cert }).on('error', ignore), 'response'))[0];
  const over = client === http ? 'HTTP' : 'HTTPS';

  test(`a download over ${over} is whole, or is seen to fail`, () =>
    withGateway({ ...settings, server }, async (gateway) => {
      for (const count of [0, 1, 200]) assert.ok((await text(await open(gateway, `/download/end?${count}`))) === blocks(count));
      for (const route of ['abort?0', 'abort?40', 'forget?40']) await assert.rejects(open(gateway, `/download/${route}`).then(text));
      (await open(gateway, '/download/wait?0')).destroy();
      await eventually(() => gateway.log().includes('wait after 0'), 'the route learns that the client left');
      (await open(gateway, '/download/end?100000')).on('error', ignore);
    }));

  test(`a client that does not read over ${over} holds the writer back, and is dropped`, () =>
    withGateway({ ...settings, server: { ...server, idle_timeout: '1s' } }, async (gateway) => {
      const response = (await open(gateway, '/download/end?100000')).on('error', ignore);
      await eventually(() => gateway.log().includes('of 100000 blocks'), 'the writer is released');
      assert.ok(Number(/end after (\d+)/.exec(gateway.log())[1]) < 1000, gateway.log());
      response.destroy();
    }));
}

test('over HTTP/1.0, which has no chunks, only a whole download ends in order', async () => {
  const gateway = await serve(settings);
  const request = (route) => {
    const socket = net.connect(Number(new URL(gateway.url).port), '127.0.0.1');
    socket.write(`GET /download/${route} HTTP/1.0\r\nConnection: keep-alive\r\n\r\n`);
    return socket;
  };
  assert.ok((await text(request('end?30'))).endsWith(`\r\n\r\n${blocks(30)}`));
  const unfinished = request('wait?0');
  await once(unfinished, 'data');
  await Promise.all([assert.rejects(once(unfinished, 'end'), { code: 'ECONNRESET' }), gateway.kill()]);
});

test('an outbound request is bounded, follows nothing and keeps its URL to itself', () =>
  withGateway(settings, async ({ url }) => {
    const seen = [];
    const peer = await listen(async (request, response) => {
      seen.push(request);
      const route = request.url.split('?')[0];
      if (route === '/echo') response.end(`${request.method} ${request.headers['x-note']} ${await text(request)}`);
      if (route === '/moved') response.writeHead(302, { location: '/echo' }).end();
      if (route === '/large') response.end('x'.repeat(1001));
    });
    const forward = async (request, signal) => (await post(new URL('/forward', url), {}, request, signal)).json();
    assert.deepEqual(await forward({ url: `${peer}/echo?a[]=1`, header: 'X-Note: hi', body: 'a\0b' }), { status: 200, body: 'POST hi a\0b' });
    assert.deepEqual(await forward({ url: `${peer}/moved` }), { status: 302, body: '' });
    const secret = (route) => `${peer.replace('//', '//me:secret@')}${route}?token=secret`;
    for (const [request, fault] of [
      [{ url: secret('/large') }, `${peer}: The response is over 1000 bytes`],
      [{ url: secret('/silent'), timeout: 100 }, `${peer}: Timeout was reached`],
      [{ url: `file://${files.tls_cert}` }, 'The address is not an http or https URL'],
      [{ url: `${peer}/echo`, header: 'A: 1\r\nB: 2' }, 'A header holds a line break'],
    ]) {
      assert.deepEqual(await forward(request), { fault });
    }

    const leave = new AbortController();
    const left = assert.rejects(forward({ url: `${peer}/endless` }, leave.signal));
    await eventually(() => seen.at(-1).url === '/endless', 'the request arrives');
    leave.abort();
    await left;
    await eventually(() => seen.at(-1).socket.destroyed, 'the request is cancelled');
  }));
