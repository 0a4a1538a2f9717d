// What the rollback tests need of each engine, besides tests/e2e/support/engines.mjs:
//
//   types            for each type, values as SQL
//   extras           columns that no random write assigns
//   exact(column)    an expression that shows every bit of a value
//   lenient          lets the session store every one of those values
//   foreign          makes the session that runs a plan unlike the one that read the rows

import { mysql, postgres, sqlite } from '../e2e/support/engines.mjs';

const texts = ["''", "' '", "'it''s'", "'NULL'", "'é😀 ß'", "'-- ; /* \"q\" `b` :x $1 ?'", "'007'"];
const doubles = ['0.1', '1.7976931348623157e308', '5e-324', '2.2250738585072014e-308', '0.30000000000000004', '-1e23'];
const quoted = (values) => values.map((value) => `'${value}'`);

export const engines = [
  {
    ...postgres,
    setup: "CREATE TYPE mood AS ENUM ('sad', 'o''k'); CREATE TYPE pair AS (a int, b text);",
    types: {
      bigint: ['0', '-9223372036854775808', '9223372036854775807'],
      numeric: quoted(['1.10', 'NaN', '-Infinity', '123456789012345678901234567890.000000000000000000001']),
      real: quoted(['0.1', '-0', 'NaN', 'Infinity', '3.4028235e38', '1e-45', '16777216']),
      'double precision': quoted([...doubles, '-0', '-Infinity']),
      money: quoted(['-92233720368547758.08', '1234.56']),
      boolean: ['TRUE', 'FALSE'],
      text: [...texts, String.raw`E'a\r\nb\\.\n\\q\t\x01'`, String.raw`E'\\'`],
      'char(5)': ["'a'", "''"],
      bytea: quoted([String.raw`\x`, String.raw`\x00ff275c0d0a`]),
      date: quoted(['2024-02-03', '0044-03-15 BC', 'infinity']),
      timestamp: quoted(['2024-02-03 04:05:06.789012', '-infinity']),
      timestamptz: quoted(['2024-10-27 00:30:00+00', '2024-10-27 01:30:00+00', '1800-01-01 00:00:00+00']),
      timetz: quoted(['24:00:00+05:45']),
      interval: quoted(['-1 day -2 hours', '1 year -3 days 00:00:00.000001']),
      uuid: quoted(['a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11']),
      json: quoted(['{"a":  1, "a": 1.0e2}', String.raw`"\n\\"`, 'null']),
      jsonb: quoted(['{"n": 12345678901234567890.10}']),
      'text[]': quoted(['{}', String.raw`{NULL,"NULL","a,\"b\\"}`, '[0:1]={a,b}']),
      tstzrange: quoted(['empty', '["2024-01-02 03:04:05+06",)']),
      varbit: ["B''", "B'0101'"],
      inet: quoted(['::1/64']),
      point: quoted(['(0.1,-0)']),
      mood: ["'o''k'"],
      pair: quoted(['(,)', '(1,"a ""b""")']),
    },
    extras: ['serial_no int GENERATED ALWAYS AS IDENTITY', 'twice int GENERATED ALWAYS AS (n * 2) STORED'],
    exact: (column) => `quote_nullable(${column}::text)`,
    lenient: '',
    foreign: "SET timezone = 'Asia/Kolkata'; SET datestyle = 'SQL, DMY'; SET intervalstyle = sql_standard; SET standard_conforming_strings = off; SET search_path = pg_catalog; SET client_encoding = LATIN1;",
  },
  {
    ...mysql,
    setup: 'ALTER DATABASE CHARACTER SET utf8mb4;',
    types: {
      'bigint unsigned': ['0', '18446744073709551615'],
      'int(6) zerofill': ['42'],
      'decimal(65,30)': ['-0.1', '12345678901234567890123456789012345.123456789012345678901234567891'],
      float: ['0.1', '1234567.9', '3.4028234e38', '1.17549435e-38', '16777215', '1e-45'],
      'float(7,3)': ['1234.567'],
      double: doubles,
      'bit(1)': ["b'0'", "b'1'"],
      'bit(64)': ['18446744073709551615', "b'110001'"],
      text: [...texts, String.raw`'a\r\nb\\G\n\\! x\t'`, String.raw`'\0\Z'`, String.raw`'\\'`],
      'varchar(9) CHARACTER SET latin1': ["'é€ '", "''"],
      'binary(3)': ["X'00'", "X'275c0d'"],
      blob: ["X''", "X'00ff0d0a'"],
      date: quoted(['2024-02-03', '0000-00-00', '2024-02-31', '2024-00-00']),
      'datetime(6)': quoted(['2024-02-03 04:05:06.789012', '0000-00-00 00:00:00']),
      'timestamp(3) NULL': quoted(['2024-10-27 02:30:00.125', '0000-00-00 00:00:00', '1970-01-02 00:00:00']),
      'time(2)': quoted(['-838:59:59', '00:00:00.01']),
      year: ['0', '2155'],
      "enum('2','1','')": ["'1'", "'2'", '3'],
      "enum('x')": ["'x'", "'no such'"],
      "set('a','b')": ["''", "'a,b'"],
      json: quoted(['{"a": [1.5, "é"]}', 'null']),
      geometry: ["ST_GeomFromText('LINESTRING(0.1 0, 1e-7 3)')"],
    },
    extras: [
      'twice int AS (n * 2) STORED',
      'unseen int DEFAULT 7 INVISIBLE',
      "touched timestamp(6) NOT NULL DEFAULT '2001-02-03 04:05:06' ON UPDATE CURRENT_TIMESTAMP(6)",
    ],
    exact: (column, type = '') => (/^(float|double)/.test(type) ? `${column} * 1e0` : `HEX(CAST(${column} AS BINARY))`),
    lenient: "SET sql_mode = 'ALLOW_INVALID_DATES';",
    foreign: "SET NAMES latin1; SET time_zone = '+05:45', sql_mode = 'TRADITIONAL,NO_BACKSLASH_ESCAPES,ANSI_QUOTES';",
    urlOptions: '?time_zone=-03:00',
  },
  {
    ...sqlite,
    setup: '',
    types: Object.fromEntries(
      ['integer', 'real', 'text', 'blob', 'numeric', ''].map((type) => [
        type,
        [
          ...texts,
          ...doubles,
          ...['-9223372036854775808', '9223372036854775807', '1', '1.0', "'1.0'", '-0.0', '9e999', '-9e999', "X''", "X'00ff'"],
          ...['ieee754(4503599627370497, -1000)', 'ieee754(6004799503160661, 900)', '1.0 / 3', "CAST(X'61ff' AS TEXT)"],
          String.raw`'a' || char(13, 10) || '.quit' || char(10) || '\n\x5c' || char(0) || 'b'`,
        ],
      ]),
    ),
    extras: ['twice int AS (n * 2)'],
    exact: (column) => `typeof(${column}) || hex(CASE typeof(${column}) WHEN 'real' THEN ieee754_to_blob(${column}) ELSE ${column} END)`,
    lenient: 'PRAGMA synchronous = OFF;',
    foreign: 'PRAGMA synchronous = OFF; PRAGMA foreign_keys = ON;',
  },
];

export const isComplete = (plan) => !/^(-- Name:.*\n)?-- INCOMPLETE/.test(plan);
