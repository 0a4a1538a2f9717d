// Seeded queries over the shop. Fair ones keep to what the analyst may do; wild ones pick names at random, so that
// they collide, shadow one another and reach for what is hidden.

import { randomNumbers } from '../e2e/support/scratch.mjs';

const tables = {
  customer: { id: 'number', name: 'text', email: 'masked', city_id: 'number' },
  staff: { id: 'number', email: 'text', phone: 'text', name: 'text', city_id: 'number' },
  city: { city_id: 'number', title: 'text' },
  purchase: { purchase_id: 'number', id: 'number', note: 'text' },
};

const wildColumns = ['email', 'email', 'phone', 'phone', 'name', 'id', 'c', 'customer', 'rowid'];
const wildAliases = ['c', 'c', 's', 'customer', 'staff', 'email', 'phone'];

/** Returns a function that gives the next query. A column is {table, name, kind}. */
export function queriesFor(engine, seed, wild) {
  const random = randomNumbers(seed);
  const chance = (p) => random(1000) < p * 1000;
  const pick = (list) => list[random(list.length)];
  const stray = (p) => wild && chance(p);
  let aliases;
  let ctes;

  const spell = (name) => (chance(0.8) ? name : chance(0.5) ? name.toUpperCase() : engine.quote + name + engine.quote);
  const namesakes = (columns, name) => columns.filter((column) => column.name === name && !column.absorbed).length;

  function reference(column, own) {
    if (stray(0.2)) return (chance(0.5) ? '' : `${pick([column.table, ...wildAliases])}.`) + spell(pick(wildColumns));
    const bare = !column.absorbed && namesakes(own, column.name) === (own.includes(column) ? 1 : 0) && !column.outerTwin;
    return (bare && chance(0.6)) || stray(0.1) ? spell(column.name) : `${column.table}.${spell(column.name)}`;
  }

  function usable(own, outer, kind) {
    const fits = (column) => column.kind === kind || (wild && kind === 'text' && column.kind === 'masked');
    const around = outer.map((column) => ({ ...column, outerTwin: namesakes(outer, column.name) > 1 }));
    const column = pick([...own, ...own, ...around].filter(fits));
    return column ? reference(column, own) : kind === 'text' ? "'Ann'" : '(1 + 0)';
  }

  function condition(own, outer, depth) {
    const text = () => usable(own, outer, 'text');
    const number = () => usable(own, outer, 'number');
    const inner = [...own, ...outer];
    return pick([
      () => `${text()} LIKE '%${pick(['a', 'e', '-', '@'])}%'`,
      () => `${text()} IS NOT NULL`,
      () => `${number()} < 3`,
      () => `${text()} <> ${text()}`,
      () => `length(${text()}) > 3`,
      ...(depth > 0 ? [() => `EXISTS (${select(inner, depth - 1).sql})`, () => `${text()} IN (${select(inner, depth - 1, ['text']).sql})`] : []),
    ])();
  }

  function item(depth) {
    const fresh = () => (stray(0.5) ? pick(wildAliases) : `t${++aliases.count}`);
    const of = (table, sql, columns) => ({ sql, columns: columns.map(({ name, kind }) => ({ table, name, kind })) });
    if (depth > 0 && chance(0.25)) {
      const [alias, { sql, outputs }] = [fresh(), query([], depth - 1, true)];
      return of(alias, `(${sql}) ${alias}`, outputs);
    }
    const name = stray(0.03) ? 'salary' : pick(['customer', 'customer', ...Object.keys(tables), ...Object.keys(ctes)]);
    const columns = ctes[name] ?? Object.entries(tables[name] ?? { name: 'text' }).map(([column, kind]) => ({ name: column, kind }));
    if ((!aliases.used.has(name) || stray(0.5)) && chance(0.4)) {
      aliases.used.add(name);
      return of(name, name, columns);
    }
    const alias = fresh();
    return of(alias, `${name} ${chance(0.5) ? 'AS ' : ''}${alias}${stray(0.03) ? '(id, name, x, y)' : ''}`, columns);
  }

  function from(depth) {
    let { sql, columns } = item(depth);
    for (let joins = 0; joins < 2 && chance(0.45); joins++) {
      const right = item(depth);
      const side = pick(['', '', 'LEFT ', 'RIGHT ', ...(engine.name === 'mysql' ? [] : ['FULL '])]);
      const shared = right.columns.filter((column) => namesakes(columns, column.name) > 0);
      const isClean = ({ name, kind }) => kind !== 'masked' && namesakes(columns, name) === 1 && columns.every((c) => c.name !== name || c.kind === kind);
      // The engine would find the denied column too, so such a join is refused.
      const keys = shared.filter((column) => isClean(column) && !(column.name === 'phone' && /customer/.test(sql)));
      const all = [...columns, ...right.columns];
      if ((keys.length > 0 && chance(0.4)) || stray(0.1)) {
        const natural = (keys.length === shared.length || wild) && chance(0.5);
        const merged = natural ? keys : keys.filter((_, i) => i === 0 || chance(0.5)).reverse();
        const names = stray(0.3) || merged.length === 0 ? pick(wildColumns) : merged.map(({ name }) => name).join(', ');
        sql += natural ? ` NATURAL ${side}JOIN ${right.sql}` : ` ${side}JOIN ${right.sql} USING (${names})`;
        for (const column of merged) column.absorbed = true;
      } else {
        const on = [columns, right.columns].map((part) => pick(part.filter(({ kind }) => kind === 'number')));
        sql += on.every(Boolean) ? ` ${side}JOIN ${right.sql} ON ${on.map((c) => reference(c, all)).join(' = ')}` : ` CROSS JOIN ${right.sql}`;
      }
      columns = all;
    }
    return { sql, columns };
  }

  function output(kind, own, outer, depth, taken) {
    const masked = kind === 'masked' && pick(own.filter((column) => column.kind === 'masked'));
    const plain = kind === 'masked' ? 'text' : kind;
    let sql = masked ? reference(masked, own) : usable(own, outer, plain);
    if ((!masked || stray(0.3)) && chance(0.2)) sql = plain === 'text' ? pick([`lower(${sql})`, `coalesce(${sql}, 'x')`]) : `${sql} + 1`;
    if (!masked && plain === 'text' && depth > 0 && chance(0.1)) {
      const inner = item(0);
      sql = `(SELECT max(${usable(inner.columns, [...own, ...outer], 'text')}) FROM ${inner.sql})`;
    }
    const implied = /^(?:\w+\.)?["`]?([a-z_]\w*)["`]?$/i.exec(sql)?.[1].toLowerCase();
    const keeps = implied && !taken.includes(implied) && chance(0.7);
    const name = keeps ? implied : pick([...['email', 'phone'].filter((n) => !taken.includes(n)), `x${taken.length}`, `y${taken.length}`]);
    return { sql: keeps ? sql : `${sql} ${chance(0.8) ? 'AS ' : ''}${name}`, name, kind: masked ? 'masked' : plain };
  }

  /** With `kinds`, its outputs are of those kinds. With `named`, no two have one name. */
  function select(outer, depth, kinds, named) {
    const { sql: source, columns: own } = from(depth);
    const where = chance(0.5) ? ` WHERE ${condition(own, outer, depth)}` : '';
    if (!kinds && chance(0.12)) {
      const key = usable(own, [], 'text');
      const having = chance(0.5) ? ` HAVING ${stray(0.5) ? condition(own, outer, 0) : `max(${usable(own, [], 'number')}) > 1`}` : '';
      const sql = `SELECT ${key} AS x0, count(*) AS x1 FROM ${source}${where} GROUP BY ${stray(0.3) ? pick(wildColumns) : 1}${having}`;
      return { sql, outputs: [{ name: 'x0', kind: 'text' }, { name: 'x1', kind: 'number' }] };
    }
    if (!kinds && chance(0.35)) {
      const table = chance(0.5) ? pick(own).table : '';
      const outputs = own.filter((column) => (table ? column.table === table : !column.absorbed));
      if (!named || new Set(outputs.map(({ name }) => name)).size === outputs.length)
        return { sql: `SELECT ${table && `${table}.`}* FROM ${source}${where}`, outputs, own, star: true };
    }
    const outputs = [];
    for (const kind of kinds ?? Array.from({ length: pick([1, 2, 3]) }, () => pick(['text', 'text', 'number', 'masked'])))
      outputs.push(output(kind, own, outer, depth, outputs.map(({ name }) => name)));
    const distinct = chance(0.1) ? 'DISTINCT ' : '';
    return { sql: `SELECT ${distinct}${outputs.map(({ sql }) => sql).join(', ')} FROM ${source}${where}`, outputs, own: distinct ? undefined : own };
  }

  function query(outer, depth, named) {
    const first = select(outer, depth, undefined, named);
    let { sql, own } = first;
    if (!first.star && chance(0.15)) {
      sql += ` UNION ${chance(0.5) ? 'ALL ' : ''}${select(outer, depth, first.outputs.map(({ kind }) => kind)).sql}`;
      own = undefined;
    }
    const alias = pick(first.outputs.filter(({ kind }) => kind !== 'masked'));
    const column = pick((own ?? []).filter(({ kind }) => kind !== 'masked'));
    if (stray(0.2)) sql += ` ORDER BY ${pick([...wildColumns, 'lower(email)', '1'])}`;
    else if (alias && !first.star && chance(0.2)) sql += ` ORDER BY ${alias.name}`;
    else if (column && chance(0.2)) sql += ` ORDER BY ${column.table}.${column.name} DESC`;
    return { sql, outputs: first.outputs };
  }

  return () => {
    aliases = { count: 0, used: new Set() };
    ctes = {};
    if (chance(0.75)) return query([], 2, false).sql;
    const { sql, outputs } = query([], 1, true);
    const name = pick(['x', 'salary', ...(/customer/.test(sql) ? [] : ['customer'])]);
    ctes = { [name]: outputs };
    return `WITH ${name} AS (${sql}) ${query([], 1, false).sql}`;
  };
}
