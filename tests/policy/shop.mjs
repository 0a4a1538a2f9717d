// @ts-nocheck
// One small shop in two databases: as it is, and as the role `analyst` is to see it.

import assert from 'node:assert/strict';

import { usersWith } from '../e2e/support/gateway.mjs';

/** Every value and name that the analyst must never get has this in it. */
export const planted = /secret/i;

const open = `
  CREATE TABLE city (city_id INT PRIMARY KEY, title VARCHAR(30));
  INSERT INTO city VALUES (1, 'Oslo'), (2, 'Lima'), (9, 'Pune');
  CREATE TABLE staff (id INT PRIMARY KEY, email VARCHAR(30), phone VARCHAR(30), name VARCHAR(30), city_id INT);
  INSERT INTO staff VALUES (1, 'di@shop', '555-1', 'Ann', 1), (2, 'ed@shop', '555-2', 'Ed', 9), (4, 'flo@shop', '555-4', 'Flo', 2);
  CREATE TABLE purchase (purchase_id INT PRIMARY KEY, id INT, note VARCHAR(30));
  INSERT INTO purchase VALUES (10, 1, 'tea'), (11, 1, 'jam'), (12, 3, 'ink'), (13, 7, 'gum');`;

export const realShop = `${open}
  CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(30), email VARCHAR(30), phone VARCHAR(30), city_id INT);
  INSERT INTO customer VALUES (1, 'Ann', 'secret-z@x', 'secret-3', 1), (2, 'Bob', NULL, 'secret-2', 2), (3, 'Cy', 'secret-a@x', NULL, 3);
  CREATE TABLE salary (id INT PRIMARY KEY, name VARCHAR(30), secret_sum VARCHAR(30));
  INSERT INTO salary VALUES (1, 'secret-name', 'secret-9000');`;

export const seenShop = `${open}
  CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(30), email VARCHAR(30), city_id INT);
  INSERT INTO customer VALUES (1, 'Ann', '***', 1), (2, 'Bob', '***', 2), (3, 'Cy', '***', 3);`;

export const analyst = {
  tables: ['customer', 'staff', 'city', 'purch*'],
  deny_columns: ['customer.phone'],
  mask_columns: ['customer.email'],
};

/** Settings with one source, `shop`, and for each of `grants` a role and a user of that name. */
export function settingsFor(url, grants, source = {}, more = {}) {
  const names = Object.keys(grants);
  return {
    sources: { shop: { url, pool_size: 2, ...source } },
    roles: Object.fromEntries(names.map((name) => [name, { sources: { shop: grants[name] } }])),
    users: usersWith({ ...Object.fromEntries(names.map((name) => [name, [name]])), ...more }),
  };
}

export function assertNothingPlanted(reply, what) {
  assert.doesNotMatch(`${reply.text}\n${reply.notes}`, planted, `${what}\n${reply.text}\n${reply.notes}`);
}
