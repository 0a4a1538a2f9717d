#include "base/error.hpp"
#include "sql/fuzz_input.hpp"
#include "sql/lexer.hpp"

using namespace sluice::sql;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const FuzzInput input(data, size);
  Statement statement;
  statement.syntax = input.syntax;
  try {
    tokenize(statement, input.sql, input.question_marks);
  } catch (const sluice::Error&) {
    return 0;
  }
  require(statement.source == input.sql && statement.tokens.back().kind == TokenKind::end);
  std::uint32_t end = 0;
  for (const Token& token : statement.tokens) {
    require(end <= token.span.begin && token.span.end <= input.sql.size());
    require((token.span.begin < token.span.end) == (token.kind != TokenKind::end));
    require(token.value.size() <= token.span.end - token.span.begin);
    require(token.kind != TokenKind::open || statement.tokens.at(token.partner).kind == TokenKind::close);
    end = token.span.end;
  }
  return 0;
}
