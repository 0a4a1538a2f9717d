import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';

import { serve } from '../e2e/support/gateway.mjs';
import { randomNumbers } from '../e2e/support/scratch.mjs';
import { oneLine, statementsOf, withoutDatabase, workspace } from './support.mjs';

let gateway;
before(async () => (gateway = await serve(withoutDatabase(workspace().root))));
after(() => gateway.stop());

async function restore(lines, more) {
  const { text, notes } = await gateway.answer('render_logs', { logText: lines.join('\n'), ...more });
  const statements = statementsOf(text);
  return { names: statements.map(([name]) => name), sql: statements.map(([, sql]) => oneLine(sql)), notes };
}

const layouts = [
  (thread, logger, message) => `2024-05-01T10:00:00.123+02:00 DEBUG 4711 --- [shop] [${thread}] ${logger}   : ${message}`,
  (thread, logger, message) => `10:00:00.123 [${thread}] DEBUG ${logger} - [${logger.includes('Binder') ? 'bind,64' : 'debug,137'}] - ${message}\r`,
  (thread, logger, message) => `2024-05-01 10:00:00,123 DEBUG [${logger}] (${thread}) ${message}`,
  (thread, logger, message) => `\x1b[2m2024-05-01 10:00:00.123\x1b[0;39m \x1b[32mDEBUG\x1b[0;39m \x1b[2m[${thread}]\x1b[0;39m \x1b[36m${logger}\x1b[0;39m : ${message}`,
  (thread, logger, message) => `2024-05-01 10:00:00|DEBUG|${thread}|${logger}|${message}`,
  (thread, logger, message) => JSON.stringify({ '@timestamp': '2024-05-01T10:00:00Z', thread, logger, message }),
];

test('interleaved threads keep their own values, in any layout', async () => {
  const random = randomNumbers(4);
  const frameworks = [
    (sql, n) => [['a.UserMapper.find', `==>  Preparing: ${sql}`], ['a.UserMapper.find', `==> Parameters: ${n}(Long), x${n}(String)`], ['a.UserMapper.find', '<==      Total: 1']],
    (sql, n) => [['org.hibernate.SQL', sql], ['o.h.t.d.s.BasicBinder', `binding parameter [1] as [BIGINT] - [${n}]`], ['o.h.t.d.s.BasicBinder', `binding parameter [2] as [VARCHAR] - [x${n}]`]],
  ];
  for (const layout of layouts) {
    const threads = ['http-nio-8080-exec-1', 'http-nio-8080-exec-2', 'pool-1-thread-1'].map((name, t) => ({
      name,
      messages: [0, 1, 2, 3].flatMap((i) => frameworks[random(2)](`select c${t * 4 + i} from t where a=? and b=?`, t * 4 + i)),
    }));
    const lines = [];
    while (threads.some(({ messages }) => messages.length > 0)) {
      const { name, messages } = threads[random(3)];
      if (messages.length > 0) lines.push(layout(name, ...messages.shift()));
    }
    const { sql, notes } = await restore(lines);
    assert.deepEqual(sql.sort(), Array.from({ length: 12 }, (_, n) => `select c${n} from t where a=${n} and b='x${n}'`).sort(), lines.join('\n'));
    assert.equal(notes, '');
  }
});

test("MyBatis's values are split by their types and their number", async () => {
  for (const [placeholders, values, literals, note] of [
    [3, 'null, null(String), (String)', "NULL, 'null', ''"],
    [2, " a, b (c)(String), it's(String)", "' a, b (c)', 'it''s'"],
    [2, 'f(X), y(String), 1(Integer)', "'f(X), y', 1", /split/],
    [2, 'null, a(String), 007(String)', "'null, a', '007'", /split/],
    [1, 'a(String), b(String)', "'a(String), b'"],
    [3, '1.50(BigDecimal), true(Boolean), 2024-01-02T03:04(LocalDateTime)', "1.50, TRUE, '2024-01-02 03:04:00'"],
    [2, '1; DROP TABLE t(Integer), a\nb(String)', "'1; DROP TABLE t', E'a\\nb'"],
    [1, 'java.io.StringReader@1b2c3d4(StringReader)', '?', /stream/],
    [2, '1(Integer)', '1, ?', /lacks values/],
  ]) {
    const { sql, notes } = await restore([`==>  Preparing: SELECT ${Array(placeholders).fill('?').join(', ')}`, `==> Parameters: ${values}`]);
    assert.deepEqual(sql, [`SELECT ${literals}`]);
    assert.match(notes, note ?? /^$/);
  }
});

