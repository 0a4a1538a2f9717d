import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { mariadb, newName, psql } from './support/engines.mjs';
import { settingsFile, sluice } from './support/gateway.mjs';
import { atExit, required, run, scratchFile, scratchFolder } from './support/scratch.mjs';

const ca = required('SLUICE_TEST_CA');
const otherCa = path.join(scratchFolder(), 'other.crt');
run(['openssl', 'req', '-x509', '-noenc', '-newkey', 'ed25519', '-subj', '/CN=other', '-keyout', `${otherCa}.key`, '-out', otherCa]);
const hasIpv6 = /^0{31}1 /m.test(fs.existsSync('/proc/net/if_inet6') ? fs.readFileSync('/proc/net/if_inet6', 'utf8') : '');

const engines = [
  {
    url: required('SLUICE_TEST_POSTGRES_DIRECT_URL'),
    plain: required('SLUICE_TEST_POSTGRES_PLAIN_URL'),
    alias: 'postgresql',
    encrypted: 'SELECT ssl::int AS n FROM pg_stat_ssl WHERE pid = pg_backend_pid()',
    modes: { off: 'sslmode=disable', required: 'sslmode=require', verified: 'sslmode=verify-full', ca: 'sslrootcert' },
    socket: () => `host=${encodeURIComponent(required('SLUICE_TEST_POSTGRES_SOCKET'))}`,
    socketUrl: required('SLUICE_TEST_POSTGRES_URL'),
    addReader(name) {
      psql(this.url, `CREATE ROLE ${name} LOGIN PASSWORD 'pw-${name}'`);
      atExit(() => psql(this.url, `DROP ROLE ${name}`));
    },
  },
  {
    url: required('SLUICE_TEST_MYSQL_URL'),
    plain: required('SLUICE_TEST_MYSQL_PLAIN_URL'),
    alias: 'mariadb',
    encrypted: "SHOW SESSION STATUS WHERE Variable_name = 'Ssl_cipher' AND Value <> ''",
    modes: { off: 'ssl-mode=disabled', required: 'ssl-mode=REQUIRED', verified: 'sslMode=VERIFY_IDENTITY', ca: 'ssl-ca' },
    socket: () => `socket=${encodeURIComponent(required('SLUICE_TEST_MYSQL_SOCKET'))}`,
    socketUrl: required('SLUICE_TEST_MYSQL_URL'),
    addReader(name) {
      mariadb(this.url, `CREATE USER ${name} IDENTIFIED BY 'pw-${name}'; GRANT SELECT ON sluice.* TO ${name}`);
      atExit(() => mariadb(this.url, `DROP USER ${name}`));
    },
  },
];

const query = (target, sql = 'SELECT 1') => sluice(['call', target, 'run_query', JSON.stringify({ sql })]);

function connects(target) {
  const { status, stderr } = query(target);
  assert.equal(status, 0, stderr);
}

function isRefused(target, cause) {
  const { status, stderr } = query(target);
  assert.equal(status, 1);
  assert.match(stderr, /^\[DATASOURCE_UNREACHABLE\]/);
  assert.match(stderr, cause);
  return stderr;
}

it('sends MySQL no login before it knows that there is TLS', () => {
  const plain = required('SLUICE_TEST_MYSQL_PLAIN_URL');
  const denials = () => mariadb(plain, "SHOW GLOBAL STATUS LIKE 'Access_denied_errors'");
  const before = denials();
  isRefused(`${plain.replace('sluice:', 'nobody:')}?ssl-mode=required`, /SSL is required/);
  assert.equal(denials(), before);
});

for (const engine of engines) {
  const { url, plain, modes } = engine;
  const { protocol, password } = new URL(url);
  const named = url.replace('127.0.0.1', 'localhost');
  const isEncrypted = (target) => {
    const { status, stdout, stderr } = query(target, engine.encrypted);
    assert.equal(status, 0, stderr);
    return /\n(1|Ssl_cipher,.+)\n$/.test(stdout);
  };

  it(`${protocol} connects by its other scheme, a Unix socket and IPv6`, () => {
    connects(url.replace(/^\w+/, engine.alias.toUpperCase()));
    connects(`${engine.socketUrl.replace('127.0.0.1', '')}?${engine.socket()}`);
    // Where the machine has no IPv6, the address is still read, and it is the connection that fails.
    const six = url.replace('127.0.0.1', '[::1]');
    if (hasIpv6) connects(six);
    else isRefused(six, /::1/);
  });

  it(`${protocol} uses TLS as the URL says`, () => {
    assert.equal(isEncrypted(url), true);
    assert.equal(isEncrypted(`${url}?${modes.off}`), false);
    assert.equal(isEncrypted(`${url}?${modes.required}`), true);
    assert.equal(isEncrypted(`${named}?${modes.verified}&${modes.ca}=${ca}`), true);
    assert.equal(isEncrypted(plain), false);

    const file = settingsFile({ sources: { db: { url: `${named}?${modes.verified}&${modes.ca}=beside.crt` } } });
    fs.copyFileSync(ca, path.join(path.dirname(file), 'beside.crt'));
    assert.equal(isEncrypted(file), true);
  });

  it(`${protocol} never falls back to plain text or to an unchecked certificate`, () => {
    for (const options of [modes.required, 'ssl=true', `${modes.ca}=${ca}`, `${modes.verified}&${modes.ca}=${ca}`]) isRefused(`${plain}?${options}`, /SSL|TLS/);
    isRefused(`${url}?${modes.verified}&${modes.ca}=${ca}`, /certificate|host name/i);
    isRefused(`${named}?${modes.ca}=${encodeURIComponent(otherCa)}`, /certificate/i);
    isRefused(`${plain}?ssl=true&sslmode=prefer`, /SSL|TLS/);
    isRefused(`${url}?ssl-mood=required`, /ssl-mood/);
    isRefused(`${url}?${modes.required}x`, /ssl-?mode/);
  });

  it(`${protocol} takes a password from the URL, a setting or a file`, () => {
    const secret = decodeURIComponent(password);
    const bare = url.replace(`sluice:${password}@`, '');
    connects(url.replace('%40', '@'));
    connects(`${bare}?user=sluice&password=${password}`);
    connects(settingsFile({ sources: { db: { url: bare, user: 'sluice', password: secret } } }));
    connects(settingsFile({ sources: { db: { url: bare, user: 'sluice', password_file: scratchFile('password', `${secret}\r\n`) } } }));
  });

  it(`${protocol} repeats no part of a password, however it is mistyped`, () => {
    for (const typed of ['hunter2', 'hunter@hunter', 'hunter/hunter', '12/hunter', 'hunter?hunter', '12?hunter', 'x@hunter/hunter', 'hunter%zz', 'hunter#hunter']) {
      assert.doesNotMatch(isRefused(url.replace(password, typed), /./), /hunter/);
    }
    const bare = url.replace(`sluice:${password}@`, '');
    for (const rest of ['&user=u&password=hunter', '?user=u;password=hunter', '?password=a&hunter']) assert.doesNotMatch(isRefused(bare + rest, /./), /hunter/);
  });

  it(`${protocol} is told by check when its login may do more than read`, () => {
    assert.match(sluice(['check', url]).stdout, /warning: .*more rights than reading needs/);
    const name = newName();
    engine.addReader(name);
    const { status, stdout } = sluice(['check', url.replace(`sluice:${password}`, `${name}:pw-${name}`)]);
    assert.equal(status, 0);
    assert.doesNotMatch(stdout, /warning/);
  });
}
