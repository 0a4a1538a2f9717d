// What a credential adds to the processor time of a request. Pings are pipelined, so little else is in the figure.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';

import { keyOf, serve, usersWith } from '../../e2e/support/gateway.mjs';
import { audience, shop, startIssuer } from '../../identity/support.mjs';

const body = '{"jsonrpc":"2.0","id":1,"method":"ping"}';

/**
 * The microseconds that the server's I/O thread spends on a ping, with each credential in turn.
 *
 * @param {{url: string, pid: number | undefined}} gateway
 * @param {string[]} credentials
 */
async function costOf({ url, pid }, credentials) {
  const nanoseconds = () => parseInt(fs.readFileSync(`/proc/${pid}/schedstat`, 'utf8'), 10);
  const head = `POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: ${body.length}\r\n`;
  const requests = credentials.map((credential) => `${head}Authorization: Bearer ${credential}\r\n\r\n${body}`);
  const socket = net.connect(Number(new URL(url).port), '127.0.0.1');
  let replies = '';
  socket.on('data', (chunk) => (replies += chunk));
  const before = nanoseconds();
  socket.end(requests.join(''));
  await once(socket, 'close');
  assert.equal(replies.match(/"result"/g)?.length, credentials.length);
  return (nanoseconds() - before) / 1000 / credentials.length;
}

const open = await serve({ sources: shop.sources });

/**
 * Prints the cost beyond that of a server that ignores the same headers: the least of each over the rounds.
 *
 * @param {string} what
 * @param {string} target
 * @param {object} settings
 * @param {string[][]} rounds
 */
async function report(what, target, settings, rounds) {
  const gateway = await serve({ ...shop, ...settings });
  let [checked, ignored] = [Infinity, Infinity];
  for (const credentials of rounds) {
    checked = Math.min(checked, await costOf(gateway, credentials));
    ignored = Math.min(ignored, await costOf(open, credentials));
  }
  await gateway.stop();
  console.log(`| ${what} | ${(checked - ignored).toFixed(1)} µs a request | ${target} |`);
}

/** @param {string[]} credentials */
const repeated = (credentials) => Array(5).fill(Array.from({ length: 10_000 }, (_, i) => credentials[i % credentials.length]));

for (const count of [100, 1000]) {
  const names = Array.from({ length: count }, (_, i) => `user${i}`);
  const users = usersWith(Object.fromEntries(names.map((name) => [name, ['analyst']])));
  await report(`A key among ${count} users`, 'under 2 µs', { users }, repeated(names.map(keyOf)));
}

const issuer = await startIssuer();
await issuer.keys.generate('RS256', { kid: 'rsa' });
const oauth = { issuer: issuer.url, audience: [audience] };
const tokens = await Promise.all(Array.from({ length: 900 }, (_, i) => issuer.token({ sub: `user${i}` }, 'rsa')));
await report('An RS256 token seen before', 'under 2 µs', { oauth }, repeated(tokens));
await report('An RS256 token seen for the first time', '', { oauth }, [0, 300, 600].map((at) => tokens.slice(at, at + 300)));
await open.stop();
