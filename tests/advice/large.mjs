/**
 * SQL about the tables of shop.mjs that is large in each way that it can be, by name.
 * @param {number} bytes About how long each is.
 * @returns {Record<string, string>}
 */
export function largeInputs(bytes) {
  /** @type {(part: (n: number) => string, separator: string) => string} */
  const many = (part, separator) => Array.from({ length: Math.floor(bytes / (part(999_999).length + separator.length)) }, (_, n) => part(n)).join(separator);
  return {
    'IN list': `DELETE FROM orders WHERE id IN (${many((n) => `${n}`, ',')})`,
    'VALUES rows': `INSERT INTO memo (title, size) VALUES ${many((n) => `('title${n}', 'x')`, ',')}`,
    'OR chain': `UPDATE orders SET total = 1 WHERE ${many((n) => `status <> 's' AND lower(code) = 'c${n}'`, ' OR ')}`,
    'AND chain': `SELECT DISTINCT id FROM orders WHERE ${many((n) => `total + ${n} = 1`, ' AND ')}`,
    sum: `DELETE FROM line WHERE ${many(() => 'qty', '+')} = 1`,
    joins: `SELECT 1 FROM line t ${many((n) => `JOIN line t${n} ON t${n}.due = t.id`, ' ')}`,
    'cross joins': `SELECT 1 FROM ${many((n) => `line t${n}`, ',')}`,
    unions: many((n) => `SELECT * FROM line WHERE due = ${n} LIMIT 1`, ') UNION SELECT * FROM (').replace(/^/, 'SELECT * FROM (').concat(')'),
    subqueries: `SELECT ${many((n) => `(SELECT count(*) FROM line WHERE due = o.id + ${n})`, ',')} FROM orders o`,
    'unknown names': `SELECT ${many((n) => `c${n}`, ',')} FROM orders`,
    statements: many((n) => `DELETE FROM line WHERE due = ${n}`, ';'),
  };
}
