-- A state database of schema version 1. It never changes: every later version must open it and lose nothing.
-- Its times lie far ahead, so that nothing in it grows old.
CREATE TABLE sluice_state_migrations (
  version BIGINT PRIMARY KEY,
  applied_us BIGINT NOT NULL
);
CREATE TABLE sluice_state_audit (
  id INTEGER PRIMARY KEY,
  time_us BIGINT NOT NULL,
  caller TEXT,
  tool TEXT,
  source TEXT,
  file TEXT,
  sql TEXT,
  outcome TEXT,
  duration_us BIGINT NOT NULL,
  row_count BIGINT,
  line BIGINT,
  statement_id TEXT,
  error TEXT,
  approval_id TEXT,
  parameters TEXT,
  rollback_plan TEXT,
  whole_sql TEXT
);
CREATE INDEX sluice_state_audit_time ON sluice_state_audit (time_us);
CREATE TABLE sluice_state_approvals (
  id TEXT PRIMARY KEY,
  status TEXT NOT NULL,
  write_digest TEXT NOT NULL,
  source_digest TEXT NOT NULL,
  requested_us BIGINT NOT NULL,
  expires_us BIGINT NOT NULL,
  decided_us BIGINT,
  used_us BIGINT,
  decided_by TEXT,
  caller TEXT,
  source TEXT,
  tool TEXT,
  reason TEXT,
  row_count BIGINT,
  sql TEXT,
  parameters TEXT,
  preview TEXT,
  rollback_plan TEXT
);
CREATE INDEX sluice_state_approvals_expiry ON sluice_state_approvals (expires_us);
CREATE TABLE sluice_state_values (
  name TEXT PRIMARY KEY,
  expires_us BIGINT,
  value TEXT
);
INSERT INTO sluice_state_migrations VALUES (1, 4076748451250000);
INSERT INTO sluice_state_audit (time_us, caller, tool, source, file, sql, outcome, duration_us, row_count, line, statement_id)
  VALUES (4076748451250000, 'ann', 'run_query', 'shop', 'src/Customer.xml', 'SELECT ''Müller''', 'ok', 1500, 3, 12, 'shop.byName');
INSERT INTO sluice_state_approvals VALUES ('0123456789abcdef', 'waiting',
  '7a0513e11349bde50cff2a75c7f5e96f87f3288b6abcfcd6a0bc3dde4d96eb4f',
  'e736459027cbdd96ddf2a1bc85300c9b06710cf4c9500e6b28c3b8960101c092',
  4076748451250000, 4076752051250000, NULL, NULL, NULL, 'ann', 'shop', 'run_write', 'it has no WHERE', 2,
  'DELETE FROM t', NULL, '2 rows', 'INSERT INTO t VALUES (1), (2);');
INSERT INTO sluice_state_values VALUES ('signing key', NULL, 'AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA');
