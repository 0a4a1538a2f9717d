import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import fs from 'node:fs';
import { test } from 'node:test';

import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

import { clientOf, keyOf, settingsFile, start, toml, usersWith, withGateway } from '../e2e/support/gateway.mjs';
import { eventually, randomNumbers } from '../e2e/support/scratch.mjs';
import { audience, bearer, certificate, follow, openSession, ping, shop, startIssuer } from './support.mjs';

const settingsFor = (issuer, more = {}) => ({ ...shop, oauth: { issuer: issuer.url, audience: [audience], ...more } });
const statusOf = async ({ url }, token) => (await ping(url, bearer(await token))).status;
const now = () => Date.now() / 1000;
const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const answering = (route, status, body) => (request, response) =>
  request.url.startsWith(route) && response.writeHead(status).end(JSON.stringify(body));

/** A token that no library would agree to make. */
function handMade(issuer, header, sign) {
  const text = `${encoded(header)}.${encoded({ iss: issuer.url, aud: audience, sub: 'ann', exp: now() + 60 })}`;
  return `${text}.${sign(Buffer.from(text)).toString('base64url')}`;
}

test('each listed algorithm is accepted, and no other', async () => {
  const issuer = await startIssuer();
  const rsa = await issuer.keys.generate('RS256', { kid: 'RS256' });
  const others = ['RS384', 'RS512', 'PS256', 'PS384', 'PS512'];
  for (const alg of others) await issuer.keys.add({ ...rsa, alg, kid: alg });
  for (const alg of ['ES384', 'ES512', 'EdDSA']) await issuer.keys.generate(alg, { kid: alg });
  const weak = crypto.generateKeyPairSync('rsa', { modulusLength: 1024 });
  const published = issuer.keys.toJSON();
  const open = { ...published.find((key) => key.kid === 'RS256'), alg: undefined };
  const odd = [{ ...weak.publicKey.export({ format: 'jwk' }), kid: 'weak' }, { ...open, kid: 'enc', use: 'enc' }, { kty: 'oct', kid: 'oct', k: 'c2VjcmV0' }];
  issuer.intercept = answering('/jwks', 200, { keys: [7, { kty: 'RSA' }, { kty: 'EC', crv: 'P-256' }, ...odd, ...published, { ...open, kid: 'open' }] });

  await withGateway(settingsFor(issuer), async (gateway) => {
    for (const kid of ['first', 'RS256', 'ES384', 'ES512', ...others]) assert.equal(await statusOf(gateway, issuer.token({}, kid)), 200, kid);
    const key = crypto.createPrivateKey({ key: rsa, format: 'jwk' });
    const signed = (hash, by = key) => (text) => crypto.sign(hash, text, by);
    const hashed = (secret) => (text) => crypto.createHmac('sha256', secret).update(text).digest();
    for (const [status, header, sign] of [
      [200, { alg: 'RS256' }, signed('sha256')],
      [200, { alg: 'RS384', kid: 'open' }, signed('sha384')],
      [401, { alg: 'RS384', kid: 'RS256' }, signed('sha384')],
      [401, { alg: 'ES256', kid: 'open' }, signed('sha256')],
      [401, { alg: 'RS256', kid: 'enc' }, signed('sha256')],
      [401, { alg: 'RS256', kid: 'weak' }, signed('sha256', weak.privateKey)],
      [401, { alg: 'RS256', jwk: weak.publicKey.export({ format: 'jwk' }) }, signed('sha256', weak.privateKey)],
      [401, { alg: 'RS256', crit: ['b64'], b64: true }, signed('sha256')],
      [401, { alg: 'RS256' }, () => Buffer.alloc(0)],
      [401, { alg: 'ES256' }, () => Buffer.alloc(64)],
      [401, { alg: 'none' }, () => Buffer.alloc(0)],
      [401, { alg: 'HS256', kid: 'oct' }, hashed('secret')],
      [401, { alg: 'HS256', kid: 'open' }, hashed(crypto.createPublicKey(key).export({ type: 'spki', format: 'pem' }))],
    ]) {
      assert.equal(await statusOf(gateway, handMade(issuer, header, sign)), status, JSON.stringify(header));
    }
    assert.equal(await statusOf(gateway, issuer.token({}, 'EdDSA')), 401);

    const random = randomNumbers(6);
    for (const kid of ['first', 'RS256', 'PS256', 'ES512']) {
      const token = await issuer.token({}, kid);
      for (let i = 0; i < 30; ++i) {
        const at = random(token.length);
        const altered = token.slice(0, at) + ['', '.', 'A', 'AAAA', '_', '='][random(6)] + token.slice(at + [0, 1, 4, 900][random(4)]);
        assert.equal(await statusOf(gateway, altered), altered === token ? 200 : 401, altered);
      }
    }
    assert.equal(await statusOf(gateway, `${Buffer.from('['.repeat(9000)).toString('base64url')}.e30.AA`), 401);
  });
});

