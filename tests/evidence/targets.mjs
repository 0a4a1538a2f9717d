import { required } from '../e2e/support/scratch.mjs';
import { targets as bridges } from '../e2e/targets/bridges.mjs';
import { targets as cppconn } from '../e2e/targets/cppconn.mjs';
import { targets as duckdb } from '../e2e/targets/duckdb.mjs';
import { targets as native } from '../e2e/targets/native.mjs';

/** Those that TARGETS names, with commas between. */
export const targets = [...native, ...bridges, ...cppconn, ...duckdb].filter(({ name }) => required('TARGETS').split(',').includes(name));
