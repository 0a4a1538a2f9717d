// The engines that only JDBC reaches, as tests/e2e/support/engines.mjs describes. Each database is a file, which
// one program at a time can open.

import path from 'node:path';

import { required, run, scratchFolder } from '../e2e/support/scratch.mjs';

export const jars = '/usr/share/java';

const ten = '(VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9))';
const product = (aliases) => [...aliases].map((alias) => `${ten} AS ${alias} (n)`).join(', ');

function embedded({ flavour, title, jar, driverClass, urlOf }) {
  return {
    name: 'standard',
    flavour: () => flavour,
    title,
    quote: '"',
    create(sql) {
      const url = urlOf(path.join(scratchFolder(), 'test'));
      const classes = path.join(path.dirname(required('SLUICE')), '../tests/bridge/shell.jar');
      const java = ['java', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-cp', `${classes}:${jars}/${jar}`];
      const shell = (input) => run([...java, 'Shell', url], { input }).trimEnd();
      shell(sql);
      return { name: 'PUBLIC', url, settings: { url, user: 'SA', driver_path: `${jars}/${jar}`, driver_class: driverClass }, run: shell };
    },
    slow: `SELECT max(a.n + b.n + c.n + d.n + e.n + f.n + g.n + h.n + i.n + j.n + k.n) FROM ${product('abcdefghijk')}`,
    endless: `SELECT a.n, 'some text' AS filler FROM ${product('abcdefghi')}`,
    failsMidway: 'SELECT 1 / (5 - id) FROM t',
    repeat: (text, count) => `repeat('${text}', ${count})`,
  };
}

export const h2 = embedded({
  flavour: 'h2',
  title: /^H2$/,
  jar: 'h2.jar',
  driverClass: 'org.h2.Driver',
  urlOf: (file) => `jdbc:h2:${file};TRACE_LEVEL_FILE=0`,
});

export const hsqldb = embedded({
  flavour: 'hsqldb',
  title: /^HSQL Database Engine$/,
  jar: 'hsqldb.jar',
  driverClass: 'org.hsqldb.jdbc.JDBCDriver',
  urlOf: (file) => `jdbc:hsqldb:file:${file};shutdown=true;hsqldb.lock_file=false`,
});
