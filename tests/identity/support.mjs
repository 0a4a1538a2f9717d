// @ts-nocheck
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import path from 'node:path';

import { OAuth2Server } from 'oauth2-mock-server';

import { run, scratchFolder } from '../e2e/support/scratch.mjs';

/** Two sources, each of which one role may read. */
export const shop = (() => {
  const file = path.join(scratchFolder(), 'shop.db');
  run(['sqlite3', file, "CREATE TABLE note (body TEXT); INSERT INTO note VALUES ('hello')"]);
  const source = { url: `sqlite://${file}` };
  const grant = (name) => ({ sources: { [name]: { tables: ['*'] } } });
  return { sources: { sales: source, staff: source }, roles: { analyst: grant('sales'), manager: grant('staff') } };
})();

export const bearer = (credential) => ({ authorization: `Bearer ${credential}` });

/** Posts one JSON-RPC message, and resolves to the Response. */
export const post = (url, headers = {}, message = { id: 1, method: 'ping' }, signal = undefined) =>
  fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify({ jsonrpc: '2.0', ...message }),
    signal,
  });

/** The status, challenge and error message that a ping with those headers gets. */
export async function ping(url, headers) {
  const response = await post(url, headers);
  const { error } = await response.json();
  return { status: response.status, challenge: response.headers.get('www-authenticate'), reason: error?.message };
}

/** Opens a session, and resolves to the headers for its later requests. */
export async function openSession(url, headers) {
  const params = { protocolVersion: '2025-11-25', capabilities: { elicitation: {} } };
  const response = await post(url, headers, { id: 0, method: 'initialize', params });
  await response.text();
  return { ...headers, 'mcp-session-id': response.headers.get('mcp-session-id') };
}

/** Reads a response as it comes, into `text`, and then sets `ended`. */
export function follow(response) {
  const stream = { status: response.status, text: '', ended: false };
  const read = async () => {
    for await (const chunk of response.body) stream.text += Buffer.from(chunk);
  };
  const end = () => (stream.ended = true);
  read().then(end, end);
  return stream;
}

/** A request of the revision that has no sessions, as the arguments of `post` after the URL. */
export function stateless(headers, method, params) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': { elicitation: {} },
  };
  return [
    { ...headers, 'mcp-protocol-version': '2026-07-28', 'mcp-method': method, ...(params.name && { 'mcp-name': params.name }) },
    { id: 1, method, params: { ...params, _meta } },
  ];
}

/** A self-signed certificate for 127.0.0.1, as files and as their text. */
export function certificate(name, type = ['ec', '-pkeyopt', 'ec_paramgen_curve:P-256']) {
  const folder = scratchFolder();
  const [tls_cert, tls_key] = ['cert.pem', 'key.pem'].map((file) => path.join(folder, file));
  const subject = ['-subj', `/CN=${name}`, '-addext', 'subjectAltName=IP:127.0.0.1'];
  run(['openssl', 'req', '-x509', '-nodes', '-newkey', ...type, ...subject, '-out', tls_cert, '-keyout', tls_key]);
  return { files: { tls_cert, tls_key }, cert: fs.readFileSync(tls_cert, 'utf8'), key: fs.readFileSync(tls_key, 'utf8') };
}

/** Serves on loopback until the test program ends. Resolves to the origin. */
export async function listen(handler, tls) {
  const server = (tls ? https : http).createServer(tls ?? {}, handler).unref();
  server.on('connection', (socket) => socket.unref());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
}

export const audience = 'https://sluice.example.com/mcp';

/** oauth2-mock-server with one key. `intercept(request, response)` may answer in its place, by returning true. */
export async function startIssuer(tls) {
  const { issuer, service } = new OAuth2Server();
  await issuer.keys.generate('ES256', { kid: 'first' });
  const mock = {
    url: '',
    keys: issuer.keys,
    service,
    requests: [],
    intercept: () => false,
    token: (claims = {}, kid = 'first', header = {}) =>
      issuer.buildToken({
        kid,
        scopesOrTransform(ownHeader, payload) {
          Object.assign(ownHeader, header);
          Object.assign(payload, { sub: 'ann', aud: audience, roles: ['analyst'], ...claims });
        },
      }),
  };
  const handle = (request, response) => {
    mock.requests.push(request.url);
    if (!mock.intercept(request, response)) service.requestHandler(request, response);
  };
  issuer.url = mock.url = await listen(handle, tls);
  return mock;
}
