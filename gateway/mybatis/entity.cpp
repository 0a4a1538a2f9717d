#include "mybatis/entity.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "mybatis/annotations.hpp"
#include "mybatis/names.hpp"

namespace sluice::mybatis {
namespace {

constexpr std::size_t most_entity_candidates = 100;

/// The arguments of one annotation, which may be missing.
class Options {
 public:
  Options(Project& project, Entity& entity, const JavaClass& scope, const Annotation* annotation)
      : project_(project), entity_(entity), scope_(scope), annotation_(annotation) {}

  explicit operator bool() const { return annotation_ != nullptr; }

  std::string text(std::string_view name) const {
    const auto found = constant_text(project_, tokens(name), scope_);
    if (!found) entity_.unknown.push_back(std::string(tokens(name).back().text));
    return found.value_or("");
  }

  /// Whether it is `false`, `IdType.AUTO` or the like.
  bool is(std::string_view name, std::string_view word) const {
    return !tokens(name).empty() && tokens(name).back().is(word);
  }

 private:
  JavaTokens tokens(std::string_view name) const {
    return annotation_ != nullptr ? (*annotation_)[name] : JavaTokens();
  }

  Project& project_;
  Entity& entity_;
  const JavaClass& scope_;
  const Annotation* annotation_;
};

void add_field(Project& project, Entity& entity, const JavaField& declared, const JavaClass& owner,
               const Ancestry& ancestry) {
  const auto options = [&](std::string_view name) {
    return Options(project, entity, owner, declared.annotation(name));
  };
  const Options key = options("TableId"), column = options("TableField"), logic = options("TableLogic");
  if (column.is("exist", "false")) return;
  Entity::Field field{
      .name = declared.name,
      .column = (key ? key : column).text("value"),
      .type = ancestry.resolved(declared.type, owner),
      .is_key = static_cast<bool>(key),
      .generated = key.is("type", "AUTO"),
      .is_version = declared.annotation("Version") != nullptr,
      .is_logic = static_cast<bool>(logic),
      .inserted = !column.is("insertStrategy", "NEVER"),
      .updated = !column.is("updateStrategy", "NEVER"),
      .selected = !column.is("select", "false"),
      .live_value = logic.text("value"),
      .deleted_value = logic.text("delval"),
      .update = column.text("update"),
  };
  if (field.column.empty()) field.column = snake_case(field.name);
  entity.fields.push_back(std::move(field));
}

}  // namespace

std::string_view without_quotes(std::string_view name) {
  return name.size() > 2 && name.find_first_of("`\"[") == 0 ? name.substr(1, name.size() - 2) : name;
}

const Entity::Field* Entity::field_for(std::string_view column) const {
  const auto found = std::ranges::find_if(fields, [&](const Field& field) {
    return equal_ignoring_case(without_quotes(field.column), without_quotes(column));
  });
  return found == fields.end() ? nullptr : &*found;
}

Entity entity_of(Project& project, const JavaClass& type, Need need) {
  Entity entity{.type = &type};
  const Ancestry ancestry = ancestry_of(project, type, need);
  for (const std::string& parent : ancestry.missing) {
    // MyBatis-Plus's own base class has no columns.
    if (!is_among(simple_name(parent), "Model Object")) entity.unknown.push_back(parent);
  }
  const Options table(project, entity, type, type.annotation("TableName"));
  entity.table = table.text("value");
  entity.names_table = !entity.table.empty();
  if (!entity.names_table) entity.table = snake_case(type.name);
  if (const std::string schema = table.text("schema"); !schema.empty())
    entity.table = schema + '.' + entity.table;

  const std::string excluded = table.text("excludeProperty");
  std::set<std::string_view> seen;
  for (const JavaClass* owner : ancestry.classes) {
    for (const JavaField& field : owner->fields) {
      const bool hidden = !seen.insert(field.name).second;
      if (!hidden && !field.is_static && !field.is_transient && !is_among(field.name, excluded))
        add_field(project, entity, field, *owner, ancestry);
    }
  }
  auto& fields = entity.fields;
  auto key = std::ranges::find(fields, true, &Entity::Field::is_key);
  if (key == fields.end()) key = std::ranges::find(fields, "id", &Entity::Field::name);
  if (key != fields.end()) {
    key->is_key = true;
    std::rotate(fields.begin(), key, key + 1);
  }
  return entity;
}

std::optional<Entity> entity_for_table(Project& project, std::string_view table) {
  std::vector<std::string> stems = words_of(table);
  // Without the ending of a plural.
  for (std::string& stem : stems)
    stem.resize(stem.size() - (stem.size() < 4         ? 0
                               : stem.ends_with("ies") ? 3
                               : stem.ends_with("es")  ? 2
                               : stem.ends_with('s')   ? 1
                                                       : 0));
  std::vector<std::pair<std::ptrdiff_t, std::string>> candidates;
  for (std::string& name : project.class_names()) {
    const std::string lower = to_lower(name);
    const auto shared = std::ranges::count_if(stems, [&](const std::string& stem) {
      return stem.size() > 1 && lower.find(stem) != std::string::npos;
    });
    if (shared == 0 || is_among(words_of(name).back(), "controller service impl mapper test dao vo dto"))
      continue;
    candidates.emplace_back(std::ssize(name) - 100 * shared, std::move(name));
  }
  std::ranges::sort(candidates);
  candidates.resize(std::min(candidates.size(), most_entity_candidates));

  std::optional<Entity> unannotated;
  for (const auto& candidate : candidates) {
    for (const JavaClass* type : project.classes(candidate.second, "", Need::helpful)) {
      const bool annotated = type->annotation("TableName") != nullptr;
      if (type->kind != JavaClass::Kind::class_ ||
          (!annotated && !equal_ignoring_case(snake_case(type->name), table)))
        continue;
      Entity entity = entity_of(project, *type, Need::helpful);
      if (!equal_ignoring_case(without_quotes(simple_name(entity.table)), table) || entity.fields.empty())
        continue;
      if (annotated) return entity;
      if (!unannotated) unannotated = std::move(entity);
    }
  }
  return unannotated;
}

}  // namespace sluice::mybatis
