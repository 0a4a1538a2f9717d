sluice_library(sql
  SOURCES binding.cpp builtins.cpp builtins_duckdb.cpp builtins_mysql.cpp builtins_postgres.cpp
          builtins_sqlite.cpp builtins_standard.cpp comparisons.cpp dialect.cpp guard.cpp lexer.cpp
          lexer_comments.cpp lexer_quotes.cpp literals.cpp named_parameters.cpp outputs.cpp
          parse_analytic.cpp parse_call.cpp parse_definition.cpp parse_expression.cpp parse_from.cpp
          parse_nested.cpp parse_operand.cpp parse_query.cpp parse_report.cpp parse_schema.cpp
          parse_statement.cpp parse_write.cpp parser.cpp refusals.cpp relations.cpp reports.cpp resolve.cpp
          scan_tokens.cpp script.cpp statement.cpp statistics.cpp system.cpp write_guard.cpp
          write_traits.cpp
  PUBLIC sluice::base)
