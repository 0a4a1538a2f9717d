// The table that every product reads: nine mixed columns and about 70 bytes a row, like Chinook's Track.

export const trackCount = 10_000;

const titles = ['Rain', 'Blue Sky', 'Café', 'Night Bus', 'Go'];
const composers = [
  'Mara Lindqvist',
  null,
  'Tomás Ferreira/June Okafor',
  'Ida Brandt & The Harbour Band',
  null,
  'Lee Navarro, Sam Whitlock, Noor Haddad',
  'Pavel Novak',
];

/** @typedef {Record<string, string | number | null>} Row */

/**
 * @param {number} id
 * @returns {Row}
 */
export function track(id) {
  return {
    track_id: id,
    name: `Track ${id} ${titles[id % titles.length]}`,
    album_id: 1 + (id % 347),
    media_type_id: 1 + (id % 5),
    genre_id: 1 + (id % 25),
    composer: composers[id % composers.length],
    milliseconds: 120_000 + ((id * 7919) % 400_000),
    bytes: 2_000_000 + ((id * 104_729) % 12_000_000),
    unit_price: id % 16 === 0 ? 1.99 : 0.99,
  };
}

/** SQL that makes and fills the table on any of the engines. */
export function tracksSql() {
  /** @param {Row[string]} value */
  const literal = (value) => (typeof value === 'string' ? `'${value}'` : String(value));
  const rows = Array.from({ length: trackCount }, (_, i) => `(${Object.values(track(i + 1)).map(literal)})`);
  return `
    CREATE TABLE track (
      track_id INTEGER PRIMARY KEY, name VARCHAR(200) NOT NULL, album_id INTEGER, media_type_id INTEGER NOT NULL,
      genre_id INTEGER, composer VARCHAR(220), milliseconds INTEGER NOT NULL, bytes INTEGER,
      unit_price NUMERIC(10, 2) NOT NULL);
    INSERT INTO track VALUES ${rows.join(',\n')};`;
}

/**
 * The statement under test, in pgbench's notation. `:call` differs in every call and excludes no row, so no
 * cache of statements or results can answer.
 *
 * @param {number} rows
 */
export function statement(rows) {
  return rows === 1
    ? 'SELECT * FROM track WHERE track_id = :first AND bytes <> -:call'
    : 'SELECT * FROM track WHERE track_id BETWEEN :first AND :last AND bytes <> -:call ORDER BY track_id';
}