test('the claims decide, and a refusal says which', async () => {
  const issuer = await startIssuer();
  await withGateway({ ...settingsFor(issuer), users: usersWith({ max: ['manager'] }) }, async (gateway) => {
    for (const claims of [{}, { aud: ['other', audience] }, { nbf: now() + 10 }, { exp: now() - 1 }, { nbf: undefined }, { sub: 7 }]) {
      assert.equal(await statusOf(gateway, issuer.token(claims)), 200, JSON.stringify(claims));
    }
    for (const [claims, why] of [
      [{ iss: `${issuer.url}/` }, /another issuer/],
      [{ iss: undefined }, /another issuer/],
      [{ aud: `${audience}x` }, /another audience/],
      [{ aud: undefined }, /another audience/],
      [{ aud: { audience } }, /another audience/],
      [{ exp: now() - 60 }, /has expired/],
      [{ exp: undefined }, /when it expires/],
      [{ exp: '9999999999' }, /when it expires/],
      [{ nbf: now() + 120 }, /not valid yet/],
      [{ sub: '' }, /names its caller/],
    ]) {
      const token = await issuer.token(claims);
      const { status, challenge, reason } = await ping(gateway.url, bearer(token));
      assert.equal(status, 401);
      assert.match(challenge, /^Bearer error="invalid_token", error_description="[^"]+", resource_metadata="http/);
      assert.match(reason, why);
      assert.ok(!gateway.log().includes(token.split('.')[2]));
    }
    assert.equal(await statusOf(gateway, keyOf('max')), 200);
    const sourcesOf = async (claims) =>
      (await clientOf(gateway.url, bearer(await issuer.token(claims))).rows('list_sources')).map((row) => row.Source);
    assert.deepEqual(await sourcesOf({ sub: 'max' }), ['sales']);
    assert.deepEqual(await sourcesOf({ roles: ['manager', 'unknown', 'analyst'] }), ['sales', 'staff']);
    assert.deepEqual(issuer.requests, ['/.well-known/openid-configuration', '/jwks']);

    const headers = bearer(await issuer.token({ exp: now() - 28.5 }));
    const stream = follow(await fetch(gateway.url, { headers: await openSession(gateway.url, headers) }));
    assert.equal(stream.status, 200);
    await eventually(() => stream.ended, 'the stream ends with its token');
    assert.match((await ping(gateway.url, headers)).reason, /has expired/);
  });
});

test('the challenge and the metadata lead to the issuer', async () => {
  const issuer = await startIssuer();
  const server = { public_url: 'https://example.com/team/mcp' };
  await withGateway({ ...settingsFor(issuer, { audience: undefined, scopes: ['db:read', 'mcp'] }), server }, async (gateway) => {
    const pointer = 'resource_metadata="https://example.com/.well-known/oauth-protected-resource/team/mcp", scope="db:read mcp"';
    assert.equal((await ping(gateway.url)).challenge, `Bearer ${pointer}`);
    for (const ending of ['', '/mcp', '/team/mcp']) {
      assert.deepEqual(await (await gateway.get(`/.well-known/oauth-protected-resource${ending}`)).json(), {
        resource: server.public_url,
        authorization_servers: [issuer.url],
        bearer_methods_supported: ['header'],
        scopes_supported: ['db:read', 'mcp'],
      });
    }
    const token = (claims) => issuer.token({ aud: server.public_url, ...claims });
    assert.equal(await statusOf(gateway, token({ scope: 'mcp openid db:read' })), 200);
    assert.equal(await statusOf(gateway, token({ scp: ['mcp', 'db:read'] })), 200);
    const { status, challenge } = await ping(gateway.url, bearer(await token({ scope: 'mcp db:reader' })));
    assert.equal(status, 403);
    assert.ok(challenge.startsWith('Bearer error="insufficient_scope"') && challenge.endsWith(pointer), challenge);
  });
});

test('a new key works at once, a withdrawn one stops, and strangers cause few fetches', async () => {
  const issuer = await startIssuer();
  await withGateway(settingsFor(issuer, { jwks_url: `${issuer.url}/jwks` }), async (gateway) => {
    const old = await issuer.token();
    assert.equal(await statusOf(gateway, old), 200);
    await issuer.keys.generate('ES256', { kid: 'second' });
    let release;
    issuer.intercept = (request, response) => (release = () => response.end(JSON.stringify({ keys: issuer.keys.toJSON().filter((key) => key.kid === 'second') })));
    const waiting = ['a', 'b', 'c'].map((sub) => statusOf(gateway, issuer.token({ sub }, 'second')));
    await eventually(() => release, 'the keys are asked for');
    assert.equal(await statusOf(gateway, issuer.token({ sub: 'meanwhile' })), 200);
    const answer = issuer.intercept;
    issuer.intercept = (request, response) => answer(request, response)();
    release();
    assert.deepEqual(await Promise.all(waiting), [200, 200, 200]);
    assert.equal(await statusOf(gateway, old), 401);

    const [began, before] = [now(), issuer.requests.length];
    for (let i = 0; i < 50; ++i) assert.equal(await statusOf(gateway, issuer.token({}, 'first', { kid: `unknown ${i}` })), 401);
    assert.ok(issuer.requests.length - before <= 3 + (now() - began) / 5, issuer.requests.join());
  });
});

