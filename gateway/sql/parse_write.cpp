#include "sql/parser.hpp"

namespace sluice::sql {

void Parser::write(StatementKind kind) {
  advance();
  skip_write_options();
  if (kind == StatementKind::insert) {
    insert();
  } else if (kind == StatementKind::update) {
    update();
  } else if (kind == StatementKind::delete_) {
    delete_();
  } else {
    merge();
  }
  write_tail();
}

void Parser::skip_write_options() {
  static constexpr KeywordSet options("delayed high_priority ignore low_priority quick");
  if (accept("or"_kw)) any_name("what to do on a conflict");
  while (grammar_.multi_table_writes && accept(options)) continue;
}

void Parser::write_target(bool bare_alias) {
  const Mark start = mark();
  const QualifiedName table_name = relation_name();
  FromItem item{.name = table_name.name, .target = add_table(table_name)};
  out_.tables.back().written = true;
  partitions();
  if (accept("as"_kw) || (bare_alias && !at("set"_kw) && at_alias(grammar_.not_table_alias))) {
    item.name = name("an alias");
    item.aliased = true;
  }
  table_hints();
  finish_item(NodeKind::table, start, item);
}

/// Where a write may join tables, all of them count as written.
void Parser::written_tables() {
  if (!grammar_.multi_table_writes) {
    const Mark start = mark();
    write_target(true);
    finish(NodeKind::from, start);
    return;
  }
  const Index first_item = count(out_.items);
  from(false);
  for (const FromItem& item : std::span(out_.items).subspan(first_item)) {
    if (item.scope == scope_ && item.kind == FromItem::Kind::table) out_.tables[item.target].written = true;
  }
}

void Parser::insert() {
  accept("into"_kw);
  write_target(false);
  insert_columns();
  if (at("set"_kw)) {
    assignments();
  } else if (!accept("default"_kw, "values"_kw)) {
    const Scoped source_scope(scope_, out_.scopes[scope_].parent);
    if (at("value"_kw)) tokens_[next_].keyword = "values"_kw;
    query();
  }
  if (accept("as"_kw)) {
    name("an alias");
    if (at(TokenKind::open)) names();
  }
  upserts();
}

void Parser::insert_columns() {
  if (!accept(TokenKind::open, TokenKind::close) && at(TokenKind::open) && !peek().opens_query) names();
  if (accept("overriding"_kw)) {
    any_name("SYSTEM or USER");
    expect("value"_kw);
  }
}

void Parser::upserts() {
  const Scoped upsert(in_upsert_, true);
  for (Mark start = mark(); accept("on"_kw); start = mark()) {
    if (accept("duplicate"_kw, "key"_kw)) {
      if (!at("update"_kw)) expected("UPDATE");
      assignments();
    } else {
      expect("conflict"_kw);
      if (accept("on"_kw, "constraint"_kw)) name("a constraint");
      if (at(TokenKind::open)) arguments(Keyword::none);
      clause("where"_kw, NodeKind::where);
      expect("do"_kw);
      if (!accept("nothing"_kw)) {
        expect("update"_kw);
        if (!at("set"_kw)) expected("SET");
        assignments();
        clause("where"_kw, NodeKind::where);
      }
    }
    finish(NodeKind::on_conflict, start);
  }
}

/// From the word that opens the list.
void Parser::assignments() {
  const Mark start = mark();
  advance();
  do {
    const Mark item = mark();
    expression(Precedence::postfix);
    if (!peek().is_symbol("=") && !peek().is_symbol(":=")) expected("\"=\"");
    advance();
    expression();
    finish(NodeKind::set_item, item);
  } while (accept(TokenKind::comma));
  finish(NodeKind::set, start);
}

void Parser::update() {
  written_tables();
  if (!at("set"_kw)) expected("SET");
  assignments();
  if (at("from"_kw)) from(true);
}

void Parser::delete_() {
  if (grammar_.multi_table_writes) {
    // In `DELETE a FROM ...` and `DELETE FROM a USING ...`, the first names are those of items that follow.
    Index end = at("from"_kw) ? next_ + 1 : next_;
    const auto in_list = [this](const Token& token) {
      return (token.is_name() && !grammar_.reserved.has(token.keyword)) || token.kind == TokenKind::dot ||
             token.kind == TokenKind::star || token.kind == TokenKind::comma;
    };
    while (in_list(tokens_[end])) ++end;
    if (!at("from"_kw) || tokens_[end].keyword == "using"_kw) {
      accept("from"_kw);
      const Mark start = mark();
      while (next_ < end) {
        const bool last_part = peek().is_name() && (!at(TokenKind::dot, 1) || at(TokenKind::star, 2));
        last_part ? leaf(NodeKind::name) : static_cast<void>(advance());
      }
      finish(NodeKind::names, start);
    }
  }
  if (!grammar_.multi_table_writes || !accept("using"_kw)) expect("from"_kw);
  written_tables();
  if (at("using"_kw)) from(true);
}

void Parser::merge() {
  expect("into"_kw);
  write_target(true);
  expect("using"_kw);
  joined_tables();
  if (!at("on"_kw)) expected("ON");
  clause("on"_kw, NodeKind::on);
  do {
    merge_action();
  } while (at("when"_kw));
}

void Parser::merge_action() {
  const Mark start = mark();
  expect("when"_kw);
  accept("not"_kw);
  expect("matched"_kw);
  if (accept("by"_kw)) any_name("SOURCE or TARGET");
  clause("and"_kw, NodeKind::where);
  expect("then"_kw);
  const Index word = next_;
  if (accept("update"_kw)) {
    if (!at("set"_kw)) expected("SET");
    assignments();
  } else if (accept("insert"_kw)) {
    insert_columns();
    if (!accept("default"_kw, "values"_kw)) {
      if (!at("values"_kw)) expected("VALUES");
      values();
    }
  } else if (!accept("do"_kw, "nothing"_kw)) {
    expect("delete"_kw);
  }
  finish(NodeKind::merge_action, start, word);
}

void Parser::write_tail() {
  const auto returning = [this] {
    const Mark start = mark();
    if (!accept("returning"_kw)) return;
    if (at("with"_kw) && at(TokenKind::open, 1)) advance(modifiers_end(next_ + 1) - next_);
    outputs();
    finish(NodeKind::returning, start);
  };
  clause("where"_kw, NodeKind::where);
  // SQLite has it before ORDER BY, and MariaDB after LIMIT.
  returning();
  if (at("order"_kw)) order_by();
  while (row_limit()) continue;
  returning();
}

}  // namespace sluice::sql
