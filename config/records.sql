-- The table of records.toml: sqlite3 records.db < records.sql
CREATE TABLE IF NOT EXISTS metrics_and_data (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  category TEXT NOT NULL,
  key_name TEXT NOT NULL,
  status TEXT NOT NULL,
  detail_one TEXT,
  detail_two TEXT
);
