// Usage: shapes DRIVER_FOLDER SETTINGS_FILE TABLE...
// Prints what the catalog knows of each table of the first source, one fact a line.
#include <fmt/format.h>

#include <future>

#include "catalog/catalog.hpp"
#include "source/source.hpp"

namespace {

using namespace sluice;
using namespace sluice::catalog;

std::string word(auto value, std::initializer_list<const char*> words) {
  return words.begin()[static_cast<int>(value)];
}

std::string mark(bool holds, std::string_view text) {
  return holds ? fmt::format(" {}", text) : "";
}

std::string text_of(const Column& column) {
  std::string text = column.name + ' ' +
                     word(column.family, {"other", "boolean", "integer", "decimal", "real", "text", "binary",
                                          "date", "time", "timestamp", "json", "uuid"});
  for (const auto& limit : {column.length, column.precision, column.scale}) {
    if (limit) text += fmt::format(" {}", *limit);
  }
  return text + mark(column.generated, "generated") + mark(column.auto_assigned, "assigned") +
         mark(column.always_assigned, "always") + mark(column.changes_on_update, "touched") +
         mark(column.hidden, "hidden") + mark(column.internal, "internal") +
         mark(column.holds_several, "several") +
         mark(!column.values.empty(), fmt::format("[{}]", fmt::join(column.values, "|")));
}

std::string text_of(const Key& key) {
  const auto action = [](Key::Action a) {
    return word(a, {"unknown", "refuse", "cascade", "null", "default"});
  };
  return fmt::format("{} {}", word(key.kind, {"primary", "unique", "foreign"}), fmt::join(key.columns, ",")) +
         mark(key.kind == Key::Kind::foreign,
              fmt::format("to {} {} {} {}", key.target_table, fmt::join(key.target_columns, ","),
                          action(key.on_delete), action(key.on_update)));
}

std::string text_of(const Index& index) {
  std::vector<std::string> parts;
  for (const Index::Part& part : index.parts)
    parts.push_back(part.column + part.expression + mark(part.descending, "desc") +
                    mark(part.prefix, "prefix"));
  return fmt::format("({})", fmt::join(parts, ",")) + mark(index.primary, "primary") +
         mark(index.unique, "unique") + mark(index.partial, "where " + index.condition) +
         mark(!index.method.empty() && index.method != "btree", index.method);
}

std::string text_of(const Trigger& trigger) {
  return trigger.name + ' ' + word(trigger.event, {"insert", "update", "delete", "truncate"});
}

std::string text_of(const Referrer& referrer) {
  return referrer.table + ' ' + text_of(referrer.key);
}

std::string text_of(const Origins::Relative& relative) {
  return relative.table + mark(!relative.columns.empty(), fmt::to_string(fmt::join(relative.columns, ",")));
}

std::string facts_of(const Shape& shape, const Origins& origins) {
  std::string text;
  const auto say = [&](const std::string& fact) { text += fmt::format("{}: {}\n", shape.table.name, fact); };
  const auto list = [&](const std::string& label, const auto& things) {
    for (const auto& thing : things) say(label + ' ' + text_of(thing));
  };
  const auto list_if_known = [&](const std::string& label, const auto& things) {
    things ? list(label, *things) : say(label + " unknown");
  };
  list("column", shape.columns);
  list("key", shape.keys);
  list_if_known("index", shape.indexes);
  list_if_known("trigger", shape.triggers);
  list_if_known("referrer", shape.referrers);
  list("reads", origins.reads);
  list("parent", origins.parents);
  list("child", origins.children);
  if (shape.rows) say(fmt::format("rows {}", *shape.rows));
  if (shape.transactional) say(*shape.transactional ? "transactional" : "not transactional");
  if (origins.opaque) say("opaque");
  if (!origins.sql.empty()) say("query " + origins.sql);
  return text;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string_view> names(argv + 3, argv + argc);
  source::Source source(config::load(argv[2]).sources.at(0),
                        std::make_shared<source::Drivers>(std::vector<std::filesystem::path>{argv[1]}));
  const auto work = [&](source::Lease& lease) {
    Catalog catalog([] {});
    std::vector<Table> tables;
    for (const std::string_view name : names) {
      for (const Table& table : catalog.find(lease, name, recent)) {
        if (table.reached_by_bare_name) tables.push_back(table);
      }
    }
    const auto shapes = catalog.shapes(lease, tables, recent, Detail::effects);
    const auto origins = catalog.origins(lease, tables, recent);
    std::string text;
    for (std::size_t i = 0; i < tables.size(); ++i) text += facts_of(shapes[i], *origins[i]);
    return text;
  };
  std::promise<source::Outcome<std::string>> promise;
  source.submit({}, work,
                [&](source::Outcome<std::string> outcome) { promise.set_value(std::move(outcome)); });
  const auto outcome = promise.get_future().get();
  const auto* error = std::get_if<Error>(&outcome);
  fmt::print(error ? stderr : stdout, "{}", error ? error->text() : *std::get_if<std::string>(&outcome));
  return error ? 1 : 0;
}
