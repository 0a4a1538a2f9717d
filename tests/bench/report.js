// The table of results, and the floor that Sluice must stay above.

/**
 * @typedef {import('./measure.js').Figures} Figures
 * @typedef {{engine: string, rows: number, figures: Map<string, Figures>}} Comparison figures by product
 */

/**
 * For each size of result, how many times the faster peer's calls Sluice must make.
 *
 * @type {Record<string, number>}
 */
export const leastSpeedup = { 1: 2, 100: 4, 3000: 8 };

/**
 * @param {number | undefined} value
 * @param {number} [decimals]
 */
const shown = (value, decimals = 0) =>
  value?.toLocaleString('en-US', { minimumFractionDigits: decimals, maximumFractionDigits: decimals }) ?? '';

/**
 * @param {Comparison} comparison
 * @param {string} product
 */
function speedup({ figures }, product) {
  const peer = Math.max(...['Toolbox', 'DBHub'].map((name) => figures.get(name)?.callsPerSecond ?? 0));
  const own = figures.get(product);
  return own && peer > 0 ? own.callsPerSecond / peer : undefined;
}

/** @param {Comparison[]} comparisons */
export function table(comparisons) {
  const rows = comparisons.flatMap((comparison) =>
    [...comparison.figures].map(([product, figures]) => [
      comparison.engine,
      shown(comparison.rows),
      product,
      shown(figures.callsPerSecond),
      shown(speedup(comparison, product), 2),
      shown(figures.p99Ms, 1),
      shown(figures.cpuMicros),
      shown(figures.peakMiB),
    ]),
  );
  return [
    ['Engine', 'Rows', 'Product', 'Calls/s', '× faster peer', 'p99 (ms)', 'CPU a call (µs)', 'Peak memory (MiB)'],
    ['---', '--:', '---', '--:', '--:', '--:', '--:', '--:'],
    ...rows,
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

/**
 * Every part of the floor that the figures can decide.
 *
 * @param {Comparison} comparison
 * @returns {{holds: boolean, text: string}[]}
 */
export function floorChecks(comparison) {
  const { engine, rows, figures } = comparison;
  const place = `${engine}, ${shown(rows)} ${rows === 1 ? 'row' : 'rows'}`;
  const checks = [];
  const ratio = speedup(comparison, 'Sluice');
  if (ratio !== undefined) {
    const text = `${place}: ${shown(ratio, 2)} times the faster peer's calls, where ${leastSpeedup[rows]} is needed`;
    checks.push({ holds: ratio >= leastSpeedup[rows], text });
  }
  const [own, toolbox] = ['Sluice', 'Toolbox'].map((name) => figures.get(name)?.peakMiB);
  if (own && toolbox) {
    const text = `${place}: ${shown(own)} MiB, where a third of Toolbox's is ${shown(toolbox / 3)}`;
    checks.push({ holds: own <= toolbox / 3, text });
  }
  const native = figures.get('Sluice')?.callsPerSecond;
  for (const bridge of rows === 100 ? ['Sluice, ODBC (ANSI)', 'Sluice, JDBC'] : []) {
    const calls = figures.get(bridge)?.callsPerSecond;
    if (!native || !calls) continue;
    const text = `${place}: ${bridge} makes ${shown(calls / native, 2)} of the native driver's calls, where half is needed`;
    checks.push({ holds: calls >= native / 2, text });
  }
  return checks;
}
