#include "mybatis/inputs.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "mybatis/names.hpp"
#include "mybatis/surroundings.hpp"

namespace sluice::mybatis {
namespace {

constexpr std::size_t most_inputs = 5000, max_input_depth = 40;
/// How much of the SQL around a parameter is looked at.
constexpr std::size_t surrounding_bytes = 200;

ValueType type_of_literal(const Value& value) {
  if (value.is(Value::Kind::boolean)) return ValueType::boolean;
  if (value.is_number()) return value.is(Value::Kind::integer) ? ValueType::integer : ValueType::decimal;
  return value.text().empty() ? ValueType::unknown : ValueType::text;
}

/// The first key column of the mapper's result maps.
std::string key_column_of(const Mapper& mapper) {
  for (const Element& map : mapper.elements) {
    for (const Element& result : map.children) {
      if (map.name == "resultMap" && result.name == "id" && !result["column"].empty())
        return result["column"];
    }
  }
  return "id";
}

/// Walks through all branches, in the order of the text.
class InputFinder {
  using Kind = Expression::Kind;

 public:
  explicit InputFinder(Inputs& inputs)
      : inputs_(inputs), root_(inputs.all.emplace_back()), column_(inputs.key_column) {}

  void walk(const Part& part) {
    at_ = &part;
    line_ = part.line;
    switch (part.kind) {
      case Part::Kind::text:
        return read_text(part);
      case Part::Kind::condition:
        test_ = &inputs_.tests.emplace_back(Test{&part, {}, {}});
        imply(read(part.expression), ValueType::boolean);
        test_ = nullptr;
        break;
      case Part::Kind::bind:
        return read_bind(part);
      case Part::Kind::loop:
        return read_loop(part);
      default:
        break;
    }
    read_template(' ' + part.open + ' ');
    for (const Part& child : part.children) walk(child);
    read_template(' ' + part.close + ' ');
  }

  /// The criteria of a generated Example class make sense only together: here, as one comparison.
  void settle_examples() {
    for (Input& criterion : inputs_.all) {
      const auto has = [&](std::string_view name) {
        return std::ranges::count(criterion.members, name, &Input::name) > 0;
      };
      if (!has("condition") || !has("singleValue")) continue;
      criterion.settled = true;
      for (Input* part : criterion.members) {
        part->settled = true;
        part->required = part->name == "condition" ? Value::string(column_ + " =")
                         : part->name == "value"   ? Value::integer(1)
                         : part->name.ends_with("Value") && part->name != "secondValue"
                             ? Value::boolean(part->name == "singleValue")
                             : Value();
      }
    }
  }

 private:
  Input& add(Input& parent, std::string_view name) {
    if (inputs_.all.size() == most_inputs || parent.depth == max_input_depth) {
      throw Error(ErrorCode::invalid_argument,
                  "The statement has more than 5,000 parameters, or a path of more than 40 steps.");
    }
    Input& added = inputs_.all.emplace_back();
    added.number = inputs_.all.size() - 1;
    added.depth = parent.depth + 1;
    added.parent = &parent;
    added.name = name;
    added.mapper = at_->mapper;
    added.line = line_;
    return added;
  }

  Input* member(Input* parent, std::string_view name) {
    if (parent == nullptr || name.empty()) return nullptr;
    Input*& known = members_[{parent, std::string(name)}];
    if (known == nullptr) known = parent->members.emplace_back(&add(*parent, name));
    return known;
  }

  Input* items(Input* parent) {
    if (parent == nullptr) return nullptr;
    if (parent->items == nullptr) parent->items = &add(*parent, "");
    return parent->items;
  }

  Input* named(const std::string& name, bool is_whole_value = false) {
    const auto loop =
        std::find_if(loops_.rbegin(), loops_.rend(), [&](const auto& one) { return one.first == name; });
    const auto bound = bound_.find(name);
    Input* found = loop != loops_.rend()                     ? loop->second
                   : bound != bound_.end()                   ? bound->second
                   : name == "_databaseId"                   ? nullptr
                   : name == "_parameter" && !is_whole_value ? &root_
                                                             : member(&root_, name);
    if (test_ != nullptr) test_->names[name] = found;
    return found;
  }

  static void imply(Input* input, ValueType type) {
    if (input != nullptr && input->implied == ValueType::unknown) input->implied = type;
  }

  static void compare(Input* input, const Expression& other, bool ordered) {
    for (const Expression& item :
         other.kind == Kind::list ? std::span(other.operands) : std::span(&other, 1)) {
      // `'Y'.toString()` is a common way to write a string of one character.
      const Value& value =
          item.kind == Kind::method && item.text == "toString" ? item.operands[0].value : item.value;
      if (input == nullptr || value.is(Value::Kind::null) || input->compared.size() >= 32) continue;
      imply(input, type_of_literal(value));
      if (item.value.is(Value::Kind::character)) input->character = value.text();
      input->compared.push_back(value.is_text() ? Value::string(value.text()) : value);
      if (!ordered || !value.is(Value::Kind::integer) || std::abs(value.whole() / 2) > INT64_MAX / 4)
        continue;
      for (const int step : {1, -1}) input->compared.push_back(Value::integer(value.whole() + step));
    }
  }

