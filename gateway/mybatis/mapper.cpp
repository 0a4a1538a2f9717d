#include "mybatis/mapper.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "mybatis/names.hpp"
#include "mybatis/notes.hpp"
#include "sql/lexer.hpp"

namespace sluice::mybatis {
namespace {

/// Projects choose these names themselves. A dialect's own name counts too.
constexpr std::array<std::array<std::string_view, 2>, 4> database_ids_by_dialect{{
    {"postgres", "postgresql"},
    {"postgres", "pg"},
    {"postgres", "pgsql"},
    {"mariadb", "mysql"},
}};

std::vector<Element> without_text(std::vector<Element> elements) {
  std::erase_if(elements, [](const Element& element) { return element.name.empty(); });
  return elements;
}

std::optional<Mapper> whole_mapper(Element& document) {
  const auto root = std::ranges::find(document.children, "mapper", &Element::name);
  if (root == document.children.end()) return std::nullopt;
  return Mapper{.name_space = std::string(trim((*root)["namespace"])),
                .line = root->line,
                .elements = without_text(std::move(root->children))};
}

}  // namespace

std::string Definition::qualified_id() const {
  if (id().empty()) return "(snippet)";
  return mapper->name_space.empty() ? id() : mapper->name_space + '.' + id();
}

std::vector<Definition> Mapper::statements() const {
  std::vector<Definition> found;
  for (const Element& element : elements) {
    if (is_statement(element)) found.push_back({this, &element});
  }
  return found;
}

std::string Mapper::place(std::size_t at, const Mapper* seen_from) const {
  return (this == seen_from || path.empty() ? "line " : path + ':') + std::to_string(at);
}

bool is_statement(const Element& element) {
  return is_among(element.name, "select insert update delete");
}

std::optional<Mapper> read_mapper(std::string path, std::string_view text) {
  if (text.find("<mapper") == std::string_view::npos) return std::nullopt;
  Element document = parse_xml(text, path);
  std::optional<Mapper> mapper = whole_mapper(document);
  if (mapper) mapper->path = std::move(path);
  return mapper;
}

Mapper read_snippet(std::string_view text) {
  if (text.starts_with(sql::byte_order_mark)) text.remove_prefix(sql::byte_order_mark.size());
  // pugixml drops the last character of a fragment that ends in text.
  Element document = parse_xml(std::string(text) + ' ', "xmlSnippet");
  if (auto mapper = whole_mapper(document)) return std::move(*mapper);
  if (std::ranges::any_of(document.children, [](const Element& element) {
        return is_statement(element) || is_among(element.name, "sql resultMap");
      })) {
    return {.elements = without_text(std::move(document.children))};
  }
  for (const Element& element : document.children) {
    if (element.name.empty() ||
        is_among(element.name, "script if choose where set trim foreach bind include selectKey"))
      continue;
    throw Error(ErrorCode::source_not_found,
                "<" + excerpt(element.name) +
                    "> is not a MyBatis element. Paste a mapper, a statement or a part of one; a template in "
                    "another format must be given by filePath.");
  }
  document.name = "select";
  Mapper mapper;
  mapper.elements.push_back(std::move(document));
  return mapper;
}

DatabaseIds::DatabaseIds(std::string_view configured, std::string_view dialect)
    : ids_{std::string(configured.empty() ? dialect : configured)} {
  for (const auto& row : database_ids_by_dialect) {
    if (configured.empty() && row[0] == dialect) ids_.emplace_back(row[1]);
  }
}

bool DatabaseIds::has(std::string_view id) const {
  return std::ranges::any_of(ids_, [&](const std::string& own) { return equal_ignoring_case(own, id); });
}

Definition DatabaseIds::pick(const std::vector<Definition>& candidates) const {
  return *std::ranges::min_element(candidates, {}, [&](const Definition& candidate) {
    const std::string& id = (*candidate.element)["databaseId"];
    return equal_ignoring_case(id, usual()) ? 0 : has(id) ? 1 : id.empty() ? 2 : 3;
  });
}

}  // namespace sluice::mybatis
