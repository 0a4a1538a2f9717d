sluice_library(sql
  SOURCES
    builtins.cpp builtins_duckdb.cpp builtins_mysql.cpp builtins_postgres.cpp builtins_sqlite.cpp
    builtins_standard.cpp
    comparisons.cpp dialect.cpp guard.cpp lexer.cpp lexer_comments.cpp lexer_quotes.cpp
    parse_analytic.cpp parse_nested.cpp
    parse_call.cpp parse_expression.cpp parse_from.cpp parse_operand.cpp parse_query.cpp parse_report.cpp
    parse_statement.cpp parse_write.cpp parser.cpp refusals.cpp reports.cpp resolve.cpp scan_tokens.cpp
    outputs.cpp statement.cpp statistics.cpp
  PUBLIC sluice::base)
