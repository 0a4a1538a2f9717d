-- The sample shop of `sluice demo`. Every row is computed from its number, so each build makes the same data.
BEGIN;

CREATE TABLE customer (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  email TEXT NOT NULL UNIQUE,
  country TEXT NOT NULL,
  joined_on DATE NOT NULL
);
CREATE TABLE product (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  category TEXT NOT NULL,
  price_cents INTEGER NOT NULL
);
CREATE TABLE invoice (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customer,
  issued_on DATE NOT NULL,
  status TEXT NOT NULL DEFAULT 'open'
);
CREATE TABLE invoice_line (
  invoice_id INTEGER NOT NULL REFERENCES invoice,
  line INTEGER NOT NULL,
  product_id INTEGER NOT NULL REFERENCES product,
  quantity INTEGER NOT NULL,
  price_cents INTEGER NOT NULL,
  PRIMARY KEY (invoice_id, line)
);
CREATE INDEX invoice_by_customer ON invoice (customer_id);
CREATE VIEW monthly_revenue AS
  SELECT substr(issued_on, 1, 7) AS month, sum(quantity * price_cents) AS revenue_cents
  FROM invoice JOIN invoice_line ON invoice_id = invoice.id
  WHERE status = 'paid'
  GROUP BY month;

-- `mix` looks random.
CREATE TEMPORARY TABLE number AS
  WITH RECURSIVE next(n, state) AS (SELECT 1, 20240101 UNION ALL SELECT n + 1, state * 48271 % 2147483647 FROM next WHERE n < 5000)
  SELECT n, state AS mix FROM next;

INSERT INTO customer
  SELECT n, printf('Customer %03d', n), printf('customer%03d@example.com', n),
         '["Brazil", "Canada", "France", "Germany", "Germany", "India", "Japan", "Kenya"]' ->> (mix % 8),
         date('2022-01-01', (mix % 700) || ' days')
  FROM number WHERE n <= 400;

INSERT INTO product (name, category, price_cents)
  SELECT finish.column1 || ' ' || item.column1, item.column2, item.column3 * finish.column2 / 100 - 1
  FROM (VALUES ('kettle', 'Kitchen', 4000), ('pan', 'Kitchen', 3000), ('mug', 'Kitchen', 1000),
               ('lamp', 'Office', 5000), ('chair', 'Office', 16000), ('shelf', 'Office', 8000),
               ('spade', 'Garden', 3000), ('planter', 'Garden', 2000), ('bench', 'Garden', 20000)) item,
       (VALUES ('Basic', 70), ('Classic', 100), ('Compact', 90), ('Deluxe', 160)) finish;

INSERT INTO invoice
  SELECT n, 1 + (mix % 400) * (mix / 400 % 400) / 400, date('2024-01-01', ((n - 1) * 731 / 5000) || ' days'),
         CASE WHEN mix % 29 = 0 THEN 'refunded' WHEN n > 4850 OR mix % 53 = 0 THEN 'open' ELSE 'paid' END
  FROM number;

INSERT INTO invoice_line
  SELECT n, line.column1, product.id, 1 + mix / (7 * line.column1) % 3, price_cents
  FROM number, (VALUES (1), (2), (3), (4)) line
  JOIN product ON product.id = 1 + (mix / 11 + line.column1 * 7) % 36
  WHERE line.column1 <= 1 + mix / 5 % 4;

ANALYZE main;
COMMIT;