test('while the issuer is down, known keys serve and others get 503', async () => {
  const issuer = await startIssuer();
  const down = answering('/', 500, {});
  issuer.intercept = down;
  await withGateway(settingsFor(issuer), async (gateway) => {
    assert.equal(await statusOf(gateway, issuer.token()), 503);
    await eventually(() => /cannot get the keys of http/.test(gateway.log()), 'the fault is logged');
    issuer.intercept = () => false;
    await eventually(() => /usable keys/.test(gateway.log()), 'it tries again by itself');
    issuer.intercept = down;
    assert.equal(await statusOf(gateway, issuer.token({}, 'first', { kid: 'new' })), 503);
    assert.equal(await statusOf(gateway, issuer.token()), 200);
  });
});

test('a reload judges known tokens anew, and keeps the keys', async () => {
  const issuer = await startIssuer();
  const file = settingsFile(settingsFor(issuer));
  const gateway = await start(['serve', file, '--listen', '127.0.0.1:0']);
  const known = await issuer.token();
  assert.equal(await statusOf(gateway, known), 200);
  issuer.intercept = answering('/', 500, {});
  fs.writeFileSync(file, toml(settingsFor(issuer, { audience: ['other'] })));
  await eventually(() => gateway.log().includes('reloaded'), 'the file is read again');
  assert.equal(await statusOf(gateway, known), 401);
  assert.equal(await statusOf(gateway, issuer.token({ aud: 'other' })), 200);
  await gateway.stop();
});

test('an issuer that never answers does not hold up a shutdown', async () => {
  const issuer = await startIssuer();
  issuer.intercept = () => true;
  let waiting;
  await withGateway(settingsFor(issuer), async (gateway) => {
    waiting = assert.rejects(statusOf(gateway, issuer.token()));
    await eventually(() => issuer.requests.length > 0, 'the issuer is asked');
    assert.equal((await gateway.get('/healthz')).status, 200);
  });
  await waiting;
});

test('metadata is found in either place, and must be the issuer’s own', async () => {
  const issuer = await startIssuer();
  const tenant = `${issuer.url}/tenant/`;
  for (const [metadata, status, logged] of [
    [{ issuer: tenant, jwks_uri: `${issuer.url}/jwks` }, 200, /usable keys/],
    [{ issuer: issuer.url, jwks_uri: `${issuer.url}/jwks` }, 503, /spells the issuer as/],
    [{ issuer: tenant, jwks_uri: `${issuer.url.replace('http', 'ftp')}/jwks` }, 503, /only over https/],
  ]) {
    issuer.intercept = answering('/.well-known/oauth-authorization-server/tenant', 200, metadata);
    await withGateway(settingsFor({ url: tenant }), async (gateway) => {
      assert.equal(await statusOf(gateway, issuer.token({ iss: tenant })), status);
      await eventually(() => logged.test(gateway.log()), logged);
    });
  }
});

test('the issuer’s certificate is checked, and libcurl is loaded only for an issuer', async () => {
  const { cert, key, files } = certificate('issuer');
  const issuer = await startIssuer({ cert, key });
  const hasCurl = ({ pid }) => fs.readFileSync(`/proc/${pid}/maps`, 'utf8').includes('libcurl');
  for (const [ca_file, status] of [[files.tls_cert, 200], [undefined, 503]]) {
    await withGateway(settingsFor(issuer, { ca_file }), async (gateway) => {
      assert.equal(await statusOf(gateway, issuer.token()), status);
      assert.ok(hasCurl(gateway));
    });
  }
  await withGateway({ sources: shop.sources }, (gateway) => assert.ok(!hasCurl(gateway)));
});

test('the official client finds the issuer, signs in and calls', async () => {
  const issuer = await startIssuer();
  await withGateway(settingsFor(issuer, { scopes: ['mcp'] }), async ({ url }) => {
    issuer.service.on('beforeTokenSigning', ({ payload }) => Object.assign(payload, { aud: audience, scope: 'mcp', roles: 'analyst' }));
    const kept = {};
    const authProvider = {
      redirectUrl: `${issuer.url}/callback`,
      clientMetadata: {},
      clientInformation: () => ({ client_id: 'agent' }),
      tokens: () => kept.tokens,
      saveTokens: (tokens) => (kept.tokens = tokens),
      codeVerifier: () => kept.verifier,
      saveCodeVerifier: (verifier) => (kept.verifier = verifier),
      redirectToAuthorization: (page) => (kept.page = page),
    };
    const transport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
    const client = new Client({ name: 'sluice-tests', version: '1' });
    const first = transport();
    await assert.rejects(client.connect(first), UnauthorizedError);
    assert.deepEqual(['resource', 'scope'].map((name) => kept.page.searchParams.get(name)), [url, 'mcp']);
    const back = (await fetch(kept.page, { redirect: 'manual' })).headers.get('location');
    await first.finishAuth(new URL(back).searchParams.get('code'));

    await client.connect(transport());
    const { content } = await client.callTool({ name: 'run_query', arguments: { sql: 'SELECT body FROM note' } });
    assert.equal(content[0].text, 'body\nhello\n');
    await client.close();
  });
});
