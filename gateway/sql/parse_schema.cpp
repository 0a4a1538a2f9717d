// The changes of schema that may run, up to the name of their object. parse_definition.cpp reads the rest.
#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "sql/parser.hpp"
#include "sql/refusals.hpp"
#include "sql/write_guard.hpp"

namespace sluice::sql {
namespace {

struct ObjectWords {
  std::string_view words;
  SchemaObject object;
};

constexpr ObjectWords object_words[] = {
    {"table", SchemaObject::table},
    {"unlogged table", SchemaObject::table},
    {"view", SchemaObject::view},
    {"materialized view", SchemaObject::view},
    {"recursive view", SchemaObject::view},
    {"sql security invoker view", SchemaObject::view},
    {"index", SchemaObject::index},
    {"unique index", SchemaObject::index},
    {"fulltext index", SchemaObject::index},
    {"spatial index", SchemaObject::index},
    {"sequence", SchemaObject::sequence},
    {"type", SchemaObject::type},
    {"domain", SchemaObject::type},
    {"schema", SchemaObject::schema},
};

}  // namespace

void Parser::schema_change() {
  const Mark start = mark();
  const Scoped own_scope(scope_, open_scope());
  if (accept("create"_kw)) {
    create();
  } else if (accept("alter"_kw) || accept("refresh"_kw)) {
    const SchemaObject object = schema_object();
    object_name(object);
    definition(object);
  } else if (accept("drop"_kw)) {
    drop();
  } else if (accept("truncate"_kw)) {
    accept("table"_kw);
    do {
      schema_table(true);
    } while (accept(TokenKind::comma));
    definition(SchemaObject::table);
  } else if (accept("rename"_kw)) {
    rename_tables();
  } else if (accept("comment"_kw, "on"_kw)) {
    comment();
  } else {
    refuse_as_write(out_, peek());
  }
  if (!at_statement_end()) refuse_form();
  finish(NodeKind::other_write, start, start.token, scope_);
}

SchemaObject Parser::schema_object() {
  for (const auto& [words, object] : object_words) {
    if (!accept_words(words)) continue;
    accept_words("concurrently");
    if (!accept_words("if not exists")) accept_words("if exists");
    return object;
  }
  refuse_form();
}

void Parser::create() {
  accept("or"_kw, "replace"_kw);
  if (accept_words("algorithm")) option_value();
  const SchemaObject object = schema_object();
  if (object == SchemaObject::index) {
    if (!at("on"_kw)) qualified_name("a name for the index");
    if (accept("using"_kw)) any_name("an index method");
    expect("on"_kw);
    schema_table(true);
    if (at(TokenKind::open)) key_parts();
  } else {
    object_name(object);
  }
  definition(object);
}

void Parser::drop() {
  const SchemaObject object = schema_object();
  if (object == SchemaObject::index && at("on"_kw, 1)) {
    advance(2);
    schema_table(true);
  } else {
    do {
      object_name(object);
    } while (accept(TokenKind::comma));
  }
  definition(object);
}

void Parser::comment() {
  if (accept_words("column")) {
    column_of_table();
  } else {
    object_name(schema_object());
  }
  expect("is"_kw);
  if (!accept("null"_kw)) expect(TokenKind::string, "a string or NULL");
}

void Parser::column_of_table() {
  const Mark start = mark();
  const QualifiedName column = qualified_name("a column");
  if (column.schema.empty()) expected("the column as table.column");
  schema_table(start, {{}, column.catalog, column.schema, column.span}, true);
}

void Parser::rename_tables() {
  if (!accept("table"_kw) && !accept("tables"_kw)) refuse_form();
  accept_words("if exists");
  do {
    schema_table(true);
    expect("to"_kw);
    schema_table(true);
  } while (accept(TokenKind::comma));
}

void Parser::object_name(SchemaObject object) {
  if (object != SchemaObject::table && object != SchemaObject::view) out_.lists_metadata = true;
  if (object != SchemaObject::schema) return schema_table(true);
  const QualifiedName schema = qualified_name("a schema");
  if (is_system_name(*out_.syntax.dialect, schema.name, {})) {
    throw Error(ErrorCode::sql_blocked,
                fmt::format("{} at {} is the engine's own schema, which is never changed.", schema.name,
                            out_.position(schema.span)));
  }
}

void Parser::schema_table(Mark start, const QualifiedName& table_name, bool written) {
  plain_table(start, table_name);
  out_.tables.back().written = written;
}

void Parser::schema_table(bool written) {
  const Mark start = mark();
  schema_table(start, relation_name(), written);
}

/// How many `words` there are if they come next, else 0.
std::size_t Parser::words_ahead(std::string_view words) const {
  for (std::size_t ahead = 0;; ++ahead) {
    const std::size_t end = words.find(' ');
    if (!at(TokenKind::word, ahead) || !equal_ignoring_case(peek(ahead).value, words.substr(0, end)))
      return 0;
    if (end == std::string_view::npos) return ahead + 1;
    words.remove_prefix(end + 1);
  }
}

bool Parser::accept_words(std::string_view words) {
  const auto found = static_cast<Index>(words_ahead(words));
  advance(found);
  return found > 0;
}

void Parser::refuse_form() const {
  if (!peek().is_name()) expected("the next clause");
  throw Error(
      ErrorCode::sql_blocked,
      fmt::format("\"{}\" at {} is not among the changes of schema that are run here: those of tables, "
                  "indexes, views, sequences, types and schemas that store no code, reach no file, grant "
                  "no right and are not temporary. If it is no slip, give it to a person to run.",
                  utf8::prefix(out_.text(peek().span), 40), out_.position(peek().span)));
}

}  // namespace sluice::sql
