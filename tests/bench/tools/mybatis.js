// How long the workspace's index and the MyBatis tools take, at a usual size and at ten times that.

import { sqlite } from '../../e2e/support/engines.mjs';
import { serve } from '../../e2e/support/gateway.mjs';
import { mapperXml, workspace } from '../../mybatis/support.mjs';

const project = workspace();
const settings = { server: { max_body: '16MiB' }, sources: { shop: { url: sqlite.create('').url } }, workspace: { root: project.root } };

/**
 * The least time of some calls, in milliseconds.
 *
 * @param {number} calls
 * @param {() => Promise<unknown>} call
 */
async function timeOf(calls, call) {
  let least = Infinity;
  for (let i = 0; i < calls; ++i) {
    const began = performance.now();
    await call();
    least = Math.min(least, performance.now() - began);
  }
  return least.toFixed(1);
}

/**
 * A Spring Boot log of eight threads, in which every line belongs to a statement.
 *
 * @param {number} bytes
 */
function logOf(bytes) {
  let log = '';
  for (let n = 0; log.length < bytes; ++n) {
    const start = `2024-05-01 10:00:00.123 DEBUG 4711 --- [nio-8080-exec-${n % 8}] c.s.m.CustomerMapper.find${n % 50} : `;
    log += `${start}==>  Preparing: SELECT id, full_name, mail, c${n % 50} FROM shop_customer WHERE level = ? AND full_name = ? AND created_at > ?\n`;
    log += `${start}==> Parameters: ${n}(Long), O'Hara, Jo(String), 2024-01-01 00:00:00.0(Timestamp)\n${start}<==      Total: 1\n`;
  }
  return log;
}

let files = 0;
for (const size of [2000, 20_000]) {
  for (; files < size; ++files) {
    const folder = `module${files % 20}/src/main/p${files % 2000}`;
    if (files % 10 === 0) project.write(`${folder}/M${files}.xml`, project.read(mapperXml).replace('mapper.CustomerMapper', `M${files}`));
    else project.write(`${folder}/C${files}.java`, `class C${files} { long id; }`);
  }
  const time = await timeOf(1, async () => {
    const fresh = await serve(settings);
    while ((await fresh.call('crud_sql', { className: 'Customer' })).text.startsWith('[PROJECT_NOT_READY]'));
    await fresh.kill();
  });
  console.log(`| Start, index ${size} files and answer | ${time} ms | a few seconds |`);
}

const gateway = await serve(settings);
for (const [what, calls, tool, input, target = ''] of /** @type {[string, number, string, object, string?][]} */ ([
  ['render_sql with samples', 100, 'render_sql', { filePath: mapperXml, statementId: 'search' }],
  ['crud_sql of an unknown class, which scans 20,000 files again', 5, 'crud_sql', { className: 'None' }],
  ['mapper_check with simulate, 11 statements', 10, 'mapper_check', { filePath: mapperXml, simulate: true }],
  ['render_logs, 1 MB, over HTTP', 20, 'render_logs', { logText: logOf(1e6) }, 'under 20 ms'],
  ['render_logs, 10 MB, over HTTP', 3, 'render_logs', { logText: logOf(1e7) }, 'about tenfold'],
])) {
  console.log(`| ${what} | ${await timeOf(calls, () => gateway.call(tool, input))} ms | ${target} |`);
}
await gateway.stop();
