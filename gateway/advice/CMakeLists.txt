sluice_library(advice
  SOURCES analysis.cpp checks.cpp engine.cpp finding.cpp indexes.cpp mistakes_names.cpp mistakes_rows.cpp
          mistakes_types.cpp nodes.cpp paths.cpp risks_rows.cpp risks_statements.cpp rules.cpp
          rules_filters.cpp rules_indexes.cpp rules_joins.cpp rules_results.cpp truth.cpp values.cpp
  PUBLIC sluice::catalog sluice::sql)
