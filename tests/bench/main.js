// The program behind scripts/bench, which describes the options. The first argument is a scratch folder.

import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

import { engines } from './engines.js';
import { gateways } from './gateways.js';
import { measureGateway, measurePgbench } from './measure.js';
import { root, script } from './programs.js';
import { floorChecks, leastSpeedup, table } from './report.js';

/** @typedef {import('./report.js').Comparison} Comparison */

/**
 * @param {string} option
 * @param {string | undefined} list
 * @param {string[]} all
 */
function chosen(option, list, all) {
  const names = list?.split(',') ?? all;
  const unknown = names.find((name) => !all.includes(name));
  if (unknown !== undefined) throw new Error(`--${option} takes a list of ${all}, not '${unknown}'`);
  return all.filter((name) => names.includes(name));
}

/** @param {string[]} args */
function readOptions(args) {
  const text = /** @type {const} */ ({ type: 'string' });
  const { values } = parseArgs({
    args,
    options: { engines: text, rows: text, products: text, seconds: text, sluice: text, baseline: text },
  });
  const seconds = values.seconds ?? '7';
  if (!/^[1-9]\d{0,2}$/.test(seconds)) throw new Error('--seconds takes a whole number from 1 to 999');
  return {
    engines: chosen('engines', values.engines, Object.keys(engines)),
    sizes: chosen('rows', values.rows, Object.keys(leastSpeedup)).map(Number),
    products: chosen('products', values.products, [...Object.keys(gateways), 'pgbench']),
    seconds: Number(seconds),
    sluice: values.sluice,
    baseline: values.baseline,
  };
}

/**
 * Measures the products one after another. One that fails is reported, and does not stop the rest.
 *
 * @param {string} engine
 * @param {string[]} products
 * @param {import('./measure.js').Trial} trial
 * @param {string[]} failures
 * @returns {Promise<Comparison>}
 */
async function compare(engine, products, trial, failures) {
  const figures = new Map();
  for (const product of products) {
    const gateway = gateways[product];
    if (gateway ? gateway.engines?.includes(engine) === false : engine !== 'postgres') continue;
    if (gateway?.sizes?.includes(trial.rows) === false) continue;
    const title = gateway?.title ?? product;
    const place = `${title} on ${engines[engine].title}, rows=${trial.rows}`;
    try {
      figures.set(title, gateway ? await measureGateway(gateway, trial) : measurePgbench(trial));
      console.error(`${place}: ${Math.round(figures.get(title).callsPerSecond)} calls/s`);
    } catch (error) {
      console.error(`${place}: ${/** @type {Error} */ (error).message}`);
      failures.push(place);
    }
  }
  return { engine: engines[engine].title, rows: trial.rows, figures };
}

/**
 * What a key, a policy and the audit trail take from one row's rate, against another build that has none of them.
 * The difference is smaller than the drift between runs, so the two take turns.
 *
 * @param {import('./measure.js').Trial} trial
 * @param {string} baseline
 */
async function costsOfPolicy(trial, baseline) {
  const turns = 7;
  const compared = [gateways.role, gateways.mask].map((gateway) => ({ gateway, losses: /** @type {number[]} */ ([]) }));
  for (let turn = 0; turn < turns; turn++) {
    const without = await measureGateway(gateways.sluice, { ...trial, sluice: baseline });
    for (const { gateway, losses } of compared) {
      losses.push(100 * (1 - (await measureGateway(gateway, trial)).callsPerSecond / without.callsPerSecond));
    }
  }
  return compared.map(({ gateway, losses }) => {
    const sorted = losses.sort((a, b) => a - b).map((loss) => loss.toFixed(1));
    return `${gateway.title}: ${sorted[turns >> 1]}% fewer calls than the baseline (median of ${turns}, from ${sorted[0]} to ${sorted.at(-1)})`;
  });
}

/**
 * Prints the verdict, and returns whether it is good.
 *
 * @param {Comparison[]} comparisons
 * @param {string[]} failures
 */
function judge(comparisons, failures) {
  const checks = comparisons.flatMap(floorChecks);
  const faults = [
    ...failures.map((place) => `${place}: failed`),
    ...checks.filter((check) => !check.holds).map((check) => check.text),
  ];
  if (faults.length > 0) {
    console.log(['The floor does not hold:', ...faults].join('\n- '));
  } else if (checks.length === 0) {
    console.log('The floor was not judged: that needs Sluice and a peer.');
  } else {
    console.log(`The floor holds against the peers that ran (${checks.length} checks).`);
  }
  return faults.length === 0;
}

/** @param {string[]} args */
async function main([scratch, ...args]) {
  const options = readOptions(args);
  const sluice = path.resolve(options.sluice ?? path.join(root, 'build/release/bin/sluice'));

  /** @type {string[]} */
  const failures = [];
  const comparisons = [];
  const costs = [];
  for (const engine of options.engines) {
    const database = engines[engine].start(scratch, sluice);
    for (const rows of options.sizes) {
      const trial = { database, rows, seconds: options.seconds, scratch, sluice };
      comparisons.push(await compare(engine, options.products, trial, failures));
    }
    if (options.baseline && gateways.role.engines?.includes(engine)) {
      const trial = { database, rows: 1, seconds: 2, scratch, sluice };
      const lines = await costsOfPolicy(trial, path.resolve(options.baseline));
      costs.push(...lines.map((line) => `${engines[engine].title}, ${line}`));
    }
    script('servers', 'stop', scratch);
  }

  const machine = `${os.availableParallelism()} cores (${os.cpus()[0].model})`;
  console.log(`${options.seconds} s a run; the database, the gateway and the load share ${machine}.\n`);
  console.log(`${table(comparisons)}\n`);
  for (const cost of costs) console.log(cost);
  return judge(comparisons, failures);
}

try {
  process.exitCode = (await main(process.argv.slice(2))) ? 0 : 1;
} catch (error) {
  console.error(`bench: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 2;
}
