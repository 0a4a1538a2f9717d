#include "mybatis/render.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "base/text.hpp"
#include "mybatis/names.hpp"
#include "mybatis/parameter_literals.hpp"
#include "mybatis/sql_text.hpp"
#include "sql/statement.hpp"

namespace sluice::mybatis {
namespace {

/// In the text that is being built, a parameter is its number between two of these.
constexpr char parameter_mark = '\0';

std::string_view without_blanks(std::string_view text) {
  const auto blank = [](char c) { return is_blank(c) && c != parameter_mark; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

/// So that a comment on the last line takes nothing that is added after it.
void close_last_line(std::string& text) {
  const std::string_view line = std::string_view(text).substr(text.rfind('\n') + 1);
  if (line.find("--") != std::string_view::npos || line.find('#') != std::string_view::npos) text += '\n';
}

class Renderer {
  using Kind = Part::Kind;

  struct Parameter {
    Placeholder placeholder;
    /// Only a loop's variable has its value at once. MyBatis 3.5 reads the others at the end.
    std::optional<Value> root;
  };

 public:
  Renderer(const Script& script, const Value& parameters, const sql::Syntax& syntax, Budget& budget)
      : script_(script), parameters_(parameters), syntax_(syntax), budget_(budget) {}

  Rendering run() {
    if (script_.key) select_key(*script_.key);
    result_.sql = statement(script_.body);
    list("Not in paramsJson, so null", absent_);
    list("Pasted in as text, not as literals", pasted_);
    list("Without a value, so empty", empty_);
    std::vector<std::string> unread;
    for (const std::string& key : parameters_.keys()) {
      if (!read_.contains(key) && !read_.contains("_parameter")) unread.push_back(key);
    }
    if (!unread.empty()) result_.unread = excerpt(join(unread), 400);
    return std::move(result_);
  }

 private:
  std::string statement(const Part& body) {
    std::string text;
    append(text, body);
    return with_literals(text);
  }

  void select_key(const SelectKey& key) {
    const std::string sql = statement(key.body);
    const std::string name = excerpt(key.property);
    result_.notes.add(fmt::format("selectKey runs {} it, and sets {}: {}", key.before ? "before" : "after",
                                  name, excerpt(sql, 500)));
    if (!key.before || !value_at(Placeholder(key.property), std::nullopt).is(Value::Kind::null)) return;
    absent_.clear();
    key_ = {key.property, Value::string(sql, Value::Kind::subquery)};
    bound_[key.property] = key_.second;
    result_.notes.add("paramsJson has no " + name + ", so that query stands in for it.");
  }

  static void remember(std::vector<std::string>& names, const std::string& name) {
    if (names.size() < 100 && std::ranges::count(names, name) == 0) names.push_back(name);
  }

  void list(std::string_view heading, const std::vector<std::string>& names) {
    if (!names.empty()) result_.notes.add(fmt::format("{}: {}.", heading, excerpt(join(names), 400)));
  }

  void note(const Part& part, std::string_view text) {
    result_.notes.add(
        fmt::format("At {}, {}", part.mapper->place(part.line, script_.statement.mapper), text));
  }

  const Value* loop_variable(std::string_view name) const {
    const auto found = std::find_if(looping_.rbegin(), looping_.rend(),
                                    [&](const auto& variable) { return variable.first == name; });
    return found == looping_.rend() ? nullptr : &found->second;
  }

  Value variable(std::string_view name) {
    if (const Value* item = loop_variable(name)) return *item;
    if (const auto found = bound_.find(name); found != bound_.end()) return found->second;
    if (name == "_databaseId") {
      result_.notes.add("_databaseId is taken to be '" + script_.database_id + "'.");
      return Value::string(script_.database_id);
    }
    Value value = parameter_named(parameters_, name);
    const bool is_the_only_one = parameters_.keys().size() == 1 && value.is(Value::Kind::list);
    read_.emplace(is_the_only_one ? parameters_.keys()[0] : name);
    return value;
  }

  Evaluation evaluated(const Part& part) {
    Evaluation found = evaluate(
        part.expression, [this](std::string_view name) { return variable(name); }, budget_);
    const auto remark = [&](std::string_view text) {
      note(part, fmt::format("`{}`: {}.", excerpt(part.text), text));
    };
    if (!found.unsupported.empty()) {
      remark(found.unsupported + " cannot be evaluated here, so " +
             (part.kind == Kind::condition ? "the test is taken as true" : "1 stands in"));
      found.value = part.kind == Kind::loop ? Value::list({Value::integer(1)}) : Value::integer(1);
    } else if (!found.fault.empty()) {
      result_.fails = true;
      remark("MyBatis would throw, as " + found.fault);
    } else if (!found.surprise.empty()) {
      remark(found.surprise);
    }
    return found;
  }

  void add(std::string& out, std::string_view text) {
    budget_.spend(text.size() + 1);
    // Inside a <trim>, MyBatis 3.5 puts nothing between two texts, so `<![CDATA[<]]>=` is one operator.
    const bool one_operator = trims_ > 0 && text.find_first_of("=>") == 0 &&
                              (out.ends_with('<') || out.ends_with('>') || out.ends_with('!'));
    out.append(one_operator ? "" : " ").append(text);
  }

  /// Adds text that may hold `#{}`.
  void add_template(std::string& out, std::string_view text) {
    if (text.find(parameter_mark) != std::string_view::npos) {
      throw Error(ErrorCode::invalid_argument, "A value for ${} holds the character NUL.");
    }
    std::string marked;
    for_each_token(
        text, "#{", [&](std::string_view plain) { marked += plain; },
        [&](std::string_view content) {
          budget_.spend(Budget::step * 8 + content.size() * 4);
          Parameter& added = placeholders_.emplace_back(Parameter{Placeholder(content), std::nullopt});
          if (const Value* item = loop_variable(added.placeholder.path[0])) added.root = *item;
          marked += parameter_mark + std::to_string(placeholders_.size() - 1) + parameter_mark;
        });
    close_last_line(marked);
    add(out, marked);
  }

  void append_children(std::string& out, const Part& part) {
    for (const Part& child : part.children) append(out, child);
  }

  /// Whether the part's condition, if it has one, holds.
  bool append(std::string& out, const Part& part) {
    budget_.spend(Budget::step);
    switch (part.kind) {
      case Kind::text:
        add_template(out, spliced(part));
        break;
      case Kind::condition:
        if (!evaluated(part).holds()) return false;
        append_children(out, part);
        break;
      case Kind::choose:
        for (const Part& branch : part.children) {
          if (append(out, branch)) break;
        }
        break;
      case Kind::trim:
        append_trimmed(out, part);
        break;
      case Kind::loop:
        append_loop(out, part);
        break;
      case Kind::bind:
        bind(part);
        break;
      case Kind::unresolved:
        append_unresolved(out, part);
        break;
      case Kind::unknown:
        note(part, "<" + excerpt(part.name) + "> is not a MyBatis element; only its content is kept.");
        [[fallthrough]];
      default:
        append_children(out, part);
    }
    return true;
  }

  std::string spliced(const Part& text) {
    std::string all;
    for (const Part& piece : text.children) {
      if (piece.kind == Kind::plain) {
        all += piece.text;
      } else if (const Value value = evaluated(piece).value; !value.is(Value::Kind::null)) {
        budget_.spend(value.weight());
        all += value.java_text();
        remember(pasted_, "${" + piece.text + '}');
      } else {
        remember(empty_, "${" + piece.text + '}');
      }
    }
    return all;
  }

  void bind(const Part& part) {
    const Value value = evaluated(part).value;
    if (!looping_.empty())
      note(part, "a <bind> in a <foreach> gives every #{" + excerpt(part.name) +
                     "} its last value, up to MyBatis 3.5.");
    bound_[part.name] = value;
  }

  void append_unresolved(std::string& out, const Part& part) {
    const std::string problem = fmt::format("there is no <sql> fragment '{}'", excerpt(part.text));
    // Leaving out anything but a list of columns could change which rows are meant.
    if (!is_among(trailing_name(without_blanks(out)), "select distinct")) {
      throw Error(ErrorCode::source_not_found,
                  fmt::format("At {}, {}. Correct the refid, or paste the fragment with the statement.",
                              part.mapper->place(part.line, script_.statement.mapper), problem));
    }
    note(part, problem + ", so * stands in.");
    add(out, "*");
  }

  void append_trimmed(std::string& out, const Part& part) {
    std::string inner;
    ++trims_;
    append_children(inner, part);
    --trims_;
    const std::string_view whole = without_blanks(inner);
    if (whole.empty()) return;
    std::string_view body = whole;
    for (const std::string& prefix : part.dropped_prefixes) {
      budget_.spend(prefix.size());
      if (!equal_ignoring_case(whole.substr(0, prefix.size()), prefix)) continue;
      body.remove_prefix(trim(prefix).size());
      break;
    }
    for (const std::string& written : part.dropped_suffixes) {
      const std::string_view suffix = trim(written);
      budget_.spend(written.size());
      if (suffix.size() > body.size() ||
          !equal_ignoring_case(body.substr(body.size() - suffix.size()), suffix))
        continue;
      body.remove_suffix(suffix.size());
      break;
    }
    std::string kept(body);
    close_last_line(kept);
    if (starts_clause(leading_name(part.open))) out += '\n';
    add_template(out, part.open);
    add(out, kept);
    add_template(out, part.close);
  }

  void append_loop(std::string& out, const Part& part) {
    const Value collection = evaluated(part).value;
    if (collection.is(Value::Kind::null) && part.nullable) return;
    if (!collection.is_collection()) {
      throw Error(
          ErrorCode::invalid_argument,
          fmt::format("The <foreach> at {} needs a collection, but `{}` is {}, so MyBatis would throw. Give "
                      "it an array in paramsJson.",
                      part.mapper->place(part.line, script_.statement.mapper), excerpt(part.text),
                      excerpt(collection.json(), 40)));
    }
    if (collection.items().empty())
      return note(part, "`" + excerpt(part.text) + "` is empty, so the <foreach> writes nothing.");
    add_template(out, part.open);
    bool first = true;
    for (std::size_t i = 0; i < collection.items().size(); ++i) {
      budget_.spend(Budget::step);
      looping_.emplace_back(part.index, collection.is(Value::Kind::map)
                                            ? Value::string(collection.keys()[i])
                                            : Value::integer(static_cast<std::int64_t>(i)));
      looping_.emplace_back(part.name, collection.items()[i]);
      std::string turn;
      append_children(turn, part);
      looping_.resize(looping_.size() - 2);
      if (without_blanks(turn).empty()) continue;
      if (!std::exchange(first, false)) add_template(out, part.separator);
      add(out, turn);
    }
    add_template(out, part.close);
  }

  Value value_at(const Placeholder& placeholder, const std::optional<Value>& root) {
    if (placeholder.property == key_.first && !root) return key_.second;
    const std::string& name = placeholder.path[0];
    Value value = root ? *root : variable(name);
    bool given =
        root || bound_.contains(name) || !value.is(Value::Kind::null) || parameters_.find(name) != nullptr;
    // One value that is given under a name of the caller's choice.
    if (placeholder.property == "_parameter" && value.keys().size() == 1) return value.items()[0];
    for (const std::string& step : std::span(placeholder.path).subspan(1)) {
      std::size_t place = SIZE_MAX;
      if (value.is(Value::Kind::list)) std::from_chars(step.data(), step.data() + step.size(), place);
      const Value* found = place < value.items().size() ? &value.items()[place] : value.find(step);
      given &= found != nullptr || value.is(Value::Kind::null);
      value = found != nullptr ? Value(*found) : Value();
    }
    if (!given) remember(absent_, placeholder.property);
    return value;
  }

  /// Takes a parameter off `text`, which starts with its mark.
  const Parameter& take_parameter(std::string_view& text) const {
    std::size_t number = placeholders_.size();
    const char* end = std::from_chars(text.data() + 1, text.data() + text.size(), number).ptr;
    text.remove_prefix(std::min(static_cast<std::size_t>(end + 1 - text.data()), text.size()));
    if (number >= placeholders_.size())
      throw Error(ErrorCode::invalid_argument, "A <trim> cuts into a parameter.");
    return placeholders_[number];
  }

  void write_code(SqlWriter& writer, std::string_view text) {
    for (;;) {
      const std::size_t at = text.find_first_of(std::string_view("\0?", 2));
      writer.code(text.substr(0, at));
      if (at == std::string_view::npos) return;
      text.remove_prefix(at);
      if (text.front() == parameter_mark) {
        const Parameter& parameter = take_parameter(text);
        const Value value =
            parameter.placeholder.mode == "OUT" ? Value() : value_at(parameter.placeholder, parameter.root);
        budget_.spend(value.weight());
        const std::string written = literal_for(parameter.placeholder, value, syntax_, result_.notes);
        writer.literal(written, text);
        continue;
      }
      // JDBC drivers read ?? as the operator ?.
      if (!text.starts_with("??"))
        result_.notes.add("The SQL has a bare ?, for which MyBatis sets no value.");
      text.remove_prefix(text.starts_with("??") ? 2 : 1);
      writer.code("?");
    }
  }

  std::string without_parameters(std::string_view text) {
    std::string out;
    for (std::size_t at = text.find(parameter_mark); at != std::string_view::npos;
         at = text.find(parameter_mark)) {
      out.append(text.substr(0, at)) += '?';
      text.remove_prefix(at);
      const std::string name = excerpt(take_parameter(text).placeholder.property);
      result_.fails = true;
      result_.misplaced.push_back(name);
      result_.notes.add("#{" + name +
                        "} stands inside quotes or a comment, where it becomes a ? that the JDBC driver "
                        "cannot set, so the statement fails. Move it outside.");
    }
    return out.append(text);
  }

  std::string with_literals(std::string_view text) {
    SqlWriter writer(true);
    while (!text.empty()) {
      const Stretch stretch = take_stretch(text, syntax_);
      if (stretch.kind == Stretch::Kind::code) {
        write_code(writer, stretch.text);
      } else if (const std::string kept = without_parameters(stretch.text);
                 stretch.kind != Stretch::Kind::line_comment) {
        writer.verbatim(kept);
      }
    }
    std::string sql = writer.finish();
    if (sql.size() > sql::max_sql_bytes) {
      throw Error(ErrorCode::invalid_argument,
                  "The statement expands to more than 1 MiB of SQL. Give smaller collections.");
    }
    return sql;
  }

  const Script& script_;
  const Value& parameters_;
  const sql::Syntax& syntax_;
  Budget& budget_;
  Rendering result_;
  unsigned trims_ = 0;  ///< How many are open.
  std::vector<Parameter> placeholders_;
  std::vector<std::pair<std::string_view, Value>> looping_;
  std::map<std::string, Value, std::less<>> bound_;
  std::pair<std::string, Value> key_;
  std::set<std::string, std::less<>> read_;
  std::vector<std::string> absent_, pasted_, empty_;
};

}  // namespace

Value parameter_named(const Value& parameters, std::string_view name) {
  if (const Value* found = parameters.find(name)) return *found;
  // A single value or collection answers to any name.
  if (name == "_parameter" || !parameters.is(Value::Kind::map)) return parameters;
  const auto items = parameters.items();
  if (items.size() == 1 && items[0].is(Value::Kind::list) && is_among(name, "list collection array"))
    return items[0];
  return {};
}

Rendering render(const Script& script, const Value& parameters, const sql::Syntax& syntax, Budget& budget) {
  return Renderer(script, parameters, syntax, budget).run();
}

}  // namespace sluice::mybatis
