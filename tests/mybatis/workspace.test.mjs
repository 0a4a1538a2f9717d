import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';

import { serve, withGateway } from '../e2e/support/gateway.mjs';
import { eventually, run, scratchFolder } from '../e2e/support/scratch.mjs';
import { openSession, post } from '../identity/support.mjs';
import { mapperXml, withoutDatabase, workspace } from './support.mjs';

const project = workspace();
const inRoot = (file) => path.join(project.root, file);
let gateway;
before(async () => (gateway = await serve(withoutDatabase(project.root))));
after(() => gateway.stop());

const mapper = (body, namespace = 'n') => `<mapper namespace="${namespace}">\n${body}\n</mapper>\n`;
const sqlOf = async (input) => (await gateway.answer('render_sql', input)).text;

async function sleeperGone(pidFile) {
  const commandLine = `/proc/${fs.readFileSync(pidFile, 'utf8').trim()}/cmdline`;
  await eventually(() => !fs.existsSync(commandLine) || fs.readFileSync(commandLine).length === 0, 'the sleeper is gone');
}

test('a path is relative to the root, or absolute inside it', async () => {
  fs.symlinkSync(inRoot(mapperXml), inRoot('link.xml'));
  for (const filePath of [inRoot(mapperXml), `./src/../${mapperXml}`, mapperXml.replaceAll('/', '\\'), 'link.xml']) {
    assert.equal(await sqlOf({ filePath, statementId: 'engine' }), "SELECT 'postgres'");
  }
});

test('nothing outside is read, or shown to exist', async () => {
  const outside = path.dirname(inRoot(project.write('../Outside.xml', mapper('<select id="a">hidden</select><sql id="f">hidden</sql>', 'out'))));
  project.write('../Outside.java', 'class Outside { int hidden; }');
  fs.symlinkSync(outside, inRoot('folder'));
  fs.symlinkSync(path.join(outside, 'Outside.xml'), inRoot('file.xml'));
  run(['mkfifo', inRoot('pipe.xml')]);
  for (const tool of ['render_sql', 'mapper_check', 'crud_sql']) {
    for (const filePath of ['../Outside.xml', '../None.xml', path.join(outside, 'Outside.java'), 'folder/Outside.java', 'file.xml', 'pipe.xml', 'src']) {
      assert.match(await gateway.failure('SOURCE_NOT_FOUND', tool, { filePath }), /There is no file '.*' in the workspace/);
    }
    for (const filePath of [project.write('app.properties', 'hidden=1'), project.write('pom.xml', '<project><mapper>hidden</mapper></project>')]) {
      assert.doesNotMatch(await gateway.failure('SOURCE_NOT_FOUND', tool, { filePath }), /hidden/);
    }
  }
  await gateway.failure('SOURCE_NOT_FOUND', 'crud_sql', { className: 'Outside' });
  await gateway.failure('SOURCE_NOT_FOUND', 'render_sql', { xmlSnippet: '<include refid="out.f"/>' });
  fs.truncateSync(inRoot(project.write('Huge.xml', '')), 9 << 20);
  assert.match(await gateway.failure('INVALID_ARGUMENT', 'render_sql', { filePath: 'Huge.xml' }), /larger than 8 MiB/);
});

test('a file gives the same however it was saved', async () => {
  const text = (encoding) => `<?xml version="1.0" encoding="${encoding}"?>\n${mapper('<select id="a">1</select>\n<select id="b">\n\'é\'</select>', 'saved')}`;
  for (const bytes of [
    Buffer.from(`\uFEFF${text('UTF-8').replaceAll('\n', '\r\n')}`),
    Buffer.from(`\uFEFF${text('UTF-16')}`, 'utf16le'),
    Buffer.from(`\uFEFF${text('UTF-16')}`, 'utf16le').swap16(),
    Buffer.from(text('ISO-8859-1'), 'latin1'),
    Buffer.from(text('GBK').replace('é', '\xa8\xa6'), 'latin1'),
  ]) {
    assert.equal(await sqlOf({ filePath: project.write('my mappers/Saved.XML', bytes), line: 5 }), "'é'");
    assert.equal(await sqlOf({ statementId: 'saved.b' }), "'é'");
  }
});

