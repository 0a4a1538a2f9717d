#include <algorithm>

#include "base/error.hpp"
#include "sql/binding.hpp"
#include "sql/fuzz_input.hpp"
#include "sql/guard.hpp"

using namespace sluice::sql;

namespace {

bool passes(void (*check)(const Statement&), const Statement& statement) {
  try {
    check(statement);
    return true;
  } catch (const sluice::Error&) {
    return false;
  }
}

void check_links(const Statement& statement) {
  const Tree& tree = statement.tree;
  require(tree[statement.root].first_descendant == 0);
  for (Index i = 0; i < statement.root; ++i) {
    const Node& parent = tree.nodes.at(tree[i].parent);
    require(parent.span.begin <= tree[i].span.begin && tree[i].span.begin <= tree[i].span.end);
    require(tree[i].span.end <= parent.span.end && tree[i].token < statement.tokens.size());
  }
  for (const FromItem& item : statement.items) {
    require(item.scope < statement.scopes.size() && item.node < tree.nodes.size());
    require(item.kind != FromItem::Kind::table || item.target < statement.tables.size());
    require(item.kind != FromItem::Kind::cte || item.target < statement.ctes.size());
  }
}

/// Every other table has known columns.
void check_bindings(const Statement& statement) {
  static constexpr TableColumn columns[] = {{"id"}, {"v"}, {"a", true}};
  std::vector<TableColumns> tables(statement.tables.size());
  for (std::size_t i = 0; i < tables.size(); i += 2) tables[i] = columns;
  const Bindings bindings = bind(statement, tables);
  require(bindings.columns.size() == statement.columns.size());
  for (const Binding& binding : bindings.columns) {
    // The star that a FROM without SELECT implies has no node.
    require(binding.node == no_index || binding.node < statement.tree.nodes.size());
    require(binding.item == no_index || binding.item < statement.items.size());
  }
}

/// What is sent to the server is the statement that was judged, with all its parameters.
void check_read(const Statement& statement, const FuzzInput& input) {
  require(statement.analysed);
  require(statement.kind == StatementKind::query || statement.kind == StatementKind::explain ||
          statement.kind == StatementKind::show);
  const auto is_placeholder = [](const Token& token) { return token.kind == TokenKind::placeholder; };
  require(std::count_if(statement.tokens.begin(), statement.tokens.end(), is_placeholder) ==
          std::ssize(statement.placeholders));
  // Only the first mark of a text is dropped.
  if (statement.text().starts_with("\xEF\xBB\xBF")) return;
  const Statement sent = parse(statement.text(), input.syntax, input.question_marks);
  require(sent.root == statement.root && sent.tables.size() == statement.tables.size());
  require(sent.calls.size() == statement.calls.size());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const FuzzInput input(data, size);
  Statement statement;
  try {
    statement = parse(input.sql, input.syntax, input.question_marks);
  } catch (const sluice::Error&) {
    return 0;
  }
  check_links(statement);
  passes(check_bindings, statement);
  const bool tree_passes = passes(check_tree, statement);
  if (passes(scan_tokens, statement) && tree_passes) check_read(statement, input);
  return 0;
}
