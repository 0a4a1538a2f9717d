#include <vector>

#include "sql/builtin_lists.hpp"
#include "sql/lexer.hpp"
#include "sql/parser.hpp"
#include "sql/reports.hpp"

namespace sluice::sql {

void Parser::from(bool has_keyword) {
  const Mark start = mark();
  if (has_keyword) advance();
  if (at("dual"_kw) && at(grammar_.reserved)) {
    advance();
    return;
  }
  do {
    joined_tables();
  } while (another_item());
  finish(NodeKind::from, start);
}

/// Joins are laid out as one chain that leans left, also where `a JOIN b JOIN c ON x ON y` nests to the
/// right. The scope of each ON condition is exact all the same.
void Parser::joined_tables() {
  const Mark start = mark();
  const Index first_item = count(out_.items);
  std::vector<Index> awaiting_condition;  // The first item on each such join's right.
  std::vector<Index> inner_conditions;    // The scopes of conditions that lie right of such a join.
  const auto conditions = [&] {
    for (bool first = true; at("on"_kw) || at("using"_kw); first = false) {
      if ((at("conflict"_kw, 1) && (at(TokenKind::open, 2) || at("do"_kw, 2) || at("on"_kw, 2))) ||
          (at("duplicate"_kw, 1) && at("key"_kw, 2))) {
        return;
      }
      if (grammar_.samples && at("using"_kw) && at("sample"_kw, 1)) return;
      if (!first && awaiting_condition.empty()) return;
      if (!awaiting_condition.empty()) {
        const Index right = awaiting_condition.back();
        awaiting_condition.pop_back();
        for (; !inner_conditions.empty() && out_.scopes[inner_conditions.back()].end > right;
             inner_conditions.pop_back()) {
          out_.scopes[inner_conditions.back()].first = right;
        }
      }
      if (accept("using"_kw)) {
        names();
        if (accept("as"_kw)) name("an alias");
        continue;
      }
      const bool sees_all = grammar_.from_is_one_scope;
      const Scoped condition(scope_,
                             sees_all ? scope_ : partial_scope(scope_, first_item, count(out_.items)));
      if (!sees_all && !awaiting_condition.empty()) inner_conditions.push_back(scope_);
      clause("on"_kw, NodeKind::on);
    }
  };

  from_item();
  while (true) {
    if (grammar_.pivots) pivot_clauses();
    const Index word = next_;
    const std::optional<bool> takes_condition = join_words();
    if (!takes_condition) return;
    if (*takes_condition) awaiting_condition.push_back(count(out_.items));
    from_item();
    if (*takes_condition || !awaiting_condition.empty() || grammar_.cross_join_conditions) conditions();
    finish(NodeKind::join, start, word);
  }
}

/// Takes the words of a join, if one comes next, and says whether it calls for ON or USING.
std::optional<bool> Parser::join_words() {
  static constexpr KeywordSet kinds("cross full inner left natural outer right");
  if (grammar_.from_is_one_scope && accept(TokenKind::comma)) return true;
  if (grammar_.vendor_clauses && accept(kinds, "apply"_kw)) return false;
  if (!at(kinds) && !at(grammar_.join_kinds) && !at("join"_kw) && !at("straight_join"_kw))
    return std::nullopt;
  const bool takes_condition = !at("cross"_kw) && !at("natural"_kw) && !at("positional"_kw);
  while (accept(kinds) || accept(grammar_.join_kinds)) continue;
  if (!accept("straight_join"_kw)) expect("join"_kw);
  return takes_condition;
}

void Parser::from_item() {
  const Mark start = mark();
  if (grammar_.shorthands && peek().is_name() && at(TokenKind::colon, 1)) advance(2);
  const bool lateral = at("lateral"_kw) && at(grammar_.reserved) && accept("lateral"_kw);
  if (peek().opens_query || (grammar_.shorthands && at("values"_kw) && at(TokenKind::open, 1)))
    return derived_table(start, lateral);
  if (at(TokenKind::open) || at(TokenKind::open_brace)) return nested_join(start);
  if (accept("rows"_kw, "from"_kw)) return rows_from(start);
  named_item(start);
}

void Parser::derived_table(Mark start, bool lateral) {
  {
    const Index visible = lateral ? partial_scope(scope_, 0, count(out_.items)) : out_.scopes[scope_].parent;
    const Scoped body_scope(scope_, visible);
    at(TokenKind::open) ? parenthesized_query() : values();
  }
  FromItem item{.kind = FromItem::Kind::subquery, .name = {}};
  if (at("for"_kw) && at("system_time"_kw, 1)) system_time();
  alias(item);
  if (grammar_.samples) table_hints();
  finish_item(NodeKind::derived_table, start, item);
}

/// `( ... )`, or ODBC's `{ OJ ... }`.
void Parser::nested_join(Mark start) {
  const auto level = descend();
  const Index first_item = count(out_.items);
  const bool braces = tokens_[advance()].kind == TokenKind::open_brace;
  if (braces) name("OJ");
  do {
    joined_tables();
  } while (accept(TokenKind::comma));
  braces ? expect(TokenKind::close_brace, "\"}\"") : expect(TokenKind::close, "\")\" or JOIN");
  FromItem join{.kind = FromItem::Kind::join, .name = {}};
  alias(join);
  if (!join.aliased) {
    finish(NodeKind::nested_join, start);
    return;
  }
  for (FromItem& item : std::span(out_.items).subspan(first_item)) {
    if (item.scope == scope_ && item.hidden_by == no_index) item.hidden_by = count(out_.items);
  }
  finish_item(NodeKind::nested_join, start, join);
}

void Parser::named_item(Mark start) {
  if (at("only"_kw) && at(grammar_.reserved)) return table(start, relation_name());
  if (grammar_.field_calls && at(grammar_.reserved) &&
      (at(grammar_.constants) || (at(grammar_.callable) && at(TokenKind::open, 1)))) {
    const QualifiedName word = single_name();
    {
      const Scoped lateral(scope_, partial_scope(scope_, 0, count(out_.items)));
      operand();
    }
    return function_item(start, word);
  }
  const Mark name_start = mark();
  const QualifiedName item_name = table_or_file();
  if (!is_table_function(item_name)) {
    accept(TokenKind::star);
    return table(start, item_name);
  }
  table_call(name_start, item_name);
  function_item(start, item_name);
}

bool Parser::is_table_function(const QualifiedName& item_name) const {
  if (!grammar_.virtual_tables) return at(TokenKind::open);
  return is_sqlite_table_function(item_name.name, at(TokenKind::open));
}

void Parser::table_call(Mark start, const QualifiedName& function) {
  const Scoped lateral(scope_,
                       grammar_.from_is_one_scope ? scope_ : partial_scope(scope_, 0, count(out_.items)));
  if (grammar_.pragmas) {
    const PragmaKind kind = pragma_function_kind(function.name);
    const bool one_string = at(TokenKind::open) && at(TokenKind::string, 1) && peek(1).value[0] == '\'' &&
                            at(TokenKind::close, 2);
    if (kind == PragmaKind::table && one_string) {
      add_table({{}, function.schema, unquote(out_, peek(1).span), peek(1).span});
    } else if (kind == PragmaKind::table || kind == PragmaKind::listing || function.name == "dbstat") {
      out_.lists_metadata = true;
    }
  }
  if (grammar_.file_tables && !is_duckdb_generator(function.name)) out_.lists_metadata = true;
  call(start, function, Spelling::table_function);
}

void Parser::rows_from(Mark start) {
  expect(TokenKind::open, "\"(\"");
  std::optional<QualifiedName> first;
  do {
    const Mark call_start = mark();
    const QualifiedName function = qualified_name("a function");
    if (!first) first = function;
    if (!at(TokenKind::open)) expected("\"(\"");
    table_call(call_start, function);
    if (accept("as"_kw)) names();
  } while (accept(TokenKind::comma));
  expect_close();
  function_item(start, *first);
}

void Parser::function_item(Mark start, const QualifiedName& function) {
  FromItem item{.kind = FromItem::Kind::function, .name = function.name};
  accept("with"_kw, "ordinality"_kw);
  if (at("as"_kw) && at(TokenKind::open, 1)) {
    advance();
    names();
    item.renames_columns = true;
  } else {
    alias(item);
  }
  if (grammar_.samples) table_hints();
  finish_item(NodeKind::table_function, start, item);
}

/// A table's name, with PostgreSQL's words for leaving out or taking in its children.
Parser::QualifiedName Parser::relation_name() {
  const bool parentheses = at(grammar_.reserved) && accept("only"_kw) && accept(TokenKind::open);
  const QualifiedName table_name = table_or_file();
  if (parentheses) expect_close();
  accept(TokenKind::star);
  return table_name;
}

void Parser::table(Mark start, const QualifiedName& table_name) {
  FromItem item{.name = table_name.name, .target = add_table(table_name)};
  if (grammar_.virtual_tables && at(TokenKind::open)) arguments(Keyword::none);
  partitions();
  if (at("for"_kw) && at("system_time"_kw, 1)) system_time();
  alias(item);
  if (grammar_.vendor_clauses && item.renames_columns) {
    refuse_text(out_, table_name.span,
                "SQL Server takes the list after this table's alias for locking hints");
  }
  table_hints();
  finish_item(NodeKind::table, start, item);
}

void Parser::plain_table(Mark start, const QualifiedName& table_name) {
  finish_item(NodeKind::table, start, {.name = table_name.name, .target = add_table(table_name)});
}

void Parser::partitions() {
  if (at("partition"_kw) && at(grammar_.reserved)) advance(modifiers_end(next_ + 1) - next_);
}

void Parser::system_time() {
  advance(2);
  const auto moment = [this] {
    if (!at(TokenKind::string, 1) && !accept("timestamp"_kw)) accept("transaction"_kw);
    expression(Precedence::other);
  };
  if (accept("all"_kw)) return;
  if (accept("between"_kw) || accept("from"_kw)) {
    moment();
    if (!accept("to"_kw)) expect("and"_kw);
  } else {
    expect("as"_kw);
    expect("of"_kw);
  }
  moment();
}

void Parser::table_hints() {
  static constexpr KeywordSet verbs("force ignore use");
  static constexpr KeywordSet nouns("index key");
  while (accept(verbs, nouns)) {
    if (accept("for"_kw) && !accept("order"_kw, "by"_kw) && !accept("group"_kw, "by"_kw)) expect("join"_kw);
    if (modifiers_end(next_) == next_) expected("index names in parentheses");
    advance(modifiers_end(next_) - next_);
  }
  if (accept("indexed"_kw, "by"_kw)) name("an index");
  accept("not"_kw, "indexed"_kw);
  if (grammar_.vendor_clauses) lock_hints();
  if (accept("tablesample"_kw)) {
    if (grammar_.samples) return sample();
    qualified_name("a sampling method");
    arguments(Keyword::none);
    if (accept("repeatable"_kw)) arguments(Keyword::none);
  }
}

void Parser::alias(FromItem& item) {
  if (grammar_.pivots && (at("pivot"_kw) || at("unpivot"_kw)) && at(TokenKind::open, 1)) return;
  if (!accept("as"_kw) && (!at_name() || !at_alias(grammar_.not_table_alias))) return;
  item.name = name("an alias");
  item.aliased = true;
  item.renames_columns = at(TokenKind::open);
  if (item.renames_columns) names();
}

Index Parser::add_table(const QualifiedName& table_name) {
  out_.tables.push_back({table_name.catalog, table_name.schema, table_name.name, table_name.span});
  return count(out_.tables) - 1;
}

void Parser::finish_item(NodeKind kind, Mark start, FromItem item) {
  item.scope = scope_;
  item.node = finish(kind, start, start.token, count(out_.items));
  out_.items.push_back(item);
}

}  // namespace sluice::sql