test('a batch gives a statement for each execution, under the name of its mapper method', async () => {
  const line = (message) => layouts[0]('main', 'c.s.UserMapper.add', message);
  const { names, sql } = await restore([line('==>  Preparing: INSERT INTO t VALUES (?)'), line('==> Parameters: 1(Long)'), line('==> Parameters: 2(Long)')]);
  assert.deepEqual(sql, ['INSERT INTO t VALUES (1)', 'INSERT INTO t VALUES (2)']);
  assert.deepEqual(names, ['c.s.UserMapper.add', 'c.s.UserMapper.add']);
  assert.match((await gateway.answer('history_search', { keyword: 'VALUES (2)' })).text, /c\.s\.UserMapper\.add/);
});

test('SQL may span lines, and other lines are passed over', async () => {
  const bind = (message) => layouts[0]('main', 'org.hibernate.orm.jdbc.bind', `binding parameter ${message}`);
  const formatted = ['    select', '        a -- why?', '    from t where b=? and c=?'];
  for (const [lines, expected, more] of [
    [['Creating a new SqlSession', '==>  Preparing: SELECT 1', '==> Parameters: ', '<==        Row: Preparing: no', 'Closing it'], ['SELECT 1']],
    [['==>  Preparing: SELECT a', 'FROM t', '  WHERE b = ?', '==> Parameters: 1(Long)'], ['SELECT a FROM t WHERE b = 1']],
    [['==>  Preparing: DELETE FROM t -- old ones WHERE b = ?', '==> Parameters: 1(Long)'], ['DELETE FROM t WHERE b = 1']],
    [
      [layouts[0]('main', 'org.hibernate.SQL', ''), ...formatted, 'Hibernate: ', ...formatted, bind('(1:VARBINARY) <- [[1, -1]]'), bind('(2:VARCHAR) <- [null]')],
      ["select a from t where b=decode('01ff', 'hex') and c=NULL"],
    ],
    [['Hibernate: select a from t where b=? limit ?', bind('[1] as [VARCHAR] - [[x] - [y]'), 'Hibernate: select 2'], ["select a from t where b='[x] - [y' limit 10", 'select 2']],
    [['Hibernate: insert into t values (?)', bind('[1] as [INTEGER] - [1]'), bind('[1] as [INTEGER] - [2]')], ['insert into t values (1)', 'insert into t values (2)']],
    [['[Hibernate] ', '    select ?', bind('(1:TIMESTAMP_UTC) <- [2024-01-02T03:04:05Z]')], ["select '2024-01-02 03:04:05'"], { dialect: 'mariadb' }],
    [['==>  Executing: SELECT ?', '==> Parameters: 1(Long)', 'Request Parameters: {}', 'Preparing: the report'], ['SELECT 1']],
    [['==>  Preparing: SELECT ?\r==> Parameters: 1(Long)'], ['SELECT 1']],
    [['==>  Preparing: SELECT ?, ?\n==> Parameters: 1(Long), 2(Long)'.replaceAll(' ', '\u00a0')], ['SELECT 1, 2']],
    [['Executing SQL query [SELECT a', 'FROM t]', 'done'], ['SELECT a FROM t']],
    [['SQL> SELECT ?, ?', 'ARGS> 1(Integer), a(String)'], ["SELECT 1, 'a'"], { sqlPrefix: 'SQL>', paramPrefix: 'ARGS>' }],
    [['sql: SELECT ?, ?', 'sql: args [1, a]'], ["SELECT 1, 'a'"], { sqlPrefix: 'sql:', paramPrefix: 'sql: args' }],
  ]) {
    assert.deepEqual((await restore(lines, more)).sql, expected);
  }
});

test('a log without SQL is refused, and a result that is cut says where to go on', async () => {
  await gateway.failure('SOURCE_NOT_FOUND', 'render_logs', { logText: 'Started in 2 s' });
  const { sql, notes } = await restore([`Preparing: SELECT '${'x'.repeat(500_000)}', ?`, ...Array(50).fill('Parameters: 1(Long)')]);
  assert.equal(sql.length, 5);
  assert.match(notes, /cut at 2 MiB, after 5 statements.*from line 7 on, after line 1/);
});