test('the index follows edits, and passes over build output', async () => {
  const xmlSnippet = '<include refid="fresh.f"/>';
  project.write('target/classes/Fresh.xml', mapper('<sql id="f">stale</sql>', 'fresh'));
  await gateway.failure('SOURCE_NOT_FOUND', 'render_sql', { xmlSnippet });
  for (const version of ['one', 'two']) {
    project.write('src/Fresh.xml', mapper(`<sql id="f">${version}</sql>`, 'fresh'));
    assert.equal(await sqlOf({ xmlSnippet }), version);
  }
  fs.renameSync(inRoot('src/Fresh.xml'), inRoot('Moved.xml'));
  assert.equal(await sqlOf({ xmlSnippet }), 'two');
  fs.rmSync(inRoot('Moved.xml'));
  await gateway.failure('SOURCE_NOT_FOUND', 'render_sql', { xmlSnippet });
});

test('a root that has gone is not ready until it is back, and pasted text still works', async () => {
  fs.renameSync(project.root, `${project.root}.away`);
  await gateway.failure('PROJECT_NOT_READY', 'crud_sql', { className: 'Newcomer' });
  await gateway.failure('PROJECT_NOT_READY', 'render_sql', { filePath: mapperXml });
  assert.equal(await sqlOf({ xmlSnippet: '<select id="a" parameterType="Newcomer">#{id}</select>' }), '1');
  fs.renameSync(`${project.root}.away`, project.root);
  await gateway.answer('crud_sql', { className: 'Customer' });
});

test('the render command gets its arguments apart, and nothing of the gateway', async () => {
  const filePath = project.write('orders.xml', '<sqls>\n<sql id="first">a < :a</sql>\n<sql id="second">\nb</sql>\n</sqls>');
  await gateway.failure('SOURCE_NOT_FOUND', 'render_sql', { filePath, line: 4 });

  const script = 'printf "%s|" "$@" "$SECRET"; ls /proc/self/fd | tr -d "\\n"; exec grep SigBlk /proc/self/status';
  const own = await serve(withoutDatabase(project.root, { render_command: ['sh', '-c', script, 'render'] }), { SECRET: 'hidden' });
  try {
    const paramsJson = '{"a": "$(id); \' x"}';
    const { text } = await own.answer('render_sql', { filePath, line: 4, paramsJson });
    assert.equal(text, `${inRoot(filePath)}|second|${paramsJson}||0123SigBlk:\t0000000000000000`);
    await own.failure('INVALID_ARGUMENT', 'render_sql', { filePath, statementId: '--help' });
    await own.failure('INVALID_ARGUMENT', 'render_sql', { filePath, line: 6 });
    await own.failure('SOURCE_NOT_FOUND', 'render_sql', { filePath: project.write('.env', 'A=1') });
  } finally {
    await own.stop();
  }
});

test('cancelling the call ends the render command', async () => {
  const pidFile = path.join(scratchFolder(), 'pid');
  const render_command = ['sh', '-c', `sleep 600 & echo $! > "${pidFile}.new"; mv "${pidFile}.new" "${pidFile}"; wait`];
  await withGateway(withoutDatabase(project.root, { render_command, render_timeout: '600s' }), async ({ url }) => {
    const session = await openSession(url);
    const params = { name: 'render_sql', arguments: { filePath: project.write('slow.sql', 'a') } };
    const rendering = post(url, session, { id: 5, method: 'tools/call', params });
    await eventually(() => fs.existsSync(pidFile), 'the command begins');
    await post(url, session, { method: 'notifications/cancelled', params: { requestId: 5 } });
    await rendering;
    await sleeperGone(pidFile);
  });
});

test('a render command that fails says how, and leaves no process', async () => {
  const filePath = project.write('orders.sql', 'a');
  const pidFile = path.join(scratchFolder(), 'pid');
  const script = `case $2 in slow) sleep 600 & echo $! > "${pidFile}"; wait;; loud) yes;; bad) echo oops >&2; exit 3;; killed) kill -9 $$;; esac`;
  const settings = { render_command: ['sh', '-c', script, 'render'], render_max_bytes: '1KiB' };
  await withGateway(withoutDatabase(project.root, settings), async (own) => {
    for (const [statementId, cause] of [['loud', /more than 1024 bytes/], ['bad', /status 3: oops/], ['killed', /signal 9/], ['quiet', /printed nothing/]]) {
      assert.match(await own.failure('EXTERNAL_RENDER_FAILED', 'render_sql', { filePath, statementId }), cause);
    }
  });
  await withGateway(withoutDatabase(project.root, { ...settings, render_timeout: '2s' }), async (own) => {
    assert.match(await own.failure('EXTERNAL_RENDER_FAILED', 'render_sql', { filePath, statementId: 'slow' }), /timed out/);
  });
  await sleeperGone(pidFile);
  await withGateway(withoutDatabase(project.root, { render_command: ['./none'] }), async (own) => {
    assert.match(await own.failure('EXTERNAL_RENDER_FAILED', 'render_sql', { filePath }), /could not be started/);
  });
});
