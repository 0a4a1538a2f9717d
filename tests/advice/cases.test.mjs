// Runs checks.txt and rules.txt on each engine. Under a line `[rule]`, a case is a sign, perhaps `{engines}`, the SQL,
// and perhaps `=> words that the finding has`. `{text}` stands for each engine's dialect with no source. The signs:
//
//   +  the rule fires
//   !  it fires, and the server refuses the statement
//   *  it fires, and the statement changes every row of the table `line`
//   -  it does not fire, and in checks.txt the server takes the statement

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, describe, test } from 'node:test';

import { mysql, postgres, sqlite } from '../e2e/support/engines.mjs';
import { serve, withGateway } from '../e2e/support/gateway.mjs';
import { shop } from './shop.mjs';

function rulesIn(file) {
  const [, ...sections] = fs.readFileSync(new URL(file, import.meta.url), 'utf8').split(/^\[/m);
  return sections.map((section) => {
    const [title, ...lines] = section.trim().split('\n');
    const cases = lines.map((line) => {
      const [, sign, engines, sql, words] = /^([-+!*]) (?:\{(.*?)\} )?(.*?)(?: => (.*))?$/.exec(line);
      const counted = sql.replace(/1\.\.(\d+)/, (_, count) => Array.from({ length: Number(count) }, (__, i) => i + 1).join());
      return { sign, engines, sql: counted, words };
    });
    return { rule: title.slice(0, -1), cases };
  });
}

const tools = { check_sql: rulesIn('checks.txt'), perf_advice: rulesIn('rules.txt') };

test('there are 21 rules of advice, and every rule and check has a case where it fires and one where it does not', () => {
  assert.equal(tools.perf_advice.length, 21);
  for (const { rule, cases } of Object.values(tools).flat()) {
    assert.deepEqual(new Set(cases.map(({ sign }) => sign === '-')), new Set([true, false]), rule);
  }
});

for (const engine of [postgres, mysql, sqlite]) {
  describe(engine.name, () => {
    let database, gateway;
    before(async () => {
      database = engine.create(shop(engine));
      // With a second source, `dialect` alone means neither.
      gateway = await serve({ sources: { shop: { url: database.url }, other: { url: database.url } } });
    });
    after(() => gateway.stop());

    const tryOut = (cases, then = '') => database.run(cases.map(({ sql }) => `BEGIN; ${sql}\n; ${then} ROLLBACK;`).join('\n'));

    const runsHere = ({ engines }) => engines?.includes(engine.name) ?? true;
    const checksSigned = (wanted) => tools.check_sql.flatMap(({ cases }) => cases).filter((one) => one.sign === wanted && runsHere(one));

    async function judge(tool, rule, { sign, engines, sql, words }) {
      const where = engines === 'text' ? { dialect: engine.name } : { dataSource: 'shop' };
      const { text } = await gateway.answer(tool, { sql, ...where });
      const found = text.split('\n').filter((line) => line.split(' ')[1] === rule);
      if (rule !== 'syntax') assert.doesNotMatch(text, /^high syntax/m);
      assert.equal(found.length > 0, sign !== '-', text);
      if (words) assert.ok(found.some((line) => line.includes(words)), text);
      if (sign === '!') assert.throws(() => tryOut([{ sql }]), /error/i);
    }

    for (const [tool, rules] of Object.entries(tools)) {
      for (const { rule, cases } of rules) {
        test(`${tool} gives ${rule} where it should, and only there`, async () => {
          const faults = [];
          for (const one of cases.filter((candidate) => candidate.engines === 'text' || runsHere(candidate))) {
            await judge(tool, rule, one).catch((error) => faults.push(`${one.sign} ${one.sql.slice(0, 200)}\n  ${error.message}`));
          }
          assert.equal(faults.join('\n'), '');
        });
      }
    }

    test('the server takes the statements that are found to be in order', () => {
      assert.doesNotThrow(() => tryOut(checksSigned('-').filter(({ sql }) => !sql.includes('?'))));
    });

    test('the writes that are said to reach every row do so', () => {
      const sweeps = checksSigned('*');
      const output = tryOut(sweeps, "SELECT 'untouched', count(*) FROM line WHERE qty <> 1;");
      assert.equal(output.match(/^untouched\W0$/gm).length, sweeps.length, output);
    });

    test('an index that is advised can be created, is used, and ends the advice', async () => {
      const slow = [
        "SELECT id FROM orders WHERE status = 's1' AND total > 5",
        "SELECT id FROM orders WHERE note = 'a'",
        'SELECT id FROM orders WHERE shop = 5',
        "SELECT qty FROM orders o JOIN line l ON l.order_id = o.id WHERE o.code = 'c5'",
        'SELECT id FROM line ORDER BY qty LIMIT 5',
      ];
      const { text } = await gateway.answer('perf_advice', { sql: slow.join(';'), dataSource: 'shop' });
      const advised = [...text.matchAll(/CREATE INDEX (\w+) .*;/g)];
      assert.equal(advised.length, slow.length, text);
      database.run(advised.map(([create]) => create).join('\n'));
      const plans = database.run(slow.map((sql) => `EXPLAIN ${engine === sqlite ? 'QUERY PLAN' : ''} ${sql};`).join('\n'));
      for (const [, name] of advised) assert.ok(plans.includes(name), plans);
      await withGateway({ sources: { shop: { url: database.url } } }, async (fresh) => {
        assert.equal((await fresh.answer('perf_advice', { sql: slow.join(';') })).text, 'No performance problems found.\n');
      });
    });
  });
}
