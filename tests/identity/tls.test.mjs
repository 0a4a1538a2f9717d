import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import tls from 'node:tls';

import { settingsFile, sluice, withGateway } from '../e2e/support/gateway.mjs';
import { eventually, run, scratchFile, scratchFolder } from '../e2e/support/scratch.mjs';
import { certificate, ping, shop } from './support.mjs';

const [one, two, rsa] = [certificate('one'), certificate('two'), certificate('rsa', ['rsa:2048'])];
const ca = [one.cert, two.cert, rsa.cert];
const settingsWith = (server) => ({ server, sources: { shop: { ...shop.sources.sales, max_bytes: '8MiB' } } });
const addressOf = ({ url }) => ({ host: '127.0.0.1', port: Number(new URL(url).port) });

async function connect(gateway, options) {
  const socket = tls.connect({ ...addressOf(gateway), ca, ...options });
  await once(socket, 'secureConnect');
  return socket;
}

async function nameOf(gateway) {
  const socket = await connect(gateway);
  const name = socket.getPeerCertificate().subject.CN;
  socket.destroy();
  return name;
}

async function query({ url }, agent, sql, params) {
  const request = https.request(url, { agent, method: 'POST', headers: { 'content-type': 'application/json' } });
  request.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'run_query', arguments: { sql, params } } }));
  const [response] = await once(request, 'response');
  return JSON.parse(await text(response)).result.content[0].text;
}

test('calls of any size pass over TLS 1.2 and 1.3, and nothing weaker does', () =>
  withGateway(settingsWith(rsa.files), async (gateway) => {
    assert.match(gateway.url, /^https:/);
    for (const version of ['TLSv1.2', 'TLSv1.3']) {
      const agent = new https.Agent({ ca, keepAlive: true, minVersion: version, maxVersion: version });
      for (const size of [1, 16_384, 1_000_000, 2]) {
        const value = 'abcdefg'.repeat(size).slice(0, size);
        assert.ok((await query(gateway, agent, 'SELECT ? AS v', [value])) === `v\n${value}\n`);
      }
      agent.destroy();
    }
    const old = { minVersion: 'TLSv1', maxVersion: 'TLSv1.1', ciphers: 'DEFAULT@SECLEVEL=0' };
    await assert.rejects(connect(gateway, old), /alert protocol version/);
    await assert.rejects(connect(gateway, { maxVersion: 'TLSv1.2', ciphers: 'AES128-GCM-SHA256' }), /handshake failure/);

    const socket = await connect(gateway);
    const probe = 'GET /healthz HTTP/1.1\r\nHost: localhost\r\n';
    socket.write(`${probe}\r\n${probe}Connection: close\r\n\r\n`);
    assert.equal((await text(socket)).match(/200 OK/g).length, 2);
  }));

test('plain HTTP is told so, and a handshake that stalls or is garbled is closed', () =>
  withGateway(settingsWith({ ...one.files, idle_timeout: '1s' }), async (gateway) => {
    const { status, reason } = await ping(gateway.url.replace('https', 'http'));
    assert.equal(status, 400);
    assert.match(reason, /speaks HTTPS/);
    const closes = (bytes) => {
      const socket = net.connect(addressOf(gateway)).resume();
      socket.write(Buffer.from(bytes, 'hex'));
      return once(socket, 'close');
    };
    await Promise.all(['', '160301', `1603010010${'ff'.repeat(16)}`].map(closes));
    assert.equal(await nameOf(gateway), 'one');
  }));

test('the certificate follows its files, and a broken pair leaves the old one', () => {
  const current = path.join(scratchFolder(), 'current');
  const link = ({ files }) => {
    fs.symlinkSync(path.dirname(files.tls_cert), `${current}.new`);
    fs.renameSync(`${current}.new`, current);
  };
  link(one);
  const files = { tls_cert: path.join(current, 'cert.pem'), tls_key: path.join(current, 'key.pem') };
  return withGateway(settingsWith(files), async (gateway) => {
    const serves = (name) => eventually(async () => (await nameOf(gateway)) === name, `it serves ${name}`);
    const early = await connect(gateway);
    link(certificate('spare'));
    fs.writeFileSync(files.tls_cert, two.cert);
    await eventually(() => /not the key of.*old certificate stays/.test(gateway.log()), 'the fault is logged');
    assert.equal(await nameOf(gateway), 'one');
    fs.writeFileSync(files.tls_key, two.key);
    await serves('two');
    for (const [file, content] of [[files.tls_cert, one.cert], [files.tls_key, one.key]]) {
      fs.writeFileSync(`${file}.new`, `\ufeff${content.replaceAll('\n', '\r\n')}\r\n`);
      fs.renameSync(`${file}.new`, file);
    }
    await serves('one');
    link(rsa);
    await serves('rsa');
    early.write('GET /healthz HTTP/1.0\r\n\r\n');
    assert.match(await text(early), /200 OK/);
  });
});

test('files that cannot serve stop the start, with the cause', () => {
  const locked = run(['openssl', 'pkey', '-aes128', '-passout', 'pass:secret'], { input: one.key });
  for (const [files, why] of [
    [{ tls_key: two.files.tls_key }, /tls_key .*not the key of/],
    [{ tls_key: rsa.files.tls_key }, /tls_key .*not the key of/],
    [{ tls_key: one.files.tls_cert }, /tls_key .*no private key/],
    [{ tls_key: scratchFile('key.pem', locked) }, /tls_key .*passphrase/],
    [{ tls_cert: one.files.tls_key }, /tls_cert .*no certificate/],
    [{ tls_cert: scratchFile('cert.pem', one.cert.replace(/\n.{8}/, '\n')) }, /tls_cert .*cannot be used/],
    [{ tls_cert: `${one.files.tls_cert}.gone` }, /tls_cert.*No such file/],
  ]) {
    const { status, stderr } = sluice(['serve', settingsFile(settingsWith({ ...one.files, ...files })), '--listen', '127.0.0.1:0']);
    assert.equal(status, 1);
    assert.match(stderr, why);
  }
});
