#include "access/sights.hpp"

#include <algorithm>

#include "access/names.hpp"
#include "access/patterns.hpp"
#include "base/text.hpp"

namespace sluice::access {
namespace {

constexpr std::string_view generated_as = "generated as ";

bool is_word_part(char c) {
  return c == '_' || is_digit(c) || to_lower(c) != to_upper(c);
}

/// Takes one character from the start of `text`.
std::string_view take_character(std::string_view& text) {
  std::size_t size = 1;
  while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;
  const std::string_view character = text.substr(0, size);
  text.remove_prefix(size);
  return character;
}

/// Takes from both for as long as they may be the same. MySQL ignores case and at times accents in all
/// alphabets, by tables of its own; so any letter beyond ASCII may be any other, but for those of East Asia.
void take_alike(std::string_view& a, std::string_view& b) {
  const auto has_variants = [](char lead) { return !is_ascii(lead) && (lead < '\xE3' || lead > '\xED'); };
  while (!a.empty() && !b.empty()) {
    std::string_view rest_a = a;
    std::string_view rest_b = b;
    if (!equal_ignoring_case(take_character(rest_a), take_character(rest_b)) && !has_variants(a[0]) &&
        !has_variants(b[0])) {
      return;
    }
    a = rest_a;
    b = rest_b;
  }
}

/// An engine's own column, such as that of a full-text table, draws on all the others.
bool draws_on(const catalog::Column& column, const catalog::Column& source) {
  if (column.internal) return true;
  if (!column.generated) return false;
  const std::string_view text = column.default_value ? std::string_view(*column.default_value) : "";
  return !text.starts_with(generated_as) || may_mention(text.substr(generated_as.size()), source.name);
}

std::vector<Sight> sights_under_one(const Rules& rules, std::span<const catalog::Column> columns) {
  std::vector<Sight> sights;
  std::vector<std::size_t> to_pass_on;
  for (const catalog::Column& column : columns) {
    sights.push_back(rules.of(column.name));
    if (sights.back() != Sight::open) to_pass_on.push_back(sights.size() - 1);
  }
  while (!to_pass_on.empty()) {
    const std::size_t source = to_pass_on.back();
    to_pass_on.pop_back();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (sights[i] >= sights[source] || !draws_on(columns[i], columns[source])) continue;
      sights[i] = sights[source];
      to_pass_on.push_back(i);
    }
  }
  return sights;
}

}  // namespace

void Rules::add(const source::Session& session, const config::Grant& grant, const catalog::Table& table) {
  const auto take = [&](std::span<const config::ColumnPattern> rules,
                        std::vector<std::string_view>& columns) {
    for (const config::ColumnPattern& rule : rules) {
      if (applies(session, rule, table) && std::ranges::count(columns, rule.column) == 0)
        columns.emplace_back(rule.column);
    }
  };
  take(grant.deny_columns, deny);
  take(grant.mask_columns, mask);
}

Sight Rules::of(std::string_view column) const {
  const auto is_match = [column](std::string_view pattern) { return matches(pattern, column); };
  if (std::ranges::any_of(deny, is_match)) return Sight::denied;
  return std::ranges::any_of(mask, is_match) ? Sight::masked : Sight::open;
}

Sight Sights::of(std::string_view column) const {
  if (!restricts()) return Sight::open;
  auto found = std::ranges::find(*columns, column, &catalog::Column::name);
  if (found == columns->end()) {
    found = std::ranges::find_if(
        *columns, [column](const catalog::Column& c) { return equal_ignoring_case(c.name, column); });
  }
  return found == columns->end() ? Sight::open
                                 : of_columns[static_cast<std::size_t>(found - columns->begin())];
}

Sights sights_under(std::span<const Rules> grants,
                    std::shared_ptr<const std::vector<catalog::Column>> columns) {
  Sights sights;
  sights.of_columns.assign(columns->size(), Sight::denied);
  for (const Rules& rules : grants) {
    std::ranges::transform(sights.of_columns, sights_under_one(rules, *columns), sights.of_columns.begin(),
                           [](Sight a, Sight b) { return std::min(a, b); });
    sights.patterns.insert(sights.patterns.end(), rules.deny.begin(), rules.deny.end());
    sights.patterns.insert(sights.patterns.end(), rules.mask.begin(), rules.mask.end());
  }
  for (std::size_t i = 0; i < columns->size(); ++i) {
    const catalog::Column& column = (*columns)[i];
    if (sights.of_columns[i] != Sight::open) sights.guarded.push_back(column.name);
    if (sights.of_columns[i] == Sight::denied) continue;
    sights.visible.push_back({column.name, column.hidden || column.internal});
    sights.of_visible.push_back(sights.of_columns[i]);
  }
  sights.columns = std::move(columns);
  return sights;
}

bool may_mean(std::string_view name, std::string_view column) {
  // A server cuts a name of this length or more where its own encoding says.
  constexpr std::size_t cut_from = 60;
  const bool may_be_cut = name.size() >= cut_from && column.size() >= cut_from / 2;
  take_alike(name, column);
  if (may_be_cut) return name.empty() || column.empty();
  // SQLite tells namesakes apart as `name:1`, and MySQL may ignore spaces at the end.
  return column.empty() && (trim(name).empty() || name[0] == ':');
}

bool may_mention(std::string_view text, std::string_view column) {
  // Quotes in a name are doubled in the text, so only what comes before the first is sought.
  const std::string_view sought = column.substr(0, column.find_first_of("\"'`]"));
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((text[at] & 0xC0) == 0x80 || (at > 0 && is_word_part(text[at - 1]))) continue;
    std::string_view rest = text.substr(at);
    std::string_view missing = sought;
    take_alike(rest, missing);
    if (missing.empty() && (rest.empty() || !is_word_part(rest[0]))) return true;
  }
  return false;
}

}  // namespace sluice::access
