sluice_library(writes
  SOURCES change.cpp effect.cpp matching.cpp reach.cpp risks.cpp rollback.cpp rollback_backups.cpp
          rollback_chance.cpp rollback_change.cpp rollback_clauses.cpp rollback_engines.cpp
          rollback_insert.cpp rollback_reading.cpp rollback_rows.cpp rollback_steps.cpp rollback_table.cpp
          stored_rows.cpp transaction.cpp wording.cpp
  PUBLIC sluice::access
  PRIVATE sluice::advice)