  /// The input that the expression's value is, if it is one.
  Input* read(const Expression& node) {
    Input* found = find(node);
    if (test_ != nullptr && found != nullptr && std::ranges::count(test_->inputs, found) == 0)
      test_->inputs.push_back(found);
    return found;
  }

  Input* find(const Expression& node) {
    const auto& operands = node.operands;
    if (node.kind == Kind::name) return named(node.text, test_ == nullptr && &node == &at_->expression);
    if (node.kind == Kind::property || node.kind == Kind::method || node.kind == Kind::index)
      return find_member(node);
    std::vector<Input*> found;
    found.reserve(operands.size());
    for (const Expression& operand : operands) found.push_back(read(operand));
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (node.kind == Kind::comparison)
        compare(found[i], operands[1 - i], node.text.find_first_of("<>") == 0);
      if (node.kind == Kind::negation || node.kind == Kind::conjunction || node.kind == Kind::disjunction)
        imply(found[i], ValueType::boolean);
      if (node.kind == Kind::arithmetic)
        imply(found[i],
              node.text == "+" && !operands[1 - i].value.is_number() ? ValueType::text : ValueType::integer);
      if (node.kind == Kind::arithmetic && found[i] != nullptr) found[i]->bound = true;
    }
    return nullptr;
  }

  Input* find_member(const Expression& node) {
    const Expression& last = node.operands.back();
    const std::string& name = node.text;
    const bool keyed =
        node.operands.size() == 2 && (node.kind == Kind::index || name == "get" || name == "containsKey");
    Input* target = find(node.operands[0]);
    if (keyed && last.value.is_text()) {
      Input* entry = member(target, last.value.text());
      if (name != "containsKey" || entry == nullptr) return entry;
      entry->optional = true;
      return nullptr;
    }
    Input* argument = node.operands.size() > 1 ? read(last) : nullptr;
    if (keyed) return items(target);
    if (node.kind == Kind::method && node.operands.size() == 1 && !is_among(name, "isEmpty isBlank")) {
      if (const std::string property = property_of_getter(name); !property.empty())
        return member(target, property);
    }
    if (node.kind == Kind::property && !is_among(name, "length isEmpty empty keys values trim") &&
        (name != "size" || !compared_as_list(target))) {
      return member(target, name);
    }
    if (test_ != nullptr && target != nullptr && std::ranges::count(test_->inputs, target) == 0)
      test_->inputs.push_back(target);
    if (is_among(name, "equals equalsIgnoreCase contains startsWith endsWith")) {
      compare(target,
              name.starts_with("equals")
                  ? last
                  : Expression{.value = last.value.is_text() ? Value::string(last.value.text()) : Value()},
              false);
      compare(argument, node.operands[0], false);
    }
    if (target == nullptr) return nullptr;
    if (is_among(name, "entrySet keySet keys values")) target->keyed = true;
    if (name == "size") items(target);
    target->has_length |= node.kind == Kind::property && name == "length";
    if (node.kind == Kind::method &&
        is_among(name,
                 "trim length split toLowerCase toUpperCase startsWith endsWith substring indexOf replace")) {
      imply(target, ValueType::text);
    }
    return is_among(name, "entrySet values trim toString intValue longValue name") ? target : nullptr;
  }

  /// `ids.size` in a test counts a list, but `page.size` is a bean's property.
  bool compared_as_list(const Input* target) const {
    return test_ != nullptr && target != nullptr && target->members.empty() &&
           to_lower(target->name).find("page") == std::string::npos;
  }

  void read_bind(const Part& part) {
    Input* source = read(part.expression);
    bound_[part.name] = source;
  }

  void read_loop(const Part& part) {
    Input* collection = read(part.expression);
    if (collection != nullptr) collection->looped = true;
    loops_.emplace_back(part.index, nullptr);
    loops_.emplace_back(part.name, items(collection));
    const std::size_t earlier_splices = inputs_.splices.size();
    read_template(' ' + part.open + ' ');
    for (const Part& child : part.children) walk(child);
    read_template(' ' + part.close + ' ');
    // An index that stands as a name in the SQL is the key of a map.
    for (Splice& splice : std::span(inputs_.splices).subspan(earlier_splices)) {
      if (collection == nullptr || trim(splice.part->text) != part.index) continue;
      collection->keyed |= splice.is_name;
      splice.is_count = !collection->keyed;
    }
    loops_.resize(loops_.size() - 2);
  }

  std::string_view before() const {
    return std::string_view(sql_).substr(sql_.size() - std::min(sql_.size(), surrounding_bytes));
  }

