import path from 'node:path';
import { pathToFileURL } from 'node:url';

import { required, run, scratchFolder } from '../support/scratch.mjs';

export const duckdb = {
  name: 'duckdb',
  flavour: () => 'duckdb',
  title: /^DuckDB$/,
  quote: '"',
  create(sql) {
    const file = path.join(scratchFolder(), 'test.duckdb');
    const shell = (input, ...options) => run([path.join(path.dirname(required('SLUICE')), 'duckdb_shell'), ...options, file], { input }).trimEnd();
    shell(sql);
    // While a gateway has the file open, others can only read it.
    return { name: 'main', file, url: `duckdb://${pathToFileURL(file).pathname}`, run: (input) => shell(input, '--read-only') };
  },
  slow: 'SELECT sum(hash(n)) FROM range(1000000000000) numbers(n)',
  endless: "SELECT n, 'some text' AS filler FROM range(1000000000000) numbers(n)",
  failsMidway: "SELECT CASE n WHEN 50 THEN error('as planned') ELSE n END FROM range(99) numbers(n)",
  repeat: (text, count) => `repeat('${text}', ${count})`,
};

export const targets = [{ name: 'duckdb', engine: duckdb, source: (database) => ({ url: database.url }), lacks: ['changes from outside'] }];
