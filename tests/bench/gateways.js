// How each gateway is set up, called and read. All keep their default settings, but for Sluice's limits on a
// result, which the others do not have.

import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

import { loginOf } from './engines.js';
import { freePort, root } from './programs.js';

/**
 * @typedef {import('./tracks.js').Row} Row
 *
 * @typedef {object} Gateway
 * @property {string} title
 * @property {string[]} [engines] those that it runs on, if not all
 * @property {number} [warmUpSeconds] if it compiles as it runs
 * @property {number[]} [sizes] those of the results that it is measured on, if not all
 * @property {string} [key] sent as a bearer token
 * @property {Row} [masks] what stands in place of some columns' values
 * @property {string} tool takes the argument `sql`
 * @property {(database: URL, folder: string, sluice: string) => Promise<string[]>} prepare
 *   writes its settings in the folder, and returns the command that serves them from there
 * @property {(texts: string[]) => Row[]} rows reads the text items of a result
 */

const modules = path.join(root, 'tests/bench/node_modules');

/**
 * Enough of CSV for the tracks, which hold no quote or line break.
 *
 * @param {string} csv
 * @returns {Row[]}
 */
function csvRows(csv) {
  const [names, ...rows] = csv
    .trimEnd()
    .split('\n')
    .map((line) => [...`${line},`.matchAll(/(?:"([^"]*)"|([^,]+))?,/g)].map((cell) => cell[1] ?? cell[2] ?? null));
  return rows.map((cells) => Object.fromEntries(cells.map((cell, i) => [names[i], cell])));
}

/**
 * @param {string} title
 * @param {string[] | undefined} engines
 * @param {(database: URL) => Record<string, string>} source
 * @param {string} [more] further sections of its settings
 * @returns {Gateway}
 */
function sluiceThrough(title, engines, source, more = '') {
  return {
    title,
    engines,
    tool: 'run_query',
    async prepare(database, folder, sluice) {
      const settings = Object.entries({ ...source(database), max_rows: 5000, max_bytes: '8MiB' });
      const lines = settings.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
      fs.rmSync(path.join(folder, 'state'), { recursive: true, force: true });
      fs.writeFileSync(path.join(folder, 'sluice.toml'), `[server]\nstate_dir = "state"\n[sources.db]\n${lines.join('')}${more}`);
      return [sluice, 'serve', 'sluice.toml', '--listen', '127.0.0.1:0'];
    },
    rows: ([csv]) => csvRows(csv),
  };
}

/** @param {'ANSI' | 'Unicode'} flavour of psqlODBC */
function throughOdbc(flavour) {
  return sluiceThrough(`Sluice, ODBC (${flavour})`, ['postgres'], (url) => {
    const { host, port, database, user, password } = loginOf(url);
    return { url: `odbc:Driver={PostgreSQL ${flavour}};Server=${host};Port=${port};Database=${database}`, user, password };
  });
}

const peersEngines = ['postgres', 'mariadb', 'sqlite'];

const bearerKey = 'a-key-for-the-benchmark';
const analyst = `
[users.analyst]
key_sha256 = "${createHash('sha256').update(bearerKey).digest('hex')}"
roles = ["analyst"]
[roles.analyst.sources.db]
tables = ["track"]
`;

/**
 * @param {string} title
 * @param {string} rules of the analyst's role
 * @returns {Gateway}
 */
function asAnalyst(title, rules) {
  const gateway = sluiceThrough(title, peersEngines, (database) => ({ url: database.href }), analyst + rules);
  return { ...gateway, sizes: [1], key: bearerKey };
}

/** @type {Record<string, Gateway>} */
export const gateways = {
  sluice: sluiceThrough('Sluice', undefined, (database) => ({ url: database.href })),
  role: asAnalyst('Sluice, key and role', ''),
  mask: { ...asAnalyst('Sluice, key and mask', 'mask_columns = ["track.composer"]'), masks: { composer: '***' } },
  odbc: throughOdbc('ANSI'),
  odbcw: throughOdbc('Unicode'),
  jdbc: sluiceThrough('Sluice, JDBC', ['postgres'], (url) => ({
    url: `jdbc:postgresql://${url.host}${url.pathname}`,
    driver_path: '/usr/share/java/postgresql.jar',
    driver_class: 'org.postgresql.Driver',
    user: url.username,
    password: loginOf(url).password,
  })),
  cppconn: sluiceThrough('Sluice, Connector/C++', ['mariadb'], (database) => ({
    url: database.href.replace(/^mysql/, 'mysql+cppconn'),
  })),
  toolbox: {
    title: 'Toolbox',
    engines: peersEngines,
    tool: 'execute_sql',
    async prepare(database, folder) {
      const type = database.protocol.slice(0, -1);
      const place = type === 'sqlite' ? { database: database.pathname } : loginOf(database);
      const documents = [
        { kind: 'source', name: 'db', type, ...place },
        { kind: 'tool', name: 'execute_sql', type: `${type}-execute-sql`, source: 'db', description: 'Runs SQL' },
      ].map((fields) => Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`));
      fs.writeFileSync(path.join(folder, 'toolbox.yaml'), documents.map((lines) => lines.join('')).join('---\n'));
      return [
        path.join(modules, '@toolbox-sdk/server-linux-x64/bin/toolbox'),
        '--config=toolbox.yaml',
        '--address=127.0.0.1',
        `--port=${await freePort()}`,
        '--disable-version-check',
        '--log-level=ERROR',
      ];
    },
    rows: (texts) => texts.map((text) => JSON.parse(text)),
  },
  dbhub: {
    title: 'DBHub',
    engines: peersEngines,
    tool: 'execute_sql',
    async prepare(database, folder) {
      const source = `[[sources]]\nid = "db"\ndsn = "${database}"\n`;
      const tool = '[[tools]]\nname = "execute_sql"\nsource = "db"\nreadonly = true\n';
      fs.writeFileSync(path.join(folder, 'dbhub.toml'), source + tool);
      return [
        process.execPath,
        path.join(modules, '@bytebase/dbhub/dist/index.js'),
        '--config=dbhub.toml',
        '--transport=http',
        '--host=127.0.0.1',
        `--port=${await freePort()}`,
      ];
    },
    rows: ([text]) => JSON.parse(text).data.statements[0].rows,
  },
};

gateways.jdbc.warmUpSeconds = 10;