  void read_text(const Part& text) {
    sql_ += ' ';
    for (std::size_t i = 0; i < text.children.size(); ++i) {
      const Part& piece = text.children[i];
      at_ = &piece;
      line_ = piece.line;
      if (piece.kind == Part::Kind::plain) {
        read_template(piece.text);
        // In `#{bytes, jdbcType=${blobType}}`, the options go on in the next piece.
        const std::string_view open =
            std::string_view(piece.text).substr(std::min(piece.text.rfind("#{"), piece.text.size()));
        if (open.find(',') != std::string_view::npos && open.find('}') == std::string_view::npos)
          read_placeholder(Placeholder(open.substr(2)), "");
        continue;
      }
      Input* input = read(piece.expression);
      const std::string_view after = std::string_view(text.children[i + 1].text).substr(0, surrounding_bytes);
      std::string written = stand_in(simple_name(trim(piece.text)), before(), after, column_);
      if (written == "*" && !loops_.empty()) written = column_;
      if (input != nullptr && !input->stand_in) input->stand_in = Value::string(written);
      inputs_.splices.push_back({&piece, input, written == column_});
      sql_ += written;
    }
  }

  void read_template(std::string_view text) {
    const bool counts_lines = at_->mapper != nullptr && !is_java(at_->mapper->path);
    for_each_token(
        text, "#{",
        [&](std::string_view plain) {
          sql_ += plain;
          if (counts_lines) line_ += static_cast<std::size_t>(std::ranges::count(plain, '\n'));
        },
        [&](std::string_view content) {
          read_placeholder(Placeholder(content),
                           {content.data() + content.size() + 1, text.data() + text.size()});
          sql_ += '?';
        });
  }

  void read_placeholder(const Placeholder& placeholder, std::string_view after) {
    Input* input = named(placeholder.path[0], placeholder.path.size() == 1);
    for (const std::string& step : std::span(placeholder.path).subspan(1))
      input = is_digit(step[0]) ? items(input) : member(input, step);
    if (input == nullptr) return;
    input->bound = true;
    if (input->declared == ValueType::unknown) input->declared = type_named(placeholder.jdbc_type);
    if (input->declared == ValueType::unknown) input->declared = type_named(placeholder.java_type);
    if (input->declared == ValueType::unknown && after.starts_with("::"))
      input->declared = type_named(leading_name(after.substr(2)));
    if (placeholder.is_array()) items(input);
    if (!input->required) input->required = paging_value(before(), after.substr(0, surrounding_bytes));
    if (is_among(trailing_name(trim(before())), "escape")) input->required = Value::string("!");
    const Compared compared = compared_with(before());
    if (input->column.empty()) input->column = compared.column;
    if (compared.by_pattern) imply(input, ValueType::text);
    if (trim(before()).ends_with('-') && type_suggested_by(input->name) == ValueType::unknown)
      imply(input, ValueType::integer);
  }

  Inputs& inputs_;
  Input& root_;
  const std::string& column_;
  std::map<std::pair<const Input*, std::string>, Input*> members_;
  std::map<std::string, Input*> bound_;
  std::vector<std::pair<std::string_view, Input*>> loops_;
  /// All branches, one after another.
  std::string sql_;
  const Part* at_ = nullptr;
  std::size_t line_ = 0;
  Test* test_ = nullptr;
};

void assign_java_types(Project& project, Inputs& inputs) {
  Input& root = inputs.all.front();
  root.java = inputs.signature.root;
  for (Input& input : inputs.all) {
    if (input.items != nullptr) input.items->java = input.java.element();
    if (input.members.empty()) continue;
    const bool is_root = &input == &root;
    const Properties properties =
        is_root && !root.java.known() ? inputs.signature.named : properties_of(project, input.java);
    for (Input* member : input.members) {
      const bool single =
          is_root && (type_named(root.java.type.name) != ValueType::unknown || member->name == "_parameter");
      member->java = single                ? root.java
                     : input.java.is_map() ? input.java.element()
                                           : properties[member->name];
      if (!member->java.known() && names_getter(member->name))
        member->java = properties[property_of_getter(member->name)];
      if (single || member->optional || member->java.known() || !properties.complete) continue;
      auto& names = member->instead.emplace();
      for (const auto& property : properties.all) names.push_back(property.first);
    }
  }
}

}  // namespace

std::string Input::path() const {
  if (parent == nullptr) return "_parameter";
  if (name.empty()) return parent->path() + "[]";
  return parent->parent == nullptr ? name : parent->path() + '.' + name;
}

Inputs::Inputs(Project& project, const Script& script)
    : signature(signature_of(project, script.statement)),
      key_column(key_column_of(*script.statement.mapper)) {
  InputFinder finder(*this);
  finder.walk(script.body);
  if (script.key) finder.walk(script.key->body);
  finder.settle_examples();
  assign_java_types(project, *this);
}

}  // namespace sluice::mybatis
